//! The official pieces, the clue puzzles and published boards, which are outside vectors.

use std::path::PathBuf;

use crate::support::{Folder, in_checkout, outside_vectors, run};

fn data(name: &str) -> PathBuf {
    outside_vectors().join("edge/data").join(name)
}

fn word(path: PathBuf) -> String {
    shlex::try_quote(path.to_str().unwrap()).unwrap().into()
}

#[test]
#[ignore = "needs POCKETPLY_VECTORS"]
fn published_boards_and_the_prior() {
    let folder = outside_vectors();
    let lines = run(&format!("gate --vectors {} --only vectors/edge --json", word(folder))).json();
    assert_eq!(
        Vec::from_iter(lines.iter().filter_map(|line| line["cases"].as_u64())),
        [2, 12, 2, 776]
    );
}

#[test]
#[ignore = "needs POCKETPLY_VECTORS"]
fn the_official_set_is_known_in_every_convention() {
    let (list, boards) = (data("official.txt"), data("boards.txt"));
    let (list, boards) =
        (std::fs::read_to_string(list).unwrap(), std::fs::read_to_string(boards).unwrap());
    let mut pieces: Vec<Vec<u8>> = list
        .lines()
        .map(|line| line.split_whitespace().map(|n| n.parse().unwrap()).collect())
        .collect();
    pieces.swap(111, 112);
    let folder = Folder::new();
    folder.write("board", boards.lines().find(|line| line.starts_with("464 official 5")).unwrap());
    for letters in ["abcdefghijklmnopqrstuvw", "abglqejotchmrfkpudinsvw", "atojeqlgbupkfrmhcwvsnid"]
    {
        for order in [[0, 1, 2, 3], [2, 3, 0, 1], [0, 2, 3, 1], [0, 3, 2, 1]] {
            let number = |colour: u8| letters.find(char::from(b'a' + colour)).unwrap().to_string();
            let lines = (1..).zip(&pieces).map(|(label, piece)| {
                format!("  {label} {}", order.map(|side| number(piece[side])).join(" "))
            });
            folder.write(
                "list",
                format!(
                    "c a comment\r\np tile 16 16\r\n{}",
                    lines.collect::<Vec<_>>().join("\r\n")
                ),
            );
            assert_eq!(
                folder.run("edge score list board").text(),
                "464 of 480 edges, clues: five\n",
                "{letters} {order:?}"
            );
        }
    }
    assert!(folder.run("edge solve list --width 1").text().contains("clues: centre\n"));
}

#[test]
#[ignore = "needs POCKETPLY_VECTORS"]
fn the_official_set_and_its_clues_are_known_under_any_numbering() {
    let (list, boards) = (data("official.txt"), data("boards.txt"));
    let [list, boards] = [list, boards].map(|path| std::fs::read_to_string(path).unwrap());
    let folder = Folder::new();
    folder.write("board", boards.lines().find(|line| line.starts_with("464 official 5")).unwrap());
    for (factor, grey, order) in
        [(5, 0, [0, 1, 2, 3]), (11, 23, [0, 2, 3, 1]), (17, 99, [0, 3, 2, 1])]
    {
        let line = |(turns, line): (usize, &str)| {
            let number = |word: &str| match word.parse::<u32>().unwrap() {
                0 => grey,
                colour => colour * factor % 23,
            };
            let sides = Vec::from_iter(line.split_whitespace().map(number));
            order.map(|side| sides[(side + turns) % 4].to_string()).join(" ") + "\n"
        };
        let renamed = String::from_iter(list.lines().rev().enumerate().map(line));
        folder.write("list", &renamed);
        assert_eq!(folder.run("edge score list board").text(), "464 of 480 edges, clues: five\n");
        folder.run("edge solve list --clues five --colours default").fails(2, "not the official");

        // One piece in place of another.
        let mut lines = Vec::from_iter(renamed.lines());
        lines[0] = lines[1];
        folder.write("list", lines.join("\n"));
        folder.run("edge solve list --clues five").fails(2, "not the official");
    }
}

#[test]
#[ignore = "needs POCKETPLY_VECTORS"]
fn the_official_clues_settle_how_a_clue_file_counts() {
    let list = word(data("official.txt"));
    let folder = Folder::new();
    folder.write("hints", "5\n139 8 9 0\n208 3 3 3\n255 14 3 3\n181 3 14 3\n249 14 14 2\n");
    let solved = folder.run(&format!("edge solve {list} --clue-file hints --width 1"));
    assert!(solved.stderr.contains("--placements piece1,column1,row1,ccw"), "{solved:?}");
    assert!(solved.text().contains("clues: five\n"));
}

#[test]
#[ignore = "needs POCKETPLY_VECTORS"]
fn a_pass_of_128_kib_reaches_its_target() {
    let list = word(data("official.json"));
    for (clues, target) in [("centre", 455.0), ("five", 451.0)] {
        let lines =
            run(&format!("edge solve {list} --clues {clues} --memory 128KiB --runs 5 --json"))
                .json();
        assert!(
            crate::support::summary(&lines)["score"]["median"].as_f64() >= Some(target),
            "{clues}"
        );
    }
}

#[test]
#[ignore = "needs POCKETPLY_VECTORS"]
fn the_clue_puzzles_are_solved() {
    for (file, joins) in [("clue1.json", 60), ("clue2.json", 126)] {
        let list = word(data(file));
        assert_eq!(
            run(&format!("edge solve {list} --width 512 --restarts 100 --json")).json()[0]["score"],
            joins
        );
    }
}

#[test]
#[ignore = "needs POCKETPLY_VECTORS"]
fn the_manuals_board_has_the_score_that_it_claims() {
    let (list, board) = (word(data("official.txt")), word(in_checkout("docs/five-clues.txt")));
    let scored = run(&format!("edge score {list} {board} --clues five")).text();
    assert_eq!(scored, "464 of 480 edges, clues: five\n");
}
