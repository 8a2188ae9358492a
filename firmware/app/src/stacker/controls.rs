//! The handheld's side of a session: what its buttons mean, and the worker that searches for it.

use pocketply_core::stacker::movegen::Key;
use pocketply_core::stacker::rules::Step;
use pocketply_core::stacker::session::{Input, Request};
use pocketply_core::stacker::{self, Session};

use crate::activity::Tick;
use crate::link::{Finding, Job};
use crate::{Button, Event};

/// In the order in which they act when pressed together.
const KEYS: [(Button, Key); 7] = [
    (Button::X, Key::Hold),
    (Button::A, Key::Step(Step::Clockwise)),
    (Button::B, Key::Step(Step::Anticlockwise)),
    (Button::Left, Key::Step(Step::Left)),
    (Button::Right, Key::Step(Step::Right)),
    (Button::Down, Key::Step(Step::Down)),
    (Button::Up, Key::HardDrop),
];

/// `asked` is the request that the worker has.
pub fn update(session: &mut Session, asked: &mut Option<Request>, tick: &mut Tick<'_, '_>) {
    let (input, elapsed) = (tick.input, tick.elapsed);
    tick.redraw |= session.wells().any(|well| well.clearing().is_some());
    // A button may have come up behind a dialog, so this goes by what is held.
    for (_, key) in KEYS.into_iter().filter(|&(button, _)| !input.held(button)) {
        session.press(Input::KeyUp(key), &mut drop);
    }
    session.advance(elapsed, &mut |event| note(event, tick));
    for (_, key) in KEYS.into_iter().filter(|&(button, _)| input.pressed(button)) {
        session.press(Input::KeyDown(key), &mut |event| note(event, tick));
    }
    // Only the bot asks here, and its request stands, so no tick spends time on making it again.
    if asked.is_none() {
        *asked = session.request();
    }
    if let Some(request) = asked
        && let Some((Finding::Route(Some(route)), _)) =
            tick.ask(|| Job::Stacker(request.position.clone(), request.bag.clone()))
    {
        session.answer(request.ticket, route.placement, &route.keys);
        *asked = None;
    }
}

fn note(event: stacker::session::Event, tick: &mut Tick<'_, '_>) {
    tick.redraw = true;
    match event {
        stacker::session::Event::Stepped { bot: false, step: Step::Left | Step::Right } => {
            tick.awaited = true
        }
        stacker::session::Event::Locked { bot, turn } => {
            let (at, hold) = (turn.lock.placement, turn.lock.used_hold);
            let (piece, facing, spin) = (at.piece(), at.facing(), at.spin());
            (tick.log)(Event::Locked { bot, piece, facing, x: at.x(), y: at.y(), spin, hold });
        }
        _ => {}
    }
}
