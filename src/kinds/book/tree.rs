//! The searched positions as a tree: their scores backed up, and which position to search next.

use crate::arena::Candidate;
use crate::book::MoveScore;
use crate::games::{Move, Position, Side};
use std::collections::HashMap;
use std::hash::Hasher;

/// In logits. A move that scores so much less than the best is e times less likely.
const SPREAD: f64 = 0.1;
/// How much the side that follows the book cares for a move as good as the one that it plays.
const SECOND_THOUGHTS: f64 = 0.25;
/// Each ply is this much less likely to matter, so that no forced line runs on for ever.
const FADING: f64 = 0.95;
/// The seed changes a likelihood by up to this share.
const JITTER: f64 = 0.1;
/// In points. Moves that were searched less deep stay this far behind the best.
const BEHIND: f64 = 0.1;

#[derive(Clone)]
pub struct Searched {
    pub position: Position,
    pub ply: u32,
    pub candidates: Vec<Candidate>,
}

struct Node {
    searched: Searched,
    /// For each candidate, the symmetric key of where it leads, unless that ends the game.
    sequels: Vec<Option<u64>>,
}

/// Lines that meet share their positions, up to symmetry.
pub struct Tree {
    start: Position,
    nodes: Vec<Node>,
    index_of: HashMap<u64, usize>,
}

fn best_of(moves: &[MoveScore]) -> usize {
    (0..moves.len()).rev().max_by(|&one, &other| moves[one].score.total_cmp(&moves[other].score)).unwrap_or(0)
}

impl Tree {
    pub fn new(start: Position) -> Tree {
        Tree { start, nodes: Vec::new(), index_of: HashMap::new() }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn add(&mut self, searched: Searched) {
        let sequel = |candidate: &Candidate| {
            let next = searched.position.play(candidate.played);
            next.result().is_none().then(|| next.symmetric_key())
        };
        let sequels = searched.candidates.iter().map(sequel).collect();
        self.index_of.insert(searched.position.symmetric_key(), self.nodes.len());
        self.nodes.push(Node { searched, sequels });
    }

    /// A move back to an earlier ply has no child, so the tree has no circles.
    fn child(&self, node: &Node, candidate: usize) -> Option<usize> {
        let child = *self.index_of.get(&node.sequels[candidate]?)?;
        (self.nodes[child].searched.ply > node.searched.ply).then_some(child)
    }

    /// Parents come before their children.
    fn by_ply(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.len()).collect();
        order.sort_by_key(|&index| self.nodes[index].searched.ply);
        order
    }

    /// Each node's moves, scored by the best play from there on. They have no likelihood yet.
    fn backed_up(&self) -> Vec<Vec<MoveScore>> {
        let mut all: Vec<Vec<MoveScore>> = vec![Vec::new(); self.len()];
        for index in self.by_ply().into_iter().rev() {
            let node = &self.nodes[index];
            let scored = |(place, own): (usize, &Candidate)| {
                let reply = self.child(node, place).map(|child| all[child][best_of(&all[child])]);
                let (score, depth) = reply.map_or((own.score, own.depth), |reply| (-reply.score, reply.depth + 1));
                MoveScore { score, depth, likelihood: 0.0 }
            };
            let mut moves: Vec<MoveScore> = node.searched.candidates.iter().enumerate().map(scored).collect();
            let (trusted, shallow): (Vec<usize>, Vec<usize>) =
                (0..moves.len()).partition(|&place| place == 0 || self.child(node, place).is_some());
            let best = trusted.iter().map(|&place| moves[place].score).fold(f64::MIN, f64::max);
            for place in shallow {
                moves[place].score = moves[place].score.min(best - BEHIND);
            }
            all[index] = moves;
        }
        all
    }

    /// How likely each move of a node is, for a side that follows the book and for one that does not.
    fn chances(&self, node: &Node, moves: &[MoveScore]) -> Vec<[f64; 2]> {
        let best = best_of(moves);
        let spread = SPREAD * self.start.game().info().points_per_logit;
        let merits: Vec<f64> = moves.iter().map(|each| libm::exp((each.score - moves[best].score) / spread)).collect();
        let all_merits: f64 = merits.iter().sum();
        let chances = |(place, candidate): (usize, &Candidate)| {
            let following = if place == best { 1.0 } else { SECOND_THOUGHTS * merits[place] };
            let free = (candidate.votes + merits[place] / all_merits) / 2.0;
            // Any first move may be met, or be dealt as an opening.
            let any = 1.0 / moves.len() as f64;
            [following, free].map(|chance| if node.searched.ply == 0 { (chance + any) / 2.0 } else { chance })
        };
        node.searched.candidates.iter().enumerate().map(chances).collect()
    }

    /// Each node's moves with their scores, and their likelihood if either side follows the book.
    fn weighed(&self) -> Vec<Vec<MoveScore>> {
        let mut all = self.backed_up();
        // By the side that follows the book.
        let mut reach = vec![[0.0; 2]; self.len()];
        if let Some(root) = reach.first_mut() {
            *root = [0.5; 2];
        }
        for index in self.by_ply() {
            let node = &self.nodes[index];
            let mover = node.searched.position.turn();
            for (place, [following, free]) in self.chances(node, &all[index]).into_iter().enumerate() {
                for follower in Side::BOTH {
                    let chance = if follower == mover { following } else { free };
                    let passed_on = reach[index][follower as usize] * chance * FADING;
                    all[index][place].likelihood += passed_on;
                    if let Some(child) = self.child(node, place) {
                        reach[child][follower as usize] += passed_on;
                    }
                }
            }
        }
        all
    }

    /// Every position with its moves.
    pub fn scores(&self) -> impl Iterator<Item = (&Position, Vec<(Move, MoveScore)>)> {
        self.nodes.iter().zip(self.weighed()).map(|(Node { searched, .. }, scores)| {
            (&searched.position, searched.candidates.iter().map(|candidate| candidate.played).zip(scores).collect())
        })
    }

    /// The likeliest positions that have not been searched, each with its ply.
    pub fn frontier(&self, most: usize, seed: u64) -> Vec<(Position, u32)> {
        if self.nodes.is_empty() {
            return vec![(self.start.clone(), 0)];
        }
        // By key: the likelihood of all the ways there, and the last of those by ply.
        let mut open: HashMap<u64, (f64, &Searched, usize)> = HashMap::new();
        let scores = self.weighed();
        for index in self.by_ply() {
            let node = &self.nodes[index];
            for (place, sequel) in node.sequels.iter().enumerate() {
                let Some(key) = sequel.filter(|key| !self.index_of.contains_key(key)) else { continue };
                let earlier = open.get(&key).map_or(0.0, |way| way.0);
                open.insert(key, (earlier + scores[index][place].likelihood, &node.searched, place));
            }
        }
        let mut open: Vec<_> = open.into_iter().map(|(key, way)| (way.0 * jitter(key, seed), key, way)).collect();
        open.sort_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
        let ways = open.into_iter().take(most).map(|(_, _, way)| way);
        ways.map(|(_, parent, place)| (parent.position.play(parent.candidates[place].played), parent.ply + 1)).collect()
    }
}

fn jitter(key: u64, seed: u64) -> f64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(&[seed.to_le_bytes(), key.to_le_bytes()].concat());
    1.0 + JITTER * (hasher.finish() as f64 / u64::MAX as f64)
}
