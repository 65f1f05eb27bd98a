//! An HTTP client with a cookie jar, for the router in this process or a server on loopback.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::extract::ConnectInfo;
use axum::http::{HeaderMap, Request, header};
use serde_json::Value;
use tower::ServiceExt;

/// Clones share the jar.
#[derive(Clone)]
pub struct Client {
    server: Server,
    peer: SocketAddr,
    headers: Vec<(String, String)>,
    jar: Arc<Mutex<BTreeMap<String, String>>>,
}

#[derive(Clone)]
enum Server {
    Router(Router),
    Loopback(SocketAddr),
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Client {
    pub fn of_router(router: Router) -> Self {
        Self::new(Server::Router(router))
    }

    pub fn of_address(address: SocketAddr) -> Self {
        assert!(address.ip().is_loopback());
        Self::new(Server::Loopback(address))
    }

    fn new(server: Server) -> Self {
        Self { server, peer: ([127, 0, 0, 1], 50000).into(), headers: Vec::new(), jar: Arc::default() }
    }

    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((name.to_owned(), value.to_owned()));
        client
    }

    pub fn with_cookie(self, name: &str, value: &str) -> Self {
        self.jar.lock().unwrap().insert(name.to_owned(), value.to_owned());
        self
    }

    /// The address that the router in this process is told the request came from.
    pub fn with_peer(&self, address: &str) -> Self {
        Self { peer: SocketAddr::new(address.parse().unwrap(), 50000), ..self.clone() }
    }

    pub async fn get(&self, path: &str) -> Answer {
        self.send("GET", path, None, "").await
    }

    pub async fn post_form(&self, path: &str, fields: &[(&str, &str)]) -> Answer {
        let body = serde_urlencoded::to_string(fields).unwrap();
        self.send("POST", path, Some("application/x-www-form-urlencoded"), body).await
    }

    pub async fn send_json(&self, method: &str, path: &str, body: Value) -> Answer {
        self.send(method, path, Some("application/json"), body.to_string()).await
    }

    pub async fn send(&self, method: &str, path: &str, kind: Option<&str>, body: impl Into<Body>) -> Answer {
        self.try_send(method, path, kind, body).await.unwrap()
    }

    /// `Err` if the server went away.
    pub async fn try_send(
        &self,
        method: &str,
        path: &str,
        kind: Option<&str>,
        body: impl Into<Body>,
    ) -> anyhow::Result<Answer> {
        let mut request = Request::builder().method(method).uri(path).header(header::HOST, "localhost");
        let cookies: Vec<_> =
            self.jar.lock().unwrap().iter().map(|(name, value)| format!("{name}={value}")).collect();
        let own = [("cookie", Some(cookies.join("; "))), ("content-type", kind.map(str::to_owned))];
        for (name, value) in own
            .into_iter()
            .filter_map(|(name, value)| Some((name.to_owned(), value?)))
            .chain(self.headers.clone())
        {
            request = request.header(name, value);
        }
        let request = request.extension(ConnectInfo(self.peer)).body(body.into())?;
        let (head, body) = match &self.server {
            Server::Router(router) => router.clone().oneshot(request).await?.into_parts(),
            Server::Loopback(address) => {
                #[allow(clippy::disallowed_methods, reason = "the address is a test's own server")]
                let stream = hyper_util::rt::TokioIo::new(tokio::net::TcpStream::connect(address).await?);
                let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await?;
                tokio::spawn(connection);
                sender.send_request(request).await?.map(Body::new).into_parts()
            }
        };
        for line in head.headers.get_all(header::SET_COOKIE) {
            let cookie = cookie::Cookie::parse(line.to_str()?)?;
            let mut jar = self.jar.lock().unwrap();
            match cookie.value() {
                "" => jar.remove(cookie.name()),
                value => jar.insert(cookie.name().to_owned(), value.to_owned()),
            };
        }
        Ok(Answer {
            status: head.status.as_u16(),
            headers: head.headers,
            body: to_bytes(body, usize::MAX).await?,
        })
    }

    /// The first 200 of `/api/v1/articles?{query}`.
    pub async fn articles(&self, query: &str) -> Vec<Value> {
        self.get(&format!("/api/v1/articles?limit=200&{query}")).await.expect(200).json()["articles"]
            .as_array()
            .unwrap()
            .clone()
    }

    pub async fn titles(&self, query: &str) -> Vec<String> {
        self.articles(query)
            .await
            .iter()
            .map(|article| article["title"].as_str().unwrap().to_owned())
            .collect()
    }
}

impl Answer {
    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("not JSON: {}", self.text()))
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).unwrap_or_else(|| panic!("no {name} header")).to_str().unwrap()
    }
}
