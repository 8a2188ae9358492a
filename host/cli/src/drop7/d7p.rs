//! `pocketply drop7 d7p`: the core's protocol on standard input and output.

use std::io;

use pocketply_core::drop7::d7p::{Reply, Request, Session};

use super::bot::Storage;
use super::engine::EngineArgs;
use super::notation::PositionArgs;
use crate::kit::error::{Context, Result};
use crate::kit::input::{Line, Lines};
use crate::kit::output::outln;

const MAX_LINE_BYTES: usize = 64 << 10;

/// Answer a harness over the D7P protocol
///
/// Reads commands from standard input until `quit` or its end. With --board, --next and --rise it
/// prints one column instead, and exits. A `position` line may add `mode M` and `level L`.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  printf 'd7p\\nposition startpos next 3 rise 5\\ngo\\n' | pocketply drop7 d7p
  pocketply drop7 d7p --depth 3 --board startpos --next 3 --rise 5")]
pub(crate) struct Args {
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let search = self.engine.search(self.position.mode)?;
        let one_shot = self.position.position(search.engine)?;
        let mut storage = Storage::new(search)?;
        let mut bot = storage.bot();
        if let Some(position) = one_shot {
            return bot
                .decide(&position)?
                .column
                .map_or_else(|| outln!("none"), |column| outln!("{column}"));
        }
        let mut session = Session::new(search.engine).with_mode(self.position.mode);
        for line in Lines::new(io::stdin().lock(), MAX_LINE_BYTES) {
            let Line::Text(line) = line.context("cannot read standard input")? else {
                outln!("info error the line is longer than {MAX_LINE_BYTES} bytes")?;
                continue;
            };
            match session.read(&line) {
                Request::Reply(reply) => outln!("{reply}")?,
                Request::Go(position) => {
                    outln!("{}", Reply::BestMove(bot.decide(&position)?.column))?
                }
                Request::Quit => break,
                _ => {}
            }
        }
        Ok(())
    }
}
