//! How lucky a game was, so that a cohort's mean can be told more sharply.
//!
//! Each move adds two terms whose mean is zero whoever plays: what the disc dealt was worth above the
//! average disc, and what the reveals gave above a fresh sample of them. Taking a multiple of their
//! sum from a score leaves its expectation alone, unless the multiple depends on that game.
//! The shipped model is the judge.

use pocketply_core::drop7::inspect::{self, LearnedLeaf};
use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::search::Learned;
use pocketply_core::drop7::{Deal, Disc, Mode, Position, Solver};
use pocketply_core::random::SplitMix64;
use pocketply_core::{Budget, Instructions};
use rand_core::RngCore;

use super::engine::strongest_model;
use super::transcript::Move;
use crate::kit::stats::Estimate;

/// A fit to fewer games follows their noise, and claims a precision that it lacks.
const LEAST_GAMES: usize = 20;

/// Samples of a move's reveals to compare the real ones with.
const SAMPLES: u32 = 28;

/// Each game's score less its luck. Good luck is worth more to a stronger player, so a point of it is
/// priced by a least-squares fit to this player's other games.
pub(super) fn adjusted(games: &[[f64; 2]]) -> Vec<f64> {
    let count = games.len() as f64;
    let mean = |part: usize| games.iter().map(|game| game[part]).sum::<f64>() / count;
    let (mean_score, mean_luck) = (mean(0), mean(1));
    let products = |&[score, luck]: &[f64; 2]| {
        [(score - mean_score) * (luck - mean_luck), (luck - mean_luck) * (luck - mean_luck)]
    };
    let sums = games.iter().map(products).fold([0.0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
    let adjust = |game: &[f64; 2]| {
        let [joint, spread] =
            [0, 1].map(|at| sums[at] - products(game)[at] * count / (count - 1.0));
        // Luck is in whole points, so less spread than this is rounding.
        game[0]
            - if games.len() >= LEAST_GAMES && spread > 0.25 {
                joint / spread * game[1]
            } else {
                0.0
            }
    };
    games.iter().map(adjust).collect()
}

/// Where luck explains nothing, or games are too few to price it, the plain figures stand.
pub(super) fn sharper(plain: Estimate, adjusted: Estimate) -> Estimate {
    let width = |it: Estimate| it.interval.map(|[low, high]| high - low);
    let is_sharper =
        adjusted.standard_error < plain.standard_error && width(adjusted) <= width(plain);
    if is_sharper { adjusted } else { plain }
}

/// The luck of one move, in points.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Luck {
    pub(super) deal: f64,
    pub(super) reveals: f64,
}

impl Luck {
    pub(super) fn total(self) -> f64 {
        self.deal + self.reveals
    }
}

/// Tells the luck of one game's moves.
pub(super) struct Judge {
    model: Model<'static>,
    leaf: LearnedLeaf<'static>,
    /// Not the search's own samples, which a player that picks the best of them would bias.
    samples: SplitMix64,
}

impl Judge {
    pub(super) fn new(mode: Mode, seed: u32) -> Self {
        let model = strongest_model(mode);
        let leaf = LearnedLeaf::new(&model, Instructions::Detected);
        Self { model, leaf, samples: SplitMix64::new(seed.into()) }
    }

    pub(super) fn luck_of(&mut self, next: &Move) -> Luck {
        let (before, mode) = (&next.before, next.before.mode());
        let odds = |deal| if deal == Deal::Cover { mode.cover_odds() } else { 1 };
        let mut luck = Luck::default();
        for &deal in mode.deals() {
            let chance = f64::from(odds(deal)) / f64::from(7 + mode.cover_odds());
            let surprise = f64::from(u8::from(deal == before.next())) - chance;
            luck.deal += surprise * self.deal_value(before, deal).unwrap_or(0.0);
        }
        if next.played.revealed > 0 {
            let rise = before.coming_rise().filter(|_| next.played.end.is_none());
            let reached = rise.map(|rise| Position::new(next.board, Disc::One, rise.after_move()));
            let later = reached.map_or(0, |reached| self.leaf.value(&reached));
            let usual: f64 = (0..SAMPLES).map(|sample| self.sample(next, sample)).sum();
            luck.reveals = f64::from(next.played.points + later) - usual / f64::from(SAMPLES);
        }
        luck
    }

    /// The best column's value one move ahead, had `deal` been dealt.
    fn deal_value(&self, position: &Position, deal: Deal) -> Option<f64> {
        let dealt = Position::dealt(*position.board(), deal, position.coming_rise()?)?;
        let glance = Learned::new(self.model, 1).ok()?;
        let mut solver = Solver::new(&mut [], &mut []);
        let decision = solver.learned(&dealt, glance, Budget::unlimited(), &mut |_| {}).ok()?;
        decision.values[decision.column?.index()]
    }

    /// The points of the move and after it, with other reveals.
    fn sample(&mut self, next: &Move, sample: u32) -> f64 {
        // The first reveal takes each number equally often.
        let mut first = Some(Disc::ALL[sample as usize % 7]);
        let mut reveal =
            || first.take().unwrap_or_else(|| Disc::from_word(self.samples.next_u32()));
        let played = inspect::play(&next.before, next.column, &mut reveal, Instructions::Detected);
        played.map_or(0.0, |(points, reached)| f64::from(points + self.leaf.value(&reached)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn less_luck_is_never_less_precise_and_its_interval_holds_the_truth() {
        const TRIALS: usize = 400;
        let mut words = SplitMix64::new(1);
        let mut noise = || (0..4).map(|_| f64::from(words.next_u32() % 2001) - 1e3).sum::<f64>();
        for price in [0.0, 0.2, 1.8] {
            for count in [1, 2, 8, 20, 100] {
                let (mut misses, mut share) = (0, 0.0);
                for _ in 0..TRIALS {
                    let game = |_| {
                        let luck = noise();
                        [5e4 + price * luck + noise(), luck]
                    };
                    let games = Vec::from_iter((0..count).map(game));
                    let plain = Estimate::of(games.iter().map(|game| game[0])).unwrap();
                    let found = sharper(plain, Estimate::of(adjusted(&games)).unwrap());
                    assert!(found.standard_error <= plain.standard_error && found.mean.is_finite());
                    misses += usize::from(
                        found.interval.is_some_and(|[low, high]| low > 5e4 || high < 5e4),
                    );
                    share +=
                        found.standard_error.unwrap_or(0.0) / plain.standard_error.unwrap_or(1.0);
                }
                assert!(misses <= TRIALS * 8 / 100, "{misses} misses at {price} in {count} games");
                assert!(price < 1.0 || count < 100 || share < 0.52 * TRIALS as f64);
            }
        }
    }
}
