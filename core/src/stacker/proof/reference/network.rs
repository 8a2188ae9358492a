//! The network's inputs, and its sums.

use crate::stacker::learned::inputs::*;
use crate::stacker::learned::{Network, Outlook, Prospect};
use crate::stacker::rules::Piece;

/// The attack and the peril.
#[inline(never)]
pub(in crate::stacker) fn forecast(network: &Network<'_>, prospect: &Prospect) -> [i32; 2] {
    let weight = |at: usize| i32::from(i16::from_le_bytes(network.weights[at]));
    let mut sums = [0; 64];
    let add = &mut |row| {
        for (unit, sum) in sums.iter_mut().enumerate() {
            *sum += weight(64 * network.stored(row) + unit);
        }
    };
    select_board(prospect, add);
    select_counts(prospect, add);
    select_pieces(&prospect.outlook, add);

    let second = network.weights.len() - Network::HEAD;
    let mut units = [0; 98];
    for (unit, sum) in units.iter_mut().zip(sums) {
        *unit = i32::from(sum as i16).clamp(0, 4_095);
    }
    let dot = |units: &[i32], start: usize| -> i64 {
        (start..).zip(units).map(|(at, &unit)| i64::from(weight(at) * unit)).sum()
    };
    for unit in 0..32 {
        let bias = 512 * i64::from(weight(second + 64 * 32 + unit));
        let sum = (dot(&units[..64], second + 64 * unit) + bias) as i32;
        units[64 + unit] = sum.div_euclid(1_024).clamp(0, 16_383);
    }
    [units[96], units[97]] = [prospect.weighed.clamp(-12_000, 4_000).div_euclid(2), 512];
    [0, 1].map(|output| (dot(&units, second + 65 * 32 + 98 * output) as i32).div_euclid(512))
}

fn is_filled(prospect: &Prospect, x: i32, y: i32) -> bool {
    !(0..10).contains(&x) || y < 0 || y < 32 && prospect.columns[x as usize] >> y & 1 == 1
}

fn heights(prospect: &Prospect) -> [i32; 10] {
    core::array::from_fn(|x| {
        (0..32).rfind(|&y| is_filled(prospect, x as i32, y)).map_or(0, |y| y + 1)
    })
}

/// A number with a bit for each of `places` that passes `test`, the first lowest.
fn bits(places: core::ops::Range<i32>, test: impl Fn(i32) -> bool) -> usize {
    places.rev().fold(0, |bits, place| 2 * bits + usize::from(test(place)))
}

#[inline(never)]
fn select_board(prospect: &Prospect, add: &mut dyn FnMut(usize)) {
    let (filled, heights) = (|x, y| is_filled(prospect, x, y), heights(prospect));
    let is_hole = |x: i32, y| !filled(x, y) && y < heights[x as usize];
    let gaps = |y| (0..10).filter(|&x| !filled(x, y)).count();
    let (floor, roof) =
        (heights.into_iter().fold(99, i32::min), heights.into_iter().fold(0, i32::max));
    let garbage = usize::from(prospect.risen + prospect.pending);

    for (x, height) in (0..).zip(heights) {
        add(HEIGHT.row([x as usize, height as usize + garbage]));
        add(ABOVE_FLOOR.row([x as usize, (height - floor) as usize]));
        let [left, right] = [x - 1, x + 1].map(|x| bits(height..height + 4, |y| filled(x, y)));
        add(NOOK.row([left, right, gaps(height) - 1, (gaps(height + 1) <= 3).into()]));
        if let holes @ 1.. = bits(height - 6..height - 1, |y| is_hole(x, y)) {
            add(UNDER_TOP.row([x as usize, holes]));
        }
    }
    for (x, three) in heights.windows(3).enumerate() {
        let step = |at: usize| ((three[at + 1] - three[at]).clamp(-4, 4) + 4) as usize;
        add(STEPS.row([x, step(0), step(1)]));
    }
    for y in (0..roof).filter(|y| (-4..12).contains(&(y - floor))) {
        let holes = (0..10).filter(|&x| is_hole(x, y)).count();
        let runs = (0..10).filter(|&x| !filled(x, y) && filled(x - 1, y)).count();
        add(ROW.row([(y - floor + 4) as usize, gaps(y).max(1) - 1, holes, runs.max(1) - 1]));
    }
    for above in 0..2 {
        add(FLOOR_ROW.row([above as usize, bits(0..10, |x| filled(x, floor + above))]));
    }
    let holes = |y| bits(0..10, |x| is_hole(x, y));
    let tops = (0..roof).rev().filter(|&y| holes(y) != 0 && holes(y) != holes(y + 1));
    for (rank, top) in tops.take(4).enumerate() {
        let x = (0..10).take_while(|&x| !is_hole(x, top)).count();
        let above = (top..roof).filter(|&y| filled(x as i32, y)).count();
        let more = (0..top).rev().take_while(|&y| holes(y) == holes(top)).count();
        add(SHAFT.row([rank, x, above]));
        add(SHAFT_DEPTH.row([rank, more, above]));
    }
    let cells = (0..4).map(|y| 10 - gaps(y)).sum();
    add(CELLS.row([if roof <= 4 && garbage == 0 { cells } else { 41 }]));
    if prospect.garbage_rows > 0 {
        add(TO_GARBAGE.row([(floor - i32::from(prospect.garbage_rows)).max(0) as usize]));
    }
}

fn select_counts(prospect: &Prospect, add: &mut dyn FnMut(usize)) {
    add(SPARE.row([prospect.spare.map_or(7, |piece| piece as usize)]));
    add(COMBO.row([prospect.combo.into()]));
    add(CHAIN.row([prospect.chain.into()]));
    add(PENDING.row([prospect.pending.into()]));
    add(RISEN.row([prospect.risen.into()]));
    add(WEIGHED.row([(prospect.weighed + 8_192).max(0) as usize / 256]));
    let blind = usize::from(prospect.outlook.blind);
    if blind > 0 {
        add(PEAK.row([(blind - 1) / 3, usize::from(prospect.peak.max(6)) - 6]));
        add(SHIELD.row([blind, prospect.combo.into()]));
        add(ATTACK.row([prospect.attack.into()]));
    }
}

fn select_pieces(outlook: &Outlook, add: &mut dyn FnMut(usize)) {
    let before = |piece| outlook.next.iter().take_while(|&&it| it != piece).count();
    for (place, piece) in outlook.next.into_iter().enumerate().take(3) {
        add(NEXT.row([place, piece.map_or(7, |piece| piece as usize)]));
    }
    add(KNOWN.row([before(None)]));
    add(WAIT.row([0, before(Some(Piece::T))]));
    add(WAIT.row([1, before(Some(Piece::I))]));
    for piece in Piece::ALL.into_iter().filter(|&piece| outlook.bag.contains(piece)) {
        add(BAG.row([piece as usize, (before(None) >= 2).into()]));
    }
    add(BLIND.row([outlook.sees_garbage.into(), outlook.blind.into()]));
}
