//! TETR.IO's rules against vectors of single turns and single attacks.

use pocketply_core::stacker::inspect::{self, Blow};
use pocketply_core::stacker::rules::{Facing, Spin, Step};
use pocketply_core::stacker::{Board, Rules};

use crate::kit::check::{Case, Setup, Tally};
use crate::kit::error::Result;
use crate::kit::sheet::{Row, Sheet};
use crate::kit::units;
use crate::stacker::notation;

const FACINGS: [&str; 4] = ["north", "east", "south", "west"];

/// The value that `column` names.
fn choice<T: Copy, const N: usize>(
    row: &Row<'_>,
    column: &str,
    names: [&str; N],
    values: [T; N],
) -> Result<T> {
    row.get(column, |text| {
        let place = names.iter().position(|name| name.eq_ignore_ascii_case(text));
        place.map(|place| values[place]).ok_or_else(|| format!("expected {}", names.join(", ")))
    })
}

fn flag(row: &Row<'_>, column: &str) -> Result<bool> {
    choice(row, column, ["0", "1"], [false, true])
}

fn count(row: &Row<'_>, column: &str) -> Result<u32> {
    row.get(column, units::count_in(0, u16::MAX.into()))
}

/// Counts joined by commas, or `-` for none.
fn list(row: &Row<'_>, column: &str) -> Result<Vec<u32>> {
    let items = |text: &str| -> Result<Vec<u32>, String> {
        text.split(',')
            .filter(|&item| item != "-")
            .map(units::count_in(0, u16::MAX.into()))
            .collect()
    };
    row.get(column, items)
}

fn each(
    setup: &Setup<'_>,
    file: &str,
    columns: &str,
    check: fn(&Row<'_>, &mut Case) -> Result,
) -> Result<Tally> {
    let sheet = Sheet::read(&setup.folder.join(file), &Vec::from_iter(columns.split(' ')))?;
    let tallies = sheet.map(|row| {
        let mut case = Case::at(row.place());
        check(&row, &mut case).map(|()| case.tally())
    })?;
    Ok(tallies.into_iter().sum())
}

pub(super) fn kicks(setup: &Setup<'_>) -> Result<Tally> {
    let columns =
        "board piece facing x y turn kick end_facing end_x end_y resting placement corner_spin";
    each(setup, "tetrio-kicks.tsv", columns, |row, case| {
        let place = |[facing, x, y]: [&str; 3]| -> Result<(Facing, i8, i8)> {
            let number = |column| row.get(column, units::count_in(0, Board::HEIGHT as u64));
            Ok((choice(row, facing, FACINGS, Facing::ALL)?, number(x)?, number(y)?))
        };
        let (board, piece): (Board, _) =
            (row.get("board", str::parse)?, row.get("piece", notation::piece)?);
        let (facing, x, y) = place(["facing", "x", "y"])?;
        let steps = [Step::Clockwise, Step::Anticlockwise, Step::HalfTurn];
        let step = choice(row, "turn", ["cw", "ccw", "180"], steps)?;
        let turn = |rules| inspect::stepped(&rules, &board, (piece, facing, x, y), step);
        let mut season_1 = Rules::TETRIO;
        season_1.all_spins = false;

        case.compare("whether it turns", turn(Rules::TETRIO).is_some(), row.text("kick") != "-");
        if let (Some((end, placement, rests)), Some((_, cornered, _))) =
            (turn(Rules::TETRIO), turn(season_1))
        {
            case.compare("where it ends", end, place(["end_facing", "end_x", "end_y"])?);
            case.compare("whether it rests", rests, flag(row, "resting")?);
            case.compare("the placement", &*placement.to_string(), row.text("placement"));
            let expected = choice(row, "corner_spin", ["n", "m", "f"], Spin::ALL)?;
            case.compare("the spin by corners alone", cornered.spin(), expected);
        }
        Ok(())
    })
}

pub(super) fn attack(setup: &Setup<'_>) -> Result<Tally> {
    let columns = "lines spin combo b2b perfect garbage_row pieces sent_before pending \
                   attack surge packets sent risen pending_after b2b_after";
    each(setup, "tetrio-attack.tsv", columns, |row, case| {
        let blow = Blow {
            lines: count(row, "lines")?,
            spin: choice(row, "spin", ["none", "mini", "full"], Spin::ALL)?,
            perfect: flag(row, "perfect")?,
            digs: flag(row, "garbage_row")?,
            combo: count(row, "combo")?,
            chain: count(row, "b2b")?,
            pieces: count(row, "pieces")?.into(),
            sent: count(row, "sent_before")?.into(),
        };
        let found = inspect::exchange(&Rules::TETRIO, blow, &list(row, "pending")?);
        case.compare("the attack", found.attack.rows(), count(row, "attack")?);
        case.compare("the surge", found.surge, count(row, "surge")?);
        case.compare("the packets", Vec::from_iter(found.attack.iter()), list(row, "packets")?);
        case.compare("the rows sent", found.sent.rows(), count(row, "sent")?);
        case.compare("the rows risen", found.risen, count(row, "risen")?);
        let left = Vec::from_iter(found.pending.iter().map(|&rows| u32::from(rows)));
        case.compare("the packets left", left, list(row, "pending_after")?);
        case.compare("the chain", found.chain, count(row, "b2b_after")?);
        Ok(())
    })
}
