//! The threads that train networks and seek criteria.

use anyhow::Result;
use std::sync::Arc;

/// The default leaves the work to rayon's own pool.
#[derive(Clone, Default)]
pub struct Helpers(Option<Arc<rayon::ThreadPool>>);

impl Helpers {
    pub fn new(threads: usize) -> Result<Helpers> {
        // scripts/kill-and-resume.sh looks for this name.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).thread_name(|_| "fitter".into());
        Ok(Helpers(Some(Arc::new(pool.build()?))))
    }

    pub fn are_one(&self) -> bool {
        self.0.as_ref().is_some_and(|pool| pool.current_num_threads() == 1)
    }

    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}
