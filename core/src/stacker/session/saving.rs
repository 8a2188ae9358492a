//! A session as bytes.
//!
//! Version 1 is the fields listed below, in their order. Version 2 ends with the person's choices and
//! score, and version 3 has the fields marked so. Each number is LEB128, a choice is its place in its
//! list, an option is a flag and then its value, and a list is its length and then its items.

use super::hands::{Choices, Hands, Timers};
use super::paint::Paint;
use super::pilot::{Moving, Pilot};
use super::well::Route;
use super::{Player, Score, Session, TopOut, Totals, Well};
use crate::random::SplitMix64;
use crate::saved::{Reader, RestoreError, Writer, one_of};
use crate::stacker::rules::board::FIELD;
use crate::stacker::rules::garbage::Pending;
use crate::stacker::rules::{
    Bag, Board, Facing, Falling, Lock, Movement, Packets, Piece, PieceSet, Placement, Position,
    Queue, Rule, Rules, Spin, Step, Values,
};

const TAG: [u8; 4] = *b"PPST";
const VERSION: u8 = 3;

type Bytes = Writer<{ Session::MAX_SAVED }>;

impl Session {
    /// No save is longer. A well takes at most 760 bytes (240 for its cells and their colours, 195
    /// for packets of garbage, 84 for its rules, 55 for a move), and the rest 180. Most saves are under 400.
    pub const MAX_SAVED: usize = 1_700;

    /// The whole session, down to the keys that are held and the time that a piece has rested.
    pub fn save(&self) -> heapless::Vec<u8, { Self::MAX_SAVED }> {
        let mut bytes = Bytes::new(TAG, VERSION);
        self.write(&mut bytes);
        if let Some(person) = &self.person {
            person.choices.write(&mut bytes);
            person.score.write(&mut bytes);
        }
        bytes.finish()
    }

    /// The session that was saved. It asks again for any search that it was waiting for.
    ///
    /// # Errors
    /// Why the bytes are no session.
    pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError> {
        Reader::restore(bytes, TAG, VERSION, |from, version| {
            let mut session = Self::read(from)?;
            let wells = session.person.iter_mut().map(|it| &mut it.well);
            for Well { player, falling, .. } in
                wells.chain(session.bot.iter_mut().map(|it| &mut it.well))
            {
                falling.iter_mut().for_each(|piece| piece.movement = player.position.movement());
            }
            if let (Some(person), 2..) = (&mut session.person, version) {
                (person.choices, person.score) = (Saved::read(from)?, Saved::read(from)?);
            }
            Some(session)
        })
    }
}

