//! The one spelling of an account's name.

use std::{fmt, str::FromStr};

use unicode_normalization::UnicodeNormalization;

/// An account name in canonical form: NFKC, lower case, no invisible characters, and single spaces
/// between words only.
///
/// Look accounts up by this form too. If two of your accounts could share it, they would share
/// counters and device tokens.
///
/// ```
/// # use login_guard::AccountName;
/// assert_eq!(AccountName::parse(" ＡLICE\u{3000}")?.as_str(), "alice");
/// # Ok::<(), login_guard::NameError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AccountName(String);

/// Why a text cannot be an account name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    /// Nothing visible was typed.
    #[error("the name is empty")]
    Empty,
    /// Longer than [`AccountName::MAX_CHARACTERS`].
    #[error("the name is longer than {} characters", AccountName::MAX_CHARACTERS)]
    TooLong,
    /// It holds a character such as NUL or ESC.
    #[error("the name holds a control character")]
    ControlCharacter,
}

impl AccountName {
    /// Room for any mail address (RFC 5321).
    pub const MAX_CHARACTERS: usize = 254;

    /// Brings a name, as typed, into canonical form.
    pub fn parse(typed: &str) -> Result<Self, NameError> {
        if typed.len() > Self::MAX_CHARACTERS * char::MAX_LEN_UTF8 {
            return Err(NameError::TooLong);
        }
        let is_plain = typed.bytes().all(|byte| byte.is_ascii_graphic());
        let name = if is_plain { typed.to_ascii_lowercase() } else { fold(typed)? };
        match name.chars().count() {
            0 => Err(NameError::Empty),
            1..=Self::MAX_CHARACTERS => Ok(Self(name)),
            _ => Err(NameError::TooLong),
        }
    }

    /// The canonical form.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for AccountName {
    type Err = NameError;

    fn from_str(typed: &str) -> Result<Self, NameError> {
        Self::parse(typed)
    }
}

impl fmt::Display for AccountName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

fn fold(typed: &str) -> Result<String, NameError> {
    // Lower-casing can undo normalisation, hence the second pass.
    let folded: String =
        typed.nfkc().filter(|&letter| !is_invisible(letter)).flat_map(char::to_lowercase).nfkc().collect();
    let name = folded.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.contains(char::is_control) { Err(NameError::ControlCharacter) } else { Ok(name) }
}

/// The soft hyphen, zero-width and direction marks, variation selectors and the byte order mark.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_that_cannot_be_typed_on_purpose_are_refused() {
        assert_eq!(AccountName::parse(""), Err(NameError::Empty));
        assert_eq!(AccountName::parse("\u{feff} \u{3000}\r\n"), Err(NameError::Empty));
        assert_eq!(AccountName::parse(&"a".repeat(255)), Err(NameError::TooLong));
        assert_eq!(AccountName::parse(&"\u{fdfa}".repeat(20)), Err(NameError::TooLong));
        assert_eq!(AccountName::parse("al\0ice"), Err(NameError::ControlCharacter));
        assert!(AccountName::parse(&"瓦".repeat(254)).is_ok());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_canonical_form_is_its_own_canonical_form(typed in "\\PC{1,12}") {
            if let Ok(name) = AccountName::parse(&typed) {
                prop_assert_eq!(AccountName::parse(name.as_str()), Ok(name));
            }
        }
    }
}
