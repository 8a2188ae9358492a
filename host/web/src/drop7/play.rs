//! The page's Drop7 session. Each export sends the events that it causes, and then a frame to draw.

use pocketply_core::drop7::rules::{Cell, Deal, Event, Square, Squares, Wave};
use pocketply_core::drop7::session::{Input, Pilot, Stage};
use pocketply_core::drop7::{Board, Column, Session};

use super::game::{self, place};
use crate::global::Global;
use crate::reply::{List, Refused, Text, Value, answer, record, refuse};
use crate::request;

static SESSION: Global<Option<Session>> = Global::new(None);

/// Changes to the game that [`game::replay`] reads.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_start(seed: u32, kind: u32) {
    act(|session| {
        // A game that is refused halfway must leave no trace.
        let mut changed = session.clone();
        game::replay(&mut changed, seed, kind, &mut |_, _| {}).map(|_| *session = changed)
    });
}

/// The request is an input's name. `value` is the column of `aim`, the code of `tell`, or the thousandths
/// of `pace`.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_press(value: u32) {
    act(|session| {
        let input = request::lines(|[name]| {
            Ok(match name {
                "left" => Input::Left,
                "right" => Input::Right,
                "aim" => Input::Aim(column(value)?),
                "drop" => Input::Drop,
                "hurry" => Input::Hurry,
                "tell" => {
                    Input::Tell(Deal::from_code(value as u8).ok_or_else(|| refuse("no such disc"))?)
                }
                "play" => Input::Pilot(Pilot::Player),
                "evaluate" => Input::Pilot(Pilot::Hint),
                "auto" => Input::Pilot(Pilot::Auto),
                "pause" => Input::Pause,
                "pace" => Input::Pace(value.try_into().map_err(refuse)?),
                "rethink" => Input::Rethink,
                _ => return Err(refuse(format_args!("no input is called \"{name}\""))),
            })
        });
        input.map(|input| session.press(input, &mut send_event))
    });
}

/// Lets time pass.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_advance(millis: u32) {
    act(|session| {
        session.advance(millis, &mut send_event);
        Ok(())
    });
}

/// Gives a search's column for a frame's ticket.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_answer(ticket: u32, best: u32, is_final: u32) {
    act(|session| {
        session.answer(ticket, column(best)?, is_final != 0);
        Ok(())
    });
}

fn column(number: u32) -> Result<Column, Refused> {
    game::column(number).ok_or_else(|| refuse(format_args!("there is no column {number}")))
}

fn act(action: impl FnOnce(&mut Session) -> Result<(), Refused>) {
    let mut session = SESSION.borrow_mut();
    let session = session.get_or_insert_with(game::blank);
    answer(|| action(session).map(|()| send_frame(session)));
}

fn send_event(event: &Event) {
    match event {
        Event::Landed { square, .. } => {
            record! { kind: "landed", column: square.column().index() }.put();
        }
        Event::Wave(_) => record! { kind: "wave" }.put(),
        Event::Rose { .. } => record! { kind: "rose" }.put(),
        _ => {}
    }
}

fn send_frame(session: &Session) {
    let outcome = session.outcome();
    record! {
        state: game::state(&outcome),
        stage: stage(session.stage()),
        question: question(session),
        score: session.score(),
        due: session.due(),
        cursor: session.cursor().index(),
        mode: match session.pilot() {
            Pilot::Player => "play",
            Pilot::Hint => "evaluate",
            Pilot::Auto => "auto",
        },
        paused: session.is_paused(),
        ticket: session.request().map(|request| request.ticket),
        hint: session.hint().map(Column::index),
    }
    .put();
}

/// What a game that is followed waits to be told: the number at the first of `places`, or with none the
/// next disc. The board has no true number at any of them.
fn question(session: &Session) -> Option<impl Value> {
    let (board, wave) = match session.stage() {
        Stage::Reveal { wave, told } => (wave.after, Some((wave, told))),
        Stage::Deal => (*session.game().board(), None),
        _ => return None,
    };
    let untold = |(wave, told): (Wave, _)| {
        wave.revealed.iter().skip(told).map(move |it| place(wave.landing(it)))
    };
    Some(record! { board: Text(board), places: List(wave.into_iter().flat_map(untold)) })
}

/// None at rest, and at a question.
fn stage(stage: Stage) -> Option<impl Value> {
    let (kind, board, points, wave) = match stage {
        Stage::Drop { board, .. } => ("drop", board, 0, None),
        Stage::Flash(wave) => ("flash", wave.before, wave.points, Some(wave)),
        Stage::Pop(wave) => ("pop", wave.struck, wave.points, Some(wave)),
        Stage::Fall(wave) => ("fall", wave.after, wave.points, Some(wave)),
        Stage::Clear { points } => ("clear", Board::EMPTY, points, None),
        Stage::Rise { board, points } => ("rise", board, points, None),
        Stage::Turn | Stage::Reveal { .. } | Stage::Deal | Stage::Over => return None,
    };
    let places =
        |pick: fn(Wave) -> Squares| List(wave.map(pick).unwrap_or_default().iter().map(place));
    let fall = move |from: Square| {
        let (to, elevation) = match stage {
            Stage::Drop { square, .. } if square == from => (square, 8),
            Stage::Fall(wave) if wave.struck.cell(from) != Cell::Empty => {
                (wave.landing(from), from.elevation())
            }
            _ => return None,
        };
        Some((place(to), usize::from(elevation - to.elevation()))).filter(|&(_, rows)| rows > 0)
    };
    Some(record! {
        kind: kind,
        board: Text(board),
        points: points,
        chain: wave.map_or(0, |wave| wave.number),
        popped: places(|wave| wave.popped),
        cracked: places(|wave| wave.cracked),
        revealed: places(|wave| wave.revealed),
        landed: List(wave.into_iter().flat_map(|it| it.revealed.iter().map(move |at| place(it.landing(at))))),
        falls: List(Square::all().filter_map(fall)),
    })
}
