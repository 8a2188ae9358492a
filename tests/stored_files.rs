//! What users stored with an earlier release still opens.

use std::fs;
use std::io::Read;

use crate::support::{Folder, in_checkout};

/// A folder with every sample in it, unpacked.
fn samples() -> Folder {
    let folder = Folder::new();
    for entry in fs::read_dir(in_checkout("tests/stored")).unwrap() {
        let path = entry.unwrap().path();
        let (name, bytes) = (path.file_name().unwrap().to_str().unwrap(), fs::read(&path).unwrap());
        let Some(name) = name.strip_suffix(".gz") else {
            folder.write(name, bytes);
            continue;
        };
        let mut unpacked = Vec::new();
        flate2::read::GzDecoder::new(&bytes[..]).read_to_end(&mut unpacked).unwrap();
        folder.write(name, unpacked);
    }
    folder
}

#[test]
fn a_sample_of_every_format_opens() {
    let folder = samples();
    let table = folder.read("commands.tsv");
    let rows = Vec::from_iter(table.lines().filter(|line| !line.starts_with('#')).skip(1));
    assert!(rows.len() >= 40);
    for row in rows {
        let [_, command, prints, status] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let ran = folder.run(command);
        let is_printed = ran.stdout.contains(prints) || ran.stderr.contains(prints);
        assert!(is_printed && ran.status == status.parse().ok(), "{row}: {ran:#?}");
    }
}

#[test]
fn a_stored_shard_is_pooled_with_new_games_only_if_its_own_still_repeat() {
    let folder = samples();
    let cohort = "drop7 cohort --engine fair --depth 1 --games 4";
    folder.run(&format!("{cohort} --shard 2/2 --out new.jsonl")).text();
    let merge = "drop7 cohort --merge cohort-shard-1.jsonl new.jsonl";
    assert!(folder.run(merge).text().contains("mean score 147,753.50"));

    // As a build that searches otherwise would have written it.
    let other = folder.read("cohort-shard-1.jsonl").replace("\"work\":3455", "\"work\":3456");
    folder.write("cohort-shard-1.jsonl", &other);
    folder.run(merge).fails(2, "changed");
    folder.run(&format!("{cohort} --out cohort-shard-1.jsonl")).fails(2, "changed");
    assert_eq!(folder.read("cohort-shard-1.jsonl"), other);
}
