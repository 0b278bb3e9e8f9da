//! A memory in plain words, the same in the window and in the terminal.

use super::{Memory, MemoryRule};
use crate::words::{decimal, plural};

/// The most events that one sentence lists.
const LISTED: usize = 6;

/// The shapes of memory that have a plain meaning. Each event is a label.
enum Shape {
    /// One state.
    Empty,
    /// The event leads to state 1, for good.
    Flag(String),
    /// The event leads from either state to the other.
    Toggle(String),
    /// The first event leads to state 1, and the second back.
    Switch(String, String),
    /// The event leads from each state to the next.
    Counter(String),
    /// Each event leads from its state to the next.
    Sequence(Vec<String>),
    /// The same, and the last leads back to state 0.
    Cycle(Vec<String>),
    /// Each event leads from every state to one of its own. The first is that of state 0, and may be empty.
    Latest(Vec<String>),
    /// Each event leads from state 0 to a state of its own, for good.
    First(Vec<String>),
    Other,
}

/// An observation that is all that a memory's only rule asks for.
enum Sight<'a> {
    Entered(&'a str),
    Seen(&'a str),
}

impl Memory {
    /// What it holds, in one sentence, such as "Remember whether you have been to r0c0."
    pub fn summary(&self) -> String {
        match self.shape(MemoryRule::event) {
            Shape::Empty => "There is nothing to remember.".to_owned(),
            Shape::Flag(event) => match self.sight() {
                Some(Sight::Entered(place)) => format!("Remember whether you have been to {place}."),
                Some(Sight::Seen(seen)) => format!("Remember whether you have seen {seen}."),
                None => format!("Remember whether this has happened: {event}."),
            },
            Shape::Toggle(event) => format!("Remember whether this has happened an odd number of times: {event}."),
            Shape::Switch(on, off) => format!("Remember whether this has happened: {on}. Forget it after this: {off}."),
            Shape::Counter(event) => format!("Count how often this happens, up to {}: {event}.", self.states - 1),
            Shape::Sequence(events) => match self.places() {
                Some(places) => format!("Remember how many of these you have been to, in order: {places}."),
                None => format!("Remember how far you have come in this order: {}.", events.join(", then ")),
            },
            Shape::Cycle(events) if events.iter().all(|event| *event == events[0]) => {
                format!("Count how often this happens, and start again from 0 at {}: {}.", self.states, events[0])
            }
            Shape::Cycle(events) => match self.places() {
                Some(places) => format!("Remember which of these is next, round and round: {places}."),
                None => format!("Remember how far you have come in this round: {}.", events.join(", then ")),
            },
            Shape::Latest(mut events) => {
                events.retain(|event| !event.is_empty());
                format!("Remember which came last, if any: {}.", events.join("; "))
            }
            Shape::First(events) => format!("Remember which came first, if any: {}.", events.join("; ")),
            Shape::Other => {
                let states = self.states;
                plural!(
                    self.rules.len(),
                    "A memory of {states} states, with 1 rule.",
                    "A memory of {states} states, with {n} rules."
                )
            }
        }
    }

    /// What each state means, in a few words, if the memory's shape is plain enough to say.
    pub fn meanings(&self) -> Option<Vec<String>> {
        let after_nothing = |events: Vec<String>| ["nothing yet".to_owned()].into_iter().chain(events).collect();
        Some(match self.shape(MemoryRule::done) {
            Shape::Flag(event) => match self.sight() {
                Some(Sight::Entered(place)) => vec![format!("not yet been to {place}"), event],
                Some(Sight::Seen(seen)) => vec![format!("not yet seen {seen}"), event],
                None => after_nothing(vec![event]),
            },
            Shape::Toggle(_) => vec!["even".to_owned(), "odd".to_owned()],
            Shape::Switch(on, off) => vec![format!("nothing yet, or {off}"), on],
            Shape::Counter(_) => (0..self.states).map(|times| plural!(times, "1 time", "{n} times")).collect(),
            Shape::Sequence(events) | Shape::First(events) => after_nothing(events),
            Shape::Cycle(events) => {
                ["a new round".to_owned()].into_iter().chain(events).take(self.states as usize).collect()
            }
            Shape::Latest(mut events) => {
                events[0] = if events[0].is_empty() {
                    "nothing yet".to_owned()
                } else {
                    format!("nothing yet, or {}", events[0])
                };
                events
            }
            Shape::Empty | Shape::Other => return None,
        })
    }

    /// Each rule as a sentence, in order.
    pub fn sentences(&self) -> Vec<String> {
        self.rules.iter().map(MemoryRule::sentence).collect()
    }

    /// A list of the observations that lead out of each state in turn, if entering one is all that each rule asks.
    fn places(&self) -> Option<String> {
        let places = self.rules.iter().zip(0..).map(|(rule, state)| {
            let plain =
                MemoryRule { from: Some(state), entered: rule.entered.clone(), to: rule.to, ..Default::default() };
            rule.entered.as_deref().filter(|_| *rule == MemoryRule { moved: rule.moved, ..plain })
        });
        Some(places.collect::<Option<Vec<&str>>>()?.join(", "))
    }

    fn sight(&self) -> Option<Sight<'_>> {
        let [rule] = &self.rules[..] else { return None };
        let sight = rule.entered.as_deref().map(Sight::Entered).or(rule.seen.as_deref().map(Sight::Seen));
        sight.filter(|_| rule.action.is_none() && !rule.moved && rule.conditions().count() == 1)
    }

    /// Its shape, with the `label` of each rule's event.
    fn shape(&self, label: fn(&MemoryRule) -> String) -> Shape {
        if self.states == 1 {
            return Shape::Empty;
        }
        // A rule that keeps its own state is an exception to a later one, which no short sentence can tell.
        if self.rules.len() > 4 * LISTED || self.rules.iter().any(|rule| rule.from == Some(rule.to)) {
            return Shape::Other;
        }
        let leading_to = |state: u32| self.rules.iter().filter(move |rule| rule.to == state).map(label);
        let is_latest =
            self.rules.iter().all(|rule| rule.from.is_none()) && (1..self.states).all(|it| leading_to(it).count() > 0);
        if is_latest && self.states > 2 && self.rules.len() <= LISTED {
            return Shape::Latest(
                (0..self.states).map(|state| Vec::from_iter(leading_to(state)).join(" or ")).collect(),
            );
        }
        let edges = self.edges();
        let is_cycle = edges.iter().copied().eq((0..self.states).map(|from| (from, (from + 1) % self.states)));
        let lists = edges.iter().map(|&(from, to)| Vec::from_iter(self.rules_between(from, to).map(label)));
        let lists: Vec<Vec<String>> = lists.collect();
        let mut events: Vec<String> = lists.iter().map(|list| list.join(" or ")).collect();
        let is = |edge: fn(u32) -> (u32, u32)| edges.iter().copied().eq((1..self.states).map(edge));
        let (is_chain, is_same) = (is(|to| (to - 1, to)), events.iter().all(|event| *event == events[0]));
        match edges[..] {
            _ if is_chain && is_same && events.len() > 1 => Shape::Counter(events.remove(0)),
            _ if is_cycle && is_same && events.len() > 2 => Shape::Cycle(events),
            _ if lists.iter().map(Vec::len).sum::<usize>() > LISTED => Shape::Other,
            [(0, 1)] if self.states == 2 => Shape::Flag(events.remove(0)),
            [(0, 1), (1, 0)] if self.states == 2 && is_same => Shape::Toggle(events.remove(0)),
            [(0, 1), (1, 0)] if self.states == 2 => Shape::Switch(events.remove(0), events.remove(0)),
            _ if is_cycle => Shape::Cycle(events),
            _ if is_chain => Shape::Sequence(events),
            _ if is(|to| (0, to)) => Shape::First(events),
            _ => Shape::Other,
        }
    }
}

