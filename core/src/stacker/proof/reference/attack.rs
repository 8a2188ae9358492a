//! What a clear sends.

use super::rules::{Grid, cells_of};
use crate::stacker::rules::{PerfectClear, Placement, Position, Rules, Spin};

/// What earlier placements mean for the next clear.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::stacker) struct Streak {
    pub(in crate::stacker) combo: u32,
    /// The hard clears in a row. Rules with no surge need to know only whether there is one.
    pub(in crate::stacker) chain: u32,
    pub(in crate::stacker) garbage_rows: u32,
}

/// What a placement did.
#[derive(Clone, Copy, Default)]
pub(in crate::stacker) struct Outcome {
    pub(in crate::stacker) lines: u32,
    pub(in crate::stacker) attack: u32,
    pub(in crate::stacker) combo_bonus: u32,
    pub(in crate::stacker) is_back_to_back: bool,
    pub(in crate::stacker) perfect: bool,
}

impl Streak {
    pub(in crate::stacker) fn of(position: &Position) -> Self {
        let charge = if position.rules.surge_from > 0 { position.charge } else { 0 };
        let chain = if position.back_to_back { 1 + charge } else { 0 };
        Self { combo: position.combo, chain, garbage_rows: position.garbage_rows.into() }
    }

    /// Locks `placement` into `grid`, which may stand `on_garbage` that it does not show.
    pub(in crate::stacker) fn lock(
        &mut self,
        rules: &Rules,
        grid: &mut Grid,
        placement: Placement,
        on_garbage: bool,
    ) -> Outcome {
        let dug = grid.full_among(self.garbage_rows, cells_of(placement));
        let (lines, spin) = (grid.lock(cells_of(placement)), placement.spin());
        if lines == 0 {
            self.combo = 0;
            return Outcome::default();
        }
        let perfect = *grid == Grid::EMPTY && !on_garbage;
        let hard = lines == 4 || spin != Spin::None || perfect && rules.perfect_is_hard;
        let is_mini_single = spin == Spin::Mini && lines == 1;
        let is_back_to_back =
            hard && self.chain > 0 && (rules.mini_single_back_to_back || !is_mini_single);

        let table = [rules.plain_attack, rules.mini_attack, rules.spin_attack][spin as usize];
        let mut attack = u32::from(table[lines as usize - 1]);
        if is_back_to_back {
            attack += u32::from(rules.back_to_back);
        }
        let without_combo = attack;
        if rules.combo_factor {
            attack += attack * self.combo / 4;
            if self.combo >= 2 {
                attack = attack.max(libm::log(1.0 + 1.25 * f64::from(self.combo)) as u32);
            }
        }
        attack += u32::from(rules.combo_attack[self.combo.min(15) as usize]);
        let combo_bonus = attack - without_combo;
        if dug > 0 && (lines == 4 || spin != Spin::None) {
            attack += u32::from(rules.garbage_bonus);
        }
        if perfect {
            attack = u32::from(rules.perfect_attack)
                + match rules.perfect_clear {
                    PerfectClear::Alone => 0,
                    PerfectClear::WithCombo => combo_bonus,
                    PerfectClear::Added => attack,
                };
        }
        if !hard && rules.surge_from > 0 && self.chain >= rules.surge_from.into() {
            attack += self.chain - 1;
        }

        self.chain = match (hard, rules.surge_from) {
            (false, _) => 0,
            (true, 0) => 1,
            (true, _) => self.chain + 1,
        };
        (self.combo, self.garbage_rows) = (self.combo + 1, self.garbage_rows - dug);
        Outcome { lines, attack, combo_bonus, is_back_to_back, perfect }
    }
}
