//! What a budget buys at the pace that the engines showed, and what to run if that is too little.

use crate::config::{Pace, Scope, Setup};
use crate::stats::LEAST_PAIRS;
use crate::text::{count_of, shell_line};
use std::time::Duration;

/// A GSPRT at the usual error rates passes a gain of this many Elo, over the root of the pairs that it takes.
/// That is 695 Elo for a whole score, times a pair's deviation of 0.3, times the root of 2 × 0.9 × ln 19.
const SHOWN_ELO: f64 = 480.0;
/// A test for a larger gain is no help to anyone.
const MOST_SOUGHT_ELO: f64 = 150.0;
/// A pace is measured in a few moves, so a budget that is advised has this much to spare.
const SPARE: f64 = 1.5;
const BUDGET_FLAGS: [&str; 3] = ["--for", "--max-pairs", "--pairs"];

/// The fewest pairs with which a run can answer its question.
pub struct Need {
    purpose: &'static str,
    pub pairs: u64,
    /// A flag with its value, and the pairs that would do with that.
    pub cheaper: Option<([String; 2], u64)>,
}

impl Need {
    pub fn new(purpose: &'static str, pairs: u64) -> Need {
        Need { purpose, pairs, cheaper: None }
    }

    pub fn of_contest(setup: &Setup) -> Need {
        if !setup.uses(Scope::Tests) {
            // Whoever asks for a few pairs knows what they get.
            let wanted = LEAST_PAIRS * setup.kind.matches(setup).1;
            let asked = setup.settings.budget.most_jobs();
            return Need::new("an Elo figure", if asked > 0 { wanted.min(asked) } else { wanted });
        }
        let test = setup.settings.test;
        let mut need = Need::new("its test", pairs_to_show(test.elo1 - test.elo0));
        if let Some(pairs) = setup.trial.as_ref().and_then(|trial| pairs_bought(setup, &trial.pace))
            && gain_shown_by(pairs) <= MOST_SOUGHT_ELO
        {
            let elo1 = (test.elo0 + gain_shown_by(pairs)).ceil();
            need.cheaper = Some((["--elo1".into(), elo1.to_string()], pairs as u64));
        }
        need
    }
}

fn gain_shown_by(pairs: f64) -> f64 {
    SHOWN_ELO / pairs.sqrt()
}

fn pairs_to_show(gain: f64) -> u64 {
    ((SHOWN_ELO / gain).powi(2) as u64).max(LEAST_PAIRS)
}

/// None if the run has no budget.
fn pairs_bought(setup: &Setup, pace: &Pace) -> Option<f64> {
    let counted = setup.settings.budget.most_jobs();
    let counted = (counted > 0).then_some(counted as f64);
    counted.into_iter().chain(setup.pairs_in_time(pace)).reduce(f64::min).map(f64::floor)
}

/// Rounded up to about two digits, as `--for` takes it.
fn time_text(seconds: f64) -> String {
    let unit = match seconds {
        ..1.0 => 0.01,
        ..10.0 => return format!("{:.1}s", (10.0 * seconds).ceil() / 10.0),
        ..120.0 => 1.0,
        ..7200.0 => 60.0,
        _ => 3600.0,
    };
    let milliseconds = ((seconds / unit).ceil() * unit * 1000.0).round();
    humantime::format_duration(Duration::from_millis(milliseconds as u64)).to_string().replace(' ', "")
}

fn time_for(setup: &Setup, pace: &Pace, pairs: f64) -> String {
    time_text(pairs * pace.seconds / setup.settings.threads as f64)
}

pub fn what_it_buys(setup: &Setup, pace: &Pace) -> String {
    let threads = count_of(setup.settings.threads as u64, "thread");
    let [takes, buys] = if pace.is_slower { ["over", "at most"] } else { ["about", "about"] };
    let opening = format!("a pair at {} takes {takes} {}", pace.limit, time_text(pace.seconds));
    let Some(pairs) = pairs_bought(setup, pace) else {
        let pairs = setup.kind.need(setup).pairs;
        let time = time_for(setup, pace, pairs as f64);
        return format!("{opening}, so the {pairs} pairs that a verdict may need take {takes} {time} on {threads}");
    };
    let counted = count_of(pairs as u64, "pair");
    let bought = if pairs as u64 == setup.settings.budget.most_jobs() && pairs > 0.0 {
        format!("the budget of {counted} takes {takes} {} on {threads}", time_for(setup, pace, pairs))
    } else {
        format!("the budget buys {buys} {counted} on {threads}")
    };
    if pairs < LEAST_PAIRS as f64 {
        return format!("{opening}, so {bought}. That is too few to show any gain");
    }
    format!("{opening}, so {bought}. The smallest gain that they can show is about {:.0} Elo", gain_shown_by(pairs))
}

/// The command without these flags and their values, and then with `added`.
fn changed(command: &[String], removed: &[&str], added: &[String]) -> String {
    let mut kept = Vec::new();
    let mut words = command.iter().cloned();
    while let Some(word) = words.next() {
        if removed.contains(&word.as_str()) {
            words.next();
        } else if !word.split_once('=').is_some_and(|(flag, _)| removed.contains(&flag)) {
            kept.push(word);
        }
    }
    kept.extend_from_slice(added);
    shell_line(&kept)
}

pub fn why_hopeless(setup: &Setup, pace: &Pace, command: &[String]) -> Option<String> {
    let bought = pairs_bought(setup, pace)? as u64;
    let need = setup.kind.need(setup);
    if bought >= need.pairs {
        return None;
    }
    // This run has taken its folder.
    let mut removed = vec!["--out"];
    let mut added = Vec::new();
    let mut pairs = need.pairs;
    if let Some((flag, fewer)) = &need.cheaper {
        removed.push(&flag[0]);
        added.extend(flag.clone());
        pairs = *fewer;
    }
    if bought < pairs {
        removed.extend(BUDGET_FLAGS);
        if bought == setup.settings.budget.most_jobs() && bought > 0 {
            added.extend(["--max-pairs".into(), pairs.to_string()]);
        } else {
            added.extend(["--for".into(), time_for(setup, pace, SPARE * pairs as f64)]);
        }
    }
    Some(format!(
        "this plan has little hope: {} needs about {} pairs, and the budget buys {bought}. This would work: {}",
        need.purpose,
        need.pairs,
        changed(command, &removed, &added)
    ))
}
