//! What JavaScript calls, and is called for. Unsafe only in that these names are linked as they stand.
//!
//! Bytes pass through one buffer. JavaScript asks for `room`, writes there, and calls a function, which leaves its
//! answer in their place. If that returns false, the answer is the cause of a fault.

use crate::engine::{Engine, to_json};
use crate::scorer::Scorer;
use pentalab_engine::eval::Network;
use pentalab_engine::protocol::Input;
use pentalab_engine::search::Stop;
use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// In milliseconds.
    safe fn now() -> f64;
    safe fn cancelled() -> u32;
}

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    /// A player names its network, which must be loaded by then.
    static NETWORK: RefCell<Option<Arc<Network>>> = const { RefCell::new(None) };
    static ENGINE: RefCell<Option<Engine>> = const { RefCell::new(None) };
    static SCORER: RefCell<Option<Scorer>> = const { RefCell::new(None) };
    static INPUT: RefCell<Input> = RefCell::default();
}

fn stop_after(time: Option<Duration>) -> Stop {
    let deadline = time.map(|time| now() + 1000.0 * time.as_secs_f64());
    Arc::new(move || cancelled() != 0 || deadline.is_some_and(|deadline| now() >= deadline))
}

fn exchange(work: impl FnOnce(&[u8]) -> Result<String, String>) -> bool {
    let answer = work(&BUFFER.take());
    let has_worked = answer.is_ok();
    BUFFER.set(answer.unwrap_or_else(|cause| cause).into_bytes());
    has_worked
}

#[unsafe(no_mangle)]
extern "C" fn room(length: usize) -> *const u8 {
    BUFFER.set(vec![0; length]);
    answer_start()
}

#[unsafe(no_mangle)]
extern "C" fn answer_start() -> *const u8 {
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

#[unsafe(no_mangle)]
extern "C" fn answer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

#[unsafe(no_mangle)]
extern "C" fn load_network() -> bool {
    exchange(|file| {
        NETWORK.set(Some(Network::from_file(file)?));
        Ok("null".into())
    })
}

#[unsafe(no_mangle)]
extern "C" fn load_player() -> bool {
    exchange(|json| {
        let engine = Engine::load(json)?;
        let facts = engine.facts();
        SCORER.set(Scorer::of(&engine));
        ENGINE.set(Some(engine));
        facts
    })
}

#[unsafe(no_mangle)]
extern "C" fn ask() -> bool {
    exchange(|json| ENGINE.with_borrow_mut(|engine| engine.as_mut().ok_or("no player")?.answer(json, &stop_after)))
}

/// An event of the engine protocol. It needs no player.
#[unsafe(no_mangle)]
extern "C" fn handle_event() -> bool {
    exchange(|json| {
        let event = serde_json::from_slice(json).map_err(|cause| cause.to_string())?;
        to_json(INPUT.with_borrow_mut(|input| input.handle(event)))
    })
}

/// A side's marbles are a bit for each cell from a1 to i9, in two halves. NaN if the player is not one of Abalone.
#[unsafe(no_mangle)]
extern "C" fn score(own_low: u32, own_high: u32, enemy_low: u32, enemy_high: u32, lost: u32, enemy_lost: u32) -> f64 {
    let join = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
    let sides = [(join(own_low, own_high), lost), (join(enemy_low, enemy_high), enemy_lost)];
    SCORER.with_borrow(|scorer| scorer.as_ref().map_or(f64::NAN, |scorer| scorer.score(sides)))
}
