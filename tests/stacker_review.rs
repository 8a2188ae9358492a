//! Recording games of the stacker, and reviewing them.

use serde_json::json;

use crate::support::{Folder, json_lines, run, summary};

const REVIEW: &str = "stacker review --preset handheld";

#[test]
fn the_bots_own_game_costs_nothing_and_a_blunder_in_it_is_found() {
    let folder = Folder::new();
    let flags = "--preset handheld --deduction off";
    folder
        .run(&format!(
            "stacker play --seed 5 --pieces 12 --rules jstris --record game.jsonl {flags}"
        ))
        .text();
    let review = |more: &str| folder.run(&format!("stacker review game.jsonl {flags} {more}"));
    let clean = review("--json").json();
    assert_eq!([&summary(&clean)["moves"], &summary(&clean)["best_moves"]], [12, 12]);

    let mut lines = json_lines(&folder.read("game.jsonl"));
    let slot = json!({"board": "####.#####/###...####/####......", "queue": "TOOSZ", "hold": "S", "placement": "27,28,29,38:n"});
    lines[7].as_object_mut().unwrap().extend(slot.as_object().unwrap().clone());
    folder.write("game.jsonl", String::from_iter(lines.iter().map(|line| format!("{line:#}\r\n"))));
    assert_eq!(summary(&review("--json").json())["worst"], json!([{"game": 0, "move": 7}]));
    let shown = review("").text();
    for text in ["12 moves by `bot` under jstris", "played       better", "game 0, move 7", "v115@"]
    {
        assert!(shown.contains(text), "{shown}");
    }
    review("--rules tetrio").fails(2, "this game's are jstris");
    folder.run("stacker play --pieces 1 --record game.jsonl").fails(2, "exists");
}

#[test]
fn a_duel_records_both_seats_of_each_game() {
    let folder = Folder::new();
    let duel = "stacker duel 'default --depth 1' default --nodes 300 --games 2 --seat-games 0 --record games --json";
    let games = folder.run(duel).json();
    folder.write("both", folder.read("games/game-0.jsonl") + &folder.read("games/game-1.jsonl"));
    let review = |flags| folder.run(&format!("stacker review both --nodes 300 --json {flags}"));
    let [first, second] = ["--game 1", "--game 1 --player second"]
        .map(|flags| summary(&review(flags).json()).clone());
    assert_eq!([&first["moves"], &second["moves"]], [&games[1]["turns"]; 2]);
    assert!(first["mean_cost"].as_f64() > second["mean_cost"].as_f64(), "{first} {second}");
    review("--player third").fails(2, "the game has `first` and `second`");
    review("--game 2").fails(2, "no move in game 2");
}

#[test]
fn a_fumen_is_reviewed_page_by_page() {
    let plan = run("stacker analyze --queue TIOLJS --preset handheld --json").json().remove(0);
    let lines = run(&format!("{REVIEW} --json {}", plan["fumen"])).json();
    let placements = plan["line"].as_array().unwrap().iter().map(|stage| &stage["placement"]);
    assert!(lines[..lines.len() - 1].iter().map(|line| &line["placement"]).eq(placements));
    run(&format!("{REVIEW} v115@vhAAgH")).fails(2, "no page of the fumen locks a piece");
    Folder::new().feed(&format!("{REVIEW} -"), "").fails(2, "neither a recorded game");
    Folder::new()
        .feed(&format!("{REVIEW} -"), "{\"format\":\"pocketply-run\"}")
        .fails(2, "not a recorded game");
}
