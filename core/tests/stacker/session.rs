//! The stacker in real time: its timers, the bot's turns, and saving.

use std::time::Duration;

use crate::common::{any_position, position, seeded};
use pocketply_core::stacker::{movegen::*, rules::*, search::*, session::*};
use pocketply_core::{Budget, RestoreError};
use proptest::prelude::*;

const LEFT: Key = Key::Step(Step::Left);
const RIGHT: Key = Key::Step(Step::Right);
const DOWN: Key = Key::Step(Step::Down);
const TURN: Key = Key::Step(Step::Clockwise);
const DROP: Input = Input::Tap(Key::HardDrop);
const MS: Duration = Duration::from_millis(1);

fn game(person: bool, bot: bool) -> Session {
    Session::new(person.then(|| Player::new(1)), bot.then(|| Player::new(1)))
}

fn alone_from(board: &str, queue: &str) -> Session {
    Session::new(Some(Player::from_position(position(board, queue), 1, 5)), None)
}

fn press(session: &mut Session, inputs: &[Input]) {
    inputs.iter().for_each(|&input| session.press(input, &mut drop));
}

fn answer(session: &mut Session, request: Request) -> Placement {
    let mut bot = Bot::default();
    bot.bag = request.bag;
    let plan = bot.decide(&request.position, FixedStorage::<8>::new().storage(), Budget::work(600));
    let best = plan.best().unwrap();
    session.answer(request.ticket, best, &request.position.keys(best).unwrap());
    best
}

/// Lets time pass with every search answered at once. Returns each event and its millisecond.
fn run(session: &mut Session, millis: u32) -> Vec<(u32, Event)> {
    let mut events = Vec::new();
    for now in 1..=millis {
        while let Some(request) = session.request() {
            answer(session, request);
        }
        session.advance(1, &mut |event| events.push((now, event)));
    }
    events
}

fn steps(events: &[(u32, Event)], step: Step) -> Vec<u32> {
    let wanted = Event::Stepped { bot: false, step };
    events.iter().filter(|(_, event)| *event == wanted).map(|&(time, _)| time).collect()
}

fn locks(events: &[(u32, Event)]) -> Vec<u32> {
    let locks = events.iter().filter(|(_, event)| matches!(event, Event::Locked { .. }));
    locks.map(|&(time, _)| time).collect()
}

#[test]
fn each_level_falls_at_the_guidelines_speed_up_to_the_twentieth() {
    let mut session = game(true, false);
    press(&mut session, &[Input::Hints(true)]);
    let mut top = 0;
    while session.person().unwrap().player().totals().lines < 215 {
        let lines = session.person().unwrap().player().totals().lines;
        let level = session.level().unwrap();
        assert_eq!(u64::from(level), 20.min(1 + lines / 10));
        if level > top && session.person().unwrap().falling().is_some() {
            let row = 1000.0 * (0.8 - 0.007 * f64::from(level - 1)).powi(level as i32 - 1);
            let mut idle = session.clone();
            let fifth = steps(&run(&mut idle, 5_000), Step::Down)[4];
            assert_eq!(f64::from(fifth), (5.0 * row).ceil(), "level {level}");
            top = level;
        }
        let request = session.request().unwrap();
        let keys = request.position.keys(answer(&mut session, request.clone())).unwrap();
        keys.iter().for_each(|&key| press(&mut session, &[Input::Tap(key)]));
    }
    assert_eq!((top, game(true, true).level()), (20, None));
}

#[test]
fn fifteen_moves_restart_the_lock_delay_and_a_lower_row_gives_fifteen_more() {
    let mut session = alone_from("######....", "O");
    press(&mut session, &[Input::Tap(DOWN); 30]);
    for floor in [1, 0] {
        for key in [LEFT, RIGHT].repeat(8).into_iter().skip(floor).take(15) {
            assert_eq!(locks(&run(&mut session, 499)), []);
            press(&mut session, &[Input::Tap(key)]);
        }
        let mut spent = session.clone();
        run(&mut spent, 499);
        press(&mut spent, &[Input::Tap(LEFT)]);
        assert_eq!(locks(&run(&mut spent, 1)), [1]);
        press(&mut session, &[RIGHT, RIGHT, RIGHT, DOWN].map(Input::Tap));
    }
}

