//! The policy alone, with no I/O.

use safe_fetch::{Exception, Nat64Prefix, Policy, Target};

use crate::network::{PUBLIC, chosen, untrusted};

fn allowing(exceptions: &[&str]) -> Policy {
    exceptions.iter().fold(Policy::default(), |policy, exception| policy.allow(exception.parse().unwrap()))
}

fn passes(policy: &Policy, target: &Target, answer: &str) -> bool {
    policy.approve(target, &[answer.parse().unwrap()]).is_ok()
}

fn check_table(table: &str, is_ok: impl Fn(&str) -> bool) {
    for row in table.lines().skip(1) {
        let columns: Vec<_> = row.split('\t').collect();
        assert_eq!(is_ok(columns[0]), columns[1] == "ok", "{row}");
    }
}

#[test]
fn every_listed_address_gets_its_verdict_bare_and_as_an_answer() {
    let (table, policy) = (include_str!("destinations/addresses.tsv"), Policy::default());
    check_table(table, |address| policy.check_address(address.parse().unwrap()).is_ok());
    check_table(table, |address| passes(&policy, &untrusted("https://site.example/"), address));
}

#[test]
fn every_listed_url_gets_its_verdict() {
    check_table(include_str!("destinations/urls.tsv"), |url| {
        url.parse().is_ok_and(|url| Policy::default().check_url(&Target::untrusted(url)).is_ok())
    });
}

#[test]
fn localhost_and_endless_urls_are_refused_without_dns() {
    for url in
        ["http://localhost/", "http://App.LOCALHOST./", &format!("http://a.example/{}", "x".repeat(20_000))]
    {
        assert!(Policy::default().check_url(&untrusted(url)).is_err());
    }
}

#[test]
fn a_declared_nat64_prefix_is_judged_by_the_inner_address_at_every_length() {
    for (prefix, public, private) in [
        ("2600:1::/32", "2600:1:808:808::", "2600:1:a00:1::"),
        ("2600:1:100::/40", "2600:1:108:808:8::", "2600:1:10a:0:1::"),
        ("64:ff9b:1::/48", "64:ff9b:1:808:8:800::", "64:ff9b:1:a00:0:100::"),
        ("2600:1:2:300::/56", "2600:1:2:308:8:808::", "2600:1:2:30a:0:1::"),
        ("2600:1:2:3::/64", "2600:1:2:3:8:808:800:0", "2600:1:2:3:a:0:100:0"),
        ("fd00:64::/96", "fd00:64::8.8.8.8", "fd00:64::10.0.0.1"),
    ] {
        let policy = Policy::default().nat64_prefix(prefix.parse().unwrap());
        assert_eq!(policy.check_address(public.parse().unwrap()), Ok(()), "{prefix}");
        let reason = policy.check_address(private.parse().unwrap()).unwrap_err();
        assert!(reason.to_string().starts_with("10.0.0.1 is in"), "{prefix}: {reason}");
    }
    assert!("2600:1::/33".parse::<Nat64Prefix>().is_err());
}

#[test]
fn an_exception_covers_a_chosen_url_and_its_origin_and_nothing_else() {
    let policy = allowing(&["RSSHub.lan:1200", "192.168.1.0/24:8900"]);
    let feed = chosen("http://rsshub.lan.:1200/feed");
    let follow = |from: &Target, url: &str| from.follow(url.parse().unwrap());
    let outside = follow(&feed, "https://site.example/");
    for (target, answer, expected) in [
        (feed.clone(), "10.0.0.5", true),
        (follow(&feed, "http://rsshub.lan.:1200/post"), "10.0.0.5", true),
        (chosen("http://nas.lan:8900/"), "::ffff:192.168.1.9", true),
        (chosen("http://nas.lan:8900/"), "192.168.2.9", false),
        (chosen("http://nas.lan:8900/"), PUBLIC, false),
        (chosen("http://nas.lan/"), "192.168.1.9", false),
        (untrusted("http://rsshub.lan:1200/feed"), "10.0.0.5", false),
        (follow(&feed, "http://nas.lan:8900/"), "192.168.1.9", false),
        (follow(&outside, "http://rsshub.lan.:1200/post"), "10.0.0.5", false),
    ] {
        assert_eq!(passes(&policy, &target, answer), expected, "{target:?} at {answer}");
    }
}

#[test]
fn nothing_opens_link_local_or_metadata_addresses() {
    let policy = allowing(&["0.0.0.0/0:80", "[::/0]:80", "host.lan:80"]);
    let url = "http://host.lan/";
    for target in [chosen(url), Target::dangerous_unrestricted(url.parse().unwrap())] {
        assert!(passes(&policy, &target, "100.100.100.201"));
        for answer in [
            "169.254.169.254",
            "::ffff:169.254.169.254",
            "64:ff9b::169.254.169.254",
            "2002:a9fe:a9fe::1",
            "fd00::5efe:169.254.169.254",
            "fe80::1",
            "fd00:ec2::254",
            "100.100.100.200",
            "168.63.129.16",
            "192.0.0.192",
            "0.0.0.0",
        ] {
            let refusal = policy.approve(&target, &[answer.parse().unwrap()]).unwrap_err();
            assert_eq!(refusal.exception(), None, "{answer}");
        }
    }
}

#[test]
fn a_denied_range_is_closed_in_every_spelling_and_to_everyone() {
    for range in ["93.184.216.0/24", " 93.184.216.34 ", "::ffff:93.184.216.0/120"] {
        let policy = allowing(&["site.example:443"]).deny(range.parse().unwrap());
        for answer in [PUBLIC, "::ffff:93.184.216.34", "64:ff9b::93.184.216.34"] {
            assert!(!passes(&policy, &chosen("https://site.example/"), answer), "{range} {answer}");
        }
        assert!(passes(&policy, &chosen("https://site.example/"), "93.184.217.1"));
    }
}

#[test]
fn a_refusal_names_stage_address_block_and_an_exception_that_works() {
    let (target, answers) = (chosen("http://nas.lan/feed?key=secret"), ["192.168.1.9".parse().unwrap()]);
    let refusal = Policy::default().approve(&target, &answers).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "nas.lan was refused at the dns stage: 192.168.1.9 is in 192.168.0.0/16 (private use, RFC 1918)"
    );
    assert!(Policy::default().allow(refusal.exception().unwrap().clone()).approve(&target, &answers).is_ok());
    assert_eq!(Policy::default().check_url(&untrusted("http://10.0.0.1/")).unwrap_err().exception(), None);
}

#[test]
fn exceptions_are_read_as_people_write_them() {
    for (text, shown) in [
        (" NAS.lan:80 ", "nas.lan:80"),
        ("127.0.1.0/24:8900", "127.0.1.0/24:8900"),
        ("[::1]:80", "[::1]:80"),
        ("fd00::/8:443", "[fd00::/8]:443"),
        ("[fd00::]/8:443", "[fd00::/8]:443"),
    ] {
        assert_eq!(text.parse::<Exception>().unwrap().to_string(), shown);
    }
    for text in [
        "nas..:80",
        ".:80",
        "nas.lan",
        "nas.lan:0",
        ":80",
        "fd00::1:80",
        "10.0.0.0/33:80",
        "http://nas.lan:80",
        "*.lan:80",
    ] {
        assert!(text.parse::<Exception>().is_err(), "{text}");
    }
}
