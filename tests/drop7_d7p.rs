//! `drop7 d7p`.

use std::io::{BufRead, BufReader, Write};

use crate::support::{Folder, run};

fn best_column(position: &str) -> String {
    run(&format!("drop7 analyze --depth 2 --json {position}")).json()[0]["column"].to_string()
}

#[test]
fn each_reply_comes_before_the_next_command() {
    let folder = Folder::new();
    let mut child = folder.command("drop7 d7p --depth 2").spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut stdin = child.stdin.take().unwrap();
    let mut ask = |command: &str, lines| {
        writeln!(stdin, "{command}").unwrap();
        replies.by_ref().take(lines).map(Result::unwrap).collect::<Vec<_>>()
    };
    assert_eq!(ask("d7p", 4)[2..], ["id public-information true", "d7pok"]);
    assert_eq!(ask("isready", 1), ["readyok"]);
    let best = best_column("--board startpos --next 4 --rise 5");
    assert_eq!(ask("position startpos rise 5 next 4\ngo", 1), [format!("bestmove {best}")]);
    assert_eq!(
        ask(&format!("position board {} next 1 rise 1\ngo", "9".repeat(49)), 1),
        ["bestmove none"]
    );
    assert!(ask("quit", 1).is_empty() && child.wait().unwrap().success());
}

#[test]
fn no_bad_line_ends_the_session_or_changes_the_position() {
    let mut input =
        b"go\nposition startpos next 4 rise 5\r\n\n\xff\xfe\0\nposition board 123 next 1 rise 1\n"
            .to_vec();
    input.extend(format!("position startpos next 9 rise 5\n{}\ngo", "x".repeat(1 << 20)).bytes());
    let replies = Folder::new().feed("drop7 d7p --depth 2", input).text();
    let best = format!("bestmove {}", best_column("--board startpos --next 4 --rise 5"));
    let starts =
        ["info error", "info unknown command", "info error", "info error", "info error", &best];
    assert_eq!(replies.lines().count(), starts.len(), "{replies}");
    assert!(
        replies.lines().zip(starts).all(|(reply, start)| reply.starts_with(start)),
        "{replies}"
    );
}

#[test]
fn its_own_replies_get_no_answer_however_a_terminal_echoes_them() {
    let answer =
        |input: String| Folder::new().feed("drop7 d7p --depth 2", input.into_bytes()).text();
    let replies = answer("d7p\nisready\ngo\nx^Jd7p\nposition startpos next 4 rise 5\ngo\n".into());
    assert_eq!(replies.lines().count(), 8, "{replies}");
    for end in ["\n", "\n\n", "\r", "\r\n", "^J", "^M^J", "^M\n"] {
        // A command still counts when it joins on, and one that only looks like a reply is unknown.
        let input = replies.replace('\n', end) + "isready\ninfos\n";
        assert_eq!(answer(input), "readyok\ninfo unknown command infos\n", "{end:?}");
    }
}

#[test]
fn the_one_shot_form_prints_only_a_column() {
    let position = "--board 0000000000050000007000000900506650098859708888898 --next 5 --rise 5";
    assert_eq!(
        run(&format!("drop7 d7p --depth 2 {position}")).text(),
        best_column(position) + "\n"
    );
    run("drop7 d7p --board 123 --next 1 --rise 1").fails(2, "49 digits");
}
