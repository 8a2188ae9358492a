//! What the handheld does beside its games.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use pocketply_app::{Event, GameKind, Purpose, Screen};
use pocketply_core::gate::{self, Report, Scale, Workspace};
use pocketply_core::random::SplitMix64;
use rand_core::RngCore;

use super::report::Target;
use super::{Entry, MENU_ENTRIES, Trial, ensure_logged, field};
use crate::handheld::emulator::{Area, Button, Emulator};
use crate::handheld::image::Layout;

/// The gates on the chip have no mismatch, and the desktop's signature.
pub fn self_test(trial: &mut Trial) -> Result<()> {
    let mut workspace = Box::new(Workspace::new());
    let reports = gate::all().map(|gate| gate.run(Scale::SelfTest, &mut workspace));
    let desktop = reports.fold(Report::EMPTY, Report::merge).signature;

    trial.open(Entry::SelfTest)?;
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
    for entry in 0..MENU_ENTRIES {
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
    trial.open_blitz()?;
    ensure!(trial.seed(GameKind::Blitz)? != other, "two power-ups dealt the same game");
    Ok(())
}

/// A fault in the middle of drawing is logged and shown.
pub fn hard_fault(trial: &mut Trial) -> Result<()> {
    trial.handheld.set(Button::A, true)?;
    trial.expect(Event::Entered(Screen::Lesson(1)))?;
    trial.handheld.wait(Duration::from_millis(8))?;
    trial.handheld.fault()?;
    ensure_panic_is_shown(&mut trial.handheld)?;
    trial.screenshot("panic")
}

/// Either stack's overflow, in the middle of a search, is a fault that is logged and shown.
pub fn stack_guards(trial: &mut Trial) -> Result<()> {
    for core in 0..2 {
        let mut handheld = Emulator::start(trial.image, Trial::NOISE)?;
        handheld.until(&["Entered"], super::PATIENCE)?;
        handheld.press(&[Button::A, Button::X, Button::X])?;
        handheld
            .until(&[&format!("{:?}", Event::SearchStarted(Purpose::Auto))], super::PATIENCE)?;
        let lowest = handheld.counters()?.lowest_stacks[core];
        handheld.recurse(core)?;
        ensure_panic_is_shown(&mut handheld).with_context(|| format!("core {core}"))?;
        // The handler itself runs below the guard's top.
        let bottom = Layout::read(&trial.image.elf())?.stack_tops[1] - core as u32 * (8 << 10);
        let reached = handheld.counters()?.lowest_stacks[core];
        ensure!(reached < lowest && bottom - reached < 4 << 10, "core {core} reached {reached:#x}");
    }
    Ok(())
}

fn ensure_panic_is_shown(handheld: &mut Emulator) -> Result<()> {
    let message = handheld.until(&["panicked"], super::PATIENCE)?;
    ensure!(message.text.contains("hard fault at 0x"), "a fault was logged as {}", message.text);

    handheld.wait(Duration::from_millis(100))?;
    let picture = handheld.picture()?;
    let count = |colour| picture.iter().filter(|&&pixel| pixel == colour).count();
    let (paper, ink) = (count(picture[0]), count(0xffff));
    let legible = ink > 1_000 && paper > ink && paper + ink == picture.len();
    ensure!(legible && handheld.brightness()? == 1.0, "the panic screen is not showing");
    ensure!(handheld.last_change(Area::SCREEN)? <= message.time, "the handheld ran on");
    Ok(())
}
