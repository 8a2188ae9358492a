//! The plain beam, which defines the fast one. It tries every piece in every rotation on a whole
//! board, counts everything afresh, and keeps a sorted list.

use rand_core::RngCore;

use crate::edge::rules::{Board, COLOURS, Cell, MAX_CELLS, Puzzle, Side, Size, Tile};
use crate::edge::search::{Credit, DOUBT, EDGE, Order, Potential, Settings, TRIES, luck_bits};
use crate::random::{SplitMix64, mix32};

/// The widest beam.
pub(crate) const WIDTH: usize = 5;

/// How a survivor follows from one of the layer before.
#[derive(Clone, Copy)]
struct Move {
    parent: u8,
    piece: u8,
    turns: u8,
}

/// The survivors of every layer, and the one board that is being looked at.
pub(crate) struct Beam {
    layers: [[Move; WIDTH]; MAX_CELLS],
    /// The cells to fill, in order.
    cells: heapless::Vec<Cell, MAX_CELLS>,
    /// The turned board, until the search ends.
    pub(crate) board: Board,
    used: [bool; MAX_CELLS],
}

/// Where `cell` goes when a board of `size` is turned clockwise.
pub(super) fn turned_cell(mut size: Size, mut cell: Cell, turns: u8) -> Cell {
    for _ in 0..turns % 4 {
        (cell, size) = (Cell::at(cell.column(), size.height() - 1 - cell.row()), size.turned(1));
    }
    cell
}

impl Beam {
    pub(crate) const EMPTY: Self = Self {
        layers: [[Move { parent: 0, piece: 0, turns: 0 }; _]; _],
        cells: heapless::Vec::new(),
        board: Board::empty(Size::UNSET),
        used: [false; _],
    };

    /// Leaves the best board in `self.board`, and returns its score and the work done.
    pub(crate) fn search(
        &mut self,
        puzzle: &Puzzle,
        settings: &Settings<'_>,
        seed: u64,
        max_work: u64,
    ) -> (u16, u64) {
        self.start(puzzle, settings);
        let is_scarce = |&(left, open): &(i32, i32)| left + open <= Potential::MAX_SIDES as i32;
        let potential =
            settings.potential.filter(|_| self.census(puzzle)[1..].iter().all(is_scarce));
        let settings = &Settings { potential, ..*settings };

        let (mut width, mut alive, mut work) = (settings.width.clamp(1, WIDTH), 1, 0);
        let mut rng = SplitMix64::new(seed);
        for depth in 0..self.cells.len() {
            if work + alive as u64 > max_work {
                width = width.min(settings.finish_width.max(1));
                alive = alive.min(width);
            }
            work += alive as u64;
            alive = self.next_layer(puzzle, settings, depth, alive, width, rng.next_u32());
        }

        let depth = self.cells.len();
        let mut mismatches_of = |survivor| {
            self.show(puzzle, depth, survivor);
            self.mismatches()
        };
        let best = (0..alive).map(|survivor| (mismatches_of(survivor), survivor)).min();
        let (mismatches, best) = best.unwrap_or_default();
        self.show(puzzle, depth, best);
        let turned = core::mem::replace(&mut self.board, Board::empty(puzzle.size()));
        for cell in puzzle.size().cells() {
            let tile = turned[turned_cell(puzzle.size(), cell, settings.turns)];
            self.board[cell] = tile.turned(4 - settings.turns % 4);
        }
        (puzzle.size().joins() - mismatches as u16, work)
    }

    /// Lays the clues on the turned board, and lists the other cells.
    #[inline(never)]
    fn start(&mut self, puzzle: &Puzzle, settings: &Settings<'_>) {
        self.board = Board::empty(puzzle.size().turned(settings.turns));
        self.used = [false; _];
        for (cell, clue) in puzzle.clues().laid() {
            self.board[turned_cell(puzzle.size(), cell, settings.turns)] =
                clue.turned(settings.turns);
            let is_clue = |&piece: &usize| puzzle.pieces()[piece].canonical() == clue.canonical();
            if let Some(piece) = (0..puzzle.pieces().len()).filter(is_clue).find(|&p| !self.used[p])
            {
                self.used[piece] = true;
            }
        }
        self.cells.clear();
        let size = self.board.size();
        let rows = match settings.order {
            Order::Rows => size.height(),
            Order::Comb(rows) => usize::from(rows),
        };
        let by_rows = size.cells().filter(|cell| cell.row() < rows);
        let by_columns = size.turned(1).cells().map(|cell| Cell::at(cell.column(), cell.row()));
        let cells = by_rows.chain(by_columns.filter(|cell| cell.row() >= rows));
        self.cells.extend(cells.filter(|&cell| self.board[cell] == Tile::EMPTY));
    }

