//! Each folder uses only the layers below it, in the core and in the command line.

use std::fs;
use std::path::{Path, PathBuf};

/// A part may use itself and the parts of lower rank. One inside a game may not use another game.
const CORE: &[(&str, u8)] = &[
    ("simd", 0),
    ("random", 0),
    ("saved", 0),
    ("slice", 0),
    ("Slice", 0),
    ("cores", 0),
    ("RestoreError", 0),
    ("budget", 1),
    ("Budget", 1),
    ("checklist", 2),
    ("table", 2),
    ("TableSlot", 2),
    ("top_k", 2),
    ("gate", 2),
    ("*::rules", 3),
    ("*::movegen", 4),
    ("*::leaf", 4),
    ("*::learned", 5),
    ("*::search", 6),
    ("*::session", 7),
    ("*::proof", 8),
    ("all_gates", 9),
];
const COMMAND_LINE: &[(&str, u8)] = &[
    ("property_tests", 0),
    ("kit", 1),
    ("drop7", 2),
    ("stacker", 2),
    ("edge", 2),
    ("gate", 3),
    ("bench", 3),
];
const GAMES: [&str; 3] = ["drop7", "stacker", "edge"];

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// Every path that starts at `crate` or `super` in `code`, made absolute. `module` is the file's own.
fn paths_in(code: &str, module: &[&str]) -> Vec<Vec<String>> {
    let code = code.split("mod tests {").next().unwrap();
    let code = String::from_iter(
        code.lines().filter_map(|line| line.split("//").next()).map(|line| line.to_owned() + "\n"),
    );
    let mut paths = Vec::new();
    for (at, _) in code.match_indices("crate::").chain(code.match_indices("super::")) {
        if code[..at].ends_with("::") || code[..at].ends_with("pub(in ") {
            continue;
        }
        let end = code[at..].find(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).unwrap();
        let (stem, rest) = code[at..].split_at(end);
        let group = if stem.ends_with("::") { rest.split(';').next().unwrap() } else { "" };
        let mut depth = 0;
        let outer = String::from_iter(group.chars().filter(|&c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 1 && c != '{'
        }));
        for last in outer.split(',').map(str::trim).filter(|it| outer.is_empty() || !it.is_empty())
        {
            let mut path = Vec::from_iter(module.iter().map(|part| part.to_string()));
            for part in format!("{stem}{last}").split("::") {
                match part {
                    "crate" => path.clear(),
                    "super" => drop(path.pop()),
                    _ => path.push(part.into()),
                }
            }
            paths.push(path);
        }
    }
    paths
}

/// The name and rank of the part that holds `path`.
fn part(ranks: &[(&str, u8)], path: &[impl AsRef<str>]) -> Option<(String, u8)> {
    let [first, second] = [0, 1].map(|at| path.get(at).map_or("", AsRef::as_ref));
    let layer = format!("*::{second}");
    let is_part = |name: &str| name == first || GAMES.contains(&first) && name == layer;
    let (name, rank) = ranks.iter().find(|(name, _)| is_part(name))?;
    Some((name.replace('*', first), *rank))
}

fn faults(ranks: &[(&str, u8)], module: &[&str], code: &str) -> Vec<String> {
    let Some((ours, rank)) = part(ranks, module) else {
        return vec![format!("{} is in no layer", module.join("::"))];
    };
    let is_allowed = |path: &[String]| {
        let is_other_game =
            GAMES.contains(&module[0]) && GAMES.contains(&&*path[0]) && path[0] != module[0];
        !is_other_game
            && part(ranks, path).is_some_and(|(name, theirs)| name == ours || theirs < rank)
    };
    let paths = paths_in(code, module).into_iter().filter(|path| !is_allowed(path));
    paths.map(|path| format!("{} uses {}", module.join("::"), path.join("::"))).collect()
}

fn check(source: &str, ranks: &[(&str, u8)], front_pages: &[&str]) {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(source);
    let (files, mut found) = (files_in(&source), Vec::new());
    assert!(files.len() > 50);
    for file in files {
        let name = file.strip_prefix(&source).unwrap().with_extension("");
        let module = Vec::from_iter(
            name.iter().map(|part| part.to_str().unwrap()).filter(|&part| part != "mod"),
        );
        if !front_pages.contains(&&*module.join("::")) {
            found.extend(faults(ranks, &module, &fs::read_to_string(&file).unwrap()));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn the_core_is_layered() {
    // These only choose the public names.
    check("src", CORE, &["lib", "gate", "drop7", "stacker", "edge"]);
}

#[test]
fn the_command_line_is_layered() {
    check("../host/cli/src", COMMAND_LINE, &["lib", "main"]);
}

#[test]
fn a_use_upwards_or_across_or_through_a_front_page_is_found() {
    let count = |code| faults(CORE, &["drop7", "leaf", "fair"], code).len();
    assert_eq!(count("use super::{Terms, census::{A, B}}; use crate::drop7::rules::Board;"), 0);
    assert_eq!(count("use crate::drop7::{rules::Board, search::Solver};"), 1);
    assert_eq!(count("let x = super::super::learned::ONE;"), 1);
    assert_eq!(count("use crate::stacker::rules::Board; use crate::drop7::Solver;"), 2);
}
