//! `stacker duel`, `solo` and `experiments` between built-in engines, and `play` with no terminal.

use serde_json::{Value, json};

use crate::support::{Folder, json_lines, run, summary};

/// Games between searches this small are short.
const DUEL: &str = "stacker duel 'default --nodes 600' 'default --depth 1' --games 8 --json";

#[test]
fn a_duel_is_the_same_on_any_threads_in_shards_and_resumed() {
    let folder = Folder::new();
    let whole = folder.run(&format!("{DUEL} --threads 1 --plot duel.svg")).json();
    assert_eq!(folder.run(&format!("{DUEL} --threads 3")).json(), whole);
    assert!(folder.read("duel.svg").contains("<svg"));

    let part = folder.run(&format!("{DUEL} --shard 1/2 --out a.jsonl")).json();
    assert_eq!((&summary(&part)["verdict"], part.len()), (&json!("partial"), 5));
    folder.run("stacker duel --merge a.jsonl").fails(1, "4 of the run's 8 games");
    folder.run(&format!("{DUEL} --shard 2/2 --out b.jsonl")).text();
    assert_eq!(folder.run(&format!("{DUEL} --out a.jsonl")).json(), whole);
    // Both files now hold the odd games, played at different times.
    assert_eq!(folder.run("stacker duel --merge a.jsonl b.jsonl --json").json(), whole);
    folder.run(&format!("{DUEL} --out a.jsonl --previews 2")).fails(2, "previews");
}

#[test]
fn the_summary_follows_from_the_games() {
    let lines = run("stacker duel default --depth 1 --games 20 --seed 1 --json").json();
    let (games, found) = (&lines[..20], summary(&lines));
    assert_eq!(games[0]["seeds"], json!(["0x910a2dec89025cc1", "0xbeeb8da1658eec67"]));
    let sum = |value: &dyn Fn(&Value) -> &Value| {
        games.iter().map(|game| value(game).as_f64().unwrap()).sum::<f64>()
    };
    let (mean, seat_mean) =
        (sum(&|game| &game["score"]) / 20.0, sum(&|game| &game["seat_score"]) / 20.0);
    let squares: f64 =
        games.iter().map(|game| (game["score"].as_f64().unwrap() - mean).powi(2)).sum();
    let error = (squares / 19.0 / 20.0).sqrt();
    let attack = sum(&|game| &game["second"]["attack"]) / sum(&|game| &game["turns"]);
    for (figure, expected) in [
        (&found["mean"], mean),
        (&found["standard_error"], error),
        (&found["z"], (mean - 0.5) / error),
        (&found["seat_adjusted_z"], (mean - seat_mean) / error),
        (&found["second"]["attack_per_piece"], attack),
    ] {
        assert!((figure.as_f64().unwrap() - expected).abs() < 1e-9, "{found}");
    }
    assert!(games.iter().any(|game| game["score"] != game["seat_score"]));
}

#[test]
fn all_wins_and_all_ties_are_reported_as_such() {
    let folder = Folder::new();
    folder.write("my tower.toml", "roof = 20000\nroof_over_15 = 20000\nblocked_spawn = 20000");
    let shown = folder
        .run("stacker duel default 'my tower.toml' --nodes 300 --games 6 --seat-games 0")
        .text();
    assert!(
        shown.contains("won every game, and is better")
            && shown.contains("z                 undefined"),
        "{shown}"
    );

    // Players who clear every row that they can, and dread attacking, both last to the end.
    folder.write(
        "meek.toml",
        "attack = -2000\nclear_1 = 500\nslot_1 = 0\nslot_2 = 0\nwell_depth = 0",
    );
    let lines = folder
        .run("stacker duel meek.toml meek.toml --nodes 1500 --games 2 --seat-games 0 --json")
        .json();
    assert_eq!(
        (&summary(&lines)["verdict"], &summary(&lines)["z"]),
        (&json!("all-tied"), &Value::Null)
    );
    assert_eq!(lines[0]["turns"], 1000);
}

#[cfg(unix)]
#[test]
fn an_interrupted_duel_has_no_verdict() {
    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::new();
    let child =
        folder.command("stacker duel default --depth 1 --games 1000000 --out run").spawn().unwrap();
    let saved = || std::fs::read_to_string(folder.path("run")).unwrap_or_default().lines().count();
    crate::support::wait_until("games are saved", || saved() > 3);
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let shown = crate::support::Ran::from(child.wait_with_output().unwrap()).fails(130, "resumes");
    assert!(
        shown.contains(&format!("none: a partial run, with {} of 1000000 games", saved() - 1)),
        "{shown}"
    );
}

#[test]
fn solo_reports_attack_and_how_games_end() {
    let folder = Folder::new();
    let line = "stacker solo --nodes 3000 --games 2 --pieces 80 --json";
    let lines = folder.run(&format!("{line} --out solo.jsonl")).json();
    let attack = lines[0]["attack"].as_f64().unwrap() + lines[1]["attack"].as_f64().unwrap();
    assert!(
        attack > 40.0
            && summary(&lines)["attack_per_piece"] == attack / 160.0
            && summary(&lines)["survived"] == 2
    );
    assert_eq!(folder.run("stacker solo --merge solo.jsonl --json").json(), lines);

    folder.write("tower", "roof = 20000\nroof_over_15 = 20000\nblocked_spawn = 20000\nhole = 9000");
    let shown = folder.run("stacker solo --theta tower --depth 1 --games 1 --pieces 5000").text();
    assert!(shown.contains("lost: ") && shown.contains("0 of 1 games"), "{shown}");
}

#[test]
#[ignore = "takes minutes"]
fn the_handheld_preset_survives_ten_thousand_pieces_on_ten_seeds() {
    let lines =
        run("stacker solo --preset handheld --games 10 --pieces 10000 --seed testing --json")
            .json();
    assert_eq!(summary(&lines)["survived"], 10);
}

#[test]
fn an_experiments_row_is_the_duel_of_its_change() {
    let folder = Folder::new();
    let flags = "--nodes 300 --previews 1 --seed testing --json";
    folder.run(&format!("stacker experiments --games 1 {flags} --out run")).text();
    let rows =
        json_lines(&folder.run(&format!("stacker experiments --games 2 {flags} --out run")).text());
    assert_eq!((rows.len(), &summary(&rows)["games"]), (12, &json!(22)));
    for (row, seat) in [(7, "--refine worst-blend:0.25"), (10, "--deduction on")] {
        let duel =
            run(&format!("stacker duel 'default {seat}' --games 2 --seat-games 0 {flags}")).json();
        for key in ["wins", "turns_per_game"] {
            assert_eq!(rows[row][key], summary(&duel)[key], "{seat}: {key}");
        }
    }
    assert!(rows[7]["extra_nodes"].as_f64().unwrap() > 0.5);
    assert!(folder.run("stacker experiments --merge run").text().contains("refine include-dead:2"));
}

#[test]
fn with_no_terminal_the_bot_plays_the_first_game_of_solo() {
    let shown = run("stacker play --seed 1 --pieces 30 --nodes 2000").text();
    assert!(shown.contains("   1  [-] STIZLJ(O)"), "{shown}");
    let game =
        run("stacker solo --seed 1 --pieces 30 --nodes 2000 --games 1 --json").json().remove(0);
    assert!(
        shown
            .ends_with(&format!("30 pieces, {} lines, {} attack\n", game["lines"], game["attack"]))
    );
}
