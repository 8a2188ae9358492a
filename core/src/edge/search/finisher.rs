//! The last cells of a pass, filled depth first from each of the beam's survivors.
//!
//! Nearly all breaks fall in those cells, so that is where width pays, and a backtracker tries far more
//! partial boards a second than a beam can keep. It ranks them as the beam would, and gives up those
//! under a floor. The floors are its schedule of breaks, and they set themselves.

use core::ops::ControlFlow;

use super::backtrack::{BREAK, Leave, Root, TooManyCells, Visit};
use super::beam::Pass;
use super::floors::Floors;
use super::route::lay_back;
use super::{Backtracker, EDGE, Outcome, Potential, Progress, Settings, Solver, Survivor};
use crate::Budget;
use crate::budget::Meter;
use crate::edge::rules::{Board, COLOURS, MAX_CELLS, Puzzle, Tile};

/// The survivors of a pass that has left its last cells empty.
#[derive(Debug)]
pub struct Prefixes<'s, 'a> {
    solver: &'s mut Solver<'a>,
    puzzle: &'s Puzzle,
    settings: Settings<'s>,
    pass: Pass,
    /// The beam's work, as in [`Outcome::work`].
    pub work: u64,
}

/// How far a finisher has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Finishing {
    /// The prefixes that it has tried.
    pub tried: usize,
    /// The prefixes in all.
    pub prefixes: usize,
    /// Pieces laid.
    pub nodes: u64,
}

impl<'a> Solver<'a> {
    /// As [`Self::paced_pass`], but leaves the last `tail` cells for [`Prefixes::finish`]. The progress
    /// does not count those. There are no prefixes if the budget runs out.
    pub fn prefixes<'s>(
        &'s mut self,
        (puzzle, settings): (&'s Puzzle, &Settings<'s>),
        seed: u64,
        tail: usize,
        budget: Budget<'_>,
        pace: &mut dyn FnMut(Progress) -> usize,
    ) -> Option<Prefixes<'s, 'a>> {
        let mut outcome = Outcome::starting_from(puzzle.clues());
        let (mut pass, meter) = (Pass::new(seed), &mut Meter::new(budget));
        pass.tail = tail.max(1);
        self.go_on(&mut pass, puzzle, settings, meter, &mut |at, _| pace(at), &mut outcome).ok()?;
        Some(Prefixes { solver: self, puzzle, settings: *settings, pass, work: outcome.work })
    }
}

