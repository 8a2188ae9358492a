//! The vectors of the rules and the fair search.

use pocketply_core::Instructions;
use pocketply_core::drop7::rules::{End, Event};
use pocketply_core::drop7::{Column, Disc, Game, Mode, Seeded, inspect, reference};

use super::cells::{self, Side, bits, compare, number, or_dash};
use crate::drop7::bot::Storage;
use crate::drop7::engine::Search;
use crate::drop7::notation;
use crate::kit::check::{Case, Setup, Tally};
use crate::kit::error::Result;
use crate::kit::sheet::Row;

const FAST: Side = Side::Fast(Instructions::Detected);

pub(super) fn games(setup: &Setup<'_>) -> Result<Tally> {
    let columns =
        "seed policy column move disc rise waves points score rose cleared end board_after";
    let sheet = cells::read(setup, "games.tsv", columns)?;
    let rows: Vec<Row<'_>> = sheet.rows()?;
    let games: Vec<&[Row<'_>]> = rows.chunk_by(|_, next| next.text("move") != "0").collect();
    setup.each(&games, || Ok(()), |(), rows| game(rows))
}

fn game(rows: &[Row<'_>]) -> Result<Tally> {
    let mut game = Game::new(Mode::Hardcore, Seeded::new(rows[0].get("seed", notation::seed)?));
    let mut storage = searching_policy(rows[0].text("policy")).map(Storage::new).transpose()?;
    let mut bot = storage.as_mut().map(Storage::bot);
    let mut check_move = |row: &Row<'_>| {
        let mut case = Case::at(row.place());
        let column =
            Column::new(number(row, "column")?).ok_or_else(|| row.error("no such column"))?;
        let (index, before) = (game.moves(), game.position());
        let (mut waves, mut reveals) = (Vec::new(), Vec::new());
        let played = game.play_with(column, &mut |event| {
            if let Event::Wave(wave) = event {
                waves.push(format!("{}/{}", wave.popped.len(), wave.revealed.len()));
                reveals.extend(wave.revealed.iter().map(|square| wave.struck.cell(square).code()));
            }
        });
        case.compare("the move's failure", played.err(), None);
        let (Some(before), Ok(played)) = (before, played) else { return Ok(case.tally()) };
        compare(
            &mut case,
            FAST,
            row,
            "move disc rise",
            [index, before.next().code().into(), before.rise().into()],
        );
        compare(&mut case, FAST, row, "waves", (!waves.is_empty()).then(|| waves.join(",")));
        let earned =
            [played.points.into(), game.score(), played.rose.into(), played.cleared.into()];
        compare(&mut case, FAST, row, "points score rose cleared", earned);
        let end = played.end.map(|end| if end == End::BlockedRise { "rise" } else { "full" });
        compare(&mut case, FAST, row, "end board_after", [or_dash(end), game.board().to_string()]);

        let mut reveals = reveals.into_iter().filter_map(Disc::new);
        let plain = reference::play(&before, column, &mut || reveals.next().unwrap_or(Disc::One));
        let plain = plain.map(|(points, after)| [points.to_string(), after.board().to_string()]);
        compare(&mut case, Side::Reference, row, "points board_after", plain.into_iter().flatten());
        if let Some(bot) = &mut bot {
            compare(&mut case, FAST, row, "column", bot.decide(&before)?.column);
        }
        Ok(case.tally())
    };
    rows.iter().map(&mut check_move).sum()
}

/// `d3s7` is the fair search at depth 3 with 7 strata.
fn searching_policy(name: &str) -> Option<Search> {
    let (depth, strata) = name.strip_prefix('d')?.split_once('s')?;
    Search::fair(depth.parse().ok()?, strata.parse().ok()?).ok()
}

pub(super) fn leaf(setup: &Setup<'_>) -> Result<Tally> {
    const FOUND: &str = "open_columns height_load solid_cells cracked_cells numbered_cells \
        high_low_numbers direct_potential latent_chain_potential cracked_exposure solid_exposure \
        adjacent_ones triple_twos dead_low_numbers covered_height_risk low_number_height_risk \
        danger_height_squared rise_pressure next_disc_vertical_options value";
    let check = |row: Row<'_>| {
        let (position, mut case) = (cells::position(&row, false)?, Case::at(row.place()));
        for side in Side::ALL {
            let (terms, value) = match side {
                Side::Fast(with) => {
                    (inspect::fair_terms(&position, with), inspect::fair_leaf(&position, with))
                }
                Side::Reference => {
                    (reference::fair_terms(&position), reference::fair_leaf(&position))
                }
            };
            compare(&mut case, side, &row, FOUND, terms.into_iter().chain([value]).map(bits));
        }
        Ok(case.tally())
    };
    cells::read(setup, "fair-leaf.tsv", &format!("board next rise {FOUND}"))?
        .rows()?
        .into_iter()
        .map(check)
        .sum()
}

