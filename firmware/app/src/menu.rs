//! The first screen.

use pocketply_core::drop7::Disc;
use pocketply_core::drop7::rules::Cell;
use pocketply_core::stacker::Piece;

use crate::device::buttons::{Input, wrap};
use crate::paint::{Area, Font, Scene};
use crate::saves::Slot;
use crate::theme::{self, CAPTION, GOLD, INK, WELL};
use crate::{Button, GameKind, drop7, stacker};

#[derive(Clone, Copy)]
pub enum Entry {
    Game(GameKind),
    Adviser,
    Eternity,
    Settings,
    SelfTest,
    Usb,
}

impl Entry {
    /// Where its game is saved.
    pub fn slot(self) -> Option<Slot> {
        match self {
            Self::Game(GameKind::Blitz) => Some(Slot::Blitz),
            Self::Game(GameKind::Normal) => Some(Slot::Normal),
            Self::Game(GameKind::Hardcore) => Some(Slot::Hardcore),
            Self::Game(GameKind::Classic) => Some(Slot::Classic),
            Self::Game(GameKind::Stacker) => Some(Slot::Marathon),
            Self::Game(GameKind::Sprint) => Some(Slot::Sprint),
            Self::Game(GameKind::Versus) => Some(Slot::Versus),
            Self::Adviser => Some(Slot::Adviser),
            _ => None,
        }
    }
}

/// What it opens, its name and a few words about it.
type Row = (Entry, &'static str, &'static str);

const ENTRIES: [Row; 11] = [
    (Entry::Game(GameKind::Blitz), "Blitz", "Play with a rise every five drops"),
    (Entry::Game(GameKind::Normal), "Normal", "Play with slower rises"),
    (Entry::Adviser, "Adviser", "Get help with a game elsewhere"),
    (Entry::Game(GameKind::Stacker), "Marathon", "Play, faster every ten lines"),
    (Entry::Game(GameKind::Sprint), "Sprint", "Clear 40 lines against the clock"),
    (Entry::Game(GameKind::Watch), "Watch the bot", "See it plan and deduce"),
    (Entry::Game(GameKind::Versus), "Face the bot", "Play a match at your level"),
    (Entry::Eternity, "Eternity II", "Watch a puzzle being built"),
    (Entry::Settings, "Settings", "Set sound, light and buttons"),
    (Entry::SelfTest, "Self-test", "Check the screen and the chip"),
    (Entry::Usb, "USB", "Watch it answer a computer"),
];

/// The benchmark's rules, which lie to the left and right of the first entries.
const OTHERS: [Row; 2] = [
    (Entry::Game(GameKind::Hardcore), "Hardcore", "Blitz from a row of grey discs"),
    (Entry::Game(GameKind::Classic), "Classic", "Normal with fewer grey discs"),
];

/// Each group's name and its entries.
const GROUPS: [(&str, core::ops::Range<usize>); 3] =
    [("DROP7", 0..3), ("STACKER", 3..7), ("MORE", 7..11)];

/// The number under which each of [`ENTRIES`] is saved, which stays as entries are added.
const NUMBERS: [u8; ENTRIES.len()] = [0, 1, 2, 3, 8, 4, 5, 9, 10, 6, 7];

const ROW: i32 = 20;
const LIST: Area = Area { top: 36, bottom: theme::FOOTER.top, ..Area::SCREEN };

#[derive(Clone, Default, PartialEq)]
pub struct Menu {
    cursor: usize,
    shows_other: [bool; OTHERS.len()],
}

impl Menu {
    pub fn entry(&self) -> Entry {
        self.row(self.cursor).0
    }

    /// The cursor, and a bit for each row that shows its other entry.
    pub fn save(&self) -> [u8; 2] {
        let [first, second] = self.shows_other.map(u8::from);
        [NUMBERS[self.cursor], first | second << 1]
    }

    pub fn restore([cursor, others]: [u8; 2]) -> Option<Self> {
        let cursor = NUMBERS.iter().position(|&number| number == cursor)?;
        Some(Self { cursor, shows_other: [1, 2].map(|bit| others & bit != 0) })
    }

    fn row(&self, index: usize) -> Row {
        if self.shows_other.get(index) == Some(&true) { OTHERS[index] } else { ENTRIES[index] }
    }

    /// Returns whether the entry was chosen.
    pub fn update(&mut self, input: Input) -> bool {
        self.cursor = wrap(self.cursor, input.along(), ENTRIES.len());
        if let Some(shows_other) = self.shows_other.get_mut(self.cursor) {
            *shows_other ^= input.across() != 0;
        }
        input.pressed(Button::A)
    }

    /// `is_saved` if the entry at the cursor has a game to continue.
    pub fn draw(&self, scene: &mut Scene, is_saved: bool) {
        let left = (240 - Font::Title.width("pocketply")) / 2;
        let end = scene.text(Font::Title.pen(INK), left, 7, "pocket");
        scene.text(Font::Title.pen(GOLD), end, 7, "ply");

        scene.clipped(LIST, |scene| self.draw_list(scene));
        let action = if is_saved { "Continue your game" } else { self.row(self.cursor).2 };
        theme::footer(scene, &[("A", action)]);
    }

    fn draw_list(&self, scene: &mut Scene) {
        // The last group shows its first row, and scrolls into view from there.
        let mut top = if GROUPS[2].1.contains(&self.cursor) { -21 } else { 39 };
        for (group, (name, entries)) in GROUPS.into_iter().enumerate() {
            let card = Area::new(6, top, 228, entries.len() as i32 * ROW + 4);
            scene.round(card, 7, theme::CARD);
            let middle = card.top + card.height() / 2;
            emblem(scene, group, 42, middle - 7);
            scene.text(CAPTION.centred(), 42, middle + 10, name);
            for (index, y) in entries.zip((top + 2..).step_by(ROW as usize)) {
                let row = Area::new(80, y, 152, ROW);
                let chosen = index == self.cursor;
                if chosen {
                    scene.round(row, 6, GOLD);
                }
                let pen = Font::Body.pen(if chosen { WELL } else { INK });
                scene.text(pen, row.left + 9, y + 4, self.row(index).1);
                if chosen && index < OTHERS.len() {
                    scene.label(Font::Small.pen(WELL), Area { left: row.right - 30, ..row }, "◀▶");
                }
            }
            top = card.bottom + 4;
        }
    }
}

/// A group's picture, centred on (`x`, `y`).
fn emblem(scene: &mut Scene, group: usize, x: i32, y: i32) {
    match group {
        0 => {
            drop7::view::draw_cell(scene, x - 24, y - 12, Cell::Disc(Disc::Seven));
            drop7::view::draw_cell(scene, x + 1, y - 12, Cell::Cracked);
        }
        1 => stacker::draw_piece(scene, Area::new(x, y, 0, 0), 12, Piece::T),
        _ => {
            let case = Area::new(x - 18, y - 9, 36, 20);
            scene.round(case, 5, theme::MUTED);
            scene.fill(Area::new(x - 7, y - 6, 14, 14), WELL);
            scene.fill(Area::new(x - 15, y, 6, 2), WELL);
            scene.fill(Area::new(x - 13, y - 2, 2, 6), WELL);
            scene.circle(Area::new(x + 9, y - 2, 6, 6), WELL);
        }
    }
}
