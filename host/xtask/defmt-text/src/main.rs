//! `defmt-text ELF`: reads that program's log, and writes each message with a zero byte after it.

use std::io::{self, BufRead, Write};
use std::{env, fs};

use anyhow::{Context, Result};
use defmt_decoder::Table;

fn main() -> Result<()> {
    let elf = fs::read(env::args_os().nth(1).context("name an ELF file")?)?;
    let table = Table::parse(&elf)?.context("the program has no defmt table")?;
    let mut decoder = table.new_stream_decoder();
    let mut output = io::stdout().lock();
    for frame in io::stdin().lock().split(0) {
        decoder.received(&frame?);
        decoder.received(&[0]);
        let message = decoder.decode().context("the log is damaged, or is another program's")?;
        write!(output, "{}\0", message.display_message().to_string().replace('\0', "\\0"))?;
        output.flush()?;
    }
    Ok(())
}
