//! What the handheld does beside its games.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use pocketply_app::{Event, GameKind, Screen};
use pocketply_core::gate::{self, Report, Scale, Workspace};
use pocketply_core::random::SplitMix64;
use rand_core::RngCore;

use super::report::Target;
use super::{Trial, ensure_logged, field};
use crate::handheld::emulator::{Area, Button, Emulator};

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
        Target::rate("Self-test: learned leaves a second", None, leaves_a_second.into()),
    ]);
    trial.settle()?;
    trial.screenshot("gates")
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
    ensure!(trial.seed(GameKind::Blitz)? != other, "two power-ups dealt the same game");
    Ok(())
}

/// A fault in the middle of drawing is logged and shown.
pub fn hard_fault(trial: &mut Trial) -> Result<()> {
    trial.handheld.set(Button::A, true)?;
    trial.expect(Event::Entered(Screen::Game(GameKind::Blitz)))?;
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
