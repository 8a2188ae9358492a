//! Drop7 games that links and pasted texts describe. Replaying one takes microseconds.

use pocketply_core::drop7::notation::{self, Parts};
use pocketply_core::drop7::rules::{Chance, Deal, End, Event, Square};
use pocketply_core::drop7::session::{Input, Stage};
use pocketply_core::drop7::{Column, Game, Mode, Session};

use crate::reply::{List, Refused, Text, Value, answer, record, refuse};
use crate::request;

/// Sends the state of the game that [`replay`] reads.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_game(seed: u32, kind: u32) {
    answer(|| replay(&mut blank(), seed, kind, &mut |_, _| {}).map(|game| state(&game).put()));
}

/// Sends the state before each move of that game, and the move's column.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_moves(seed: u32, kind: u32) {
    let send = &mut |game: &_, column: Column| {
        record! { state: state(game), column: column.index() }.put()
    };
    answer(|| replay(&mut blank(), seed, kind, send).map(drop));
}

pub(super) fn blank() -> Session {
    Session::new(Game::new(Mode::Hardcore, Chance::Seeded(0)))
}

/// Sends the state of a game at a pasted position. The request is the `mode`, `level`, `next` and
/// `rise` to take if the text has none, and then the text.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_paste() {
    answer(|| {
        request::lines(|[mode, level, next, rise, text]| {
            let mut parts = Parts::find(text).map_err(refuse)?;
            (parts.next, parts.rise) = (parts.next.or(Some(next)), parts.rise.or(Some(rise)));
            parts.level = parts.level.or(Some(level).filter(|level| !level.is_empty()));
            let position = parts.position(named_mode(mode)?).map_err(refuse)?;
            state(&Game::resume(&position, Chance::Told)).put();
            Ok(())
        })
    });
}

/// Links that name no mode are of Hardcore.
fn named_mode(name: &str) -> Result<Mode, Refused> {
    let mode = if name.is_empty() { Some(Mode::Hardcore) } else { Mode::named(name) };
    mode.ok_or_else(|| refuse(notation::Error::Mode(name)))
}

/// Plays a game in `session`, shows `on_move` each move before it is made, and gives the game at its last rest.
///
/// The request is its mode and its moves, then the `score` and the moves `played` before, and then the
/// `level`, `next`, `rise` and `board` from which it starts. A `kind` of 0 starts from the opening instead,
/// and 2 is a game that is followed. Its columns are then the letters from `a`, and digits are what was told.
pub(super) fn replay(
    session: &mut Session,
    seed: u32,
    kind: u32,
    on_move: &mut dyn FnMut(&Game<Chance>, Column),
) -> Result<Game<Chance>, Refused> {
    request::lines(|[mode, moves, score, played, level, next, rise, board]| {
        let (mode, level) = (named_mode(mode)?, Some(level).filter(|level| !level.is_empty()));
        let start =
            Parts { board: Some(board), next: Some(next), rise: Some(rise), level, mode: None };
        let luck = if kind == 2 { Chance::Told } else { Chance::Seeded(seed) };
        let game = match kind {
            0 => Game::new(mode, luck),
            _ => Game::resume(&start.position(mode).map_err(refuse)?, luck),
        };
        let (score, played) = (count("score", score)?, count("played", played)?);
        let level = if mode.has_levels() { game.level() } else { 1 + played / 5 };
        let mut game = game.with_progress(score.into(), level, played);
        if kind == 2 {
            session.start(game);
            return (1..)
                .zip(moves.chars())
                .try_for_each(|tap| follow(session, tap, on_move))
                .map(|()| session.outcome());
        }
        for (number, digit) in (1..).zip(moves.chars()) {
            let column = digit.to_digit(10).and_then(column).ok_or_else(|| {
                refuse(format_args!("move {number} is \"{digit}\", not a column from 0 to 6"))
            })?;
            on_move(&game, column);
            game.play(column).map_err(|cause| refuse(format_args!("at move {number}, {cause}")))?;
        }
        session.start(game.clone());
        Ok(game)
    })
}

fn count(name: &str, text: &str) -> Result<u32, Refused> {
    let count = if text.is_empty() { Some(0) } else { text.parse().ok() };
    (count.filter(|&count| count < 1_000_000_000))
        .ok_or_else(|| refuse(format_args!("{name} must be a whole number of up to nine digits")))
}

/// One tap of a game that is followed, and all that is shown after it.
fn follow(
    session: &mut Session,
    (number, tap): (u32, char),
    on_move: &mut dyn FnMut(&Game<Chance>, Column),
) -> Result<(), Refused> {
    let (game, unseen) = (session.game(), &mut |_: &Event| {});
    let column = column(u32::from(tap).wrapping_sub('a'.into())).filter(|&it| game.is_legal(it));
    let deal = tap.to_digit(10).and_then(|code| Deal::from_code(code as u8));
    match (session.stage(), column, deal.filter(|deal| game.mode().deals().contains(deal))) {
        (Stage::Turn, Some(column), _) => {
            on_move(game, column);
            session.press(Input::Aim(column), unseen);
            session.press(Input::Drop, unseen);
        }
        (Stage::Deal, _, Some(deal)) | (Stage::Reveal { .. }, _, Some(deal @ Deal::Disc(_))) => {
            session.press(Input::Tell(deal), unseen);
        }
        _ => {
            return Err(refuse(format_args!(
                "tap {number} is \"{tap}\", which does not fit the game"
            )));
        }
    }
    session.advance(u32::MAX, unseen);
    Ok(())
}

pub(super) fn column(number: u32) -> Option<Column> {
    Column::new(number.try_into().ok()?)
}

/// The index of a square in a board's text.
pub(super) fn place(square: Square) -> usize {
    7 * usize::from(7 - square.elevation()) + square.column().index()
}

pub(super) fn state(game: &Game<Chance>) -> impl Value {
    let landing = |column| game.board().landing(column).filter(|_| game.is_legal(column));
    let floating = game.board().check_grounded().err();
    record! {
        board: Text(game.board()),
        picture: Text(notation::picture(game.board())),
        rules: game.mode().name(),
        hasLevels: game.mode().has_levels(),
        lastLevel: game.mode().last_level(),
        riseBonus: game.mode().rise_bonus(),
        clearBonus: Mode::CLEAR_BONUS,
        ready: List(game.board().ready().iter().map(place)),
        next: game.next().map(|deal| deal.code()),
        rise: game.rise(),
        level: game.level(),
        levelMoves: game.mode().level_moves(game.level()),
        moves: game.moves(),
        score: game.score(),
        landings: List(Column::ALL.map(|column| landing(column).map(place))),
        floating: floating.map(|disc| record! { place: place(disc.square), cause: Text(disc) }),
        end: game.end().map(|end| match end {
            End::BlockedRise => "blocked-rise",
            End::FullBoard => "full-board",
        }),
    }
}
