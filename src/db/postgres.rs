//! Speaking to PostgreSQL from a thread that may block.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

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

pub struct Client {
    client: tokio_postgres::Client,
    statements: RefCell<HashMap<String, Statement>>,
}

impl Client {
    /// Uses TLS, checked against the system's roots, if the URL says `sslmode=require`.
    pub(super) fn connect(config: &Config) -> Result<Self> {
        let mut config = config.clone();
        config.connect_timeout(Duration::from_secs(5)).tcp_user_timeout(Duration::from_secs(30));
        let client = if config.get_ssl_mode() == SslMode::Require {
            let (tls, _) = MakeRustlsConnect::with_native_certs().map_err(|errors| {
                Error::Database(anyhow!("cannot load the system's TLS roots: {errors:?}"))
            })?;
            drive(wait(config.connect(tls))?)
        } else {
            drive(wait(config.connect(NoTls))?)
        };
        wait(client.batch_execute(SESSION))?;
        Ok(Self { client, statements: RefCell::default() })
    }

    pub(super) fn is_open(&self) -> bool {
        !self.client.is_closed()
    }

    pub(super) fn query(&self, sql: &str, parameters: &[&dyn Parameter]) -> Result<Vec<Row>> {
        wait(self.client.query(&self.prepare(sql)?, &for_postgres(parameters)))
    }

    pub(super) fn execute(&self, sql: &str, parameters: &[&dyn Parameter]) -> Result<usize> {
        Ok(wait(self.client.execute(&self.prepare(sql)?, &for_postgres(parameters)))? as usize)
    }

    pub(super) fn script(&self, sql: &str) -> Result<()> {
        wait(self.client.batch_execute(sql))
    }

    fn prepare(&self, sql: &str) -> Result<Statement> {
        if let Some(statement) = self.statements.borrow().get(sql) {
            return Ok(statement.clone());
        }
        let statement = wait(self.client.prepare(&translate(sql)))?;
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

fn wait<T>(request: impl Future<Output = Result<T, tokio_postgres::Error>>) -> Result<T> {
    Ok(Handle::current().block_on(request)?)
}

fn for_postgres<'a>(parameters: &[&'a dyn Parameter]) -> Vec<&'a (dyn ToSql + Sync)> {
    parameters.iter().map(|value| *value as &(dyn ToSql + Sync)).collect()
}
