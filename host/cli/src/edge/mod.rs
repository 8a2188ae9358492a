//! `pocketply edge`: edge-matching puzzles such as Eternity II.
//!
//! | Layer | Modules |
//! |---|---|
//! | Files as they are written | [`rows`], [`table`], [`listing`], [`url`], [`prior_file`] |
//! | What they leave open | [`colours`], [`conventions`], [`layout`], [`official`] |
//! | Puzzles and boards | [`pieces`], [`clues`], [`placements`], [`boards`], [`start`] |
//! | Running the core's search | [`flags`], [`search`], [`timed`], [`memory`] |
//! | Commands | the rest |

mod bench;
mod boards;
mod clues;
mod colours;
mod compare;
mod conventions;
mod demands;
mod exact;
mod experiments;
mod flags;
mod generate;
mod grid;
mod layout;
mod listing;
mod memory;
mod official;
mod picture;
mod pieces;
mod placements;
mod prior;
mod prior_file;
mod render;
mod repair;
mod rows;
mod score;
mod search;
mod solve;
mod start;
mod table;
mod timed;
mod url;
mod vectors;

pub(crate) use bench::bench;
use clap::ValueEnum;
pub(crate) use vectors::VECTORS;

use crate::kit::error::Result;
use crate::kit::seeds::SeedRange;
use crate::kit::units;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Solve(solve::Args),
    Exact(exact::Args),
    Score(score::Args),
    Repair(repair::Args),
    Render(render::Args),
    Grid(grid::Args),
    Compare(compare::Args),
    Generate(generate::Args),
    Prior(prior::Args),
    #[command(alias = "lodestone")]
    Experiments(experiments::Args),
}

impl Command {
    pub(crate) fn run(self) -> Result {
        match self {
            Self::Solve(args) => args.run(),
            Self::Exact(args) => args.run(),
            Self::Score(args) => args.run(),
            Self::Repair(args) => args.run(),
            Self::Render(args) => args.run(),
            Self::Grid(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Generate(args) => args.run(),
            Self::Prior(args) => args.run(),
            Self::Experiments(args) => args.run(),
        }
    }
}

/// A number that JSON holds exactly, or the first seed of a named range.
fn seed(text: &str) -> Result<u64, &'static str> {
    let named = SeedRange::from_str(text.trim(), true).ok().map(|range| *range.edge().start());
    (named.or_else(|| units::count(text).ok()))
        .ok_or("expected a whole number up to 2^53; or training, tuning or testing")
}
