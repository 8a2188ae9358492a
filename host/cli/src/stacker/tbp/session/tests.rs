use pocketply_core::stacker::search::Theta;
use pocketply_core::stacker::{Piece, Placement, Player, Settings};
use proptest::prelude::*;

use super::*;
use crate::stacker::engine::{Clock, Limit, SearchArgs};
use crate::stacker::tbp::Letter;

fn session() -> Session {
    let search = SearchArgs::default().or_limit(Limit { nodes: Some(1500), time: None });
    Session::new(
        Engine::new(&search.without_network(&Theta::DEFAULT, Settings::LIVE), Clock::Wall).unwrap(),
        Rules::GUIDELINE,
    )
}

fn letters(pieces: &str) -> Vec<char> {
    pieces.chars().collect()
}

impl Session {
    fn position(&self) -> Position {
        self.game.position().unwrap().clone()
    }

    fn read(&mut self, line: &str) -> Reply {
        self.hear(line, &|| false)
    }

    /// Sends a message that must cause no complaint.
    fn tell(&mut self, message: Value) -> Option<Value> {
        let reply = self.read(&message.to_string());
        assert_eq!(reply.remark, None, "{message}");
        reply.message
    }

    fn begin(&mut self, queue: &str, randomizer: Value) {
        self.tell(json!({"type": "start", "queue": letters(queue), "board": [], "randomizer": randomizer}));
    }

    /// The move, and the piece that the bot says it deduced.
    fn ask(&mut self) -> (Placement, Option<Piece>) {
        let answer = self.tell(json!({"type": "suggest"})).unwrap();
        let extra = answer["move_info"]["extra"].as_str().unwrap();
        let deduced = extra
            .split_once("deduced ")
            .and_then(|(_, piece)| Piece::from_letter(piece.parse().ok()?));
        (Move::deserialize(&answer["moves"][0]).unwrap().placement().unwrap(), deduced)
    }
}

fn play(piece: &str, orientation: &str, x: i32, y: i32, spin: &str) -> Value {
    let location = json!({"type": piece, "orientation": orientation, "x": x, "y": y});
    json!({"type": "play", "move": {"location": location, "spin": spin}})
}

#[test]
fn a_declared_bag_is_believed_at_once_and_an_empty_board_proves_nothing() {
    let mut bot = session();
    bot.begin("TIOLJS", json!(null));
    assert_eq!(bot.ask().1, None);
    bot.begin("TIOLJS", json!({"type": "seven_bag", "bag_state": ["Z"]}));
    assert_eq!(bot.ask().1, Some(Piece::Z));
}

