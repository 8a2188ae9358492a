//! What a match's scores say.

use serde::Serialize;

use crate::kit::stats::{Estimate, hull, win_interval};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Verdict {
    FirstBetter,
    SecondBetter,
    Undecided,
    FirstWonAll,
    SecondWonAll,
    AllTied,
    /// Stopping early would let luck choose the verdict.
    Partial,
    /// A forfeit says nothing of strength, and a bot may forfeit just the games that it is losing.
    Forfeits,
}

/// The first seat's results. A figure is `None` where it is undefined.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Score {
    pub(super) games: usize,
    pub(super) planned: u64,
    pub(super) wins: usize,
    pub(super) ties: usize,
    pub(super) losses: usize,
    /// Games that the referee decided. They are in no figure but `games`.
    pub(super) forfeited: usize,
    pub(super) mean: Option<f64>,
    pub(super) standard_error: Option<f64>,
    pub(super) interval: Option<[f64; 2]>,
    pub(super) z: Option<f64>,
    /// The mean of the first player against itself, on other seeds.
    pub(super) seat_mean: Option<f64>,
    pub(super) seat_adjusted_z: Option<f64>,
    pub(super) verdict: Verdict,
}

impl Score {
    /// `all` has `None` for a forfeit. Equal players are told apart at most `error_rate` of the time.
    pub(super) fn of(
        all: &[Option<f64>],
        planned: u64,
        seat_mean: Option<f64>,
        error_rate: f64,
    ) -> Self {
        let (games, scores) = (all.len(), Vec::from_iter(all.iter().flatten().copied()));
        let [losses, ties, wins] =
            [0.0, 0.5, 1.0].map(|wanted| scores.iter().filter(|&&score| score == wanted).count());
        let estimate = Estimate::of(scores.iter().copied());
        let z_against = |expected: f64| estimate?.z(expected);
        // The exact sign test, as an interval. With few games, z alone would often be wrong.
        let shares = win_interval(wins, losses, error_rate);
        let is_significant = shares[0] > 0.5 || shares[1] < 0.5;
        let decisive = (wins + losses) as f64 / scores.len() as f64;
        let exact = shares.map(|share| 0.5 + decisive * (share - 0.5));
        let verdict = match is_significant {
            _ if (games as u64) < planned => Verdict::Partial,
            _ if scores.len() < games => Verdict::Forfeits,
            _ if ties == games => Verdict::AllTied,
            true if wins == games => Verdict::FirstWonAll,
            true if losses == games => Verdict::SecondWonAll,
            true if wins > losses => Verdict::FirstBetter,
            true => Verdict::SecondBetter,
            false => Verdict::Undecided,
        };
        Self {
            games,
            planned,
            wins,
            ties,
            losses,
            forfeited: games - scores.len(),
            mean: estimate.map(|estimate| estimate.mean),
            standard_error: estimate.and_then(|estimate| estimate.standard_error),
            // Equal scores show no spread, and an interval of no width would claim certainty.
            interval: z_against(0.5).and(estimate).and_then(|estimate| {
                Some(hull(estimate.interval?, exact).map(|end| end.clamp(0.0, 1.0)))
            }),
            z: z_against(0.5),
            seat_mean,
            seat_adjusted_z: seat_mean.and_then(z_against),
            verdict,
        }
    }

    /// Won, tied and lost.
    pub(super) fn record(&self) -> String {
        format!("{}-{}-{}", self.wins, self.ties, self.losses)
    }

    pub(super) fn verdict_text(&self) -> String {
        let sweep = |seat| format!("the {seat} seat won every game, and is better");
        match self.verdict {
            Verdict::FirstBetter => "the first seat is better".into(),
            Verdict::SecondBetter => "the second seat is better".into(),
            Verdict::Undecided => "no significant difference".into(),
            Verdict::FirstWonAll => sweep("first"),
            Verdict::SecondWonAll => sweep("second"),
            Verdict::AllTied => "every game was a tie, which says nothing of strength".into(),
            Verdict::Forfeits => {
                format!("none: {} of {} games ended in a forfeit", self.forfeited, self.games)
            }
            Verdict::Partial => {
                format!("none: a partial run, with {} of {} games", self.games, self.planned)
            }
        }
    }
}

