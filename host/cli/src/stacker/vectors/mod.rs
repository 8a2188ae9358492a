//! The move generator and the rules against outside vectors, for `pocketply gate --vectors`.

mod tetrio;

use std::collections::BTreeSet;

use pocketply_core::stacker::movegen::{Keys, Placements, Spins};
use pocketply_core::stacker::{Board, Piece, Queue, Rules};

use super::{count, notation};
use crate::kit::check::{Case, Check, Setup, Tally, Vectors};
use crate::kit::error::Result;
use crate::kit::sheet::{Row, Sheet};
use crate::kit::units;

/// Counts up to this take a moment each.
const QUICK_NODES: u64 = 100_000_000;

pub(crate) const VECTORS: Vectors = Vectors {
    game: "stacker",
    folder: "vectors",
    landmark: "placements.tsv",
    checks: &[
        Check::new("vectors/stacker/placements", "every placement, and keys for it", placements),
        Check::new("vectors/stacker/perft", "counts of placement sequences", |setup| {
            perft(setup, |nodes| nodes <= QUICK_NODES)
        }),
        Check::new("vectors/stacker/perft-deep", "the counts above 100 million", |setup| {
            perft(setup, |nodes| nodes > QUICK_NODES)
        })
        .long(),
        Check::new(
            "vectors/stacker/tetrio-kicks",
            "single turns under SRS+, and their spins",
            tetrio::kicks,
        ),
        Check::new(
            "vectors/stacker/tetrio-attack",
            "attack, surge, cancelling and the cap",
            tetrio::attack,
        ),
    ],
};

fn placements(setup: &Setup<'_>) -> Result<Tally> {
    let sheet = Sheet::read(
        &setup.folder.join("placements.tsv"),
        &["piece", "board", "count", "placements"],
    )?;
    let check = |(): &mut (), row: &Row<'_>| {
        let (board, piece): (Board, Piece) =
            (row.get("board", str::parse)?, row.get("piece", notation::piece)?);
        let expected: BTreeSet<&str> =
            row.text("placements").split_whitespace().filter(|&word| word != "-").collect();
        let placements = Placements::of(&board, piece);
        let found: Vec<String> =
            placements.clone().map(|placement| placement.to_string()).collect();

        let mut case = Case::at(row.place());
        let missing = expected.iter().copied().find(|&text| !found.iter().any(|ours| ours == text));
        case.compare("the first placement that we miss", missing, None);
        let extra = found.iter().find(|ours| !expected.contains(ours.as_str()));
        case.compare("the first placement that only we find", extra, None);
        case.compare("the count", found.len() as u64, row.get("count", units::count)?);
        let keyless = placements.clone().find(|&placement| Keys::find(&board, placement).is_none());
        case.compare("the first placement with no key presses", keyless, None);
        case.fold(found);
        Ok(case.tally())
    };
    setup.each(&sheet.rows()?, || Ok(()), check)
}

fn perft(setup: &Setup<'_>, wanted: fn(u64) -> bool) -> Result<Tally> {
    let sheet =
        Sheet::read(&setup.folder.join("perft.tsv"), &["board", "queue", "spins", "nodes"])?;
    let mut tallies = Vec::new();
    for row in sheet.rows()? {
        let (board, queue): (Board, Queue) =
            (row.get("board", str::parse)?, row.get("queue", str::parse)?);
        let spins = row.get("spins", |text| match &*text.to_ascii_lowercase() {
            "yes" | "true" => Ok(Spins::Counted),
            "no" | "false" => Ok(Spins::Ignored),
            _ => Err("expected yes or no"),
        })?;
        let expected = row.get("nodes", units::count)?;
        if wanted(expected) {
            let counts = count::divide(&Rules::GUIDELINE, &board, &queue, spins, setup.threads)
                .map_err(|cause| row.error(cause))?;
            let mut case = Case::at(row.place());
            case.compare("the count", counts.iter().map(|(_, nodes)| nodes).sum::<u64>(), expected);
            tallies.push(case.tally());
        }
    }
    Ok(tallies.into_iter().sum())
}
