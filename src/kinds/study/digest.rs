//! The first screen of a study's report: which criteria help, which do not, and which need more games.

use super::summary::Finding;
use crate::config::Setup;
use crate::player::criteria::find;
use crate::records::meanings;
use crate::report::effect::Effect;
use crate::stats::Elo;
use serde::Serialize;

/// A criterion whose gain is shown to be less than so many Elo counts as no help.
const NEGLIGIBLE_ELO: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    Helps,
    DoesNotHelp,
    NeedsGames,
}

const TITLES: [(Answer, &str); 3] =
    [(Answer::Helps, "Help"), (Answer::DoesNotHelp, "Do not help"), (Answer::NeedsGames, "Need more games")];

#[derive(Serialize)]
struct Entry {
    name: String,
    meaning: String,
    reason: String,
}

#[derive(Serialize)]
pub struct Group {
    title: &'static str,
    entries: Vec<Entry>,
}

/// `elo` is against the base, and `control` against its twin.
fn judge(effect: Effect, elo: Elo, control: Option<Elo>) -> (Answer, String) {
    let against_base = format!("It scores {} against the base", elo.phrase());
    match (effect, Effect::of(&elo)) {
        (Effect::Helps, _) => (Answer::Helps, format!("{against_base}.")),
        (Effect::AddsNothing, _) => (Answer::DoesNotHelp, "It only repeats what other terms count.".into()),
        (Effect::TooFewGames, _) => (Answer::NeedsGames, "It has too few games for a figure.".into()),
        (Effect::Hurts | Effect::DoesNotHelp, _) => (Answer::DoesNotHelp, format!("{against_base}.")),
        (Effect::Unclear, Effect::Helps) => match control {
            Some(control) if control.is_below(NEGLIGIBLE_ELO) => {
                let text = format!(
                    "{against_base}, but by its other weights: against its twin it scores {}.",
                    control.phrase()
                );
                (Answer::DoesNotHelp, text)
            }
            Some(control) if !control.too_few_games => {
                let text = format!(
                    "{against_base}, but that may be luck in tuning: against its twin it scores {}.",
                    control.phrase()
                );
                (Answer::NeedsGames, text)
            }
            _ => {
                (Answer::NeedsGames, format!("{against_base}, but has too few games against its twin to confirm that."))
            }
        },
        (Effect::Unclear, Effect::Hurts) => {
            (Answer::NeedsGames, format!("{against_base}, but that may be bad luck in tuning."))
        }
        (Effect::Unclear, _) if elo.is_below(NEGLIGIBLE_ELO) => {
            (Answer::DoesNotHelp, format!("{against_base}, so any gain is under {NEGLIGIBLE_ELO} Elo."))
        }
        (Effect::Unclear, _) => (Answer::NeedsGames, format!("{against_base}, which may be a gain or a loss.")),
    }
}

pub fn groups(setup: &Setup, findings: &[Finding]) -> Vec<Group> {
    let game = setup.settings.game;
    let meanings = meanings(game, findings.iter().filter_map(|finding| find(game, &setup.criteria, &finding.name)));
    let mut groups = Vec::new();
    for (wanted, title) in TITLES {
        let mut entries = Vec::new();
        for finding in findings {
            let (answer, mut reason) =
                judge(finding.effect, finding.equal_depth.elo, finding.control.map(|control| control.elo));
            if let Some(mirror) = &finding.mirror {
                reason += &format!(" It is judged together with {mirror}.");
            }
            if answer == wanted {
                let meaning = meanings.iter().rfind(|meaning| meaning.name == finding.name);
                let meaning = meaning.map_or("", |meaning| meaning.sentence).into();
                entries.push(Entry { name: finding.name.clone(), meaning, reason });
            }
        }
        groups.push(Group { title, entries });
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Penta;

    #[test]
    fn an_unclear_finding_needs_more_games_unless_its_gain_is_shown_to_be_small() {
        let [gain, loss, wide, narrow] =
            [[2, 5, 10, 20, 30], [30, 20, 10, 5, 2], [5, 8, 10, 8, 5], [900, 2000, 4000, 2000, 900]]
                .map(|counts| Elo::of(&Penta(counts)));
        for (elo, control, expected, words) in [
            (gain, Some(wide), Answer::NeedsGames, "luck in tuning: against its twin"),
            (gain, None, Answer::NeedsGames, "too few games against its twin"),
            (gain, Some(narrow), Answer::DoesNotHelp, "by its other weights"),
            (loss, None, Answer::NeedsGames, "bad luck"),
            (wide, None, Answer::NeedsGames, "a gain or a loss"),
            (narrow, None, Answer::DoesNotHelp, "under 10 Elo"),
        ] {
            let (answer, reason) = judge(Effect::Unclear, elo, control);
            assert_eq!(answer, expected, "{reason}");
            assert!(reason.contains(words), "{reason}");
        }
    }
}
