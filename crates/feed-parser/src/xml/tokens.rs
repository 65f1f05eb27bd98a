//! XML's tokens, with an error confined to the tag that has it.

use quick_xml::{Reader, events::Event};

use crate::characters::before_next;

/// A piece of the document, as written.
#[derive(Clone, Copy)]
pub enum Token<'a> {
    Start(Tag<'a>),
    End(&'a str),
    Text(&'a str),
    CData(&'a str),
    /// A comment, a declaration or a processing instruction.
    Aside,
}

#[derive(Clone, Copy)]
pub struct Tag<'a> {
    pub name: &'a str,
    pub attributes: &'a str,
    pub self_closing: bool,
}

/// The tokens of the text that is left.
#[derive(Clone)]
pub struct Tokens<'a>(pub &'a str);

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let rest = self.0;
        let opener = ["<!--", "<!DOCTYPE"].into_iter().find(|opener| rest.starts_with(opener));
        let (token, length) = if rest.starts_with("<![CDATA[") {
            // One that never closes is where the document was cut off.
            markup(rest).unwrap_or((Token::Aside, rest.len()))
        } else if let Some(opener) = opener {
            markup(before_next(rest, opener)).unwrap_or((Token::Text(opener), opener.len()))
        } else {
            // No tag holds a `<`, so a stray quote or bracket can swallow nothing past the next one.
            let after = rest.as_bytes().get(1..)?;
            let piece = &rest[..1 + memchr::memchr(b'<', after).unwrap_or(after.len())];
            let opens_tag = |next: char| next.is_alphabetic() || matches!(next, '/' | '?' | '_');
            let tag =
                piece.strip_prefix('<').filter(|tag| tag.starts_with(opens_tag)).and_then(|_| markup(piece));
            tag.unwrap_or((Token::Text(piece), piece.len()))
        };
        self.0 = &rest[length..];
        Some(token)
    }
}

/// The markup that `text` starts with, and its length.
fn markup(text: &str) -> Option<(Token<'_>, usize)> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_unmatched_ends = true;
    let event = reader.read_event().ok()?;
    let length = usize::try_from(reader.buffer_position()).ok()?;
    let token = match &event {
        Event::Start(tag) | Event::Empty(tag) => {
            let (name, attributes) = text.get(1..=tag.len())?.split_at_checked(tag.name().as_ref().len())?;
            Token::Start(Tag { name, attributes, self_closing: matches!(event, Event::Empty(_)) })
        }
        Event::End(name) => Token::End(text.get(2..2 + name.len())?),
        Event::CData(data) => Token::CData(text.get(9..9 + data.len())?),
        _ => Token::Aside,
    };
    Some((token, length))
}
