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
        "SELECT picture_id, feed_id, site FROM thumbnails WHERE article_id = ?1 AND picture_id IS NOT NULL";
    let Some((picture, feed, site)) = tx.optional::<(i64, FeedId, String)>(own, params![article])? else {
        return Ok(());
    };
    const ALIKE: &str = "picture_id = ?1 AND feed_id = ?2 AND site = ?3 AND logo = ?4";
    // One step through the index for each page, however many articles link to it.
    let next_page = format!("SELECT page FROM thumbnails WHERE {ALIKE} AND page > ?5 ORDER BY page LIMIT 1");
    let has_pages = |marked: bool, count: usize| {
        let mut page = Some(i64::MIN);
        for _ in 0..count {
            page = tx.optional(&next_page, params![picture, feed, site, marked, page])?;
        }
        Result::<_>::Ok(page.is_some())
    };
    if has_pages(true, 1)? || has_pages(false, PAGES_THAT_MAKE_A_LOGO)? {
        tx.execute(
            &format!("UPDATE thumbnails SET logo = TRUE WHERE {ALIKE}"),
            params![picture, feed, site, false],
        )?;
    }
    Ok(())
}

pub(super) fn remove_unused(tx: &Transaction) -> Result<()> {
    let sql =
        "DELETE FROM pictures WHERE NOT EXISTS (SELECT 1 FROM thumbnails WHERE picture_id = pictures.id)";
    tx.execute(sql, params![]).map(drop)
}
