//! `markov-lab memory LOG`, and the memory that `--memory` gives a log.

use std::{path::Path, sync::Arc};

use serde_json::{Value, json};

use super::{Args, Outputs, memory_json, print_rules};
use crate::{
    cli::{destination::Destination, failure::Failure, interrupt, output},
    experiment::MemorySpec,
    files::{FileError, disk, disk::Kind, log},
    learn::replay::Log,
    markov::{self, MAX_LOG_STATES, MemoryReport, USUAL_LOG_STATES, Verdict, WhichMemory},
    mdp::Memory,
    words::plural,
};

pub fn run(args: &Args) -> Result<(), Failure> {
    let path = args.subject.log_path(&[("gamma", args.gamma.is_some()), ("chart", args.chart.is_some())])?;
    let outputs = Outputs::open(args, Some(path))?;
    let table = open_table(args, path)?;
    let loaded = args.loaded()?;
    let mut reader = args.columns.read_whole(path, table.is_some())?;
    let (log, subject) = args.subject.observed(std::mem::take(&mut reader.log))?;
    let which = match loaded {
        Some(memory) => WhichMemory::Given(suited(memory, &log, path)?),
        None => WhichMemory::Best(args.states.unwrap_or(USUAL_LOG_STATES)),
    };
    let log = Arc::new(log);
    let report = interrupt::finish(markov::report_memory(log.clone(), which), "searching")?;
    let report = report.map_err(|cause| in_file(path, cause))?;

    let account = reader.account().keeping_testable(report.check.rows);
    output::each_form(args.output.json, |json| {
        if json {
            return output::json(&object(&report, &account));
        }
        output::print(&plural!(report.check.rows, "{subject}, 1 row", "{subject}, {n} rows"))?;
        account.remarks().iter().try_for_each(|remark| output::print(remark))?;
        print(args, &report)
    })?;
    outputs.write(&report.memory)?;
    if let Some(table) = table {
        let states = log.memory_states(&report.memory)?;
        table.write_with(|sink| log::remembered::write(sink, &reader, &log, &states))?;
        output::note(&format!("Wrote {}", table.name()));
    }
    Ok(())
}

fn object(report: &MemoryReport, account: &log::Account) -> Value {
    let mut object = memory_json(&report.memory, false);
    object["summary"] = json!(report.summary());
    object["held_out"] = report.held_out.map_or(Value::Null, |it| {
        json!({
            "rows": it.rows,
            "bits_without": it.bits[0],
            "bits_with": it.bits[1],
            "gain_bits": it.bits[0] - it.bits[1],
            "telling_rows": it.telling_rows,
            "probability_without": (it.telling_rows > 0).then_some(it.probability[0]),
            "probability_with": (it.telling_rows > 0).then_some(it.probability[1]),
        })
    });
    object["verdict"] = json!(report.check.verdict.key());
    object["p_value"] = json!(report.check.p_value);
    object["rows"] = json!(report.check.rows);
    object["rows_left_out"] = json!(account.left_out());
    object["row_order"] = json!(account.order);
    object
}

/// The destination of `--out`, unless that is a drawing.
fn open_table(args: &Args, input: &Path) -> Result<Option<Destination>, Failure> {
    let Some(out) = args.out_table() else { return Ok(None) };
    if out.extension().is_some() && ["csv", "tsv", "txt"].iter().all(|ending| args.out_as(ending).is_none()) {
        let cause = "end its name in .csv for the log with a memory column, or in .svg or .dot for a drawing";
        return Err(Failure::Call(format!("{}: {cause}", out.display())));
    }
    Destination::open(out, Kind::RememberedLog, Some(input), args.output.force).map(Some)
}

fn print(args: &Args, report: &MemoryReport) -> Result<(), Failure> {
    output::print(&format!("\n{}", report.summary()))?;
    print_rules(&report.memory)?;
    report.gain().iter().try_for_each(|gain| output::print(&format!("\n{gain}")))?;
    let (title, grounds) = report.remaining();
    output::print(&format!("\n{title}. {grounds}"))?;
    let most = args.states.unwrap_or(USUAL_LOG_STATES);
    if report.check.verdict == Verdict::NotMarkov && args.load.is_none() {
        output::print(&if report.memory.states >= most && most < MAX_LOG_STATES {
            plural!(
                most,
                "The search was allowed 1 state: --states {MAX_LOG_STATES} is the most.",
                "The search was allowed {n} states: --states {MAX_LOG_STATES} is the most."
            )
        } else {
            "`markov-lab check` tells whether another column or a stack of frames removes that.".to_owned()
        })?;
    }
    if report.memory.states > 1 && args.subject.observe.is_none() {
        let file = args.load.as_ref().or(args.save.as_ref()).filter(|file| *file != disk::STANDARD);
        output::note(&match file {
            Some(file) => {
                format!("\nTo use it, give `learn` the flag --memory {}", output::argument(&file.to_string_lossy()))
            }
            None if args.states.is_some() => "\nTo keep it for `learn --memory FILE`, add --save FILE".to_owned(),
            None => "\nTo use it, give `learn` the flag --memory auto".to_owned(),
        });
    }
    Ok(())
}

/// Refuses a memory together with a stack of `frames`.
pub fn check_frames(spec: Option<&MemorySpec>, frames: usize) -> Result<(), Failure> {
    if spec.is_some() && frames > 1 {
        return Err(Failure::Call(
            "a log's state takes either a memory or a stack of frames: leave out one".to_owned(),
        ));
    }
    Ok(())
}

/// Adds the memory that `spec` stands for to the states of `log`, which was read from `path`, and gives that memory.
pub fn remember(log: &mut Log, spec: MemorySpec, path: &Path) -> Result<Memory, Failure> {
    let memory = match spec {
        MemorySpec::Rules(memory) => suited(memory, log, path)?,
        MemorySpec::Auto => {
            let shared = Arc::new(std::mem::take(log));
            let found = interrupt::finish(markov::find_memory(shared.clone(), USUAL_LOG_STATES), "searching")?;
            *log = Arc::unwrap_or_clone(shared);
            found.map_err(|fault| in_file(path, fault.cause))?
        }
    };
    log.remember(&memory).map_err(|fault| in_file(path, fault.cause))?;
    Ok(memory)
}

/// Refuses a `memory` that was made for other states or actions. One log may lack some of what another had, so that
/// alone gets only a note.
fn suited(memory: Memory, log: &Log, path: &Path) -> Result<Memory, Failure> {
    let Err(fault) = log.compile(&memory).check_names() else { return Ok(memory) };
    let states = log.memory_states(&memory).map_err(|fault| in_file(path, fault.cause))?;
    if states.iter().all(|&states| states == [0, 0]) {
        return Err(in_file(path, format!("the memory does not suit this log: {}", fault.cause)));
    }
    output::warn(&format!("A rule of the memory never applies in this log: {}", fault.cause));
    Ok(memory)
}

fn in_file(path: &Path, cause: String) -> Failure {
    FileError::new(disk::input_name(path), cause).into()
}