#[test]
fn a_queue_may_start_empty_or_longer_than_the_search_reads() {
    let mut bot = session();
    bot.begin("", json!({"type": "seven_bag", "bag_state": letters("IOTLJSZ")}));
    let early = bot.read(r#"{"type":"suggest"}"#);
    assert!(early.message.unwrap()["moves"] == json!([]) && early.remark.is_some());
    for piece in letters("ZIOLJS") {
        bot.tell(json!({"type": "new_piece", "piece": piece}));
    }
    assert_eq!(bot.ask().1, Some(Piece::T));

    bot.begin(&("O".repeat(40) + "T"), json!(null));
    for index in 0..40 {
        bot.tell(play("O", "north", index % 5 * 2, 0, "none"));
    }
    assert_eq!(bot.ask().0.piece(), Piece::T);
}

#[test]
fn the_first_hold_uses_two_pieces_and_any_facing_names_its_cells() {
    let mut bot = session();
    bot.begin("TIO", json!(null));
    assert_eq!(bot.ask(), bot.ask());
    bot.tell(play("I", "south", 2, 0, "none"));
    let Position { board, queue, hold, .. } = bot.position();
    assert_eq!(format!("{board} {queue} {hold:?}"), "####...... O Some(T)");
}

#[test]
fn a_false_spin_is_not_credited_and_an_impossible_move_is_skipped() {
    let mut bot = session();
    let row = |text: &str| Vec::from_iter(text.chars().map(|cell| (cell == '#').then_some("G")));
    let board = [
        row("#######..."),
        row("#........."),
        row("#..#......"),
        row("#..#......"),
        row("####......"),
    ];
    bot.tell(json!({"type": "start", "queue": ["T", "O"], "board": board}));
    let before = bot.position();
    for impossible in [
        play("T", "north", 4, 0, "none"),
        play("T", "north", 7, 9, "none"),
        play("L", "north", 8, 0, "none"),
    ] {
        assert!(bot.read(&impossible.to_string()).remark.unwrap().starts_with("skipped `play`"));
        assert_eq!(bot.position(), before);
    }
    assert!(
        bot.read(&play("T", "north", 8, 0, "full").to_string()).remark.unwrap().ends_with(":n")
    );
    assert_eq!((bot.position().combo, bot.position().back_to_back), (1, false));
    // No steps of ours lead into this box, but the front end's rules are not ours to judge.
    assert!(
        bot.read(&play("O", "north", 1, 0, "none").to_string())
            .remark
            .unwrap()
            .contains("followed")
    );
    assert!(bot.position().board.is_solid(1, 0));
}

#[test]
fn a_start_that_cannot_be_read_leaves_no_stale_game() {
    let mut bot = session();
    for start in
        [r#""queue":["T"],"board":[[null]]"#, r#""queue":["X"],"board":[]"#, r#""queue":["T"]"#]
    {
        bot.begin("TI", json!(null));
        assert!(bot.read(&format!(r#"{{"type":"start",{start}}}"#)).remark.is_some());
        assert_eq!(bot.read(r#"{"type":"suggest"}"#).message.unwrap()["moves"], json!([]));
    }
}

/// Plays 70 moves with garbage and restarts, never giving the bag's state. Returns the deductions.
fn deductions(seed: u64, previews: usize, declared: &str, plays_before_stop: bool) -> usize {
    let (mut bot, mut player) = (session(), Player::with_previews(seed, previews));
    let restart = |bot: &mut Session, player: &Player| {
        let mut start = json!(Order::Start(Start::of(player)));
        start["randomizer"].take();
        bot.tell(json!({"type": "stop"}));
        bot.tell(start);
    };
    bot.tell(json!({"type": "rules", "randomizer": declared}));
    restart(&mut bot, &player);
    let mut count = 0;
    for turn in 0..70 {
        let (best, deduced) = bot.ask();
        if let Some(piece) = deduced {
            assert_eq!(Vec::from_iter(player.bag_remaining().iter()), [piece]);
            count += 1;
        }
        let had_hold = player.position().hold.is_some();
        player.receive(u32::from(turn % 12 == 0));
        player.play(best).unwrap();
        let restarts = turn % 2 == 0;
        if !restarts || plays_before_stop {
            bot.tell(json!(Order::Play { played: best.into() }));
            let dealt = 1 + usize::from(!had_hold && player.position().hold.is_some());
            for &piece in &player.position().queue[previews + 1 - dealt..] {
                bot.tell(json!(Order::NewPiece { piece: Letter(piece) }));
            }
        }
        if restarts || bot.position().board != player.position().board {
            restart(&mut bot, &player);
        }
    }
    count
}

#[test]
fn the_picture_of_the_bag_survives_restarts_and_is_never_wrong() {
    for (seed, plays_before_stop) in [(1, false), (2, true), (3, false), (4, true)] {
        assert!(deductions(seed, 5, "unknown", plays_before_stop) >= 6);
        assert!(deductions(seed, 1, "seven_bag", plays_before_stop) >= 1);
    }
}

#[test]
fn nothing_is_deduced_of_a_randomizer_that_is_no_bag() {
    assert_eq!(deductions(1, 5, "uniform", true), 0);
}

#[test]
fn restarts_do_not_restore_its_faith_in_a_dealer_that_is_no_bag() {
    // Four true bags invite a deduction in the fifth, whose last piece refutes it.
    let pieces = ("IOTLJSZZSJLTOI".repeat(2) + "IOTLJSS").repeat(8);
    for (shown, asks_twice) in [(6, false), (6, true), (2, false), (2, true)] {
        let (mut bot, mut wrong) = (session(), 0);
        for at in 0..pieces.len() - shown {
            for _ in 0..1 + usize::from(asks_twice && at % 35 == 1) {
                bot.tell(json!({"type": "stop"}));
                bot.begin(&pieces[at..at + shown], json!(null));
                let next = Piece::from_letter(pieces.as_bytes()[at + shown].into());
                wrong += u32::from(bot.ask().1.is_some_and(|piece| Some(piece) != next));
            }
        }
        assert!((1..=2).contains(&wrong), "{wrong} wrong with {shown} pieces shown");
    }
}

fn any_line() -> impl Strategy<Value = String> {
    let orientation = prop::sample::select(&["north", "east", "south", "west", "up"][..]);
    let spin = prop::sample::select(&["none", "none", "mini", "full"][..]);
    prop_oneof![
        r#"\{"type":"(suggest|suggest|stop|rules|info)"\}"#,
        r#"\{"type":"new_piece","piece":("[IOTX]"|3)\}"#,
        r#"\{"type":"start","hold":(null|"T"),"combo":-?[1-9][0-9]{0,11},"queue":\[("[IOT]"(,"[IOT]"){0,3})?\],"board":\[(\[(("G"|null),){9}null\])?\]\}"#,
        ("[IOT]", orientation, -1..11, -1..3, spin)
            .prop_map(|(p, o, x, y, s)| play(&p, o, x, y, s).to_string()),
        "\\PC{0,12}",
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..crate::property_tests() })]

    #[test]
    fn after_any_lines_a_suggestion_is_legal(lines in prop::collection::vec(any_line(), 0..20)) {
        let mut bot = session();
        for line in lines {
            bot.read(&line);
            if bot.game.position().is_some_and(|position| !position.queue.is_empty()) {
                let (best, _) = bot.ask();
                prop_assert_eq!(bot.position().check(best), Ok(()));
            }
        }
    }
}

#[test]
fn garbage_rises_in_order_and_keeps_the_bag() {
    let row = |hole: usize| Vec::from_iter((0..10).map(|x| (x != hole).then_some("G")));
    let mut bot = session();
    bot.begin("TIOLJS", json!({"type": "seven_bag", "bag_state": ["Z"]}));
    bot.tell(json!({"type": "incoming", "rows": 5}));
    bot.tell(json!({"type": "garbage", "rows": [row(0), row(9)]}));
    let after = bot.position();
    assert_eq!((&*after.board.to_string(), after.incoming), ("#########./.#########", 3));
    assert_eq!(bot.ask().1, Some(Piece::Z));
    for rows in [json!([row(3), row(10)]), json!([["G"]])] {
        assert!(bot.read(&json!({"type": "garbage", "rows": rows}).to_string()).remark.is_some());
        assert_eq!(bot.position(), after);
    }
}

#[test]
fn a_suggestion_has_several_legal_moves_with_the_firsts_plan_and_keys() {
    let mut bot = session();
    bot.begin("TIOLJS", json!(null));
    let answer = bot.tell(json!({"type": "suggest"})).unwrap();
    let read = |moves: &Value| {
        Vec::<Move>::deserialize(moves).unwrap().into_iter().map(|it| it.placement().unwrap())
    };
    let mut moves = Vec::from_iter(read(&answer["moves"]));
    assert!(moves.iter().all(|&it| bot.position().check(it).is_ok()));
    let plan = Vec::from_iter(read(&answer["move_info"]["plan"]));
    assert_eq!((plan.len(), plan[0]), (6, moves[0]));
    let keys = bot.position().keys(moves[0]).unwrap();
    assert_eq!(
        answer["move_info"]["keys"],
        json!(Vec::from_iter(keys.iter().map(|key| key.name())))
    );
    moves.sort();
    moves.dedup();
    assert_eq!(moves.len(), 8);
}

#[test]
fn thinking_ahead_leaves_nothing_for_suggest_and_changes_no_move() {
    let (mut early, mut late) = (session(), session());
    [&mut early, &mut late].into_iter().for_each(|bot| bot.begin("TIOLJS", json!(null)));
    let polls = Cell::new(0);
    early.think_ahead(&|| polls.replace(polls.get() + 1) > 0);
    assert!(early.answer.is_none(), "a search that news cut short is no answer");
    early.think_ahead(&|| false);
    let ready = early.answer.clone().unwrap().1;
    assert_eq!(early.tell(json!({"type": "suggest"})), Some(ready), "down to its speed");
    assert_eq!(early.ask(), late.ask());
    early.tell(json!({"type": "incoming", "rows": 18}));
    late.tell(json!({"type": "incoming", "rows": 18}));
    early.think_ahead(&|| false);
    assert_eq!(early.ask(), late.ask());
}

#[test]
fn a_front_end_may_name_the_rules() {
    let mut bot = session();
    let refusal = bot.read(r#"{"type":"rules","rule_set":{"kicks":"ars"}}"#);
    assert_eq!(refusal.message.unwrap()["reason"], "unsupported_rules");
    bot.tell(json!({"type": "rules", "rule_set": {"base": "tetrio", "hold": false}}));
    bot.begin("TI", json!(null));
    assert_eq!((bot.position().rules.name(), bot.position().rules.hold), (Some("tetrio"), false));
    assert_eq!((bot.ask().0.piece(), &bot.engine.bot.theta), (Piece::T, &Theta::TETRIO));
}
