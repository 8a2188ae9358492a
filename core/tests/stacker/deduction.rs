//! Bag deduction.

use crate::common::position;
use pocketply_core::Budget;
use pocketply_core::random::SplitMix64;
use pocketply_core::stacker::{movegen::*, rules::*, search::*};
use rand_core::RngCore;

#[test]
fn a_wrong_deduction_rebuilds_the_picture() {
    let mut tracker = BagTracker::new();
    tracker.start_game(&position("-", "TIOLJS"));
    assert_eq!(tracker.deduced(), Some(Piece::Z));
    let mut observe = |hold, queue: &str, moved| {
        let mut position = position("-", queue);
        position.hold = Some(hold);
        tracker.observe(&position, moved);
        tracker.deduced()
    };
    use Piece::{J, L, T};
    for (hold, queue) in [(T, "OLJSZZ"), (T, "LJSZZS"), (L, "JSZZSI"), (L, "SZZSIO"), (L, "ZZSIOL")]
    {
        assert_eq!(observe(hold, queue, true), None, "{queue}");
    }
    assert_eq!(observe(L, "ZSIOLT", true), Some(J));
    assert_eq!(observe(L, "ZSIOLT", false), Some(J), "asking again changes nothing");
    assert_eq!(observe(L, "SIOLTS", true), None);
}

#[test]
fn a_queue_or_hold_that_does_not_follow_is_not_trusted() {
    let mut tracker = BagTracker::new();
    tracker.start_game(&position("-", "TIOLJ"));
    let after = |mut tracker: BagTracker, position: &Position| {
        tracker.observe(position, true);
        tracker.deduced()
    };
    assert_eq!(after(tracker.clone(), &position("-", "IOLJS")), Some(Piece::Z));
    assert_eq!(after(tracker.clone(), &position("-", "OILJS")), None);
    let mut strange_hold = position("-", "OLJS");
    strange_hold.hold = Some(Piece::Z);
    assert_eq!(after(tracker, &strange_hold), None);
}

/// Joins a game after `start` pieces and holds at random. Returns the moves at which it deduced.
fn follow(seed: u64, start: usize, previews: usize, anchored: bool) -> Vec<usize> {
    let (mut bag, mut luck) = (Bag::new(SplitMix64::new(seed)), SplitMix64::new(!seed));
    let pieces: Vec<_> = (0..140).map(|_| bag.deal()).collect();
    let (mut tracker, mut active, mut hold) = (BagTracker::new(), start, None);
    let mut deduced_at = Vec::new();
    for turn in 0..100 {
        let end = active + previews + 1;
        let mut position =
            Position::new(Board::EMPTY, Queue::from_slice(&pieces[active..end]).unwrap());
        position.hold = hold;
        if turn == 0 && anchored {
            tracker
                .anchor(&position, pieces[end..end.next_multiple_of(7)].iter().copied().collect());
        }
        tracker.observe(&position, turn > 0);
        if let Some(piece) = tracker.deduced() {
            assert_eq!(
                (piece, end % 7),
                (pieces[end], 6),
                "seed {seed}, start {start}, turn {turn}"
            );
            deduced_at.push(turn);
        } else {
            assert!(
                !anchored || end % 7 != 6 || previews == 0,
                "an anchored tracker misses nothing"
            );
        }
        if luck.next_u32() % 4 == 0 {
            active += usize::from(hold.replace(pieces[active]).is_none());
        }
        active += 1;
    }
    deduced_at
}

#[test]
fn it_is_never_wrong_on_true_bags_from_any_starting_point() {
    for previews in [0, 1, 2, 5, 6, 13] {
        let (mut games, mut deductions) = (0, 0);
        for (seed, start) in (0..30).flat_map(|seed| (0..14).map(move |start| (seed, start))) {
            follow(seed, start, previews, true);
            let deduced_at = follow(seed, start, previews, false);
            assert!(deduced_at.iter().all(|&turn| turn >= 3), "trusted before three moves");
            (games, deductions) = (games + 1, deductions + deduced_at.len());
        }
        // One move in seven has a piece to deduce.
        assert!(deductions > 12 * games, "{previews} previews: {deductions} in {games} games");
    }
}

/// 2,000 pieces from a dealer that is no bag of seven.
fn deal(dealer: &str, seed: u64) -> Vec<Piece> {
    let (mut luck, mut pieces) = (SplitMix64::new(seed), Vec::new());
    let mut below = |limit: usize| luck.next_u32() as usize % limit;
    while pieces.len() < 2000 {
        let rolls = [(); 6].map(|()| Piece::ALL[below(7)]);
        let is_fresh = |roll: &Piece| !pieces.iter().rev().take(4).any(|piece| piece == roll);
        let mut bag = match dealer {
            "tgm" => vec![rolls.into_iter().find(is_fresh).unwrap_or(rolls[5])],
            "bag14" => Piece::ALL.repeat(2),
            "bag8" => [&Piece::ALL[..], &rolls[..1]].concat(),
            _ => vec![rolls[0]],
        };
        while !bag.is_empty() {
            pieces.push(bag.swap_remove(below(bag.len())));
        }
    }
    pieces
}

