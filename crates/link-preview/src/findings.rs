//! What a page has declared so far, and which declaration beats which.

use encoding_rs::Encoding;
use htmlize::{unescape, unescape_attribute};
use url::Url;

use crate::{
    FeedLink, Interstitial, Preview, Wanted, json_ld,
    value::{Link, charset_parameter, plain_text},
};

const MAX_IMAGES: usize = 8;
const MAX_FEEDS: usize = 32;

const FEED_TYPES: [&str; 6] = [
    "application/rss+xml",
    "application/atom+xml",
    "application/rdf+xml",
    "application/feed+json",
    "application/xml",
    "text/xml",
];

/// Looks up an attribute of the current tag, with its entities still encoded.
type Attributes<'a> = &'a dyn Fn(&str) -> Option<String>;

/// Each array holds the sources of one value, best first.
pub(crate) struct Findings {
    url: Url,
    wanted: Wanted,
    base: Option<Url>,
    encoding: Option<&'static Encoding>,
    past_head: bool,
    titles: [Option<String>; 3],
    descriptions: [Option<String>; 3],
    site_names: [Option<String>; 2],
    canonical_urls: [Option<Link>; 2],
    open_graph_images: Vec<Link>,
    twitter_images: Vec<Link>,
    json_ld: Vec<String>,
    linked_images: Vec<Link>,
    feeds: Vec<(Link, Option<String>)>,
}

impl Findings {
    pub(crate) fn new(url: Url, wanted: Wanted) -> Self {
        Self {
            url,
            wanted,
            base: None,
            encoding: None,
            past_head: false,
            titles: Default::default(),
            descriptions: Default::default(),
            site_names: Default::default(),
            canonical_urls: Default::default(),
            open_graph_images: Vec::new(),
            twitter_images: Vec::new(),
            json_ld: Vec::new(),
            linked_images: Vec::new(),
            feeds: Vec::new(),
        }
    }

    pub(crate) fn meta(&mut self, attribute: Attributes<'_>) {
        if self.encoding.is_none() {
            self.encoding = meta_encoding(attribute);
        }
        let text = || plain_text(&unescape_attribute(attribute("content")?));
        let link = || Link::new(&unescape_attribute(attribute("content")?));
        for mut key in ["property", "name"].into_iter().filter_map(attribute) {
            key.make_ascii_lowercase();
            match key.trim() {
                "og:title" => keep_first(&mut self.titles[0], text),
                "twitter:title" => keep_first(&mut self.titles[1], text),
                "og:description" => keep_first(&mut self.descriptions[0], text),
                "twitter:description" => keep_first(&mut self.descriptions[1], text),
                "description" => keep_first(&mut self.descriptions[2], text),
                "og:site_name" => keep_first(&mut self.site_names[0], text),
                "application-name" => keep_first(&mut self.site_names[1], text),
                "og:url" => keep_first(&mut self.canonical_urls[1], link),
                "og:image" | "og:image:url" | "og:image:secure_url" => {
                    add_image(&mut self.open_graph_images, link)
                }
                "twitter:image" | "twitter:image:src" => add_image(&mut self.twitter_images, link),
                _ => {}
            }
        }
    }

    pub(crate) fn link(&mut self, attribute: Attributes<'_>) {
        let link = || Link::new(&unescape_attribute(attribute("href")?));
        let relations = attribute("rel").unwrap_or_default();
        let is =
            |name| relations.split_ascii_whitespace().any(|relation| relation.eq_ignore_ascii_case(name));
        if is("canonical") {
            keep_first(&mut self.canonical_urls[0], link);
        }
        if is("image_src") {
            add_image(&mut self.linked_images, link);
        }
        if is("alternate") && self.feeds.len() < MAX_FEEDS && attribute("type").is_some_and(is_feed_type) {
            let title = attribute("title").and_then(|title| plain_text(&unescape_attribute(title)));
            self.feeds.extend(link().map(|link| (link, title)));
        }
    }

    pub(crate) fn base(&mut self, attribute: Attributes<'_>) {
        keep_first(&mut self.base, || Link::new(&unescape_attribute(attribute("href")?))?.resolve(&self.url));
    }

    pub(crate) fn title(&mut self, text: &str) {
        keep_first(&mut self.titles[2], || plain_text(&unescape(text)));
    }

    /// Kept as text, since most pages never need it parsed.
    pub(crate) fn json_ld(&mut self, json: String) {
        self.json_ld.push(json);
    }

    pub(crate) fn body(&mut self) {
        self.past_head = true;
    }