impl Prefixes<'_, '_> {
    /// Looks for full boards that match more edges than `best`, and shows `better` each new best one with
    /// its score. It may find none.
    ///
    /// It spreads the budget's work, which is pieces laid, over all prefixes. Some thousands each suit it.
    /// Before each one `pace` may lower the work that is left, so a caller with a clock can end on time.
    ///
    /// ```
    /// use pocketply_core::Budget;
    /// use pocketply_core::edge::search::{Node, Workbench};
    /// use pocketply_core::edge::{Backtracker, FixedStorage, Potential, Recipe, Settings, Size};
    ///
    /// let (puzzle, _) = Recipe::new(Size::new(10, 10)?).generate(1)?;
    /// let (mut memory, potential) = (Box::new(FixedStorage::<200>::new()), Potential::new());
    /// let (mut solver, settings) = (memory.solver(), Settings::new(&puzzle, &potential));
    /// let (mut bench, mut nodes) = (Workbench::<2>::EMPTY, [Node::EMPTY; 1_000]);
    ///
    /// let mut best = 0;
    /// let prefixes = solver.prefixes((&puzzle, &settings), 1, 32, Budget::unlimited(), &mut |_| 200);
    /// prefixes.ok_or("stopped")?.finish(
    ///     &mut Backtracker::new(&mut bench, &mut nodes),
    ///     160,
    ///     Budget::work(1_000_000),
    ///     &mut |_| u64::MAX,
    ///     &mut |_board, matched| best = matched,
    /// )?;
    /// assert!(best > 160);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the backtracker has no room for the empty cells.
    pub fn finish<const ROWS: usize>(
        &mut self,
        backtracker: &mut Backtracker<'_, ROWS>,
        mut best: u16,
        mut budget: Budget<'_>,
        pace: &mut dyn FnMut(Finishing) -> u64,
        better: &mut dyn FnMut(&Board, u16),
    ) -> Result<Finishing, TooManyCells> {
        let Self { solver, puzzle, settings, pass, .. } = self;
        let (laid, turns) = (pass.laid, settings.turns % 4);
        let cells = solver.tables.route.steps().len() - laid;
        backtracker.admit(cells)?;
        let most = puzzle.size().joins() - pass.pinned_mismatches;
        let potential = settings.potential.filter(|_| pass.has_counts);
        let mut at = Finishing { tried: 0, prefixes: pass.alive, nodes: 0 };
        let (mut floors, mut board) = (None, puzzle.clues().clone());
        for index in shuffled(pass.alive).take_while(|_| cells > 0) {
            let left = pace(at).min(budget.max_work().unwrap_or(u64::MAX) - at.nodes);
            let breaks = most.checked_sub(best.saturating_add(1));
            let Some(breaks) = breaks.filter(|_| left > 0 && !budget.poll()) else { break };
            let survivor = &solver.survivors[laid % 2 * solver.width() + index];
            let (stock, steps) = (&solver.tables.stock, &solver.tables.route.steps()[laid..]);
            let pieces =
                heapless::Vec::<_, MAX_CELLS>::from_iter(stock.left(survivor.front.offered));
            let prices = Prices::of(survivor, potential);
            let root = Root {
                steps,
                pieces: &pieces,
                fringe: survivor.front.fringe,
                score: prices.total - BREAK * i32::from(survivor.mismatches),
                breaks: survivor.mismatches,
                gain: &|tile| prices.gain(tile),
            };
            let floors = floors.get_or_insert_with(|| Floors::new(root.score, breaks, cells));
            let share = left / (at.prefixes - at.tried) as u64;
            let (most_nodes, mut stop) = (floors.most_nodes(share).min(left), || budget.poll());
            let meter = &mut Meter::new(Budget::work(most_nodes).with_stop(&mut stop));
            let mut fewest = breaks + 1;
            let visit: Visit<'_> = &mut |breaks, tiles| {
                if breaks < fewest {
                    lay_back(&mut board, (steps, turns), tiles);
                    fewest = breaks;
                }
                if fewest == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            _ = backtracker.completions(
                &root,
                Leave { floors: floors.now(), breaks },
                meter,
                visit,
            );
            floors.learn(share, backtracker.laid(cells));
            (at.tried, at.nodes) = (at.tried + 1, at.nodes + meter.work());
            if fewest <= breaks {
                solver.lay_out(&mut board, settings, laid, index);
                best = most - fewest;
                better(&board, best);
            }
        }
        Ok(at)
    }
}

/// The numbers under `count`, in an order of which any stretch is a fair sample.
fn shuffled(count: usize) -> impl Iterator<Item = usize> {
    // A prime that is greater than any count shares no factor with it.
    const STRIDE: u64 = 2_654_435_761;
    (1..=count as u64).map(move |turn| (turn * STRIDE % count as u64) as usize)
}

/// The potential as a price for each side that is left, fixed at what it is worth to one prefix. Counting
/// colours along the way made no better boards, and took twice as long.
struct Prices {
    side: [i16; COLOURS],
    total: i32,
}

impl Prices {
    fn of(survivor: &Survivor, potential: Option<&Potential>) -> Self {
        let mut prices = Self { side: [0; _], total: 0 };
        let Some(table) = potential else { return prices };
        for (price, [left, _]) in prices.side.iter_mut().zip(survivor.counts.0).skip(1) {
            *price = (table.loss[usize::from(left)] / (EDGE / BREAK) as u16) as i16;
            prices.total += i32::from(*price) * i32::from(left);
        }
        prices
    }

    fn gain(&self, tile: Tile) -> i16 {
        -tile.sides().iter().map(|&colour| self.side[usize::from(colour)]).sum::<i16>()
    }
}
