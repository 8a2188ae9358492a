//! Drop7's searches, with the settings that the command line's flags of the same names give.

use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::notation::Parts;
use pocketply_core::drop7::{Column, Decision, Engine, Fair, LeafSlot, Mode, Preset, Solver};
use pocketply_core::{Budget, TableSlot};

use crate::global::Global;
use crate::reply::{List, Value, answer, record, refuse};
use crate::{host, model, request};

/// Polls for each reading of the clock, which costs as much as several units of work.
const POLLS_A_READING: u32 = 16;

static TABLE: Global<[TableSlot; Preset::DESKTOP.capacity]> = Global::new([TableSlot::EMPTY; _]);
static LEAVES: Global<[LeafSlot; Preset::DESKTOP.leaf_slots]> = Global::new([LeafSlot::EMPTY; _]);

/// Searches for at most `millis`. The request is an engine's name, a preset's name and a
/// position in any spelling. A `depth` or `strata` of 0 is the preset's.
///
/// Sends a decision after each completed depth, and then the final one.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_search(depth: u32, strata: u32, millis: f64) {
    let [depth, strata] =
        [depth, strata].map(|given| (given > 0).then(|| u8::try_from(given).unwrap_or(u8::MAX)));
    answer(|| {
        request::lines(|[engine, preset, position]| {
            let position = Parts::find(position).and_then(|parts| parts.position(Mode::Hardcore));
            let position = position.map_err(refuse)?;
            let preset = if preset == "handheld" { Preset::HANDHELD } else { Preset::DESKTOP };
            let file = model::file();
            let engine = match engine {
                "fair" => {
                    let strata = strata.unwrap_or(preset.fair.strata());
                    Engine::Fair(Fair::new(preset.fair.depth(), strata).map_err(refuse)?)
                }
                "exact" => Engine::Exact(preset.exact),
                "learned" => Engine::Learned(preset.learned(Model::parse(&file).map_err(refuse)?)),
                _ => return Err(refuse(format_args!("no engine is called \"{engine}\""))),
            };
            let setup = preset.setup(engine, depth).map_err(refuse)?;
            let (mut table, mut leaves) = (TABLE.borrow_mut(), LEAVES.borrow_mut());
            let mut solver = Solver::new(&mut table[..setup.capacity], &mut *leaves);

            let (start, mut polls) = (host::now(), 0u32);
            let mut late = || {
                polls = polls.wrapping_add(1);
                polls.is_multiple_of(POLLS_A_READING) && host::now() - start >= millis
            };
            let budget =
                setup.max_work.map_or(Budget::unlimited(), Budget::work).with_stop(&mut late);
            let on_depth = &mut |decision: &Decision| send("depth", decision, start);
            let decision =
                solver.decide(&position, setup.engine, budget, on_depth).map_err(refuse)?;
            send("result", &decision, start);
            Ok(())
        })
    });
}

fn send(kind: &str, decision: &Decision, start: f64) {
    record! {
        kind: kind,
        column: decision.column.map(Column::index),
        depth: decision.depth,
        complete: decision.complete,
        values: List(decision.values),
        work: decision.counters.work,
        millis: host::now() - start,
    }
    .put();
}
