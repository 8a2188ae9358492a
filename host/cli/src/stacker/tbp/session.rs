//! Turns a front end's lines into what the bot knows of its game, and answers them.

use std::cell::Cell;

use pocketply_core::Budget;
use pocketply_core::stacker::search::Theta;
use pocketply_core::stacker::session::tbp::{Error, Follower};
use pocketply_core::stacker::{BagTracker, Network, Position, Queue, Rules};
use serde::Deserialize;
use serde_json::{Value, json};

use super::message::{Move, Order, Start, bits, dealer};
use crate::kit::output::quoted;
use crate::stacker::engine::Engine;
use crate::stacker::line;
use crate::stacker::rules::{self, RuleArgs};

/// Bounds the memory of a front end that deals for ever and never plays.
const MAX_WAITING_PIECES: usize = 1 << 16;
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
    game: Box<Follower<MAX_WAITING_PIECES>>,
    /// Those of the next `start`.
    rules: Rules,
    /// The command's limits on moves, which hold whatever rules a front end names.
    pub(super) limits: RuleArgs,
    /// Unless set, the weights follow the rules.
    pub(super) has_own_weights: bool,
    /// If set, so does the network.
    pub(super) has_shipped_network: bool,
    /// The last suggestion, and what it answers.
    answer: Option<(Question, Value)>,
}

type Question = (Position, BagTracker);

impl Session {
    pub(super) fn new(mut engine: Engine, rules: Rules) -> Self {
        (engine.bot.settings.whole_line, engine.bot.settings.ranks_moves) = (true, true);
        engine.bot.settings.sees_garbage = false;
        let (game, limits) = Default::default();
        Self {
            engine,
            game,
            rules,
            limits,
            has_own_weights: false,
            has_shipped_network: false,
            answer: None,
        }
    }

    /// Finds the answer that a `suggest` would get now, unless `news` comes first.
    pub(super) fn think_ahead(&mut self, news: &dyn Fn() -> bool) {
        if let (false, Ok(question)) = (news(), self.game.question()) {
            let interrupted = Cell::new(false);
            self.answer(question, &|| {
                interrupted.set(news());
                interrupted.get()
            });
            self.answer.take_if(|_| interrupted.get());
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
        if kind == "start" {
            self.game.stop();
        }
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
        let refused = |cause: Error| cause.to_string();
        match order {
            Order::Rules { randomizer, rule_set, .. } => {
                self.game.declare(dealer(&randomizer));
                return Ok(self.adopt(rule_set.as_ref()));
            }
            Order::Garbage { rows } => self.game.raise(&bits("rows", &rows)?).map_err(refused)?,
            Order::Incoming { rows } => {
                self.game.expect(rows).map_err(refused)?;
                let saw = std::mem::replace(&mut self.engine.bot.settings.sees_garbage, true);
                self.answer.take_if(|_| !saw);
            }
            Order::Suggest => return Ok(self.suggest(ending)),
            Order::Play { played } => {
                if let (placement, Some(cause)) = self.game.play(played.into()).map_err(refused)? {
                    return Ok(Reply::remark(format!("`play`: {cause}; followed as {placement}")));
                }
            }
            Order::NewPiece { piece } => self.game.deal(piece.0).map_err(refused)?,
            Order::Start(start) => {
                let mut position = Position::new(start.board()?, Queue::EMPTY);
                position.hold = start.hold.map(|letter| letter.0);
                position.combo = start.combo.clamp(0, u32::MAX.into()) as u32;
                (position.back_to_back, position.charge) = (start.back_to_back, start.charge);
                (position.incoming, position.garbage_rows) = (start.incoming, start.garbage_rows());
                position.rules = self.rules;
                let queue = start.queue.iter().map(|letter| letter.0);
                self.game.start(position, queue, dealer(&start.randomizer)).map_err(refused)?;
            }
            Order::Stop => self.game.stop(),
            Order::Quit => return Ok(Reply { quits: true, ..Reply::default() }),
            Order::Unknown => return Err("no message to a bot has this type".into()),
        }
        Ok(Reply::default())
    }

    fn adopt(&mut self, rule_set: Option<&Value>) -> Reply {
        match rule_set.map(rules::from_json) {
            Some(Err(cause)) => {
                let refusal = json!({"type": "error", "reason": "unsupported_rules"});
                return Reply {
                    message: Some(refusal),
                    ..Reply::remark(format!("`rule_set`: {cause}"))
                };
            }
            Some(Ok(rules)) => self.rules = self.limits.limit(rules),
            None => {}
        }
        self.answer = None;
        if !self.has_own_weights {
            self.engine.bot.theta = Theta::under(&self.rules);
        }
        if self.has_shipped_network {
            self.engine.network = Network::under(&self.rules);
        }
        Reply::message(json!({"type": "ready"}))
    }

    /// Always answers, because a front end would wait for ever otherwise.
    fn suggest(&mut self, ending: &dyn Fn() -> bool) -> Reply {
        let (polls, cut_short) = (Cell::new(0), Cell::new(false));
        let cancelled = || {
            polls.set(polls.get() + 1);
            cut_short.set(polls.get() > SURE_POLLS && ending());
            cut_short.get()
        };
        let (message, remark) = match self.game.ask() {
            Ok(question) => {
                let remark = "`suggest` was cut short by `stop`, `quit` or the end of input";
                (self.answer(question, &cancelled).clone(), cut_short.get().then(|| remark.into()))
            }
            Err(cause) => (
                json!({"type": "suggestion", "moves": []}),
                Some(format!("`suggest` has no move: {cause}")),
            ),
        };
        Reply { remark, ..Reply::message(message) }
    }

    /// Searches, unless the last answer was to the same question.
    fn answer(&mut self, question: Question, cancelled: &dyn Fn() -> bool) -> &Value {
        self.answer.take_if(|(answered, _)| *answered != question);
        let search = || {
            let (position, bag) = &question;
            self.engine.bot.bag = bag.clone();
            let thought = self.engine.think(position, cancelled);
            let plan = &thought.plan;
            let deduced =
                plan.deduced.map(|piece| format!(", deduced {piece}")).unwrap_or_default();
            let keys = plan.best().and_then(|best| position.keys(best)).unwrap_or_default();
            let line = line::stages(position, plan);
            let suggestion = json!({
                "type": "suggestion",
                "moves": Vec::from_iter(plan.moves().map(Move::from)),
                "move_info": {
                    "nodes": thought.nodes(),
                    "nps": thought.nodes_per_second().round(),
                    "depth": plan.depth(),
                    "extra": format!("status {}, horizon {}{deduced}", plan.status, plan.horizon),
                    "keys": Vec::from_iter(keys.iter().map(|key| key.name())),
                    "plan": Vec::from_iter(line.iter().map(|stage| Move::from(stage.lock.placement))),
                },
            });
            (question, suggestion)
        };
        &self.answer.get_or_insert_with(search).1
    }
}

#[cfg(test)]
mod tests;
