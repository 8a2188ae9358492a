//! One player's field, with the piece in it and what is left to show of the last clear.

use super::paint::{Paint, Tile};
use super::{Event, Player, Turn};
use crate::stacker::movegen::Key;
use crate::stacker::movegen::keys::spelt_out;
use crate::stacker::rules::{Board, Falling, Lock, Piece, Placement, Position, Step};

/// How long a clear is named for.
const RECENT_MILLIS: u32 = 1_300;

pub(super) type Events<'a> = &'a mut dyn FnMut(Event);

/// A move that a search chose.
#[derive(Clone, Debug)]
pub(super) struct Route {
    pub(super) placement: Placement,
    /// Only for show. A way that winds further than twice the field's height is left out.
    pub(super) steps: heapless::Vec<Step, 48>,
}

impl Route {
    /// With every step that `keys` take on the way to `placement`.
    pub(super) fn of(position: &Position, placement: Placement, keys: &[Key]) -> Self {
        let spawned = position.spawn(placement.piece());
        let singles = spawned.and_then(|piece| spelt_out::<48>(piece, &position.board, keys));
        let step = |key| if let Key::Step(step) = key { Some(step) } else { None };
        Self { placement, steps: singles.into_iter().flatten().filter_map(step).collect() }
    }
}

/// One side of a [`Session`](super::Session), as a screen shows it.
#[derive(Clone, Debug)]
pub struct Well {
    pub(super) bot: bool,
    pub(super) player: Player,
    pub(super) paint: Paint,
    pub(super) falling: Option<Falling>,
    pub(super) route: Option<Route>,
    /// Garbage that the player has not been told of.
    pub(super) withheld: u32,
    pub(super) clear: Option<Lock>,
    /// Milliseconds since `clear`.
    pub(super) clear_age: u32,
}

impl Well {
    /// How long full rows take to go. A key, the person's or the bot's, cuts it short.
    pub const CLEAR_MILLIS: u32 = 220;

    pub(super) fn new(mut player: Player, bot: bool) -> Self {
        player.held_this_turn = false;
        let (paint, falling) = (Paint::default(), player.spawn());
        Self { bot, player, paint, falling, route: None, withheld: 0, clear: None, clear_age: 0 }
    }

    /// The position, the totals and the top-out. Rows that are clearing have left it already.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// The locked cell at (`x`, `y`). Rows that are clearing are empty, and keep their places.
    pub fn tile(&self, x: i32, y: i32) -> Option<Tile> {
        let tile = |y| self.paint.tile(&self.player.position.board, x, y);
        let Some((rows, _)) = self.clearing().filter(|_| Board::is_inside(x, y)) else {
            return tile(y);
        };
        let gone_below = (rows & ((1 << y) - 1)).count_ones() as i32;
        tile(y - gone_below).filter(|_| rows >> y & 1 == 0)
    }

    /// The piece in play; `None` while rows clear, and once the game is lost.
    pub fn falling(&self) -> Option<Falling> {
        self.falling
    }

    /// Where to draw it. A piece above the visible rows is drawn as if it had come down to them.
    pub fn shown(&self) -> Option<Falling> {
        let mut piece = self.falling?;
        while piece.here().locks_out()
            && let Some(lower) = piece.step(&self.player.position.board, Step::Down)
        {
            piece = lower;
        }
        Some(piece)
    }

    /// Where a hard drop would lock it.
    pub fn ghost(&self) -> Option<Placement> {
        self.falling.map(|piece| piece.landing(&self.player.position.board))
    }

    /// Where the bot is going, or the person's hint unless a hold has ruled it out.
    pub fn target(&self) -> Option<Placement> {
        let (target, piece) = (self.route.as_ref()?.placement, self.falling?.piece());
        (target.piece() == piece || self.player.can_hold()).then_some(target)
    }

    /// The pieces to come. While rows clear, the next one has not left them yet.
    pub fn previews(&self) -> &[Piece] {
        let queue = &self.player.position.queue;
        if self.clearing().is_some() { &queue[..queue.len() - 1] } else { &queue[1..] }
    }

    /// The piece that must follow the previews, because the rest of its bag has been seen.
    pub fn deduced(&self) -> Option<Piece> {
        let left = self.player.bag_remaining();
        left.iter().next().filter(|_| left.len() == 1 && self.clearing().is_none())
    }

    /// All the rows of garbage on their way.
    pub fn incoming(&self) -> u32 {
        self.player.position.incoming.saturating_add(self.withheld)
    }

    /// The rows that are going, as [`Lock::cleared_rows`], and for how many milliseconds.
    pub fn clearing(&self) -> Option<(u64, u32)> {
        let waits = self.falling.is_none() && self.player.top_out.is_none();
        self.clear.as_ref().filter(|_| waits).map(|lock| (lock.cleared_rows, self.clear_age))
    }

    /// The latest clear, for as long as a screen should name it.
    pub fn recent_clear(&self) -> Option<Lock> {
        self.clear
    }

    /// Returns whether the piece moved.
    pub(super) fn step(&mut self, step: Step, events: Events<'_>) -> bool {
        let moved = self.falling.and_then(|piece| piece.step(&self.player.position.board, step));
        self.falling = moved.or(self.falling);
        moved.inspect(|_| events(Event::Stepped { bot: self.bot, step })).is_some()
    }

    /// Returns whether the hold was free.
    pub(super) fn hold(&mut self, events: Events<'_>) -> bool {
        let swapped = self.player.hold();
        self.falling = swapped.or(self.falling);
        swapped.inspect(|_| events(Event::Held { bot: self.bot })).is_some()
    }

    /// Plays a legal move.
    pub(super) fn lock(&mut self, placement: Placement, events: Events<'_>) -> Turn {
        let turn = self.player.lock(placement);
        self.paint.follow(&turn);
        (self.falling, self.route) = (None, None);
        match turn.lock.lines {
            0 => self.spawn(),
            _ => (self.clear, self.clear_age) = (Some(turn.lock), 0),
        }
        events(Event::Locked { bot: self.bot, turn });
        turn
    }

    /// Brings in the next piece, unless one is in play.
    pub(super) fn spawn(&mut self) {
        self.falling = self.falling.or_else(|| self.player.spawn());
    }

    /// A millisecond passes for the latest clear.
    pub(super) fn tick(&mut self, events: Events<'_>) {
        self.clear_age = self.clear_age.saturating_add(1);
        if self.clear_age >= Self::CLEAR_MILLIS {
            self.spawn();
        }
        if self.clear_age >= RECENT_MILLIS && self.clear.take().is_some() {
            events(Event::Faded { bot: self.bot });
        }
    }
}
