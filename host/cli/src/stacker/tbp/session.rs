//! What the bot knows of a front end's game, and how each message changes that.

use std::cell::Cell;
use std::collections::VecDeque;

use pocketply_core::Budget;
use pocketply_core::stacker::rules::Spin;
use pocketply_core::stacker::{Piece, Position, Queue};
use serde::Deserialize;
use serde_json::{Value, json};

use super::message::{Dealer, Move, Order, Start};
use crate::kit::output::quoted;
use crate::stacker::engine::Engine;

const NO_GAME: &str = "there is no game; send `start` first";
/// Bounds the memory of a front end that deals for ever and never plays.
const MAX_WAITING_PIECES: usize = 1 << 20;
/// No search is cut short before this many nodes, so that a script's answers at any usual limit do
/// not depend on how soon its `quit` is read.
const SURE_NODES: u64 = 1_000_000;
/// A search also polls while it sorts, which adds far less than a quarter.
const SURE_POLLS: u64 = SURE_NODES / Budget::POLL_INTERVAL * 5 / 4;

/// What comes of one line.
#[derive(Debug, Default)]
pub(super) struct Reply {
    pub(super) message: Option<Value>,
    /// For whoever is debugging the front end.
    pub(super) remark: Option<String>,
    pub(super) quits: bool,
}

impl Reply {
    pub(super) fn remark(remark: String) -> Self {
        Self { remark: Some(remark), ..Self::default() }
    }

    fn message(message: Value) -> Self {
        Self { message: Some(message), ..Self::default() }
    }
}

pub(super) struct Session {
    engine: Engine,
    /// The user's switch, which a declared randomizer can only turn off.
    may_deduce: bool,
    declared: Dealer,
    in_game: bool,
    /// Kept after `stop`, because the next `start` is often the same game with garbage added.
    position: Position,
    /// Pieces that are dealt but do not fit in the position's queue yet.
    waiting: VecDeque<Piece>,
    /// The suggestion for this position, once one was asked for.
    answer: Option<Value>,
}

impl Session {
    pub(super) fn new(engine: Engine) -> Self {
        Self {
            may_deduce: engine.bot.settings.deduction,
            engine,
            declared: Dealer::Unknown,
            in_game: false,
            position: Position::default(),
            waiting: VecDeque::new(),
            answer: None,
        }
    }

    /// `ending` says whether a later line asks a search to end.
    pub(super) fn hear(&mut self, line: &str, ending: &dyn Fn() -> bool) -> Reply {
        if line.trim().is_empty() {
            return Reply::default();
        }
        let message: Value = match serde_json::from_str(line) {
            Ok(message) => message,
            Err(cause) => {
                let (line, column) = (quoted(line), cause.column());
                return Reply::remark(format!("skipped {line}: not JSON at column {column}"));
            }
        };
        let Some(kind) = message["type"].as_str() else {
            return Reply::remark(format!("skipped {}: not an object with a `type`", quoted(line)));
        };
        // Even a `start` that cannot be read ends the last game, whose moves would now be wrong.
        self.in_game &= kind != "start";
        // A tagged enum loses the name of the field at fault, and `start` has several.
        let explain =
            |cause: serde_json::Error| match serde_path_to_error::deserialize::<_, Start>(&message)
            {
                Err(cause) if kind == "start" && cause.path().iter().len() > 0 => cause.to_string(),
                _ => cause.to_string(),
            };
        (Order::deserialize(&message).map_err(explain))
            .and_then(|order| self.obey(order, ending))
            .unwrap_or_else(|cause| Reply::remark(format!("skipped {}: {cause}", quoted(kind))))
    }

    fn obey(&mut self, order: Order, ending: &dyn Fn() -> bool) -> Result<Reply, String> {
        match order {
            Order::Rules { randomizer } => {
                self.declared = Dealer::of(&randomizer);
                return Ok(Reply::message(json!({"type": "ready"})));
            }
            Order::Suggest => return Ok(self.suggest(ending)),
            Order::Play { .. } | Order::NewPiece { .. } if !self.in_game => {
                return Err(NO_GAME.into());
            }
            Order::Play { played } => return self.play(played),
            Order::NewPiece { .. } if self.waiting.len() >= MAX_WAITING_PIECES => {
                return Err(format!("more than {MAX_WAITING_PIECES} pieces are waiting"));
            }
            Order::NewPiece { piece } => {
                self.waiting.push_back(piece.0);
                self.advance(false);
            }
            Order::Start(start) => self.start(&start)?,
            Order::Stop => self.in_game = false,
            Order::Quit => return Ok(Reply { quits: true, ..Reply::default() }),
            Order::Unknown => return Err("no message to a bot has this type".into()),
        }
        Ok(Reply::default())
    }

