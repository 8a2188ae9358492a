//! One pass: the empty cells of a board, filled one layer a cell.

use rand_core::RngCore;

use super::history::{History, Link, Sweep};
use super::layer::{Layer, Ranking, luck_bits};
use super::route::{lay_back, unturned};
use super::survivor::Counts;
use super::{Credit, Outcome, Potential, Prior, Progress, Settings, Solver, Survivor, Tables};
use crate::budget::{Meter, Stopped};
use crate::checklist::Checklist;
use crate::edge::rules::{Board, Cell, Puzzle, Side, Size};
use crate::random::SplitMix64;
use crate::slice::STEP;
use crate::top_k::{Parked, Sorting, TopK};

/// Gives the width for the next cell. It may have the leading partial board laid on one of its own.
type Pace<'a> = &'a mut dyn FnMut(Progress, &mut dyn FnMut(&mut Board)) -> usize;

/// Children are built in batches short enough to have many cache misses in flight.
const BATCH: usize = 64;

/// All that a pass keeps besides its storage, so that it can pause.
#[derive(Debug)]
pub(super) struct Pass {
    opening: Checklist,
    /// Whether the colours are few enough for the potential's tables.
    pub(super) has_counts: bool,
    pub(super) pinned_mismatches: u16,
    rng: SplitMix64,
    pub(super) laid: usize,
    pub(super) alive: usize,
    /// The last cells, which it leaves to a finisher.
    pub(super) tail: usize,
    /// The width and the key of the cell in hand, once it is begun.
    begun: Option<(usize, u32)>,
    filling: Filling,
}

/// How far one cell has come.
#[derive(Debug, Default)]
struct Filling {
    tasks: Checklist,
    sweep: Option<Sweep>,
    ranking: Ranking,
    top: Parked,
    sorting: Sorting,
}

