//! The images in an article's body, relayed so that a reader's browser contacts no one else.

use image::ImageFormat;
use safe_fetch::header::CONTENT_TYPE;
use url::Url;

use super::lookup::request_image;
use super::plan::{Article, SELECT_ARTICLES};
use super::{Cause, Miss, Thumbnails};
use crate::db::{ArticleId, UserId};
use crate::{Error, Result, params};

const PURPOSE: &str = "body image";
const SVG: &str = "image/svg+xml";

/// A stranger's file, unchanged. An SVG can hold script, so serve it in a sandbox.
pub struct BodyImage {
    pub content_type: &'static str,
    pub file: Vec<u8>,
}

impl Thumbnails {
    /// Makes the paths for one article's images. They are signed, so the relay fetches nothing else.
    pub fn image_paths(&self, article: ArticleId) -> impl Fn(&Url) -> String + Send + Sync + use<> {
        let secret = self.base.secret.clone();
        move |url| {
            let query: String = url::form_urlencoded::byte_serialize(url.as_str().as_bytes()).collect();
            format!("/images/{article}/{}?url={query}", secret.sign(PURPOSE, &signed_text(article, url)))
        }
    }

    /// [`Error::NotFound`] unless the signature is ours and the article is this person's.
    pub async fn body_image(
        &self,
        user: UserId,
        article: ArticleId,
        signature: &str,
        url: Url,
    ) -> Result<Result<BodyImage, Miss>> {
        if !self.base.secret.has_signed(PURPOSE, &signed_text(article, &url), signature) {
            return Err(Error::NotFound);
        }
        let sql = format!(
            "{SELECT_ARTICLES} JOIN cards c ON c.article_id = a.id WHERE c.user_id = ?1 AND a.id = ?2"
        );
        let article: Article = self.base.db.read(|db| db.one(&sql, params![user, article])).await?;
        Ok(self.relay(&article.link_to(url, self.outbound.fetcher().policy())).await)
    }

    async fn relay(&self, image: &safe_fetch::Target) -> Result<BodyImage, Miss> {
        let answer = request_image(&self.outbound, image).await?;
        let claims_svg = answer.header(CONTENT_TYPE).is_some_and(|kind| kind.starts_with(SVG));
        let file = answer.bytes().await?;
        let content_type = match image::guess_format(&file) {
            Ok(
                format @ (ImageFormat::Jpeg
                | ImageFormat::Png
                | ImageFormat::WebP
                | ImageFormat::Gif
                | ImageFormat::Avif),
            ) => format.to_mime_type(),
            _ if claims_svg => SVG,
            _ => return Err(Miss::new(Cause::UnusableImage, "the file is not an image")),
        };
        Ok(BodyImage { content_type, file })
    }
}

fn signed_text(article: ArticleId, url: &Url) -> String {
    format!("{article} {url}")
}
