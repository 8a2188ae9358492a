//! Which screen is up, and the way from one to the next.

use pocketply_core::drop7::Mode;
use pocketply_core::random::SplitMix64;
use rand_core::RngCore;

use crate::activity::{Activity, Tick};
use crate::dialog::{Choice, Dialog};
use crate::drop7::{self, Adviser, Play};
use crate::menu::{Entry, Menu};
use crate::paint::{Area, Scene};
use crate::remote::Status;
use crate::self_test::SelfTest;
use crate::stacker::{self, Pace};
use crate::{Button, Event, GameKind, Screen, theme};

#[allow(clippy::large_enum_variant, reason = "there is only one, and no heap")]
enum Open {
    Menu,
    Usb,
    Drop7(Play),
    Adviser(Adviser),
    Stacker(stacker::Game),
    SelfTest(SelfTest),
}

/// The open [`Activity`], borrowed as `$open` is.
macro_rules! activity {
    ($open:expr, $as:ty) => {
        match $open {
            Open::Menu | Open::Usb => None,
            Open::Drop7(it) => Some(it as $as),
            Open::Adviser(it) => Some(it as $as),
            Open::Stacker(it) => Some(it as $as),
            Open::SelfTest(it) => Some(it as $as),
        }
    };
}

pub struct App {
    menu: Menu,
    open: Open,
    dialog: Option<Dialog>,
    seeds: SplitMix64,
    pace: Pace,
    /// The best score since power-up, by [`GameKind`].
    records: [u64; 7],
}

impl App {
    pub fn new(entropy: u64) -> Self {
        let (menu, seeds) = (Menu::default(), SplitMix64::new(entropy));
        Self { menu, open: Open::Menu, dialog: None, seeds, pace: Pace::STEADY, records: [0; _] }
    }

    fn activity(&self) -> Option<&dyn Activity> {
        activity!(&self.open, &dyn Activity)
    }

    /// The activity, unless a dialog covers it.
    fn running(&self) -> Option<&dyn Activity> {
        self.activity().filter(|_| self.dialog.is_none())
    }

    pub fn screen(&self) -> Screen {
        match (&self.dialog, self.activity(), &self.open) {
            (Some(dialog), ..) => dialog.screen(),
            (_, Some(activity), _) => activity.screen(),
            (.., Open::Usb) => Screen::Usb,
            _ => Screen::Menu,
        }
    }

    pub fn plays_itself(&self) -> bool {
        self.running().is_some_and(Activity::plays_itself)
    }

    pub fn update(&mut self, tick: &mut Tick<'_, '_>) {
        if let Some(dialog) = &mut self.dialog {
            let Some(choice) = dialog.update(tick) else { return };
            self.dialog = None;
            match choice {
                Choice::Close => {}
                Choice::Again => self.start(tick),
                Choice::Quit => self.open = Open::Menu,
                Choice::Pace(pace) => {
                    self.pace = pace;
                    self.start(tick);
                }
            }
        } else if let Some(activity) = activity!(&mut self.open, &mut dyn Activity) {
            if tick.input.pressed(Button::Y) && !activity.help().is_empty() {
                tick.cancel();
                let asks = activity.screen() != Screen::Game(GameKind::Watch);
                self.dialog = Some(Dialog::pause(activity.help(), asks));
                return;
            }
            activity.update(tick);
            if let (Some(ending), Screen::Game(kind)) = (activity.ending(), activity.screen()) {
                tick.cancel();
                (tick.log)(Event::GameOver { score: ending.score });
                let record = &mut self.records[kind as usize];
                self.dialog = Some(Dialog::game_over(ending, *record));
                if ending.earned {
                    *record = ending.score.max(*record);
                }
            } else if tick.leave {
                tick.cancel();
                self.open = Open::Menu;
            }
        } else if matches!(self.open, Open::Usb) {
            if tick.input.pressed(Button::B) {
                self.open = Open::Menu;
            }
        } else if self.menu.update(tick.input) {
            match self.menu.entry() {
                Entry::Game(GameKind::Versus) => self.dialog = Some(Dialog::Pace(self.pace)),
                _ => self.start(tick),
            }
        }
    }

    /// Opens the menu's entry afresh.
    #[inline(never)]
    fn start(&mut self, tick: &mut Tick<'_, '_>) {
        self.open = match self.menu.entry() {
            Entry::Adviser => Open::Adviser(Adviser::new(Mode::Blitz)),
            Entry::SelfTest => Open::SelfTest(SelfTest::new()),
            Entry::Usb => Open::Usb,
            Entry::Game(kind) => {
                let seed = self.seeds.next_u32();
                (tick.log)(Event::NewGame { kind, seed: seed.into() });
                match kind {
                    GameKind::Blitz => Open::Drop7(Play::new(Mode::Blitz, seed)),
                    GameKind::Normal => Open::Drop7(Play::new(Mode::Normal, seed)),
                    GameKind::Hardcore => Open::Drop7(Play::new(Mode::Hardcore, seed)),
                    GameKind::Classic => Open::Drop7(Play::new(Mode::Classic, seed)),
                    GameKind::Stacker | GameKind::Watch | GameKind::Versus => {
                        Open::Stacker(stacker::Game::new(kind, seed.into(), self.pace))
                    }
                }
            }
        };
    }

    pub fn draw(&self, scene: &mut Scene, remote: &Status) {
        scene.fill(Area::SCREEN, theme::BACKGROUND);
        match (self.activity(), &self.open) {
            _ if self.screen() == Screen::Help => {}
            (Some(activity), _) => activity.draw(scene),
            (_, Open::Usb) => drop7::draw_remote(scene, remote),
            _ => self.menu.draw(scene),
        }
        if let Some(dialog) = &self.dialog {
            dialog.draw(scene);
        }
    }
}
