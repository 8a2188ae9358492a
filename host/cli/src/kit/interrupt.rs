//! Ctrl-C, a closed terminal and termination, for commands that have something to save or restore.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

static REQUESTED: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// From now on a signal only makes [`requested`] true. A second Ctrl-C ends the process at once.
pub(crate) fn catch() {
    REQUESTED.get_or_init(|| {
        let requested = Arc::new(AtomicBool::new(false));
        // A signal that cannot be caught ends the process as usual, which saved work survives.
        let _ = flag::register_conditional_shutdown(SIGINT, 130, requested.clone());
        for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
            let _ = flag::register(signal, requested.clone());
        }
        requested
    });
}

/// Whether a signal has come since [`catch`].
pub(crate) fn requested() -> bool {
    REQUESTED.get().is_some_and(|requested| requested.load(Ordering::Relaxed))
}

/// The signal of a closed terminal, unless `nohup` has asked that the run outlive it.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe call reads a signal's action without changing it")]
fn hangup() -> Option<i32> {
    use nix::libc;
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    let action = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action);
        action
    };
    (action.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<i32> {
    None
}
