//! The generator for sixteen low boards at once. A vector holds one column of each, in 16-bit lanes.
//!
//! Nearly every column has an overhang on one of the boards, so it works on whole facings and seldom
//! branches. It knows no spins.

use crate::simd::Vector;
use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::{Facing, Movement, Piece};

/// The highest roof. It leaves as many rows to turn in as a kernel's field does.
pub(super) const LOW_ROWS: u32 = 11;
/// Solid columns on each side. A cell or a kick is at most two columns from a centre.
const WALL: usize = 2;

/// Column x is at index x + [`WALL`].
type Padded<V> = [V; COLUMNS + 2 * WALL];

/// Evaluates `$body` with `$rows`, from -2 to 2, as a constant, so that its shifts are.
macro_rules! with_rows {
    ($value:expr, |$rows:ident| $body:expr) => {
        match $value {
            0 => with_rows!(@ $rows = 0, $body),
            1 => with_rows!(@ $rows = 1, $body),
            2 => with_rows!(@ $rows = 2, $body),
            -1 => with_rows!(@ $rows = -1, $body),
            _ => with_rows!(@ $rows = -2, $body),
        }
    };
    (@ $rows:ident = $value:literal, $body:expr) => {{
        let $rows: i8 = $value;
        $body
    }};
}

#[inline(always)]
fn raised<V: Vector>(column: V, rows: i8) -> V {
    if rows >= 0 { column.up16(rows as u32) } else { column.down16(-rows as u32) }
}

/// The index of the column `dx` from the first.
#[inline(always)]
fn start(dx: i8) -> usize {
    WALL.wrapping_add_signed(dx.into()).min(2 * WALL)
}

/// Room for the flood. Its walls are never written.
pub(super) struct LowFlood<V> {
    /// For each facing, the centres at which the piece overlaps nothing.
    fits: [Padded<V>; 4],
    reached: [Padded<V>; 4],
}

