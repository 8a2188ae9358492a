//! What each file is to the running command, so that no output is also an input.
//!
//! Opening an input gives it its role, so a command cannot forget one.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::kit::error::{Result, bail};
use crate::kit::input;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Input,
    /// A run file, which only grows, and so may be both read and written.
    Games,
    Output,
}

thread_local! {
    /// A command opens its files on the thread that it starts on.
    static ROLES: RefCell<BTreeMap<PathBuf, Role>> = const { RefCell::new(BTreeMap::new()) };
}

/// Fails if the file already has another use.
pub(crate) fn give_role(path: &Path, role: Role) -> Result {
    // Standard input may be a file that the shell opened.
    let file =
        super::real(if input::is_standard_stream(path) { "/dev/stdin".as_ref() } else { path });
    match ROLES.with_borrow_mut(|roles| roles.insert(file, role)) {
        Some(earlier) if earlier != role || role == Role::Output => named_twice(path),
        _ => Ok(()),
    }
}

/// Fails if the file has a use already.
pub(super) fn check_unused(path: &Path) -> Result {
    let is_used = ROLES.with_borrow(|roles| roles.contains_key(&super::real(path)));
    if is_used { named_twice(path) } else { Ok(()) }
}

fn named_twice(path: &Path) -> Result {
    bail!("{} is named twice, and would be overwritten", input::name(path))
}

/// Starts a new command.
pub(crate) fn forget_roles() {
    ROLES.take();
}
