//! A game in play.

use super::timeline::Move;
use super::{Input, Pilot, Stage};
use crate::drop7::rules::{Chance, Column, Deal, Event, Game, Position};

/// How long the bot shows its choice before playing it, at the normal pace.
const BOT_MILLIS: u32 = 520;
const NORMAL_PACE: u16 = 1_000;
/// Each costs a save 50 bytes.
pub(super) const MAX_UNDOS: usize = 4;

/// A game as someone plays it: the cursor, each move as it is shown, hints and the bot.
///
/// It reads no clock and runs no search. A front end gives it inputs and elapsed time, draws its
/// [`stage`](Self::stage), and answers its [`request`](Self::request).
///
/// ```
/// use pocketply_core::drop7::{Column, Game, Mode, Session};
/// use pocketply_core::drop7::rules::{Chance, Event};
/// use pocketply_core::drop7::session::{Input, Pilot, Stage};
///
/// let mut session = Session::new(Game::new(Mode::Hardcore, Chance::Seeded(7)));
/// let ignore = &mut |_: &Event| {};
/// session.press(Input::Left, ignore);
/// session.press(Input::Drop, ignore);
/// while session.stage().is_moving() {
///     session.advance(16, ignore);
/// }
///
/// session.press(Input::Pilot(Pilot::Auto), ignore);
/// let request = session.request().expect("the bot wants a search");
/// session.answer(request.ticket, Column::C5, true); // as a `Solver` decides `request.position`
/// session.advance(520, ignore);
/// assert!(matches!(session.stage(), Stage::Drop { .. }));
///
/// let restored = Session::restore(&session.save())?;
/// assert_eq!((restored.stage(), restored.outcome().moves()), (session.stage(), 2));
/// # Ok::<(), pocketply_core::RestoreError>(())
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Session {
    pub(super) game: Game<Chance>,
    pub(super) shown: Option<Move>,
    /// What undo goes back to, the latest last.
    pub(super) earlier: heapless::Vec<Game<Chance>, MAX_UNDOS>,
    pub(super) cursor: Column,
    /// Whether the player has moved the cursor this turn.
    pub(super) steered: bool,
    pub(super) pilot: Pilot,
    pub(super) paused: bool,
    pub(super) pace: u16,
    pub(super) ticket: u32,
    pub(super) hint: Option<Column>,
    /// Whether the hint is the search's last word.
    pub(super) decided: bool,
    /// How long the bot has shown its choice.
    pub(super) waited: u32,
    pub(super) helped: bool,
    pub(super) longest_chain: u8,
}

/// A search that a [`Session`] wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Request {
    /// What to search: the game's position.
    pub position: Position,
    /// What to give back with each [answer](Session::answer).
    pub ticket: u32,
}

impl Session {
    /// Plays on from `game`, which may be at any position.
    pub fn new(game: Game<Chance>) -> Self {
        Self {
            game,
            shown: None,
            earlier: heapless::Vec::new(),
            cursor: Column::C3,
            steered: false,
            pilot: Pilot::Player,
            paused: false,
            pace: NORMAL_PACE,
            ticket: 0,
            hint: None,
            decided: false,
            waited: 0,
            helped: false,
            longest_chain: 0,
        }
    }

    /// Changes to `game`, with the same cursor, pilot and pace. Undo brings back a game that had
    /// been played in.
    pub fn start(&mut self, game: Game<Chance>) {
        self.game = self.outcome();
        if self.game.moves() > 0 {
            self.remember();
        }
        self.rest(game);
        (self.helped, self.longest_chain) = (false, 0);
    }

    /// Drops the earlier games that undo would go back to, which are most of a save's bytes.
    pub fn forget_undo(&mut self) {
        self.earlier.clear();
    }

