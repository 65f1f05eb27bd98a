//! The attributes of a tag.

use std::borrow::Cow;

use quick_xml::events::attributes::Attributes;

use crate::characters::unescape;

/// Each name with its value as written. Quotes may be missing, and a broken attribute is skipped.
pub fn all(attributes: &str) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
    let mut all = Attributes::html(attributes, 0);
    all.with_checks(false);
    all.flatten().map(|attribute| (attribute.key.into_inner(), attribute.value))
}

/// The decoded value of the attribute `name`, in any case, unless it is blank.
pub fn get(attributes: &str, name: &str) -> Option<String> {
    let (_, value) = all(attributes).find(|(key, _)| key.eq_ignore_ascii_case(name))?;
    Some(unescape(value.trim())).filter(|value| !value.is_empty())
}
