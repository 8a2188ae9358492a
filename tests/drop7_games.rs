//! `drop7 play` with no terminal, `round` and `replay`.

use serde_json::{Value, json};

use crate::support::{Folder, json_lines, run, summary};

#[test]
fn with_no_terminal_the_bot_plays_a_published_game() {
    let text = run("drop7 play --mode hardcore --seed 0x3e9c0007 --engine fair --depth 3").text();
    assert!(text.ends_with("score 140,047 in 45 moves\n") && text.contains("\n   45  "), "{text}");
}

#[test]
fn a_saved_game_of_any_mode_replays_move_for_move() {
    for (flags, ruleset) in [
        ("--depth 1", "drop7-blitz-v1"),
        ("--policy cycle --mode blitz --luck stream", "drop7-blitz-v1"),
        ("--depth 1 --mode normal", "drop7-normal-v1"),
        ("--depth 1 --mode hardcore", "drop7-hardcore-5-v1"),
        ("--policy cycle --mode classic --luck stream", "drop7-classic-decreasing-v1"),
    ] {
        let folder = Folder::new();
        let played =
            folder.run(&format!("drop7 play --seed 1 --json --save game.json {flags}")).json();
        let replayed =
            folder.feed("drop7 replay - --json --trace", folder.read("game.json")).json();
        let (result, moves) = replayed.split_last().unwrap();
        assert_eq!((moves, &result["ruleset"]), (&played[..played.len() - 1], &json!(ruleset)));
        assert_eq!(
            (&result["valid"], &result["score"]),
            (&json!(true), &summary(&played)["score"])
        );
    }
}

#[test]
fn a_review_prices_mistakes_and_finds_none_in_its_own_play() {
    let folder = Folder::new();
    let review = |player: &str, mode: &str| {
        folder
            .run(&format!("drop7 play --seed 2 --mode {mode} {player} --save game.json --force"))
            .text();
        let lines = folder
            .run("drop7 replay game.json --review --depth 1 --json --plot game.svg --force")
            .json();
        let moves = Vec::from_iter(lines.iter().filter(|line| line["cost"].is_i64()).cloned());
        (moves, lines.iter().find_map(|line| line.get("review")).unwrap().clone())
    };
    for mode in ["blitz", "normal"] {
        let (moves, own) = review("--depth 1", mode);
        assert_eq!([&own["cost"], &own["best_moves"]], [0, moves.len()]);

        let (moves, careless) = review("--policy cycle", mode);
        let costs = Vec::from_iter(moves.iter().map(|line| line["cost"].as_i64().unwrap()));
        let worst = careless["worst"][0].as_u64().unwrap() as usize;
        assert_eq!(Some(&costs[worst - 1]), costs.iter().max());
        assert!(careless["cost"] == costs.iter().sum::<i64>() && costs[worst - 1] > 5_000);
        assert!(careless["luck"] != 0 && folder.read("game.svg").contains("mistakes"));
    }
    let text = folder.run("drop7 replay game.json --review --depth 1").text();
    assert!(
        text.contains("the costliest moves") && text.contains(", mode normal, level"),
        "{text}"
    );
    folder.run("drop7 replay game.json --review --engine fair").fails(2, "learned search");
}

#[test]
fn a_replay_tells_a_wrong_game_from_a_wrong_file() {
    let folder = Folder::new();
    folder.run("drop7 play --seed 1 --policy cycle --max-moves 7 --save game.json").text();
    let refusal =
        folder.run("drop7 replay game.json --json").fails(1, "game.json: incomplete-game");
    assert_eq!(json_lines(&refusal)[0]["failure"], "incomplete-game");
    folder.write("game.json", "{\n\"format\": oops");
    folder
        .run("drop7 replay game.json")
        .fails(2, "invalid-format: not JSON: expected value at line 2");
}

#[test]
fn a_round_gives_its_published_record_built_in_or_from_a_file() {
    let record = json!({
        "policyId": "cycle", "roundId": "gauntlet-01", "score": 85_957, "moves": 30, "censored": false,
        "maxChain": 4, "discsCleared": 30, "coveredRevealed": 11, "illegalMoves": 1,
        "checksum": "c1c311dc1412e5da",
    });
    let folder = Folder::new();
    let suite = folder.run("drop7 round gauntlet --policy cycle --json").json();
    assert_eq!((suite.len(), &suite[0], &suite[7]["roundId"]), (8, &record, &json!("gauntlet-08")));

    let round = folder.run("drop7 round gauntlet-01 --export").json().remove(0);
    folder.write("round.json", format!("\u{feff}{round:#}").replace('\n', "\r\n"));
    assert_eq!(
        folder.run("drop7 round round.json --policy cycle --json --save game.json").json(),
        [record]
    );
    assert!(folder.run("drop7 replay game.json").text().contains("c1c311dc1412e5da"));
}

#[test]
fn a_short_round_is_censored() {
    let round = json!({
        "format": "drop7-scripted-round-v1", "id": "short", "name": "Short", "generatorSeedHex": "",
        "maximumMoves": 2, "discs": [1, 7], "latentRows": vec![[7; 7]; 2], "comment": "ignored",
    });
    let record: Value = Folder::new()
        .feed("drop7 round - --policy centre --json", round.to_string())
        .json()
        .remove(0);
    assert_eq!(
        [&record["score"], &record["moves"], &record["censored"]],
        [&json!(7), &json!(2), &json!(true)]
    );
}
