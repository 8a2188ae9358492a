//! A Drop7 session, through the public API.

use pocketply_core::RestoreError;
use pocketply_core::drop7::{rules::*, session::*};
use pocketply_core::random::Mulberry32;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const AGES: u32 = u32::MAX;

fn seeded(seed: u32) -> Session {
    Session::new(Game::new(Mode::Hardcore, Chance::Seeded(seed)))
}

/// A game from its lowest rows, top one first.
fn resumed(rows: &str, next: Disc, rise: u8, luck: Chance) -> Game<Chance> {
    let board = format!("{rows:0>49}").parse().unwrap();
    Game::resume(&Position::new(board, next, Rise::new(rise).unwrap()), luck)
}

fn press(session: &mut Session, inputs: &[Input]) {
    inputs.iter().for_each(|&input| session.press(input, &mut |_| {}));
}

fn answer(session: &mut Session, column: Column, is_final: bool) -> bool {
    session.answer(session.request().unwrap().ticket, column, is_final)
}

#[test]
fn a_move_is_shown_stage_by_stage_and_scores_as_it_goes() {
    let game = resumed("", Disc::One, 1, Chance::Seeded(1)).with_progress(500, 9, 44);
    let mut session = Session::new(game);
    session.press(Input::Drop, &mut |_| {});
    let mut seen = Vec::new();
    while let Some(millis) = session.due() {
        seen.push((millis, session.score()));
        session.advance(millis / 2, &mut |_| {});
        assert_eq!((session.progress(), session.game().moves()), (128, 44));
        session.advance(millis / 2, &mut |_| {});
    }
    let (pop, clear, rise) = (507, 70_507, 87_507);
    assert_eq!(seen, [(184, 500), (170, pop), (170, pop), (40, pop), (1_100, clear), (380, rise)]);
    let game = session.game();
    assert_eq!((game.score(), game.level(), game.moves()), (rise, 10, 45));
    assert_eq!((session.stage(), session.longest_chain()), (Stage::Turn, 1));
}

#[test]
fn pace_and_hurry_shorten_a_move() {
    for (inputs, due) in [
        (&[Input::Drop][..], Some(168)),
        (&[Input::Drop, Input::Hurry], Some(42)),
        (&[Input::Pace(500), Input::Drop], Some(84)),
        (&[Input::Drop, Input::Pace(0)], None),
    ] {
        let mut session = seeded(1);
        press(&mut session, inputs);
        assert_eq!((session.due(), session.outcome().moves()), (due, 1), "{inputs:?}");
    }
}

#[test]
fn the_bot_waits_for_the_last_word_and_then_for_520_ms() {
    let mut session = seeded(1);
    session.press(Input::Toggle(Pilot::Auto), &mut |_| {});
    assert!(answer(&mut session, Column::C0, false));
    session.advance(AGES, &mut |_| {});
    assert!(answer(&mut session, Column::C6, true) && session.request().is_none());
    session.press(Input::Pause, &mut |_| {});
    session.advance(AGES, &mut |_| {});
    press(&mut session, &[Input::Pause, Input::Left]);
    session.advance(519, &mut |_| {});
    assert_eq!((session.stage(), session.due()), (Stage::Turn, Some(1)));
    session.advance(1, &mut |_| {});
    session.advance(AGES, &mut |_| {});
    assert_eq!(session.game().board().height(Column::C6), 2);
    assert!(session.was_helped());

    session.press(Input::Undo, &mut |_| {});
    assert!(session.is_paused() && session.game().moves() == 0);
}

#[test]
fn a_stale_answer_or_a_full_column_is_ignored() {
    let tower = resumed(&"8000000".repeat(7), Disc::Five, 5, Chance::Seeded(1));
    for change in [Input::Drop, Input::Rethink, Input::Pilot(Pilot::Auto)] {
        let mut session = Session::new(tower.clone());
        press(&mut session, &[Input::Pace(0), Input::Pilot(Pilot::Hint)]);
        let stale = session.request().unwrap().ticket;
        session.press(change, &mut |_| {});
        assert!(
            !session.answer(stale, Column::C1, true) && !answer(&mut session, Column::C0, true)
        );
        assert!(session.hint().is_none() && !session.was_helped());
    }
}

