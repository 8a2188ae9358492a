//! The stacker's rules: movement, attack, garbage, top-outs and text forms.

use std::collections::{BTreeSet, HashSet};

use crate::common::*;
use pocketply_core::stacker::{movegen::*, rules::*, search::*, session::*};
use proptest::prelude::*;

const STEPS: [Step; 5] =
    [Step::Left, Step::Right, Step::Down, Step::Clockwise, Step::Anticlockwise];

fn find(position: &Position, text: &str) -> Placement {
    position.moves().find(|placement| placement.to_string() == text).expect(text)
}

fn lowest(player: &Player) -> Placement {
    player.position().moves().min_by_key(|placement| placement.y()).unwrap()
}

fn cell_count(board: &Board) -> u32 {
    board.to_string().matches('#').count() as u32
}

#[test]
fn a_seed_deals_its_known_pieces_and_holes() {
    let seed = seed_pair(1, 0)[0];
    assert_eq!(Player::with_previews(seed, 13).position().queue.to_string(), "STIZLJOLSOTIZJ");
    assert_eq!(Player::new(seed).bag_remaining().iter().collect::<Vec<_>>(), [Piece::O]);

    let mut player = Player::new(seed);
    (0..6).for_each(|_| player.receive(1));
    assert_eq!(player.play(lowest(&player)).unwrap().risen, 6);
    let hole = |y| (0..10).find(|&x| !player.position().board.is_solid(x, y)).unwrap();
    assert_eq!([5, 4, 3, 2, 1, 0].map(hole), [5, 3, 7, 9, 1, 8]);
}

#[test]
fn seed_pairs_are_successive_outputs() {
    use rand_core::RngCore;
    let mut stream = pocketply_core::random::SplitMix64::new(9);
    for game in 0..5 {
        assert_eq!(seed_pair(9, game), [stream.next_u64(), stream.next_u64()]);
    }
}

#[test]
fn clears_attack_by_the_table() {
    let well = |rows| format!("{}/#.........", vec!["#########."; rows].join("/"));
    let double = "####.#####/###...####/####......";
    let triple = "####.#####/###..#####/####.#####/.....#####/....######";
    let cases = [
        (well(1), "I", "9,19,29,39:n", 0),
        (well(2), "I", "9,19,29,39:n", 1),
        (well(3), "I", "9,19,29,39:n", 2),
        (well(4), "I", "9,19,29,39:n", 4),
        (".#########".into(), "T", "0,10,11,20:m", 0),
        ("####.####./###...####/####......".into(), "T", "4,13,14,15:f", 2),
        (double.into(), "T", "4,13,14,15:f", 4),
        (triple.into(), "T", "4,13,14,24:f", 6),
    ];
    for (board, piece, cells, attack) in cases {
        let hard = attack == 4 || !cells.ends_with('n');
        for (combo, flag, bonus) in
            [(0, false, 0), (1, true, 0), (2, true, 1), (10, false, 4), (99, false, 5)]
        {
            let mut position = position(&board, piece);
            (position.combo, position.back_to_back) = (combo, flag);
            let lock = position.play(find(&position, cells)).unwrap();
            assert_eq!(lock.attack, attack + bonus + u32::from(hard && flag), "{board} {combo}");
            assert_eq!((position.combo, position.back_to_back), (combo + 1, hard));
        }
    }
}

#[test]
fn a_perfect_clear_attacks_for_ten_and_a_dry_move_keeps_the_flag() {
    let mut position = position("....######", "IO");
    (position.combo, position.back_to_back) = (5, true);
    let lock = position.play(find(&position, "0,1,2,3:n")).unwrap();
    assert!(lock.perfect_clear && lock.attack == 10 && !position.back_to_back);
    position.back_to_back = true;
    assert_eq!(position.play(find(&position, "0,1,10,11:n")).unwrap().attack, 0);
    assert_eq!((position.combo, position.back_to_back), (0, true));
}

