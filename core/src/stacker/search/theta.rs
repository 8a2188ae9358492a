//! The named weights of the evaluation and the beam.

use core::fmt;
use core::ops::{Index, RangeInclusive};

use crate::stacker::rules::Rules;

macro_rules! weights {
    ($($variant:ident $name:literal = [$guideline:literal, $tetrio:literal, $jstris:literal] in $range:ident, $about:literal;)*) => {
        /// One entry of [`Theta`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum Weight {
            $(#[doc = $about] $variant,)*
        }

        impl Weight {
            /// Every weight.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// Its name in a theta file.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            /// What it prices, as one sentence.
            pub const fn about(self) -> &'static str {
                match self { $(Self::$variant => $about),* }
            }

            /// The values that it may take.
            pub const fn range(self) -> RangeInclusive<i32> {
                match self { $(Self::$variant => $range),* }
            }
        }

        impl Theta {
            /// The shipped weights for [`Rules::GUIDELINE`], from `pocketply stacker tune`.
            pub const DEFAULT: Self = Self([$($guideline),*]);
            /// Those for [`Rules::TETRIO`].
            pub const TETRIO: Self = Self([$($tetrio),*]);
            /// Those for [`Rules::JSTRIS`].
            pub const JSTRIS: Self = Self([$($jstris),*]);
        }
    };
}

/// No feature passes 6,000 on a board or 1,000 along a path, so a status stays far inside an `i32`.
const SCORE: RangeInclusive<i32> = -20_000..=20_000;
const PERCENT: RangeInclusive<i32> = 0..=100;
const SPREAD: RangeInclusive<i32> = 5..=400;

weights! {
    Roof "roof" = [-13, -32, -36] in SCORE, "Each row of the roof, incoming garbage included.";
    RoofOver10 "roof_over_10" = [-129, -199, -127] in SCORE, "Each such row above the tenth.";
    RoofOver15 "roof_over_15" = [-58, -441, -1] in SCORE, "Each such row above the fifteenth.";
    SpawnOver12 "spawn_over_12" = [-101, 36, -60] in SCORE, "Each row above the twelfth in the four spawn columns, incoming garbage included.";
    BlockedSpawn "blocked_spawn" = [-5007, -4114, -4851] in SCORE, "Those columns pass the twentieth row, incoming garbage included.";
    SideHeight "side_height" = [17, 2, 11] in SCORE, "Each row of height of the two side columns.";
    TotalHeight "total_height" = [5, 10, 11] in SCORE, "Each row of height of each column.";
    Hole "hole" = [-14, 59, 3] in SCORE, "Each empty cell under its column's top.";
    OpenHole "open_hole" = [59, 67, 42] in SCORE, "Each hole that has two columns of open sky beside it.";
    HoleRow "hole_row" = [-69, -103, -89] in SCORE, "Each row that has a hole.";
    HoleRowUnderWell "hole_row_under_well" = [59, -147, 55] in SCORE, "Each such row below the well's floor.";
    Cover "cover" = [-71, -105, -93] in SCORE, "Each filled cell at most four rows above a hole.";
    RowChange "row_change" = [-105, -223, -113] in SCORE, "Each change between filled and empty along a row, past the two of an empty row.";
    Ceiling "ceiling" = [-142, -142, -133] in SCORE, "Each filled cell right above an empty one: half the changes along columns.";
    Step "step" = [-11, -22, -6] in SCORE, "Each row of difference between neighbouring columns, skipping the well.";
    StepSquared "step_squared" = [-2, -9, -2] in SCORE, "The square of each such difference.";
    WellDepth "well_depth" = [61, 18, 34] in SCORE, "Each row, up to four, that is full but for the well, which is the lowest column.";
    WellExtra "well_extra" = [34, 27, 35] in SCORE, "Each such row past four.";
    WellColumn0 "well_column_0" = [-51, -85, -30] in SCORE, "A well with such a row, at a wall.";
    WellColumn1 "well_column_1" = [-55, -209, 55] in SCORE, "The same, one column from a wall.";
    WellColumn2 "well_column_2" = [66, -69, 72] in SCORE, "The same, two columns from a wall.";
    WellColumn3 "well_column_3" = [76, -15, 56] in SCORE, "The same, three columns from a wall.";
    WellColumn4 "well_column_4" = [59, 173, 82] in SCORE, "The same, in the middle.";
    SlotBase "slot_base" = [104, 54, 61] in SCORE, "A half-built T-slot: a dip between two columns of one height.";
    Slot0 "slot_0" = [79, 206, 17] in SCORE, "A T-slot that would clear nothing.";
    Slot1 "slot_1" = [355, 641, 545] in SCORE, "A T-slot that would clear one row.";
    Slot2 "slot_2" = [640, 745, 634] in SCORE, "A T-slot that would clear two rows. The board is scored as the T would leave it.";
    Slot3 "slot_3" = [590, 1036, 881] in SCORE, "A T-slot that would clear three rows, likewise.";
    SlotWithT "slot_with_t" = [154, 179, 174] in SCORE, "A slot of two or three rows while a T is held or in the queue.";
    BackToBack "back_to_back" = [83, 309, 43] in SCORE, "The back-to-back flag is set.";
    ComboKept "combo_kept" = [219, 158, 157] in SCORE, "Each clear, up to four, of a combo that is still running.";
    HoldT "hold_t" = [35, 136, 123] in SCORE, "A T is in hold.";
    HoldI "hold_i" = [99, 336, 158] in SCORE, "An I is in hold.";
    Clear1 "clear_1" = [-71, -83, -76] in SCORE, "A plain clear of one row.";
    Clear2 "clear_2" = [-73, 118, -69] in SCORE, "A plain clear of two rows.";
    Clear3 "clear_3" = [-103, -183, -138] in SCORE, "A plain clear of three rows.";
    Clear4 "clear_4" = [37, 180, 94] in SCORE, "A clear of four rows.";
    Mini1 "mini_1" = [-61, 8, -83] in SCORE, "A mini spin that clears one row.";
    Mini2 "mini_2" = [-124, -84, -197] in SCORE, "A mini spin that clears two rows.";
    Spin1 "spin_1" = [50, 222, 142] in SCORE, "A full spin that clears one row.";
    Spin2 "spin_2" = [145, 14, 160] in SCORE, "A full spin that clears two rows.";
    Spin3 "spin_3" = [157, 438, 204] in SCORE, "A full spin that clears three rows.";
    BackToBackClear "back_to_back_clear" = [-74, 45, -10] in SCORE, "A clear that earns the back-to-back bonus.";
    ComboAttack "combo_attack" = [120, 183, 132] in SCORE, "Each row of a clear's combo bonus.";
    PerfectClear "perfect_clear" = [1658, 2386, 699] in SCORE, "A clear that empties the board.";
    Attack "attack" = [156, 245, 217] in SCORE, "Each row of attack.";
    AttackDelay "attack_delay" = [-1, -2, 2] in SCORE, "Each row of attack, for each placement before it.";
    WastedT "wasted_t" = [-188, -336, -173] in SCORE, "A T placed without a spin clear, unless it is the last known piece.";
    WastedI "wasted_i" = [-58, -213, -95] in SCORE, "An I placed without clearing four rows, likewise.";
    BeamPeak "beam_peak" = [49, 9, 45] in PERCENT, "The depth that gets the most work, as a percentage of the horizon.";
    BeamSpread "beam_spread" = [54, 65, 45] in SPREAD, "How far from that peak a depth's share has halved, as a percentage of the horizon.";
    Charge "charge" = [0, 262, 0] in SCORE, "Each back-to-back clear, up to four, of a chain that builds a surge.";
    ChargeExtra "charge_extra" = [0, 166, 0] in SCORE, "Each such clear past four.";
    AllSpin "all_spin" = [0, 294, 0] in SCORE, "A mini that clears, by a piece other than a T, on top of its own weight.";
}

