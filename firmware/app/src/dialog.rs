//! The cards that cover a game: pause, help, the question before a game is ended, the result, and
//! the choice of pace.

use crate::activity::{Ending, Tick};
use crate::buttons::wrap;
use crate::paint::{Area, Font, Scene};
use crate::stacker::Pace;
use crate::theme::{self, CAPTION, GOLD, Grouped, INK, MUTED, WELL};
use crate::{Button, Screen};

/// The last position is shown for this long before the result. Buttons are ignored meanwhile, since
/// they were being pressed to play.
const LINGER_MS: u32 = 600;
const ROW: i32 = 24;
const PAUSE: [&str; 4] = ["Resume", "How to play", "Start again", "Quit to menu"];

type Help = &'static [&'static str];

#[derive(Clone, Copy)]
pub struct Pause {
    cursor: usize,
    help: Help,
    /// Whether the game has just come from a save.
    is_welcome: bool,
}

impl Pause {
    /// What the last two rows do.
    fn ending(self) -> Choice {
        if self.cursor == 2 { Choice::Again } else { Choice::Quit }
    }
}

pub enum Dialog {
    Pause(Pause),
    Help(Pause),
    Confirm { pause: Pause, sure: bool },
    GameOver { ending: Ending, record: u64, age: u32 },
    Pace(Pace),
}

pub enum Choice {
    Close,
    Again,
    Quit,
    Pace(Pace),
}

impl Dialog {
    pub fn pause(help: Help) -> Self {
        Self::Pause(Pause { cursor: 0, help, is_welcome: false })
    }

    pub fn welcome(help: Help) -> Self {
        Self::Pause(Pause { cursor: 0, help, is_welcome: true })
    }

    /// Asks before the row that is chosen in `pause` ends the game.
    pub fn confirm(pause: Pause) -> Self {
        Self::Confirm { pause, sure: false }
    }

    /// `record` is the best score before this game.
    pub fn game_over(ending: Ending, record: u64) -> Self {
        Self::GameOver { ending, record, age: 0 }
    }

    pub fn screen(&self) -> Screen {
        match self {
            Self::Pause(_) => Screen::Pause,
            Self::Confirm { .. } => Screen::Confirm,
            Self::Help(_) => Screen::Help,
            Self::GameOver { .. } => Screen::GameOver,
            Self::Pace(_) => Screen::Pace,
        }
    }

    pub fn update(&mut self, tick: &mut Tick<'_, '_>) -> Option<Choice> {
        let input = tick.input;
        let (yes, no) =
            (input.pressed(Button::A), input.pressed(Button::B) || input.pressed(Button::Y));
        match self {
            Self::Pause(_) | Self::Pace(_) if no => return Some(Choice::Close),
            Self::Pause(pause) if yes => match pause.cursor {
                0 => return Some(Choice::Close),
                1 => *self = Self::Help(*pause),
                _ => return Some(pause.ending()),
            },
            Self::Pause(Pause { cursor, .. }) => {
                *cursor = wrap(*cursor, input.along(), PAUSE.len())
            }
            Self::Help(pause) if yes || no => *self = Self::Pause(*pause),
            Self::Help(_) => {}
            Self::Confirm { pause, .. } if no => *self = Self::Pause(*pause),
            Self::Confirm { pause, sure: true } if yes => return Some(pause.ending()),
            Self::Confirm { .. } if yes => return Some(Choice::Close),
            Self::Confirm { sure, .. } => *sure ^= input.along() != 0,
            Self::GameOver { age, .. } if *age < LINGER_MS => {
                *age += tick.elapsed;
                tick.redraw = *age >= LINGER_MS;
            }
            Self::GameOver { .. } if yes => return Some(Choice::Again),
            Self::GameOver { .. } => return no.then_some(Choice::Quit),
            Self::Pace(pace) if yes => return Some(Choice::Pace(*pace)),
            Self::Pace(pace) => {
                *pace = Pace::ALL[wrap(pace.index(), input.along(), Pace::ALL.len())]
            }
        }
        None
    }

