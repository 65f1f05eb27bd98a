//! The query parameters that name a view and a page of it, for the pages and the API alike.

use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::Result;
use crate::articles::search::Search;
use crate::db::{FeedId, UserId};
use crate::messages::Message;
use crate::timeline::{Cursor, Selection, View};

#[derive(Clone, Debug, Default, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
#[serde(default)]
pub struct ViewQuery {
    /// `latest` unless given.
    #[serde(deserialize_with = "unless_blank")]
    #[param(inline)]
    pub view: Option<ViewName>,
    /// Only this feed's articles, newest first. Takes the place of `view`.
    #[serde(deserialize_with = "unless_blank")]
    pub feed: Option<i64>,
    /// Only this folder's articles, newest first. Takes the place of `view`.
    #[serde(deserialize_with = "unless_blank")]
    pub folder: Option<String>,
    /// Leave out what has been read.
    #[serde(deserialize_with = "unless_blank")]
    pub unread: Option<bool>,
    /// Words that must all occur; a phrase goes in double quotes.
    #[serde(deserialize_with = "unless_blank")]
    pub q: Option<String>,
    /// The `next` of the page before.
    #[serde(deserialize_with = "unless_blank")]
    pub cursor: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ViewName {
    ForYou,
    Latest,
    Starred,
}

impl ViewQuery {
    pub fn selection(&self, user: UserId) -> Result<Selection> {
        let view = match (self.feed, &self.folder, self.view) {
            (Some(feed), ..) => View::Feed(FeedId(feed)),
            (_, Some(folder), _) => View::Folder(folder.clone()),
            (.., Some(ViewName::ForYou)) => View::ForYou,
            (.., Some(ViewName::Starred)) => View::Starred,
            (.., Some(ViewName::Latest) | None) => View::Latest,
        };
        let search = Search::parse(self.q.as_deref().unwrap_or_default())?;
        Ok(Selection { unread_only: self.unread == Some(true), search, ..Selection::new(user, view) })
    }

    pub fn cursor(&self) -> Result<Option<Cursor>, Message> {
        self.cursor.as_deref().map(str::parse).transpose()
    }

    pub fn encoded(&self) -> String {
        serde_urlencoded::to_string(self).expect("the fields are flat")
    }

    /// The page that shows it.
    pub fn page_path(&self) -> String {
        let path = match self.view {
            Some(ViewName::ForYou) => "/",
            Some(ViewName::Starred) => "/starred",
            Some(ViewName::Latest) | None => "/latest",
        };
        format!("{path}?{}", Self { view: None, ..self.clone() }.encoded()).trim_end_matches('?').to_owned()
    }
}

impl FromStr for ViewName {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "for-you" => Ok(Self::ForYou),
            "latest" => Ok(Self::Latest),
            "starred" => Ok(Self::Starred),
            _ => Err("expected for-you, latest or starred"),
        }
    }
}

/// Forms and URL templates send `limit=` for a field left empty.
pub fn unless_blank<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    input: D,
) -> Result<Option<T>, D::Error> {
    // No stored text holds a NUL, and PostgreSQL refuses one even in a comparison.
    let text = String::deserialize(input)?.replace('\0', " ");
    (!text.is_empty()).then(|| text.parse()).transpose().map_err(serde::de::Error::custom)
}
