//! A state in the beam, and what a placement makes of it.

use super::{Evaluation, Settings, Theta, Weight};
use crate::simd::Lanes;
use crate::stacker::movegen::kernel::{Columns, KERNEL_ROWS, lock};
use crate::stacker::rules::attack::Clear;
use crate::stacker::rules::{Board, Piece, Placement, Position, Rules, Spin};

/// More incoming garbage than this is as bad as this much.
pub(super) const MAX_GARBAGE: u32 = 20;
/// A greater attack earns no more, so that a status stays within its word under any rules.
const MAX_ATTACK: u32 = 100;
/// Nor is more of a status carried along a line.
const MAX_CARRIED: i32 = 1 << 20;

/// Room for one state of the beam. Fill a slice with [`Self::EMPTY`].
#[derive(Clone, Copy, Debug)]
pub struct Survivor {
    pub(super) columns: Columns<u32>,
    pub(super) state: State,
    pub(super) line: [Placement; Settings::MAX_DEPTH],
}

/// All of a survivor but its cells and its line.
#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    /// What the path has earned.
    pub(super) reward: i32,
    /// The piece in hold. An empty hold offers the same choices as one that holds the active piece,
    /// so the search treats it so, and all survivors of a depth are at one place in the queue.
    pub(super) spare: Piece,
    pub(super) combo: u8,
    pub(super) counts: Counts,
}

/// Bits 0-4: [`Self::garbage`]. 5-9: the lowest rows that are garbage. 10-15: the chain of hard clears.
#[derive(Clone, Copy, Debug)]
pub(super) struct Counts(u16);

impl Counts {
    #[inline(always)]
    fn new(garbage: u32, garbage_rows: u32, chain: u32) -> Self {
        Self((garbage | garbage_rows << 5 | chain.min(63) << 10) as u16)
    }

    /// Incoming rows not cancelled. Their hole is unknown, so they count only as height.
    #[inline(always)]
    pub(super) fn garbage(self) -> u32 {
        u32::from(self.0) & 31
    }

    #[inline(always)]
    pub(super) fn garbage_rows(self) -> u32 {
        u32::from(self.0) >> 5 & 31
    }

    #[inline(always)]
    pub(super) fn chain(self) -> u32 {
        u32::from(self.0) >> 10
    }
}

/// What all survivors of one depth have in common.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub(super) theta: &'a Theta,
    pub(super) rules: &'a Rules,
    /// Takes the place of the weights' evaluation of a board.
    pub(super) own: Option<Evaluation<'a>>,
    /// How much the boards on the way count, from 0 to 6.
    pub(super) caution: u32,
    /// Placements already made.
    pub(super) depth: usize,
    /// The next piece of the queue; `None` when only the spare is left.
    pub(super) next: Option<Piece>,
    /// Whether a T is known to follow it.
    pub(super) t_follows: bool,
}

impl Survivor {
    /// All zero bytes.
    pub const EMPTY: Self = Self {
        columns: [0; _],
        state: State { reward: 0, spare: Piece::I, combo: 0, counts: Counts(0) },
        line: [Placement::UNSET; _],
    };

    pub(super) fn root(position: &Position, spare: Piece) -> Self {
        let digging_pays = position.rules.garbage_bonus > 0;
        Self {
            columns: position.board.columns.map(|rows| rows as u32 & ((1 << KERNEL_ROWS) - 1)),
            state: State {
                reward: 0,
                spare,
                combo: position.combo.min(100) as u8,
                counts: Counts::new(
                    position.incoming.min(MAX_GARBAGE),
                    if digging_pays { KERNEL_ROWS.min(position.garbage_rows.into()) } else { 0 },
                    position.chain(),
                ),
            },
            ..Self::EMPTY
        }
    }

    /// The survivor after `placement`, which was ranked by `status`.
    #[inline(always)]
    pub(super) fn child(&self, layer: &Layer<'_>, placement: Placement, status: i32) -> Self {
        let (columns, full) = lock(&self.columns, placement);
        let mut state = self.state.after(layer, placement, full, &columns);
        if full == 0 || layer.rules.rises_in_combo {
            let spawn_columns = columns[3] | columns[4] | columns[5] | columns[6];
            state.reward += exposure(layer, spawn_columns.bit_length(), state.counts.garbage());
        }
        // A plan may be given up at any step, so each counts: up to an eighth. Else a wide beam puts off
        // its digging to the last step, and does so again at every move.
        state.reward += (status.clamp(-MAX_CARRIED, MAX_CARRIED) * 11 * layer.caution as i32) >> 9;
        let mut line = self.line;
        line[layer.depth] = placement;
        Self { columns, state, line }
    }
}

