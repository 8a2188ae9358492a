//! `cargo xtask handheld`: boots the very images that owners flash, checks them and measures them.

mod budgets;
mod device;
mod drop7;
mod edge;
mod extras;
mod pico2;
mod report;
mod saves;
mod stacker;
mod tour;
mod usb;

use std::fmt::Debug;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use pocketply_app::{Event, GameKind, Screen};

use self::report::Findings;
use super::emulator::{Area, Button, Emulator, Line};
use super::image::{self, Board, Image};
use crate::process::side_by_side;
use crate::{project, tools};

/// Emulated time within which anything that a proof waits for must happen.
const PATIENCE: Duration = Duration::from_secs(60);

type Proof = fn(&mut Trial) -> Result<()>;

/// Where a proof runs. The boards' images are of one source, and differ only in pins and panel.
#[derive(Clone, Copy, PartialEq)]
enum On {
    EachBoard,
    /// It proves nothing of a board that the others do not, so it runs on each only with `--long`.
    FirstBoard,
}

/// Each starts from a power-up of its own, so that its stack and cycles are its own. The slowest
/// come first, which keeps all cores busy to the end.
const PROOFS: &[(&str, On, Proof)] = &[
    ("drop7-auto", On::FirstBoard, drop7::auto),
    ("drop7-hints", On::FirstBoard, drop7::hints),
    ("screens", On::EachBoard, tour::every_screen),
    ("stacker-bot", On::FirstBoard, stacker::watch),
    ("random-buttons", On::FirstBoard, device::random_buttons),
    ("eternity", On::FirstBoard, edge::first_pass),
    ("self-test", On::EachBoard, device::self_test),
    ("power-cuts", On::FirstBoard, saves::power_cuts),
    ("sound-and-light", On::FirstBoard, extras::sound_and_light),
    ("sleep", On::FirstBoard, extras::sleep),
    ("usb-tbp", On::FirstBoard, usb::stacker),
    ("usb", On::FirstBoard, usb::protocol),
    ("usb-programs", On::EachBoard, usb::programs),
    ("power-ups", On::FirstBoard, device::power_ups),
    ("usb-identity", On::EachBoard, usb::identity),
    ("hard-fault", On::EachBoard, device::hard_fault),
    ("stack-guards", On::FirstBoard, device::stack_guards),
];

/// The Pico 2's only proof.
const PICO_2: &str = "pico2-boot";

/// The menu's entries, from the top.
#[derive(Clone, Copy)]
enum Entry {
    Blitz = 0,
    Marathon = 3,
    Watch = 5,
    Eternity = 7,
    Settings = 8,
    SelfTest = 9,
}

const MENU_ENTRIES: usize = 11;

/// Which proofs to run.
#[derive(clap::Args, Default)]
pub struct Options {
    /// Play whole games, and run every proof on each board
    #[arg(long)]
    pub long: bool,
    /// Run only these proofs
    #[arg(long, value_delimiter = ',', value_name = "PROOFS")]
    #[arg(value_parser = PossibleValuesParser::new(PROOFS.iter().map(|proof| proof.0).chain([PICO_2])))]
    pub only: Vec<String>,
    /// Test only this board
    #[arg(long)]
    pub board: Option<Board>,
    /// Write the speeds that are measured, with a margin, to firmware/pico/budgets.tsv
    #[arg(long, conflicts_with_all = ["long", "only", "board"])]
    pub save_budgets: bool,
}

/// Runs the proofs, prints the measurements, and holds them to their budgets.
pub fn run(&Options { long, ref only, board, save_budgets }: &Options) -> Result<()> {
    let is_chosen = |name: &str| only.is_empty() || only.iter().any(|it| it == name);
    let is_tested = |it: &Board| board.is_none_or(|board| board == *it);
    tools::node::install_packages()?;
    project::empty_folder(&project::target().join("screenshots/tested"))?;
    if is_chosen(PICO_2) && is_tested(&Board::Pico2Lcd) {
        let booted = pico2::boot(&image::build(&[Board::Pico2Lcd])?[0]);
        booted.with_context(|| format!("{}, {PICO_2}", Board::Pico2Lcd))?;
        println!("{}, {PICO_2}: ok", Board::Pico2Lcd);
        if board.is_some() || only == &[PICO_2] {
            return Ok(());
        }
    }

    let images = image::build(&Vec::from_iter(Board::RP2040.into_iter().filter(is_tested)))?;
    let chosen = Vec::from_iter(PROOFS.iter().filter(|(name, ..)| is_chosen(name)));
    ensure!(!images.is_empty() && !chosen.is_empty(), "that board has no such proof");
    let boards = |on| if long || on == On::EachBoard { &images[..] } else { &images[..1] };
    let jobs: Vec<_> = chosen
        .iter()
        .flat_map(|proof| boards(proof.1).iter().map(move |image| (image, proof)))
        .collect();
    let results = side_by_side(&jobs, |&(image, &&(name, _, proof))| {
        let result = Trial::run(image, long, name, proof);
        match &result {
            Ok(_) => println!("{}, {name}: ok", image.board),
            Err(error) => println!("{}, {name}: FAILED: {error:#}", image.board),
        }
        Ok(result.ok())
    })?;
    let findings: Vec<Findings> = results.into_iter().flatten().collect();
    let failed = jobs.len() - findings.len();
    println!("\nhandheld: {} passed, {failed} failed\n", findings.len());
    ensure!(failed == 0, "the handheld failed {failed} of its proofs");
    report::print(&images, &findings)?;
    match report::speeds(&findings) {
        speeds if save_budgets => budgets::save(&speeds),
        // Whole games have other figures than the budgets' few moves.
        _ if long => Ok(()),
        speeds => budgets::check(&speeds, only.is_empty()),
    }
}

