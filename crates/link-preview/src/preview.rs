//! What can be asked for, and what comes back.

use url::Url;

bitflags::bitflags! {
    /// The values to look for, joined with `|`. Reading stops once nothing later in the page could
    /// improve on them, so asking for less is faster.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Wanted: u8 {
        /// [`Preview::title`].
        const TITLE = 1;
        /// [`Preview::description`].
        const DESCRIPTION = 1 << 1;
        /// [`Preview::site_name`].
        const SITE_NAME = 1 << 2;
        /// [`Preview::canonical_url`].
        const CANONICAL_URL = 1 << 3;
        /// The best of [`Preview::images`] alone.
        const IMAGE = 1 << 4;
        /// [`Preview::images`] with fallbacks, in case the best turns out to be broken. At least all of
        /// `<head>` is read.
        const IMAGES = 1 << 5 | Self::IMAGE.bits();
        /// [`Preview::feeds`]. At least all of `<head>` is read.
        const FEEDS = 1 << 6;
        /// Title, description and the best image.
        const CARD = Self::TITLE.bits() | Self::DESCRIPTION.bits() | Self::IMAGE.bits();
    }
}

/// What a page says about itself. A value that was not [`Wanted`] is left empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Preview {
    /// The title, as plain text.
    pub title: Option<String>,
    /// The description, as plain text.
    pub description: Option<String>,
    /// The name of the site, as plain text.
    pub site_name: Option<String>,
    /// The URL that the page claims as its own. Any page can claim any URL.
    pub canonical_url: Option<Url>,
    /// The declared images, best first, each once.
    pub images: Vec<Url>,
    /// The declared feeds, in document order, each once.
    pub feeds: Vec<FeedLink>,
}

/// A feed that a page points to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FeedLink {
    /// The feed's address.
    pub url: Url,
    /// What the page calls it.
    pub title: Option<String>,
}
