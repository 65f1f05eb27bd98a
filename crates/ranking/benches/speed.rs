//! Embedding and re-ranking on one core: `cargo bench -p kawaraban-ranking`.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use kawaraban_ranking::{
    Candidate, Corpus, Document, Embedding, Headline, Interest, Model, Preset, Snapshot, Strictness, Thumb,
    Verdict, first_of_story, positions,
};

const ARTICLES: usize = 10_000;
const TITLES: usize = 300;
const INTERESTS: [&str; 3] = ["Rust", "セキュリティ", "distributed databases"];

fn main() -> Result<(), Box<dyn Error + Send + Sync>> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
        let model = Model::load(&Snapshot::RECOMMENDED.folder(&Snapshot::standard_cache()))?;
        let mut writer = Writer::new();
        let titles: Vec<String> = (0..TITLES).map(|_| writer.title()).collect();
        let took = fastest(2, || model.embed(&titles));
        println!("embedding English titles: {:.0} a second", TITLES as f64 / took.as_secs_f64());

        let mut documents: Vec<Document> = (0..ARTICLES).map(|number| writer.document(number)).collect();
        let mut interests = INTERESTS.map(Interest::new);
        println!(
            "re-ranking {ARTICLES} articles by words: {:.0?}",
            fastest(10, || rerank(&documents, &interests))
        );

        let embeddings: Vec<Embedding> = model.embed(&titles)?;
        for (document, embedding) in documents.iter_mut().zip(embeddings.iter().cycle()) {
            document.embedding = Some(embedding.clone());
        }
        interests.iter_mut().try_for_each(|interest| interest.embed(&model))?;
        println!("the same with the model: {:.0?}", fastest(10, || rerank(&documents, &interests)));
        Ok(())
    })
}

/// Everything from the articles' text to the order of the page, with 50 thumbs.
fn rerank(documents: &[Document], interests: &[Interest]) -> (Vec<usize>, Vec<i64>) {
    let verdicts = [Verdict::Up, Verdict::Down].into_iter().cycle().take(50);
    let thumbs: Vec<Thumb> = documents
        .iter()
        .zip(verdicts)
        .map(|(document, verdict)| Thumb { document: document.clone(), verdict })
        .collect();
    let corpus = Corpus::new(documents);
    let ranking = corpus.rank(interests, &thumbs);
    let (mut headlines, mut candidates) = (Vec::new(), Vec::new());
    for (index, document) in documents.iter().enumerate() {
        if let Some(reason) = ranking.fit(index, Strictness::Balanced) {
            let (site, published) = (["a.example", "b.example", "c.example"][index % 3], index as i64 * 60);
            headlines.push(Headline { document, site, published });
            candidates.push(Candidate {
                score: ranking.scores()[index],
                published,
                interest: reason.interest,
                site,
            });
        }
    }
    (first_of_story(&headlines), positions(&candidates))
}

fn fastest<T>(runs: usize, work: impl Fn() -> T) -> Duration {
    let time = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    (0..runs).map(time).min().unwrap_or_default()
}

/// Makes up articles from the presets' terms, the same ones on every run.
struct Writer {
    state: u64,
    terms: Vec<&'static str>,
}

impl Writer {
    fn new() -> Self {
        Self { state: 1, terms: Preset::all().iter().flat_map(Preset::terms).collect() }
    }

    fn title(&mut self) -> String {
        let [first, second] = [self.term(), self.term()];
        format!(
            "{} {first} with {second}",
            ["How we use", "Notes on", "Replacing", "A look at"][self.below(4)]
        )
    }

    /// One in five is Japanese.
    fn document(&mut self, number: usize) -> Document {
        let mut summary = String::new();
        while summary.chars().count() < Document::MAX_CHARACTERS {
            let (term, topic) = (self.term(), &Preset::all()[self.below(Preset::all().len())]);
            summary += &match number % 5 {
                0 => format!("{}の現場で{term}を導入した結果を紹介します。", topic.japanese),
                _ => format!("The team moved build {} over to {term} last spring. ", self.below(50_000)),
            };
        }
        Document::new(&self.title(), &summary)
    }

    fn term(&mut self) -> &'static str {
        let index = self.below(self.terms.len());
        self.terms[index]
    }

    fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.state >> 33) as usize % limit
    }
}
