//! What a match's scores say.

use serde::Serialize;

use crate::stats::Estimate;

/// A seat is better when its z reaches this.
const SIGNIFICANT_Z: f64 = 2.0;
/// Equal players give one seat this many wins in a row less often than z reaches 2.
const SIGNIFICANT_SWEEP: usize = 6;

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
}

/// The first seat's results. A figure is `None` where it is undefined.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Score {
    pub(super) games: usize,
    pub(super) planned: u64,
    pub(super) wins: usize,
    pub(super) ties: usize,
    pub(super) losses: usize,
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
    pub(super) fn of(scores: &[f64], planned: u64, seat_mean: Option<f64>) -> Self {
        let games = scores.len();
        let [losses, ties, wins] =
            [0.0, 0.5, 1.0].map(|wanted| scores.iter().filter(|&&score| score == wanted).count());
        let estimate = Estimate::of(scores.iter().copied());
        let z_against = |expected: f64| estimate?.z(expected);
        let verdict = match z_against(0.5) {
            _ if (games as u64) < planned => Verdict::Partial,
            _ if ties == games => Verdict::AllTied,
            _ if wins == games => Verdict::FirstWonAll,
            _ if losses == games => Verdict::SecondWonAll,
            Some(z) if z >= SIGNIFICANT_Z => Verdict::FirstBetter,
            Some(z) if z <= -SIGNIFICANT_Z => Verdict::SecondBetter,
            _ => Verdict::Undecided,
        };
        Self {
            games,
            planned,
            wins,
            ties,
            losses,
            mean: estimate.map(|estimate| estimate.mean),
            standard_error: estimate.and_then(|estimate| estimate.standard_error),
            // Equal scores show no spread, and an interval of no width would claim certainty.
            interval: z_against(0.5)
                .and(estimate)
                .and_then(|estimate| Some(estimate.interval?.map(|end| end.clamp(0.0, 1.0)))),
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
        let sweep = |seat| match self.games {
            SIGNIFICANT_SWEEP.. => format!("the {seat} seat won every game, and is better"),
            _ => format!("the {seat} seat won every game, but so few could be luck"),
        };
        match self.verdict {
            Verdict::FirstBetter => "the first seat is better".into(),
            Verdict::SecondBetter => "the second seat is better".into(),
            Verdict::Undecided => "no significant difference".into(),
            Verdict::FirstWonAll => sweep("first"),
            Verdict::SecondWonAll => sweep("second"),
            Verdict::AllTied => "every game was a tie, which says nothing of strength".into(),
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
    use super::*;

    fn score(wins: usize, ties: usize, losses: usize, seat_mean: Option<f64>) -> Score {
        let scores = [vec![1.0; wins], vec![0.5; ties], vec![0.0; losses]].concat();
        Score::of(&scores, scores.len() as u64, seat_mean)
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
    fn only_the_plain_z_decides() {
        assert_eq!(score(60, 0, 40, Some(0.6)).verdict, Verdict::FirstBetter);
        assert_eq!(score(40, 0, 60, None).verdict, Verdict::SecondBetter);
        assert_eq!(score(59, 0, 41, Some(0.3)).verdict, Verdict::Undecided);
    }

    #[test]
    fn results_with_no_spread_are_named_and_have_no_z() {
        for (found, verdict, text) in [
            (score(9, 0, 0, Some(0.5)), Verdict::FirstWonAll, "is better"),
            (score(0, 0, 1, Some(0.5)), Verdict::SecondWonAll, "could be luck"),
            (score(0, 9, 0, Some(0.5)), Verdict::AllTied, "every game was a tie"),
            (Score::of(&[1.0; 9], 10, None), Verdict::Partial, "9 of 10"),
            (Score::of(&[], 10, None), Verdict::Partial, "0 of 10"),
        ] {
            assert_eq!((found.verdict, found.z, found.seat_adjusted_z), (verdict, None, None));
            assert_eq!(found.interval, None);
            assert!(found.verdict_text().contains(text), "{}", found.verdict_text());
        }
    }
}