#[test]
fn hold_is_implicit_and_the_first_takes_two_pieces() {
    let mut position = position("-", "TOIL");
    assert!(position.play(find(&position, "0,1,10,11:n")).unwrap().used_hold);
    assert_eq!((position.hold, position.queue.to_string()), (Some(Piece::T), "IL".into()));
    position.play(find(&position, "4,5,6,15:n")).unwrap();
    assert_eq!((position.hold, position.queue.to_string()), (Some(Piece::I), "L".into()));
}

#[test]
fn an_illegal_move_names_its_cause_and_changes_nothing() {
    let mut position = position("-", "TO");
    let before = position.clone();
    let at = |piece, y, spin| Placement::new(piece, Facing::North, 4, y, spin).unwrap();
    assert_eq!(position.play(at(Piece::I, 0, Spin::None)), Err(IllegalMove::NotPlayable(Piece::I)));
    for placement in [at(Piece::T, 1, Spin::None), at(Piece::T, 0, Spin::Full)] {
        assert_eq!(position.play(placement), Err(IllegalMove::Unreachable(placement)));
    }
    assert_eq!(position, before);
    assert_eq!(Placement::new(Piece::L, Facing::North, 4, 0, Spin::Full), None);
    assert_eq!(Placement::new(Piece::L, Facing::North, i32::MAX, i32::MIN, Spin::None), None);
}

#[test]
fn a_person_holds_once_a_turn_even_without_previews() {
    for previews in [0, 5] {
        let dealt = Player::with_previews(3, 9).position().queue;
        let mut player = Player::with_previews(3, previews);
        let falling = player.hold().unwrap();
        assert_eq!((falling.piece(), player.position().hold), (dealt[1], Some(dealt[0])));
        assert!(player.hold().is_none() && !player.can_hold());
        let held = Placements::of(&Board::EMPTY, dealt[0]).next().unwrap();
        assert_eq!(player.play(held), Err(IllegalMove::NotPlayable(dealt[0])));
        assert!(player.play(falling.landing(&Board::EMPTY)).unwrap().lock.used_hold);
        assert_eq!(*player.position().queue, dealt[2..3 + previews]);
        assert!(player.can_hold());
    }
}

#[test]
fn each_top_out_ends_the_game() {
    let after_garbage = |rows| {
        let mut player = Player::new(1);
        player.receive(rows);
        player.play(lowest(&player)).unwrap();
        player
    };
    assert_eq!(after_garbage(u32::MAX).top_out(), Some(TopOut::GarbageOut));
    assert_eq!(after_garbage(25).top_out(), Some(TopOut::BlockOut));
    let mut player = after_garbage(19);
    let high = player.position().moves().find(|placement| placement.locks_out()).unwrap();
    assert_eq!(player.play(high).unwrap().top_out, Some(TopOut::LockOut));
    assert_eq!(player.play(high), Err(IllegalMove::GameOver));
    assert!(player.spawn().is_none());
}

#[test]
fn hold_can_save_a_blocked_piece() {
    // Only an I reaches column 6.
    let board = Board::from_fn(|x, y| x == 6 && y <= 20);
    let blocked = |queue: &str| Position::new(board, queue.parse().unwrap()).is_blocked_out();
    assert!(blocked("II") && blocked("I") && !blocked("IO"));
}

