//! Throwaway Redis servers on free loopback ports.

use std::{
    fs,
    net::{TcpListener, TcpStream},
    process::{Child, Command, Stdio},
    sync::OnceLock,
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

    /// A server that speaks only TLS, and its certificate.
    pub fn start_with_tls() -> (Self, Vec<u8>) {
        let issued = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let pem = tempfile::NamedTempFile::new().unwrap();
        fs::write(&pem, issued.cert.pem() + &issued.signing_key.serialize_pem()).unwrap();
        let path = pem.path().display();
        let server = Self::on_free_port(|port| {
            let options = format!(
                "--port 0 --tls-port {port} --tls-cert-file {path} --tls-key-file {path} --tls-auth-clients no"
            );
            Self::spawn(port, &options.split(' ').collect::<Vec<_>>())
        });
        (server, issued.cert.pem().into_bytes())
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    pub fn run<T: redis::FromRedisValue>(&self, command: &str) -> T {
        let mut connection = redis::Client::open(self.url()).unwrap().get_connection().unwrap();
        redis::Cmd::new().arg(command.split(' ').collect::<Vec<_>>()).query(&mut connection).unwrap()
    }

    /// Another process can take a port between our finding it and the server's binding it.
    fn on_free_port(spawn: impl Fn(u16) -> Option<Self>) -> Self {
        (0..3).find_map(|_| spawn(free_port())).expect("redis-server starts; is it installed?")
    }

    fn spawn(port: u16, options: &[&str]) -> Option<Self> {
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

/// One server for all tests, which keep apart by having different secrets.
pub fn single() -> &'static Server {
    static SERVER: OnceLock<Server> = OnceLock::new();
    SERVER.get_or_init(|| Server::start(&[]))
}

pub fn cluster() -> &'static [Server; 3] {
    static NODES: OnceLock<[Server; 3]> = OnceLock::new();
    NODES.get_or_init(|| {
        let buses = [free_port(), free_port(), free_port()];
        let nodes =
            buses.map(|bus| Server::start(&["--cluster-enabled", "yes", "--cluster-port", &bus.to_string()]));
        for (node, slots) in nodes.iter().zip(["0 5460", "5461 10922", "10923 16383"]) {
            node.run::<()>(&format!("CLUSTER ADDSLOTSRANGE {slots}"));
            for (other, bus) in nodes.iter().zip(buses) {
                node.run::<()>(&format!("CLUSTER MEET 127.0.0.1 {} {bus}", other.port));
            }
        }
        let is_ready = |node: &Server| node.run::<String>("CLUSTER INFO").contains("cluster_state:ok");
        assert!(eventually(|| nodes.iter().all(is_ready)), "the Cluster forms");
        nodes
    })
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Waits for another process, for up to 20 seconds.
fn eventually(is_done: impl Fn() -> bool) -> bool {
    (0..1000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        is_done()
    })
}
