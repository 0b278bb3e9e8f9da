//! Builds the rule from the statements of a `.pomdp` file, or says where it is wrong.

use std::ops::Range;

use super::{
    Moment, Pomdp,
    lists::List,
    rewards::Rewards,
    rows::{Change, Rows, normalised},
    tokens::{Fault, Token},
};
use crate::{
    mdp::{MAX_ACTIONS, MAX_OUTCOMES, Outcome, check_reward, unknown_name},
    words::{count, plural, quoted},
};

/// The most states, and the most observations.
const MAX_LISTED: usize = 50_000;
/// The most that states × actions may come to.
const MAX_PAIRS: usize = 500_000;
const KEYS: [&str; 9] = ["discount", "values", "states", "actions", "observations", "start", "T", "O", "R"];

/// The discount, and which tokens give it.
pub(super) struct Discount {
    pub value: f64,
    pub tokens: Range<usize>,
}

/// `key: place : place … words`, or `start include: words`.
struct Statement<'t, 'a> {
    key: Token<'a>,
    /// The actions, states and observations that an entry is for, or the `include` or `exclude` of a start.
    places: Vec<Token<'a>>,
    words: &'t [Token<'a>],
    tokens: Range<usize>,
}

struct Lists {
    states: List,
    actions: List,
    observations: List,
}

pub(super) fn read(tokens: &[Token]) -> Result<(Pomdp, Option<Discount>), Fault> {
    if tokens.is_empty() {
        return Err(Fault::unplaced("there is nothing in it but comments and spaces"));
    }
    let statements = statements(tokens)?;
    let single = |key: &str| {
        let mut found = statements.iter().filter(|statement| statement.key.is(key));
        let first = found.next();
        found.next().map_or(Ok(first), |second| Err(second.key.fault(format!("`{key}` is given twice"))))
    };
    let list = |keyword: &'static str, most: usize| {
        let missing =
            || Fault::unplaced(format!("there is no `{keyword}:` line, which gives their count or their names"));
        let statement = single(keyword)?.ok_or_else(missing)?;
        List::read(keyword, most, statement.key, statement.words)
    };
    let discount = single("discount")?.map(discount).transpose()?;
    let sign = single("values")?.map_or(Ok(1.0), sign)?;
    let (states, actions) = (list("states", MAX_LISTED)?, list("actions", MAX_ACTIONS)?);
    if states.len() * actions.len() > MAX_PAIRS {
        let limit = count(MAX_PAIRS as u64);
        return Err(Fault::unplaced(format!("this comes to more than {limit} states × actions, which is the limit")));
    }
    let lists = Lists { states, actions, observations: list("observations", MAX_LISTED)? };
    let start = start(single("start")?, &lists.states)?;

    let rows = || Rows::new(lists.actions.len(), lists.states.len());
    let (mut transitions, mut emissions, mut rewards) = (rows(), rows(), Rewards::default());
    for statement in &statements {
        match statement.key.text {
            "T" | "t" => probabilities(statement, &lists, &lists.states, &mut transitions)?,
            "O" | "o" => probabilities(statement, &lists, &lists.observations, &mut emissions)?,
            "R" | "r" => reward(statement, &lists, sign, &mut rewards)?,
            _ => {}
        }
    }
    let outcomes = outcomes(&lists, &start, transitions, emissions, &rewards)?;
    let [states, actions, observations] =
        [lists.states, lists.actions, lists.observations].map(|list| list.names.into_iter().collect());
    Ok((Pomdp { states, actions, observations, start, scenery: None, outcomes }, discount))
}

fn too_many_outcomes() -> Fault {
    Fault::unplaced(format!("this comes to more than {} outcomes, which is the limit", count(MAX_OUTCOMES as u64)))
}

/// A statement's words run up to the next word that has a colon after it. So a state may be called `start` or `R`.
fn statements<'t, 'a>(tokens: &'t [Token<'a>]) -> Result<Vec<Statement<'t, 'a>>, Fault> {
    let is = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.is(text));
    let is_subset = |at| is(at, "start") && (is(at + 1, "include") || is(at + 1, "exclude")) && is(at + 2, ":");
    let (mut statements, mut at) = (Vec::new(), 0);
    while let Some(&key) = tokens.get(at) {
        let (first, mut places) = (at, Vec::from_iter(is_subset(at).then(|| tokens[at + 1])));
        at += 1 + places.len();
        if !KEYS.iter().any(|known| key.is(known)) {
            return Err(key.fault(unknown_name("unknown keyword `{name}`", key.text, KEYS)));
        } else if !is(at, ":") {
            return Err(key.fault(format!("`{}` needs a colon after it", key.text)));
        }
        let is_entry = ["T", "O", "R"].iter().any(|entry| key.is(entry));
        at += usize::from(!is_entry);
        while is_entry && is(at, ":") {
            let place = tokens.get(at + 1).filter(|place| !place.is(":"));
            places.push(*place.ok_or_else(|| tokens[at].fault("a name, an index or `*` must follow this colon"))?);
            at += 2;
        }
        let end = (at..tokens.len()).find(|&next| is(next + 1, ":") || is_subset(next)).unwrap_or(tokens.len());
        statements.push(Statement { key, places, words: &tokens[at..end], tokens: first..end });
        at = end;
    }
    Ok(statements)
}

