//! The study runner, and its jobs and results as plain data.

use markov_lab::{
    experiment::{Experiment, Finished, Job, Keep, Run, RunId, RunResult, Runner, Scene},
    files::builtin,
};
use serde::{Serialize, de::DeserializeOwned};

use crate::sample;

/// Every algorithm on a grid, a world with illegal actions, and the car, whose runs go side by side.
fn experiments() -> Vec<Experiment> {
    let short = |name: &str| {
        let mut scene = builtin::find(name).unwrap().scene();
        scene.set(None, "episodes", "20").unwrap();
        scene.set(None, "curve_points", "1").unwrap();
        Experiment::new(scene).unwrap()
    };
    vec![sample(), short("robot"), short("mountain-car")]
}

fn jobs(experiment: &Experiment, workers: usize) -> Vec<Job> {
    Job::split(&experiment.agents, &RunId::all(experiment.agents.len(), 1..=5), workers)
}

fn sent<T: Serialize + DeserializeOwned>(message: &T) -> T {
    serde_json::from_str(&serde_json::to_string(message).unwrap()).unwrap()
}

#[test]
fn jobs_and_results_that_are_sent_as_text_give_what_each_run_would_alone() {
    for experiment in experiments() {
        let mut finished: Vec<Finished> = Vec::new();
        for job in jobs(&experiment, 2) {
            let remote = sent(&experiment);
            let runner = Runner::new(&remote.agents, vec![sent(&job)], Keep::BestTables);
            runner.worker().finish();
            finished.extend(sent(&runner.take_finished()));
        }
        assert_eq!(Vec::from_iter(finished.iter().map(|run| run.id)), RunId::all(experiment.agents.len(), 1..=5));
        assert!(finished.iter().any(|run| run.table.is_some()));
        for Finished { id, result, table } in finished {
            let agent = &experiment.agents[id.agent];
            let (run, learned) = Run::complete(agent, id.seed);
            assert_eq!(result, RunResult::of(&run, &learned));
            assert!(table.is_none_or(|table| table.table(agent).fingerprint() == learned.fingerprint()));
        }
    }
}

#[test]
fn any_number_of_workers_finish_the_same_runs_and_keep_only_the_best_tables() {
    for experiment in experiments() {
        let [alone, shared] = [1, 3].map(|count| {
            let runner = Runner::new(&experiment.agents, jobs(&experiment, count), Keep::BestTables);
            let mut workers = Vec::from_iter((0..count).map(|_| runner.worker()));
            while !workers.is_empty() {
                workers.retain_mut(|worker| worker.advance(1).is_none());
            }
            assert_eq!(runner.progress().0, runner.progress().1);
            let mut finished = runner.take_finished();
            finished.sort_by_key(|run| run.id);
            finished
        });
        assert_eq!(alone, shared);
        for runs in alone.chunk_by(|a, b| a.id.agent == b.id.agent) {
            let is_best = |run: &Finished| runs.iter().all(|other| !other.result.beats(&run.result));
            assert!(runs.iter().all(|run| run.table.is_some() == is_best(run)));
        }
    }
}

#[test]
fn a_stopped_runner_keeps_every_run_and_another_finishes_them() {
    let experiment = sample();
    let (agents, jobs) = (&experiment.agents, jobs(&experiment, 1));
    let first = Runner::new(agents, jobs.clone(), Keep::Runs);
    let mut worker = first.worker();
    worker.advance(1);
    first.stop();
    worker.finish();
    assert!(first.take_finished().len() < jobs.len());

    let second = Runner::resuming(agents, jobs, Keep::Runs, first.take_runs());
    assert_eq!(second.progress().1, first.progress().1 - first.progress().0);
    second.worker().finish();
    let runs = second.take_runs();
    assert_eq!(runs.len(), 5 * agents.len());
    for (id, (_, table)) in runs {
        assert_eq!(table.fingerprint(), Run::complete(&agents[id.agent], id.seed).1.fingerprint());
    }
}

#[test]
fn dealing_gives_each_worker_its_share_of_every_agent_in_the_order_of_the_seeds() {
    let mut runs = RunId::all(2, 1..=6);
    runs.sort_by_key(|run| run.seed);
    let jobs = Vec::from_iter(runs.iter().map(|&run| Job { runs: vec![run] }));
    for workers in [1, 2, 3, 5, 12, 40] {
        let shares = Job::deal(jobs.clone(), workers);
        assert_eq!(shares.len(), workers.min(12));
        for share in &shares {
            assert!(share.is_sorted_by_key(|job| job.runs[0].seed));
            let of_first = share.iter().filter(|job| job.runs[0].agent == 0).count();
            assert!(!share.is_empty() && of_first.abs_diff(share.len() - of_first) <= 1);
        }
        let mut dealt = Vec::from_iter(shares.iter().flatten().map(|job| job.runs[0]));
        dealt.sort();
        assert_eq!(dealt, RunId::all(2, 1..=6));
    }
}

#[test]
fn every_built_in_experiment_reaches_a_worker_whole_but_for_its_lesson() {
    for builtin in builtin::ALL {
        let experiment = builtin.experiment();
        assert_eq!(sent(&experiment).scene, Scene { lesson: Default::default(), ..experiment.scene });
    }
}
