//! D7P on the serial port.

use pocketply_app::Button::*;
use pocketply_app::desktop::Handheld;
use pocketply_app::{Event, Purpose, Stop};
use pocketply_core::drop7::{Position, inspect};
use pocketply_core::random::SplitMix64;
use rand_core::RngCore;

use crate::script::*;

/// What a harness sends for `position`, and what it should get.
fn question(position: &Position) -> (String, String) {
    let (board, next, rise) = (position.board(), position.next(), position.rise());
    let column = preset_column(position).unwrap();
    (
        format!("position board {board} next {next} rise {rise}\ngo\n"),
        format!("bestmove {column}\n"),
    )
}

#[test]
fn a_harness_that_sends_everything_at_once_gets_the_presets_moves_in_order() {
    let mut handheld = Handheld::new(1);
    handheld.port().room = 3;
    let (questions, answers): (String, String) =
        inspect::probes().take(6).map(|it| question(&it)).unzip();
    let replies = exchange(&mut handheld, format!("d7p\n{questions}isready\n"));
    let (identity, rest) = replies.split_once("d7pok\n").unwrap();
    assert!(identity.starts_with("id name pocketply learned"));
    assert_eq!(rest, answers + "readyok\n");
}

#[test]
fn any_line_ending_works_and_quit_starts_a_new_session() {
    let mut handheld = Handheld::new(1);
    let replies = exchange(&mut handheld, "\u{feff}isready\r\n\n  isready  \risready\n");
    assert_eq!(replies, "readyok\n".repeat(3));
    let full = format!("position board {} next 1 rise 1\ngo\nquit\ngo\n", "8".repeat(49));
    assert_eq!(
        exchange(&mut handheld, full),
        "bestmove none\ninfo error go needs a position first\n"
    );
}

#[test]
fn garbage_and_over_long_lines_get_an_error_and_the_position_stays() {
    let mut handheld = Handheld::new(1);
    let (asked, answer) = question(&inspect::probes().next().unwrap());
    assert_eq!(exchange(&mut handheld, asked), answer);
    let too_long = "info error a line has at most 256 bytes\n";
    let padded = |len: usize| format!("{:len$}\n", "isready").into_bytes();
    let cases: [(&[u8], &str); 6] = [
        (&padded(256), "readyok\n"),
        (&padded(257), too_long),
        (&["go ".repeat(10_000).as_bytes(), b"\n"].concat(), too_long),
        (b"go \xff\xfe\n", "info error a line must be UTF-8\n"),
        (b"\x1b[A\0\n", "info unknown command ?[A?\n"),
        (
            b"position startpos next 8 rise 1\n",
            "info error next must be 1 to 7 in hardcore, not 8\n",
        ),
    ];
    for (line, reply) in cases {
        assert_eq!(exchange(&mut handheld, line), reply);
    }
    // The longest reply there is.
    let reply = exchange(&mut handheld, format!("position {}\n", "\u{1f600}".repeat(61)));
    assert!(reply.starts_with("info error") && reply.ends_with("\u{1f600}\n"));
    assert_eq!(exchange(&mut handheld, "go\n"), answer);
}

#[test]
fn play_goes_on_under_random_bytes() {
    let mut noise = vec![0; 40_000];
    SplitMix64::new(9).fill_bytes(&mut noise);
    let [mut quiet, mut noisy] = [(); 2].map(|()| open(Entry::Hardcore, 2));
    noisy.port().input.extend(noise.iter().chain(b"\nisready\n"));
    for handheld in [&mut quiet, &mut noisy] {
        lose(handheld, &[A, Right, A]);
    }
    assert_eq!(quiet.events, noisy.events);
    let replies = exchange(&mut noisy, "");
    let errors = replies.strip_suffix("readyok\n").unwrap();
    assert!(
        errors.lines().count() > 200
            && errors.lines().all(|line| line.starts_with("info ") || line.contains("remark"))
    );
}

#[test]
fn a_computer_that_stops_reading_loses_nothing_and_holds_up_no_game() {
    let mut handheld = open(Entry::Hardcore, 2);
    handheld.port().room = 0;
    handheld.port().input.extend("isready\n".repeat(100).bytes());
    lose(&mut handheld, &[A, Right]);
    handheld.port().room = 64;
    assert_eq!(exchange(&mut handheld, ""), "readyok\n".repeat(100));
}

/// One that keeps the search busy for a while, whichever model ships.
fn hard_question() -> (String, String) {
    let work = |position: &Position| preset_decision(position).counters.work;
    question(&inspect::probes().take(12).max_by_key(work).unwrap())
}

#[test]
fn a_hint_goes_before_a_computer_whose_answer_is_still_right() {
    let (asked, answer) = hard_question();
    let mut handheld = open(Entry::Hardcore, 2);
    handheld.speed = 1;
    handheld.port().input.extend(asked.bytes());
    handheld.wait(200);
    handheld.press(&[B]);
    assert!(handheld.events.contains(&Event::DepthCompleted { depth: 1 }));
    assert!(!handheld.events.contains(&Event::SearchFinished(Purpose::Remote, Stop::Complete)));
    assert_eq!(exchange(&mut handheld, ""), answer);
}

#[test]
fn a_computer_and_the_bot_take_turns() {
    let (asked, answer) = hard_question();
    let mut handheld = open(Entry::Watch, 2);
    handheld.speed = 1;
    handheld.port().input.extend(asked.repeat(3).bytes());
    until(&mut handheld, |handheld| handheld.port().output == answer.repeat(3).as_bytes());
    assert!(
        handheld.events.iter().filter(|event| matches!(event, Event::Locked { .. })).count() >= 2
    );
}

#[test]
fn its_own_replies_get_no_answer_however_they_are_echoed() {
    let mut handheld = Handheld::new(1);
    let (asked, _) = question(&inspect::probes().next().unwrap());
    // The last gets a reply that is too long to be a line.
    let long = format!("position {}", "\u{1f600}".repeat(61));
    for command in ["d7p", "isready", "go", "dance", "a^Jd7p", asked.trim_end(), &long] {
        let reply = exchange(&mut handheld, format!("{command}\n"));
        assert!(!reply.is_empty());
        for end in ["\n", "\r", "\r\n", "\r\r\n", "^J", "^M^J", "^M\r\n"] {
            let echo = reply.replace('\n', end) + "\n";
            assert_eq!(exchange(&mut handheld, &echo), "", "{echo:?}");
        }
    }
    assert_eq!(exchange(&mut handheld, b"info unknown command \xf0\x9f\n"), "");
    assert_eq!(exchange(&mut handheld, "readyok^Jbestmove 3^M^Jisready\n"), "readyok\n");
}

#[test]
fn a_program_finds_nothing_of_the_one_before() {
    let (asked, _) = hard_question();
    let (position, _) = asked.split_once("go").unwrap();
    // A search under way, half a line, too long a line, and a reply that nobody reads.
    for rest in ["go\n", "isrea", &"x".repeat(300), "d7p\n"] {
        let mut handheld = Handheld::new(1);
        (handheld.speed, handheld.port().room) = (1, 0);
        handheld.port().input.extend([position, rest].concat().bytes());
        handheld.wait(30);
        assert_eq!(handheld.is_working(), rest == "go\n");
        handheld.port().reopen();
        handheld.port().room = 64;
        handheld.wait(20);
        assert!(!handheld.is_working());
        assert_eq!(exchange(&mut handheld, "go\n"), "info error go needs a position first\n");
    }
}
