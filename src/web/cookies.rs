//! Cookies: always HttpOnly and SameSite, and `Secure` under the `__Host-` prefix on an HTTPS site.

use axum::http::{HeaderMap, HeaderName, header};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};

use crate::app::App;

/// A `Set-Cookie` header. Several go in `AppendHeaders`.
pub type SetCookie = (HeaderName, String);

pub fn get(app: &App, headers: &HeaderMap, name: &str) -> Option<String> {
    let name = full_name(app, name);
    let lines =
        headers.get_all(header::COOKIE).into_iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    lines
        .flat_map(Cookie::split_parse)
        .flatten()
        .find(|cookie| cookie.name() == name)
        .map(|cookie| cookie.value().into())
}

/// `value` must be safe in a cookie, as URL-safe Base64 is.
pub fn set(app: &App, name: &str, value: &str, seconds: i64) -> SetCookie {
    let cookie = Cookie::build((full_name(app, name), value))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(is_https(app))
        .max_age(Duration::seconds(seconds));
    (header::SET_COOKIE, cookie.to_string())
}

pub fn remove(app: &App, name: &str) -> SetCookie {
    set(app, name, "", 0)
}

fn full_name(app: &App, name: &str) -> String {
    format!("{}kawaraban_{name}", if is_https(app) { "__Host-" } else { "" })
}

fn is_https(app: &App) -> bool {
    app.settings.base.public_url.as_ref().is_some_and(|url| url.scheme() == "https")
}