pub(super) fn search(setup: &Setup<'_>) -> Result<Tally> {
    searches(setup, |depth, work| if depth <= 3 { Side::for_work(work) } else { &[] })
}

pub(super) fn deep_search(setup: &Setup<'_>) -> Result<Tally> {
    searches(setup, |depth, work| if depth > 3 { Side::for_work(work) } else { &[] })
}

pub(super) fn reference_search(setup: &Setup<'_>) -> Result<Tally> {
    searches(setup, |_, _| &[Side::Reference])
}

/// Runs each row on the sides that `sides` gives for its depth and work.
fn searches(setup: &Setup<'_>, sides: fn(u8, u64) -> &'static [Side]) -> Result<Tally> {
    const VALUES: &str = "q0 q1 q2 q3 q4 q5 q6";
    const COUNTERS: &str = "work nodes leaves memo_hits";
    const LIMITED: &str = "lru_depth lru_work lru_nodes lru_hits lru_entries";
    let columns = format!(
        "board next rise depth strata column budget capacity lru_column {VALUES} {COUNTERS} {LIMITED}"
    );
    let sheet = cells::read(setup, "fair-search.tsv", &columns)?;
    setup.each(
        &sheet.rows()?,
        || Ok(()),
        |(), row| {
            let (position, depth) = (cells::position(row, false)?, number(row, "depth")?);
            let sides = sides(depth, number(row, "work")?);
            let search =
                Search::fair(depth, number(row, "strata")?).map_err(|cause| row.error(cause))?;
            let limited = Search {
                max_work: cells::limit(row, "budget")?,
                capacity: cells::capacity(row)?,
                ..search
            };
            let mut case = Case::at(row.place());
            for &side in sides {
                let decide = |search| side.decide(&position, search, &mut || false, &mut |_| {});
                let whole = decide(Search { capacity: 0, ..search })?;
                let counted = whole.counters;
                compare(
                    &mut case,
                    side,
                    row,
                    VALUES,
                    whole.values.map(|value| or_dash(value.map(bits))),
                );
                compare(&mut case, side, row, "column", whole.column);
                compare(
                    &mut case,
                    side,
                    row,
                    COUNTERS,
                    [counted.work, counted.nodes, counted.leaves, counted.memo_hits],
                );
                let cut = decide(limited)?;
                let counted = cut.counters;
                compare(&mut case, side, row, "lru_column", cut.column);
                let found = [
                    cut.depth.into(),
                    counted.work,
                    counted.nodes,
                    counted.hits,
                    counted.entries.into(),
                ];
                compare(&mut case, side, row, LIMITED, found);
            }
            Ok(if sides.is_empty() { Tally::default() } else { case.tally() })
        },
    )
}

pub(super) fn roots(setup: &Setup<'_>) -> Result<Tally> {
    choices(setup, 3)
}

pub(super) fn deep_roots(setup: &Setup<'_>) -> Result<Tally> {
    choices(setup, 4)
}

fn choices(setup: &Setup<'_>, depth: u8) -> Result<Tally> {
    let (column, search) = (format!("column_d{depth}s7"), Search::fair(depth, 7)?);
    let sheet = cells::read(setup, "bench-roots.tsv", &format!("board next rise {column}"))?;
    setup.each(
        &sheet.rows()?,
        || Storage::new(search),
        |storage, row| {
            let decision = storage.bot().decide(&notation::position_in(
                row,
                Mode::Hardcore,
                search.engine,
            )?)?;
            let mut case = Case::at(row.place());
            compare(&mut case, FAST, row, &column, decision.column);
            Ok(case.tally())
        },
    )
}
