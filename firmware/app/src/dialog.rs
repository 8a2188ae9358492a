//! The cards that cover a game: pause, help, the question before a game is ended, the result, and
//! the choices before a game.

use core::fmt;

use crate::activity::{Activity, Ending, Help, Standing, Tick, Unit};
use crate::device::buttons::wrap;
use crate::paint::{Area, Font, Scene};
use crate::stacker::{LAST_FIRST_LEVEL, Rival};
use crate::theme::{self, CAPTION, GOLD, Grouped, INK, MUTED, Time, WELL};
use crate::{Button, Screen};

/// The last position is shown for this long before the result. Buttons are ignored meanwhile, since
/// they were being pressed to play.
const LINGER_MS: u32 = 600;
const ROW: i32 = 24;

#[derive(Clone, Copy)]
pub struct Pause {
    cursor: usize,
    help: Help,
    hints: Option<bool>,
    /// Whether the game has just come from a save.
    is_welcome: bool,
}

impl Pause {
    /// Each row's choice, its name and a note.
    fn rows(self) -> heapless::Vec<(Choice, &'static str, &'static str), 6> {
        let hints =
            self.hints.map(|on| (Choice::Hints(!on), "Hints", if on { "on" } else { "off" }));
        let rows = [
            Some((Choice::Close, if self.is_welcome { "Continue" } else { "Resume" }, "")),
            Some((Choice::Help, "How to play", "")),
            hints,
            Some((Choice::Settings, "Settings", "")),
            Some((Choice::Again, "Start again", "")),
            Some((Choice::Quit, "Quit to menu", "")),
        ];
        rows.into_iter().flatten().collect()
    }
}

pub enum Dialog {
    Pause(Pause),
    Help(Pause, &'static [&'static str]),
    Confirm { pause: Pause, sure: bool },
    GameOver { ending: Ending, record: u64, has_review: bool, age: u32 },
    Rival(Rival),
    FirstLevel(u8),
}

#[derive(Clone, Copy)]
pub enum Choice {
    Close,
    Help,
    Hints(bool),
    Settings,
    Again,
    Quit,
    Review,
    Rival(Rival),
    FirstLevel(u8),
}

impl Dialog {
    /// `None` if `activity` cannot be paused. `is_welcome` if it has just come from a save.
    pub fn pause(activity: &dyn Activity, is_welcome: bool) -> Option<Self> {
        let (help, hints) = (activity.help()?, activity.hints());
        Some(Self::Pause(Pause { cursor: 0, help, hints, is_welcome }))
    }

    /// Asks before the row that is chosen in `pause` ends the game.
    pub fn confirm(pause: Pause) -> Self {
        Self::Confirm { pause, sure: false }
    }

    /// `record` is the best score before this game.
    pub fn game_over(ending: Ending, record: u64, has_review: bool) -> Self {
        Self::GameOver { ending, record, has_review, age: 0 }
    }

    pub fn screen(&self) -> Screen {
        match self {
            Self::Pause(_) => Screen::Pause,
            Self::Confirm { .. } => Screen::Confirm,
            Self::Help(..) => Screen::Help,
            Self::GameOver { .. } => Screen::GameOver,
            Self::Rival(_) => Screen::Rival,
            Self::FirstLevel(_) => Screen::FirstLevel,
        }
    }

    pub fn update(&mut self, tick: &mut Tick<'_, '_>) -> Option<Choice> {
        let input = tick.input;
        let (yes, no) =
            (input.pressed(Button::A), input.pressed(Button::B) || input.pressed(Button::Y));
        match self {
            Self::Pause(_) | Self::Rival(_) | Self::FirstLevel(_) if no => {
                return Some(Choice::Close);
            }
            Self::Pause(pause) if yes => match (pause.rows()[pause.cursor].0, pause.help) {
                (Choice::Help, Help::Page(lines)) => *self = Self::Help(*pause, lines),
                (choice, _) => {
                    if let Choice::Hints(on) = choice {
                        pause.hints = Some(on);
                    }
                    return Some(choice);
                }
            },
            Self::Pause(pause) => {
                pause.cursor = wrap(pause.cursor, input.along(), pause.rows().len())
            }
            Self::Help(pause, _) if yes || no => *self = Self::Pause(*pause),
            Self::Help(..) => {}
            Self::Confirm { pause, .. } if no => *self = Self::Pause(*pause),
            Self::Confirm { pause, sure: true } if yes => {
                return Some(pause.rows()[pause.cursor].0);
            }
            Self::Confirm { .. } if yes => return Some(Choice::Close),
            Self::Confirm { sure, .. } => *sure ^= input.along() != 0,
            Self::GameOver { age, .. } if *age < LINGER_MS => {
                *age += tick.elapsed;
                tick.redraw = *age >= LINGER_MS;
            }
            Self::GameOver { .. } if yes => return Some(Choice::Again),
            Self::GameOver { .. } if input.pressed(Button::X) => return Some(Choice::Review),
            Self::GameOver { .. } => return no.then_some(Choice::Quit),
            Self::Rival(rival) if yes => return Some(Choice::Rival(*rival)),
            Self::Rival(rival) => {
                *rival = Rival::ALL[wrap(rival.index(), input.along(), Rival::ALL.len())]
            }
            Self::FirstLevel(level) if yes => return Some(Choice::FirstLevel(*level)),
            Self::FirstLevel(level) => {
                let step = (input.across() - input.along()).signum();
                *level = 1 + wrap(usize::from(*level) - 1, step, LAST_FIRST_LEVEL.into()) as u8;
            }
        }
        None
    }

