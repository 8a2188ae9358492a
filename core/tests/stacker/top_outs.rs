//! The bot never tops out on a turn that it could have survived. `Player` is the referee.

use crate::common::position;
use pocketply_core::Budget;
use pocketply_core::random::SplitMix64;
use pocketply_core::stacker::{rules::*, search::*, session::*};
use rand_core::RngCore;

fn search(bot: &Bot, position: &Position, width: usize, budget: Budget<'_>) -> Placement {
    let len = Storage::len_for(width);
    let (mut survivors, mut candidates) = (vec![Survivor::EMPTY; len], vec![Candidate::EMPTY; len]);
    bot.decide(position, Storage::new(&mut survivors, &mut candidates), budget).best().unwrap()
}

fn survives(player: &Player, placement: Placement) -> bool {
    player.clone().play(placement).unwrap().top_out.is_none()
}

/// Turns of careless games in which some moves that do not lock out survive, and others do not.
fn tight_turns(previews: usize, mut visit: impl FnMut(&Player)) {
    let mut luck = SplitMix64::new(previews as u64);
    let mut below = |limit: usize| luck.next_u32() as usize % limit;
    for seed in 0..100 {
        let mut player = Player::with_previews(seed, previews);
        while player.top_out().is_none() {
            let moves = Vec::from_iter(player.position().moves());
            let room = (20 - player.position().board.roof()).max(0) as usize;
            for rows in [0, (room + below(6)).saturating_sub(2)] {
                let (mut threatened, packet) = (player.clone(), below(rows + 1));
                threatened.receive(packet as u32);
                threatened.receive((rows - packet) as u32);
                let fates = moves.iter().filter(|placement| !placement.locks_out());
                let fates =
                    Vec::from_iter(fates.map(|&placement| survives(&threatened, placement)));
                if fates.contains(&true) && fates.contains(&false) {
                    visit(&threatened);
                }
            }
            let height =
                |placement: &&Placement| placement.cells().iter().map(|cell| cell.1).sum::<i32>();
            let lowest = *moves.iter().min_by_key(height).unwrap();
            player.receive(u32::from(below(3) == 0) * 2);
            player.play(if below(4) == 0 { moves[below(moves.len())] } else { lowest }).unwrap();
        }
    }
}

#[test]
fn no_budget_width_stop_or_weight_makes_it_top_out_needlessly() {
    let (plain, mut refined, mut reckless) = (Bot::default(), Bot::default(), Bot::default());
    refined.settings.refinement = Some(Refinement::new(Variant::WorstBlend, 50));
    reckless.theta.set(Weight::BlockedSpawn, 5000).unwrap();
    let (mut turns, mut deaths) = (0, [0; 7]);
    // With two previews or more, both pieces that could spawn next are in sight.
    for previews in [2, 5] {
        tight_turns(previews, |player| {
            let position = player.position();
            let moves = [
                search(&plain, position, 96, Preset::Handheld.budget()),
                search(&plain, position, 96, Budget::work(300)),
                search(&plain, position, 96, Budget::work(0)),
                search(&plain, position, 0, Budget::unlimited()),
                search(&plain, position, 96, Budget::unlimited().with_stop(&mut || true)),
                search(&refined, position, 8, Budget::work(1000)),
                search(&reckless, position, 8, Budget::work(1000)),
            ];
            turns += 1;
            for (deaths, placement) in deaths.iter_mut().zip(moves) {
                *deaths += u32::from(!survives(player, placement));
            }
        });
    }
    println!("{turns} tight turns, with {deaths:?} deaths");
    assert!(turns > 1000, "only {turns} tight turns");
    assert_eq!(deaths, [0; 7], "in {turns} tight turns");
}

#[test]
fn with_the_next_piece_unseen_it_leaves_room_for_the_most_types() {
    let (mut turns, mut gambles) = (0, 0);
    tight_turns(0, |player| {
        let escapes = |placement: Placement| {
            let mut after = player.clone();
            let top_out = after.play(placement).unwrap().top_out;
            let blocked = |&dealt: &Piece| {
                let mut next = after.position().clone();
                next.queue = Queue::from_slice(&[dealt]).unwrap();
                next.is_blocked_out()
            };
            match top_out {
                Some(TopOut::LockOut | TopOut::GarbageOut) => 0,
                _ => 7 - Piece::ALL.into_iter().filter(blocked).count(),
            }
        };
        let most = player.position().moves().map(escapes).max().unwrap();
        let best = search(&Bot::default(), player.position(), 8, Budget::work(300));
        assert_eq!(escapes(best), most, "{:?}", player.position());
        (turns, gambles) = (turns + 1, gambles + u32::from(most < 7));
    });
    assert!(turns > 300 && gambles > 10, "{gambles} gambles in {turns} turns");
}

#[test]
fn it_clears_a_row_rather_than_let_garbage_push_a_tower_out() {
    let mut tower = position(&format!("######..##{}", "/#.........".repeat(37)), "OTI");
    tower.incoming = 3;
    let mut bot = Bot::default();
    bot.theta.set(Weight::Clear1, -5000).unwrap();
    let best = search(&bot, &tower, 96, Preset::Handheld.budget());
    assert_eq!(tower.play(best).unwrap().lines, 1);
}

#[test]
fn it_gives_up_a_good_line_whose_first_move_blocks_the_spawn() {
    let board = "#.########/#.########/########.#/########.#/########.#/########.#/########.#/\
                 #..###..../#..##...../...##...../...#......";
    let mut tight = position(board, "OIJOSL");
    (tight.hold, tight.combo, tight.incoming) = (Some(Piece::Z), 1, 12);
    let best = search(&Bot::default(), &tight, Preset::Desktop.width(), Preset::Desktop.budget());
    let lines = tight.play(best).unwrap().lines;
    let rising = if lines == 0 { 12 } else { 0 };
    tight.board =
        Board::from_fn(|x, y| if y < rising { x > 0 } else { tight.board.is_solid(x, y - rising) });
    assert!(!tight.is_blocked_out(), "{best:?}");
}
