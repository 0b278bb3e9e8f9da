//! `markov-lab learn`

mod log_flags;
mod remedies;
mod summary;

use std::{
    borrow::Cow,
    path::{Path, PathBuf},
};

pub use log_flags::{FormatFlags, LogFlags, TableFlags};
pub use remedies::adding;
use summary::Summary;

use super::{
    destination::{Destination, OutputFlags},
    failure::Failure,
    host::{self, Finding},
    interrupt, memory, output, settings,
};
use crate::{
    experiment::{Advice, MemorySpec},
    files::{
        FileError,
        disk::{self, Kind},
        log, saved,
    },
    learn::replay::{Actions, Log, MAX_PASSES, Method, Replay},
    mdp::MAX_FRAMES,
    task::Task,
};

/// The rows on which a policy is assessed, where a log has more and could be streamed.
const ASSESSED_ROWS: usize = 5_000_000;

/// Learn a policy from a log of state, action, reward and next state
#[derive(clap::Args)]
#[command(after_help = "\
Without --alpha or --passes, all the rows of a state and action are averaged until the values settle.

Examples:
  markov-lab learn games.csv --save player.ron
  markov-lab learn shop.csv --state-column Stock --action-column Order --reward-column Profit --last-row cut
  markov-lab learn games.csv --alpha 0.2 --gamma 0.4 --actions all
  markov-lab learn errands.csv --memory auto
  markov-lab learn more-games.csv --resume player.ron --save player.ron")]
pub struct Args {
    /// A CSV file, an .xlsx or .ods workbook, or - for standard input
    log: PathBuf,
    /// Update row by row, with this step size [default with --passes: 0.1]
    #[arg(long, value_name = "A", allow_negative_numbers = true)]
    alpha: Option<f64>,
    /// The discount [default: 0.9, or the resumed agent's]
    #[arg(long, value_name = "G", allow_negative_numbers = true)]
    gamma: Option<f64>,
    /// Update row by row, so many times through the log [default with --alpha: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_PASSES)))]
    passes: Option<u32>,
    /// Take so many of the latest states together as the state [default: 1, or the resumed agent's]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u8).range(1..=MAX_FRAMES as i64))]
    frames: Option<u8>,
    /// The state also holds a memory: the one that is found in the log, a saved one, or none
    /// [default: none, or the resumed agent's]
    #[arg(long, value_name = "auto|FILE|none")]
    memory: Option<String>,
    /// Which actions a state offers [default: seen, or the resumed agent's]
    #[arg(long, value_name = "WHICH", ignore_case = true)]
    actions: Option<Actions>,
    /// Save the agent here, or to standard output for -
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from this agent, saved by `learn`
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    columns: LogFlags,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let open = |path| Destination::open(path, Kind::LearnedAgent, [&*args.log], args.output.force);
    let destination = args.save.as_deref().map(open).transpose()?;
    let (method, mut replay, log) = begin(args)?;
    let memory = memory_spec(args, method, &log)?;
    let mut reader = log_flags::open(&args.log, &args.columns.options(), log)?;
    // The first rows are kept to assess the policy on. Later ones are learned from as they come, and then dropped.
    let (kept, mut first_rows) = (if method.alpha.is_some() { 0 } else { ASSESSED_ROWS }, None);
    log_flags::read_all(&mut reader, &args.log, |reader| {
        if method.frames == 1 && memory.is_none() && (first_rows.is_some() || reader.log.rows.len() >= kept) {
            first_rows.get_or_insert_with(|| reader.log.rows.clone());
            reader.begin_streaming();
            replay.stream(&mut reader.log);
        }
    })?;
    if method.alpha.is_none() {
        reader.check_states_recur()?;
    }
    let memory = memory.map(|spec| memory::remember(&mut reader.log, spec, &args.log)).transpose()?;
    reader.log.prepare(method).map_err(|fault| FileError::new(disk::input_name(&args.log), fault))?;

