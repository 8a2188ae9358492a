//! `pocketply stacker moves` and `perft`: what the move generator finds.

use std::time::Instant;

use pocketply_core::stacker::movegen::{Keys, MAX_PERFT_DEPTH, Placements, Spins, perft_under};
use pocketply_core::stacker::{Board, Piece, Placement, Position, Queue, Rules};
use serde_json::json;

use super::notation::{self, BoardArgs};
use super::picture::key_list;
use super::rules::RuleArgs;
use super::tbp::Move;
use crate::kit::error::{Context, Error, Result, bail};
use crate::kit::output::{grouped, json_line, note, outln};
use crate::kit::run::{Threads, map_in_parallel};

/// List every placement that a piece can reach
///
/// A placement is its four cells (10 * row + column, from 0 at the bottom left), a colon, and its
/// spin: n for none, m for a mini, f for a full one. Those that lock out are included.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker moves --board=- --piece I
  pocketply stacker moves --board='####.#####/###...####/####......' --piece T --keys")]
pub(crate) struct MovesArgs {
    #[command(flatten)]
    board: BoardArgs,
    /// I, O, T, L, J, S or Z
    #[arg(long, value_parser = notation::piece)]
    piece: Piece,
    /// Add the keys that a player would press to each line
    #[arg(long)]
    keys: bool,
    /// Write one JSON object a placement
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleArgs,
}

/// In ascending order of cells, and then of spin letter.
fn sorted_placements(rules: &Rules, board: &Board, piece: Piece) -> Vec<Placement> {
    let mut placements: Vec<Placement> =
        Placements::under(rules.movement(), board, piece).collect();
    placements.sort_by_cached_key(|placement| {
        let mut cells = placement.cells().map(|(x, y)| (y, x));
        cells.sort_unstable();
        (cells, placement.to_string())
    });
    placements
}

impl MovesArgs {
    pub(super) fn run(self) -> Result {
        let (board, rules) = (self.board.read()?.board, &self.rules.read()?);
        let placements = sorted_placements(rules, &board, self.piece);
        if placements.is_empty() {
            note!("{} cannot spawn on this board", self.piece);
        }
        placements.into_iter().try_for_each(|placement| {
            let keys = || Keys::find_under(rules.movement(), &board, placement).unwrap_or_default();
            if self.json {
                json_line(&json!({
                    "placement": placement.to_string(),
                    "move": Move::from(placement),
                    "locks_out": rules.lock_out && placement.locks_out(),
                    "keys": keys().iter().map(|key| key.name()).collect::<Vec<_>>(),
                }))
            } else if self.keys {
                outln!("{placement}\t{}", key_list(&keys()))
            } else {
                outln!("{placement}")
            }
        })
    }
}

/// Count the ways to place a queue, to test and time the move generator
///
/// There is no hold, full rows are cleared, lock out is ignored and equal boards are not merged.
/// The count goes to standard output and the speed to standard error.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker perft --queue IOLJSZ
  pocketply stacker perft --queue TTTT --spins --divide")]
pub(crate) struct PerftArgs {
    #[command(flatten)]
    board: BoardArgs,
    /// The pieces, in order; each one more takes about 25 times as long
    #[arg(long, value_name = "PIECES")]
    queue: Queue,
    /// Count placements that differ only in spin separately
    #[arg(long)]
    spins: bool,
    /// Also give the count after each first placement
    #[arg(long)]
    divide: bool,
    #[command(flatten)]
    threads: Threads,
    /// Write JSON: with --divide one object a first placement, then the total
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleArgs,
}

/// The count after each placement of the first piece of `queue`.
pub(super) fn divide(
    rules: &Rules,
    board: &Board,
    queue: &Queue,
    spins: Spins,
    threads: Threads,
) -> Result<Vec<(Placement, u64)>> {
    let Some((&piece, rest)) = queue.split_first() else { bail!("the queue has no piece") };
    if queue.len() > MAX_PERFT_DEPTH {
        bail!("perft takes at most {MAX_PERFT_DEPTH} pieces, not {}", queue.len());
    }
    let mut firsts = sorted_placements(rules, board, piece);
    if spins == Spins::Ignored {
        firsts.dedup_by_key(|placement| placement.cells());
    }
    let count = |(): &mut (), &first: &Placement| {
        let mut position = Position::new(*board, *queue);
        position.follow(first).map_err(Error::check)?;
        Ok((first, perft_under(rules.movement(), &position.board, rest, spins).context("--queue")?))
    };
    map_in_parallel(threads, &firsts, || Ok(()), count)
}

impl PerftArgs {
    pub(super) fn run(self) -> Result {
        let (board, rules) = (self.board.read()?.board, &self.rules.read()?);
        let spins = if self.spins { Spins::Counted } else { Spins::Ignored };
        let cpu = cpu_time::ProcessTime::try_now().context("cannot read the CPU time")?;
        let wall = Instant::now();
        let counts = divide(rules, &board, &self.queue, spins, self.threads)?;
        let (cpu, wall) = (cpu.elapsed().as_secs_f64(), wall.elapsed().as_secs_f64());
        for (placement, nodes) in counts.iter().filter(|_| self.divide) {
            if self.json {
                json_line(&json!({"placement": placement.to_string(), "nodes": nodes}))?;
            } else {
                outln!("{placement}\t{nodes}")?;
            }
        }
        let nodes: u64 = counts.iter().map(|(_, nodes)| nodes).sum();
        if self.json {
            return json_line(&json!({
                "board": board.to_string(),
                "queue": self.queue.to_string(),
                "spins": self.spins,
                "nodes": nodes,
                "seconds": wall,
                "cpu_seconds": cpu,
            }));
        }
        outln!("{nodes}")?;
        let speed = grouped((nodes as f64 / cpu.max(1e-9)) as u64);
        note!("{wall:.3} s, {cpu:.3} s of CPU, {speed} a CPU second");
        Ok(())
    }
}
