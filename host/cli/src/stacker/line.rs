//! A planned line as it would be played, and what a move costs beside the best.

use pocketply_core::stacker::rules::Lock;
use pocketply_core::stacker::{Board, Placement, Plan, Position, Queue};
use serde_json::{Value, json};

use super::engine::Engine;
use super::picture::Frame;
use super::tbp::Move;

/// One placement of a plan.
#[derive(Clone, Debug)]
pub(super) struct Stage {
    pub(super) before: Board,
    /// The rows of pending garbage that have risen into that board. Their hole is a guess.
    pub(super) risen: u32,
    pub(super) lock: Lock,
}

/// Plays the plan's line under the full rules, on top of whatever garbage rises.
pub(super) fn stages(position: &Position, plan: &Plan) -> Vec<Stage> {
    // The plan stands on a floor, so the guess is a hole that it does not step on.
    let holes = if position.incoming == 0 { 1 } else { Board::WIDTH as usize };
    let guesses = (0..holes).rev().map(|hole| stages_over(position, plan, hole));
    guesses.max_by_key(Vec::len).unwrap_or_default()
}

fn stages_over(position: &Position, plan: &Plan, hole: usize) -> Vec<Stage> {
    let (mut position, mut deduced, mut risen) = (position.clone(), plan.deduced, 0);
    let stage = |&planned: &Placement| {
        deduced = deduced.and_then(|piece| position.queue.push(piece).err());
        // The last piece known can only come out of the hold, for whichever piece is dealt then.
        let from_hold = position.queue.is_empty();
        if from_hold {
            position.queue = Queue::from_slice(position.hold.take().as_slice())?;
        }
        let (piece, facing, y) = (planned.piece(), planned.facing(), planned.y() + risen as i32);
        let placement = Placement::new(piece, facing, planned.x(), y, planned.spin())?;
        let before = position.board;
        // The look-ahead does not see the highest rows, which may come into a later step's way.
        let mut lock = position.play(placement).ok()?;
        lock.used_hold |= from_hold;
        let rising = position.rules.rising(position.incoming, lock.lines);
        position.raise(rising, hole);
        let under = risen;
        risen += rising;
        Some(Stage { before, risen: under, lock })
    };
    plan.line().iter().map_while(stage).collect()
}

impl Stage {
    /// Such as `T (hold)`.
    pub(super) fn piece(&self) -> String {
        format!(
            "{}{}",
            self.lock.placement.piece(),
            if self.lock.used_hold { " (hold)" } else { "" }
        )
    }

    pub(super) fn frame(&self, title: String) -> Frame {
        Frame { title, board: self.before, risen: self.risen, placement: Some(self.lock.placement) }
    }

    pub(super) fn to_json(&self) -> Value {
        let Self { lock, risen, .. } = self;
        json!({
            "piece": lock.placement.piece().letter(),
            "placement": lock.placement.to_string(),
            "move": Move::from(lock.placement),
            "hold": lock.used_hold,
            "lines": lock.lines,
            "attack": lock.attack,
            "risen": risen,
        })
    }
}

/// How much worse one first move is than another.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Cost {
    /// The status lost, in what the bot pays for a row of attack. It is 0 for a move that is no worse.
    Rows(f64),
    /// Its lines top out sooner.
    Fatal,
}

impl Cost {
    pub(super) const NONE: Self = Self::Rows(0.0);

    /// Both plans must be from [`Engine::judge`], with the same nodes.
    pub(super) fn of(judged: &Plan, best: &Plan, engine: &Engine) -> Self {
        let lasts = |plan: &Plan| if plan.status == i32::MIN { 0 } else { plan.depth() };
        let row = engine.row_worth();
        match lasts(judged).cmp(&lasts(best)) {
            std::cmp::Ordering::Less => Self::Fatal,
            std::cmp::Ordering::Greater => Self::NONE,
            _ => Self::Rows(
                (f64::from(best.status) - f64::from(judged.status)).max(0.0) / f64::from(row),
            ),
        }
    }

    /// To two places; `None` if it is fatal.
    pub(super) fn rows(self) -> Option<f64> {
        if let Self::Rows(rows) = self { Some((rows * 100.0).round() / 100.0) } else { None }
    }

    pub(super) fn order(&self, other: &Self) -> std::cmp::Ordering {
        self.partial_cmp(other).unwrap_or(std::cmp::Ordering::Equal)
    }
}

impl std::fmt::Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Rows(rows) => write!(f, "{rows:.1}"),
            Self::Fatal => f.write_str("tops out"),
        }
    }
}
