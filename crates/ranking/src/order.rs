//! The order of a page: good and fresh first, with no one interest or site taking it over.

use std::cmp::Reverse;
use std::collections::VecDeque;

use foldhash::HashMap;

const HOUR: i64 = 3600;
/// Twice the score is worth being this much fresher.
const DOUBLING: f32 = 24.0 * HOUR as f32;
/// How many cards back crowding is felt.
const RECENT_CARDS: usize = 10;
/// A card is held back by this much, times the square of the recent cards with its interest, and again for
/// its site: a second card waits 2 hours, a sixth 50.
const CROWDING: i64 = 2 * HOUR;
/// How far down the next card is looked for, which keeps the cost linear.
const LOOK_AHEAD: usize = 500;

/// An article that fits.
#[derive(Clone, Copy, Debug)]
pub struct Candidate<'a> {
    /// Its score in the [`Ranking`](crate::Ranking).
    pub score: f32,
    /// Seconds since the Unix epoch.
    pub published: i64,
    /// The interest of its [`Reason`](crate::Reason).
    pub interest: usize,
    /// Its host name.
    pub site: &'a str,
}

/// A distinct position for each candidate; the highest comes first.
///
/// Positions are on the scale of `published` and do not depend on the present time, so they can be stored,
/// and articles that arrive later can be placed among them without moving any.
pub fn positions(candidates: &[Candidate<'_>]) -> Vec<i64> {
    let mut sites: HashMap<&str, usize> = HashMap::default();
    let mut waiting: Vec<Card> = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let next_site = sites.len();
        let site = *sites.entry(candidate.site).or_insert(next_site);
        let merit = candidate.published.saturating_add((candidate.score.max(1.0).log2() * DOUBLING) as i64);
        waiting.push(Card { index, merit, interest: candidate.interest, site });
    }
    waiting.sort_by_key(|card| Reverse(card.merit));
    let slots: Vec<i64> = waiting.iter().map(|card| card.merit).collect();

    let interests = waiting.iter().map(|card| card.interest + 1).max().unwrap_or(0);
    let (mut by_interest, mut by_site) = (vec![0_i64; interests], vec![0_i64; sites.len()]);
    let (mut waiting, mut recent) = (VecDeque::from(waiting), VecDeque::new());
    let (mut positions, mut position) = (vec![0; candidates.len()], i64::MAX);
    for slot in slots {
        let crowding =
            |card: &Card| CROWDING * (by_interest[card.interest].pow(2) + by_site[card.site].pow(2));
        let ahead = waiting.iter().take(LOOK_AHEAD).enumerate();
        let best = ahead.min_by_key(|(_, card)| Reverse(card.merit.saturating_sub(crowding(card))));
        let Some(card) = best.map(|(place, _)| place).and_then(|place| waiting.remove(place)) else { break };
        position = slot.min(position.saturating_sub(1));
        positions[card.index] = position;
        recent.push_back(card);
        let forgotten = if recent.len() > RECENT_CARDS { recent.pop_front() } else { None };
        for (card, change) in [(Some(card), 1), (forgotten, -1)] {
            if let Some(card) = card {
                by_interest[card.interest] += change;
                by_site[card.site] += change;
            }
        }
    }
    positions
}

#[derive(Clone, Copy)]
struct Card {
    index: usize,
    merit: i64,
    interest: usize,
    site: usize,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn candidate(score: f32, hours_old: i64, interest: usize, site: &str) -> Candidate<'_> {
        Candidate { score, published: 1_800_000_000 - hours_old * HOUR, interest, site }
    }

    fn order(candidates: &[Candidate<'_>]) -> Vec<usize> {
        let positions = positions(candidates);
        let mut order: Vec<usize> = (0..candidates.len()).collect();
        order.sort_by_key(|&index| Reverse(positions[index]));
        assert!(order.windows(2).all(|pair| positions[pair[0]] > positions[pair[1]]));
        order
    }

    #[test]
    fn a_better_match_leads_until_it_grows_old() {
        assert_eq!(order(&[candidate(3.0, 0, 0, "a"), candidate(6.0, 12, 1, "b")]), [1, 0]);
        assert_eq!(order(&[candidate(3.0, 0, 0, "a"), candidate(6.0, 48, 1, "b")]), [0, 1]);
    }

    #[test]
    fn neither_a_busy_interest_nor_a_busy_site_takes_the_first_page() {
        for other in [candidate(4.0, 20, 1, "busy"), candidate(4.0, 20, 0, "quiet")] {
            let candidates = [vec![candidate(5.0, 0, 0, "busy"); 100], vec![other; 10]].concat();
            let others = order(&candidates)[..10].iter().filter(|&&index| index >= 100).count();
            assert!((3..=5).contains(&others), "{others} of the first 10");
        }
    }
}
