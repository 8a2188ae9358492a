//! The stacker's generator, perft and search. Each checks its answer first.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use pocketply_core::stacker::movegen::{Keys, Placements, Spins, perft};
use pocketply_core::stacker::search::{Candidate, HandheldStorage, Storage, Survivor};
use pocketply_core::stacker::{Board, Bot, Piece, Player, Position, Preset, Queue};

/// Boards, with the placements of a T on each.
const BOARDS: [(&str, &str, usize); 2] =
    [("empty", "-", 34), ("t-slot", "####.#####/###...####/####......", 38)];

fn generator(criterion: &mut Criterion) {
    for (name, rows, expected) in BOARDS {
        let board: Board = rows.parse().expect("a valid board");
        let count = || Placements::of(black_box(&board), Piece::T).count();
        assert_eq!(count(), expected, "{name}");
        criterion
            .bench_function(&format!("stacker/placements/{name}"), |bencher| bencher.iter(count));

        let hardest = Placements::of(&board, Piece::T).last().expect("a placement");
        let keys = || Keys::find(black_box(&board), hardest).map(|keys| keys.len());
        assert!(keys().is_some(), "{name}");
        criterion.bench_function(&format!("stacker/keys/{name}"), |bencher| bencher.iter(keys));
    }
}

fn perfts(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("stacker/perft");
    for (queue, spins, nodes) in
        [("IOLJS", Spins::Ignored, 3_497_187), ("TTTT", Spins::Counted, 1_615_550)]
    {
        let pieces: Queue = queue.parse().expect("a valid queue");
        let count = || perft(black_box(&Board::EMPTY), &pieces, spins);
        assert_eq!(count(), Ok(nodes), "{queue}");
        group.throughput(Throughput::Elements(nodes));
        group.bench_function(queue, |bencher| bencher.iter(count));
    }
}

/// Every tenth position of a game in which garbage keeps arriving.
fn positions() -> Vec<Position> {
    let (mut player, mut memory) = (Player::new(1), Box::new(HandheldStorage::new()));
    let mut positions = Vec::new();
    for turn in 0..80 {
        if turn % 10 == 9 {
            player.receive(4);
            positions.push(player.position().clone());
        }
        let plan =
            Bot::default().decide(player.position(), memory.storage(), Preset::Handheld.budget());
        player.play(plan.best().expect("a move")).expect("a legal move");
    }
    positions
}

/// Throughput is in scored children.
fn searches(criterion: &mut Criterion) {
    let (positions, bot) = (positions(), Bot::default());
    let mut group = criterion.benchmark_group("stacker/search");
    for &preset in Preset::ALL {
        let len = Storage::len_for(preset.width());
        let (mut survivors, mut candidates) =
            (vec![Survivor::EMPTY; len], vec![Candidate::EMPTY; len]);
        let mut search = |position| {
            bot.decide(position, Storage::new(&mut survivors, &mut candidates), preset.budget())
        };
        let mut nodes = 0;
        for position in &positions {
            let plan = search(position);
            assert_eq!(plan.best().map(|best| position.check(best)), Some(Ok(())));
            nodes += plan.nodes;
        }
        group.throughput(Throughput::Elements(nodes));
        group.bench_function(preset.name(), |bencher| {
            bencher.iter(|| positions.iter().map(|position| search(position).nodes).sum::<u64>());
        });
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    generator(&mut criterion);
    perfts(&mut criterion);
    searches(&mut criterion);
    criterion.final_summary();
}
