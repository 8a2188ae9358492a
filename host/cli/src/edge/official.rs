//! Recognising Eternity II's own pieces, which are not ours to ship, and its five clues.

use pocketply_core::edge::rules::Tile;
use pocketply_core::edge::{Board, Puzzle};
use sha2::{Digest, Sha256};

use super::conventions::Numbering;

/// The start of the SHA-256 of the pieces' colours, in the default numbering, with each piece in its
/// least rotation and the pieces sorted.
const FINGERPRINT: u64 = 0x35e6_bf06_e30d_c2f1;

/// The colours' letters in the default numbering, in the order that [`ranked_colours`] gives.
const RANKED: &[u8; 22] = b"dcebfpthgoquijsnvmwrkl";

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

/// The colours in an order that depends only on how they meet on the pieces: not on their numbers,
/// nor on the order or rotation of the pieces.
///
/// Each round ranks a colour by its last rank, then by the ranks that follow it clockwise round each
/// of its pieces. Two rounds tell all the official colours apart.
fn ranked_colours(tiles: &[Tile]) -> Vec<u8> {
    let mut ranks: [usize; 26] = std::array::from_fn(|colour| colour.min(1));
    let mut company: [(usize, Vec<[usize; 3]>); 26] = Default::default();
    for _ in 0..2 {
        company = ranks.map(|rank| (rank, Vec::new()));
        for tile in tiles.iter().flat_map(|tile| (0..4).map(|turns| tile.turned(turns))) {
            let [colour, others @ ..] = tile.sides().map(usize::from);
            company[colour].1.push(others.map(|other| ranks[other]));
        }
        company.iter_mut().for_each(|(_, others)| others.sort_unstable());
        ranks = company.each_ref().map(|own| company.iter().filter(|&other| other < own).count());
    }
    let mut colours: Vec<u8> =
        (1..26).filter(|&colour| !company[usize::from(colour)].1.is_empty()).collect();
    colours.sort_by_key(|&colour| ranks[usize::from(colour)]);
    colours
}

/// The only numbering under which `tiles` could be the official set. The fingerprint has the last word.
pub(super) fn likely_numbering(tiles: &[Tile]) -> Numbering {
    let mut letters = [0; 26];
    letters[0] = b'a';
    for (colour, &letter) in ranked_colours(tiles).into_iter().zip(RANKED) {
        letters[usize::from(colour)] = letter;
    }
    Numbering::Own(letters)
}

/// Whether `board` holds some of the official clues, and nothing else.
pub(super) fn are_clues(board: &Board) -> bool {
    board.laid().next().is_some()
        && board
            .laid()
            .all(|(cell, tile)| CLUES.contains(&(cell.row(), cell.column(), tile.sides())))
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

#[cfg(test)]
mod tests {
    use pocketply_core::edge::{Recipe, Size};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn colours_rank_alike_under_any_numbering_order_and_rotation(
            seed: u64, numbers in Just(Vec::from_iter(1..=25u8)).prop_shuffle(),
        ) {
            let (puzzle, solution) = Recipe::new(Size::MAX).generate(seed).unwrap();
            let rename = |colour: u8| colour.checked_sub(1).map_or(0, |at| numbers[usize::from(at)]);
            let renamed = solution.laid().map(|(_, tile)| Tile::new(tile.sides().map(rename)).unwrap());
            prop_assert_eq!(
                ranked_colours(&Vec::from_iter(renamed)),
                Vec::from_iter(ranked_colours(puzzle.pieces()).into_iter().map(rename))
            );
        }
    }
}
