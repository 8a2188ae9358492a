//! The page's session of the stacker. Each export sends the locks that it causes, and then a frame.

use core::time::Duration;

use pocketply_core::stacker::movegen::Key;
use pocketply_core::stacker::rules::fumen::{Fumen, unescaped};
use pocketply_core::stacker::rules::{Facing, Lock};
use pocketply_core::stacker::session::{Event, Input, Tile, Well};
use pocketply_core::stacker::{Board, Piece, Placement, Player, Position, Rules, Session};

use super::{from_numbers, restored, rules, spin};
use crate::global::Global;
use crate::reply::{List, Refused, Text, Value, answer, record, refuse};
use crate::request;

/// The visible rows, and those in which a piece spawns.
const SHOWN_ROWS: i32 = Board::VISIBLE_HEIGHT + 2;

static SESSION: Global<Option<Session>> = Global::new(None);

/// Sends the field's size, and each piece's cells as it spawns.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_shapes() {
    let shape = |piece: Piece| (Text(piece), List(piece.offsets(Facing::North)));
    let shapes = Piece::ALL.map(shape).map(|(piece, cells)| record! { piece: piece, cells: cells });
    record! {
        width: Board::WIDTH,
        visibleRows: Board::VISIBLE_HEIGHT,
        rows: SHOWN_ROWS,
        shapes: List(shapes),
    }
    .put();
}

/// Starts a game for a person, the bot or both, who are dealt the same pieces. The request names the rules.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_start(seed: u32, person: u32, bot: u32) {
    begin(|| {
        let rules = request::lines(|[name]| rules(name))?;
        let player = |plays| (plays != 0).then(|| Player::under(rules, seed.into()));
        Ok(Session::new(player(person), player(bot)))
    });
}

/// Gives the bot a `page` of a fumen. The request names the rules, then has any queue to take in place of
/// the fumen's, and then the text that holds it. Fresh bags follow the queue.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_paste(seed: u32, page: usize) {
    static PLAIN: Global<heapless::String<{ request::MAX_BYTES }>> =
        Global::new(heapless::String::new());
    begin(|| {
        request::lines(|[name, queue, text]| {
            let mut plain = PLAIN.borrow_mut();
            plain.clear();
            unescaped(text).try_for_each(|found| plain.push(found)).map_err(refuse)?;
            let mut position: Position =
                Fumen::find(&plain).and_then(|it| it.position(page)).map_err(refuse)?;
            position.rules = rules(name)?;
            if !queue.is_empty() {
                position.queue =
                    queue.parse().map_err(|cause| refuse(format_args!("in the queue, {cause}")))?;
            }
            // The bot must see no piece that the diagram does not show.
            let previews = (position.queue.len().checked_sub(1))
                .ok_or_else(|| refuse("that page has no piece and no quiz, so type a queue"))?;
            let player =
                Player::from_position(position, seed.into(), previews.min(Player::PREVIEWS));
            Ok(Session::new(None, Some(player)))
        })
    });
}

/// Goes on with a session. The request is what [`stacker_save`] sent, joined by commas.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_restore() {
    begin(|| request::lines(|[saved]| restored(saved)));
}

/// Sends the session's bytes.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_save() {
    record! { saved: SESSION.borrow().as_ref().map(|session| List(session.save())) }.put();
}

fn begin(make: impl FnOnce() -> Result<Session, Refused>) {
    if let Ok(session) = make() {
        *SESSION.borrow_mut() = Some(session);
        update(|_| Ok(()));
    }
}

/// Gives the session the input that the request names. `value` is its flag, rows or milliseconds;
/// for a key it is 0 to tap, 1 to hold down and 2 to let go. `repeat` also takes a `period`.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_press(value: u32, period: u32) {
    let millis = |millis: u32| Duration::from_millis(millis.into());
    let input = |[name]: [&str; 1]| {
        Ok(match name {
            "pause" => Input::Pause(value != 0),
            "one-move" => Input::OneMove,
            "hints" => Input::Hints(value != 0),
            "garbage" => Input::Garbage(value),
            "pace" => Input::Pace(millis(value)),
            "repeat" => Input::Repeat(millis(value), millis(period)),
            _ => {
                let key = request::named("input", &Key::PRESSED, Key::name, name)?;
                [Input::Tap, Input::KeyDown, Input::KeyUp][value.min(2) as usize](key)
            }
        })
    };
    update(|session| request::lines(input).map(|input| session.press(input, &mut tell)));
}

