//! `pocketply edge`, on generated puzzles.

use serde_json::Value;

use crate::support::{Folder, run, summary};

pub const TINY: &str = "0 1 2 0\r\n0 0 3 1\r\n2 4 0 0\r\n3 0 0 4";

/// A folder that holds `puzzle.json` and `solution.txt`.
pub fn generated(flags: &str) -> Folder {
    let folder = Folder::new();
    folder.run(&format!("edge generate --out puzzle.json --solution solution.txt {flags}")).text();
    folder
}

pub fn one(folder: &Folder, line: &str) -> Value {
    folder.run(&format!("edge {line} --json")).json().remove(0)
}

#[test]
fn a_small_puzzle_is_solved_long_before_its_time_is_up() {
    let folder = Folder::new();
    folder.write("tiny list.txt", TINY);
    let output = folder.run("edge solve 'tiny list.txt' --time 1h --threads 2").text();
    assert!(output.starts_with("4 of 4 edges, clues: free, solved\n"), "{output}");
    let url = output.lines().last().unwrap();
    assert!(
        url.starts_with(
            "https://e2.bucas.name/#puzzle=tiny_list&board_w=2&board_h=2&board_pieces="
        )
    );
    assert_eq!(one(&folder, &format!("score 'tiny list.txt' '{url}'"))["score"], 4);
    let piped = folder.feed("edge score 'tiny list.txt' -", &output).text();
    assert_eq!(piped, "4 of 4 edges, clues: free, solved\n");
}

#[test]
fn each_regime_keeps_its_clues_and_the_verifier_agrees() {
    let folder = generated("--seed 7");
    assert_eq!(one(&folder, "score puzzle.json solution.txt --clues five")["score"], 480);
    for (flag, regime, held) in
        [("", "five", 5), ("--clues center", "centre", 1), ("--clues free", "free", 0)]
    {
        let solved = one(&folder, &format!("solve puzzle.json --width 20 {flag}"));
        let scored = one(&folder, &format!("score puzzle.json {}", solved["url"]));
        assert_eq!([&solved["clues"], &scored["clues"]], [regime; 2]);
        assert_eq!((&scored["score"], &scored["clues_held"]), (&solved["score"], &held.into()));
        if held < 5 {
            folder
                .run(&format!("edge score puzzle.json {} --clues five", solved["url"]))
                .fails(1, "but the clue there is");
        }
    }
}

#[test]
fn restarts_and_runs_do_not_depend_on_the_threads() {
    let folder = generated("--size 9x10");
    let url =
        |flags: &str| one(&folder, &format!("solve puzzle.json --width 9 {flags}"))["url"].clone();
    assert_eq!(
        url("--restarts 7 --repair 9 --threads 1"),
        url("--restarts 7 --repair 9 --threads 3")
    );
    let runs =
        |flags: &str| folder.run(&format!("edge solve puzzle.json --width 9 {flags}")).text();
    let whole = runs("--runs 5 --threads 1");
    runs("--runs 2 --out saved");
    assert_eq!(runs("--runs 5 --threads 3 --out saved"), whole);
    assert!(whole.contains(url("--seed 4").as_str().unwrap()) && url("--seed 4") != url(""));
    folder.run("edge solve puzzle.json --width 8 --runs 5 --out saved").fails(2, "saved");
}

#[test]
fn the_pass_of_128_kib_is_the_one_that_firmware_makes() {
    use pocketply_core::edge::{FixedStorage, Potential, Settings, inspect};

    let (puzzle, potential) = (inspect::probe(), Potential::new());
    let mut memory = Box::new(FixedStorage::<{ inspect::POCKET_WIDTH }>::new());
    let settings = Settings::new(&puzzle, &potential);
    let outcome =
        memory.solver().decide(&puzzle, &settings, 1, pocketply_core::Budget::unlimited());
    let output = generated("--clues free").run("edge solve puzzle.json --memory 128KiB").text();
    assert!(output.ends_with(&format!("={}\n", outcome.board)) && outcome.narrowed == 0);
}

