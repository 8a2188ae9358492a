//! The handheld's measurements, beside their targets.

use std::time::Duration;

use anyhow::{Result, ensure};
use pocketply_core::drop7::learned::Model;

use crate::handheld::emulator::{Emulator, Sample};
use crate::handheld::image::{Board, Image, Layout, RAM};
use crate::handheld::parts;
use crate::table::{Table, grouped};

const SPARE_RAM: u32 = 16 << 10;
/// A Pico's 2 MiB, less 1 MiB for a model.
const MAX_FLASH: u32 = 1 << 20;

/// What one proof measured on one board.
pub struct Findings {
    board: Board,
    proof: &'static str,
    lowest_stack: u32,
    profile: Vec<Sample>,
    pub targets: Vec<Target>,
}

impl Findings {
    pub fn new(board: Board, proof: &'static str) -> Self {
        Self { board, proof, lowest_stack: RAM.end, profile: Vec::new(), targets: Vec::new() }
    }

    /// Adds the stack and the cycles that a handheld has used.
    pub fn count(&mut self, handheld: &mut Emulator) -> Result<()> {
        self.lowest_stack = self.lowest_stack.min(handheld.counters()?.lowest_stack);
        self.profile.extend(handheld.take_profile()?);
        Ok(())
    }
}

/// A measured figure. A missed target is marked, and fails nothing.
pub struct Target {
    what: String,
    target: String,
    measured: String,
}

impl Target {
    pub fn new(what: &str, target: &str, measured: String, met: bool) -> Self {
        let measured = if met { measured } else { format!("MISSED {measured}") };
        Self { what: what.to_owned(), target: target.to_owned(), measured }
    }

    /// A time that should be at most `limit_ms`.
    pub fn time(what: &str, limit_ms: u64, measured: Duration) -> Self {
        let limit = Duration::from_millis(limit_ms);
        Self::new(what, &time(limit), time(measured), measured <= limit)
    }

    /// A figure that has no target.
    pub fn figure(what: &str, measured: String) -> Self {
        Self::new(what, "", measured, true)
    }
}

/// To three figures or so.
pub fn time(time: Duration) -> String {
    match time.as_millis() {
        ..1000 => format!("{:.0} ms", time.as_secs_f64() * 1e3),
        _ => format!("{:.2} s", time.as_secs_f64()),
    }
}

/// Prints the tables of `docs/handheld.md`, and fails if an image is too large.
pub fn print(images: &[Image], findings: &[Findings]) -> Result<()> {
    let of = |board| findings.iter().filter(move |findings| findings.board == board);
    let mut columns = Vec::new();
    let mut fits = true;
    for image in images {
        let layout = Layout::read(&image.elf())?;
        let lowest = of(image.board).map(|findings| findings.lowest_stack).min().unwrap_or(RAM.end);
        let spare = lowest.saturating_sub(RAM.start + layout.static_bytes);
        let bytes = |bytes: u32| format!("{} B", grouped(bytes.into()));
        let flash = layout.flash_bytes.saturating_sub(Model::handheld().weights().len() as u32);
        let (roomy, small) = (spare >= SPARE_RAM, flash <= MAX_FLASH);
        fits &= roomy && small;
        let sizes = [
            Target::new(
                "RAM spare, below the deepest stack",
                &bytes(SPARE_RAM),
                bytes(spare),
                roomy,
            ),
            Target::new("Flash, besides the model", &bytes(MAX_FLASH), bytes(flash), small),
        ];
        let targets = of(image.board).flat_map(|findings| &findings.targets).chain(&sizes);
        let cells = targets.map(|it| [&it.what, &it.target, &it.measured].map(String::clone));
        columns.push(cells.collect::<Vec<_>>());
    }

    let boards = images.iter().map(|image| image.board.to_string());
    let mut table = Table::new(["What", "Target"].map(String::from).into_iter().chain(boards));
    for (row, [what, target, _]) in columns[0].iter().enumerate() {
        table.row([what, target].into_iter().chain(columns.iter().map(|cells| &cells[row][2])));
    }
    println!("{table}");

    // The boards differ only in their pins, so one stands for all.
    let (board, layout) = (images[0].board, Layout::read(&images[0].elf())?);
    println!("{}", parts::sizes(&layout, of(board).flat_map(|findings| &findings.profile)));
    let mut table = Table::new(["Proof", "Stack", "Cycles awake", "Waiting for flash"]);
    for Findings { proof, lowest_stack, profile, .. } in of(board) {
        let [cycles, waiting] = parts::cycles(profile);
        table.row([proof.to_string(), grouped((RAM.end - lowest_stack).into()), cycles, waiting]);
    }
    println!("{table}");
    ensure!(fits, "an image leaves too little RAM or flash");
    Ok(())
}
