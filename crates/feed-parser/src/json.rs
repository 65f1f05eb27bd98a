//! JSON Feed 1 and 1.1. A field of the wrong type costs that field, and items are kept as they are read.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, de};
use serde_json::value::RawValue;
use url::Url;

use crate::characters::{collapse, without_controls};
use crate::{Entry, Error, Feed, date, link, text::Text};

pub fn parse(text: &str, url: &Url) -> Result<Feed, Error> {
    // Hand-written templates leave line breaks inside strings, where JSON forbids them.
    let text = text.replace(['\n', '\t'], " ");
    let mut reading = Reading { url, feed: Feed::default(), author: None, versioned: false, items: None };
    let outcome = serde_json::Deserializer::from_str(&text).deserialize_map(&mut reading);
    let Reading { mut feed, author, versioned, items, .. } = reading;
    match items {
        Some(Err(error)) => return Err(error),
        Some(Ok(())) if versioned || feed.entries.iter().any(|entry| entry.url.is_some()) => {}
        _ if versioned && outcome.is_err() => {}
        _ => return Err(Error::NotAFeed),
    }
    feed.cut_off = outcome.is_err();
    for entry in feed.entries.iter_mut().filter(|entry| entry.author.is_none()) {
        entry.author.clone_from(&author);
    }
    Ok(feed)
}

struct Reading<'a> {
    url: &'a Url,
    feed: Feed,
    author: Option<String>,
    versioned: bool,
    /// Set once the list of items is reached.
    items: Option<Result<(), Error>>,
}

impl<'de> Visitor<'de> for &mut Reading<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a JSON feed")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match &*key {
                "items" => map.next_value_seed(&mut *self)?,
                "version" => {
                    self.versioned = map.next_value::<Field>()?.text().is_some_and(|v| v.contains("jsonfeed"))
                }
                "title" => self.feed.title = map.next_value::<Field>()?.title(),
                "home_page_url" => self.feed.site = map.next_value::<Field>()?.link(self.url),
                "author" | "authors" => self.author = map.next_value::<Field>()?.author(),
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.items = Some(Ok(()));
        while let Some(item) = items.next_element::<Field>()? {
            let entry = item.parse::<Item>().map(|item| item.into_entry(self.url)).unwrap_or_default();
            self.items.insert(self.feed.push(entry)).map_err(de::Error::custom)?;
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reading<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, items: D) -> Result<(), D::Error> {
        items.deserialize_seq(self)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Item<'a> {
    id: Field<'a>,
    url: Field<'a>,
    external_url: Field<'a>,
    title: Field<'a>,
    content_html: Field<'a>,
    content_text: Field<'a>,
    summary: Field<'a>,
    image: Field<'a>,
    banner_image: Field<'a>,
    attachments: Field<'a>,
    date_published: Field<'a>,
    date_modified: Field<'a>,
    author: Field<'a>,
    authors: Field<'a>,
}

/// An author or an attachment.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Detail<'a> {
    name: Field<'a>,
    url: Field<'a>,
    mime_type: Field<'a>,
}

impl Item<'_> {
    fn into_entry(self, base: &Url) -> Entry {
        let guid = self.id.text().map(|id| collapse(&id));
        let plain = |field: Field| Text::Plain(field.text()?).into_html();
        let date = |field: Field| date::parse(&field.text()?);
        let attached = || {
            let attachment = self.attachments.detail()?;
            attachment
                .url
                .link(base)
                .filter(|url| link::is_picture(url, attachment.mime_type.text().as_deref()))
        };
        let html = self.content_html.text().and_then(|html| Text::Html(html).into_html());
        Entry {
            url: (self.url.link(base).or_else(|| self.external_url.link(base)))
                .or_else(|| link::permalink(guid.as_ref()?)),
            guid,
            title: self.title.title(),
            author: self.authors.author().or_else(|| self.author.author()),
            published: date(self.date_published).or_else(|| date(self.date_modified)),
            summary: plain(self.summary),
            content: html.or_else(|| plain(self.content_text)).unwrap_or_default(),
            base: None,
            image: self.image.link(base).or_else(|| self.banner_image.link(base)).or_else(attached),
        }
    }
}

/// A value of any type, not yet looked into.
#[derive(Default, Clone, Copy, Deserialize)]
struct Field<'a>(#[serde(borrow)] Option<&'a RawValue>);

impl<'a> Field<'a> {
    fn parse<T: Deserialize<'a>>(self) -> Option<T> {
        serde_json::from_str(self.0?.get()).ok()
    }

    /// A string that is not blank, or a number as written.
    fn text(self) -> Option<String> {
        let raw = self.0?.get();
        let text = if raw.starts_with(|first: char| first.is_ascii_digit()) {
            raw.to_owned()
        } else {
            self.parse()?
        };
        Some(without_controls(text.into()).into_owned()).filter(|text| !text.trim().is_empty())
    }

    fn title(self) -> String {
        Text::Unlabelled(self.text().unwrap_or_default()).into_title()
    }

    fn link(self, base: &Url) -> Option<Url> {
        link::resolve(base, &self.text()?)
    }

    /// An object, or the first of a list of them.
    fn detail(self) -> Option<Detail<'a>> {
        let raw = self.0?.get();
        Detail::deserialize(&mut serde_json::Deserializer::from_str(raw.strip_prefix('[').unwrap_or(raw)))
            .ok()
    }

    fn author(self) -> Option<String> {
        Text::Plain(self.detail().map_or(self, |author| author.name).text()?).into_name()
    }
}