    pub fn draw(&self, scene: &mut Scene) {
        match self {
            Self::Pause(pause) => {
                let (rows, title) =
                    (pause.rows(), if pause.is_welcome { "Saved game" } else { "Paused" });
                list(scene, title, 160, rows.iter().map(|row| (row.1, row.2)), pause.cursor);
                theme::footer(scene, &[("A", "Choose"), ("B", rows[0].1)]);
            }
            Self::Rival(rival) => {
                let rows = Rival::ALL.iter().map(|rival| (rival.name(), rival.about()));
                list(scene, "Your rival", 200, rows, rival.index());
                theme::footer(scene, &[("A", "Start"), ("B", "Back")]);
            }
            Self::FirstLevel(level) => {
                let card = card(scene, 190, 104);
                scene.text(Font::Large.pen(INK).centred(), 120, card.top + 12, "First level");
                scene.text(Font::Title.pen(GOLD).centred(), 120, card.top + 43, level);
                for (x, arrow) in [(80, "◀"), (160, "▶")] {
                    scene.text(Font::Large.pen(MUTED).centred(), x, card.top + 47, arrow);
                }
                scene.text(CAPTION.centred(), 120, card.top + 82, "Faster, and worth more points");
                theme::footer(scene, &[("A", "Start"), ("B", "Back")]);
            }
            Self::Confirm { pause, sure } => {
                let rows = [("Keep playing", ""), (pause.rows()[pause.cursor].1, "")];
                list(scene, "End this game?", 190, rows.into_iter(), usize::from(*sure));
                theme::footer(scene, &[("A", "Choose"), ("B", "Back")]);
            }
            Self::Help(_, lines) => help(scene, lines),
            Self::GameOver { age: ..LINGER_MS, .. } => theme::footer(scene, &[]),
            Self::GameOver { ending, record, has_review, .. } => {
                result(scene, ending, *record);
                let keys = [("A", "Play again"), ("B", "Menu"), ("X", "Review")];
                theme::footer(scene, &keys[..2 + usize::from(*has_review)]);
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
fn list<'a>(
    scene: &mut Scene,
    title: &str,
    width: i32,
    rows: impl ExactSizeIterator<Item = (&'a str, &'a str)>,
    cursor: usize,
) {
    let card = card(scene, width, 44 + rows.len() as i32 * ROW);
    scene.text(Font::Large.pen(INK).centred(), 120, card.top + 12, title);
    for (index, (name, note)) in rows.enumerate() {
        let row = Area::new(card.left + 8, card.top + 36 + index as i32 * ROW, width - 16, ROW - 1);
        let (ink, muted) = if index == cursor { (WELL, WELL) } else { (INK, MUTED) };
        if index == cursor {
            scene.round(row, 6, GOLD);
        }
        scene.text(Font::Body.pen(ink), row.left + 9, row.top + 6, name);
        scene.text(Font::Small.pen(muted).right(), row.right - 8, row.top + 9, note);
    }
}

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
    let font = if ending.score < 10_000_000 { Font::Title } else { Font::Body };
    scene.label(
        font.pen(INK),
        Area::new(0, card.top + 40, 240, 21),
        Score(ending.unit, ending.score),
    );
    let unit = match ending.unit {
        Unit::Points => "POINTS",
        Unit::Lines => "LINES",
        Unit::Millis => "TIME",
    };
    scene.text(CAPTION.centred(), 120, card.top + 68, unit);
    for ((caption, value), x) in ending.details.into_iter().zip([75, 165]) {
        scene.text(Font::Body.pen(INK).centred(), x, card.top + 89, Grouped(value));
        scene.text(CAPTION.centred(), x, card.top + 105, caption);
    }
    let foot = Area::new(0, card.top + 129, 240, 8);
    match ending.standing {
        Standing::Helped => scene.label(CAPTION, foot, "The bot had a hand in this"),
        _ if ending.beats(record) => scene.label(Font::Small.pen(GOLD), foot, "Your best yet!"),
        Standing::Earned if record > 0 => {
            scene.label(CAPTION, foot, format_args!("Your best: {}", Score(ending.unit, record)));
        }
        _ => {}
    }
}

struct Score(Unit, u64);

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Unit::Millis => write!(f, "{:#}", Time(self.1)),
            Unit::Points | Unit::Lines => Grouped(self.1).fmt(f),
        }
    }
}
