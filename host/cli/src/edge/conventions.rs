//! The side orders and colour numberings in which people write pieces.

use std::fmt;
use std::str::FromStr;

use pocketply_core::edge::rules::Tile;
use pocketply_core::edge::{Puzzle, Size};

use super::official;
use crate::kit::error::{Result, bail};

/// For each of a line's four numbers, its side: 0 is up, and the rest follow clockwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SideOrder([usize; 4]);

const LETTERS: [char; 4] = ['U', 'R', 'D', 'L'];

impl SideOrder {
    pub(super) const URDL: Self = Self([0, 1, 2, 3]);
    pub(super) const UDLR: Self = Self([0, 2, 3, 1]);
    /// Every other order gives the same pieces as one of these, turned.
    pub(super) const ALL: [Self; 6] = [
        Self::URDL,
        Self::UDLR,
        Self([0, 2, 1, 3]),
        Self([0, 3, 2, 1]),
        Self([0, 1, 3, 2]),
        Self([0, 3, 1, 2]),
    ];

    /// The colours of a line, clockwise from the top.
    pub(super) fn arrange(self, written: [u8; 4]) -> [u8; 4] {
        let mut sides = [0; 4];
        self.0.into_iter().zip(written).for_each(|(side, colour)| sides[side] = colour);
        sides
    }
}

impl FromStr for SideOrder {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let letters: Vec<char> =
            text.to_ascii_uppercase().chars().filter(|c| !matches!(c, ' ' | ',')).collect();
        let spelt_in = |names: [char; 4]| {
            let side = |letter| names.iter().position(|name| name == letter);
            let sides: [usize; 4] =
                letters.iter().map(side).collect::<Option<Vec<_>>>()?.try_into().ok()?;
            (0..4).all(|side| sides.contains(&side)).then_some(Self(sides))
        };
        (spelt_in(LETTERS).or_else(|| spelt_in(['N', 'E', 'S', 'W'])))
            .ok_or("expected each of U, R, D and L once, such as URDL or UDLR")
    }
}

impl fmt::Display for SideOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&side| LETTERS[side].fmt(f))
    }
}

/// A numbering of Eternity II's 22 colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Numbering {
    /// That of the board viewers, in which colours 1 to 5 lie along the frame
    Default,
    /// Joshua Blackwood's, also called marie
    #[value(alias = "marie")]
    Jblackwood,
    /// Jef Bucas's
    Jef,
    /// Any other: for each number, its letter in the default numbering
    #[value(skip)]
    Own([u8; 26]),
}

impl Numbering {
    pub(super) const ALL: [Self; 3] = [Self::Default, Self::Jblackwood, Self::Jef];

    /// The colours in the default numbering, unless this one lacks any of them.
    pub(super) fn translate(self, sides: [u8; 4]) -> Option<[u8; 4]> {
        let letters: &[u8] = match &self {
            Self::Own(letters) => letters,
            Self::Default => b"abcdefghijklmnopqrstuvwxyz",
            Self::Jblackwood => b"abglqejotchmrfkpudinsvw",
            Self::Jef => b"atojeqlgbupkfrmhcwvsnid",
        };
        let [up, right, down, left] =
            sides.map(|colour| letters.get(usize::from(colour))?.checked_sub(b'a'));
        Some([up?, right?, down?, left?])
    }
}

impl fmt::Display for Numbering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Default => "default",
            Self::Jblackwood => "jblackwood",
            Self::Jef => "jef",
            Self::Own(_) => "list's own",
        })
    }
}

/// The one of `orders` that is consistent, and the numbering unless `colours` gives it.
pub(super) fn infer(
    written: &[[u8; 4]],
    size: Size,
    orders: &[SideOrder],
    colours: Option<Numbering>,
) -> Result<(SideOrder, Numbering)> {
    let numberings = colours.map_or(Numbering::ALL.into(), |given| vec![given]);
    for &order in orders.iter().filter(|_| written.len() == Size::MAX.area()) {
        let is_official = |&&numbering: &&Numbering| {
            tiles(written, order, numbering).is_some_and(|tiles| official::is_official(&tiles))
        };
        if let Some(&numbering) = numberings.iter().find(is_official) {
            return Ok((order, numbering));
        }
        let as_written = tiles(written, order, Numbering::Default).filter(|_| colours.is_none());
        let own = as_written.map(|tiles| official::likely_numbering(&tiles));
        if let Some(&numbering) = own.iter().find(is_official) {
            return Ok((order, numbering));
        }
    }
    // In any other set the colours are mere labels, and only two orders are in use.
    let legal = |order| {
        tiles(written, order, Numbering::Default).filter(|tiles| Puzzle::new(size, tiles).is_ok())
    };
    let order = match (orders.len(), legal(SideOrder::URDL), legal(SideOrder::UDLR)) {
        (1, ..) | (_, _, None) => orders[0],
        (_, None, Some(_)) => SideOrder::UDLR,
        (_, Some(urdl), Some(udlr)) => match (frame_closes(&urdl), frame_closes(&udlr)) {
            (true, false) => SideOrder::URDL,
            (false, true) => SideOrder::UDLR,
            _ if official::multiset(&urdl) == official::multiset(&udlr) => SideOrder::URDL,
            _ => {
                bail!("the sides may be in either of two orders; give --sides URDL or --sides UDLR")
            }
        },
    };
    Ok((order, numberings[0]))
}

pub(super) fn tiles(
    written: &[[u8; 4]],
    order: SideOrder,
    numbering: Numbering,
) -> Option<Vec<Tile>> {
    written.iter().map(|&sides| Tile::new(numbering.translate(order.arrange(sides))?)).collect()
}

/// Whether each colour leaves frame pieces clockwise as often as it enters them, as in a solution.
fn frame_closes(tiles: &[Tile]) -> bool {
    let beside_grey = |offset: usize| {
        let sides = tiles.iter().flat_map(|tile| (0..4).map(|turns| tile.turned(turns).sides()));
        let mut colours: Vec<u8> =
            sides.filter(|sides| sides[0] == 0).map(|sides| sides[offset]).collect();
        colours.sort_unstable();
        colours
    };
    beside_grey(1) == beside_grey(3)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_official_piece_reads_alike_in_every_convention() {
        let read = |order: &str, numbering: Numbering, written| {
            numbering.translate(order.parse::<SideOrder>().unwrap().arrange(written))
        };
        assert_eq!(read("urdl", Numbering::Jblackwood, [1, 17, 0, 0]), Some([1, 3, 0, 0]));
        assert_eq!(read("U D L R", Numbering::Jblackwood, [1, 0, 0, 17]), Some([1, 3, 0, 0]));
        assert_eq!(read("SWNE", Numbering::Default, [0, 0, 1, 3]), Some([1, 3, 0, 0]));
        assert_eq!(read("URDL", Numbering::Jef, [0, 0, 1, 23]), None);
        assert!(
            ["URDD", "URD", "URDLU", "URSW"].iter().all(|text| text.parse::<SideOrder>().is_err())
        );
    }
}
