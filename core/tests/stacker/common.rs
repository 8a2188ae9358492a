//! What the stacker's tests share.

use pocketply_core::stacker::rules::Rule;
use pocketply_core::stacker::{Board, Piece, Position, Queue, Rules};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub fn position(board: &str, queue: &str) -> Position {
    Position::new(board.parse().unwrap(), queue.parse().unwrap())
}

pub fn any_piece() -> impl Strategy<Value = Piece> {
    prop::sample::select(Piece::ALL.to_vec())
}

/// Sparse to solid, up to `rows` high, full rows included.
pub fn any_board(rows: usize) -> impl Strategy<Value = Board> {
    (prop::collection::vec(any::<[u8; 10]>(), 0..=rows), 20..=255u8).prop_map(|(rows, density)| {
        Board::from_fn(|x, y| rows.get(y as usize).is_some_and(|row| row[x as usize] <= density))
    })
}

pub fn any_position(rows: usize) -> impl Strategy<Value = Position> {
    let count = || prop_oneof![Just(0), 0..15u32, Just(u32::MAX)];
    let queue = prop_oneof![0..4usize, 0..=Queue::CAPACITY]
        .prop_flat_map(|len| prop::collection::vec(any_piece(), len));
    (any_board(rows), queue, prop::option::of(any_piece()), count(), any::<bool>(), count())
        .prop_map(|(board, queue, hold, combo, flag, incoming)| {
            let mut position = Position::new(board, Queue::from_slice(&queue).unwrap());
            (position.hold, position.combo) = (hold, combo);
            (position.back_to_back, position.incoming) = (flag, incoming);
            position
        })
}

/// A named rule set, perhaps with many changes, some to the ends of their ranges.
pub fn any_rules() -> impl Strategy<Value = Rules> {
    let value = prop_oneof![4 => 0..4u8, 1 => 19..22u8, 1 => Just(40)];
    let change = (prop::sample::select(Rule::ALL), prop::collection::vec(value, 1..3));
    (0..3usize, prop::collection::vec(change, 0..40)).prop_map(|(named, changes)| {
        let mut rules = *Rules::NAMED[named].1;
        changes.iter().for_each(|(rule, values)| _ = rule.set(&mut rules, values));
        rules
    })
}
