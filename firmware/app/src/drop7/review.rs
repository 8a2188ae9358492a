//! The three costliest moves of a finished game.

use super::Replay;
use super::view::{self, side};
use crate::activity::{Activity, Tick};
use crate::device::buttons::wrap;
use crate::link::{Finding, Job, Mistake, Reviewed};
use crate::paint::{Area, Font, Scene};
use crate::theme::{self, BAD, CAPTION, FIGURE_HEIGHT, GOLD, GOOD, INK, Short};
use crate::{Button, Event, Screen};

pub struct Review {
    replay: Replay,
    /// Whether the replay has every move of the game.
    is_whole: bool,
    found: Reviewed,
    page: usize,
}

impl Review {
    pub fn new(replay: Replay, is_whole: bool) -> Self {
        Self { replay, is_whole, found: Reviewed::Percent(0), page: 0 }
    }

    fn draw_mistake(&self, scene: &mut Scene, mistake: &Mistake, pages: usize) {
        let &Mistake { number, position, played, best, cost } = mistake;
        view::draw_turn(scene, position.board(), played, position.next().cell());
        scene.label(Font::Large.pen(GOOD), view::waiting(best), "▼");
        for (column, colour) in [(played, BAD), (best, GOOD)] {
            if let Some(square) = position.board().landing(column) {
                scene.circle(view::place(square), colour);
                scene.circle(view::place(square).grown(-3), theme::WELL);
            }
        }
        scene.text(Font::Small.pen(BAD), 8, 209, "You dropped here");
        scene.text(Font::Small.pen(GOOD).right(), 176, 209, "Better");
        let place = format_args!("{} of {pages}", self.page + 1);
        scene.label(Font::Body.pen(INK), side(1, 25), place);
        theme::figure(scene, side(27, FIGURE_HEIGHT), "MOVE", number);
        theme::figure(scene, side(65, FIGURE_HEIGHT), "COST", Short(cost.into()));
        let level_moves = position.mode().level_moves(position.level().into());
        view::draw_rise(scene, 103, position.rise(), level_moves);
        if !self.is_whole {
            theme::figure(scene, side(151, FIGURE_HEIGHT), "OF FIRST", self.replay.history.len());
        }
    }
}

impl Activity for Review {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        let input = tick.input;
        tick.leave = input.pressed(Button::B);
        if let Reviewed::Worst(worst) = &self.found {
            let step = input.across() + i32::from(input.pressed(Button::A));
            self.page = wrap(self.page, step, worst.len().max(1));
        } else if let Some((Finding::Reviewed(found), _)) =
            tick.ask(|| Job::Review(self.replay.clone()))
        {
            if let Reviewed::Worst(worst) = &found {
                for &Mistake { number, best, cost, .. } in worst {
                    (tick.log)(Event::Mistake { number, best, cost });
                }
            }
            self.found = found;
        }
    }

    fn draw(&self, scene: &mut Scene) {
        let keys = [("◀▶", "Another move"), ("B", "Back")];
        if let Reviewed::Worst(worst) = &self.found
            && let Some(mistake) = worst.get(self.page)
        {
            self.draw_mistake(scene, mistake, worst.len());
            return theme::footer(scene, &keys);
        }
        theme::header(scene, "Costliest moves");
        if let Reviewed::Percent(percent) = self.found {
            let moves = self.replay.history.len();
            scene.text(CAPTION.centred(), 120, 104, format_args!("Weighing {moves} moves"));
            theme::progress(scene, Area::new(30, 122, 180, 8), percent.into(), 100, GOLD);
        } else {
            scene.text(Font::Body.pen(GOOD).centred(), 120, 110, "No move could be bettered");
        }
        theme::footer(scene, &keys[1..]);
    }

    fn screen(&self) -> Screen {
        Screen::Review
    }
}
