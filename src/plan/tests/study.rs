use super::*;
use crate::kinds::study::plan::{Progress, Study, overlap_with_base};

fn study(changes: &[&str]) -> Setup {
    setup("study", "study", changes)
}

fn asked<'a, F>(run: &'a Simulator<F>, question: &Question) -> Vec<&'a Phase> {
    run.closed.iter().filter(|phase| phase.question.as_ref() == Some(question)).collect()
}

/// Only three criteria are worth anything, one of them a slow one: up to `gain` each at a weight of 60, and any other weight harms.
fn three_good_criteria(gain: f64) -> impl Fn(&Player) -> f64 {
    move |player| {
        let criteria = player.criteria().map(|criterion| {
            let weight = value(player, &criterion.name) / 60.0;
            let is_good = ["sumito32", "anglesDeTriangles", "menaceDeCoupure"].contains(&criterion.name.as_str());
            if is_good { gain * (1.0 - (weight - 1.0).abs()) } else { -20.0 * weight.abs().min(1.0) }
        });
        criteria.sum()
    }
}

#[test]
#[ignore = "slow"]
fn games_go_where_the_answer_is_open_and_the_criteria_that_pay_end_in_the_champion() {
    let run =
        Simulator::new(study(&["study.library=true", "budget.max_pairs=100000"]), three_good_criteria(80.0)).finish();
    let state: &Study = run.plan.program_as().unwrap();
    let finalists: Vec<_> = state.candidates.iter().filter(|each| each.progress == Progress::Finalist).collect();
    assert!((2..=8).contains(&finalists.len()), "{} finalists", finalists.len());
    let rounds = |name: &str| asked(&run, &Question::Screen(name.into())).len();
    assert_eq!(rounds("caseA1"), 0, "a sum of the base's terms needs no games");
    assert!(state.candidates.iter().filter(|each| rounds(&each.name) > 1).count() <= 18);

    let longest = finalists.iter().map(|each| each.iterations).max();
    assert_eq!(Some(asked(&run, &Question::RetuneBase)[0].pairs()), longest);
    let champion = run.plan.champion().unwrap();
    let mut members: Vec<&str> = champion.criteria().map(|criterion| criterion.name.as_str()).collect();
    members.sort();
    assert!(finalists.iter().any(|each| each.name == "menaceDeCoupure"));
    assert_eq!(members, ["anglesDeTriangles", "sumito32"]);
    let last_check = run.of_role(Role::Check).pop().unwrap();
    assert_eq!(
        (last_check.verdict(), &last_check.matchup.players[0].engine),
        (Some(Verdict::Accepted), &champion.engine)
    );
    assert!(asked(&run, &Question::TimeChampion)[0].matchup.is_timed());
    assert!(asked(&run, &Question::Confirm("sumito32".into()))[0].needs_unseen_openings());
}

/// Strength here swings with the slightest change in how much the centre counts, so one
/// tuning beats another by chance. That must not be put down to the criterion.
#[test]
fn a_useless_criterion_does_not_beat_its_twin_however_the_tunings_fall() {
    let mut setup = study(&["study.names=caseC3", "budget.max_pairs=3000"]);
    let survey = setup.survey.clone();
    let overlap = overlap_with_base(&setup, "caseC3").unwrap();
    let [(_, center), (_, material)] = [survey.index("center").unwrap(), survey.material()]
        .map(|term| *overlap.factors.iter().find(|(known, _)| *known == term).unwrap());
    let elo = |player: &Player| {
        let weight = player.value("caseC3").unwrap_or_default();
        100.0 * ((value(player, "center") + weight * center) / (1.0 + weight * material)).sin()
    };
    let mut beat = [0, 0];
    for seed in 1..=20 {
        setup.settings.seed = seed;
        let run = Simulator::new(setup.clone(), elo).finish();
        for (count, question) in beat.iter_mut().zip([Question::Confirm, Question::Control]) {
            *count += asked(&run, &question("caseC3".into())).iter().filter(|phase| phase.elo().elo_low > 0.0).count();
        }
    }
    assert!(beat[0] >= 4 && beat[1] <= 1, "{beat:?}");
}

