//! How a person likes their pages.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::db::{FromRow, Row, Transaction, UserId};
use crate::messages::Language;
use crate::{Result, from_row, params};

/// Read from the columns `language, theme, layout` of `users`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Preferences {
    pub language: LanguageChoice,
    pub theme: Theme,
    pub layout: Layout,
}
from_row!(Preferences { language, theme, layout });

/// An enum whose names are the same in forms, JSON, style sheets and the database. The first is the default.
macro_rules! choices {
    ($($choice:ident { $($variant:ident = $name:tt),+ })+) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
        pub enum $choice {
            #[default]
            $(#[serde(rename = $name)] $variant),+
        }

        impl $choice {
            pub const NAMES: &[&str] = &[$($name),+];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl FromRow for $choice {
            fn from_row(row: &mut Row) -> Result<Self> {
                Ok(match row.take::<String>()?.as_str() {
                    $($name => Self::$variant,)+
                    _ => Self::default(),
                })
            }
        }
    )+};
}

choices! {
    LanguageChoice { Auto = "auto", English = "en", Japanese = "ja" }
    Theme { Auto = "auto", Light = "light", Dark = "dark" }
    Layout { Cards = "cards", List = "list" }
}

impl Preferences {
    /// `None` leaves it to the browser.
    pub fn language(&self) -> Option<Language> {
        Language::from_tag(self.language.name())
    }

    pub fn save(&self, tx: &Transaction, user: UserId) -> Result<()> {
        tx.change(
            "UPDATE users SET language = ?2, theme = ?3, layout = ?4 WHERE id = ?1",
            params![user, self.language.name(), self.theme.name(), self.layout.name()],
        )
    }
}
