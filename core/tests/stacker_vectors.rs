//! The stacker's generator against outside vectors.

use std::collections::{BTreeSet, HashMap};

use pocketply_core::stacker::{Board, Piece, Placements, Queue, Spins, perft};

/// Counts above this are left to the ignored test.
const QUICK_NODES: u64 = 4_000_000;

fn table(name: &str) -> Vec<HashMap<String, String>> {
    let Some(folder) = std::env::var_os("POCKETPLY_VECTORS") else {
        eprintln!("skipped: POCKETPLY_VECTORS is not set");
        return Vec::new();
    };
    let path = std::path::Path::new(&folder).join("stacker/vectors").join(name);
    let text = std::fs::read_to_string(&path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
    let mut lines = text.lines().map(|line| line.split('\t').map(String::from));
    let header = lines.next().unwrap();
    let rows: Vec<_> = lines.map(|cells| header.clone().zip(cells).collect()).collect();
    assert!(!rows.is_empty(), "{} has no rows", path.display());
    rows
}

#[test]
fn placements_match() {
    for row in table("placements.tsv") {
        let board: Board = row["board"].parse().unwrap();
        let piece = Piece::from_letter(row["piece"].parse().unwrap()).unwrap();
        let expected: BTreeSet<_> =
            row["placements"].split(' ').filter(|&text| text != "-").map(String::from).collect();
        let placements = Placements::of(&board, piece);
        assert_eq!(placements.len().to_string(), row["count"], "{}", row["id"]);
        let found: BTreeSet<_> = placements.map(|placement| placement.to_string()).collect();
        assert_eq!(found, expected, "{}", row["id"]);
        let bulk = perft(&board, &[piece], Spins::Counted).unwrap();
        assert_eq!(bulk.to_string(), row["count"], "{}", row["id"]);
    }
}

fn check_perft(deep: bool) {
    for row in table("perft.tsv") {
        let nodes: u64 = row["nodes"].parse().unwrap();
        if (nodes > QUICK_NODES) == deep {
            let queue: Queue = row["queue"].parse().unwrap();
            let spins = if row["spins"] == "yes" { Spins::Counted } else { Spins::Ignored };
            let board = row["board"].parse().unwrap();
            assert_eq!(perft(&board, &queue, spins), Ok(nodes), "{}", row["id"]);
        }
    }
}

#[test]
fn shallow_perft_matches() {
    check_perft(false);
}

#[test]
#[ignore = "counts 19 billion sequences"]
fn deep_perft_matches() {
    check_perft(true);
}
