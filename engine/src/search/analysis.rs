//! The best few moves of a position. Threads take root moves from one queue and share one
//! transposition table, and no root move is reduced, so the scores can be compared.

use super::line::SHORT_REACH;
use super::{
    Algorithm, Bounds, INFINITY, Knobs, MAX_DEPTH, Past, Searchable, Searcher, TranspositionTable, is_decisive,
};
use crate::eval::Evaluation;
use crate::eval::Score;
use crate::moves::Move;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// One thread's share of a depth.
pub type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

pub struct Analysis<'a> {
    pub evaluation: &'a Evaluation,
    pub algorithm: Algorithm,
    pub knobs: Knobs,
    pub past: Past<'a>,
    /// They hold for each thread.
    pub bounds: Bounds,
    pub lines: usize,
    pub threads: usize,
    /// Runs one task for each of `threads`, side by side if it can, and returns when all have ended.
    pub run_all: fn(Vec<Task>),
}

pub struct Variation {
    pub value: Score,
    pub moves: Vec<Move>,
}

pub struct AnalysisResult {
    /// Best first.
    pub lines: Vec<Variation>,
    pub depth: u32,
    pub nodes: u64,
    /// The root moves that were searched at `depth`.
    pub covered: usize,
}

/// A root move's index and value.
type Rated = (usize, Score);

/// One depth's work, shared by the threads.
struct Iteration<'a, Node> {
    children: &'a [Node],
    order: &'a [Rated],
    depth: i32,
    lines: usize,
    next: AtomicUsize,
    /// Best first. Only the leading `lines` values are exact.
    rated: Mutex<Vec<Rated>>,
}

impl<G: Searchable> Searcher<G> {
    fn take_root_moves(&mut self, work: &Iteration<G::Node>) {
        let rated = || work.rated.lock().unwrap_or_else(PoisonError::into_inner);
        let floor = || rated().get(work.lines - 1).map_or(-INFINITY, |&(_, value)| value - 1);
        while let Some(&(index, _)) = work.order.get(work.next.fetch_add(1, Relaxed)) {
            let child = &work.children[index];
            let alpha = floor();
            let is_worse = alpha > -INFINITY && -self.search(child, work.depth - 1, -alpha - 1, -alpha, 1) <= alpha;
            let alpha = floor();
            let value = if is_worse { alpha } else { -self.search(child, work.depth - 1, -INFINITY, -alpha, 1) };
            if self.counter.stopped {
                return;
            }
            let mut rated = rated();
            rated.push((index, if value > alpha { value } else { -INFINITY }));
            rated.sort_by_key(|&(index, value)| (-value, index));
        }
    }
}

/// The position must have a legal move.
pub fn analyze<G: Searchable>(root: &G::Node, request: &Analysis) -> AnalysisResult {
    let entries = if request.algorithm == Algorithm::Selective { TranspositionTable::ANALYSIS_ENTRIES } else { 1 };
    let table = Arc::new(TranspositionTable::new(entries));
    let searcher = |_| {
        let mut searcher = Searcher::<G>::sharing(request.evaluation, request.algorithm, request.knobs, table.clone());
        searcher.begin(root, request.past, &request.bounds);
        searcher
    };
    let mut searchers: Vec<Searcher<G>> = (0..request.threads).map(searcher).collect();
    let mut batch = searchers[0].expand(root);
    let order = searchers[0].order_by_one_ply(&mut batch);
    let mut order: Vec<Rated> = order.into_iter().map(|index| (index, batch.estimates[index])).collect();
    let lines = request.lines.clamp(1, batch.len);
    let mut finished = 1;
    let mut covered = batch.len;

    for depth in 2..=request.bounds.depth.unwrap_or(MAX_DEPTH) {
        if request.bounds.depth.is_none() && order[..lines].iter().all(|&(_, value)| is_decisive(value)) {
            break;
        }
        let children = &batch.nodes[..batch.len];
        let next = AtomicUsize::new(0);
        let rated = Mutex::default();
        let work = Iteration { children, order: &order, depth: depth as i32, lines, next, rated };
        let tasks = searchers.iter_mut().map(|searcher| Box::new(|| searcher.take_root_moves(&work)) as Task);
        (request.run_all)(tasks.collect());
        let rated = work.rated.into_inner().unwrap_or_else(PoisonError::into_inner);
        if searchers.iter().any(|searcher| searcher.counter.stopped) {
            break;
        }
        // The leaders go first, and the others keep their order.
        order.retain(|&(index, _)| rated[..lines].iter().all(|leader| leader.0 != index));
        order.splice(..0, rated[..lines].iter().copied());
        finished = depth;
        covered = rated.len();
    }

    let nodes = searchers.iter().map(|searcher| searcher.counter.nodes).sum();
    searchers[0].counter.start(&Bounds::default());
    let reach = if request.algorithm == Algorithm::Plain { MAX_DEPTH } else { SHORT_REACH };
    let line = |&(index, value): &Rated| Variation {
        value,
        moves: searchers[0].principal_line(root, batch.moves[index], finished, reach),
    };
    AnalysisResult { lines: order[..lines].iter().map(line).collect(), depth: finished, nodes, covered }
}
