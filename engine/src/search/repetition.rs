//! The positions of the game and of the line being searched, so that a repetition that the referee
//! would call a draw is a draw in the tree.

/// What a search needs to know of the game so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Past<'a> {
    /// The key of each position of the game, the present one last. It may be empty.
    pub keys: &'a [u64],
    /// Which occurrence of a position is a draw, if any is.
    pub drawn_at: Option<usize>,
}

const SLOTS: usize = 8192;

/// One position of the line. Those of a slot form a chain, from the latest back.
struct Visit {
    /// One more than the place of the slot's previous visit, or zero.
    previous: u32,
    /// It would draw by coming once more.
    is_last_chance: bool,
}

pub(super) struct Repetitions {
    /// The game's positions, and then those on the way from the root.
    line: Vec<Visit>,
    /// Their keys.
    keys: Vec<u64>,
    /// The root's place in `line`.
    root: usize,
    drawn_at: usize,
    /// For each slot, one more than the place of its latest visit, or zero.
    latest: Box<[u32; SLOTS]>,
    /// For even and odd places: how many visits are a last chance.
    last_chances: [u32; 2],
}

/// A key need not tell whose turn it is, so the place does.
fn slot(key: u64, place: usize) -> usize {
    ((key as usize) << 1 | (place % 2)) % SLOTS
}

impl Repetitions {
    pub fn new() -> Repetitions {
        Repetitions {
            line: Vec::new(),
            keys: Vec::new(),
            root: 0,
            drawn_at: usize::MAX,
            latest: Box::new([0; SLOTS]),
            last_chances: [0; 2],
        }
    }

    /// Moves to a new root. From one move of a game to the next, that only adds two positions.
    pub fn follow(&mut self, past: Past, root_key: u64) {
        let keys = if past.keys.is_empty() { &[root_key] } else { past.keys };
        let drawn_at = past.drawn_at.unwrap_or(usize::MAX);
        let goes_on = drawn_at == self.drawn_at && keys.starts_with(&self.keys);
        let kept = if goes_on { self.keys.len() } else { 0 };
        while self.line.len() > kept {
            self.leave();
        }
        self.drawn_at = drawn_at;
        for &key in &keys[kept..] {
            self.enter(key);
        }
        self.root = keys.len() - 1;
    }

    /// Adds the next position of the line.
    #[inline]
    pub fn enter(&mut self, key: u64) {
        let place = self.line.len();
        let is_last_chance = self.places(key, place).count() + 2 >= self.drawn_at;
        self.last_chances[place % 2] += u32::from(is_last_chance);
        let previous = std::mem::replace(&mut self.latest[slot(key, place)], place as u32 + 1);
        self.line.push(Visit { previous, is_last_chance });
        self.keys.push(key);
    }

    #[inline]
    pub fn leave(&mut self) {
        let Some((visit, key)) = self.line.pop().zip(self.keys.pop()) else { return };
        let place = self.line.len();
        self.last_chances[place % 2] -= u32::from(visit.is_last_chance);
        self.latest[slot(key, place)] = visit.previous;
    }

    /// False if no position at this ply can be a draw, which saves working out keys.
    #[inline]
    pub fn can_draw_at(&self, ply: usize) -> bool {
        self.last_chances[(self.root + ply) % 2] > 0
    }

    /// False of nearly every new position, and of no other.
    #[inline]
    pub fn may_have_stood(&self, key: u64, ply: usize) -> bool {
        self.latest[slot(key, self.root + ply)] != 0
    }

    /// The line must have been entered up to two plies before `ply`, and not up to `ply` itself.
    #[inline]
    pub fn is_draw(&self, key: u64, ply: usize) -> bool {
        self.places(key, self.root + ply).next().is_some_and(|latest| self.line[latest].is_last_chance)
    }

    /// How often a child of the root has stood in the last `plies` plies.
    #[inline]
    pub fn lately(&self, key: u64, plies: usize) -> usize {
        self.places(key, self.root + 1).take_while(|&place| place + plies > self.root).count()
    }

    /// Where a position that would come at `place` has stood, from the latest back.
    #[inline(always)]
    fn places(&self, key: u64, place: usize) -> impl Iterator<Item = usize> {
        let place_of = |link: u32| (link as usize).checked_sub(1);
        let latest = place_of(self.latest[slot(key, place)]);
        let chain = std::iter::successors(latest, move |&later| place_of(self.line[later].previous));
        chain.filter(move |&earlier| self.keys[earlier] == key)
    }
}
