//! Drop7 on the handheld: the same moves as the desktop, and how soon a hint comes.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pocketply_app::{Event, GameKind, Purpose, Stop};
use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::search::Learned;
use pocketply_core::drop7::{Column, Decision, Game, Mode, Position, Preset, Seeded, Solver};
use pocketply_core::{Budget, TableSlot};

use super::report::Target;
use super::{PATIENCE, Trial, ensure_logged};
use crate::handheld::emulator::{Area, Button};
use crate::table::grouped;

/// Above the board, where the next disc waits.
const LANE: Area = Area { x: 4, y: 1, width: 175, height: 25 };
/// Below the board, where a hint's bars stand.
const SHELF: Area = Area { x: 4, y: 206, width: 175, height: 15 };
/// What the learned player may take for a move, on average.
const MEAN_SEARCH_MS: u64 = 600;
/// When a hint makes do with the depth that it has.
const HINT_LIMIT_MS: u64 = 4_000;
const LONGEST_HINT_MS: u64 = 2_000;
/// Auto plays a game's first moves, and hints are asked for the next, so none is searched twice.
const AUTO_MOVES: usize = 12;
const HINT_MOVES: usize = 4;

pub const PLAYER: Learned<'static> =
    Preset::HANDHELD.learned(Model::handheld()).also(Model::tiny_normal());

/// What the desktop decides with the `handheld` preset.
pub fn decide(position: &Position) -> Result<Decision> {
    let Preset { max_work, capacity, .. } = Preset::HANDHELD;
    let mut table = vec![TableSlot::EMPTY; capacity];
    let mut solver = Solver::new(&mut table, &mut []);
    Ok(solver.learned(position, PLAYER, Budget::work(max_work), &mut |_| {})?)
}

/// Opens Blitz, and returns the first `moves` of the desktop's own game with that seed.
fn start(trial: &mut Trial, moves: usize) -> Result<Vec<(Column, Decision)>> {
    trial.open_blitz()?;
    let seed = trial.seed(GameKind::Blitz)?;
    let mut game = Game::new(Mode::Blitz, Seeded::new(seed as u32));
    let mut played = Vec::new();
    while played.len() < moves && game.end().is_none() {
        let decision = decide(&game.position().context("a seeded game has a position")?)?;
        let column = decision.column.context("a running game has a move")?;
        game.play(column)?;
        played.push((column, decision));
    }
    Ok(played)
}

/// Auto makes the desktop's moves: the first of them, or a whole game.
pub fn auto(trial: &mut Trial) -> Result<()> {
    let desktop = start(trial, if trial.long { usize::MAX } else { AUTO_MOVES })?;
    trial.handheld.press(&[Button::X])?;
    let mut searches = Vec::new();
    for (number, &(column, _)) in (1..).zip(&desktop) {
        let started = trial.expect(Event::SearchStarted(Purpose::Auto))?;
        searches.push(trial.next("SearchFinished")?.time - started);
        ensure_logged(&trial.next("Dropped")?, Event::Dropped { column, auto: true })
            .with_context(|| format!("move {number}"))?;
    }
    if trial.long {
        trial.next("GameOver")?;
    }
    let mean = searches.iter().sum::<Duration>() / desktop.len() as u32;
    let longest = searches.into_iter().max().unwrap_or_default();
    let work: u64 = desktop.iter().map(|(_, decision)| decision.counters.work).sum();
    trial.findings.targets.extend([
        Target::time("Drop7 auto: mean search of a move", MEAN_SEARCH_MS, mean),
        Target::time("Drop7 auto: longest search", None, longest),
        Target::figure("Drop7 auto: mean work of a move", grouped(work / desktop.len() as u64)),
    ]);
    Ok(())
}

/// Hints give the desktop's moves, and the disc moves while they are searched.
pub fn hints(trial: &mut Trial) -> Result<()> {
    let desktop = start(trial, if trial.long { usize::MAX } else { AUTO_MOVES + HINT_MOVES })?;
    let (unasked, desktop) = desktop.split_at(if trial.long { 0 } else { AUTO_MOVES });
    let hardest = (0..desktop.len()).max_by_key(|&index| desktop[index].1.counters.work);
    let (mut first, mut total, mut longest, mut button): (Duration, Duration, Duration, Duration) =
        Default::default();
    let mut cursor = Column::C3;
    for &(column, _) in unasked {
        trial.handheld.press(&steer(&mut cursor, column))?;
        play(trial, column)?;
    }
    for (index, &(column, _)) in desktop.iter().enumerate() {
        let asked = trial.handheld.now();
        first = first.max(ask(trial)? - asked);
        // The next depths are being searched meanwhile.
        for way in steer(&mut cursor, column) {
            button = button.max(trial.time_press(way, LANE)?.context("the disc did not move")?);
        }

        let advice = trial.next("Advised")?;
        let end = trial.next("SearchFinished")?;
        let late = end.time - asked >= Duration::from_millis(HINT_LIMIT_MS);
        if !late {
            ensure_logged(&end, Event::SearchFinished(Purpose::Hint, Stop::Complete))?;
            ensure_logged(&advice, Event::Advised { column })?;
        }
        (total, longest) = (total + (end.time - asked), longest.max(end.time - asked));
        if Some(index) == hardest {
            trial.handheld.wait(Duration::from_millis(100))?;
            trial.screenshot("hint")?;
        }
        trial.handheld.press(&[Button::B])?;
        play(trial, column)?;
    }
    trial.findings.targets.extend([
        Target::time("Button to screen during a search, worst", 20, button),
        Target::time("Drop7 hint: first bars on screen, worst", 50, first),
        Target::time("Drop7 hint: last bars, mean", MEAN_SEARCH_MS, total / desktop.len() as u32),
        Target::time("Drop7 hint: last bars, worst", LONGEST_HINT_MS, longest),
    ]);
    Ok(())
}

/// The presses that take `cursor` to `column`, where it is then taken to be.
fn steer(cursor: &mut Column, column: Column) -> Vec<Button> {
    let from = std::mem::replace(cursor, column);
    let way = if column > from { Button::Right } else { Button::Left };
    vec![way; column.index().abs_diff(from.index())]
}

/// Drops the disc, which must be over `column`, and waits for what follows.
fn play(trial: &mut Trial, column: Column) -> Result<()> {
    trial.handheld.press(&[Button::A])?;
    ensure_logged(&trial.next("Dropped")?, Event::Dropped { column, auto: false })?;
    trial.settle()
}

/// Turns the hint on, and returns when its first bars were on the screen.
fn ask(trial: &mut Trial) -> Result<Duration> {
    trial.handheld.set(Button::B, true)?;
    let answered = trial.expect(Event::DepthCompleted { depth: 1 })?;
    trial.handheld.finish_tick()?;
    // The bars may have to wait for the next frame.
    while trial.handheld.last_change(SHELF)? < answered {
        ensure!(trial.handheld.now() < answered + PATIENCE, "a hint drew no bars");
        trial.handheld.finish_next_tick()?;
    }
    let drawn = trial.handheld.last_change(SHELF)?;
    trial.handheld.hold(Button::B, Duration::ZERO)?;
    Ok(drawn)
}
