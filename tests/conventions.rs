//! What holds for every command.

use std::io::{BufRead, BufReader};

use crate::support::{Folder, Ran, run};

/// The help of `command` and of every command under it.
fn helps(command: &str) -> Vec<(String, String)> {
    let help = run(&format!("{command} --help")).text();
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let below = names
        .filter(|name| !["", "help"].contains(name))
        .flat_map(|name| helps(&format!("{command} {name}")));
    below.chain([(command.to_owned(), help.clone())]).collect()
}

#[test]
fn every_help_has_an_example() {
    let helps = helps("");
    assert!(helps.len() > 10);
    for (command, help) in helps {
        let examples = help.split_once("Example").unwrap_or_default().1;
        assert!(examples.contains(&format!("pocketply{command}")), "no example for{command}");
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    for line in [
        "drop7 cohort --games 1000000 --policy cycle --json",
        "drop7 round gauntlet gauntlet --export",
    ] {
        let folder = Folder::new();
        let mut child = folder.command(line).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
    }
}

#[test]
fn an_impossible_setting_is_named() {
    for (line, cause) in [
        ("drop7 d7p --depth 0", "from 1 to 8"),
        ("drop7 d7p --strata 0", "--strata"),
        ("drop7 d7p --time 30", "a unit"),
        ("drop7 d7p --capacity 99999999999", "--capacity"),
        ("drop7 d7p --strata 5 --profile legacy", "a setting of the exact search"),
        ("drop7 d7p --engine exact --strata 7", "the fair search"),
        ("drop7 cohort --games 0", "--games"),
        ("drop7 cohort --first-seed xyz", "hexadecimal"),
        ("drop7 cohort --first-seed ffffffff --games 2", "last seed"),
        ("drop7 cohort --shard 3/2", "I at most N"),
        ("drop7 cohort --plot nowhere/plot.svg", "cannot write nowhere/plot.svg"),
        ("drop7 cohort --out run --plot ./run", "named twice"),
        ("drop7 cohort --merge run --depth 2", "leave out"),
        ("drop7 compare --depth 2", "--against"),
        ("drop7 compare --against '--depth 9'", "from 1 to 8"),
        ("drop7 round gauntlet-09", "gauntlet-01 to gauntlet-08"),
        ("drop7 round gauntlet-01 --policy cycle --depth 2", "--policy"),
        ("drop7 replay missing.json", "cannot read missing.json"),
        ("gate --only nothing", "there are drop7/"),
        ("gate --vectors .", "no vectors in ."),
        ("bench --only nothing", "there are drop7/"),
    ] {
        assert_eq!(run(line).fails(2, cause), "", "{line}");
    }
}

#[test]
fn control_characters_in_a_name_or_a_flag_are_spelt_out() {
    for line in ["drop7 replay a\x1b[2J", "stacker theta --out a\x1b[2J/b", "drop7 --\x1b[2J"] {
        let ran = Folder::new().command(line).env("CLICOLOR_FORCE", "1").output().unwrap();
        assert!(!ran.stderr.windows(4).any(|bytes| bytes == b"\x1b[2J"), "{line}");
        assert_eq!(ran.status.code(), Some(2));
    }
    run("drop7 replay a\x1b[2J\u{9b}").fails(2, "a\\u{1b}[2J\\u{9b}");
}

#[test]
fn the_version_names_the_commit_and_the_instructions() {
    let version = run("--version").text();
    let simd = pocketply_core::Instructions::Detected.name();
    assert!(version.contains("(commit ") && version.contains(&format!("SIMD {simd}")), "{version}");
}

#[test]
fn an_exact_search_with_no_limit_says_so_at_once() {
    let warns = |flags| run(&format!("drop7 d7p --engine exact {flags}")).stderr.contains("hours");
    assert_eq!(["--depth 5", "--depth 5 --time 1s", ""].map(warns), [true, false, false]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_bad_table_is_refused_in_memory_near_its_size() {
    let folder = Folder::new();
    folder.write("t.csv", format!("board,next,rise\n{}", "1\n".repeat(5_000_000)));
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -d 60000; exec "$0" drop7 analyze --positions t.csv"#]);
    shell.arg(env!("CARGO_BIN_EXE_pocketply")).current_dir(folder.path("."));
    Ran::from(shell.output().unwrap()).fails(2, "t.csv, line 2: board");
}

#[test]
fn seed_ranges_are_disjoint_and_are_the_ones_played() {
    let mut ranges = Vec::new();
    for row in
        include_str!("../seeds/ranges.tsv").lines().filter(|line| !line.starts_with('#')).skip(1)
    {
        let [game, name, first, last, _] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let number =
            |text| u64::from_str_radix(text, if game == "drop7" { 16 } else { 10 }).unwrap();
        ranges.push((game, number(first), number(last)));
        if game == "drop7" && name.ends_with("ing") {
            let games =
                run(&format!("drop7 cohort --games 1 --policy cycle --json --seeds {name}")).json();
            assert_eq!(games[0]["seed"], first);
        }
    }
    ranges.sort();
    assert!(
        ranges.len() >= 6
            && ranges.windows(2).all(|pair| pair[0].0 != pair[1].0 || pair[0].2 < pair[1].1)
    );
}
