//! Running a plan: its jobs go to a pool, and its results to the store.

mod dealing;
mod derived;
mod gauge;
mod helpers;
mod local;
mod progress;
mod record;
mod repeats;
mod reread;
mod room;
mod runner;
mod scheduler;
mod signature;
mod supervisor;
#[cfg(test)]
mod tests;
mod training;

pub use gauge::Gauge;
pub use helpers::Helpers;
pub use local::LocalWork;
pub use record::Record;
pub use reread::reread;
pub use runner::Runner;
pub use signature::{full_signature, is_same_signature};
pub use supervisor::supervise;
pub use training::Training;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A flag that Ctrl-C and SIGTERM raise.
pub fn stop_flag() -> std::io::Result<Arc<AtomicBool>> {
    use signal_hook::{consts, flag};
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [consts::SIGINT, consts::SIGTERM] {
        flag::register(signal, Arc::clone(&stop))?;
    }
    // With this caught, a limit on file size fails the write as a full disk would.
    #[cfg(unix)]
    flag::register(consts::SIGXFSZ, Arc::default())?;
    Ok(stop)
}
