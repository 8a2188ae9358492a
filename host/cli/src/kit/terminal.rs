//! Taking over the terminal, and giving it back however the program ends.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::time::{Duration, Instant};

use ratatui::crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use ratatui::{DefaultTerminal, Frame};

use super::error::{Context, Result};
use super::interrupt;

/// Whether a person can see a full screen and press keys.
pub(crate) fn is_interactive() -> bool {
    io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// What the player did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    /// A key press, with letters in lower case.
    Key(KeyCode),
    /// Ctrl-C, Ctrl-D, a termination signal, or the terminal has closed.
    Quit,
    /// The screen must be drawn again.
    Resize,
}

/// The terminal in raw mode on its alternate screen. Dropping it, or a panic, restores it.
pub(crate) struct Screen(
    /// Ratatui's own destructor panics if the terminal has closed.
    ManuallyDrop<DefaultTerminal>,
);

impl Screen {
    pub(crate) fn open() -> Result<Self> {
        interrupt::catch();
        let terminal = ratatui::try_init().inspect_err(|_| drop(ratatui::try_restore()));
        terminal.map(ManuallyDrop::new).map(Self).context("cannot set up the terminal")
    }

    pub(crate) fn draw(&mut self, paint: impl FnOnce(&mut Frame<'_>)) -> Result {
        self.0.draw(paint).map(drop).context("cannot draw on the terminal")
    }

    /// Waits for input for at most `patience`.
    pub(crate) fn input(&mut self, patience: Duration) -> Result<Option<Input>> {
        const FAILURE: &str = "cannot read the keyboard";
        const NAP: Duration = Duration::from_millis(4);
        let deadline = Instant::now() + patience;
        // Crossterm's own wait never returns if the terminal closes meanwhile, so we wait here.
        loop {
            if interrupt::requested() || !io::stdin().is_terminal() {
                return Ok(Some(Input::Quit));
            }
            if event::poll(Duration::ZERO).context(FAILURE)? {
                break;
            }
            match deadline.checked_duration_since(Instant::now()) {
                Some(left) => std::thread::sleep(left.min(NAP)),
                None => return Ok(None),
            }
        }
        Ok(match event::read().context(FAILURE)? {
            Event::Key(key) if key.kind == KeyEventKind::Release => None,
            Event::Key(key) if key.modifiers.contains(KeyModifiers::CONTROL) => {
                matches!(key.code, KeyCode::Char('c' | 'd')).then_some(Input::Quit)
            }
            Event::Key(key) => Some(Input::Key(match key.code {
                KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
                code => code,
            })),
            Event::Resize(..) => Some(Input::Resize),
            _ => None,
        })
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // These fail only if the terminal has gone.
        let _ = self.0.show_cursor();
        let _ = ratatui::try_restore();
    }
}