#[test]
fn a_held_key_repeats_the_later_of_two_wins_and_a_tap_does_not_repeat() {
    let mut session = alone_from("-", "O");
    press(&mut session, &[Input::KeyDown(LEFT)]);
    assert_eq!(steps(&run(&mut session, 300), Step::Left), [170, 210, 250]);
    press(&mut session, &[Input::KeyDown(RIGHT), Input::KeyDown(DOWN)]);
    let events = run(&mut session, 210);
    assert_eq!(steps(&events, Step::Right), [170, 210]);
    assert_eq!(steps(&events, Step::Down), [30, 60, 90, 120, 150, 180, 210]);
    press(&mut session, &[Input::Pause(true), Input::KeyUp(RIGHT), Input::KeyUp(DOWN), DROP]);
    assert_eq!(run(&mut session, 5_000), []);
    press(&mut session, &[Input::Pause(false)]);
    assert_eq!(run(&mut session, 200), [(170, Event::Stepped { bot: false, step: Step::Left })]);
    press(&mut session, &[Input::KeyUp(LEFT), Input::Tap(RIGHT)]);
    assert_eq!(run(&mut session, 500), []);
}

#[test]
fn full_rows_keep_their_places_until_their_time_is_up_or_a_key_is_pressed() {
    let mut session = alone_from("####..####/#.........", "OTIJLS");
    press(&mut session, &[DROP]);
    let sight = |session: &Session| {
        let well = session.person().unwrap();
        (well.clearing(), [0, 1].map(|y| well.tile(4, y)), well.previews()[0])
    };
    let o = Some(Tile::Piece(Piece::O));
    let mut quick = session.clone();
    run(&mut session, 219);
    assert_eq!(sight(&session), (Some((1, 219)), [None, o], Piece::T));
    run(&mut session, 1);
    press(&mut quick, &[Input::Tap(LEFT)]);
    assert_eq!([sight(&session), sight(&quick)], [(None, [o, None], Piece::I); 2]);
    assert_eq!(run(&mut session, 1_080).last(), Some(&(1_080, Event::Faded { bot: false })));
}

#[test]
fn a_hint_is_for_one_turn_and_a_hold_may_rule_it_out() {
    let mut session = alone_from("-", "OTIJLS");
    assert_eq!(session.request(), None);
    press(&mut session, &[Input::Hints(true)]);
    let stale = session.request().unwrap();
    press(&mut session, &[DROP]);
    let request = session.request().unwrap();
    let best = request.position.moves().next().unwrap();
    let floating = Placement::new(Piece::T, Facing::North, 4, 9, Spin::None).unwrap();
    session.answer(stale.ticket, best, &[]);
    session.answer(request.ticket, floating, &[]);
    assert_eq!(session.request().as_ref(), Some(&request));
    session.answer(request.ticket, best, &[]);
    assert_eq!((session.request(), session.person().unwrap().target()), (None, Some(best)));
    press(&mut session, &[Input::Tap(Key::Hold)]);
    assert_eq!(session.person().unwrap().target(), None);
}

#[test]
fn the_bot_keeps_an_odd_pace_and_does_not_make_up_for_a_long_search() {
    let mut session = game(false, true);
    press(&mut session, &[Input::Pace(Duration::from_micros(33_400))]);
    assert_eq!(locks(&run(&mut session, 1_670)).len(), 50);
    session.advance(10_000, &mut drop);
    assert_eq!(locks(&run(&mut session, 100)), [17, 51, 84]);
}

#[test]
fn the_bot_searches_the_next_move_while_it_shows_one_and_hears_of_garbage_after_that() {
    let mut session = game(false, true);
    press(&mut session, &[Input::Garbage(2)]);
    run(&mut session, 500);
    let ahead = session.request().unwrap();
    press(&mut session, &[Input::Garbage(3)]);
    session.advance(500, &mut drop);
    let well = session.bot().unwrap();
    assert_eq!((well.player().position(), well.incoming()), (&ahead.position, 5));
    assert_eq!((ahead.position.incoming, session.request()), (2, Some(ahead)));
}

#[test]
fn one_move_plays_one_piece_to_its_end() {
    let mut session = game(false, true);
    for _ in 0..12 {
        press(&mut session, &[Input::OneMove, Input::OneMove]);
        assert_eq!(locks(&run(&mut session, 3_000)), [501]);
        assert!(session.is_paused() && session.bot().unwrap().falling().is_some());
    }
    assert!(session.bot().unwrap().player().totals().lines > 0);
}

#[test]
fn attacks_cross_in_both_directions() {
    let quad = || Player::from_position(position(&["#########."; 5].join("/"), "I"), 1, 0);
    let mut session = Session::new(Some(quad()), Some(Player::new(1)));
    press(&mut session, &[TURN, RIGHT, RIGHT, RIGHT, RIGHT, Key::HardDrop].map(Input::Tap));
    assert!(session.wells().map(Well::incoming).eq([0, 4]));
    let mut session = Session::new(Some(Player::new(1)), Some(quad()));
    run(&mut session, 1_000);
    assert!(session.wells().map(Well::incoming).eq([4, 0]));
}

