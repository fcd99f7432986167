//! Stands in for `cluster` in a build without that feature. Everything there needs an `Access`, and here none can be made.

use super::ThreadPool;
use crate::config::Setup;
use crate::error::bad;
use crate::player::{External, Player};
use anyhow::Result;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub struct Access {
    never: Infallible,
    pub allows_other_builds: bool,
}

impl Access {
    pub fn new(_: &str, _: Option<&Path>, _: Option<&Path>, _: Option<&Path>) -> Result<Access> {
        Err(bad!("--cluster: this program was built without pentalab's feature \"cluster\"; turn it on in Cargo.toml"))
    }

    pub fn check(&self) -> Result<()> {
        match self.never {}
    }
}

pub enum ClusterPool {}

impl ClusterPool {
    #[allow(clippy::new_ret_no_self, reason = "the caller needs a pool, and this never returns")]
    pub fn new(access: Access, _: String, _: &Setup, _: &[Player], _: ThreadPool) -> Result<ThreadPool> {
        match access.never {}
    }
}

pub fn session_id(_: &str, _: &Path) -> String {
    String::new()
}

pub fn lend(access: Access, _: String, _: usize, _: BTreeMap<String, External>, _: Arc<AtomicBool>) -> Result<()> {
    match access.never {}
}