#[test]
fn bad_text_names_its_cause() {
    let error = |text: &str| text.parse::<Board>().unwrap_err().to_string();
    assert_eq!(error("........../###"), "row 2 from the bottom has 3 cells, not 10");
    assert_eq!(error("....é....."), "row 1 from the bottom has 'é'; a cell is '#' or '.'");
    assert_eq!(error(&["#........."; 41].join("/")), "the board has more than 40 rows");
    assert_eq!("t, i\n".parse::<Queue>().unwrap().to_string(), "TI");
    assert_eq!("TQ".parse::<Queue>(), Err(ParseQueueError::Letter('Q')));
    assert_eq!("T".repeat(33).parse::<Queue>(), Err(ParseQueueError::TooLong));
    assert_eq!(perft(&Board::EMPTY, &[Piece::O; 13], Spins::Ignored), Err(QueueTooLong));
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn board_text_reads_back_and_no_text_panics(board in any_board(40), text in "[-#./_ TxQé]{0,40}") {
        prop_assert_eq!(board.to_string().parse(), Ok(board));
        if let Ok(read) = text.parse::<Board>() {
            prop_assert_eq!(read.to_string().parse(), Ok(read));
        }
        if let Ok(read) = text.parse::<Queue>() {
            prop_assert_eq!(read.to_string().parse(), Ok(read));
        }
    }

    #[test]
    fn a_falling_piece_reaches_just_what_the_generator_finds(board in any_board(22), piece in any_piece()) {
        let (mut seen, mut reached) = (HashSet::new(), BTreeSet::new());
        let mut open: Vec<_> = Falling::spawn(&board, piece).into_iter().collect();
        while let Some(at) = open.pop() {
            if seen.insert(at) {
                reached.insert(at.landing(&board));
                open.extend(STEPS.iter().filter_map(|&step| at.step(&board, step)));
            }
        }
        prop_assert!(Placements::of(&board, piece).eq(reached));
    }

    #[test]
    fn keys_make_their_placement(position in any_position(21), pick in any::<prop::sample::Index>()) {
        let moves: Vec<_> = position.moves().collect();
        let spins = moves.iter().filter(|placement| placement.spin() != Spin::None);
        for &placement in spins.chain(moves.get(pick.index(moves.len().max(1)))) {
            let keys = position.single_keys(placement).unwrap();
            prop_assert_eq!(keys[0] == Key::Hold, placement.piece() != position.queue[0]);
            prop_assert_eq!(keys.last(), Some(&Key::HardDrop));
            let mut falling = Falling::spawn(&position.board, placement.piece()).unwrap();
            for &key in keys.iter() {
                if let Key::Step(step) = key {
                    falling = falling.step(&position.board, step).unwrap();
                }
            }
            prop_assert_eq!(falling.landing(&position.board), placement);
        }
    }

    #[test]
    fn perft_counts_the_moves_played(board in any_board(24), first in any_piece(), second in any_piece()) {
        let position = Position::new(board, Queue::from_slice(&[first]).unwrap());
        let replies = position.moves().map(|placement| {
            let mut child = position.clone();
            child.play(placement).unwrap();
            Placements::of(&child.board, second).len() as u64
        });
        prop_assert_eq!(perft(&board, &[first, second], Spins::Counted), Ok(replies.sum()));
    }

    #[test]
    fn cells_and_garbage_are_conserved(seed: u64, packets in prop::collection::vec(0..40u32, 60)) {
        let mut player = Player::new(seed);
        let mut memory = FixedStorage::<4>::new();
        for rows in packets {
            player.receive(rows.saturating_sub(35));
            let before = player.position().clone();
            let plan = Bot::default().decide(&before, memory.storage(), pocketply_core::Budget::work(300));
            let turn = player.play(plan.best().unwrap()).unwrap();
            if turn.top_out.is_some() {
                break;
            }
            let (after, lock) = (player.position(), turn.lock);
            let cancelled = lock.attack.min(before.incoming);
            prop_assert_eq!(turn.sent, lock.attack - cancelled);
            prop_assert_eq!(turn.risen + after.incoming, before.incoming - cancelled);
            prop_assert_eq!(if lock.lines > 0 { turn.risen } else { after.incoming }, 0);
            prop_assert_eq!(player.packets().sum::<u32>(), after.incoming);
            let cells = cell_count(&before.board) + 4 + 9 * turn.risen - 10 * lock.lines;
            prop_assert_eq!(cell_count(&after.board), cells);
        }
    }
}
