//! Fills a generated puzzle like Eternity II, and has the verifier score the board.

use pocketply_core::Budget;
use pocketply_core::edge::{FixedStorage, Potential, Recipe, Settings, Size, verify};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (puzzle, _solution) = Recipe::new(Size::new(16, 16)?).generate(7)?;
    let potential = Potential::new();
    let settings = Settings::new(&puzzle, &potential);
    // The storage sets the width: 256 partial boards are kept at each cell.
    let mut memory = Box::new(FixedStorage::<256>::new());
    let outcome = memory.solver().decide(&puzzle, &settings, 1, Budget::unlimited());
    println!("{} of {} edges", verify(&puzzle, &outcome.board)?.matched, puzzle.size().joins());
    Ok(())
}