    /// Takes an input, and reports each event that begins to be shown or is cut short.
    pub fn press(&mut self, input: Input, on_event: &mut dyn FnMut(&Event)) {
        let beside = |step| Column::ALL[(self.cursor.index() + step) % 7];
        match input {
            Input::Left => (self.cursor, self.steered) = (beside(6), true),
            Input::Right => (self.cursor, self.steered) = (beside(1), true),
            Input::Aim(column) => (self.cursor, self.steered) = (column, true),
            Input::Drop => self.drop_disc(on_event),
            Input::Hurry => self.shown.iter_mut().for_each(|shown| shown.hurried = true),
            Input::Tell(deal) => self.tell(deal, on_event),
            Input::Undo => self.undo(),
            Input::Toggle(pilot) if pilot == self.pilot => self.hand_to(Pilot::Player),
            Input::Toggle(pilot) | Input::Pilot(pilot) => self.hand_to(pilot),
            Input::Pause => {
                (self.paused, self.waited) = (self.pilot == Pilot::Auto && !self.paused, 0);
            }
            Input::Pace(pace) => self.pace = pace,
            Input::Rethink => self.forget_hint(),
        }
        // At a pace of 0 a move is over as soon as it begins.
        self.show(0, on_event);
    }

    /// Lets time pass, and reports each event that begins to be shown.
    pub fn advance(&mut self, millis: u32, on_event: &mut dyn FnMut(&Event)) {
        let Some(column) = self.bots_choice() else { return self.show(millis, on_event) };
        (self.cursor, self.waited) = (column, self.waited.saturating_add(millis));
        if self.waited >= self.paced(BOT_MILLIS) {
            self.press(Input::Drop, on_event);
        }
    }

    /// The search that is wanted now. It stays the same until its last answer, and a search for any
    /// other may be stopped.
    pub fn request(&self) -> Option<Request> {
        let is_wanted = self.pilot != Pilot::Player && self.shown.is_none() && !self.decided;
        let position = is_wanted.then(|| self.game.position())?.filter(|it| !it.is_over())?;
        Some(Request { position, ticket: self.ticket })
    }

    /// Takes a search's best column so far, or its last word. Returns whether that is now the
    /// [hint](Self::hint), which it is not if the ticket is stale or the column full.
    pub fn answer(&mut self, ticket: u32, column: Column, is_final: bool) -> bool {
        if self.request().is_none_or(|it| it.ticket != ticket) || !self.game.is_legal(column) {
            return false;
        }
        (self.hint, self.decided, self.helped) = (Some(column), is_final, true);
        // Whoever follows a game played elsewhere will mostly have taken the advice.
        if self.bots_choice().is_some() || self.is_told() && !self.steered {
            self.cursor = column;
        }
        true
    }

    fn is_told(&self) -> bool {
        *self.game.luck() == Chance::Told
    }

    fn bots_choice(&self) -> Option<Column> {
        self.hint.filter(|_| self.decided && self.pilot == Pilot::Auto && !self.paused)
    }

    fn paced(&self, millis: u32) -> u32 {
        millis * u32::from(self.pace) / u32::from(NORMAL_PACE)
    }

    fn hand_to(&mut self, pilot: Pilot) {
        (self.pilot, self.paused) = (pilot, false);
        self.forget_hint();
    }

    fn forget_hint(&mut self) {
        self.ticket = self.ticket.wrapping_add(1);
        (self.hint, self.decided, self.waited) = (None, false, 0);
    }

    fn drop_disc(&mut self, on_event: &mut dyn FnMut(&Event)) {
        let mut next = Move::new(self.cursor);
        if self.is_told() && self.shown.is_some() || next.seek(&self.outcome()).is_none() {
            return;
        }
        self.show(u32::MAX, on_event);
        self.forget_hint();
        next.stage.event().iter().for_each(on_event);
        self.shown = Some(next);
    }

    /// Spends `millis` on the move that is being shown.
    fn show(&mut self, millis: u32, on_event: &mut dyn FnMut(&Event)) {
        let Some(shown) = &self.shown else { return };
        let mut age = shown.age.saturating_add(millis.saturating_mul(shown.speed()));
        while let Some(length) = self.stage_millis() {
            if age < length {
                return self.shown.iter_mut().for_each(|shown| shown.age = age);
            }
            age -= length;
            self.next_stage(on_event);
        }
    }

    fn stage_millis(&self) -> Option<u32> {
        Some(self.paced(self.shown.as_ref()?.stage.millis()?))
    }

