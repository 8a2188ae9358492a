//! Every way that a move can turn out, streamed in a fixed order.

use crate::budget::Stopped;
use crate::drop7::rules::turn::{Struck, Then, Turn};
use crate::drop7::rules::{Disc, RulesKernel, Squares};
use crate::simd::Portable;

/// The chance of a given run of k reveals, divided down a step at a time because that is how the
/// last bits are defined. A cascade reveals at most 49 covers.
static CHANCE: [f64; 50] = {
    let mut chance = [1.0; 50];
    let mut k = 1;
    while k < chance.len() {
        chance[k] = chance[k - 1] / 7.0;
        k += 1;
    }
    chance
};

/// Receives the outcomes of one move.
pub(crate) trait Visitor {
    /// Counts one unit of work.
    fn tick(&mut self) -> Result<(), Stopped>;

    /// Takes one finished run of reveals. Unless the game is `over` it stands for seven outcomes,
    /// one for each following disc, and each of them has `probability`.
    fn visit(&mut self, turn: &Turn, over: bool, probability: f64) -> Result<(), Stopped>;
}

/// Visits the ways that a landed disc can play out, in lexicographic order of the revealed numbers.
pub(crate) fn enumerate(
    kernel: impl RulesKernel,
    turn: Turn,
    visitor: &mut impl Visitor,
) -> Result<(), Stopped> {
    cascade(kernel, turn, [0, 0], visitor)
}

/// `reveals` counts the covers revealed so far in the first and the second cascade.
fn cascade(
    kernel: impl RulesKernel,
    mut turn: Turn,
    mut reveals: [u8; 2],
    visitor: &mut impl Visitor,
) -> Result<(), Stopped> {
    kernel.run(
        #[inline(always)]
        || loop {
            visitor.tick()?;
            if let Some(struck) = turn.strike(kernel) {
                if !struck.revealed.is_empty() {
                    reveals[usize::from(turn.rose)] += struck.revealed.len() as u8;
                    return reveal(kernel, &turn, &struck, struck.revealed, reveals, visitor);
                }
                visitor.tick()?;
                turn.fall(kernel, &struck);
                continue;
            }
            if !turn.rose {
                visitor.tick()?;
            }
            if let Then::Finished(end) = turn.end_cascade() {
                let chance = CHANCE[usize::from(reveals[0])] * CHANCE[usize::from(reveals[1])];
                let probability = if end.is_some() { chance } else { chance / 7.0 };
                return visitor.visit(&turn, end.is_some(), probability);
            }
        },
    )
}

/// Tries each number on the first of the `unfilled` squares.
fn reveal(
    kernel: impl RulesKernel,
    turn: &Turn,
    struck: &Struck,
    mut unfilled: Squares,
    reveals: [u8; 2],
    visitor: &mut impl Visitor,
) -> Result<(), Stopped> {
    visitor.tick()?;
    let Some(square) = unfilled.pop_first() else {
        let mut turn = *turn;
        kernel.run(
            #[inline(always)]
            || turn.fall(kernel, struck),
        );
        return cascade(kernel, turn, reveals, visitor);
    };
    Disc::ALL.iter().try_for_each(|&disc| {
        let mut turn = *turn;
        turn.put(Portable, square, disc);
        reveal(kernel, &turn, struck, unfilled, reveals, visitor)
    })
}
