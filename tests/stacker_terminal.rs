//! `stacker play` on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::OpenOptionsExt;

use rustix::fs::OFlags;
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::support::Folder;

/// Waits for each text in turn and then types its keys. The last keys must end the game.
fn converse(flags: &str, script: &[(&str, &str)]) {
    let mut ours = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
    grantpt(&ours).unwrap();
    unlockpt(&ours).unwrap();
    let path = ptsname(&ours, []).unwrap().into_string().unwrap();
    let mut options = File::options();
    options.read(true).write(true).custom_flags(OFlags::NOCTTY.bits() as i32);
    let theirs = || options.open(&path).unwrap();
    tcsetwinsize(&ours, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();

    let folder = Folder::new();
    let mut command = folder.command(&format!("stacker play --seed 1 {flags}"));
    command.env("TERM", "xterm").env_remove("NO_COLOR").stdin(theirs()).stdout(theirs());
    let mut child = command.spawn().unwrap();
    // With our copies closed, a read fails if the game ends too soon.
    drop(command);

    let mut shown = Vec::new();
    for (text, keys) in script {
        let began = std::time::Instant::now();
        while !String::from_utf8_lossy(&shown).contains(text) {
            let mut bytes = [0; 4096];
            let length = ours.read(&mut bytes).unwrap_or(0);
            if length == 0 || began.elapsed().as_secs() > 120 {
                let _ = child.kill();
                panic!("{text:?} was never shown: {:?}", String::from_utf8_lossy(&shown));
            }
            shown.extend(&bytes[..length]);
        }
        ours.write_all(keys.as_bytes()).unwrap();
    }
    assert!(child.wait().unwrap().success());
    assert!(tcgetattr(&ours).unwrap().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON));
}

#[test]
fn a_person_plays_in_colour_against_the_bot() {
    converse(
        "--mode versus --gravity 1h --lock-delay 1h --pace 0.1 --time 1h --previews 19",
        &[("38;5;", ""), ("deduced", "c\x1b[D \x1b[Ax q"), ("you: 2 pieces", ""), ("bot: ", "")],
    );
}

#[test]
fn gravity_ends_an_idle_game_and_the_bot_plays_when_watched() {
    converse(
        "--gravity 1ms --lock-delay 1ms --nodes 2000 --pace 50",
        &[("TOPPED", "m"), ("B2B", "\x03"), ("bot: ", "")],
    );
}
