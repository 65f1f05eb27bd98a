CREATE TABLE feeds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL UNIQUE,
    -- Never empty: the host stands in until the feed names itself.
    title TEXT NOT NULL,
    site_url TEXT
);

CREATE TABLE subscriptions (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    feed_id INTEGER NOT NULL REFERENCES feeds,
    -- The person's own name for the feed, if they gave one.
    title TEXT,
    -- Empty for none.
    folder TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (user_id, feed_id)
) WITHOUT ROWID;
CREATE INDEX subscriptions_by_feed ON subscriptions (feed_id);
CREATE INDEX subscriptions_by_folder ON subscriptions (user_id, folder, feed_id);
