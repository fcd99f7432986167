use super::testing::setup;
use super::*;
use crate::classic::{AuditRequest, audit};
use crate::config::Budget;
use crate::store::{RunFolder, Status};

fn session() -> Session {
    Session { threads: Some(2), ..Session::default() }
}

fn origin(folder: &tempfile::TempDir) -> Origin {
    Origin { out: Some(folder.path().into()), command: vec!["test".into()] }
}

#[test]
fn a_stopped_run_resumes_and_can_be_measured_audited_and_verified() {
    let place = tempfile::tempdir().unwrap();
    let changes = [
        "budget.max_pairs=60",
        "limit.depth=1",
        "ending.adjudicate=classic",
        "ending.plies=40",
        "spsa.schedule=fishtest",
    ];
    let stopped = session();
    stopped.stop.store(true, std::sync::atomic::Ordering::Relaxed);
    let ended = start(setup("tune", "quick", &changes), origin(&place), stopped).unwrap();
    assert!(ended.require_finished().unwrap_err().to_string().contains("stopped before the end"));

    let folder = RunFolder::existing(place.path()).unwrap();
    let ended = resume(folder.clone(), &ResumeRequest::default(), session()).unwrap();
    assert_eq!(ended.snapshot.state.status, Status::Finished);
    let played = ended.snapshot.plan.all_pairs;

    let smaller =
        ResumeRequest { budget: Some(Budget { max_pairs: 1, ..Budget::default() }), ..ResumeRequest::default() };
    assert!(resume(folder.clone(), &smaller, session()).err().unwrap().to_string().contains("give more"));

    let request = MeasureRequest { pairs: Some(12), against: vec!["kaah".into()], ..MeasureRequest::default() };
    let (snapshot, measured) = measure(&folder, &request, session()).unwrap();
    assert_eq!(measured.iter().map(|phase| phase.pairs()).collect::<Vec<_>>(), [12]);
    assert_eq!(snapshot.plan.all_pairs, played + 12);

    let audits = audit(&folder, &AuditRequest { games: 3, plies: 20, seed: None, threads: 1 }).unwrap();
    assert!(audits.iter().any(|rule| rule.sampled == 3));
    let verified = verify_run(&folder, None).unwrap();
    assert_eq!((verified.games, verified.faults), (2 * (played + 12), 0));
}
