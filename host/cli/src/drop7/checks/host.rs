//! Drop7's gates that need threads or an allocator.

use pocketply_core::drop7::search::Profile;
use pocketply_core::drop7::{Game, Mode, Seeded, inspect};

use crate::drop7::bot::Storage;
use crate::drop7::cohort::Games;
use crate::drop7::engine::Search;
use crate::drop7::player::Player;
use crate::kit::check::{Setup, Tally, allocates_nothing, same_on_any_threads};
use crate::kit::error::Result;
use crate::kit::run::{Stop, map_in_parallel};
use crate::kit::seeds::SeedRange;

/// Both searches, with limits and tables small enough to stop and to evict.
fn searches(depth: u8) -> Result<[Search; 2]> {
    let small = |search| Search { max_work: Some(3000), capacity: 64, ..search };
    Ok([Search::fair(depth, 3)?, Search::exact(depth, Profile::Combined)?].map(small))
}

/// Which games share a thread's storage depends on the number of threads.
pub(super) fn threads(_: &Setup<'_>) -> Result<Tally> {
    let games = Games {
        mode: Mode::Hardcore,
        count: 8,
        first_seed: *SeedRange::Tuning.drop7().start(),
        max_moves: 40,
    };
    let check = |player: Player| {
        same_on_any_threads(&player.description().to_string(), |threads| {
            let indices = Vec::from_iter(0..games.count);
            map_in_parallel(
                threads,
                &indices,
                || player.seat(),
                |seat, &index| games.play(seat, index, &Stop::default()),
            )
        })
    };
    searches(2)?.map(Player::Search).into_iter().map(check).sum()
}

pub(super) fn allocations(_: &Setup<'_>) -> Result<Tally> {
    let mut tallies = Vec::new();
    for search in searches(3)? {
        let mut storage = Storage::new(search)?;
        let place = Player::Search(search).description().to_string();
        for probe in inspect::probes() {
            tallies.push(allocates_nothing(&place, || {
                let mut game = Game::resume(&probe, Seeded::new(1));
                let column = storage.bot().decide(&probe).ok().and_then(|decision| decision.column);
                column
                    .and_then(|column| game.play(column).ok())
                    .map_or(u64::MAX, |played| played.points.into())
            })?);
        }
    }
    Ok(tallies.into_iter().sum())
}
