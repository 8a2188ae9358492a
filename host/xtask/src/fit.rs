//! `cargo xtask fit`: what each engine takes on each chip.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::cross::{CHIPS, CORTEX_M0, Chip, flash_bytes};
use crate::gates::figures;
use crate::process::{Run, side_by_side};
use crate::project;
use crate::table::{Table, grouped};

const PAGE: &str = "docs/fit.md";

/// What to measure.
#[derive(clap::Args)]
pub struct Options {
    /// Print only these rows, and leave the page as it is
    #[arg(long, value_delimiter = ',', value_name = "ROWS")]
    only: Vec<Row>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Row {
    Tiny,
    Handheld,
    Fair,
    Exact,
    Stacker,
    Edge,
    /// The cost of pausing
    Slices,
}

impl Row {
    /// Its name in `firmware/gates/src/bin/fit.rs`, and in the table.
    fn engine(self) -> Option<(&'static str, &'static str)> {
        Some(match self {
            Self::Tiny => ("tiny", "Drop7 learned, `tiny`"),
            Self::Handheld => ("handheld", "Drop7 learned, `handheld`"),
            Self::Fair => ("fair", "Drop7 fair, `handheld`"),
            Self::Exact => ("exact", "Drop7 exact, `handheld`"),
            Self::Stacker => ("stacker", "Stacker, `handheld`"),
            Self::Edge => ("edge", "Edge matching, width 64"),
            Self::Slices => return None,
        })
    }
}

/// Prints the tables, and writes them to the page if they are whole.
pub fn run(options: &Options) -> Result<()> {
    let rows = if options.only.is_empty() { Row::value_variants() } else { &options.only };
    let engines = Vec::from_iter(rows.iter().filter_map(|row| row.engine()));
    let mut tables = Vec::new();
    if !engines.is_empty() {
        tables.push(("engines", engine_table(&engines)?));
    }
    if rows.contains(&Row::Slices) {
        tables.push(("slices", slice_table()?));
    }
    tables.iter().for_each(|(_, table)| println!("{table}"));
    if !options.only.is_empty() {
        return Ok(());
    }
    let mut page = fs::read_to_string(project::path(PAGE)).context(PAGE)?;
    for (name, table) in tables {
        let (start, end) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
        let found = page.find(&start).zip(page.find(&end));
        let (from, to) = found.with_context(|| format!("{PAGE} has no place for the {name}"))?;
        page.replace_range(from + start.len()..to, &format!("\n{table}\n"));
    }
    project::write(&project::path(PAGE), page)
}

/// One build of the program that measures an engine.
struct Build {
    flash: u64,
    statics: u64,
    stack: u64,
    instructions: u64,
}

fn build(chip: &Chip, program: &str, engine: Option<&str>, level: &str) -> Result<PathBuf> {
    let mut cargo =
        chip.triple.cargo(&project::path("firmware/gates"), "build --locked --quiet")?;
    cargo.args(["--bin", program]).env("CARGO_PROFILE_RELEASE_OPT_LEVEL", level);
    cargo
        .env_remove("POCKETPLY_ENGINE")
        .envs(engine.map(|name| ("POCKETPLY_ENGINE", name)))
        .run()?;
    Ok(chip.triple.output(program))
}

fn measure(chip: &Chip, engine: Option<&str>, level: &str) -> Result<Build> {
    eprintln!("{}: {} at opt-level {level}", chip.name, engine.unwrap_or("no engine"));
    let program = build(chip, "fit", engine, level)?;
    let log = chip.run(&program)?;
    let figure = |kind, place| figures(&log, kind).nth(place).map(|it| it.1).context("no figure");
    Ok(Build {
        flash: flash_bytes(&program)?.into(),
        statics: figure("bytes", 0)?,
        stack: figure("bytes", 1)?,
        instructions: figure("instructions", 0)?,
    })
}

fn engine_table(engines: &[(&str, &str)]) -> Result<Table> {
    // For each chip and level, no engine and then each engine.
    let builds = side_by_side(&CHIPS, |chip| {
        let at = |level| {
            let names = [None].into_iter().chain(engines.iter().map(|engine| Some(engine.0)));
            names.map(|name| measure(chip, name, level)).collect::<Result<Vec<_>>>()
        };
        Ok([at("3")?, at("s")?])
    })?;
    let header =
        ["Engine", "Chip", "Flash", "Flash, small", "Storage", "Stack", "A move", "A move, small"];
    let mut table = Table::new(header);
    for (index, (_, title)) in (1..).zip(engines) {
        for (place, (chip, [fast, small])) in CHIPS.iter().zip(&builds).enumerate() {
            let kibibytes = |bytes: u64| format!("{:.1}", bytes as f64 / 1024.0);
            let flash = |builds: &[Build]| kibibytes(builds[index].flash - builds[0].flash);
            let millions = |build: &Build| format!("{:.1} M", build.instructions as f64 / 1e6);
            table.row([
                if place == 0 { (*title).to_owned() } else { String::new() },
                chip.name.to_owned(),
                flash(fast),
                flash(small),
                kibibytes(fast[index].statics - fast[0].statics),
                kibibytes(fast[index].stack.max(small[index].stack)),
                millions(&fast[index]),
                millions(&small[index]),
            ]);
        }
    }
    Ok(table)
}

fn slice_table() -> Result<Table> {
    let mut table = Table::new(["Search", "Longest slice", "Cost of pausing"]);
    for line in CORTEX_M0.run(&build(&CORTEX_M0, "slices", None, "3")?)? {
        let words = Vec::from_iter(line.splitn(5, ' '));
        let ["slices", unbroken, sliced, longest, search] = words[..] else { continue };
        let cost = 100.0 * (sliced.parse::<f64>()? / unbroken.parse::<f64>()? - 1.0);
        table.row([search.to_owned(), grouped(longest.parse()?), format!("{cost:.1}%")]);
    }
    Ok(table)
}
