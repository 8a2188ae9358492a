//! One player's field, with what a screen shows beyond the rules.

use pocketply_core::stacker::{
    BagTracker, Board, Falling, Lock, Paint, Piece, Placement, Player, Position, Step,
};

use super::thinker::Thinker;
use crate::stacker::engine::Thought;

pub(super) struct Well {
    pub(super) name: &'static str,
    pub(super) player: Player,
    pub(super) paint: Paint,
    /// `None` once the game is lost.
    pub(super) falling: Option<Falling>,
    /// The bot's plan for this turn, once it has one.
    pub(super) thought: Option<Thought>,
    /// The latest clear, and the count of pieces when it was made.
    pub(super) last_clear: Option<(Lock, u64)>,
    /// Attack that the opponent has not been given yet.
    pub(super) outgoing: Vec<u32>,
    /// This turn's position before any hold, which is what the bag and the bot must see.
    opening: Position,
    bag: BagTracker,
    /// Whether the bot is asked about each turn.
    advised: bool,
    thinker: Thinker,
}

impl Well {
    pub(super) fn new(name: &'static str, thinker: Thinker) -> Self {
        Self {
            name,
            player: Player::new(0),
            paint: Paint::new(&Board::EMPTY),
            falling: None,
            thought: None,
            last_clear: None,
            outgoing: Vec::new(),
            opening: Position::default(),
            bag: BagTracker::new(),
            advised: false,
            thinker,
        }
    }

    pub(super) fn start(&mut self, player: Player, advised: bool) {
        self.bag.start_game(player.position());
        self.paint = Paint::new(&player.position().board);
        (self.player, self.advised, self.last_clear) = (player, advised, None);
        self.outgoing.clear();
        self.open_turn();
    }

    pub(super) fn board(&self) -> &Board {
        &self.player.position().board
    }

    pub(super) fn is_advised(&self) -> bool {
        self.advised
    }

    pub(super) fn set_advised(&mut self, advised: bool) {
        (self.advised, self.thought) = (advised, None);
        if advised && self.player.top_out().is_none() {
            self.thinker.ask(&self.opening, &self.bag);
        } else {
            self.thinker.cancel();
        }
    }

    fn open_turn(&mut self) {
        self.opening = self.player.position().clone();
        // If the active piece is blocked this holds, and every legal move is of the other piece.
        self.falling = self.player.spawn();
        self.set_advised(self.advised);
    }

    /// Takes the bot's plan if it has come.
    pub(super) fn listen(&mut self) {
        self.thought = self.thinker.answer().or(self.thought.take());
    }

    /// The bot's move, unless a hold has ruled it out.
    pub(super) fn advice(&self) -> Option<Placement> {
        self.thought.as_ref()?.plan.best().filter(|&best| self.player.check(best).is_ok())
    }

    /// The piece that must come after those on show.
    pub(super) fn deduced(&self) -> Option<Piece> {
        // A first hold deals one more piece, which is the deduced one.
        let is_dealt = self.opening.hold.is_none() && self.player.position().hold.is_some();
        self.bag.deduced().filter(|_| self.advised && self.thinker.deduces && !is_dealt)
    }

    /// Whether the piece moved.
    pub(super) fn step(&mut self, step: Step) -> bool {
        let moved = self.falling.and_then(|falling| falling.step(self.board(), step));
        self.falling = moved.or(self.falling);
        moved.is_some()
    }

    /// Whether the hold was free.
    pub(super) fn hold(&mut self) -> bool {
        let swapped = self.player.hold();
        self.falling = swapped.or(self.falling);
        swapped.is_some()
    }

    /// Drops the piece, locks it and begins the next turn.
    pub(super) fn drop_piece(&mut self) {
        let Some(landing) = self.falling.map(|falling| falling.landing(self.board())) else {
            return;
        };
        // A piece that was stepped there from its spawn is always a legal move.
        let Ok(turn) = self.player.play(landing) else { return };
        self.paint.follow(&turn.lock, turn.risen, &self.player.position().board);
        if turn.lock.lines > 0 {
            self.last_clear = Some((turn.lock, self.player.totals().pieces));
        }
        self.outgoing.push(turn.sent);
        self.bag.observe(self.player.position(), true);
        self.open_turn();
    }
}