    fn start(&mut self, start: &Start) -> Result<(), String> {
        let mut position = Position::new(start.board()?, Queue::EMPTY);
        position.hold = start.hold.map(|letter| letter.0);
        position.combo = start.combo.clamp(0, u32::MAX.into()) as u32;
        position.back_to_back = start.back_to_back;
        self.waiting = start.queue.iter().map(|letter| letter.0).collect();
        let old = std::mem::replace(&mut self.position, position);
        self.fill_queue();

        // Garbage has no message, so a front end restarts, with or without a `play` beforehand.
        let same_pieces =
            self.position.hold == old.hold && self.position.queue.starts_with(&old.queue);
        // No bag deals three of a kind in a row, so only a shorter queue can move and look the same.
        if same_pieces && old.queue.len() < 3 && self.answer.is_some() {
            self.engine.bot.bag.lose_track();
        }
        self.advance(!same_pieces);

        let dealer =
            Some(Dealer::of(&start.randomizer)).filter(|&dealer| dealer != Dealer::Unknown);
        self.engine.bot.settings.deduction =
            self.may_deduce && dealer.unwrap_or(self.declared) != Dealer::NotSevenBag;
        if let Some(Dealer::SevenBag(Some(remaining))) = dealer
            && self.waiting.is_empty()
        {
            self.engine.bot.bag.anchor(&self.position, remaining);
        }
        self.in_game = true;
        Ok(())
    }

    /// The front end is the referee, and may allow half turns or other spins. So any move that
    /// fits is followed; but a spin counts only if our rules can make it.
    fn play(&mut self, played: Move) -> Result<Reply, String> {
        let position = &mut self.position;
        let legal = |spin| {
            let placement = played.with_spin(spin).placement()?;
            position.check(placement).map(|()| placement).map_err(|cause| cause.to_string())
        };
        let claimed = legal(played.spin);
        let placement = match Spin::ALL.into_iter().find_map(|spin| legal(spin).ok()) {
            Some(least) => claimed.clone().unwrap_or(least),
            None => played.with_spin(Spin::None).placement()?,
        };
        position.follow(placement).map_err(|cause| cause.to_string())?;
        self.advance(true);
        let remark = claimed.err().map(|cause| format!("`play`: {cause}; followed as {placement}"));
        Ok(Reply { remark, ..Reply::default() })
    }

    fn fill_queue(&mut self) {
        while self.waiting.pop_front_if(|piece| self.position.queue.push(*piece).is_ok()).is_some()
        {
        }
    }

    /// After any change of position. `moved` says whether a piece locked.
    fn advance(&mut self, moved: bool) {
        self.fill_queue();
        self.engine.bot.bag.observe(&self.position, moved);
        self.answer = None;
    }

    /// Always answers, because a front end would wait for ever otherwise.
    fn suggest(&mut self, ending: &dyn Fn() -> bool) -> Reply {
        if !self.in_game || self.position.queue.is_empty() {
            let cause =
                if self.in_game { "the queue is empty; send `new_piece` first" } else { NO_GAME };
            let remark = Some(format!("`suggest` has no move: {cause}"));
            return Reply { remark, ..Reply::message(json!({"type": "suggestion", "moves": []})) };
        }
        let (polls, cut_short) = (Cell::new(0), Cell::new(false));
        let answer = self.answer.get_or_insert_with(|| {
            let thought = self.engine.think(&self.position, || {
                polls.set(polls.get() + 1);
                cut_short.set(polls.get() > SURE_POLLS && ending());
                cut_short.get()
            });
            let plan = &thought.plan;
            let deduced =
                plan.deduced.map(|piece| format!(", deduced {piece}")).unwrap_or_default();
            json!({
                "type": "suggestion",
                "moves": Vec::from_iter(plan.best().map(Move::from)),
                "move_info": {
                    "nodes": thought.nodes(),
                    "nps": thought.nodes_per_second().round(),
                    "depth": plan.depth(),
                    "extra": format!("status {}, horizon {}{deduced}", plan.status, plan.horizon),
                },
            })
        });
        let remark = "`suggest` was cut short by `stop`, `quit` or the end of input";
        Reply { remark: cut_short.get().then(|| remark.into()), ..Reply::message(answer.clone()) }
    }
}

#[cfg(test)]
mod tests;
