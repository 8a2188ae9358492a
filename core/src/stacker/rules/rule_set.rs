//! A rule set as data, and the three that people play.

use super::Movement;
use super::entry::{Entry, Form, Values, choices};

choices! {
    /// The shifts that a quarter turn tries.
    Kicks {
        Srs "srs" "The Super Rotation System.",
        SrsPlus "srs+" "TETR.IO's variant, in which an I kicks alike to the left and the right.",
    }
    /// The shifts that a half turn tries.
    HalfTurns {
        Off "off" "There are no half turns.",
        Tetrio "tetrio" "Six shifts, and two for an I.",
        Jstris "jstris" "The first two of those.",
    }
    /// When a T that has turned into three solid corners makes a full spin, and not a mini.
    TSpins {
        Off "off" "Corners make no spin.",
        Corners "corners" "With both front corners solid.",
        FifthKick "fifth-kick" "Also by the fifth shift of any quarter turn.",
        FlatFifthKick "flat-fifth-kick" "Also by the fifth shift of a quarter turn out of north or south.",
    }
    /// How a piece may come down.
    Drops {
        Any "any" "A row at a time.",
        Floor "floor" "Only as far as it goes, though it may then move on.",
        Hard "hard" "Only by the drop that locks it.",
    }
    /// What else a clear sends when it empties the board.
    PerfectClear {
        Alone "alone" "Nothing.",
        WithCombo "with-combo" "Its combo bonus.",
        Added "added" "All that it would send otherwise.",
    }
}

macro_rules! rules {
    ($($field:ident: $type:ty $(, $range:expr)? => [$guideline:expr, $tetrio:expr, $jstris:expr], $about:literal;)*) => {
        /// How pieces move, what clears send, how garbage rises and when a game is lost. Every value of
        /// every field is legal, though a spawn row is taken as 19 to 21.
        ///
        /// ```
        /// use pocketply_core::stacker::rules::{Drops, Rules};
        /// use pocketply_core::stacker::{Bot, Player};
        ///
        /// let mut rules = Rules::TETRIO;
        /// rules.drops = Drops::Floor;
        /// let (player, bot) = (Player::under(rules, 7), Bot::under(&rules));
        /// assert_eq!(player.position().rules.name(), Some("tetrio"));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub struct Rules {
            $(#[doc = $about] pub $field: $type,)*
        }

        impl Rules {
            /// Our own versus rules, with Cold Clear's attack. They are the default.
            pub const GUIDELINE: Self = Self { $($field: $guideline),* };
            /// TETR.IO's Tetra League in Season 2, before attacks grow with the clock.
            pub const TETRIO: Self = Self { $($field: $tetrio),* };
            /// Jstris's usual room.
            pub const JSTRIS: Self = Self { $($field: $jstris),* };
        }

        impl Rule {
            /// Every rule. Saved sessions rely on this order.
            pub const ALL: &'static [Self] = &[$(Self {
                name: stringify!($field),
                about: $about,
                form: <$type>::FORM $(.within($range))?,
                get: |rules| rules.$field.values(),
                set: |rules, values| rules.$field = Entry::of(values),
            }),*];
        }
    };
}

