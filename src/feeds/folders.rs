//! Folders. One exists for as long as a feed is filed under its name.

use super::subscriptions::name;
use crate::articles::counts;
use crate::db::{Transaction, UserId};
use crate::{Result, params};

/// Renaming to another folder's name merges the two. Renaming to nothing leaves the feeds in no folder.
pub fn rename(tx: &Transaction, user: UserId, old: &str, new: &str) -> Result<()> {
    tx.change(
        "UPDATE subscriptions SET folder = ?3 WHERE user_id = ?1 AND folder = ?2 AND folder <> ''",
        params![user, name(old)?, name(new)?],
    )?;
    counts::recount_all(tx, user)
}
