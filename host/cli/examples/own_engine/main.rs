//! An engine of your own. `d7p` plays Drop7, `stack` plays the stacker, and the rest is pocketply.

mod engine;

use std::error::Error;
use std::process::ExitCode;

use pocketply_core::drop7::d7p::{Reply, Request, Session};
use pocketply_core::drop7::search::Reach;
use pocketply_core::drop7::{LeafSlot, Solver};
use pocketply_core::stacker::{Bot, FixedStorage, Player};
use pocketply_core::{Budget, TableSlot};

#[global_allocator]
static ALLOCATOR: pocketply::CountingAllocator = pocketply::CountingAllocator::new();

fn d7p() -> Result<(), Box<dyn Error>> {
    let (mut table, mut leaves) = ([TableSlot::EMPTY; 256], [LeafSlot::EMPTY; 256]);
    let (mut solver, mut session) = (Solver::new(&mut table, &mut leaves), Session::named("mine"));
    for line in std::io::stdin().lines() {
        match session.read(&line?) {
            Request::Reply(reply) => println!("{reply}"),
            Request::Go(position) => {
                let (reach, leaf, budget) =
                    (Reach::new(2)?, &mut engine::leaf, Budget::unlimited());
                let decision = solver.own_leaf(&position, reach, leaf, budget, &mut |_| {})?;
                println!("{}", Reply::BestMove(decision.column));
            }
            Request::Quit => break,
            _ => {}
        }
    }
    Ok(())
}

fn stack() -> Result<(), Box<dyn Error>> {
    let (mut player, mut beam) = (Player::new(1), Box::new(FixedStorage::<32>::new()));
    while player.totals().pieces < 100 {
        let (storage, budget) = (beam.storage(), Budget::work(2_000));
        let plan = Bot::default().own_leaf(player.position(), &engine::evaluation, storage, budget);
        player.play(plan.best().ok_or("topped out")?)?;
    }
    println!("{} lines from 100 pieces", player.totals().lines);
    Ok(())
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    match std::env::args().nth(1).as_deref() {
        Some("d7p") => d7p().map(|()| ExitCode::SUCCESS),
        Some("stack") => stack().map(|()| ExitCode::SUCCESS),
        _ => Ok(pocketply::run_with(std::env::args_os(), &[engine::GATE], &[engine::BENCHMARK])),
    }
}
