//! A throwaway PostgreSQL.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

static SHARED: LazyLock<Postgres> = LazyLock::new(Postgres::start);

/// The URL of a new, empty database on the server that all tests share.
pub fn new_database() -> String {
    SHARED.new_database()
}

pub struct Postgres {
    folder: TempDir,
    port: u16,
    /// Stops the server when its input closes, which also happens if the tests are killed.
    undertaker: Child,
}

impl Postgres {
    pub fn start() -> Self {
        let folder = TempDir::with_prefix("kawaraban-postgres-").unwrap();
        if folder.path().metadata().unwrap().uid() == 0 {
            std::os::unix::fs::chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let undertaker = as_owner(folder.path(), "/bin/sh")
            .args(["-c", r#"read _; "$0" stop -s -D data -m immediate; rm -rf "$PWD""#])
            .arg(program("pg_ctl"))
            .process_group(0)
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let server = Self { folder, port: super::free_port(), undertaker };
        server.run(
            "initdb",
            &["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "-N"],
        );
        server.control("start");
        server
    }

    /// `start`, `stop` or `restart`. It stops as a crash would.
    pub fn control(&self, action: &str) {
        let options = format!("-p {} -h 127.0.0.1 -k '' -F -N 300", self.port);
        self.run("pg_ctl", &[action, "-w", "-D", "data", "-l", "log", "-m", "immediate", "-o", &options]);
    }

    pub fn new_database(&self) -> String {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let (name, port) = (format!("test_{}", COUNT.fetch_add(1, Ordering::Relaxed)), self.port.to_string());
        self.run("createdb", &["-h", "127.0.0.1", "-p", &port, "-U", "postgres", "-T", "template0", &name]);
        format!("postgres://postgres@127.0.0.1:{port}/{name}")
    }

    fn run(&self, name: &str, arguments: &[&str]) {
        let output = as_owner(self.folder.path(), program(name)).args(arguments).output().unwrap();
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        self.undertaker.wait().unwrap();
    }
}

fn as_owner(folder: &Path, program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).stdout(Stdio::null());
    if folder.metadata().unwrap().uid() == NOBODY {
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

/// Debian keeps the server's programs off the path.
fn program(name: &str) -> PathBuf {
    let debian = std::fs::read_dir("/usr/lib/postgresql")
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path().join("bin"));
    let path = std::env::var_os("PATH").unwrap();
    let folder = debian.chain(std::env::split_paths(&path)).find(|folder| folder.join("initdb").exists());
    folder.expect("PostgreSQL is not installed: run scripts/test").join(name)
}
