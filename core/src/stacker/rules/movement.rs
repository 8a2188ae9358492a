//! Where a piece spawns, how it turns and what counts as a spin.

use super::piece::Offset;
use super::{Board, Drops, Facing, HalfTurns, Kicks, Piece, Rules, TSpins};

/// The part of the [`Rules`] that decides where a piece can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(align(4))] // So that a small chip copies it as two words.
pub struct Movement {
    pub(crate) kicks: Kicks,
    pub(crate) half_turns: HalfTurns,
    /// A piece spawns in the first row from this to `highest_spawn` where it fits.
    pub(crate) lowest_spawn: u8,
    pub(crate) highest_spawn: u8,
    pub(crate) t_spins: TSpins,
    pub(crate) all_spins: bool,
    pub(crate) drops: Drops,
}

/// A turn, as the quarters that it goes clockwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rotation {
    Clockwise = 1,
    Half,
    Anticlockwise,
}

impl Rules {
    /// How pieces move, unless a clear has just earned a [rescue](Self::rescue).
    #[inline]
    pub const fn movement(&self) -> Movement {
        let Self { kicks, half_turns, t_spins, all_spins, drops, .. } = *self;
        let lowest_spawn = clamp(self.spawn_row, Movement::SPAWN_ROWS);
        let highest_spawn = clamp(lowest_spawn.saturating_add(self.spawn_lift), (0, TOP_ROW));
        Movement { kicks, half_turns, lowest_spawn, highest_spawn, t_spins, all_spins, drops }
    }
}

const TOP_ROW: u8 = Board::HEIGHT as u8 - 1;

const fn clamp(row: u8, (least, most): (u8, u8)) -> u8 {
    [row, least, most][(row < least) as usize + 2 * (row > most) as usize]
}

impl Movement {
    /// That of [`Rules::GUIDELINE`].
    pub const GUIDELINE: Self = Rules::GUIDELINE.movement();

    /// The generators take a piece to turn freely over a low stack, and know only a few rows above it.
    pub(crate) const SPAWN_ROWS: (u8, u8) = (19, 21);

    pub(crate) const fn rescued(self) -> Self {
        Self { highest_spawn: TOP_ROW, ..self }
    }

    pub(crate) const fn without_spins(self) -> Self {
        Self { t_spins: TSpins::Off, all_spins: false, ..self }
    }

    /// The rows in which a piece may spawn, as bits.
    #[inline]
    pub(crate) const fn spawn_rows(self) -> u64 {
        (2 << self.highest_spawn) - (1 << self.lowest_spawn)
    }

    /// The turns that there are.
    #[inline(always)]
    pub(crate) fn rotations(self) -> &'static [Rotation] {
        let all = &[Rotation::Clockwise, Rotation::Anticlockwise, Rotation::Half];
        &all[..2 + usize::from(self.half_turns != HalfTurns::Off)]
    }

    /// The shifts of the centre that a turn from `from` tries, in order. An O never turns.
    #[inline(always)]
    pub(crate) fn shifts(
        self,
        piece: Piece,
        from: Facing,
        rotation: Rotation,
    ) -> &'static [Offset] {
        let (is_i, from) = (piece == Piece::I, from as usize);
        match (rotation, self.half_turns) {
            (Rotation::Half, HalfTurns::Off) => &[],
            (Rotation::Half, _) if is_i => &HALF_TURNS_OF_I[from],
            (Rotation::Half, HalfTurns::Jstris) => &HALF_TURNS[from][..2],
            (Rotation::Half, HalfTurns::Tetrio) => &HALF_TURNS[from],
            _ => {
                let table = usize::from(is_i) << usize::from(self.kicks == Kicks::SrsPlus);
                &QUARTER_TURNS[table][from][usize::from(rotation == Rotation::Clockwise)]
            }
        }
    }

    /// Whether the fifth shift of this turn makes a T in three corners a full spin.
    #[inline(always)]
    pub(crate) fn promotes(self, from: Facing, rotation: Rotation) -> bool {
        let is_flat = matches!(from, Facing::North | Facing::South);
        rotation != Rotation::Half
            && (self.t_spins == TSpins::FifthKick
                || self.t_spins == TSpins::FlatFifthKick && is_flat)
    }

    /// Whether `piece` can spin at all.
    #[inline(always)]
    pub(crate) fn spins(self, piece: Piece) -> bool {
        self.all_spins && piece != Piece::O || self.counts_corners(piece)
    }

    /// Whether three solid corners make a spin of `piece`.
    #[inline(always)]
    pub(crate) fn counts_corners(self, piece: Piece) -> bool {
        piece == Piece::T && self.t_spins != TSpins::Off
    }
}

