//! A session of the stacker. The page holds it, and a worker searches for it.

use core::array;
use core::time::Duration;

use pocketply_core::stacker::movegen::Key;
use pocketply_core::stacker::rules::{Facing, Lock, Spin, Step};
use pocketply_core::stacker::session::{Event, Input, Tile, Well};
use pocketply_core::stacker::{
    Board, Bot, FixedStorage, Piece, Placement, Plan, Player, Position, Preset, Queue, Rules,
    Session,
};

use crate::global::Global;
use crate::reply::{List, Refused, Text, Value, answer, record, refuse};
use crate::{host, request};

/// The visible rows, and those in which a piece spawns.
const SHOWN_ROWS: i32 = Board::VISIBLE_HEIGHT + 2;

static STORAGE: Global<FixedStorage<{ Preset::Desktop.width() }>> =
    Global::new(FixedStorage::new());
static HANDHELD_STORAGE: Global<FixedStorage<{ Preset::Handheld.width() }>> =
    Global::new(FixedStorage::new());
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
    answer(|| {
        let (_, &rules) =
            request::lines(|[name]| request::named("rule set", &Rules::NAMED, |it| it.0, name))?;
        let player = |plays| (plays != 0).then(|| Player::under(rules, seed.into()));
        *SESSION.borrow_mut() = Some(Session::new(player(person), player(bot)));
        Ok(())
    });
}

/// Gives the session the input that the request names. `value` is its flag, rows or milliseconds;
/// for a key it is 0 to tap, 1 to hold down and 2 to let go.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_press(value: u32) {
    let key = [Input::Tap, Input::KeyDown, Input::KeyUp][value.min(2) as usize];
    let input = |[name]: [&str; 1]| {
        Ok(match name {
            "left" => key(Key::Step(Step::Left)),
            "right" => key(Key::Step(Step::Right)),
            "down" => key(Key::Step(Step::Down)),
            "clockwise" => key(Key::Step(Step::Clockwise)),
            "anticlockwise" => key(Key::Step(Step::Anticlockwise)),
            "half-turn" => key(Key::Step(Step::HalfTurn)),
            "hold" => key(Key::Hold),
            "drop" => key(Key::HardDrop),
            "pause" => Input::Pause(value != 0),
            "one-move" => Input::OneMove,
            "hints" => Input::Hints(value != 0),
            "garbage" => Input::Garbage(value),
            "pace" => Input::Pace(Duration::from_millis(value.into())),
            _ => return Err(refuse(format_args!("no input is called \"{name}\""))),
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

/// Searches for what a session asks, and sends the plan and the numbers for [`stacker_answer`]. The
/// request is a preset, and the bytes of `asking` joined by commas.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_decide() {
    answer(|| {
        let (preset, session) = request::lines(|[name, saved]| {
            let bytes =
                saved.split(',').map_while(|byte| byte.parse().ok()).take(Session::MAX_SAVED);
            let session =
                Session::restore(&bytes.collect::<heapless::Vec<u8, { Session::MAX_SAVED }>>());
            Ok((
                request::named("preset", Preset::ALL, Preset::name, name)?,
                session.map_err(refuse)?,
            ))
        })?;
        let asked = session.request().ok_or_else(|| refuse("no search is wanted"))?;
        let mut bot = Bot::under(&asked.position.rules);
        (bot.bag, bot.settings.whole_line, bot.settings.sees_garbage) = (asked.bag, true, true);
        let (mut large, mut small) = (STORAGE.borrow_mut(), HANDHELD_STORAGE.borrow_mut());
        let storage = if preset == Preset::Handheld { small.storage() } else { large.storage() };
        let start = host::now();
        let plan = bot.decide(&asked.position, storage, preset.budget());
        let best = plan.best().ok_or_else(|| refuse("the game is over"))?;
        let (piece, facing, spin) = (best.piece() as u32, best.facing() as u32, best.spin() as u32);
        record! {
            millis: host::now() - start,
            nodes: plan.nodes,
            line: line(&asked.position.board, &plan),
            answer: List([asked.ticket, piece, facing, best.x() as u32, best.y() as u32, spin]),
        }
        .put();
        Ok(())
    });
}

/// Gives the session the move that [`stacker_decide`] found.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_answer(
    ticket: u32,
    piece: usize,
    facing: usize,
    x: i32,
    y: i32,
    spin: usize,
) {
    let placement = || {
        Placement::new(
            *Piece::ALL.get(piece)?,
            *Facing::ALL.get(facing)?,
            x,
            y,
            *Spin::ALL.get(spin)?,
        )
    };
    update(|session| {
        let placement = placement().ok_or_else(|| refuse("that is no placement"))?;
        if let Some(asked) = session.requests().into_iter().flatten().find(|it| it.ticket == ticket)
        {
            session.answer(ticket, placement, &asked.position.keys(placement).unwrap_or_default());
        }
        Ok(())
    });
}

/// Changes the session, and then sends all that it takes to draw it. While it wants a search,
/// `asking` is its saved bytes.
fn update(change: impl FnOnce(&mut Session) -> Result<(), Refused>) {
    answer(|| {
        let mut session = SESSION.borrow_mut();
        let session = session.as_mut().ok_or_else(|| refuse("no game has started"))?;
        change(session)?;
        record! {
            person: session.person().map(sight),
            bot: session.bot().map(sight),
            asking: session.request().map(|_| List(session.save())),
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
        previews: List(well.previews().iter().map(Text)),
        hold: well.player().position().hold.map(Text),
        deduced: well.deduced().map(Text),
        incoming: well.incoming(),
        pieces: totals.pieces,
        lines: totals.lines,
        attack: totals.attack,
    }
}

fn spin(placement: Placement) -> Option<&'static str> {
    match placement.spin() {
        Spin::None => None,
        Spin::Mini => Some("mini"),
        Spin::Full => Some("full"),
    }
}

/// The planned placements, each moved up past the rows that those before it clear, so that all can
/// be drawn on `board`.
fn line(board: &Board, plan: &Plan) -> impl Value {
    let mut position = Position::new(*board, Queue::EMPTY);
    // Where each row of `position` is on `board`.
    let mut rows: [i32; Board::HEIGHT as usize] = array::from_fn(|y| y as i32);
    List(plan.line().iter().map_while(move |&placement| {
        position.queue = Queue::from_slice(&[placement.piece()])?;
        let lock = position.follow(placement).ok()?;
        let cells = placement.cells().map(|(x, y)| (x, rows[y as usize]));
        for y in (0..rows.len()).rev().filter(|y| lock.cleared_rows >> y & 1 != 0) {
            rows.copy_within(y + 1.., y);
        }
        Some(record! {
            piece: Text(placement.piece()),
            cells: List(cells),
            spin: spin(placement),
            lines: lock.lines,
        })
    }))
}
