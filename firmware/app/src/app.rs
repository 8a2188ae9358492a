//! Which screen is up, and the way from one to the next.

use pocketply_core::drop7::Mode;
use pocketply_core::random::SplitMix64;
use rand_core::RngCore;

use crate::activity::{Activity, Ending, Tick};
use crate::device::settings::{Settings, SettingsScreen};
use crate::device::sound::Sound;
use crate::dialog::{Choice, Dialog};
use crate::drop7::{Adviser, Lessons, Play, Review};
use crate::edge::Builder;
use crate::menu::{Entry, Menu};
use crate::paint::{Area, Scene};
use crate::remote::{self, Status};
use crate::saves::{Erasing, Notes, Record, Slot, Store};
use crate::self_test::SelfTest;
use crate::{Button, Event, GameKind, Rest, Screen, stacker, theme};

/// A flash that fails is not tried at every tick.
const RETRY_MS: u32 = 1_000;

#[allow(clippy::large_enum_variant, reason = "there is only one, and no heap")]
enum Open {
    Menu,
    Usb,
    Drop7(Play),
    Adviser(Adviser),
    Stacker(stacker::Game),
    Eternity(Builder),
    SelfTest(SelfTest),
}

/// It takes the whole screen for a while. What is open, and any dialog over that, wait behind it.
#[allow(clippy::large_enum_variant, reason = "there is only one, and no heap")]
enum Aside {
    Lessons(Lessons),
    Review(Review),
    Settings(SettingsScreen),
}

/// The [`Activity`] of an [`Aside`], borrowed as `$aside` is.
macro_rules! aside {
    ($aside:expr, $as:ty) => {
        match $aside {
            Aside::Lessons(it) => it as $as,
            Aside::Review(it) => it as $as,
            Aside::Settings(it) => it as $as,
        }
    };
}

/// The open [`Activity`], borrowed as `$open` is.
macro_rules! activity {
    ($open:expr, $as:ty) => {
        match $open {
            Open::Menu | Open::Usb => None,
            Open::Drop7(it) => Some(it as $as),
            Open::Adviser(it) => Some(it as $as),
            Open::Stacker(it) => Some(it as $as),
            Open::Eternity(it) => Some(it as $as),
            Open::SelfTest(it) => Some(it as $as),
        }
    };
}

pub struct App {
    menu: Menu,
    open: Open,
    dialog: Option<Dialog>,
    aside: Option<Aside>,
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
            aside: None,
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

    /// The activity, unless something covers it.
    fn running(&self) -> Option<&dyn Activity> {
        self.activity().filter(|_| self.dialog.is_none() && self.aside.is_none())
    }

    pub fn settings(&self) -> Settings {
        self.notes.settings
    }