#[test]
fn undo_takes_back_numbers_then_moves_then_a_new_game() {
    let start = resumed("0090900", Disc::Three, 5, Chance::Told);
    let mut session = Session::new(start.clone());
    let told = |session: &Session| match session.stage() {
        Stage::Reveal { told, .. } => Some(told),
        _ => None,
    };
    let seven = Input::Tell(Deal::Disc(Disc::Seven));
    session.press(Input::Pace(0), &mut |_| {});
    press(&mut session, &[Input::Drop, Input::Drop, Input::Tell(Deal::Cover), seven]);
    assert_eq!(told(&session), Some(1));
    session.press(Input::Undo, &mut |_| {});
    assert_eq!(told(&session), Some(0));
    session.press(Input::Undo, &mut |_| {});
    assert!(*session.game() == start && !session.can_undo());

    press(&mut session, &[Input::Drop, seven, seven, Input::Tell(Deal::Cover)]);
    assert_eq!(session.stage(), Stage::Deal);
    let played = session.game().clone();
    session.start(Game::new(Mode::Classic, Chance::Seeded(1)));
    for game in [played, start] {
        session.press(Input::Undo, &mut |_| {});
        assert_eq!(*session.game(), game);
    }
}

/// Bytes that users may have kept.
#[test]
fn version_1_is_still_read() {
    let hex = "70704437010200070001000000e80301000000000000000000070500070000000100000000000000000000\
               0000000000000000000000000000000000000000000000000000888888080002000032000000009aa35bd4";
    let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
    let mut session =
        Session::restore(&Vec::from_iter((0..hex.len()).step_by(2).map(byte))).unwrap();
    assert_eq!((session.cursor(), session.due()), (Column::C2, Some(118)));
    session.advance(AGES, &mut |_| {});
    let mut game = Game::new(Mode::Hardcore, Seeded::new(7));
    game.play(Column::C2).unwrap();
    assert_eq!((session.game().board(), session.game().next()), (game.board(), game.next()));
    assert_eq!(Session::restore(&[0xff; 400]).unwrap_err(), RestoreError::Foreign);
}

#[derive(Clone, Copy, Debug)]
enum Act {
    Press(Input),
    Wait(u32),
    Answer(Column, bool),
}

fn column() -> impl Strategy<Value = Column> {
    select(&Column::ALL[..])
}

fn mode() -> impl Strategy<Value = Mode> {
    select(&Mode::ALL[..])
}

fn acts() -> impl Strategy<Value = Vec<Act>> {
    use Input::*;
    let rare = [Hurry, Undo, Pause, Rethink, Pace(0), Pace(1_000), Pace(u16::MAX), Left, Right];
    let pilots = [Toggle(self::Pilot::Auto), Toggle(self::Pilot::Hint), Tell(Deal::Cover)];
    let act = prop_oneof![
        3 => Just(Act::Press(Drop)),
        2 => column().prop_map(|column| Act::Press(Aim(column))),
        3 => select(&Disc::ALL[..]).prop_map(|disc| Act::Press(Tell(Deal::Disc(disc)))),
        2 => select([&rare[..], &pilots].concat()).prop_map(Act::Press),
        4 => prop_oneof![0..700u32, Just(AGES)].prop_map(Act::Wait),
        1 => (column(), any::<bool>()).prop_map(|(column, last)| Act::Answer(column, last)),
    ];
    vec(act, 0..400)
}

fn session() -> impl Strategy<Value = Session> {
    let luck = any::<u32>().prop_flat_map(|seed| {
        select(vec![Chance::Seeded(seed), Chance::Stream(seed), Chance::Told])
    });
    (mode(), luck).prop_map(|(mode, luck)| Session::new(Game::new(mode, luck)))
}

