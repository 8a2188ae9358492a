//! What an owner can set, and the screen for that.

use core::time::Duration;

use pocketply_core::stacker::Rules;
use pocketply_core::stacker::session::Input;

use super::buttons::{Repeat, wrap};
use super::sound::Sound;
use crate::activity::{Activity, Tick};
use crate::paint::{Area, Font, Scene};
use crate::theme::{self, CAPTION, GOLD, INK, WELL};
use crate::{Button, Screen};

/// Each setting's name, a few words about it, and its choices.
const ROWS: [(&str, &str, &[&str]); 6] = [
    ("Volume", "If the board has a speaker", &["Off", "Low", "Medium", "High"]),
    ("Brightness", "Less lasts longer on a battery", &["10%", "25%", "45%", "70%", "100%"]),
    ("Key repeat", "How soon a held direction acts again", &["Slow", "Normal", "Fast"]),
    ("Pad hand", "Right turns the picture upside down", &["Left", "Right"]),
    ("Sleep after", "It saves first, and a button wakes it", &["1 min", "3 min", "10 min"]),
    ("Stacker rules", "For new games of the stacker", &["Guideline", "TETR.IO", "Jstris"]),
];

/// The choice in each of [`ROWS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings([u8; ROWS.len()]);

impl Default for Settings {
    /// The brightness is the one that Pimoroni gives the PicoSystem.
    fn default() -> Self {
        Self([2, 2, 1, 0, 1, 0])
    }
}

impl Settings {
    pub fn save(self) -> [u8; ROWS.len()] {
        self.0
    }

    /// Those that `saved` ends before have their defaults.
    pub fn restore(saved: &[u8]) -> Option<Self> {
        let Self(mut bytes) = Self::default();
        bytes.iter_mut().zip(saved).for_each(|(byte, &saved)| *byte = saved);
        let exists = |(&choice, row): (&u8, (_, _, &[_]))| usize::from(choice) < row.2.len();
        bytes.iter().zip(ROWS).all(exists).then_some(Self(bytes))
    }

    fn of<T: Copy, const N: usize>(self, row: usize, values: [T; N]) -> T {
        values[usize::from(self.0[row])]
    }

    pub fn volume_percent(self) -> u8 {
        self.of(0, [0, 10, 35, 100])
    }

    pub fn brightness_percent(self) -> u8 {
        self.of(1, [10, 25, 45, 70, 100])
    }

    pub fn cursor_repeat(self) -> Repeat {
        let (delay, period) = self.of(2, [(450, 160), (300, 100), (200, 60)]);
        Repeat { delay, period }
    }

    pub fn piece_repeat(self) -> Input {
        let [delay, period] =
            self.of(2, [[250, 80], [170, 40], [110, 16]]).map(Duration::from_millis);
        Input::Repeat(delay, period)
    }

    /// Whether the handheld is held upside down, with the pad under the right thumb.
    pub fn is_turned(self) -> bool {
        self.of(3, [false, true])
    }

    pub fn sleep_after_ms(self) -> u32 {
        self.of(4, [1, 3, 10]) * 60_000
    }

    pub fn stacker_rules(self) -> &'static Rules {
        self.of(5, Rules::NAMED).1
    }
}

pub struct SettingsScreen {
    settings: Settings,
    cursor: usize,
}

impl SettingsScreen {
    pub fn new(settings: Settings) -> Self {
        Self { settings, cursor: 0 }
    }
}

impl Activity for SettingsScreen {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        let input = tick.input;
        self.cursor = wrap(self.cursor, input.along(), ROWS.len());
        // With no repeat, or a held direction would turn the picture back and forth.
        let step = i32::from(input.pressed(Button::Right) || input.pressed(Button::A))
            - i32::from(input.pressed(Button::Left));
        let choice = &mut self.settings.0[self.cursor];
        *choice = wrap((*choice).into(), step, ROWS[self.cursor].2.len()) as u8;
        if step != 0 {
            tick.play(Sound::Chain(1));
        }
        (tick.settings, tick.leave) = (self.settings, input.pressed(Button::B));
    }

    fn draw(&self, scene: &mut Scene) {
        theme::header(scene, "Settings");
        for (index, ((name, _, choices), choice)) in ROWS.iter().zip(self.settings.0).enumerate() {
            let row = Area::new(8, 40 + 26 * index as i32, 224, 24);
            let is_chosen = index == self.cursor;
            scene.round(row, 6, if is_chosen { GOLD } else { theme::CARD });
            let pen = Font::Body.pen(if is_chosen { WELL } else { INK });
            scene.text(pen, row.left + 9, row.top + 6, name);
            scene.label(pen, Area { left: 130, ..row }, choices[usize::from(choice)]);
            if is_chosen {
                scene.text(Font::Small.pen(WELL), 133, row.top + 8, "◀");
                scene.text(Font::Small.pen(WELL), 220, row.top + 8, "▶");
            }
        }
        scene.text(CAPTION.centred(), 120, 202, ROWS[self.cursor].1);
        theme::footer(scene, &[("◀▶", "Change"), ("B", "Back")]);
    }

    fn screen(&self) -> Screen {
        Screen::Settings
    }
}
