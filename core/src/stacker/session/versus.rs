//! A match in which both players move at once.

use rand_core::RngCore;

use super::{Player, Turn};
use crate::random::SplitMix64;
use crate::stacker::rules::{IllegalMove, Placement};

/// The seeds of game number `game` (from 0) of a run, first seat first.
///
/// ```
/// use pocketply_core::stacker::session::seed_pair;
///
/// assert_eq!(seed_pair(1, 0), [0x910a_2dec_8902_5cc1, 0xbeeb_8da1_658e_ec67]);
/// ```
pub fn seed_pair(run_seed: u64, game: u64) -> [u64; 2] {
    // SplitMix64's state is a counter with this step, so skipping two outputs a game is a product.
    let skipped = game.wrapping_mul(2).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut stream = SplitMix64::new(run_seed.wrapping_add(skipped));
    [stream.next_u64(), stream.next_u64()]
}

/// A side of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Seat {
    /// Index 0 of every pair.
    First,
    /// Index 1 of every pair.
    Second,
}

impl Seat {
    /// Both seats, in order.
    pub const ALL: [Self; 2] = [Self::First, Self::Second];
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Outcome {
    /// The other seat topped out.
    Winner(Seat),
    /// Both topped out in one turn, or neither in [`Versus::MAX_TURNS`].
    Tie,
}

/// Two players who each place one piece a turn, without seeing the other's move.
#[derive(Clone, Debug)]
pub struct Versus {
    players: [Player; 2],
}

impl Versus {
    /// A match that lasts this long is a tie.
    pub const MAX_TURNS: u64 = 1000;

    /// A standard match on a [`seed_pair`].
    pub fn new(seeds: [u64; 2]) -> Self {
        Self::between(seeds.map(Player::new))
    }

    /// A match between these players, such as ones with other previews.
    pub fn between(players: [Player; 2]) -> Self {
        Self { players }
    }

    /// The player in `seat`.
    pub fn player(&self, seat: Seat) -> &Player {
        &self.players[seat as usize]
    }

    /// Turns played.
    pub fn turns(&self) -> u64 {
        self.players[0].totals().pieces
    }

    /// The result, once there is one.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.players.each_ref().map(|player| player.top_out().is_some()) {
            [false, true] => Some(Outcome::Winner(Seat::First)),
            [true, false] => Some(Outcome::Winner(Seat::Second)),
            [true, true] => Some(Outcome::Tie),
            [false, false] => (self.turns() >= Self::MAX_TURNS).then_some(Outcome::Tie),
        }
    }

    /// Plays both moves, then delivers both attacks.
    ///
    /// # Errors
    /// The first seat whose move is illegal, and why. Nothing changes.
    pub fn play(&mut self, moves: [Placement; 2]) -> Result<[Turn; 2], (Seat, IllegalMove)> {
        if self.outcome().is_some() {
            return Err((Seat::First, IllegalMove::GameOver));
        }
        let [first, second] = &mut self.players;
        first.check(moves[0]).map_err(|why| (Seat::First, why))?;
        let second_turn = second.play(moves[1]).map_err(|why| (Seat::Second, why))?;
        let first_turn = first.play(moves[0]).map_err(|why| (Seat::First, why))?;
        for (player, own, theirs) in
            [(first, first_turn, second_turn), (second, second_turn, first_turn)]
        {
            let met = if player.position.rules.crossing { own.sent } else { 0 };
            theirs.packets.less(met).iter().for_each(|rows| player.receive(rows));
        }
        Ok([first_turn, second_turn])
    }
}
