//! What each move of a recorded game cost, and how lucky the game was.

use pocketply_core::drop7::{Column, Decision, Engine, Mode};
use serde::Serialize;
use serde_json::json;

use super::bot::Storage;
use super::engine::Search;
use super::luck::Judge;
use super::notation;
use super::transcript::Move;
use crate::kit::error::{Result, bail};
use crate::kit::output::{grouped, json_line, outln};
use crate::kit::plot::{Curve, Panel};
use crate::kit::run::progress_bar;

/// How many of the costliest moves are listed.
const WORST: usize = 5;

/// One move as the search sees it. All amounts are in points.
#[derive(Clone, Copy, Debug, Serialize)]
struct Verdict {
    #[serde(rename = "move")]
    number: u32,
    disc: u8,
    column: usize,
    best: usize,
    /// How much more the best column was worth.
    cost: i64,
    /// What the disc and the reveals gave above the average.
    deal_luck: i64,
    reveal_luck: i64,
    points: u32,
    score: u64,
    /// The best column's value.
    #[serde(skip)]
    to_come: f64,
}

/// What the verdicts add up to.
#[derive(Debug, Serialize)]
pub(super) struct Summary {
    cost: i64,
    best_moves: usize,
    luck: i64,
    deal_luck: i64,
    reveal_luck: i64,
    /// The numbers of the costliest moves, from the worst.
    worst: Vec<u32>,
}

pub(super) struct Review<'a> {
    moves: &'a [Move],
    verdicts: Vec<Verdict>,
}

/// Only the learned search's values are points.
pub(super) fn check(search: &Search) -> Result {
    if !matches!(search.engine, Engine::Learned(_)) {
        bail!("a review counts points, so it needs the learned search");
    }
    Ok(())
}

impl<'a> Review<'a> {
    /// Searches each move, and prints its verdict as it comes.
    pub(super) fn of(mode: Mode, moves: &'a [Move], search: Search, json: bool) -> Result<Self> {
        let (mut storage, mut judge) = (Storage::new(search)?, Judge::new(mode, 0));
        let (mut bot, bar) = (storage.bot(), progress_bar(moves.len() as u64, "moves"));
        let mut verdicts = Vec::new();
        for next in moves {
            let Decision { column, depth: 1.., values, .. } = bot.decide(&next.before)? else {
                bail!(
                    "the search's limit came before it had weighed move {}; raise it",
                    next.number
                )
            };
            let best = column.unwrap_or(next.column);
            let value = |column: Column| values[column.index()].unwrap_or(0.0);
            let (cost, luck) = ((value(best) - value(next.column)) as i64, judge.luck_of(next));
            let verdict = Verdict {
                number: next.number,
                disc: next.disc,
                column: next.column.index(),
                best: if cost > 0 { best } else { next.column }.index(),
                cost,
                deal_luck: luck.deal.round() as i64,
                reveal_luck: luck.reveals.round() as i64,
                points: next.played.points,
                score: next.score,
                to_come: value(best),
            };
            bar.suspend(|| if json { json_line(&verdict) } else { verdict.print() })?;
            bar.inc(1);
            verdicts.push(verdict);
        }
        bar.finish_and_clear();
        Ok(Self { moves, verdicts })
    }

    pub(super) fn summary(&self) -> Summary {
        let total = |part: fn(&Verdict) -> i64| self.verdicts.iter().map(part).sum();
        let mut mistakes = Vec::from_iter(self.verdicts.iter().filter(|it| it.cost > 0));
        mistakes.sort_by_key(|it| -it.cost);
        Summary {
            cost: total(|it| it.cost),
            best_moves: self.verdicts.len() - mistakes.len(),
            luck: total(Verdict::luck),
            deal_luck: total(|it| it.deal_luck),
            reveal_luck: total(|it| it.reveal_luck),
            worst: mistakes.iter().take(WORST).map(|it| it.number).collect(),
        }
    }

    pub(super) fn print(&self) -> Result {
        let Summary { cost, best_moves, luck, deal_luck, reveal_luck, worst } = self.summary();
        if !worst.is_empty() {
            outln!("\nthe costliest moves:")?;
        }
        for at in worst.into_iter().map(|number| number as usize - 1) {
            let (Verdict { number, column, best, cost, .. }, before) =
                (self.verdicts[at], self.moves[at].before);
            outln!(
                "\nmove {number} cost {}: column {column} was played, and {best} was best",
                grouped(cost)
            )?;
            outln!("{}", &notation::diagram(&before)[1..])?;
        }
        let [luck, deal_luck, reveal_luck] = [luck, deal_luck, reveal_luck].map(signed);
        let (moves, cost) = (grouped(self.verdicts.len()), grouped(cost));
        outln!(
            "\nskill: {} of {moves} moves were best, and the others cost {cost} points",
            grouped(best_moves)
        )?;
        outln!(
            "luck:  {luck} points ({deal_luck} from the discs dealt, {reveal_luck} from reveals)\n"
        )
    }

    pub(super) fn print_json(&self) -> Result {
        json_line(&json!({ "review": self.summary() }))
    }

    pub(super) fn panels(&self) -> Vec<Panel> {
        let curve = |label: &str, y: &mut dyn FnMut(&Verdict) -> f64| Curve {
            label: label.into(),
            points: self.verdicts.iter().map(|it| (it.number.into(), y(it))).collect(),
            band: Vec::new(),
        };
        let running = |label, part: fn(&Verdict) -> i64| {
            let mut total = 0;
            curve(label, &mut |it| {
                total += part(it);
                total as f64
            })
        };
        let panel = |title: &str, curves| Panel {
            title: title.into(),
            x_label: "move",
            y_label: "points",
            curves,
            baseline: Some(0.0),
        };
        let sums = vec![running("luck", Verdict::luck), running("mistakes", |it| -it.cost)];
        let outlook = curve("expected from here on", &mut |it| it.to_come);
        vec![
            panel("Luck and mistakes so far", sums),
            panel("How the game stood", vec![outlook, curve("scored", &mut |it| it.score as f64)]),
        ]
    }
}

impl Verdict {
    fn luck(&self) -> i64 {
        self.deal_luck + self.reveal_luck
    }

    /// One line, under a heading if this is the first move.
    fn print(&self) -> Result {
        let Self { number, disc, column, best, cost, points, score, .. } = *self;
        if number == 1 {
            outln!(" move  disc  column  best      cost      luck   points       score")?;
        }
        let [best, cost] =
            if cost > 0 { [best.to_string(), grouped(cost)] } else { Default::default() };
        let (luck, points, score) = (signed(self.luck()), grouped(points), grouped(score));
        outln!(
            "{number:5}  {disc:4}  {column:6}  {best:>4}  {cost:>8}  {luck:>8}  {points:>7}  {score:>10}"
        )
    }
}

fn signed(points: i64) -> String {
    grouped(format_args!("{points:+}"))
}
