//! Character-level cleaning. Every byte of every body passes through here, so clean text is copied in runs.

use std::borrow::Cow;

/// Drops control characters other than tab and line feed, and ends every line with a line feed.
pub fn without_controls(text: Cow<'_, str>) -> Cow<'_, str> {
    let find = |text: &str| {
        position(text, |a, b, _| {
            ((a < b' ') & (a != b'\n') & (a != b'\t')) | (a == 0x7f) | ((a == 0xc2) & (b < 0xa0))
        })
    };
    let Some(mut at) = find(&text) else { return text };
    let mut clean = String::with_capacity(text.len());
    let mut rest = &*text;
    while at < rest.len() {
        clean.push_str(&rest[..at]);
        let mut characters = rest[at..].chars();
        if characters.next() == Some('\r') && !characters.as_str().starts_with('\n') {
            clean.push('\n');
        }
        rest = characters.as_str();
        at = find(rest).unwrap_or(rest.len());
    }
    clean.push_str(rest);
    clean.into()
}

/// Trims the text, turns each run of white space into one space, and drops control characters.
pub fn collapse(text: &str) -> String {
    let suspect = |a: u8, b: u8, c: u8| {
        let wide_space =
            (b == 0x80) & (((a == 0xe3) & (c == 0x80)) | ((a == 0xe2) & !(0x8b..=0xa7).contains(&c)));
        (a < b' ') | (a == 0x7f) | (a == 0xc2) | ((a == b' ') & (b == b' ')) | wide_space
    };
    let mut line = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let (run, after) = rest.split_at(position(rest, suspect).unwrap_or(rest.len()));
        line.push_str(if at_word_start(&line) { run.trim_start() } else { run });
        let mut characters = after.chars();
        match characters.next() {
            Some(space) if space.is_whitespace() => end_word(&mut line),
            Some(other) if !other.is_control() => line.push(other),
            _ => {}
        }
        rest = characters.as_str();
    }
    line.truncate(line.trim_end().len());
    line
}

/// Adds a space, unless there is one already.
pub fn end_word(line: &mut String) {
    if !at_word_start(line) {
        line.push(' ');
    }
}

fn at_word_start(line: &str) -> bool {
    line.is_empty() || line.ends_with(' ')
}

/// Appends `text` with its XML and HTML references decoded.
///
/// Only a reference that ends in `;` counts, so that `?a=1&copy=2` and `Q & A` stay as they are.
pub fn push_unescaped(output: &mut String, text: &str) {
    let mut rest = text;
    while let Some(at) = memchr::memchr(b'&', rest.as_bytes()) {
        output.push_str(&rest[..at]);
        rest = &rest[at..];
        let name =
            rest.bytes().skip(1).take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'#').count();
        let length = if rest[1 + name..].starts_with(';') { name + 2 } else { 1 };
        match &rest[..length] {
            "&lt;" => output.push('<'),
            "&gt;" => output.push('>'),
            "&quot;" => output.push('"'),
            "&amp;" | "&" => output.push('&'),
            "&#0;" | "&#x0;" | "&#x00;" | "&#13;" | "&#xD;" | "&#xd;" => {}
            reference => output.push_str(&without_controls(htmlize::unescape_attribute(reference))),
        }
        rest = &rest[length..];
    }
    output.push_str(rest);
}

/// `text` with its references decoded.
pub fn unescape(text: &str) -> String {
    let mut output = String::with_capacity(text.len());
    push_unescaped(&mut output, text);
    output
}

/// `text`, which starts with `opener`, up to where `opener` occurs again.
///
/// What has not closed by then never will, and looking no further keeps the work linear.
pub fn before_next<'a>(text: &'a str, opener: &str) -> &'a str {
    &text[..text[opener.len()..].find(opener).map_or(text.len(), |at| opener.len() + at)]
}

/// The first byte for which `test` holds, given that byte and the next two.
///
/// Blocks are tested without branching, which the compiler turns into vector instructions.
fn position(text: &str, test: impl Fn(u8, u8, u8) -> bool) -> Option<usize> {
    const BLOCK: usize = 32;
    let bytes = text.as_bytes();
    let mut start = 0;
    while let Some(block) = bytes[start..].first_chunk::<{ BLOCK + 2 }>()
        && !(0..BLOCK).fold(false, |found, at| found | test(block[at], block[at + 1], block[at + 2]))
    {
        start += BLOCK;
    }
    let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
    (start..bytes.len()).find(|&at| test(bytes[at], byte(at + 1), byte(at + 2)))
}
