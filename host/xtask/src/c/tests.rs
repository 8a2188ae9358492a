//! Runs C programs on the library: on the desktop under the sanitizers, and on a Cortex-M0.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::{self, Game, Mode, Seeded, Solver};
use pocketply_core::gate::{self, Report, Scale, Workspace};
use pocketply_core::stacker::search::HandheldStorage;
use pocketply_core::stacker::{self, Bot, Player, Rules};
use pocketply_core::{Budget, TableSlot};

use crate::cross::{CORTEX_M0, flash_bytes};
use crate::process::Run;
use crate::table::{Table, grouped};
use crate::{project, tools};

type Lines = fn() -> Result<Vec<String>>;

/// The programs of `games.c`: what each must print, and the most KiB of flash that it may take.
/// Any model that one of them does not name would take it past that.
const PARTS: [(&str, Lines, u32); 3] =
    [("DROP7", drop7_games, 480), ("STACKER", stacker_game, 100), ("SELF_TEST", self_test, 620)];

/// The other chips' libraries differ only in their target, so only `long` builds them.
pub fn run(long: bool) -> Result<()> {
    let package = super::write(if long { &super::USUAL } else { &super::USUAL[..2] })?;
    let desktop = build(&package, "desktop", None)?;
    let chip = build(&package, "chip", Some("chip/toolchain.cmake"))?;
    for program in ["errors", "from-cpp", "hint"] {
        Command::new(desktop.join(program)).run()?;
    }
    let lines = |output: &[u8]| Ok(str::from_utf8(output)?.lines().map(String::from).collect());
    let mut table = Table::new([
        "C program",
        "Lines that equal Rust's",
        "Bytes of a Cortex-M0's flash",
        "Of its stack",
    ]);
    for (part, expected, most_flash) in PARTS {
        let (expected, flash) = (expected()?, flash_bytes(&chip.join(part))?);
        let mut on_chip = CORTEX_M0.run_with(&chip.join(part), lines)?;
        let stack = on_chip.pop().unwrap_or_default().parse().context("no size of the stack")?;
        for (place, found) in [
            ("the desktop", lines(Command::new(desktop.join(part)).read()?.as_bytes())?),
            ("a Cortex-M0", on_chip),
        ] {
            ensure!(found == expected, "on {place}, {part} gave {found:?}, and not {expected:?}");
        }
        ensure!(flash <= most_flash << 10, "{part} takes {flash} bytes, so it links too much");
        table.row([
            part.to_owned(),
            expected.len().to_string(),
            grouped(flash.into()),
            grouped(stack),
        ]);
    }
    println!("{table}");
    Ok(())
}

fn build(package: &Path, name: &str, toolchain: Option<&str>) -> Result<PathBuf> {
    let (source, folder) =
        (project::path("host/c/tests"), project::target().join("c-tests").join(name));
    project::empty_folder(&folder)?;
    let mut configure = tools::c::cmake()?;
    configure.arg("-S").arg(&source).arg("-B").arg(&folder);
    configure.arg(format!("-DPOCKETPLY_FOLDER={}", package.display()));
    configure.args(toolchain.map(|file| format!("-DCMAKE_TOOLCHAIN_FILE={file}"))).read()?;
    tools::c::cmake()?.arg("--build").arg(&folder).read()?;
    Ok(folder)
}

fn drop7_games() -> Result<Vec<String>> {
    const PRESET: drop7::Preset = drop7::Preset::TINY;
    let (mut table, mut lines) = ([TableSlot::EMPTY; PRESET.capacity], Vec::new());
    let mut solver = Solver::new(&mut table, &mut []);
    for (model, mode) in [(Model::tiny(), Mode::Blitz), (Model::tiny_normal(), Mode::Normal)] {
        let mut game = Game::new(mode, Seeded::new(7));
        while let Some(position) = game.position().filter(|_| game.moves() < 12) {
            let budget = Budget::work(PRESET.max_work);
            let decision = solver.learned(&position, PRESET.learned(model), budget, &mut |_| {})?;
            let column = decision.column.context("a running game has a move")?;
            let value = decision.values[column.index()].unwrap_or_default() as u64;
            lines.push(format!("{column} {} {}", decision.counters.work, game.score() + value));
            game.play(column)?;
        }
    }
    Ok(lines)
}

fn stacker_game() -> Result<Vec<String>> {
    let (mut player, mut bot) = (Player::under(Rules::TETRIO, 7), Bot::under(&Rules::TETRIO));
    let mut memory = Box::new(HandheldStorage::new());
    let play = |turn| {
        match turn {
            0 => bot.bag.start_game(player.position()),
            _ => bot.bag.observe(player.position(), true),
        }
        if turn == 9 {
            player.receive(4);
        }
        let plan =
            bot.decide(player.position(), memory.storage(), stacker::Preset::Handheld.budget());
        let best = plan.best().context("a running game has a move")?;
        let place =
            best.cells().iter().fold(0, |place, &(x, y)| 400 * place + i64::from(10 * y + x));
        Ok(format!("{place} {} {}", plan.nodes, player.play(best)?.lock.attack))
    };
    (0..30).map(play).collect()
}

fn self_test() -> Result<Vec<String>> {
    let mut workspace = Box::new(Workspace::new());
    let reports = gate::all().map(|gate| gate.run(Scale::SelfTest, &mut workspace));
    let report = reports.fold(Report::EMPTY, Report::merge);
    Ok(vec![format!("{} 0 {}", report.cases, report.signature.0)])
}
