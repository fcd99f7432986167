//! The best few moves of a position. Threads take root moves from one queue and share one
//! transposition table, and no root move is reduced, so the scores can be compared.

use super::{Algorithm, Bounds, INFINITY, Knobs, MAX_DEPTH, Pulse, Searcher, Table, is_decisive};
use crate::games::{Move, Score, Searchable};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

pub struct Analysis<'a> {
    pub weights: &'a [f64],
    pub algorithm: Algorithm,
    pub knobs: Knobs,
    pub bounds: Bounds,
    pub lines: usize,
    pub threads: usize,
}

pub struct Line {
    pub value: Score,
    pub moves: Vec<Move>,
}

pub struct Findings {
    /// Best first.
    pub lines: Vec<Line>,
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
            let (child, alpha) = (&work.children[index], floor());
            let is_worse = alpha > -INFINITY && -self.search(child, work.depth - 1, -alpha - 1, -alpha, 1) <= alpha;
            let alpha = floor();
            let value = if is_worse { alpha } else { -self.search(child, work.depth - 1, -INFINITY, -alpha, 1) };
            if self.budget.stopped {
                return;
            }
            let mut rated = rated();
            rated.push((index, if value > alpha { value } else { -INFINITY }));
            rated.sort_by_key(|&(index, value)| (-value, index));
        }
    }

    /// Follows the table as far as it knows, and searches for the rest.
    fn principal_line(&mut self, root: &G::Node, first: Move, depth: u32) -> Vec<Move> {
        let (mut line, mut node) = (vec![first], G::child(root, first));
        for ply in 1..depth as usize {
            if G::is_lost(&node) {
                break;
            }
            let known = self.table.probe(G::hash(&node), ply).filter(|entry| entry.is_lower_bound);
            let next = known.map(|entry| entry.best).filter(|&best| G::allows(&node, best)).unwrap_or_else(|| {
                let left = (depth as usize - ply) as i32;
                let left = if self.algorithm == Algorithm::Plain { left } else { left.min(2) };
                self.search(&node, left, -INFINITY, INFINITY, ply);
                self.killers[ply][0]
            });
            if !G::allows(&node, next) {
                break;
            }
            line.push(next);
            node = G::child(&node, next);
        }
        line
    }
}

/// The position must have a legal move.
pub fn analyze<G: Searchable>(position: &G::Position, request: &Analysis) -> Findings {
    let entries = if request.algorithm == Algorithm::Selective { Table::ANALYSIS_ENTRIES } else { 1 };
    let table = Arc::new(Table::new(entries));
    let share = Bounds { nodes: request.bounds.nodes.map(|nodes| nodes / request.threads as u64), ..request.bounds };
    let searcher = |_| {
        let mut searcher = Searcher::<G>::sharing(request.weights, request.algorithm, request.knobs, table.clone());
        searcher.budget.start(&share, &Pulse::default());
        searcher.measure_stride(&G::node(position));
        searcher
    };
    let mut searchers: Vec<Searcher<G>> = (0..request.threads).map(searcher).collect();
    let root = G::node(position);
    let mut frame = searchers[0].expand(&root);
    let order = searchers[0].order_by_one_ply(&mut frame);
    let mut order: Vec<Rated> = order.into_iter().map(|index| (index, frame.values[index])).collect();
    let (lines, mut finished, mut covered) = (request.lines.clamp(1, frame.len), 1, frame.len);

    for depth in 2..=request.bounds.depth.unwrap_or(MAX_DEPTH) {
        if request.bounds.depth.is_none() && order[..lines].iter().all(|&(_, value)| is_decisive(value)) {
            break;
        }
        let children = &frame.nodes[..frame.len];
        let (next, rated) = (AtomicUsize::new(0), Mutex::default());
        let work = Iteration { children, order: &order, depth: depth as i32, lines, next, rated };
        std::thread::scope(|scope| {
            for searcher in &mut searchers {
                scope.spawn(|| searcher.take_root_moves(&work));
            }
        });
        let rated = work.rated.into_inner().unwrap_or_else(PoisonError::into_inner);
        if searchers.iter().any(|searcher| searcher.budget.stopped) {
            break;
        }
        // The leaders go first, and the others keep their order.
        order.retain(|&(index, _)| rated[..lines].iter().all(|leader| leader.0 != index));
        order.splice(..0, rated[..lines].iter().copied());
        (finished, covered) = (depth, rated.len());
    }

    let nodes = searchers.iter().map(|searcher| searcher.budget.nodes).sum();
    searchers[0].budget.start(&Bounds::default(), &Pulse::default());
    let line = |&(index, value): &Rated| Line {
        value,
        moves: searchers[0].principal_line(&root, frame.moves[index], finished),
    };
    Findings { lines: order[..lines].iter().map(line).collect(), depth: finished, nodes, covered }
}
