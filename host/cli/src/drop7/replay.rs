//! `pocketply drop7 replay`.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::members;
use super::record::{Failure, Record};
use super::transcript::{Totals, Transcript};
use crate::kit::error::{Error, Result};
use crate::kit::input;
use crate::kit::output::{json_line, outln};

/// Check a recorded game by playing it again, and give its score
///
/// The exit status is 1 if the moves are not a whole legal game, and 2 if the file is not a
/// recorded game at all.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  pocketply drop7 play --print --depth 2 --save game.json
  pocketply drop7 replay game.json --trace")]
pub(crate) struct Args {
    /// A recorded game
    file: PathBuf,
    /// Also print every move
    #[arg(long)]
    trace: bool,
    /// Write the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    valid: bool,
    ruleset: &'static str,
    #[serde(flatten)]
    totals: Totals,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let record = Record::parse(&members::read_text(&self.file)?)
            .map_err(|failure| Error::Input(self.refuse(&failure)))?;
        let (mut game, mut moves) = (record.opening(), Vec::new());
        let replayed = record.replay(&mut game, |next| moves.push(next));
        let mut transcript = Transcript::default();
        moves.iter().for_each(|next| transcript.add(next));
        let traced = moves.iter().filter(|_| self.trace).try_for_each(|next| next.print(self.json));
        replayed.map_err(|failure| Error::Check(self.refuse(&failure))).and(traced)?;

        let (ruleset, totals) = (record.ruleset(), transcript.totals());
        if self.json {
            return json_line(&Report { valid: true, ruleset, totals });
        }
        outln!("a legal game of {ruleset}")?;
        totals.print(&game)
    }

    /// Writes the JSON of a failure, if asked for, and returns its message.
    fn refuse(&self, failure: &Failure) -> String {
        if self.json {
            // The exit status reports the failure even if nobody reads this.
            let _ = json_line(
                &json!({"valid": false, "failure": failure.code, "cause": failure.cause}),
            );
        }
        format!("{}: {failure}", input::name(&self.file))
    }
}
