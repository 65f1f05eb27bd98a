//! The kinds of Redis that the tests run on.

use std::{fs, sync::OnceLock};

use crate::server::{Server, eventually, free_port};

impl Server {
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

    pub fn run<T: redis::FromRedisValue>(&self, command: &str) -> T {
        let mut connection = redis::Client::open(self.url()).unwrap().get_connection().unwrap();
        redis::Cmd::new().arg(command.split(' ').collect::<Vec<_>>()).query(&mut connection).unwrap()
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
