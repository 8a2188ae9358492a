//! The rules, a cell at a time.

use super::grid::{CRACKED, EMPTY, Grid, Place, SOLID, State, neighbours, places};
use crate::drop7::rules::{Board, Column, Disc, End, Mode, Played, Position};

pub(super) const HARDCORE_RISE_BONUS: u32 = 17_000;
pub(super) const CLEAR_BONUS: u32 = 70_000;

/// What differs between the modes, their openings apart.
pub(crate) struct Rules {
    pub(crate) rise_bonus: u32,
    first_level: u8,
    shortest_level: u8,
    /// A deal is one of this many equally likely faces. Those above 7 are covers.
    pub(crate) faces: u8,
}

impl Rules {
    pub(crate) fn of(mode: Mode) -> Self {
        let (rise_bonus, first_level, shortest_level, faces) = match mode {
            Mode::Hardcore | Mode::Blitz => (HARDCORE_RISE_BONUS, 5, 5, 7),
            Mode::Normal => (7_000, 30, 5, 10),
            Mode::Classic => (7_000, 30, 1, 8),
        };
        Self { rise_bonus, first_level, shortest_level, faces }
    }

    /// Each level is a move shorter than the one before, down to the shortest.
    pub(crate) fn level_moves(&self, level: u32) -> u8 {
        (u32::from(self.first_level).saturating_sub(level - 1) as u8).max(self.shortest_level)
    }
}

/// Marks a cover that is revealed and has no number yet.
const UNDRAWN: u8 = 10;

/// ⌊7·k^2.5⌋ for each disc of wave k.
pub(super) fn wave_points(k: u8) -> u32 {
    (49 * u64::from(k).pow(5)).isqrt() as u32
}

impl Grid {
    /// Puts `code` in the lowest empty cell of `column`.
    pub(super) fn land(&mut self, column: usize, code: u8) {
        if let Some(row) = (0..7).rev().find(|&row| self.0[row][column] == EMPTY) {
            self.0[row][column] = code;
        }
    }

    fn pops(&self, place: Place) -> bool {
        self.number(place)
            .is_some_and(|n| n == self.row_run(place).len() || n == self.column_run(place).len())
    }

    /// Pops discs and hits covers, all judged on the grid as it stood. Returns how many popped.
    pub(super) fn pop(&mut self) -> u8 {
        let before = *self;
        let mut popping = [[false; 7]; 7];
        for (row, column) in places() {
            popping[row][column] = before.pops((row, column));
        }
        let pops = |&(row, column): &Place| popping[row][column];
        for place in places() {
            match (before.at(place), neighbours(place).filter(pops).count()) {
                _ if pops(&place) => self.set(place, EMPTY),
                (SOLID, 1) => self.set(place, CRACKED),
                (SOLID, 2..) | (CRACKED, 1..) => self.set(place, UNDRAWN),
                _ => {}
            }
        }
        places().filter(pops).count() as u8
    }

    /// The first revealed cover, in reading order, that still needs a number.
    pub(super) fn undrawn(&self) -> Option<Place> {
        places().find(|&place| self.at(place) == UNDRAWN)
    }

    /// Closes every column's gaps.
    pub(super) fn fall(&mut self) {
        let before = core::mem::replace(self, Self([[EMPTY; 7]; 7]));
        for column in 0..7 {
            for row in (0..7).rev().filter(|&row| before.0[row][column] != EMPTY) {
                self.land(column, before.0[row][column]);
            }
        }
    }

    pub(super) fn raise(&mut self) {
        self.0.rotate_left(1);
        self.0[6] = [SOLID; 7];
    }

    pub(super) fn is_empty(&self) -> bool {
        places().all(|place| self.at(place) == EMPTY)
    }

    pub(super) fn blocks_rise(&self) -> bool {
        (0..7).any(|column| !self.is_open(column))
    }

    pub(super) fn is_full(&self) -> bool {
        (0..7).all(|column| !self.is_open(column))
    }

    fn cascade(&mut self, played: &mut Played, draw: &mut dyn FnMut() -> u8) {
        while let popped @ 1.. = self.pop() {
            played.waves += 1;
            played.popped += popped;
            played.points += u32::from(popped) * wave_points(played.waves);
            while let Some(place) = self.undrawn() {
                self.set(place, draw());
                played.revealed += 1;
            }
            self.fall();
        }
        if self.is_empty() {
            played.cleared = true;
            played.points += CLEAR_BONUS;
        }
    }

    /// One move in an open column. There is a `rise_bonus` if this move is the last of its level.
    fn play(
        &mut self,
        column: usize,
        code: u8,
        rise_bonus: Option<u32>,
        draw: &mut dyn FnMut() -> u8,
    ) -> Played {
        let mut played = Played::default();
        self.land(column, code);
        self.cascade(&mut played, draw);
        if let Some(bonus) = rise_bonus {
            if self.blocks_rise() {
                played.end = Some(End::BlockedRise);
                return played;
            }
            self.raise();
            played.rose = true;
            played.points += bonus;
            self.cascade(&mut played, draw);
        }
        if self.is_full() {
            played.end = Some(End::FullBoard);
        }
        played
    }
}

impl State {
    /// One move in an open column: its points, and the state reached with `next` unchanged.
    pub(super) fn play(mut self, column: usize, draw: &mut dyn FnMut() -> u8) -> (u32, Self) {
        let rise_bonus = (self.rise == 1).then_some(Rules::of(self.mode).rise_bonus);
        let played = self.grid.play(column, self.next, rise_bonus, draw);
        self.rise -= 1;
        if played.rose {
            let rules = Rules::of(self.mode);
            // Levels that are all alike from here on are not told apart.
            self.level += u8::from(rules.level_moves(self.level.into()) > rules.shortest_level);
            self.rise = rules.level_moves(self.level.into());
        }
        self.over = played.end.is_some();
        (played.points, self)
    }
}

/// The twin of [`inspect::play`](crate::drop7::inspect::play).
pub fn play(
    position: &Position,
    column: Column,
    reveal: &mut dyn FnMut() -> Disc,
) -> Option<(u32, Position)> {
    let state = State::from_position(position);
    if state.over || !state.grid.is_open(column.index()) {
        return None;
    }
    let (points, state) = state.play(column.index(), &mut || reveal().number());
    Some((points, state.to_position()))
}

/// One move of any mode in an open column, dropping cell code `code`.
pub(crate) fn play_move(
    board: &Board,
    column: Column,
    code: u8,
    rise_bonus: Option<u32>,
    draw: &mut dyn FnMut() -> u8,
) -> (Board, Played) {
    let mut grid = Grid::from_board(board);
    let played = grid.play(column.index(), code, rise_bonus, draw);
    (grid.to_board(), played)
}

/// The board that `mode` opens with. Blitz takes a column and a number, each 1 to 7, for each try.
pub(crate) fn opening(mode: Mode, draw: &mut dyn FnMut() -> u8) -> Board {
    let mut grid = Grid([[EMPTY; 7]; 7]);
    if mode != Mode::Blitz {
        grid.raise();
        return grid.to_board();
    }
    for _ in 0..100 {
        if places().filter(|&place| grid.at(place) != EMPTY).count() < 10 {
            let (mut tried, column) = (grid, usize::from(draw()) - 1);
            tried.land(column, draw());
            if !places().any(|place| tried.pops(place)) {
                grid = tried;
            }
        }
    }
    grid.to_board()
}
