//! An article, as far as ranking reads it.

use crate::Embedding;

/// The text of an article, and its embedding once there is one.
#[derive(Clone, Debug)]
pub struct Document {
    title_length: usize,
    text: String,
    /// The embedding of [`Document::text`]. Without one, the article is scored on its words alone.
    pub embedding: Option<Embedding>,
}

impl Document {
    /// Characters read of the title and of the summary.
    pub const MAX_CHARACTERS: usize = 160;

    /// From plain text.
    pub fn new(title: &str, summary: &str) -> Self {
        let (title, summary) = (opening(title), opening(summary));
        let text = if summary.is_empty() { title.to_owned() } else { [title, summary].join(" ") };
        Self { title_length: title.len(), text, embedding: None }
    }

    /// What the model should embed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The title, as far as it is read.
    pub fn title(&self) -> &str {
        &self.text[..self.title_length]
    }
}

fn opening(text: &str) -> &str {
    let text = text.trim();
    let mut rest = text.chars();
    rest.nth(Document::MAX_CHARACTERS - 1);
    &text[..text.len() - rest.as_str().len()]
}
