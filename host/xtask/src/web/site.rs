//! The files of the page.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use pocketply_core::gate::{self, Report, Scale, Workspace};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::cross::WASM;
use crate::process::Run;
use crate::project;

/// When a visit loads a file.
#[derive(Clone, Copy, PartialEq)]
enum Loading {
    AtOnce,
    /// When it is wanted, and in the background for use offline.
    Later,
    /// Only for the engine that needs it.
    OnRequest,
}

const MODELS: [(&str, &str, Loading); 5] = [
    ("handheld", "models/drop7-handheld.model", Loading::AtOnce),
    ("tiny-normal", "models/drop7-tiny-normal.model", Loading::Later),
    ("stacker", "models/stacker-guideline.network", Loading::Later),
    ("desktop", "models/drop7-desktop.model", Loading::OnRequest),
    ("desktop-normal", "models/drop7-desktop-normal.model", Loading::OnRequest),
];

const SERVICE_WORKER: &str = "service-worker.js";

fn loading(path: &str) -> Loading {
    MODELS.iter().find(|model| model.1 == path).map_or(Loading::AtOnce, |model| model.2)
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
        for (name, path, _) in MODELS {
            let model = project::read(&project::path("core").join(path))?;
            site.add(path, &model)?;
            models.insert(name.into(), json!({ "path": path, "bytes": model.len() }));
        }
        let build = json!({
            "format": "pocketply-web",
            "version": 1,
            "release": env!("CARGO_PKG_VERSION"),
            "models": models,
            "signatures": native_signatures(),
        });
        site.add("build.json", format!("{build:#}\n").as_bytes())?;
        site.list_files_for_offline()?;
        Ok(site)
    }

    fn list_files_for_offline(&mut self) -> Result<()> {
        const BLANK: &str = "const FILES = {};";
        let mut files = Map::new();
        for path in self.sizes.keys().filter(|path| *path != SERVICE_WORKER) {
            let bytes = project::read(&self.folder.join(path))?;
            let mut digests = vec![Sha256::digest(&bytes)];
            // Some hosts have the browser unpack the module on the way.
            if path.ends_with(".gz") {
                let mut unpacked = Vec::new();
                GzDecoder::new(&*bytes).read_to_end(&mut unpacked)?;
                digests.push(Sha256::digest(unpacked));
            }
            let integrity = Vec::from_iter(
                digests.iter().map(|it| format!("sha256-{}", BASE64_STANDARD.encode(it))),
            );
            let is_large = loading(path) == Loading::OnRequest;
            files.insert(
                path.clone(),
                json!({ "integrity": integrity.join(" "), "isLarge": is_large }),
            );
        }
        let source = fs::read_to_string(self.folder.join(SERVICE_WORKER))?;
        ensure!(source.contains(BLANK), "{SERVICE_WORKER} has no `{BLANK}` to fill in");
        let filled = source.replace(BLANK, &format!("const FILES = {:#};", Value::from(files)));
        self.add(SERVICE_WORKER, filled.as_bytes())
    }

    /// Where it is.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The size of all that a visit may load before its first hint.
    pub fn bytes(&self) -> u64 {
        self.sizes
            .iter()
            .filter(|(path, _)| loading(path) == Loading::AtOnce)
            .map(|(_, size)| size)
            .sum()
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
