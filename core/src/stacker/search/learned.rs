//! The beam with a network as its judge.

use super::appraise::{Appraisal, Appraiser};
use super::beam::Question;
use super::evaluate::{danger, evaluate};
use super::survivor::MAX_GARBAGE;
use super::{Bot, Plan, Settings, Storage};
use crate::Budget;
#[cfg(any(test, feature = "gates"))]
use crate::simd::Instructions;
use crate::stacker::learned::{Network, Outlook, Prospect};
use crate::stacker::movegen::kernel::KERNEL_ROWS;
use crate::stacker::rules::{Piece, PieceSet, Placement, Position, Queue};

/// A [`Bot`] whose weights only pick out the children that are worth a look. A network then ranks
/// those. It is stronger in the same time, but its network takes 0.9 MB.
///
/// A look counts as ten units of work, which is about its time, and looks get half of the work. A
/// plan's status is mostly its attack and its [`Forecast`](crate::stacker::learned::Forecast), in which a
/// row is [`Network::ROW`]. It plays the move that starts the most good lines, and does no refinement.
///
/// ```
/// use pocketply_core::stacker::search::HandheldStorage;
/// use pocketply_core::stacker::{Bot, LearnedBot, Network, Player, Preset};
///
/// let (player, mut memory) = (Player::new(7), Box::new(HandheldStorage::new()));
/// let bot = LearnedBot::new(&Bot::default(), Network::guideline());
/// let plan = bot.decide(player.position(), memory.storage(), Preset::Handheld.budget());
/// assert!(plan.best().is_some());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct LearnedBot<'a> {
    bot: Bot,
    network: Network<'a>,
}

impl<'a> LearnedBot<'a> {
    /// `bot` as it stands, with its picture of the bag. Its weights should be those that the network
    /// was trained with, which for a shipped one are the shipped ones.
    pub fn new(bot: &Bot, network: Network<'a>) -> Self {
        let settings = Settings { refinement: None, ..bot.settings };
        Self { bot: Bot { settings, ..bot.clone() }, network }
    }

    /// As [`Bot::decide`].
    pub fn decide(&self, position: &Position, storage: Storage<'_>, budget: Budget<'_>) -> Plan {
        self.decide_watching(position, storage, budget, &|_| {})
    }

    /// As [`Self::decide`], and shows `watch` each line that the network looks at.
    pub fn decide_watching(
        &self,
        position: &Position,
        storage: Storage<'_>,
        budget: Budget<'_>,
        watch: &dyn Fn(&Appraisal<'_>),
    ) -> Plan {
        self.answer(Question::new(&self.bot, position), storage, budget, watch)
    }

    /// As [`Bot::judge`].
    pub fn judge(
        &self,
        position: &Position,
        first: Placement,
        storage: Storage<'_>,
        budget: Budget<'_>,
    ) -> Plan {
        let question = Question { first: Some(first), ..Question::new(&self.bot, position) };
        self.answer(question, storage, budget, &|_| {})
    }

    /// As [`Self::decide`], with a choice of kernels.
    #[cfg(any(test, feature = "gates"))]
    pub(in crate::stacker) fn decide_with(
        &self,
        instructions: Instructions,
        position: &Position,
        storage: Storage<'_>,
        budget: Budget<'_>,
    ) -> Plan {
        let question = Question { instructions, ..Question::new(&self.bot, position) };
        self.answer(question, storage, budget, &|_| {})
    }

    fn answer(
        &self,
        question: Question<'_>,
        storage: Storage<'_>,
        budget: Budget<'_>,
        watch: &dyn Fn(&Appraisal<'_>),
    ) -> Plan {
        let appraiser = Appraiser { network: self.network, watch };
        Question { appraiser: Some(&appraiser), ..question }.answer(storage, budget, &mut |_| {})
    }
}

impl Bot {
    /// `position` as an earlier search would have seen it at the end of a line, had it foreseen the
    /// garbage. That search knew the first `known` pieces, the hold among them, and what the `bag` had
    /// left. It could not know the holes of the `risen` rows.
    pub fn prospect(
        &self,
        position: &Position,
        known: usize,
        bag: PieceSet,
        risen: u32,
    ) -> Prospect {
        let pieces = position.hold.into_iter().chain(position.queue.iter().copied());
        let pieces = heapless::Vec::<_, { Queue::CAPACITY + 1 }>::from_iter(pieces.take(known));
        let (risen, pending) = (risen.min(40), position.incoming.min(MAX_GARBAGE));
        let columns =
            position.board.columns.map(|it| (it >> risen) as u32 & ((1 << KERNEL_ROWS) - 1));
        let board = evaluate(&self.theta, columns, if pieces.contains(&Piece::T) { !0 } else { 0 });
        let danger =
            danger(&self.theta, board.roof, board.centre, (risen + pending).min(MAX_GARBAGE));
        Prospect {
            columns,
            risen: risen as u8,
            pending: pending as u8,
            garbage_rows: position.garbage_rows.saturating_sub(risen as u8),
            combo: position.combo.min(100) as u8,
            chain: position.chain().min(63) as u8,
            spare: pieces.first().copied(),
            weighed: board.value.wrapping_add(danger) as i32,
            peak: 0,
            attack: 0,
            outlook: Outlook::new(
                pieces.get(1..).unwrap_or(&[]),
                bag,
                self.settings.sees_garbage,
                0,
            ),
        }
    }
}
