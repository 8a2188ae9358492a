//! The front end of the Tetris Bot Protocol: another program's turns, its clock and its referee.
//!
//! The protocol has no clock, and bots come in two kinds. One thinks all the time and answers at
//! once; it is asked when it has used its share. The other is idle until it is asked; it is asked
//! at once. Both are frozen between their turns and charged for all that they use during them.

use std::sync::Once;
use std::thread;
use std::time::{Duration, Instant};

use pocketply_core::stacker::session::Turn;
use pocketply_core::stacker::{Placement, Player, Rules};
use serde::Deserialize;
use serde_json::{Value, json};

use super::messages::{self, Messages};
use super::{Choice, Forfeit, Loss};
use crate::kit::error::Result;
use crate::kit::output::{note, quoted};
use crate::kit::program::Link;
use crate::kit::run::Stop;
use crate::stacker::engine::Limit;
use crate::stacker::notation::Cells;
use crate::stacker::rules;
use crate::stacker::tbp::{Letter, Move, Order, Start, lowest_rows};

/// The pause between two looks at a bot is at least this, and at most ten times this.
const POLL: Duration = Duration::from_micros(200);
/// A bot loses on time once it owes this much, and the time of [`OVERDRAFT_MOVES`] moves as well.
const OVERDRAFT: Duration = Duration::from_millis(250);
const OVERDRAFT_MOVES: u32 = 10;
/// How long a bot may go on answering that it has no move, unless the timeout is shorter.
const EMPTY_PATIENCE: Duration = Duration::from_secs(3);
/// A bot whose count of nodes stands still for this much CPU time has finished.
const STALL: Duration = Duration::from_millis(50);
/// The longest that a bot gets, uncharged, to clear away the last game.
const TIDYING: Duration = Duration::from_millis(300);

pub(crate) struct External {
    link: Link,
    limit: Limit,
    timeout: Duration,
    takes_garbage: bool,
    has_played: bool,
    /// Its CPU time up to here is paid for.
    charged: Duration,
    /// What earlier moves of this game used beyond the limit, which later moves make up for.
    time_debt: Duration,
    node_debt: u64,
    /// Its latest move in its own words, and whether its hold was empty then.
    played: Option<(Move, bool)>,
}

/// A `suggestion`, and the CPU time that the move has taken.
struct Answer {
    moves: Vec<Value>,
    nodes: Option<u64>,
    cpu: Duration,
}

impl External {
    pub(super) fn start(
        command: &[String],
        rules: &Rules,
        limit: Limit,
        timeout: Duration,
        stop: &Stop,
    ) -> Result<Self> {
        let mut link = messages::open(command, timeout + limit.time.unwrap_or_default())?;
        let info = link.receive("info", stop)?;
        let has = |feature: &str| {
            info["features"].as_array().is_some_and(|all| all.contains(&feature.into()))
        };
        let (takes_garbage, rule_set) =
            (has("garbage"), has("rule_set").then(|| rules::to_json(rules)));
        let garbage = takes_garbage.then(|| "general".into());
        link.send(
            &[json!(Order::Rules { randomizer: "seven_bag".into(), garbage, rule_set })],
            stop,
        )?;
        link.receive("ready", stop)?;
        if !cfg!(target_os = "linux") {
            static NOTED: Once = Once::new();
            NOTED.call_once(|| {
                note!("only Linux shows another program's CPU time; using wall time")
            });
        }
        link.group.freeze();
        let (charged, time_debt) = (Duration::ZERO, Duration::ZERO);
        Ok(Self {
            link,
            limit,
            timeout,
            takes_garbage,
            has_played: false,
            charged,
            time_debt,
            node_debt: 0,
            played: None,
        })
    }

