//! Random tokens, and the key that all nodes of one deployment sign with.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};

use crate::db::Db;
use crate::{Result, params};

/// 256 random bits, safe in URLs and cookies.
pub fn random_token() -> String {
    URL_SAFE_NO_PAD.encode(random_bytes::<32>())
}

pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

/// What is stored in a token's place. Tokens are random, so a fast hash is enough.
pub fn token_digest(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}

/// Made at first start and kept in the database. Each use names its purpose, so that one
/// use's signature is worthless for another.
#[derive(Clone)]
pub struct Secret(Hmac<Sha256>);

impl Secret {
    pub async fn load(db: &Db) -> Result<Self> {
        const SELECT: &str = "SELECT secret FROM deployment";
        let key: Vec<u8> = match db.read(|db| db.optional(SELECT, params![])).await? {
            Some(key) => key,
            None => {
                db.write(|tx| {
                    let insert = "INSERT INTO deployment (id, secret) VALUES (1, ?1) ON CONFLICT DO NOTHING";
                    tx.execute(insert, params![random_bytes::<32>().to_vec()])?;
                    tx.one(SELECT, params![])
                })
                .await?
            }
        };
        Ok(Self(Hmac::new_from_slice(&key).expect("HMAC takes a key of any length")))
    }

    pub fn derive_key(&self, purpose: &str) -> [u8; 32] {
        self.mac(purpose, "").finalize().into_bytes().into()
    }

    pub fn sign(&self, purpose: &str, text: &str) -> String {
        URL_SAFE_NO_PAD.encode(self.mac(purpose, text).finalize().into_bytes())
    }

    pub fn has_signed(&self, purpose: &str, text: &str, signature: &str) -> bool {
        URL_SAFE_NO_PAD.decode(signature).is_ok_and(|tag| self.mac(purpose, text).verify_slice(&tag).is_ok())
    }

    fn mac(&self, purpose: &str, text: &str) -> Hmac<Sha256> {
        self.0.clone().chain_update(purpose).chain_update([0]).chain_update(text)
    }
}
