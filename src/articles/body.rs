//! An article's HTML, kept compressed and as the feed gave it. It is sanitised when opened, so a
//! better sanitiser also protects readers of what was stored before.

use std::cell::RefCell;

use url::Url;
use zstd::bulk::{Compressor, Decompressor};

use crate::db::{ArticleId, Connection, Transaction};
use crate::{Result, params};

const LEVEL: i32 = 1;

thread_local! {
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::new(Compressor::new(LEVEL).expect("a valid level"));
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

pub struct Body {
    /// Not safe to show: see [`super::sanitize`].
    pub html: String,
    /// What its relative links are relative to.
    pub base: Option<Url>,
}

/// The caller has checked that the viewer has this article's card.
pub fn load(db: &Connection, article: ArticleId) -> Result<Body> {
    let (frame, base): (Vec<u8>, Option<String>) = db.one(
        "SELECT html, COALESCE(base, url) FROM article_bodies JOIN articles ON id = article_id WHERE article_id = ?1",
        params![article],
    )?;
    let html = DECOMPRESSOR.with_borrow_mut(|decompressor| {
        let size = zstd::zstd_safe::get_frame_content_size(&frame).ok().flatten().unwrap_or_default();
        decompressor.decompress(&frame, size as usize)
    })?;
    let html = String::from_utf8(html).map_err(anyhow::Error::from)?;
    Ok(Body { html, base: base.and_then(|base| base.parse().ok()) })
}

pub(super) fn compress(html: &str) -> Vec<u8> {
    COMPRESSOR.with_borrow_mut(|compressor| compressor.compress(html.as_bytes())).expect("any bytes compress")
}

pub(super) fn save(tx: &Transaction, article: ArticleId, base: Option<&str>, frame: &[u8]) -> Result<()> {
    tx.change(
        "INSERT INTO article_bodies (article_id, base, html) VALUES (?1, ?2, ?3)
         ON CONFLICT (article_id) DO UPDATE SET base = ?2, html = ?3",
        params![article, base, frame],
    )
}
