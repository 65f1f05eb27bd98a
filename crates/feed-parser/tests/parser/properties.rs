//! What holds for any input.

use kawaraban_feed_parser::{opml, plain_text};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

const FRAGMENTS: &str = "<rss>|<feed>|</feed>|<item>|</item>|<item/>|<title>|</title>|<link>|</link>|<link href=|\
    <description>|</description>|<content type='xhtml'>|<author>|<name>|<guid>|<pubDate>|<media:content url='| xml:base='|\
    <![CDATA[|]]>|<!--|-->|<!DOCTYPE|<?xml|?>|<|</|>|/>|'|\"|=|&|&#|&#1;|&#x85;|&amp;#2;|;|<script>|<rt>|<a |<outline| xmlUrl=|\
    </outline>|\0|\r|\u{85}|\u{feff}| |é|語|a|1|:|{|}|[|]|,|\"title\":\"|\\u0007";
const DATE_FRAGMENTS: &str =
    "2026|12|99|0|20261228|99999999999999999999|-|+|:|.| |T|Z|Dec|pm|年|月|時|令和|午後";

fn soup(fragments: &'static str, most: usize) -> impl Strategy<Value = String> {
    let fragment = prop::sample::select(fragments.split('|').collect::<Vec<_>>());
    prop::collection::vec(fragment, 0..most).prop_map(|fragments| fragments.concat())
}

fn has_controls(text: &str, allowed: &str) -> bool {
    text.chars().any(|character| character.is_control() && !allowed.contains(character))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_panics_and_no_control_character_comes_out(soup in soup(FRAGMENTS, 40)) {
        let json = format!(r#"{{"version":"jsonfeed","items":[{{"title":"{soup}"}}]}}"#);
        for document in [rss(&format!("<item>{soup}</item>")), json, soup.clone()] {
            for entry in parse(document.as_bytes(), &address(), Some("utf-8")).unwrap_or_default().entries {
                let lines = [Some(entry.title), entry.guid, entry.author];
                prop_assert!(!lines.iter().flatten().any(|line| has_controls(line, "")));
                prop_assert!(![Some(entry.content), entry.summary].iter().flatten().any(|body| has_controls(body, "\n\t")));
            }
        }
        prop_assert!(!has_controls(&plain_text(&soup), ""));
        prop_assert!(opml::read(soup.as_bytes()).unwrap_or_default().iter().all(|feed| !has_controls(&feed.address, "")));
    }

    #[test]
    fn arbitrary_bytes_are_no_feed(bytes in prop::collection::vec(any::<u8>(), 0..100)) {
        prop_assert!(read(bytes).is_err());
    }

    #[test]
    fn no_date_costs_its_entry(date in soup(DATE_FRAGMENTS, 14)) {
        prop_assert_eq!(item(&format!("<pubDate>{date}</pubDate><title>T</title>")).title, "T");
    }

    #[test]
    fn escaped_text_comes_back_with_its_spaces_collapsed(text in "[a語。é©—<>&; \n\u{a0}\u{2003}\u{3000}]{0,120}") {
        prop_assert_eq!(plain_text(&htmlize::escape_text(&text)), text.split_whitespace().collect::<Vec<_>>().join(" "));
    }

    #[test]
    fn a_written_list_reads_back(text in "[a語<>&;\"'=/!-]{1,30}") {
        let some = Some(text.clone());
        let list = [opml::Outline { address: text.clone(), title: text.clone(), site: some.clone(), folder: some }];
        prop_assert_eq!(opml::read(opml::write(&text, &list).as_bytes()).unwrap(), list);
    }
}
