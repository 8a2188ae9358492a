//! The Tetris Bot Protocol, for `js/stacker/tbp.js`, which takes its messages apart.
//!
//! Pieces are letters, and rows are numbers with a bit for each column, joined by commas. A dealer is
//! `bag`, `bag:` and the pieces left, `other`, or empty if it is not known.

use pocketply_core::stacker::session::tbp::{Dealer, Follower};
use pocketply_core::stacker::{Board, Piece, Position};

use super::search::Strength;
use super::{from_numbers, numbers, rules};
use crate::global::Global;
use crate::reply::{List, Refused, Value, answer, record, refuse};
use crate::{host, request};

const MAX_WAITING: usize = 4_096;

static GAME: Global<Option<Follower<MAX_WAITING>>> = Global::new(None);

fn hear<const N: usize>(
    obey: impl FnOnce(&mut Follower<MAX_WAITING>, [&str; N]) -> Result<(), Refused>,
) {
    answer(|| request::lines(|lines| obey(GAME.borrow_mut().get_or_insert_default(), lines)));
}

fn pieces(letters: &str) -> impl Iterator<Item = Piece> {
    letters.chars().filter_map(Piece::from_letter)
}

fn rows(text: &str) -> heapless::Vec<u16, { Board::HEIGHT as usize }> {
    text.split(',').filter_map(|row| row.parse().ok()).take(Board::HEIGHT as usize).collect()
}

fn dealer(text: &str) -> Dealer {
    match text.strip_prefix("bag") {
        Some(rest) => Dealer::SevenBag(rest.strip_prefix(':').map(|left| pieces(left).collect())),
        None if text.is_empty() => Dealer::Unknown,
        None => Dealer::NotSevenBag,
    }
}

/// `rules`. The request is the dealer.
#[unsafe(no_mangle)]
pub extern "C" fn tbp_rules() {
    hear(|game, [dealt]| {
        game.declare(dealer(dealt));
        Ok(())
    });
}

/// `start`. The request is the rule set, the dealer, the hold, the queue and the board from the floor up.
#[unsafe(no_mangle)]
pub extern "C" fn tbp_start(
    combo: u32,
    back_to_back: u32,
    charge: u32,
    incoming: u32,
    garbage_rows: u32,
) {
    hear(|game, [name, dealt, hold, queue, board]| {
        let (mut position, rows) = (Position::default(), rows(board));
        position.board =
            Board::from_fn(|x, y| rows.get(y as usize).is_some_and(|row| row >> x & 1 != 0));
        (position.rules, position.hold) = (rules(name)?, pieces(hold).next());
        (position.combo, position.back_to_back, position.charge) =
            (combo, back_to_back != 0, charge);
        (position.incoming, position.garbage_rows) = (incoming, garbage_rows as u8);
        let queue =
            queue.bytes().map(|letter| Piece::from_letter(letter.into()).unwrap_or(Piece::I));
        game.start(position, queue, dealer(dealt)).map_err(refuse)
    });
}

/// `stop`.
#[unsafe(no_mangle)]
pub extern "C" fn tbp_stop() {
    GAME.borrow_mut().iter_mut().for_each(Follower::stop);
}

/// `play`.
#[unsafe(no_mangle)]
pub extern "C" fn tbp_play(piece: usize, facing: usize, x: i32, y: i32, spin: usize) {
    hear(|game, []| game.play(from_numbers(piece, facing, x, y, spin)?).map(drop).map_err(refuse));
}

/// `new_piece`. The request is the piece.
#[unsafe(no_mangle)]
pub extern "C" fn tbp_deal() {
    hear(|game, [letter]| pieces(letter).try_for_each(|piece| game.deal(piece)).map_err(refuse));
}

/// `garbage`. The request is its rows, the highest first.
#[unsafe(no_mangle)]
pub extern "C" fn tbp_raise() {
    hear(|game, [risen]| game.raise(&rows(risen)).map_err(refuse));
}

/// `incoming`.
#[unsafe(no_mangle)]
pub extern "C" fn tbp_expect(rows: u32) {
    hear(|game, []| game.expect(rows).map_err(refuse));
}

/// `suggest`. The model is the network.
#[unsafe(no_mangle)]
pub extern "C" fn tbp_suggest(sees_garbage: u32) {
    hear(|game, []| {
        let ((position, bag), start) = (game.ask().map_err(refuse)?, host::now());
        let plan = Strength::named("desktop")?.decide(&position, bag, sees_garbage != 0)?;
        let keys = plan.best().and_then(|best| position.keys(best)).unwrap_or_default();
        record! {
            moves: List(plan.moves().map(numbers)),
            keys: List(keys.iter().map(|key| key.name())),
            nodes: plan.nodes,
            depth: plan.depth(),
            millis: host::now() - start,
        }
        .put();
        Ok(())
    });
}
