//! A position as C holds it.

use core::ffi::{CStr, c_char};

use pocketply_core::drop7::rules::{Cell, Square};
use pocketply_core::drop7::{Board, Deal, Game, Mode, Position, Rise};

use crate::status::{Result, Status, given, one_of, status};

/// Drop7's rules.
#[repr(u8)]
pub enum Drop7Mode {
    /// Opens with a few discs, and rises every five moves.
    Blitz,
    /// Rises after 30 moves, then 29 and so on down to 5, and deals covers too.
    Normal,
    /// As Blitz, but opens with a row of covers.
    Hardcore,
    /// As Normal, with fewer covers, and levels down to one move.
    Classic,
}

/// What a player of Drop7 sees.
#[repr(C)]
pub struct Drop7Position {
    /// Rows from the top, each from the left: 0 is empty, 1 to 7 a disc, 8 a cover, 9 a cracked cover.
    pub cells: [u8; 49],
    /// What is dropped next: 1 to 7, or in Normal and Classic 8 for a cover.
    pub next: u8,
    /// The moves until the board rises, this one included.
    pub rise: u8,
    /// A `pocketply_drop7_mode`.
    pub mode: u8,
    /// From 1.
    pub level: u32,
}

pub(super) const MODES: [Mode; 4] = [Mode::Blitz, Mode::Normal, Mode::Hardcore, Mode::Classic];

impl Drop7Position {
    pub(super) fn of<L>(game: &Game<L>) -> Self {
        Self {
            cells: cells_of(game.board()),
            next: game.next().map_or(0, Deal::code),
            rise: game.rise(),
            mode: MODES.iter().position(|&mode| mode == game.mode()).unwrap_or(0) as u8,
            level: game.level(),
        }
    }

    pub(super) fn checked(&self) -> Result<Position> {
        let mut board = Board::EMPTY;
        for (square, &code) in Square::all().zip(&self.cells) {
            board.set(square, Cell::from_code(code).ok_or(Status::BadBoard)?);
        }
        board.check_grounded().map_err(|_| Status::BadBoard)?;
        let rise = Rise::in_level(one_of(&MODES, self.mode)?, self.level, self.rise);
        let parts = Deal::from_code(self.next).zip(rise);
        parts.and_then(|(next, rise)| Position::dealt(board, next, rise)).ok_or(Status::BadValue)
    }
}

fn cells_of(board: &Board) -> [u8; 49] {
    let mut cells = [0; 49];
    Square::all().zip(&mut cells).for_each(|(square, cell)| *cell = board.cell(square).code());
    cells
}

/// Sets the cells of `position` from 49 digits, in the order of its cells.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pocketply_drop7_parse_board(
    text: *const c_char,
    position: Option<&mut Drop7Position>,
) -> Status {
    status(|| {
        let position = given(position.filter(|_| !text.is_null()))?;
        // SAFETY: the caller gives a C string.
        let text = unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| Status::BadBoard)?;
        position.cells = cells_of(&text.parse().map_err(|_| Status::BadBoard)?);
        Ok(Status::Ok)
    })
}
