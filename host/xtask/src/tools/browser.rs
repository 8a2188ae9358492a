//! Browsers, for the page's tests.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::{debian, folder, provide};
use crate::project;

/// Where to look for a browser, and how to get one.
pub struct Browser {
    name: &'static str,
    /// The variable that names it, by its path or as a program on the `PATH`.
    setting: &'static str,
    usual: &'static [&'static str],
    /// Debian's, and where that has the program.
    package: &'static str,
    program: &'static str,
}

pub const CHROMIUM: Browser = Browser {
    name: "chromium",
    setting: "POCKETPLY_CHROMIUM",
    usual: &[
        "chromium-headless-shell",
        "chromium",
        "google-chrome",
        "chromium-browser",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    ],
    package: "chromium-headless-shell",
    program: "usr/lib/chromium/chromium-headless-shell",
};

pub const FIREFOX: Browser = Browser {
    name: "firefox",
    setting: "POCKETPLY_FIREFOX",
    usual: &[
        "firefox-esr",
        "firefox",
        "/Applications/Firefox.app/Contents/MacOS/firefox",
        r"C:\Program Files\Mozilla Firefox\firefox.exe",
    ],
    package: "firefox-esr",
    program: "usr/lib/firefox-esr/firefox-esr",
};

impl Browser {
    /// Gives `script` its name, and its full path: the system's own, or else our unpacked copy.
    pub fn provide_for(&self, script: &mut Command) -> Result<()> {
        let Self { name, setting, usual, program, .. } = *self;
        script.env("POCKETPLY_BROWSER", name);
        if let Some(named) = env::var_os(setting).filter(|named| !named.is_empty()) {
            let missing = || format!("{setting} is {}, which is no program", named.display());
            script.env(setting, find(Path::new(&named)).with_context(missing)?);
        } else if let Some(found) = usual.iter().find_map(|name| find(Path::new(name))) {
            script.env(setting, found);
        } else {
            let copy = provide(folder().join(name), |out| self.unpack(out)).with_context(|| {
                format!("{name} is missing. Install it, or name its program in {setting}")
            })?;
            script.env(setting, copy.join(program));
            script.env("LD_LIBRARY_PATH", debian::library_path(&copy)?);
            script.env("FONTCONFIG_FILE", copy.join("fonts.conf"));
        }
        Ok(())
    }

    fn unpack(&self, out: &Path) -> Result<()> {
        // A browser with no font cannot lay out a page.
        debian::unpack(&[self.package, "fonts-dejavu-core"], out)?;
        let fonts = r#"<fontconfig>
  <dir prefix="relative">usr/share/fonts</dir>
  <cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>
"#;
        project::write(&out.join("fonts.conf"), fonts)
    }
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
