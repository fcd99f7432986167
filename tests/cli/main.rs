//! Tests of the real binary. Slow ones, and those that need Stockfish, a NATS server, node or Chromium, are ignored
//! unless `.ci/run` asks for them.

#[cfg(unix)]
mod accidents;
mod answers;
mod bad_input;
mod books;
#[cfg(unix)]
mod browser;
#[cfg(all(unix, feature = "cluster"))]
mod cluster;
mod coaching;
mod commands;
#[cfg(unix)]
mod conduct;
mod criteria;
mod discovery;
#[cfg(unix)]
mod engines;
mod evidence;
#[cfg(unix)]
mod exports;
#[cfg(unix)]
mod faults;
mod figures;
mod fitting;
#[cfg(unix)]
mod folders;
mod formats;
mod growing;
mod lab;
mod last_test;
mod learning;
#[cfg(unix)]
mod manual;
mod out_files;
mod outlook;
mod own_game;
mod pipeline;
mod players;
#[cfg(unix)]
mod printed_commands;
mod rating;
#[cfg(unix)]
mod real_files;
mod reviewing;
mod runs;
#[cfg(unix)]
mod stockfish;
mod systems;
mod teaching;
mod verdicts;
mod watching;
