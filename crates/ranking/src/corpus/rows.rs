//! A sparse table of counts, filled one row at a time.

/// Rows of ids, each with how often it was pushed.
#[derive(Default)]
pub(super) struct Rows {
    ids: Vec<u32>,
    counts: Vec<u8>,
    ends: Vec<u32>,
    /// By id: one past its latest place in `ids`, which tells whether the open row has it.
    latest: Vec<u32>,
}

impl Rows {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, id: u32) {
        if self.latest.len() <= id as usize {
            self.latest.resize(id as usize + 1, 0);
        }
        let latest = &mut self.latest[id as usize];
        if *latest > self.ends.last().copied().unwrap_or(0) {
            let count = &mut self.counts[*latest as usize - 1];
            *count = count.saturating_add(1);
        } else {
            self.ids.push(id);
            self.counts.push(1);
            *latest = self.ids.len() as u32;
        }
    }

    pub fn end_row(&mut self) {
        self.ends.push(self.ids.len() as u32);
    }

    /// By row: the sum of `value(id, frequency)` over its ids.
    pub fn sums(&self, value: impl Fn(usize, f32) -> f32) -> Vec<f32> {
        let entry = |(&id, &count): (&u32, &u8)| value(id as usize, frequency(count.into()));
        self.rows().map(|(ids, counts)| ids.iter().zip(counts).map(entry).sum()).collect()
    }

    /// By id: the sum of the `weights` of the rows that have it.
    pub fn column_sums(&self, weights: &[u32]) -> Vec<u32> {
        let mut sums = vec![0; self.latest.len()];
        for ((ids, _), weight) in self.rows().zip(weights) {
            ids.iter().for_each(|&id| sums[id as usize] += weight);
        }
        sums
    }

    fn rows(&self) -> impl Iterator<Item = (&[u32], &[u8])> {
        self.ends.iter().scan(0, |start, &end| {
            let row = std::mem::replace(start, end) as usize..end as usize;
            Some((&self.ids[row.clone()], &self.counts[row]))
        })
    }
}

/// `1 + ln(count)`, for counts up to four; more add nothing.
pub(super) fn frequency(count: usize) -> f32 {
    [0.0, 1.0, 1.693, 2.099, 2.386][count.min(4)]
}
