//! How lucky a game was, so that a cohort's mean can be told more sharply.
//!
//! Each move adds two terms whose mean is zero whoever plays: what the disc dealt was worth above the
//! average disc, and what the reveals gave above a fresh sample of them. Taking any fixed multiple of
//! their sum from a score leaves its expectation alone. The shipped model is the judge.

use pocketply_core::Budget;
use pocketply_core::drop7::inspect::{self, LearnedLeaf};
use pocketply_core::drop7::learned::{self, Learned, Model, POINTS_PER_UNIT};
use pocketply_core::drop7::{Column, Disc, Instructions, Position, Rise, Solver};
use pocketply_core::random::SplitMix64;
use rand_core::RngCore;

/// The points taken from a score for each point of luck. It was fitted on tuning seeds, as
/// `docs/learned.md` says, and a better value would only narrow intervals further.
const COEFFICIENT: f64 = 1.8;

/// Samples of a move's reveals to compare the real ones with.
const SAMPLES: u32 = 28;

pub(super) fn adjusted(score: u64, luck: i64) -> f64 {
    score as f64 - COEFFICIENT * luck as f64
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