impl Default for Movement {
    fn default() -> Self {
        Self::GUIDELINE
    }
}

impl Facing {
    #[inline(always)]
    pub(crate) const fn after(self, rotation: Rotation) -> Self {
        Self::ALL[(self as usize + rotation as usize) & 3]
    }

    #[inline(always)]
    pub(crate) const fn before(self, rotation: Rotation) -> Self {
        Self::ALL[(self as usize + 4 - rotation as usize) & 3]
    }
}

/// For each facing that a piece leaves, the anticlockwise turn and then the clockwise one.
type QuarterTurns = [[[Offset; 5]; 2]; 4];

/// Those of T, L, J, S and Z; of an I in SRS; and of an I in SRS+.
static QUARTER_TURNS: [QuarterTurns; 3] = [
    reversible([
        [(0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)],
        [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
        [(0, 0), (1, 0), (1, 1), (0, -2), (1, -2)],
        [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
    ]),
    reversible([
        [(1, 0), (-1, 0), (2, 0), (-1, -1), (2, 2)],
        [(0, -1), (-1, -1), (2, -1), (-1, 1), (2, -2)],
        [(-1, 0), (1, 0), (-2, 0), (1, 1), (-2, -2)],
        [(0, 1), (1, 1), (-2, 1), (1, -1), (-2, 2)],
    ]),
    [
        [
            [(0, -1), (-1, -1), (2, -1), (2, -2), (-1, 1)],
            [(1, 0), (2, 0), (-1, 0), (-1, -1), (2, 2)],
        ],
        [
            [(-1, 0), (-2, 0), (1, 0), (-2, -2), (1, 1)],
            [(0, -1), (-1, -1), (2, -1), (-1, 1), (2, -2)],
        ],
        [[(0, 1), (-2, 1), (1, 1), (-2, 2), (1, -1)], [(-1, 0), (1, 0), (-2, 0), (1, 1), (-2, -2)]],
        [[(1, 0), (2, 0), (-1, 0), (2, 2), (-1, -1)], [(0, 1), (1, 1), (-2, 1), (1, -1), (-2, 2)]],
    ],
];

static HALF_TURNS: [[Offset; 6]; 4] = [
    [(0, 0), (0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0)],
    [(0, 0), (1, 0), (1, 2), (1, 1), (0, 2), (0, 1)],
    [(0, 0), (0, -1), (-1, -1), (1, -1), (-1, 0), (1, 0)],
    [(0, 0), (-1, 0), (-1, 2), (-1, 1), (0, 2), (0, 1)],
];

static HALF_TURNS_OF_I: [[Offset; 2]; 4] =
    [[(1, -1), (1, 0)], [(-1, -1), (0, -1)], [(-1, 1), (-1, 0)], [(1, 1), (0, 1)]];

/// In SRS, turning back tries the same shifts negated.
const fn reversible(clockwise: [[Offset; 5]; 4]) -> QuarterTurns {
    let mut table = [[[(0, 0); 5]; 2]; 4];
    let mut index = 0;
    while index < 4 * 5 {
        let (from, kick) = (index / 5, index % 5);
        let (dx, dy) = clockwise[from][kick];
        table[from][1][kick] = (dx, dy);
        table[(from + 1) % 4][0][kick] = (-dx, -dy);
        index += 1;
    }
    table
}
