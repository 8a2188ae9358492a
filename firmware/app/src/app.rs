//! Which screen is up, and the way from one to the next.

use pocketply_core::drop7::Mode;
use pocketply_core::random::SplitMix64;
use rand_core::RngCore;

use crate::activity::{Activity, Ending, Tick};
use crate::dialog::{Choice, Dialog};
use crate::drop7::{self, Adviser, Play};
use crate::menu::{Entry, Menu};
use crate::paint::{Area, Scene};
use crate::remote::Status;
use crate::saves::{Erasing, Notes, Record, Slot, Store};
use crate::self_test::SelfTest;
use crate::{Button, Event, GameKind, Screen, stacker, theme};

/// A flash that fails is not tried at every tick.
const RETRY_MS: u32 = 1_000;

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
    notes: Notes,
    /// Until the first tick, which offers to continue the game that was last opened.
    is_waking: bool,
    /// What the store lacks.
    unsaved_notes: bool,
    unsaved_game: bool,
    /// Milliseconds since the game was last saved, and until a failed save is tried again.
    since_save: u32,
    until_retry: u32,
    /// Such a save cannot make room for the next, so one follows as soon as all is still.
    saved_in_motion: bool,
}

impl App {
    pub fn new(entropy: u64, notes: Notes) -> Self {
        Self {
            menu: notes.menu.clone(),
            open: Open::Menu,
            dialog: None,
            seeds: SplitMix64::new(entropy),
            notes,
            is_waking: true,
            unsaved_notes: false,
            unsaved_game: false,
            since_save: 0,
            until_retry: 0,
            saved_in_motion: false,
        }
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

    pub fn update(&mut self, tick: &mut Tick<'_, '_>, store: &mut dyn Store) {
        self.since_save = self.since_save.saturating_add(tick.elapsed);
        self.until_retry = self.until_retry.saturating_sub(tick.elapsed);
        if core::mem::take(&mut self.is_waking) {
            self.resume(store);
        } else if let Some(dialog) = &mut self.dialog {
            if let Some(choice) = dialog.update(tick) {
                self.choose(choice, tick);
            }
        } else if let Some(activity) = activity!(&mut self.open, &mut dyn Activity) {
            if tick.input.pressed(Button::Y) && !activity.help().is_empty() {
                tick.cancel();
                self.dialog = Some(Dialog::pause(activity.help()));
                self.unsaved_game = true;
                return;
            }
            activity.update(tick);
            self.unsaved_game |= tick.changed;
            if let Some(ending) = activity.ending() {
                tick.cancel();
                (tick.log)(Event::GameOver { score: ending.score });
                self.end(ending);
            } else if tick.leave {
                tick.cancel();
                self.open = Open::Menu;
            }
        } else if matches!(self.open, Open::Usb) {
            if tick.input.pressed(Button::B) {
                self.open = Open::Menu;
            }
        } else if self.menu.update(tick.input) {
            self.unsaved_notes |= self.notes.menu != self.menu;
            self.notes.menu = self.menu.clone();
            if !self.resume(store) {
                self.begin(tick);
            }
        }
    }

    fn choose(&mut self, choice: Choice, tick: &mut Tick<'_, '_>) {
        let is_begun = self.activity().is_some_and(Activity::is_begun);
        match (choice, self.dialog.take()) {
            (Choice::Close, _) => {}
            (Choice::Again, Some(Dialog::Pause(pause))) if is_begun => {
                self.dialog = Some(Dialog::confirm(pause));
            }
            // Pausing has saved it, unless the flash has failed.
            (Choice::Quit, Some(Dialog::Pause(pause))) if is_begun && self.unsaved_game => {
                self.dialog = Some(Dialog::confirm(pause));
            }
            (Choice::Again, Some(Dialog::GameOver { .. })) => self.start(tick),
            (Choice::Again, _) => self.begin(tick),
            (Choice::Quit, _) => self.open = Open::Menu,
            (Choice::Pace(pace), _) => {
                self.unsaved_notes |= self.notes.pace != pace;
                self.notes.pace = pace;
                self.start(tick);
            }
        }
    }

    fn end(&mut self, ending: Ending) {
        let best = self.menu.entry().slot().and_then(|slot| self.notes.best(slot));
        self.dialog = Some(Dialog::game_over(ending, best.as_deref().copied().unwrap_or(0)));
        if let Some(best) = best.filter(|best| ending.earned && ending.score > **best) {
            (*best, self.unsaved_notes) = (ending.score, true);
        }
        self.unsaved_game = true;
    }

    /// Saves what is due.
    #[inline(never)]
    pub fn save(&mut self, store: &mut dyn Store) {
        if self.until_retry > 0 {
            return;
        }
        let erasing = match &self.open {
            _ if self.running().is_some_and(|it| !it.is_still()) => Erasing::Forbidden,
            // Its next saves may come while a piece falls.
            Open::Stacker(_) => Erasing::Ahead,
            _ => Erasing::Allowed,
        };
        let mut saved = true;
        // First, so that no cut loses both a game and its score.
        if self.unsaved_notes {
            saved = store.save(Slot::Notes, erasing, &|record| self.notes.save(record));
            self.unsaved_notes = !saved;
        }
        let is_due = self.running().is_none_or(|it| {
            it.is_save_due(self.since_save) || self.saved_in_motion && it.is_still()
        });
        if let (Some(activity), Some(slot)) = (self.activity(), self.menu.entry().slot())
            && (saved && self.unsaved_game && is_due)
        {
            let write = |record: &mut Record| {
                if activity.is_begun() {
                    activity.save(record);
                }
            };
            saved = store.save(slot, erasing, &write);
            if saved {
                (self.unsaved_game, self.since_save) = (false, 0);
                self.saved_in_motion = erasing == Erasing::Forbidden;
            }
        }
        if !saved && erasing != Erasing::Forbidden {
            self.until_retry = RETRY_MS;
        }
    }

    /// Opens the saved game of the menu's entry, if there is one, under an offer to continue it.
    fn resume(&mut self, store: &mut dyn Store) -> bool {
        let Some(slot) = self.menu.entry().slot().filter(|&it| store.holds(it)) else {
            return false;
        };
        // In two steps, because each copy of a game takes much of the stack.
        self.open_new(0);
        self.unsaved_game = false;
        if !self.restore(store, slot) {
            self.open = Open::Menu;
        }
        self.dialog = self.activity().map(|activity| Dialog::welcome(activity.help()));
        self.dialog.is_some()
    }

    #[inline(never)]
    fn restore(&mut self, store: &mut dyn Store, slot: Slot) -> bool {
        let activity = activity!(&mut self.open, &mut dyn Activity);
        activity.and_then(|activity| activity.restore(&store.load(slot))).is_some()
    }

    /// Starts the menu's entry, once any question about it is answered.
    fn begin(&mut self, tick: &mut Tick<'_, '_>) {
        match self.menu.entry() {
            Entry::Game(GameKind::Versus) => self.dialog = Some(Dialog::Pace(self.notes.pace)),
            _ => self.start(tick),
        }
    }

    /// Opens the menu's entry afresh.
    fn start(&mut self, tick: &mut Tick<'_, '_>) {
        // The last game's save must go.
        (self.unsaved_game, self.since_save) = (true, u32::MAX);
        let mut seed = 0;
        if let Entry::Game(kind) = self.menu.entry() {
            seed = self.seeds.next_u32();
            (tick.log)(Event::NewGame { kind, seed: seed.into() });
        }
        self.open_new(seed);
    }

    #[inline(never)]
    fn open_new(&mut self, seed: u32) {
        self.open = match self.menu.entry() {
            Entry::Adviser => Open::Adviser(Adviser::new(Mode::Blitz)),
            Entry::SelfTest => Open::SelfTest(SelfTest::new()),
            Entry::Usb => Open::Usb,
            Entry::Game(GameKind::Blitz) => Open::Drop7(Play::new(Mode::Blitz, seed)),
            Entry::Game(GameKind::Normal) => Open::Drop7(Play::new(Mode::Normal, seed)),
            Entry::Game(GameKind::Hardcore) => Open::Drop7(Play::new(Mode::Hardcore, seed)),
            Entry::Game(GameKind::Classic) => Open::Drop7(Play::new(Mode::Classic, seed)),
            Entry::Game(kind @ (GameKind::Stacker | GameKind::Watch | GameKind::Versus)) => {
                Open::Stacker(stacker::Game::new(kind, seed.into(), self.notes.pace))
            }
        };
    }

    pub fn draw(&self, scene: &mut Scene, remote: &Status, store: &dyn Store) {
        scene.fill(Area::SCREEN, theme::BACKGROUND);
        match (self.activity(), &self.open) {
            _ if self.screen() == Screen::Help => {}
            (Some(activity), _) => activity.draw(scene),
            (_, Open::Usb) => drop7::draw_remote(scene, remote),
            _ => self.menu.draw(scene, self.menu.entry().slot().is_some_and(|it| store.holds(it))),
        }
        if let Some(dialog) = &self.dialog {
            dialog.draw(scene);
        }
    }
}
