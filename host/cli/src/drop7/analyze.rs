//! `pocketply drop7 analyze`.

use std::path::PathBuf;

use pocketply_core::drop7::{Column, Decision, Position};
use serde_json::json;

use super::bot::{Bot, Storage};
use super::engine::{EngineArgs, Search};
use super::notation::{self, OPTIONAL_COLUMNS, POSITION_COLUMNS, PositionArgs};
use super::player::Player;
use crate::kit::error::{Result, bail};
use crate::kit::output::{grouped, json_line, outln};
use crate::kit::sheet::Sheet;
use crate::kit::stats::Estimate;

/// Show what each column of a position is worth, depth by depth
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply drop7 analyze --board startpos --next 3 --rise 5
  pocketply drop7 analyze --next 4 --rise 2 --depth 3 \\
      --board 0000000/0000000/0000000/0000000/0006000/0526900/8888888
  pocketply drop7 analyze --mode normal --level 3 --next 8 --rise 22 --board startpos
  pocketply drop7 analyze --positions positions.csv --depth 3 --strata 7 --json")]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// A table with the columns board, next and rise, and perhaps mode and level
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "next", "rise", "level"])]
    positions: Option<PathBuf>,
    /// Write one JSON object a position, with its final result
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let search = self.engine.search_in_any_mode()?;
        let positions = self.read(&search)?;
        let mut storage = Storage::new(search)?;
        let mut bot = storage.bot();
        if self.json {
            return positions
                .iter()
                .try_for_each(|position| print_json(position, &bot.decide(position)?));
        }
        let mut described = None;
        for (number, position) in (1..).zip(&positions) {
            let description = Player::Search(search.for_mode(position.mode())?).description();
            if described.as_ref() != Some(&description) {
                outln!("{}{description}", if number > 1 { "\n" } else { "" })?;
                described = Some(description);
            }
            if positions.len() > 1 {
                outln!("\nposition {number} of {}", positions.len())?;
            }
            explain(position, &mut bot)?;
        }
        Ok(())
    }

    /// Every position is checked before any is searched.
    fn read(&self, search: &Search) -> Result<Vec<Position>> {
        match (self.position.position(search.engine)?, &self.positions) {
            (Some(position), _) => Ok(vec![position]),
            (None, Some(path)) => {
                let sheet =
                    Sheet::read(path, &POSITION_COLUMNS)?.with_optional(&OPTIONAL_COLUMNS)?;
                sheet.map(|row| notation::position_in(&row, self.position.mode, search.engine))
            }
            (None, None) => {
                bail!("give a position with --board, --next and --rise, or --positions FILE")
            }
        }
    }
}

fn print_json(position: &Position, decision: &Decision) -> Result {
    let counters = decision.counters;
    let has_points = decision.expected_points.iter().any(Option::is_some);
    let mut line = json!({
        "board": position.board().to_string(),
        "next": position.next().code(),
        "rise": position.rise(),
        "mode": position.mode().name(),
        "column": decision.column.map(Column::index),
        "depth": decision.depth,
        "complete": decision.complete,
        "values": decision.values,
        "expected_points": has_points.then_some(decision.expected_points),
        "work": counters.work,
        "nodes": counters.nodes,
        "hits": counters.hits,
        "leaves": counters.leaves,
        "memo_hits": counters.memo_hits,
        "entries": counters.entries,
        "evictions": counters.evictions,
    });
    if position.mode().has_levels() {
        line["level"] = position.level().into();
    }
    json_line(&line)
}

/// Prints each depth as the search completes it.
fn explain(position: &Position, bot: &mut Bot<'_>) -> Result {
    outln!("{}", notation::diagram(position))?;
    if position.board().open_columns().next().is_none() {
        return outln!("\nno column is legal");
    }
    let printed = std::cell::RefCell::new(Ok(()));
    let output_failed = || printed.borrow().is_err();
    let mut on_depth = |decision: &Decision| drop(printed.replace(print_depth(decision)));
    let decision = bot.decide_with(position, Some(&output_failed), &mut on_depth)?;
    printed.into_inner()?;
    let column = decision.column.map_or("none".into(), |column| column.to_string());
    let reach = match (decision.depth, decision.complete) {
        (0, _) => "a fallback: the limit came before depth 1 was complete".into(),
        (depth, false) => format!("depth {depth}: the limit came during depth {}", depth + 1),
        (depth, true) => format!("depth {depth}"),
    };
    let [work, nodes, hits] =
        [decision.counters.work, decision.counters.nodes, decision.counters.hits].map(grouped);
    outln!("\nbest column {column} ({reach}); work {work}, nodes {nodes}, hits {hits}")
}

fn print_depth(decision: &Decision) -> Result {
    const BAR_WIDTH: usize = 40;
    outln!("\ndepth {}, work {}", decision.depth, grouped(decision.counters.work))?;
    let bars = bars(&decision.values, BAR_WIDTH);
    for (column, (value, bar)) in Column::ALL.into_iter().zip(decision.values.iter().zip(bars)) {
        let value = value.map_or("full".into(), |value| grouped(format_args!("{value:.1}")));
        let mark = if decision.column == Some(column) { " best" } else { "" };
        outln!("{}", format!("  {column} {value:>13}  {bar}{mark}").trim_end())?;
    }
    Ok(())
}

/// A bar for each column: `width` characters for the best, and half that for a typical gap to it.
///
/// On a linear scale one column that loses the game would make all the others look alike.
pub(super) fn bars(values: &[Option<f64>; 7], width: usize) -> [String; 7] {
    const EIGHTHS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let best = values.iter().flatten().copied().fold(f64::NEG_INFINITY, f64::max);
    let gaps = values.iter().flatten().map(|value| best - value).filter(|&gap| gap > 0.0);
    // Gaps of under a point are rounding, and must not look like a preference.
    let typical = Estimate::of(gaps).map_or(1.0, |gaps| gaps.median.max(1.0));
    values.map(|value| {
        let Some(value) = value else { return String::new() };
        let share = typical / (typical + (best - value));
        let eighths = ((share * (8 * width) as f64).round() as usize).max(1);
        "█".repeat(eighths / 8) + EIGHTHS[eighths % 8]
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_losing_column_does_not_flatten_the_other_bars() {
        let values = [Some(0.0), Some(-100.0), Some(-300.0), Some(-1e6), None, None, Some(-1e-9)];
        assert_eq!(bars(&values, 5), ["█████", "███▍", "██", "▏", "", "", "█████"]);
    }
}