    pub(crate) fn encoding(&self) -> Option<&'static Encoding> {
        self.encoding
    }

    /// Whether every wanted value has come from its best source.
    pub(crate) fn is_complete(&self) -> bool {
        // A `<base>` further down the head would change what a relative link means.
        let is_final = |link: &Link| link.is_absolute() || self.base.is_some() || self.past_head;
        let found = [
            (Wanted::TITLE, self.titles[0].is_some()),
            (Wanted::DESCRIPTION, self.descriptions[0].is_some()),
            (Wanted::SITE_NAME, self.site_names[0].is_some()),
            (Wanted::CANONICAL_URL, self.canonical_urls[0].as_ref().is_some_and(is_final)),
            (Wanted::IMAGE, self.open_graph_images.first().is_some_and(is_final)),
            (Wanted::IMAGES, self.past_head),
            (Wanted::FEEDS, self.past_head && !self.feeds.is_empty()),
        ];
        found.iter().all(|&(value, is_found)| is_found || !self.wanted.contains(value))
    }

    pub(crate) fn preview(&self) -> Result<Preview, Interstitial> {
        let description = self.descriptions.iter().find_map(Option::as_deref);
        // An article may well be titled "Page not found", but then it is also marked up for sharing.
        if let [None, None, Some(title)] = &self.titles
            && self.open_graph_images.is_empty()
            && let Some(interstitial) = Interstitial::recognise(title, description)
        {
            return Err(interstitial);
        }
        let base = self.base.as_ref().unwrap_or(&self.url);
        let canonical_url = self.best(Wanted::CANONICAL_URL, &self.canonical_urls);
        Ok(Preview {
            title: self.best(Wanted::TITLE, &self.titles),
            description: self.best(Wanted::DESCRIPTION, &self.descriptions),
            site_name: self.best(Wanted::SITE_NAME, &self.site_names),
            canonical_url: canonical_url.and_then(|link| link.resolve(base)),
            images: self.images(base),
            feeds: self.feeds(base),
        })
    }

    fn best<T: Clone>(&self, value: Wanted, sources: &[Option<T>]) -> Option<T> {
        sources.iter().flatten().next().filter(|_| self.wanted.contains(value)).cloned()
    }

    fn images(&self, base: &Url) -> Vec<Url> {
        let limit = if self.wanted.contains(Wanted::IMAGES) {
            MAX_IMAGES
        } else {
            self.wanted.contains(Wanted::IMAGE).into()
        };
        let links = (self.open_graph_images.iter().chain(&self.twitter_images).cloned())
            .chain(self.json_ld.iter().flat_map(|json| json_ld::images(json)))
            .chain(self.linked_images.iter().cloned());
        links.filter_map(|link| link.resolve(base)).filter(first_sight()).take(limit).collect()
    }

    fn feeds(&self, base: &Url) -> Vec<FeedLink> {
        let mut is_new = first_sight();
        let feeds = self.feeds.iter().filter(|_| self.wanted.contains(Wanted::FEEDS));
        feeds
            .filter_map(|(link, title)| Some(FeedLink { url: link.resolve(base)?, title: title.clone() }))
            .filter(|feed| is_new(&feed.url))
            .collect()
    }
}

fn keep_first<T>(slot: &mut Option<T>, value: impl FnOnce() -> Option<T>) {
    if slot.is_none() {
        *slot = value();
    }
}

fn add_image(images: &mut Vec<Link>, link: impl FnOnce() -> Option<Link>) {
    if images.len() < MAX_IMAGES {
        images.extend(link().filter(|link| !images.contains(link)));
    }
}

fn first_sight() -> impl FnMut(&Url) -> bool {
    let mut seen = std::collections::HashSet::new();
    move |url| seen.insert(url.clone())
}

/// Plain `application/json` is left out: WordPress marks its REST API with it on every page.
fn is_feed_type(media_type: String) -> bool {
    let essence = media_type.split(';').next().unwrap_or_default().trim();
    FEED_TYPES.iter().any(|known| essence.eq_ignore_ascii_case(known))
}

fn meta_encoding(attribute: Attributes<'_>) -> Option<&'static Encoding> {
    let encoding = match attribute("charset") {
        Some(label) => Encoding::for_label_no_replacement(label.as_bytes())?,
        None if attribute("http-equiv")?.eq_ignore_ascii_case("content-type") => {
            charset_parameter(&attribute("content")?)?
        }
        None => return None,
    };
    // A tag that could be read as ASCII is not in UTF-16, whatever it says; HTML then means UTF-8.
    Some(encoding.output_encoding())
}
