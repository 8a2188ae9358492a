//! The trainer's whole state in one file: a line of JSON, the learner's numbers, and a SHA-256.

use pocketply_core::drop7::Rise;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::games::Game;
use super::learner::Learner;
use super::recipe::{Named, Recipe};
use super::session::{Progress, Session};
use crate::kit::error::{Context, Result, bail};
use crate::kit::files::CHECKPOINT_FORMAT;
use crate::kit::output::grouped;

/// Version 1 had only Hardcore and one horizon, which the defaults of missing members stand for.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Name {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    name: Name,
    recipe: Recipe,
    steps: u64,
    progress: Progress,
    games: Vec<SavedGame>,
    /// The stored row of each selectable one, if rows are shared.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stored: Option<Vec<u16>>,
    /// The checksum of the model saved before, which is still there if a kill comes between the two
    /// files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    earlier_model: Option<u32>,
}

/// A board, its rise, its mode and its level.
#[derive(Serialize, Deserialize)]
struct SavedGame(String, u8, #[serde(default)] Named, #[serde(default)] u32);

pub(super) fn encode(session: &Session, earlier_model: Option<u32>) -> Result<Vec<u8>> {
    let header = Header {
        name: Name { format: CHECKPOINT_FORMAT.into(), version: VERSION },
        recipe: session.recipe.clone(),
        steps: session.steps,
        progress: session.progress.clone(),
        games: session
            .games
            .iter()
            .map(|(board, rise)| {
                SavedGame(board.to_string(), rise.moves(), Named(rise.mode()), rise.level().into())
            })
            .collect(),
        stored: session.recipe.rows.map(|_| session.learner.stored.clone()),
        earlier_model,
    };
    let mut bytes = serde_json::to_vec(&header).context("cannot write JSON")?;
    bytes.push(b'\n');
    bytes.extend(session.learner.state.iter().flatten().flat_map(|number| number.to_le_bytes()));
    bytes.extend(Sha256::digest(&bytes));
    Ok(bytes)
}

/// The saved session, if going on from it gives what a fresh run of `recipe` and `steps` would, and
/// the checksum of the model saved before it. It keeps its own horizon unless one is given.
pub(super) fn decode(
    bytes: &[u8],
    recipe: &Recipe,
    is_horizon_given: bool,
    steps: u64,
) -> Result<(Session, Option<u32>)> {
    let line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    match serde_json::from_slice::<Name>(line) {
        Ok(Name { format, version: 1..=VERSION }) if format == CHECKPOINT_FORMAT => {}
        Ok(Name { format, version }) if format == CHECKPOINT_FORMAT => {
            bail!("a checkpoint of version {version}, and this release reads up to {VERSION}")
        }
        _ => bail!("not a training checkpoint"),
    }
    let intact =
        bytes.split_last_chunk::<32>().filter(|(body, sum)| Sha256::digest(body)[..] == sum[..]);
    let Some(numbers) = intact.and_then(|(body, _)| body.get(line.len() + 1..)) else {
        bail!("a damaged checkpoint: its checksum does not match")
    };
    let header: Header = serde_json::from_slice(line).context("a damaged checkpoint")?;
    let horizon = if is_horizon_given { recipe.horizon } else { header.recipe.horizon };
    let recipe = &Recipe { horizon, ..recipe.clone() };
    if header.recipe != *recipe {
        bail!("made with {}", header.recipe);
    }
    // The step only starts to fall half-way, so until then the length has changed nothing.
    if header.steps != steps && header.progress.step > header.steps.min(steps) / 2 {
        let moves = grouped(header.steps.saturating_mul(recipe.batch));
        bail!("made with --moves {moves}, which can change only in the first half of both runs");
    }
    let shape = recipe.shape();
    let game = |SavedGame(board, rise, Named(mode), level): &SavedGame| {
        Some((board.parse().ok()?, Rise::in_level(*mode, (*level).max(1), *rise)?))
    };
    let games: Vec<Game> = header.games.iter().filter_map(game).collect();
    let Header { progress, earlier_model, stored, .. } = header;
    let stored = stored.unwrap_or_else(|| (0..shape.selectable_rows() as u16).collect());
    let count = Learner::parameters(shape);
    let is_stored = |&row: &u16| usize::from(row) < shape.stored_rows();
    let has_rows = stored.len() == shape.selectable_rows() && stored.iter().all(is_stored);
    if games.len() as u64 != recipe.batch || numbers.len() != 3 * 4 * count || !has_rows {
        bail!("a damaged checkpoint: its parts have the wrong sizes");
    }
    let mut numbers = numbers.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
    let state = [(); 3].map(|()| numbers.by_ref().take(count).collect());
    let (recipe, learner) = (recipe.clone(), Learner::from_state(shape, state, stored));
    Ok((Session { recipe, steps, progress, games, learner, lessons: Vec::new() }, earlier_model))
}
