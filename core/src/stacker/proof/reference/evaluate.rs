//! The score of a board.

use super::rules::Grid;
use crate::stacker::search::{Theta, Weight};

/// A grid with the height of each column.
struct Stack {
    grid: Grid,
    heights: [i32; 10],
}

impl Stack {
    fn of(grid: &Grid) -> Self {
        let height =
            |x: usize| grid.rows.iter().rposition(|row| row[x]).map_or(0, |y| y as i32 + 1);
        Self { grid: *grid, heights: core::array::from_fn(height) }
    }

    fn solid(&self, x: i32, y: i32) -> bool {
        self.grid.solid(x, y)
    }

    /// A wall is as high as the field.
    fn height(&self, x: i32) -> i32 {
        if (0..10).contains(&x) { self.heights[x as usize] } else { 40 }
    }

    fn highest(&self, columns: core::ops::Range<i32>) -> i32 {
        columns.map(|x| self.height(x)).max().unwrap_or(0)
    }

    fn is_hole(&self, x: i32, y: i32) -> bool {
        y < self.height(x) && !self.solid(x, y)
    }

    /// The cells of the leftmost T that would point down, one arm on a column and one in a notch.
    fn flat_slot(&self) -> Option<[(i32, i32); 4]> {
        (1..9).flat_map(|x| [(x, -1), (x, 1)]).find_map(|(x, side)| {
            let (notch, y) = (x + side, self.height(x - side));
            let is_slot = self.height(x) < y
                && self.solid(notch, y - 1)
                && !self.solid(notch, y)
                && self.solid(notch, y + 1);
            is_slot.then_some([(x - 1, y), (x, y), (x + 1, y), (x, y - 1)])
        })
    }

    /// The cells of the leftmost T that would stand upright after the fifth kick.
    fn upright_slot(&self) -> Option<[(i32, i32); 4]> {
        (0..10).flat_map(|x| [(x, -1), (x, 1)]).find_map(|(x, side)| {
            let (point, back) = (x + side, x - side);
            let y = self.height(point) - 2;
            let is_slot = !self.solid(point, y)
                && (y - 1..=y + 2).all(|y| !self.solid(x, y))
                && self.solid(x, y + 3)
                && self.height(point + side) <= y + 2
                && self.solid(back, y - 1)
                && self.solid(back, y + 1)
                && (self.solid(x, y - 2) || self.solid(point, y - 1));
            is_slot.then_some([(x, y - 1), (x, y), (x, y + 1), (point, y)])
        })
    }
}

/// The height of the four columns in which pieces spawn.
pub(super) fn spawn_height(grid: &Grid) -> i32 {
    Stack::of(grid).highest(3..7)
}

pub(super) fn evaluate(theta: &Theta, grid: &Grid, garbage: i32, t_known: bool) -> i32 {
    let mut total = 0;
    let mut add = |weight: Weight, amount: i32| total += theta[weight] * amount;
    let mut stack = Stack::of(grid);

    let (roof, centre) = (stack.highest(0..10) + garbage, stack.highest(3..7) + garbage);
    add(Weight::Roof, roof);
    add(Weight::RoofOver10, (roof - 10).max(0));
    add(Weight::RoofOver15, (roof - 15).max(0));
    add(Weight::SpawnOver12, (centre - 12).max(0));
    add(Weight::BlockedSpawn, (centre > 20).into());

    for t in 0..if t_known { 2 } else { 1 } {
        let Some(cells) = stack.flat_slot().or_else(|| stack.upright_slot()) else { break };
        let mut after = stack.grid;
        let lines = after.lock(cells);
        add([Weight::Slot0, Weight::Slot1, Weight::Slot2, Weight::Slot3][lines as usize], 1);
        if lines < 2 {
            break;
        }
        add(Weight::SlotWithT, (t_known && t == 0).into());
        stack = Stack::of(&after);
    }

    let well = (0..10).min_by_key(|&x| stack.height(x)).unwrap_or(0);
    surface(&stack, well, &mut add);
    rows(&stack, well, &mut add);
    total
}

fn surface(stack: &Stack, well: i32, add: &mut dyn FnMut(Weight, i32)) {
    add(Weight::TotalHeight, stack.heights.iter().sum());
    add(Weight::SideHeight, stack.height(0) + stack.height(9));

    let others = || (0..10).filter(|&x| x != well);
    for (left, right) in others().zip(others().skip(1)) {
        let step = (stack.height(left) - stack.height(right)).abs();
        add(Weight::Step, step);
        add(Weight::StepSquared, step * step);
    }

    let walled = |&y: &i32| others().all(|x| stack.solid(x, y));
    let depth = (stack.height(well)..40).take_while(walled).count() as i32;
    add(Weight::WellDepth, depth.min(4));
    add(Weight::WellExtra, (depth - 4).max(0));
    let column = match well {
        0 | 9 => Weight::WellColumn0,
        1 | 8 => Weight::WellColumn1,
        2 | 7 => Weight::WellColumn2,
        3 | 6 => Weight::WellColumn3,
        _ => Weight::WellColumn4,
    };
    add(column, (depth > 0).into());

    let is_dip =
        |x| stack.height(x - 1) == stack.height(x + 1) && stack.height(x) < stack.height(x + 1);
    add(Weight::SlotBase, (1..9).any(is_dip).into());
}

fn rows(stack: &Stack, well: i32, add: &mut dyn FnMut(Weight, i32)) {
    for y in 0..stack.highest(0..10) {
        let changes = (0..=10).filter(|&x| stack.solid(x - 1, y) != stack.solid(x, y)).count();
        add(Weight::RowChange, changes as i32 - 2);
        if (0..10).any(|x| stack.is_hole(x, y)) {
            add(Weight::HoleRow, 1);
            add(Weight::HoleRowUnderWell, (y < stack.height(well)).into());
        }
        for x in 0..10 {
            if stack.is_hole(x, y) {
                let open = |side| stack.height(x + side) <= y && stack.height(x + 2 * side) <= y;
                add(Weight::Hole, 1);
                add(Weight::OpenHole, (open(-1) || open(1)).into());
            } else if stack.solid(x, y) {
                add(Weight::Cover, (y - 4..y).any(|below| !stack.solid(x, below)).into());
                add(Weight::Ceiling, (!stack.solid(x, y - 1)).into());
            }
        }
    }
}
