//! Every screen against its picture in `screens/`.
//!
//! What was drawn is also written to `target/tmp/screens/`. After a change that is meant, look at it
//! there, and run the tests with `POCKETPLY_UPDATE_SCREENS=1`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use embedded_graphics::pixelcolor::{Rgb888, RgbColor};
use pocketply_app::Button::*;
use pocketply_app::desktop::Handheld;
use pocketply_app::{Battery, SIDE};
use pocketply_core::stacker::{Player, Position};

use crate::lessons::{AIMS, drop_at};
use crate::script::*;
use crate::stacker::play_well;

fn write(path: &Path, rgb: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut encoder = png::Encoder::new(File::create(path).unwrap(), SIDE as u32, SIDE as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(rgb).unwrap();
}

/// Only saves the picture: it depends on the bot's weights or on the gates, which may change.
fn save(handheld: &mut Handheld, name: &str) -> (PathBuf, Vec<u8>) {
    let colours = handheld.panel().pixels.iter().map(|&pixel| Rgb888::from(pixel));
    let rgb: Vec<u8> = colours.flat_map(|colour| [colour.r(), colour.g(), colour.b()]).collect();
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("screens/{name}.png"));
    write(&path, &rgb);
    (path, rgb)
}

#[track_caller]
fn check(handheld: &mut Handheld, name: &str) {
    let (drawn, rgb) = save(handheld, name);
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/handheld/screens/{name}.png"));
    if std::env::var_os("POCKETPLY_UPDATE_SCREENS").is_some() {
        write(&path, &rgb);
    }
    let mut expected = vec![0; rgb.len()];
    let file = File::open(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut expected).unwrap();
    assert!(rgb == expected, "{} differs from {}", drawn.display(), path.display());
}

/// Checks the help, and comes back to the game.
#[track_caller]
fn check_help(handheld: &mut Handheld, name: &str) {
    handheld.press(&[Y, Down, A]);
    check(handheld, name);
    handheld.press(&[B, B]);
}

#[test]
fn menu() {
    let mut handheld = Handheld::new(1);
    check(&mut handheld, "menu");
    handheld.trimmings().battery = Some(Battery { millivolts: 3_300, is_plugged_in: false });
    handheld.press(&[Up, Up, Up]);
    handheld.wait(1_000);
    check(&mut handheld, "battery-low");
    handheld.trimmings().battery = Some(Battery { millivolts: 3_900, is_plugged_in: true });
    handheld.press(&[A, Down]);
    handheld.wait(1_000);
    check(&mut handheld, "settings");
}

#[test]
fn lessons() {
    let mut handheld = Handheld::new(1);
    handheld.press(&[A]);
    for (number, aim) in (1..).zip(AIMS) {
        handheld.press(aim);
        check(&mut handheld, &format!("lesson-{number}"));
        drop_at(&mut handheld, &[]);
        if number == 3 {
            check(&mut handheld, "lesson-done");
        }
        handheld.press(&[A]);
    }
}

#[test]
fn eternity() {
    let mut handheld = open(Entry::Eternity, 1);
    handheld.speed = 1;
    handheld.wait(1_000);
    check(&mut handheld, "eternity-building");
    settle(&mut handheld);
    check(&mut handheld, "eternity");
    check_help(&mut handheld, "eternity-help");
}

#[test]
fn drop7() {
    let mut handheld = open(Entry::Blitz, 3);
    for _ in 0..14 {
        handheld.press(&[Right, Right, A]);
        handheld.wait(3_000);
    }
    check(&mut handheld, "blitz");
    handheld.press(&[B]);
    settle(&mut handheld);
    check(&mut handheld, "hint");
    handheld.press(&[Y]);
    check(&mut handheld, "pause");
    check(&mut Handheld::with_saves(1, handheld.flash().bytes.clone()), "continue");
    handheld.press(&[Up, Up, A]);
    check(&mut handheld, "confirm");
    handheld.press(&[A, B]);
    lose(&mut handheld, &[Down, Down, Right]);
    handheld.wait(50);
    check(&mut handheld, "drop7-full");
    handheld.wait(700);
    check(&mut handheld, "drop7-over");
    handheld.speed = 0;
    handheld.press(&[X]);
    check(&mut handheld, "review-waiting");
    handheld.speed = 200;
    settle(&mut handheld);
    check(&mut handheld, "review");

    let mut handheld = open(Entry::Normal, 3);
    for _ in 0..12 {
        handheld.press(&[Left, A]);
        handheld.wait(3_000);
    }
    check(&mut handheld, "normal");
}

