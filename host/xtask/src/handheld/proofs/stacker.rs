//! The stacker's bot on the handheld: the same moves as the desktop, and its pace.

use std::time::Duration;

use anyhow::{Context, Result};
use pocketply_app::{Event, GameKind, Purpose};
use pocketply_core::stacker::search::HandheldStorage;
use pocketply_core::stacker::{Bot, Player, Preset};

use super::report::Target;
use super::{Trial, ensure_logged};
use crate::handheld::emulator::Button;

/// The bot places its pieces where the desktop's does with the `handheld` preset.
pub fn watch(trial: &mut Trial) -> Result<()> {
    let pieces = if trial.long { 200 } else { 20 };
    trial.open(4)?;
    let mut player = Player::new(trial.seed(GameKind::Watch)?);
    let began = trial.handheld.now();
    trial.handheld.press(&[Button::Right])?; // Flat out.
    let mut memory = Box::new(HandheldStorage::new());
    let mut bot = Bot::default();
    bot.bag.start_game(player.position());

    for turn in 0..pieces {
        bot.bag.observe(player.position(), turn > 0);
        let plan = bot.decide(player.position(), memory.storage(), Preset::Handheld.budget());
        let best = plan.best().context("the desktop's bot has no move")?;
        let hold = player.play(best)?.lock.used_hold;
        let (piece, facing, x, y, spin) =
            (best.piece(), best.facing(), best.x(), best.y(), best.spin());
        let desktop = Event::Locked { bot: true, piece, facing, x, y, spin, hold };
        ensure_logged(&trial.next("Locked")?, desktop)
            .with_context(|| format!("piece {}", turn + 1))?;
    }

    let pace = f64::from(pieces) / (trial.handheld.now() - began).as_secs_f64();
    let started = format!("{:?}", Event::SearchStarted(Purpose::Bot));
    let lines = trial.handheld.lines().iter();
    let starts = lines.clone().filter(|line| line.text == started);
    let ends = lines.filter(|line| line.text.starts_with("SearchFinished"));
    let searches: Vec<Duration> =
        starts.zip(ends).map(|(start, end)| end.time - start.time).collect();
    let mean = searches.iter().sum::<Duration>() / searches.len().max(1) as u32;
    trial.findings.targets.extend([
        Target::rate("Stacker bot: pieces a second, flat out", Some(2), pace),
        Target::time("Stacker bot: mean search of a piece", None, mean),
    ]);
    trial.handheld.wait(Duration::from_millis(150))?;
    trial.screenshot("watch")
}
