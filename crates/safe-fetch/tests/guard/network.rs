//! A scripted resolver, a recording dialer, and the loopback servers behind them.

use std::{
    collections::{HashMap, VecDeque},
    io,
    net::{IpAddr, SocketAddr},
    sync::{Arc, Mutex},
};

use safe_fetch::{
    Approved, Dialer, FetchError, Fetcher, FetcherBuilder, Pending, Refusal, Resolver, Response, Target,
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
};

pub const PUBLIC: &str = "93.184.216.34";
pub const OTHER_PUBLIC: &str = "93.184.216.35";

#[derive(Default)]
pub struct Network {
    answers: Mutex<HashMap<String, VecDeque<Vec<IpAddr>>>>,
    /// `None` is an address that swallows packets.
    servers: Mutex<HashMap<IpAddr, Option<SocketAddr>>>,
    look_ups: Mutex<Vec<String>>,
    dialled: Mutex<Vec<String>>,
    requests: Mutex<Vec<String>>,
}

impl Network {
    /// `site.example` is at [`PUBLIC`].
    pub fn new() -> Arc<Self> {
        let network = Arc::new(Self::default());
        network.answer("site.example", &[PUBLIC]);
        network
    }

    /// Queues an answer. The last one for a name is repeated.
    pub fn answer(&self, name: &str, addresses: &[&str]) {
        let addresses = addresses.iter().map(|address| address.parse().unwrap()).collect();
        self.answers.lock().unwrap().entry(name.into()).or_default().push_back(addresses);
    }

    pub fn swallow(&self, address: &str) {
        self.servers.lock().unwrap().insert(address.parse().unwrap(), None);
    }

    /// Hands each connection meant for `address` to `handle`.
    pub async fn listen<F>(&self, address: &str, handle: impl Fn(TcpStream) -> F + Send + 'static)
    where
        F: Future<Output = io::Result<()>> + Send + 'static,
    {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        self.servers.lock().unwrap().insert(address.parse().unwrap(), listener.local_addr().ok());
        tokio::spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                tokio::spawn(handle(stream));
            }
        });
    }

    /// Answers each request for a path with the bytes that `respond` gives.
    pub async fn serve(
        self: &Arc<Self>,
        address: &str,
        respond: impl Fn(&str) -> Vec<u8> + Send + Sync + 'static,
    ) {
        let shared = Arc::new((self.clone(), respond));
        let handle = move |mut stream| {
            let shared = shared.clone();
            async move {
                loop {
                    let head = read_head(&mut stream).await?;
                    let response = shared.1(head.split(' ').nth(1).unwrap());
                    shared.0.requests.lock().unwrap().push(head.to_lowercase());
                    stream.write_all(&response).await?;
                }
            }
        };
        self.listen(address, handle).await;
    }

    pub fn builder(self: &Arc<Self>) -> FetcherBuilder {
        Fetcher::builder().resolver(self.clone()).dialer(self.clone())
    }

    pub async fn get(self: &Arc<Self>, url: &str) -> Result<Response, FetchError> {
        self.builder().build().get(untrusted(url)).send().await
    }

    pub fn look_ups(&self) -> Vec<String> {
        self.look_ups.lock().unwrap().clone()
    }

    pub fn dialled(&self) -> Vec<String> {
        self.dialled.lock().unwrap().clone()
    }

    /// The heads of the requests that were served, in lower case.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

impl Resolver for Network {
    fn resolve<'a>(&'a self, name: &'a str) -> Pending<'a, Vec<IpAddr>> {
        self.look_ups.lock().unwrap().push(name.into());
        let answer = match self.answers.lock().unwrap().get_mut(name) {
            Some(queue) if queue.len() > 1 => queue.pop_front(),
            queue => queue.map(|queue| queue[0].clone()),
        };
        Box::pin(async move {
            if name == "silent.example" {
                std::future::pending::<()>().await;
            }
            answer.ok_or(io::ErrorKind::NotFound.into())
        })
    }
}

impl Dialer for Network {
    #[allow(clippy::disallowed_methods, reason = "it connects only to the test's own servers")]
    fn dial(&self, address: Approved) -> Pending<'_, TcpStream> {
        self.dialled.lock().unwrap().push(address.socket_address().to_string());
        match self.servers.lock().unwrap().get(&address.socket_address().ip()) {
            Some(&Some(server)) => Box::pin(TcpStream::connect(server)),
            Some(None) => Box::pin(std::future::pending()),
            None => Box::pin(async { Err(io::ErrorKind::ConnectionRefused.into()) }),
        }
    }
}

pub async fn read_head(stream: &mut TcpStream) -> io::Result<String> {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        if reader.read_line(&mut head).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(head)
}

/// Each of `headers` ends with CRLF.
pub fn response(status: u16, headers: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {status} X\r\n{headers}Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body]
        .concat()
}

pub fn hello(_path: &str) -> Vec<u8> {
    response(200, "", b"hello")
}

pub fn untrusted(url: &str) -> Target {
    Target::untrusted(url.parse().unwrap())
}

pub fn chosen(url: &str) -> Target {
    Target::chosen(url.parse().unwrap())
}

#[track_caller]
pub fn refusal(result: Result<Response, FetchError>) -> Refusal {
    match result {
        Err(FetchError::Refused(refusal)) => refusal,
        other => panic!("expected a refusal, got {other:?}"),
    }
}
