//! `pocketply stacker tbp`: our bot behind the Tetris Bot Protocol.

mod inbox;
mod message;
mod session;

use std::io;

use inbox::Inbox;
use message::MAX_LINE_BYTES;
pub(super) use message::{Letter, Move, Order, Start, lowest_rows};
use serde_json::json;
use session::{Reply, Session};

use super::engine::EngineArgs;
use super::rules::RuleArgs;
use crate::kit::error::{Context, Result, bail};
use crate::kit::input::{Line, is_standard_stream};
use crate::kit::output::{json_line, note, printable};
use crate::kit::units::size_text;

/// Speak the Tetris Bot Protocol on standard input and output
///
/// The bot searches as soon as it has a position, so that its answer is ready for `suggest`. A line that it cannot use
/// is explained on standard error and skipped. `stop` and `quit` cut a search short once it has
/// passed a million nodes; every `suggest` is still answered.
#[derive(Debug, clap::Args)]
#[command(after_help = r#"Examples:
  pocketply stacker tbp --time 100ms
  printf '%s\n' '{"type":"start","queue":["T","I"],"board":[]}' '{"type":"suggest"}' |
    pocketply stacker tbp --preset handheld"#)]
pub(crate) struct Args {
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let (theta, network) = (self.engine.theta.as_deref(), self.engine.search.network_file());
        for (flag, file) in
            [("--theta", theta), ("--network", network), ("--rules", self.rules.rules.as_deref())]
        {
            if file.is_some_and(is_standard_stream) {
                bail!("{flag} needs a file here, because standard input carries the protocol");
            }
        }
        let rules = self.rules.read()?;
        let mut session = Session::new(self.engine.engine(&rules)?, rules);
        (session.limits, session.has_own_weights) = (self.rules, self.engine.theta.is_some());
        session.has_shipped_network =
            self.engine.search.wants_shipped_network(session.has_own_weights);
        json_line(&json!({
            "type": "info",
            "name": "pocketply",
            "version": env!("CARGO_PKG_VERSION"),
            "author": "the pocketply project",
            "features": ["randomizer", "move_info", "garbage", "incoming", "rule_set"],
        }))?;
        let inbox = Inbox::open(io::stdin()).context("cannot read standard input")?;
        for number in 1u64.. {
            session.think_ahead(&|| inbox.has_news());
            let Some(line) = inbox.next_line() else { break };
            let Reply { message, remark, quits } =
                match line.context("cannot read standard input")? {
                    Line::Text(text) => session.hear(&text, &|| inbox.has_ending()),
                    Line::TooLong => Reply::remark(format!(
                        "skipped: longer than the limit of {}",
                        size_text(MAX_LINE_BYTES as u64)
                    )),
                };
            message.as_ref().map_or(Ok(()), json_line)?;
            if let Some(remark) = remark {
                note!(
                    "line {number}: {}",
                    printable(&remark.chars().take(300).collect::<String>())
                );
            }
            if quits {
                break;
            }
        }
        Ok(())
    }
}
