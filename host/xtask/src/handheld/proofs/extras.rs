//! The PicoSystem's sound, light, battery and vsync, and any board's sleep.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pocketply_app::{Event, Rest, Screen};

use super::report::Target;
use super::{Entry, Trial};
use crate::handheld::emulator::Button::{A, Down, Left, Right};

/// A chain rises in pitch, is drawn in step with vsync, and lights the LED. A low battery warns.
pub fn sound_and_light(trial: &mut Trial) -> Result<()> {
    trial.open(Entry::Blitz)?;
    // The fourth lesson is a chain of three.
    for aim in [&[Right, Right][..], &[Right], &[Right, Right]] {
        trial.handheld.press(&[aim, &[A]].concat())?;
        trial.settle()?;
        trial.handheld.press(&[A])?;
    }
    trial.expect(Event::Entered(Screen::Lesson(4)))?;
    trial.handheld.press(&[Right, Right, A])?;
    if trial.handheld.take_extras()?.is_none() {
        return Ok(());
    }
    let take = |trial: &mut Trial| trial.handheld.take_extras()?.context("the extras have gone");
    let (mut notes, mut lags, mut reddest) = (Vec::new(), Vec::new(), 0f64);
    for _ in 0..40 {
        trial.handheld.wait(Duration::from_millis(50))?;
        let extras = take(trial)?;
        notes.extend(extras.notes);
        lags.extend(extras.lags);
        reddest = reddest.max(extras.light[0]);
    }
    let pitches = Vec::from_iter(notes.iter().filter(|note| note.1 > 0).map(|note| note.0));
    let tune = [784, 1_046, 880, 1_174, 987, 1_318];
    let in_tune = pitches.iter().zip(tune).all(|(heard, meant)| heard.abs_diff(meant) <= 2);
    ensure!(in_tune && pitches.len() == tune.len(), "a chain of three sounded as {notes:?}");
    ensure!(notes.last() == Some(&(0, 0)) && reddest > 0.1, "the piezo or the LED is wrong");
    let latest = lags.iter().max().filter(|_| lags.len() > 30).context("few frames were drawn")?;
    let latest = Duration::from_nanos(*latest);
    trial.findings.targets.push(Target::time(
        "Vsync to a frame's first pixels, worst",
        None,
        latest,
    ));

    trial.handheld.set_battery(3_300, false)?;
    trial.expect(Event::BatteryLow)?;
    trial.handheld.wait(Duration::from_millis(60))?;
    trial.screenshot("battery-low")?;
    trial.handheld.set_battery(4_200, true)?;
    trial.handheld.wait(Duration::from_secs(2))?;
    let light = take(trial)?.light;
    ensure!(
        matches!(light, [0.0, green, 0.0] if green > 0.01),
        "a full battery's light is {light:?}"
    );
    Ok(())
}

/// Left alone it goes dark and all but stops, still answers a computer, and wakes as it was.
pub fn sleep(trial: &mut Trial) -> Result<()> {
    trial.open(Entry::Settings)?;
    trial.handheld.press(&[Down, Down, Down, Down, Left])?;
    let (awake, bright) = (trial.handheld.picture()?, trial.handheld.brightness()?);
    trial.expect(Event::Rested(Rest::Dim))?;
    trial.expect(Event::Rested(Rest::Asleep))?;
    trial.handheld.wait(Duration::from_millis(50))?;

    let before = trial.handheld.counters()?;
    trial.handheld.wait(Duration::from_secs(10))?;
    let after = trial.handheld.counters()?;
    let cycles = after.cycles.iter().sum::<u64>() - before.cycles.iter().sum::<u64>();
    ensure!(after.hertz == 50_000_000 && cycles < 1_000_000, "asleep it ran {cycles} cycles");
    let is_dark = |trial: &mut Trial| -> Result<bool> {
        Ok(trial.handheld.brightness()? == 0.0
            && trial.handheld.picture()?.iter().all(|&it| it == 0))
    };
    ensure!(is_dark(trial)?, "asleep, the screen is on");

    trial.handheld.send(b"isready\n")?;
    trial.handheld.until(&["usb: readyok"], Duration::from_millis(50))?;
    ensure!(is_dark(trial)? && trial.handheld.counters()?.hertz > after.hertz, "USB woke it amiss");

    trial.handheld.press(&[Right])?;
    let woken = (trial.handheld.picture()?, trial.handheld.brightness()?);
    ensure!(woken == (awake, bright), "the press that woke it did not bring back the same picture");
    Ok(())
}
