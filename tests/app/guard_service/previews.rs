//! The fetch guard over HTTP.

use axum::http::StatusCode;
use axum::response::Redirect;
use serde_json::json;

use super::Service;
use crate::support::Site;
use crate::thumbnails::scene::{RED, page, png};

#[tokio::test(flavor = "multi_thread")]
async fn previews_and_thumbnails_tell_absent_refused_and_failed_apart() {
    let (site, closed) = (Site::start().await, Site::start().await);
    site.put("/post", "text/html", page(&["/wide.png"]));
    site.put("/wide.png", "image/png", png(1200, 40, RED));
    site.put("/bare", "text/html", page(&[]));
    site.put("/sly", "text/html", page(&[&closed.url("/")]));
    site.answer("/inward", Redirect::temporary(&closed.url("/")));
    site.answer("/busy", (StatusCode::SERVICE_UNAVAILABLE, [("retry-after", "600")]));
    let service = Service::start(&[&site.allow()]).await;
    let get = async |route: &str, path: &str| {
        service.client.get(&format!("/v1/{route}?url={}", site.url(path))).await
    };

    assert_eq!(
        get("preview", "/post").await.expect(200).json(),
        json!({"url": site.url("/post"), "title": "A <b> page", "description": null, "image": site.url("/wide.png")})
    );
    assert_eq!(
        image::load_from_memory(&get("thumbnail", "/post").await.expect(200).body).unwrap().width(),
        600
    );
    for (route, path, status, error) in [
        ("preview", "/gone", 404, "absent"),
        ("thumbnail", "/bare", 404, "absent"),
        ("preview", "/inward", 422, "refused"),
        ("thumbnail", "/sly", 422, "refused"),
        ("preview", "/busy", 424, "failed"),
    ] {
        assert_eq!(get(route, path).await.expect(status).json()["error"], error);
    }
    assert!(get("thumbnail", "/busy").await.expect(424).json()["retry_after"].as_i64().unwrap() > 500);
    assert_eq!((site.requests("/busy").len(), closed.requests("/").len()), (1, 0));
}
