//! Builds and runs the firmware that `docs/embedding.md` lists, straight from that page.

use anyhow::{Context, Result, ensure};

use crate::cross::SMALL_CORTEX_M0;
use crate::process::Run;
use crate::project;

const PAGE: &str = "docs/embedding.md";

/// Fails unless the example is lint-free, links with no allocator, and logs what the page shows.
pub fn check() -> Result<()> {
    let page = String::from_utf8(project::read(&project::path(PAGE))?)?;
    let block = |name| block(&page, name).with_context(|| format!("{PAGE} lists no {name}"));
    let folder = project::target().join("embedding");
    for name in ["build.rs", "memory.x", "src/main.rs"] {
        project::write(&folder.join(name), block(name)?)?;
    }
    let core = serde_json::to_string(&project::path("core"))?;
    let ours = format!("[workspace]\n[patch.crates-io]\npocketply-core.path = {core}\n");
    project::write(&folder.join("Cargo.toml"), block("Cargo.toml")? + &ours)?;
    // The gates' firmware has pinned, and built, the same dependencies.
    let lock = project::read(&project::path("firmware/gates/Cargo.lock"))?;
    project::write(&folder.join("Cargo.lock"), lock)?;

    let chip = SMALL_CORTEX_M0;
    chip.triple.cargo(&folder, "build")?.run()?;
    chip.triple.clippy(&folder, "")?;
    let log = chip.run(&chip.triple.output("my-firmware"))?.join("\n") + "\n";
    ensure!(log == block("log")?, "the example's log is not the one in {PAGE}, but:\n{log}");
    print!("{log}");
    Ok(())
}

/// The fenced block whose opening line ends with `name`, as in "```toml Cargo.toml".
fn block(page: &str, name: &str) -> Option<String> {
    let opens = |line: &str| line.starts_with("```") && line.ends_with(&format!(" {name}"));
    let mut lines = page.lines();
    lines.find(|line| opens(line))?;
    Some(lines.take_while(|line| *line != "```").flat_map(|line| [line, "\n"]).collect())
}
