//! TBP on the serial port.

use pocketply_app::desktop::Handheld;
use pocketply_core::random::SplitMix64;
use pocketply_core::stacker::search::HandheldStorage;
use pocketply_core::stacker::{Bot, Placement, Player, Preset};
use rand_core::RngCore;
use serde_json::{Value, json};

use crate::script::*;

const SUGGEST: &str = "{\"type\":\"suggest\"}\n";

fn replies(handheld: &mut Handheld, lines: impl AsRef<[u8]>) -> Vec<Value> {
    exchange(handheld, lines).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn start(player: &Player) -> String {
    let position = player.position();
    let cell = |x, y| position.board.is_solid(x, y).then_some("G");
    let start = json!({
        "type": "start",
        "hold": position.hold.map(|piece| piece.to_string()),
        "queue": Vec::from_iter(position.queue.iter().map(ToString::to_string)),
        "combo": position.combo,
        "back_to_back": position.back_to_back,
        "board": Vec::from_iter((0..40).map(|y| Vec::from_iter((0..10).map(|x| cell(x, y))))),
        "randomizer": {
            "type": "seven_bag",
            "bag_state": Vec::from_iter(player.bag_remaining().iter().map(|it| it.to_string())),
        },
    });
    // With the spaces that Python writes.
    format!("{start}\r\n").replace(',', ", ").replace(':', ": ")
}

fn written(at: Placement) -> Value {
    let [facing, spin] =
        [format!("{:?}", at.facing()), format!("{:?}", at.spin())].map(|it| it.to_lowercase());
    let location =
        json!({"type": at.piece().to_string(), "orientation": facing, "x": at.x(), "y": at.y()});
    json!({"location": location, "spin": spin})
}

#[test]
fn a_front_end_gets_the_presets_moves_through_garbage_and_restarts() {
    let (mut handheld, mut player) = (Handheld::new(1), Player::new(5));
    let (mut bot, mut memory) = (Bot::default(), Box::new(HandheldStorage::new()));
    let hello = replies(&mut handheld, "tbp\n{\"type\":\"rules\",\"randomizer\":\"seven_bag\"}\n");
    assert_eq!([&hello[0]["type"], &hello[1]["type"]], ["info", "ready"]);
    handheld.speed = 200;
    let mut lines = start(&player);
    for turn in 0..40 {
        bot.bag.anchor(player.position(), player.bag_remaining());
        let plan = bot.decide(player.position(), memory.storage(), Preset::Handheld.budget());
        let (best, had_hold) = (plan.best().unwrap(), player.position().hold.is_some());
        let suggestion = json!({"type": "suggestion", "moves": [written(best)]});
        assert_eq!(replies(&mut handheld, lines + SUGGEST), [suggestion], "turn {turn}");

        player.receive(u32::from(
            turn % 8 == 0 && player.clone().play(best).unwrap().lock.lines == 0,
        ));
        let risen = player.play(best).unwrap().risen;
        lines = format!("{}\n", json!({"type": "play", "move": written(best)}));
        for piece in &player.position().queue
            [5 - usize::from(!had_hold && player.position().hold.is_some())..]
        {
            lines += &format!("{}\n", json!({"type": "new_piece", "piece": piece.to_string()}));
        }
        if risen > 0 {
            lines += &format!("{{\"type\":\"stop\"}}\n{}", start(&player));
        }
    }
}

#[test]
fn a_bad_line_is_explained_and_a_bad_start_leaves_no_stale_game() {
    let mut handheld = Handheld::new(1);
    let long = format!(r#"{{"type":"start","pad":"{}"}}"#, "x".repeat(4_000));
    let deep = format!(r#"{{"a":"]]]]\"]]","b":{}"#, "[".repeat(9));
    let cells = r#"{"type":"start","queue":["T"],"board":[["0",null,null,null,null,null,null,null,null,null]]}"#;
    for (line, cause, keeps_game) in [
        ("{", "not an object", true),
        (&deep, "nests at most", true),
        (r#"{"type":"new_piece","piece":"X"}"#, "needs a piece", true),
        (
            r#"{"type":"play","move":{"location":{"type":"O","orientation":"north","x":40,"y":0},"spin":"none"}}"#,
            "not inside",
            true,
        ),
        (r#"{"type":"start","queue":["T"],"board":[[null]]}"#, "rows of 10", false),
        (cells, "rows of 10", false),
        (&long, "at most 3584 bytes", false),
    ] {
        let said = replies(&mut handheld, format!("{}{line}\n{SUGGEST}", start(&Player::new(1))));
        assert!(said[0]["text"].as_str().unwrap().contains(cause), "{said:?}");
        assert_eq!(said.last().unwrap()["moves"] != json!([]), keeps_game, "{line}");
        let echo = String::from_iter(said.iter().map(|reply| format!("{reply}\n")));
        assert_eq!(exchange(&mut handheld, echo), "");
    }
}

#[test]
fn damaged_messages_get_only_json_and_every_suggest_is_answered() {
    let (mut handheld, mut luck, player) = (Handheld::new(1), SplitMix64::new(3), Player::new(2));
    handheld.speed = 200;
    let play = json!({"type": "play", "move": written(player.position().moves().next().unwrap())});
    for round in 0..200 {
        let mut line =
            if round % 4 == 0 { start(&player) } else { format!("{play}\n") }.into_bytes();
        for _ in 0..luck.next_u32() % 3 {
            let at = 1 + luck.next_u32() as usize % (line.len() - 3);
            line[at] = b"\"\\[]{},:-9T\xff"[luck.next_u32() as usize % 12];
        }
        let said = replies(&mut handheld, [&line, SUGGEST.as_bytes()].concat());
        assert_eq!(said.last().unwrap()["type"], "suggestion");
    }
}
