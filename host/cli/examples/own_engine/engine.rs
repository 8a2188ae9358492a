//! A leaf for each game, a gate and a benchmark. It needs no `std`, so a chip can run it too.

use pocketply_core::drop7::rules::{Cell, Square};
use pocketply_core::drop7::{Board, Column, Rise};
use pocketply_core::gate::{self, Benchmark, Case, Gate, Scale, Turn};
use pocketply_core::stacker;

/// Drop7's points to come: more with room, and most of all with room for the tallest column.
pub fn leaf(board: &Board, _: Rise) -> u32 {
    let room = Column::ALL.map(|column| 7 - u32::from(board.height(column)));
    1_000 * room.iter().sum::<u32>() + 5_000 * room.iter().min().unwrap_or(&0)
}

/// The same, cell by cell.
fn plain_leaf(board: &Board) -> u32 {
    let empty = Square::all().filter(|&square| board.cell(square) == Cell::Empty);
    let is_bare = |&row: &u8| empty.clone().filter(|square| square.elevation() == row).count() == 7;
    1_000 * empty.clone().count() as u32 + 5_000 * (1..=7).filter(is_bare).count() as u32
}

/// The stacker's worth of a board: low, and with no cell over a gap.
pub fn evaluation(&stacker::search::Leaf { board, .. }: &stacker::search::Leaf) -> i32 {
    let cells = (0..10).flat_map(|x| (1..board.roof()).map(move |y| (x, y)));
    let gaps = cells.filter(|&(x, y)| board.is_solid(x, y) && !board.is_solid(x, y - 1));
    -50 * board.roof() - 400 * gaps.count() as i32
}

pub const GATE: Gate = Gate::new("mine/leaf", "heights against cells", [4, 40, 4_000], |case| {
    let board = *gate::drop7_position(case).board();
    case.compare("the value", leaf(&board, Rise::ALL[0]).into(), plain_leaf(&board).into());
});

pub const BENCHMARK: Benchmark = Benchmark::new("mine/leaf", "leaf calls", |race| {
    let case = &mut Case::new("boards", Scale::Small, 0);
    let boards: [Board; 50] = core::array::from_fn(|_| *gate::drop7_position(case).board());
    let fast = &mut || Turn::over(&boards, |board| leaf(board, Rise::ALL[0]).into());
    race(fast, &mut || Turn::over(&boards, |board| plain_leaf(board).into()));
});
