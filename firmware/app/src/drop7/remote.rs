//! The USB screen, which shows what a harness has asked.

use pocketply_core::drop7::Column;

use super::view::{self, side};
use crate::paint::{Font, Scene};
use crate::remote::Status;
use crate::theme::{self, FIGURE_HEIGHT, Short};

const WAITING: [&str; 9] = [
    "Over USB this is a serial port that",
    "speaks D7P and plays Hardcore. It",
    "answers on every screen. This one",
    "shows the board that it was given.",
    "",
    "Try these lines in a terminal:",
    "\td7p",
    "\tposition startpos next 3 rise 5",
    "\tgo",
];

pub fn draw_remote(scene: &mut Scene, status: &Status) {
    theme::footer(scene, &[("B", "Back")]);
    let Some(position) = status.position else {
        theme::header(scene, "USB");
        for (line, y) in WAITING.into_iter().zip((44..).step_by(15)) {
            match line.strip_prefix('\t') {
                Some(command) => scene.text(Font::Small.pen(theme::GOLD), 22, y, command),
                None => scene.text(theme::CAPTION, 10, y, line),
            };
        }
        let pen = Font::Small.pen(theme::INK);
        match status.errors {
            0 => scene.text(pen, 10, 198, "Waiting for a computer..."),
            errors => scene.text(pen, 10, 198, format_args!("Lines refused so far: {errors}")),
        };
        return;
    };
    let column = status.advice.and_then(|advice| advice.column).unwrap_or(Column::C3);
    view::draw_turn(scene, position.board(), column, position.next().cell());
    if let Some(advice) = &status.advice {
        view::draw_advice(scene, advice, column);
    }
    theme::figure(scene, side(27, FIGURE_HEIGHT), "MOVES", Short(status.moves.into()));
    theme::figure(scene, side(65, FIGURE_HEIGHT), "ERRORS", Short(status.errors.into()));
    view::draw_rise(
        scene,
        103,
        position.rise(),
        position.mode().level_moves(position.level().into()),
    );
    view::draw_depth(scene, "USB", status.advice.as_ref(), !status.searching);
}
