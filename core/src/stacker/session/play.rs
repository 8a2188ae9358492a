//! A game in real time: who plays, what an input does, and whose garbage goes where.

use core::time::Duration;

use super::hands::{Choices, Hands};
use super::pilot::Pilot;
use super::well::{Route, Well};
use super::{Event, Input, Player, Request, Score};
use crate::stacker::movegen::Key;
use crate::stacker::rules::Placement;
use crate::stacker::search::BagTracker;

/// A game in play: a person alone, the bot alone, or one against the other.
///
/// It reads no clock and runs no search. Tell it the keys and the time, answer its requests, and
/// draw its [`Well`]s.
///
/// ```
/// use pocketply_core::stacker::{Bot, Player, Preset, Session};
/// use pocketply_core::stacker::movegen::Key;
/// use pocketply_core::stacker::search::HandheldStorage;
/// use pocketply_core::stacker::session::Input;
///
/// let mut session = Session::new(Some(Player::new(1)), Some(Player::new(2)));
/// let (mut bot, mut memory) = (Bot::default(), Box::new(HandheldStorage::new()));
/// session.press(Input::Tap(Key::HardDrop), &mut |event| println!("{event:?}"));
/// for _frame in 0..150 {
///     if let Some(request) = session.request() {
///         bot.bag = request.bag;
///         let plan = bot.decide(&request.position, memory.storage(), Preset::Handheld.budget());
///         let best = plan.best().expect("a request has a legal move");
///         session.answer(request.ticket, best, &request.position.keys(best).unwrap_or_default());
///     }
///     session.advance(20, &mut |event| println!("{event:?}"));
/// }
/// let session = Session::restore(&session.save())?;
/// assert!(session.wells().map(|well| well.player().totals().pieces).eq([1, 3]));
/// # Ok::<(), pocketply_core::RestoreError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Session {
    pub(super) person: Option<Hands>,
    pub(super) bot: Option<Pilot>,
    pub(super) hints: bool,
    pub(super) paused: bool,
    /// Whether the bot may finish a move in spite of the pause.
    pub(super) one_move: bool,
}

impl Session {
    /// A game for whoever is given. [`Player::from_position`] starts one anywhere.
    pub fn new(person: Option<Player>, bot: Option<Player>) -> Self {
        let person = person.map(|player| Hands::new(Well::new(player, false), bot.is_none()));
        let bot = bot.map(|player| Pilot::new(Well::new(player, true)));
        Self { person, bot, hints: false, paused: false, one_move: false }
    }

    /// The person's side.
    pub fn person(&self) -> Option<&Well> {
        self.person.as_ref().map(|person| &person.well)
    }

    /// The bot's side.
    pub fn bot(&self) -> Option<&Well> {
        self.bot.as_ref().map(|bot| &bot.well)
    }

    /// The sides in play, the person's first.
    pub fn wells(&self) -> impl Iterator<Item = &Well> {
        self.person().into_iter().chain(self.bot())
    }

    /// From 1 to 20, and one higher every ten lines. Only a person who plays alone, and has not set
    /// the gravity, has levels.
    pub fn level(&self) -> Option<u32> {
        self.person.as_ref().filter(|person| person.gravity.is_none()).map(Hands::level)
    }

    /// The person's points and time.
    pub fn score(&self) -> Option<Score> {
        self.person.as_ref().map(|person| person.score)
    }

    /// Whether the person has cleared the lines of an [`Input::Goal`].
    pub fn has_met_goal(&self) -> bool {
        self.person.as_ref().is_some_and(Hands::has_met_goal)
    }

    /// Whether hints are on.
    pub fn gives_hints(&self) -> bool {
        self.hints
    }

    /// Whether the game is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Whether anyone has topped out, or the goal is met.
    pub fn is_over(&self) -> bool {
        self.wells().any(|well| well.player.top_out.is_some()) || self.has_met_goal()
    }

