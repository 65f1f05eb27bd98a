//! Speaking to PostgreSQL from a thread that may block.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::anyhow;
use tokio::runtime::Handle;
use tokio_postgres::config::SslMode;
use tokio_postgres::types::ToSql;
use tokio_postgres::{Config, NoTls, Row, Statement};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::Parameter;
use crate::{Error, Result};

/// A node that stalls in a transaction must not keep the others from writing for ever, and
/// compiling plans costs more than any query here takes.
const SESSION: &str = "SET idle_in_transaction_session_timeout = '60s'; SET jit = off; \
                       SET random_page_cost = 1.1; SET client_min_messages = warning";

const CONNECTING: Duration = Duration::from_secs(10);

pub struct Client {
    client: tokio_postgres::Client,
    statements: RefCell<HashMap<String, Statement>>,
    patience: Duration,
    has_stalled: Cell<bool>,
}

impl Client {
    /// Uses TLS, checked against the system's roots, if the URL says `sslmode=require`.
    pub(super) fn connect(config: &Config, patience: Duration) -> Result<Self> {
        let mut config = config.clone();
        config.tcp_user_timeout(Duration::from_secs(30));
        let client = if config.get_ssl_mode() == SslMode::Require {
            let (tls, _) = MakeRustlsConnect::with_native_certs().map_err(|errors| {
                Error::Database(anyhow!("cannot load the system's TLS roots: {errors:?}"))
            })?;
            drive(wait(CONNECTING, config.connect(tls))?)
        } else {
            drive(wait(CONNECTING, config.connect(NoTls))?)
        };
        wait(CONNECTING, client.batch_execute(SESSION))?;
        Ok(Self { client, statements: RefCell::default(), patience, has_stalled: Cell::new(false) })
    }

    pub(super) fn is_open(&self) -> bool {
        !self.client.is_closed() && !self.has_stalled.get()
    }

    pub(super) fn query(&self, sql: &str, parameters: &[&dyn Parameter]) -> Result<Vec<Row>> {
        self.ask(self.client.query(&self.prepare(sql)?, &for_postgres(parameters)))
    }

    pub(super) fn execute(&self, sql: &str, parameters: &[&dyn Parameter]) -> Result<usize> {
        Ok(self.ask(self.client.execute(&self.prepare(sql)?, &for_postgres(parameters)))? as usize)
    }

    pub(super) fn script(&self, sql: &str) -> Result<()> {
        self.ask(self.client.batch_execute(sql))
    }

    /// After a time-out nobody knows what the server has done, so the connection is not used again.
    fn ask<T>(&self, request: impl Future<Output = Result<T, tokio_postgres::Error>>) -> Result<T> {
        let patience = if self.has_stalled.get() { Duration::ZERO } else { self.patience };
        let start = Instant::now();
        wait(patience, request).inspect_err(|_| self.has_stalled.set(start.elapsed() >= patience))
    }

    fn prepare(&self, sql: &str) -> Result<Statement> {
        if let Some(statement) = self.statements.borrow().get(sql) {
            return Ok(statement.clone());
        }
        let statement = self.ask(self.client.prepare(&translate(sql)))?;
        self.statements.borrow_mut().insert(sql.to_owned(), statement.clone());
        Ok(statement)
    }
}

/// Besides respelling, drops `INDEXED BY name`: SQLite has no statistics and needs the hint.
fn translate(sql: &str) -> String {
    let respelled = sql.replace('?', "$").replace("json_each(", "json_integers(");
    let mut parts = respelled.split(" INDEXED BY ");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |sql, part| sql + part.trim_start_matches(|letter: char| !letter.is_whitespace()))
}

fn drive<C>((client, connection): (tokio_postgres::Client, C)) -> tokio_postgres::Client
where
    C: Future<Output: Send> + Send + 'static,
{
    tokio::spawn(connection);
    client
}

fn wait<T>(patience: Duration, request: impl Future<Output = Result<T, tokio_postgres::Error>>) -> Result<T> {
    let answer = Handle::current().block_on(tokio::time::timeout(patience, request));
    Ok(answer.map_err(|_| Error::Database(anyhow!("PostgreSQL gave no answer in {patience:?}")))??)
}

fn for_postgres<'a>(parameters: &[&'a dyn Parameter]) -> Vec<&'a (dyn ToSql + Sync)> {
    parameters.iter().map(|value| *value as &(dyn ToSql + Sync)).collect()
}