/// What a line pays at each placement that lets garbage rise, with the spawn columns this high.
///
/// Garbage that is not yet seen may come at any of them. Without this price a wide beam finds lines
/// that tower and then clear, whose last board looks safe, and more search loses more games.
#[inline(always)]
fn exposure(layer: &Layer<'_>, height: u32, garbage: u32) -> i32 {
    let (over, death) = (height.saturating_sub(12), layer.theta[Weight::BlockedSpawn]);
    // The look-ahead does not raise the board, so it would not notice this death by itself.
    let is_blocked = garbage > 0 && height + garbage > Board::VISIBLE_HEIGHT as u32;
    // An arithmetic shift rounds alike everywhere, and a Cortex-M0 cannot divide.
    (((over * over * layer.caution) as i32 * death) >> 9) + i32::from(is_blocked) * death
}

impl State {
    /// The state after `placement` has cleared the rows that are bits of `full`, and left `columns`.
    #[inline(always)]
    pub(super) fn after(
        self,
        layer: &Layer<'_>,
        placement: Placement,
        full: u32,
        columns: &Columns<u32>,
    ) -> Self {
        match full {
            0 => self.after_stacking(layer, placement.piece()),
            _ => self.after_clear(layer, placement, full, *columns == [0; _]),
        }
    }

    /// The state after `piece` clears nothing.
    #[inline(always)]
    pub(super) fn after_stacking(self, layer: &Layer<'_>, piece: Piece) -> Self {
        let reward = self.reward + layer.waste(piece);
        Self { reward, spare: layer.spare_after(self.spare, piece), combo: 0, ..self }
    }

    #[inline]
    pub(super) fn after_clear(
        self,
        layer: &Layer<'_>,
        placement: Placement,
        full: u32,
        perfect: bool,
    ) -> Self {
        let (theta, piece, spin) = (layer.theta, placement.piece(), placement.spin());
        let (rules, counts, lines) = (layer.rules, self.counts, full.count());
        let (clear, dug) = self.clear(layer, spin, full, perfect);
        let (strike, perfect) = (clear.strike(rules), clear.perfect);
        let kind = match (spin, lines) {
            (Spin::Full, 1) => Weight::Spin1,
            (Spin::Full, 2) => Weight::Spin2,
            (Spin::Full, _) => Weight::Spin3,
            (Spin::Mini, 1) => Weight::Mini1,
            (Spin::Mini, _) => Weight::Mini2,
            (Spin::None, 1) => Weight::Clear1,
            (Spin::None, 2) => Weight::Clear2,
            (Spin::None, 3) => Weight::Clear3,
            (Spin::None, _) => Weight::Clear4,
        };
        let attack = strike.attack().min(MAX_ATTACK);
        let per_row = theta[Weight::Attack] + theta[Weight::AttackDelay] * layer.depth as i32;
        let reward = self.reward
            + theta[kind]
            + per_row * attack as i32
            + theta[Weight::ComboAttack] * strike.combo_bonus.min(MAX_ATTACK) as i32
            + theta[Weight::BackToBackClear] * i32::from(strike.is_back_to_back)
            + theta[Weight::PerfectClear] * i32::from(perfect)
            + theta[Weight::AllSpin] * i32::from(spin != Spin::None && piece != Piece::T)
            + if strike.chain > 0 { 0 } else { layer.waste(piece) };
        let cancelled =
            if rules.cancelling && self.garbage_waits(rules, layer.depth) { attack } else { 0 };
        let garbage = counts.garbage().saturating_sub(cancelled);
        Self {
            reward,
            spare: layer.spare_after(self.spare, piece),
            combo: self.combo + 1,
            counts: Counts::new(garbage, counts.garbage_rows() - dug, strike.chain),
        }
    }

