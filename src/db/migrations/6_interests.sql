CREATE TABLE thumbs (
    user_id INTEGER NOT NULL REFERENCES users ON DELETE CASCADE,
    article_id INTEGER NOT NULL,
    up BOOLEAN NOT NULL,
    PRIMARY KEY (user_id, article_id)
);
