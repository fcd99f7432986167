//! The settings of `learn`, some of which also train a discovery's teacher.

use crate::config::{MANY, Scope, Settings, empty_list, section};
use serde::{Deserialize, Serialize};

section! {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct LearnSettings as "learn." in Scope::Own("learn");
    /// Hidden units: 64, 128, 256 or 512. With 0, the budget chooses, and the network grows
    units: usize = 0, scope(Scope::Training), idle(has_teacher);
    /// The depth of the training games. With 0 it is 1, and 2 after 15 million positions or from a start with
    /// 256 units or more
    depth: u32 = 0, scope(Scope::Training), within(0.0, 6.0), idle(has_teacher);
    /// A factor on the learning rate
    rate: f64 = 1.0, scope(Scope::Training), within(0.01, 10.0), idle(has_teacher);
    /// The most checks before the last. A short run has fewer, so that training gets most of its budget
    checks: u64 = 12, within(1.0, 1000.0);
    /// The opponents against which a candidate must hold the champion's level
    styles: Vec<String> = empty_list(), players();
    /// The pairs against each of them
    style_pairs: u64 = 100, within(10.0, MANY), idle(without_styles);
}

fn has_teacher(settings: &Settings) -> Option<&'static str> {
    (!settings.discover.teacher.is_empty()).then_some("the teacher is given")
}

fn without_styles(settings: &Settings) -> Option<&'static str> {
    settings.learn.styles.is_empty().then_some("learn.styles is empty")
}
