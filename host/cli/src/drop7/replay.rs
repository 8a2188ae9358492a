//! `pocketply drop7 replay`.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::engine::EngineArgs;
use super::members;
use super::player::Player;
use super::record::{Failure, INCOMPLETE, Record};
use super::review::{self, Review};
use super::transcript::{Move, Totals, Transcript};
use crate::kit::error::{Error, Result, bail};
use crate::kit::files::{self, Force};
use crate::kit::input;
use crate::kit::output::{json_line, note, outln};
use crate::kit::plot::Plot;

/// Check a recorded game by playing it again, and give its score or a review
///
/// The exit status is 1 if the moves are not a whole legal game, and 2 if the file is not a
/// recorded game at all.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply drop7 play --print --depth 2 --save game.json
  pocketply drop7 replay game.json --trace
  pocketply drop7 replay game.json --review --plot review.svg")]
pub(crate) struct Args {
    /// A recorded game
    file: PathBuf,
    /// Also print every move
    #[arg(long)]
    trace: bool,
    /// Mark each move with the points that it cost, list the worst, and tell luck from skill
    ///
    /// The engine flags choose the judge. A game that is unfinished is reviewed as far as it goes.
    #[arg(long, conflicts_with = "trace")]
    review: bool,
    /// Draw the review in this SVG file
    #[arg(long, value_name = "FILE", requires = "review")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Write the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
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
        if !self.review && self.engine.any_given() {
            bail!("the engine flags choose the judge of a review; add --review");
        }
        let record = Record::parse(&members::read_text(&self.file)?)
            .map_err(|failure| Error::Input(self.refuse(&failure)))?;
        let (mut game, mut moves) = (record.opening(), Vec::new());
        let replayed = record.replay(&mut game, |next| moves.push(next));
        let mut transcript = Transcript::default();
        moves.iter().for_each(|next| transcript.add(next));
        let traced = moves.iter().filter(|_| self.trace).try_for_each(|next| next.print(self.json));
        match replayed {
            Err(failure) if self.review && failure.code == INCOMPLETE => {
                note!("the game is unfinished, and is reviewed as far as it goes");
                return self.review(&record, &moves);
            }
            replayed => {
                replayed.map_err(|failure| Error::Check(self.refuse(&failure))).and(traced)?
            }
        }
        if self.review {
            self.review(&record, &moves)?;
        }

        let (ruleset, totals) = (record.ruleset(), transcript.totals());
        if self.json {
            return json_line(&Report { valid: true, ruleset, totals });
        }
        outln!("a legal game of {ruleset}")?;
        totals.print(&game)
    }

    fn review(&self, record: &Record, moves: &[Move]) -> Result {
        let search = self.engine.search(record.mode)?;
        review::check(&search)?;
        let (judge, length) = (Player::Search(search).description(), moves.len() as u64);
        files::check_names(&[("--plot", self.plot.as_deref())])?;
        let run = ("drop7-review", &(record.text(), &judge));
        let mut plot = Plot::claim(self.plot.as_deref(), self.force, run, length)?;
        if !self.json {
            outln!("judged by {judge}\n")?;
        }
        let review = Review::of(record.mode, moves, search, self.json)?;
        plot.draw(length, || review.panels())?;
        self.plot.iter().for_each(|path| note!("the plot is in {}", input::name(path)));
        if self.json { review.print_json() } else { review.print() }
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
