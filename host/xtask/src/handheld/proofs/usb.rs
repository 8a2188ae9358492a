//! The serial port: D7P, TBP, a terminal's echo, one program after another, and the device's identity.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pocketply_app::{Event, Purpose, Stop};
use pocketply_core::drop7::d7p::Reply;
use pocketply_core::drop7::{Disc, Engine, Position, inspect};
use pocketply_core::stacker::search::HandheldStorage;
use pocketply_core::stacker::{self, Bot};
use serde_json::json;

use super::{Entry, Trial, drop7, ensure_logged};
use crate::handheld::emulator::{Button, Emulator, Handover};

const IDENTITY: Reply = Reply::Identity(Engine::Learned(drop7::PLAYER));
/// Long enough for twenty more replies.
const A_WHILE: Duration = Duration::from_millis(100);

/// D7P works during a game. Bad lines get an error, none is lost, and play goes on.
pub fn protocol(trial: &mut Trial) -> Result<()> {
    trial.open_blitz()?;
    trial.handheld.press(&[Button::A])?;
    trial.next("Dropped")?;
    trial.settle()?;
    exchange(trial, b"d7p\n", &IDENTITY.to_string())?;
    exchange(trial, b"go\r\n", "info error")?;
    exchange(trial, b"\xff\xfe\0\x1b[A\n", "info error")?;
    exchange(trial, b"dance\n", "info unknown command dance")?;
    exchange(trial, &[&[b'9'; 5_000][..], b"\n"].concat(), "info error")?;
    exchange(trial, b"position board 12 next 1 rise 1\n", "info error")?;
    // Far more than every buffer on the way holds.
    exchange(trial, "isready\n".repeat(200).as_bytes(), &"readyok\n".repeat(200))?;

    for probe in inspect::probes().take(if trial.long { usize::MAX } else { 1 }) {
        start_search(trial, &probe, "")?;
        trial.handheld.press(&[Button::Left, Button::Right])?;
        // The deepest use of the stack: a saved game is opened in the middle of a search.
        trial.handheld.press(&[Button::Y, Button::Up, Button::A, Button::A, Button::A])?;
        let best = Reply::BestMove(drop7::decide(&probe)?.column);
        exchange(trial, b"isready\n", &format!("{best}\nreadyok"))?;
    }
    trial.handheld.press(&[Button::A])?;
    trial.next("Dropped").map(drop)
}

