//! Style sheets, scripts and icons, embedded in the binary.

use std::hash::{DefaultHasher, Hasher};
use std::sync::LazyLock;

use axum::Router;
use axum::extract::Path;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use include_dir::{Dir, include_dir};

use super::problem::Reply;
use crate::Error;
use crate::app::App;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/web/assets");

/// Changes when any file does, so that browsers may keep them for ever.
static VERSION: LazyLock<u32> = LazyLock::new(|| {
    let mut hasher = DefaultHasher::new();
    let entries = FILES.entries().iter().chain(FILES.dirs().flat_map(Dir::entries));
    entries.filter_map(|entry| entry.as_file()).for_each(|file| hasher.write(file.contents()));
    hasher.finish() as u32
});

pub fn routes() -> Router<App> {
    Router::new()
        .route(
            "/assets/{version}/{*name}",
            get(|Path((version, name)): Path<(String, String)>| async move {
                serve(&name, version == format!("{:x}", *VERSION))
            }),
        )
        .route("/manifest.webmanifest", get(async || serve("manifest.webmanifest", false)))
        .route("/favicon.ico", get(async || serve("icon-192.png", false)))
        .route("/robots.txt", get(async || "User-agent: *\nDisallow: /\n"))
}

pub fn path(name: &str) -> String {
    format!("/assets/{:x}/{name}", *VERSION)
}

fn serve(name: &str, is_versioned: bool) -> Reply {
    let file = FILES.get_file(name).ok_or(Error::NotFound)?;
    let kind = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("webmanifest") => "application/manifest+json",
        _ => "text/plain; charset=utf-8",
    };
    let caching = if is_versioned { "public, max-age=31536000, immutable" } else { "public, max-age=3600" };
    Ok(([(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, caching)], file.contents()).into_response())
}
