//! One pass over a page in one encoding: picks out the few tags that matter, and builds no tree.

use std::{
    borrow::Cow,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use encoding_rs::{Decoder, Encoding};
use lol_html::{
    HandlerResult, MemorySettings, Selector,
    html_content::TextChunk,
    send::{Element, ElementContentHandlers, HtmlRewriter, Settings},
};
use url::Url;

use crate::{Interstitial, Preview, Wanted, findings::Findings};

/// The parser remembers each open element. A page that nests deeper than this allows is read no further.
const MAX_PARSER_BYTES: usize = 8 * 1024 * 1024;

/// Tags that look like the page's own, but name an icon or belong to a fragment that is not shown.
static DECOYS: LazyLock<Selector> =
    LazyLock::new(|| selector("svg title, template title, template meta, template link, template base"));
static TAGS: LazyLock<Selector> = LazyLock::new(|| selector("meta, link, base, title, body"));
static TITLE: LazyLock<Selector> = LazyLock::new(|| selector("title"));
static JSON_LD: LazyLock<Selector> = LazyLock::new(|| selector(r#"script[type*="ld+json" i]"#));

pub(crate) struct Scanner {
    decoder: Decoder,
    text: String,
    met_invalid_bytes: bool,
    /// `None` once it has stopped.
    parser: Option<Parser>,
    state: Shared,
}

type Parser = HtmlRewriter<'static, fn(&[u8])>;

#[derive(Clone)]
struct Shared(Arc<Mutex<State>>);

struct State {
    findings: Findings,
    at_decoy: bool,
    in_title: bool,
    text: String,
}

/// Raising an error is how a handler stops the parser.
#[derive(Debug, thiserror::Error)]
#[error("all that was wanted has been found")]
struct Enough;

impl Scanner {
    /// A byte order mark overrides `encoding`.
    pub(crate) fn new(url: &Url, wanted: Wanted, encoding: &'static Encoding) -> Self {
        let findings = Findings::new(url.clone(), wanted);
        let state = State { findings, at_decoy: false, in_title: false, text: String::new() };
        let state = Shared(Arc::new(Mutex::new(state)));
        let parser = Some(parser(&state));
        Self { decoder: encoding.new_decoder(), text: String::new(), met_invalid_bytes: false, parser, state }
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) {
        self.text.clear();
        self.text.reserve(self.decoder.max_utf8_buffer_length(bytes.len()).unwrap_or_default());
        let (_, _, replaced) = self.decoder.decode_to_string(bytes, &mut self.text, false);
        self.met_invalid_bytes |= replaced;
        self.parser.take_if(|parser| parser.write(self.text.as_bytes()).is_err());
    }

    pub(crate) fn has_stopped(&self) -> bool {
        self.parser.is_none()
    }

    pub(crate) fn met_invalid_bytes(&self) -> bool {
        self.met_invalid_bytes
    }

    pub(crate) fn declared_encoding(&self) -> Option<&'static Encoding> {
        self.state.lock().findings.encoding()
    }

    pub(crate) fn finish(self) -> Result<Preview, Interstitial> {
        // The parser holds back the text of a `<title>` that the page's end cut off.
        let _ = self.parser.map(Parser::end);
        self.state.lock().findings.preview()
    }
}

fn parser(state: &Shared) -> Parser {
    let on_element = |selector: &'static Selector,
                      handle: fn(&mut State, &Element<'_, '_>) -> HandlerResult| {
        let state = state.clone();
        let handler = move |element: &mut Element<'_, '_>| handle(&mut state.lock(), element);
        (Cow::Borrowed(selector), ElementContentHandlers::default().element(handler))
    };
    let on_text = |selector: &'static Selector, handle: fn(&mut State, String)| {
        let state = state.clone();
        let handler = move |chunk: &mut TextChunk<'_>| {
            let mut state = state.lock();
            state.text.push_str(chunk.as_str());
            if chunk.last_in_text_node() {
                let text = std::mem::take(&mut state.text);
                handle(&mut state, text);
            }
            Ok(())
        };
        (Cow::Borrowed(selector), ElementContentHandlers::default().text(handler))
    };
    // Handlers run in this order, so a decoy is marked before it is read.
    let settings = Settings::new_send()
        .append_element_content_handler(on_element(&DECOYS, State::decoy))
        .append_element_content_handler(on_element(&TAGS, State::tag))
        .append_element_content_handler(on_text(&TITLE, State::title))
        .append_element_content_handler(on_text(&JSON_LD, |state, json| state.findings.json_ld(json)))
        .with_memory_settings(MemorySettings::new().with_max_allowed_memory_usage(MAX_PARSER_BYTES))
        .with_strict(false);
    HtmlRewriter::new(settings, |_| {})
}

impl State {
    fn decoy(&mut self, _: &Element<'_, '_>) -> HandlerResult {
        self.at_decoy = true;
        Ok(())
    }

    fn tag(&mut self, element: &Element<'_, '_>) -> HandlerResult {
        self.in_title = false;
        if std::mem::take(&mut self.at_decoy) {
            return Ok(());
        }
        let attribute = |name: &str| element.get_attribute(name);
        match element.tag_name().as_str() {
            "meta" => self.findings.meta(&attribute),
            "link" => self.findings.link(&attribute),
            "base" => self.findings.base(&attribute),
            "title" => self.in_title = true,
            _ => self.findings.body(),
        }
        if self.findings.is_complete() { Err(Enough.into()) } else { Ok(()) }
    }

    fn title(&mut self, text: String) {
        if self.in_title {
            self.findings.title(&text);
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn selector(css: &str) -> Selector {
    css.parse().expect("the selectors are valid")
}
