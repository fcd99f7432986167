//! Which settings act in which kind of run.

use super::{Method, RunKind};

/// The runs in which a setting does something.
#[derive(Clone, Copy)]
pub enum Scope {
    Every,
    /// Any run that plays a GSPRT.
    Tests,
    /// Any run that tunes.
    Tuning,
    /// Any run that tunes by this method.
    TuningBy(Method),
    /// Any run that tunes named values.
    Parameters,
    /// `tune` and `learn`.
    Campaigns,
    /// Either kind of study.
    Studies,
    Only(RunKind),
    /// A run of `tune` with this method.
    TuneBy(Method),
}

/// A key, or a whole section. What is not listed acts in every run.
const SCOPES: [(&str, Scope); 15] = [
    ("budget.iterations", Scope::TuneBy(Method::Spsa)),
    ("budget.generations", Scope::TuneBy(Method::Ladder)),
    ("tune.checks", Scope::TuneBy(Method::Spsa)),
    ("tune.check_every", Scope::TuneBy(Method::Spsa)),
    ("tune.rounds", Scope::TuneBy(Method::Spsa)),
    ("ladder", Scope::TuneBy(Method::Ladder)),
    ("spsa", Scope::SPSA),
    ("tune", Scope::Only(RunKind::Tune)),
    ("measure", Scope::Campaigns),
    ("learn", Scope::Only(RunKind::Learn)),
    ("study.movetime", Scope::Studies),
    ("study", Scope::Only(RunKind::Study)),
    ("weights", Scope::Tuning),
    ("ranges", Scope::Parameters),
    ("test", Scope::Tests),
];

impl Scope {
    pub const SPSA: Scope = Scope::TuningBy(Method::Spsa);

    pub fn of(key: &str) -> Scope {
        let listed = |name: &str| SCOPES.iter().find(|(known, _)| *known == name).map(|&(_, scope)| scope);
        let section = key.split('.').next().unwrap_or(key);
        listed(key).or(listed(section)).unwrap_or(Scope::Every)
    }

    pub fn covers(self, kind: RunKind, method: Method) -> bool {
        match self {
            Scope::Every => true,
            Scope::Tests => kind != RunKind::Match,
            Scope::Tuning => kind.tunes(),
            Scope::TuningBy(wanted) => kind.tunes() && method == wanted,
            Scope::Parameters => kind.tunes() && kind != RunKind::Learn,
            Scope::Campaigns => kind.is_campaign(),
            Scope::Studies => kind.studies(),
            Scope::Only(wanted) => kind == wanted,
            Scope::TuneBy(wanted) => kind == RunKind::Tune && method == wanted,
        }
    }
}
