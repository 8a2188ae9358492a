//! What tells the rule sets apart, with the figures of their sources.

use pocketply_core::Budget;
use pocketply_core::stacker::movegen::Key;
use pocketply_core::stacker::rules::{Drops, Spin, Step};
use pocketply_core::stacker::search::HandheldStorage;
use pocketply_core::stacker::session::{Input, Seat, TopOut, Versus};
use pocketply_core::stacker::{Bot, Piece, Placement, Player, Position, Rules, Session};
use proptest::prelude::*;

use crate::common::{any_position, any_rules, position, seeded};

const ALL: [Rules; 3] = [Rules::GUIDELINE, Rules::TETRIO, Rules::JSTRIS];
const WELL: &str = "#########./#########./#########./#########./#.........";

fn under(rules: Rules, board: &str, queue: &str) -> Position {
    let mut position = position(board, queue);
    position.rules = rules;
    position
}

fn named(position: &Position, text: &str) -> Option<Placement> {
    position.moves().find(|placement| placement.to_string() == text)
}

fn play(player: &mut Player, text: &str) -> pocketply_core::stacker::session::Turn {
    player.play(named(player.position(), text).expect(text)).unwrap()
}

#[test]
fn each_pays_its_own_attack() {
    let attacks = |board: &str, queue, text, combo| {
        ALL.map(|rules| {
            let mut position = under(rules, board, queue);
            (position.combo, position.back_to_back) = (combo, true);
            position.play(named(&position, text).unwrap()).unwrap().attack
        })
    };
    assert_eq!(attacks(WELL, "I", "9,19,29,39:n", 0), [5, 5, 5]);
    assert_eq!(attacks(WELL, "I", "9,19,29,39:n", 4), [7, 10, 6]);
    assert_eq!(attacks("######....", "I", "6,7,8,9:n", 2), [10, 6, 11]);
    assert_eq!(attacks(".#########", "T", "0,10,11,20:m", 0), [1, 1, 0]);
}

#[test]
fn only_all_spins_count_a_wedged_s() {
    let spins = ALL.map(|rules| {
        let position = under(rules, "###..#####/####..####", "S");
        ["3,4,14,15:n", "3,4,14,15:m"].map(|text| named(&position, text).is_some())
    });
    assert_eq!(spins, [[true, false], [false, true], [true, false]]);
}

#[test]
fn a_broken_chain_surges_in_three_packets() {
    let mut start = under(Rules::TETRIO, "######..../#.........", "I");
    (start.back_to_back, start.charge) = (true, 8);
    let mut player = Player::from_position(start, 1, 5);
    let turn = play(&mut player, "6,7,8,9:n");
    assert_eq!((Vec::from_iter(turn.packets.iter()), turn.lock.surge), (vec![3, 3, 2], 8));
    assert!(!player.position().back_to_back);
}

#[test]
fn a_capped_packet_keeps_its_hole_and_digging_it_pays() {
    let mut player = Player::from_position(under(Rules::TETRIO, "-", "OOI"), 1, 5);
    player.receive(11);
    let hole =
        |player: &Player, y| (0..10).find(|&x| !player.position().board.is_solid(x, y)).unwrap();
    assert_eq!((play(&mut player, "0,1,10,11:n").risen, player.position().incoming), (8, 3));
    assert_eq!(play(&mut player, "100,101,110,111:n").risen, 3);
    let x = hole(&player, 0);
    assert!(x > 1 && (0..11).all(|y| hole(&player, y) == x));
    let turn = play(&mut player, &format!("{x},{},{},{}:n", x + 10, x + 20, x + 30));
    assert_eq!((turn.lock.attack, player.position().garbage_rows), (5, 7));
}

#[test]
fn garbage_may_rise_during_a_combo() {
    let risen = [false, true].map(|rises_in_combo| {
        let mut start = under(Rules::GUIDELINE, "######..../#.........", "I");
        (start.rules.rises_in_combo, start.incoming) = (rises_in_combo, 3);
        play(&mut Player::from_position(start, 1, 5), "6,7,8,9:n").risen
    });
    assert_eq!(risen, [0, 3]);
}

#[test]
fn attacks_that_cross_cancel_only_in_tetrio() {
    let pending = ALL.map(|rules| {
        let mut charged = under(rules, WELL, "I");
        charged.back_to_back = true;
        let quad = named(&charged, "9,19,29,39:n").unwrap();
        let mut versus = Versus::between(
            [charged, under(rules, WELL, "I")].map(|it| Player::from_position(it, 1, 5)),
        );
        versus.play([quad; 2]).unwrap();
        Seat::ALL.map(|seat| versus.player(seat).position().incoming)
    });
    assert_eq!(pending, [[4, 5], [0, 1], [4, 5]]);
}

