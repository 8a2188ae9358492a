//! Who chooses the columns, and playing a whole game with them.

use std::str::FromStr;

use clap::{Parser, ValueEnum};
use pocketply_core::drop7::rules::Luck;
use pocketply_core::drop7::search::Counters;
use pocketply_core::drop7::{Column, Engine, Game, Mode};

use super::bot::Storage;
use super::engine::{EngineArgs, Search};
use super::transcript::Move;
use crate::kit::error::{Error, Result, bail};
use crate::kit::run::Stop;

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

/// The engine flags, or a named policy in their place.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub(super) struct PlayerArgs {
    /// Play a named policy in place of the engine
    #[arg(long, ignore_case = true, help_heading = "Engine")]
    pub(super) policy: Option<Policy>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl PlayerArgs {
    /// See [`EngineArgs::over`]. A policy takes nothing from `base`.
    pub(super) fn over(self, base: &Self) -> Self {
        let limits = base.policy.and_then(Policy::limits);
        let base =
            limits.map_or(base.engine.clone(), |(depth, work)| EngineArgs::exact(depth, work));
        match self.policy {
            Some(_) => self,
            None => Self { policy: None, engine: self.engine.over(&base) },
        }
    }

    pub(super) fn player(&self, mode: Mode) -> Result<Player> {
        match self.policy {
            Some(_) if self.engine.any_given() => {
                bail!("--policy fixes every engine setting, so it takes no other engine flag")
            }
            Some(policy) => policy.player(mode),
            None => self.engine.search(mode).map(Player::Search),
        }
    }
}

/// Reads `--depth 2 --strata 7`, `depth=2,strata=7` or a policy's name.
impl FromStr for PlayerArgs {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        #[derive(Parser)]
        #[command(no_binary_name = true, disable_help_flag = true)]
        struct Flags {
            #[command(flatten)]
            player: PlayerArgs,
        }

        let words: Vec<String> = if text.trim_start().starts_with('-') {
            text.split_whitespace().map(String::from).collect()
        } else if text.contains('=') {
            let pairs = text.split([',', ' ']).filter(|pair| !pair.is_empty());
            pairs.map(|pair| format!("--{pair}")).collect()
        } else {
            vec![format!("--policy={}", text.trim())]
        };
        Flags::try_parse_from(words).map(|flags| flags.player).map_err(|error| {
            let message = error.to_string();
            message
                .trim_start_matches("error: ")
                .split("\n\n")
                .next()
                .unwrap_or_default()
                .trim()
                .into()
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Player {
    Cycle,
    Centre,
    Search(Search),
}

impl Player {
    /// Whether it is one of drop7-bench's.
    pub(super) fn is_published(&self) -> bool {
        !matches!(self, Self::Search(Search { engine: Engine::Learned(_), .. }))
    }

    pub(super) fn repeats_exactly(&self) -> bool {
        !matches!(self, Self::Search(Search { time: Some(_), .. }))
    }

    /// Gives the player its storage, for any number of games.
    pub(super) fn seat(self) -> Result<Seat> {
        let storage = match self {
            Self::Search(search) => Some(Storage::new(search)?),
            Self::Cycle | Self::Centre => None,
        };
        Ok(Seat { player: self, storage })
    }
}

/// A player that is ready to play.
#[derive(Debug)]
pub(super) struct Seat {
    player: Player,
    storage: Option<Storage>,
}

impl Seat {
    /// Plays until the game ends or has had `max_moves`. An illegal choice becomes the leftmost
    /// legal column.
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
