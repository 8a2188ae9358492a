//! The score of a board, written once for any number of lanes.

use super::{Theta, Weight};
use crate::simd::Lanes;
use crate::stacker::movegen::kernel::{Columns, clear_rows, full_rows};
use crate::stacker::rules::Board;
use crate::stacker::rules::board::COLUMNS;

/// What [`evaluate`] found.
pub(super) struct Evaluation<L> {
    /// Everything but [`danger`].
    pub(super) value: L,
    pub(super) roof: L,
    /// The height of the four spawn columns.
    pub(super) centre: L,
}

/// A sum of weighted features.
struct Score<'a, L> {
    theta: &'a Theta,
    sum: L,
}

impl<L: Lanes> Score<'_, L> {
    #[inline(always)]
    fn add(&mut self, weight: Weight, amount: L) {
        self.sum = self.sum.plus(amount.times(L::splat(self.theta[weight] as u32)));
    }

    #[inline(always)]
    fn add_if(&mut self, weight: Weight, mask: L) {
        self.sum = self.sum.plus(mask & L::splat(self.theta[weight] as u32));
    }
}

/// The cost of height, with `garbage` rows to come.
#[inline(always)]
pub(super) fn danger<L: Lanes>(theta: &Theta, roof: L, centre: L, garbage: L) -> L {
    let mut score = Score { theta, sum: L::zero() };
    let (roof, centre) = (roof.plus(garbage), centre.plus(garbage));
    score.add(Weight::Roof, roof);
    if roof.exceeds(L::splat(10)).may_matter() {
        score.add(Weight::RoofOver10, over(roof, 10));
        score.add(Weight::RoofOver15, over(roof, 15));
        score.add(Weight::SpawnOver12, over(centre, 12));
        score.add_if(Weight::BlockedSpawn, centre.exceeds(L::splat(Board::VISIBLE_HEIGHT as u32)));
    }
    score.sum
}

#[inline(always)]
fn over<L: Lanes>(amount: L, limit: u32) -> L {
    amount.minus(L::splat(limit)).most(L::zero())
}

/// Scores boards that have no full row. `t_known` masks those with a T in hold or in the queue.
#[inline(always)]
pub(super) fn evaluate<L: Lanes>(theta: &Theta, columns: Columns<L>, t_known: L) -> Evaluation<L> {
    let mut score = Score { theta, sum: L::zero() };
    let mut stack = Stack { columns, heights: columns, tops: columns, hole_rows: L::zero() };
    stack.measure();
    let h = &stack.heights;
    let centre = h[3].most(h[4]).most(h[5].most(h[6]));
    let roof = centre.most(h[0].most(h[1]).most(h[2])).most(h[7].most(h[8]).most(h[9]));

    // One T is always expected, and a second if one is in sight.
    let (mut playing, mut bonus) = (!L::zero(), t_known);
    for _ in 0..2 {
        if !(playing & stack.hole_rows).any() {
            break;
        }
        let played = stack.imagine_t(&mut score, playing);
        score.add_if(Weight::SlotWithT, played & bonus);
        (playing, bonus) = (played & t_known, L::zero());
    }
    let well_floor = stack.score_surface(&mut score);
    stack.score_rows(&mut score);
    if stack.hole_rows.may_matter() {
        stack.score_holes(&mut score, well_floor);
    }
    Evaluation { value: score.sum, roof, centre }
}

struct Stack<L> {
    columns: Columns<L>,
    heights: Columns<L>,
    /// The bit of the lowest cell that is open to the sky.
    tops: Columns<L>,
    hole_rows: L,
}

impl<L: Lanes> Stack<L> {
    #[inline(always)]
    fn measure(&mut self) {
        self.hole_rows = L::zero();
        for x in 0..COLUMNS {
            self.heights[x] = self.columns[x].bit_length();
            self.tops[x] = self.heights[x].bit();
            self.hole_rows = self.hole_rows | self.holes(x);
        }
    }

