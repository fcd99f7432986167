//! Which settings act in which kind of run.

use super::{Method, RunKind};

/// The runs in which a setting does something.
#[derive(Clone, Copy)]
pub enum Scope {
    Every,
    /// Any run that plays a GSPRT.
    Tests,
    /// `match`, `test` and `rate`.
    Comparing,
    /// Any run that tunes.
    Tuning,
    /// Any run that tunes by SPSA.
    Spsa,
    /// Any run that tunes values that are known before it begins.
    Parameters,
    /// `tune`, `learn` and `discover`.
    Campaigns,
    /// `learn` and `discover`.
    Training,
    Only(RunKind),
    /// A run of `tune` with this method.
    TuneBy(Method),
}

/// A key, or a whole section. What is not listed acts in every run.
const SCOPES: [(&str, Scope); 20] = [
    ("opening.in_book", Scope::Comparing),
    ("budget.iterations", Scope::TuneBy(Method::Spsa)),
    ("budget.generations", Scope::TuneBy(Method::Ladder)),
    ("tune.checks", Scope::TuneBy(Method::Spsa)),
    ("tune.check_every", Scope::TuneBy(Method::Spsa)),
    ("tune.rounds", Scope::TuneBy(Method::Spsa)),
    ("ladder", Scope::TuneBy(Method::Ladder)),
    ("spsa", Scope::Spsa),
    ("tune", Scope::Only(RunKind::Tune)),
    ("measure", Scope::Campaigns),
    ("learn.units", Scope::Training),
    ("learn.depth", Scope::Training),
    ("learn.rate", Scope::Training),
    ("learn", Scope::Only(RunKind::Learn)),
    ("discover", Scope::Only(RunKind::Discover)),
    ("rate", Scope::Only(RunKind::Rate)),
    ("study", Scope::Only(RunKind::Study)),
    ("weights", Scope::Tuning),
    ("ranges", Scope::Parameters),
    ("test", Scope::Tests),
];

impl Scope {
    pub fn of(key: &str) -> Scope {
        let listed = |name: &str| SCOPES.iter().find(|(known, _)| *known == name).map(|&(_, scope)| scope);
        let section = key.split('.').next().unwrap_or(key);
        listed(key).or(listed(section)).unwrap_or(Scope::Every)
    }

    pub fn covers(self, kind: RunKind, method: Method) -> bool {
        match self {
            Scope::Every => true,
            Scope::Tests => !matches!(kind, RunKind::Match | RunKind::Rate),
            Scope::Comparing => !kind.tunes(),
            Scope::Tuning => kind.tunes(),
            Scope::Spsa => kind.tunes() && matches!(method, Method::Spsa | Method::Discover),
            Scope::Parameters => kind.tunes() && kind.own_method().is_none(),
            Scope::Training => matches!(kind, RunKind::Learn | RunKind::Discover),
            Scope::Campaigns => kind.is_campaign(),
            Scope::Only(wanted) => kind == wanted,
            Scope::TuneBy(wanted) => kind == RunKind::Tune && method == wanted,
        }
    }
}
