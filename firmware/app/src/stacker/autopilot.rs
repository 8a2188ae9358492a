//! The bot's control of the falling piece.
//!
//! It searches one move ahead of the screen, so that showing a move costs it no thinking time.

use core::mem::take;

use pocketply_core::stacker::{BagTracker, Key, Piece, Placement, Player, Position};

use super::Pace;
use super::well::Well;
use crate::activity::Tick;
use crate::link::{Finding, Job, Route};

pub struct Autopilot {
    pub well: Well,
    pub pace: Pace,
    /// The piece that the bot knows must follow the previews on the screen.
    pub deduced: Option<Piece>,
    next: Next,
    bag: BagTracker,
    showing: Option<Showing>,
    /// Since the last move began to be shown.
    age: u32,
    /// Garbage that the bot has not been told of. It is held back until the next search starts, so
    /// that no search's position changes under it.
    unseen: u32,
}

/// The move after the one being shown.
enum Next {
    Searching(Position),
    Planned(Route),
    None,
}

struct Showing {
    route: Route,
    keys_pressed: usize,
    /// Garbage that arrives after this move, and that the next search already counts on.
    garbage: u32,
}

impl Autopilot {
    pub fn new(seed: u64, pace: Pace) -> Self {
        let mut bag = BagTracker::new();
        let position = Player::new(seed).position().clone();
        bag.start_game(&position);
        bag.observe(&position, false);
        let (well, deduced, next) = (Well::new(seed), bag.deduced(), Next::Searching(position));
        Self { well, pace, deduced, next, bag, showing: None, age: 0, unseen: 0 }
    }

    pub fn receive(&mut self, rows: u32) {
        self.unseen = self.unseen.saturating_add(rows);
    }

    /// All the garbage on its way to the bot.
    pub fn incoming(&self) -> u32 {
        let promised = self.showing.as_ref().map_or(0, |showing| showing.garbage);
        self.well.player.position().incoming.saturating_add(promised).saturating_add(self.unseen)
    }

    /// Where the piece is going.
    pub fn target(&self) -> Option<Placement> {
        match (&self.showing, &self.next) {
            (Some(Showing { route, .. }), _) | (_, Next::Planned(route)) => Some(route.placement),
            _ => None,
        }
    }

    pub fn is_lost(&self) -> bool {
        self.showing.is_none() && matches!(self.next, Next::None)
    }

    /// Returns the rows of garbage sent.
    pub fn update(&mut self, tick: &mut Tick<'_, '_>) -> u32 {
        self.well.animate(tick);
        self.age = self.age.saturating_add(tick.elapsed);
        self.think(tick);
        if self.showing.is_none() && self.well.falling.is_some() && self.age >= self.pace.millis() {
            self.begin_move(tick);
        }
        self.press_keys(tick)
    }

    fn think(&mut self, tick: &mut Tick<'_, '_>) {
        if let Next::Searching(position) = &self.next
            && let Some((Finding::Route(route), _)) =
                tick.ask(|| Job::Stacker(position.clone(), self.bag.clone()))
        {
            self.next = route.map_or(Next::None, Next::Planned);
        }
    }

    fn begin_move(&mut self, tick: &mut Tick<'_, '_>) {
        let Next::Planned(route) = &self.next else { return };
        let showing =
            Showing { route: route.clone(), keys_pressed: 0, garbage: take(&mut self.unseen) };
        let mut ahead = self.well.player.clone();
        let turn = ahead.play(route.placement).expect("the search gives only legal moves");
        ahead.receive(showing.garbage);
        self.bag.observe(ahead.position(), true);
        self.next = match turn.top_out {
            None => Next::Searching(ahead.position().clone()),
            Some(_) => Next::None,
        };
        // Carrying over a late tick's excess keeps the pace exact.
        self.age = (self.age - self.pace.millis()).min(tick.elapsed);
        self.showing = Some(showing);
        self.think(tick);
    }

    /// Spreads the presses over the first half of the move's time.
    fn press_keys(&mut self, tick: &mut Tick<'_, '_>) -> u32 {
        let Some(showing) = &mut self.showing else { return 0 };
        let (keys, millis) = (&showing.route.keys, self.pace.millis() / 2);
        while let Some(&key) = keys.get(showing.keys_pressed)
            && self.age * keys.len() as u32 >= millis * (showing.keys_pressed as u32 + 1)
        {
            match key {
                Key::Step(step) => tick.redraw |= self.well.step(step),
                Key::Hold => {
                    // The first hold deals a piece, which is the one that was deduced.
                    let deals = self.well.player.position().hold.is_none();
                    self.deduced = self.deduced.filter(|_| !deals);
                    tick.redraw |= self.well.hold();
                }
                _ => {}
            }
            showing.keys_pressed += 1;
        }
        let Some(shown) = self.showing.take_if(|_| self.age >= millis) else { return 0 };
        let sent = self.well.lock(tick, shown.route.placement, true);
        self.well.player.receive(shown.garbage);
        self.deduced = self.bag.deduced();
        sent
    }
}
