//! The stacker's rows of `pocketply bench`.

use std::hint::black_box;

use pocketply_core::Budget;
use pocketply_core::stacker::movegen::{Placements, Spins, perft};
use pocketply_core::stacker::search::{Candidate, Storage, Survivor};
use pocketply_core::stacker::session::seed_pair;
use pocketply_core::stacker::{Bot, Piece, Placement, Plan, Player, Position, Preset, inspect};

use crate::kit::error::{Error, Result};
use crate::kit::race::{Bench, Race, Turn};
use crate::kit::seeds::SeedRange;

const POSITIONS: usize = 24;
/// Moves between two positions, each time with a packet of garbage to dig through.
const SPACING: usize = 9;

struct Memory(Vec<Survivor>, Vec<Candidate>);

impl Memory {
    fn new(width: usize) -> Self {
        let len = Storage::len_for(width);
        Self(vec![Survivor::EMPTY; len], vec![Candidate::EMPTY; len])
    }

    fn storage(&mut self) -> Storage<'_> {
        Storage::new(&mut self.0, &mut self.1)
    }
}

/// From one game of the handheld preset.
fn positions() -> Result<Vec<Position>> {
    let mut player = Player::new(seed_pair(*SeedRange::Tuning.stacker().start(), 0)[0]);
    let mut memory = Memory::new(Preset::Handheld.width());
    let mut next = |_| {
        player.receive(3);
        for _ in 0..SPACING {
            let plan = Bot::default().decide(
                player.position(),
                memory.storage(),
                Preset::Handheld.budget(),
            );
            plan.best().and_then(|best| player.play(best).ok())?;
        }
        Some(player.position().clone())
    };
    (0..POSITIONS)
        .map(&mut next)
        .collect::<Option<_>>()
        .ok_or_else(|| Error::check("the bench's game was lost"))
}

/// `answer` gives a count of items and their digest.
fn each(positions: &[Position], mut answer: impl FnMut(&Position) -> (u64, u64)) -> Turn {
    let mut turn = Turn::default();
    for position in positions {
        let (items, bits) = answer(black_box(position));
        turn.add(items, bits);
    }
    turn
}

/// The two generators list placements in different orders, so the digest is a sum.
fn note((count, sum): &mut (u64, u64), placement: Placement) {
    let place = (placement.y() * 10 + placement.x()) as u64;
    let code = (place * 4 + placement.facing() as u64) * 3 + placement.spin() as u64;
    (*count, *sum) = (*count + 1, *sum + code * code);
}

pub(crate) fn bench(bench: &mut Bench) -> Result {
    let positions = positions()?;
    generators(bench, &positions)?;
    searches(bench, &positions)
}

fn generators(bench: &mut Bench, positions: &[Position]) -> Result {
    let race = |name| Race { name, unit: "placements", against: "reference" };
    let listed = |list: fn(&Position, Piece, &mut (u64, u64))| {
        each(positions, |position| {
            let mut found = (0, 0);
            Piece::ALL.into_iter().for_each(|piece| list(position, piece, &mut found));
            found
        })
    };
    bench.race(
        race("stacker/placements"),
        || {
            listed(|at, piece, found| {
                Placements::of(&at.board, piece).for_each(|one| note(found, one))
            })
        },
        || {
            listed(|at, piece, found| {
                inspect::reference_placements(&at.board, piece, &mut |one| note(found, one))
            })
        },
    )?;
    let counted = |count: fn(&Position, [Piece; 2]) -> u64| {
        each(positions, |at| [count(at, [at.queue[0], at.queue[1]]); 2].into())
    };
    bench.race(
        race("stacker/perft-2"),
        || counted(|at, pieces| perft(&at.board, &pieces, Spins::Counted).unwrap_or(0)),
        || counted(|at, pieces| inspect::reference_perft(&at.board, pieces)),
    )
}

fn searches(bench: &mut Bench, positions: &[Position]) -> Result {
    let race = |name, against| Race { name, unit: "children", against };
    let mut bot = Bot::default();
    bot.settings.whole_line = true;
    let work = |plan: Plan| (plan.nodes, plan.status as u64);

    let (few, mut memory) = (&positions[..4], Memory::new(inspect::REFERENCE_WIDTH));
    let plain = |at: &Position| {
        inspect::reference_search(&bot, at).map(|(nodes, status)| (nodes, status as u64))
    };
    bench.race(
        race("stacker/narrow-search", "reference"),
        || each(few, |at| work(bot.decide(at, memory.storage(), Budget::unlimited()))),
        || each(few, |at| plain(at).unwrap_or_default()),
    )?;
    for (name, preset, positions) in [
        ("stacker/handheld-search", Preset::Handheld, positions),
        ("stacker/desktop-search", Preset::Desktop, few),
    ] {
        let [mut fast, mut portable] = [preset.width(); 2].map(Memory::new);
        bench.race(
            race(name, "portable"),
            || each(positions, |at| work(bot.decide(at, fast.storage(), preset.budget()))),
            || {
                each(positions, |at| {
                    work(inspect::portable_search(&bot, at, portable.storage(), preset.budget()))
                })
            },
        )?;
    }
    Ok(())
}