#[test]
fn adviser() {
    let mut handheld = open(Entry::Adviser, 1);
    check_help(&mut handheld, "adviser-help");
    enter_position(&mut handheld, "0000000000000000000000000000060000705936548899988", 3, 1);
    handheld.press(&[Down, Down]);
    check(&mut handheld, "editor");
    handheld.press(&[A, Up, X]);
    check(&mut handheld, "editor-floating");
    handheld.press(&[B, X]);
    settle(&mut handheld);
    check(&mut handheld, "adviser");

    // With no advice the cursor starts in the middle, whatever the model.
    handheld.speed = 0;
    handheld.press(&[X, X, Left, Left, Left, A]);
    handheld.wait(2_000);
    handheld.press(&[Right, Right, Right, A]);
    handheld.wait(2_000);
    check(&mut handheld, "adviser-reveal");
    for _ in 0..4 {
        handheld.press(&[Right, Right, Right, A]);
        handheld.wait(2_000);
    }
    check(&mut handheld, "adviser-next");

    let mut handheld = open(Entry::Adviser, 1);
    enter_level(&mut handheld, &format!("{:0>49}", "00860000705936548899988"), 8, 21, Some(4));
    handheld.press(&[Left, Up]);
    check(&mut handheld, "editor-normal");
}

#[test]
fn chain() {
    let mut handheld = open(Entry::Adviser, 1);
    // With no advice, the cursor stays in the middle.
    handheld.speed = 0;
    enter_position(&mut handheld, &format!("{:0>49}", "0001300"), 2, 5);
    handheld.press(&[X, A]);
    handheld.wait(640);
    check(&mut handheld, "chain");
}

#[test]
fn bonuses() {
    let mut handheld = open(Entry::Adviser, 1);
    enter_position(&mut handheld, &"0".repeat(49), 1, 1);
    handheld.press(&[X, A]);
    handheld.wait(1_000);
    check(&mut handheld, "clear");
    handheld.wait(750);
    check(&mut handheld, "rise");
}

#[test]
fn stacker() {
    let mut handheld = open(Entry::Marathon, 2);
    check_help(&mut handheld, "stacker-help");
    handheld.press(&[X, Left, Left, Left, Left, Up, Up, Right, Right, Right, Right, Up]);
    handheld.press(&[A, Left, Left, Up, A, Right, Right, Up, Down, Down, Down, Down]);
    check(&mut handheld, "marathon");
    handheld.press(&[Y, Down, Down, A]);
    check(&mut handheld, "stacker-pause");
    handheld.press(&[B]);
    settle(&mut handheld);
    save(&mut handheld, "stacker-hint");
    lose(&mut handheld, &[Up]);
    handheld.wait(700);
    check(&mut handheld, "stacker-over");
    handheld.press(&[B, A, Right]);
    check(&mut handheld, "first-level");

    let mut handheld = open(Entry::Sprint, 2);
    check(&mut handheld, "sprint");
    play_well(&mut handheld, 40);
    handheld.wait(700);
    save(&mut handheld, "sprint-over");
}

#[test]
fn stacker_bot() {
    let mut handheld = Handheld::new(2);
    handheld.speed = 0;
    handheld.press(&[Down, Down, Down, Down, Down, A]);
    check(&mut handheld, "watch");
    handheld.speed = 16;
    check_help(&mut handheld, "watch-help");
    handheld.wait(17_100);
    save(&mut handheld, "watch-later");

    let mut handheld = open(Entry::Versus, 2);
    check(&mut handheld, "rival");
    handheld.speed = 0;
    handheld.press(&[Down, Down, A]);
    check_help(&mut handheld, "versus-help");
    handheld.press(&[X, Left, Left, Left, Up, Up, Right, Right, Right, Up]);
    check(&mut handheld, "versus");
    handheld.speed = 16;
    handheld.wait(11_000);
    save(&mut handheld, "versus-later");
}

#[test]
fn self_test() {
    let mut handheld = open(Entry::SelfTest, 1);
    handheld.press(&[Up, X]);
    handheld.set(Left, true);
    handheld.wait(10);
    check(&mut handheld, "test-card");
    handheld.speed = 1;
    handheld.press(&[A]);
    save(&mut handheld, "gates-running");
    settle(&mut handheld);
    save(&mut handheld, "gates");
}

#[test]
fn usb() {
    let mut handheld = open(Entry::Usb, 1);
    check(&mut handheld, "usb-waiting");
    let board = "0000000000050000007000000900506650098859708888898";
    exchange(&mut handheld, format!("position board {board} next 5 rise 5\ngo\n"));
    check(&mut handheld, "usb");
    let start = crate::tbp::start(&Player::from_position(
        Position::new("####.#####/###...####/####......".parse().unwrap(), "T".parse().unwrap()),
        1,
        5,
    ));
    exchange(&mut handheld, start + "{\"type\":\"suggest\"}\n");
    save(&mut handheld, "usb-tbp");
}
