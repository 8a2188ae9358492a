//! Other programs in a seat: honest ones, and shell scripts that crash, hang and cheat.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, json_lines, summary, wait_until};

const POCKETPLY: &str = env!("CARGO_BIN_EXE_pocketply");
const INFO: &str =
    r#"echo '{"type":"info","name":"mock","version":"1","author":"","features":[]}'"#;
const FLOATING: &str =
    r#"{"location":{"type":"T","orientation":"north","x":4,"y":9},"spin":"none"}"#;

/// A bot that shakes hands and runs `on_suggest` when it is asked for a move.
fn mock(on_suggest: &str) -> String {
    format!(
        r#"{INFO}
while read -r line; do case "$line" in
  *'"rules"'*) echo '{{"type":"ready"}}';;
  *'"suggest"'*) {on_suggest};;
  *'"quit"'*) exit;;
esac; done"#
    )
}

fn suggesting(moves: &str) -> String {
    mock(&format!(r#"echo '{{"type":"suggestion","moves":[{moves}],"move_info":{{"nodes":1}}}}'"#))
}

/// Our own bot, with `filter` applied to each `$line` that it writes.
fn filtered(filter: &str) -> String {
    format!("'{POCKETPLY}' stacker tbp --nodes 500 | while read -r line; do {filter}; done")
}

fn play(script: &str, command: &str) -> Ran {
    let folder = Folder::new();
    folder.write("bot.sh", script);
    folder.run(&format!("stacker {command} --seed 1 --threads 1 --json"))
}

fn duel(script: &str, flags: &str) -> Ran {
    play(
        script,
        &format!("duel 'default --nodes 500' 'sh bot.sh' --games 2 --seat-games 0 {flags}"),
    )
}

#[test]
fn our_bot_plays_the_same_games_over_the_protocol_as_built_in() {
    let games = |seat: &str, (previews, seat_games)| {
        let flags = format!(
            "--nodes 400 --games 2 --seat-games {seat_games} --previews {previews} --hide-garbage"
        );
        let mut lines = play("", &format!("duel \"{seat}\" 'default --depth 1' {flags}")).json();
        assert_eq!(lines.pop().unwrap()["summary"]["first"]["refused"], 0);
        let gist = |game: &Value| {
            json!([game["score"], game["seat_score"], game["turns"], game["first"]["attack"]])
        };
        Vec::from_iter(lines.iter().map(gist))
    };
    for terms in [(0, 1), (3, 0)] {
        let program = format!("'{POCKETPLY}' stacker tbp --nodes 400");
        assert_eq!(games(&program, terms), games("default --deduction on", terms));
    }
}

#[test]
fn a_bot_that_cannot_start_crashes_or_hangs_fails_the_run() {
    let missing = play("", "duel default ./missing --games 2");
    assert_eq!(missing.fails(1, "bot `./missing` cannot start"), "");
    for (script, cause) in [
        ("exit 0".into(), "crashed before it sent `info` (exit status: 0)"),
        (mock("echo 'out of memory' >&2; exit 3"), "its standard error: out of memory"),
        (
            mock("kill -9 $$"),
            "game 0: bot `sh bot.sh` crashed before it sent `suggestion` (signal: 9",
        ),
        (
            format!(r#"{INFO}; echo '{{"type":"error","reason":"unsupported_rules"}}'; cat"#),
            "refused to play: `unsupported_rules`",
        ),
        (mock(r#"echo '{"type":"suggestion"}'"#), "no list of `moves`"),
    ] {
        assert_eq!(duel(&script, "").fails(1, cause), "");
    }
    for script in ["sleep 600".into(), mock("sleep 600"), mock("yes chatter")] {
        assert_eq!(duel(&script, "--timeout 300ms").fails(1, "hung: no `"), "");
    }
    let silent = mock(&format!(r#"echo '{{"type":"suggestion","moves":[{FLOATING}]}}'"#));
    duel(&silent, "--nodes 100").fails(1, "use --time");
}

#[test]
fn a_cheat_loses_by_forfeit_and_fails_the_run() {
    // Seed 1 deals the first seat S and then T.
    let flat = |piece: &str, spin: &str| {
        FLOATING.replace(":9", ":0").replace("\"T\"", piece).replace("none", spin)
    };
    for (moves, loss, cause) in [
        (FLOATING.into(), "illegal-move", "T cannot reach and lock at 93,94,95,104:n"),
        (flat("\"T\"", "full"), "illegal-move", "T cannot reach and lock at 3,4,5,14:f"),
        (flat("\"S\"", "mini"), "illegal-move", "S cannot reach and lock at 3,4,14,15:m"),
        (flat("\"S\"", "full"), "illegal-move", "S cannot make that spin"),
        (flat("\"I\"", "none"), "illegal-move", "I is neither the active piece"),
        ("7".into(), "illegal-move", "invalid type"),
        (String::new(), "no-move", "suggested no move"),
    ] {
        let patience = if moves.is_empty() { "1s" } else { "60s" };
        let ran = play(
            &suggesting(&moves),
            &format!("duel 'sh bot.sh' --games 1 --seat-games 0 --nodes 99 --timeout {patience}"),
        );
        let lines = json_lines(&ran.fails(1, cause));
        assert_eq!((&lines[0]["score"], &lines[0]["first"]["loss"]), (&json!(0.0), &json!(loss)));
        assert_eq!(summary(&lines)["first"]["forfeits"], 1);
    }
    let both = play(&suggesting(FLOATING), "duel 'sh bot.sh' 'sh bot.sh' --games 1");
    assert_eq!(both.fails(1, "both seats forfeited"), "");
}

#[test]
fn the_first_legal_move_is_played_and_a_bot_asked_too_soon_is_asked_again() {
    let script = filtered(&format!(
        r#"case "$line" in
  *suggestion*) n=$((n + 1)); if [ $((n % 2)) = 1 ]; then echo '{{"type":"suggestion","moves":[]}}'
    else echo 'chatter'; echo '{{"type":"suggestion","moves":[{FLOATING},'"${{line#*[}}"; fi;;
  *) echo "$line";; esac"#
    ));
    let lines = play(&script, "solo 'sh bot.sh' --games 2 --pieces 10 --time 1s").json();
    assert_eq!(
        (&summary(&lines)["survived"], &summary(&lines)["refused"]),
        (&json!(2), &json!(20))
    );
}

#[test]
fn a_bot_that_takes_more_nodes_than_agreed_is_pointed_out() {
    let lines =
        play(&filtered(r#"echo "$line""#), "solo 'sh bot.sh' --games 1 --pieces 5 --nodes 100")
            .json();
    assert!(summary(&lines)["warnings"][0].as_str().unwrap().contains("more than its 100 nodes"));
}

#[cfg(target_os = "linux")]
#[test]
fn thinking_in_the_background_is_charged_and_stops_between_turns() {
    // The helper is another process, and would run all through the opponent's far longer turns.
    let script =
        format!("(while :; do :; done) &\necho $! > helper\n{}", filtered(r#"echo "$line""#));
    let folder = Folder::new();
    folder.write("bot.sh", script);
    // It dawdles over each move, and gives up at the eighth.
    let dawdle = r#"case "$line" in *suggestion*) n=$((n + 1)); sleep 0.2;; esac
        if [ "$n" = 8 ]; then echo '{"type":"suggestion","moves":[0]}'; else echo "$line"; fi"#;
    folder.write("slow.sh", filtered(dawdle));
    let line = "stacker duel 'sh bot.sh' 'sh slow.sh' --time 25ms --games 1 --seat-games 0 --json";
    let lines = json_lines(&folder.run(line).fails(1, "the second seat forfeited"));
    let [first, second] = ["first", "second"]
        .map(|seat| summary(&lines)[seat]["cpu_seconds_per_move"].as_f64().unwrap());
    assert!((0.024..0.040).contains(&first) && second < 0.024, "{first} against {second}");

    let state = format!("/proc/{}/stat", folder.read("helper").trim());
    wait_until("the helper has ended", || {
        std::fs::read_to_string(&state).map_or(true, |stat| stat.contains(") Z"))
    });
}

#[cfg(target_os = "linux")]
#[test]
fn a_bot_that_keeps_overrunning_loses_on_time() {
    // The work is done by a child that has ended by the time of the answer.
    let slow =
        filtered(r#"sh -c 'i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done'; echo "$line""#);
    let lines = json_lines(
        &play(&slow, "solo 'sh bot.sh' --games 1 --time 1ms").fails(1, "behind its 1ms a move"),
    );
    assert_eq!(lines[0]["loss"], "time");
}

#[test]
fn ctrl_c_ends_a_wait_for_a_hung_bot_and_the_bot_too() {
    use rustix::process::{Pid, Signal, kill_process, test_kill_process};

    let folder = Folder::new();
    folder.write("bot.sh", mock("echo $$ > draft; mv draft asked; sleep 600"));
    let child = folder.command("stacker duel 'sh bot.sh' --games 1 --timeout 1h").spawn().unwrap();
    wait_until("the bot is asked", || folder.path("asked").exists());
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(
        Ran::from(child.wait_with_output().unwrap()).fails(130, "0 of 1 games").contains("partial")
    );
    assert!(
        test_kill_process(Pid::from_raw(folder.read("asked").trim().parse().unwrap()).unwrap())
            .is_err()
    );
}

#[test]
fn a_first_seat_that_cheats_is_blamed_alone_and_gets_a_summary() {
    let ran = play(&suggesting(FLOATING), "duel 'sh bot.sh' 'default --nodes 500' --games 2");
    let lines = json_lines(&ran.fails(1, "the first seat forfeited 2 of its games"));
    let found = ["losses", "forfeited", "mean", "verdict"].map(|key| &summary(&lines)[key]);
    assert_eq!(json!(found), json!([0, 2, null, "forfeits"]));
}

#[test]
fn a_forfeit_against_itself_fails_the_run() {
    // Only the second copy to start cheats, and that one plays the seat check.
    let honest = format!("exec '{POCKETPLY}' stacker tbp --nodes 100");
    let script = format!("if mkdir first; then {honest}; fi\n{}", suggesting(FLOATING));
    play(&script, "duel 'sh bot.sh' 'default --depth 1' --games 1 --nodes 100")
        .fails(1, "the first seat, against itself, forfeited");
}

#[test]
fn a_bot_that_leaves_its_time_or_nodes_unused_is_pointed_out() {
    for (limit, is_unused) in [("--time 2s", true), ("--nodes 5000", true), ("--nodes 500", false)]
    {
        let solo = format!("solo 'sh bot.sh' --games 1 --pieces 3 {limit}");
        let warnings =
            summary(&play(&filtered(r#"echo "$line""#), &solo).json())["warnings"].clone();
        assert_eq!(warnings.to_string().contains("under half"), is_unused, "{limit}: {warnings}");
    }
}

#[test]
fn games_of_a_changed_program_are_neither_resumed_nor_merged() {
    let folder = Folder::new();
    let script =
        |nodes: u32| format!("echo started >> $1; exec '{POCKETPLY}' stacker tbp --nodes {nodes}");
    let solo = |flags: &str| {
        folder
            .run(&format!("stacker solo 'sh bot.sh diary' --games 2 --pieces 3 --nodes 99 {flags}"))
    };
    folder.write("bot.sh", script(50));
    solo("--shard 1/2 --out a").text();
    let saved = folder.read("a");
    assert!(saved.contains("a program that the bot runs") || !cfg!(target_os = "linux"));

    folder.write("bot.sh", script(2000));
    solo("--out a").fails(2, "the file `bot.sh` of the bot has changed");
    solo("--shard 2/2 --out b").text();
    folder.run("stacker solo --merge a b").fails(2, "has changed");
    assert_eq!(folder.read("a"), saved);

    folder.write("bot.sh", script(50));
    solo("--out a").text();
}

#[test]
fn a_script_that_is_not_executable_is_told_so() {
    play(&mock("exit"), "duel default ./bot.sh").fails(2, "make it executable");
}
