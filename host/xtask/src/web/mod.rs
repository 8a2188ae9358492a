//! `cargo xtask web`: the browser page, its tests and its speed.

pub mod server;
mod site;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, thread};

use anyhow::{Context, Result, ensure};

use self::server::Server;
use self::site::Site;
pub use self::site::module;
use crate::process::Run;
use crate::table::grouped;
use crate::{BadInput, project, tools};

/// The most that the page may weigh, without the models that it loads later.
const MAX_BYTES: u64 = 1_500_000;

/// What to do with the page once it is built.
#[derive(clap::Args)]
pub struct Options {
    /// Serve it to this machine alone, until Ctrl-C
    #[arg(long)]
    serve: bool,
    /// The port to serve on; 0 takes any that is free
    #[arg(long, default_value_t = 8077, requires = "serve")]
    port: u16,
    /// Time its searches in Chromium against the command line's, on a table of positions
    #[arg(long, value_name = "FILE", conflicts_with = "serve")]
    measure: Option<PathBuf>,
}

/// Builds the page, and perhaps serves or measures it.
pub fn run(options: &Options) -> Result<()> {
    // What the user may have got wrong comes before the build.
    let server = options.serve.then(|| Server::bind(options.port)).transpose().map_err(BadInput)?;
    if let Some(positions) = &options.measure {
        project::read(positions).map_err(BadInput)?;
    }
    let site = build()?;
    if let Some(positions) = &options.measure {
        let mut command = browser_script(site, "release")?;
        return command.arg(project::path("host/web/tests/measure.js")).arg(positions).run();
    }
    if let Some(server) = server {
        println!("Serving {} until Ctrl-C", server.url());
        server.run(&site);
    }
    Ok(())
}

/// Checks the page's size, and drives it in headless Chromium. With `long`, it then does so in Firefox.
pub fn test(long: bool) -> Result<()> {
    let site = build()?;
    ensure!(site.bytes() < MAX_BYTES, "the page must stay under {} bytes", grouped(MAX_BYTES));
    let mut node = browser_script(site, "dev")?;
    node.arg("--test-reporter=spec").arg(project::path("host/web/tests/browser.js")).run()?;
    if long {
        tools::browser::FIREFOX.provide_for(&mut node)?;
        node.run()?;
    }
    Ok(())
}

fn build() -> Result<Site> {
    let site = Site::build()?;
    let (folder, bytes) = (site.folder().display(), grouped(site.bytes()));
    println!("The page is in {folder}: {bytes} bytes, and other models later");
    Ok(site)
}

/// Node, told where to find Chromium, the page, and a command line built with `profile`.
fn browser_script(site: Site, profile: &str) -> Result<Command> {
    tools::node::install_packages()?;
    let mut node = Command::new("node");
    tools::browser::CHROMIUM.provide_for(&mut node)?;
    node.env("POCKETPLY_PROGRAM", command_line(profile)?);
    node.env("POCKETPLY_SITE", site.folder());
    let server = Server::bind(0)?;
    node.env("POCKETPLY_PAGE", server.url());
    thread::Builder::new().spawn(move || server.run(&site)).context("cannot start the server")?;
    Ok(node)
}

fn command_line(profile: &str) -> Result<PathBuf> {
    let (arguments, folder) = match profile {
        // Selected as the `tests` step selects it, so that dependencies are not built again with
        // other features.
        "dev" => ("build --locked --workspace --bin pocketply --test end_to_end", "debug"),
        _ => ("build --locked --release --bin pocketply", "release"),
    };
    project::cargo(arguments).run()?;
    let program = Path::new("pocketply").with_extension(env::consts::EXE_EXTENSION);
    Ok(project::target().join(folder).join(program))
}
