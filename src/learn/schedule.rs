//! How large a network is, and how deep its games are, as a run goes on.

/// Each size, by the thread-seconds from which a run begins with it. A larger one needs more positions.
const FIRST_SIZES: [(f64, usize); 3] = [(0.0, 64), (30.0, 128), (200.0, 256)];
/// Each size, with the positions after which it is doubled. The last figure is an estimate.
const FULL_AFTER: [(usize, u64); 3] = [(64, 2_000_000), (128, 15_000_000), (256, 500_000_000)];
/// New units need about as long as the old ones had, so a network grows only up to this share of the budget.
/// It leaves room for one round after a resume that doubles the budget.
const LATEST_GROWTH: f64 = 0.55;
/// Games at depth 1 soon have no more to teach, and those at depth 2 are then worth their fivefold cost.
const SHALLOW_POSITIONS: u64 = 15_000_000;
/// A start of this size has had those games, and they have no sparring.
const TRAINED_UNITS: usize = 256;

/// A network of so many units has the time to learn shapes too.
pub const SHAPED_UNITS: usize = 256;

pub fn first_units(thread_seconds: f64) -> usize {
    FIRST_SIZES.iter().rfind(|(from, _)| thread_seconds >= *from).unwrap_or(&FIRST_SIZES[0]).1
}

/// The size for the next round of a network that has learnt from `positions`, in this `share` of its budget.
pub fn next_units(units: usize, positions: u64, share: f64) -> usize {
    let is_full = FULL_AFTER.iter().any(|&(size, full_after)| size == units && positions >= full_after);
    if is_full && share <= LATEST_GROWTH { 2 * units } else { units }
}

/// The depth of the games in a run that has learnt from `positions`, and began with a network of `start_units`, or 0 for none.
pub fn depth_after(positions: u64, start_units: usize) -> u32 {
    1 + u32::from(positions >= SHALLOW_POSITIONS || start_units >= TRAINED_UNITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trained_start_does_not_go_back_to_shallow_games() {
        let at_first = [0, 64, 128, 256, 512].map(|units| depth_after(0, units));
        assert_eq!(at_first, [1, 1, 1, 2, 2]);
        assert_eq!(depth_after(SHALLOW_POSITIONS, 0), 2);
    }
}
