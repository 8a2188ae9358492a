//! The rules, taught by five small boards to play on.

use pocketply_core::drop7::rules::{Cell, Chance, Square};
use pocketply_core::drop7::session::{Input, Pilot, Stage};
use pocketply_core::drop7::{Board, Column, Disc, Game, Mode, Position, Rise};

use super::seat::Seat;
use super::stage;
use super::view::{self, side};
use crate::activity::{Activity, Tick};
use crate::paint::{Area, Font, Scene};
use crate::theme::{self, FIGURE_HEIGHT, GOLD, GOOD, INK, SKY};
use crate::{Button, Screen};

struct Lesson {
    /// The two lowest rows, from the bottom, in the codes of a board's text.
    rows: [[u8; 7]; 2],
    disc: Disc,
    rise: u8,
    /// The waves of pops that pass it.
    waves: u8,
    rule: [&'static str; 3],
    task: &'static str,
}

const LESSONS: [Lesson; 5] = [
    Lesson {
        rows: [[0, 4, 0, 0, 0, 5, 0], [0, 0, 0, 0, 0, 6, 0]],
        disc: Disc::Three,
        rise: 5,
        waves: 1,
        rule: ["A disc pops when", "its column is as tall", "as its number."],
        task: "Make the 3 pop.",
    },
    Lesson {
        rows: [[0, 6, 8, 5, 0, 0, 7], [0; 7]],
        disc: Disc::Four,
        rise: 5,
        waves: 1,
        rule: ["Or when its row is", "that long. Grey", "discs count too."],
        task: "Make the 4 pop.",
    },
    Lesson {
        rows: [[0, 0, 0, 0, 8, 0, 9], [0; 7]],
        disc: Disc::Three,
        rise: 5,
        waves: 1,
        rule: ["A pop beside a grey", "disc cracks it. The", "next pop opens it."],
        task: "Pop the 3 between them.",
    },
    Lesson {
        rows: [[0, 3, 2, 6, 5, 0, 0], [0; 7]],
        disc: Disc::Five,
        rise: 5,
        waves: 3,
        rule: ["One pop can set off", "others. Such chains", "score far more."],
        task: "Make a row of five.",
    },
    Lesson {
        rows: [[0, 6, 0, 0, 4, 5, 0], [0; 7]],
        disc: Disc::Seven,
        rise: 1,
        waves: 0,
        rule: ["Grey rows keep", "rising. The game", "ends at the top."],
        task: "Drop anywhere, and watch.",
    },
];

/// With it, the cover of the third lesson holds a number that stays.
const SEED: u32 = 1;
const CARD: Area =
    Area::new(view::BOARD.left + 3, view::BOARD.top + 3, view::BOARD.width() - 6, 74);

pub struct Lessons {
    index: usize,
    seat: Seat,
}

impl Lessons {
    pub fn new() -> Self {
        Self::at(0)
    }

    fn at(index: usize) -> Self {
        let (Lesson { rows, disc, rise, .. }, mut board) = (&LESSONS[index], Board::EMPTY);
        for square in Square::all() {
            let row = rows.get(usize::from(square.elevation()) - 1);
            let cell = row.and_then(|row| Cell::from_code(row[square.column().index()]));
            board.set(square, cell.unwrap_or(Cell::Empty));
        }
        let rise = Rise::in_level(Mode::Blitz, 1, *rise).unwrap_or(Rise::starting(Mode::Blitz, 1));
        let game = Game::resume(&Position::new(board, *disc, rise), Chance::Seeded(SEED));
        Self { index, seat: Seat::new(game) }
    }

    /// Once the disc has been dropped and all is still, whether that did the task.
    fn verdict(&self) -> Option<bool> {
        let session = &self.seat.session;
        (session.game().moves() > 0).then(|| session.longest_chain() >= LESSONS[self.index].waves)
    }

