//! What a cell can hold, and what can be dropped into one.

use core::fmt;

/// A numbered disc. It pops when its number is the length of its row run or its column run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[expect(missing_docs, reason = "each variant is its number")]
pub enum Disc {
    One = 1,
    Two,
    Three,
    Four,
    Five,
    Six,
    Seven,
}

impl Disc {
    /// Every disc, in rising order.
    pub const ALL: [Self; 7] =
        [Self::One, Self::Two, Self::Three, Self::Four, Self::Five, Self::Six, Self::Seven];

    /// The disc with a number in `1..=7`.
    pub const fn new(number: u8) -> Option<Self> {
        match number {
            1..=7 => Some(Self::ALL[number as usize - 1]),
            _ => None,
        }
    }

    /// The disc that a random word stands for: 1 + ⌊7·word / 2³²⌋.
    pub const fn from_word(word: u32) -> Self {
        Self::ALL[((word as u64 * 7) >> 32) as usize]
    }

    /// Its number, `1..=7`.
    pub const fn number(self) -> u8 {
        self as u8
    }
}

impl fmt::Display for Disc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// The content of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Cell {
    /// Code 0.
    Empty,
    /// Codes 1 to 7.
    Disc(Disc),
    /// Code 8: a cover that two hits reveal.
    Solid,
    /// Code 9: a cover that one hit reveals.
    Cracked,
}

impl Cell {
    /// The cell with a code in `0..=9`, its digit in board text.
    pub const fn from_code(code: u8) -> Option<Self> {
        match (code, Disc::new(code)) {
            (_, Some(disc)) => Some(Self::Disc(disc)),
            (0, _) => Some(Self::Empty),
            (8, _) => Some(Self::Solid),
            (9, _) => Some(Self::Cracked),
            _ => None,
        }
    }

    /// Its digit in board text.
    pub const fn code(self) -> u8 {
        match self {
            Self::Empty => 0,
            Self::Disc(disc) => disc.number(),
            Self::Solid => 8,
            Self::Cracked => 9,
        }
    }
}

/// What the player is given to drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Deal {
    /// A numbered disc.
    Disc(Disc),
    /// A solid cover, in Normal and Classic only.
    Cover,
}

impl Deal {
    /// The discs in rising order, and then a cover.
    pub const ALL: [Self; 8] = {
        let (mut all, mut at) = ([Self::Cover; 8], 0);
        while at < Disc::ALL.len() {
            all[at] = Self::Disc(Disc::ALL[at]);
            at += 1;
        }
        all
    };

    /// The deal with a code in `1..=8`.
    pub const fn from_code(code: u8) -> Option<Self> {
        match code {
            1..=8 => Some(Self::ALL[code as usize - 1]),
            _ => None,
        }
    }

    /// A disc's number, or 8 for a cover: its digit in board text.
    pub const fn code(self) -> u8 {
        self.cell().code()
    }

    /// What it is once it has landed.
    pub const fn cell(self) -> Cell {
        match self {
            Self::Disc(disc) => Cell::Disc(disc),
            Self::Cover => Cell::Solid,
        }
    }
}

impl From<Disc> for Deal {
    fn from(disc: Disc) -> Self {
        Self::Disc(disc)
    }
}

/// Its [code](Deal::code).
impl fmt::Display for Deal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.code().fmt(f)
    }
}
