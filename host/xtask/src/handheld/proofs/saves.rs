//! What the shipped image remembers through a cut of the power and a new flashing.

use std::time::Duration;

use anyhow::{Result, ensure};
use pocketply_app::desktop::Handheld;

use super::{PATIENCE, Trial};
use crate::handheld::emulator::Button::{A, X};
use crate::handheld::emulator::{Emulator, SAVES};

/// Longer than any of the first moves takes to show.
const A_MOVE: Duration = Duration::from_millis(1_200);

/// Starts from another program's bytes. Then the power is cut within a save, and within the erase
/// that a full log needs, and the game continues from before or after that move.
pub fn power_cuts(trial: &mut Trial) -> Result<()> {
    let garbage: Vec<u8> = (0..SAVES.len()).map(|at| (at * at / 7) as u8).collect();
    let mut handheld = switch_on(trial, &garbage, "Menu")?;
    handheld.press(&[A, X, A])?;
    handheld.wait(A_MOVE)?;
    let played = handheld.picture()?;
    ensure!(continued(trial, &handheld.saves()?)?.picture()? == played, "a move was forgotten");
    trial.findings.count(&mut handheld)?;

    for (saves, cut) in [(handheld.saves()?, 40), (about_to_erase(), 2_000)] {
        let mut pictures = Vec::new();
        for cut in [0, cut, usize::MAX] {
            let mut handheld = continued(trial, &saves)?;
            handheld.cut_after(cut)?;
            handheld.press(&[A])?;
            handheld.wait(A_MOVE)?;
            let left = handheld.saves()?;
            ensure!((left == saves) == (cut == 0), "the move was not saved");
            trial.findings.count(&mut handheld)?;
            let mut later = continued(trial, &left)?;
            pictures.push((later.picture()?, left));
            trial.findings.count(&mut later)?;
        }
        let [old, torn, new] = &pictures[..] else { unreachable!("there are three cuts") };
        ensure!(torn.1 != new.1, "the cut after {cut} bytes came too late");
        ensure!(old.0 != new.0 && torn.0 == old.0, "a cut after {cut} bytes damaged the game");
    }
    Ok(())
}

fn switch_on(trial: &Trial, saves: &[u8], screen: &str) -> Result<Emulator> {
    let mut handheld = Emulator::start(trial.image, Trial::NOISE)?;
    handheld.set_saves(saves)?;
    let first = handheld.until(&["Entered("], PATIENCE)?;
    ensure!(first.text == format!("Entered({screen})"), "it began with {}", first.text);
    handheld.finish_tick()?;
    handheld.take_profile()?;
    Ok(handheld)
}

fn continued(trial: &Trial, saves: &[u8]) -> Result<Emulator> {
    let mut handheld = switch_on(trial, saves, "Pause")?;
    handheld.press(&[A])?;
    handheld.finish_next_tick()?;
    Ok(handheld)
}

/// A log that the simulated handheld has filled with games of Blitz, up to the move that erases.
fn about_to_erase() -> Vec<u8> {
    use pocketply_app::{Button, Screen};

    let mut twin = Handheld::new(1);
    twin.press(&[Button::A, Button::X]);
    loop {
        let (before, screen) = (twin.flash().bytes.clone(), twin.screen());
        twin.press(&[Button::Right, Button::A]);
        twin.wait(4_000);
        if twin.flash().erases > 0 && screen == twin.screen() && screen != Screen::GameOver {
            return before;
        }
        twin.flash().erases = 0;
    }
}
