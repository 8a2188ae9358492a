//! The vectors of the exact search.

use pocketply_core::drop7::inspect::{self, Outcome};
use pocketply_core::drop7::search::Profile;
use pocketply_core::drop7::{Column, Decision, Position, reference};

use super::cells::{self, Side, bits, compare, number, or_dash};
use crate::drop7::engine::{Search, profile_named};
use crate::kit::check::{Case, Setup, Tally};
use crate::kit::error::Result;
use crate::kit::sheet::Row;

const POSITION: &str = "id board next rise over";

fn position(row: &Row<'_>) -> Result<Position> {
    cells::position(row, row.text("over") == "1")
}

pub(super) fn leaf(setup: &Setup<'_>) -> Result<Tally> {
    const WHOLE_TERMS: &str = "f1 f2 f3 f4 f5 f6 f7";
    const REAL_TERMS: &str = "f8 f9 f10 f11 f12 f13 f14";
    let profiles = Vec::from_iter(Profile::ALL.iter().map(|profile| profile.name())).join(" ");
    let check = |row: Row<'_>| {
        let (position, mut case) = (position(&row)?, Case::at(row.place()));
        let key = inspect::packed_key(&position, number(&row, "depth")?)
            .map(|word| format!("{word:08x}"));
        compare(&mut case, Side::ALL[0], &row, "key", [key.join(",")]);
        for side in Side::ALL {
            let terms = match side {
                Side::Fast(with) => inspect::exact_terms(position.board(), with),
                Side::Reference => reference::exact_terms(position.board()),
            };
            let value = |&profile: &Profile| match side {
                Side::Fast(with) => inspect::exact_leaf(&position, profile, with),
                Side::Reference => reference::exact_leaf(&position, profile),
            };
            compare(&mut case, side, &row, WHOLE_TERMS, &terms[..7]);
            compare(&mut case, side, &row, REAL_TERMS, terms[7..].iter().copied().map(bits));
            compare(&mut case, side, &row, &profiles, Profile::ALL.iter().map(value).map(bits));
        }
        Ok(case.tally())
    };
    let columns = format!("{POSITION} depth key {WHOLE_TERMS} {REAL_TERMS} {profiles}");
    cells::read(setup, "exact-leaf.tsv", &columns)?.rows()?.into_iter().map(check).sum()
}

pub(super) fn outcomes(setup: &Setup<'_>) -> Result<Tally> {
    const FOUND: &str = "row outcomes out_board out_rise out_over points probability work";
    let check = |rows: &Vec<Row<'_>>| {
        let position = position(&rows[0])?;
        let column = u8::try_from(number::<i64>(&rows[0], "column")?).ok().and_then(Column::new);
        let mut cases: Vec<Case> = rows.iter().map(|row| Case::at(row.place())).collect();
        for side in Side::ALL {
            let mut found = Vec::new();
            let mut visit = |outcome: &Outcome| {
                found.push(outcome_cells(found.len(), outcome));
                found.len() <= rows.len()
            };
            match (column, side) {
                (Some(column), Side::Fast(with)) => {
                    inspect::outcomes(&position, column, &mut visit, with)
                }
                (Some(column), Side::Reference) => {
                    reference::outcomes(&position, column, &mut visit)
                }
                (None, _) => {}
            }
            if found.is_empty() {
                found.push(["-", "0", "-", "-", "-", "-", "-", "0"].map(String::from));
            }
            cases[0].compare("the number of rows", found.len(), rows.len());
            for ((case, row), found) in cases.iter_mut().zip(rows).zip(found) {
                compare(case, side, row, FOUND, found);
            }
        }
        Ok(cases.into_iter().map(Case::tally).sum::<Tally>())
    };
    let sheet = cells::read(setup, "exact-outcomes.tsv", &format!("{POSITION} column {FOUND}"))?;
    cells::groups(&sheet, "id")?.iter().map(check).sum()
}

fn outcome_cells(index: usize, outcome: &Outcome) -> [String; 8] {
    let Outcome { position, points, probability, work, .. } = *outcome;
    [
        index.to_string(),
        if position.is_over() { "1" } else { "7" }.into(),
        position.board().to_string(),
        position.rise().to_string(),
        u8::from(position.is_over()).to_string(),
        points.to_string(),
        bits(probability),
        work.to_string(),
    ]
}

pub(super) fn search(setup: &Setup<'_>) -> Result<Tally> {
    searches(setup, Side::for_work)
}

pub(super) fn reference_search(setup: &Setup<'_>) -> Result<Tally> {
    searches(setup, |_| &[Side::Reference])
}

const SETTINGS: &str = "profile max_depth max_work late_poll capacity";
const COUNTERS: &str = "depth complete work nodes hits entries evicted";
const VALUES: &str = "v0 v1 v2 v3 v4 v5 v6 e0 e1 e2 e3 e4 e5 e6";

/// Runs each search on the sides that `sides` gives for its work.
fn searches(setup: &Setup<'_>, sides: fn(u64) -> &'static [Side]) -> Result<Tally> {
    let columns = format!("{POSITION} {SETTINGS} event column {COUNTERS} {VALUES}");
    let sheet = cells::read(setup, "exact-search.tsv", &columns)?;
    setup.each(
        &cells::groups(&sheet, "id")?,
        || Ok(()),
        |(), rows| {
            let first = &rows[0];
            let search = Search {
                max_work: cells::limit(first, "max_work")?,
                capacity: cells::capacity(first)?,
                ..Search::exact(number(first, "max_depth")?, first.get("profile", profile_named)?)
                    .map_err(|cause| first.error(cause))?
            };
            let late_poll = cells::limit(first, "late_poll")?;
            let mut cases: Vec<Case> = rows.iter().map(|row| Case::at(row.place())).collect();
            for &side in sides(number(&rows[rows.len() - 1], "work")?) {
                let (mut events, mut polls) = (Vec::new(), 0);
                let mut time_is_up = || {
                    polls += 1;
                    late_poll.is_some_and(|late| polls >= late)
                };
                let mut on_depth = |decision: &Decision| events.push(("depth", *decision));
                let last =
                    side.decide(&position(first)?, search, &mut time_is_up, &mut on_depth)?;
                events.push(("final", last));
                cases[0].compare("the number of events", events.len(), rows.len());
                for ((case, row), (event, decision)) in cases.iter_mut().zip(rows).zip(events) {
                    compare(case, side, row, "event", [event]);
                    compare_decision(case, side, row, &decision);
                }
            }
            Ok(cases.into_iter().map(Case::tally).sum())
        },
    )
}

fn compare_decision(case: &mut Case, side: Side, row: &Row<'_>, decision: &Decision) {
    let Decision { column, depth, complete, values, expected_points, counters, .. } = *decision;
    compare(case, side, row, "column", column);
    let (work, nodes, hits, entries) =
        (counters.work, counters.nodes, counters.hits, counters.entries.into());
    compare(
        case,
        side,
        row,
        COUNTERS,
        [depth.into(), complete.into(), work, nodes, hits, entries, counters.evictions],
    );
    compare(
        case,
        side,
        row,
        VALUES,
        values.into_iter().chain(expected_points).map(|value| or_dash(value.map(bits))),
    );
}
