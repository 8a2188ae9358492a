//! What a placement sends.

use super::{PerfectClear, Placement, Rules, Spin};

/// What one placement did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Lock {
    /// The placement.
    pub placement: Placement,
    /// Whether the piece came by way of the hold.
    pub used_hold: bool,
    /// Bit y is set if row y was full, before the rows above it moved down.
    pub cleared_rows: u64,
    /// How many rows were cleared.
    pub lines: u32,
    /// Whether it earned the back-to-back bonus.
    pub back_to_back: bool,
    /// For a clear, the number of consecutive clears before it; otherwise 0.
    pub combo: u32,
    /// Whether it emptied the board.
    pub perfect_clear: bool,
    /// Rows of attack, before cancelling.
    pub attack: u32,
    /// The part of that which a broken chain released.
    pub surge: u32,
    /// The attack in its packets.
    pub packets: Packets,
}

/// An attack as it travels: the three packets of a surge, the clear's own, and a perfect clear's. Each
/// has one hole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Packets(pub(crate) [u16; 5]);

impl Packets {
    /// The rows of each that is not empty, in order.
    pub fn iter(self) -> impl Iterator<Item = u32> {
        self.0.into_iter().filter(|&rows| rows > 0).map(u32::from)
    }

    /// The rows of them all.
    pub fn rows(self) -> u32 {
        self.iter().sum()
    }

    /// What is left once the first `rows` are cancelled.
    pub(crate) fn less(self, mut rows: u32) -> Self {
        Self(self.0.map(|packet| {
            let cancelled = rows.min(packet.into());
            rows -= cancelled;
            packet - cancelled as u16
        }))
    }
}

/// A longer combo or chain counts as this long, so that a packet fits its 16 bits.
const LONGEST: u32 = 400;

/// A placement that cleared at least one row, with what came before it.
#[derive(Clone, Copy)]
pub(crate) struct Clear {
    pub(crate) lines: u32,
    pub(crate) spin: Spin,
    pub(crate) perfect: bool,
    /// Whether a cleared row held garbage.
    pub(crate) digs: bool,
    pub(crate) combo: u32,
    /// The hard clears since the last other clear. With no surge, it is at most 1.
    pub(crate) chain: u32,
}

/// What a [`Clear`] comes to.
#[derive(Clone, Copy)]
pub(crate) struct Strike {
    pub(crate) surge: u32,
    pub(crate) own: u32,
    /// A perfect clear's own packet.
    pub(crate) apart: u32,
    /// What the combo is worth, even if a perfect clear takes its place.
    pub(crate) combo_bonus: u32,
    pub(crate) is_back_to_back: bool,
    /// The chain from here on.
    pub(crate) chain: u32,
}

impl Clear {
    #[inline]
    pub(crate) fn strike(self, rules: &Rules) -> Strike {
        let Self { lines, spin, perfect, digs, combo, chain } = self;
        let (combo, chain) = (combo.min(LONGEST), chain.min(LONGEST));
        let is_skilled = lines >= 4 || spin != Spin::None;
        let is_hard = is_skilled || perfect && rules.perfect_is_hard;
        let is_denied = spin == Spin::Mini && lines == 1 && !rules.mini_single_back_to_back;
        let is_back_to_back = is_hard && chain > 0 && !is_denied;

        let table = match spin {
            Spin::None => &rules.plain_attack,
            Spin::Mini => &rules.mini_attack,
            Spin::Full => &rules.spin_attack,
        };
        // Only a board that was given with full rows can clear more than a piece spans.
        let base = u32::from(table[lines.clamp(1, 4) as usize - 1])
            + if is_back_to_back { rules.back_to_back.into() } else { 0 };
        let scaled = if rules.combo_factor { with_factor(base, combo) } else { base };
        let combo_bonus = scaled - base + u32::from(rules.combo_attack[combo.min(15) as usize]);
        let dug = if digs && is_skilled { rules.garbage_bonus.into() } else { 0 };
        let (usual, emptied) = (base + combo_bonus + dug, rules.perfect_attack.into());
        let (own, apart) = match rules.perfect_clear {
            _ if !perfect => (usual, 0),
            PerfectClear::Alone => (emptied, 0),
            PerfectClear::WithCombo => (emptied + combo_bonus, 0),
            PerfectClear::Added => (usual, emptied),
        };

        let (charges, from) = (rules.surge_from > 0, rules.surge_from.into());
        let surge = if charges && !is_hard && chain >= from { chain - 1 } else { 0 };
        let chain = if is_hard { 1 + if charges { chain } else { 0 } } else { 0 };
        Strike { surge, own, apart, combo_bonus, is_back_to_back, chain }
    }
}

/// TETR.IO's combo. The least that it sends is ln(1 + 1.25 combo), rounded down, from a combo of 2.
#[inline]
fn with_factor(attack: u32, combo: u32) -> u32 {
    let least = match combo {
        0..2 => 0,
        2..6 => 1,
        6..16 => 2,
        16..43 => 3,
        _ => 4,
    };
    least.max(attack * (4 + combo) / 4)
}

impl Strike {
    #[inline]
    pub(crate) fn attack(self) -> u32 {
        self.surge + self.own + self.apart
    }

    pub(crate) fn packets(self) -> Packets {
        let third = (self.surge + 1) / 3;
        Packets(
            [third, third, self.surge - 2 * third, self.own, self.apart].map(|rows| rows as u16),
        )
    }
}
