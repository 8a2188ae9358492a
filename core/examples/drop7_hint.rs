//! Asks the default Drop7 engine for a move, in the storage that a microcontroller would give it.

use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::{Disc, Engine, LeafSlot, Position, Preset, Rise, Solver};
use pocketply_core::{Budget, TableSlot};

const PRESET: Preset = Preset::HANDHELD;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Rows from the top: 0 is empty, 1 to 7 a disc, 8 a cover and 9 a cracked cover.
    let board = "0000000000000000000000000000000600005269008888888".parse()?;
    let position = Position::new(board, Disc::Four, Rise::new(2).ok_or("no such rise")?);

    let mut table = [TableSlot::EMPTY; PRESET.capacity];
    let mut leaves = [LeafSlot::EMPTY; PRESET.leaf_slots];
    let engine = Engine::Learned(PRESET.learned(Model::handheld()));
    let decision = Solver::new(&mut table, &mut leaves).decide(
        &position,
        engine,
        Budget::work(PRESET.max_work),
        &mut |so_far| println!("depth {}: {:.0?}", so_far.depth, so_far.values),
    )?;
    println!("play column {}", decision.column.ok_or("the board is full")?);
    Ok(())
}
