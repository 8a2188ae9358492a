//! Boards and moves as plain text.

use pocketply_core::stacker::movegen::Key;
use pocketply_core::stacker::rules::Lock;
use pocketply_core::stacker::{Board, Placement};

use super::notation::clear_name;
use crate::kit::error::Result;
use crate::kit::output::outln;

/// As many as fit in 80 columns.
const FRAMES_A_ROW: usize = 6;

/// A board under a short title, perhaps with a piece about to lock.
pub(super) struct Frame {
    pub(super) title: String,
    pub(super) board: Board,
    /// The lowest rows that are garbage with an unknown hole.
    pub(super) risen: u32,
    pub(super) placement: Option<Placement>,
}

impl Frame {
    pub(super) fn of(title: &str, board: Board) -> Self {
        Self { title: title.into(), board, risen: 0, placement: None }
    }

    fn height(&self) -> i32 {
        let cells = self.placement.iter().flat_map(|placement| placement.cells());
        cells.map(|(_, y)| y + 1).fold(self.board.roof(), i32::max)
    }

    fn row(&self, y: i32) -> String {
        let cell = |x| match self.placement {
            Some(placement) if placement.cells().contains(&(x, y)) => placement.piece().letter(),
            _ if (y as u32) < self.risen => '=',
            _ if self.board.is_solid(x, y) => '#',
            _ => '.',
        };
        (0..Board::WIDTH).map(cell).collect()
    }
}

/// Prints frames side by side, with an empty line after each row of them.
pub(super) fn print(frames: &[Frame]) -> Result {
    for frames in frames.chunks(FRAMES_A_ROW) {
        let line = |text: &dyn Fn(&Frame) -> String| {
            let cells: Vec<String> =
                frames.iter().map(|frame| format!("{:10}", text(frame))).collect();
            outln!("{}", cells.join("   ").trim_end())
        };
        line(&|frame| frame.title.clone())?;
        for y in (0..frames.iter().map(Frame::height).fold(1, i32::max)).rev() {
            line(&|frame| frame.row(y))?;
        }
        outln!()?;
    }
    Ok(())
}

/// All that a placement achieved, such as `back-to-back T-spin double, combo 2`.
pub(super) fn feat(lock: &Lock) -> String {
    let mut text = clear_name(lock.placement, lock.lines);
    if lock.back_to_back {
        text.insert_str(0, "back-to-back ");
    }
    if lock.combo > 0 {
        text += &format!(", combo {}", lock.combo);
    }
    if lock.surge > 0 {
        text += &format!(", surge {}", lock.surge);
    }
    if lock.perfect_clear {
        text += ", perfect clear";
    }
    text
}

/// Key presses with repeats counted, such as `hold, left x2, drop`.
pub(super) fn key_list(keys: &[Key]) -> String {
    let runs = keys.chunk_by(Key::eq).map(|run| match run.len() {
        1 => run[0].name().into(),
        count => format!("{} x{count}", run[0].name()),
    });
    runs.collect::<Vec<String>>().join(", ")
}