    pub fn draw(&self, scene: &mut Scene) {
        match self {
            Self::Pause(Pause { cursor, is_welcome, .. }) => {
                let mut rows = PAUSE.map(|name| (name, ""));
                if *is_welcome {
                    rows[0].0 = "Continue";
                }
                list(scene, if *is_welcome { "Saved game" } else { "Paused" }, 160, rows, *cursor);
                theme::footer(scene, &[("A", "Choose"), ("B", rows[0].0)]);
            }
            Self::Pace(pace) => {
                let rows = Pace::ALL.map(|pace| (pace.name(), pace.rate()));
                list(scene, "Bot's pace", 200, rows, pace.index());
                theme::footer(scene, &[("A", "Start"), ("B", "Back")]);
            }
            Self::Confirm { pause, sure } => {
                let rows = [("Keep playing", ""), (PAUSE[pause.cursor], "")];
                list(scene, "End this game?", 190, rows, usize::from(*sure));
                theme::footer(scene, &[("A", "Choose"), ("B", "Back")]);
            }
            Self::Help(pause) => help(scene, pause.help),
            Self::GameOver { age: ..LINGER_MS, .. } => theme::footer(scene, &[]),
            Self::GameOver { ending, record, .. } => {
                result(scene, ending, *record);
                theme::footer(scene, &[("A", "Play again"), ("B", "Menu")]);
            }
        }
    }
}

/// Darkens the screen and puts an empty card in its middle.
fn card(scene: &mut Scene, width: i32, height: i32) -> Area {
    scene.dim();
    let card = Area::new((240 - width) / 2, (theme::FOOTER.top - height) / 2, width, height);
    scene.round(card.grown(1), 11, theme::EDGE);
    scene.round(card, 10, theme::CARD);
    card
}

/// Each row is a name and a note.
fn list<const N: usize>(
    scene: &mut Scene,
    title: &str,
    width: i32,
    rows: [(&str, &str); N],
    cursor: usize,
) {
    let card = card(scene, width, 44 + N as i32 * ROW);
    scene.text(Font::Large.pen(INK).centred(), 120, card.top + 12, title);
    for (index, (name, note)) in rows.into_iter().enumerate() {
        let row = Area::new(card.left + 8, card.top + 36 + index as i32 * ROW, width - 16, ROW - 1);
        let (ink, muted) = if index == cursor { (WELL, WELL) } else { (INK, MUTED) };
        if index == cursor {
            scene.round(row, 6, GOLD);
        }
        scene.text(Font::Body.pen(ink), row.left + 9, row.top + 6, name);
        scene.text(Font::Small.pen(muted).right(), row.right - 8, row.top + 9, note);
    }
}

/// A line with a tab in it is a button and its action. An empty line is a small gap.
fn help(scene: &mut Scene, lines: &[&str]) {
    theme::header(scene, "How to play");
    let mut y = 41;
    for line in lines {
        match line.split_once('\t') {
            Some((button, action)) => {
                scene.text(Font::Small.pen(GOLD).centred(), 26, y, button);
                scene.text(Font::Small.pen(INK), 50, y, action)
            }
            None => scene.text(CAPTION, 10, y, line),
        };
        y += if line.is_empty() { 6 } else { 14 };
    }
    debug_assert!(y <= theme::FOOTER.top + 4, "too much help");
    theme::footer(scene, &[("B", "Back")]);
}

fn result(scene: &mut Scene, ending: &Ending, record: u64) {
    let card = card(scene, 200, 150);
    let colour = if ending.won { theme::GOOD } else { theme::BAD };
    scene.text(Font::Large.pen(colour).centred(), 120, card.top + 13, ending.title);
    let score = Grouped(ending.score);
    let font = if ending.score < 10_000_000 { Font::Title } else { Font::Body };
    scene.label(font.pen(INK), Area::new(0, card.top + 40, 240, 21), score);
    scene.text(CAPTION.centred(), 120, card.top + 68, ending.unit);
    for ((caption, value), x) in ending.details.into_iter().zip([75, 165]) {
        scene.text(Font::Body.pen(INK).centred(), x, card.top + 89, Grouped(value));
        scene.text(CAPTION.centred(), x, card.top + 105, caption);
    }
    let foot = Area::new(0, card.top + 129, 240, 8);
    if !ending.earned {
        scene.label(CAPTION, foot, "The bot had a hand in this");
    } else if ending.score > record {
        scene.label(Font::Small.pen(GOLD), foot, "Your best yet!");
    } else if record > 0 {
        scene.label(CAPTION, foot, format_args!("Your best: {}", Grouped(record)));
    }
}
