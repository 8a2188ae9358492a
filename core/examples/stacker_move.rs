//! Asks the stacker's bot for a move within 20 ms, and for the keys that make it.

use std::time::{Duration, Instant};

use pocketply_core::Budget;
use pocketply_core::stacker::{Bot, FixedStorage, Position};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Rows from the floor up, and then the active piece and the previews.
    let position = Position::new("####.#####/###...####/####......".parse()?, "TIOLJS".parse()?);

    // The core reads no clock, so a time limit is a callback.
    let deadline = Instant::now() + Duration::from_millis(20);
    let mut is_late = || Instant::now() >= deadline;
    let mut memory = Box::new(FixedStorage::<512>::new());
    let budget = Budget::unlimited().with_stop(&mut is_late);
    let plan = Bot::default().decide(&position, memory.storage(), budget);

    let best = plan.best().ok_or("no piece can spawn")?;
    println!("{} at {best}, after {} nodes", best.piece(), plan.nodes);
    println!("keys: {:?}", &position.keys(best).ok_or("no keys reach it")?[..]);
    Ok(())
}
