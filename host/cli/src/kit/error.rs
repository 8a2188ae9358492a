//! Why a command ended early, and the exit status that says so.

use std::fmt::{self, Display};
use std::io;
use std::process::ExitCode;

use super::output::note;

pub(crate) type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Error {
    /// A check failed: status 1.
    Check(String),
    /// Bad input, or a file that cannot be used: status 2.
    Input(String),
    /// Ctrl-C, a closed terminal or a termination signal: status 130.
    Interrupted(String),
    /// The reader of standard output has gone: status 0, and no message.
    ClosedPipe,
}

impl Error {
    pub(crate) fn check(message: impl Display) -> Self {
        Self::Check(message.to_string())
    }

    pub(crate) fn input(message: impl Display) -> Self {
        Self::Input(message.to_string())
    }

    /// Bad input at a line of a file, counted from 1.
    pub(crate) fn at_line(file: impl Display, line: impl Display, cause: impl Display) -> Self {
        Self::Input(format!("{file}, line {line}: {cause}"))
    }

    /// Says where a check failed. Other errors are not of that `place`.
    pub(crate) fn during(self, place: impl Display) -> Self {
        match self {
            Self::Check(cause) => Self::Check(format!("{place}: {cause}")),
            other => other,
        }
    }

    /// A failure to write to standard output.
    pub(crate) fn from_stdout(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::input(format_args!("cannot write to standard output: {error}")),
        }
    }

    /// Tells the user, and gives the exit status.
    pub(crate) fn report(self) -> ExitCode {
        let (label, status) = match self {
            Self::ClosedPipe => return ExitCode::SUCCESS,
            Self::Check(_) => ("failed", 1),
            Self::Input(_) => ("error", 2),
            Self::Interrupted(_) => ("interrupted", 130),
        };
        note!("{label}: {self}");
        ExitCode::from(status)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Check(message) | Self::Input(message) | Self::Interrupted(message) => {
                f.write_str(message)
            }
            Self::ClosedPipe => f.write_str("standard output is closed"),
        }
    }
}

impl std::error::Error for Error {}

/// What is wrong with flags that were given inside one argument, without the advice that follows.
pub(crate) fn usage_cause(usage: clap::Error) -> String {
    let usage = usage.to_string();
    usage.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ").trim().into()
}

/// Turns any failure into bad input that says where it happened.
pub(crate) trait Context<T> {
    /// The message is `<place>: <cause>`.
    fn context(self, place: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn context(self, place: impl Display) -> Result<T> {
        self.map_err(|cause| Error::Input(format!("{place}: {cause}")))
    }
}

/// Returns bad input with a formatted message.
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::kit::error::Error::Input(format!($($message)*)))
    };
}
pub(crate) use bail;
