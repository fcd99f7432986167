//! A clock that stands still while the machine sleeps or the lab is suspended.
//!
//! Systems differ in whether their own clocks count sleep. So a thread reads this one several times
//! a second, and a long gap between two readings is left out.

use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

const TICK: Duration = Duration::from_millis(100);
/// No running thread is kept waiting this long.
const SHORTEST_SLEEP: Duration = Duration::from_secs(1);

struct Clock {
    read_at: Instant,
    awake: Duration,
}

impl Clock {
    fn read(&mut self, now: Instant) -> Duration {
        let gap = now - self.read_at;
        self.read_at = now;
        if gap < SHORTEST_SLEEP {
            self.awake += gap;
        }
        self.awake
    }
}

static CLOCK: LazyLock<Mutex<Clock>> = LazyLock::new(|| {
    std::thread::spawn(|| {
        loop {
            std::thread::sleep(TICK);
            Moment::now();
        }
    });
    Mutex::new(Clock { read_at: Instant::now(), awake: Duration::ZERO })
});

/// Like `Instant`, for time that is charged to a player or a budget.
#[derive(Clone, Copy)]
pub struct Moment(Duration);

impl Moment {
    pub fn now() -> Moment {
        let mut clock = CLOCK.lock().unwrap_or_else(PoisonError::into_inner);
        Moment(clock.read(Instant::now()))
    }

    pub fn elapsed(self) -> Duration {
        Moment::now().0 - self.0
    }

    /// The time since this moment, which then becomes the present one.
    pub fn lap(&mut self) -> Duration {
        let earlier = std::mem::replace(self, Moment::now());
        self.0 - earlier.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sleep_of_any_length_is_left_out() {
        for seconds in [1, 4, 200, 30_000] {
            let start = Instant::now();
            let sleep = Duration::from_secs(seconds);
            let mut clock = Clock { read_at: start, awake: Duration::ZERO };
            assert_eq!(clock.read(start + TICK), TICK);
            assert_eq!(clock.read(start + TICK + sleep), TICK);
            assert_eq!(clock.read(start + 2 * TICK + sleep), 2 * TICK);
        }
    }
}