/// Some criteria are nearly the material again, so their line mostly rescales the other weights.
/// That is worst if those are large beside the material, as they are once `origin` is tuned.
#[test]
fn weighing_a_criterion_probes_at_about_one_scale_of_the_other_weights() {
    let base = "weights=origin,center=396,cohesion=441,edge=-114,mob=336,iso=-20,dng=-361,fortress=43";
    for name in ["scGain", "scPerte", "cases", "compac", "caseE5"] {
        let setup = study(&[base, &format!("study.names={name}"), "budget.max_pairs=2000"]);
        let mut run = Simulator::new(setup, |_: &Player| 0.0);
        let mut probes = 0;
        loop {
            let is_weighing = run.plan.phase().is_some_and(|phase| matches!(phase.question, Some(Question::Weigh(_))));
            let Some(job) = run.step() else { break };
            if is_weighing {
                // `fortress` has little in common with any criterion, so only a rescaling would move it far.
                let [plus, minus] = job.players().map(|player| value(&player, "fortress"));
                assert!(plus / minus > 0.5 && plus / minus < 2.0, "{name}: {plus} against {minus}");
                probes += 1;
            }
        }
        assert!(probes > 50, "{name}");
    }
}

#[test]
fn two_terms_that_mirror_each_other_are_studied_as_one() {
    let setup = study(&["study.names=scPerte,sumito32,scGain", "budget.max_pairs=8000"]);
    let elo = |player: &Player| {
        let [gain, loss] = ["scGain", "scPerte"].map(|name| value(player, name));
        assert_eq!(gain, loss, "{}", player.name);
        200.0 * (gain / 100.0).tanh() + three_good_criteria(200.0)(player)
    };
    let run = Simulator::new(setup, elo).finish();
    assert!(asked(&run, &Question::Screen("scGain".into())).is_empty());
    let control = asked(&run, &Question::Control("scPerte".into()))[0];
    assert!(control.elo().elo_low > 0.0);
    assert_eq!(value(&control.matchup.players[1], "scGain"), 0.0);
    assert_eq!(asked(&run, &Question::TuneSet).len(), 1);
    assert!(value(run.plan.champion().unwrap(), "scGain") > 0.0);
}

#[test]
fn a_studied_term_is_off_in_the_base_and_every_budget_is_kept() {
    let mut setup = study(&["study.names=compac,billesAmies", "budget.max_pairs=1"]);
    for pairs in [1, 7, 60, 999, 9000] {
        setup.settings.budget.max_pairs = pairs;
        let run = Simulator::new(setup.clone(), distant_peak).finish();
        assert!(run.plan.all_pairs <= pairs);
        for phase in run.closed.iter().filter(|phase| !phase.label.contains("compac") && phase.role == Role::Tuning) {
            let is_set = phase.question == Some(Question::TuneSet);
            assert!(
                is_set
                    || (value(&phase.matchup.players[0], "compac") == 0.0
                        && !phase.matchup.tuned.contains(&"compac".into()))
            );
        }
    }
}

#[test]
fn more_time_for_an_ended_study_goes_to_the_same_deciding_matches() {
    let setup = study(&["study.names=sumito32,caseC3", "study.together=true", "budget.max_pairs=6000"]);
    let mut run = Simulator::new(setup, three_good_criteria(80.0)).finish();
    let before = run.plan.all_pairs;
    run.plan.decide(&run.setup, in_pairs(18_000));
    let run = run.finish();
    assert!((before + 5000..=18_000).contains(&run.plan.all_pairs), "{}", run.plan.all_pairs);
    for question in [Question::Fair, Question::Confirm("sumito32".into()), Question::Control("sumito32".into())] {
        let [first, second] = asked(&run, &question)[..] else { panic!("expected two matches on {question:?}") };
        assert!(first.matchup == second.matchup && second.pairs() > first.pairs(), "{question:?}");
        assert!(second.adds_to_earlier(&run.setup));
    }
}