/// Users keep saves, so these bytes must always give this game.
#[test]
fn the_first_layout_stays_as_it_is() {
    let stored = include_bytes!("session.v1");
    let restored = Session::restore(stored).unwrap();
    assert_eq!(Session::restore(&restored.save()).unwrap().save(), restored.save());
    assert!(restored.wells().all(|well| well.player().position().rules == Rules::GUIDELINE));
    let queues = restored.wells().map(|well| well.player().position().queue.to_string());
    assert!(queues.eq(["JOTZII", "TTLJOZ"]));
    assert!(restored.wells().map(|well| well.player().totals().pieces).eq([1, 7]));
    assert_eq!(Session::restore(b"a text").unwrap_err(), RestoreError::Foreign);
    assert_eq!(
        Session::restore(&resealed(stored, &[(4, 4)])).unwrap_err(),
        RestoreError::Version(4)
    );
}

/// `bytes` with some changed, and a checksum that vouches for that.
fn resealed(bytes: &[u8], changes: &[(usize, u8)]) -> Vec<u8> {
    let mut body = bytes[..bytes.len() - 4].to_vec();
    changes.iter().for_each(|&(at, byte)| body[at % (bytes.len() - 4)] = byte);
    let sum = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&body);
    [body, sum.to_le_bytes().into()].concat()
}

#[derive(Clone, Debug)]
enum Act {
    Press(Input),
    Wait(u32),
    Answer,
}

fn any_acts() -> impl Strategy<Value = Vec<Act>> {
    let turn_back = Key::Step(Step::Anticlockwise);
    let key =
        || prop::sample::select(vec![LEFT, RIGHT, DOWN, TURN, turn_back, Key::Hold, Key::HardDrop]);
    let time =
        || prop_oneof![8 => (0..400u32).prop_map(|millis| millis * MS), 1 => Just(Duration::MAX)];
    let rare = prop_oneof![
        prop::bool::weighted(0.2).prop_map(Input::Pause),
        Just(Input::OneMove),
        any::<bool>().prop_map(Input::Hints),
        prop_oneof![9 => 0..5u32, 1 => Just(u32::MAX)].prop_map(Input::Garbage),
        time().prop_map(Input::Pace),
        time().prop_map(Input::Gravity),
        time().prop_map(Input::LockDelay),
        (time(), time()).prop_map(|(delay, period)| Input::Repeat(delay, period)),
        prop_oneof![any::<u8>().prop_map(Input::Level), (0..50u32).prop_map(Input::Goal)],
    ];
    let input = prop_oneof![
        key().prop_map(Input::Tap),
        key().prop_map(Input::KeyDown),
        key().prop_map(Input::KeyUp),
        rare
    ];
    let act =
        prop_oneof![input.prop_map(Act::Press), (0..900u32).prop_map(Act::Wait), Just(Act::Answer)];
    prop::collection::vec(act, 0..150)
}

fn any_session() -> impl Strategy<Value = Session> {
    let start =
        prop_oneof![3 => Just(Position::default()), 3 => any_position(10), 1 => any_position(40)];
    let player = (start, any::<u64>(), prop_oneof![Just(5), 0..40usize])
        .prop_map(|(position, seed, previews)| Player::from_position(position, seed, previews))
        .boxed();
    let seat = || prop::option::weighted(0.8, player.clone());
    (seat(), seat()).prop_map(|(person, bot)| Session::new(person, bot))
}

/// Does `act`, with its time in slices of at most `slice`.
fn apply(session: &mut Session, act: &Act, slice: u32) -> Vec<Event> {
    let mut events = Vec::new();
    let note = &mut |event| events.push(event);
    match *act {
        Act::Press(input) => session.press(input, note),
        Act::Wait(millis) => (0..millis)
            .step_by(slice as usize)
            .for_each(|gone| session.advance(slice.min(millis - gone), note)),
        Act::Answer => {
            session.request().into_iter().for_each(|request| _ = answer(session, request))
        }
    }
    events
}

