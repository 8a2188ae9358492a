//! How lucky a game was, so that a cohort's mean can be told more sharply.
//!
//! Each move adds two terms whose mean is zero whoever plays: what the disc dealt was worth above the
//! average disc, and what the reveals gave above a fresh sample of them. Taking a multiple of their
//! sum from a score leaves its expectation alone, unless the multiple depends on that game.
//! The shipped model is the judge.

use pocketply_core::drop7::inspect::{self, LearnedLeaf};
use pocketply_core::drop7::learned::{self, Model, POINTS_PER_UNIT};
use pocketply_core::drop7::search::Learned;
use pocketply_core::drop7::{Column, Disc, Position, Rise, Solver};
use pocketply_core::random::SplitMix64;
use pocketply_core::{Budget, Instructions};
use rand_core::RngCore;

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

/// Adds up one game's luck.
pub(super) struct Judge {
    leaf: LearnedLeaf<'static>,
    /// Not the search's own samples, which a player that picks the best of them would bias.
    samples: SplitMix64,
    points: f64,
}

impl Judge {
    pub(super) fn new(seed: u32) -> Self {
        let leaf = LearnedLeaf::new(&Model::desktop(), Instructions::Detected);
        Self { leaf, samples: SplitMix64::new(seed.into()), points: 0.0 }
    }

    /// In the points of the learned search's values.
    pub(super) fn luck(&self) -> i64 {
        self.points.round() as i64
    }

    pub(super) fn see_move(&mut self, before: &Position, column: Column, after: &Position) {
        let worth = Disc::ALL.map(|disc| disc_value(before, disc));
        self.points +=
            worth[usize::from(before.next().number()) - 1] - worth.iter().sum::<f64>() / 7.0;

        let mut total = 0.0;
        for sample in 0..SAMPLES {
            let mut draws = 0;
            let mut reveal = || {
                draws += 1;
                // The first reveal takes each number equally often.
                if draws == 1 {
                    Disc::ALL[sample as usize % 7]
                } else {
                    Disc::from_word(self.samples.next_u32())
                }
            };
            let played = inspect::play(before, column, &mut reveal, Instructions::Detected);
            let Some((_, reached)) = played.filter(|_| draws > 0) else { return };
            total += self.value(&reached);
        }
        self.points += self.value(after) - total / f64::from(SAMPLES);
    }

    fn value(&mut self, reached: &Position) -> f64 {
        let value = if reached.is_over() { 0 } else { learned::survived(self.leaf.value(reached)) };
        f64::from(value) * POINTS_PER_UNIT
    }
}

/// The best column's value one move ahead, had `disc` been dealt.
fn disc_value(position: &Position, disc: Disc) -> f64 {
    let best = || {
        let dealt = Position::new(*position.board(), disc, Rise::new(position.rise())?);
        let glance = Learned::new(Model::desktop(), 1).ok()?;
        let mut solver = Solver::new(&mut [], &mut []);
        let decision = solver.learned(&dealt, glance, Budget::unlimited(), &mut |_| {}).ok()?;
        decision.values[decision.column?.index()]
    };
    best().unwrap_or(0.0)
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
