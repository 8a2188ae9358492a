//! Long runs of `edge solve`, and `edge compare`.

use serde_json::Value;

use crate::edge_commands::{generated, one};
use crate::support::{json_lines, summary, wait_until};

fn best_saved(text: &str) -> u64 {
    let whole = &text[..text.rfind('\n').map_or(0, |end| end + 1)];
    let score = |line: &Value| line["interim"]["score"].as_u64().or(line["score"].as_u64());
    json_lines(whole).iter().filter_map(score).max().unwrap_or(0)
}

#[test]
fn a_kill_loses_no_board_and_every_command_takes_the_best() {
    let folder = generated("");
    let night = "solve puzzle.json --time 8h --memory 4MiB --threads 2 --out night.run";
    let mut child = folder.command(&format!("edge {night}")).spawn().unwrap();
    let saved = || std::fs::read_to_string(folder.path("night.run")).unwrap_or_default();
    wait_until("two boards are saved", || saved().matches("interim").count() >= 2);
    child.kill().unwrap();
    child.wait().unwrap();

    let best = best_saved(&saved());
    let torn = saved().lines().find(|line| line.contains("interim")).unwrap()[..1_500].to_owned();
    folder.write("night.run", saved() + &torn);
    assert_eq!(one(&folder, "score puzzle.json night.run")["score"], best);
    assert_eq!(one(&folder, "repair puzzle.json night.run --rounds 0")["before"], best);
    assert_eq!(one(&folder, "solve puzzle.json --from night.run --width 1")["score"], best);
    assert!(
        folder.run("edge render puzzle.json night.run").text().contains(&format!("{best} of 480"))
    );
    // The target is met already, so the eight hours are not begun.
    let resumed = folder.run(&format!("edge {night} --target {best} --json"));
    assert!(resumed.stderr.contains(&format!("best so far: {best},")), "{resumed:?}");
    assert_eq!(resumed.json()[0]["score"], best);
    assert_eq!(best_saved(&saved()), best);
}

#[test]
fn a_target_ends_a_search_a_night_and_a_corpus() {
    let folder = generated("");
    for flags in
        ["--time 9m", "--time 8h", "--time 8h --out night.run", "--width 20 --restarts 1000000"]
    {
        let found = one(&folder, &format!("solve puzzle.json --target 440 --threads 2 {flags}"));
        assert!(found["score"].as_u64() >= Some(440), "{flags}");
    }
    let lines =
        folder.run("edge solve puzzle.json --width 20 --runs 50000 --target 440 --json").json();
    assert!(summary(&lines)["best"]["score"].as_u64() >= Some(440));
    generated("--size 4").run("edge solve puzzle.json --target 25").fails(2, "only 24 edges");
}

#[test]
fn a_night_resumes_with_the_time_that_is_left_and_shards_merge() {
    let folder = generated("");
    let rounds = |flags: &str| -> u64 {
        let night = one(&folder, &format!("solve puzzle.json --memory 1MiB {flags}"));
        night["histogram"].as_object().unwrap().values().flat_map(Value::as_u64).sum()
    };
    assert_eq!(rounds("--time 40ms --threads 2 --shard 1/2 --out a.run"), 2);
    assert_eq!(rounds("--time 40ms --threads 3 --shard 1/2 --out a.run"), 2);
    assert_eq!(rounds("--time 90ms --threads 1 --shard 1/2 --out a.run"), 3);
    assert_eq!(rounds("--time 30ms --threads 1 --shard 2/2 --out b.run"), 1);
    // Ctrl-C can leave a gap, which a run that has no time left must not fill.
    let gapped = folder.read("a.run").replace("{\"index\":0,", "{\"interim\":{\"gone\":0,");
    let close = |line: &str| format!("{line}{}\n", if line.contains("gone") { "}" } else { "" });
    folder.write("gapped.run", String::from_iter(gapped.lines().map(close)));
    assert_eq!(rounds("--time 50ms --threads 1 --shard 1/2 --out gapped.run"), 2);
    let spent: f64 =
        json_lines(&folder.read("a.run")).iter().filter_map(|it| it["spent"].as_f64()).sum();
    assert!((spent - 0.09).abs() < 1e-6, "{spent}");

    let lines =
        folder.run("edge solve puzzle.json --merge a.run b.run --out all.run --json").json();
    let mut seeds = Vec::from_iter(lines.iter().filter_map(|line| line["seed"].as_u64()));
    seeds.sort_unstable();
    assert_eq!(seeds, [1, 2, 3, 5]);
    let best = best_saved(&(folder.read("a.run") + &folder.read("b.run")));
    assert_eq!(summary(&lines)["best"]["score"], best);
    let report = folder.run("edge solve puzzle.json --merge all.run").text();
    assert!(report.contains(&format!("# {best}: ")), "{report}");
    folder.write("report.txt", report);
    assert_eq!(one(&folder, "repair puzzle.json report.txt --rounds 0")["before"], best);

    folder.run("edge generate --seed 9 --out other.json").text();
    folder.run("edge solve other.json --merge a.run").fails(2, "not of the pieces");
    folder
        .run("edge solve puzzle.json --memory 1MiB --time 1s --clues free --out a.run")
        .fails(2, "another run");
}

#[test]
fn the_finisher_has_an_order_of_its_own_only_among_several_clues() {
    let folder = generated("--size 8");
    let compare = |flags: &str| {
        folder.run(&format!("edge compare puzzle.json --runs 1 --against '--order comb6' {flags}"))
    };
    compare("--time 0.05s").text();
    for flags in ["--time 1s --clues centre", "--time 1s --no-backtracking", "--width 4"] {
        compare(flags).fails(2, "changes nothing");
    }
    let solve = "edge solve puzzle.json --time 0.05s --runs 1 --out saved";
    folder.run(solve).text();
    // Released run files have this comb, and resume only if it stays.
    assert_eq!(json_lines(&folder.read("saved"))[0]["settings"]["beam"]["comb"], 6);
    folder.run(&format!("{solve} --order comb6")).fails(2, "the search has changed");
}

#[test]
fn a_comparison_gives_a_verdict_only_when_its_interval_does() {
    let folder = generated("--size 12");
    let compare = |flags: &str| {
        summary(&folder.run(&format!("edge compare puzzle.json {flags} --json")).json()).clone()
    };
    let clear = compare("--width 1 --against '--width 60' --runs 8 --out saved");
    assert!(clear["better"] == "B" && clear["difference"]["interval"][1].as_f64() < Some(0.0));
    assert_eq!(compare("--merge saved"), clear);
    assert_eq!(compare("--width 1 --against '--width 60' --runs 3")["better"], Value::Null);
    folder
        .run("edge compare puzzle.json --width 4 --against '--width 4'")
        .fails(2, "changes nothing");
    folder.run("edge compare puzzle.json --against --wide").fails(2, "--wide");
}
