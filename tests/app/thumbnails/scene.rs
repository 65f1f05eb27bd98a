//! A reader, a feed, and a web in which every name is public and leads to one loopback site.

use std::io::Cursor;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use feed_parser::Entry;
use image::{ImageFormat, Rgb, RgbImage};
use kawaraban::db::FeedId;
use kawaraban::outbound::Outbound;
use kawaraban::params;
use safe_fetch::{Approved, Dialer, Fetcher, Pending, Resolver};
use tokio::net::TcpStream;

use crate::support::{Database, Person, Site, World};

pub const HOUR: Duration = Duration::from_secs(3600);

pub struct Scene {
    pub world: World,
    pub site: Site,
    pub reader: Person,
    pub feed: FeedId,
    pub web: Arc<Web>,
}

/// `*.lan` is private and `*.invalid` has no address. Nothing but the test's own site is ever connected to.
pub struct Web {
    site: SocketAddr,
    pub dialled: Mutex<Vec<SocketAddr>>,
}

impl Scene {
    pub async fn new(database: Database) -> Self {
        Self::with_options(database, &[]).await
    }

    pub async fn with_options(database: Database, options: &[&str]) -> Self {
        let site = Site::start().await;
        let web = Web::leading_to(&site);
        let options = [options, &["--host-rate=1000"]].concat();
        let world = World::with_outbound(database, &options, |settings, clock| {
            web.outbound(&settings.outbound, clock)
        });
        let world = world.await;
        let reader = world.person("reader").await;
        let feed = world.follow(&reader, "news").await;
        site.put("/red.png", "image/png", png(64, 32, RED));
        Self { world, site, reader, feed, web }
    }

    pub async fn follow_at(&self, url: &str) -> FeedId {
        let feed = self.world.follow(&self.reader, url).await;
        let sql = "UPDATE feeds SET url = ?2 WHERE id = ?1";
        self.world.app.base.db.write(|tx| tx.change(sql, params![feed, url])).await.unwrap();
        feed
    }

    pub fn page(&self, path: &str, images: &[&str]) {
        self.site.put(path, "text/html", page(images));
    }

    pub async fn publish(&self, entries: impl IntoIterator<Item = Entry>) {
        self.world.publish(self.feed, entries).await;
    }

    pub async fn fetch(&self) -> usize {
        self.world.app.thumbnails.fetch_waiting().await.unwrap()
    }

    pub async fn retry_after(&self, time: Duration) -> usize {
        self.world.clock.advance(time);
        self.world.app.thumbnails.retry_failed().await.unwrap()
    }

    pub fn requests(&self, path: &str) -> usize {
        self.site.requests(path).len()
    }

    /// For each article with this title, oldest first: its state, then its reason or `logo`.
    pub async fn states(&self, title: &str) -> Vec<String> {
        self.world.app.thumbnails.counts().await.unwrap();
        let sql =
            "SELECT t.state || coalesce(' ' || t.reason, '') || CASE WHEN t.logo THEN ' logo' ELSE '' END
                   FROM thumbnails t JOIN articles a ON a.id = t.article_id WHERE a.title = ?1 ORDER BY a.id";
        self.world.app.base.db.read(|db| db.all(sql, params![title])).await.unwrap()
    }

    pub async fn pictures(&self) -> i64 {
        self.world.app.base.db.read(|db| db.one("SELECT count(*) FROM pictures", params![])).await.unwrap()
    }
}

impl Web {
    pub fn leading_to(site: &Site) -> Arc<Self> {
        Arc::new(Self { site: site.address, dialled: Mutex::default() })
    }

    pub fn outbound(
        self: &Arc<Self>,
        settings: &kawaraban::outbound::Settings,
        clock: kawaraban::clock::Clock,
    ) -> Outbound {
        Outbound::with_network(
            settings,
            clock,
            Fetcher::builder().resolver(self.clone()).dialer(self.clone()),
        )
    }
}

impl Resolver for Web {
    fn resolve<'a>(&'a self, name: &'a str) -> Pending<'a, Vec<IpAddr>> {
        let answers = match name.rsplit('.').next() {
            Some("invalid") => vec![],
            Some("lan") => vec![[192, 168, 1, 9].into()],
            _ => vec![[93, 184, 216, 34].into()],
        };
        Box::pin(async { Ok(answers) })
    }
}

impl Dialer for Web {
    #[allow(clippy::disallowed_methods, reason = "it connects only to the test's own site")]
    fn dial(&self, address: Approved) -> Pending<'_, TcpStream> {
        self.dialled.lock().unwrap().push(address.socket_address());
        Box::pin(TcpStream::connect(self.site))
    }
}

pub const RED: [u8; 3] = [200, 30, 30];

/// An entry titled `link`, which is a whole URL or a path on `news.example`.
pub fn linking(link: &str) -> Entry {
    Entry { guid: Some(link.to_owned()), title: link.to_owned(), url: Some(url(link)), ..Entry::default() }
}

pub fn with_image(link: &str, image: &str) -> Entry {
    Entry { image: Some(url(image)), ..linking(link) }
}

pub fn url(link: &str) -> url::Url {
    url::Url::parse("http://news.example").unwrap().join(link).unwrap()
}

pub fn page(images: &[&str]) -> String {
    let tags = images.iter().map(|image| format!(r#"<meta property="og:image" content="{image}">"#));
    format!("<title>A &lt;b&gt; page</title>{}<body>", tags.collect::<String>())
}

pub fn png(width: u32, height: u32, colour: [u8; 3]) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbImage::from_pixel(width, height, Rgb(colour)).write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}
