//! The bot's turn: its key presses, spread over the time that its pace gives a piece.

use std::collections::VecDeque;
use std::time::Duration;

use pocketply_core::stacker::Key;

use super::well::Well;

#[derive(Debug, Default)]
pub(super) struct Pilot {
    /// Empty while the bot is thinking.
    keys: VecDeque<Key>,
    /// How much of this piece's time has gone, and when in it the last key was pressed.
    progress: f64,
    pressed_at: f64,
}

impl Pilot {
    /// `pace` is in pieces a second.
    pub(super) fn advance(&mut self, well: &mut Well, passed: Duration, pace: f64) {
        self.progress += passed.as_secs_f64() * pace;
        if self.keys.is_empty() {
            // Time lost to a long search is not made up for with a burst.
            self.progress = self.progress.min(1.0);
            self.pressed_at = self.progress;
            let keys = well.advice().and_then(|best| well.player.position().keys(best));
            self.keys.extend(keys.iter().flat_map(|keys| keys.iter()));
        }
        while let Some(&key) = self.keys.front() {
            let due = 1.0 - (1.0 - self.pressed_at) * (1.0 - 1.0 / self.keys.len() as f64);
            if self.progress < due {
                break;
            }
            self.pressed_at = due;
            self.keys.pop_front();
            match key {
                Key::Hold => _ = well.hold(),
                Key::Step(step) => _ = well.step(step),
                _ => {
                    well.drop_piece();
                    self.progress -= 1.0;
                }
            }
        }
    }
}
