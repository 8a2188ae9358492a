//! The stacker's exports. The page holds a session, and a worker searches for it.

mod play;
mod search;
mod tbp;

use pocketply_core::stacker::rules::{Facing, Spin};
use pocketply_core::stacker::session::tbp::Move;
use pocketply_core::stacker::{Piece, Placement, Rules, Session};

use crate::reply::{List, Refused, Value, refuse};
use crate::request;

fn rules(name: &str) -> Result<Rules, Refused> {
    request::named("rule set", &Rules::NAMED, |it| it.0, name).map(|it| *it.1)
}

/// The session whose saved bytes are joined by commas in `text`.
fn restored(text: &str) -> Result<Session, Refused> {
    let bytes = text.split(',').map_while(|byte| byte.parse().ok()).take(Session::MAX_SAVED);
    Session::restore(&bytes.collect::<heapless::Vec<u8, { Session::MAX_SAVED }>>()).map_err(refuse)
}

/// A placement as the numbers that [`from_numbers`] takes.
fn numbers(placement: Placement) -> impl Value {
    let (piece, facing, spin) = (placement.piece(), placement.facing(), placement.spin());
    List([piece as i32, facing as i32, placement.x(), placement.y(), spin as i32])
}

fn from_numbers(piece: usize, facing: usize, x: i32, y: i32, spin: usize) -> Result<Move, Refused> {
    match (Piece::ALL.get(piece), Facing::ALL.get(facing), Spin::ALL.get(spin)) {
        (Some(&piece), Some(&facing), Some(&spin)) => Ok(Move { piece, facing, x, y, spin }),
        _ => Err(refuse("that is no move")),
    }
}

fn spin(placement: Placement) -> Option<&'static str> {
    match placement.spin() {
        Spin::None => None,
        Spin::Mini => Some("mini"),
        Spin::Full => Some("full"),
    }
}