/// Whether each deduction was right, as `pieces` go by with no hold.
fn verdicts(tracker: &mut BagTracker, pieces: &[Piece], previews: usize) -> Vec<bool> {
    let verdict = |window: &[Piece]| {
        let (&next, queue) = window.split_last().unwrap();
        tracker.observe(&Position::new(Board::EMPTY, Queue::from_slice(queue).unwrap()), true);
        tracker.deduced().map(|piece| piece == next)
    };
    pieces.windows(previews + 2).filter_map(verdict).collect()
}

fn bags(seed: u64, count: usize) -> Vec<Piece> {
    let mut bag = Bag::new(SplitMix64::new(seed));
    (0..7 * count).map(|_| bag.deal()).collect()
}

#[test]
fn it_gives_up_on_every_dealer_that_is_no_bag() {
    for dealer in ["tgm", "uniform", "bag14", "bag8"] {
        for (seed, previews) in (0..40).flat_map(|seed| [0, 1, 5, 13].map(|n| (seed, n))) {
            let (mut tracker, pieces) = (BagTracker::new(), deal(dealer, seed));
            // Losing track, as between games, must not restore its faith.
            let games = pieces.chunks(100).flat_map(|game| {
                tracker.lose_track();
                verdicts(&mut tracker, game, previews)
            });
            let wrong = games.filter(|right| !right).count();
            assert!(wrong <= 2, "{dealer}, seed {seed}, {previews} previews: {wrong} wrong");
        }
    }
}

#[test]
fn one_slip_is_forgiven_at_once_and_another_dealer_after_twelve_bags() {
    let mut slipped = bags(1, 10);
    slipped.remove(68);
    slipped.extend(bags(2, 10));
    let right = verdicts(&mut BagTracker::new(), &slipped, 5).into_iter().filter(|&right| right);
    assert!(right.count() >= 14);

    let mut tracker = BagTracker::new();
    verdicts(&mut tracker, &deal("tgm", 1), 5);
    assert_eq!(verdicts(&mut tracker.clone(), &bags(3, 12), 5), []);
    assert_eq!(verdicts(&mut tracker.clone(), &bags(3, 20), 5), [true; 8]);
    tracker.start_game(&position("-", "TIOLJS"));
    assert_eq!(tracker.deduced(), Some(Piece::Z), "a declared bag is believed");
}

fn knowing(position: &Position, next: Piece, deduction: bool) -> Bot {
    let mut bot = Bot::default();
    (bot.settings.deduction, bot.settings.whole_line) = (deduction, true);
    bot.bag.anchor(position, PieceSet::EMPTY.with(next));
    bot
}

#[test]
fn it_deepens_the_beam_by_one_if_switched_on_and_for_this_position() {
    let (seen, other) = (position("-", "TIOLJS"), position("-", "ITOLJS"));
    let mut memory = Box::new(HandheldStorage::new());
    let mut search = |position, deduction| {
        let plan = knowing(&seen, Piece::Z, deduction).decide(
            position,
            memory.storage(),
            Budget::work(3000),
        );
        (plan.depth(), plan.deduced)
    };
    assert_eq!(search(&seen, true), (7, Some(Piece::Z)));
    assert_eq!(search(&seen, false), (6, None));
    assert_eq!(search(&other, true), (6, None));
    const { assert!(Settings::LIVE.deduction && !Settings::BATTLE.deduction) };
}

#[test]
fn a_line_that_dies_to_the_deduced_piece_stops_being_chosen() {
    let survives = |position: &Position, placement, next| {
        let mut after = position.clone();
        after.play(placement).unwrap();
        Placements::of(&after.board, next).any(|reply| !reply.locks_out())
    };
    let (mut luck, mut memory) = (SplitMix64::new(5), Box::new(HandheldStorage::new()));
    let mut saved = 0;
    for game in 0..5000 {
        let heights = [(); 10].map(|()| 17 + (luck.next_u32() % 5) as i32);
        let board = Board::from_fn(|x, y| y < heights[x as usize] && x != y % 10);
        let (active, next) = (Piece::ALL[game % 7], Piece::ALL[game / 7 % 7]);
        let position = Position::new(board, Queue::from_slice(&[active]).unwrap());
        let mut choose = |deduction| {
            knowing(&position, next, deduction)
                .decide(&position, memory.storage(), Budget::unlimited())
                .best()
        };
        if position.moves().any(|safe| !safe.locks_out() && survives(&position, safe, next)) {
            assert!(survives(&position, choose(true).unwrap(), next), "{position:?} then {next}");
            saved += u32::from(!survives(&position, choose(false).unwrap(), next));
        }
    }
    assert!(saved >= 20, "only {saved} plain choices died");
}
