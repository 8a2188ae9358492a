//! Freezing another program and reading its CPU time, as far as the system allows.
//!
//! The program leads a process group of its own, so a wrapper script, the bot that it starts and
//! any helpers are frozen, charged and ended together.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

#[cfg(unix)]
use nix::sys::signal::{Signal, killpg};
#[cfg(unix)]
use nix::unistd::Pid;

/// Whether `path` is a file that the system would refuse to run.
pub(crate) fn is_data_file(path: &Path) -> bool {
    let is_data = |file: Metadata| {
        cfg_select! {
            unix => std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o111 == 0,
            // Nothing marks a program there.
            _ => { let _ = file; false }
        }
    };
    path.is_file() && path.metadata().is_ok_and(is_data)
}

/// A running program and all that it started. Dropping it ends them.
pub(crate) struct Group {
    pub(crate) leader: Child,
    /// Process ids, as of the last [`Self::recount`].
    members: Vec<i32>,
    /// The most that was ever read, because a process takes its count with it when it is orphaned.
    cpu: Duration,
}

/// What a [`Group`] is doing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    /// Of all its threads and processes, since it started.
    pub(crate) cpu: Duration,
    /// Whether any thread is running or waiting for a core.
    pub(crate) busy: bool,
}

impl Group {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let leader = command.spawn()?;
        Ok(Self { members: vec![leader.id() as i32], leader, cpu: Duration::ZERO })
    }

    pub(crate) fn freeze(&self) {
        #[cfg(unix)]
        self.signal(Signal::SIGSTOP);
    }

    pub(crate) fn wake(&self) {
        #[cfg(unix)]
        self.signal(Signal::SIGCONT);
    }

    #[cfg(unix)]
    fn signal(&self, signal: Signal) {
        // This fails only if the group has ended, which its closed output reports.
        let _ = killpg(Pid::from_raw(self.leader.id() as i32), signal);
    }

    /// Looks for processes that have joined or left.
    pub(crate) fn recount(&mut self) {
        #[cfg(target_os = "linux")]
        if let Some(members) = linux::members(self.leader.id() as i32) {
            self.members = members;
        }
    }

    /// The file that each of its processes runs. Only Linux shows them.
    pub(crate) fn executables(&mut self) -> Vec<PathBuf> {
        self.recount();
        self.members
            .iter()
            .filter_map(|id| std::fs::read_link(format!("/proc/{id}/exe")).ok())
            .collect()
    }

    /// `None` on systems other than Linux.
    pub(crate) fn read(&mut self) -> Option<Reading> {
        let now: Option<Reading> = cfg_select! {
            target_os = "linux" => linux::read(&self.members),
            _ => None,
        };
        self.cpu = self.cpu.max(now?.cpu);
        Some(Reading { cpu: self.cpu, ..now? })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        #[cfg(unix)]
        self.signal(Signal::SIGKILL);
        let _ = self.leader.kill();
        let _ = self.leader.wait();
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::time::Duration;

    use nix::time::ClockId;
    use nix::unistd::{Pid, getpgid};

    use super::Reading;

    /// The unit of the times in `/proc`, which is fixed whatever the kernel's own tick.
    const TICK: Duration = Duration::from_millis(10);

    fn ids_in(folder: &str) -> Option<impl Iterator<Item = i32> + use<>> {
        let entries = fs::read_dir(folder).ok()?;
        Some(entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()))
    }

    pub(crate) fn members(group: i32) -> Option<Vec<i32>> {
        let is_member = |&id: &i32| getpgid(Some(Pid::from_raw(id))) == Ok(Pid::from_raw(group));
        Some(ids_in("/proc")?.filter(is_member).collect())
    }

    /// The fields of a `stat` file that follow the name, which may itself hold spaces.
    fn stat(path: String) -> Option<String> {
        Some(fs::read_to_string(path).ok()?.rsplit_once(") ")?.1.into())
    }

    fn read_one(id: i32) -> Option<Reading> {
        let own = ClockId::pid_cpu_clock_id(Pid::from_raw(id)).and_then(ClockId::now).ok()?;
        // Fields 16 and 17: the user and system time of children that have ended.
        let fields = stat(format!("/proc/{id}/stat"))?;
        let ended: u32 =
            fields.split(' ').skip(13).take(2).filter_map(|n| n.parse::<u32>().ok()).sum();
        let busy = ids_in(&format!("/proc/{id}/task"))?.any(|thread| {
            stat(format!("/proc/{id}/task/{thread}/stat"))
                .is_some_and(|fields| fields.starts_with('R'))
        });
        Some(Reading { cpu: Duration::from(own) + TICK * ended, busy })
    }

    pub(crate) fn read(members: &[i32]) -> Option<Reading> {
        let readings = members.iter().filter_map(|&id| read_one(id));
        readings.reduce(|a, b| Reading { cpu: a.cpu + b.cpu, busy: a.busy || b.busy })
    }
}
