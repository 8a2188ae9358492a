//! `drop7 cohort` and `compare`, and through them the long runs.

use serde_json::json;

use crate::support::{Folder, json_lines, run, summary, wait_until};

const COHORT: &str = "drop7 cohort --games 9 --engine fair --depth 1 --json";

#[test]
fn a_cohort_replays_published_games() {
    let lines =
        run("drop7 cohort --games 2 --first-seed 3e9c0002 --engine fair --depth 3 --json").json();
    let games = Vec::from_iter(
        lines[..2].iter().map(|game| json!([game["seed"], game["score"], game["moves"]])),
    );
    assert_eq!(games, [json!(["3e9c0002", 231_037, 70]), json!(["3e9c0003", 156_117, 50])]);
    assert_eq!(
        (&summary(&lines)["mean"], &summary(&lines)["standard_error"]),
        (&json!(193_577.0), &json!(37_460.0))
    );
}

#[test]
fn threads_and_shards_change_nothing() {
    let folder = Folder::new();
    let whole = folder.run(&format!("{COHORT} --threads 1")).text();
    assert_eq!(folder.run(&format!("{COHORT} --threads 4")).text(), whole);
    for shard in 1..=2 {
        let lines = folder.run(&format!("{COHORT} --shard {shard}/2 --out {shard}.jsonl")).json();
        assert_eq!(summary(&lines)["complete"], false);
    }
    assert_eq!(
        folder.run("drop7 cohort --merge 2.jsonl 1.jsonl --out all.jsonl --json").text(),
        whole
    );
    assert_eq!(folder.run("drop7 cohort --merge all.jsonl --json").text(), whole);
    let joined = folder.read("1.jsonl") + &folder.read("2.jsonl");
    assert_eq!(folder.feed("drop7 cohort --merge - --json", joined).text(), whole);
    assert!(
        folder
            .run("drop7 cohort --merge 1.jsonl")
            .fails(1, "5 of the run's 9 games")
            .contains("partial")
    );
}

#[test]
fn a_file_of_other_settings_is_refused_and_kept() {
    let folder = Folder::new();
    folder.run(&format!("{COHORT} --out run.jsonl")).text();
    let saved = folder.read("run.jsonl");
    assert!(saved.starts_with(r#"{"format":"pocketply-run","version":1,"#));
    folder.run(&format!("{COHORT} --out run.jsonl --strata 7")).fails(2, "strata is 5 here, not 7");
    folder.run(&format!("{COHORT} --out run.jsonl --first-seed 1")).fails(2, "first_seed");
    assert_eq!(folder.read("run.jsonl"), saved);
}

#[test]
fn games_of_different_modes_are_never_pooled_or_paired() {
    let folder = Folder::new();
    let cohort = "drop7 cohort --games 2 --preset tiny --depth 1 --json";
    let games = ["blitz", "normal"]
        .map(|mode| folder.run(&format!("{cohort} --mode {mode} --out {mode}.jsonl")).json());
    for (mode, games) in ["blitz", "normal"].into_iter().zip(games) {
        let seed = games[0]["seed"].as_str().unwrap();
        let play = format!("drop7 play --mode {mode} --seed {seed} --preset tiny --depth 1 --json");
        assert_eq!(summary(&run(&play).json())["score"], games[0]["score"]);
    }
    folder.run(&format!("{cohort} --mode normal --out blitz.jsonl")).fails(2, "mode");
    folder.run("drop7 cohort --merge blitz.jsonl normal.jsonl").fails(2, "mode");
    folder.run("drop7 compare blitz.jsonl normal.jsonl").fails(2, "mode");

    let compare = "drop7 compare --mode normal --games 6 --depth 1 --against centre --json";
    assert_eq!(summary(&run(compare).json())["verdict"], "a-better");
}

#[cfg(unix)]
#[test]
fn an_interrupted_or_killed_run_resumes() {
    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::new();
    let cohort = |games: usize| {
        format!("drop7 cohort --games {games} --depth 2 --strata 2 --threads 2 --json")
    };
    let saved =
        || std::fs::read_to_string(folder.path("run.jsonl")).unwrap_or_default().lines().count();
    for signal in [Signal::INT, Signal::KILL] {
        let (before, line) = (saved(), cohort(100_000) + " --out run.jsonl");
        let output = std::fs::File::create(folder.path("output")).unwrap();
        let child = folder.command(&line).stdout(output).spawn().unwrap();
        wait_until("more games are saved", || saved() > before + 3);
        kill_process(Pid::from_child(&child), signal).unwrap();
        let ran = crate::support::Ran::from(child.wait_with_output().unwrap());
        if signal == Signal::INT {
            ran.fails(130, "the same command resumes");
            let lines = json_lines(&folder.read("output"));
            assert_eq!((&summary(&lines)["complete"], lines.len()), (&json!(false), saved()));
        }
    }
    let line = cohort(saved() + 2);
    assert_eq!(folder.run(&format!("{line} --out run.jsonl")).text(), folder.run(&line).text());
}

#[test]
fn a_comparison_is_the_paired_difference_of_two_cohorts() {
    let folder = Folder::new();
    let a = folder.run(&format!("{COHORT} --out a.jsonl --plot a.svg")).json();
    let b = folder.run("drop7 cohort --games 9 --policy centre --json --out b.jsonl").json();
    let compared = folder
        .run("drop7 compare --games 9 --engine fair --depth 1 --against centre --json --out ab.jsonl")
        .json();
    let mean = |lines| summary(lines)["mean"].as_f64().unwrap();
    let difference = summary(&compared)["difference"]["mean"].as_f64().unwrap();
    assert!((difference - (mean(&a) - mean(&b))).abs() < 1e-6);
    assert_eq!((&compared[4]["a"], &compared[4]["b"]), (&a[4], &b[4]));
    assert_eq!(summary(&compared)["verdict"], "a-better");
    assert_eq!(folder.run("drop7 compare a.jsonl b.jsonl --json").json(), compared);
    assert_eq!(folder.run("drop7 compare --merge ab.jsonl --json").json(), compared);

    assert!(
        folder
            .run("drop7 compare b.jsonl a.jsonl --plot ba.svg")
            .text()
            .ends_with("verdict: B is better\n")
    );
    assert!(
        folder.read("a.svg").contains("<polyline")
            && folder.read("ba.svg").contains("B: fair, depth 1")
    );
    folder.run("drop7 cohort --merge ab.jsonl").fails(2, "not a `drop7-cohort` run");
}

#[test]
fn too_little_evidence_gives_no_winner() {
    for (flags, verdict) in [
        ("--games 1 --against centre", "undecided"),
        ("--games 3 --against depth=1", "same-scores"),
        ("--games 5 --against centre", "undecided"),
        ("--games 6 --against centre", "a-better"),
        ("--games 20 --against centre --shard 1/2", "partial"),
    ] {
        assert_eq!(
            summary(&run(&format!("drop7 compare --depth 1 --json {flags}")).json())["verdict"],
            verdict
        );
    }
}
