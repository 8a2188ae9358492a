//! A session as bytes. Inside the frame, version 1 has these, with numbers little-endian:
//!
//! | Bytes | Holds |
//! |---|---|
//! | 8 | Cursor, pilot, hint (7 for none), longest chain; steered, paused, decided, helped |
//! | 10 | Pace (2), ticket (4), the bot's wait (4) |
//! | 50 | The game: mode, luck, next (0 for none), rise, end; seed (4), level (4), moves (4), score (8); two cells a byte (25) |
//! | 1 + 50 each | The games to undo to |
//! | 1 | The column of the move being shown, or 7 for none |
//! | 7 + 1 each | If there is one: its step, whether it is hurried, its age (4), and the numbers told |

use super::play::MAX_UNDOS;
use super::timeline::{MAX_REVEALS, Move};
use super::{Pilot, Session};
use crate::drop7::rules::{Cell, Chance, Column, Deal, Disc, End, Game, Mode, Square};
use crate::saved::{Reader, RestoreError, Writer, one_of};

const TAG: [u8; 4] = *b"ppD7";
const VERSION: u8 = 1;
const MAX_BYTES: usize = 9 + 18 + 50 + (1 + 50 * MAX_UNDOS) + 1 + (7 + MAX_REVEALS);
const NO_COLUMN: u8 = 7;

impl Session {
    /// The most bytes that a save takes.
    pub const MAX_SAVED: usize = MAX_BYTES;

    /// All of the session, at any moment. Later releases will read these bytes too.
    pub fn save(&self) -> heapless::Vec<u8, MAX_BYTES> {
        let mut out = Writer::new(TAG, VERSION);
        let column = |column: Option<Column>| column.map_or(NO_COLUMN, |column| column as u8);
        out.put([self.cursor as u8, self.pilot as u8, column(self.hint), self.longest_chain]);
        out.put([self.steered, self.paused, self.decided, self.helped].map(u8::from));
        out.put(self.pace.to_le_bytes()).put(self.ticket.to_le_bytes());
        out.put(self.waited.to_le_bytes());
        put_game(&mut out, &self.game);
        out.put([self.earlier.len() as u8]);
        self.earlier.iter().for_each(|game| put_game(&mut out, game));
        out.put([column(self.shown.as_ref().map(|shown| shown.column))]);
        if let Some(shown) = &self.shown {
            out.put([shown.step, shown.hurried.into()]).put(shown.age.to_le_bytes());
            out.put([shown.told.len() as u8]);
            for disc in &shown.told {
                out.put([disc.number()]);
            }
        }
        out.finish()
    }

    /// The session that [`Self::save`] gave these bytes for.
    ///
    /// # Errors
    /// If they are anything else. No bytes make it, or the session that it gives, panic.
    pub fn restore(bytes: &[u8]) -> Result<Self, RestoreError> {
        // Saving again shows up any byte that was read leniently.
        let read = |saved: &mut Reader<'_>, _| take_session(saved).filter(|it| it.save() == bytes);
        Reader::restore(bytes, TAG, VERSION, read)
    }
}

fn take_session(saved: &mut Reader<'_>) -> Option<Session> {
    let [cursor, pilot, hint, longest_chain] = saved.take()?;
    let [steered, paused, decided, helped] = saved.take()?.map(|flag| flag != 0);
    let mut session = Session {
        cursor: Column::new(cursor)?,
        pilot: one_of([Pilot::Player, Pilot::Hint, Pilot::Auto], pilot)?,
        hint: Column::new(hint),
        longest_chain,
        steered,
        paused,
        decided,
        helped,
        pace: u16::from_le_bytes(saved.take()?),
        ticket: u32::from_le_bytes(saved.take()?),
        waited: u32::from_le_bytes(saved.take()?),
        game: take_game(saved)?,
        earlier: heapless::Vec::new(),
        shown: None,
    };
    for _ in 0..saved.byte()? {
        session.earlier.push(take_game(saved)?).ok()?;
    }
    if let Some(column) = Column::new(saved.byte()?) {
        session.shown = Some(take_move(saved, column, &session.game)?);
    }
    let is_asking = session.shown.is_none() && session.game.next.is_some();
    let hint_holds = session.hint.map_or(!decided, |it| is_asking && session.game.is_legal(it));
    (hint_holds && (!paused || session.pilot == Pilot::Auto)).then_some(session)
}

fn take_move(saved: &mut Reader<'_>, column: Column, game: &Game<Chance>) -> Option<Move> {
    let ([step, hurried], age) = (saved.take()?, u32::from_le_bytes(saved.take()?));
    let mut shown = Move { step, hurried: hurried != 0, age, ..Move::new(column) };
    for _ in 0..saved.byte()? {
        shown.told.push(Disc::new(saved.byte()?)?).ok()?;
    }
    (shown.seek(game)? == shown.told.len()).then_some(shown)
}

fn put_game(out: &mut Writer<MAX_BYTES>, game: &Game<Chance>) {
    let (luck, seed) = match *game.luck() {
        Chance::Seeded(seed) => (0, seed),
        Chance::Stream(seed) => (1, seed),
        Chance::Told => (2, 0),
    };
    let next = game.next.map_or(0, |deal| deal.code());
    out.put([game.mode as u8, luck, next, game.rise, game.end.map_or(0, |end| 1 + end as u8)]);
    out.put(seed.to_le_bytes()).put(game.level.to_le_bytes()).put(game.moves.to_le_bytes());
    let mut cells = [0; 25];
    for (at, square) in Square::all().enumerate() {
        cells[at / 2] |= game.board.cell(square).code() << (at % 2 * 4);
    }
    out.put(game.score.to_le_bytes()).put(cells);
}

fn take_game(saved: &mut Reader<'_>) -> Option<Game<Chance>> {
    let ([mode, luck, next, rise, end], seed) = (saved.take()?, u32::from_le_bytes(saved.take()?));
    let mode = one_of([Mode::Hardcore, Mode::Classic, Mode::Blitz, Mode::Normal], mode)?;
    let luck = one_of([Chance::Seeded(seed), Chance::Stream(seed), Chance::Told], luck)?;
    let mut game = Game::new(mode, Chance::Told).with_luck(luck);
    game.next = match Cell::from_code(next)? {
        Cell::Disc(disc) => Some(Deal::Disc(disc)),
        Cell::Solid if mode.has_levels() => Some(Deal::Cover),
        Cell::Empty if luck == Chance::Told => None,
        _ => return None,
    };
    game.rise = rise;
    game.end = one_of([None, Some(End::BlockedRise), Some(End::FullBoard)], end)?;
    game.level = u32::from_le_bytes(saved.take()?);
    game.moves = u32::from_le_bytes(saved.take()?);
    game.score = u64::from_le_bytes(saved.take()?);
    let cells: [u8; 25] = saved.take()?;
    for (at, square) in Square::all().enumerate() {
        game.board.set(square, Cell::from_code(cells[at / 2] >> (at % 2 * 4) & 15)?);
    }
    let is_possible = game.level > 0
        && rise <= mode.level_moves(game.level)
        && (rise == 0) == (game.end == Some(End::BlockedRise))
        && (game.end.is_some() || game.board.open_columns().next().is_some());
    is_possible.then_some(game)
}
