//! The stacker's bot on the handheld: the same moves as the desktop, and its pace.

use std::time::Duration;

use anyhow::{Context, Result};
use pocketply_app::{Event, GameKind, Purpose};
use pocketply_core::stacker::search::HandheldStorage;
use pocketply_core::stacker::{Bot, Player, Preset};

use super::report::Target;
use super::{Entry, Trial, ensure_logged};
use crate::handheld::emulator::Button;

/// The bot places its pieces where the desktop's does with the `handheld` preset.
pub fn watch(trial: &mut Trial) -> Result<()> {
    let pieces = if trial.long { 200 } else { 30 };
    trial.open(Entry::Watch)?;
    let mut player = Player::new(trial.seed(GameKind::Watch)?);
    trial.handheld.press(&[Button::Right, Button::Right])?; // Flat out.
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

    // From one lock to another, because the first piece began at another pace.
    let first = trial.handheld.lines().iter().find(|line| line.text.starts_with("Locked"));
    let span = trial.handheld.now() - first.context("no piece has locked")?.time;
    let pace = f64::from(pieces - 1) / span.as_secs_f64();
    let started = format!("{:?}", Event::SearchStarted(Purpose::Bot));
    let lines = trial.handheld.lines().iter();
    let starts = lines.clone().filter(|line| line.text == started);
    let ends = lines.filter(|line| line.text.starts_with("SearchFinished"));
    let searches: Vec<Duration> =
        starts.zip(ends).map(|(start, end)| end.time - start.time).collect();
    let mean = searches.iter().sum::<Duration>() / searches.len().max(1) as u32;
    trial.findings.targets.extend([
        Target::rate("Stacker bot: pieces a second, flat out", Some(8), pace),
        Target::time("Stacker bot: mean search of a piece", None, mean),
    ]);
    trial.handheld.wait(Duration::from_millis(150))?;
    trial.screenshot("watch")
}
