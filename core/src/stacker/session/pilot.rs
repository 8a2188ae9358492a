//! The bot's control of the falling piece.
//!
//! It shows its target for half of a piece's time, and presses its keys in the other half. As it
//! starts to press, the search of the next move starts, so that showing costs it no thinking time.

use super::well::{Events, Route, Well};
use super::{Player, TICK_MICROS};
use crate::stacker::rules::Packets;

#[derive(Clone, Debug)]
pub(super) struct Pilot {
    pub(super) well: Well,
    /// Microseconds a piece.
    pub(super) pace: u64,
    /// Microseconds since this half of the piece's time began.
    pub(super) age: u64,
    pub(super) moving: Option<Moving>,
}

/// A move whose keys are being pressed.
#[derive(Clone, Debug)]
pub(super) struct Moving {
    pub(super) steps_taken: u8,
    /// What arrives after this move. The next search counts on it, so later garbage has to wait.
    pub(super) garbage: u32,
    pub(super) next: Option<Route>,
}

impl Pilot {
    pub(super) fn new(well: Well) -> Self {
        Self { well, pace: 1_000_000, age: 0, moving: None }
    }

    /// The player as it will be once the move being shown is over.
    pub(super) fn ahead(&self) -> Player {
        let mut player = self.well.player.clone();
        if let (Some(moving), Some(route)) = (&self.moving, &self.well.route) {
            player.lock(route.placement);
            player.receive(moving.garbage);
        }
        player
    }

    /// Whether it has yet to hear what to do [`Self::ahead`].
    pub(super) fn is_waiting(&self) -> bool {
        self.moving.as_ref().map_or(&self.well.route, |moving| &moving.next).is_none()
    }

    pub(super) fn plan(&mut self, route: Route) {
        *self.moving.as_mut().map_or(&mut self.well.route, |moving| &mut moving.next) = Some(route);
    }

    /// Skips the rest of the time for which it shows its target.
    pub(super) fn hurry(&mut self) {
        if self.moving.is_none() {
            self.age = self.pace / 2;
        }
    }

    /// A millisecond passes. If the piece locks, returns the garbage sent.
    pub(super) fn tick(&mut self, events: Events<'_>) -> Option<Packets> {
        let (well, half) = (&mut self.well, self.pace / 2);
        self.age = self.age.saturating_add(TICK_MICROS);
        while let (Some(moving), Some(Route { steps, .. })) = (&mut self.moving, &well.route)
            && let Some(&step) = steps.get(usize::from(moving.steps_taken))
            && self.age.saturating_mul(steps.len() as u64 + 1)
                >= half.saturating_mul(u64::from(moving.steps_taken) + 1)
        {
            moving.steps_taken += 1;
            well.step(step, events);
        }
        let placement = well.route.as_ref().filter(|_| self.age >= half)?.placement;
        // The odd part of a tick keeps the pace exact. Time lost to a long search is not made up.
        self.age = (self.age - half) % TICK_MICROS;
        let Some(Moving { garbage, next, .. }) = self.moving.take() else {
            well.spawn();
            if placement.piece() != well.player.position.queue[0] {
                well.hold(events);
            }
            self.moving = Some(Moving { steps_taken: 0, garbage: well.withheld, next: None });
            return None;
        };
        let sent = well.lock(placement, events).packets;
        well.player.receive(garbage);
        (well.withheld, well.route) = (well.withheld - garbage, next);
        Some(sent)
    }
}
