//! One position's search, as the screen knows it.

use pocketply_core::drop7::{Column, Position};

use super::view;
use crate::Purpose;
use crate::activity::Tick;
use crate::link::{Advice, Finding, Job};
use crate::paint::Scene;

#[derive(Default)]
pub struct Hint {
    advice: Option<Advice>,
    finished: bool,
}

impl Hint {
    /// Keeps the search going until it has finished. Returns whether there is news.
    pub fn update(
        &mut self,
        tick: &mut Tick<'_, '_>,
        purpose: Purpose,
        position: Position,
    ) -> bool {
        if !self.finished
            && let Some((Finding::Advice(advice), stop)) =
                tick.ask(|| Job::Drop7(purpose, position))
        {
            *self = Self { advice: Some(advice), finished: stop.is_some() };
            return true;
        }
        false
    }

    /// Call it whenever the position or the purpose changes.
    pub fn forget(&mut self, tick: &mut Tick<'_, '_>) {
        tick.cancel();
        *self = Self::default();
    }

    /// The best column so far.
    pub fn column(&self) -> Option<Column> {
        self.advice?.column
    }

    pub fn is_finished(&self) -> bool {
        self.finished
    }

    pub fn draw(&self, scene: &mut Scene, title: &str, cursor: Column) {
        if let Some(advice) = &self.advice {
            view::draw_advice(scene, advice, cursor);
        }
        view::draw_depth(scene, title, self.advice.as_ref(), self.finished);
    }
}
