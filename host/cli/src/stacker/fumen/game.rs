//! A fumen as a game: each page that locks a piece is a move.

use pocketply_core::stacker::rules::fumen::{Error, Fumen, unescaped};
use pocketply_core::stacker::{Position, Queue, Rules};

use crate::stacker::notation::Cells;
use crate::stacker::record::{MAX_MOVES, Played};

/// What a player is taken to have seen, unless a quiz shows less.
const SEEN: usize = 6;

/// The moves of the fumen that `text` holds; at least one.
///
/// A page says nothing of spins, so a move counts as the best that it could have been. With no quiz, the
/// queue is the pieces as they were placed.
pub(crate) fn game(text: &str, rules: &Rules) -> Result<Vec<Played>, String> {
    let (text, explain) = (String::from_iter(unescaped(text)), |cause: Error| cause.to_string());
    let (mut reader, mut pages) = (Fumen::find(&text).map_err(explain)?.pages(), Vec::new());
    for page in 1.. {
        if !reader.turn().map_err(explain)? {
            break;
        } else if page > MAX_MOVES {
            return Err(format!("the fumen has more than {MAX_MOVES} pages"));
        }
        if let Some((piece, cells)) = reader.locked() {
            let Position { board, queue, hold, garbage_rows, .. } = reader.position();
            let offer =
                reader.has_quiz().then(|| (hold, Vec::from_iter(queue.iter().copied().take(SEEN))));
            pages.push((page, piece, cells, offer, board, garbage_rows));
        }
    }

    let (mut moves, mut after) = (Vec::new(), Position::default());
    for (at, (page, _, cells, offer, board, garbage_rows)) in pages.iter().enumerate() {
        let placed = || (None, pages[at..].iter().take(SEEN).map(|page| page.1).collect());
        let (hold, queue) = offer.clone().unwrap_or_else(placed);
        let mut position = after;
        (position.board, position.garbage_rows, position.rules) = (*board, *garbage_rows, *rules);
        (position.hold, position.queue) = (hold, Queue::from_slice(&queue).unwrap_or_default());
        let placement =
            Cells::at(*cells).among(&position).map_err(|cause| format!("page {page}: {cause}"))?;
        after = position.clone();
        after.play(placement).map_err(|cause| format!("page {page}: {cause}"))?;
        moves.push(Played {
            game: 0,
            player: "fumen".into(),
            page: Some(*page),
            position,
            placement,
        });
    }
    if moves.is_empty() { Err("no page of the fumen locks a piece".into()) } else { Ok(moves) }
}
