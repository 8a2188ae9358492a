//! No command replaces a file that is not its own, and no signal or closed pipe loses work.

use std::fs;
use std::io::{BufRead, BufReader};

use crate::support::{Folder, Ran, wait_until};

const TRAIN: &str = "drop7 train --moves 64 --batch 64";
const TUNE: &str = "stacker tune --depth 1 --width 1 --games 12 --rate 0.5";

fn with_inputs() -> Folder {
    let folder = Folder::new();
    folder.run("edge generate --size 4x4 --out puzzle.json --solution solution.txt").text();
    folder.write("mine.toml", "hole = -777");
    folder
}

#[test]
fn every_output_is_refused_before_the_work_replaced_by_force_and_then_refreshed() {
    let cohort = "drop7 cohort --games 2 --policy cycle";
    let experiments = "edge experiments puzzle.json --corpus solution.txt --runs 1 --width 1";
    for command in [
        &format!("{cohort} --plot"),
        &format!("{cohort} --out"),
        "drop7 compare --games 2 --policy cycle --against centre --plot",
        "drop7 play --print --seed 1 --policy cycle --save",
        "drop7 round gauntlet-01 --policy cycle --save",
        &format!("{TRAIN} --out"),
        &format!("{TRAIN} --out a.model --checkpoint"),
        &format!("{TRAIN} --out a.model --plot"),
        "stacker theta --out",
        "stacker duel default --depth 1 --games 1 --plot",
        &format!("{TUNE} --out"),
        &format!("{TUNE} --out a.toml --plot"),
        "edge generate --out",
        "edge generate --solution",
        "edge render puzzle.json --out",
        "edge prior puzzle.json solution.txt --out",
        &format!("{experiments} --plot"),
    ] {
        let folder = with_inputs();
        folder.write("notes", "my notes");
        assert_eq!(folder.run(&format!("{command} notes")).fails(2, "--force"), "", "{command}");
        assert_eq!(folder.read("notes"), "my notes");
        assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 4, "{command} wrote a file");
        folder.run(&format!("{command} notes --force")).text();
        assert_ne!(fs::read(folder.path("notes")).unwrap(), b"my notes");
        folder.run(&format!("{command} notes")).text();
    }
}

#[test]
fn a_file_of_another_run_of_the_same_command_is_kept() {
    let plot = "drop7 cohort --plot kept --policy";
    let play = "drop7 play --print --save kept --seed";
    for (first, second) in [
        (&format!("{plot} cycle --games 3"), &format!("{plot} centre --games 3")),
        (&format!("{plot} cycle --games 3"), &format!("{plot} cycle --games 2")),
        (&format!("{play} 1 --policy cycle"), &format!("{play} 2 --policy cycle")),
        (&format!("{play} 1 --policy cycle"), &format!("{play} 1 --policy centre")),
        (&format!("{play} 1 --policy cycle"), &format!("{play} 1 --policy cycle --max-moves 3")),
        (&format!("{TUNE} --out kept"), &format!("{TUNE} --out kept").replace("12", "1")),
        (&"stacker theta --out kept".into(), &format!("{TUNE} --out kept")),
    ] {
        let folder = Folder::new();
        folder.run(first).text();
        let kept = folder.read("kept");
        assert_eq!(folder.run(second).fails(2, "not this run's own"), "");
        assert_eq!(folder.read("kept"), kept);
    }
}

#[test]
fn part_of_a_run_does_not_replace_the_plot_of_all_of_it() {
    let (folder, cohort) = (Folder::new(), "drop7 cohort --policy cycle --games 3 --plot kept");
    folder.run(cohort).text();
    let kept = folder.read("kept");
    folder.run(&format!("{cohort} --shard 1/3")).fails(0, "keeps its plot");
    assert_eq!(folder.read("kept"), kept);
}

