//! The bot at each strength that the page offers.

use core::array;

use pocketply_core::stacker::search::Skill;
use pocketply_core::stacker::{
    BagTracker, Board, FixedStorage, LearnedBot, Network, Plan, Position, Preset, Queue,
};

use super::{numbers, restored, spin};
use crate::global::Global;
use crate::reply::{List, Refused, Text, Value, answer, record, refuse};
use crate::{host, model, request};

static STORAGE: Global<FixedStorage<{ Preset::Desktop.width() }>> =
    Global::new(FixedStorage::new());
static HANDHELD_STORAGE: Global<FixedStorage<{ Preset::Handheld.width() }>> =
    Global::new(FixedStorage::new());

#[derive(Clone, Copy)]
pub(super) struct Strength(&'static str, Skill, Preset);

impl Strength {
    const ALL: [Self; 6] = [
        Self("novice", Skill::Novice, Preset::Handheld),
        Self("casual", Skill::Casual, Preset::Handheld),
        Self("keen", Skill::Keen, Preset::Handheld),
        Self("expert", Skill::Expert, Preset::Handheld),
        Self("handheld", Skill::Full, Preset::Handheld),
        Self("desktop", Skill::Full, Preset::Desktop),
    ];

    pub(super) fn named(name: &str) -> Result<Self, Refused> {
        request::named("strength", &Self::ALL, |it| it.0, name)
    }

    /// The desktop's needs the network as the model.
    pub(super) fn decide(
        self,
        position: &Position,
        bag: BagTracker,
        sees_garbage: bool,
    ) -> Result<Plan, Refused> {
        let Self(_, skill, preset) = self;
        let mut bot = skill.bot(&position.rules);
        (bot.bag, bot.settings.sees_garbage) = (bag, sees_garbage);
        (bot.settings.whole_line, bot.settings.ranks_moves) = (true, true);
        if preset == Preset::Handheld {
            return Ok(bot.decide(
                position,
                HANDHELD_STORAGE.borrow_mut().storage(),
                preset.budget(),
            ));
        }
        let (file, mut storage) = (model::file(), STORAGE.borrow_mut());
        if !Network::suits(&position.rules) {
            return Ok(bot.decide(position, storage.storage(), preset.budget()));
        }
        let bot = LearnedBot::new(&bot, Network::parse(&file).map_err(refuse)?);
        Ok(bot.decide(position, storage.storage(), preset.budget()))
    }
}

/// Searches for what a session asks, and sends the plan and the numbers for `stacker_answer`. The
/// request is a strength, and the session's saved bytes.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_decide() {
    answer(|| {
        let (strength, session) =
            request::lines(|[name, saved]| Ok((Strength::named(name)?, restored(saved)?)))?;
        let asked = session.request().ok_or_else(|| refuse("no search is wanted"))?;
        let start = host::now();
        let plan = strength.decide(&asked.position, asked.bag, true)?;
        let best = plan.best().ok_or_else(|| refuse("the game is over"))?;
        record! {
            millis: host::now() - start,
            nodes: plan.nodes,
            line: line(&asked.position.board, &plan),
            ticket: asked.ticket,
            answer: numbers(strength.1.drop_of(&asked.position, best)),
        }
        .put();
        Ok(())
    });
}

/// The planned placements, each moved up past the rows that those before it clear, so that all can
/// be drawn on `board`.
fn line(board: &Board, plan: &Plan) -> impl Value {
    let mut position = Position::new(*board, Queue::EMPTY);
    // Where each row of `position` is on `board`.
    let mut rows: [i32; Board::HEIGHT as usize] = array::from_fn(|y| y as i32);
    List(plan.line().iter().map_while(move |&placement| {
        position.queue = Queue::from_slice(&[placement.piece()])?;
        let lock = position.follow(placement).ok()?;
        let cells = placement.cells().map(|(x, y)| (x, rows[y as usize]));
        for y in (0..rows.len()).rev().filter(|y| lock.cleared_rows >> y & 1 != 0) {
            rows.copy_within(y + 1.., y);
        }
        Some(record! {
            piece: Text(placement.piece()),
            cells: List(cells),
            spin: spin(placement),
            lines: lock.lines,
        })
    }))
}
