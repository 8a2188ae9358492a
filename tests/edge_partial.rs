//! Partial boards, the exact search, and pieces by number.

use serde_json::Value;

use crate::edge_commands::{TINY, generated, one};
use crate::support::Folder;

/// Each cell's four letters.
fn cells(object: &Value) -> Vec<String> {
    let edges = object["url"].as_str().unwrap().rsplit('=').next().unwrap();
    edges.as_bytes().chunks(4).map(|cell| String::from_utf8(cell.into()).unwrap()).collect()
}

fn emptied(mut cells: Vec<String>, range: std::ops::Range<usize>) -> String {
    cells[range].fill("aaaa".into());
    cells.concat()
}

#[test]
fn given_pieces_stay_and_repair_fills_as_well() {
    let folder = generated("--seed 3");
    let solution = cells(&one(&folder, "grid puzzle.json solution.txt"));
    folder.write("partial", emptied(solution.clone(), 0..48));
    for line in [
        "solve puzzle.json --from partial --width 300",
        "solve puzzle.json --from partial --time 1h",
        "repair puzzle.json partial --rounds 1",
    ] {
        let filled = one(&folder, line);
        assert_eq!((&filled["score"], &filled["clues"]), (&480.into(), &"five".into()), "{line}");
        assert_eq!(cells(&filled)[48..], solution[48..], "{line}");
    }
}

#[test]
fn lifting_moves_only_its_window_and_never_loses_edges() {
    let folder = generated("--size 10");
    let weak = one(&folder, "solve puzzle.json --width 1 --plain");
    let from = |board: &Value, flags| {
        one(&folder, &format!("solve puzzle.json --from {} {flags}", board["url"]))
    };
    let better = from(&weak, "--lift 6-9,3-9 --lift 9 --width 200");
    assert!(better["score"].as_u64() > weak["score"].as_u64() && better["clues"] == "five");
    for (at, (before, after)) in cells(&weak).iter().zip(cells(&better)).enumerate() {
        assert!(*before == after || at >= 90 || at >= 60 && at % 10 >= 3, "cell {at}");
    }
    assert_eq!(cells(&from(&better, "--lift all --width 1 --plain")), cells(&better));
    folder.run("edge solve puzzle.json --from solution.txt --lift 8-10").fails(2, "no row 10");
}

#[test]
fn a_board_that_has_no_room_for_the_clues_keeps_fewer_unless_they_are_demanded() {
    let folder = generated("--size 10");
    let board = one(&folder, "solve puzzle.json --width 4 --clues centre");
    let line = format!("edge solve puzzle.json --from {} --lift 0 --width 4", board["url"]);
    let ran = folder.run(&line);
    assert!(ran.stderr.contains("clues: centre") && ran.text().contains("clues: centre\n"));
    folder.run(&format!("{line} --clues five")).fails(2, "in the way of --clues five");
}

#[test]
fn the_exact_search_solves_counts_and_proves_a_board_dead() {
    let folder = Folder::new();
    folder.write("tiny", TINY);
    let counts = |line: &str| {
        let census = one(&folder, &format!("exact {line} --count"));
        (census["verdict"].clone(), census["solutions"].as_u64(), census["up_to_turns"].as_u64())
    };
    assert_eq!(counts("tiny"), ("solved".into(), Some(4), Some(1)));
    assert_eq!(counts("tiny --from abcaaaaaaaaaaaaa"), ("solved".into(), Some(1), Some(1)));
    assert_eq!(counts("tiny --from abcaaaaaaaaabaad"), ("dead".into(), Some(0), Some(0)));
    // Its one solution looks the same after a half turn.
    folder.write("even", "0 1 2 0\n0 0 2 1\n0 1 2 0\n0 0 2 1");
    assert_eq!(counts("even"), ("solved".into(), Some(2), Some(1)));

    let printed = folder.run("edge exact tiny --count").text();
    let scored = folder.feed("edge score tiny -", printed);
    assert_eq!(
        (scored.stderr.is_empty(), scored.text().trim()),
        (true, "4 of 4 edges, clues: free, solved")
    );
    let unknown = generated("").run("edge exact puzzle.json --nodes 1000").fails(1, "not finished");
    assert!(unknown.starts_with("unknown"), "{unknown}");
}

#[test]
fn solve_turns_to_the_exact_search_when_the_beam_comes_close() {
    let folder = generated("--size 7 --seed 3");
    let solved = one(&folder, "solve puzzle.json --width 3000 --time 1h --threads 1");
    // Only the exact search's boards have no width.
    assert_eq!([&solved["score"], &solved["width"]], [84, 0]);
}

#[test]
fn numbers_and_turns_are_the_lists_own_and_read_back() {
    let folder = Folder::new();
    folder.write("tiny", "id,up,right,down,left\n11,0,1,2,0\n12,1,0,0,3\n13,2,4,0,0\n14,4,3,0,0");
    let board = "abcaaadbceaadaae";
    let grid = folder.run(&format!("edge grid tiny {board}")).text();
    assert_eq!(grid, "# 4 of 4 edges, clues: free, solved\n11/0 12/3\n13/0 14/3\n");
    let url = one(&folder, &format!("grid tiny {board}"))["url"].clone();
    assert!(url.as_str().unwrap().contains("&board_pieces=011012013014&"), "{url}");
    assert!(
        folder
            .run(&format!("edge render tiny {board}"))
            .text()
            .contains(r#">12</text><text y="11">3<"#)
    );

    let folder = generated("--size 7x5 --inner-colours 2");
    let solved = one(&folder, "solve puzzle.json --width 2");
    for form in ["", "--by-piece"] {
        folder.write(
            "laid",
            folder.run(&format!("edge grid puzzle.json {} {form}", solved["url"])).text(),
        );
        assert_eq!(
            cells(&one(&folder, "grid puzzle.json laid --placements piece1,cw")),
            cells(&solved)
        );
    }
    let mut numbers =
        Vec::from_iter(solved["pieces"].as_array().unwrap().iter().flat_map(Value::as_u64));
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(1..=35));
}