    /// Ranks every child of every survivor, keeps the best, and returns how many those are.
    #[inline(never)]
    fn next_layer(
        &mut self,
        puzzle: &Puzzle,
        settings: &Settings<'_>,
        depth: usize,
        alive: usize,
        width: usize,
        key: u32,
    ) -> usize {
        let (cell, later) = (self.cells[depth], self.cells.len() - depth - 1);
        let potential = |beam: &Self| settings.potential.map_or(0, |it| beam.potential(puzzle, it));
        self.show(puzzle, 0, 0);
        let (potential_at_start, mismatches_at_start) = (potential(self), self.mismatches());

        // No child is credited with more potential than the leader's best child has gained.
        self.show(puzzle, depth, 0);
        let (before, mut cap) = (potential(self), i32::MIN);
        self.each_child(puzzle, cell, false, &mut |beam, _, _| {
            cap = cap.max(potential(beam) - before)
        });

        let mut best = heapless::Vec::<((i32, u32), Move), { WIDTH + 1 }>::new();
        for parent in 0..alive as u8 {
            self.show(puzzle, depth, parent.into());
            let before = potential(self);
            self.each_child(puzzle, cell, false, &mut |beam, piece, turns| {
                let child = Move { parent, piece, turns };
                let link = u32::from(parent) * 1024 + u32::from(piece) * 4 + u32::from(turns);
                let lot = mix32(link ^ key);
                let mut score = -EDGE * (beam.mismatches() - mismatches_at_start);
                score += beam.credit(settings, depth, child);
                if settings.potential.is_some() {
                    let gained = potential(beam).min(before + cap) - potential_at_start;
                    score += (gained * later.min(16) as i32).div_euclid(16);
                    score += (lot % (1 << luck_bits(depth))) as i32;
                }
                // The lookahead is slow, and can only lower a score.
                if best.len() == width && (score, lot) < best[width - 1].0 {
                    return;
                }
                let ahead = later.min(settings.lookahead.min(Settings::MAX_LOOKAHEAD).into());
                let reach = beam.reach(puzzle, depth + 1, ahead, &mut { TRIES });
                if reach < ahead {
                    score -= DOUBT[reach];
                }
                let place = best.partition_point(|kept| kept.0 > (score, lot));
                best.insert(place, ((score, lot), child)).ok();
                best.truncate(width);
            });
        }
        for (slot, (_, child)) in self.layers[depth].iter_mut().zip(&best) {
            *slot = *child;
        }
        best.len()
    }

    /// Puts on the board a survivor that has `depth` pieces.
    fn show(&mut self, puzzle: &Puzzle, depth: usize, mut survivor: usize) {
        for index in 0..self.cells.len() {
            let tile = core::mem::replace(&mut self.board[self.cells[index]], Tile::EMPTY);
            if tile == Tile::EMPTY {
                break;
            }
            // Identical pieces are used in order, so the last one in use is the one to free.
            let same = |&piece: &usize| puzzle.pieces()[piece].canonical() == tile.canonical();
            if let Some(piece) = (0..puzzle.pieces().len()).filter(|&p| self.used[p]).rfind(same) {
                self.used[piece] = false;
            }
        }
        for layer in (0..depth).rev() {
            let Move { parent, piece, turns } = self.layers[layer][survivor];
            self.board[self.cells[layer]] = puzzle.pieces()[usize::from(piece)].turned(turns);
            (self.used[usize::from(piece)], survivor) = (true, parent.into());
        }
    }

