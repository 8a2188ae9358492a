//! The files of the page.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use pocketply_core::gate::{self, Report, Scale, Workspace};
use serde_json::{Map, Value, json};

use crate::cross::WASM;
use crate::process::Run;
use crate::project;

/// The page loads the first at once, and another only for the rules or the engine that needs it.
const MODELS: [&str; 4] = ["handheld", "tiny-normal", "desktop", "desktop-normal"];

fn model_path(name: &str) -> String {
    format!("models/drop7-{name}.model")
}

/// Builds the wasm module, and says where it is.
pub fn module() -> Result<PathBuf> {
    WASM.cargo(&project::path("host/web"), "build --locked")?.run()?;
    Ok(WASM.output("pocketply_web.wasm"))
}

/// The page as it has been written to its folder.
pub struct Site {
    pub(super) folder: PathBuf,
    /// The size of each file, by its path in a URL.
    pub(super) sizes: BTreeMap<String, u64>,
}

impl Site {
    /// Writes the page to `target/web`, in place of what was there.
    pub fn build() -> Result<Self> {
        let module = project::read(&module()?)?;
        let mut site = Self { folder: project::target().join("web"), sizes: BTreeMap::new() };
        project::empty_folder(&site.folder)?;
        // Packed here, because many static hosts compress nothing.
        let mut packed = GzEncoder::new(Vec::new(), Compression::default());
        packed.write_all(&module)?;
        site.add("pocketply.wasm.gz", &packed.finish()?)?;
        site.add_folder("", &project::path("host/web/page"))?;
        site.add_folder("js/", &project::path("host/web/js"))?;
        let mut models = Map::new();
        for name in MODELS {
            let path = model_path(name);
            let model = project::read(&project::path("core").join(&path))?;
            site.add(&path, &model)?;
            models.insert(name.into(), json!({ "path": path, "bytes": model.len() }));
        }
        let build = json!({
            "format": "pocketply-web",
            "version": 1,
            "models": models,
            "signatures": native_signatures(),
        });
        site.add("build.json", format!("{build:#}\n").as_bytes())?;
        Ok(site)
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The size of all that a visit may load without being asked to.
    pub fn bytes(&self) -> u64 {
        let on_request = Vec::from_iter(MODELS[1..].iter().map(|name| model_path(name)));
        self.sizes.iter().filter(|(path, _)| !on_request.contains(path)).map(|(_, size)| size).sum()
    }

    /// The file at `path`, if it is one of the page's.
    pub fn file(&self, path: &str) -> Option<Vec<u8>> {
        self.sizes.contains_key(path).then(|| fs::read(self.folder.join(path)).ok())?
    }

    fn add(&mut self, path: &str, contents: &[u8]) -> Result<()> {
        self.sizes.insert(path.to_owned(), contents.len() as u64);
        project::write(&self.folder.join(path), contents)
    }

    fn add_folder(&mut self, prefix: &str, source: &Path) -> Result<()> {
        let cannot_list = || format!("cannot list {}", source.display());
        for entry in fs::read_dir(source).with_context(cannot_list)? {
            let entry = entry.with_context(cannot_list)?;
            let path = format!("{prefix}{}", entry.file_name().display());
            if entry.path().is_dir() {
                self.add_folder(&format!("{path}/"), &entry.path())?;
            } else {
                self.add(&path, &project::read(&entry.path())?)?;
            }
        }
        Ok(())
    }
}

/// What the gates add up to on this machine, for the page to compare with its visitor's.
fn native_signatures() -> Value {
    let mut workspace = Box::new(Workspace::new());
    let signature = |scale: Scale| {
        let reports = gate::all().map(|gate| gate.run(scale, &mut workspace));
        (scale.name(), reports.fold(Report::EMPTY, Report::merge).signature.to_string())
    };
    [Scale::SelfTest, Scale::Small].map(signature).into_iter().collect()
}
