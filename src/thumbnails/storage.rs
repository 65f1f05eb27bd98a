//! Pictures in the database, where every node and every backup has them.

use sha2::{Digest, Sha256};

use super::Picture;
use crate::db::{ArticleId, Connection, FeedId, Transaction, UserId};
use crate::{Result, params};

/// Two pages may share a picture by chance, as the parts of a series do.
const PAGES_THAT_MAKE_A_LOGO: usize = 3;

/// Returns the picture's id, which is the same for the same picture.
pub(super) fn save(tx: &Transaction, picture: &Picture) -> Result<i64> {
    let digest = Sha256::digest(&picture.jpeg).to_vec();
    match tx.optional("SELECT id FROM pictures WHERE digest = ?1", params![digest])? {
        Some(id) => Ok(id),
        None => tx.one(
            "INSERT INTO pictures (digest, jpeg) VALUES (?1, ?2) RETURNING id",
            params![digest, &picture.jpeg[..]],
        ),
    }
}

pub(super) fn load(db: &Connection, user: UserId, article: ArticleId) -> Result<Vec<u8>> {
    db.one(
        "SELECT p.jpeg FROM cards c JOIN thumbnails t ON t.article_id = c.article_id JOIN pictures p ON p.id = t.picture_id
         WHERE c.user_id = ?1 AND c.article_id = ?2",
        params![user, article],
    )
}

/// Marks an article's picture as a logo if it recurs across the site's pages. Each feed is judged by
/// its own articles, or one could turn another's picture into a logo.
pub(super) fn notice_logo(tx: &Transaction, article: ArticleId) -> Result<()> {
    let own =
        "SELECT t.picture_id, t.site, a.feed_id FROM thumbnails t JOIN articles a ON a.id = t.article_id
               WHERE t.article_id = ?1 AND t.picture_id IS NOT NULL";
    let Some((picture, site, feed)) = tx.optional::<(i64, String, FeedId)>(own, params![article])? else {
        return Ok(());
    };
    const ALIKE: &str =
        "picture_id = ?1 AND site = ?2 AND (SELECT feed_id FROM articles WHERE id = article_id) = ?3";
    let pages = format!("SELECT DISTINCT plan FROM thumbnails WHERE {ALIKE} LIMIT {PAGES_THAT_MAKE_A_LOGO}");
    if tx.all::<i64>(&pages, params![picture, site, feed])?.len() == PAGES_THAT_MAKE_A_LOGO {
        tx.execute(
            &format!("UPDATE thumbnails SET logo = TRUE WHERE logo = FALSE AND {ALIKE}"),
            params![picture, site, feed],
        )?;
    }
    Ok(())
}

pub(super) fn remove_unused(tx: &Transaction) -> Result<()> {
    let sql =
        "DELETE FROM pictures WHERE NOT EXISTS (SELECT 1 FROM thumbnails WHERE picture_id = pictures.id)";
    tx.execute(sql, params![]).map(drop)
}
