//! The cells of vector files, which are compared as text.

use std::fmt::Display;
use std::str::FromStr;

use pocketply_core::drop7::{Decision, Engine, LeafSlot, Position, Rise, Solver, reference};
use pocketply_core::{Budget, Instructions, TableSlot};

use crate::drop7::engine::{MAX_CAPACITY, Search};
use crate::drop7::notation;
use crate::kit::check::{Case, Setup};
use crate::kit::error::{Error, Result};
use crate::kit::sheet::{Row, Sheet};
use crate::kit::units;

/// Whose answer is compared with a vector.
#[derive(Clone, Copy, Debug)]
pub(super) enum Side {
    Fast(Instructions),
    Reference,
}

impl Side {
    pub(super) const ALL: [Self; 3] =
        [Self::Fast(Instructions::Detected), Self::Fast(Instructions::Portable), Self::Reference];

    /// The sides that run a search of `work`. The reference's longer ones have a check of their own.
    pub(super) fn for_work(work: u64) -> &'static [Self] {
        match work {
            ..=10_000 => &Self::ALL,
            10_001..=250_000 => &Self::ALL[..2],
            _ => &Self::ALL[..1],
        }
    }

    pub(super) fn decide(
        self,
        position: &Position,
        search: Search,
        stop: &mut dyn FnMut() -> bool,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Result<Decision> {
        let budget = search.max_work.map_or(Budget::unlimited(), Budget::work).with_stop(stop);
        let list = || vec![reference::Entry::EMPTY; search.capacity];
        match (self, search.engine) {
            (Self::Reference, Engine::Fair(fair)) => {
                Ok(reference::fair(position, fair, &mut list(), budget, on_depth))
            }
            (Self::Reference, Engine::Exact(exact)) => {
                Ok(reference::exact(position, exact, &mut list(), budget, on_depth))
            }
            (Self::Reference, other) => Err(Error::input(format_args!("{other:?} has no vectors"))),
            (Self::Fast(instructions), engine) => {
                let mut table = vec![TableSlot::EMPTY; search.capacity];
                let mut leaves = vec![LeafSlot::EMPTY; search.leaf_slots];
                let mut solver =
                    Solver::new(&mut table, &mut leaves).with_instructions(instructions);
                solver.decide(position, engine, budget, on_depth).map_err(Error::input)
            }
        }
    }
}

/// Reads the columns of a vector file that `columns` names, with spaces between.
pub(super) fn read(setup: &Setup<'_>, file: &str, columns: &str) -> Result<Sheet> {
    Sheet::read(&setup.folder.join(file), &Vec::from_iter(columns.split_whitespace()))
}

/// Runs of rows with the same cell in `column`.
pub(super) fn groups<'a>(sheet: &'a Sheet, column: &str) -> Result<Vec<Vec<Row<'a>>>> {
    Ok(sheet.rows()?.chunk_by(|a, b| a.text(column) == b.text(column)).map(<[_]>::to_vec).collect())
}

pub(super) fn number<T: FromStr<Err: Display>>(row: &Row<'_>, column: &str) -> Result<T> {
    row.get(column, str::parse)
}

/// A number, or `-` for none.
pub(super) fn limit(row: &Row<'_>, column: &str) -> Result<Option<u64>> {
    (row.text(column) != "-").then(|| number(row, column)).transpose()
}

/// The position of a row that may be `over`.
pub(super) fn position(row: &Row<'_>, over: bool) -> Result<Position> {
    let (board, next) = (row.get("board", notation::board)?, row.get("next", notation::disc)?);
    Ok(match over {
        true => Position::finished(board, next, Rise::new(number(row, "rise")?)),
        false => Position::new(board, next, row.get("rise", notation::rise)?),
    })
}

/// A real number as its 64 bits.
pub(super) fn bits(value: f64) -> String {
    format!("{:016x}", value.to_bits())
}

pub(super) fn or_dash(value: Option<impl Display>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

/// Compares `found` with the cells of `columns`, which has a space between names.
pub(super) fn compare(
    case: &mut Case,
    side: Side,
    row: &Row<'_>,
    columns: &str,
    found: impl IntoIterator<Item: Display>,
) {
    let side = match side {
        Side::Fast(Instructions::Portable) => "portable",
        Side::Fast(_) => "fast",
        Side::Reference => "reference",
    };
    let mut found = found.into_iter();
    for column in columns.split_whitespace() {
        case.compare(&format!("the {side} {column}"), or_dash(found.next()), row.text(column));
    }
}

pub(super) fn capacity(row: &Row<'_>) -> Result<usize> {
    row.get("capacity", units::count_in(0, MAX_CAPACITY))
}