/// All that a screen reads.
fn look(session: &Session) -> String {
    let well = |well: &Well| {
        let tiles = Board::from_fn(|x, y| well.tile(x, y).is_some());
        let piece = (well.ghost(), well.target(), well.previews(), well.deduced());
        format!("{tiles} {piece:?} {} {:?}", well.incoming(), well.recent_clear())
    };
    format!("{:?} {:?}", session.level(), session.wells().map(well).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn neither_saving_at_every_moment_nor_slicing_time_changes_anything(
        mut plain in any_session(), acts in any_acts(), slice in 1..40u32,
    ) {
        let (mut saved, mut sliced) = (plain.clone(), plain.clone());
        for act in &acts {
            saved = Session::restore(&saved.save()).unwrap();
            let events = apply(&mut plain, act, 1_000);
            prop_assert_eq!(&apply(&mut saved, act, 1_000), &events);
            prop_assert_eq!(&apply(&mut sliced, act, slice), &events);
        }
        let [plain, saved, sliced] = [plain, saved, sliced].map(|it| format!("{it:?}"));
        prop_assert!(plain == saved && plain == sliced);
    }

    #[test]
    fn damage_is_refused_and_a_forgery_is_refused_or_plays_on(
        mut session in any_session(), acts in any_acts(), noise: Vec<u8>,
        forgeries in prop::collection::vec(prop::collection::vec((any::<usize>(), prop_oneof![0..8u8, any::<u8>()]), 1..3), 60),
    ) {
        let (before, after) = acts.split_at(acts.len() * 4 / 5);
        before.iter().for_each(|act| _ = apply(&mut session, act, 1_000));
        let bytes = session.save();
        prop_assert!(Session::restore(&noise).is_err());
        prop_assert!(Session::restore(&resealed(&[&bytes[..5], &noise, &[0; 4]].concat(), &[])).is_err());
        for changes in forgeries {
            let (at, mut damaged) = (changes[0].0 % bytes.len(), bytes.clone());
            damaged[at] ^= changes[0].1.max(1);
            prop_assert!(Session::restore(&damaged).is_err() && Session::restore(&bytes[..at]).is_err());
            let Ok(mut forged) = Session::restore(&resealed(&bytes, &changes)) else { continue };
            after.iter().for_each(|act| _ = apply(&mut forged, act, 1_000));
            prop_assert_eq!(Session::restore(&forged.save()).map(|it| look(&it)), Ok(look(&forged)));
        }
    }

    #[test]
    fn cells_keep_their_colours_and_the_bot_knows_the_bag(seed: u64, packets in prop::collection::vec(0..40u32, 60)) {
        let (mut session, mut tracker) = (Session::new(Some(Player::new(seed)), None), BagTracker::new());
        press(&mut session, &[Input::Hints(true)]);
        tracker.start_game(session.person().unwrap().player().position());
        for rows in packets {
            press(&mut session, &[Input::Garbage(rows.saturating_sub(35))]);
            let Some(request) = session.request() else { break };
            prop_assert_eq!([request.bag.deduced(), session.person().unwrap().deduced()], [tracker.deduced(); 2]);
            let (best, mut last) = (answer(&mut session, request.clone()), None);
            for &key in request.position.keys(best).unwrap().iter() {
                session.press(Input::Tap(key), &mut |event| last = Some(event));
            }
            let Some(Event::Locked { turn: Turn { lock, risen, top_out: None, .. }, .. }) = last else { break };
            session.advance(Well::CLEAR_MILLIS, &mut drop);
            let well = session.person().unwrap();
            tracker.observe(well.player().position(), true);
            prop_assert_eq!(Board::from_fn(|x, y| well.tile(x, y).is_some()), well.player().position().board);
            for (x, y) in best.cells().into_iter().filter(|&(_, y)| lock.cleared_rows >> y & 1 == 0) {
                let fallen = (lock.cleared_rows & ((1 << y) - 1)).count_ones() as i32;
                prop_assert_eq!(well.tile(x, y - fallen + risen as i32), Some(Tile::Piece(best.piece())));
            }
        }
    }
}

#[test]
fn the_fullest_session_fits_its_bytes() {
    let rows = [&["###....###"; 22][..], &["#########."; 18]].concat().join("/");
    let mut start = position(&rows, "");
    (start.combo, start.hold) = (u32::MAX, Some(Piece::T));
    for rule in Rule::ALL.iter().filter(|rule| !rule.name.starts_with("spawn")) {
        let other = u8::from(rule.get(&start.rules)[0] == 0);
        assert!(rule.set(&mut start.rules, &[other]) || rule.set(&mut start.rules, &[other + 1]));
    }
    let mut player = Player::from_position(start, u64::MAX, 31);
    (0..70).for_each(|_| player.receive(u32::MAX));
    let mut session = Session::new(Some(player.clone()), Some(player));
    let times = [Input::Pace, Input::Gravity, Input::LockDelay].map(|set| set(Duration::MAX));
    press(&mut session, &[&times[..], &[Input::Hints(true), Input::Garbage(u32::MAX)]].concat());
    for request in session.requests().into_iter().flatten() {
        session.answer(request.ticket, request.position.moves().next().unwrap(), &[TURN; 48]);
    }
    let bytes = session.save();
    assert!(bytes.len() > 1_000 && Session::restore(&bytes).is_ok(), "{}", bytes.len());
}