    /// What it is to clear the rows `full`, and how many of them are garbage.
    #[inline(always)]
    fn clear(self, layer: &Layer<'_>, spin: Spin, full: u32, perfect: bool) -> (Clear, u32) {
        let (counts, lines) = (self.counts, full.count());
        let dug = (full & ((1 << counts.garbage_rows()) - 1)).count();
        // Once garbage is in, no board is empty.
        let perfect =
            perfect && (self.garbage_waits(layer.rules, layer.depth) || counts.garbage() == 0);
        let (combo, chain) = (self.combo.into(), counts.chain());
        (Clear { lines, spin, perfect, digs: dug > 0, combo, chain }, dug)
    }

    /// The attack of the clear that [`Self::after_clear`] makes.
    pub(super) fn attack(
        self,
        layer: &Layer<'_>,
        placement: Placement,
        full: u32,
        perfect: bool,
    ) -> u32 {
        let (clear, _) = self.clear(layer, placement.spin(), full, perfect);
        clear.strike(layer.rules).attack().min(MAX_ATTACK)
    }

    /// Whether garbage is still pending after the `placed` placements that led here. It waits at most for
    /// as long as every one clears.
    #[inline(always)]
    pub(super) fn garbage_waits(self, rules: &Rules, placed: usize) -> bool {
        placed <= if rules.rises_in_combo { 0 } else { self.combo.into() }
    }

    /// The part of the status that does not depend on the cells.
    #[inline(always)]
    pub(super) fn value(self, theta: &Theta) -> i32 {
        let hold = match self.spare {
            Piece::T => theta[Weight::HoldT],
            Piece::I => theta[Weight::HoldI],
            _ => 0,
        };
        let chain = match self.counts.chain() as i32 {
            0 => 0,
            1 => theta[Weight::BackToBack],
            long => {
                let first = (long - 1).min(4);
                theta[Weight::BackToBack]
                    + theta[Weight::Charge] * first
                    + theta[Weight::ChargeExtra] * (long - 1 - first)
            }
        };
        self.reward + hold + chain + theta[Weight::ComboKept] * i32::from(self.combo.min(4))
    }

    /// Equal for equal states of one depth, whatever they earned. It is a sum of 32-bit words times
    /// random odd 64-bit numbers, so two different states share it about once in 2^40 at worst.
    #[inline]
    pub(super) fn identity(self, columns: &Columns<u32>) -> u64 {
        const FACTORS: [u64; 10] = [
            0x910a_2dec_8902_5cc1,
            0xbeeb_8da1_658e_ec67,
            0xf893_a2ee_fb32_555f,
            0x71c1_8690_ee42_c90b,
            0x71bb_54d8_d101_b5b9,
            0xc34d_0bff_9015_0281,
            0xe099_ec6c_d736_3ca5,
            0x85e7_bb0f_1227_8575,
            0x4917_18de_357e_3da9,
            0xcb43_5c8e_7461_6797,
        ];
        let rest = self.spare as u32 | u32::from(self.combo) << 8 | u32::from(self.counts.0) << 16;
        let start = u64::from(rest).wrapping_mul(0x6775_dc77_0156_4f61);
        columns.iter().zip(&FACTORS).fold(start, |sum, (&rows, &factor)| {
            sum.wrapping_add(u64::from(rows).wrapping_mul(factor))
        })
    }
}

impl Layer<'_> {
    /// The one or two pieces that a survivor with `spare` may place.
    #[inline(always)]
    pub(super) fn pieces(&self, spare: Piece) -> [Option<Piece>; 2] {
        [self.next, Some(spare).filter(|&spare| self.rules.hold && Some(spare) != self.next)]
    }

    /// What is in hold after `piece` is placed. An O, which no weight prices, stands for nothing.
    #[inline(always)]
    pub(super) fn spare_after(&self, spare: Piece, piece: Piece) -> Piece {
        match self.next {
            Some(next) if next == piece => spare,
            Some(next) => next,
            None => Piece::O,
        }
    }

    /// The cost of spending `piece` without a hard clear. The last piece is placed by force.
    #[inline(always)]
    fn waste(&self, piece: Piece) -> i32 {
        match piece {
            Piece::T if self.next.is_some() => self.theta[Weight::WastedT],
            Piece::I if self.next.is_some() => self.theta[Weight::WastedI],
            _ => 0,
        }
    }
}
