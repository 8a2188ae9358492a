//! Training a model, and playing with one.

use std::fs;

use crate::support::{Folder, run, summary};

const OPENING: &str = "--board startpos --next 3 --rise 5";

#[test]
fn threads_and_resuming_change_no_byte_of_a_model() {
    let folder = Folder::new();
    let train = |flags: &str| folder.run(&format!("drop7 train --json {flags}"));
    let whole = train("--moves 3072 --out whole.model --threads 1 --plot curve.svg").json();
    assert_eq!(summary(&whole)["moves"], 3072);
    assert!(folder.read("curve.svg").contains("moves trained"));

    // Stopped after one step of three, as a kill would leave it.
    train("--moves 3072 --out parts.model --threads 3 --stop-after 1024").fails(130, "resumes");
    let resumed = train("--moves 3072 --out parts.model --threads 2").json();
    assert_eq!(resumed, whole);
    let [whole, parts] =
        ["whole.model", "parts.model"].map(|name| fs::read(folder.path(name)).unwrap());
    assert!(whole == parts);

    train("--moves 3072 --out parts.model --seed 1")
        .fails(2, "made with --mode hardcore --width 64");
    train("--moves 9000 --out parts.model").fails(2, "made with --moves 3,072");
    let played =
        folder.run(&format!("drop7 analyze --model parts.model --depth 1 --json {OPENING}"));
    assert!(played.json()[0]["column"].is_u64());

    train("--moves 3072 --out parts.model --from whole.model").fails(2, "and no --from");
    train("--moves 1024 --out wide.model --from whole.model --width 128").json();
    train("--out narrow.model --from wide.model --width 64").fails(2, "cannot be made narrower");
    train("--out wide.model --from wide.model").fails(2, "named twice");

    let mut checkpoint = fs::read(folder.path("parts.model.checkpoint")).unwrap();
    checkpoint[200_000] ^= 1;
    folder.write("parts.model.checkpoint", checkpoint);
    train("--moves 3072 --out parts.model").fails(2, "damaged checkpoint");
    fs::remove_file(folder.path("parts.model.checkpoint")).unwrap();
    train("--moves 3072 --out parts.model").fails(2, "not this run's own");
}

#[test]
fn a_model_knows_the_modes_that_it_was_trained_for_and_may_share_its_rows() {
    let folder = Folder::new();
    let train = |flags: &str| folder.run(&format!("drop7 train --batch 64 --moves 256 {flags}"));
    train("--mode normal,blitz --out both.model").text();
    train("--mode normal --from both.model --rows 64 --out small.model --stop-after 64")
        .fails(130, "resumes");
    for name in ["small", "twin"] {
        train(&format!("--mode normal --from both.model --rows 64 --out {name}.model")).text();
    }
    let [small, twin] =
        ["small.model", "twin.model"].map(|name| fs::read(folder.path(name)).unwrap());
    assert!(small == twin && small.len() < 48 << 10);

    let analyze = |flags: &str| folder.run(&format!("drop7 analyze {OPENING} --depth 1 {flags}"));
    analyze("--model both.model --mode hardcore").text();
    analyze("--model small.model --mode normal").text();
    analyze("--model small.model --mode blitz").fails(2, "not trained for blitz");
    train("--mode classic --teacher both.model --out pupil.model")
        .fails(2, "not trained for classic");
}

#[test]
fn a_pupil_approaches_its_teacher_on_any_threads() {
    let folder = Folder::new();
    folder.write("teacher.model", include_bytes!("../core/models/drop7-desktop.model"));
    let train = |flags: &str| folder.run(&format!("drop7 train --json --batch 64 {flags}"));
    let taught = "--moves 256 --rate 0.02 --teacher teacher.model";
    let pupil = train(&format!("{taught} --out pupil.model --threads 1")).json();
    assert_eq!(train(&format!("{taught} --out twin.model --threads 3")).json(), pupil);

    train("--moves 256 --rate 0.02 --out alone.model").json();
    let [teacher, pupil, alone] = ["teacher", "pupil", "alone"].map(|name| {
        let flags = format!("--model {name}.model --depth 1 --json {OPENING}");
        folder.run(&format!("drop7 analyze {flags}")).json()[0]["values"][3].as_f64().unwrap()
    });
    assert!((pupil - teacher).abs() < (alone - teacher).abs(), "{teacher} {pupil} {alone}");

    train("--moves 256 --rate 0.02 --out pupil.model").fails(2, "--teacher model");
    train("--teacher pupil.model --out pupil.model").fails(2, "named twice");
}

#[test]
fn a_bad_model_or_setting_is_refused_by_name() {
    let folder = Folder::new();
    folder.write("notes.model", "some text");
    let analyze = |flags: &str| folder.run(&format!("drop7 analyze {OPENING} {flags}"));
    analyze("--model notes.model").fails(2, "notes.model: not a pocketply Drop7 model");
    analyze("--engine learned --strata 5").fails(2, "--strata is a setting of the fair search");
    analyze("--engine fair --margin 9").fails(2, "--margin is a setting of the learned search");
    folder.run("drop7 train --out a.model --width 100").fails(2, "64, 128, 192 or 256");
    folder.run("drop7 train --out a.model --batch 100").fails(2, "a multiple of 64, not 100");
    folder.run("drop7 train --out a.model --teacher notes.model").fails(2, "notes.model: not a");
    folder.run("drop7 train --out a.model --rate nan").fails(2, "--rate must be above 0");
    folder.run("drop7 train --out a.model --plot a.model").fails(2, "named twice");
}

#[test]
fn luck_narrows_the_interval_and_keeps_the_mean() {
    let games = run("drop7 cohort --engine learned --depth 1 --games 120 --json").json();
    let (raw, adjusted) = (summary(&games), &summary(&games)["adjusted"]);
    let [raw, adjusted] = [raw, adjusted]
        .map(|estimate| ["mean", "standard_error"].map(|key| estimate[key].as_f64().unwrap()));
    assert!(adjusted[1] < 0.75 * raw[1], "{adjusted:?} against {raw:?}");
    assert!((adjusted[0] - raw[0]).abs() < 3.0 * raw[1], "{adjusted:?} against {raw:?}");
    // The fair leaf makes about half of this at depth 1.
    assert!(adjusted[0] > 300_000.0, "{adjusted:?}");
}

#[test]
fn less_luck_is_no_less_precise_for_a_weak_player() {
    let games = run("drop7 cohort --policy cycle --games 60 --json").json();
    let error = |estimate: &serde_json::Value| estimate["standard_error"].as_f64().unwrap();
    assert!(error(&summary(&games)["adjusted"]) <= error(summary(&games)));
}
