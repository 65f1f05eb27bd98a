CREATE TABLE deployment (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    secret BLOB NOT NULL,
    -- Counts up, to order events that a clock could not tell apart.
    tick INTEGER NOT NULL DEFAULT 0
);

-- When each periodic job last began, on whichever node.
CREATE TABLE job_runs (
    name TEXT PRIMARY KEY,
    started INTEGER NOT NULL
);
