//! The page's Drop7 session. Each export sends the events that it causes, and then a frame to draw.

use pocketply_core::drop7::rules::{Cell, Chance, Event, Square, Squares, Wave};
use pocketply_core::drop7::session::{Input, Pilot, Stage};
use pocketply_core::drop7::{Board, Column, Game, Mode, Session};

use crate::game::{self, place};
use crate::global::Global;
use crate::reply::{List, Refused, Text, Value, answer, record, refuse};
use crate::request;

static SESSION: Global<Option<Session>> = Global::new(None);

/// Changes to the game that [`game::linked`] reads.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_start(seed: u32, has_start: u32) {
    act(|session| game::linked(seed, has_start).map(|game| session.start(game)));
}

/// The request is an input's name. `value` is the column of `aim`, or the thousandths of `pace`.
#[unsafe(no_mangle)]
pub extern "C" fn drop7_press(value: u32) {
    act(|session| {
        let input = request::lines(|[name]| {
            Ok(match name {
                "left" => Input::Left,
                "right" => Input::Right,
                "aim" => Input::Aim(column(value)?),
                "drop" => Input::Drop,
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
    let session =
        session.get_or_insert_with(|| Session::new(Game::new(Mode::Hardcore, Chance::Seeded(0))));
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

/// None at rest. The page's games are seeded, so they ask no questions.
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
        falls: List(Square::all().filter_map(fall)),
    })
}
