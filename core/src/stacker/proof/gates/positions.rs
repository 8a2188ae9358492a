//! Random boards, positions and weights, made to reach the corners of the rules.

use crate::gate::Case;
use crate::stacker::learned::Network;
use crate::stacker::rules::{Board, Facing, Form, Piece, Position, Queue, Rule, Rules, Values};
use crate::stacker::search::{Theta, Weight};

/// Slots as rows from the bottom up: `.` is emptied, `#` is filled, and `^` is emptied to the sky.
const SLOTS: [&[&[u8]]; 6] = [
    &[b"#.#", b"...", b"#^^"],
    &[b"##.#", b"#..#", b"##.#", b"^^.#", b"  ##"],
    &[b"#..#", b"#..#", b"##.#", b"^^.#", b"  ##"],
    &[b"#.#", b"...", b"#.#", b"...", b"#^^"],
    &[b"#.###", b"#..##", b"#.^^^", b"..^^^", b"##"],
    &[b".", b".", b".", b".", b"^"],
];

/// A board with no full row: a stack of some height and density, often with a slot cut into it.
pub(super) fn board(case: &mut Case) -> Board {
    let kind = case.index % 8;
    let base = case.below([4, 6, 8, 10, 14, 18, 22, 30][kind as usize]);
    let (ruggedness, gaps) = (1 + case.below(6), [0, 0, 1, 2, 5, 9, 12][case.below(7) as usize]);
    let mut board = Board::EMPTY;
    for (x, column) in board.columns.iter_mut().enumerate() {
        // Keep the spawn open on most tall boards, or they would have no placements.
        let limit = if (3..7).contains(&x) { 17 + case.below(5) } else { 40 };
        let tower = if kind == 7 { case.below(12) } else { 0 };
        for y in 0..limit.min(base + tower + case.below(ruggedness)) {
            *column |= u64::from(gaps == 0 || case.below(16) >= gaps) << y;
        }
    }
    for _ in 0..case.below(3) {
        cut_slot(case, &mut board, base.min(17));
    }
    for y in 0..Board::HEIGHT {
        if (0..Board::WIDTH).all(|x| board.is_solid(x, y)) {
            board.columns[case.below(10) as usize] ^= 1 << y;
        }
    }
    board
}

fn cut_slot(case: &mut Case, board: &mut Board, top: u32) {
    let slot = SLOTS[case.below(SLOTS.len() as u32) as usize];
    let bottom = (top + case.below(3)).saturating_sub(slot.len() as u32);
    let (left, mirrored) = (case.below(10) as usize, case.below(2) == 0);
    for (y, row) in (bottom..).zip(slot) {
        for (x, cell) in (left..10).zip(*row) {
            let column = &mut board.columns[if mirrored { 9 - x } else { x }];
            match cell {
                b'#' => *column |= 1 << y,
                b'.' => *column &= !(1 << y),
                b'^' => *column &= (1 << y) - 1,
                _ => {}
            }
        }
    }
}

/// Any piece, with more than their share of the two that make hard clears.
pub(super) fn piece(case: &mut Case) -> Piece {
    let index = case.below(10) as usize;
    Piece::ALL.get(index).copied().unwrap_or(if index == 7 { Piece::I } else { Piece::T })
}

/// Rows that are full but for the cells of `piece`: a perfect clear, if it can get there.
fn mould(case: &mut Case, piece: Piece) -> Board {
    let offsets = piece.offsets(Facing::ALL[case.below(4) as usize]);
    let lowest = offsets.iter().map(|&(_, dy)| dy).min().unwrap_or(0);
    let left = 2 + case.below(6) as i8;
    let cells = offsets.map(|(dx, dy)| (i32::from(left + dx), i32::from(dy - lowest)));
    Board::from_fn(|x, y| cells.iter().any(|cell| cell.1 == y) && !cells.contains(&(x, y)))
}

/// Each named rule set in turn, and then one with a third of its rules drawn at random.
pub(super) fn rules(case: &mut Case) -> Rules {
    // Boards come round every 8 cases, and other choices every 3 or 4.
    let turn = case.index as usize % 5;
    let mut rules = *Rules::NAMED[turn % 3].1;
    for rule in if turn < 3 { &[] } else { Rule::ALL } {
        let (len, least, most) = match rule.form {
            Form::Switch => (1, 0, 1),
            Form::Choice(names) => (1, 0, names.len() as u8 - 1),
            Form::Number(least, most) => (1, least, most.min(least + 8)),
            Form::List { len, .. } => (len, 0, 6),
        };
        let values: Values =
            (0..len).map(|_| least + case.below((most - least + 1).into()) as u8).collect();
        if case.below(3) == 0 {
            _ = rule.set(&mut rules, &values);
        }
    }
    rules
}

/// A position with `pieces` in its queue.
pub(crate) fn position(case: &mut Case, pieces: u32) -> Position {
    let mut position = Position::new(board(case), Queue::EMPTY);
    for _ in 0..pieces {
        position.queue.push(piece(case)).ok();
    }
    if case.below(8) == 0 {
        position.board = mould(case, position.queue[0]);
    }
    position.hold = (case.below(4) > 0).then(|| piece(case));
    position.combo = case.below(26).saturating_sub(12);
    position.back_to_back = case.below(2) == 0;
    position.incoming = case.below(24).saturating_sub(12);
    (position.charge, position.garbage_rows) = (case.below(9), case.below(6) as u8);
    position.rules = rules(case);
    position
}

/// Rows of garbage that bring the spawn columns of `board` close to blocking a piece.
pub(super) fn tight_garbage(case: &mut Case, board: &Board) -> u32 {
    let spawn_columns = board.columns[3..7].iter().fold(0, |rows, column| rows | column);
    (18 + case.below(6)).saturating_sub(u64::BITS - spawn_columns.leading_zeros())
}

/// The shipped weights, each moved so that none is zero for long.
pub(super) fn theta(case: &mut Case) -> Theta {
    let mut theta = Theta::DEFAULT;
    for &weight in Weight::ALL {
        let moved = theta[weight] + case.below(61) as i32 - 30;
        // One that would leave its range stays as it was.
        theta.set(weight, moved.into()).ok();
    }
    theta
}

/// A network of random weights. Its first layer has 32 rows, which repeat.
pub(super) fn network(case: &mut Case) -> Network<'static> {
    static WEIGHTS: [[u8; 2]; 32 * Network::WIDTH + Network::HEAD] = {
        let (mut weights, mut at) = ([[0; 2]; _], 0);
        while at < weights.len() {
            // Large enough for units to reach both their limits.
            weights[at] = (crate::random::mix32(at as u32 + 1) as i16 >> 6).to_le_bytes();
            at += 1;
        }
        weights
    };
    Network { weights: &WEIGHTS, row_mask: 31, death_price: case.below(100) as u8 }
}
