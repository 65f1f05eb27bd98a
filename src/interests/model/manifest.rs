//! What a model's download must consist of.

use ranking::{Model, Snapshot};
use serde::Deserialize;

pub(super) struct Manifest {
    pub snapshot: Snapshot,
    pub files: Vec<File>,
}

pub(super) struct File {
    pub name: &'static str,
    pub size: u64,
    /// In hex. The hub gives none for small files.
    pub sha256: Option<String>,
}

/// One entry of the hub's listing of a revision.
#[derive(Deserialize)]
pub(super) struct Listed {
    path: String,
    size: u64,
    lfs: Option<LargeFile>,
}

#[derive(Deserialize)]
struct LargeFile {
    oid: String,
}

/// Sizes and SHA-256 sums in the order of [`Model::FILES`]. A mirror cannot swap these models for others.
const PINNED: [(Snapshot, [(u64, &str); 4]); 2] = [
    (
        Snapshot::RECOMMENDED,
        [
            (645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
            (190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"),
            (9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
            (470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
        ],
    ),
    (
        Snapshot {
            name: std::borrow::Cow::Borrowed("ibm-granite/granite-embedding-107m-multilingual"),
            revision: std::borrow::Cow::Borrowed("d6cffd338414d6a1c1f5decfad5fec62eebc90d5"),
        },
        [
            (697, "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf"),
            (191, "7fae3727656cff4a760964a58f1e4b31695c97c75d2e26346df32a87d494bbca"),
            (9_081_382, "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78"),
            (214_000_232, "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283"),
        ],
    ),
];

impl Manifest {
    pub fn pinned(name: &str) -> Option<Self> {
        let (snapshot, files) = PINNED.into_iter().find(|(snapshot, _)| snapshot.name == name)?;
        let file =
            |(name, (size, sha256)): (_, (_, &str))| File { name, size, sha256: Some(sha256.to_owned()) };
        Some(Self { snapshot, files: Model::FILES.into_iter().zip(files).map(file).collect() })
    }

    pub fn from_listing(snapshot: Snapshot, listing: &[Listed]) -> anyhow::Result<Self> {
        let file = |name| match listing.iter().find(|listed| listed.path == name) {
            Some(Listed { size, lfs, .. }) => {
                Ok(File { name, size: *size, sha256: lfs.as_ref().map(|lfs| lfs.oid.clone()) })
            }
            None => anyhow::bail!("{} has no {name}: choose a sentence-transformers model", snapshot.name),
        };
        Ok(Self { files: Model::FILES.into_iter().map(file).collect::<anyhow::Result<_>>()?, snapshot })
    }

    pub fn size(&self) -> u64 {
        self.files.iter().fold(0, |sum, file| sum.saturating_add(file.size))
    }
}
