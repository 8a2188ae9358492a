//! `pocketply stacker`: the stacker's commands.
//!
//! | Layer | Modules |
//! |---|---|
//! | What users type and save | [`notation`], [`fumen`], [`rules`], [`theta`], [`network`], [`record`], [`picture`] |
//! | Whoever chooses a move | [`engine`] is ours; a [`seat`] holds it or another program |
//! | Commands | the rest |

mod analyze;
mod bench;
mod count;
mod deal;
mod duel;
mod engine;
mod fumen;
mod line;
mod network;
mod notation;
mod picture;
mod play;
mod record;
mod review;
mod rules;
mod seat;
mod solo;
mod table_file;
mod tbp;
mod theta;
mod train;
mod tune;
mod vectors;

pub(crate) use bench::bench;
pub(crate) use vectors::VECTORS;

use crate::kit::error::Result;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Play(play::Args),
    Analyze(analyze::Args),
    Review(review::Args),
    Tbp(tbp::Args),
    Solo(solo::Args),
    Duel(duel::Args),
    Experiments(duel::experiments::Args),
    Tune(tune::Args),
    Train(train::Args),
    Theta(theta::Args),
    Rules(rules::Args),
    Moves(count::MovesArgs),
    Perft(count::PerftArgs),
}

impl Command {
    pub(crate) fn run(self) -> Result {
        match self {
            Self::Play(args) => args.run(),
            Self::Analyze(args) => args.run(),
            Self::Review(args) => args.run(),
            Self::Tbp(args) => args.run(),
            Self::Solo(args) => args.run(),
            Self::Duel(args) => args.run(),
            Self::Experiments(args) => args.run(),
            Self::Tune(args) => args.run(),
            Self::Train(args) => args.run(),
            Self::Theta(args) => args.run(),
            Self::Rules(args) => args.run(),
            Self::Moves(args) => args.run(),
            Self::Perft(args) => args.run(),
        }
    }
}
