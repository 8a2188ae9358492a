//! One short game between two sets of weights, and what it says of them.

use pocketply_core::stacker::search::Theta;
use pocketply_core::stacker::session::{Outcome, Seat, Versus};
use pocketply_core::stacker::{Board, Player};
use serde::{Deserialize, Serialize};

use crate::kit::error::{Error, Result};
use crate::kit::run::Stop;
use crate::stacker::seat::{Seated, Side};

/// A battle that lasts this long is a tie. Its pressure and attack still count.
const TURNS: u64 = 300;
/// The pressure of one turn spent at the top of the field.
const FULL_PRESSURE: f64 = Board::VISIBLE_HEIGHT.pow(4) as f64;

/// A battle's result. Each figure is the first seat's less the second's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Battle {
    /// 1, 0 or -1.
    pub(super) wins: i8,
    /// Summed over the turns.
    pub(super) pressure: i32,
    pub(super) attack: i16,
}

impl Battle {
    /// Both seats must be engines.
    pub(super) fn play(
        seats: &mut [Seated; 2],
        thetas: [Theta; 2],
        players: [Player; 2],
        stop: &Stop,
    ) -> Result<Self> {
        for (seat, theta) in seats.iter_mut().zip(thetas) {
            if let Seated::Engine { engine, .. } = seat {
                engine.bot.theta = theta;
            }
        }
        let (mut versus, mut battle) = (Versus::between(players), Self::default());
        let mut last = [None; 2];
        while versus.outcome().is_none() && versus.turns() < TURNS {
            let mut choose = |seat: Seat| {
                let (at, side) = (seat as usize, &mut Side::default());
                (seats[at].choose(versus.player(seat), last[at].as_ref(), side, stop)?)
                    .ok_or_else(|| Error::check("the engine forfeited"))
            };
            let moves = [choose(Seat::First)?, choose(Seat::Second)?];
            let [first, second] = versus.play(moves).map_err(|(_, cause)| Error::check(cause))?;
            last = [Some(first), Some(second)];
            battle.attack += first.lock.attack as i16 - second.lock.attack as i16;
            battle.pressure +=
                pressure(versus.player(Seat::First)) - pressure(versus.player(Seat::Second));
        }
        battle.wins = match versus.outcome() {
            Some(Outcome::Winner(Seat::First)) => 1,
            Some(Outcome::Winner(Seat::Second)) => -1,
            Some(Outcome::Tie) | None => 0,
        };
        Ok(battle)
    }

    /// The first seat's 1, 1/2 or 0.
    pub(super) fn score(self) -> f64 {
        f64::from(self.wins.signum() + 1) / 2.0
    }

    /// How much better the first seat did; 1 or 2 either way in a usual battle. Pressure counts
    /// the narrow escapes as well as the one death, so it tells more than the winner does.
    /// Without attack, the bot learns only to defend, and its games drag on.
    pub(super) fn margin(self) -> f64 {
        0.3 * f64::from(self.wins) - f64::from(self.pressure) / FULL_PRESSURE / 12.0
            + 0.07 * f64::from(self.attack)
    }
}

/// The fourth power of the spawn columns' height, once the pending garbage has risen.
fn pressure(player: &Player) -> i32 {
    let (position, top) = (player.position(), Board::VISIBLE_HEIGHT);
    let is_used = |&y: &i32| (3..7).any(|x| position.board.is_solid(x, y));
    let height = (0..top).rfind(is_used).map_or(0, |y| y + 1);
    height.saturating_add_unsigned(position.incoming).min(top).pow(4)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pending_garbage_presses_up_to_the_top_of_the_field() {
        let mut player = Player::new(1);
        assert_eq!(pressure(&player), 0);
        player.receive(10);
        assert_eq!(pressure(&player), 10_000);
        player.receive(60_000);
        assert_eq!(f64::from(pressure(&player)), FULL_PRESSURE);
    }

    #[test]
    fn winning_attacking_and_staying_low_each_raise_the_margin() {
        let level = Battle::default();
        assert_eq!((level.margin(), level.score()), (0.0, 0.5));
        for better in [
            Battle { wins: 1, ..level },
            Battle { attack: 1, ..level },
            Battle { pressure: -1, ..level },
        ] {
            assert!(better.margin() > 0.0, "{better:?}");
        }
    }
}