    pub(super) fn choose(
        &mut self,
        player: &Player,
        last: Option<&Turn>,
        stop: &Stop,
    ) -> Result<Choice> {
        if last.is_none() {
            self.new_game(stop)?;
        }
        self.link.discard_unread();
        self.link.send(&self.news(player, last), stop)?;
        self.link.group.wake();
        let answer = self.wait_for_move(stop)?;

        let nodes = answer.nodes.unwrap_or(0);
        self.time_debt =
            (self.time_debt + answer.cpu).saturating_sub(self.limit.time.unwrap_or(Duration::MAX));
        self.node_debt = self
            .node_debt
            .saturating_add(nodes)
            .saturating_sub(self.limit.nodes.unwrap_or(u64::MAX));
        let (placement, refused) =
            match self.limit.time.filter(|_| self.is_overdrawn(self.time_debt)) {
                Some(time) => {
                    let cause = format!("it was {:.0?} behind its {time:?} a move", self.time_debt);
                    (Err(Forfeit { loss: Loss::Time, cause }), 0)
                }
                None => self.referee(player, &answer.moves),
            };
        Ok(Choice { placement, nodes, cpu: answer.cpu, refused })
    }

    fn is_overdrawn(&self, debt: Duration) -> bool {
        self.limit.time.is_some_and(|time| debt > OVERDRAFT.max(time * OVERDRAFT_MOVES))
    }

    /// Starting up and clearing away are free, because the bot has seen nothing of this game yet.
    fn new_game(&mut self, stop: &Stop) -> Result {
        if std::mem::replace(&mut self.has_played, true) {
            self.link.send(&[json!(Order::Stop)], stop)?;
        }
        self.link.group.recount();
        self.link.group.wake();
        let began = Instant::now();
        while self.watch(POLL).is_some_and(|(_, busy)| busy) && began.elapsed() < TIDYING {}
        self.link.group.freeze();
        self.settle_up();
        (self.time_debt, self.node_debt) = (Duration::ZERO, 0);
        Ok(())
    }

    /// What has happened since its last move.
    fn news(&self, player: &Player, last: Option<&Turn>) -> Vec<Value> {
        let start = || json!(Order::Start(Start::of(player)));
        match last.zip(self.played) {
            None => vec![start()],
            Some((turn, _)) if turn.risen > 0 && !self.takes_garbage => {
                vec![json!(Order::Stop), start()]
            }
            Some((turn, (played, hold_was_empty))) => {
                let queue = &player.position().queue;
                let dealt = 1 + usize::from(hold_was_empty && turn.lock.used_hold);
                let dealt = queue[queue.len().saturating_sub(dealt)..].iter();
                let dealt = dealt.map(|&piece| json!(Order::NewPiece { piece: Letter(piece) }));
                let rows = lowest_rows(&player.position().board, turn.risen);
                let risen = (turn.risen > 0).then(|| json!(Order::Garbage { rows }));
                [json!(Order::Play { played })].into_iter().chain(dealt).chain(risen).collect()
            }
        }
    }

    /// Sleeps for `pause`. Gives the CPU time not yet charged and whether the bot is at work.
    fn watch(&mut self, pause: Duration) -> Option<(Duration, bool)> {
        let before = self.link.group.read();
        thread::sleep(pause);
        let (before, after) = (before?, self.link.group.read()?);
        // One look can fall between two threads that hand work over.
        let busy = before.busy || after.busy || after.cpu > before.cpu;
        Some((after.cpu.saturating_sub(self.charged), busy))
    }

    /// The CPU time since the last call. Whatever is read late goes on the next bill.
    fn settle_up(&mut self) -> Option<Duration> {
        self.link.group.recount();
        let total = self.link.group.read()?.cpu;
        Some(total.saturating_sub(std::mem::replace(&mut self.charged, total)))
    }