rules! {
    kicks: Kicks => [Kicks::Srs, Kicks::SrsPlus, Kicks::Srs],
        "The shifts that a quarter turn tries.";
    half_turns: HalfTurns => [HalfTurns::Off, HalfTurns::Tetrio, HalfTurns::Jstris],
        "The shifts that a half turn tries.";
    spawn_row: u8, Movement::SPAWN_ROWS => [19, 21, 19],
        "The row of a new piece's centre, counted from 0.";
    spawn_lift: u8, (0, 20) => [1, 0, 1],
        "How many rows higher a blocked piece may spawn.";
    rescue: bool => [false, true, false],
        "After a clear, a blocked piece spawns in the first higher row where it fits.";
    t_spins: TSpins => [TSpins::FifthKick, TSpins::FlatFifthKick, TSpins::Corners],
        "What makes a T that has turned into three solid corners a full spin, and not a mini.";
    all_spins: bool => [false, true, false],
        "Any piece that has turned to where it cannot step left, right, up or down is at least a mini.";
    hold: bool => [true, true, true],
        "The hold may be used.";
    drops: Drops => [Drops::Any, Drops::Any, Drops::Any],
        "How a bot's piece may come down: by any rows, only to the floor, or only by a hard drop.";
    plain_attack: [u8; 4] => [[0, 1, 2, 4], [0, 1, 2, 4], [0, 1, 2, 4]],
        "What clearing one to four rows sends, with no spin.";
    mini_attack: [u8; 4] => [[0, 1, 2, 4], [0, 1, 2, 4], [0, 4, 6, 6]],
        "The same, with a mini.";
    spin_attack: [u8; 4] => [[2, 4, 6, 6], [2, 4, 6, 6], [2, 4, 6, 6]],
        "The same, with a full spin.";
    back_to_back: u8 => [1, 1, 1],
        "The bonus of a hard clear after a hard clear. A clear is hard if it has four rows or a spin.";
    mini_single_back_to_back: bool => [true, true, false],
        "A mini that clears one row earns that bonus.";
    combo_factor: bool => [false, true, false],
        "Each clear before it in a combo adds a quarter to a clear's attack, as in TETR.IO.";
    combo_attack: [u8; 16] => [
        [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 5],
        [0; 16],
        [0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5]
    ],
        "The bonus of the first, second and later clears of a combo. The last repeats.";
    garbage_bonus: u8 => [0, 1, 0],
        "The bonus of a spin or four rows that clear garbage.";
    surge_from: u8 => [0, 5, 0],
        "Breaking a chain of this many hard clears or more sends a row for each but the first; 0 for never.";
    perfect_attack: u8 => [10, 5, 10],
        "What emptying the board sends.";
    perfect_clear: PerfectClear => [PerfectClear::Alone, PerfectClear::Added, PerfectClear::WithCombo],
        "Whether that stands alone, keeps the combo's bonus, or is added to all the rest.";
    perfect_is_hard: bool => [false, true, false],
        "Emptying the board is a hard clear.";
    cancelling: bool => [true, true, true],
        "An attack first cancels pending garbage, row for row.";
    opening: u8, (0, 255) => [0, 14, 0],
        "For this many pieces, an attack cancels twice its rows if no more were ever sent than are pending.";
    crossing: bool => [false, true, false],
        "Attacks of the same turn cancel each other.";
    rises_in_combo: bool => [false, false, false],
        "Garbage rises after every placement, and not only after one that clears nothing.";
    garbage_cap: u8 => [0, 8, 0],
        "The most rows that rise at once; 0 for no limit.";
    hole_change: u8, (0, 100) => [0, 0, 0],
        "The chance in 100 that a packet's hole is drawn again for each further row.";
    lock_out: bool => [true, false, true],
        "Locking a piece wholly above the twentieth row loses.";
    hold_saves: bool => [true, false, false],
        "When the active piece cannot spawn, the one that hold gives may be played.";
}

impl Rules {
    /// The rule sets that have names.
    pub const NAMED: [(&'static str, &'static Self); 3] =
        [("guideline", &Self::GUIDELINE), ("tetrio", &Self::TETRIO), ("jstris", &Self::JSTRIS)];

    /// The rule set of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::NAMED.into_iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| *it.1)
    }

    /// Its name, if it is one of [`Self::NAMED`] but for a front end's limits on the hold and drops.
    pub fn name(&self) -> Option<&'static str> {
        let unlimited = Self { hold: true, drops: Drops::Any, ..*self };
        Self::NAMED.into_iter().find(|it| *it.1 == unlimited).map(|it| it.0)
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::GUIDELINE
    }
}

/// One field of [`Rules`], for whoever reads and writes them all.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rule {
    /// The field's name.
    pub name: &'static str,
    /// What it decides, in a sentence or two.
    pub about: &'static str,
    /// The values that [`Self::set`] takes.
    pub form: Form,
    get: fn(&Rules) -> Values,
    set: fn(&mut Rules, &[u8]),
}

impl Rule {
    /// Its value in `rules`: a switch is 0 or 1, and a choice is its place in its list.
    pub fn get(&self, rules: &Rules) -> Values {
        (self.get)(rules)
    }

    /// Changes it in `rules`. Returns `false`, and changes nothing, if `values` are not of its form.
    #[must_use]
    pub fn set(&self, rules: &mut Rules, values: &[u8]) -> bool {
        self.form.allows(values).then(|| (self.set)(rules, values)).is_some()
    }
}
