use super::*;
use crate::arena::Job;
use crate::event::EventKind;
use crate::lab::testing::setup;
use crate::plan::Plan;
use crate::player::Heartbeat;
use crate::pool::{ThreadPool, arenas};
use crate::store::{Header, RunState, Snapshot, Status, Store};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread::sleep;
use std::time::Duration;

/// For the tests of silence. A busy machine may stall a healthy thread for a good part of a second.
const WATCHDOG: Duration = Duration::from_secs(3);

/// A run whose watchdog never takes a slow thread, such as one that prints a backtrace, for a hung one.
fn run(sabotage: impl Fn(&Job, &Heartbeat) + Send + Sync + 'static) -> (Snapshot, Option<String>) {
    run_watched(Duration::from_secs(3600), sabotage)
}

/// A tuning run on three threads, with `sabotage` called before each job.
fn run_watched(
    watchdog: Duration,
    sabotage: impl Fn(&Job, &Heartbeat) + Send + Sync + 'static,
) -> (Snapshot, Option<String>) {
    let setup = setup("tune", "quick", &["budget.max_pairs=300", "limit.depth=1", "test.elo1=60", "ending.plies=80"]);
    let header =
        Header { id: "0".into(), created: String::new(), version: String::new(), command: String::new(), setup };
    let store = Store::create(None, &header, &Plan::new(&header.setup), &RunState::default()).unwrap();
    let sabotage = Arc::new(sabotage);
    let pool = ThreadPool::new(3, watchdog, move || {
        let (sabotage, mut play) = (sabotage.clone(), arenas());
        Box::new(move |job, heartbeat| {
            sabotage(job, heartbeat);
            // A worker that does not notice that it was cancelled.
            play(job, &Heartbeat { cancel: Arc::default(), ..heartbeat.clone() })
        })
    });
    let runner = Runner::open(&super::Record::new(store, None)).unwrap();
    let ending = runner.run(Box::new(pool.unwrap()), &AtomicBool::new(false), false).unwrap();
    (ending.snapshot, ending.pause)
}

fn on_job(
    epoch: u64,
    number: u64,
    times: u32,
    fault: impl Fn(&Heartbeat) + Send + Sync,
) -> impl Fn(&Job, &Heartbeat) + Send + Sync {
    let count = AtomicU32::new(0);
    move |job, heartbeat| {
        if (job.epoch, job.number) == (epoch, number) && count.fetch_add(1, Relaxed) < times {
            fault(heartbeat);
        }
    }
}

fn assert_undisturbed(snapshot: &Snapshot, watchdog_events: &[&str]) {
    let record = |snapshot: &Snapshot| serde_json::json!([snapshot.plan, snapshot.phases, snapshot.state.status]);
    assert_eq!(record(snapshot), record(&run(|_, _| ()).0));
    let events: Vec<_> = snapshot.events.iter().filter(|event| event.kind == EventKind::Watchdog).collect();
    assert_eq!(events.len(), watchdog_events.len());
    assert!(events.iter().zip(watchdog_events).all(|(event, part)| event.text.contains(part)));
}

#[test]
fn a_panicking_worker_is_replaced_and_its_job_played_again() {
    assert_undisturbed(&run(on_job(0, 5, 2, |_| panic!("injected"))).0, &["panicked (injected)"; 2]);
}

#[test]
fn a_hung_worker_is_replaced_and_never_waited_for() {
    let hang = on_job(0, 5, 1, |_| sleep(Duration::from_secs(3600)));
    assert_undisturbed(&run_watched(WATCHDOG, hang).0, &["heartbeat stopped"]);
}

#[test]
#[ignore = "slow"]
fn a_slow_but_living_search_is_no_failure() {
    let slow = |heartbeat: &Heartbeat| (0..100).filter(|_| heartbeat.beat()).for_each(|_| sleep(WATCHDOG / 50));
    assert_undisturbed(&run_watched(WATCHDOG, on_job(0, 5, 1, slow)).0, &[]);
}

#[test]
fn a_result_that_comes_after_its_epoch_is_ignored() {
    let (undisturbed, late) = (run(|_, _| ()).0, Arc::new(AtomicU32::new(0)));
    let check = undisturbed.phases[1].clone();
    assert!(check.pairs() < check.most_pairs());
    let stage = late.clone();
    // The job after the check's last is held until the next phase is under way, which then waits for it.
    let (snapshot, _) = run(move |job, heartbeat| {
        let wait_for = |wanted: u32| {
            (0..60_000).take_while(|_| stage.load(Relaxed) < wanted).for_each(|_| {
                heartbeat.beat();
                sleep(Duration::from_millis(1))
            })
        };
        match (job.epoch, job.number) {
            (1, number) if number == check.pairs() - 1 => wait_for(1),
            (1, number) if number == check.pairs() => {
                stage.store(1, Relaxed);
                wait_for(2);
                stage.store(3, Relaxed);
            }
            (2, 0) => {
                stage.store(2, Relaxed);
                wait_for(3);
                sleep(Duration::from_millis(30));
            }
            _ => {}
        }
    });
    assert_eq!(late.load(Relaxed), 3);
    assert_undisturbed(&snapshot, &[]);
}

#[test]
fn three_failures_in_a_row_pause_the_run_with_the_job_kept() {
    let (snapshot, cause) = run(on_job(0, 5, 3, |_| panic!("injected")));
    assert!(cause.unwrap().contains("three failures in a row"));
    assert_eq!(
        (snapshot.state.status, snapshot.state.failed_job.unwrap().number, snapshot.plan.all_pairs),
        (Status::Paused, 5, 5)
    );
    let (snapshot, _) = run(|_, _| panic!("injected"));
    assert_eq!((snapshot.state.status, snapshot.event_counts[&EventKind::Watchdog]), (Status::Paused, 3));
}

#[test]
fn a_result_that_overtakes_another_waits_for_its_turn() {
    let setup = setup("match", "quick", &["budget.max_pairs=6", "limit.depth=1", "ending.plies=4"]);
    let pool = ThreadPool::new(3, Duration::from_secs(60), || {
        let mut play = arenas();
        Box::new(move |job, heartbeat| {
            sleep(Duration::from_millis(if job.number == 0 { 300 } else { 0 }));
            play(job, heartbeat)
        })
    });
    let mut scheduler = super::scheduler::Scheduler::new(Box::new(pool.unwrap()));
    let mut plan = Plan::new(&setup);
    while let Some(taken) = plan.phase().map(|phase| phase.pairs()) {
        scheduler.feed(&mut plan, &setup, &mut [], |phase| setup.dealer(phase.epoch)).unwrap();
        scheduler.collect(Duration::from_millis(5), &mut plan.outbox).unwrap();
        if let Some((job, _, result)) = scheduler.next_result(&mut plan) {
            assert_eq!(job.number, taken);
            let pair = crate::arena::Arena::default().play(&job, &Heartbeat::default()).unwrap();
            plan.accept(&setup, &job, &pair);
            assert_eq!(result, crate::arena::JobResult::Pair(Box::new(pair)));
        }
    }
    assert_eq!(plan.all_pairs, 6);
}
