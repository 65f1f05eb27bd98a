//! Dates.

use crate::item;

fn date(text: &str) -> Option<String> {
    item(&format!("<title>T</title><pubDate>{text}</pubDate>")).published.map(|moment| moment.to_string())
}

#[test]
fn one_moment_is_recognised_however_it_is_written() {
    for text in [
        "Mon, 28 Dec 2026 09:00:00 GMT",
        "Fri, 28 Dec 2026 09:00:00 +0000",
        "Mon, 28 Dec 2026 18:00:00 JST",
        "Mon, 28 Dec 2026 01:00:00 PST",
        "Mon, 28 Dec 2026 18:00:00 +0900 (JST)",
        "Mon,28 Dec 26 04:00 -05:00",
        "Monday, 28-Dec-26 09:00:00 UTC",
        "Mon Dec 28 18:00:00 JST 2026",
        "Mon Dec 28 2026 18:00:00 GMT+0900 (Japan Standard Time)",
        "December 28th, 2026 at 4:00 p.m. GMT+7",
        "Mon, 12/28/2026 - 09:00",
        "mar, 28 dic 2026 10:00:00 +0100",
        "28.12.2026 10:00 MEZ",
        "2026-12-28T09:00:00.123456Z",
        "2026-12-28T14:30:00+05:30",
        "2026-12-28 18:00:00 +0900 +0900",
        "2026-12-28T18:00+09",
        "2026-12-28 09:00:00",
        "2026-12-27T24:00:00-09:00",
        "20261228T090000Z",
        "20261228090000",
        "1798448400",
        "月, 28 12月 2026 18:00:00 +0900",
        "月, 28 12 2026 18:00:00 +0900",
        "2026年12月28日 18:00",
        "2026年12月28日(月) 18時00分00秒",
        "２０２６年１２月２８日　午後６時",
        "令和8年12月28日 月曜日 18:00",
        "2026/12/28 月 18:00",
        "2026年12月28日 09:00 UTC",
    ] {
        assert_eq!(date(text).as_deref(), Some("2026-12-28T09:00:00Z"), "{text}");
    }
}

#[test]
fn a_day_alone_starts_at_its_midnight() {
    assert_eq!(date("2026-01-02").as_deref(), Some("2026-01-02T00:00:00Z"));
    assert_eq!(date("令和元年5月1日").as_deref(), Some("2019-04-30T15:00:00Z"));
    assert_eq!(date("2026年1月2日").as_deref(), Some("2026-01-01T15:00:00Z"));
}

#[test]
fn a_numbered_month_after_a_weekday_keeps_the_order_of_rfc_822() {
    assert_eq!(date("金, 02 1 2026 09:00:00 +0900").as_deref(), Some("2026-01-02T00:00:00Z"));
}

#[test]
fn an_ambiguous_impossible_or_placeholder_date_is_none() {
    for text in [
        "01/02/2026",
        "2026-02-30",
        "2026-12-28 25:00",
        "yesterday",
        "1970-01-01T00:00:00Z",
        "Mon, 01 Jan 0001 00:00:00 +0000",
    ] {
        assert_eq!(date(text), None, "{text}");
    }
}

#[test]
fn an_unreadable_date_gives_way_to_the_next() {
    let entry =
        item("<title>T</title><pubDate>soon</pubDate><atom:updated>2026-12-28T09:00:00Z</atom:updated>");
    assert_eq!(entry.published, "2026-12-28T09:00:00Z".parse().ok());
}
