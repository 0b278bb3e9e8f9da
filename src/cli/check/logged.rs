//! Printing the check of a log.

use serde_json::{Value, json};

use super::{SHOWN, affects_json, frames_json, prediction_json, print_predictions};
use crate::{
    cli::{failure::Failure, output},
    files::log::Account,
    markov::{LEVEL, LogReport, LoggedHistory, LoggedWitness},
    words::{count, figure},
};

pub fn print(subject: &str, report: &LogReport, account: &Account, as_json: bool) -> Result<(), Failure> {
    if as_json {
        return output::json(&object(report, account));
    }
    output::print(subject)?;
    account.remarks().iter().try_for_each(|remark| output::print(remark))?;
    output::print(&format!("\n{}. {}", report.verdict.title(), report.explanation()))?;
    if let Some(LoggedWitness { state, action, histories: [a, b], summary, .. }) = &report.witness {
        output::print(&format!("\nTwo kinds of history reach {state}\n  A: {}\n  B: {}", a.label(), b.label()))?;
        print_predictions(action, summary)?;
    }
    if !report.offenders.is_empty() {
        output::print("\nWhere, and the information that this past gives beyond chance")?;
        let rows = report.offenders.iter().take(SHOWN);
        let rows = rows.map(|it| vec![format!("  {}", it.state), count(it.rows as u64), figure(it.bits)]);
        output::table(&["  state", "rows", "bits"], 1, rows)?;
    }
    let remedies = Vec::from_iter(report.remedy().into_iter().chain(report.memory_remedy()));
    if remedies.is_empty() { Ok(()) } else { output::print(&format!("\n{}", remedies.join("\n"))) }
}

fn object(report: &LogReport, account: &Account) -> Value {
    let offenders =
        report.offenders.iter().map(|it| json!({ "observation": it.state, "rows": it.rows, "bits": it.bits }));
    json!({
        "verdict": report.verdict.key(),
        "method": "permutation",
        "reason": report.reason,
        "p_value": report.p_value,
        "level": LEVEL,
        "shuffles": report.shuffles,
        "rows": report.rows,
        "rows_left_out": account.left_out(),
        "row_order": account.order,
        "tested_rows": report.tested,
        "affects": affects_json(report.affects),
        "past": report.past,
        "repairs": report.repairs.iter().map(|set| set.iter().map(|it| &*it.name).collect::<Value>()).collect::<Value>(),
        "repair_frames": frames_json(report.frames),
        "repair_memory": report.memory.as_ref().map(|memory| memory.states),
        "witness": report.witness.as_ref().map(witness_object),
        "offenders": offenders.collect::<Value>(),
    })
}

fn witness_object(witness: &LoggedWitness) -> Value {
    let history = |(side, history): (usize, &LoggedHistory)| {
        let steps =
            history.steps.iter().map(|it| json!({ "action": it.action, "reward": it.reward, "observation": it.state }));
        json!({
            "past": history.fact,
            "start": history.start,
            "steps": steps.collect::<Value>(),
            "rows": history.rows,
            "prediction": prediction_json(&witness.possibilities, side),
        })
    };
    let histories: Value = witness.histories.iter().enumerate().map(history).collect();
    json!({ "observation": witness.state, "action": witness.action, "histories": histories })
}
