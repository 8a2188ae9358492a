//! Recognising Eternity II's own pieces, which are not ours to ship, and its five clues.

use pocketply_core::edge::{Board, Puzzle, Tile};
use sha2::{Digest, Sha256};

/// The start of the SHA-256 of the pieces' colours, in the default numbering, with each piece in its
/// least rotation and the pieces sorted.
const FINGERPRINT: u64 = 0x35e6_bf06_e30d_c2f1;

/// Row, column and colours as placed, the centre first.
const CLUES: [(usize, usize, [u8; 4]); 5] = [
    (8, 7, [8, 9, 9, 12]),
    (2, 2, [22, 11, 12, 13]),
    (2, 13, [22, 18, 22, 20]),
    (13, 2, [20, 9, 21, 12]),
    (13, 13, [16, 21, 15, 17]),
];

/// The same for any order of the pieces and any rotation of each.
pub(super) fn multiset(tiles: &[Tile]) -> Vec<[u8; 4]> {
    let mut pieces: Vec<_> = tiles.iter().map(|tile| tile.canonical().sides()).collect();
    pieces.sort_unstable();
    pieces
}

/// Tells one set of pieces from another.
pub(super) fn fingerprint(tiles: &[Tile]) -> u64 {
    let digest = Sha256::digest(multiset(tiles).as_flattened());
    digest[..8].iter().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

pub(super) fn is_official(tiles: &[Tile]) -> bool {
    fingerprint(tiles) == FINGERPRINT
}

/// Gives the official set all five clues if it has none, or just the centre. Returns whether it did.
pub(super) fn complete_clues(puzzle: &Puzzle, clues: &mut Board) -> bool {
    let size = puzzle.size();
    let all = CLUES
        .iter()
        .filter_map(|&(row, column, sides)| size.cell(row, column).zip(Tile::new(sides)));
    let lacks_them =
        is_official(puzzle.pieces()) && clues.laid().all(|clue| Some(clue) == all.clone().next());
    if lacks_them {
        all.for_each(|(cell, tile)| clues[cell] = tile);
    }
    lacks_them
}
