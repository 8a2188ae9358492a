//! `pocketply drop7`.

mod analyze;
mod bench;
mod bot;
mod checks;
mod cohort;
mod compare;
mod d7p;
mod engine;
mod identity;
mod luck;
mod members;
mod mode;
mod notation;
mod play;
mod player;
mod program;
mod record;
mod replay;
mod review;
mod round;
mod script;
mod train;
mod transcript;

pub(crate) use bench::bench;
pub(crate) use checks::{HOST_CHECKS, VECTORS};

use crate::kit::error::Result;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Play(play::Args),
    #[command(alias = "analyse")]
    Analyze(analyze::Args),
    Cohort(cohort::Args),
    Compare(compare::Args),
    Round(round::Args),
    Replay(replay::Args),
    Train(train::Args),
    D7p(d7p::Args),
}

impl Command {
    pub(crate) fn run(self) -> Result {
        match self {
            Self::Play(args) => args.run(),
            Self::Analyze(args) => args.run(),
            Self::Cohort(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Round(args) => args.run(),
            Self::Replay(args) => args.run(),
            Self::Train(args) => args.run(),
            Self::D7p(args) => args.run(),
        }
    }
}
