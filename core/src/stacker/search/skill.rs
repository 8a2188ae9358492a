//! Weaker bots, for people to play against.

use super::{Bot, Settings, Theta, Weight};
use crate::random::mix32;
use crate::stacker::rules::{Placement, Position, Rules, Spin};

/// How well a bot plays, apart from how fast.
///
/// ```
/// use pocketply_core::stacker::search::{HandheldStorage, Skill};
/// use pocketply_core::stacker::{Player, Preset};
///
/// let (mut player, mut memory) = (Player::new(7), Box::new(HandheldStorage::new()));
/// let (skill, position) = (Skill::Novice, player.position());
/// let plan = skill.bot(&position.rules).decide(position, memory.storage(), Preset::Handheld.budget());
/// player.play(skill.drop_of(position, plan.best().expect("a piece can spawn")))?;
/// # Ok::<(), pocketply_core::stacker::rules::IllegalMove>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Skill {
    /// Sees one piece, only clears rows, and slips so often that it buries itself.
    Novice,
    /// Sees two pieces, only clears rows, and often slips.
    Casual,
    /// Sees two pieces, attacks, and sometimes slips.
    Keen,
    /// Sees three pieces, attacks, and seldom slips.
    Expert,
    /// The default bot.
    Full,
}

impl Skill {
    /// Every skill, weakest first.
    pub const ALL: &'static [Self] =
        &[Self::Novice, Self::Casual, Self::Keen, Self::Expert, Self::Full];

    /// The bot that chooses its moves under `rules`.
    pub fn bot(self, rules: &Rules) -> Bot {
        let (theta, max_depth) = match self {
            Self::Novice => (peaceful(), 1),
            Self::Casual => (peaceful(), 2),
            Self::Keen => (Theta::under(rules), 2),
            Self::Expert => (Theta::under(rules), 3),
            Self::Full => return Bot::under(rules),
        };
        Bot::new(theta, Settings { max_depth, ..Settings::LIVE })
    }

    /// Where the piece lands when it aims for `chosen`: there, or after a slip a column aside. The
    /// position decides whether it slips, so games repeat.
    pub fn drop_of(self, position: &Position, chosen: Placement) -> Placement {
        let slips_in_100 = match self {
            Self::Novice => 40,
            Self::Casual => 20,
            Self::Keen => 6,
            Self::Expert => 2,
            Self::Full => return chosen,
        };
        let rows = position.board.columns.map(|column| column as u32).into_iter();
        let seen = rows.chain(position.queue.iter().map(|&piece| piece as u32));
        let luck = seen.fold(1, |hash, word| mix32(hash ^ word));
        if (luck >> 1) % 100 >= slips_in_100 {
            return chosen;
        }
        let aside = (chosen.piece(), chosen.facing(), chosen.x() + 2 * (luck & 1) as i32 - 1);
        let slips = position.moves().filter(|it| (it.piece(), it.facing(), it.x()) == aside);
        let dropped = slips.filter(|it| it.spin() == Spin::None).max_by_key(|it| it.y());
        dropped.unwrap_or(chosen)
    }
}

/// Weights that keep the stack low and flat, and build no attack.
fn peaceful() -> Theta {
    use Weight::*;

    let mut theta = Theta::DEFAULT;
    for &weight in Weight::ALL {
        let value = match weight {
            Roof | RoofOver10 | RoofOver15 | SpawnOver12 | BlockedSpawn | Hole | HoleRow
            | Cover | RowChange | Ceiling | Step | StepSquared | BeamPeak | BeamSpread => continue,
            TotalHeight => -20,
            Attack => -100,
            _ => 0,
        };
        let is_set = theta.set(weight, value);
        debug_assert!(is_set.is_ok(), "these are within every score's range");
    }
    theta
}