#[test]
fn resuming_keeps_weights_or_a_model_that_the_user_has_changed() {
    let folder = Folder::new();
    folder.run(&format!("{TUNE} --out a.toml")).text();
    let weights = folder.read("a.toml");
    let hole = weights.lines().find(|line| line.starts_with("hole =")).unwrap();
    folder.write("a.toml", weights.replace(hole, "hole = -777"));
    folder.run(&format!("{TUNE} --out a.toml")).fails(2, "not this run's own");

    // A kill between the two files leaves the model one save behind its checkpoint.
    let train = "drop7 train --moves 192 --batch 64 --out a.model";
    folder.run(&format!("{train} --stop-after 64")).fails(130, "resumes");
    let behind = fs::read(folder.path("a.model")).unwrap();
    folder.run(&format!("{train} --stop-after 128")).fails(130, "resumes");
    folder.write("a.model", include_bytes!("../core/models/drop7-handheld.model"));
    folder.run(train).fails(2, "not this run's own");
    folder.write("a.model", behind);
    folder.run(train).text();
}

#[test]
fn not_even_force_replaces_an_input() {
    let folder = with_inputs();
    folder.write("bot.sh", "exit");
    folder.write("a.model", include_bytes!("../core/models/drop7-handheld.model"));
    folder.run("drop7 cohort --games 1 --policy cycle --out run").text();
    for command in [
        "stacker theta mine.toml --out ./mine.toml",
        "stacker duel mine.toml --plot mine.toml",
        "stacker duel 'sh bot.sh' --plot bot.sh",
        "stacker solo mine.toml --nodes 50 --out mine.toml",
        "drop7 cohort --model a.model --plot a.model",
        "drop7 play --print --model a.model --save a.model",
        "drop7 cohort --merge run --plot run",
        "edge render puzzle.json solution.txt --out solution.txt",
        "edge solve puzzle.json --width 1 --runs 1 --out puzzle.json",
    ] {
        folder.run(&format!("{command} --force")).fails(2, "named twice");
    }
    assert_eq!(folder.read("mine.toml"), "hole = -777");
}

#[test]
fn a_second_training_on_one_file_is_refused() {
    let folder = Folder::new();
    let long = "drop7 train --batch 64 --threads 1 --save-every 1ms --out a.model";
    let mut first = folder.command(long).spawn().unwrap();
    wait_until("a model is saved", || folder.path("a.model").exists());
    let second = folder.run(&format!("{TRAIN} --out a.model --checkpoint other --force"));
    first.kill().unwrap();
    first.wait().unwrap();
    second.fails(2, "a.model is in use by another run");
    folder.run(&format!("{long} --stop-after 1")).fails(130, "resuming after");
}

#[test]
fn a_saved_run_outlives_its_reader() {
    let folder = Folder::new();
    let cohort = "drop7 cohort --games 40 --policy cycle --threads 1 --out run";
    let mut child = folder.command(cohort).spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).status, Some(0));
    assert_eq!(folder.read("run").lines().count(), 41);
}

#[cfg(unix)]
#[test]
fn a_hangup_or_termination_is_like_ctrl_c_except_under_nohup() {
    use std::process::{Command, Stdio};

    use rustix::process::{Pid, Signal, kill_process};

    let tune = "stacker tune --depth 1 --width 1 --games 1000000 --threads 1 --out a.toml";
    let games = |folder: &Folder| {
        fs::read_to_string(folder.path("a.toml.jsonl")).unwrap_or_default().lines().count()
    };
    // Whoever runs the tests may be under nohup too, which a child inherits.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Default::default()).unwrap();
    for signal in [Signal::HUP, Signal::TERM] {
        let folder = Folder::new();
        let child = folder.command(tune).spawn().unwrap();
        wait_until("games are saved", || games(&folder) > 3);
        kill_process(Pid::from_child(&child), signal).unwrap();
        Ran::from(child.wait_with_output().unwrap()).fails(130, "the same command resumes");
        assert!(folder.read("a.toml").contains("hole = "));
    }

    let (folder, mut nohup) = (Folder::new(), Command::new("nohup"));
    nohup.arg(env!("CARGO_BIN_EXE_pocketply")).args(tune.split(' ')).current_dir(folder.path("."));
    let mut child = nohup.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until("games are saved", || games(&folder) > 3);
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    let before = games(&folder);
    wait_until("it goes on", || {
        games(&folder) > before + 20 || child.try_wait().unwrap().is_some()
    });
    assert_eq!(child.try_wait().unwrap(), None);
    child.kill().unwrap();
    child.wait().unwrap();
}
