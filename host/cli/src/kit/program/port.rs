//! Lines to and from a bot on a serial port, which may hang or be unplugged at any time.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::time::{Duration, Instant};

use serial2::SerialPort;

use super::{GLANCE, Heard, MAX_LINE_BYTES};
use crate::kit::error::{Context, Error, Result};
use crate::kit::input;
use crate::kit::output::quoted;
use crate::kit::run::Stop;

/// A USB port ignores it.
const BAUD: u32 = 115_200;

pub(crate) struct Port {
    port: BufReader<SerialPort>,
    name: String,
    timeout: Duration,
}

impl Port {
    /// `timeout` is the longest wait for any one message.
    pub(crate) fn open(path: &Path, timeout: Duration) -> Result<Self> {
        let name = input::name(path);
        let open = || {
            let mut port = SerialPort::open(path, BAUD)?;
            port.set_read_timeout(GLANCE)?;
            port.set_write_timeout(timeout)?;
            // Some ports have no such line, and work without it.
            let _ = port.set_dtr(true);
            io::Result::Ok(port)
        };
        let port = open().context(format_args!("cannot open {name} as a serial port"))?;
        Ok(Self { port: BufReader::new(port), name, timeout })
    }

    pub(crate) fn write(&mut self, lines: &str) -> Result {
        self.port.get_ref().write_all(lines.as_bytes()).map_err(|cause| match cause.kind() {
            io::ErrorKind::TimedOut => self.failure("hung: it does not read its input"),
            _ => self.failure(format_args!("crashed or was unplugged ({cause})")),
        })
    }

    /// Waits for the line that `hear` takes for a message of this `kind`.
    pub(crate) fn read<T>(
        &mut self,
        kind: &str,
        stop: &Stop,
        hear: impl Fn(&str) -> Heard<T>,
    ) -> Result<T> {
        let (deadline, mut line) = (Instant::now() + self.timeout, Vec::new());
        while Instant::now() < deadline {
            stop.check()?;
            // One read at a time, so that a trickle with no line's end cannot outlast the deadline.
            let arrived = match self.port.fill_buf().map(<[u8]>::len) {
                Err(cause)
                    if matches!(
                        cause.kind(),
                        io::ErrorKind::TimedOut | io::ErrorKind::Interrupted
                    ) =>
                {
                    continue;
                }
                Ok(arrived @ 1..) => arrived,
                _ => {
                    return Err(self.failure(format_args!(
                        "crashed or was unplugged before it sent `{kind}`"
                    )));
                }
            };
            self.port
                .by_ref()
                .take(arrived as u64)
                .read_until(b'\n', &mut line)
                .context(&self.name)?;
            if line.ends_with(b"\n") || line.len() > MAX_LINE_BYTES {
                if let Some(heard) = hear(String::from_utf8_lossy(&line).trim_end()) {
                    return heard.map_err(|why| {
                        self.failure(format_args!("refused to play: {}", quoted(&why)))
                    });
                }
                line.clear();
            }
        }
        Err(self.failure(format_args!("hung: no `{kind}` within {:?}", self.timeout)))
    }

    pub(crate) fn failure(&self, what: impl Display) -> Error {
        Error::check(format_args!("the bot on {} {what}", self.name))
    }
}
