//! Telling a batch that is stuck from one that only waits its turn in the queue.

use std::time::{Duration, Instant};

/// Batches are known by when they were sent.
#[derive(Default)]
pub struct Lateness {
    /// The latest batch that has come back.
    answered: Option<Instant>,
    /// The oldest batch, and when a later one was first seen to have come back.
    overtaken: Option<(Instant, Instant)>,
}

impl Lateness {
    pub fn answer(&mut self, batch: Instant) {
        self.answered = self.answered.max(Some(batch));
    }

    /// Workers take batches in order, so one that has been overtaken has left the queue. Only the time since counts.
    pub fn is_late(&mut self, oldest: Instant, patience: Duration, now: Instant) -> bool {
        if self.answered <= Some(oldest) {
            return false;
        }
        let since = self.overtaken.filter(|&(batch, _)| batch == oldest).map_or(now, |(_, since)| since);
        self.overtaken = Some((oldest, since));
        now - since > patience
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_wait_in_the_queue_makes_a_batch_late_but_staying_overtaken_does() {
        let start = Instant::now();
        let patience = Duration::from_secs(1);
        for wait in [0, 1, 8, 1000] {
            let mut lateness = Lateness::default();
            for round in 0..3 {
                let sent = start + patience * 5000 * round;
                let taken = sent + patience * wait;
                assert!(!lateness.is_late(sent, patience, sent) && !lateness.is_late(sent, patience, taken));
                lateness.answer(sent + patience / 100);
                let verdicts = [0, 1, 3].map(|halves| lateness.is_late(sent, patience, taken + patience / 2 * halves));
                assert_eq!(verdicts, [false, false, true]);
            }
        }
    }
}
