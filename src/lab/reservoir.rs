//! An even sample of a stream whose length is not known, in bounded memory.

use rand::{Rng, RngExt};

pub struct Reservoir<T> {
    pub kept: Vec<T>,
    /// How many items were offered.
    pub seen: u64,
    room: usize,
}

impl<T> Reservoir<T> {
    pub fn new(room: usize) -> Self {
        Reservoir { kept: Vec::new(), seen: 0, room }
    }

    pub fn offer(&mut self, item: T, rng: &mut impl Rng) {
        self.seen += 1;
        if self.kept.len() < self.room {
            self.kept.push(item);
        } else if let Some(place) = self.kept.get_mut(rng.random_range(0..self.seen) as usize) {
            *place = item;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;
    use rand_chacha::ChaCha8Rng;

    #[test]
    fn early_and_late_items_are_kept_equally_often() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut times_kept = [0; 10];
        for _ in 0..10_000 {
            let mut sample = Reservoir::new(3);
            for item in 0..10 {
                sample.offer(item, &mut rng);
            }
            assert_eq!((sample.kept.len(), sample.seen), (3, 10));
            for item in sample.kept {
                times_kept[item] += 1;
            }
        }
        assert!(times_kept.iter().all(|count| (2800..3200).contains(count)), "{times_kept:?}");
    }
}
