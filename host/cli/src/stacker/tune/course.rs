//! The games of a tuning run, in order: who plays each, and what has been learned from them.
//!
//! Game n is played by the weights as they stood after game n - [`LAG`]. So many can be in flight,
//! and none depends on which thread finishes first. The results alone rebuild a run.

use std::collections::VecDeque;

use pocketply_core::stacker::search::{Theta, Weight};
use pocketply_core::stacker::session::seed_pair;

use super::battle::Battle;
use super::spsa::{Spsa, stride};
use crate::kit::plot::{Curve, Panel};

/// The most games in flight.
pub(super) const LAG: u64 = 64;
/// The last of every so many games is a check: the answer so far against the starting weights.
const CHECK_EVERY: u64 = 10;
/// As many weights as a plot has colours.
const WEIGHTS_PLOTTED: usize = 5;

#[derive(Clone)]
pub(super) struct Course {
    spsa: Spsa,
    seed: u64,
    /// The games learned from.
    pub(super) games: u64,
    /// The rivals of the next [`LAG`] games.
    upcoming: VecDeque<[Theta; 2]>,
    /// The score of each check.
    pub(super) checks: Vec<f64>,
    /// The answer after some numbers of games, from 0 on.
    marks: Vec<(u64, Theta)>,
}

impl Course {
    pub(super) fn new(spsa: Spsa, seed: u64) -> Self {
        let marks = vec![(0, spsa.best())];
        let mut course =
            Self { spsa, seed, games: 0, upcoming: VecDeque::new(), checks: Vec::new(), marks };
        course.upcoming = (0..LAG).map(|game| course.pair(game)).collect();
        course
    }

    /// Who plays `game`; `None` until enough of those before it are learned from.
    pub(super) fn rivals(&self, game: u64) -> Option<[Theta; 2]> {
        self.upcoming.get(usize::try_from(game.checked_sub(self.games)?).ok()?).cloned()
    }

    /// Takes the result of the next game.
    pub(super) fn learn(&mut self, battle: Battle) {
        if is_check(self.games) {
            self.checks.push(battle.score());
        } else {
            self.spsa.step(self.trial_seed(self.games), battle.margin());
        }
        self.upcoming.pop_front();
        self.upcoming.push_back(self.pair(self.games + LAG));
        self.games += 1;
    }

    pub(super) fn start(&self) -> &Theta {
        &self.marks[0].1
    }

    pub(super) fn best(&self) -> Theta {
        self.spsa.best()
    }

    /// Puts the answer so far on the plot.
    pub(super) fn mark(&mut self) {
        self.marks.push((self.games, self.best()));
    }

    pub(super) fn panels(&self) -> [Panel; 2] {
        let mut checks = Curve::running_mean("mean of the checks so far", &self.checks);
        checks.points.iter_mut().for_each(|(x, _)| *x *= CHECK_EVERY as f64);
        checks.band.iter_mut().for_each(|(x, _)| *x *= CHECK_EVERY as f64);

        let moved = |theta: &Theta, w: Weight| f64::from(theta[w] - self.start()[w]) / stride(w);
        let (best, mut weights) = (self.best(), Weight::ALL.to_vec());
        weights.sort_by(|&a, &b| moved(&best, b).abs().total_cmp(&moved(&best, a).abs()));
        let path = |&weight: &Weight| Curve {
            label: weight.name().into(),
            points: self
                .marks
                .iter()
                .map(|(games, at)| (*games as f64, moved(at, weight)))
                .collect(),
            band: Vec::new(),
        };
        [
            Panel {
                title: "Against the starting weights".into(),
                x_label: "games",
                y_label: "score",
                curves: vec![checks],
                baseline: Some(0.5),
            },
            Panel {
                title: "The weights that moved most".into(),
                x_label: "games",
                y_label: "strides from the start",
                curves: weights.iter().take(WEIGHTS_PLOTTED).map(path).collect(),
                baseline: Some(0.0),
            },
        ]
    }

    fn pair(&self, game: u64) -> [Theta; 2] {
        if is_check(game) {
            [self.best(), self.start().clone()]
        } else {
            self.spsa.trial(self.trial_seed(game))
        }
    }

    /// Unlike either player's seed, whose streams deal the pieces.
    fn trial_seed(&self, game: u64) -> u64 {
        let [first, second] = seed_pair(self.seed, game);
        first ^ second
    }
}

fn is_check(game: u64) -> bool {
    (game + 1).is_multiple_of(CHECK_EVERY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_games_rivals_are_fixed_from_when_it_may_start_and_checks_teach_nothing() {
        let mut course = Course::new(Spsa::new(Theta::DEFAULT, Weight::ALL, 0.5), 1);
        let won = Battle { wins: 1, ..Battle::default() };
        assert_eq!(course.rivals(LAG), None);
        course.learn(won);
        let rivals = course.rivals(LAG).unwrap();
        for game in 1..LAG {
            let before = course.best();
            course.learn(won);
            assert_eq!(course.rivals(LAG).as_ref(), Some(&rivals));
            assert!(!is_check(game) || course.best() == before);
        }
        assert_eq!(course.checks, [1.0; (LAG / CHECK_EVERY) as usize]);
        assert_ne!(course.best(), Theta::DEFAULT);
    }
}
