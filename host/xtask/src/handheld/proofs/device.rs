//! What the handheld does beside its games.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use pocketply_app::{Event, GameKind, Purpose, Screen};
use pocketply_core::drop7::d7p::Reply;
use pocketply_core::drop7::{Engine, inspect};
use pocketply_core::gate::{self, Report, Scale, Workspace};
use pocketply_core::random::SplitMix64;
use rand_core::RngCore;

use super::report::Target;
use super::{Trial, drop7, ensure_logged, field};
use crate::handheld::emulator::{Area, Button, Emulator};
use crate::table::grouped;

/// The gates on the chip have no mismatch, and the desktop's signature.
pub fn self_test(trial: &mut Trial) -> Result<()> {
    let mut workspace = Box::new(Workspace::new());
    let reports = gate::all().map(|gate| gate.run(Scale::SelfTest, &mut workspace));
    let desktop = reports.fold(Report::EMPTY, Report::merge).signature;

    trial.open(6)?;
    let pressed = trial.handheld.now();
    trial.handheld.press(&[Button::A])?;
    let result = trial.next("SelfTested")?;
    let leaves_a_second = field(&result, "leaves_a_second")?;
    let passed = Event::SelfTested { signature: desktop, desktop, mismatches: 0, leaves_a_second };
    ensure_logged(&result, passed)?;
    trial.findings.targets.extend([
        Target::time("Self-test", 10_000, result.time - pressed),
        Target::figure("Self-test: learned leaves a second", grouped(leaves_a_second.into())),
    ]);
    trial.settle()?;
    trial.screenshot("gates")
}

/// D7P works over USB during a game. Bad lines get an error, none is lost, and play goes on.
pub fn usb(trial: &mut Trial) -> Result<()> {
    fn exchange(trial: &mut Trial, sent: &[u8], replies: &str) -> Result<()> {
        trial.handheld.send(sent)?;
        for expected in replies.lines() {
            let reply = trial.next("usb: ")?.text;
            let sent = String::from_utf8_lossy(&sent[..sent.len().min(80)]);
            ensure!(reply[5..].starts_with(expected), "{sent:?} got {reply:?}, not {expected:?}");
        }
        Ok(())
    }

    trial.open(0)?;
    exchange(trial, b"d7p\n", &Reply::Identity(Engine::Learned(drop7::PLAYER)).to_string())?;
    exchange(trial, b"go\r\n", "info error")?;
    exchange(trial, b"\xff\xfe\0\x1b[A\n", "info error")?;
    exchange(trial, b"dance\n", "info unknown command dance")?;
    exchange(trial, &[&[b'9'; 5_000][..], b"\n"].concat(), "info error")?;
    exchange(trial, b"position board 12 next 1 rise 1\n", "info error")?;
    // Far more than every buffer on the way holds.
    exchange(trial, "isready\n".repeat(200).as_bytes(), &"readyok\n".repeat(200))?;

    for probe in inspect::probes().take(if trial.long { usize::MAX } else { 1 }) {
        let (board, next, rise) = (probe.board(), probe.next(), probe.rise());
        let request = format!("position board {board} next {next} rise {rise}\ngo\n");
        trial.handheld.send(request.as_bytes())?;
        trial.expect(Event::SearchStarted(Purpose::Remote))?;
        trial.handheld.press(&[Button::Left, Button::Right])?;
        let best = Reply::BestMove(drop7::decide(&probe)?.column);
        exchange(trial, b"isready\n", &format!("{best}\nreadyok"))?;
    }
    trial.handheld.press(&[Button::A])?;
    trial.next("Dropped").map(drop)
}

/// Buttons go down and up at random, with no fault, and the handheld still answers afterwards.
pub fn random_buttons(trial: &mut Trial) -> Result<()> {
    let mut luck = SplitMix64::new(4);
    let buttons = Button::value_variants();
    for entry in 0..8 {
        // A handheld of its own for each entry, or chance would seldom get past the first game.
        let mut handheld = Emulator::start(trial.image, entry as u32)?;
        handheld.wait(Duration::from_millis(400))?;
        handheld.take_profile()?;
        handheld.press(&[&vec![Button::Down; entry][..], &[Button::A]].concat())?;
        for _ in 0..if trial.long { 1_000 } else { 40 } {
            let button = buttons[luck.next_u32() as usize % buttons.len()];
            handheld.set(button, luck.next_u32().is_multiple_of(2))?;
            handheld.wait(Duration::from_millis((luck.next_u32() % 60).into()))?;
        }
        handheld.send(b"isready\n")?;
        let answer = handheld.until(&["usb: readyok", "panicked"], super::PATIENCE)?;
        ensure!(answer.text.starts_with("usb"), "menu entry {entry}: {}", answer.text);
        trial.findings.count(&mut handheld)?;
    }
    Ok(())
}

/// Games differ with the chip's noise. With the same noise, rp2040js alone gives the same run,
/// to the cycle, as it does with our fast path.
pub fn power_ups(trial: &mut Trial) -> Result<()> {
    let play = |noise, step_only| -> Result<_> {
        let mut handheld = Emulator::start(trial.image, noise)?;
        if step_only {
            handheld.step_only()?;
        }
        handheld.wait(Duration::from_millis(350))?;
        handheld.press(&[Button::A, Button::B])?;
        handheld.wait(Duration::from_millis(if trial.long { 5_000 } else { 100 }))?;
        Ok((handheld.lines().to_vec(), handheld.counters()?, handheld.picture()?))
    };
    let (fast, plain) = (play(Trial::NOISE + 1, false)?, play(Trial::NOISE + 1, true)?);
    ensure!(fast == plain, "the fast path ran {:?}, and rp2040js {:?}", fast.1, plain.1);

    let other = fast.0.iter().find(|line| line.text.starts_with("NewGame"));
    let other: u64 = field(other.context("no game began")?, "seed")?;
    trial.open(0)?;
    ensure!(trial.seed(GameKind::Hardcore)? != other, "two power-ups dealt the same game");
    Ok(())
}

/// A fault in the middle of drawing is logged and shown.
pub fn hard_fault(trial: &mut Trial) -> Result<()> {
    trial.handheld.set(Button::A, true)?;
    trial.expect(Event::Entered(Screen::Game(GameKind::Hardcore)))?;
    trial.handheld.wait(Duration::from_millis(8))?;
    trial.handheld.fault()?;
    let message = trial.next("panicked")?;
    ensure!(message.text.contains("hard fault at 0x"), "a fault was logged as {}", message.text);

    trial.handheld.wait(Duration::from_millis(100))?;
    let picture = trial.handheld.picture()?;
    let count = |colour| picture.iter().filter(|&&pixel| pixel == colour).count();
    let (paper, ink) = (count(picture[0]), count(0xffff));
    let legible = ink > 1_000 && paper > ink && paper + ink == picture.len();
    ensure!(legible && trial.handheld.brightness()? == 1.0, "the panic screen is not showing");
    ensure!(trial.handheld.last_change(Area::SCREEN)? <= message.time, "the handheld ran on");
    trial.screenshot("panic")
}
