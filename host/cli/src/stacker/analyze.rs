//! `pocketply stacker analyze`: the bot's plan for one position, and the other moves beside it.

use pocketply_core::stacker::rules::PieceSet;
use pocketply_core::stacker::{Piece, Placement, Plan, Position, Queue};
use serde_json::{Value, json};

use super::engine::{Engine, EngineArgs, Thought};
use super::fumen;
use super::line::{self, Cost, Stage};
use super::notation::{self, BoardArgs, Cells};
use super::picture::{self, Frame};
use super::rules::RuleArgs;
use crate::kit::error::{Context, Result, bail};
use crate::kit::output::{Table, grouped, json_line, outln};
use crate::kit::units;

/// Show the move that the bot would play, the line it plans and the next best moves
///
/// A fumen with a quiz comment, such as `#Q=[T](S)ZLO`, brings its own hold and queue. A move's cost
/// is how much less its best line is worth than that of the bot's move, in rows of attack.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker analyze --board='####.#####/###...####/####......' --queue TIOLJS
  pocketply stacker analyze --queue TIOLJS --move 0,1,2,11 --rules tetrio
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
    /// The back-to-back count that TETR.IO shows, for its surge; it implies --back-to-back
    #[arg(long, value_name = "N", default_value = "0", value_parser = units::count_in::<u32>(0, 10_000))]
    charge: u32,
    /// Rows of garbage that are waiting to rise
    #[arg(long, value_name = "ROWS", default_value = "0", value_parser = units::count_in::<u32>(0, 10_000))]
    incoming: u32,
    /// How many of the board's lowest rows are garbage, for TETR.IO's bonus [default: a fumen's grey rows]
    #[arg(long, value_name = "ROWS", value_parser = units::count_in::<u8>(0, 40))]
    garbage_rows: Option<u8>,
    /// Score this move too: its four cells, such as 0,1,2,11, and perhaps a spin, such as :f
    #[arg(long = "move", value_name = "CELLS", value_parser = Cells::parse)]
    named: Vec<Cells>,
    /// How many moves to rank, the best among them
    #[arg(long, value_name = "N", default_value = "4", value_parser = units::count_in::<usize>(1, Plan::MAX_MOVES as u64))]
    moves: usize,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

/// A first move beside the best.
struct Alternative {
    placement: Placement,
    cost: Cost,
    is_named: bool,
    line: Vec<Stage>,
}

struct Analysis {
    position: Position,
    thought: Thought,
    line: Vec<Stage>,
    /// The bot's move first, and then by cost.
    alternatives: Vec<Alternative>,
    fumen: Option<String>,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let position = self.position()?;
        let named: Result<Vec<_>> =
            self.named.iter().map(|cells| cells.among(&position).context("--move")).collect();
        let (named, mut engine) = (named?, self.engine.engine(&position.rules)?);
        (engine.bot.settings.whole_line, engine.bot.settings.ranks_moves) = (true, true);
        if let Some(remaining) = self.bag {
            engine.bot.bag.anchor(&position, remaining);
        }
        let thought = engine.think(&position, || false);
        let line = line::stages(&position, &thought.plan);
        let alternatives = self.alternatives(&mut engine, &position, &thought.plan, &named);
        let fumen = fumen::of_line(&position, thought.plan.deduced, &line);
        let analysis = Analysis { position, thought, line, alternatives, fumen };
        if self.json { json_line(&analysis.to_json()) } else { analysis.print() }
    }

    fn position(&self) -> Result<Position> {
        let mut position = self.board.read()?;
        position.queue = self.queue.unwrap_or(position.queue);
        position.hold = self.hold.or(position.hold);
        position.combo = self.combo;
        (position.back_to_back, position.charge) =
            (self.back_to_back || self.charge > 0, self.charge);
        position.incoming = self.incoming;
        position.garbage_rows = self.garbage_rows.unwrap_or(position.garbage_rows);
        position.rules = self.rules.read()?;
        if position.queue.is_empty() {
            bail!(
                "there is no piece to place; add the active piece and previews, as in --queue TIOLJS"
            );
        }
        Ok(position)
    }

    fn alternatives(
        &self,
        engine: &mut Engine,
        position: &Position,
        plan: &Plan,
        named: &[Placement],
    ) -> Vec<Alternative> {
        let mut moves = Vec::from_iter(plan.moves().take(self.moves));
        for &placement in named {
            moves.extend((!moves.contains(&placement)).then_some(placement));
        }
        let plans = Vec::from_iter(moves.iter().map(|&first| engine.judge(position, first, plan)));
        let mut alternatives =
            Vec::from_iter(moves.into_iter().zip(&plans).map(|(placement, judged)| {
                let (cost, line) =
                    (Cost::of(judged, &plans[0], engine), line::stages(position, judged));
                Alternative { placement, cost, is_named: named.contains(&placement), line }
            }));
        alternatives.sort_by(|a, b| a.cost.order(&b.cost));
        alternatives
    }
}

