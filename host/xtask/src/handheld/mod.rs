//! The handheld's firmware: its images, and the emulator that proves and measures them.

pub mod emulate;
mod emulator;
mod image;
mod parts;
pub mod play;
pub mod proofs;
mod script;
mod uf2;

use anyhow::Result;
use clap::ValueEnum;

use self::image::{Board, Layout};
use crate::table::grouped;

/// `cargo xtask firmware`: writes a UF2 for each board.
pub fn firmware() -> Result<()> {
    for image in image::build(Board::value_variants())? {
        let bytes = grouped(Layout::read(&image.elf())?.flash_bytes.into());
        println!("{} ({bytes} bytes of flash)", image.uf2.display());
    }
    Ok(())
}
