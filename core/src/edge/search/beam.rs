//! One pass: the empty cells of a board, filled one layer a cell.

use rand_core::RngCore;

use super::history::{History, Link};
use super::layer::{Layer, luck_bits};
use super::route::unturned;
use super::survivor::Counts;
use super::{Credit, Outcome, Potential, Prior, Progress, Settings, Solver, Survivor, Tables};
use crate::Budget;
use crate::budget::Meter;
use crate::edge::rules::{Board, Puzzle, Side};
use crate::random::SplitMix64;
use crate::top_k::TopK;

/// Gives the width for the next cell. It may have the leading partial board laid on one of its own.
type Pace<'a> = &'a mut dyn FnMut(Progress, &dyn Fn(&mut Board)) -> usize;

impl Solver<'_> {
    /// Fills the empty cells of `outcome.board`, which must be legal, and scores it. It adds to the
    /// outcome's counts.
    pub(super) fn fill(
        &mut self,
        puzzle: &Puzzle,
        settings: &Settings<'_>,
        seed: u64,
        meter: &mut Meter<'_>,
        pace: Pace<'_>,
        outcome: &mut Outcome,
    ) {
        let (capacity, board, turns) = (self.width(), &mut outcome.board, settings.turns % 4);
        let view = board.size().turned(turns);
        let Tables { stock, route, layer_starts } = &mut *self.tables;
        let (mut parents, mut children) = self.survivors.split_at_mut(capacity);
        let mut history = History::new(self.history, layer_starts);

        route.plan(board, settings.order, turns);
        let steps = route.steps();
        parents[0] = Survivor::EMPTY;
        parents[0].front.offered = stock.fill(puzzle, board);
        let counts = Counts::at_start(stock, steps).inspect(|&counts| parents[0].counts = counts);
        let potential = counts.and(settings.potential);
        let prior = settings.prior.unwrap_or(Prior::tiebreak(&[], Credit::Path));
        let lookahead = usize::from(settings.lookahead.min(Settings::MAX_LOOKAHEAD));
        let finish_width = settings.finish_width.max(1);
        let pinned_mismatches: u16 = (board.size().cells())
            .flat_map(|cell| [Side::Up, Side::Left].map(|side| board.mismatches(cell, side)))
            .map(u16::from)
            .sum();

        let lay_out = |board: &mut Board, history: &History<'_>, laid: usize, survivor: usize| {
            for (step, placement) in steps[..laid].iter().rev().zip(history.path(survivor)) {
                board[unturned(view, step.cell, turns)] = stock.tile(placement).turned(4 - turns);
            }
        };

        let (mut rng, mut alive) = (SplitMix64::new(seed), 1);
        for (depth, step) in steps.iter().enumerate() {
            let later = &steps[depth + 1..];
            let layer = Layer {
                stock,
                step,
                ahead: &later[..later.len().min(lookahead)],
                potential,
                fade: later.len().min(Potential::FADE) as i32,
                luck: potential.map_or(0, |_| (1 << luck_bits(depth)) - 1),
                weights: prior.row(unturned(view, step.cell, turns).row()),
                unit: prior.unit,
                credit: prior.credit,
                key: rng.next_u32(),
            };
            let progress = Progress { laid: depth, cells: steps.len(), survivors: alive };
            let leader = |board: &mut Board| lay_out(board, &history, depth, 0);
            let mut width = pace(progress, &leader).min(settings.width).clamp(1, capacity);
            // This runs twice only for the cell at which the budget runs out.
            let kept = loop {
                let mut unmetered = Meter::new(Budget::unlimited());
                if outcome.stopped {
                    (width, alive) = (width.min(finish_width), alive.min(finish_width));
                }
                let meter = if outcome.stopped { &mut unmetered } else { &mut *meter };
                let room = history.make_room(width, later.len(), self.candidates);
                let mut top = TopK::unmerged(self.candidates, room);
                let expanded = layer.expand(&parents[..alive], &mut top, meter);
                match expanded.and_then(|()| top.into_sorted_polling(&mut || meter.poll())) {
                    Ok(kept) => {
                        outcome.narrowed += u32::from(kept.len() == room && room < width);
                        break kept;
                    }
                    Err(_) => outcome.stopped = true,
                }
            };
            outcome.work += alive as u64;
            alive = kept.len();
            let links = history.push(alive);
            // Copying comes first, in a loop short enough to have many cache misses in flight.
            for (kept, (children, links)) in
                kept.chunks(64).zip(children.chunks_mut(64).zip(links.chunks_mut(64)))
            {
                for (&candidate, (child, link)) in
                    kept.iter().zip(children.iter_mut().zip(&mut *links))
                {
                    let found = layer.link(candidate);
                    (*child, *link) = (parents[found.parent()], found.0);
                }
                for (child, &link) in children.iter_mut().zip(&*links) {
                    layer.lay(child, Link(link).placement());
                }
            }
            (parents, children) = (children, parents);
        }

        // Not always the first: a prior in the objective may rank a worse board higher.
        let best = (0..alive).min_by_key(|&index| parents[index].mismatches).unwrap_or(0);
        lay_out(board, &history, steps.len(), best);
        outcome.matched = view.joins() - pinned_mismatches - parents[best].mismatches;
    }
}
