use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use proptest::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::*;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Game {
    score: f64,
}

fn saving(path: &Path) -> RunArgs {
    RunArgs { out: Some(path.into()), ..RunArgs::default() }
}

/// A build has a fingerprint, unless that is empty, and scores by a divisor.
type Build = (&'static str, f64);
const BUILD: Build = ("first", 7.0);

fn game((_, divisor): Build, index: u64) -> Game {
    Game { score: (index + 1) as f64 / divisor }
}

fn open(args: &RunArgs, (name, _): Build, depth: u8, games: u64) -> Result<Run<'_, Game>> {
    let players =
        &|| Ok((!name.is_empty()).then(|| ("the bot".into(), name.into())).into_iter().collect());
    let settings = &json!({"engine": {"depth": depth}});
    args.open(&Plan { kind: "test", settings, games, players, repeats_exactly: true })
}

/// Also returns how many new games were played.
fn play_with(
    args: &RunArgs,
    build: Build,
    depth: u8,
    games: u64,
) -> Result<(Outcome<Game>, usize)> {
    let run = open(args, build, depth, games)?;
    let saved = Vec::from_iter(run.saved().into_iter().flat_map(BTreeMap::keys).copied());
    let (played, mut shown) = (AtomicUsize::new(0), Vec::new());
    let outcome = run.play(
        || Ok(()),
        |(), index, _| {
            played.fetch_add(usize::from(!saved.contains(&index)), Ordering::Relaxed);
            Ok(game(build, index))
        },
        |index, _| {
            shown.push(index);
            Ok(())
        },
    )?;
    assert!(shown.iter().eq(outcome.records.keys()));
    Ok((outcome, played.into_inner()))
}

fn play(args: &RunArgs, depth: u8, games: u64) -> Result<(Outcome<Game>, usize)> {
    play_with(args, BUILD, depth, games)
}

fn merge(paths: &[PathBuf]) -> Result<(Value, Outcome<Game>)> {
    let args = RunArgs { merge: paths.into(), ..RunArgs::default() };
    args.merge("test", |_, index| Ok(Some(game(BUILD, index))))
}

#[test]
fn games_of_a_changed_player_are_never_pooled() {
    for (earlier, is_same) in
        [(BUILD, true), (("", 7.0), true), (("second", 7.0), false), (("", 8.0), false)]
    {
        let folder = tempfile::tempdir().unwrap();
        let paths = ["a", "b"].map(|name| folder.path().join(name));
        for (path, shard, build) in [(&paths[0], "1/2", earlier), (&paths[1], "2/2", BUILD)] {
            play_with(&RunArgs { shard: shard.parse().ok(), ..saving(path) }, build, 1, 4).unwrap();
        }
        let before = fs::read(&paths[0]).unwrap();
        let joined = folder.path().join("joined");
        fs::write(&joined, [fs::read(&paths[1]).unwrap(), before.clone()].concat()).unwrap();
        let into_earlier = RunArgs { merge: paths[1..].into(), ..saving(&paths[0]) };
        for refusal in [
            merge(&paths).err(),
            merge(std::slice::from_ref(&joined)).err(),
            play(&saving(&joined), 1, 4).err(),
            into_earlier.merge("test", |_: &Value, index| Ok(Some(game(BUILD, index)))).err(),
            play(&saving(&paths[0]), 1, 4).err(),
        ] {
            assert_eq!(
                refusal.map(|it| it.to_string().contains("changed")),
                (!is_same).then_some(true)
            );
        }
        assert_eq!(fs::read(&paths[0]).unwrap() == before, !is_same);
    }
}

#[test]
fn a_later_build_still_reports_on_games_that_were_pooled_rightly() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    for (build, games) in [(("", 7.0), 2), (("", 7.0), 3), (BUILD, 5)] {
        play_with(&saving(&path), build, 1, games).unwrap();
        let later =
            |_: &Value, index| Ok(Some(game(if index == 0 { ("", 8.0) } else { BUILD }, index)));
        let args = RunArgs { merge: vec![path.clone()], ..RunArgs::default() };
        assert!(args.merge("test", later).unwrap().1.is_complete());
    }
}

#[test]
fn a_change_that_the_fingerprint_misses_is_caught_and_force_moves_its_games_aside() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    play_with(&saving(&path), (BUILD.0, 8.0), 1, 2).unwrap();
    let before = fs::read(&path).unwrap();
    assert!(play(&saving(&path), 1, 3).unwrap_err().to_string().contains("changed, since game 0"));
    let forced = RunArgs { force: Force { force: true }, ..saving(&path) };
    assert_eq!(play(&forced, 1, 3).unwrap().0.records[&0], game(BUILD, 0));
    assert_eq!(play(&forced, 1, 4).unwrap().1, 1, "force must not stop a run from resuming");
    assert_eq!(fs::read(folder.path().join("run.old")).unwrap(), before);
}

