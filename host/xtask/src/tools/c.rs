//! CMake, and a C compiler for Arm's microcontrollers.

use std::env;
use std::process::Command;

use anyhow::{Context, Result};

use super::{debian, folder, provide};
use crate::process::exists;

/// A command that starts `cmake`, with `arm-none-eabi-gcc` on its path.
pub fn cmake() -> Result<Command> {
    let mut command = Command::new("cmake");
    if !(exists("cmake") && exists("arm-none-eabi-gcc")) {
        let copy =
            provide(folder().join("c"), |out| debian::unpack(&["cmake", "gcc-arm-none-eabi"], out))
                .context("CMake or arm-none-eabi-gcc is missing; install both")?;
        let path = env::var_os("PATH").unwrap_or_default();
        command
            .env("PATH", env::join_paths(env::split_paths(&path).chain([copy.join("usr/bin")]))?);
        command.env("LD_LIBRARY_PATH", debian::library_path(&copy)?);
    }
    Ok(command)
}
