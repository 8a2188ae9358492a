//! The readers, the verifier and the prior against published boards, for `pocketply gate --vectors`.

use std::cmp::Reverse;

use pocketply_core::edge::rules::Fault;
use pocketply_core::edge::verify;

use super::boards::{Boards, Entry, Given};
use super::pieces::{Pieces, PiecesArgs};
use super::prior::Census;
use super::url::Written;
use crate::kit::check::{Case, Check, Setup, Tally, Vectors};
use crate::kit::error::{Error, Result};
use crate::kit::input;

pub(crate) const VECTORS: Vectors = Vectors {
    game: "edge",
    folder: "data",
    landmark: "official.json",
    checks: &[
        Check::new(
            "vectors/edge/pieces",
            "the official set and its clues in three formats",
            pieces,
        ),
        Check::new("vectors/edge/boards", "published scores, clues held and empty cells", boards),
        Check::new("vectors/edge/illegal", "published boards that break a rule", illegal),
        Check::new("vectors/edge/corpus", "a corpus's scores, and its prior", corpus),
    ],
};

fn load(setup: &Setup<'_>, file: &str) -> Result<Pieces> {
    PiecesArgs::of(&setup.folder.join(file)).load(None)
}

/// Checks each line of `file`, which has `N` fields and then a board.
fn each_line<const N: usize>(
    setup: &Setup<'_>,
    file: &str,
    check: impl Fn(&mut Case, [&str; N], &Entry) -> Result,
) -> Result<Tally> {
    let path = setup.folder.join(file);
    let text = input::read_text(&path, 16 << 20)?;
    let lines = (1..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'));
    let tallies = lines.map(|(number, line)| {
        let fields: Vec<&str> = line.split_whitespace().collect();
        let Some((&fields, &[board])) = fields.split_first_chunk::<N>() else {
            return Err(Error::at_line(
                path.display(),
                number,
                format_args!("expected {N} fields and a board"),
            ));
        };
        let entry = Entry {
            place: format!("{}, line {number}", path.display()),
            given: Written::parse(board).map(Given::Edges),
        };
        let mut case = Case::at(&entry.place);
        check(&mut case, fields, &entry)?;
        Ok(case.tally())
    });
    tallies.sum()
}

fn pieces(setup: &Setup<'_>) -> Result<Tally> {
    let json = load(setup, "official.json")?;
    let compare = |file| {
        let (other, mut case) = (load(setup, file)?, Case::at(file));
        case.compare("the pieces", other.puzzle.pieces(), json.puzzle.pieces());
        case.compare("the clues", other.clues.to_string(), json.clues.to_string());
        Ok(case.tally())
    };
    ["official.csv", "official.txt"].into_iter().map(compare).sum()
}

fn boards(setup: &Setup<'_>) -> Result<Tally> {
    each_line(setup, "boards.txt", |case, [score, puzzle, clues, empty, _], entry| {
        let pieces = load(setup, &format!("{puzzle}.json"))?;
        let found = entry.legal(&pieces, &pieces.puzzle);
        let found =
            found.map(|(_, it)| format!("{} {} {}", it.score, it.clues_held, it.empty_cells));
        case.compare(
            "the score, clues held and empty cells",
            found,
            Ok(format!("{score} {clues} {empty}")),
        );
        Ok(())
    })
}

fn illegal(setup: &Setup<'_>) -> Result<Tally> {
    let pieces = load(setup, "official.json")?;
    each_line(setup, "illegal.txt", |case, [fault, _], entry| {
        let found =
            match verify(&pieces.puzzle, &entry.board(&pieces)?).map_err(|illegal| illegal.fault) {
                Ok(_) => "none",
                Err(Fault::ColourOnRim(_) | Fault::GreyInside(_)) => "border",
                Err(Fault::Reused(_)) => "reused",
                Err(_) => "another",
            };
        case.compare("the fault", found, fault);
        Ok(())
    })
}

fn corpus(setup: &Setup<'_>) -> Result<Tally> {
    let pieces = load(setup, "official.json")?;
    let scores = each_line(setup, "corpus.txt", |case, [score], entry| {
        let found =
            entry.legal(&pieces, &pieces.puzzle).map(|(_, standing)| standing.score.to_string());
        case.compare("the score", found, Ok(score.to_owned()));
        Ok(())
    })?;
    // These were counted by another program, from the 775 boards of the corpus.
    let census = Census::of(&pieces, &[Boards::read(&setup.folder.join("corpus.txt"))?], None)?;
    let mut points: Vec<(usize, u64)> = (1..).zip(census.tally.totals()).collect();
    points.sort_by_key(|&(_, points)| Reverse(points));
    let mut case = Case::at("the prior of corpus.txt");
    case.compare(
        "the number of pieces with points",
        points.iter().filter(|piece| piece.1 > 0).count(),
        126,
    );
    case.compare("the sum of the points", points.iter().map(|piece| piece.1).sum::<u64>(), 60_556);
    case.compare("the first three", &points[..3], &[(121, 2008), (227, 1851), (208, 1844)][..]);
    Ok([scores, case.tally()].into_iter().sum())
}
