//! The USB screen, which shows what a computer has asked.

use pocketply_core::drop7::Column;

use super::{Asked, Status};
use crate::drop7::view::{self, side};
use crate::paint::{Font, Scene};
use crate::stacker;
use crate::theme::{self, FIGURE_HEIGHT, Short};

const WAITING: [&str; 9] = [
    "Over USB this is a serial port. It plays",
    "Drop7 over D7P, and the stacker over",
    "TBP, on every screen. This one shows",
    "the board that it was given.",
    "",
    "Try these lines in a terminal:",
    "\tposition startpos next 3 rise 5",
    "\tgo",
    "\ttbp",
];

pub fn draw(scene: &mut Scene, status: &Status) {
    theme::footer(scene, &[("B", "Back")]);
    match &status.asked {
        None => return draw_waiting(scene, status.errors),
        Some(Asked::Stacker(board, best)) => stacker::draw_bare_board(scene, board, *best),
        Some(Asked::Drop7(position, advice)) => {
            let column = advice.and_then(|advice| advice.column).unwrap_or(Column::C3);
            view::draw_turn(scene, position.board(), column, position.next().cell());
            advice.iter().for_each(|advice| view::draw_advice(scene, advice, column));
            let level_moves = position.mode().level_moves(position.level().into());
            view::draw_rise(scene, 103, position.rise(), level_moves);
            view::draw_depth(scene, "USB", advice.as_ref(), !status.searching);
        }
    }
    theme::figure(scene, side(27, FIGURE_HEIGHT), "MOVES", Short(status.moves.into()));
    theme::figure(scene, side(65, FIGURE_HEIGHT), "ERRORS", Short(status.errors.into()));
}

fn draw_waiting(scene: &mut Scene, errors: u32) {
    theme::header(scene, "USB");
    for (line, y) in WAITING.into_iter().zip((44..).step_by(15)) {
        match line.strip_prefix('\t') {
            Some(command) => scene.text(Font::Small.pen(theme::GOLD), 22, y, command),
            None => scene.text(theme::CAPTION, 10, y, line),
        };
    }
    let pen = Font::Small.pen(theme::INK);
    match errors {
        0 => scene.text(pen, 10, 198, "Waiting for a computer..."),
        errors => scene.text(pen, 10, 198, format_args!("Lines refused so far: {errors}")),
    };
}
