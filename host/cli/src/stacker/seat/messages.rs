//! The Tetris Bot Protocol's messages, over a link to another program.

use std::time::Duration;

use serde_json::Value;

use crate::kit::error::Result;
use crate::kit::program::Link;
use crate::kit::run::Stop;

/// `timeout` is the longest wait for any one message.
pub(super) fn open(command: &[String], timeout: Duration) -> Result<Link> {
    let usage = "a seat is `default`, a theta file or a command such as ./bot";
    Link::open(command, timeout, ["{\"type\":\"quit\"}\n", usage])
}

pub(super) trait Messages {
    fn send(&mut self, messages: &[Value], stop: &Stop) -> Result;

    /// The next message of this `type`.
    fn receive(&mut self, kind: &str, stop: &Stop) -> Result<Value>;
}

impl Messages for Link {
    fn send(&mut self, messages: &[Value], stop: &Stop) -> Result {
        self.write(messages.iter().map(|message| format!("{message}\n")).collect(), stop)
    }

    fn receive(&mut self, kind: &str, stop: &Stop) -> Result<Value> {
        self.read(kind, stop, |line| match serde_json::from_str::<Value>(line).ok()? {
            message if message["type"] == kind => Some(Ok(message)),
            message if message["type"] == "error" => {
                Some(Err(message["reason"].as_str().unwrap_or_default().into()))
            }
            _ => None,
        })
    }
}
