//! Running statements on either database.

use std::fmt::Display;
use std::ops::{ControlFlow, Deref};

use super::{FromRow, Row, postgres};
use crate::{Error, Result};

/// A statement's parameters: `params![user, "text", 3_i64]`. Integers are `i64`.
#[macro_export]
macro_rules! params {
    ($($value:expr),* $(,)?) => { &[$(&$value as &dyn $crate::db::Parameter),*] };
}

pub trait Parameter: rusqlite::ToSql + tokio_postgres::types::ToSql + Sync {}
impl<T: rusqlite::ToSql + tokio_postgres::types::ToSql + Sync> Parameter for T {}

type Parameters<'a> = &'a [&'a dyn Parameter];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Sqlite,
    Postgres,
}

pub enum Connection {
    Sqlite(rusqlite::Connection),
    Postgres(postgres::Client),
}

/// A connection whose turn it is to write.
pub struct Transaction<'a>(&'a Connection);

impl Connection {
    pub fn dialect(&self) -> Dialect {
        match self {
            Self::Sqlite(_) => Dialect::Sqlite,
            Self::Postgres(_) => Dialect::Postgres,
        }
    }

    pub fn all<T: FromRow>(&self, sql: &str, parameters: Parameters) -> Result<Vec<T>> {
        let mut found = Vec::new();
        self.each(sql, parameters, |row| {
            found.push(T::from_row(row)?);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(found)
    }

    pub fn optional<T: FromRow>(&self, sql: &str, parameters: Parameters) -> Result<Option<T>> {
        Ok(self.all(sql, parameters)?.into_iter().next())
    }

    /// The first row, or [`Error::NotFound`].
    pub fn one<T: FromRow>(&self, sql: &str, parameters: Parameters) -> Result<T> {
        self.optional(sql, parameters)?.ok_or(Error::NotFound)
    }

    /// Visits rows one at a time, until `visit` breaks.
    pub fn each(
        &self,
        sql: &str,
        parameters: Parameters,
        mut visit: impl FnMut(&mut Row) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.visit_rows(sql, parameters, &mut visit)
    }

    fn visit_rows(
        &self,
        sql: &str,
        parameters: Parameters,
        visit: &mut dyn FnMut(&mut Row) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        match self {
            Self::Sqlite(connection) => {
                let mut statement = connection.prepare_cached(sql)?;
                let mut rows = statement.query(for_sqlite(parameters))?;
                while let Some(row) = rows.next()?
                    && visit(&mut Row::sqlite(row))?.is_continue()
                {}
            }
            Self::Postgres(client) => {
                for row in client.query(sql, parameters)? {
                    if visit(&mut Row::postgres(&row))?.is_break() {
                        break;
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn in_transaction<T>(&self, work: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let outcome = self
            .script(match self {
                Self::Sqlite(_) => "BEGIN IMMEDIATE",
                Self::Postgres(_) => "BEGIN; SELECT pg_advisory_xact_lock(1)",
            })
            .and_then(|()| work(&Transaction(self)))
            .and_then(|value| self.script("COMMIT").map(|()| value));
        if outcome.is_err() {
            // If this fails too, the transaction is already over or the connection is dropped.
            self.script("ROLLBACK").ok();
        }
        outcome
    }

    pub(super) fn script(&self, sql: &str) -> Result<()> {
        match self {
            Self::Sqlite(connection) => Ok(connection.execute_batch(sql)?),
            Self::Postgres(client) => client.script(sql),
        }
    }

    pub(super) fn is_usable(&self) -> bool {
        match self {
            Self::Sqlite(connection) => connection.is_autocommit(),
            Self::Postgres(client) => client.is_open(),
        }
    }
}

impl Transaction<'_> {
    /// Returns how many rows changed.
    pub fn execute(&self, sql: &str, parameters: Parameters) -> Result<usize> {
        match self.0 {
            Connection::Sqlite(connection) => {
                Ok(connection.prepare_cached(sql)?.execute(for_sqlite(parameters))?)
            }
            Connection::Postgres(client) => client.execute(sql, parameters),
        }
    }

    /// As [`Self::execute`], with [`Error::NotFound`] if no row changed.
    pub fn change(&self, sql: &str, parameters: Parameters) -> Result<()> {
        if self.execute(sql, parameters)? == 0 { Err(Error::NotFound) } else { Ok(()) }
    }
}

impl Deref for Transaction<'_> {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        self.0
    }
}

/// The parameters of a statement that is put together piece by piece.
#[derive(Default)]
pub struct Query<'a>(Vec<Box<dyn Parameter + 'a>>);

impl<'a> Query<'a> {
    /// Takes a value and returns the placeholder to write for it.
    pub fn bind(&mut self, value: impl Parameter + 'a) -> String {
        self.0.push(Box::new(value));
        format!("?{}", self.0.len())
    }

    pub fn parameters(&self) -> Vec<&dyn Parameter> {
        self.0.iter().map(|value| &**value as &dyn Parameter).collect()
    }
}

/// Any number of integers as one parameter, for `id IN (SELECT value FROM json_each(?1))`.
pub fn id_list<T: Display>(ids: impl IntoIterator<Item = T>) -> String {
    format!("[{}]", ids.into_iter().map(|id| id.to_string()).collect::<Vec<_>>().join(","))
}

fn for_sqlite<'a>(parameters: Parameters<'a>) -> impl rusqlite::Params + 'a {
    rusqlite::params_from_iter(parameters.iter().map(|value| *value as &dyn rusqlite::ToSql))
}
