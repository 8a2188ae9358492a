//! Drop7 games. None is kept: each is replayed from its start, which takes microseconds.

use pocketply_core::drop7::d7p::{Reply, Request, Session};
use pocketply_core::drop7::{
    Column, End, Engine, Event, Game, Mode, Position, Preset, Seeded, Square, Squares,
};

use crate::reply::{List, Refused, Text, Value, answer, record, refuse};
use crate::request;

/// Plays a Hardcore game. The request is a D7P `position` line, or an empty one for the opening,
/// and then a line of columns.
///
/// Sends each event of the last move, and then the game as it stands.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_game(seed: u32) {
    answer(|| {
        request::lines(|[start, moves]| {
            let mut game = match start {
                "" => Game::new(Mode::Hardcore, Seeded::new(seed)),
                line => Game::resume(&position(line)?, Seeded::new(seed)),
            };
            for (number, digit) in (1..).zip(moves.chars()) {
                let column = digit.to_digit(10).and_then(|digit| Column::new(digit as u8));
                let column = column.ok_or_else(|| {
                    refuse(format_args!("move {number} is \"{digit}\", not a column from 0 to 6"))
                })?;
                let mut on_event = |event: &Event| {
                    if number == moves.len() {
                        send_event(event);
                    }
                };
                game.play_with(column, &mut on_event)
                    .map_err(|cause| refuse(format_args!("at move {number}, {cause}")))?;
            }
            send_game(&game);
            Ok(())
        })
    });
}

/// Reads a D7P `position` line. A gap is let through, for the searches to accept or refuse.
pub(crate) fn position(line: &str) -> Result<Position, Refused> {
    let mut session = Session::new(Engine::Exact(Preset::DESKTOP.exact));
    match [line, "go"].map(|line| session.read(line)) {
        [Request::Reply(Reply::Error(cause)), _] => Err(refuse(cause)),
        [_, Request::Go(position)] => Ok(position),
        _ => Err(refuse("that is not a position")),
    }
}

/// The index of a square in a board's text.
fn place(square: Square) -> usize {
    7 * usize::from(7 - square.elevation()) + square.column().index()
}

fn places(squares: Squares) -> impl Value {
    List(squares.iter().map(place))
}

fn send_event(event: &Event) {
    match *event {
        Event::Landed { square, board, .. } => {
            record! { kind: "landed", place: place(square), board: Text(board) }.put();
        }
        Event::Wave(wave) => record! {
            kind: "wave",
            number: wave.number,
            points: wave.points,
            popped: places(wave.popped),
            cracked: places(wave.cracked),
            revealed: places(wave.revealed),
            struck: Text(wave.struck),
            after: Text(wave.after),
        }
        .put(),
        Event::Cleared { points, .. } => record! { kind: "cleared", points: points }.put(),
        Event::Rose { board, points, .. } => {
            record! { kind: "rose", board: Text(board), points: points }.put();
        }
        _ => {}
    }
}

fn send_game(game: &Game<Seeded>) {
    let landing = |column| game.board().landing(column).filter(|_| game.is_legal(column));
    let floating = game.board().check_grounded().err();
    record! {
        board: Text(game.board()),
        next: game.next().map(|deal| deal.cell().code()),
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
    .put();
}
