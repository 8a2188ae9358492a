//! One game between two seats.

use pocketply_core::stacker::session::{Seat, Versus};
use serde::{Deserialize, Serialize};

use crate::kit::error::{Error, Result};
use crate::kit::run::Stop;
use crate::stacker::deal::Deal;
use crate::stacker::notation::seed_text;
use crate::stacker::record::Record;
use crate::stacker::seat::{Seated, Side};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Game {
    pub(super) seeds: [String; 2],
    pub(super) sides: [Side; 2],
}

impl Game {
    pub(super) fn play(
        seats: [&mut Seated; 2],
        deal: Deal,
        number: u64,
        mut record: Option<&mut Record>,
        stop: &Stop,
    ) -> Result<Self> {
        let (seeds, players) = deal.game(number);
        let mut versus = Versus::between(players);
        let (mut sides, mut last) = ([Side::default(), Side::default()], [None; 2]);
        while versus.outcome().is_none() {
            let mut moves = [None; 2];
            for (at, seat) in Seat::ALL.into_iter().enumerate() {
                moves[at] = seats[at].choose(
                    versus.player(seat),
                    last[at].as_ref(),
                    &mut sides[at],
                    stop,
                )?;
            }
            let [Some(first), Some(second)] = moves else { break };
            if let Some(record) = &mut record {
                record.add(number, "first", versus.player(Seat::First).position(), first);
                record.add(number, "second", versus.player(Seat::Second).position(), second);
            }
            let turns = versus.play([first, second]).map_err(|(seat, cause)| {
                Error::check(format_args!("{seat:?} seat: the engine's move is illegal: {cause}"))
            })?;
            last = turns.map(Some);
        }
        // That would score as a tie, which it is not.
        if let [Some(first), Some(second)] = sides.each_ref().map(|side| side.forfeit.as_ref()) {
            return Err(Error::check(format_args!(
                "both seats forfeited: first, {first}; second, {second}"
            )));
        }
        for (side, seat) in sides.iter_mut().zip(Seat::ALL) {
            side.close(versus.player(seat));
        }
        Ok(Self { seeds: seeds.map(seed_text), sides })
    }

    /// The first seat's 1, 1/2 or 0.
    pub(super) fn score(&self) -> f64 {
        match self.sides.each_ref().map(|side| side.loss.is_some()) {
            [false, true] => 1.0,
            [true, false] => 0.0,
            _ => 0.5,
        }
    }

    /// The score, unless the referee decided it.
    pub(super) fn earned_score(&self) -> Option<f64> {
        self.sides.iter().all(|side| side.forfeit.is_none()).then(|| self.score())
    }

    pub(super) fn turns(&self) -> u64 {
        self.sides[0].pieces
    }
}
