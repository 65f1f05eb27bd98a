//! Writes the image that a page declares to standard output.

use link_preview::{Extractor, Wanted};
use safe_fetch::{Fetcher, Target, header::CONTENT_TYPE};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).ok_or("usage: thumbnail URL")?.parse()?;
    let fetcher = Fetcher::new();
    let mut page = fetcher.get(Target::untrusted(url)).send().await?.error_for_status()?;
    let mut extractor = Extractor::new(page.url(), Wanted::IMAGE, page.header(CONTENT_TYPE));
    while let Some(chunk) = page.chunk().await?
        && extractor.push(&chunk).is_continue()
    {}
    let url = extractor.finish()?.images.pop().ok_or("the page declares no image")?;
    let image = fetcher.get(page.target().follow(url)).send().await?.error_for_status()?;
    Ok(std::io::Write::write_all(&mut std::io::stdout(), &image.bytes().await?)?)
}