/// A figure to `digits` places.
pub(crate) fn figure(value: Option<f64>, digits: usize) -> String {
    value.map_or("undefined".into(), |value| format!("{value:.digits$}"))
}

#[cfg(test)]
mod tests {
    use pocketply_core::random::SplitMix64;
    use rand_core::RngCore;

    use super::*;
    use crate::kit::stats::ERROR_RATE;

    fn score(wins: usize, ties: usize, losses: usize, seat_mean: Option<f64>) -> Score {
        let scores =
            [vec![Some(1.0); wins], vec![Some(0.5); ties], vec![Some(0.0); losses]].concat();
        Score::of(&scores, scores.len() as u64, seat_mean, ERROR_RATE)
    }

    #[test]
    fn agrees_with_the_published_row() {
        let found = score(56, 0, 44, Some(0.47));
        let figures =
            [figure(found.standard_error, 5), figure(found.z, 2), figure(found.seat_adjusted_z, 2)];
        assert_eq!(figures, ["0.04989", "1.20", "1.80"]);
        assert_eq!(found.verdict, Verdict::Undecided);
    }

    #[test]
    fn only_wins_and_losses_decide() {
        assert_eq!(score(61, 0, 39, Some(0.6)).verdict, Verdict::FirstBetter);
        assert_eq!(score(39, 900, 61, None).verdict, Verdict::SecondBetter);
        assert_eq!(score(60, 0, 40, Some(0.3)).verdict, Verdict::Undecided);
        assert_eq!(score(2, 1, 0, None).verdict, Verdict::Undecided);
    }

    #[test]
    fn one_forfeit_is_counted_apart_and_leaves_no_verdict() {
        let scores = [vec![Some(1.0); 30], vec![Some(0.0), None]].concat();
        let found = Score::of(&scores, 32, None, ERROR_RATE);
        assert_eq!((found.record(), found.forfeited), ("30-0-1".into(), 1));
        assert_eq!(found.verdict, Verdict::Forfeits);
    }

    #[test]
    fn equal_bots_get_a_verdict_at_most_one_time_in_twenty() {
        const TRIALS: usize = 4_000;
        let mut luck = SplitMix64::new(1);
        let mut is_verdict = std::collections::BTreeMap::new();
        for games in (1..=12).chain([17, 30, 100]) {
            for percent_tied in [0, 20, 60] {
                let duel = |_: &usize| {
                    let mut counts = [0; 3];
                    for word in (0..games).map(|_| luck.next_u32()) {
                        counts[if word / 2 % 100 < percent_tied {
                            1
                        } else {
                            word as usize % 2 * 2
                        }] += 1;
                    }
                    *is_verdict.entry(counts).or_insert_with(|| {
                        let found = score(counts[0], counts[1], counts[2], None);
                        let is_better = found.verdict_text().contains("is better");
                        let leaves_half_out = |[low, high]: [f64; 2]| low > 0.5 || high < 0.5;
                        assert!(is_better || !found.interval.is_some_and(leaves_half_out));
                        is_better
                    })
                };
                // A true rate of 5% passes this count once in 500 times.
                let verdicts = (0..TRIALS).filter(duel).count();
                assert!(verdicts <= 240, "{verdicts} in {games} games, {percent_tied}% tied");
            }
        }
    }

    #[test]
    fn results_with_no_spread_are_named_and_have_no_z() {
        for (found, verdict, text) in [
            (score(9, 0, 0, Some(0.5)), Verdict::FirstWonAll, "is better"),
            (score(0, 0, 1, Some(0.5)), Verdict::Undecided, "no significant"),
            (score(0, 9, 0, Some(0.5)), Verdict::AllTied, "every game was a tie"),
            (Score::of(&[Some(1.0); 9], 10, None, ERROR_RATE), Verdict::Partial, "9 of 10"),
            (Score::of(&[], 10, None, ERROR_RATE), Verdict::Partial, "0 of 10"),
            (Score::of(&[None; 9], 9, None, ERROR_RATE), Verdict::Forfeits, "9 of 9 games"),
        ] {
            assert_eq!((found.verdict, found.z, found.seat_adjusted_z), (verdict, None, None));
            assert_eq!(found.interval, None);
            assert!(found.verdict_text().contains(text), "{}", found.verdict_text());
        }
    }
}