impl Weight {
    /// The weight with this [name](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|weight| weight.name() == name)
    }

    /// Whether it can change a move under `rules`.
    pub fn matters_under(self, rules: &Rules) -> bool {
        match self {
            Self::Charge | Self::ChargeExtra => rules.surge_from > 0,
            Self::AllSpin => rules.all_spins,
            _ => true,
        }
    }
}

/// A value, within its range, for every [`Weight`]. Higher statuses are better.
///
/// ```
/// use pocketply_core::stacker::search::{Theta, Weight};
///
/// let mut theta = Theta::DEFAULT;
/// let hole = Weight::from_name("hole").unwrap();
/// theta.set(hole, -300)?;
/// assert_eq!(theta[hole], -300);
/// assert!(theta.set(hole, 1_000_000).is_err());
/// # Ok::<(), pocketply_core::stacker::search::WeightOutOfRange>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Theta([i32; Weight::ALL.len()]);

impl Theta {
    /// The shipped weights that suit `rules` best.
    pub fn under(rules: &Rules) -> Self {
        if rules.combo_factor || rules.surge_from > 0 {
            Self::TETRIO
        } else if rules.combo_attack == Rules::JSTRIS.combo_attack {
            Self::JSTRIS
        } else {
            Self::DEFAULT
        }
    }

    /// Sets one weight.
    ///
    /// # Errors
    /// A value outside [`Weight::range`] changes nothing.
    pub fn set(&mut self, weight: Weight, value: i64) -> Result<(), WeightOutOfRange> {
        let checked = i32::try_from(value).ok().filter(|value| weight.range().contains(value));
        self.0[weight as usize] = checked.ok_or(WeightOutOfRange { weight, value })?;
        Ok(())
    }
}

impl Default for Theta {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Index<Weight> for Theta {
    type Output = i32;

    #[inline(always)]
    fn index(&self, weight: Weight) -> &i32 {
        &self.0[weight as usize]
    }
}

/// A value that a weight may not take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct WeightOutOfRange {
    /// The weight.
    pub weight: Weight,
    /// The value refused.
    pub value: i64,
}

impl fmt::Display for WeightOutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (least, most) = self.weight.range().into_inner();
        write!(f, "{} is {}, but must be from {least} to {most}", self.weight.name(), self.value)
    }
}

impl core::error::Error for WeightOutOfRange {}
