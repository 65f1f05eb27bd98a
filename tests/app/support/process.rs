//! The real binary.

use std::ffi::OsStr;
use std::io::Write;
use std::net::SocketAddr;
use std::process::{Child, Command, ExitStatus, Stdio};

use tempfile::NamedTempFile;

use super::{Client, World, eventually};

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A command that serves. It is killed when dropped.
pub struct Server {
    pub address: SocketAddr,
    child: Child,
    log: NamedTempFile,
}

pub fn kawaraban(words: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kawaraban"));
    command.args(words);
    command
}

pub fn run(command: &mut Command, input: &str) -> Output {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = tokio::task::block_in_place(|| {
        std::thread::scope(|threads| {
            threads.spawn(move || stdin.write_all(input.as_bytes()));
            child.wait_with_output().unwrap()
        })
    });
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Output {
        code: output.status.code().unwrap_or(-1),
        stdout: text(&output.stdout),
        stderr: text(&output.stderr),
    }
}

impl World {
    /// The binary, on this deployment's data but on the real clock.
    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = kawaraban(words);
        command.args(&self.options);
        command
    }

    pub fn run(&self, words: &[&str]) -> Output {
        run(&mut self.command(words), "")
    }

    pub async fn serve(&self) -> Server {
        Server::start(&mut self.command(&["serve"])).await
    }
}

impl Output {
    /// Standard output, of a command that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.code, 0, "{self:#?}");
        self.stdout
    }
}

impl Server {
    /// Starts it on a free port and waits for `/healthz`.
    pub async fn start(command: &mut Command) -> Self {
        let address = SocketAddr::from(([127, 0, 0, 1], super::free_port()));
        let log = NamedTempFile::new().unwrap();
        let file = || log.as_file().try_clone().unwrap();
        command.args(["--listen", &address.to_string()]).stdin(Stdio::null()).stdout(file()).stderr(file());
        let mut server = Self { address, child: command.spawn().unwrap(), log };
        eventually("the server answers", async || {
            assert!(server.child.try_wait().unwrap().is_none(), "the server ended: {}", server.log());
            server.client().try_send("GET", "/healthz", None, "").await.ok()
        })
        .await;
        server
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn client(&self) -> Client {
        Client::of_address(self.address)
    }

    /// All that it has written so far, to either stream.
    pub fn log(&self) -> String {
        std::fs::read_to_string(self.log.path()).unwrap()
    }

    /// Sends SIGTERM and waits.
    pub fn stop(&mut self) -> ExitStatus {
        assert!(Command::new("kill").arg(self.id().to_string()).status().unwrap().success());
        tokio::task::block_in_place(|| self.child.wait().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