impl Analysis {
    fn keys(&self, placement: Option<Placement>) -> Vec<&'static str> {
        let keys = placement.and_then(|placement| self.position.keys(placement));
        keys.unwrap_or_default().iter().map(|key| key.name()).collect()
    }

    fn to_json(&self) -> Value {
        let Self { position, thought, line, alternatives, fumen } = self;
        let plan = &thought.plan;
        let alternatives = alternatives.iter().map(|other| {
            json!({
                "piece": other.placement.piece().letter(),
                "placement": other.placement.to_string(),
                "cost": other.cost.rows(),
                "named": other.is_named,
                "keys": self.keys(Some(other.placement)),
                "line": Vec::from_iter(other.line.iter().map(Stage::to_json)),
            })
        });
        json!({
            "board": position.board.to_string(),
            "queue": position.queue.to_string(),
            "hold": position.hold.map(Piece::letter),
            "deduced": plan.deduced.map(Piece::letter),
            "placement": plan.best().map(|best| best.to_string()),
            "keys": self.keys(plan.best()),
            "line": Vec::from_iter(line.iter().map(Stage::to_json)),
            "alternatives": Vec::from_iter(alternatives),
            "status": plan.best().filter(|best| !best.locks_out()).map(|_| plan.status),
            "depth": plan.depth(),
            "horizon": plan.horizon,
            "nodes": thought.nodes(),
            "fumen": fumen,
        })
    }

    fn print(&self) -> Result {
        let Self { position, thought, line, fumen, .. } = self;
        let plan = &thought.plan;
        let deduced =
            plan.deduced.map(|piece| format!(", then {piece} (deduced)")).unwrap_or_default();
        let hold = position.hold.map_or("empty".into(), |piece| piece.to_string());
        outln!("queue {}{deduced}; hold {hold}\n", position.queue)?;
        let Some(best) = plan.best() else {
            picture::print(&[Frame::of("board", position.board)])?;
            return outln!("no move: no piece can spawn");
        };

        let mut table = Table::new(&[">move", "piece", "placement", ">attack", "clear"]);
        let mut frames = Vec::new();
        for (number, stage @ Stage { lock, .. }) in (1..).zip(line) {
            frames.push(stage.frame(format!("{number} {}", stage.piece())));
            let (placement, attack) = (lock.placement.to_string(), lock.attack.to_string());
            table.row([number.to_string(), stage.piece(), placement, attack, picture::feat(lock)]);
        }
        picture::print(&frames)?;
        table.print()?;
        self.print_alternatives()?;

        let keys = picture::key_list(&position.keys(best).unwrap_or_default());
        outln!("\nplay    {} at {best}: {keys}", best.piece())?;
        let status = match best.locks_out() {
            true if position.rules.lock_out => "every move locks out".into(),
            true => "no safer move reaches the visible rows".into(),
            false => format!("status {}", plan.status),
        };
        let (depth, nodes) = (plan.depth(), grouped(thought.nodes()));
        outln!(
            "search  {status}, depth {depth} of {}, {nodes} nodes in {:.1?}",
            plan.horizon,
            thought.time
        )?;
        fumen.as_ref().map_or(Ok(()), |fumen| outln!("fumen   {fumen}"))
    }

    fn print_alternatives(&self) -> Result {
        if self.alternatives.len() < 2 && self.alternatives.iter().all(|only| !only.is_named) {
            return Ok(());
        }
        let mut table = Table::new(&[">rank", "piece", "placement", ">cost", "keys"]);
        let mut frames = Vec::new();
        for (rank, Alternative { placement, cost, is_named, line }) in (1..).zip(&self.alternatives)
        {
            let rank = if *is_named { "yours".into() } else { rank.to_string() };
            let title = if *is_named { rank.clone() } else { format!("rank {rank}") };
            frames.extend(line.first().map(|stage| stage.frame(title)));
            let keys = picture::key_list(&self.position.keys(*placement).unwrap_or_default());
            table.row([
                rank,
                placement.piece().to_string(),
                placement.to_string(),
                cost.to_string(),
                keys,
            ]);
        }
        outln!()?;
        picture::print(&frames)?;
        table.print()
    }
}
