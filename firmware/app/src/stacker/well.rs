//! One player's field, with the piece in it and what is left to show of the last one.

use pocketply_core::stacker::{Falling, Lock, Paint, Placement, Player, Spin, Step};

use crate::Event;
use crate::activity::Tick;

pub const CLEAR_MS: u32 = 220;
const BANNER_MS: u32 = 1_300;

pub struct Well {
    pub player: Player,
    pub paint: Paint,
    /// None while rows are being cleared, and once the game is lost.
    pub falling: Option<Falling>,
    pub clearing: Option<Clearing>,
    /// A clear worth naming, and how long it has been shown.
    pub banner: Option<(Lock, u32)>,
}

/// Full rows on their way out.
pub struct Clearing {
    /// The cells before the piece locked.
    pub paint: Paint,
    pub lock: Lock,
    pub age: u32,
}

impl Well {
    pub fn new(seed: u64) -> Self {
        let mut player = Player::new(seed);
        let (paint, falling) = (Paint::new(&player.position().board), player.spawn());
        Self { player, paint, falling, clearing: None, banner: None }
    }

    pub fn is_lost(&self) -> bool {
        self.player.top_out().is_some()
    }

    /// Returns whether the piece moved.
    pub fn step(&mut self, step: Step) -> bool {
        let moved = self.falling.and_then(|piece| piece.step(&self.player.position().board, step));
        self.falling = moved.or(self.falling);
        moved.is_some()
    }

    /// Returns whether the hold could be used.
    pub fn hold(&mut self) -> bool {
        let swapped = self.player.hold();
        self.falling = swapped.or(self.falling);
        swapped.is_some()
    }

    /// Where the piece would lock.
    pub fn ghost(&self) -> Option<Placement> {
        self.falling.map(|piece| piece.landing(&self.player.position().board))
    }

    /// Plays a move, and returns the rows of garbage that it sends.
    pub fn lock(&mut self, tick: &mut Tick<'_, '_>, placement: Placement, bot: bool) -> u32 {
        let turn = self.player.play(placement).expect("steps and searches give only legal moves");
        let lock = turn.lock;
        (tick.log)(Event::Locked {
            bot,
            piece: placement.piece(),
            facing: placement.facing(),
            x: placement.x(),
            y: placement.y(),
            spin: placement.spin(),
            hold: lock.used_hold,
        });
        tick.redraw = true;
        if lock.lines > 0 {
            self.clearing = Some(Clearing { paint: self.paint.clone(), lock, age: 0 });
            if lock.attack > 0 || lock.combo > 0 || placement.spin() != Spin::None {
                self.banner = Some((lock, 0));
            }
        }
        self.paint.follow(&lock, turn.risen, &self.player.position().board);
        self.falling = if lock.lines > 0 { None } else { self.player.spawn() };
        turn.sent
    }

    /// Lets time pass for the clearing rows and the banner.
    pub fn animate(&mut self, tick: &mut Tick<'_, '_>) {
        if let Some(clearing) = &mut self.clearing {
            clearing.age += tick.elapsed;
            tick.redraw = true;
            if clearing.age >= CLEAR_MS {
                self.finish_clearing();
            }
        }
        if let Some((_, age)) = &mut self.banner {
            *age += tick.elapsed;
            if *age >= BANNER_MS {
                (self.banner, tick.redraw) = (None, true);
            }
        }
    }

    pub fn finish_clearing(&mut self) {
        if self.clearing.take().is_some() {
            self.falling = self.player.spawn();
        }
    }
}
