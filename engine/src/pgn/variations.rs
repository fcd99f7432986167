//! The variations of a game's text, as a repertoire has them.

use super::tokens::{Placed, Token, Tokens};

/// A move in the tree of a game's lines.
pub struct TreeMove<'a> {
    /// The index of the move before it. None for a first move.
    pub parent: Option<usize>,
    pub word: &'a str,
    /// In the file.
    pub line: usize,
    pub is_main_line: bool,
}

/// Every move of a text that begins on line `line`, each after its parent. Empty if it has no variations.
pub fn move_tree(text: &str, line: usize) -> Vec<TreeMove<'_>> {
    if !text.contains('(') {
        return Vec::new();
    }
    let mut tree: Vec<TreeMove> = Vec::new();
    let mut last = None;
    // Where each line that a variation has interrupted goes on.
    let mut interrupted: Vec<Option<usize>> = Vec::new();
    for Placed { token, line, .. } in Tokens::new(text, line).with_variations() {
        match token {
            Token::Move(word) => {
                tree.push(TreeMove { parent: last, word, line, is_main_line: interrupted.is_empty() });
                last = Some(tree.len() - 1);
            }
            // A variation takes the place of the move before it.
            Token::Open => {
                interrupted.push(last);
                last = last.and_then(|index| tree[index].parent);
            }
            Token::Close => last = interrupted.pop().flatten(),
            _ => {}
        }
    }
    if tree.iter().all(|each| each.is_main_line) { Vec::new() } else { tree }
}
