//! Runs pentalab in a folder of its own.

use serde_json::Value;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_pentalab");

pub struct Lab {
    folder: tempfile::TempDir,
    program: PathBuf,
}

pub fn project_file(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn wait_until(what: &str, mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() {
        assert!(began.elapsed() < Duration::from_secs(300), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(15));
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in:\n{text}");
}

impl Lab {
    pub fn new() -> Lab {
        Lab::of(PROGRAM.into())
    }

    pub fn of(program: PathBuf) -> Lab {
        Lab { folder: tempfile::tempdir().unwrap(), program }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn copy_run(&self, from: &Path, to: &str) {
        std::fs::create_dir(self.path(to)).unwrap();
        self.write(&format!("{to}/run.sqlite"), std::fs::read(from).unwrap());
    }

    pub fn store(&self, run: &str) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path(run).join("run.sqlite")).unwrap()
    }

    /// The line is split at spaces; `~` stands for a space within a word, and `$LAB` for the program.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.other_command(&self.program);
        command.args(
            line.split_whitespace().map(|word| word.replace('~', " ").replace("$LAB", self.program.to_str().unwrap())),
        );
        command
    }

    /// Any program, in the lab's folder.
    pub fn other_command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env_remove("PENTALAB_NATS_TOKEN").stdin(Stdio::null());
        // A test has no business with the machine's own services.
        command.env("DBUS_SYSTEM_BUS_ADDRESS", format!("unix:path={}", self.path("no-bus").display()));
        command
    }

    #[track_caller]
    fn finished(&self, line: &str, status: i32) -> [String; 2] {
        let Output { status: found, stdout, stderr } = self.command(line).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(
            found.code() == Some(status) && !stderr.contains("panicked"),
            "`{line}` gave {found}:\n{stdout}\n{stderr}"
        );
        [stdout, stderr]
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> String {
        let [stdout, _] = self.finished(line, 0);
        stdout
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// Standard error of a command that must end with `status`.
    #[track_caller]
    pub fn stderr(&self, line: &str, status: i32) -> String {
        let [_, stderr] = self.finished(line, status);
        stderr
    }

    /// Those that `--help` lists.
    pub fn commands(&self) -> Vec<String> {
        let help = self.run("--help");
        let (groups, _) = help.split_once("\nOptions:").unwrap();
        let rows = groups.lines().filter(|line| line.starts_with("  ") && !line.starts_with("   "));
        rows.filter_map(|row| row.split_whitespace().next()).map(String::from).collect()
    }

    /// A run's games, without the day on which they were played.
    pub fn games(&self, run: &str) -> Vec<String> {
        self.run(&format!("export {run}")).lines().filter(|line| !line.starts_with("[Date")).map(String::from).collect()
    }

    #[track_caller]
    pub fn assert_same_runs(&self, one: &str, other: &str) {
        assert!(
            self.games(one) == self.games(other) && self.games(one).len() > 10,
            "{one} and {other} have different games"
        );
        let [first, second] = [one, other].map(|run| self.json(&format!("status {run}")));
        ["state", "games", "champion", "penta", "llr"].into_iter().for_each(|key| assert_eq!(first[key], second[key]));
        self.run(&format!("verify {other}"));
    }

    pub fn spawn(&self, line: &str) -> Running {
        self.launch(self.command(line))
    }

    pub fn launch(&self, mut command: Command) -> Running {
        let log = tempfile::NamedTempFile::new_in(self.folder.path()).unwrap().keep().unwrap().1;
        Running { child: command.stdout(Stdio::null()).stderr(File::create(&log).unwrap()).spawn().unwrap(), log }
    }

    /// Null until the run exists.
    pub fn status(&self, run: &str) -> Value {
        serde_json::from_slice(&self.command(&format!("status {run} --json")).output().unwrap().stdout)
            .unwrap_or_default()
    }

    /// Waits until the run has stored more than `pairs` pairs, and returns how many it has.
    pub fn wait_for_pairs(&self, run: &str, pairs: u64) -> u64 {
        let mut found = 0;
        wait_until("more pairs are stored", || {
            found = self.status(run)["pairs"].as_u64().unwrap_or(0);
            found > pairs
        });
        found
    }
}

/// A process that is killed with SIGKILL when this is dropped.
pub struct Running {
    child: Child,
    log: PathBuf,
}

impl Running {
    #[cfg(unix)]
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal).unwrap();
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        wait_until("the process ends", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