    const STEPS: u64 = 1000;
    let bar = output::progress(STEPS, "learning");
    while !replay.advance(&reader.log, 1 << 18) {
        bar.set_position((replay.progress(&reader.log) * STEPS as f64) as u64);
        interrupt::check()?;
    }
    drop(bar);
    replay.failure().map_or(Ok(()), |cause| Err(Failure::Job(cause)))?;

    let account = if method.alpha.is_some() { reader.account().dropping_cut_rows() } else { reader.account().clone() };
    let (dialect, changes, is_resumed) = (reader.dialect().clone(), replay.changes().to_vec(), args.resume.is_some());
    let mut log = reader.into_log();
    log.rows = first_rows.unwrap_or(log.rows);
    let (mut agent, assessed) = (replay.into_agent(log.without_rows()), log.rows.len() as u64);
    let assessment =
        Task::new(|meter| async move { (Advice::of(Cow::Owned(log), &mut agent, is_resumed, &meter).await, agent) });
    let (advice, agent) = interrupt::finish(assessment, "assessing")?;
    let summary = Summary { account, dialect, changes, advice, assessed, memory };
    if let Some(destination) = &destination {
        destination.write(log::agent::write(destination.name(), &agent)?.as_bytes())?;
    }
    output::each_form(args.output.json, |json| if json { summary.print_json(&agent) } else { summary.print(&agent) })?;
    host::keep(|| Finding::Learned(Box::new(agent)));
    match &destination {
        Some(saved) if args.output.json || !saved.is_file() => output::note(&format!("Saved {}", saved.name())),
        Some(saved) => {
            let (name, file) = (saved.name(), output::argument(saved.name()));
            output::note(&format!("Saved {name}. To see each state's best action: markov-lab predict {file}"));
        }
        None if !args.output.json => output::note("\nTo keep the policy for `predict` and `export`, add --save FILE"),
        None => {}
    }
    Ok(())
}

/// The memory to learn with. `log` has no rows yet, and the coding of any agent that is resumed.
fn memory_spec(args: &Args, method: Method, log: &Log) -> Result<Option<MemorySpec>, Failure> {
    let (asked, own) = (args.memory.as_deref().map(settings::memory_spec).transpose()?, log.coding.memory.clone());
    let spec = match (asked, own.map(MemorySpec::Rules)) {
        (Some(asked), _) if args.resume.is_none() => asked,
        (None, own) | (Some(Some(MemorySpec::Auto)), own) => own,
        (Some(asked), own) if asked == own => own,
        _ => return Err(Failure::Call("--memory cannot change on resuming: leave it out, or learn afresh".to_owned())),
    };
    memory::check_frames(spec.as_ref(), method.frames).map(|()| spec)
}

/// The method, the learning, and a log with no rows yet that has the labels of any agent that is resumed.
fn begin(args: &Args) -> Result<(Method, Replay, Log), Failure> {
    let read = |path: &Path| log::agent::read(&disk::input_name(path), &disk::read(path, saved::MAX_BYTES)?);
    let agent = args.resume.as_deref().map(read).transpose()?;
    let before = agent.as_ref().map_or_else(Method::default, |agent| agent.method);
    let method = Method {
        alpha: args.alpha.or(before.alpha).or(args.passes.map(|_| Method::USUAL_ALPHA)),
        gamma: args.gamma.unwrap_or(before.gamma),
        actions: args.actions.unwrap_or(before.actions),
        frames: args.frames.map_or(before.frames, usize::from),
    };
    method.check()?;
    let passes = args.passes.unwrap_or(1);
    let (replay, log) = match agent {
        Some(_) if method.frames != before.frames => {
            return Err(Failure::Call("--frames cannot change on resuming: leave it out, or learn afresh".to_owned()));
        }
        Some(agent) => Replay::resume(agent, method, passes),
        None => (Replay::new(method, passes), Log::default()),
    };
    Ok((method, replay, log))
}
