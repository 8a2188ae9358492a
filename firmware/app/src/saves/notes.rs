//! What is remembered beside the games.

use super::{Record, Slot, Store};
use crate::menu::Menu;
use crate::stacker::Pace;

/// Saved as the menu's two bytes, the pace, and eight bytes for each best score, lowest first.
#[derive(Clone, PartialEq)]
pub struct Notes {
    /// As it was when something was last opened.
    pub menu: Menu,
    pub pace: Pace,
    /// By slot, from Blitz to the match.
    bests: [u64; 6],
}

impl Default for Notes {
    fn default() -> Self {
        Self { menu: Menu::default(), pace: Pace::STEADY, bests: [0; _] }
    }
}

impl Notes {
    /// `None` if the slot is no game's.
    pub fn best(&mut self, slot: Slot) -> Option<&mut u64> {
        self.bests.get_mut((slot as usize).checked_sub(Slot::Blitz as usize)?)
    }

    pub fn save(&self, to: &mut Record) {
        to.extend(self.menu.save());
        to.extend([self.pace.index() as u8]);
        to.extend(self.bests.into_iter().flat_map(u64::to_le_bytes));
    }

    #[inline(never)]
    pub fn load(store: &mut dyn Store) -> Self {
        Self::restore(&store.load(Slot::Notes)).unwrap_or_default()
    }

    fn restore(bytes: &[u8]) -> Option<Self> {
        let (&[cursor, others, pace], bests) = bytes.split_first_chunk()?;
        let bests: [[u8; 8]; 6] = bests.as_chunks().0.try_into().ok()?;
        Some(Self {
            menu: Menu::restore([cursor, others])?,
            pace: *Pace::ALL.get(usize::from(pace))?,
            bests: bests.map(u64::from_le_bytes),
        })
    }
}
