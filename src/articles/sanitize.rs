//! Making a feed's HTML safe and private to show.

use std::borrow::Cow;

use lol_html::html_content::{ContentType, Element};
use lol_html::{RewriteStrSettings, element, rewrite_str};
use url::Url;

use super::body::Body;
use super::links::without_tracking;

/// Counters that do not admit their size.
const PIXEL_ADDRESSES: [&str; 6] = [
    "//feeds.feedburner.com/~",
    "//feedproxy.google.com/~",
    "//stats.wordpress.com/",
    "//pixel.wp.com/",
    "//medium.com/_/stat",
    "//rss.rssad.jp/rss/artimg/",
];

/// Keeps text, structure, links and images. Each image's address is replaced by what `image_address`
/// makes of it, so that the reader's browser contacts no one else.
pub fn sanitize(body: Body, image_address: impl Fn(&Url) -> String + Send + Sync + 'static) -> String {
    let html = simplify_media(&body.html).unwrap_or(body.html);
    ammonia::Builder::default()
        .rm_tags(["map", "area", "nav", "header", "footer", "article", "aside"])
        .set_tag_attribute_value("img", "loading", "lazy")
        .set_tag_attribute_value("a", "target", "_blank")
        .attribute_filter(move |element, attribute, value| {
            let resolve = || Url::options().base_url(body.base.as_ref()).parse(value).ok();
            match (element, attribute) {
                ("img", "src") => resolve().filter(is_web).map(|url| image_address(&url).into()),
                (_, "href" | "cite") => {
                    let url = resolve().filter(|url| is_web(url) || url.scheme() == "mailto")?;
                    Some(String::from(without_tracking(url)).into())
                }
                _ => Some(Cow::Borrowed(value)),
            }
        })
        .clean(&html)
        .to_string()
}

fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// The steps that need a whole element in view. Safety does not rest on them.
fn simplify_media(html: &str) -> Option<String> {
    let settings = RewriteStrSettings::new()
        .append_element_content_handler(element!("img", |image| {
            if is_tracking_pixel(image) {
                image.remove();
            } else {
                if let Some(address) = image.get_attribute("data-src") {
                    image.set_attribute("src", &address)?;
                }
                image.set_attribute("alt", &image.get_attribute("alt").unwrap_or_default())?;
            }
            Ok(())
        }))
        .append_element_content_handler(element!(
            "iframe[src], video[src], audio[src], source[src]",
            |player| {
                // Still entity-encoded, as an attribute's value is.
                let address = player
                    .get_attribute("src")
                    .unwrap_or_default()
                    .replace('"', "&quot;")
                    .replace('<', "&lt;");
                player.replace(&format!("<p><a href=\"{address}\">▶ {address}</a></p>"), ContentType::Html);
                Ok(())
            }
        ));
    rewrite_str(html, settings).ok()
}

fn is_tracking_pixel(image: &Element) -> bool {
    let attribute =
        |name| image.get_attribute(name).unwrap_or_default().to_ascii_lowercase().replace(' ', "");
    let is_tiny = |length: &str| matches!(length.trim_end_matches("px"), "0" | "1");
    let hides = |rule: &str| match rule.split_once(':') {
        Some(("width" | "height", length)) => is_tiny(length),
        rule => matches!(rule, Some(("display", "none") | ("visibility", "hidden"))),
    };
    is_tiny(&attribute("width"))
        || is_tiny(&attribute("height"))
        || attribute("style").split(';').any(hides)
        || PIXEL_ADDRESSES.iter().any(|pixel| attribute("src").contains(pixel))
}
