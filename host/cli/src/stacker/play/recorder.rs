//! The record of a game in real time, saved as it grows.

use std::path::Path;
use std::time::{Duration, Instant};

use pocketply_core::stacker::session::{Event, Well};
use pocketply_core::stacker::{Position, Rules, Session};

use crate::kit::error::Result;
use crate::kit::files::{Destination, Force};
use crate::kit::output::{grouped, note};
use crate::stacker::record::{MAX_MOVES, Record};

const SAVE_EVERY: Duration = Duration::from_secs(1);

pub(super) struct Recorder {
    pub(super) record: Record,
    file: Destination,
    /// When it was last saved, and with how many moves.
    saved: (Instant, usize),
    /// The person's position and the bot's, as each was before any hold of this turn.
    turns: [Option<Position>; 2],
}

impl Recorder {
    pub(super) fn open(path: &Path, force: Force, rules: &Rules) -> Result<Self> {
        let file = Destination::claim(path, force, |_| Ok(false))?;
        Ok(Self {
            record: Record::new(rules),
            file,
            saved: (Instant::now(), 0),
            turns: [None, None],
        })
    }

    /// Lets `act` change the session of `game`, in which each side may lock at most one piece.
    pub(super) fn watch(
        &mut self,
        game: u64,
        session: &mut Session,
        act: impl FnOnce(&mut Session, &mut dyn FnMut(Event)),
    ) {
        for (turn, well) in self.turns.iter_mut().zip([session.person(), session.bot()]) {
            let Some(player) = well.map(Well::player) else { continue };
            // With no previews, a hold gives a piece that the turn's start did not show.
            let active = player.position().queue[0];
            match turn {
                Some(turn)
                    if !player.can_hold() && turn.playable().any(|piece| piece == active) =>
                {
                    turn.incoming = player.position().incoming;
                }
                _ => *turn = Some(player.position().clone()),
            }
        }
        act(session, &mut |event| {
            if let Event::Locked { bot, turn } = event
                && let Some(position) = self.turns[usize::from(bot)].take()
            {
                self.record.add(
                    game,
                    if bot { "bot" } else { "you" },
                    &position,
                    turn.lock.placement,
                );
            }
        });
    }

    /// Forgets the turns of a game that has been left.
    pub(super) fn start_game(&mut self) {
        self.turns = [None, None];
    }

    pub(super) fn save_if_due(&mut self) -> Result {
        if self.saved.0.elapsed() < SAVE_EVERY { Ok(()) } else { self.save() }
    }

    pub(super) fn close(mut self) -> Result {
        if self.record.is_full() {
            note!("{} holds only the first {} moves", self.file.name(), grouped(MAX_MOVES));
        }
        self.save()
    }

    fn save(&mut self) -> Result {
        let (_, moves) = std::mem::replace(&mut self.saved, (Instant::now(), self.record.moves()));
        if moves == self.record.moves() { Ok(()) } else { self.file.write(self.record.bytes()) }
    }
}
