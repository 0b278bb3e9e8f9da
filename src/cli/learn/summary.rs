//! What `learn` tells of the log and of the policy.

use serde_json::{Value, json};

use crate::{
    cli::{failure::Failure, output},
    files::log::{Account, Dialect, Role},
    learn::replay::{Actions, Change, FEW_ROWS, LogAgent},
    words::{count, counted, percent},
};

/// How many passes are listed at each end of a long list.
const LISTED: usize = 3;

/// One call of `learn`.
pub struct Summary {
    pub account: Account,
    pub dialect: Dialect,
    pub changes: Vec<Change>,
}

impl Summary {
    /// Each role that has columns, with their names.
    fn columns(&self) -> impl Iterator<Item = (&str, String)> {
        let used = Role::ALL.into_iter().filter(|&role| !self.dialect.columns[role].is_empty());
        used.map(|role| (role.name(), self.dialect.names_of(role)))
    }

    pub fn print_json(&self, agent: &LogAgent) -> Result<(), Failure> {
        let coverage = agent.coverage();
        let change = |change: &Change| json!({ "largest_change": change.largest, "mean_change": change.mean });
        output::json(&json!({
            "rows": self.account.rows,
            "rows_left_out": self.account.left_out(),
            "row_order": self.account.order,
            "total_rows": coverage.rows,
            "states": coverage.states,
            "actions": agent.actions.len(),
            "columns": self.columns().map(|(role, name)| (role.replace(' ', "_"), name)).collect::<Value>(),
            "method": agent.method,
            "coverage": {
                "pairs": coverage.pairs,
                "few_rows": FEW_ROWS,
                "states_on_few_rows": coverage.thin,
                "states_with_one_action": coverage.unrivalled,
            },
            "lookalikes": self.account.lookalikes,
            "unknown_future": agent.unknown.decisions.iter().map(|&state| agent.states.get(state)).collect::<Value>(),
            "passes": self.changes.iter().map(change).collect::<Value>(),
        }))
    }

    pub fn print(&self, agent: &LogAgent) -> Result<(), Failure> {
        let (coverage, method) = (agent.coverage(), agent.method);
        let share =
            |states: u64| format!("{} ({})", counted(states, "state"), percent(states as f64 / coverage.states as f64));
        let columns: Vec<String> = self.columns().map(|(role, name)| format!("{role} `{name}`")).collect();
        let line = self.dialect.first_line;
        let title = if line > 1 { format!(", from line {line}") } else { String::new() };
        let rows = self.account.rows;
        let mut total =
            if coverage.rows > rows { format!(" ({} in all)", count(coverage.rows)) } else { String::new() };
        total.extend(self.account.remarks().iter().map(|remark| format!("\n          {remark}")));
        let frames = if method.frames > 1 { format!(", of {} frames each", method.frames) } else { String::new() };
        let steps = method.alpha.map_or_else(
            || format!("on averages, settled after pass {}", count(self.changes.len() as u64)),
            |alpha| format!("row by row, α {alpha}"),
        );
        output::print(&format!(
            "rows      {}{total}\n\
             states    {}{frames}\n\
             actions   {}, in {} of state and action\n\
             columns   {}{title}\n\
             method    Q-learning {steps}, γ {}, over {}\n\
             coverage  in {} the best action rests on fewer than {FEW_ROWS} rows\n          \
             in {} only one action was logged",
            count(rows),
            count(coverage.states),
            count(agent.actions.len() as u64),
            counted(coverage.pairs, "pair"),
            columns.join(", "),
            method.gamma,
            if method.actions == Actions::All { "all actions" } else { "the actions seen in each state" },
            share(coverage.thin),
            share(coverage.unrivalled),
        ))?;
        if let Some(remark) = agent.unknown_future() {
            output::print(&format!("unknown   {remark}"))?;
        }
        output::print("")?;

        let passes = self.changes.len();
        let rows = self.changes.iter().enumerate().filter_map(|(pass, change)| match pass {
            _ if pass < LISTED || pass + LISTED >= passes => {
                Some(vec![count(pass as u64 + 1), small(change.largest), small(change.mean)])
            }
            LISTED => Some(vec!["…".to_owned()]),
            _ => None,
        });
        output::table(&["pass", "largest change in Q", "mean change"], 1, rows)
    }
}

/// A change, which may be tiny but must not read as none.
fn small(change: f64) -> String {
    if change == 0.0 || change >= 1e-4 { format!("{change:.6}") } else { format!("{change:.2e}") }
}