#[test]
fn a_corpus_of_our_own_gives_a_prior_that_sways_the_search() {
    let folder = generated("--size 10");
    let corpus = folder.run("edge solve puzzle.json --width 8 --runs 6 --out saved").text();
    let url = corpus.lines().last().unwrap();
    let cut = url.len() - 400;
    folder.write(
        "corpus.txt",
        format!("{corpus}{}bbbb{}\n{}\n", &url[..cut], &url[cut + 4..], &url[..cut + 9]),
    );
    let lines = folder
        .run("edge prior puzzle.json corpus.txt --min-score 0 --out prior.json --json")
        .json();
    let counts = ["boards", "illegal", "unreadable"].map(|key| summary(&lines)[key].as_u64());
    assert_eq!(counts, [Some(6), Some(1), Some(1)]);
    assert!(lines[0]["met"].as_f64() > Some(1.0));
    assert_eq!(
        folder.run("edge prior puzzle.json saved --min-score 0 --out -").text(),
        folder.read("prior.json")
    );
    folder.run("edge prior puzzle.json corpus.txt --min-score 180").fails(2, "lower --min-score");

    let solve = |flags: &str| one(&folder, &format!("solve puzzle.json --width 8 --plain {flags}"));
    assert_ne!(solve("")["url"], solve("--prior prior.json")["url"]);
    assert!(
        solve("")["score"].as_u64()
            > solve("--prior prior.json --prior-weight 30")["score"].as_u64()
    );
}

#[test]
fn the_experiment_has_a_row_for_every_reading_and_a_plot() {
    let folder = generated("--size 8");
    let lines =
        folder.run("edge experiments puzzle.json --runs 3 --width 4 --plot plot.svg --json").json();
    let row = |reading: Value, weight: Value| {
        lines.iter().find(|row| row["reading"] == reading && row["thousandths"] == weight).unwrap()
    };
    let (none, heavy) = (row(Value::Null, Value::Null), row("path".into(), 30_000.into()));
    let mean = |row: &Value, key: &str| row[key]["mean"].as_f64().unwrap();
    assert!(mean(heavy, "gain") < -5.0);
    assert!((mean(heavy, "score") - mean(none, "score") - mean(heavy, "gain")).abs() < 1e-9);
    for reading in ["path", "latest", "rows", "spare"] {
        assert!(
            row(reading.into(), Value::Null)["runs"] == 3
                && folder.read("plot.svg").contains(reading)
        );
    }
}

#[test]
fn repair_gains_edges_and_a_picture_marks_each_mismatch() {
    let folder = generated("--size 12x8");
    let weak = one(&folder, "solve puzzle.json --width 1 --plain");
    let repaired = one(&folder, &format!("repair puzzle.json {} --rounds 40", weak["url"]));
    assert_eq!((&repaired["before"], &repaired["clues"]), (&weak["score"], &"five".into()));
    assert!(repaired["score"].as_u64() > weak["score"].as_u64());

    let svg = folder.run(&format!("edge render puzzle.json {} --demands", weak["url"])).text();
    let marks = |class: &str| svg.matches(&format!("class=\"{class}\"")).count() as u64;
    assert_eq!((marks("mismatch"), marks("clue")), (172 - weak["score"].as_u64().unwrap(), 5));
    assert!(marks("one") > 0 && svg.contains("serve each demand"));
    folder.write("weak.svg", svg);
    folder
        .run(&format!("edge render puzzle.json {} --demands --out weak.svg", repaired["url"]))
        .fails(2, "exists");
}

#[test]
fn a_text_list_lies_whichever_way_its_board_does() {
    let folder = generated("--size 5x7 --format text");
    let list = folder.read("puzzle.json");
    folder.write("bare.txt", list.lines().skip(2).collect::<Vec<_>>().join("\n"));
    assert_eq!(one(&folder, "score bare.txt solution.txt")["score"], 58);
    assert!(
        one(&folder, "solve bare.txt --width 1")["url"]
            .as_str()
            .unwrap()
            .contains("board_w=7&board_h=5")
    );
}