    pub fn screen(&self) -> Screen {
        if let Some(aside) = &self.aside {
            return aside!(aside, &dyn Activity).screen();
        }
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

    pub fn update(&mut self, tick: &mut Tick<'_, '_>, rest: Rest, store: &mut dyn Store) {
        self.since_save = self.since_save.saturating_add(tick.elapsed);
        self.until_retry = self.until_retry.saturating_sub(tick.elapsed);
        if self.running().is_none() && tick.input.any_pressed() {
            tick.play(Sound::Click);
        }
        if core::mem::take(&mut self.is_waking) {
            self.resume(store);
        } else if let Some(aside) = &mut self.aside {
            aside!(aside, &mut dyn Activity).update(tick);
            self.note(|notes| &mut notes.settings, tick.settings);
            if tick.leave {
                tick.cancel();
                let was_taught = matches!(self.aside.take(), Some(Aside::Lessons(_)));
                self.note(|notes| &mut notes.is_taught, self.notes.is_taught || was_taught);
            }
        } else if let Some(dialog) = &mut self.dialog {
            if let Some(choice) = dialog.update(tick) {
                self.choose(choice, tick);
            }
        } else if let Some(activity) = activity!(&mut self.open, &mut dyn Activity) {
            let is_left = rest >= if activity.runs_on() { Rest::Dim } else { Rest::Dark };
            if (tick.input.pressed(Button::Y) || is_left)
                && let Some(pause) = Dialog::pause(activity, false)
            {
                tick.cancel();
                (self.dialog, self.unsaved_game) = (Some(pause), true);
                return;
            }
            activity.update(tick);
            self.unsaved_game |= tick.changed;
            if let Some(ending) = activity.ending() {
                tick.cancel();
                (tick.log)(Event::GameOver { score: ending.score });
                self.end(ending, tick);
            } else if tick.leave {
                tick.cancel();
                self.open = Open::Menu;
            }
        } else if matches!(self.open, Open::Usb) {
            if tick.input.pressed(Button::B) {
                self.open = Open::Menu;
            }
        } else if self.menu.update(tick.input) {
            self.note(|notes| &mut notes.menu, self.menu.clone());
            if !self.resume(store) {
                self.begin(tick);
            }
        }
    }

    /// Sets one of the notes, to be saved if that changes it.
    fn note<T: PartialEq>(&mut self, field: impl FnOnce(&mut Notes) -> &mut T, value: T) {
        let field = field(&mut self.notes);
        self.unsaved_notes |= *field != value;
        *field = value;
    }

    fn review(&self) -> Option<Review> {
        if let Open::Drop7(play) = &self.open { play.review() } else { None }
    }

    #[inline(never)]
    fn choose(&mut self, choice: Choice, tick: &mut Tick<'_, '_>) {
        let is_begun = self.activity().is_some_and(Activity::is_begun);
        let stays =
            matches!(choice, Choice::Help | Choice::Hints(_) | Choice::Settings | Choice::Review);
        match (choice, self.dialog.take_if(|_| !stays)) {
            (Choice::Close, _) => {}
            (Choice::Help, _) => self.aside = Some(Aside::Lessons(Lessons::new())),
            (Choice::Settings, _) => self.open_settings(),
            (Choice::Review, _) => self.aside = self.review().map(Aside::Review),
            (Choice::Hints(on), _) => {
                activity!(&mut self.open, &mut dyn Activity)
                    .into_iter()
                    .for_each(|it| it.set_hints(on));
                self.unsaved_game = true;
            }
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
            (Choice::Rival(rival), _) => {
                self.note(|notes| &mut notes.rival, rival);
                self.start(tick);
            }
            (Choice::FirstLevel(level), _) => {
                self.note(|notes| &mut notes.first_level, level);
                self.start(tick);
            }
        }
    }

    fn open_settings(&mut self) {
        self.aside = Some(Aside::Settings(SettingsScreen::new(self.notes.settings)));
    }

    #[inline(never)]
    fn end(&mut self, ending: Ending, tick: &mut Tick<'_, '_>) {
        let has_review = self.review().is_some();
        let best = self.menu.entry().slot().and_then(|slot| self.notes.best(slot));
        let record = best.as_deref().copied().unwrap_or(0);
        self.dialog = Some(Dialog::game_over(ending, record, has_review));
        if let Some(best) = best.filter(|_| ending.beats(record)) {
            (*best, self.unsaved_notes) = (ending.score, true);
        }
        tick.play(if ending.won { Sound::Win } else { Sound::Lose });
        self.unsaved_game = true;
    }

    /// Saves what is due.
    #[inline(never)]
    pub fn save(&mut self, store: &mut dyn Store) {
        if self.until_retry > 0 || !self.unsaved_notes && !self.unsaved_game {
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
        self.dialog = self.activity().and_then(|activity| Dialog::pause(activity, true));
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
            Entry::Game(GameKind::Versus) => self.dialog = Some(Dialog::Rival(self.notes.rival)),
            Entry::Game(GameKind::Stacker) => {
                self.dialog = Some(Dialog::FirstLevel(self.notes.first_level))
            }
            Entry::Settings => self.open_settings(),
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
        if matches!(self.open, Open::Drop7(_)) && !self.notes.is_taught {
            self.aside = Some(Aside::Lessons(Lessons::new()));
        }
    }

    #[inline(never)]
    fn open_new(&mut self, seed: u32) {
        self.open = match self.menu.entry() {
            Entry::Adviser => Open::Adviser(Adviser::new(Mode::Blitz)),
            Entry::SelfTest => Open::SelfTest(SelfTest::new()),
            Entry::Eternity => Open::Eternity(Builder::new(1)),
            Entry::Settings => Open::Menu,
            Entry::Usb => Open::Usb,
            Entry::Game(GameKind::Blitz) => Open::Drop7(Play::new(Mode::Blitz, seed)),
            Entry::Game(GameKind::Normal) => Open::Drop7(Play::new(Mode::Normal, seed)),
            Entry::Game(GameKind::Hardcore) => Open::Drop7(Play::new(Mode::Hardcore, seed)),
            Entry::Game(GameKind::Classic) => Open::Drop7(Play::new(Mode::Classic, seed)),
            Entry::Game(kind) => Open::Stacker(stacker::Game::new(kind, seed.into(), &self.notes)),
        };
    }

    pub fn draw(&self, scene: &mut Scene, remote: &Status, store: &dyn Store) {
        scene.fill(Area::SCREEN, theme::BACKGROUND);
        if let Some(aside) = &self.aside {
            return aside!(aside, &dyn Activity).draw(scene);
        }
        match (self.activity(), &self.open) {
            _ if self.screen() == Screen::Help => {}
            (Some(activity), _) => activity.draw(scene),
            (_, Open::Usb) => remote::draw(scene, remote),
            _ => self.menu.draw(scene, self.menu.entry().slot().is_some_and(|it| store.holds(it))),
        }
        if let Some(dialog) = &self.dialog {
            dialog.draw(scene);
        }
    }
}