#[test]
fn each_tops_out_in_its_own_way() {
    let top_out = |rules, tower: &str, rows, combo| {
        let mut start = under(rules, &vec![tower; rows].join("/"), "IO");
        start.combo = combo;
        Player::from_position(start, 1, 1).top_out()
    };
    let blocked = Some(TopOut::BlockOut);
    // The tower is in the way of the I, but not of the O that hold would give.
    assert_eq!(ALL.map(|rules| top_out(rules, "...#......", 21, 0)), [None, None, blocked]);
    assert_eq!(ALL.map(|rules| top_out(rules, "....#.....", 22, 0)), [blocked; 3]);
    assert_eq!(ALL.map(|rules| top_out(rules, "....#.....", 22, 1)), [blocked, None, blocked]);
    let locks = ALL.map(|rules| {
        let start = under(rules, &["#####....."; 20].join("/"), "OO");
        let high = start.moves().find(|placement| placement.locks_out());
        high.map(|high| Player::from_position(start, 1, 1).play(high).unwrap().top_out)
    });
    assert_eq!(locks, [Some(TopOut::LockOut), None, Some(TopOut::LockOut)].map(Some));
}

#[test]
fn limits_take_away_tucks_and_the_hold() {
    // An O fits under the low roof on the floor, and under the high one only on its way down.
    let board = "........../........../##......../.......###/.........#/.........#/.......###";
    let allowed = [Drops::Any, Drops::Floor, Drops::Hard].map(|drops| {
        let mut position = under(Rules::GUIDELINE, board, "OI");
        (position.rules.drops, position.rules.hold) = (drops, false);
        assert!(position.playable().eq([Piece::O]));
        ["4,5,14,15:n", "0,1,10,11:n", "47,48,57,58:n"].map(|text| named(&position, text).is_some())
    });
    assert_eq!(allowed, [[true; 3], [true, true, false], [true, false, false]]);
}

#[test]
fn keys_go_to_the_wall_and_the_floor_in_one_press() {
    let keys = |rules, board, queue, text| {
        let position = under(rules, board, queue);
        position.keys(named(&position, text).unwrap()).unwrap().to_vec()
    };
    assert_eq!(keys(Rules::GUIDELINE, "-", "O", "8,9,18,19:n"), [Key::RightWall, Key::HardDrop]);
    assert_eq!(
        keys(Rules::JSTRIS, "-", "T", "4,13,14,15:n"),
        [Key::Step(Step::HalfTurn), Key::HardDrop]
    );
    let tuck = keys(Rules::GUIDELINE, "........../........../##........", "O", "0,1,10,11:n");
    assert_eq!(tuck, [Key::SoftDrop, Key::LeftWall, Key::HardDrop]);
}

#[test]
fn no_perfect_clear_is_planned_on_top_of_garbage() {
    let status = |incoming| {
        let mut position = position("######..../######....", "OO");
        (position.incoming, position.rules.hold) = (incoming, false);
        let mut memory = Box::new(HandheldStorage::new());
        let first = named(&position, "6,7,16,17:n").unwrap();
        Bot::default().judge(&position, first, memory.storage(), Budget::unlimited()).status
    };
    assert!(status(0) > 3_000 && status(1) < 1_000, "{} {}", status(0), status(1));
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn every_move_has_keys_that_the_rules_allow(mut position in any_position(22), rules in any_rules()) {
        position.rules = rules;
        for placement in position.moves().step_by(3) {
            let keys = position.keys(placement).unwrap();
            let mut piece = position.spawn(placement.piece()).unwrap();
            for &key in keys.iter().filter(|key| !matches!(key, Key::Hold | Key::HardDrop)) {
                prop_assert!(key != Key::Step(Step::Down) || rules.drops == Drops::Any);
                prop_assert!(key != Key::SoftDrop || rules.drops != Drops::Hard);
                piece = piece.press(&position.board, key).unwrap();
            }
            prop_assert_eq!(piece.landing(&position.board), placement);
            prop_assert!(placement.spin() == Spin::None || placement.piece() == Piece::T || rules.all_spins);
        }
    }

    #[test]
    fn the_bot_ranks_only_legal_moves_under_any_rules(
        mut position in any_position(30), rules in any_rules(), charge: u32, garbage_rows: u8,
    ) {
        (position.rules, position.charge, position.garbage_rows) = (rules, charge, garbage_rows);
        let (mut bot, mut memory) = (Bot::under(&rules), Box::new(HandheldStorage::new()));
        bot.settings.ranks_moves = true;
        let plan = bot.decide(&position, memory.storage(), Budget::work(600));
        prop_assert_eq!(plan.best().is_some(), position.moves().next().is_some());
        for placement in plan.moves() {
            prop_assert!(position.clone().play(placement).is_ok());
            let judged = bot.judge(&position, placement, memory.storage(), Budget::work(200));
            prop_assert_eq!(judged.best(), Some(placement));
        }
    }

    #[test]
    fn a_saved_game_goes_on_under_its_rules(rules in any_rules(), seed: u64, keys in prop::collection::vec(0..5usize, 0..40)) {
        let inputs = [Key::HardDrop, Key::LeftWall, Key::Step(Step::HalfTurn), Key::Hold].map(Input::Tap);
        let mut session = Session::new(Some(Player::under(rules, seed)), None);
        for key in keys {
            let mut restored = Session::restore(&session.save()).unwrap();
            for session in [&mut session, &mut restored] {
                session.press(inputs.get(key).copied().unwrap_or(Input::Garbage(3)), &mut drop);
            }
            prop_assert_eq!(restored.save(), session.save());
            prop_assert_eq!(restored.person().unwrap().player().position().rules, rules);
        }
    }
}
