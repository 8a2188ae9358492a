//! Chromium, for the page's tests.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::{debian, folder, provide};
use crate::project;

/// Names a browser, by its path or as a program on the `PATH`.
const SETTING: &str = "POCKETPLY_CHROMIUM";
const USUAL: [&str; 7] = [
    "chromium-headless-shell",
    "chromium",
    "google-chrome",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
];
/// A browser with no font cannot lay out a page.
const PACKAGES: [&str; 2] = ["chromium-headless-shell", "fonts-dejavu-core"];

/// Gives `script` a browser's full path in [`SETTING`]: the system's own, or else our unpacked copy.
pub fn provide_for(script: &mut Command) -> Result<()> {
    if let Some(name) = env::var_os(SETTING).filter(|name| !name.is_empty()) {
        let missing = || format!("{SETTING} is {}, which is no program", name.display());
        script.env(SETTING, find(Path::new(&name)).with_context(missing)?);
    } else if let Some(program) = USUAL.iter().find_map(|name| find(Path::new(name))) {
        script.env(SETTING, program);
    } else {
        let copy = provide(folder().join("chromium"), unpack).with_context(|| {
            format!("Chromium is missing. Install it or Chrome, or name its program in {SETTING}")
        })?;
        script.env(SETTING, copy.join("usr/lib/chromium/chromium-headless-shell"));
        script.env("LD_LIBRARY_PATH", debian::library_path(&copy)?);
        script.env("FONTCONFIG_FILE", copy.join("fonts.conf"));
    }
    Ok(())
}

fn find(name: &Path) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders =
        env::split_paths(&path).chain(env::current_dir().ok().filter(|_| has_folder(name)));
    folders.map(|folder| folder.join(name)).find(|program| program.is_file())
}

fn has_folder(name: &Path) -> bool {
    name.components().count() > 1
}

fn unpack(out: &Path) -> Result<()> {
    debian::unpack(&PACKAGES, out)?;
    let fonts = r#"<fontconfig>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
"#;
    project::write(&out.join("fonts.conf"), fonts)
}
