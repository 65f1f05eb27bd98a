//! Proof of work in ALTCHA's format, version 2.

use altcha::{CreateChallengeOptions, Payload, SolveChallengeOptions, VerifySolutionOptions};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};

use crate::{
    Millis,
    keys::{Digest, Keys, Purpose, random},
};

pub(crate) const LIFETIME: Millis = 120_000;

/// PBKDF2 iterations in one of the client's tries. Setting a challenge costs the server one try.
const ITERATIONS: u64 = 1000;
const MAX_PROOF_LENGTH: usize = 4096;

/// Work for a client to do. It is good for one attempt, within 120 seconds, from the same source and at
/// the same account. Its JSON is what the ALTCHA widget takes as its `challenge` attribute.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Challenge(Box<altcha::Challenge>);

/// How the attempt that drew a challenge was counted, so that a success can refund it.
#[derive(Clone, Copy)]
pub(crate) struct Counted {
    pub at: Millis,
    pub for_site: bool,
}

impl Challenge {
    /// Does the work on this thread, as the widget would, and returns the proof.
    /// `None` if the challenge is malformed or takes over 90 seconds.
    pub fn solve(&self) -> Option<String> {
        let solution = altcha::solve_challenge(SolveChallengeOptions::new(&self.0)).ok()??;
        let payload = Payload { challenge: (*self.0).clone(), solution };
        Some(BASE64_STANDARD.encode(serde_json::to_vec(&payload).ok()?))
    }

    pub(crate) fn set(keys: &Keys, pair: Digest, work: u64, counted: Counted) -> Self {
        let iterations = work.clamp(1, ITERATIONS);
        let tries = work / iterations;
        // Anywhere from none to twice the mean: a narrower range would let a client skip its start.
        let answer = u64::from_le_bytes(random()) % (2 * tries).max(1);
        let secret = keys.subsecret(Purpose::Challenge { pair });
        // Not ALTCHA's own `expiresAt`, which its library judges by the system's clock.
        let data = [("at".into(), counted.at.into()), ("site".into(), counted.for_site.into())];
        let challenge = altcha::create_challenge(CreateChallengeOptions {
            cost: iterations as u32,
            counter: Some(answer as u32),
            data: Some(data.into()),
            hmac_key_signature_secret: Some(format!("key {secret}")),
            hmac_signature_secret: Some(secret),
            ..CreateChallengeOptions::default()
        });
        Self(Box::new(challenge.expect("the algorithm and its parameters are fixed")))
    }

    /// Checks all but single use, for which it returns the challenge's name.
    pub(crate) fn verify(keys: &Keys, pair: Digest, proof: &str, now: Millis) -> Option<(Digest, Counted)> {
        if proof.len() > MAX_PROOF_LENGTH {
            return None;
        }
        let Payload { challenge, solution } =
            serde_json::from_slice(&BASE64_STANDARD.decode(proof.trim()).ok()?).ok()?;
        let secret = keys.subsecret(Purpose::Challenge { pair });
        let options = VerifySolutionOptions {
            hmac_key_signature_secret: Some(format!("key {secret}")),
            ..VerifySolutionOptions::new(&challenge, &solution, secret)
        };
        let is_solved = altcha::verify_solution(options).ok()?.verified;
        let data = challenge.parameters.data?;
        let counted = Counted { at: data.get("at")?.as_u64()?, for_site: data.get("site")?.as_bool()? };
        (is_solved && now < counted.at + LIFETIME)
            .then(|| (keys.name(challenge.parameters.nonce.as_bytes()), counted))
    }
}
