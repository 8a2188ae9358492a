//! From a list's own numbers to colours that have letters, with 0 for grey.

use std::collections::BTreeSet;

use pocketply_core::edge::Size;
use pocketply_core::edge::rules::Tile;

use crate::kit::error::{Result, bail};

const MOST: u32 = Tile::MAX_COLOUR as u32;

/// Grey is `given`, or else the number that lies on the pieces as a rim of one of `sizes` needs.
pub(super) fn read(
    pieces: &[[u32; 4]],
    given: Option<u32>,
    sizes: &[Size],
    notes: &mut Vec<String>,
) -> Result<Vec<[u8; 4]>> {
    let mut used: BTreeSet<u32> = pieces.as_flattened().iter().copied().collect();
    if used.len() > MOST as usize + 1 {
        bail!("{} colours are too many; the limit is {MOST} and grey", used.len() - 1);
    }
    let grey = match given {
        Some(grey @ 1..) if !used.contains(&grey) => {
            bail!("--grey is {grey}, but no side has that number")
        }
        Some(grey) => grey,
        None => infer_grey(pieces, &used, sizes, notes)?,
    };
    used.remove(&grey);
    if used.len() > MOST as usize {
        bail!("{} colours are too many; the limit is {MOST} and grey", used.len());
    }
    // Colours that count from 0 move up by one, to make room for grey.
    let shifted = |colour: u32| colour + u32::from(colour < grey && used.contains(&0));
    let taken: BTreeSet<u32> = used.iter().copied().map(shifted).collect();
    let free = (1..=MOST).filter(|colour| !taken.contains(colour));
    let moved: Vec<(u32, u32)> = taken.range(MOST + 1..).copied().zip(free).collect();
    if !moved.is_empty() {
        let numbers: Vec<String> = moved.iter().map(|(_, to)| to.to_string()).collect();
        notes.push(format!(
            "a URL has letters for colours 1 to {MOST}, so the others become {}",
            numbers.join(", ")
        ));
    }
    let narrow = |colour| {
        let colour = if colour == grey { 0 } else { shifted(colour) };
        moved.iter().find(|(from, _)| *from == colour).map_or(colour, |&(_, to)| to) as u8
    };
    Ok(pieces.iter().map(|piece| piece.map(narrow)).collect())
}

fn infer_grey(
    pieces: &[[u32; 4]],
    used: &BTreeSet<u32>,
    sizes: &[Size],
    notes: &mut Vec<String>,
) -> Result<u32> {
    let misfit = |grey: u32| sizes.iter().map(|&size| misfit(pieces, grey, size)).min();
    let fitting: Vec<u32> = used.iter().copied().filter(|&grey| misfit(grey) == Some(0)).collect();
    let grey = match fitting[..] {
        [0, .., other] => {
            notes.push(format!("grey is taken as 0, though --grey {other} would fit too"));
            0
        }
        [grey] => grey,
        [one, other, ..] => bail!("grey may be {one} or {other}; give --grey"),
        // The list will be refused. The nearer of the usual two gives the message that helps.
        [] => match used.last() {
            Some(&last) if misfit(last) < misfit(0) && misfit(last) <= Some(2) => last,
            _ => 0,
        },
    };
    if grey != 0 {
        notes.push(format!("read with --grey {grey}"));
    }
    Ok(grey)
}

/// How far the pieces' counts of `grey` sides are from the cells' counts of sides on the rim.
fn misfit(pieces: &[[u32; 4]], grey: u32, size: Size) -> u32 {
    let mut excess = [0i32; 5];
    for piece in pieces {
        excess[piece.iter().filter(|&&side| side == grey).count()] += 1;
    }
    for cell in size.cells() {
        let ends = |at: usize, len: usize| usize::from(at == 0) + usize::from(at + 1 == len);
        excess[ends(cell.row(), size.height()) + ends(cell.column(), size.width())] -= 1;
    }
    excess.into_iter().map(i32::unsigned_abs).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_numbers_that_could_be_grey_need_the_flag() {
        let (pieces, sizes) = ([[1, 1, 2, 2]; 4], [Size::new(2, 2).unwrap()]);
        let error = read(&pieces, None, &sizes, &mut Vec::new()).unwrap_err();
        assert_eq!(error.to_string(), "grey may be 1 or 2; give --grey");
        assert_eq!(read(&pieces, Some(2), &sizes, &mut Vec::new()).unwrap(), [[1, 1, 0, 0]; 4]);
        assert!(read(&pieces, Some(3), &sizes, &mut Vec::new()).is_err());
    }
}