    /// Lays each legal placement at `cell` in turn, with `exact` only those that match every
    /// neighbour. Of placements that look alike only the first is tried.
    fn each_child(
        &mut self,
        puzzle: &Puzzle,
        cell: Cell,
        exact: bool,
        visit: &mut dyn FnMut(&mut Self, u8, u8),
    ) {
        let (pieces, size) = (puzzle.pieces(), self.board.size());
        let neighbours = Side::ALL.map(|side| size.neighbour(cell, side).map(|it| self.board[it]));
        let suits = |tile: Tile| {
            Side::ALL.into_iter().all(|side| match neighbours[side as usize] {
                None => tile.side(side) == 0,
                Some(other) if exact && other != Tile::EMPTY => {
                    tile.side(side) == other.side(side.opposite())
                }
                Some(_) => tile.side(side) != 0,
            })
        };
        for (index, piece) in pieces.iter().enumerate() {
            for turns in 0..4 {
                let tile = piece.turned(turns);
                if self.used[index]
                    || !suits(tile)
                    || (0..turns).any(|fewer| piece.turned(fewer) == tile)
                    || (0..index)
                        .any(|p| !self.used[p] && pieces[p].canonical() == tile.canonical())
                {
                    continue;
                }
                (self.board[cell], self.used[index]) = (tile, true);
                visit(self, index as u8, turns);
                (self.board[cell], self.used[index]) = (Tile::EMPTY, false);
            }
        }
    }

    /// How many cells from `depth` on, up to `most`, can be filled with no mismatch.
    fn reach(&mut self, puzzle: &Puzzle, depth: usize, most: usize, tries: &mut u32) -> usize {
        let mut best = 0;
        if most > 0 {
            self.each_child(puzzle, self.cells[depth], true, &mut |beam, _, _| {
                if most == 1 {
                    best = 1;
                } else if best < most && *tries > 0 {
                    *tries -= 1;
                    best = best.max(1 + beam.reach(puzzle, depth + 1, most - 1, tries));
                }
            });
        }
        best
    }

    fn mismatches(&self) -> i32 {
        let at = |cell, side| i32::from(self.board.mismatches(cell, side));
        self.board.laid().map(|(cell, _)| at(cell, Side::Right) + at(cell, Side::Down)).sum()
    }

    /// For each colour, its sides on unused pieces, and those on the board that face an empty cell.
    fn census(&self, puzzle: &Puzzle) -> [(i32, i32); COLOURS] {
        let mut census = [(0, 0); COLOURS];
        for (piece, _) in puzzle.pieces().iter().zip(&self.used).filter(|(_, used)| !**used) {
            piece.sides().into_iter().for_each(|colour| census[usize::from(colour)].0 += 1);
        }
        for (cell, tile) in self.board.laid() {
            for side in Side::ALL {
                let other = self.board.size().neighbour(cell, side);
                if other.is_some_and(|other| self.board[other] == Tile::EMPTY) {
                    census[usize::from(tile.side(side))].1 += 1;
                }
            }
        }
        census
    }

    /// What would be lost, less what would be gained, if every count went to zero.
    fn potential(&self, puzzle: &Puzzle, table: &Potential) -> i32 {
        let loss = |count: i32| i32::from(table.loss[count as usize]);
        let gain = |count: i32| i32::from(table.gain[usize::from(count as u8)]);
        let of_colour = |&(left, open): &(i32, i32)| {
            let spare = left - open;
            (1..=left).map(loss).sum::<i32>() - (1..=spare).map(gain).sum::<i32>()
                + (spare + 1..=0).map(gain).sum::<i32>()
        };
        self.census(puzzle)[1..].iter().map(of_colour).sum()
    }

    /// What the prior gives the path that ends with `last`.
    fn credit(&self, settings: &Settings<'_>, depth: usize, mut last: Move) -> i32 {
        let Some(prior) = settings.prior else { return 0 };
        let mut credit = 0;
        for layer in (0..=depth).rev() {
            let cell = turned_cell(self.board.size(), self.cells[layer], 4 - settings.turns % 4);
            credit += prior.unit * i32::from(prior.row(cell.row()).0[usize::from(last.piece)]);
            if layer == 0 || prior.credit == Credit::Latest {
                break;
            }
            last = self.layers[layer - 1][usize::from(last.parent)];
        }
        credit
    }
}
