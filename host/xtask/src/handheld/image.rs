//! Builds each board's UF2, and reads what the linker put where.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use object::elf::PT_LOAD;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSymbol};

use super::uf2::{self, FLASH_START};
use crate::cross::{CORTEX_M0, CORTEX_M33};
use crate::process::Run;
use crate::project;

/// The RP2040's RAM.
pub const RAM: std::ops::Range<u32> = 0x2000_0000..0x2004_2000;

/// A board that the firmware runs on. Its pins are in `firmware/pico/src/bin`.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Board {
    /// Pimoroni PicoSystem
    Picosystem,
    /// Raspberry Pi Pico with the Waveshare Pico-LCD-1.3
    PicoLcd,
    /// Raspberry Pi Pico 2 with the same screen
    Pico2Lcd,
}

impl Board {
    /// Those whose emulator counts cycles, and so can prove and measure everything.
    pub const RP2040: [Self; 2] = [Self::Picosystem, Self::PicoLcd];
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// One board's firmware.
#[derive(Clone)]
pub struct Image {
    pub board: Board,
    /// What is flashed, and all that the emulator is given.
    pub uf2: PathBuf,
}

impl Image {
    /// The linker's output, kept beside the UF2 for its symbols and its log's format strings.
    pub fn elf(&self) -> PathBuf {
        self.uf2.with_extension("elf")
    }
}

/// Writes the boards' images to `target/firmware`.
pub fn build(boards: &[Board]) -> Result<Vec<Image>> {
    let write = |&board: &Board| {
        let (chip, family, program) = match board {
            Board::Pico2Lcd => (CORTEX_M33, uf2::RP2350_ARM_FAMILY, Board::PicoLcd.to_string()),
            _ => (CORTEX_M0, uf2::RP2040_FAMILY, board.to_string()),
        };
        let mut cargo = chip.triple.cargo(&project::path("firmware/pico"), "build --locked")?;
        cargo.args(["--bin", &program]).run()?;
        let elf = project::read(&chip.triple.output(&program))?;
        let uf2 = project::target().join(format!("firmware/pocketply-{board}.uf2"));
        let image = Image { board, uf2 };
        project::write(&image.uf2, uf2::encode(&flash(&elf)?, family))?;
        project::write(&image.elf(), elf)?;
        Ok(image)
    };
    boards.iter().map(write).collect()
}

/// The contents of flash, from its start.
fn flash(elf: &[u8]) -> Result<Vec<u8>> {
    let file = ElfFile32::<LittleEndian>::parse(elf)?;
    let mut flash = Vec::new();
    for segment in file.elf_program_headers() {
        let bytes = segment.data(LittleEndian, elf).ok().context("the ELF file is cut short")?;
        if segment.p_type(LittleEndian) == PT_LOAD && !bytes.is_empty() {
            let address = segment.p_paddr(LittleEndian);
            ensure!((FLASH_START..RAM.start).contains(&address), "{address:#x} is not in flash");
            let start = (address - FLASH_START) as usize;
            flash.resize(flash.len().max(start + bytes.len()), 0);
            flash[start..][..bytes.len()].copy_from_slice(bytes);
        }
    }
    Ok(flash)
}

/// A function or a static.
pub struct Symbol {
    /// Its path, such as `pocketply_core::drop7::leaf::exact`.
    pub name: String,
    pub address: u32,
    pub size: u32,
    /// Whether it is stored in flash. If its address is in RAM, start-up copies it there.
    pub in_flash: bool,
}

/// Where things are in an image.
pub struct Layout {
    pub flash_bytes: u32,
    /// RAM other than the stacks.
    pub static_bytes: u32,
    /// Where each core's stack begins, and grows down from.
    pub stack_tops: [u32; 2],
    /// In order of address.
    pub symbols: Vec<Symbol>,
}

impl Layout {
    pub fn read(elf: &Path) -> Result<Self> {
        let elf = fs::read(elf).with_context(|| format!("cannot read {}", elf.display()))?;
        let file = ElfFile32::<LittleEndian>::parse(&*elf)?;
        let mark = |name| {
            let symbol = file.symbol_by_name(name).with_context(|| format!("no symbol {name}"));
            symbol.map(|symbol| symbol.address() as u32)
        };
        let zeroed_from = mark("__sbss")?;
        let mut symbols: Vec<Symbol> = file
            .symbols()
            .filter(|symbol| symbol.size() > 0 && symbol.address() >= FLASH_START.into())
            .map(|symbol| Symbol {
                name: format!("{:#}", rustc_demangle::demangle(symbol.name().unwrap_or("?"))),
                // A function's lowest bit only says that it is Thumb code.
                address: symbol.address() as u32
                    & !u32::from(symbol.kind() == object::SymbolKind::Text),
                size: symbol.size() as u32,
                in_flash: symbol.address() < zeroed_from.into(),
            })
            .collect();
        symbols.sort_by_key(|symbol| symbol.address);
        symbols.dedup_by_key(|symbol| symbol.address);
        let flash_bytes = flash(&elf)?.len() as u32;
        let pixels = mark("__second_stack")? - mark("__pixels")?;
        let static_bytes = mark("__sheap")? - RAM.start + pixels;
        let stack_tops = [mark("_stack_start")?, mark("_stack_end")?];
        Ok(Self { flash_bytes, static_bytes, stack_tops, symbols })
    }

    /// The symbol that holds `address`, or else the last before it.
    pub fn symbol_at(&self, address: u32) -> Option<&Symbol> {
        self.symbols[..self.symbols.partition_point(|symbol| symbol.address <= address)].last()
    }
}
