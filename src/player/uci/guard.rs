//! Keeps engines from outliving the lab.
//!
//! Each engine joins the process group of a guard: this program again, waiting on a pipe from
//! the lab. However the lab ends, the pipe closes and the guard kills the group, with anything
//! that the engine started. A group of its own also keeps Ctrl-C away from the engine.

use std::process::{Child, Command, Stdio};

pub struct Guard(Child);

impl Guard {
    /// Starts a guard and makes `engine` start in its group. There is none outside Unix.
    pub fn over(engine: &mut Command) -> std::io::Result<Option<Guard>> {
        #[cfg(unix)]
        {
            use std::os::unix::process::CommandExt;
            // This link holds even after the program's file has been replaced.
            let own = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
            let mut command = Command::new(own);
            command.arg0("engine-guard").arg("guard").env_remove(crate::pool::TOKEN_VARIABLE).process_group(0);
            let guard = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
            engine.process_group(guard.id() as i32);
            Ok(Some(Guard(guard)))
        }
        #[cfg(not(unix))]
        Ok(None)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.0.wait();
    }
}

/// The guard's own work.
pub fn stand_guard() {
    let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
    #[cfg(unix)]
    {
        use rustix::process::{Signal, getpgrp, getpid, kill_current_process_group};
        // Started by hand, it may be in a group that is not its own.
        if getpgrp() == getpid() {
            let _ = kill_current_process_group(Signal::KILL);
        }
    }
}
