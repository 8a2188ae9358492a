//! The game on which the stacker's costs are measured.

use pocketply_core::stacker::{Bot, Placement, Player, Position};

/// Gives `decide` the first pieces of a solo game, and plays its moves.
pub fn stacker_game(mut decide: impl FnMut(&Bot, &Position) -> Option<Placement>) {
    let (mut player, mut bot) = (Player::new(1), Bot::default());
    bot.bag.start_game(player.position());
    for turn in 0..12 {
        bot.bag.observe(player.position(), turn > 0);
        let best = decide(&bot, player.position()).expect("the game has just begun");
        player.play(best).expect("the bot's move is legal");
    }
}
