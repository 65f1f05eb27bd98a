//! One pass over a document's elements, which survives tags that are left open or closed twice.

use std::collections::HashMap;
use std::rc::Rc;

use url::Url;

use super::attributes;
use super::namespace::Namespace;
use super::tokens::{Tag, Token, Tokens};
use crate::{Error, MAX_DEPTH, characters::unescape, link};

/// A base is copied into every link under it, so a long one would multiply the document's size.
const MAX_BASE_BYTES: usize = 512;

pub struct Document<'a> {
    tokens: Tokens<'a>,
    url: &'a Url,
    open: Vec<Open<'a>>,
    prefixes: HashMap<&'a str, Namespace>,
}

struct Open<'a> {
    name: &'a str,
    base: Option<Rc<Url>>,
}

pub struct Element<'a> {
    pub namespace: Namespace,
    /// Without its prefix, in lower case.
    pub name: String,
    /// How many elements are open around it.
    pub depth: usize,
    /// The `xml:base` in force.
    pub base: Option<Rc<Url>>,
    tag: Tag<'a>,
    url: &'a Url,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str, url: &'a Url) -> Self {
        Self { tokens: Tokens(text), url, open: Vec::new(), prefixes: HashMap::new() }
    }

    /// The next element of the document.
    pub fn next(&mut self) -> Result<Option<Element<'a>>, Error> {
        self.next_at(0)
    }

    /// The next element at any depth inside `parent`.
    pub fn next_in(&mut self, parent: &Element) -> Result<Option<Element<'a>>, Error> {
        self.next_at(parent.depth + 1)
    }

    /// Whether the element's end is still to come, or never came.
    pub fn is_open(&self, element: &Element) -> bool {
        self.open.len() > element.depth
    }

    /// Ends an element here, whatever the document says.
    pub fn close(&mut self, element: &Element) {
        self.open.truncate(element.depth);
    }

    /// Takes the root's prefix for the feed's own, whatever URI it stands for.
    pub fn adopt_prefix(&mut self, root: &Element<'a>) {
        if let Some((prefix, _)) = root.tag.name.split_once(':').filter(|_| root.name != "rdf") {
            self.prefixes.insert(prefix, Namespace::Core);
        }
    }

    /// Makes the element just read a sibling of its parent, which ends here.
    pub fn raise(&mut self, element: &mut Element) {
        element.depth -= 1;
        self.open.remove(element.depth);
    }

    /// Hands `visit` all that is inside `element`, however ill-formed, and ends the element.
    pub fn contents(&mut self, element: &Element, mut visit: impl FnMut(Token<'a>)) {
        // Only XHTML is trusted to close what it opens. Elsewhere a namesake is a word: `the <title> tag`.
        let (nests, mut namesakes) = (element.holds_xhtml(), 0_usize);
        while self.is_open(element)
            && let Some(token) = self.tokens.next()
        {
            match token {
                Token::Start(tag) if nests && tag.name == element.tag.name && !tag.self_closing => {
                    namesakes += 1
                }
                Token::End(name) if name == element.tag.name && namesakes > 0 => namesakes -= 1,
                Token::End(name) if self.end(name) => return,
                _ => {}
            }
            visit(token);
        }
    }

    fn next_at(&mut self, depth: usize) -> Result<Option<Element<'a>>, Error> {
        while self.open.len() >= depth {
            match self.tokens.next() {
                Some(Token::Start(tag)) => return self.start(tag).map(Some),
                Some(Token::End(name)) => drop(self.end(name)),
                Some(_) => {}
                None => break,
            }
        }
        Ok(None)
    }

    fn start(&mut self, tag: Tag<'a>) -> Result<Element<'a>, Error> {
        let depth = self.open.len();
        if depth == MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        let mut base = self.open.last().and_then(|parent| parent.base.clone());
        let mut default = None;
        for (key, value) in attributes::all(tag.attributes) {
            match key.split_once(':').unwrap_or((key, "")) {
                ("xmlns", "") => default = Namespace::from_uri(&value),
                ("xmlns", prefix) => {
                    self.prefixes.extend(Namespace::from_uri(&value).map(|known| (prefix, known)))
                }
                ("xml", "base") => {
                    let inner = link::resolve(base.as_deref().unwrap_or(self.url), &unescape(&value));
                    base = inner.filter(|url| url.as_str().len() <= MAX_BASE_BYTES).map(Rc::new).or(base);
                }
                _ => {}
            }
        }
        let (namespace, name) = match tag.name.split_once(':') {
            Some((prefix, name)) => {
                (self.prefixes.get(prefix).copied().unwrap_or_else(|| Namespace::from_prefix(prefix)), name)
            }
            None => (default.unwrap_or(Namespace::Core), tag.name),
        };
        if !tag.self_closing {
            self.open.push(Open { name: tag.name, base: base.clone() });
        }
        Ok(Element { namespace, name: name.to_ascii_lowercase(), depth, base, tag, url: self.url })
    }

    /// Ends the innermost open element of that name with all inside it, and says whether there was one.
    fn end(&mut self, name: &str) -> bool {
        let depth = self.open.iter().rposition(|open| open.name.eq_ignore_ascii_case(name));
        depth.inspect(|&depth| self.open.truncate(depth)).is_some()
    }
}

impl Element<'_> {
    pub fn key(&self) -> (Namespace, &str) {
        (self.namespace, &self.name)
    }

    pub fn holds_xhtml(&self) -> bool {
        let is_declared =
            self.attribute("type").is_some_and(|kind| kind.to_ascii_lowercase().contains("xhtml"));
        self.namespace == Namespace::Xhtml
            || (is_declared && self.attribute("mode").is_none_or(|mode| mode != "escaped"))
    }

    /// Whether it names a namespace or a version, as a feed's root does and a page's made-up element does not.
    pub fn is_marked(&self) -> bool {
        attributes::all(self.tag.attributes).any(|(name, _)| name == "version" || name.starts_with("xmlns"))
    }

    pub fn is_child_of(&self, parent: &Element) -> bool {
        self.depth == parent.depth + 1
    }

    pub fn attribute(&self, name: &str) -> Option<String> {
        attributes::get(self.tag.attributes, name)
    }

    pub fn resolve(&self, reference: &str) -> Option<Url> {
        link::resolve(self.base.as_deref().unwrap_or(self.url), reference)
    }

    /// The web address in the attribute `name`.
    pub fn link(&self, name: &str) -> Option<Url> {
        self.resolve(&self.attribute(name)?)
    }
}