/// One proof on one board.
struct Trial<'a> {
    image: &'a Image,
    long: bool,
    handheld: Emulator,
    findings: Findings,
}

impl<'a> Trial<'a> {
    /// The chip's randomness in every proof, so that each run deals the same games.
    const NOISE: u32 = 1;

    fn run(image: &'a Image, long: bool, name: &'static str, proof: Proof) -> Result<Findings> {
        let handheld = Emulator::start(image, Self::NOISE)?;
        let mut trial = Self { image, long, handheld, findings: Findings::new(image.board, name) };
        trial.expect(Event::Entered(Screen::Menu))?;
        trial.handheld.finish_tick()?;
        let before = trial.handheld.counters()?;
        ensure!(before.hertz == 200_000_000, "the chip runs at {} Hz", before.hertz);
        trial.handheld.take_profile()?;
        if let Err(error) = proof(&mut trial) {
            // The first error matters more than one in this.
            let _ = trial.screenshot(&format!("failed-{name}"));
            return Err(error);
        }
        trial.findings.count(&mut trial.handheld)?;
        Ok(trial.findings)
    }

    /// Waits for the firmware to log `event`, and says when it did.
    fn expect(&mut self, event: Event) -> Result<Duration> {
        Ok(self.next(&format!("{event:?}"))?.time)
    }

    /// Waits for a line that starts so.
    fn next(&mut self, start: &str) -> Result<Line> {
        self.handheld.until(&[start], PATIENCE)
    }

    /// Chooses an entry, when the menu's cursor is on the first.
    fn open(&mut self, entry: Entry) -> Result<()> {
        self.handheld.press(&vec![Button::Down; entry as usize])?;
        self.handheld.press(&[Button::A])
    }

    /// Opens Blitz, and skips its lessons.
    fn open_blitz(&mut self) -> Result<()> {
        self.handheld.press(&[Button::A, Button::X])
    }

    /// Waits for a game to begin, and returns its seed.
    fn seed(&mut self, kind: GameKind) -> Result<u64> {
        field(&self.next(&format!("NewGame {{ kind: {kind:?},"))?, "seed")
    }

    /// Presses a button, and times it to the last pixel in `area` that the press changes, if any.
    fn time_press(&mut self, button: Button, area: Area) -> Result<Option<Duration>> {
        let pressed = self.handheld.now();
        self.handheld.set(button, true)?;
        self.handheld.finish_press()?;
        let changed = self.handheld.last_change(area)?;
        self.handheld.hold(button, Duration::from_millis(20))?;
        Ok(changed.checked_sub(pressed))
    }

    /// Waits until the screen has been still for longer than any pause within an animation.
    fn settle(&mut self) -> Result<()> {
        const STILL: Duration = Duration::from_millis(700);
        let limit = self.handheld.now() + PATIENCE;
        loop {
            let rested = self.handheld.last_change(Area::SCREEN)? + STILL;
            let Some(left) = rested.checked_sub(self.handheld.now()).filter(|left| !left.is_zero())
            else {
                return Ok(());
            };
            ensure!(rested < limit, "the screen never came to rest");
            self.handheld.wait(left)?;
        }
    }

    fn screenshot(&mut self, name: &str) -> Result<()> {
        let file = format!("screenshots/tested/{}/{name}.png", self.image.board);
        self.handheld.screenshot(&project::target().join(file))
    }
}

/// The value after `name: ` in a logged event.
fn field<T: FromStr>(line: &Line, name: &str) -> Result<T> {
    let value = line.text.split_once(&format!(" {name}: ")).map(|(_, rest)| rest);
    let value = value.and_then(|rest| rest.split([',', ' ']).next()?.parse().ok());
    value.with_context(|| format!("no {name} in {:?}", line.text))
}

/// Fails unless the handheld's `line` is what the desktop would have logged.
fn ensure_logged(line: &Line, desktop: impl Debug) -> Result<()> {
    let desktop = format!("{desktop:?}");
    ensure!(line.text == desktop, "the handheld logged {}, the desktop {desktop}", line.text);
    Ok(())
}
