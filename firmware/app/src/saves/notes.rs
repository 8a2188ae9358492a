//! What is remembered beside the games.

use super::{Record, Slot, Store};
use crate::device::settings::Settings;
use crate::menu::Menu;
use crate::stacker::{LAST_FIRST_LEVEL, Rival};

/// The games that have a best score, in the order in which those are saved.
const SCORED: [Slot; 7] = {
    use Slot::*;
    [Blitz, Normal, Hardcore, Classic, Marathon, Versus, Sprint]
};

/// Saved as the menu's two bytes, the rival, eight bytes for each best score, the first level,
/// whether Drop7 has been taught, and the settings. A record that ends early has the defaults there.
#[derive(Clone, PartialEq)]
pub struct Notes {
    /// As it was when something was last opened.
    pub menu: Menu,
    pub rival: Rival,
    /// 0 for none.
    bests: [u64; SCORED.len()],
    pub first_level: u8,
    pub is_taught: bool,
    pub settings: Settings,
}

impl Default for Notes {
    fn default() -> Self {
        let (menu, rival, bests, settings) = Default::default();
        Self { menu, rival, bests, first_level: 1, is_taught: false, settings }
    }
}

impl Notes {
    /// `None` if the slot is no game's.
    pub fn best(&mut self, slot: Slot) -> Option<&mut u64> {
        SCORED.iter().position(|&it| it == slot).map(|index| &mut self.bests[index])
    }

    pub fn save(&self, to: &mut Record) {
        to.extend(self.menu.save());
        to.extend([self.rival.index() as u8]);
        to.extend(self.bests.into_iter().flat_map(u64::to_le_bytes));
        to.extend([self.first_level, self.is_taught.into()]);
        to.extend(self.settings.save());
    }

    #[inline(never)]
    pub fn load(store: &mut dyn Store) -> Self {
        let mut notes = Self::default();
        notes.restore(&store.load(Slot::Notes));
        notes
    }

    /// Takes as much as `bytes` hold.
    fn restore(&mut self, bytes: &[u8]) -> Option<()> {
        let (&[cursor, others, rival], mut rest) = bytes.split_first_chunk()?;
        self.menu = Menu::restore([cursor, others])?;
        self.rival = *Rival::ALL.get(usize::from(rival))?;
        for best in &mut self.bests {
            (*best, rest) =
                rest.split_first_chunk().map(|(it, rest)| (u64::from_le_bytes(*it), rest))?;
        }
        let (&[first_level, is_taught], settings) = rest.split_first_chunk()?;
        self.first_level = first_level.clamp(1, LAST_FIRST_LEVEL);
        (self.is_taught, self.settings) = (is_taught != 0, Settings::restore(settings)?);
        Some(())
    }
}
