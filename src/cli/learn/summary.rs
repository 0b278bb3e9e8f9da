//! What `learn` tells of the log and of the policy.

use serde_json::{Value, json};

use super::remedies;
use crate::{
    cli::{
        failure::Failure,
        memory::{memory_json, print_rules},
        output,
    },
    experiment::Advice,
    files::log::{Account, Dialect, Role},
    learn::replay::{Actions, Change, FEW_ROWS, LogAgent, natural_order},
    mdp::Memory,
    words::{count, figure, percent, plural},
};

/// The most states whose recommendations are listed.
const LISTED: usize = 20;

/// One call of `learn`.
pub struct Summary {
    pub account: Account,
    pub dialect: Dialect,
    pub changes: Vec<Change>,
    pub advice: Advice,
    /// How many of the rows the advice rests on.
    pub assessed: u64,
    /// The memory, if one was asked for. It has one state if none was found.
    pub memory: Option<Memory>,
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
            "memory": self.memory.as_ref().map(|memory| memory_json(memory, false)),
            "evaluation": self.advice.evaluation(),
            "confounders": agent.confounders,
            "coverage": {
                "pairs": coverage.pairs,
                "few_rows": FEW_ROWS,
                "states_on_few_rows": coverage.thin,
                "states_with_one_action": coverage.unrivalled,
                "clear_states": coverage.clear,
            },
            "lookalikes": self.account.lookalikes,
            "unknown_future": agent.unknown.decisions.iter().map(|&state| agent.states.get(state)).collect::<Value>(),
            "passes": self.changes.iter().map(change).collect::<Value>(),
        }))
    }

    pub fn print(&self, agent: &LogAgent) -> Result<(), Failure> {
        self.print_reading(agent)?;
        match &self.memory {
            Some(memory) if memory.states == 1 => output::print("memory    none was found in the log")?,
            Some(memory) => {
                output::print(&format!("memory    {}", memory.summary())).and_then(|()| print_rules(memory))?
            }
            None => {}
        }
        output::print("")?;
        print_policy(agent)?;
        agent.unknown_future().map_or(Ok(()), |remark| output::print(&format!("\n{remark}.")))?;
        output::print(&format!("\n{}. {}", self.advice.title(), self.advice.reason()))?;
        match &self.advice {
            Advice::Confounded(columns) => {
                let names = output::argument(&Vec::from_iter(columns.iter().map(|it| &*it.name)).join(","));
                let adding = remedies::adding(&self.dialect, columns);
                output::print(&format!("  {adding} adds that to the state"))?;
                output::print(&format!("  --ignore-column {names} says that it was only known after the action"))
            }
            Advice::NotMarkov => output::print("  `markov-lab check` says which column, frames or memory to add"),
            Advice::Compared(_) if self.assessed < self.account.rows => output::print(&plural!(
                self.assessed,
                "That is from the first row.",
                "That is from the first {n} rows."
            )),
            _ => Ok(()),
        }
    }

    fn print_reading(&self, agent: &LogAgent) -> Result<(), Failure> {
        let (coverage, method) = (agent.coverage(), agent.method);
        let share = |states: u64| {
            let share = percent(states as f64 / coverage.states as f64);
            plural!(states, "1 state ({share})", "{n} states ({share})")
        };
        let columns: Vec<String> = self.columns().map(|(role, name)| format!("{role} `{name}`")).collect();
        let line = self.dialect.first_line;
        let title = if line > 1 { format!(", from line {line}") } else { String::new() };
        let rows = self.account.rows;
        let mut total =
            if coverage.rows > rows { format!(" ({} in all)", count(coverage.rows)) } else { String::new() };
        total.extend(self.account.remarks().iter().map(|remark| format!("\n          {remark}")));
        let frames = if method.frames > 1 { format!(", of {} frames each", method.frames) } else { String::new() };
        let steps = method.alpha.map_or("on averages".to_owned(), |alpha| format!("row by row, α {alpha}"));
        let unsettled = self.changes.last().filter(|_| method.alpha.is_some()).map_or(String::new(), |change| {
            format!(
                "\n          The last pass changed Q by at most {:.2e}, and by {:.2e} on average",
                change.largest, change.mean
            )
        });
        output::print(&format!(
            "rows      {}{total}\n\
             states    {}{frames}\n\
             actions   {}, {}\n\
             columns   {}{title}\n\
             method    Q-learning {steps}, γ {}, over {}{unsettled}\n\
             coverage  in {} the best action is clear\n          \
             in {} it rests on fewer than {FEW_ROWS} rows\n          \
             in {} only one action was logged",
            count(rows),
            count(coverage.states),
            count(agent.actions.len() as u64),
            plural!(coverage.pairs, "in 1 pair of state and action", "in {n} pairs of state and action"),
            columns.join(", "),
            method.gamma,
            if method.actions == Actions::All { "all actions" } else { "the actions seen in each state" },
            share(coverage.clear),
            share(coverage.thin),
            share(coverage.unrivalled),
        ))
    }
}

/// Prints the recommendations for the states that have the most rows.
fn print_policy(agent: &LogAgent) -> Result<(), Failure> {
    let mut states = Vec::from_iter(agent.acted());
    states.sort_by_cached_key(|&state| std::cmp::Reverse(agent.logged(state).iter().map(|it| it.count).sum::<u64>()));
    let more = states.split_off(states.len().min(LISTED)).len();
    states.sort_by_cached_key(|&state| natural_order(agent.states.get(state)));
    let row = |&state: &u32| {
        let best = agent.best(state)?;
        let [label, action] = [agent.states.get(state), agent.actions.get(best.action)].map(str::to_owned);
        let clear = if agent.is_clear(state) { "clear" } else { "not clear" }.to_owned();
        let margin = agent.margin(state).map_or("-".to_owned(), figure);
        Some(vec![label, action, clear, figure(best.value), margin, count(best.count)])
    };
    output::table(&["state", "action", "choice", "value", "margin", "rows"], 3, states.iter().filter_map(row))?;
    if more == 0 {
        Ok(())
    } else {
        output::print(&plural!(
            more,
            "and 1 rarer state, which `predict` lists",
            "and {n} rarer states, which `predict` lists"
        ))
    }
}
