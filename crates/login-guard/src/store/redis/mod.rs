//! Counters shared through Redis or Valkey.

mod link;

use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

use redis::{Cmd, Script};

use self::link::Link;
use super::{Admission, Climb, Forget, Key, Ladder, Reading, Refund, Rung, Scope, StoreError};
use crate::Millis;

/// A script's source, and its SHA-1 for `EVALSHA`.
type Program = (&'static str, Script);

static CLIMB: LazyLock<Program> = LazyLock::new(|| program(include_str!("climb.lua")));
static REFUND: LazyLock<Program> = LazyLock::new(|| program(include_str!("refund.lua")));

/// A connection to Redis or Valkey that mends itself.
///
/// One script touches a source, an account and the site at once, so all keys share a hash tag: in a
/// Cluster they live on one primary and its replicas. Set `maxmemory-policy noeviction` there, so that
/// a full server makes guards fall back to their own counters rather than forget blocks.
#[derive(Clone)]
pub struct RedisStore(Arc<Link>);

/// How to reach Redis, beyond its URL.
#[derive(Clone, Debug)]
pub struct RedisOptions {
    /// How long an attempt waits for Redis before it is counted in the process. Half a second by default.
    pub deadline: Duration,
    /// PEM certificates to trust for `rediss://` in place of the system's.
    pub root_certificates: Option<Vec<u8>>,
}

impl Default for RedisOptions {
    fn default() -> Self {
        Self { deadline: Duration::from_millis(500), root_certificates: None }
    }
}

impl RedisStore {
    /// Connects to a `redis://` or `rediss://` URL, and finds out by itself whether that is a Cluster.
    /// Several nodes of a Cluster may be given, with commas between their URLs.
    ///
    /// A wrong URL, password or certificate is an error. A server that is merely down is not: the
    /// guard starts as it would run during an outage.
    pub async fn connect(url: &str) -> Result<Self, StoreError> {
        Self::connect_with(url, RedisOptions::default()).await
    }

    /// As [`connect`](Self::connect), with options.
    pub async fn connect_with(url: &str, options: RedisOptions) -> Result<Self, StoreError> {
        let store = Self::lazy(url, options)?;
        store.check().await.map(|()| store)
    }

    /// Only reads the URL. The first attempt connects, unless [`check`](Self::check) has.
    pub fn lazy(url: &str, options: RedisOptions) -> Result<Self, StoreError> {
        Link::new(url, options).map(Self)
    }

    /// Connects now, and fails where [`connect`](Self::connect) would.
    pub async fn check(&self) -> Result<(), StoreError> {
        self.0.check().await
    }

    pub(crate) async fn climb(
        &self,
        ladder: &Ladder,
        admission: Admission,
        now: Millis,
    ) -> Result<Climb, StoreError> {
        let mut packed = Vec::with_capacity(256);
        packed.extend(double(now));
        packed.push(admission as u8);
        for rung in &ladder.rungs {
            packed.extend([is_list(rung.key).into(), rung.over as u8]);
            packed.extend(terms(rung).map(double).as_flattened());
        }
        let arguments = |command: &mut Cmd| {
            add_keys(command, ladder.rungs.iter().map(|rung| rung.key));
            command.arg(&packed);
            for rung in &ladder.rungs {
                add_first_admission(command, rung, now);
            }
        };
        let reply: Vec<u8> = self.0.evaluate(&CLIMB, arguments, now).await?;
        read_climb(&reply, ladder).ok_or_else(|| StoreError("the reply is not the script's".into()))
    }

    pub(crate) async fn refund(&self, refunds: &[Refund], now: Millis) -> Result<(), StoreError> {
        let mut packed = Vec::<u8>::new();
        for refund in refunds {
            let expiry = match refund.forget {
                Forget::Entry(expiry) => expiry,
                Forget::All => 0,
            };
            packed.push(is_list(refund.key).into());
            packed.extend([expiry, refund.credit].map(double).as_flattened());
        }
        let arguments = |command: &mut Cmd| {
            add_keys(command, refunds.iter().map(|refund| refund.key));
            command.arg(&packed);
        };
        self.0.evaluate(&REFUND, arguments, now).await
    }

    pub(crate) async fn read(&self, key: Key, now: Millis) -> Result<Reading, StoreError> {
        let counter: Option<Vec<u8>> = self.0.query(redis::cmd("GET").arg(name(key)), now).await?;
        let counter = counter.unwrap_or_default();
        let mut moments = millis(&counter);
        let debt = moments.next().unwrap_or(0).saturating_sub(now);
        Ok(Reading { debt, entries: moments.skip_while(|&expiry| expiry <= now).count() })
    }

    pub(crate) async fn ping(&self, now: Millis) -> Result<(), StoreError> {
        // A read rather than PING: in a Cluster, only the node that holds the counters matters.
        self.read(Key { scope: Scope::Account, digest: 0 }, now).await.map(drop)
    }
}

fn program(source: &'static str) -> Program {
    (source, Script::new(source))
}

fn read_climb(reply: &[u8], ladder: &Ladder) -> Option<Climb> {
    let (&[admitted, stopped, skipped], numbers) = reply.split_first_chunk()?;
    let mut numbers = millis(numbers);
    let (wait, debt) = (numbers.next()?, numbers.next()?);
    let stopped = stopped.checked_sub(1).and_then(|index| ladder.rungs.get(usize::from(index)));
    Some(Climb {
        admitted: admitted == 1,
        stopped: stopped.map(|rung| (rung.key.scope, wait)),
        skipped_a_rung: skipped == 1,
        debt,
    })
}

/// A rung's limit, span, cost and allowance, with zeros for a window or budget that it lacks.
fn terms(rung: &Rung) -> [u64; 4] {
    let (limit, span) = rung.window.map_or((0, 0), |window| (window.limit.into(), window.span));
    let (cost, allowance) = rung.budget.map_or((0, 0), |budget| (budget.cost, budget.allowance));
    [limit, span, cost, allowance]
}

/// Adds what a new counter holds after one admission, and for how long.
fn add_first_admission(command: &mut Cmd, rung: &Rung, now: Millis) {
    let [_, span, cost, _] = terms(rung);
    let fields = [now + cost, now + span].map(double);
    let fields = match rung.window {
        Some(_) if is_list(rung.key) => &fields[1..],
        Some(_) => &fields[..],
        None => &fields[..1],
    };
    command.arg(fields.as_flattened()).arg(span.max(cost));
}

fn add_keys(command: &mut Cmd, keys: impl ExactSizeIterator<Item = Key>) {
    command.arg(keys.len());
    for key in keys {
        command.arg(name(key));
    }
}

fn name(Key { scope, digest }: Key) -> String {
    let kind = match scope {
        Scope::Ticket | Scope::Proof => "once",
        Scope::Mail => "mail",
        Scope::Device => "dev",
        Scope::Source => "ip",
        Scope::WidePair | Scope::Pair => "pair",
        Scope::Network => "net",
        Scope::Site => "site",
        Scope::Account => "acct",
    };
    format!("login:{kind}:{{g}}{digest:016x}")
}

/// Lists hold the long logs. Their rungs have no budget and never stop a climb.
fn is_list(key: Key) -> bool {
    matches!(key.scope, Scope::Network | Scope::Site)
}

/// Lua's only number, exact for any moment in the next 280,000 years.
fn double(value: u64) -> [u8; 8] {
    (value as f64).to_le_bytes()
}

fn millis(doubles: &[u8]) -> impl Iterator<Item = Millis> {
    doubles.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes) as Millis)
}
