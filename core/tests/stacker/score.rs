//! A person's points, levels, goal and key repeat.

use std::time::Duration;

use pocketply_core::stacker::movegen::Key::{self, HardDrop};
use pocketply_core::stacker::rules::Step::{self, *};
use pocketply_core::stacker::session::Input;
use pocketply_core::stacker::{Player, Session};

use crate::common::position;

fn begin(board: &str, queue: &str, inputs: &[Input]) -> Session {
    let mut session = Session::new(Some(Player::from_position(position(board, queue), 1, 5)), None);
    inputs.iter().for_each(|&input| session.press(input, &mut drop));
    session
}

/// Takes the steps and drops, and gives the points for that.
fn play(session: &mut Session, steps: &[Step]) -> u64 {
    let before = session.score().unwrap().points;
    for key in steps.iter().copied().map(Key::Step).chain([HardDrop]) {
        session.press(Input::Tap(key), &mut drop);
    }
    session.score().unwrap().points - before
}

const TO_THE_WELL: [Step; 5] = [Clockwise, Right, Right, Right, Right];

#[test]
fn clears_earn_the_guidelines_points_times_the_level() {
    let mut session = begin(&["#########."; 8].join("/"), "II", &[Input::Level(3)]);
    assert_eq!(session.level(), Some(3));
    // An upright I falls 17 rows.
    assert_eq!(play(&mut session, &TO_THE_WELL), 3 * 800 + 2 * 17);
    // Back to back, a combo of one, and an empty board.
    assert_eq!(play(&mut session, &TO_THE_WELL), 3 * (1_200 + 50 + 3_200) + 2 * 17);
    assert_eq!(play(&mut begin("#.........", "O", &[]), &[Down; 4]), 4 + 2 * 15);

    let mut session = begin("####.#####/###...####/####......", "T", &[]);
    let spin = [&[Clockwise][..], &[Down; 18], &[Clockwise]].concat();
    assert_eq!(play(&mut session, &spin), 1_200 + 18);
}

#[test]
fn a_goal_ends_the_game_and_stops_its_clock() {
    let mut session = begin(&["#########."; 9].join("/"), "II", &[Input::Goal(5)]);
    for is_over in [false, true] {
        session.advance(700, &mut drop);
        play(&mut session, &TO_THE_WELL);
        assert_eq!((session.is_over(), session.has_met_goal()), (is_over, is_over));
    }
    session.advance(700, &mut drop);
    assert_eq!(session.score().unwrap().millis, 1_400);
}

#[test]
fn a_held_key_repeats_as_it_is_told() {
    let repeat = Input::Repeat(Duration::from_millis(100), Duration::from_millis(20));
    let mut session = begin("#.........", "O", &[repeat, Input::KeyDown(Key::Step(Right))]);
    let moves = (1..200).filter(|_| {
        let mut moved = false;
        session.advance(1, &mut |_| moved = true);
        moved
    });
    assert_eq!(Vec::from_iter(moves), [100, 120, 140]);
}
