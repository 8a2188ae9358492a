//! A session, joined to the handheld's clock, log and worker.

use pocketply_core::drop7::rules::{Chance, Event as Shown};
use pocketply_core::drop7::session::{Input, Pilot, Request};
use pocketply_core::drop7::{Column, Game, Session};

use super::view;
use crate::activity::Tick;
use crate::device::sound::Sound;
use crate::link::{Advice, Finding, Job};
use crate::paint::Scene;
use crate::{Event, Purpose};

pub struct Seat {
    pub session: Session,
    /// What the worker was last given.
    asked: Option<Request>,
    /// The bars that came with the session's hint.
    advice: Option<Advice>,
}

impl Seat {
    pub fn new(game: Game<Chance>) -> Self {
        Self { session: Session::new(game), asked: None, advice: None }
    }

    pub fn restore(&mut self, bytes: &[u8]) -> Option<()> {
        self.session = Session::restore(bytes).ok()?;
        // A hint's bars are not saved.
        self.session.press(Input::Rethink, &mut |_| {});
        Some(())
    }

    pub fn is_auto(&self) -> bool {
        self.session.pilot() == Pilot::Auto
    }

    /// One tick, with the inputs that are marked as given. Returns the column of a disc that it drops.
    pub fn update(&mut self, tick: &mut Tick<'_, '_>, inputs: &[(bool, Input)]) -> Option<Column> {
        let (mut dropped, mut sound) = (None, None);
        let on_event = &mut |event: &Shown| {
            sound = sound.max(Some(match *event {
                Shown::Landed { square, .. } => {
                    dropped = Some(square.column());
                    Sound::Land
                }
                Shown::Wave(wave) => Sound::Chain(wave.number),
                Shown::Cleared { .. } => Sound::AllClear,
                Shown::Rose { .. } => Sound::Rise,
                _ => return,
            }));
        };
        tick.redraw |= self.session.stage().is_moving();
        for &(_, input) in inputs.iter().filter(|(is_given, _)| *is_given) {
            self.session.press(input, on_event);
        }
        self.session.advance(tick.elapsed, on_event);
        self.think(tick);
        tick.sound = tick.sound.max(sound);
        if let Some(column) = dropped {
            (tick.log)(Event::Dropped { column, auto: self.is_auto() });
            tick.redraw = true;
        }
        dropped
    }

    fn think(&mut self, tick: &mut Tick<'_, '_>) {
        let request = self.session.request();
        if core::mem::replace(&mut self.asked, request) != request {
            tick.cancel();
        }
        let purpose = if self.is_auto() { Purpose::Auto } else { Purpose::Hint };
        if let Some(Request { position, ticket, .. }) = request
            && let Some((Finding::Advice(advice), stop)) =
                tick.ask(|| Job::Drop7(purpose, position))
            && advice.column.is_some_and(|it| self.session.answer(ticket, it, stop.is_some()))
        {
            self.advice = Some(advice);
        }
    }

    pub fn draw_hint(&self, scene: &mut Scene, title: &str) {
        let advice = self.session.hint().and(self.advice.as_ref());
        if let Some(advice) = advice {
            view::draw_advice(scene, advice, self.session.cursor());
        }
        view::draw_depth(scene, title, advice, self.session.request().is_none());
    }
}
