//! The Pico 2's image, as far as an emulator that counts no cycles can take it.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use embedded_graphics::pixelcolor::IntoStorage;
use pocketply_app::desktop::Handheld;
use pocketply_app::{Event, Screen};
use pocketply_core::drop7::{Game, Mode, Seeded};

use super::{PATIENCE, drop7, ensure_logged, field};
use crate::handheld::emulator::Button::{A, B, X};
use crate::handheld::emulator::Emulator;
use crate::handheld::image::Image;
use crate::project;

/// The real boot ROM starts it. It draws the desktop's menu, gives the desktop's hint on two cores,
/// answers over USB, and continues a game after a restart.
pub fn boot(image: &Image) -> Result<()> {
    let mut handheld = Emulator::start(image, 0)?;
    let entropy = field(&handheld.until(&["PoweredUp"], PATIENCE)?, "entropy")?;
    expect_screen(&mut handheld, Screen::Menu)?;
    let desktop = Handheld::new(entropy).panel().pixels.clone();
    let is_same = desktop.iter().map(|it| it.into_storage()).eq(handheld.picture()?);
    ensure!(is_same, "its menu is not the desktop's");
    ensure!(handheld.brightness()? > 0.0, "its screen is dark");

    handheld.press(&[A, X, B])?;
    let seed = field(&handheld.until(&["NewGame"], PATIENCE)?, "seed")?;
    let position = Game::new(Mode::Blitz, Seeded::new(seed)).position().context("no position")?;
    let column = drop7::decide(&position)?.column.context("no move")?;
    ensure_logged(&handheld.until(&["Advised"], PATIENCE)?, Event::Advised { column })?;
    handheld.finish_next_tick()?;
    handheld.screenshot(
        &project::target().join(format!("screenshots/tested/{}/hint.png", image.board)),
    )?;

    handheld.send(b"isready\n")?;
    handheld.until(&["usb: readyok"], Duration::from_millis(100))?;

    handheld.press(&[B, A])?;
    handheld.wait(Duration::from_millis(1_200))?;
    let mut later = Emulator::start(image, 0)?;
    later.set_saves(&handheld.saves()?)?;
    expect_screen(&mut later, Screen::Pause)
}

fn expect_screen(handheld: &mut Emulator, screen: Screen) -> Result<()> {
    ensure_logged(&handheld.until(&["Entered", "panicked"], PATIENCE)?, Event::Entered(screen))?;
    handheld.finish_tick()
}