impl<V: Vector> LowFlood<V> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { fits: [[V::zero(); _]; 4], reached: [[V::zero(); _]; 4] }
    }

    /// The placements of `piece`, summed over the boards that `in_use` masks.
    #[inline(always)]
    pub(super) fn count(
        &mut self,
        boards: &[V; COLUMNS],
        in_use: V,
        piece: Piece,
        movement: Movement,
    ) -> u32 {
        let is_open = self.step_from_sky(boards, piece);
        if piece != Piece::O && is_open != [false; 4] {
            self.turn(piece, movement, is_open);
        }
        let ones = V::new([[0u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]);
        // A byte gains at most 4 a column, because landings are two rows apart.
        let (nibbles, mut bytes) = (V::bytes(15) & in_use, V::zero());
        for (fits, reached) in self.fits.iter().zip(&self.reached).take(piece.shapes()) {
            for at in WALL..WALL + COLUMNS {
                let resting = reached[at] & !fits[at].up16(1);
                let (low, high) = (resting & nibbles, resting.down16(4) & nibbles);
                bytes = bytes.plus8(ones.look_up8(low)).plus8(ones.look_up8(high));
            }
        }
        bytes.sums8().sum()
    }

    /// Fills the canonical facings, with no turn. Returns which have centres left to reach.
    #[inline(always)]
    fn step_from_sky(&mut self, boards: &[V; COLUMNS], piece: Piece) -> [bool; 4] {
        let (mut empty, mut sky): (Padded<V>, Padded<V>) = ([V::zero(); _], [V::zero(); _]);
        for (x, &column) in boards.iter().enumerate() {
            let mut under = column;
            for rows in [1, 2, 4, 8] {
                under = under | under.down16(rows);
            }
            (empty[x + WALL], sky[x + WALL]) = (!column, !under);
        }
        let mut is_open = [false; 4];
        for &facing in &Facing::ALL[..piece.shapes()] {
            let f = facing as usize;
            for (cells, centres) in [(&empty, &mut self.fits[f]), (&sky, &mut self.reached[f])] {
                let mut fitting = [V::zero(); COLUMNS];
                fitting.copy_from_slice(&cells[WALL..][..COLUMNS]);
                for &(dx, dy) in &piece.offsets(facing)[1..] {
                    let cells = &cells[start(dx)..][..COLUMNS];
                    with_rows!(dy, |dy| for x in 0..COLUMNS {
                        fitting[x] = fitting[x] & raised(cells[x], -dy);
                    });
                }
                centres[WALL..][..COLUMNS].copy_from_slice(&fitting);
            }
            is_open[f] = slide(&mut self.reached[f], &self.fits[f]);
        }
        is_open
    }

    /// Turns and steps until that reaches nothing more.
    #[inline(always)]
    fn turn(&mut self, piece: Piece, movement: Movement, mut is_open: [bool; 4]) {
        let repeats = &Facing::ALL[piece.shapes()..];
        for &facing in repeats {
            let (f, (canonical, (dx, dy))) = (facing as usize, piece.canonical(facing));
            is_open[f] = is_open[canonical as usize];
            for planes in [&mut self.fits, &mut self.reached] {
                for x in 0..COLUMNS {
                    planes[f][WALL + x] = raised(planes[canonical as usize][start(dx) + x], -dy);
                }
            }
        }
        // Whether a facing has centres from which it has yet to turn.
        let mut is_new = [true; 4];
        for from in Facing::ALL.into_iter().cycle() {
            if is_new == [false; 4] {
                break;
            } else if !core::mem::take(&mut is_new[from as usize]) {
                continue;
            }
            for &rotation in movement.rotations() {
                let to = from.after(rotation) as usize;
                if is_open[to]
                    && self.kick(from as usize, to, movement.shifts(piece, from, rotation))
                {
                    (is_open[to], is_new[to]) =
                        (slide(&mut self.reached[to], &self.fits[to]), true);
                }
            }
        }
        for &facing in repeats {
            let (f, (canonical, (dx, dy))) = (facing as usize, piece.canonical(facing));
            for x in 0..COLUMNS {
                let twin = raised(self.reached[f][start(-dx) + x], dy);
                let reached = &mut self.reached[canonical as usize][WALL + x];
                *reached = *reached | twin;
            }
        }
    }

    /// Makes one turn from every centre. Returns whether it reached a new one.
    #[inline(always)]
    fn kick(&mut self, from: usize, to: usize, shifts: &[(i8, i8)]) -> bool {
        let (mut turning, mut gained) = ([V::zero(); COLUMNS], V::zero());
        turning.copy_from_slice(&self.reached[from][WALL..][..COLUMNS]);
        for &(dx, dy) in shifts {
            let fits = &self.fits[to][start(dx)..][..COLUMNS];
            let reached = &mut self.reached[to][start(dx)..][..COLUMNS];
            with_rows!(dy, |dy| for x in 0..COLUMNS {
                let arriving = raised(turning[x], dy) & fits[x];
                turning[x] = turning[x] & !raised(fits[x], -dy);
                (gained, reached[x]) = (gained | arriving & !reached[x], reached[x] | arriving);
            });
        }
        gained.any()
    }
}

/// Steps sideways and down for as long as that reaches more. Returns whether any centre is left.
#[inline(always)]
fn slide<V: Vector>(reached: &mut Padded<V>, fits: &Padded<V>) -> bool {
    loop {
        let (mut left, mut gained) = (V::zero(), V::zero());
        // Two passes, since the first seldom finds nothing.
        for _ in 0..2 {
            let mut before = V::zero();
            (left, gained) = (before, before);
            for at in WALL..WALL + COLUMNS {
                let here = reached[at];
                let rows = here | fits[at] & (before | reached[at + 1]);
                reached[at] = rows | fits[at] & rows.down16(1);
                (left, gained, before) =
                    (left | fits[at] ^ reached[at], gained | here ^ reached[at], rows);
            }
        }
        if !gained.any() {
            return left.any();
        }
    }
}
