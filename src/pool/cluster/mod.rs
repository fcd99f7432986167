//! A pool on a NATS JetStream work queue. Leases, redelivery and authentication are the
//! server's; the run's store stays the only record.
//!
//! Each coordinator has its own stream in memory, `pentalab-ID`, and removes it when it ends. Whatever the server loses is
//! sent again. Jobs travel in batches that are cut to the server's `max_payload`, and larger results in pieces. A worker
//! renews its lease only while its search shows life.

mod access;
mod coordinator;
mod engines;
mod lateness;
mod link;
mod networks;
mod pieces;
mod wire;
mod worker;

pub use access::Access;
pub use coordinator::ClusterPool;
pub use wire::session_id;
pub use worker::lend;

/// One thread for the network, which no search can block.
fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()
}
