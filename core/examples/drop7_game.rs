//! Plays a whole seeded game of Drop7 with the fair search. Every machine gets the same score.

use pocketply_core::Budget;
use pocketply_core::drop7::{Engine, Fair, Game, Mode, Seeded, Solver};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Game::new(Mode::Hardcore, Seeded::new(0x3e9c_0007));
    let engine = Engine::Fair(Fair::new(3, 5)?);
    // With no storage at all, a search is only slower.
    let mut solver = Solver::new(&mut [], &mut []);
    while let Some(position) = game.position() {
        let decision = solver.decide(&position, engine, Budget::unlimited(), &mut |_| {})?;
        let Some(column) = decision.column else { break };
        game.play(column)?;
    }
    println!("{} points in {} moves", game.score(), game.moves());
    Ok(())
}
