//! The handheld's measurements, beside their targets.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::budgets::Speed;
use crate::handheld::emulator::{Emulator, Sample};
use crate::handheld::image::{Board, Image, Layout, RAM};
use crate::handheld::parts;
use crate::table::{Table, grouped};

const SPARE_RAM: u32 = 16 << 10;
/// A Pico's 2 MiB, less 64 KiB that are kept for saves.
const MAX_FLASH: u32 = (2 << 20) - (64 << 10);

/// What one proof measured on one board.
pub struct Findings {
    board: Board,
    proof: &'static str,
    lowest_stacks: [u32; 2],
    profile: Vec<Sample>,
    pub targets: Vec<Target>,
}

impl Findings {
    pub fn new(board: Board, proof: &'static str) -> Self {
        Self { board, proof, lowest_stacks: [RAM.end; 2], profile: Vec::new(), targets: Vec::new() }
    }

    /// Adds the stack and the cycles that a handheld has used.
    pub fn count(&mut self, handheld: &mut Emulator) -> Result<()> {
        let lowest = handheld.counters()?.lowest_stacks;
        self.lowest_stacks = [0, 1].map(|core| self.lowest_stacks[core].min(lowest[core]));
        self.profile.extend(handheld.take_profile()?);
        Ok(())
    }

    /// The bytes that each core's stack has reached.
    fn stacks(&self, layout: &Layout) -> [u32; 2] {
        [0, 1].map(|core| layout.stack_tops[core].saturating_sub(self.lowest_stacks[core]))
    }
}

/// A measured figure. A missed target is only marked; it is a speed's budget that can fail.
pub struct Target {
    what: String,
    target: String,
    measured: String,
    speed: Option<Speed>,
}

impl Target {
    fn new(what: &str, target: &str, measured: String, met: bool) -> Self {
        let measured = if met { measured } else { format!("MISSED {measured}") };
        Self { what: what.to_owned(), target: target.to_owned(), measured, speed: None }
    }

    /// A time, which should be at most `limit_ms` if that is given.
    pub fn time(what: &str, limit_ms: impl Into<Option<u64>>, measured: Duration) -> Self {
        let limit = limit_ms.into().map(Duration::from_millis);
        let met = limit.is_none_or(|limit| measured <= limit);
        let speed = Some(Speed::Milliseconds(measured.as_secs_f64() * 1e3));
        Self { speed, ..Self::new(what, &limit.map(time).unwrap_or_default(), time(measured), met) }
    }

    /// So many a second, which should be at least `least` if that is given.
    pub fn rate(what: &str, least: Option<u32>, measured: f64) -> Self {
        let target = least.map(|least| least.to_string()).unwrap_or_default();
        let shown = format!("{measured:.*}", if measured < 100.0 { 2 } else { 0 });
        let met = measured >= least.unwrap_or(0).into();
        Self { speed: Some(Speed::PerSecond(measured)), ..Self::new(what, &target, shown, met) }
    }

    /// A figure that is not a speed.
    pub fn figure(what: &str, measured: String) -> Self {
        Self::new(what, "", measured, true)
    }
}

/// To three figures or so.
fn time(time: Duration) -> String {
    match time.as_millis() {
        ..100 => format!("{:.1} ms", time.as_secs_f64() * 1e3),
        100..1000 => format!("{:.0} ms", time.as_secs_f64() * 1e3),
        _ => format!("{:.2} s", time.as_secs_f64()),
    }
}

/// Every speed that was measured, by name.
pub fn speeds(findings: &[Findings]) -> Vec<(&str, Speed)> {
    let targets = findings.iter().flat_map(|findings| &findings.targets);
    targets.filter_map(|target| Some((target.what.as_str(), target.speed?))).collect()
}

/// Prints the measurements, and fails if an image is too large.
pub fn print(images: &[Image], findings: &[Findings]) -> Result<()> {
    let of = |board| findings.iter().filter(move |findings| findings.board == board);
    let mut columns = Vec::new();
    let mut fits = true;
    for image in images {
        let layout = Layout::read(&image.elf())?;
        let deepest = |core: usize| of(image.board).map(|it| it.stacks(&layout)[core]).max();
        let used = layout.static_bytes + (0..2).filter_map(deepest).sum::<u32>();
        let spare = (RAM.end - RAM.start).saturating_sub(used);
        let bytes = |bytes: u32| format!("{} B", grouped(bytes.into()));
        let flash = layout.flash_bytes;
        let (roomy, small) = (spare >= SPARE_RAM, flash <= MAX_FLASH);
        fits &= roomy && small;
        let sizes = [
            Target::new(
                "RAM spare, with both stacks at their deepest",
                &bytes(SPARE_RAM),
                bytes(spare),
                roomy,
            ),
            Target::new("Flash, with the models", &bytes(MAX_FLASH), bytes(flash), small),
        ];
        let targets = of(image.board).flat_map(|findings| &findings.targets).chain(&sizes);
        let cells = targets.map(|it| [&it.what, &it.target, &it.measured].map(String::clone));
        columns.push(cells.collect::<Vec<_>>());
    }

    let boards = images.iter().map(|image| image.board.to_string());
    let mut table = Table::new(["What", "Target"].map(String::from).into_iter().chain(boards));
    // The first board runs every proof.
    for [what, target, _] in &columns[0] {
        let measured = columns.iter().map(|cells| cells.iter().find(|cell| cell[0] == *what));
        let measured = measured.map(|cell| cell.map_or("", |cell| &cell[2]));
        table.row([what.as_str(), target].into_iter().chain(measured));
    }
    println!("{table}");

    // The boards differ only in their pins, so one stands for all.
    let (board, layout) = (images[0].board, Layout::read(&images[0].elf())?);
    println!("{}", parts::sizes(&layout, of(board).flat_map(|findings| &findings.profile)));
    let mut table =
        Table::new(["Proof", "Stack", "Second stack", "Cycles awake", "Waiting for flash"]);
    for findings in of(board) {
        let [cycles, waiting] = parts::cycles(&findings.profile);
        let [first, second] = findings.stacks(&layout).map(|bytes| grouped(bytes.into()));
        table.row([findings.proof.to_string(), first, second, cycles, waiting]);
    }
    println!("{table}");
    ensure!(fits, "an image leaves too little RAM or flash");
    Ok(())
}
