//! Writes the body of a URL to standard output, if the URL is safe to request.

use std::io::Write;

use safe_fetch::{Fetcher, Target};

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).ok_or("usage: download URL")?.parse()?;
    let mut response = Fetcher::new().get(Target::untrusted(url)).send().await?;
    eprintln!("{} from {}", response.status(), response.url());
    while let Some(chunk) = response.chunk().await? {
        std::io::stdout().write_all(&chunk)?;
    }
    Ok(())
}
