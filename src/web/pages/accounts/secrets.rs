//! Recovery codes or an API token, on the one page that ever shows them.

use askama::Template;

use crate::web::page::Page;

/// Its words are the messages `{name}-title` and `{name}-hint`.
#[derive(Template)]
#[template(path = "accounts/secrets.html")]
pub struct SecretsPage {
    pub page: Page,
    pub name: &'static str,
    pub secrets: Vec<String>,
    pub onward: &'static str,
}