impl MemoryRule {
    /// The whole rule, such as "From state 0 to state 1: entering r0c0."
    pub fn sentence(&self) -> String {
        let (event, to) = (self.event(), self.to);
        match self.from {
            Some(from) if from == to => format!("Stay in state {from}: {event}."),
            Some(from) => format!("From state {from} to state {to}: {event}."),
            None => format!("From any state to state {to}: {event}."),
        }
    }

    /// Its event as a label: "entering r0c0", "taking left at r0c1 and being paid 1".
    pub fn event(&self) -> String {
        joined(self.conditions().map(|it| it.0), "any step")
    }

    /// The label of a state that its event has led to: "been to r0c0".
    fn done(&self) -> String {
        joined(self.conditions().map(|it| it.1), "taken a step")
    }

    /// Each of its conditions in full: as in [`Self::event`], and as in [`Self::done`].
    fn conditions(&self) -> impl Iterator<Item = (String, String)> {
        let before = match (&self.seen, &self.action) {
            (Some(seen), Some(action)) => {
                Some((format!("taking {action} at {seen}"), format!("taken {action} at {seen}")))
            }
            (Some(seen), None) => Some((format!("seeing {seen}"), format!("seen {seen}"))),
            (None, Some(action)) => Some((format!("taking {action}"), format!("taken {action}"))),
            (None, None) => None,
        };
        let after = match &self.entered {
            Some(place) if self.moved => Some((format!("arriving at {place}"), format!("arrived at {place}"))),
            Some(place) => Some((format!("entering {place}"), format!("been to {place}"))),
            None => self.moved.then(|| ("moving".to_owned(), "moved".to_owned())),
        };
        let paid = match [self.paid, self.paid_above, self.paid_at_most].map(|it| it.map(|it| decimal(it, 6))) {
            [Some(paid), ..] => Some((format!("being paid {paid}"), format!("been paid {paid}"))),
            [None, Some(low), Some(high)] => Some((
                format!("being paid more than {low} and at most {high}"),
                format!("been paid more than {low} and at most {high}"),
            )),
            [None, Some(low), None] => {
                Some((format!("being paid more than {low}"), format!("been paid more than {low}")))
            }
            [None, None, Some(high)] => {
                Some((format!("being paid at most {high}"), format!("been paid at most {high}")))
            }
            [None, None, None] => None,
        };
        [before, after, paid].into_iter().flatten()
    }
}

/// Up to three `conditions` as a list, or the words for having `none`.
fn joined(conditions: impl Iterator<Item = String>, none: &str) -> String {
    match &Vec::from_iter(conditions)[..] {
        [] => none.to_owned(),
        [first, second, third] => format!("{first}, {second} and {third}"),
        parts => parts.join(" and "),
    }
}