    /// Acts on `input` at once, and shows `events` what happens.
    pub fn press(&mut self, input: Input, events: &mut dyn FnMut(Event)) {
        let micros = |time: Duration| u64::try_from(time.as_micros()).unwrap_or(u64::MAX);
        let running = !self.paused && !self.is_over();
        match (input, &mut self.person, &mut self.bot) {
            (Input::Tap(key) | Input::KeyDown(key), Some(person), bot) if running => {
                if input == Input::KeyDown(key) {
                    person.set_held(key, true);
                }
                withhold(bot, person.press(key, events));
            }
            (Input::KeyUp(key), Some(person), _) => person.set_held(key, false),
            (Input::Pause(paused), ..) => (self.paused, self.one_move) = (paused, false),
            (Input::OneMove, _, Some(bot)) => {
                (self.paused, self.one_move) = (true, true);
                bot.hurry();
            }
            (Input::Hints(hints), Some(person), _) => {
                self.hints = hints;
                person.well.route.take_if(|_| !hints);
            }
            (Input::Garbage(rows), Some(person), None) => person.well.player.receive(rows),
            (Input::Garbage(rows), _, bot) => withhold(bot, rows),
            (Input::Pace(time), _, Some(bot)) => bot.pace = micros(time),
            (Input::Gravity(time), Some(person), _) => person.gravity = Some(micros(time)),
            (Input::LockDelay(time), Some(person), _) => person.lock_delay = micros(time),
            (Input::Repeat(delay, period), Some(Hands { choices, .. }), _) => {
                [choices.repeat_delay, choices.repeat_period] =
                    [delay, period].map(|time| time.as_millis().clamp(1, 255) as u8);
            }
            (Input::Level(level), Some(person), _) => {
                person.choices.first_level = level.clamp(1, Choices::LAST_LEVEL);
            }
            (Input::Goal(lines), Some(person), _) => person.score.goal = Some(lines),
            _ => {}
        }
    }

    /// Lets time pass, and shows `events` what happens. It goes a millisecond at a time, so how the
    /// time is sliced changes nothing, and the work is in proportion to `millis`.
    pub fn advance(&mut self, millis: u32, events: &mut dyn FnMut(Event)) {
        for _ in 0..millis {
            let bot_plays = !self.paused || self.one_move;
            // In a pause the bot's rows still go, so that a single move is shown to its end.
            if self.is_over() || !bot_plays && self.bot().and_then(Well::clearing).is_none() {
                return;
            }
            if let Some(person) = self.person.as_mut().filter(|_| !self.paused) {
                withhold(&mut self.bot, person.tick(events));
            }
            let bot_plays = bot_plays && !self.is_over();
            let Some(bot) = &mut self.bot else { continue };
            bot.well.tick(events);
            if bot_plays && let Some(sent) = bot.tick(events) {
                self.one_move = false;
                if let Some(person) = &mut self.person {
                    sent.iter().for_each(|rows| person.well.player.receive(rows));
                }
            }
        }
    }

    /// The search that is wanted most: a hint before the bot's move. It stands until it is answered.
    pub fn request(&self) -> Option<Request> {
        self.requests().into_iter().flatten().next()
    }

    /// The hint and the bot's move, for a front end that can search for both at once.
    pub fn requests(&self) -> [Option<Request>; 2] {
        [false, true].map(|bot| {
            let (ticket, player) = self.asker(bot)?;
            let mut bag = BagTracker::new();
            // Whoever has watched the game from its start knows this much.
            bag.anchor(&player.position, player.bag_remaining());
            Some(Request { ticket, position: player.position, bag })
        })
    }

    /// Takes a search's move. A stale ticket or an illegal move is ignored.
    ///
    /// `keys` are from [`Position::keys`](crate::stacker::Position::keys), which is a search too.
    /// They are only shown: without them, the bot's piece jumps to its place.
    pub fn answer(&mut self, ticket: u32, placement: Placement, keys: &[Key]) {
        let bot = ticket & 1 == 1;
        let Some((wanted, player)) = self.asker(bot) else { return };
        if ticket != wanted || player.position.check(placement).is_err() {
            return;
        }
        let route = Route::of(&player.position, placement, keys);
        match (bot, &mut self.person, &mut self.bot) {
            (false, Some(person), _) => {
                (person.well.route, person.score.helped) = (Some(route), true)
            }
            (true, _, Some(bot)) => bot.plan(route),
            _ => {}
        }
    }

    /// The turn that one side wants searched. A ticket is the count of pieces, and a bit for the side.
    fn asker(&self, bot: bool) -> Option<(u32, Player)> {
        let player = match bot {
            _ if self.is_over() => return None,
            true => self.bot.as_ref().filter(|bot| bot.is_waiting())?.ahead(),
            false => {
                self.person().filter(|well| self.hints && well.route.is_none())?.player.clone()
            }
        };
        let ticket = (player.totals.pieces as u32) << 1 | u32::from(bot);
        player.top_out.is_none().then_some((ticket, player))
    }
}

/// Garbage for the bot waits for its next search, so that no search's position changes under it.
fn withhold(bot: &mut Option<Pilot>, rows: u32) {
    if let Some(Pilot { well, .. }) = bot {
        well.withheld = well.withheld.saturating_add(rows);
    }
}
