//! What may be a password.

use login_guard::AccountName;
use unicode_normalization::UnicodeNormalization;

use crate::Result;
use crate::messages::Message;

const SHORTEST: usize = 8;
const LONGEST: usize = 1024;

/// Keyboards differ in how they compose が or é, so passwords are hashed in NFC (NIST SP 800-63B).
pub(super) fn normalize(typed: &str) -> String {
    typed.nfc().collect()
}

/// A newly chosen password, ready to be hashed.
pub(super) fn accept(typed: &str, account: &AccountName) -> Result<String> {
    let password = normalize(typed);
    if !(SHORTEST..=LONGEST).contains(&password.chars().count()) {
        return Err(Message::new("password-length")
            .with("shortest", SHORTEST)
            .with("longest", LONGEST)
            .into());
    }
    if AccountName::parse(&password).as_ref() == Ok(account) {
        return Err(Message::new("password-is-name").into());
    }
    Ok(password)
}