#[test]
fn a_file_resumes_however_its_lines_end_and_its_numbers_are_spelt() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    play(&saving(&path), 1, 2).unwrap();
    let text = fs::read_to_string(&path).unwrap();
    for (from, to) in
        [("\n", "\r"), ("\n", "\r\n"), (":1,", ":1.0,"), (":1}", ":1.0}"), ("n\":1", "n\":\"1\"")]
    {
        assert!(text.contains(from));
        fs::write(&path, text.replace(from, to)).unwrap();
        assert_eq!(play(&saving(&path), 1, 3).unwrap().1, 1, "{to}");
        assert!(merge(std::slice::from_ref(&path)).unwrap().1.is_complete());
    }
}

#[test]
fn threads_do_not_change_results() {
    let on = |threads| RunArgs { threads: Threads::exactly(threads), ..RunArgs::default() };
    assert_eq!(play(&on(1), 1, 50).unwrap().0.records, play(&on(4), 1, 50).unwrap().0.records);
}

#[test]
fn a_file_cut_at_any_byte_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    let whole = play(&saving(&path), 1, 3).unwrap().0;
    let text = fs::read_to_string(&path).unwrap();
    for cut in 0..=text.len() {
        fs::write(&path, &text[..cut]).unwrap();
        let saved = text[..cut].lines().skip(1).filter(|line| line.ends_with('}')).count();
        assert_eq!(play(&saving(&path), 1, 3).unwrap().1, 3 - saved);
        assert_eq!(merge(std::slice::from_ref(&path)).unwrap().1.records, whole.records);
    }
}

#[test]
fn a_run_can_be_lengthened_and_its_start_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let args = saving(&folder.path().join("run"));
    let played = [4, 10, 2].map(|games| play(&args, 1, games).unwrap());
    assert_eq!(
        played.map(|(outcome, played)| (outcome.records.len(), played)),
        [(4, 4), (10, 6), (2, 0)]
    );
}

#[test]
fn another_file_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run");
    play(&saving(&path), 1, 2).unwrap();
    let run = fs::read_to_string(&path).unwrap();
    for (text, cause) in [
        (run.clone(), "settings.engine.depth is 1 here, not 2"),
        (run.replace("\"version\":1", "\"version\":2"), "version 2"),
        (run.replace("test", "duel"), "a `duel` run"),
        ("my notes".into(), "not a run file"),
    ] {
        fs::write(&path, &text).unwrap();
        let error = play(&saving(&path), 2, 2).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains("line 1"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn merging_reports_missing_games_and_refuses_conflicting_ones() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a", "b"].map(|name| folder.path().join(name));
    play(&RunArgs { shard: "1/2".parse().ok(), ..saving(&paths[0]) }, 1, 4).unwrap();
    let outcome = merge(&[paths[0].clone(), paths[0].clone()]).unwrap().1;
    assert!(!outcome.is_complete() && matches!(outcome.status(), Err(Error::Check(_))));
    fs::write(&paths[1], fs::read_to_string(&paths[0]).unwrap().replace(":0.1", ":1.1")).unwrap();
    assert!(merge(&paths).unwrap_err().to_string().contains("game 0 has another result"));
}

#[test]
fn a_failed_game_ends_the_run_and_keeps_the_finished_ones() {
    let folder = tempfile::tempdir().unwrap();
    let args = RunArgs { threads: Threads::exactly(1), ..saving(&folder.path().join("run")) };
    let second_run = Mutex::new(None);
    let crash = |(): &mut (), index, _: &Stop| {
        if index < 3 {
            return Ok(game(BUILD, index));
        }
        *second_run.lock().unwrap() = play(&args, 1, 9).err();
        Err(Error::check("the bot crashed"))
    };
    let error =
        open(&args, BUILD, 1, 9).unwrap().play(|| Ok(()), crash, |_, _| Ok(())).unwrap_err();
    assert_eq!(error, Error::check("the bot crashed"));
    assert!(second_run.into_inner().unwrap().unwrap().to_string().contains("in use"));
    assert_eq!(play(&args, 1, 9).unwrap().1, 6);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::property_tests() })]

    #[test]
    fn shards_counted_from_zero_or_one_merge_into_the_run(games in 1..20u64, count in 1..5u64, first in 0..2u64) {
        let folder = tempfile::tempdir().unwrap();
        let (mut paths, mut played) = (Vec::new(), 0);
        for number in first..first + count {
            let path = folder.path().join(number.to_string());
            let shard = format!("{number}/{count}").parse().ok();
            played += play(&RunArgs { shard, ..saving(&path) }, 1, games).unwrap().1;
            paths.push(path);
        }
        let merged = merge(&paths).unwrap().1;
        prop_assert_eq!((played as u64, merged.status()), (games, Ok(())));
        prop_assert_eq!(merged.records, play(&RunArgs::default(), 1, games).unwrap().0.records);
    }
}