    /// Marks and counts the row and the column that the disc would join.
    fn draw_runs(&self, scene: &mut Scene) {
        let (session, disc) = (&self.seat.session, LESSONS[self.index].disc);
        let (board, column) = (session.game().board(), session.cursor());
        let Some(landing) = board.landing(column) else { return };
        let is_filled = |column: &&Column| board.height(**column) >= landing.elevation();
        let left = Column::ALL[..column.index()].iter().rev().take_while(is_filled).count() as i32;
        let right = Column::ALL[column.index() + 1..].iter().take_while(is_filled).count() as i32;

        let place = view::place(landing);
        view::draw_ghost(scene, place, disc);
        let (from, to) = (place.left - left * view::PITCH, place.right + right * view::PITCH);
        let runs = [
            (
                "COLUMN",
                landing.elevation().into(),
                Area { bottom: view::BOARD.bottom - 1, ..place },
            ),
            ("ROW", left + 1 + right, Area { left: from, right: to, ..place }),
        ];
        for ((name, length, run), top) in runs.into_iter().zip([27, 65]) {
            let (pops, card) = (length == disc.number().into(), side(top, FIGURE_HEIGHT));
            scene.outline(run.grown(1), 1 + i32::from(pops), if pops { GOOD } else { SKY });
            if pops {
                scene.round(card.grown(2), 7, GOOD);
            }
            theme::figure(scene, card, name, length);
        }
    }
}

impl Activity for Lessons {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        let (input, is_moving) = (tick.input, self.seat.session.stage().is_moving());
        let drop = input.pressed(Button::A) || input.pressed(Button::Down);
        tick.leave = input.pressed(Button::X) || input.pressed(Button::Y);
        match self.verdict() {
            Some(true) if drop && self.index + 1 == LESSONS.len() => tick.leave = true,
            Some(passed) if drop => {
                tick.cancel();
                *self = Self::at(self.index + usize::from(passed));
            }
            Some(_) => {}
            None => {
                let inputs = [
                    (input.across() < 0, Input::Left),
                    (input.across() > 0, Input::Right),
                    (drop, if is_moving { Input::Hurry } else { Input::Drop }),
                    (input.pressed(Button::B), Input::Toggle(Pilot::Hint)),
                ];
                self.seat.update(tick, &inputs);
                if self.verdict().is_some() {
                    tick.cancel();
                }
            }
        }
    }

    fn draw(&self, scene: &mut Scene) {
        let (session, lesson) = (&self.seat.session, &LESSONS[self.index]);
        let (game, verdict) = (session.game(), self.verdict());
        if verdict.is_some() {
            view::draw_well(scene, None);
            view::draw_board(scene, game.board());
        } else {
            stage::draw(scene, session);
        }
        if verdict.is_none() && session.stage() == Stage::Turn {
            self.draw_runs(scene);
            if session.pilot() == Pilot::Hint {
                self.seat.draw_hint(scene, "Hint");
            }
        }
        view::draw_rise(scene, 103, game.rise(), 5);
        let place = format_args!("{} of {}", self.index + 1, LESSONS.len());
        scene.label(Font::Body.pen(INK), side(1, 25), place);

        scene.round(CARD, 6, theme::CARD);
        for (line, top) in lesson.rule.into_iter().zip([6, 22, 38]) {
            scene.text(Font::Body.pen(INK).centred(), CARD.middle(), CARD.top + top, line);
        }
        let (colour, remark, key) = match verdict {
            None => (GOLD, lesson.task, "Drop"),
            Some(false) => (theme::BAD, "Not there. Look for green.", "Try again"),
            Some(true) if self.index + 1 < LESSONS.len() => (GOOD, "That's it!", "Next"),
            Some(true) => (GOOD, "Last long, and chain!", "Play"),
        };
        scene.text(Font::Small.pen(colour).centred(), CARD.middle(), CARD.top + 59, remark);
        match verdict {
            None => {
                theme::footer(scene, &[("◀▶", "Aim"), ("A", key), ("B", "Hint"), ("X", "Skip")])
            }
            Some(_) => theme::footer(scene, &[("A", key), ("X", "Skip")]),
        }
    }

    fn screen(&self) -> Screen {
        Screen::Lesson(self.index as u8 + 1)
    }
}
