//! Turns a firmware's defmt stream into text, by way of the program in `defmt-text/`.

use std::env::consts::EXE_EXTENSION;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};

use crate::process::Run;
use crate::project;

/// The decoder's crate, which is a workspace of its own.
pub const CRATE: &str = "host/xtask/defmt-text";

/// Decodes one program's log.
pub struct Decoder {
    process: Child,
    frames: ChildStdin,
    messages: BufReader<ChildStdout>,
    /// The start of a frame whose end has not arrived.
    partial: Vec<u8>,
}

impl Decoder {
    /// For the program in the file `elf`, which holds its format strings.
    pub fn start(elf: &Path) -> Result<Self> {
        let mut process = Command::new(program()?)
            .arg(elf)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        Ok(Self {
            frames: process.stdin.take().context("no pipe to the decoder")?,
            messages: BufReader::new(process.stdout.take().context("no pipe from the decoder")?),
            process,
            partial: Vec::new(),
        })
    }

    /// Takes the next bytes of the stream, and returns the messages that they complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<Vec<String>> {
        let mut messages = Vec::new();
        for &byte in bytes {
            if byte != 0 {
                self.partial.push(byte);
            } else if !self.partial.is_empty() {
                messages.push(self.finish_frame().context("cannot decode the firmware's log")?);
            }
        }
        Ok(messages)
    }

    fn finish_frame(&mut self) -> Result<String> {
        self.partial.push(0);
        self.frames.write_all(&std::mem::take(&mut self.partial))?;
        let mut message = Vec::new();
        self.messages.read_until(0, &mut message)?;
        ensure!(message.pop() == Some(0), "the decoder has ended");
        Ok(String::from_utf8(message)?)
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        // Either fails only if the process has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Lints the decoder's crate.
pub fn clippy() -> Result<()> {
    let mut cargo = project::cargo("clippy --locked --target-dir");
    cargo.arg(project::target().join("defmt-text")).args(["--", "--deny", "warnings"]);
    cargo.current_dir(project::path(CRATE)).run()
}

/// Builds the decoder, once in a run.
fn program() -> Result<PathBuf> {
    static BUILT: OnceLock<Result<()>> = OnceLock::new();
    let folder = project::target().join("defmt-text");
    let built = BUILT.get_or_init(|| {
        let mut cargo = project::cargo("build --locked --quiet --target-dir");
        cargo.arg(&folder).current_dir(project::path(CRATE)).run()
    });
    built.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    Ok(folder.join("debug/defmt-text").with_extension(EXE_EXTENSION))
}