impl<'t, 'a> Statement<'t, 'a> {
    /// Its words, if there are as many as it `needs`.
    fn exactly(&self, needs: usize) -> Result<&'t [Token<'a>], Fault> {
        if self.words.len() == needs {
            return Ok(self.words);
        }
        // A stray word explains a wrong count better than the count does.
        self.words.iter().skip(usize::from(self.key.is("values"))).try_for_each(|word| word.number().map(drop))?;
        let (key, has) = (self.key.text, count(self.words.len() as u64));
        Err(self.key.fault(plural!(
            needs,
            "this `{key}` needs 1 value, and has {has}",
            "this `{key}` needs {n} values, and has {has}"
        )))
    }

    fn is_just(&self, keyword: &str) -> bool {
        matches!(self.words, [word] if word.is(keyword))
    }
}

fn discount(statement: &Statement) -> Result<Discount, Fault> {
    let word = statement.exactly(1)?[0];
    let value = word.number()?;
    if !(0.0..=1.0).contains(&value) {
        return Err(word.fault(format!("the discount must be from 0 to 1, not {}", quoted(word.text))));
    }
    Ok(Discount { value, tokens: statement.tokens.clone() })
}

/// What turns the file's values into rewards.
fn sign(statement: &Statement) -> Result<f64, Fault> {
    match statement.exactly(1)?[0] {
        word if word.is("reward") || word.is("rewards") => Ok(1.0),
        word if word.is("cost") || word.is("costs") => Ok(-1.0),
        word => Err(word.fault(format!("`values` is `reward` or `cost`, not {}", quoted(word.text)))),
    }
}

fn start(statement: Option<&Statement>, states: &List) -> Result<Vec<f64>, Fault> {
    let Some(statement) = statement.filter(|it| !(it.places.is_empty() && it.is_just("uniform"))) else {
        return Ok(vec![1.0 / states.len() as f64; states.len()]);
    };
    let (key, words) = (statement.key, statement.words);
    let is_one_state = matches!(words, [word] if states.find(*word).is_ok());
    if statement.places.is_empty() && !is_one_state && words.first().is_none_or(|word| word.number().is_ok()) {
        let typed = statement.exactly(states.len())?.iter().map(Token::probability).collect::<Result<_, _>>()?;
        return normalised(typed).map_err(|cause| key.fault(format!("start: {cause}")));
    }
    let excludes = statement.places.iter().any(|word| word.is("exclude"));
    let mut possible = vec![excludes; states.len()];
    let mut named = words.iter().map(|&word| states.find(word)).collect::<Result<Vec<_>, _>>()?;
    named.sort_by_key(|range| (range.start, range.end));
    named.dedup();
    named.into_iter().for_each(|range| possible[range].fill(!excludes));
    match possible.iter().filter(|&&possible| possible).count() {
        0 => Err(key.fault("this leaves no state to start in")),
        total => Ok(possible.into_iter().map(|possible| f64::from(possible) / total as f64).collect()),
    }
}

/// Reads a `T` or an `O` entry, whose `columns` are the next states or the observations.
fn probabilities<'a>(
    statement: &Statement<'_, 'a>,
    lists: &Lists,
    columns: &List,
    rows: &mut Rows<'a>,
) -> Result<(), Fault> {
    let Statement { key, places, .. } = statement;
    let actions = lists.actions.find(places[0])?;
    let states = places.get(1).map_or(Ok(0..lists.states.len()), |&place| lists.states.find(place))?;
    let mut change =
        |states: Range<usize>, change: Change, source| rows.change(actions.clone(), states, change, source);
    let even =
        |share: f64| Vec::from_iter((0..if share > 0.0 { columns.len() as u32 } else { 0 }).map(|it| (it, share)));
    let cells = |words: &[Token]| {
        let cells = words.iter().zip(0..).map(|(word, column)| Ok((column, word.probability()?)));
        cells.filter(|cell| !matches!(cell, Ok((_, 0.0)))).collect::<Result<Vec<(u32, f64)>, Fault>>()
    };
    match places[..] {
        [_, _, _, extra, ..] => Err(extra.fault(format!("`{}` takes at most three places between colons", key.text))),
        [_, _, column] => {
            let (column, share) = (columns.find(column)?, statement.exactly(1)?[0].probability()?);
            if column.len() == 1 {
                change(states, Change::Cell(column.start, share), *key)
            } else {
                change(states, Change::Whole(&even(share)), *key)
            }
        }
        _ if statement.is_just("uniform") => change(states, Change::Whole(&even(1.0 / columns.len() as f64)), *key),
        _ if statement.is_just("reset") && key.is("T") => change(states, Change::Reset, *key),
        _ if statement.is_just("identity") && columns.len() == lists.states.len() => {
            change(states, Change::Identity, *key)
        }
        _ if statement.is_just("identity") => Err(key.fault("`identity` needs as many observations as states")),
        [_, _] => change(states, Change::Whole(&cells(statement.exactly(columns.len())?)?), *key),
        _ => {
            let matrix = statement.exactly(states.len() * columns.len())?.chunks(columns.len());
            states
                .zip(matrix)
                .try_for_each(|(state, row)| change(state..state + 1, Change::Whole(&cells(row)?), row[0]))
        }
    }
}

