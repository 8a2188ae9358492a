//! A duel's summary.

use serde::Serialize;

use super::game::Game;
use super::score::{Score, figure};
use super::{Duel, Round};
use crate::kit::error::{Error, Result};
use crate::kit::output::outln;
use crate::kit::run::Outcome;
use crate::kit::stats::{ERROR_RATE, Estimate};
use crate::stacker::deal::Deal;
use crate::stacker::engine::Limit;
use crate::stacker::seat::Usage;

pub(super) const SEATS: [&str; 2] = ["the first seat", "the second seat"];

#[derive(Debug, Serialize)]
struct SeatReport {
    name: String,
    #[serde(skip)]
    limit: Limit,
    #[serde(flatten)]
    usage: Usage,
}

#[derive(Debug, Serialize)]
pub(super) struct Report<'a> {
    #[serde(skip)]
    duel: &'a Duel,
    #[serde(skip)]
    pub(super) scores: Vec<f64>,
    #[serde(flatten)]
    deal: Deal,
    #[serde(flatten)]
    score: Score,
    seat_games: usize,
    complete: bool,
    turns_per_game: Option<f64>,
    first: SeatReport,
    second: SeatReport,
    warnings: Vec<String>,
    /// How the first seat forfeited against itself, if it did.
    #[serde(skip)]
    seat_complaint: Option<String>,
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    Estimate::of(values).map(|estimate| estimate.mean)
}

impl<'a> Report<'a> {
    pub(super) fn of(duel: &'a Duel, outcome: &Outcome<Round>) -> Self {
        let games = outcome.records.iter().map(|(index, round)| (index, &round.game));
        let seat_scores = outcome
            .records
            .values()
            .filter_map(|round| round.seat_check.as_ref())
            .filter_map(Game::earned_score);
        let scores = Vec::from_iter(games.clone().map(|(_, game)| game.earned_score()));
        let mut warnings = Vec::new();
        let [first, second] = [(0, &duel.first), (1, &duel.second)].map(|(at, entrant)| {
            let usage = Usage::of(games.clone().map(|(&index, game)| (index, &game.sides[at])));
            warnings.extend(usage.warnings(SEATS[at], entrant));
            SeatReport {
                name: entrant.name(),
                limit: entrant.limit(),
                usage: usage.shown(duel.repeats_exactly()),
            }
        });
        let checks = outcome.records.iter().flat_map(|(&index, round)| {
            round
                .seat_check
                .iter()
                .flat_map(move |game| game.sides.iter().map(move |side| (index, side)))
        });
        let seat_complaint = Usage::of(checks).complaint("the first seat, against itself,");
        warnings.extend(seat_complaint.clone());
        Self {
            seat_complaint,
            duel,
            deal: duel.deal,
            score: Score::of(&scores, outcome.planned, mean(seat_scores.clone()), ERROR_RATE),
            scores: scores.into_iter().flatten().collect(),
            seat_games: seat_scores.count(),
            complete: outcome.is_complete(),
            turns_per_game: mean(games.map(|(_, game)| game.turns() as f64)),
            first,
            second,
            warnings,
        }
    }

    pub(super) fn print(&self) -> Result {
        let Self { duel, score, first, second, .. } = self;
        let line = |label: &str, text: String| outln!("{label:18}{text}");
        for (label, seat) in [("first seat", first), ("second seat", second)] {
            line(label, format!("{} ({} a move)", seat.name, seat.limit))?;
        }
        let garbage = if duel.garbage_shown { "shown" } else { "hidden" };

        line("rules", format!("{}, pending garbage {garbage}", duel.deal))?;
        outln!()?;
        if score.games > 0 {
            line(
                "games",
                format!("{}, of {} turns on average", score.games, figure(self.turns_per_game, 0)),
            )?;
            line("won-tied-lost", score.record())?;
            let interval =
                score.interval.map(|[low, high]| format!(" (95% interval {low:.4} to {high:.4})"));
            line("mean", figure(score.mean, 4) + &interval.unwrap_or_default())?;
            line("standard error", figure(score.standard_error, 4))?;
            line("z", figure(score.z, 2))?;
            let seat = match score.seat_mean {
                Some(mean) => format!(
                    "the first seat scored {mean:.4} against itself in {} games",
                    self.seat_games
                ),
                None => "no games of the first seat against itself".into(),
            };
            line("seat-adjusted z", format!("{} ({seat})", figure(score.seat_adjusted_z, 2)))?;
            let attack = [first, second].map(|seat| figure(seat.usage.attack_per_piece, 3));
            line("attack per piece", attack.join(" against "))?;
            line("used a move", [first, second].map(|seat| seat.usage.cost()).join(" against "))?;
        }
        let forfeits = [first, second].map(|seat| seat.usage.forfeits);
        if forfeits != [0, 0] {
            line(
                "lost by forfeit",
                format!("{} against {}, which the scores leave out", forfeits[0], forfeits[1]),
            )?;
        }
        for warning in self.warnings.iter().cloned() {
            line("warning", warning)?;
        }
        line("verdict", score.verdict_text())
    }

    fn complaints(&self) -> impl Iterator<Item = String> {
        [&self.first, &self.second]
            .into_iter()
            .zip(SEATS)
            .filter_map(|(seat, who)| seat.usage.complaint(who))
            .chain(self.seat_complaint.clone())
    }

    /// A forfeit fails the run.
    pub(super) fn status(&self) -> Result {
        self.complaints().next().map_or(Ok(()), |complaint| Err(Error::Check(complaint)))
    }
}
