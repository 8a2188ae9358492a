//! Other D7P programs as players: honest ones, a serial port, and scripts that crash, hang and cheat.

use std::fs::File;
use std::process::Child;

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use serde_json::Value;

use crate::support::{Folder, Ran, run, summary};

const OURS: &str =
    concat!("'", env!("CARGO_BIN_EXE_pocketply"), "' drop7 d7p --preset tiny --depth 1");
const GAMES: &str = "--games 2 --max-moves 40 --json";

fn scores(ran: Ran) -> Vec<Value> {
    let lines = ran.json();
    Vec::from_iter(lines[..lines.len() - 1].iter().map(|game| game["score"].clone()))
}

fn built_in(mode: &str) -> Vec<Value> {
    scores(run(&format!("drop7 cohort --preset tiny --depth 1 --mode {mode} {GAMES}")))
}

/// Runs `command` with a program that does `on_go` when it is asked for a move.
fn against(on_go: &str, command: &str) -> Ran {
    let folder = Folder::new();
    folder.write(
        "bot.sh",
        format!("while read -r line; do case $line in go) {on_go};; quit) exit;; esac; done"),
    );
    folder.run(&format!("drop7 {command} 'sh bot.sh' --threads 1"))
}

#[test]
fn our_bot_plays_the_same_games_over_the_protocol_as_built_in() {
    for mode in ["hardcore", "normal"] {
        let program =
            format!("drop7 cohort --mode {mode} --program \"{OURS} --mode {mode}\" {GAMES}");
        assert_eq!(scores(run(&program)), built_in(mode));
    }
    let compared =
        run(&format!("drop7 compare --preset tiny --depth 1 --against \"{OURS}\" {GAMES}")).json();
    assert_eq!(summary(&compared)["verdict"], "same-scores");
    let checksum = |player: &str| {
        run(&format!("drop7 round gauntlet-01 --json {player}")).json()[0]["checksum"].clone()
    };
    assert_eq!(checksum(&format!("--program \"{OURS}\"")), checksum("--preset tiny --depth 1"));
}

#[test]
fn each_way_to_fail_is_reported_as_that_with_its_position() {
    for (on_go, cause) in [
        (
            "echo broken >&2; exit 3",
            "crashed before it sent `bestmove` (exit status: 3)\n  its standard error: broken",
        ),
        ("echo bestmove 0", "made an illegal move: column 0 is full"),
        ("echo bestmove 7", "made an illegal move: `7` is no column"),
        ("echo bestmove none", "made an illegal move: `none`"),
        ("echo info error no such mode", "refused to play: `no such mode`"),
    ] {
        for command in
            ["cohort --program", "round gauntlet-01 --program", "compare --policy cycle --against"]
        {
            let ran = against(on_go, command);
            assert!(ran.stderr.contains("it was sent: position board "), "{ran:?}");
            ran.fails(1, cause);
        }
    }
    against("echo thinking", "cohort --timeout 200ms --program")
        .fails(1, "seed 80000000, move 1: bot `sh bot.sh` hung");
    run("drop7 cohort --program ./missing").fails(1, "cannot start");
    run("drop7 cohort --program ./bot --depth 2").fails(2, "takes no engine flag");
    run("drop7 cohort --port /dev/null").fails(2, "as a serial port");
}

#[test]
fn a_saved_run_notices_that_its_program_has_changed_and_a_merge_never_starts_it() {
    let folder = Folder::new();
    let cohort = |games| {
        folder.run(&format!(
            "drop7 cohort --program 'sh bot.sh' --games {games} --max-moves 9 --out run.jsonl"
        ))
    };
    folder.write("bot.sh", format!("touch started; {OURS}"));
    cohort(1).text();
    cohort(2).text();
    std::fs::remove_file(folder.path("started")).unwrap();
    assert!(folder.run("drop7 cohort --merge run.jsonl").text().contains("2 games: sh bot.sh"));
    assert!(!folder.path("started").exists());
    folder.write("bot.sh", OURS);
    cohort(3).fails(2, "the file `bot.sh`");
}

/// A terminal stands in for the port, with our own bot at its other end.
struct Device {
    path: String,
    bot: Child,
    /// Keeps the terminal open between two uses.
    _port: File,
}

impl Device {
    fn plug_in() -> Self {
        let far_end = File::from(
            openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap(),
        );
        grantpt(&far_end).and_then(|()| unlockpt(&far_end)).unwrap();
        let path = ptsname(&far_end, []).unwrap().into_string().unwrap();
        let flags =
            rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
        let port = rustix::fs::open(&path, flags, rustix::fs::Mode::empty()).unwrap().into();
        let mut command = Folder::new().command("drop7 d7p --preset tiny --depth 1");
        command.current_dir("/").stdin(far_end.try_clone().unwrap()).stdout(far_end);
        Self { path, bot: command.spawn().unwrap(), _port: port }
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        let _ = self.bot.kill().and_then(|()| self.bot.wait());
    }
}

#[test]
fn a_bot_on_a_serial_port_plays_one_game_at_a_time_and_may_hang() {
    let device = Device::plug_in();
    let cohort =
        |flags| run(&format!("drop7 cohort --port {} --threads 2 {GAMES} {flags}", device.path));
    assert_eq!(scores(cohort("--out run.jsonl")), built_in("hardcore"));
    let id = rustix::process::Pid::from_child(&device.bot);
    rustix::process::kill_process(id, rustix::process::Signal::STOP).unwrap();
    cohort("--timeout 200ms").fails(1, "hung: no `readyok`");
}
