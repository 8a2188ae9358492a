//! The handheld's side of a session: what its buttons mean, and the worker that searches for it.

use pocketply_core::stacker::movegen::Key;
use pocketply_core::stacker::rules::Step;
use pocketply_core::stacker::search::Skill;
use pocketply_core::stacker::session::{Input, Request};
use pocketply_core::stacker::{self, Session};

use crate::activity::Tick;
use crate::device::sound::Sound;
use crate::link::{Finding, Job};
use crate::{Button, Event, Purpose};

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

/// The request that the worker has, and what it is for.
pub type Asked = Option<(Purpose, Request)>;

pub fn update(session: &mut Session, asked: &mut Asked, skill: Skill, tick: &mut Tick<'_, '_>) {
    let (input, elapsed) = (tick.input, tick.elapsed);
    tick.redraw |= session.wells().any(|well| well.clearing().is_some());
    let turn = |session: &Session| session.person().map(|well| well.player().totals().pieces);
    let (before, is_watched) = (turn(session), session.person().is_none());
    session.press(tick.settings.piece_repeat(), &mut drop);
    // A button may have come up behind a dialog, so this goes by what is held.
    for (_, key) in KEYS.into_iter().filter(|&(button, _)| !input.held(button)) {
        session.press(Input::KeyUp(key), &mut drop);
    }
    session.advance(elapsed, &mut |event| note(event, is_watched, tick));
    for (_, key) in KEYS.into_iter().filter(|&(button, _)| input.pressed(button)) {
        session.press(Input::KeyDown(key), &mut |event| note(event, is_watched, tick));
    }
    let is_stale = turn(session) != before || !session.gives_hints();
    if asked.take_if(|(purpose, _)| *purpose == Purpose::Hint && is_stale).is_some() {
        tick.cancel();
    }
    // Any other request stands, so no tick spends time on making it again.
    if asked.is_none() {
        let [hint, bot] = session.requests();
        *asked = hint.map(|it| (Purpose::Hint, it)).or(bot.map(|it| (Purpose::Bot, it)));
    }
    let Some((purpose, Request { ticket, position, bag, .. })) = asked else { return };
    let skill = if *purpose == Purpose::Hint { Skill::Full } else { skill };
    let job = || Job::Stacker(*purpose, skill, position.clone(), bag.clone());
    if let Some((Finding::Route(Some(route)), _)) = tick.ask(job) {
        session.answer(*ticket, route.placement, &route.keys);
        *asked = None;
    }
}

fn note(event: stacker::session::Event, is_watched: bool, tick: &mut Tick<'_, '_>) {
    tick.redraw = true;
    match event {
        stacker::session::Event::Stepped { bot: false, step: Step::Left | Step::Right } => {
            tick.awaited = true
        }
        stacker::session::Event::Locked { bot, turn } => {
            match turn.lock {
                _ if bot && !is_watched => {}
                lock if lock.perfect_clear => tick.play(Sound::AllClear),
                lock if lock.lines > 0 => {
                    tick.play(Sound::Chain((lock.lines + lock.combo).min(99) as u8))
                }
                _ if bot => {}
                _ => tick.play(if turn.risen > 0 { Sound::Rise } else { Sound::Land }),
            }
            let (at, hold) = (turn.lock.placement, turn.lock.used_hold);
            let (piece, facing, spin) = (at.piece(), at.facing(), at.spin());
            (tick.log)(Event::Locked { bot, piece, facing, x: at.x(), y: at.y(), spin, hold });
        }
        _ => {}
    }
}