    /// The cells below the top of column `x`. Past a wall, that is all of them.
    #[inline(always)]
    fn under(&self, x: usize) -> L {
        if x < COLUMNS { self.tops[x].minus(L::splat(1)) } else { !L::zero() }
    }

    #[inline(always)]
    fn holes(&self, x: usize) -> L {
        self.under(x) ^ self.columns[x]
    }

    /// Scores the first T-slot of each lane in `playing`. Where it clears two rows or more, the T is
    /// played, so that its overhang is not charged as a hole; returns a mask of those lanes.
    #[inline(always)]
    fn imagine_t(&mut self, score: &mut Score<'_, L>, playing: L) -> L {
        let mut filled = self.columns;
        let looking = self.fill_flat_slot(&mut filled, playing);
        let found = playing & !self.fill_upright_slot(&mut filled, looking);
        if !found.any() {
            return found;
        }
        let lines = full_rows(&filled).count();
        let kinds = [Weight::Slot0, Weight::Slot1, Weight::Slot2, Weight::Slot3];
        for (rows, weight) in (0..).zip(kinds) {
            score.add_if(weight, found & lines.equals(L::splat(rows)));
        }
        let played = lines.exceeds(L::splat(1));
        if played.any() {
            for (column, filled) in self.columns.iter_mut().zip(filled) {
                *column = played.select(filled, *column);
            }
            clear_rows(&mut self.columns);
            self.measure();
        }
        played
    }

    /// The slot of a T pointing down: one arm under an overhang, the rest open to the sky.
    /// Returns the lanes of `looking` that have none.
    #[inline(always)]
    fn fill_flat_slot(&self, filled: &mut Columns<L>, mut looking: L) -> L {
        for x in 1..COLUMNS - 1 {
            let (left, right) = (self.columns[x - 1], self.columns[x + 1]);
            let arms = notches(left) & self.tops[x + 1] | notches(right) & self.tops[x - 1];
            if arms.may_matter() {
                let centre = arms & !self.under(x).up(1) & looking;
                filled[x - 1] = filled[x - 1] | centre;
                filled[x] = filled[x] | centre | centre.down(1);
                filled[x + 1] = filled[x + 1] | centre;
                looking = looking & centre.is_zero();
            }
        }
        looking
    }

    /// The slot of an upright T that the fifth kick takes under an overhang, as for a triple.
    #[inline(always)]
    fn fill_upright_slot(&self, filled: &mut Columns<L>, mut looking: L) -> L {
        let rows = self.hole_rows;
        if !(rows & rows.up(1) & rows.down(1) & rows.down(2) & looking).any() {
            return looking;
        }
        for x in 0..COLUMNS {
            let (column, empty) = (self.columns[x], !self.columns[x]);
            let shaft = empty & empty.up(1) & empty.down(1) & empty.down(2) & column.down(3);
            if !shaft.any() {
                continue;
            }
            let (left, right) = (x.wrapping_sub(1), x + 1);
            for (point, beyond, back) in [(left, x.wrapping_sub(2), right), (right, x + 2, left)] {
                if beyond >= COLUMNS {
                    continue;
                }
                let back = if back < COLUMNS { self.columns[back] } else { !L::zero() };
                let ledge = !self.columns[point] & (self.tops[point] & !self.under(beyond)).down(2);
                let rests = !empty.up(2) | self.columns[point].up(1);
                let centre = shaft & ledge & rests & back.up(1) & back.down(1) & looking;
                filled[x] = filled[x] | centre | centre.up(1) | centre.down(1);
                filled[point] = filled[point] | centre;
                looking = looking & centre.is_zero();
            }
        }
        looking
    }

