//! Running the program in a scratch folder.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

/// An empty folder outside the checkout, in which commands run.
pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command line that needs no files.
pub fn run(line: &str) -> Ran {
    Folder::new().run(line)
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// `line` is the arguments, quoted as for a shell. All three streams are pipes.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pocketply"));
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        self.feed(line, "")
    }

    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        std::thread::spawn(move || stdin.write_all(&input));
        child.wait_with_output().unwrap().into()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Ran {
    /// Standard output, after checking for success.
    #[track_caller]
    pub fn text(self) -> String {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self.stdout
    }

    /// The lines of standard output, after checking for success.
    #[track_caller]
    pub fn json(self) -> Vec<Value> {
        json_lines(&self.text())
    }

    /// Checks the exit status and that the message names `cause`, and returns standard output.
    #[track_caller]
    pub fn fails(self, status: i32, cause: &str) -> String {
        assert!(
            self.status == Some(status) && self.stderr.contains(cause),
            "wanted {cause:?}: {self:#?}"
        );
        self.stdout
    }
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The `summary` of the last line.
pub fn summary(lines: &[Value]) -> &Value {
    &lines.last().unwrap()["summary"]
}

/// A path from the root of the checkout.
pub fn in_checkout(path: impl AsRef<std::path::Path>) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// The folder of outside vectors. A test that needs it has `outside` in its path, and is ignored
/// unless `cargo xtask test` finds the folder named.
pub fn outside_vectors() -> PathBuf {
    in_checkout(std::env::var_os("POCKETPLY_VECTORS").expect("POCKETPLY_VECTORS is not set"))
}

/// Waits for another process to bring about `condition`.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
