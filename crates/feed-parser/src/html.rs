//! Just enough of HTML to tell words from tags.

use crate::characters::{collapse, end_word, push_unescaped};

/// The words of an HTML fragment, on one line.
///
/// Tags, comments, scripts and styles are dropped and references decoded. The edge of a block becomes a space,
/// while an inline tag leaves no trace, so that a word in Japanese is not split by `<b>`.
///
/// ```
/// let text = kawaraban_feed_parser::plain_text("<h1>量子<b>暗号</b></h1><p>Q &amp; A<script>x()</script></p>");
/// assert_eq!(text, "量子暗号 Q & A");
/// ```
pub fn plain_text(html: &str) -> String {
    let mut text = String::with_capacity(html.len());
    for piece in Pieces(html) {
        match piece {
            Piece::Text(words) => push_unescaped(&mut text, words),
            Piece::Tag(name) if is_block(name) => end_word(&mut text),
            _ => {}
        }
    }
    collapse(&text)
}

enum Piece<'a> {
    Text(&'a str),
    /// A start or end tag's name.
    Tag(&'a str),
    Hidden,
}

/// The pieces of the HTML that is left.
struct Pieces<'a>(pub &'a str);

impl<'a> Iterator for Pieces<'a> {
    type Item = Piece<'a>;

    fn next(&mut self) -> Option<Piece<'a>> {
        Some(match self.0.as_bytes() {
            [] => return None,
            [b'<', b'!', b'-', b'-', ..] => self.skip_past("-->"),
            [b'<', b'!' | b'?', ..] => self.skip_past(">"),
            [b'<', b'/', letter, ..] if letter.is_ascii_alphabetic() => Piece::Tag(self.tag(2).0),
            [b'<', letter, ..] if letter.is_ascii_alphabetic() => {
                let (name, attributes) = self.tag(1);
                // A ruby's reading would otherwise land in the middle of the word that it spells.
                let hidden =
                    ["script", "style", "rt", "rp"].iter().any(|hidden| name.eq_ignore_ascii_case(hidden));
                if hidden && !attributes.ends_with('/') {
                    self.skip_to_end_of(name);
                }
                Piece::Tag(name)
            }
            [_, after @ ..] => {
                let text;
                (text, self.0) = self.0.split_at(1 + memchr::memchr(b'<', after).unwrap_or(after.len()));
                Piece::Text(text)
            }
        })
    }
}

impl<'a> Pieces<'a> {
    fn skip_past(&mut self, end: &str) -> Piece<'a> {
        self.0 = self.0.split_once(end).map_or("", |(_, rest)| rest);
        Piece::Hidden
    }

    fn skip_to_end_of(&mut self, name: &str) {
        let ends = |&at: &usize| {
            let after = &self.0[at + 2..];
            // `</rt>` and `</rp>` may be left out.
            starts_with_ignoring_case(after, name)
                || (name.len() == 2 && starts_with_ignoring_case(after, "ruby"))
        };
        let end = memchr::memmem::find_iter(self.0.as_bytes(), "</").find(ends);
        self.0 = &self.0[end.unwrap_or(self.0.len())..];
    }

    /// Takes the tag whose name starts at `start`, and gives its name and attributes.
    fn tag(&mut self, start: usize) -> (&'a str, &'a str) {
        let tag = &self.0[start..];
        let bytes = tag.as_bytes();
        let name = bytes.iter().take_while(|&&byte| byte > b' ' && byte != b'>' && byte != b'/').count();
        let mut end = name;
        while end < bytes.len() && bytes[end] != b'>' {
            end += match &bytes[end..] {
                [b'=', quote @ (b'"' | b'\''), value @ ..] => 2 + memchr::memchr(*quote, value).unwrap_or(0),
                _ => 1,
            };
        }
        self.0 = tag.get(end + 1..).unwrap_or("");
        (&tag[..name], &tag[name..end])
    }
}

/// Whether `text` starts with the ASCII `prefix`, in either case.
pub fn starts_with_ignoring_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

#[rustfmt::skip]
fn is_block(name: &str) -> bool {
    let mut buffer = [0; 10];
    let Some(lower) = buffer.get_mut(..name.len()) else { return false };
    lower.copy_from_slice(name.as_bytes());
    lower.make_ascii_lowercase();
    matches!(
        &*lower,
        b"address" | b"article" | b"aside" | b"blockquote" | b"br" | b"caption" | b"center" | b"dd" | b"details"
            | b"div" | b"dl" | b"dt" | b"figcaption" | b"figure" | b"footer" | b"form" | [b'h', b'1'..=b'6']
            | b"header" | b"hr" | b"iframe" | b"li" | b"main" | b"nav" | b"ol" | b"option" | b"p" | b"pre"
            | b"section" | b"summary" | b"table" | b"td" | b"th" | b"title" | b"tr" | b"ul"
    )
}
