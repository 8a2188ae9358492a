//! `cargo xtask play`: the handheld's own screens in a browser, played with a keyboard.
//!
//! The app runs here, at the desktop's speed. The page only sends buttons and asks for frames.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use embedded_graphics::pixelcolor::IntoStorage;
use pocketply_app::desktop::Handheld;
use pocketply_app::{Button, Screen, TICK_MICROS};
use tiny_http::Request;

use super::emulator::SAVES;
use crate::web::server::{Reply, Server};
use crate::{BadInput, project, tools};

/// The file of saves is this line, and then the flash.
const HEADER: &[u8] = b"pocketply handheld saves 1\n";
const TICK: Duration = Duration::from_micros(TICK_MICROS as u64);
/// After a longer gap between two frames, the game has stood still.
const LONGEST_GAP: Duration = Duration::from_millis(100);

/// Where to serve it and keep its saves.
#[derive(clap::Args)]
pub struct Options {
    /// The port to serve on, to this machine alone; 0 takes any that is free
    #[arg(long, default_value_t = 8078)]
    port: u16,
    /// Where its games, scores and settings are kept [default: handheld.saves in the project]
    #[arg(long, value_name = "FILE")]
    saves: Option<PathBuf>,
}

/// Serves it until Ctrl-C.
pub fn run(options: Options) -> Result<()> {
    let file = options.saves.unwrap_or_else(|| project::path("handheld.saves"));
    let saves = read_saves(&file).with_context(|| file.display().to_string()).map_err(BadInput)?;
    let server = Server::bind(options.port).map_err(BadInput)?;
    println!("Play at {} until Ctrl-C. Saves go to {}", server.url(), file.display());
    serve(&server, &file, saves)
}

/// Plays it in headless Chromium.
pub fn test() -> Result<()> {
    let (folder, server) = (tempfile::tempdir()?, Server::bind(0)?);
    let (file, (failed, failure)) = (folder.path().join("saves"), mpsc::channel());
    let mut node = tools::node::script("play/browser.js")?;
    tools::browser::CHROMIUM.provide_for(&mut node)?;
    node.arg(server.url()).arg(project::target().join("screenshots/play.png"));
    let (saves, served) = (read_saves(&file)?, file.clone());
    thread::spawn(move || failed.send(serve(&server, &served, saves)));
    crate::process::Run::run(&mut node)?;
    failure.try_recv().unwrap_or(Ok(()))?;
    let later = Handheld::with_saves(1, read_saves(&file)?);
    ensure!(later.screen() == Screen::Pause, "the game that was played was not saved");
    Ok(())
}

fn serve(server: &Server, file: &Path, saves: Vec<u8>) -> Result<()> {
    let entropy = SystemTime::UNIX_EPOCH.elapsed()?.as_nanos() as u64;
    let mut handheld = Handheld::with_saves(entropy, saves.clone());
    let (mut saved, mut played_to) = (saves, Instant::now());
    server.answer(|request| {
        // Another site's page may not send this header, so it cannot press a button.
        let buttons = header(request, "X-Buttons").and_then(|text| text.parse().ok());
        Ok(match (request.url(), buttons) {
            ("/", _) => {
                Reply::file("index.html", include_bytes!("../../js/play/index.html").into())
            }
            ("/play.js", _) => {
                Reply::file("play.js", include_bytes!("../../js/play/play.js").into())
            }
            ("/frame", Some(buttons)) => {
                advance(&mut handheld, buttons, &mut played_to);
                if handheld.flash().bytes != saved {
                    saved.clone_from(&handheld.flash().bytes);
                    write_saves(file, &saved)
                        .with_context(|| format!("cannot write {}", file.display()))?;
                }
                frame(&mut handheld, header(request, "X-Picture"))
            }
            _ => Reply::not_found(),
        })
    })
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str())
}

/// Plays up to now, and for at least a tick, with a bit of `buttons` set for each that is held.
fn advance(handheld: &mut Handheld, buttons: u8, played_to: &mut Instant) {
    for (bit, button) in Button::ALL.into_iter().enumerate() {
        handheld.set(button, buttons >> bit & 1 == 1);
    }
    let behind = played_to.elapsed();
    *played_to += behind.saturating_sub(LONGEST_GAP);
    for _ in 0..(behind.min(LONGEST_GAP).as_micros() / TICK.as_micros()).max(1) {
        // At the speed of the other searches, Eternity II's board would be there in a blink.
        handheld.speed = if handheld.screen() == Screen::Eternity { 1 } else { 16 };
        handheld.tick();
        *played_to = Instant::now().min(*played_to + TICK);
    }
}

/// The sound and the lights, and the pixels unless the page `has` them.
fn frame(handheld: &mut Handheld, has: Option<&str>) -> Reply {
    let (tone, light) = (handheld.trimmings().tone, handheld.trimmings().light);
    let (hertz, volume) = tone.map_or((0, 0), |tone| (tone.hertz, tone.percent));
    let mut body =
        [&hertz.to_le_bytes()[..], &[volume, handheld.brightness() as u8], &light].concat();
    let picture = handheld.panel().sent.to_string();
    if has != Some(&picture) {
        body.extend(handheld.panel().pixels.iter().flat_map(|it| it.into_storage().to_le_bytes()));
    }
    Reply::file("frame", body).with_header("X-Picture", &picture)
}

/// A file that is not there is an empty flash.
fn read_saves(file: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match fs::File::open(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Ok(vec![0xff; SAVES.len()]);
        }
        opened => opened?.take(2 * SAVES.len() as u64).read_to_end(&mut bytes)?,
    };
    let flash = bytes.strip_prefix(HEADER).filter(|flash| flash.len() == SAVES.len());
    Ok(flash.context("this is not a whole file of saves, so it is left alone")?.to_vec())
}

/// Whole or not at all, as Ctrl-C may come at any time.
fn write_saves(file: &Path, flash: &[u8]) -> Result<()> {
    let mut fresh = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(file))?;
    fresh.write_all(&[HEADER, flash].concat())?;
    fresh.persist(file)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saves_read_back_and_no_other_file_is_taken_for_them() {
        let folder = tempfile::tempdir().unwrap();
        let (file, flash) = (folder.path().join("saves"), vec![7; SAVES.len()]);
        write_saves(&file, &flash).unwrap();
        assert_eq!(read_saves(&file).unwrap(), flash);
        for other in [&b""[..], b"notes", &flash, &[HEADER, &flash[1..]].concat()] {
            fs::write(&file, other).unwrap();
            assert!(read_saves(&file).is_err());
        }
    }
}