impl Pass {
    pub(super) fn new(seed: u64) -> Self {
        Self {
            opening: Checklist::default(),
            has_counts: false,
            pinned_mismatches: 0,
            rng: SplitMix64::new(seed),
            laid: 0,
            alive: 1,
            tail: 0,
            begun: None,
            filling: Filling::default(),
        }
    }
}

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
        // Only a pause would leave it unfinished.
        _ = self.go_on(&mut Pass::new(seed), puzzle, settings, meter, pace, outcome);
    }

    /// As [`Self::fill`], from where `pass` paused.
    pub(super) fn go_on(
        &mut self,
        pass: &mut Pass,
        puzzle: &Puzzle,
        settings: &Settings<'_>,
        meter: &mut Meter<'_>,
        pace: Pace<'_>,
        outcome: &mut Outcome,
    ) -> Result<(), Stopped> {
        if pass.laid == 0 {
            self.open(pass, (puzzle, &outcome.board), settings, meter)?;
        }
        let cells = self.tables.route.steps().len().saturating_sub(pass.tail);
        while pass.laid < cells {
            let (mut width, key) = *pass.begun.get_or_insert_with(|| {
                let progress = Progress { laid: pass.laid, cells, survivors: pass.alive };
                let width =
                    pace(progress, &mut |board| self.lay_out(board, settings, pass.laid, 0));
                (width.min(settings.width).clamp(1, self.width()), pass.rng.next_u32())
            });
            if outcome.stopped {
                meter.lift_budget();
                let narrow = settings.finish_width.max(1);
                (width, pass.alive) = (width.min(narrow), pass.alive.min(narrow));
            }
            let size = outcome.board.size();
            match self.fill_cell(pass, (size, settings), (width, key), meter) {
                Err(Stopped) if meter.has_paused() || pass.tail > 0 => return Err(Stopped),
                // The cell is filled again, narrowly.
                Err(Stopped) => outcome.stopped = true,
                Ok(()) => {
                    let (room, kept) = (pass.filling.top.k(), pass.filling.top.kept());
                    outcome.narrowed += u32::from(kept == room && room < width);
                    outcome.work += pass.alive as u64;
                    (pass.laid, pass.alive, pass.begun) = (pass.laid + 1, kept, None);
                }
            }
            pass.filling = Filling::default();
        }

        if pass.tail > 0 {
            return Ok(());
        }
        meter.rest(STEP)?;
        let capacity = self.width();
        let full = &self.survivors[cells % 2 * capacity..][..pass.alive];
        // Not always the first: a prior in the objective may rank a worse board higher.
        let best = (0..pass.alive).min_by_key(|&index| full[index].mismatches).unwrap_or(0);
        outcome.matched =
            outcome.board.size().joins() - pass.pinned_mismatches - full[best].mismatches;
        self.lay_out(&mut outcome.board, settings, cells, best);
        Ok(())
    }

    /// Makes the tables, and the first survivor.
    fn open(
        &mut self,
        Pass { opening, has_counts, pinned_mismatches, .. }: &mut Pass,
        (puzzle, board): (&Puzzle, &Board),
        settings: &Settings<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stopped> {
        let (tasks, root) = (opening.reopen(), &mut self.survivors[0]);
        let Tables { stock, route, .. } = &mut *self.tables;
        tasks.once(meter, 0, || *root = Survivor::EMPTY)?;
        route.plan((board, settings.order, settings.turns % 4), tasks, meter)?;
        stock.fill((puzzle, board), &mut root.front.offered, tasks, meter)?;
        tasks.once(meter, STEP, || {
            let counts = Counts::at_start(stock, route.steps());
            *has_counts = counts.inspect(|&counts| root.counts = counts).is_some();
        })?;
        tasks.each(meter, (board.size().height(), STEP / 2), |row| {
            for cell in (0..board.size().width()).map(|column| Cell::at(row, column)) {
                let [up, left] = [Side::Up, Side::Left].map(|side| board.mismatches(cell, side));
                *pinned_mismatches += u16::from(up) + u16::from(left);
            }
        })
    }

    /// Builds the best children of the survivors, up to `width`, in the other half of the storage.
    fn fill_cell(
        &mut self,
        pass: &mut Pass,
        (size, settings): (Size, &Settings<'_>),
        (width, key): (usize, u32),
        meter: &mut Meter<'_>,
    ) -> Result<(), Stopped> {
        let (capacity, turns) = (self.width(), settings.turns % 4);
        let (even, odd) = self.survivors.split_at_mut(capacity);
        let (parents, children) =
            if pass.laid.is_multiple_of(2) { (even, odd) } else { (odd, even) };
        let Tables { stock, route, layer_starts } = &mut *self.tables;
        let mut history = History::new(self.history, layer_starts, pass.laid);
        let (step, later) = (&route.steps()[pass.laid], &route.steps()[pass.laid + 1..]);
        let potential = settings.potential.filter(|_| pass.has_counts);
        let prior = settings.prior.unwrap_or(Prior::tiebreak(&[], Credit::Path));
        let lookahead = usize::from(settings.lookahead.min(Settings::MAX_LOOKAHEAD));
        let layer = Layer {
            stock,
            step,
            ahead: &later[..later.len().min(lookahead)],
            potential,
            fade: later.len().min(Potential::FADE) as i32,
            luck: potential.map_or(0, |_| (1 << luck_bits(pass.laid)) - 1),
            weights: prior.row(unturned(size.turned(turns), step.cell, turns).row()),
            unit: prior.unit,
            credit: prior.credit,
            key,
        };

        let Filling { tasks, sweep, ranking, top, sorting } = &mut pass.filling;
        tasks.reopen().finish(|_| {
            if sweep.is_some() || history.room(later.len()) < width {
                history.sweep(sweep.get_or_insert_default(), self.candidates, meter)?;
            }
            *top = TopK::unmerged(self.candidates, history.room(later.len()).min(width)).park();
            Ok(())
        })?;
        top.with(self.candidates, |top| {
            tasks.finish(|_| layer.expand(&parents[..pass.alive], top, ranking, meter))?;
            tasks.finish(|_| top.sort(sorting, meter))
        })?;
        let (kept, links) = (&self.candidates[..top.kept()], history.next_layer(top.kept()));
        tasks.each(meter, (kept.len().div_ceil(BATCH), STEP), |batch| {
            let batch = batch * BATCH..kept.len().min((batch + 1) * BATCH);
            let (children, links) = (&mut children[batch.clone()], &mut links[batch.clone()]);
            for (&candidate, (child, link)) in
                kept[batch].iter().zip(children.iter_mut().zip(&mut *links))
            {
                let found = layer.link(candidate);
                (*child, *link) = (parents[found.parent()], found.0);
            }
            for (child, &link) in children.iter_mut().zip(&*links) {
                layer.lay(child, Link(link).placement());
            }
        })
    }

    /// Lays on `board` the pieces of a `survivor` of the first cells `laid`.
    pub(super) fn lay_out(
        &mut self,
        board: &mut Board,
        settings: &Settings<'_>,
        laid: usize,
        survivor: usize,
    ) {
        let Tables { stock, route, layer_starts } = &mut *self.tables;
        let (history, turns) = (History::new(self.history, layer_starts, laid), settings.turns % 4);
        let tiles = history.path(survivor).map(|placement| stock.tile(placement));
        lay_back(board, (&route.steps()[..laid], turns), tiles);
    }
}
