//! One running engine: starting it, writing to it and waiting for it.

use super::Profile;
use super::exchange::Exchange;
use super::output::{Message, read_errors, read_output};
use crate::games::Ending;
use crate::player::Heartbeat;
use crate::player::{External, Fault};
use crate::system::{Guard, Moment, start_guarded};
use crossbeam_channel::{Receiver, RecvTimeoutError};
use std::io::Write;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::Duration;

const SLICE: Duration = Duration::from_millis(50);
/// An engine may load a large network or book before it answers. It gets so many times the usual patience
/// for `uciok`, and for the `readyok` that follows its start or new options.
pub const LOADING_PATIENCE: u32 = 12;
/// How long an engine has to end after `quit`.
pub const QUIT_GRACE: Duration = Duration::from_secs(1);
/// How long the status and the last words of an engine that has ended may take to arrive.
const LAST_WORDS_WAIT: Duration = Duration::from_millis(300);

pub struct Process {
    child: Child,
    /// None once it has been told to quit.
    input: Option<ChildStdin>,
    exchange: Arc<Exchange>,
    error_reader: JoinHandle<()>,
    /// It has not answered the last lines.
    is_busy: bool,
    messages: Receiver<Message>,
    lines: Arc<AtomicU64>,
    pub game: &'static str,
    pub profile: Profile,
    _guard: Guard,
}

/// How long to wait: without a line of output, and in all.
#[derive(Clone, Copy)]
pub struct Patience {
    pub silent: Duration,
    pub total: Duration,
}

impl Patience {
    pub fn of(total: Duration) -> Patience {
        Patience { silent: total, total }
    }
}

impl Process {
    /// An engine of several variants is set to `game`, and asked again, as its options may differ there.
    pub fn start(
        engine: &External,
        game: &'static str,
        timeout: Duration,
        heartbeat: &Heartbeat,
    ) -> Result<Process, Fault> {
        let broken = |cause: String| Fault::Broken(format!("cannot start the engine {}: {cause}", engine.command));
        let mut command = Command::new(&engine.command);
        command.args(&engine.args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env_remove(crate::pool::TOKEN_VARIABLE);
        if !engine.dir.is_empty() {
            command.current_dir(&engine.dir);
        }
        let (mut child, guard) = start_guarded(&mut command).map_err(|cause| broken(cause.to_string()))?;
        let input = child.stdin.take();
        let (output, errors) = child.stdout.take().zip(child.stderr.take()).expect("both were piped");
        let exchange = Arc::new(Exchange::new(&engine.command, child.id()));
        let (sender, messages) = crossbeam_channel::bounded(64);
        let lines = Arc::new(AtomicU64::new(0));
        let counter = Arc::clone(&lines);
        let [of_output, of_errors] = [Arc::clone(&exchange), Arc::clone(&exchange)];
        std::thread::spawn(move || read_output(output, &sender, &counter, &of_output));
        let mut process = Process {
            child,
            input,
            exchange,
            error_reader: std::thread::spawn(move || read_errors(errors, &of_errors)),
            is_busy: false,
            messages,
            lines,
            game,
            profile: Profile::default(),
            _guard: guard,
        };
        let mut greeted = process.greet("uci\n", timeout, heartbeat);
        if greeted.is_ok() && process.profile.offers_variant(game) {
            greeted = process.greet(&format!("setoption name UCI_Variant value {game}\nuci\n"), timeout, heartbeat);
        }
        match greeted {
            Err(Fault::Forfeit(_, cause)) => {
                Err(broken(format!("it {cause} before it said uciok{}", process.last_words())))
            }
            Err(fault) => Err(fault),
            Ok(()) => {
                process.profile.takes_unlisted = engine.unlisted;
                Ok(process)
            }
        }
    }

    fn greet(&mut self, lines: &str, timeout: Duration, heartbeat: &Heartbeat) -> Result<(), Fault> {
        let mut profile = Profile::default();
        self.ask(lines, Patience::of(timeout * LOADING_PATIENCE), heartbeat, |message| {
            if let Message::Declaration(line) = &message {
                profile.declare(line);
            }
            (message == Message::UciOk).then_some(())
        })?;
        self.profile = profile;
        Ok(())
    }

    pub fn last_words(&self) -> String {
        self.exchange.last_words()
    }

    fn send(&mut self, lines: &str) {
        for line in lines.lines() {
            self.exchange.sent(line);
        }
        if let Some(input) = &mut self.input {
            // An engine that is gone shows as the end of its output.
            let _ = input.write_all(lines.as_bytes());
        }
    }

    fn has_ended(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn wait_until(&mut self, patience: Duration, is_done: fn(&mut Process) -> bool) {
        let began = Moment::now();
        while !is_done(self) && began.elapsed() < patience {
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Sends lines, and waits for the first message that `pick` takes.
    pub fn ask<T>(
        &mut self,
        lines: &str,
        patience: Patience,
        heartbeat: &Heartbeat,
        mut pick: impl FnMut(Message) -> Option<T>,
    ) -> Result<T, Fault> {
        self.send(lines);
        self.is_busy = true;
        let began = Moment::now();
        let mut heard_at = Duration::ZERO;
        let mut heard = self.lines.load(Relaxed);
        loop {
            let received = self.messages.recv_timeout(SLICE);
            match received {
                Ok(Message::Flood) => return Err(Fault::Forfeit(Ending::Flood, "flooded its output".into())),
                Ok(message) => {
                    if let Some(answer) = pick(message) {
                        self.is_busy = false;
                        return Ok(answer);
                    }
                }
                Err(RecvTimeoutError::Disconnected) => return Err(self.crashed()),
                // Something that the engine started may hold its output open.
                Err(_) if self.messages.is_empty() && self.has_ended() => return Err(self.crashed()),
                Err(_) => {}
            }
            if !heartbeat.beat() {
                return Err(Fault::Cancelled);
            }
            let waited = began.elapsed();
            if std::mem::replace(&mut heard, self.lines.load(Relaxed)) != heard {
                heard_at = waited;
            }
            if waited > patience.total || waited - heard_at > patience.silent {
                return Err(Fault::Forfeit(Ending::Hang, format!("gave no answer in {:.1} s", waited.as_secs_f64())));
            }
        }
    }

    fn crashed(&mut self) -> Fault {
        self.wait_until(LAST_WORDS_WAIT, |process| process.has_ended() && process.error_reader.is_finished());
        let status = self.child.try_wait().ok().flatten();
        Fault::Forfeit(Ending::Crash, status.map_or("closed its output".into(), |status| format!("ended ({status})")))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send(if self.is_busy { "stop\nquit\n" } else { "quit\n" });
        self.input = None;
        self.wait_until(QUIT_GRACE, |process| {
            // Unread output would hold up an engine that has more to say.
            for _unread in process.messages.try_iter().take(100) {}
            process.has_ended()
        });
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
