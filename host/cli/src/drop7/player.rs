//! Who chooses the columns, and playing a whole game with them.

use std::str::FromStr;

use clap::{Parser, ValueEnum};
use pocketply_core::drop7::rules::Luck;
use pocketply_core::drop7::search::Counters;
use pocketply_core::drop7::{Column, Engine, Game, Mode};

use super::bot::Storage;
use super::engine::{EngineArgs, Search};
use super::program::{Program, ProgramArgs, Running};
use super::transcript::Move;
use crate::kit::error::{Error, Result, bail, usage_cause};
use crate::kit::program::words;
use crate::kit::run::{Stop, Threads};

/// The named policies of drop7-bench.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Policy {
    /// Each column in turn
    Cycle,
    /// Always column 3
    #[value(alias = "center")]
    Centre,
    /// The exact search at depth 1, with 100,000 work
    Greedy,
    /// The exact search at depth 2, with 100,000 work
    ExpectimaxD2,
    /// The exact search at depth 3, with 400,000 work
    ExpectimaxD3,
    /// The exact search at depth 4, with 3,200,000 work
    ExpectimaxD4,
}

impl Policy {
    pub(super) fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }

    /// The depth and work of its exact search, if it has one.
    fn limits(self) -> Option<(u8, u64)> {
        match self {
            Self::Cycle | Self::Centre => None,
            Self::Greedy => Some((1, 100_000)),
            Self::ExpectimaxD2 => Some((2, 100_000)),
            Self::ExpectimaxD3 => Some((3, 400_000)),
            Self::ExpectimaxD4 => Some((4, 3_200_000)),
        }
    }

    pub(super) fn player(self, mode: Mode) -> Result<Player> {
        match self.limits() {
            Some((depth, work)) => EngineArgs::exact(depth, work).search(mode).map(Player::Search),
            None if self == Self::Cycle => Ok(Player::Cycle),
            None => Ok(Player::Centre),
        }
    }
}

/// The engine flags, or a named policy or another program in their place.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub(super) struct PlayerArgs {
    /// Play a named policy in place of the engine
    #[arg(long, ignore_case = true, help_heading = "Engine")]
    pub(super) policy: Option<Policy>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    program: ProgramArgs,
}

impl PlayerArgs {
    /// See [`EngineArgs::over`]. A policy takes nothing from `base`, and a program only its timeout.
    pub(super) fn over(self, base: &Self) -> Self {
        if self.policy.is_some() || self.program.is_given() {
            return Self { program: self.program.over(&base.program), ..self };
        }
        let limits = base.policy.and_then(Policy::limits);
        let base =
            limits.map_or(base.engine.clone(), |(depth, work)| EngineArgs::exact(depth, work));
        Self { engine: self.engine.over(&base), ..self }
    }

    pub(super) fn player(&self, mode: Mode) -> Result<Player> {
        if let Some(program) = self.program.program()? {
            if self.policy.is_some() || self.engine.any_given() {
                bail!(
                    "another program takes no engine flag of ours; put its own flags in its quotes"
                );
            }
            return Ok(Player::Program(program));
        }
        match self.policy {
            Some(_) if self.engine.any_given() => {
                bail!("--policy fixes every engine setting, so it takes no other engine flag")
            }
            Some(policy) => policy.player(mode),
            None => self.engine.search(mode).map(Player::Search),
        }
    }
}

/// Reads `--depth 2 --strata 7`, `depth=2,strata=7`, a policy's name or another program's command.
impl FromStr for PlayerArgs {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        #[derive(Parser)]
        #[command(no_binary_name = true, disable_help_flag = true)]
        struct Flags {
            #[command(flatten)]
            player: PlayerArgs,
        }

        let typed = words(text).ok_or("a quotation mark is never closed")?;
        let is_command = |first: &String| {
            let is_path = first.contains(std::path::is_separator) && !first.contains('=');
            Policy::from_str(first, true).is_err() && (is_path || which::which(first).is_ok())
        };
        let words: Vec<String> = if text.trim_start().starts_with('-') {
            typed
        } else if typed.first().is_some_and(is_command) {
            vec![format!("--program={text}")]
        } else if text.contains('=') {
            let pairs = text.split([',', ' ']).filter(|pair| !pair.is_empty());
            pairs.map(|pair| format!("--{pair}")).collect()
        } else {
            vec![format!("--policy={}", text.trim())]
        };
        Flags::try_parse_from(words).map(|flags| flags.player).map_err(usage_cause)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Player {
    Cycle,
    Centre,
    Search(Search),
    Program(&'static Program),
}

impl Player {
    /// Whether it is one of drop7-bench's.
    pub(super) fn is_published(&self) -> bool {
        !matches!(self, Self::Search(Search { engine: Engine::Learned(_), .. }) | Self::Program(_))
    }

    pub(super) fn repeats_exactly(&self) -> bool {
        !matches!(self, Self::Search(Search { time: Some(_), .. }) | Self::Program(_))
    }

    /// The threads on which it can play, if `asked` for these. A port has room for one game.
    pub(super) fn threads(&self, asked: Threads) -> Threads {
        if matches!(self, Self::Program(it) if it.is_on_port()) {
            Threads::exactly(1)
        } else {
            asked
        }
    }

    /// Gives the player its storage, for any number of games.
    pub(super) fn seat(self) -> Result<Seat> {
        let storage = match self {
            Self::Search(search) => Some(Storage::new(search)?),
            _ => None,
        };
        let running = match self {
            Self::Program(program) => Some(program.start()?),
            _ => None,
        };
        Ok(Seat { player: self, storage, running })
    }
}

/// A player that is ready to play.
pub(super) struct Seat {
    player: Player,
    storage: Option<Storage>,
    running: Option<Running>,
}

impl Seat {
    /// Plays until the game ends or has had `max_moves`. A policy's illegal choice becomes the
    /// leftmost legal column, and a program's is a failure.
    pub(super) fn play<L: Luck>(
        &mut self,
        game: &mut Game<L>,
        max_moves: u32,
        stop: &Stop,
        mut on_move: impl FnMut(&Move) -> Result,
    ) -> Result {
        let mut bot = self.storage.as_mut().map(Storage::bot);
        while game.moves() < max_moves
            && let Some(position) = game.position().filter(|position| !position.is_over())
            && let Some(leftmost) = position.board().open_columns().next()
        {
            let (choice, counters) = match (&mut bot, self.player) {
                (Some(bot), _) => {
                    let decision =
                        bot.decide_with(&position, Some(&|| stop.requested()), &mut |_| {})?;
                    (decision.column, decision.counters)
                }
                (None, _) if let Some(running) = &mut self.running => {
                    (Some(running.choose(&position, game.level(), stop)?), Counters::default())
                }
                (None, Player::Cycle) => {
                    (Column::new((game.moves() % 7) as u8), Counters::default())
                }
                (None, _) => (Some(Column::C3), Counters::default()),
            };
            stop.check()?;
            let legal = choice.filter(|&column| game.is_legal(column));
            let played =
                Move::play(game, legal.unwrap_or(leftmost), &mut |_| {}).map_err(Error::input)?;
            on_move(&Move { illegal_choice: legal.is_none(), counters, ..played })?;
        }
        Ok(())
    }
}
