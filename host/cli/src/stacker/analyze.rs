//! `pocketply stacker analyze`: the bot's plan for one position.

use pocketply_core::stacker::rules::{Lock, PieceSet};
use pocketply_core::stacker::{Board, Piece, Plan, Position, Queue};
use serde_json::json;

use super::engine::{EngineArgs, Thought};
use super::fumen;
use super::notation::{self, BoardArgs};
use super::picture::{self, Frame};
use super::tbp::Move;
use crate::kit::error::{Error, Result, bail};
use crate::kit::output::{Table, grouped, json_line, outln};
use crate::kit::units;

/// Show the move that the bot would play, and the line it plans
///
/// A fumen with a quiz comment, such as `#Q=[T](S)ZLO`, brings its own hold and queue.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker analyze --board='####.#####/###...####/####......' --queue TIOLJS
  pocketply stacker analyze --board v115@9gF8DeF8DeF8DeF8NeAgH --queue LJOI --hold T --time 1s")]
pub(crate) struct Args {
    #[command(flatten)]
    board: BoardArgs,
    /// The active piece, then the previews, such as TIOLJS
    #[arg(long, value_name = "PIECES")]
    queue: Option<Queue>,
    /// The held piece
    #[arg(long, value_name = "PIECE", value_parser = notation::piece)]
    hold: Option<Piece>,
    /// The pieces left in the bag after the queue; if there is one, the search places it too
    #[arg(long, value_name = "PIECES", value_parser = notation::piece_set)]
    bag: Option<PieceSet>,
    /// How many of the latest placements in a row cleared
    #[arg(long, value_name = "N", default_value = "0", value_parser = units::count_in::<u32>(0, 10_000))]
    combo: u32,
    /// The latest clear had four rows or a spin
    #[arg(long, visible_alias = "b2b")]
    back_to_back: bool,
    /// Rows of garbage that are waiting to rise
    #[arg(long, value_name = "ROWS", default_value = "0", value_parser = units::count_in::<u32>(0, 10_000))]
    incoming: u32,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineArgs,
}

/// One placement of a plan.
struct Stage {
    before: Board,
    lock: Lock,
}

/// Plays the plan's line under the full rules.
fn stages(position: &Position, plan: &Plan) -> Result<Vec<Stage>> {
    let (mut position, mut deduced) = (position.clone(), plan.deduced);
    let stage = |&placement| {
        deduced = deduced.and_then(|piece| position.queue.push(piece).err());
        // The last piece known can only come out of the hold, for whichever piece is dealt then.
        let from_hold = position.queue.is_empty();
        if from_hold {
            position.queue = Queue::from_slice(position.hold.take().as_slice()).unwrap_or_default();
        }
        let before = position.board;
        let mut lock = (position.play(placement))
            .map_err(|cause| Error::check(format_args!("the planned line is illegal: {cause}")))?;
        lock.used_hold |= from_hold;
        Ok(Stage { before, lock })
    };
    // The look-ahead does not see the highest rows, which may come down into a later step's way.
    let mut steps = plan.line().iter().map(stage);
    let first = steps.next().transpose()?;
    Ok(first.into_iter().chain(steps.map_while(Result::ok)).collect())
}

impl Args {
    pub(super) fn run(self) -> Result {
        let position = self.position()?;
        let mut engine = self.engine.engine()?;
        engine.bot.settings.whole_line = true;
        if let Some(remaining) = self.bag {
            engine.bot.bag.anchor(&position, remaining);
        }
        let thought = engine.think(&position, || false);
        let stages = stages(&position, &thought.plan)?;
        let mut shown = position.clone();
        // A full queue is longer than any line.
        let _ = thought.plan.deduced.map(|piece| shown.queue.push(piece));
        let fumen = fumen::encode(&shown, &thought.plan.line()[..stages.len()]);
        if self.json {
            json_line(&to_json(&position, &thought, &stages, fumen))
        } else {
            print(&position, &thought, &stages, fumen)
        }
    }

    fn position(&self) -> Result<Position> {
        let mut position = self.board.read()?;
        position.queue = self.queue.unwrap_or(position.queue);
        position.hold = self.hold.or(position.hold);
        position.combo = self.combo;
        position.back_to_back = self.back_to_back;
        position.incoming = self.incoming;
        if position.queue.is_empty() {
            bail!(
                "there is no piece to place; add the active piece and previews, as in --queue TIOLJS"
            );
        }
        Ok(position)
    }
}

fn to_json(
    position: &Position,
    thought: &Thought,
    stages: &[Stage],
    fumen: Option<String>,
) -> serde_json::Value {
    let plan = &thought.plan;
    let keys = plan.best().and_then(|best| position.keys(best)).unwrap_or_default();
    let line = stages.iter().map(|Stage { lock, .. }| {
        json!({
            "piece": lock.placement.piece().letter(),
            "placement": lock.placement.to_string(),
            "move": Move::from(lock.placement),
            "hold": lock.used_hold,
            "lines": lock.lines,
            "attack": lock.attack,
        })
    });
    json!({
        "board": position.board.to_string(),
        "queue": position.queue.to_string(),
        "hold": position.hold.map(Piece::letter),
        "deduced": plan.deduced.map(Piece::letter),
        "placement": plan.best().map(|best| best.to_string()),
        "keys": keys.iter().copied().map(picture::key_name).collect::<Vec<_>>(),
        "line": line.collect::<Vec<_>>(),
        "status": plan.best().filter(|best| !best.locks_out()).map(|_| plan.status),
        "depth": plan.depth(),
        "horizon": plan.horizon,
        "nodes": thought.nodes(),
        "fumen": fumen,
    })
}

fn print(
    position: &Position,
    thought: &Thought,
    stages: &[Stage],
    fumen: Option<String>,
) -> Result {
    let plan = &thought.plan;
    let deduced = plan.deduced.map(|piece| format!(", then {piece} (deduced)")).unwrap_or_default();
    let hold = position.hold.map_or("empty".into(), |piece| piece.to_string());
    outln!("queue {}{deduced}; hold {hold}\n", position.queue)?;
    let Some(best) = plan.best() else {
        picture::print(&[Frame { title: "board".into(), board: position.board, placement: None }])?;
        return outln!("no move: no piece can spawn");
    };

    let mut table = Table::new(&[">move", "piece", "placement", ">attack", "clear"]);
    let mut frames = Vec::new();
    for (number, &Stage { before, lock }) in (1..).zip(stages) {
        let piece =
            format!("{}{}", lock.placement.piece(), if lock.used_hold { " (hold)" } else { "" });
        let title = format!("{number} {piece}");
        frames.push(Frame { title, board: before, placement: Some(lock.placement) });
        let (placement, attack) = (lock.placement.to_string(), lock.attack.to_string());
        table.row([number.to_string(), piece, placement, attack, picture::feat(&lock)]);
    }
    picture::print(&frames)?;
    table.print()?;
    let keys = picture::key_list(&position.keys(best).unwrap_or_default());
    outln!("\nplay    {} at {best}: {keys}", best.piece())?;
    let status = if best.locks_out() {
        "every move locks out".into()
    } else {
        format!("status {}", plan.status)
    };
    let (depth, nodes) = (plan.depth(), grouped(thought.nodes()));
    outln!(
        "search  {status}, depth {depth} of {}, {nodes} nodes in {:.1?}",
        plan.horizon,
        thought.time
    )?;
    fumen.map_or(Ok(()), |fumen| outln!("fumen   {fumen}"))
}
