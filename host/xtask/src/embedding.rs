//! Builds and runs the firmware that `docs/embedding.md` lists, straight from that page, and the
//! Embassy example.

use anyhow::{Context, Result, ensure};

use crate::cross::{CORTEX_M0, TIMED_CORTEX_M0};
use crate::process::Run;
use crate::project;

const PAGE: &str = "docs/embedding.md";

/// Where the page's manifest expects a checkout.
const CORE: &str = r#""../pocketply/core""#;

pub fn check() -> Result<()> {
    listed_firmware()?;
    embassy()
}

/// Fails unless pausing keeps every frame and changes no move, and not pausing misses frames.
fn embassy() -> Result<()> {
    let chip = TIMED_CORTEX_M0;
    chip.triple.cargo(&project::path("firmware/embassy"), "build --locked")?.run()?;
    let log = chip.run(&chip.triple.output("pocketply-embassy"))?;
    println!("{}", log.join("\n"));
    let numbers =
        |line: &String| Vec::from_iter(line.split([' ', ',']).flat_map(str::parse::<u64>));
    let runs = Vec::from_iter(log.iter().map(numbers));
    let is_kept = matches!(
        runs.concat()[..],
        [_, score, 0, (100..), _, unbroken_score, (100..), _] if score == unbroken_score
    );
    ensure!(is_kept, "the Embassy example missed a frame, or played another game");
    Ok(())
}

/// Fails unless the example is lint-free, links with no allocator, and logs what the page shows.
fn listed_firmware() -> Result<()> {
    let page = String::from_utf8(project::read(&project::path(PAGE))?)?;
    let block = |name| block(&page, name).with_context(|| format!("{PAGE} lists no {name}"));
    let folder = project::target().join("embedding");
    for name in ["build.rs", "memory.x", "src/main.rs"] {
        project::write(&folder.join(name), block(name)?)?;
    }
    let core = serde_json::to_string(&project::path("core"))?;
    let manifest = block("Cargo.toml")?.replace(CORE, &core) + "[workspace]\n";
    project::write(&folder.join("Cargo.toml"), manifest)?;
    // The gates' firmware has pinned, and built, the same dependencies.
    let lock = project::read(&project::path("firmware/gates/Cargo.lock"))?;
    project::write(&folder.join("Cargo.lock"), lock)?;

    let chip = CORTEX_M0;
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