    fn next_stage(&mut self, on_event: &mut dyn FnMut(&Event)) {
        let Some(shown) = &mut self.shown else { return };
        (shown.step, shown.age) = (shown.step + 1, 0);
        if shown.seek(&self.game).is_some() {
            return shown.stage.event().iter().for_each(on_event);
        }
        let ended = self.shown.take().and_then(|shown| shown.play(&self.game, &mut |_| {}));
        if let Some((game, played)) = ended {
            self.longest_chain = self.longest_chain.max(played.waves);
            self.remember();
            self.rest(game);
        }
    }

    fn remember(&mut self) {
        if self.earlier.is_full() {
            self.earlier.remove(0);
        }
        self.earlier.extend([self.game.clone()]);
    }

    fn rest(&mut self, game: Game<Chance>) {
        (self.game, self.shown, self.steered) = (game, None, false);
        self.forget_hint();
    }

    fn tell(&mut self, deal: Deal, on_event: &mut dyn FnMut(&Event)) {
        match (self.stage(), deal, &mut self.shown) {
            (Stage::Reveal { wave, told }, Deal::Disc(disc), Some(shown)) => {
                shown.told.extend([disc]);
                if told + 1 < wave.revealed.len() {
                    shown.seek(&self.game);
                } else {
                    self.next_stage(on_event);
                }
            }
            (Stage::Deal, Deal::Cover, _) if !self.game.mode().has_levels() => {}
            (Stage::Deal, ..) => self.game.next = Some(deal),
            _ => {}
        }
    }

    fn undo(&mut self) {
        let game = match &mut self.shown {
            Some(shown) if matches!(shown.stage, Stage::Reveal { told: 1.., .. }) => {
                shown.told.pop();
                shown.seek(&self.game);
                return;
            }
            Some(_) => Some(self.game.clone()),
            None => self.earlier.pop(),
        };
        if let Some(game) = game {
            self.rest(game);
            (self.paused, self.helped) = (self.pilot == Pilot::Auto, true);
        }
    }
}

/// What a front end draws.
impl Session {
    /// What is being shown, or waited for.
    pub fn stage(&self) -> Stage {
        match &self.shown {
            Some(shown) => shown.stage,
            None if self.game.end().is_some() => Stage::Over,
            None if self.game.next().is_none() => Stage::Deal,
            None => Stage::Turn,
        }
    }

    /// How much of a moving stage has passed, in 256ths.
    pub fn progress(&self) -> u8 {
        let (Some(shown), Some(length @ 1..)) = (&self.shown, self.stage_millis()) else {
            return 0;
        };
        (shown.age.min(length - 1) * 256 / length) as u8
    }

    /// The milliseconds until the stage ends or the bot moves, if time alone will do that.
    pub fn due(&self) -> Option<u32> {
        match &self.shown {
            Some(it) => Some(self.stage_millis()?.saturating_sub(it.age).div_ceil(it.speed())),
            None => self.bots_choice().map(|_| self.paced(BOT_MILLIS).saturating_sub(self.waited)),
        }
    }

    /// The game, without the move that is being shown.
    pub fn game(&self) -> &Game<Chance> {
        &self.game
    }

    /// The game with that move too, unless its luck is still to be told.
    pub fn outcome(&self) -> Game<Chance> {
        let known = self.shown.as_ref().filter(|_| !self.is_told());
        let played = known.and_then(|shown| shown.play(&self.game, &mut |_| {}));
        played.map_or_else(|| self.game.clone(), |(game, _)| game)
    }

    /// The score, as far as the move has been shown.
    pub fn score(&self) -> u64 {
        self.game.score().saturating_add(self.shown.as_ref().map_or(0, |it| it.points.into()))
    }

    /// Where the next disc would drop.
    pub fn cursor(&self) -> Column {
        self.cursor
    }

    /// Who moves.
    pub fn pilot(&self) -> Pilot {
        self.pilot
    }

    /// Whether the bot is held back.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// The column of the last answer that was taken, for as long as it holds.
    pub fn hint(&self) -> Option<Column> {
        self.hint
    }

    /// Whether [`Input::Undo`] would do anything.
    pub fn can_undo(&self) -> bool {
        self.shown.is_some() || !self.earlier.is_empty()
    }

    /// Whether this game has had a hint, a move of the bot's or an undo.
    pub fn was_helped(&self) -> bool {
        self.helped
    }

    /// The most waves in one move of this game.
    pub fn longest_chain(&self) -> u8 {
        self.longest_chain
    }
}
