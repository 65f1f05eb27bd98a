//! Links that are safe to hand on.

use url::Url;

const MAX_URL_BYTES: usize = 8192;

/// The web address that `reference` names, if it names one.
pub fn resolve(base: &Url, reference: &str) -> Option<Url> {
    let reference = reference.trim();
    if reference.is_empty() || reference.len() > MAX_URL_BYTES {
        return None;
    }
    base.join(reference).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// An identifier's address, if it is a whole one: `post-17` is a name, not a relative link.
pub fn permalink(identifier: &str) -> Option<Url> {
    resolve(&Url::parse(identifier).ok()?, identifier)
}

/// Whether an attachment is a picture that can be shown on a card.
///
/// The extension decides where the type says nothing: Zenn, for one, sends `type="false"`.
pub fn is_picture(url: &Url, media_type: Option<&str>) -> bool {
    let media_type = media_type.unwrap_or_default().trim().to_ascii_lowercase();
    let extension = url.path().rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    match media_type.split('/').next() {
        Some("image") => !media_type.contains("svg") && extension != "svg",
        Some("audio" | "video" | "text") => false,
        _ => matches!(&*extension, "jpg" | "jpeg" | "png" | "webp" | "gif"),
    }
}