/// Lets time pass.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_advance(millis: u32) {
    update(|session| {
        session.advance(millis, &mut tell);
        Ok(())
    });
}

/// Gives the session the move that `stacker_decide` found.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_answer(
    ticket: u32,
    piece: usize,
    facing: usize,
    x: i32,
    y: i32,
    spin: usize,
) {
    update(|session| {
        let placement = from_numbers(piece, facing, x, y, spin)?.placement().map_err(refuse)?;
        if let Some(asked) = session.requests().into_iter().flatten().find(|it| it.ticket == ticket)
        {
            session.answer(ticket, placement, &asked.position.keys(placement).unwrap_or_default());
        }
        Ok(())
    });
}

/// Changes the session, and then sends all that it takes to draw it. While it wants a search,
/// there is a `ticket`.
fn update(change: impl FnOnce(&mut Session) -> Result<(), Refused>) {
    answer(|| {
        let mut session = SESSION.borrow_mut();
        let session = session.as_mut().ok_or_else(|| refuse("no game has started"))?;
        change(session)?;
        let rules = session.wells().next().map(|well| &well.player().position().rules);
        record! {
            person: session.person().map(sight),
            bot: session.bot().map(sight),
            rules: Rules::NAMED.iter().find(|it| Some(it.1) == rules).map(|it| it.0),
            ticket: session.request().map(|request| request.ticket),
            paused: session.is_paused(),
            hints: session.gives_hints(),
            level: session.level(),
            points: session.score().map(|score| score.points),
            over: session.is_over(),
        }
        .put();
        Ok(())
    });
}

/// Sends each lock as it happens.
fn tell(event: Event) {
    let Event::Locked { bot, turn } = event else { return };
    let Lock { placement, lines, back_to_back, combo, perfect_clear, attack, surge, .. } =
        turn.lock;
    record! {
        bot: bot,
        piece: Text(placement.piece()),
        lines: lines,
        spin: spin(placement),
        backToBack: back_to_back,
        combo: combo,
        perfect: perfect_clear,
        attack: attack,
        surge: surge,
    }
    .put();
}

fn placed(placement: Placement) -> impl Value {
    record! { piece: Text(placement.piece()), cells: List(placement.cells()) }
}

fn sight(well: &Well) -> impl Value {
    let letter = |x, y| match well.tile(x, y) {
        Some(Tile::Piece(piece)) => piece.letter(),
        Some(Tile::Garbage) => '#',
        None => '.',
    };
    let squares = (0..SHOWN_ROWS).flat_map(|y| (0..Board::WIDTH).map(move |x| (x, y)));
    let tiles: heapless::String<{ (SHOWN_ROWS * Board::WIDTH) as usize }> =
        squares.map(|(x, y)| letter(x, y)).collect();
    let (totals, (cleared, _)) = (well.player().totals(), well.clearing().unwrap_or_default());
    record! {
        tiles: Text(tiles),
        cleared: List((0..Board::HEIGHT).filter(move |y| cleared >> y & 1 != 0)),
        active: well.shown().map(|it| record! { piece: Text(it.piece()), cells: List(it.cells()) }),
        ghost: well.ghost().map(placed),
        target: well.target().map(placed),
        lost: well.player().top_out().is_some(),
        previews: List(well.previews().iter().take(Player::PREVIEWS).map(Text)),
        hold: well.player().position().hold.map(Text),
        deduced: well.deduced().map(Text),
        incoming: well.incoming(),
        pieces: totals.pieces,
        lines: totals.lines,
        attack: totals.attack,
    }
}
