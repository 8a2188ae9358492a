//! The stacker's bot in whole games.

use pocketply_core::Budget;
use pocketply_core::stacker::*;

#[test]
fn a_small_search_attacks_and_its_keys_make_its_moves() {
    let mut memory = Box::new(HandheldStorage::new());
    let (mut player, mut bot) = (Player::new(1), Bot::default());
    for turn in 0..300 {
        bot.bag.observe(player.position(), turn > 0);
        let plan = bot.search(player.position(), memory.storage(), Budget::work(5000));
        assert!(plan.nodes <= 5000);
        let best = plan.best().unwrap();
        let mut falling = player.spawn().unwrap();
        for &key in player.position().keys(best).unwrap().iter() {
            let board = player.position().board;
            match key {
                Key::Hold => falling = player.hold().unwrap(),
                Key::Step(step) => falling = falling.step(&board, step).unwrap(),
                _ => assert_eq!(player.play(falling.landing(&board)).unwrap().lock.placement, best),
            }
        }
    }
    let totals = player.totals();
    assert!(totals.pieces == 300 && totals.attack > 150, "{totals:?}");
}
