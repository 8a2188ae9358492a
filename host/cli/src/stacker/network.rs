//! Which network a bot asks, and its file.

use std::path::{Path, PathBuf};

use aligned_vec::{AVec, ConstAlign};
use pocketply_core::stacker::{Network, Rules};
use serde::{Deserialize, Serialize};

use crate::kit::error::{Context, Result, bail};
use crate::kit::input;

pub(super) fn read(path: &Path) -> Result<Network<'static>> {
    // A file that is a little long gets a more telling error from the parser.
    let bytes = input::read_bytes(path, 8 * Network::FILE_BYTES as u64)?;
    let bytes = AVec::<u8, ConstAlign<64>>::from_slice(64, &bytes);
    Network::parse(Box::leak(Box::new(bytes))).context(input::name(path))
}

/// The value of `--network`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Wish {
    On,
    Off,
    File(PathBuf),
}

impl From<&str> for Wish {
    fn from(text: &str) -> Self {
        match text {
            "on" => Self::On,
            "off" => Self::Off,
            path => Self::File(path.into()),
        }
    }
}

/// A network as a run file records it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Chosen {
    checksum: String,
    /// `None` for the shipped one.
    file: Option<PathBuf>,
    /// `None` when this was read from a run file.
    #[serde(skip)]
    network: Option<Network<'static>>,
}

fn checksum(network: &Network<'_>) -> String {
    format!("{:08x}", network.checksum())
}

impl Chosen {
    /// With no `wish`, it is the shipped one, if that suits `rules`.
    pub(super) fn of(wish: Option<&Wish>, rules: &Rules) -> Result<Option<Self>> {
        let (network, file) = match (wish, Network::under(rules)) {
            (Some(Wish::File(path)), _) => (read(path)?, Some(path.clone())),
            (Some(Wish::Off), _) | (None, None) => return Ok(None),
            (_, Some(shipped)) => (shipped, None),
            (Some(Wish::On), None) => {
                bail!("no network ships for these rules; make one with `pocketply stacker train`")
            }
        };
        Ok(Some(Self { checksum: checksum(&network), file, network: Some(network) }))
    }

    pub(super) fn network(&self) -> Result<Network<'static>> {
        let found = match (self.network, &self.file) {
            (Some(network), _) => return Ok(network),
            (None, Some(path)) => read(path)?,
            (None, None) => Network::guideline(),
        };
        if checksum(&found) != self.checksum {
            bail!("the network has changed: this run's was {}", self.checksum);
        }
        Ok(found)
    }
}
