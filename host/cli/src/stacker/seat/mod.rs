//! Whoever chooses one player's moves in a simulated game: our engine, or another program.

mod external;
mod identity;
mod messages;
mod side;

use std::path::Path;
use std::time::Duration;

use clap::Parser;
use external::External;
pub(super) use identity::identify_engine;
use pocketply_core::stacker::session::Turn;
use pocketply_core::stacker::{Placement, Player, Rules, Settings};
use serde::{Deserialize, Serialize};
pub(super) use side::{Loss, Side, Usage};

use super::engine::{Clock, Engine, Limit, SearchArgs, Setup};
use crate::kit::error::{Error, Result, bail, usage_cause};
use crate::kit::output::{printable, quoted};
use crate::kit::program::{self, short_name};
use crate::kit::run::Stop;
use crate::kit::units;

/// The flag of every command that may run another program.
#[derive(Clone, Copy, Debug, clap::Args)]
pub(super) struct Patience {
    /// How long another program may take to answer, on top of --time, before it counts as hung
    #[arg(long, default_value = "10s", value_name = "TIME", value_parser = units::duration)]
    pub(super) timeout: Duration,
}

/// The flags that may follow a theta file inside a seat.
#[derive(Debug, Parser)]
#[command(disable_help_flag = true)]
struct SeatFlags {
    #[command(flatten)]
    search: SearchArgs,
}

/// A seat as it was typed.
#[derive(Debug)]
pub(super) struct Words {
    /// At least one.
    words: Vec<String>,
    is_command: bool,
}

impl Words {
    pub(super) fn of(text: &str) -> Result<Self> {
        let Some(words) = program::words(text) else {
            bail!("seat {}: a quotation mark is never closed", quoted(text))
        };
        let Some(first) = words.first() else {
            bail!("a seat is `default`, a theta file or a command")
        };
        let path = Path::new(first);
        let is_theta = matches!(&**first, "default" | "-")
            || path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("toml"))
            || program::is_data_file(path);
        Ok(Self { words, is_command: !is_theta })
    }

    pub(super) fn theta_file(path: &str) -> Self {
        Self { words: vec![path.into()], is_command: false }
    }

    pub(super) fn is_command(&self) -> bool {
        self.is_command
    }

    /// Whether it tries out weights or a refinement, which play with no network.
    pub(super) fn is_trial_of_weights(&self) -> bool {
        let refines = self.words.iter().any(|word| word.starts_with("--refine"));
        !self.is_command && (self.words[0] != "default" || refines)
    }

    /// `shared` holds the command's own flags, and `usual` the switches that no flag sets.
    pub(super) fn entrant(
        self,
        shared: &SearchArgs,
        usual: Settings,
        rules: &Rules,
    ) -> Result<Entrant> {
        if self.is_command() {
            program::protect_files(&self.words)?;
            return Ok(Entrant::Program { command: self.words, limit: shared.limit() });
        }
        let flags = SeatFlags::try_parse_from(&self.words).map_err(|usage| {
            Error::input(format_args!(
                "seat {}: {}",
                quoted(&self.words.join(" ")),
                usage_cause(usage)
            ))
        })?;
        let file = (self.words[0] != "default").then(|| Path::new(&self.words[0]));
        let setup =
            flags.search.or(shared).setup(file, usual, rules).map_err(|error| match file {
                Some(file)
                    if file.is_file() && file.extension().is_none_or(|suffix| suffix != "toml") =>
                {
                    Error::input(format_args!("{error}; if it is a program, make it executable"))
                }
                _ => error,
            })?;
        Ok(Entrant::Engine { name: short_name(&self.words), setup })
    }
}

/// Who sits in a seat, as a run file records it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Entrant {
    Engine { name: String, setup: Setup },
    Program { command: Vec<String>, limit: Limit },
}

impl Entrant {
    pub(super) fn name(&self) -> String {
        match self {
            Self::Engine { name, .. } => printable(name),
            Self::Program { command, .. } => printable(&short_name(command)),
        }
    }

    pub(super) fn limit(&self) -> Limit {
        match self {
            Self::Engine { setup, .. } => setup.limit,
            Self::Program { limit, .. } => *limit,
        }
    }

    /// Whether its moves follow from the seeds alone.
    pub(super) fn repeats_exactly(&self) -> bool {
        matches!(self, Self::Engine { setup, .. } if setup.limit.time.is_none())
    }

    /// Unless it `sees_garbage`, our engine knows no more than the protocol tells another program.
    pub(super) fn seat(
        &self,
        rules: &Rules,
        sees_garbage: bool,
        timeout: Duration,
        stop: &Stop,
    ) -> Result<Seated> {
        Ok(match self {
            Self::Engine { setup, .. } => {
                Seated::Engine { engine: Box::new(Engine::new(setup, Clock::Cpu)?), sees_garbage }
            }
            Self::Program { command, limit } => {
                Seated::Program(Box::new(External::start(command, rules, *limit, timeout, stop)?))
            }
        })
    }
}

/// A move and its cost, or why the bot lost instead.
struct Choice {
    placement: Result<Placement, Forfeit>,
    nodes: u64,
    cpu: Duration,
    /// Suggestions that were illegal.
    refused: u64,
}

struct Forfeit {
    loss: Loss,
    cause: String,
}

/// An [`Entrant`] that is ready to play one game after another.
pub(super) enum Seated {
    Engine { engine: Box<Engine>, sees_garbage: bool },
    Program(Box<External>),
}

impl Seated {
    /// A legal move for `player`, or `None` for a forfeit. Either way it is booked to `side`.
    ///
    /// `last` is the player's latest turn; `None` begins a game.
    pub(super) fn choose(
        &mut self,
        player: &Player,
        last: Option<&Turn>,
        side: &mut Side,
        stop: &Stop,
    ) -> Result<Option<Placement>> {
        let choice = match self {
            Self::Program(program) => program.choose(player, last, stop)?,
            Self::Engine { engine, sees_garbage } => {
                let mut position = player.position().clone();
                engine.bot.settings.sees_garbage = *sees_garbage;
                position.incoming *= u32::from(*sees_garbage);
                match last {
                    None => engine.bot.bag.start_game(&position),
                    Some(_) => engine.bot.bag.observe(&position, true),
                }
                let thought = engine.think(&position, || stop.requested());
                let best =
                    thought.plan.best().ok_or_else(|| Error::check("the engine found no move"))?;
                Choice {
                    placement: Ok(best),
                    nodes: thought.nodes(),
                    cpu: thought.time,
                    refused: 0,
                }
            }
        };
        stop.check()?;
        Ok(side.book(choice))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entrant(text: &str) -> Result<Entrant> {
        Words::of(text)?.entrant(&SearchArgs::default(), Settings::BATTLE, &Rules::GUIDELINE)
    }

    #[test]
    fn a_seat_is_a_theta_file_with_flags_or_else_a_command() {
        let Ok(Entrant::Engine { setup, .. }) = entrant("default --nodes 7 --deduction on") else {
            panic!()
        };
        assert_eq!((setup.limit.nodes, setup.deduction), (Some(7), true));
        assert!(
            matches!(entrant("default"), Ok(Entrant::Engine { setup, .. }) if !setup.deduction)
        );
        assert_eq!(entrant("bots/their-bot --fast 'a b'").unwrap().name(), "their-bot --fast a b");
        for (text, cause) in [
            ("missing.toml", "cannot read missing.toml"),
            ("default --games 3", "unexpected argument '--games'"),
            ("'open", "never closed"),
            (" ", "a seat is"),
        ] {
            assert!(entrant(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
