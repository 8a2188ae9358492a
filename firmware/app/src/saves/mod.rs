//! What outlives the power: records in a log on flash, which sequential-storage keeps whole
//! wherever the power is cut.
//!
//! A record is its version and then its contents. Version 1 has these:
//!
//! | Key | Contents, which are empty if there is no game to continue |
//! |---|---|
//! | 0 | [`Notes`] |
//! | 1 to 4 | Blitz, Normal, Hardcore and Classic: the columns played, and Drop7's saved session |
//! | 5, 6, 8 | Marathon, the match and the sprint: the rival, and the stacker's saved session |
//! | 7 | The adviser: 0, or else 1 and the editor's position; then Drop7's saved session |

mod guarded;
mod notes;
#[cfg(test)]
mod tests;

use embassy_futures::block_on;
use embedded_storage::nor_flash::NorFlash;
use pocketply_core::stacker;
use sequential_storage::Error;
use sequential_storage::cache::key_pointers::ArrayKeyPointers;
use sequential_storage::cache::page_states::CalculatedPageStates;
use sequential_storage::cache::{Cache, Uncached};
use sequential_storage::map::{MapConfig, MapStorage};

use self::guarded::Guarded;
pub use self::notes::Notes;

const VERSION: u8 = 1;
const MAX_RECORD: usize = 2 + stacker::Session::MAX_SAVED;
/// With the key, in whole words of any flash.
const BUFFER: usize = (1 + MAX_RECORD).next_multiple_of(32);

/// What the log adds to a record, and what the next may be longer by.
const OVERHEAD: usize = 24;
/// Six saves are a minute of the stacker: two pieces, one of them held, at the slowest fall.
const SAVES_AHEAD: usize = 6;

pub type Record = heapless::Vec<u8, MAX_RECORD>;

/// A record's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Notes = 0,
    Blitz = 1,
    Normal = 2,
    Hardcore = 3,
    Classic = 4,
    Marathon = 5,
    Versus = 6,
    Adviser = 7,
    Sprint = 8,
}

const SLOTS: usize = 9;

/// Whether a save may erase, which stops the whole chip for some 45 ms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Erasing {
    Allowed,
    Forbidden,
    /// Allowed, and done early if one of the next few saves would need it.
    Ahead,
}

/// The log, whatever its flash.
pub trait Store {
    /// Whether `slot` has any contents. It reads no flash.
    fn holds(&self, slot: Slot) -> bool;

    /// Empty if there are none.
    fn load(&mut self, slot: Slot) -> Record;

    /// Saves what `write` adds to a record, and says if that worked. If not, the old one stands.
    fn save(&mut self, slot: Slot, erasing: Erasing, write: &dyn Fn(&mut Record)) -> bool;
}

type Pointers = Cache<CalculatedPageStates, Uncached, ArrayKeyPointers<u8, SLOTS>, u8>;

pub struct Log<F: NorFlash> {
    map: MapStorage<u8, Guarded<F>, Pointers>,
    held: [bool; SLOTS],
}

impl<F: NorFlash> Log<F> {
    /// Takes all of `flash`. If that holds no log, it is wiped.
    ///
    /// # Panics
    /// If it has fewer than two sectors.
    #[inline(never)]
    pub fn open(flash: F) -> Self {
        let mut flash = Guarded::new(flash);
        flash.erase_strays();
        let (mut log, buffer, key) = (Self::on(flash), &mut [0; BUFFER], Slot::Notes as u8);
        // Every log begins with its notes, so without them this is another program's flash.
        let notes = block_on(log.map.fetch_item::<&[u8]>(buffer, &key));
        if !matches!(notes, Ok(Some(_)) | Err(Error::Storage { .. })) {
            // Afresh, because `erase_all` would leave the pointers as they were.
            log = Self::on(log.map.destroy().0);
            // A flash that fails here fails each save too, and then quitting a game asks first.
            let _ = block_on(log.map.erase_all())
                .and_then(|()| block_on(log.map.store_item(buffer, &key, &VERSION)));
        }
        log.held = core::array::from_fn(|key| !log.fetch(key as u8, buffer).is_empty());
        log
    }

    fn on(flash: Guarded<F>) -> Self {
        let bytes = flash.inner.capacity();
        let states = CalculatedPageStates::new(bytes / F::ERASE_SIZE);
        let pointers = Cache::new(states, Uncached, ArrayKeyPointers::new());
        let map = MapStorage::new(flash, MapConfig::new(0..bytes as u32), pointers);
        Self { map, held: [false; SLOTS] }
    }

    fn fetch<'a>(&mut self, key: u8, buffer: &'a mut [u8; BUFFER]) -> &'a [u8] {
        self.map.flash().erasing = Erasing::Allowed;
        match block_on(self.map.fetch_item::<&[u8]>(buffer, &key)) {
            Ok(Some([VERSION, contents @ ..])) => contents,
            _ => &[],
        }
    }

    /// Whether anything has been erased since the last call.
    pub fn take_erased(&mut self) -> bool {
        core::mem::take(&mut self.map.flash().has_erased)
    }

    pub fn flash(&mut self) -> &mut F {
        &mut self.map.flash().inner
    }
}

impl<F: NorFlash> Store for Log<F> {
    fn holds(&self, slot: Slot) -> bool {
        self.held[slot as usize]
    }

    #[inline(never)]
    fn load(&mut self, slot: Slot) -> Record {
        let buffer = &mut [0; BUFFER];
        let contents = if self.holds(slot) { self.fetch(slot as u8, buffer) } else { &[] };
        Record::from_slice(contents).unwrap_or_default()
    }

    #[inline(never)] // So that its buffers are not on the stack while a picture is drawn.
    fn save(&mut self, slot: Slot, erasing: Erasing, write: &dyn Fn(&mut Record)) -> bool {
        let mut record = Record::from_iter([VERSION]);
        write(&mut record);
        let has_contents = record.len() > 1;
        if !has_contents && !self.holds(slot) {
            return true;
        }
        self.map.flash().erasing = erasing;
        let (buffer, key) = (&mut [0; BUFFER], slot as u8);
        let mut store = |map: &mut MapStorage<_, _, _>| {
            block_on(map.store_item(buffer, &key, &record.as_slice()))
        };
        let mut stored = store(&mut self.map);
        let (sector, room) = self.map.flash().place();
        // The log erases as it moves to the next sector, so filling this one brings that on.
        if erasing == Erasing::Ahead && room < SAVES_AHEAD * (record.len() + OVERHEAD) {
            while stored.is_ok() && self.map.flash().place().0 == sector {
                stored = store(&mut self.map);
            }
        }
        if stored.is_ok() {
            self.held[slot as usize] = has_contents;
        }
        stored.is_ok()
    }
}
