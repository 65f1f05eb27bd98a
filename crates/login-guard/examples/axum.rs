//! A guarded sign-in route. Try `curl -i -d 'name=alice&password=correct horse' localhost:3000/login`.

use std::net::SocketAddr;

use axum::extract::{ConnectInfo, Form, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use login_guard::{AccountName, Attempt, Guard, Outcome};

#[derive(serde::Deserialize)]
struct Login {
    name: String,
    password: String,
    /// The ALTCHA widget's field.
    altcha: Option<String>,
}

async fn login(
    State((guard, alice_hash)): State<(Guard, String)>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    headers: HeaderMap,
    Form(form): Form<Login>,
) -> Response {
    let Ok(name) = AccountName::parse(&form.name) else { return StatusCode::BAD_REQUEST.into_response() };
    let stored = (name.as_str() == "alice").then_some(alice_hash.as_str());
    let cookies = headers.get(header::COOKIE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let device = cookies.split("; ").find_map(|cookie| cookie.strip_prefix("device="));
    let attempt = Attempt::new(peer.ip(), &name).device_token(device).proof(form.altcha.as_deref());
    match guard.sign_in(attempt, &form.password, stored).await {
        Outcome::Passed(device) => {
            let cookie = format!("device={}; HttpOnly; SameSite=Strict; Max-Age=31536000", device.as_str());
            ([(header::SET_COOKIE, cookie)], "Welcome").into_response()
        }
        Outcome::Failed(_) => (StatusCode::UNAUTHORIZED, "Wrong name or password").into_response(),
        Outcome::StepUp(step_up) => (StatusCode::FORBIDDEN, axum::Json(step_up)).into_response(),
        Outcome::SourceBlocked { retry_after } => {
            (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, retry_after.as_secs())]).into_response()
        }
    }
}

#[tokio::main]
async fn main() -> std::io::Result<()> {
    let guard = Guard::new(b"32 random bytes, kept in a vault");
    let alice_hash = guard.hash_password("correct horse").await;
    let app = axum::Router::new().route("/login", axum::routing::post(login)).with_state((guard, alice_hash));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:3000").await?;
    axum::serve(listener, app.into_make_service_with_connect_info::<SocketAddr>()).await
}
