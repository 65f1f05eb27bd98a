//! Subscription lists: whatever is read can be written and read again with no feed lost or gained.
#![no_main]

use feed_parser::opml;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(list) = opml::read(bytes) else { return };
    assert_eq!(opml::read(opml::write("List", &list).as_bytes()).unwrap().len(), list.len());
});
