//! `cargo xtask emulate`: runs a UF2 with scripted buttons, and writes PNGs.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use super::emulator::Emulator;
use super::image::{self, Board, Image, Layout};
use super::parts;
use super::script::{self, Step};
use crate::{BadInput, project, tools};

/// By then the handheld shows its menu.
const POWER_UP: Duration = Duration::from_millis(500);
const UNTIL_LIMIT: Duration = Duration::from_secs(60);
const MAX_SCRIPT_BYTES: u64 = 1 << 20;

/// The steps of a script, for `--help`.
pub const HELP: &str = "\
Steps end at `;` or at the end of a line. They begin half a second after power-up.
  press BUTTON...   press and release each of up, down, left, right, a, b, x, y
  hold BUTTON TIME  hold it down for a time such as 30ms or 2s
  wait TIME         let emulated time pass
  until TEXT        wait at most 60s for a line that starts with TEXT (`usb: ` starts a serial line)
  send TEXT         write a line to the USB serial port
  shot NAME         write NAME.png
  profile           print where the cycles have gone since the last `profile`

Example: cargo xtask emulate 'shot menu; press a; wait 1s; shot game'";

/// What to run, and how.
#[derive(clap::Args)]
pub struct Options {
    /// The steps to take
    #[arg(default_value = "shot menu")]
    steps: String,
    /// Read the steps from a file of at most 1 MiB, or from standard input if it is -
    #[arg(long, value_name = "FILE", conflicts_with = "steps")]
    script: Option<PathBuf>,
    /// The board to emulate
    #[arg(long, default_value = "picosystem")]
    board: Board,
    /// Run this image, and build none. Its log is shown if an .elf file of the same name is beside it
    #[arg(long, value_name = "FILE")]
    uf2: Option<PathBuf>,
    /// Seeds the chip's randomness, which deals the games
    #[arg(long, default_value_t = 1)]
    noise: u32,
    /// Where screenshots go [default: target/screenshots]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

/// Prints the firmware's log and serial output, with emulated seconds, as the steps are taken.
pub fn run(options: Options) -> Result<()> {
    let steps = match &options.script {
        Some(file) => read_script(file).with_context(|| file.display().to_string()),
        None => script::parse(&options.steps),
    };
    let steps = steps.map_err(BadInput)?;
    let image = match options.uf2 {
        Some(uf2) => Image { board: options.board, uf2 },
        None => image::build(&[options.board])?.remove(0),
    };
    let out = options.out.unwrap_or_else(|| project::target().join("screenshots"));

    tools::node::install_packages()?;
    let mut handheld = Emulator::start(&image, options.noise).map_err(BadInput)?;
    let mut printed = 0;
    for step in std::iter::once(Step::Wait(POWER_UP)).chain(steps) {
        let note = take(&step, &mut handheld, &image, &out);
        for line in &handheld.lines()[printed..] {
            writeln!(io::stdout(), "{line}")?;
            printed += 1;
        }
        write!(io::stdout(), "{}", note?)?;
    }
    Ok(())
}

/// Takes a step, and returns what there is to say of it.
fn take(step: &Step, handheld: &mut Emulator, image: &Image, out: &Path) -> Result<String> {
    match step {
        Step::Press(buttons) => handheld.press(buttons)?,
        &Step::Hold(button, duration) => handheld.hold(button, duration)?,
        &Step::Wait(duration) => handheld.wait(duration)?,
        Step::Until(start) => drop(handheld.until(&[start], UNTIL_LIMIT)?),
        Step::Send(line) => handheld.send(format!("{line}\n").as_bytes())?,
        Step::Shot(name) => {
            let path = out.join(format!("{name}.png"));
            handheld.screenshot(&path)?;
            let dark = format!(", which is dark: is the image for --board {}?", image.board);
            let remark = if handheld.brightness()? == 0.0 { &dark } else { "" };
            return Ok(format!("wrote {}{remark}\n", path.display()));
        }
        Step::Profile => {
            let layout = Layout::read(&image.elf())?;
            return Ok(parts::busiest(&layout, &handheld.take_profile()?).to_string());
        }
    }
    Ok(String::new())
}

fn read_script(file: &Path) -> Result<Vec<Step>> {
    let source: Box<dyn Read> =
        if file == "-" { Box::new(io::stdin()) } else { Box::new(fs::File::open(file)?) };
    let mut bytes = Vec::new();
    source.take(MAX_SCRIPT_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_SCRIPT_BYTES, "a script may have at most 1 MiB");
    // PowerShell and Notepad's "Unicode" write UTF-16.
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    script::parse(&match bytes[..] {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(&bytes).into_owned(),
    })
}
