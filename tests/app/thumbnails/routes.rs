//! Who gets which image, and what the admin sees.

use feed_parser::Entry;
use kawaraban::accounts::Role;

use super::scene::{Scene, linking};
use crate::support::Database;

on_both_databases!(
    a_thumbnail_is_served_only_to_those_who_have_its_article,
    body_images_come_through_the_guard_by_signed_path_only,
    the_admin_page_gives_states_and_reasons_by_site,
);

async fn a_thumbnail_is_served_only_to_those_who_have_its_article(database: Database) {
    let scene = Scene::new(database).await;
    scene.page("/post", &["/red.png"]);
    scene.publish([linking("/post")]).await;
    scene.fetch().await;
    let article = &scene.reader.api.articles("view=latest").await[0];
    let path = article["thumbnail"].as_str().unwrap();
    for client in [&scene.reader.api, &scene.reader.browser] {
        let answer = client.get(path).await.expect(200);
        assert_eq!(answer.header("content-type"), "image/jpeg");
        assert!(answer.header("cache-control").starts_with("private"));
        assert_eq!(image::load_from_memory(&answer.body).unwrap().width(), 64);
    }
    scene.world.person("another").await.api.get(path).await.expect(404);
    scene.world.visitor().get(path).await.expect(303);
}

async fn body_images_come_through_the_guard_by_signed_path_only(database: Database) {
    let scene = Scene::new(database).await;
    scene.site.put("/chart", "image/svg+xml", "<svg><script>alert(1)</script></svg>");
    scene.site.put("/disguised", "image/png", "<script>alert(1)</script>");
    let images = ["/red.png?a=1&amp;b=%20", "/chart", "/disguised", "http://nas.lan/red.png"];
    let content = images.map(|image| format!(r#"<img src="{image}">"#)).concat();
    scene.publish([Entry { content, ..linking("/post") }]).await;
    let api = &scene.reader.api;
    let id = &api.articles("view=latest").await[0]["id"];
    let article = api.get(&format!("/api/v1/articles/{id}")).await.expect(200).json();
    let paths: Vec<_> =
        article["content"].as_str().unwrap().split('"').filter(|part| part.starts_with("/images/")).collect();

    assert_eq!(api.get(paths[0]).await.expect(200).header("content-type"), "image/png");
    assert!(api.get(paths[1]).await.expect(200).header("content-security-policy").ends_with("sandbox"));
    api.get(paths[2]).await.expect(404);
    api.get(paths[3]).await.expect(404);
    api.get(&paths[1].replace("chart", "red.png")).await.expect(404);
    scene.world.person("another").await.api.get(paths[0]).await.expect(404);
    scene.world.visitor().get(paths[0]).await.expect(303);

    let requests = scene.site.requests("/red.png");
    assert_eq!(requests.len(), 1);
    assert!(["authorization", "cookie", "referer"].iter().all(|name| !requests[0].contains_key(*name)));
}

async fn the_admin_page_gives_states_and_reasons_by_site(database: Database) {
    let scene = Scene::new(database).await;
    scene.publish(["http://nas.lan/post?key=hidden", "/missing"].map(linking)).await;
    scene.fetch().await;
    let admin = scene.world.person_as("admin", Role::Admin).await.browser;
    let page = admin.get("/admin/thumbnails").await.expect(200).text();
    for expected in
        ["nas.lan", "The address is not allowed", "192.168.1.9 is in 192.168.0.0/16", "news.example", "404"]
    {
        assert!(page.contains(expected), "{expected}");
    }
    assert!(!page.contains("key=") && !page.contains("thumbnail-"));

    for (client, status) in [(&scene.reader.browser, 403), (&scene.world.visitor(), 303)] {
        client.get("/admin/thumbnails").await.expect(status);
        client.post_form("/admin/thumbnails/reopen", &[]).await.expect(status);
    }
    assert_eq!(scene.fetch().await, 0);
    admin.post_form("/admin/thumbnails/reopen", &[]).await.expect(303);
    assert_eq!(scene.fetch().await, 1);
}