#[test]
fn an_illegal_board_gets_its_cell_and_reason() {
    let folder = Folder::new();
    folder.write("tiny", TINY);
    for (board, cause) in [
        ("abcaaadbceaadaaf", "row 1, column 1 holds daaf [3, 0, 0, 5], which is no piece"),
        (
            "abcaaabcceaadaae",
            "row 0, column 1 holds aabc [0, 0, 1, 2], a piece that is already used at row 0, column 0",
        ),
        ("abcaaadbaceadaae", "row 1, column 0 holds acea [0, 2, 4, 0], whose top side is grey but"),
    ] {
        assert_eq!(folder.run(&format!("edge score tiny {board}")).fails(1, cause), "");
    }
    folder.write("two", "abcaaadbaaaadaae\nabcaaadbceaadaaf\n");
    let lines = crate::support::json_lines(
        &folder.run("edge score tiny two --json").fails(1, "two, line 2"),
    );
    assert_eq!([&lines[0]["score"], &lines[0]["empty_cells"], &lines[1]["cell"]], [2, 1, 3]);
}

#[test]
fn bad_input_is_named() {
    let folder = generated("--size 4");
    folder.write("large.txt", "1 1 1 1\n".repeat(289));
    folder.write("large.json", r#"{"width":17,"height":17,"pieces":[]}"#);
    folder.write("corners.txt", TINY.replace("3 0 0 4", "3 0 1 4"));
    folder.write("short.txt", "1 1 1 1\n".repeat(255));
    folder.write(
        "clue.json",
        folder.read("puzzle.json").replace("[]", r#"[{"pos":99,"piece":0,"rot":0}]"#),
    );
    for (line, cause) in [
        ("solve large.txt", "289 pieces are too many"),
        ("solve large.json", "17x17 board is too large"),
        ("solve corners.txt", "needs 4 corner pieces, not 3"),
        ("solve short.txt", "255 pieces fill no board"),
        ("solve clue.json", "off the 4x4 board"),
        ("solve puzzle.json --clues five", "has no clues"),
        ("solve puzzle.json --sides UDLR", "text lists"),
        ("solve puzzle.json --memory 1KiB", "needs --memory"),
        ("solve puzzle.json --width 1000 --memory 128KiB", "a width of 1,000 needs"),
        ("solve puzzle.json --prior solution.txt", "not a whole prior"),
        ("solve puzzle.json --order spiral", "comb0"),
        ("score puzzle.json abcaaadbceaadaae", "needs 64"),
        ("score puzzle.json corners.txt", "no board"),
        ("render puzzle.json --out puzzle.json", "named twice"),
    ] {
        assert_eq!(folder.run(&format!("edge {line}")).fails(2, cause), "", "{line}");
    }
    run("edge generate --size 17").fails(2, "too large");
    run("edge generate --frame-colours 20 --inner-colours 20").fails(2, "at most 25");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_keeps_the_best_board() {
    use rustix::process::{Pid, Signal, kill_process};

    let folder = generated("");
    for flags in [
        "--time 1h --memory 4MiB",
        "--width 40 --restarts 1000000",
        "--runs 9 --width 40 --restarts 1000000",
    ] {
        let child =
            folder.command(&format!("edge solve puzzle.json --threads 2 {flags}")).spawn().unwrap();
        // The signal is caught before any thread is started.
        let threads = || std::fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count();
        crate::support::wait_until("the search starts", || threads() > 2);
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
        let output =
            crate::support::Ran::from(child.wait_with_output().unwrap()).fails(130, "interrupted");
        let scored = one(
            &folder,
            &format!("score puzzle.json '{}' --clues five", output.lines().last().unwrap()),
        );
        assert!(
            output.contains(&format!("{} of 480 edges, clues: five", scored["score"])),
            "{output}"
        );
    }
}
