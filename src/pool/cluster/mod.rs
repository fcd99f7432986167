//! A pool on a NATS JetStream work queue. Leases, redelivery and authentication are the
//! server's; the run's store stays the only record.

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