/// TBP gives the desktop's move on a whole board, while a person plays with hints. A message that is
/// nested without end is refused.
pub fn stacker(trial: &mut Trial) -> Result<()> {
    trial.open(Entry::Marathon)?;
    trial.handheld.press(&[
        Button::A,
        Button::Y,
        Button::Down,
        Button::Down,
        Button::A,
        Button::B,
    ])?;
    exchange(trial, b"tbp\n{\"type\":\"rules\"}\n", "{\"type\":\"info\"\n{\"type\":\"ready\"}")?;
    let deep = format!("{{\"a\":{}\n", "[".repeat(3_000));
    exchange(trial, deep.as_bytes(), r#"{"type":"remark","text":"a message nests"#)?;

    let position =
        stacker::Position::new("####.#####/###...####/####......".parse()?, "SIOTLJ".parse()?);
    let cell = |x, y| position.board.is_solid(x, y).then_some("G");
    let board = Vec::from_iter((0..40).map(|y| Vec::from_iter((0..10).map(|x| cell(x, y)))));
    let start = json!({"type": "start", "queue": ["S", "I", "O", "T", "L", "J"], "board": board});
    let mut memory = Box::new(HandheldStorage::new());
    let plan =
        Bot::default().decide(&position, memory.storage(), stacker::Preset::Handheld.budget());
    let best = plan.best().context("the desktop's bot has no move")?;
    let (piece, facing) = (best.piece().to_string(), format!("{:?}", best.facing()).to_lowercase());
    let location = json!({"type": piece, "orientation": facing, "x": best.x(), "y": best.y()});
    let answer = format!(r#"{{"type":"suggestion","moves":[{{"location":{location}"#);
    exchange(trial, format!("{start}\n{{\"type\":\"suggest\"}}\n").as_bytes(), &answer)?;
    trial.screenshot("stacker-hint")
}

/// Echoed replies get no answer, and a program finds nothing of the one before it.
pub fn programs(trial: &mut Trial) -> Result<()> {
    trial.handheld.echo()?;
    exchange(trial, b"d7p\ndance\n", &format!("{IDENTITY}\ninfo unknown command dance"))?;
    ensure_silent(trial).context("with echo on")?;

    let probe = Position::opening(Disc::Three);
    // Each program has DTR or not, as the case before leaves it.
    for (how, dtr) in [
        (Handover::Reopen, true),
        (Handover::Replug, true),
        (Handover::Reopen, false),
        (Handover::Replug, false),
        (Handover::Reopen, true),
    ] {
        let case = |what| format!("{how:?} with DTR {dtr}, {what}");
        // Replies that fill the way out, a search, and more lines than the way in holds.
        trial.handheld.stop_reading()?;
        trial.handheld.send(b"d7p\nisready\n")?;
        start_search(trial, &probe, &"isready\n".repeat(100))?;
        trial.handheld.hand_over(how, dtr)?;
        let cancelled = Event::SearchFinished(Purpose::Remote, Stop::Cancelled);
        ensure_logged(&trial.handheld.until(&["SearchFinished", "usb: "], A_WHILE)?, cancelled)
            .with_context(|| case("the search"))?;
        ensure_silent(trial).with_context(|| case("the replies"))?;
        exchange(trial, b"go\n", "info error go needs").with_context(|| case("the position"))?;
    }

    trial.handheld.send(b"position sta")?;
    trial.handheld.wait(A_WHILE)?;
    trial.handheld.hand_over(Handover::Reopen, true)?;
    exchange(trial, b"isready\n", "readyok").context("after half a line")
}

/// It has Raspberry Pi's id for a serial port, and its flash's unique id as its serial number.
pub fn identity(trial: &mut Trial) -> Result<()> {
    let mut other = Emulator::start(trial.image, 0xabcd_0123)?;
    for (unit, number) in
        [(&mut trial.handheld, "E66000000001002F"), (&mut other, "E660ABCD0123002F")]
    {
        let found = unit.identity()?;
        let right =
            (found.vendor, found.product, &*found.serial_number) == (0x2e8a, 0x000a, number);
        ensure!(right && found.name.starts_with("pocketply on "), "unit {number} is {found:04x?}");
    }
    Ok(())
}

/// Sends `sent`. The lines that come back must start as those of `replies` do.
fn exchange(trial: &mut Trial, sent: &[u8], replies: &str) -> Result<()> {
    trial.handheld.send(sent)?;
    for expected in replies.lines() {
        let reply = trial.next("usb: ")?.text;
        let sent = String::from_utf8_lossy(&sent[..sent.len().min(80)]);
        ensure!(reply[5..].starts_with(expected), "{sent:?} got {reply:?}, not {expected:?}");
    }
    Ok(())
}

/// Asks for a move, with `more` sent straight after.
fn start_search(trial: &mut Trial, position: &Position, more: &str) -> Result<()> {
    let (board, next, rise) = (position.board(), position.next(), position.rise());
    let request = format!("position board {board} next {next} rise {rise}\ngo\n{more}");
    trial.handheld.send(request.as_bytes())?;
    trial.expect(Event::SearchStarted(Purpose::Remote)).map(drop)
}

fn ensure_silent(trial: &mut Trial) -> Result<()> {
    let before = trial.handheld.lines().len();
    trial.handheld.wait(A_WHILE)?;
    let said = &trial.handheld.lines()[before..];
    ensure!(said.is_empty(), "the handheld went on with {:?}", said[0].text);
    Ok(())
}
