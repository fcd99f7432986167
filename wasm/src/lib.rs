//! The engine as a WebAssembly module. `src/browser/module.js` is its other half, and
//! `scripts/build-engine.sh` builds it. One instance holds one player.

#[allow(unsafe_code)]
mod boundary;
mod engine;
mod games;
mod scorer;
mod seat;
