//! Visits every screen, beside the same app running on the desktop, and compares their pixels.

use std::time::Duration;

use anyhow::{Result, ensure};
use embedded_graphics::pixelcolor::IntoStorage;
use pocketply_app::desktop::Handheld;
use pocketply_app::{Battery, Event, GameKind, Screen};

use super::report::Target;
use super::{Trial, field};
use crate::handheld::emulator::Button::{self, A, B, Down, Left, Right, Up, X, Y};
use crate::handheld::emulator::{Area, SIDE};

/// From a game to the menu, by the pause menu's last entry.
const QUIT: [Button; 3] = [Y, Up, A];

/// The backlight's duty until it is changed.
const BRIGHT: f64 = 0.45;

pub fn every_screen(trial: &mut Trial) -> Result<()> {
    let menu_drawn = trial.handheld.now();
    ensure!(trial.handheld.brightness()? == BRIGHT, "the backlight is not on with the menu");
    let entropy = field(&trial.handheld.lines()[0], "entropy")?;
    let mut twin = Handheld::new(entropy);
    let battery = Battery { millivolts: 3_900, is_plugged_in: false };
    twin.trimmings().battery = trial.handheld.take_extras()?.map(|_| battery);
    let mut tour = Tour { trial, twin, slowest: Duration::ZERO };
    tour.compare("menu", Screen::Menu)?;
    drop7_screens(&mut tour)?;
    stacker_screens(&mut tour)?;
    device_screens(&mut tour)?;

    let Tour { trial, slowest, .. } = tour;
    trial.findings.targets.extend([
        Target::time("Power-up to menu", 500, menu_drawn),
        Target::time("Button to screen, worst on any screen", 20, slowest),
    ]);
    Ok(())
}

fn drop7_screens(tour: &mut Tour) -> Result<()> {
    let blitz = Screen::Game(GameKind::Blitz);
    tour.press(&[A, Right, Right])?;
    tour.compare("lesson", Screen::Lesson(1))?;
    tour.press(&[X, Left, A])?;
    tour.compare("blitz", blitz)?;
    tour.press(&[Y])?;
    tour.compare("pause", Screen::Pause)?;
    tour.press(&[Up, Up, A])?;
    tour.compare("confirm", Screen::Confirm)?;
    tour.press(&[A])?;
    // One column after another, carelessly, to the end of the game.
    for _ in 0..200 {
        if tour.twin.screen() != blitz {
            break;
        }
        tour.press(&[Right, A])?;
        tour.same_picture("a move of Blitz")?;
    }
    tour.compare("game-over", Screen::GameOver)?;
    tour.press(&[X])?;
    tour.trial.next("SearchFinished(Review")?;
    tour.trial.handheld.wait(Duration::from_millis(60))?;
    tour.compare("review", Screen::Review)?;

    tour.press(&[B, B, Down, A, Right, A])?;
    tour.compare("normal", Screen::Game(GameKind::Normal))?;
    tour.press(&QUIT)?;

    tour.press(&[Down, A])?;
    tour.compare("editor", Screen::Editor)?;
    tour.press(&[X])?;
    tour.trial.next("SearchFinished(Hint")?;
    tour.compare("adviser", Screen::Adviser)?;
    tour.press(&QUIT)
}

/// These move with time, so they are only photographed.
fn stacker_screens(tour: &mut Tour) -> Result<()> {
    tour.press(&[Down, A, Right])?;
    tour.compare("first-level", Screen::FirstLevel)?;
    tour.press(&[A, Left, Left, Up, A, Right, Right, Up])?;
    tour.look("stacker", Screen::Game(GameKind::Stacker))?;
    tour.press(&[Y, Down, A])?;
    tour.compare("help", Screen::Help)?;
    tour.press(&[B, Up, Up, A])?;

    tour.press(&[Down, A, Up])?;
    tour.look("sprint", Screen::Game(GameKind::Sprint))?;
    tour.press(&QUIT)?;

    tour.press(&[Down, A])?;
    tour.trial.next("Locked { bot: true")?;
    tour.look("watch-start", Screen::Game(GameKind::Watch))?;
    tour.press(&QUIT)?;

    tour.press(&[Down, A])?;
    tour.compare("rival", Screen::Rival)?;
    tour.press(&[A, Left, Left, Up])?;
    tour.trial.next("Locked { bot: true")?;
    tour.look("versus", Screen::Game(GameKind::Versus))?;
    tour.press(&QUIT)
}

fn device_screens(tour: &mut Tour) -> Result<()> {
    tour.press(&[Down, A])?;
    tour.look("eternity-start", Screen::Eternity)?;
    tour.press(&QUIT)?;

    tour.press(&[Down, A, Down, Down, Down, A])?;
    tour.compare("settings-turned", Screen::Settings)?;
    tour.press(&[A, B, Down, A, Up, Down, Left, Right, X, Y])?;
    tour.compare("test-card", Screen::TestCard)?;
    tour.press(&[A])?;
    tour.look("gates-running", Screen::Gates)?;
    tour.press(&[B, Down, A])?;
    tour.compare("usb", Screen::Usb)?;
    tour.press(&[B, Down])?;
    tour.compare("menu", Screen::Menu)
}

struct Tour<'a, 'image> {
    trial: &'a mut Trial<'image>,
    twin: Handheld,
    /// The longest from a press to its last pixel.
    slowest: Duration,
}

impl Tour<'_, '_> {
    fn press(&mut self, buttons: &[Button]) -> Result<()> {
        for &button in buttons {
            let drawn = self.trial.time_press(button, Area::SCREEN)?;
            self.slowest = self.slowest.max(drawn.unwrap_or_default());
            self.twin.press(&[pocketply_app::Button::ALL[button as usize]]);
        }
        Ok(())
    }

    /// Checks that both are on `screen`, and takes a screenshot.
    fn look(&mut self, name: &str, screen: Screen) -> Result<()> {
        let lines = self.trial.handheld.lines();
        let entered = lines.iter().rfind(|line| line.text.starts_with("Entered"));
        let (entered, twin) = (entered.map_or("", |line| &line.text), self.twin.screen());
        let arrived = entered == format!("{:?}", Event::Entered(screen)) && twin == screen;
        ensure!(arrived, "at {name} the chip has {entered} and the desktop is at {twin:?}");
        self.trial.handheld.wait(Duration::from_millis(60))?;
        self.trial.screenshot(name)
    }

    fn compare(&mut self, name: &str, screen: Screen) -> Result<()> {
        self.same_picture(name)?;
        self.look(name, screen)
    }

    /// Lets both come to rest, and checks that every pixel is the same.
    fn same_picture(&mut self, name: &str) -> Result<()> {
        self.trial.settle()?;
        self.twin.wait(10_000);
        let desktop = self.twin.panel().pixels.iter().map(|pixel| pixel.into_storage());
        let chip = self.trial.handheld.picture()?;
        let differs = desktop.zip(chip).position(|(desktop, chip)| desktop != chip);
        let place = differs.map(|index| (index % SIDE, index / SIDE));
        ensure!(
            place.is_none(),
            "at {name} the chip's screen is not the desktop's, from {place:?}"
        );
        Ok(())
    }
}
