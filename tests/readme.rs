//! The README's commands work as printed, and no page links to what is not there.

use std::fs;
use std::path::Path;

use crate::support::Folder;

fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

#[test]
fn the_quick_commands_work_in_order() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let commands: Vec<&str> =
        readme.lines().filter_map(|line| line.strip_prefix("pocketply ")).collect();
    assert!(commands.len() >= 5, "{commands:?}");
    let folder = Folder::new();
    for command in commands {
        let (command, file) = command.split_once(" > ").unwrap_or((command, "output"));
        folder.write(file, folder.run(command).text());
    }
}

/// A heading as a link names it.
fn anchor(heading: &str) -> String {
    let kept = heading.trim_start_matches('#').trim().chars();
    kept.filter(|&c| c.is_alphanumeric() || "- ".contains(c))
        .collect::<String>()
        .replace(' ', "-")
        .to_lowercase()
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let docs = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut links = 0;
    for page in docs
        .chain(["README.md", "CONTRIBUTING.md", "CHANGELOG.md"].map(|name| root().join(name)))
        .filter(|path| path.is_file())
    {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        // A fumen quiz is written like a link, but names no file or heading.
        for target in
            targets.filter(|target| target.contains(['.', '#']) && !target.contains("://"))
        {
            let (file, heading) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |text: String| {
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            let found = file.exists()
                && (heading.is_empty() || fs::read_to_string(&file).is_ok_and(has_heading));
            assert!(found, "{} links to {target}", page.display());
            links += 1;
        }
    }
    assert!(links > 50);
}
