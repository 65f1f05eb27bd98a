//! The thresholds.

/// Declares each threshold once: its field, its default and its option.
macro_rules! thresholds {
    ($($(#[doc = $doc:literal])+ $field:ident = $default:literal, $option:literal;)+) => {
        /// The guard's thresholds. Each must be at least 1.
        ///
        /// A *limit* counts attempts in the sliding window. A *budget* counts admitted password checks
        /// and drains slowly, so it also bounds a guesser who stays under every limit.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "clap", derive(clap::Args))]
        #[cfg_attr(feature = "clap", command(about = None, long_about = None))]
        pub struct Policy {
            $(
                $(#[doc = $doc])+
                #[cfg_attr(feature = "clap", arg(
                    long = $option, default_value_t = $default, value_name = "N",
                    value_parser = clap::value_parser!(u32).range(1..), help_heading = "Login guard",
                    hide_short_help = true,
                ))]
                pub $field: u32,
            )+
        }

        impl Default for Policy {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl Policy {
            pub(crate) fn validate(&self) -> Result<(), PolicyError> {
                $(if self.$field == 0 {
                    return Err(PolicyError { threshold: stringify!($field) });
                })+
                Ok(())
            }
        }
    };
}

thresholds! {
    /// Length of the sliding window, in seconds
    window_seconds = 900, "login-window-seconds";
    /// Attempts per window from one IPv4 address or IPv6 /64, after which it is blocked
    source_limit = 20, "login-source-limit";
    /// Attempts per window from one source at one account, after which they fail unchecked
    pair_limit = 5, "login-pair-limit";
    /// Wrong passwords that one IPv4 address or IPv6 /48 may run up at one account
    pair_budget = 15, "login-pair-budget";
    /// How much of a pair's budget comes back each day
    pair_drain = 4, "login-pair-drain";
    /// Attempts per window from one /24 or /48, after which it is challenged
    network_limit = 200, "login-network-limit";
    /// Attempts per window from everyone, after which unknown devices are challenged
    site_limit = 1000, "login-site-limit";
    /// Attempts per window at one account, after which unknown devices are challenged
    account_limit = 50, "login-account-limit";
    /// Wrong passwords at one account, after which unknown devices need owner proof; challenges start at half
    account_budget = 100, "login-account-budget";
    /// How much of an account's budget comes back each day
    account_drain = 24, "login-account-drain";
    /// Attempts per window from one known device, after which it counts as unknown
    device_limit = 5, "login-device-limit";
    /// Wrong passwords from one known device, after which it counts as unknown
    device_budget = 15, "login-device-budget";
    /// How much of a device's budget comes back each day
    device_drain = 4, "login-device-drain";
    /// Recovery mails per hour to one account
    mail_limit = 3, "login-mail-limit";
    /// PBKDF2 iterations that the cheapest challenge takes on average; the default is about a second
    challenge_work = 4_000_000, "login-challenge-work";
    /// Counters of each kind kept in the process; when they are full, unknown devices are challenged
    capacity = 50_000, "login-capacity";
}

/// A threshold was zero, which would refuse everyone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the login guard's {threshold} must be at least 1")]
pub struct PolicyError {
    /// The field of [`Policy`] to mend.
    pub threshold: &'static str,
}
