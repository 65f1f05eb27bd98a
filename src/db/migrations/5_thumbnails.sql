-- Card-sized JPEGs, each stored once.
CREATE TABLE pictures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest BLOB NOT NULL UNIQUE,
    jpeg BLOB NOT NULL
);

-- An article with no row yet is pending.
CREATE TABLE thumbnails (
    article_id INTEGER PRIMARY KEY REFERENCES articles ON DELETE CASCADE,
    -- The article's feed and link key, copied so that one index finds a recurring picture.
    feed_id INTEGER NOT NULL,
    page INTEGER NOT NULL,
    -- The host of the article's link, and the host that a try asks first.
    site TEXT NOT NULL,
    first_host TEXT NOT NULL,
    -- A digest of what a try would request. Rows that have the same one are tried as one.
    plan INTEGER NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('pending', 'stored', 'absent', 'refused', 'failed', 'exhausted')),
    -- A fixed word, and the particulars, which name hosts but never whole URLs.
    reason TEXT,
    detail TEXT,
    tries INTEGER NOT NULL DEFAULT 0,
    last_try INTEGER,
    -- When the last try's Retry-After runs out.
    not_before INTEGER NOT NULL DEFAULT 0,
    -- 'page' or 'own image', once that is known to be no use while the other may yet be.
    ruled_out TEXT,
    picture_id INTEGER REFERENCES pictures,
    logo BOOLEAN NOT NULL DEFAULT FALSE
);
CREATE INDEX thumbnails_by_plan ON thumbnails (plan, article_id);
CREATE INDEX thumbnails_by_state ON thumbnails (state, tries, article_id);
CREATE INDEX thumbnails_by_picture ON thumbnails (picture_id, feed_id, site, logo, page)
    WHERE picture_id IS NOT NULL;

-- Hosts that sent Retry-After, to any request. It belongs to `outbound`.
CREATE TABLE paused_hosts (
    host TEXT PRIMARY KEY,
    ends INTEGER NOT NULL
);
