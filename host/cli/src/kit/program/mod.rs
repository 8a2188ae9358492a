//! Other people's bots: their commands, their processes and their ports.

mod group;
mod identity;
mod link;
mod port;

use std::path::Path;

pub(crate) use group::is_data_file;
pub(crate) use identity::{fingerprints, protect_files};
pub(crate) use link::Link;
pub(crate) use port::Port;

/// The longest line that a bot may write.
const MAX_LINE_BYTES: usize = 1 << 20;
/// How often a wait looks for Ctrl-C.
const GLANCE: std::time::Duration = std::time::Duration::from_millis(50);

/// What a line of a bot's output is: the answer that is awaited, a refusal and its reason, or neither.
pub(crate) type Heard<T> = Option<Result<T, String>>;

/// The words of a command as it was typed. `None` if a quotation mark is never closed.
pub(crate) fn words(text: &str) -> Option<Vec<String>> {
    // A path may hold spaces or backslashes.
    if Path::new(text).is_file() { Some(vec![text.into()]) } else { split(text, cfg!(windows)) }
}

/// Splits words as a shell would, except that on Windows a backslash is part of a path.
fn split(text: &str, keeps_backslashes: bool) -> Option<Vec<String>> {
    // No argument can hold a NUL, so that can stand in for them.
    let words = shlex::split(&text.replace('\\', if keeps_backslashes { "\0" } else { "\\" }))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// Without the first word's folder, which differs from machine to machine.
pub(crate) fn short_name(words: &[String]) -> String {
    let first = words.first().and_then(|word| Path::new(word).file_name()?.to_str());
    let rest = words.iter().skip(1).map(String::as_str);
    first.into_iter().chain(rest).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let words = split(r#"thetas\a.toml --nodes 200 "C:\my bots\" \\host\b"#, true).unwrap();
        assert_eq!(words, [r"thetas\a.toml", "--nodes", "200", r"C:\my bots\", r"\\host\b"]);
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn a_commands_words_survive_quoting(words in prop::collection::vec("[a-z '\"\\\\$#é]{0,6}", 0..4)) {
            let words: Vec<String> = ["their-bot".into()].into_iter().chain(words).collect();
            let typed = shlex::try_join(words.iter().map(String::as_str)).unwrap();
            prop_assert_eq!(split(&typed, false), Some(words));
        }
    }
}