fn reward(statement: &Statement, lists: &Lists, sign: f64, rewards: &mut Rewards) -> Result<(), Fault> {
    let kinds = [&lists.actions, &lists.states, &lists.states, &lists.observations];
    if !(2..=kinds.len()).contains(&statement.places.len()) {
        return Err(statement.key.fault("a reward is written `R: action : state : next state : observation value`"));
    }
    let given = statement.places.iter().zip(kinds).map(|(&place, list)| list.find(place));
    let given = given.collect::<Result<Vec<_>, _>>()?;
    // The places that are left out run through the values, the last of them fastest.
    let values = statement.exactly(kinds[given.len()..].iter().map(|list| list.len()).product())?;
    for (index, word) in values.iter().enumerate() {
        let reward = word.number()?;
        check_reward("a reward", reward).map_err(|wrong| word.fault(wrong.cause))?;
        let running = [0, 0, index / lists.observations.len(), index % lists.observations.len()];
        let ranges = std::array::from_fn(|at| given.get(at).cloned().unwrap_or(running[at]..running[at] + 1));
        rewards.set(ranges, sign * reward + 0.0);
    }
    Ok(())
}

/// For each state and action, every next state and observation that may follow, with the reward.
fn outcomes(
    Lists { states, actions, .. }: &Lists,
    start: &[f64],
    mut transitions: Rows,
    mut emissions: Rows,
    rewards: &Rewards,
) -> Result<Vec<Vec<Outcome<Moment>>>, Fault> {
    let pairs = || (0..states.len()).flat_map(|state| (0..actions.len()).map(move |action| (state, action)));
    let names = |state: usize, action: usize| (quoted(&states.names[state]), quoted(&actions.names[action]));
    let restart = Vec::from_iter((0..).zip(start.iter().copied()).filter(|cell: &(u32, f64)| cell.1 > 0.0));

    // `None` for a reset. Observations are needed only where an action can lead.
    let mut moves: Vec<Option<Vec<(u32, f64)>>> = Vec::new();
    let mut shown: Vec<Vec<(u32, f64)>> = vec![Vec::new(); states.len() * actions.len()];
    let (mut sizes, mut total) = (vec![0_u64; states.len()], 0);
    for (state, action) in pairs() {
        let row = transitions.row(action, state);
        let name = || {
            let (state, action) = names(state, action);
            format!("the transitions (`T`) of the action {action} in the state {state}")
        };
        let own = (!row.resets).then(|| row.finish(name)).transpose()?;
        for &(next, _) in own.as_ref().unwrap_or(&restart) {
            let (next, cells) = (next as usize, &mut shown[next as usize * actions.len() + action]);
            if cells.is_empty() {
                *cells = emissions.row(action, next).finish(|| {
                    let (state, action) = names(next, action);
                    format!("the observations (`O`) when the action {action} leads to the state {state}")
                })?;
            }
            (sizes[state], total) = (sizes[state] + cells.len() as u64, total + cells.len());
            if total > MAX_OUTCOMES {
                return Err(too_many_outcomes());
            }
        }
        moves.push(own);
    }
    // The model has a state for each hidden state and each observation that it can come with.
    let copies = shown.chunks(actions.len()).zip(start).map(|(rows, &start)| {
        let mut observations = Vec::from_iter(rows.iter().flatten().map(|cell| cell.0));
        observations.sort_unstable();
        observations.dedup();
        observations.len() as u64 + u64::from(start > 0.0)
    });
    if copies.zip(sizes).map(|(copies, size)| copies * size).sum::<u64>() > MAX_OUTCOMES as u64 {
        return Err(too_many_outcomes());
    }

    let outcomes = pairs().zip(&moves).map(|((state, action), own)| {
        let mut outcomes = Vec::new();
        for &(next, moved) in own.as_ref().unwrap_or(&restart) {
            for &(observation, seen) in &shown[next as usize * actions.len() + action] {
                let reward = rewards.get([action, state, next as usize, observation as usize]);
                let next = match own {
                    Some(_) => Moment { state: next, observation: Some(observation) },
                    None => Moment { state: state as u32, observation: None },
                };
                outcomes.push(Outcome { probability: moved * seen, next, reward, ended: own.is_none(), scored: false });
            }
        }
        outcomes
    });
    Ok(outcomes.collect())
}
