//! A throwaway Redis server on a free loopback port.

use std::{
    net::{TcpListener, TcpStream},
    process::{Child, Command, Stdio},
    time::Duration,
};

use tempfile::TempDir;

/// Runs the server until its standard input closes, which also happens if the tests are killed.
const SUPERVISOR: &str = r#"dir=$1; shift; "$@" & read -r _; kill -9 $!; wait; rm -rf "$dir""#;

pub struct Server {
    pub port: u16,
    supervisor: Child,
    _folder: TempDir,
}

impl Server {
    pub fn start(options: &[&str]) -> Self {
        Self::on_free_port(|port| Self::spawn(port, &[&["--port", &port.to_string()], options].concat()))
    }

    pub fn start_on(port: u16) -> Self {
        Self::spawn(port, &["--port", &port.to_string()]).expect("the port is still free")
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// Another process can take a port between our finding it and the server's binding it.
    pub fn on_free_port(spawn: impl Fn(u16) -> Option<Self>) -> Self {
        (0..3).find_map(|_| spawn(free_port())).expect("redis-server starts; is it installed?")
    }

    #[allow(clippy::disallowed_methods, reason = "it connects only to the server that it started")]
    pub fn spawn(port: u16, options: &[&str]) -> Option<Self> {
        let folder = TempDir::new().unwrap();
        let supervisor = Command::new("sh")
            .args(["-c", SUPERVISOR, "sh"])
            .arg(folder.path())
            .arg(std::env::var("REDIS_SERVER").unwrap_or("redis-server".into()))
            .args(["--bind", "127.0.0.1", "--save", ""])
            .args(options)
            .current_dir(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let server = Self { port, supervisor, _folder: folder };
        eventually(|| TcpStream::connect(("127.0.0.1", port)).is_ok()).then_some(server)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes the supervisor's standard input first.
        self.supervisor.wait().unwrap();
    }
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Waits for another process, for up to 20 seconds.
pub fn eventually(is_done: impl Fn() -> bool) -> bool {
    (0..1000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        is_done()
    })
}