    /// Heights, steps and the well. Returns the bit of the well's floor.
    #[inline(always)]
    fn score_surface(&self, score: &mut Score<'_, L>) -> L {
        let h = &self.heights;
        // The height is in the high bits, so the least key is the leftmost lowest column.
        let (mut key, mut total) = (h[0].up(4), h[0]);
        for (x, &height) in (1..).zip(&h[1..]) {
            key = key.least(height.up(4) | L::splat(x));
            total = total.plus(height);
        }
        let (well, floor) = (key & L::splat(15), key.down(4).bit());
        score.add(Weight::TotalHeight, total);
        score.add(Weight::SideHeight, h[0].plus(h[COLUMNS - 1]));

        let (mut steps, mut squares, mut walled) = (L::zero(), L::zero(), !L::zero());
        let mut last = well.is_zero().select(h[1], h[0]);
        for (x, (&height, &column)) in (0..).zip(h.iter().zip(&self.columns)) {
            let is_well = well.equals(L::splat(x));
            let height = is_well.select(last, height);
            let step = height.most(last).minus(height.least(last));
            (steps, squares, last) = (steps.plus(step), squares.plus(step.times(step)), height);
            walled = walled & (column | is_well);
        }
        score.add(Weight::Step, steps);
        score.add(Weight::StepSquared, squares);

        if (walled & floor).may_matter() {
            // The carry runs up from the floor through the rows that are full but for the well.
            let depth = (walled & !walled.plus(floor)).count();
            score.add(Weight::WellDepth, depth.least(L::splat(4)));
            score.add(Weight::WellExtra, over(depth, 4));
            let from_wall = well.least(L::splat(COLUMNS as u32 - 1).minus(well)) | depth.is_zero();
            for (distance, weight) in (0..).zip(WELL_COLUMNS) {
                score.add_if(weight, from_wall.equals(L::splat(distance)));
            }
        }

        let mut dips = L::zero();
        for x in 1..COLUMNS - 1 {
            dips = dips | self.tops[x - 1] & self.tops[x + 1] & !(self.under(x) | self.tops[x]);
        }
        score.add_if(Weight::SlotBase, !dips.is_zero());
        floor
    }

    #[inline(always)]
    fn score_rows(&self, score: &mut Score<'_, L>) {
        let c = &self.columns;
        // A filled side cell takes away the change that an empty row has at that wall.
        let mut changes = L::zero().minus(c[0].count()).minus(c[COLUMNS - 1].count());
        for x in 1..COLUMNS {
            changes = changes.plus((c[x - 1] ^ c[x]).count());
        }
        score.add(Weight::RowChange, changes);
    }

    #[inline(always)]
    fn score_holes(&self, score: &mut Score<'_, L>, well_floor: L) {
        let [mut all, mut open, mut cover, mut ceilings] = [L::zero(); 4];
        for x in 0..COLUMNS {
            let holes = self.holes(x);
            if !holes.may_matter() {
                continue;
            }
            let left = self.under(x.wrapping_sub(1)) | self.under(x.wrapping_sub(2));
            let right = self.under(x + 1) | self.under(x + 2);
            let near = holes.up(1) | holes.up(2);
            all = all.plus(holes.count());
            open = open.plus((holes & !(left & right)).count());
            cover = cover.plus((self.columns[x] & (near | near.up(2))).count());
            ceilings = ceilings.plus((self.columns[x] & holes.up(1)).count());
        }
        score.add(Weight::Hole, all);
        score.add(Weight::OpenHole, open);
        score.add(Weight::Cover, cover);
        score.add(Weight::Ceiling, ceilings);
        score.add(Weight::HoleRow, self.hole_rows.count());
        let under_well = self.hole_rows & well_floor.minus(L::splat(1));
        score.add(Weight::HoleRowUnderWell, under_well.count());
    }
}

const WELL_COLUMNS: [Weight; 5] = [
    Weight::WellColumn0,
    Weight::WellColumn1,
    Weight::WellColumn2,
    Weight::WellColumn3,
    Weight::WellColumn4,
];

/// The empty cells that have a filled one above and below.
#[inline(always)]
fn notches<L: Lanes>(column: L) -> L {
    !column & column.up(1) & column.down(1)
}
