//! A publisher's web site on loopback, whose pages a test sets and whose requests it can count.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio_util::task::AbortOnDropHandle;

type Handler = Arc<dyn Fn(HeaderMap) -> BoxFuture<'static, Response> + Send + Sync>;

pub struct Site {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
    _server: AbortOnDropHandle<std::io::Result<()>>,
}

#[derive(Default)]
struct State {
    handlers: HashMap<String, Handler>,
    requests: Vec<(String, HeaderMap)>,
}

impl Site {
    pub async fn start() -> Self {
        Self::start_on("127.0.0.1").await
    }

    /// Another loopback address, such as `127.0.0.2`, is another host.
    pub async fn start_on(host: &str) -> Self {
        let listener = tokio::net::TcpListener::bind((host, 0)).await.unwrap();
        let (address, state) = (listener.local_addr().unwrap(), Arc::<Mutex<State>>::default());
        let shared = state.clone();
        let router = Router::new().fallback(move |request: Request| {
            let mut state = shared.lock().unwrap();
            let path = request.uri().path().to_owned();
            state.requests.push((path.clone(), request.headers().clone()));
            match state.handlers.get(&path) {
                Some(handler) => handler(request.headers().clone()),
                None => async { StatusCode::NOT_FOUND.into_response() }.boxed(),
            }
        });
        let server = tokio::spawn(axum::serve(listener, router).into_future());
        Self { address, state, _server: AbortOnDropHandle::new(server) }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// The option that lets the app reach this site.
    pub fn allow(&self) -> String {
        format!("--allow-destination={}", self.address)
    }

    pub fn put(&self, path: &str, kind: &'static str, body: impl Into<Bytes>) {
        self.answer(path, ([(header::CONTENT_TYPE, kind)], body.into()));
    }

    pub fn answer(&self, path: &str, response: impl IntoResponse + Clone + Send + Sync + 'static) {
        self.handle(path, move |_| std::future::ready(response.clone()));
    }

    pub fn handle<F>(&self, path: &str, handler: impl Fn(HeaderMap) -> F + Send + Sync + 'static)
    where
        F: Future<Output: IntoResponse> + Send + 'static,
    {
        let handler = move |headers| handler(headers).map(IntoResponse::into_response).boxed();
        self.state.lock().unwrap().handlers.insert(path.to_owned(), Arc::new(handler));
    }

    /// The headers of each request for `path` so far.
    pub fn requests(&self, path: &str) -> Vec<HeaderMap> {
        let state = self.state.lock().unwrap();
        state.requests.iter().filter(|(asked, _)| asked == path).map(|(_, headers)| headers.clone()).collect()
    }
}
