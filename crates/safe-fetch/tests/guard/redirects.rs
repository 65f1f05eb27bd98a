//! A redirect is a new request.

use std::sync::Arc;

use safe_fetch::{HeaderName, HeaderValue, Policy, Reason, Stage, Target};

use crate::network::{Network, OTHER_PUBLIC, PUBLIC, chosen, hello, refusal, response, untrusted};

/// `/302/REST` redirects to `/REST`, and `/302?URL` to `URL`.
fn redirecting(path: &str) -> Vec<u8> {
    match path.get(1..4).and_then(|status| status.parse().ok()) {
        Some(status) => {
            response(status, &format!("Location: {}\r\n", path[4..].trim_start_matches('?')), b"")
        }
        None => hello(path),
    }
}

async fn site() -> Arc<Network> {
    let network = Network::new();
    network.serve(PUBLIC, redirecting).await;
    network
}

#[tokio::test]
async fn a_redirect_inward_is_refused_without_a_connection() {
    for location in [
        "http://169.254.169.254/",
        "//[::1]/",
        "http://inside.example/",
        "http://site.example:6379/",
        "http://a:b@site.example/",
        "file:///notes.txt",
        "http://[",
    ] {
        let network = site().await;
        network.answer("inside.example", &["10.0.0.1"]);
        let result = network.get(&format!("http://site.example/302?{location}")).await;
        assert_eq!(refusal(result).stage(), Stage::Redirect, "{location}");
        assert_eq!((network.dialled().len(), network.requests().len()), (1, 1), "{location}");
    }
}

#[tokio::test]
async fn five_redirects_are_followed_and_the_sixth_is_refused() {
    let network = site().await;
    let response = network.get("http://site.example/301/302/303/307/308/end").await.unwrap();
    assert_eq!(response.url().as_str(), "http://site.example/end");
    let result = network.get("http://site.example/302/302/302/302/302/302/end").await;
    assert_eq!(refusal(result).reason(), &Reason::TooManyRedirects(5));
}

#[tokio::test]
async fn a_limit_of_zero_follows_none() {
    let network = site().await;
    let request = network.builder().build().get(untrusted("http://site.example/302/end")).max_redirects(0);
    assert_eq!(refusal(request.send().await).reason(), &Reason::TooManyRedirects(0));
    assert_eq!(network.requests().len(), 1);
}

#[tokio::test]
async fn a_move_is_permanent_only_if_every_redirect_is() {
    let network = site().await;
    for (path, expected) in
        [("end", false), ("301/308/end", true), ("301/302/end", false), ("307/301/end", false)]
    {
        let response = network.get(&format!("http://site.example/{path}")).await.unwrap();
        assert_eq!(response.moved_permanently(), expected, "{path}");
    }
}

#[tokio::test]
async fn credentials_stay_within_their_origin_and_a_range_goes_along() {
    let network = site().await;
    network.answer("other.example", &[OTHER_PUBLIC]);
    network.serve(OTHER_PUBLIC, hello).await;
    let mut request =
        network.builder().build().get(untrusted("http://site.example/302/302?http://other.example/"));
    for (name, value) in
        [("authorization", "secret"), ("cookie", "secret"), ("x-api-key", "secret"), ("range", "bytes=2-")]
    {
        request = request.header(HeaderName::from_static(name), HeaderValue::from_static(value));
    }
    request.send().await.unwrap();
    let requests = network.requests();
    assert_eq!(requests.iter().map(|head| head.matches("secret").count()).collect::<Vec<_>>(), [3, 3, 0]);
    assert!(requests[2].contains("range: bytes=2-") && requests[2].contains("accept-encoding: identity"));
}

#[tokio::test]
async fn an_exception_follows_redirects_within_its_origin_only() {
    let network = site().await;
    network.serve("192.168.1.9", redirecting).await;
    let fetcher =
        network.builder().policy(Policy::default().allow("192.168.1.0/24:81".parse().unwrap())).build();
    fetcher.get(chosen("http://192.168.1.9:81/302/end")).send().await.unwrap();
    refusal(fetcher.get(chosen("http://192.168.1.9:81/302?http://192.168.1.10:81/")).send().await);
    refusal(fetcher.get(chosen("http://site.example/302?http://192.168.1.9:81/")).send().await);
    assert_eq!(network.dialled(), ["192.168.1.9:81", "93.184.216.34:80"]);
}

#[tokio::test]
async fn an_unrestricted_url_may_lead_to_private_hosts_but_not_to_metadata() {
    let network = site().await;
    network.serve("10.0.0.2", hello).await;
    let via = |location: &str| {
        let url = format!("http://site.example:8000/302?{location}").parse().unwrap();
        network.builder().build().get(Target::dangerous_unrestricted(url)).send()
    };
    assert_eq!(via("http://10.0.0.2:9000/").await.unwrap().status(), 200);
    refusal(via("http://169.254.169.254/").await);
    assert_eq!(network.dialled(), ["93.184.216.34:8000", "10.0.0.2:9000", "93.184.216.34:8000"]);
}
