//! `stacker tbp`, as a front end sees it.

use std::io::{BufRead, BufReader, Write};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::Folder;

const START: &str = r#"{"type":"start","hold":null,"queue":["T","I","O"],"combo":0,"back_to_back":false,"board":[]}"#;
const SUGGEST: &str = r#"{"type":"suggest"}"#;
const STOP: &str = r#"{"type":"stop"}"#;
const QUIT: &str = r#"{"type":"quit"}"#;
/// A search of this takes tens of millions of nodes at the greatest width.
const LONG_START: &str = r#"{"type":"start","board":[],"queue":["T","I","O","L","J","S","Z","Z","S","J","L","O","I","T","T","O"]}"#;

fn types(lines: &[Value]) -> Vec<&str> {
    lines.iter().map(|line| line["type"].as_str().unwrap()).collect()
}

#[test]
fn the_manuals_transcript_gives_the_moves_that_it_shows() {
    let manual = include_str!("../docs/bots.md");
    let (_, rest) = manual.split_once("pocketply stacker tbp --preset handheld <<'END'\n").unwrap();
    let (input, rest) = rest.split_once("END\n").unwrap();
    let shown = rest.split_once("```json\n").unwrap().1.split_once("```").unwrap().0;
    let shown: Value = serde_json::from_str(shown).unwrap();
    let ran = Folder::new().feed("stacker tbp --preset handheld", input);
    assert_eq!(ran.stderr, "");
    let gist = |line: &Value| json!([line["type"], line["moves"][0], line["move_info"]["keys"]]);
    assert_eq!(gist(&ran.json()[2]), gist(&shown));
}

#[test]
fn every_reply_is_flushed_and_the_least_time_gives_a_move() {
    for limit in ["--time 1us", "--nodes 1", "--width 1"] {
        let mut child = Folder::new()
            .command(&format!("stacker tbp {limit}"))
            .current_dir(".")
            .spawn()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut reply = || serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap();
        let info = reply();
        assert!(
            ["name", "version", "author"].iter().all(|key| info[key].is_string())
                && info["features"].is_array()
        );
        writeln!(input, r#"{{"type":"rules","randomizer":"new-kind","extra":1}}"#).unwrap();
        assert_eq!(reply(), json!({"type": "ready"}));
        writeln!(input, "{START}\n{SUGGEST}").unwrap();
        let suggestion = reply();
        assert!(suggestion["moves"][0]["location"]["x"].is_i64(), "{suggestion}");
        for key in ["nodes", "nps", "depth"] {
            assert!(suggestion["move_info"][key].as_f64().unwrap() > 0.0);
        }
        writeln!(input, r#"{{"type":"quit"}}"#).unwrap();
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn bad_lines_are_explained_and_skipped() {
    let long = "x".repeat(2 << 20);
    let lines = [
        SUGGEST,
        "",
        r#"{"type":"new_piece","piece":"T"}"#,
        START,
        "suggest",
        r#"{"type":"attack","rows":2}"#,
        r#"{"type":"play","move":{}}"#,
        r#"{"type":"new_piece","piece":"\u001b[2J"}"#,
        "[1]",
        &long,
        SUGGEST,
    ];
    let input = [b"\xef\xbb\xbf", lines.join("\r\n").as_bytes(), b"\n\xff\xfe"].concat();
    let ran = Folder::new().feed("stacker tbp --nodes 500", input);
    let remarks: Vec<&str> = ran.stderr.lines().collect();
    let expected = [
        "line 1: `suggest` has no move: there is no game",
        "line 3: skipped `new_piece`: there is no game",
        "line 5: skipped `suggest`: not JSON",
        "line 6: skipped `attack`: no message",
        "line 7: skipped `play`: missing field `location`",
        "line 8: skipped `new_piece`: piece `\\u{1b}[2J`",
        "line 9: skipped `[1]`: not an object",
        "line 10: skipped: longer than the limit of 1MiB",
        "line 12: skipped",
    ];
    assert_eq!(remarks.len(), expected.len(), "{remarks:#?}");
    for (remark, start) in remarks.into_iter().zip(expected) {
        assert!(remark.starts_with(start), "{remark}");
    }
    let replies = ran.json();
    assert_eq!(types(&replies), ["info", "suggestion", "suggestion"]);
    assert!(replies[1]["moves"] == json!([]) && replies[2]["moves"][0].is_object());
}

#[test]
fn a_bad_field_of_start_is_named() {
    let start = r#"{"type":"start","queue":["T"],"board":[],"combo":null}"#;
    let ran = Folder::new().feed("stacker tbp --preset handheld", start);
    assert!(ran.stderr.contains("combo: invalid type"), "{}", ran.stderr);
}

/// The move and the nodes of the one suggestion for `script`, and whether it was cut short.
fn piped(flags: &str, script: &[&str]) -> (Value, u64, bool) {
    let ran = Folder::new().feed(&format!("stacker tbp {flags}"), script.join("\n"));
    let cut_short = ran.stderr.contains("cut short");
    let replies = ran.json();
    assert_eq!(types(&replies), ["info", "suggestion"]);
    let nodes = replies[1]["move_info"]["nodes"].as_u64().unwrap();
    (replies[1]["moves"][0].clone(), nodes, cut_short)
}

#[test]
fn a_script_gets_its_whole_search_up_to_a_million_nodes_and_beyond_if_it_only_ends() {
    let flags = "--nodes 1000000 --width 65536";
    let whole = piped(flags, &[LONG_START, SUGGEST]);
    assert!(whole.1 > 990_000 && !whole.2, "{whole:?}");
    assert_eq!(piped(flags, &[LONG_START, SUGGEST, STOP, QUIT]), whole);
    let longer = piped("--nodes 2000000", &[STOP, LONG_START, SUGGEST]);
    assert!(longer.1 > 1_900_000 && !longer.2, "{longer:?}");
}

#[test]
fn stop_and_quit_cut_a_long_search_short_and_it_still_answers() {
    for (limit, ending) in [("--time 600s", STOP), ("--nodes 1000000000", QUIT)] {
        let (best, nodes, cut_short) =
            piped(&format!("{limit} --width 65536"), &[LONG_START, SUGGEST, ending]);
        assert!(best.is_object() && cut_short && nodes < 10_000_000, "{nodes} nodes");
    }
}

#[test]
fn a_front_end_that_hangs_up_ends_the_search() {
    let mut command = Folder::new().command("stacker tbp --time 600s --width 65536");
    let mut child = command.current_dir(".").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    writeln!(input, "{LONG_START}\n{{\"type\":\"rules\"}}\n{SUGGEST}").unwrap();
    assert!(output.nth(1).unwrap().unwrap().contains("ready"));
    std::thread::sleep(Duration::from_millis(400));
    drop(input);
    let hung_up = Instant::now();
    assert!(output.next().unwrap().unwrap().contains("location"));
    let ended = child.wait_with_output().unwrap();
    assert!(ended.status.success() && hung_up.elapsed() < Duration::from_secs(10));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("cut short"));
}