trait Saved: Sized {
    fn write(&self, to: &mut Bytes);
    /// `None` for a value that no game has.
    fn read(from: &mut Reader<'_>) -> Option<Self>;
}

/// Saves each type as its fields, and reads only values that meet its condition. Fields after `v3` came
/// with that version. Those after `and` are saved apart, or follow from others.
macro_rules! records {
    ($($type:ty { $($field:tt),* } $(v3 $($added:ident),*;)? $(and $($later:ident),*;)?
        $(if $it:pat => $sound:expr)?;)*) => {$(
        impl Saved for $type {
            fn write(&self, to: &mut Bytes) {
                $(self.$field.write(to);)*
                $($(self.$added.write(to);)*)?
            }

            fn read(from: &mut Reader<'_>) -> Option<Self> {
                Some(Self {
                    $($field: Saved::read(from)?,)*
                    $($($added: if from.version < 3 { Default::default() } else { Saved::read(from)? },)*)?
                    $($($later: Default::default()),*)?
                })
                $(.filter(|$it| $sound))?
            }
        }
    )*};
}

records! {
    Session { person, bot, hints, paused, one_move };
    Hands { well, gravity, lock_delay, held, repeat, timers } and choices, score; if it => !it.well.bot
        && it.held.iter().all(|step| matches!(step, Step::Left | Step::Right | Step::Down))
        && (1..it.held.len()).all(|at| !it.held[..at].contains(&it.held[at]));
    Choices { repeat_delay, repeat_period, first_level } if it =>
        it.repeat_delay.min(it.repeat_period) > 0 && (1..=Choices::LAST_LEVEL).contains(&it.first_level);
    Score { points, millis, goal, helped };
    Timers { hanging, resting, resets, depth };
    Pilot { well, pace, age, moving } if it => it.well.bot && can_go_on(it);
    Moving { steps_taken, garbage, next };
    Route { placement, steps };
    Well { bot, player, paint, falling, route, withheld, clear, clear_age } if it => is_whole(it);
    Player { position, previews, bag, holes, pending, held_this_turn, top_out, totals } if it =>
        usize::from(it.previews) < it.position.queue.len()
        && it.position.incoming == it.packets().sum()
        && (it.top_out.is_some() || !it.position.is_blocked_out());
    Position { board, queue, hold, combo, back_to_back, incoming } v3 charge, garbage_rows, rules;;
    Pending { packets } v3 hole; if it => it.hole.is_none_or(|hole| i32::from(hole) < Board::WIDTH);
    Packets { 0 };
    Board { columns } if it => it.occupied_rows() <= FIELD;
    Paint { 0 };
    Bag<SplitMix64> { rng, order, dealt } if it =>
        it.dealt <= 7 && PieceSet::from_iter(it.order).len() == 7;
    SplitMix64 { 0 };
    Totals { pieces, lines, attack } v3 sent; if it => (it.pieces | it.lines | it.attack | it.sent) < 1 << 62;
    Falling { piece, facing, x, y, spin } and movement; if it => it.piece.may_make(it.spin);
    Lock { placement, used_hold, cleared_rows, lines, back_to_back, combo, perfect_clear, attack }
        v3 surge, packets;
        if it => (1..=FIELD).contains(&it.cleared_rows) && it.lines == it.cleared_rows.count_ones();
}

/// Whether the parts of a well agree, and a piece is in play or will be.
fn is_whole(Well { player, falling, route, clear, .. }: &Well) -> bool {
    let (position, lost) = (&player.position, player.top_out.is_some());
    let fits = |piece: Falling| piece.cells().iter().all(|&(x, y)| !position.board.is_solid(x, y));
    route.as_ref().is_none_or(|route| position.check(route.placement).is_ok())
        && match *falling {
            Some(piece) => !lost && piece.piece == position.queue[0] && fits(piece),
            None => lost || clear.is_some() && !player.held_this_turn,
        }
}

/// Whether the moves that the bot means to play are legal.
fn can_go_on(pilot @ Pilot { well, moving, .. }: &Pilot) -> bool {
    let allows = |player: &Player, route: &Option<Route>| {
        route.as_ref().is_none_or(|route| player.check(route.placement).is_ok())
    };
    allows(&well.player, &well.route)
        && moving.as_ref().is_none_or(|Moving { garbage, next, .. }| {
            well.target().is_some() && *garbage <= well.withheld && allows(&pilot.ahead(), next)
        })
}

/// Saves each type as another, by way of two conversions.
macro_rules! converted {
    ($($type:ty as $saved:ty: $write:expr, $read:expr;)*) => {$(
        impl Saved for $type {
            fn write(&self, to: &mut Bytes) {
                let convert: fn(&Self) -> $saved = $write;
                convert(self).write(to);
            }

            fn read(from: &mut Reader<'_>) -> Option<Self> {
                let convert: fn($saved) -> Option<Self> = $read;
                convert(Saved::read(from)?)
            }
        }
    )*};
}

converted! {
    u32 as u64: |&it| it.into(), |it| it.try_into().ok();
    u16 as u64: |&it| it.into(), |it| it.try_into().ok();
    u8 as u64: |&it| it.into(), |it| it.try_into().ok();
    i8 as u8: |&it| it as u8, |it| it.try_into().ok();
    bool as u8: |&it| it.into(), |it| one_of([false, true], it);
    Piece as u8: |&it| it as u8, |it| one_of(Piece::ALL, it);
    Facing as u8: |&it| it as u8, |it| one_of(Facing::ALL, it);
    Spin as u8: |&it| it as u8, |it| one_of(Spin::ALL, it);
    Step as u8: |&it| it as u8,
        |it| one_of([Step::Left, Step::Right, Step::Down, Step::Clockwise, Step::Anticlockwise, Step::HalfTurn], it);
    TopOut as u8: |&it| it as u8,
        |it| one_of([TopOut::LockOut, TopOut::GarbageOut, TopOut::BlockOut], it);
    Placement as Falling:
        |it| Falling { piece: it.piece(), facing: it.facing(), x: it.x() as i8, y: it.y() as i8, spin: it.spin(), movement: Movement::GUIDELINE },
        |it| Self::new(it.piece, it.facing, it.x.into(), it.y.into(), it.spin);
    Queue as heapless::Vec<Piece, { Queue::CAPACITY }>:
        |it| it.iter().copied().collect(), |it| Self::from_slice(&it);
}

/// The place in [`Rule::ALL`] of each rule that is not the guideline's, from 1, and its values; then 0.
impl Saved for Rules {
    fn write(&self, to: &mut Bytes) {
        for (place, rule) in (1u8..).zip(Rule::ALL) {
            if rule.get(self) != rule.get(&Self::GUIDELINE) {
                place.write(to);
                rule.get(self).write(to);
            }
        }
        0u8.write(to);
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        let mut rules = Self::GUIDELINE;
        while let Some(place) = u8::read(from)?.checked_sub(1) {
            Rule::ALL
                .get(usize::from(place))?
                .set(&mut rules, &Values::read(from)?)
                .then_some(())?;
        }
        Some(rules)
    }
}

impl Saved for u64 {
    fn write(&self, to: &mut Bytes) {
        let more = *self >= 0x80;
        to.put([*self as u8 & 0x7f | u8::from(more) << 7]);
        if more {
            (self >> 7).write(to);
        }
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        let mut number = 0;
        for shift in (0..Self::BITS).step_by(7) {
            let byte = from.byte()?;
            number |= Self::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }
}

impl<T: Saved> Saved for Option<T> {
    fn write(&self, to: &mut Bytes) {
        self.is_some().write(to);
        self.iter().for_each(|value| value.write(to));
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        if bool::read(from)? { T::read(from).map(Some) } else { Some(None) }
    }
}

impl<T: Saved, const N: usize> Saved for [T; N] {
    fn write(&self, to: &mut Bytes) {
        self.iter().for_each(|item| item.write(to));
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        (0..N).map_while(|_| T::read(from)).collect::<heapless::Vec<T, N>>().into_array().ok()
    }
}

impl<T: Saved, const N: usize> Saved for heapless::Vec<T, N> {
    fn write(&self, to: &mut Bytes) {
        (self.len() as u64).write(to);
        self.iter().for_each(|item| item.write(to));
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        let len = u64::read(from).filter(|&len| len <= N as u64)?;
        (0..len).map(|_| T::read(from)).collect()
    }
}
