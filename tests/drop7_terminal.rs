//! `drop7 play` on a pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::Child;
use std::sync::{Arc, Mutex};

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::support::{Folder, wait_until};

struct Session {
    child: Child,
    keyboard: File,
    terminal: File,
    shown: Arc<Mutex<Vec<u8>>>,
}

impl Session {
    fn start(folder: &Folder, line: &str) -> Self {
        let keyboard = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
        grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
        let name = ptsname(&keyboard, Vec::new()).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let terminal = File::from(rustix::fs::open(name, flags, Mode::empty()).unwrap());
        tcsetwinsize(&terminal, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 })
            .unwrap();
        let mut command = folder.command(line);
        command.stdin(terminal.try_clone().unwrap()).stdout(terminal.try_clone().unwrap());
        let child = command.env("TERM", "xterm-256color").env_remove("NO_COLOR").spawn().unwrap();

        let shown = Arc::new(Mutex::new(Vec::new()));
        let (mut screen, record) = (keyboard.try_clone().unwrap(), Arc::clone(&shown));
        std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(length @ 1..) = screen.read(&mut bytes) {
                record.lock().unwrap().extend(&bytes[..length]);
            }
        });
        let session = Self { child, keyboard, terminal, shown };
        session.expect("Drop7");
        session
    }

    fn expect(&self, text: &str) {
        wait_until(&format!("{text:?} is shown"), || {
            String::from_utf8_lossy(&self.shown.lock().unwrap()).contains(text)
        });
    }

    fn expect_clean_exit(mut self, last_words: &str) {
        const LEAVE_ALTERNATE_SCREEN: &str = "\x1b[?1049l";
        self.expect(last_words);
        self.expect(LEAVE_ALTERNATE_SCREEN);
        assert!(self.child.wait().unwrap().success());
        let modes = tcgetattr(&self.terminal).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON));
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

#[test]
fn a_person_plays_in_colour_while_an_endless_search_runs() {
    let folder = Folder::new();
    let mut session =
        Session::start(&folder, "drop7 play --seed 1 --hint --depth 8 --save game.json");
    session.expect("48;5;");
    session.expect("best");
    session.keyboard.write_all(b"1\x1b[C 7q").unwrap();
    session.expect_clean_exit("in 3 moves (seed 00000001)");
    assert!(folder.read("game.json").contains(r#""columns":[0,1,6]"#));
}

#[test]
fn the_terminal_is_restored_after_ctrl_c_and_after_termination() {
    let folder = Folder::new();
    let mut session = Session::start(&folder, "drop7 play --mode classic");
    session.keyboard.write_all(b"\x03").unwrap();
    session.expect_clean_exit("score 0 in 0 moves");

    let session = Session::start(&folder, "drop7 play --auto --depth 8");
    kill_process(Pid::from_child(&session.child), Signal::TERM).unwrap();
    session.expect_clean_exit("score 0 in 0 moves");
}
