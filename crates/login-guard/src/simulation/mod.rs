//! Plays attackers and an owner against the real guard on a fast clock, beside two common defences.
//!
//! ```
//! use login_guard::{Policy, simulation::{self, Attack, Defence}};
//! use std::time::Duration;
//!
//! # #[tokio::main(flavor = "current_thread")] async fn main() -> Result<(), login_guard::PolicyError> {
//! let hour = Duration::from_secs(3600);
//! let tally = simulation::play(Attack::Abuser, Defence::Guard, Policy::default(), hour).await?;
//! assert_eq!((tally.guesses_admitted, tally.known_device.refused), (15, 0));
//! # Ok(()) }
//! ```

mod defender;

use std::{
    net::{IpAddr, Ipv4Addr},
    time::Duration,
};

use self::defender::{Defender, Knock, Reception};
use crate::{AccountName, Policy, PolicyError};

/// The attacker knocks this often.
const GUESS_SECONDS: u64 = 5;
/// The owner signs in this often, both from a known device and from a new one.
const OWNER_SECONDS: u64 = 3600;
const BOTNET_SIZE: u64 = 10_000;
const HOME: IpAddr = IpAddr::V4(Ipv4Addr::new(203, 0, 113, 7));

/// Who guesses at the owner's account, once every five seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attack {
    /// One address somewhere else.
    Abuser,
    /// One address, which the owner shares.
    Neighbour,
    /// 10,000 addresses in as many networks.
    Botnet,
    /// The same, solving every challenge.
    SolvingBotnet,
}

/// What stands in the attacker's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defence {
    /// This crate.
    Guard,
    /// An account is locked while it has [`Policy::pair_limit`] failures in the window.
    AccountLock,
    /// An address is locked while it has [`Policy::source_limit`] failures in the window.
    AddressLock,
}

/// How one attack on one defence went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Guesses made.
    pub guesses: u64,
    /// Guesses whose password was checked.
    pub guesses_admitted: u64,
    /// The owner's sign-ins from a device used before the attack.
    pub known_device: Visits,
    /// The owner's sign-ins from a device never seen before.
    pub new_device: Visits,
}

/// How the owner's sign-ins went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Visits {
    /// All of them.
    pub tried: u64,
    /// Those that got in after a challenge.
    pub challenged: u64,
    /// Those that the right password did not get in. The guard would still take a recovery code.
    pub refused: u64,
}

impl Attack {
    /// Every attack.
    pub const ALL: [Self; 4] = [Self::Abuser, Self::Neighbour, Self::Botnet, Self::SolvingBotnet];

    fn address(self, guess: u64) -> IpAddr {
        match self {
            Self::Abuser => Ipv4Addr::new(198, 51, 100, 1).into(),
            Self::Neighbour => HOME,
            Self::Botnet | Self::SolvingBotnet => {
                Ipv4Addr::from_bits(0x0a00_0001 + ((guess % BOTNET_SIZE) << 8) as u32).into()
            }
        }
    }
}

impl Defence {
    /// Every defence.
    pub const ALL: [Self; 3] = [Self::Guard, Self::AccountLock, Self::AddressLock];
}

impl Visits {
    fn count(&mut self, reception: Reception) {
        self.tried += 1;
        self.challenged += u64::from(reception == Reception::Challenged);
        self.refused += u64::from(reception == Reception::Refused);
    }
}

/// Plays one attack for `length` of simulated time. It opens no socket, hashes no password and logs nothing.
pub async fn play(
    attack: Attack,
    defence: Defence,
    policy: Policy,
    length: Duration,
) -> Result<Tally, PolicyError> {
    let account = AccountName::parse("owner").expect("a plain name");
    let mut defender = Defender::new(defence, policy, account)?;
    let mut tally = Tally::default();
    let guess = if attack == Attack::SolvingBotnet { Knock::SolvingGuess } else { Knock::Guess };
    for second in (0..length.as_secs()).step_by(GUESS_SECONDS as usize) {
        // At another moment of each hour, so that the owner meets every phase of the window.
        if second % OWNER_SECONDS == (second / OWNER_SECONDS + 1) * 277 * GUESS_SECONDS % OWNER_SECONDS {
            tally.known_device.count(defender.receive(Knock::KnownDevice, HOME, second).await);
            tally.new_device.count(defender.receive(Knock::NewDevice, HOME, second).await);
        }
        let reception = defender.receive(guess, attack.address(tally.guesses), second).await;
        tally.guesses += 1;
        tally.guesses_admitted += u64::from(reception != Reception::Refused);
    }
    Ok(tally)
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn one_day(attack: Attack, defence: Defence) -> Tally {
        play(attack, defence, Policy::default(), Duration::from_secs(86_400)).await.unwrap()
    }

    #[tokio::test]
    async fn the_guard_bounds_every_attack_and_never_refuses_a_known_device() {
        for (attack, most) in [
            (Attack::Abuser, 19),
            (Attack::Neighbour, 19),
            (Attack::Botnet, 50),
            (Attack::SolvingBotnet, 124),
        ] {
            let tally = one_day(attack, Defence::Guard).await;
            assert!((most - 1..=most).contains(&tally.guesses_admitted), "{attack:?}: {tally:?}");
            assert_eq!(tally.known_device, Visits { tried: 24, challenged: 0, refused: 0 });
        }
    }

    #[tokio::test]
    async fn each_plain_lock_fails_in_its_own_way() {
        let account_lock = one_day(Attack::Abuser, Defence::AccountLock).await;
        assert_eq!(account_lock.guesses_admitted, 480);
        assert!(account_lock.known_device.refused > 20);
        assert!(one_day(Attack::Neighbour, Defence::AddressLock).await.known_device.refused > 18);
        let address_lock = one_day(Attack::Botnet, Defence::AddressLock).await;
        assert_eq!(address_lock.guesses_admitted, address_lock.guesses);
    }
}
