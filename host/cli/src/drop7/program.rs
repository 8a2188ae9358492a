//! Somebody else's player, over D7P: a program that we start, or a device on a serial port.

use std::path::PathBuf;
use std::time::Duration;

use pocketply_core::drop7::{Column, Game, Mode, Position, Seeded};

use crate::kit::error::{Error, Result, bail};
use crate::kit::input;
use crate::kit::output::quoted;
use crate::kit::program::{self, Heard, Link, Port};
use crate::kit::run::{Players, Stop, fingerprint};
use crate::kit::units;

const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Another program")]
pub(super) struct ProgramArgs {
    /// Play the program that this command starts, over D7P; each thread starts one
    #[arg(long, value_name = "COMMAND", conflicts_with = "port")]
    program: Option<String>,
    /// Play the D7P bot on this serial port, such as a handheld on /dev/ttyACM0 or COM3
    #[arg(long, value_name = "PORT")]
    port: Option<PathBuf>,
    /// How long it may take over a move before it counts as hung [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    timeout: Option<Duration>,
}

impl ProgramArgs {
    pub(super) fn is_given(&self) -> bool {
        self.program.is_some() || self.port.is_some()
    }

    pub(super) fn over(self, base: &Self) -> Self {
        Self { timeout: self.timeout.or(base.timeout), ..self }
    }

    /// It is kept until the process ends, so that a player can be copied to every thread.
    pub(super) fn program(&self) -> Result<Option<&'static Program>> {
        let place = match (self.program.as_deref().map(program::words), &self.port) {
            (Some(Some(command)), _) if !command.is_empty() => {
                program::protect_files(&command)?;
                Place::Command(command)
            }
            (Some(Some(_)), _) => bail!("--program needs a command, such as ./bot"),
            (Some(None), _) => bail!("--program: a quotation mark is never closed"),
            (None, Some(port)) => Place::Port(port.clone()),
            (None, None) => return Ok(None),
        };
        Ok(Some(Box::leak(Box::new(Program { place, timeout: self.timeout.unwrap_or(TIMEOUT) }))))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Program {
    place: Place,
    timeout: Duration,
}

#[derive(Debug, PartialEq, Eq)]
enum Place {
    Command(Vec<String>),
    Port(PathBuf),
}

impl Program {
    pub(super) fn name(&self) -> String {
        match &self.place {
            Place::Command(command) => program::short_name(command),
            Place::Port(port) => format!("the bot on {}", input::name(port)),
        }
    }

    pub(super) fn is_on_port(&self) -> bool {
        matches!(self.place, Place::Port(_))
    }

    /// A program needs to know only `position` and `go`, because the handshake is optional.
    pub(super) fn start(&self) -> Result<Running> {
        match &self.place {
            Place::Command(command) => self.link(command).map(Running::Link),
            Place::Port(path) => {
                let mut port = Port::open(path, self.timeout)?;
                // Ends any half line that the last user left, and skips the replies that they did not read.
                port.write("\nisready\n")?;
                port.read("readyok", &Stop::default(), |line| {
                    line.ends_with("readyok").then_some(Ok(()))
                })?;
                Ok(Running::Port(port))
            }
        }
    }

    fn link(&self, command: &[String]) -> Result<Link> {
        Link::open(command, self.timeout, ["quit\n", "a program in this folder is named as ./bot"])
    }

    /// A program's files, or else a device's answers in the opening of one game.
    pub(super) fn identify(&self, who: &str, mode: Mode) -> Result<Players> {
        let (mut game, stop) = (Game::new(mode, Seeded::new(0)), &Stop::default());
        if let (Place::Command(command), Some(opening)) = (&self.place, game.position()) {
            return program::fingerprints(command, who, || {
                let mut link = self.link(command)?;
                link.write(question(&opening, 1) + "\ngo\n", stop)?;
                link.read("bestmove", stop, best_move).map(|_| link)
            });
        }
        let (mut running, mut answers) = (self.start()?, String::new());
        while let Some(position) = game.position().filter(|it| !it.is_over() && game.moves() < 8) {
            let column = running.choose(&position, game.level(), stop)?;
            game.play(column).map_err(Error::check)?;
            answers += &column.to_string();
        }
        Ok([(who.into(), fingerprint(answers))].into())
    }
}

/// A program that is ready to be asked.
pub(super) enum Running {
    Link(Link),
    Port(Port),
}

impl Running {
    /// A crash, a hang, a refusal or an illegal move is an error that says which, and shows the position.
    pub(super) fn choose(
        &mut self,
        position: &Position,
        level: u32,
        stop: &Stop,
    ) -> Result<Column> {
        let question = question(position, level);
        let chosen = self.ask(format!("{question}\ngo\n"), stop).and_then(|answer| {
            let fault = match answer.parse().ok().and_then(Column::new) {
                Some(column) if position.is_legal(column) => return Ok(column),
                Some(column) => format!("made an illegal move: column {column} is full"),
                None => {
                    format!("made an illegal move: {} is no column from 0 to 6", quoted(&answer))
                }
            };
            Err(match self {
                Self::Link(link) => link.failure(fault),
                Self::Port(port) => port.failure(fault),
            })
        });
        chosen.map_err(|error| match error {
            Error::Check(cause) => Error::Check(format!("{cause}\n  it was sent: {question}")),
            other => other,
        })
    }

    fn ask(&mut self, lines: String, stop: &Stop) -> Result<String> {
        match self {
            Self::Link(link) => {
                link.discard_unread();
                link.write(lines, stop)?;
                link.read("bestmove", stop, best_move)
            }
            Self::Port(port) => {
                port.write(&lines).and_then(|()| port.read("bestmove", stop, best_move))
            }
        }
    }
}

/// Hardcore's positions have none of our extensions, so that any D7P program can read them.
fn question(position: &Position, level: u32) -> String {
    let (board, next, rise) = (position.board(), position.next().code(), position.rise());
    let plain = format!("position board {board} next {next} rise {rise}");
    match position.mode() {
        Mode::Hardcore => plain,
        mode => format!("{plain} mode {mode} level {level}"),
    }
}

fn best_move(line: &str) -> Heard<String> {
    match Vec::from_iter(line.trim_start_matches('\u{feff}').split_whitespace())[..] {
        ["bestmove"] => Some(Ok(String::new())),
        ["bestmove", column, ..] => Some(Ok(column.into())),
        ["info", "error", ref reason @ ..] => Some(Err(reason.join(" "))),
        _ => None,
    }
}
