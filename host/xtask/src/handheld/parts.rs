//! Which part of the firmware the bytes and the cycles belong to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::emulator::Sample;
use super::image::{Layout, RAM, Symbol};
use crate::table::{Table, grouped};

/// A symbol belongs to the first part whose words its path has one of.
const PARTS: [(&str, &[&str]); 8] = [
    ("Drop7's models", &["handheld::FILE", "tiny_normal::FILE"]),
    ("Gates and references", &["::gate", "::proof", "::reference", "::inspect"]),
    ("Drop7's rules and search", &["pocketply_core::drop7", "pocketply_core::table"]),
    ("The stacker's rules and search", &["pocketply_core::stacker"]),
    ("Search memory", &["pocketply_pico::SEARCH"]),
    (
        "Screens, input and saves",
        &["pocketply_app", "sequential_storage", "pocketply_pico::FRAME", "::ticker"],
    ),
    ("Panel, USB, log and start-up", &["rp2040", "pocketply_pico", "usb", "USB", "defmt", "RTT"]),
    ("Software floats, division and copying", &["compiler_builtins", "__aeabi", "__clz"]),
];
const OTHER: &str = "Unnamed constants and Rust's core";

fn part(symbol: &Symbol) -> usize {
    let owns = |words: &[&str]| words.iter().any(|word| symbol.name.contains(word));
    PARTS.iter().position(|(_, words)| owns(words)).unwrap_or(PARTS.len())
}

/// Each part's bytes, and its cycles in `profile`. Inlined code counts for its caller.
pub fn sizes<'a>(layout: &Layout, profile: impl Iterator<Item = &'a Sample> + Clone) -> Table {
    let mut table = Table::new(["Part", "Flash", "RAM", "Cycles awake", "Waiting for flash"]);
    let mut row = |name: &str, [flash, ram]: [u32; 2], [cycles, waiting]: [String; 2]| {
        table.row([name.to_owned(), grouped(flash.into()), grouped(ram.into()), cycles, waiting]);
    };
    let samples = |index| {
        let is_its =
            move |sample: &&Sample| layout.symbol_at(sample.address).map(part) == Some(index);
        profile.clone().filter(is_its)
    };
    let whole = [layout.flash_bytes, layout.static_bytes];
    let mut rest = whole;
    for (index, (name, _)) in PARTS.iter().enumerate() {
        let mut bytes = [0; 2];
        for symbol in layout.symbols.iter().filter(|symbol| part(symbol) == index) {
            bytes[0] += symbol.size * u32::from(symbol.in_flash);
            bytes[1] += symbol.size * u32::from(RAM.contains(&symbol.address));
        }
        rest = [0, 1].map(|i| rest[i].saturating_sub(bytes[i]));
        row(name, bytes, cycles(samples(index)));
    }
    row(OTHER, rest, cycles(samples(PARTS.len())));
    row("In all", whole, cycles(profile.clone()));
    table
}

/// The cycles of `samples` in millions, and the share of them spent waiting for flash.
pub fn cycles<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> [String; 2] {
    let add = |(all, waiting), sample: &Sample| (all + sample.cycles, waiting + sample.miss_cycles);
    let (all, waiting) = samples.into_iter().fold((0, 0), add);
    let rounded = |part: u64, unit: u64| (part + unit / 2) / unit.max(1);
    [format!("{} M", grouped(rounded(all, 1_000_000))), format!("{}%", rounded(100 * waiting, all))]
}

/// The functions that took the most cycles.
pub fn busiest(layout: &Layout, profile: &[Sample]) -> Table {
    let mut functions = BTreeMap::new();
    for sample in profile {
        if let Some(symbol) = layout.symbol_at(sample.address) {
            let (_, cycles, waits) = functions.entry(symbol.address).or_insert((symbol, 0, 0));
            *cycles += sample.cycles;
            *waits += sample.miss_cycles;
        }
    }
    let mut functions: Vec<_> = functions.into_values().collect();
    functions.sort_by_key(|&(_, cycles, _)| Reverse(cycles));

    let mut table = Table::new(["Function", "Runs in", "Bytes", "Cycles", "Waiting for flash"]);
    for (symbol, cycles, waits) in functions.into_iter().take(25) {
        table.row([
            symbol.name.chars().take(90).collect(),
            if RAM.contains(&symbol.address) { "RAM" } else { "flash" }.to_owned(),
            grouped(symbol.size.into()),
            grouped(cycles),
            grouped(waits),
        ]);
    }
    table
}