/// Does `act`, and returns all that a front end could then see.
fn perform(session: &mut Session, act: Act) -> impl PartialEq + std::fmt::Debug + use<> {
    let mut events = Vec::new();
    match (act, session.request()) {
        (Act::Press(input), _) => session.press(input, &mut |event| events.push(*event)),
        (Act::Wait(millis), _) => session.advance(millis, &mut |event| events.push(*event)),
        (Act::Answer(column, last), Some(it)) => drop(session.answer(it.ticket, column, last)),
        (Act::Answer(..), None) => {}
    }
    let (it, game) = (&*session, session.outcome());
    (
        (events, it.stage(), it.progress(), it.due(), it.score(), it.cursor(), it.request()),
        (it.pilot(), it.is_paused(), it.hint(), it.can_undo(), it.was_helped(), it.longest_chain()),
        (*game.board(), game.next(), game.rise(), game.level(), game.moves(), game.end()),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, ..crate::seeded() })]

    #[test]
    fn it_plays_and_reports_the_game_of_the_rules_however_time_passes(
        seed: u32,
        mode in mode(),
        moves in vec((column(), 0..1_500u32), 80),
    ) {
        let mut game = Game::new(mode, Stream(Mulberry32::new(seed)));
        let mut session = Session::new(Game::new(mode, Chance::Stream(seed)));
        let (mut expected, mut events) = (Vec::new(), Vec::new());
        for (column, millis) in moves {
            let _ = game.play_with(column, &mut |event| expected.push(*event));
            session.press(Input::Aim(column), &mut |_| {});
            session.press(Input::Drop, &mut |event| events.push(*event));
            session.advance(millis, &mut |event| events.push(*event));
            prop_assert_eq!(*session.outcome().board(), *game.board());
        }
        session.advance(AGES, &mut |event| events.push(*event));
        prop_assert_eq!(events, expected);
        prop_assert_eq!((session.score(), session.game().end()), (game.score(), game.end()));
    }

    #[test]
    fn it_follows_a_game_from_what_it_is_told(seed: u32, mode in mode(), columns in vec(column(), 60)) {
        let mut game = Game::new(mode, Seeded::new(seed));
        let mut session = Session::new(Game::resume(&game.position().unwrap(), Chance::Told));
        session.press(Input::Pace(0), &mut |_| {});
        for column in columns {
            let next = Input::Tell(game.next().unwrap());
            press(&mut session, &[next, Input::Aim(column), Input::Drop]);
            let _ = game.play_with(column, &mut |event| {
                let Event::Wave(wave) = event else { return };
                for square in wave.revealed.iter() {
                    let Cell::Disc(disc) = wave.struck.cell(square) else { unreachable!() };
                    session.press(Input::Tell(Deal::Disc(disc)), &mut |_| {});
                }
            });
            prop_assert_eq!((session.game().board(), session.score()), (game.board(), game.score()));
        }
    }

    #[test]
    fn saving_and_restoring_at_every_moment_changes_nothing(mut kept in session(), acts in acts()) {
        let mut restored = kept.clone();
        for act in acts {
            restored = Session::restore(&restored.save()).unwrap();
            prop_assert_eq!(perform(&mut restored, act), perform(&mut kept, act));
        }
    }

    #[test]
    fn changed_bytes_are_refused_or_else_are_a_session(
        mut session in session(),
        before in acts(),
        after in acts(),
        changes in vec((any::<Index>(), prop_oneof![0..10u8, any::<u8>()]), 60),
    ) {
        before.into_iter().for_each(|act| drop(perform(&mut session, act)));
        let saved = session.save();
        for (at, byte) in changes {
            let (mut bytes, at) = (saved.to_vec(), at.index(saved.len()));
            prop_assert!(Session::restore(&bytes[..at]).is_err());
            bytes[at] = byte;
            prop_assert_eq!(Session::restore(&bytes).is_ok(), saved[at] == byte);

            // With a checksum that fits, only the values themselves can give it away.
            let (body, sum) = bytes.split_last_chunk_mut().unwrap();
            *sum = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(body).to_le_bytes();
            let Ok(mut forged) = Session::restore(&bytes) else { continue };
            after.iter().take(40).for_each(|&act| drop(perform(&mut forged, act)));
            prop_assert!(Session::restore(&forged.save()).is_ok());
        }
    }
}
