//! Steps that many tests take.

use pocketply_app::Button::{self, *};
use pocketply_app::desktop::Handheld;
use pocketply_app::{Event, Screen};
use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::{Column, Decision, Mode, Position, Preset, Solver};
use pocketply_core::{Budget, TableSlot};

/// The menu's entries from the top, and then those beside the first two.
#[derive(Clone, Copy)]
pub enum Entry {
    Blitz,
    Normal,
    Adviser,
    Marathon,
    Sprint,
    Watch,
    Versus,
    Eternity,
    Settings,
    SelfTest,
    Usb,
    Hardcore,
    Classic,
}

pub const ROWS: usize = Entry::Hardcore as usize;

pub const MODES: [(Entry, Mode); 4] = [
    (Entry::Blitz, Mode::Blitz),
    (Entry::Normal, Mode::Normal),
    (Entry::Hardcore, Mode::Hardcore),
    (Entry::Classic, Mode::Classic),
];

/// Switches a handheld on and opens `entry`, past Drop7's lessons and a marathon's first level.
pub fn open(entry: Entry, entropy: u64) -> Handheld {
    let mut handheld = Handheld::new(entropy);
    repeat(&mut handheld, Down, entry as usize % ROWS);
    repeat(&mut handheld, Right, entry as usize / ROWS);
    handheld.press(&[A]);
    match handheld.screen() {
        Screen::Lesson(_) => handheld.press(&[X]),
        Screen::FirstLevel => handheld.press(&[A]),
        _ => {}
    }
    handheld
}

/// The same handheld, after its power has been cut.
pub fn restarted(handheld: &mut Handheld) -> Handheld {
    Handheld::with_saves(99, handheld.flash().bytes.clone())
}

pub fn picture(handheld: &mut Handheld) -> impl PartialEq + use<> {
    handheld.panel().pixels.clone()
}

pub fn repeat(handheld: &mut Handheld, button: Button, times: usize) {
    handheld.press(&vec![button; times]);
}

/// Ticks until `done`, for at most ten simulated minutes.
#[track_caller]
pub fn until(handheld: &mut Handheld, mut done: impl FnMut(&mut Handheld) -> bool) {
    let deadline = handheld.millis() + 600_000;
    while !done(handheld) {
        assert!(handheld.millis() < deadline, "stuck on {:?}", handheld.screen());
        handheld.tick();
    }
}

/// Ticks until a new event is `wanted`, and returns it.
#[track_caller]
pub fn next_event(handheld: &mut Handheld, wanted: impl Fn(&Event) -> bool) -> Event {
    let (mut seen, mut found) = (handheld.events.len(), None);
    until(handheld, |handheld| {
        found = handheld.events[seen..].iter().copied().find(&wanted);
        seen = handheld.events.len();
        found.is_some()
    });
    found.unwrap()
}

/// Lets the worker finish, and the screen catch up.
#[track_caller]
pub fn settle(handheld: &mut Handheld) {
    until(handheld, |handheld| !handheld.is_working());
    handheld.wait(50);
}

/// Presses `buttons` over and over until the game is over.
#[track_caller]
pub fn lose(handheld: &mut Handheld, buttons: &[Button]) {
    let mut buttons = buttons.iter().cycle();
    until(handheld, |handheld| {
        handheld.press(&[*buttons.next().unwrap()]);
        handheld.screen() == Screen::GameOver
    });
}

/// Enters a position of Blitz in the adviser's editor as it opens, and leaves the cursor on the top
/// left cell.
pub fn enter_position(handheld: &mut Handheld, board: &str, next: usize, rise: usize) {
    enter_level(handheld, board, next, rise, None);
}

/// The same, for a position of Normal if there is a `level`.
pub fn enter_level(
    handheld: &mut Handheld,
    board: &str,
    next: usize,
    rise: usize,
    level: Option<u32>,
) {
    if let Some(level) = level {
        handheld.press(&[Up, A, Down]);
        repeat(handheld, A, level as usize - 1);
        handheld.press(&[Down]);
    }
    repeat(handheld, A, next - 1);
    handheld.press(&[Down]);
    repeat(
        handheld,
        B,
        usize::from(level.map_or(5, |level| Mode::Normal.level_moves(level))) - rise,
    );
    handheld.press(&[Up, Right]);
    for (row, digits) in board.as_bytes().chunks(7).enumerate() {
        for (column, digit) in digits.iter().enumerate() {
            let opening = if row == 6 { 8 } else { 0 };
            repeat(handheld, A, usize::from(digit - b'0' + 10 - opening) % 10);
            repeat(handheld, Right, if column == 6 { 2 } else { 1 });
        }
        handheld.press(&[Down]);
    }
}

/// Sends `bytes` to the serial port, and returns what comes back once all is quiet.
pub fn exchange(handheld: &mut Handheld, bytes: impl AsRef<[u8]>) -> String {
    handheld.port().input.extend(bytes.as_ref());
    until(handheld, |handheld| {
        let before = (handheld.port().input.len(), handheld.port().output.len());
        handheld.wait(10);
        before == (0, handheld.port().output.len()) && !handheld.is_working()
    });
    handheld.wait(50);
    String::from_utf8(std::mem::take(&mut handheld.port().output)).unwrap()
}

/// The seed of the latest game.
pub fn seed(handheld: &Handheld) -> u64 {
    let seed = handheld.events.iter().rev().find_map(|event| match event {
        Event::NewGame { seed, .. } => Some(*seed),
        _ => None,
    });
    seed.expect("a game has begun")
}

/// The columns of all discs dropped so far.
pub fn drops(handheld: &Handheld) -> Vec<Column> {
    let column = |event: &Event| match event {
        Event::Dropped { column, .. } => Some(*column),
        _ => None,
    };
    handheld.events.iter().filter_map(column).collect()
}

/// What the core alone decides with the handheld preset.
pub fn preset_decision(position: &Position) -> Decision {
    let preset = Preset::HANDHELD;
    let mut table = vec![TableSlot::EMPTY; preset.capacity];
    let budget = Budget::work(preset.max_work);
    let player = preset.learned(Model::handheld()).also(Model::tiny_normal());
    Solver::new(&mut table, &mut []).learned(position, player, budget, &mut |_| {}).unwrap()
}

pub fn preset_column(position: &Position) -> Option<Column> {
    preset_decision(position).column
}

/// Panics unless drawing everything afresh gives the pixels that are there.
#[track_caller]
pub fn assert_up_to_date(handheld: &mut Handheld) {
    let shown = handheld.panel().pixels.clone();
    handheld.repaint();
    assert!(shown == handheld.panel().pixels, "{:?} is stale", handheld.screen());
}
