//! The trainer's whole state in one file: a line of JSON, the learner's numbers, and a SHA-256.

use pocketply_core::drop7::Rise;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::learner::Learner;
use super::session::{Game, Progress, Recipe, Session};
use crate::kit::error::{Context, Result, bail};
use crate::kit::files::CHECKPOINT_FORMAT;
use crate::kit::output::grouped;

const VERSION: u32 = 1;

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
    /// Each game's board and rise.
    games: Vec<(String, u8)>,
    /// The checksum of the model saved before, which is still there if a kill comes between the two
    /// files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    earlier_model: Option<u32>,
}

pub(super) fn encode(session: &Session, earlier_model: Option<u32>) -> Result<Vec<u8>> {
    let header = Header {
        name: Name { format: CHECKPOINT_FORMAT.into(), version: VERSION },
        recipe: session.recipe,
        steps: session.steps,
        progress: session.progress.clone(),
        games: session
            .games
            .iter()
            .map(|(board, rise)| (board.to_string(), rise.moves()))
            .collect(),
        earlier_model,
    };
    let mut bytes = serde_json::to_vec(&header).context("cannot write JSON")?;
    bytes.push(b'\n');
    bytes.extend(session.learner.state.iter().flatten().flat_map(|number| number.to_le_bytes()));
    bytes.extend(Sha256::digest(&bytes));
    Ok(bytes)
}

/// The saved session, if going on from it gives what a fresh run of `recipe` and `steps` would, and
/// the checksum of the model saved before it.
pub(super) fn decode(bytes: &[u8], recipe: &Recipe, steps: u64) -> Result<(Session, Option<u32>)> {
    let line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
    match serde_json::from_slice::<Name>(line) {
        Ok(Name { format, version: VERSION }) if format == CHECKPOINT_FORMAT => {}
        Ok(Name { format, version }) if format == CHECKPOINT_FORMAT => {
            bail!("a checkpoint of version {version}, and this release reads version {VERSION}")
        }
        _ => bail!("not a training checkpoint"),
    }
    let intact =
        bytes.split_last_chunk::<32>().filter(|(body, sum)| Sha256::digest(body)[..] == sum[..]);
    let Some(numbers) = intact.and_then(|(body, _)| body.get(line.len() + 1..)) else {
        bail!("a damaged checkpoint: its checksum does not match")
    };
    let header: Header = serde_json::from_slice(line).context("a damaged checkpoint")?;
    if header.recipe != *recipe {
        let Recipe { width, rate, seed, batch, from, teacher } = header.recipe;
        let named = |flag: &str, model: Option<u32>| {
            model.map_or(format!("no {flag}"), |model| format!("{flag} model {model:08x}"))
        };
        let (teacher, from) = (named("--teacher", teacher), named("--from", from));
        bail!(
            "made with --width {width} --rate {rate} --batch {batch} --seed {seed:08x}, {teacher} and {from}"
        );
    }
    // The step only starts to fall half-way, so until then the length has changed nothing.
    if header.steps != steps && header.progress.step > header.steps.min(steps) / 2 {
        let moves = grouped(header.steps.saturating_mul(recipe.batch));
        bail!("made with --moves {moves}, which can change only in the first half of both runs");
    }
    let game = |(board, rise): &(String, u8)| Some((board.parse().ok()?, Rise::new(*rise)?));
    let games: Vec<Game> = header.games.iter().filter_map(game).collect();
    let count = Learner::parameters(recipe.width);
    if games.len() as u64 != recipe.batch || numbers.len() != 3 * 4 * count {
        bail!("a damaged checkpoint: its parts have the wrong sizes");
    }
    let mut numbers = numbers.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
    let state = [(); 3].map(|()| numbers.by_ref().take(count).collect());
    let learner = Learner::from_state(recipe.width, state);
    let Header { progress, earlier_model, .. } = header;
    let session = Session { recipe: *recipe, steps, progress, games, learner, lessons: Vec::new() };
    Ok((session, earlier_model))
}
