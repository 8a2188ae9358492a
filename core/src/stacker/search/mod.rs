//! The bot: a beam search over storage that the caller owns.

mod appraise;
mod beam;
mod deduction;
mod depth;
mod evaluate;
mod expand;
mod learned;
mod own;
mod peril;
mod refine;
mod schedule;
mod settings;
mod sharing;
mod skill;
mod storage;
mod survivor;
mod theta;
mod thinker;
mod vote;

#[cfg(any(test, feature = "gates"))]
pub(super) use {
    beam::search,
    expand::each_child,
    peril::Peril,
    refine::{DEATH, LEAVES},
    schedule::{APPRAISAL, Schedule, caution},
    vote::{NOMINEES, votes},
};

pub use appraise::Appraisal;
pub use deduction::BagTracker;
pub use learned::LearnedBot;
pub use own::{Evaluation, Leaf};
pub use settings::{Preset, Refinement, Settings, Variant};
pub use skill::Skill;
pub use storage::{Candidate, FixedStorage, HandheldStorage, Storage};
pub use survivor::Survivor;
pub use theta::{Theta, Weight, WeightOutOfRange};
pub use thinker::Thinker;

use self::beam::Question;
use super::rules::{Piece, Placement, Position, Rules};
use crate::Budget;

/// Weights, settings and a picture of the bag. It keeps nothing else from one move to the next.
///
/// Each turn, show the position to [`BagTracker::observe`] and then call [`Self::decide`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Bot {
    /// The weights.
    pub theta: Theta,
    /// The switches.
    pub settings: Settings,
    /// Gives the deduced piece, if [`Settings::deduction`] is on.
    pub bag: BagTracker,
}

impl Bot {
    /// A bot that has seen no pieces.
    pub const fn new(theta: Theta, settings: Settings) -> Self {
        Self { theta, settings, bag: BagTracker::new() }
    }

    /// The default bot, with the shipped weights that suit `rules`. It plays any position by that
    /// position's own rules.
    pub fn under(rules: &Rules) -> Self {
        Self::new(Theta::under(rules), Settings::LIVE)
    }

    /// Chooses a move. A unit of work is one scored child.
    ///
    /// | Budget | Search |
    /// |---|---|
    /// | a work limit | one pass that shares the work among the depths |
    /// | no limit | one pass as wide as the storage |
    /// | only a stop callback | ever wider passes, up to that one; the last to finish counts |
    ///
    /// The first depth always runs to its end, so any budget and any storage give a legal move if
    /// there is one, and never a move that tops out on this turn if another is sure not to. A stop
    /// within the only pass gives its last completed depth.
    ///
    /// To play on a clock, a stop callback is enough. It is stronger to add a work limit of about
    /// nine tenths of what the time allows, going by the speed of earlier moves: no pass is wasted.
    ///
    /// ```
    /// use pocketply_core::stacker::{Bot, Position, Preset};
    /// use pocketply_core::stacker::rules::Spin;
    /// use pocketply_core::stacker::search::HandheldStorage;
    ///
    /// let position = Position::new("####.#####/###...####/####......".parse()?, "T".parse()?);
    /// let mut memory = Box::new(HandheldStorage::new());
    /// let plan = Bot::default().decide(&position, memory.storage(), Preset::Handheld.budget());
    /// assert_eq!(plan.best().map(|best| best.spin()), Some(Spin::Full));
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn decide(&self, position: &Position, storage: Storage<'_>, budget: Budget<'_>) -> Plan {
        self.decide_reporting(position, storage, budget, &mut |_| {})
    }

    /// As [`Self::decide`], and shows `report` the plan at each completed depth of the first pass
    /// and at the end of each later one.
    pub fn decide_reporting(
        &self,
        position: &Position,
        storage: Storage<'_>,
        budget: Budget<'_>,
        report: &mut dyn FnMut(&Plan),
    ) -> Plan {
        Question::new(self, position).answer(storage, budget, report)
    }

    /// As [`Self::decide`], but the line starts with `first` and goes on to the horizon. The statuses of
    /// two such plans of one depth say how much better one move is. There is no line if `first` is illegal.
    pub fn judge(
        &self,
        position: &Position,
        first: Placement,
        storage: Storage<'_>,
        budget: Budget<'_>,
    ) -> Plan {
        let question = Question { first: Some(first), ..Question::new(self, position) };
        question.answer(storage, budget, &mut |_| {})
    }

    /// As [`Self::decide`], with an `evaluation` of your own for the boards. The weights still price
    /// what a line earns on its way, such as attack, and its hold, combo and back-to-back.
    ///
    /// ```
    /// use pocketply_core::stacker::search::{HandheldStorage, Leaf};
    /// use pocketply_core::stacker::{Bot, Player, Preset};
    ///
    /// let low = |leaf: &Leaf| -100 * leaf.board.roof();
    /// let (player, mut memory) = (Player::new(7), Box::new(HandheldStorage::new()));
    /// let budget = Preset::Handheld.budget();
    /// let plan = Bot::default().own_leaf(player.position(), &low, memory.storage(), budget);
    /// assert!(plan.best().is_some());
    /// ```
    pub fn own_leaf(
        &self,
        position: &Position,
        evaluation: Evaluation<'_>,
        storage: Storage<'_>,
        budget: Budget<'_>,
    ) -> Plan {
        let question = Question { own: Some(evaluation), ..Question::new(self, position) };
        question.answer(storage, budget, &mut |_| {})
    }
}

/// First moves, best first.
type Ranking = heapless::Vec<Placement, { Plan::MAX_MOVES }>;

/// The result of a search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Plan {
    line: heapless::Vec<Placement, { Settings::MAX_DEPTH }>,
    ranking: Ranking,
    /// The status at the end of the line.
    pub status: i32,
    /// The number of placements that the search set out to make.
    pub horizon: u32,
    /// The piece that was added after the queue.
    pub deduced: Option<Piece>,
    /// Children scored by the beam.
    pub nodes: u64,
    /// Children scored by chance refinement, which come on top of the work limit.
    pub refinement_nodes: u64,
    /// Whether the stop callback ended the search.
    pub stopped: bool,
}

impl Plan {
    /// The most that [`Self::moves`] gives.
    pub const MAX_MOVES: usize = 8;

    const NONE: Self = Self {
        line: heapless::Vec::new(),
        ranking: Ranking::new(),
        status: 0,
        horizon: 0,
        deduced: None,
        nodes: 0,
        refinement_nodes: 0,
        stopped: false,
    };

    /// The move to play; `None` only if there is no legal one.
    pub fn best(&self) -> Option<Placement> {
        self.line.first().copied()
    }

    /// The best move and, with [`Settings::ranks_moves`], the next best. A move ranks by how deep its
    /// lines stayed in the beam, and then by their status. None is more likely to top out at once than the best.
    pub fn moves(&self) -> impl Iterator<Item = Placement> {
        let others = self.ranking.iter().copied().filter(|&other| Some(other) != self.best());
        self.best().into_iter().chain(others).take(Self::MAX_MOVES)
    }

    /// The planned placements, the move first. Each is on the board that the one before leaves,
    /// without garbage and without cells that started above row 22. The last may place the piece
    /// left over in hold, and the deduced piece may be among them.
    pub fn line(&self) -> &[Placement] {
        &self.line
    }

    /// The deepest depth completed.
    pub fn depth(&self) -> u32 {
        self.line.len() as u32
    }
}
