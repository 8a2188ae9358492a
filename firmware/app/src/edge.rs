//! Eternity II: the beam builds boards of a generated puzzle, one pass after another.

use pocketply_core::edge::rules::{Side, Tile};
use pocketply_core::edge::{Board, Size};

use crate::activity::{Activity, Help, Tick};
use crate::device::sound::Sound;
use crate::link::{Finding, Job};
use crate::paint::{Area, Font, Scene, TILE_SIDE};
use crate::theme::{self, CAPTION, FIGURE_HEIGHT, INK, WELL};
use crate::{Button, Event, Screen};

const HELP: &[&str] = &[
    "Lay 256 square pieces so that touching",
    "edges match, with grey round the rim.",
    "Nobody has solved the real puzzle.",
    "This one is made like it.",
    "",
    "The search keeps many part-built",
    "boards, and you see the leader.",
    "A white bar marks edges that differ.",
    "",
    "A\tAnother puzzle",
    "Y\tPause",
];

const BOARD: Area = Area::new(3, 26, 16 * TILE_SIDE, 16 * TILE_SIDE);
/// How long a finished board stays.
const LINGER_MS: u32 = 4_000;

pub struct Builder {
    puzzle: u32,
    /// Counted from 0.
    pass: u32,
    board: Board,
    best: Option<u16>,
    /// The time that the finished board has left.
    lingers: Option<u32>,
}

impl Builder {
    pub fn new(puzzle: u32) -> Self {
        Self { puzzle, pass: 0, board: Board::empty(Size::MAX), best: None, lingers: None }
    }

    /// The top or left side of each piece that has a neighbour there, and whether they differ.
    fn joins(&self) -> impl Iterator<Item = (Area, bool)> {
        let board = &self.board;
        let sides = board.laid().flat_map(|(cell, _)| [(cell, Side::Up), (cell, Side::Left)]);
        sides.filter_map(|(cell, side)| {
            Size::MAX.neighbour(cell, side).filter(|&other| board[other] != Tile::EMPTY)?;
            let x = BOARD.left + cell.column() as i32 * TILE_SIDE;
            let y = BOARD.top + cell.row() as i32 * TILE_SIDE;
            let bar = match side {
                Side::Up => Area::new(x, y - 1, TILE_SIDE, 2),
                _ => Area::new(x - 1, y, 2, TILE_SIDE),
            };
            Some((bar, board.mismatches(cell, side)))
        })
    }
}

impl Activity for Builder {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        if tick.input.pressed(Button::A) {
            tick.cancel();
            *self = Self::new(self.puzzle.wrapping_add(1));
        }
        let Self { puzzle, pass, .. } = *self;
        match self.lingers {
            Some(left) if left > tick.elapsed => self.lingers = Some(left - tick.elapsed),
            Some(_) => (self.lingers, self.pass) = (None, pass + 1),
            None => {
                let Some((Finding::Laid(board), stop)) = tick.ask(|| Job::Edge { puzzle, pass })
                else {
                    return;
                };
                self.board = board;
                if stop.is_some() {
                    let matched = self.joins().filter(|(_, differ)| !differ).count() as u16;
                    (tick.log)(Event::BoardBuilt { matched });
                    tick.play(Sound::Chain(if Some(matched) > self.best { 8 } else { 1 }));
                    (self.best, self.lingers) = (self.best.max(Some(matched)), Some(LINGER_MS));
                }
            }
        }
    }

    fn draw(&self, scene: &mut Scene) {
        scene.text(Font::Body.pen(INK), 4, 8, format_args!("Puzzle {}", self.puzzle));
        scene.text(CAPTION.right(), 236, 10, "480 edges to match");
        scene.fill(BOARD, WELL);
        let mut cells = Size::MAX.cells().map(|cell| self.board[cell]);
        for half in 0..32 {
            let tiles = core::array::from_fn(|_| cells.next().unwrap_or(Tile::EMPTY));
            scene.tiles(
                BOARD.left + half % 2 * 8 * TILE_SIDE,
                BOARD.top + half / 2 * TILE_SIDE,
                tiles,
            );
        }
        let (mut matched, mut missed) = (0, 0);
        for (bar, differ) in self.joins() {
            // Far more than the beam leaves, and few enough for a scene.
            if differ && missed < 120 {
                scene.fill(bar, INK);
            }
            *(if differ { &mut missed } else { &mut matched }) += 1;
        }
        let card = |row: i32| Area::new(198, BOARD.top + 38 * row, 40, FIGURE_HEIGHT);
        theme::figure(scene, card(0), "FIT", matched);
        theme::figure(scene, card(1), "MISS", missed);
        theme::figure(scene, card(2), "TRY", self.pass + 1);
        self.best.into_iter().for_each(|best| theme::figure(scene, card(3), "BEST", best));
        theme::footer(scene, &[("A", "Another puzzle"), ("Y", "Pause")]);
    }

    fn screen(&self) -> Screen {
        Screen::Eternity
    }

    fn help(&self) -> Option<Help> {
        Some(Help::Page(HELP))
    }

    fn plays_itself(&self) -> bool {
        true
    }
}
