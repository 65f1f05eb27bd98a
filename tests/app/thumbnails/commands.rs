//! `check` and `preview`.

use serde_json::{Value, json};

use super::scene::page;
use crate::support::Site;
use crate::support::process::{kawaraban, run};

#[tokio::test(flavor = "multi_thread")]
async fn check_gives_one_line_for_each_line_as_people_save_them() {
    let input =
        "\u{feff}8.8.8.8\r\n\r\n  [::1] \r\nhttps://example.com/a\tb\nhttp://nas.lan:81/\nnonsense\n1.1.1.1";
    let output = run(&mut kawaraban(["check", "--offline", "--deny-destination=1.1.1.0/24"]), input);
    assert_eq!(output.code, 1);
    assert_eq!(
        output.stdout.lines().collect::<Vec<_>>(),
        [
            "ok\ta public address\t8.8.8.8",
            "refused\t::1 is in ::1/128 (loopback, RFC 4291)\t[::1]",
            "ok\tthe URL passes; its host was not looked up\thttps://example.com/a\u{fffd}b",
            "refused\tnas.lan was refused at the url stage: port 81 is not the scheme's default; \
             --allow-destination nas.lan:81 would allow it\thttp://nas.lan:81/",
            "refused\trefused at the url stage: not a valid URL: relative URL without a base\tnonsense",
            "refused\t1.1.1.1 is in the denied range 1.1.1.0/24\t1.1.1.1",
        ]
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn check_honours_exceptions_and_requests_nothing() {
    let site = Site::start().await;
    let output = run(&mut kawaraban(["check", &site.allow(), &site.url("/")]), "").success();
    assert_eq!(output, format!("ok\tmay connect to {}\t{}\n", site.address, site.url("/")));
    assert!(site.requests("/").is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn preview_prints_each_page_that_it_can_and_says_why_not_the_others() {
    let (site, closed) = (Site::start().await, Site::start().await);
    site.put("/post", "text/html", page(&["a.png"]));
    let output = run(&mut kawaraban(["preview", &site.allow(), &closed.url("/"), &site.url("/post")]), "");
    let expected = json!({"url": site.url("/post"), "title": "A <b> page", "description": null, "image": site.url("/a.png")});
    assert_eq!((output.code, serde_json::from_str::<Value>(&output.stdout).unwrap()), (1, expected.clone()));
    assert!(output.stderr.contains(&format!("--allow-destination {}", closed.address)), "{output:?}");
    assert!(closed.requests("/").is_empty());

    let saved =
        run(&mut kawaraban(["preview", "--file=/dev/stdin", "--url", &site.url("/post")]), &page(&["a.png"]));
    assert_eq!(serde_json::from_str::<Value>(&saved.success()).unwrap(), expected);
    assert_eq!(site.requests("/post").len(), 1);
}