    /// Lets the bot think for its share, gets its answer and freezes it.
    fn wait_for_move(&mut self, stop: &Stop) -> Result<Answer> {
        let time = self.limit.time.map(|time| time.saturating_sub(self.time_debt));
        let nodes = self.limit.nodes.map(|nodes| nodes.saturating_sub(self.node_debt));
        let (began, mut pause) = (Instant::now(), POLL);
        let (mut first_empty, mut progress) = (None, (None, Duration::ZERO));
        let mut answer = loop {
            stop.check()?;
            let (used, busy) = self.watch(pause).unwrap_or_else(|| (began.elapsed(), true));
            let left = time.map_or(Duration::MAX, |time| time.saturating_sub(used));
            // Only asking tells how many nodes it has searched.
            if busy && !left.is_zero() && nodes.is_none() {
                pause = (left / 2).clamp(POLL, 10 * POLL);
                continue;
            }
            let answer = self.ask(used, stop)?;
            if answer.moves.is_empty() {
                // Asked too soon, perhaps.
                pause = (2 * pause).min(10 * POLL);
                let waited = first_empty.get_or_insert_with(Instant::now).elapsed();
                if waited > EMPTY_PATIENCE.min(self.timeout) {
                    break answer;
                }
                continue;
            }
            if time.is_none() && answer.nodes.is_none() {
                return Err(self
                    .link
                    .failure("gives no `nodes` in `move_info`; use --time with it"));
            }
            if answer.nodes != progress.0 {
                progress = (answer.nodes, used);
            }
            let stalled = answer.nodes.is_some() && used > progress.1 + STALL;
            if !busy || left.is_zero() || answer.nodes >= nodes || stalled {
                break answer;
            }
        };
        self.link.group.freeze();
        // With no CPU clock the two kinds of bot look alike, so one pays for waiting or answering.
        answer.cpu =
            self.settle_up().unwrap_or(answer.cpu.max(began.elapsed().saturating_sub(answer.cpu)));
        Ok(answer)
    }

    fn ask(&mut self, used: Duration, stop: &Stop) -> Result<Answer> {
        self.link.send(&[json!(Order::Suggest)], stop)?;
        let mut message = self.link.receive("suggestion", stop)?;
        let nodes = message["move_info"]["nodes"].as_f64().map(|nodes| nodes as u64);
        match message["moves"].take() {
            Value::Array(moves) => Ok(Answer { moves, nodes, cpu: used }),
            _ => Err(self.link.failure("sent a `suggestion` with no list of `moves`")),
        }
    }

    /// The first legal move, and how many came before it.
    fn referee(&mut self, player: &Player, moves: &[Value]) -> (Result<Placement, Forfeit>, u64) {
        let check = |written: &Value| {
            let read = Move::deserialize(written).map_err(|cause| quoted(&cause.to_string()))?;
            let checked = read.placement().and_then(|claimed| {
                player.check(claimed).map(|()| claimed).map_err(|cause| cause.to_string())
            });
            // The protocol has no word for other rules' spins, so under them the cells decide.
            let has_own_spins = player.position().movement() != Rules::GUIDELINE.movement();
            let by_cells =
                || Cells::at(read.cells()?).among(player.position()).ok().filter(|_| has_own_spins);
            checked
                .or_else(|cause| by_cells().ok_or(cause))
                .map(|placement| (read.with_spin_of(placement), placement))
        };
        let mut objection = None;
        for (refused, written) in (0..).zip(moves) {
            match check(written) {
                Ok((read, placement)) => {
                    self.played = Some((read, player.position().hold.is_none()));
                    return (Ok(placement), refused);
                }
                Err(cause) => _ = objection.get_or_insert(cause),
            }
        }
        let position = player.position();
        let placement = match (objection, position.moves().next()) {
            (Some(cause), _) => {
                let cause =
                    format!("its move was illegal: {cause} on the board {}", position.board);
                Err(Forfeit { loss: Loss::IllegalMove, cause })
            }
            // Having no move is an honest answer when every move loses.
            (None, Some(any)) if position.moves().all(Placement::locks_out) => Ok(any),
            (None, _) => {
                let cause = format!(
                    "it suggested no move for {} on the board {}",
                    position.queue, position.board
                );
                Err(Forfeit { loss: Loss::NoMove, cause })
            }
        };
        (placement, moves.len() as u64)
    }
}
