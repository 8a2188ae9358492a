//! A solo game of the stacker's bot, a move at a time.

use core::array;

use pocketply_core::stacker::{
    Board, Bot, Facing, Falling, FixedStorage, Key, Lock, Paint, Piece, Placement, Plan, Player,
    Position, Preset, Queue, Spin, Tile,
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
static GAME: Global<Option<Solo>> = Global::new(None);

struct Solo {
    player: Player,
    bot: Bot,
    paint: Paint,
}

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

/// Starts a game.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_start(seed: u32) {
    let (player, mut bot) = (Player::new(seed.into()), Bot::default());
    bot.settings.whole_line = true;
    bot.bag.start_game(player.position());
    bot.bag.observe(player.position(), false);
    *GAME.borrow_mut() = Some(Solo { paint: Paint::new(&player.position().board), player, bot });
}

/// Adds `garbage` rows to those on their way, then searches with the preset that the request names.
/// Plays the move, and sends all that it takes to show it.
#[unsafe(no_mangle)]
pub extern "C" fn stacker_move(garbage: u32) {
    answer(|| {
        let preset =
            request::lines(|[name]| request::named("preset", Preset::ALL, Preset::name, name))?;
        let mut game = GAME.borrow_mut();
        let game = game.as_mut().ok_or_else(|| refuse("no game has started"))?;
        game.player.receive(garbage);
        let start = host::now();
        let plan = game.search(preset);
        game.play(&plan, host::now() - start)
    });
}

impl Solo {
    fn search(&self, preset: Preset) -> Plan {
        let (mut large, mut small) = (STORAGE.borrow_mut(), HANDHELD_STORAGE.borrow_mut());
        let storage = if preset == Preset::Handheld { small.storage() } else { large.storage() };
        self.bot.decide(self.player.position(), storage, preset.budget())
    }

    fn play(&mut self, plan: &Plan, millis: f64) -> Result<(), Refused> {
        let before = self.player.position().clone();
        let placement = plan.best().ok_or_else(|| refuse("the game is over"))?;
        let keys = before.keys(placement).ok_or_else(|| refuse("the move cannot be reached"))?;
        let planning = self.view(self.bot.bag.deduced());
        let held = keys.contains(&Key::Hold).then(|| {
            self.player.hold();
            // The first hold deals a piece, which is the one that was deduced.
            self.view(self.bot.bag.deduced().filter(|_| before.hold.is_some()))
        });
        let turn = self.player.play(placement).map_err(refuse)?;
        self.paint.follow(&turn.lock, turn.risen, &self.player.position().board);
        self.bot.bag.observe(self.player.position(), true);

        record! {
            before: planning,
            line: line(&before.board, plan),
            nodes: plan.nodes,
            millis: millis,
            held: held,
            route: route(&before.board, placement, &keys),
            lock: lock(&turn.lock),
            after: self.view(self.bot.bag.deduced()),
            lost: turn.top_out.is_some(),
        }
        .put();
        Ok(())
    }

    fn view(&self, deduced: Option<Piece>) -> impl Value + use<> {
        let (position, totals) = (self.player.position(), self.player.totals());
        let letter = |x, y| match self.paint.tile(x, y) {
            Some(Tile::Piece(piece)) => piece.letter(),
            Some(Tile::Garbage) => '#',
            None => '.',
        };
        let squares = (0..SHOWN_ROWS).flat_map(|y| (0..Board::WIDTH).map(move |x| (x, y)));
        let tiles: heapless::String<{ (SHOWN_ROWS * Board::WIDTH) as usize }> =
            squares.map(|(x, y)| letter(x, y)).collect();
        let active =
            position.queue.first().and_then(|&piece| Falling::spawn(&position.board, piece));
        record! {
            tiles: Text(tiles),
            queue: Text(position.queue),
            active: active.map(|piece| List(piece.cells())),
            hold: position.hold.map(Text),
            deduced: deduced.map(Text),
            incoming: position.incoming,
            pieces: totals.pieces,
            lines: totals.lines,
            attack: totals.attack,
        }
    }
}

/// The piece's cells at its spawn and after each step.
fn route(board: &Board, placement: Placement, keys: &[Key]) -> impl Value {
    let mut steps = keys.iter().filter_map(|key| match key {
        Key::Step(step) => Some(*step),
        _ => None,
    });
    let spawn = Falling::spawn(board, placement.piece());
    let stops = core::iter::successors(spawn, move |piece| piece.step(board, steps.next()?));
    List(stops.map(|piece| List(piece.cells())))
}

fn spin(placement: Placement) -> Option<&'static str> {
    match placement.spin() {
        Spin::None => None,
        Spin::Mini => Some("mini"),
        Spin::Full => Some("full"),
    }
}

fn lock(lock: &Lock) -> impl Value {
    record! {
        piece: Text(lock.placement.piece()),
        cells: List(lock.placement.cells()),
        spin: spin(lock.placement),
        rows: List((0..Board::HEIGHT).filter(|y| lock.cleared_rows >> y & 1 != 0)),
        backToBack: lock.back_to_back,
        combo: lock.combo,
        perfect: lock.perfect_clear,
        attack: lock.attack,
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
