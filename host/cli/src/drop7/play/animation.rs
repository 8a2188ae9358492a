//! A move's events as a film: the disc falls, waves flash and pop, and the board rises.

use std::collections::VecDeque;
use std::time::Duration;

use pocketply_core::drop7::{Board, Cell, Column, Event, Square, Squares};

use crate::kit::output::grouped;

const FALL: Duration = Duration::from_millis(30);
const FLASH: Duration = Duration::from_millis(200);
const POP: Duration = Duration::from_millis(140);
const BONUS: Duration = Duration::from_millis(380);

/// One picture of a move.
#[derive(Clone, Debug)]
pub(super) struct Still {
    pub(super) board: Board,
    /// Discs about to pop, or the places where they were.
    pub(super) flashing: Squares,
    pub(super) score: u64,
    pub(super) caption: String,
    pub(super) duration: Duration,
}

/// The stills of a move that began with `score`.
pub(super) fn film(events: &[Event], mut score: u64) -> VecDeque<Still> {
    let mut stills = VecDeque::new();
    let mut board = Board::EMPTY;
    for event in events {
        let (points, caption) = match event {
            Event::Wave(wave) if wave.number > 1 => {
                (wave.points, format!("chain x{}", wave.number))
            }
            Event::Wave(wave) => (wave.points, "pop".into()),
            Event::Cleared { points, .. } => (*points, "board cleared".into()),
            Event::Rose { points, .. } => (*points, "level up".into()),
            _ => (0, String::new()),
        };
        score += u64::from(points);
        let caption = if points > 0 { format!("{caption}  +{}", grouped(points)) } else { caption };
        let mut show = |board, flashing, duration| {
            stills.push_back(Still { board, flashing, score, caption: caption.clone(), duration });
        };
        let none = Squares::default();
        match *event {
            Event::Landed { square, board: landed, .. } => {
                board = landed;
                if let Some(top) = Square::new(square.column(), 7) {
                    board.set(square, Cell::Empty);
                    board.set(top, landed.cell(square));
                }
                show(board, none, FALL);
            }
            Event::Wave(wave) => {
                show(wave.before, wave.popped, FLASH);
                show(wave.struck, wave.popped, POP);
                board = wave.struck;
            }
            Event::Rose { board: risen, .. } => {
                board = risen;
                show(board, none, BONUS);
            }
            _ => show(board, none, BONUS),
        }
        while fall_one_cell(&mut board) {
            show(board, none, FALL);
        }
    }
    stills
}

/// Moves everything that has a gap beneath it down by one, and says whether anything moved.
fn fall_one_cell(board: &mut Board) -> bool {
    let before = *board;
    for column in Column::ALL {
        let squares = (1..=7).filter_map(|elevation| Square::new(column, elevation));
        for (below, above) in squares.clone().zip(squares.skip(1)) {
            if board.cell(below) == Cell::Empty {
                board.set(below, board.cell(above));
                board.set(above, Cell::Empty);
            }
        }
    }
    *board != before
}
