//! Shows a move step by step.
//!
//! A move can have 56 waves, which is too many to keep. So each step is found by playing the move
//! again on a copy of the game.

use pocketply_core::drop7::{Board, Cell, Column, Event, Game, Luck, Square, Wave};

use super::view::{self, BOARD, LANE, PITCH};
use crate::paint::{Area, Font, Scene, mix};
use crate::theme::{GOLD, GOOD, Grouped, INK, SKY};

/// A step's progress runs from 0 to this.
const WHOLE: i32 = 256;

#[derive(Clone, Copy)]
enum Step {
    Drop { square: Square, board: Board },
    Pop(Wave),
    Fall(Wave),
    Cleared { points: u32 },
    Rise { board: Board, points: u32 },
}

impl Step {
    fn millis(&self) -> u32 {
        match self {
            Self::Drop { square, .. } => 200 - 16 * u32::from(square.elevation()),
            Self::Pop(_) => 340,
            Self::Fall(wave) if wave.struck == wave.after => 40,
            Self::Fall(_) => 170,
            Self::Cleared { .. } => 1_100,
            Self::Rise { .. } => 380,
        }
    }
}

pub struct Playback {
    column: Column,
    step: Step,
    /// The events shown so far, that of `step` included.
    events: usize,
    age: u32,
    points: u32,
    hurried: bool,
}

impl Playback {
    /// `None` if the move is illegal.
    pub fn start(game: Game<impl Luck>, column: Column) -> Option<Self> {
        let step = nth_step(game, column, 0)?;
        Some(Self { column, step, events: 1, age: 0, points: 0, hurried: false })
    }

    pub fn column(&self) -> Column {
        self.column
    }

    /// What the steps so far have scored.
    pub fn points(&self) -> u32 {
        self.points
    }

    /// Shows the rest at four times the speed.
    pub fn hurry(&mut self) {
        self.hurried = true;
    }

    /// Returns whether the step is over.
    pub fn wait(&mut self, elapsed: u32) -> bool {
        self.age = self.age.saturating_add(if self.hurried { 4 * elapsed } else { elapsed });
        self.age >= self.step.millis()
    }

    /// The wave whose discs are falling or have fallen, if that is the step.
    pub fn fallen(&self) -> Option<&Wave> {
        if let Step::Fall(wave) = &self.step { Some(wave) } else { None }
    }

    /// Goes on to the next step, if there is one. `game` is as it was before the move.
    pub fn next(&mut self, game: Game<impl Luck>) -> bool {
        self.age = 0;
        if let Step::Pop(wave) = self.step {
            self.step = Step::Fall(wave);
            return true;
        }
        let Some(step) = nth_step(game, self.column, self.events) else { return false };
        (self.step, self.events) = (step, self.events + 1);
        if let Step::Pop(Wave { points, .. })
        | Step::Cleared { points }
        | Step::Rise { points, .. } = step
        {
            self.points += points;
        }
        true
    }

    /// With `secret`, the numbers that this wave reveals are shown as unknown.
    pub fn draw(&self, scene: &mut Scene, secret: bool) {
        let millis = self.step.millis();
        let progress = (self.age.min(millis) * WHOLE as u32 / millis) as i32;
        // Things fall with a steady acceleration.
        let short_of = |distance: i32| distance - ((distance * progress * progress) >> 16);
        let draw_struck = |scene: &mut Scene, wave: &Wave, square: Square, place: Area| {
            if secret && wave.revealed.contains(square) {
                view::draw_unknown(scene, place);
            } else {
                view::draw_at(scene, place, wave.struck.cell(square));
            }
        };
        view::draw_well(scene, None);
        match &self.step {
            Step::Drop { square, board } => {
                let (mut others, place) = (*board, view::place(*square));
                others.set(*square, Cell::Empty);
                view::draw_board(scene, &others);
                let height = short_of(place.top - view::waiting(self.column).top);
                view::draw_at(scene, place.moved(0, -height), board.cell(*square));
            }
            Step::Pop(wave) => {
                for square in Square::all() {
                    let (place, cell) = (view::place(square), wave.before.cell(square));
                    if wave.popped.contains(square) {
                        draw_pop(scene, place, cell, progress);
                    } else if progress < WHOLE / 2 {
                        view::draw_at(scene, place, cell);
                    } else {
                        draw_struck(scene, wave, square, place);
                    }
                }
                draw_chain(scene, wave);
            }
            Step::Fall(wave) => {
                for square in Square::all().filter(|&at| wave.struck.cell(at) != Cell::Empty) {
                    let (from, to) = (view::place(square), view::place(landing(wave, square)));
                    draw_struck(scene, wave, square, to.moved(0, -short_of(to.top - from.top)));
                }
                if !secret {
                    draw_chain(scene, wave);
                }
            }
            Step::Cleared { points } => {
                let y = BOARD.top + 70 - (progress >> 4);
                scene.text(Font::Title.pen(GOLD).centred(), BOARD.middle(), y, "CLEAR!");
                let bonus = format_args!("+{}", Grouped((*points).into()));
                scene.text(Font::Large.pen(INK).centred(), BOARD.middle(), y + 34, bonus);
            }
            Step::Rise { board, points } => {
                let below = (PITCH * (WHOLE - progress) * (WHOLE - progress)) >> 16;
                scene.clipped(BOARD, |scene| {
                    for square in Square::all() {
                        view::draw_at(
                            scene,
                            view::place(square).moved(0, below),
                            board.cell(square),
                        );
                    }
                });
                let bonus = format_args!("Level up  +{}", Grouped((*points).into()));
                scene.label(Font::Body.pen(SKY), LANE, bonus);
            }
        }
    }
}

fn nth_step(mut game: Game<impl Luck>, column: Column, n: usize) -> Option<Step> {
    let (mut step, mut index) = (None, 0);
    let played = game.play_with(column, &mut |event| {
        let shown = match *event {
            Event::Landed { square, board, .. } => Step::Drop { square, board },
            Event::Wave(wave) => Step::Pop(wave),
            Event::Cleared { points, .. } => Step::Cleared { points },
            Event::Rose { board, points, .. } => Step::Rise { board, points },
            _ => return,
        };
        if index == n {
            step = Some(shown);
        }
        index += 1;
    });
    played.ok().and(step)
}

/// Where the cell that `wave` leaves on `square` comes to rest.
pub fn landing(wave: &Wave, square: Square) -> Square {
    let below = (1..=square.elevation()).filter_map(|level| Square::new(square.column(), level));
    let kept = below.filter(|&at| wave.struck.cell(at) != Cell::Empty).count();
    Square::new(square.column(), kept as u8).unwrap_or(square)
}

/// A disc gains a halo, then turns white and shrinks away.
fn draw_pop(scene: &mut Scene, place: Area, cell: Cell, progress: i32) {
    let Cell::Disc(disc) = cell else { return };
    let late = progress - WHOLE / 2;
    if late < 0 {
        scene.circle(place.grown(1 + (progress >> 6)), INK);
        view::draw_at(scene, place, cell);
    } else {
        let colour = mix(INK, view::colours(disc).0, (late >> 2) as u8);
        scene.circle(place.grown(2 - ((late * 14) >> 7)), colour);
    }
}

fn draw_chain(scene: &mut Scene, wave: &Wave) {
    let points = Grouped(wave.points.into());
    match wave.number {
        1 => scene.label(Font::Body.pen(GOOD), LANE, format_args!("+{points}")),
        chain => scene.label(Font::Body.pen(GOLD), LANE, format_args!("Chain ×{chain}  +{points}")),
    }
}
