//! The network, its file, and the search that asks it.

use pocketply_core::Budget;
use pocketply_core::stacker::learned::NetworkError;
use pocketply_core::stacker::rules::PieceSet;
use pocketply_core::stacker::search::HandheldStorage;
use pocketply_core::stacker::{Board, Bot, LearnedBot, Network, Player, Position, Rules};
use proptest::prelude::*;

const GUIDELINE: &[u8] = include_bytes!("../../models/stacker-guideline.network");

#[test]
fn the_shipped_file_is_sound_and_serves_only_its_own_rules() {
    assert_eq!(Network::parse(GUIDELINE).ok(), Network::under(&Rules::GUIDELINE));
    let mut other = Rules::GUIDELINE;
    other.rises_in_combo = true;
    assert_eq!(Network::under(&other), None);
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let changed = |at: usize| {
        let mut file = GUIDELINE.to_vec();
        file[at] ^= 2;
        Network::parse(&file).map(drop)
    };
    assert_eq!(changed(0), Err(NetworkError::NotANetwork));
    assert_eq!(changed(26), Err(NetworkError::Version(3)));
    for at in [28, 40, 61, 64, GUIDELINE.len() - 1] {
        assert_eq!(changed(at), Err(NetworkError::Damaged), "{at}");
    }
    for len in [26, 27, 63, GUIDELINE.len() - 1] {
        assert_eq!(Network::parse(&GUIDELINE[..len]), Err(NetworkError::Length(len)));
    }
}

#[test]
fn garbage_up_to_the_top_is_more_perilous_than_none() {
    let peril = |rows| {
        let board = Board::from_fn(|x, y| y < rows && x != 3 * y % 10);
        let position = Position::new(board, "TIOLJS".parse().unwrap());
        Network::guideline()
            .forecast(&Bot::default().prospect(&position, 6, PieceSet::EMPTY, 0))
            .peril
    };
    assert!(peril(17) > peril(0) + Network::DOOM / 8);
}

#[test]
fn it_attacks_more_than_the_weights_alone_for_the_same_work() {
    let mut memory = Box::new(HandheldStorage::new());
    let [alone, learned] = [None, Some(Network::guideline())].map(|network| {
        let (mut player, mut bot) = (Player::new(2_000_900), Bot::default());
        bot.settings.sees_garbage = true;
        for _ in 0..600 {
            bot.bag.anchor(player.position(), player.bag_remaining());
            let (position, storage, budget) =
                (player.position(), memory.storage(), Budget::work(3_000));
            let plan = match network {
                Some(network) => LearnedBot::new(&bot, network).decide(position, storage, budget),
                None => bot.decide(position, storage, budget),
            };
            assert!(plan.nodes <= 3_000);
            player.play(plan.best().unwrap()).unwrap();
        }
        player.totals().attack
    });
    assert!(learned > alone, "{learned} against {alone}");
}

proptest! {
    #![proptest_config(crate::common::seeded(24))]

    #[test]
    fn any_weights_and_any_position_give_a_legal_move(
        weights: [i16; 7],
        columns: [u32; 10],
        roof in 0..26i32,
        (combo, charge, incoming, garbage_rows) in any::<(u32, u32, u32, u8)>(),
        (price, work, rules) in (any::<u8>(), 0..3_000u64, 0..3usize),
    ) {
        let mut file = vec![0; Network::FILE_BYTES];
        let network = Network::write(&mut file, weights.into_iter().cycle(), price).unwrap();
        let board = Board::from_fn(|x, y| y < roof && columns[x as usize] >> y & 1 != 0);
        let mut position = Position::new(board, "ITOLJSZTIOLJSZTIOL".parse().unwrap());
        (position.combo, position.charge, position.back_to_back) = (combo >> (charge % 32), charge, true);
        (position.incoming, position.garbage_rows) = (incoming >> (combo % 32), garbage_rows);
        position.rules = *Rules::NAMED[rules].1;
        let mut memory = Box::new(HandheldStorage::new());
        let plan = LearnedBot::new(&Bot::default(), network).decide(&position, memory.storage(), Budget::work(work));
        prop_assert_eq!(plan.best().is_some_and(|best| position.check(best).is_ok()), position.moves().next().is_some());
    }
}
