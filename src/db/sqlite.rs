//! Opening SQLite.

use std::fs::OpenOptions;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode};

use crate::Result;

const PATIENCE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(1);
const TRIES: u128 = PATIENCE.as_millis() / PAUSE.as_millis();

pub fn connect(file: &Path) -> Result<Connection> {
    // SQLite would make the file readable by everyone. Its journal copies this mode. An existing
    // file is not opened here, since closing it again would drop this process's locks on it.
    match OpenOptions::new().write(true).create_new(true).mode(0o600).open(file) {
        Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {}
        made => drop(made.with_context(|| format!("cannot make {}", file.display()))?),
    }
    let mut connection = Connection::open(file)?;
    // The built-in handler backs off to 100 ms, and so starves beside a process that writes steadily.
    connection.busy_handler(Some(|tries| {
        std::thread::sleep(PAUSE);
        (tries as u128) < TRIES
    }))?;
    // Otherwise a cached statement is planned again whenever a parameter changes.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    connection.set_prepared_statement_cache_capacity(96);
    use_write_ahead_log(&connection)?;
    connection.execute_batch(
        "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 16777216",
    )?;
    Ok(connection)
}

/// Switching a new file's journal does not wait for another process that is doing the same.
fn use_write_ahead_log(connection: &Connection) -> rusqlite::Result<()> {
    let mut tries = 0;
    loop {
        match connection.execute_batch("PRAGMA page_size = 8192; PRAGMA journal_mode = WAL") {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) && tries < TRIES => {
                tries += 1
            }
            done => return done,
        }
        std::thread::sleep(PAUSE);
    }
}
