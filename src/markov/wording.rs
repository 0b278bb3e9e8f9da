//! Findings in sentences, the same in the window and in the terminal.

use super::{
    Affects, Aspect, Best, Frames, History, LEVEL, LogReport, LoggedHistory, Objective, Possibility, Repairs, Report,
    Verdict, logged::LEAST_P_VALUE,
};
use crate::{
    learn::replay::UnusedColumn,
    mdp::{Description, MAX_FRAMES},
    words::{count, decimal, figure, percent, plural, quoted},
};

impl Affects {
    /// The aspects as a label, such as "the reward and the end", to stand under a heading or after a colon.
    pub fn label(self) -> &'static str {
        match Aspect::ALL.map(|aspect| self.contains(aspect)) {
            [false, false, false] => "which observation comes with which reward or end",
            [true, false, false] => "the next observation",
            [false, true, false] => "the reward",
            [false, false, true] => "the end",
            [true, true, false] => "the next observation and the reward",
            [true, false, true] => "the next observation and the end",
            [false, true, true] => "the reward and the end",
            [true, true, true] => "the next observation, the reward and the end",
        }
    }

    /// The sentence that says so, with its `grounds` in brackets.
    fn finding(self, grounds: &str) -> String {
        match Aspect::ALL.map(|aspect| self.contains(aspect)) {
            [false, false, false] => format!("History predicts what follows ({grounds})."),
            [true, false, false] => format!("History predicts the next observation ({grounds})."),
            [false, true, false] => format!("History predicts the reward ({grounds})."),
            [false, false, true] => format!("History predicts the end ({grounds})."),
            [true, true, false] => format!("History predicts the next observation and the reward ({grounds})."),
            [true, false, true] => format!("History predicts the next observation and the end ({grounds})."),
            [false, true, true] => format!("History predicts the reward and the end ({grounds})."),
            [true, true, true] => format!("History predicts the next observation, the reward and the end ({grounds})."),
        }
    }
}

impl Report {
    /// What the verdict means here.
    pub fn explanation(&self) -> String {
        let (some, all) = (count(self.offenders.len() as u64), self.observations);
        match self.verdict {
            Verdict::NotMarkov if self.complete => {
                self.affects.finding(&plural!(all, "at {some} of 1 observation", "at {some} of {n} observations"))
            }
            Verdict::NotMarkov => {
                let grounds = plural!(self.offenders.len(), "at 1 observation or more", "at {n} observations or more");
                format!("{} There are too many histories to search them all.", self.affects.finding(&grounds))
            }
            Verdict::Markov if self.actions_tell => {
                "No history changes a prediction. The agent also sees which actions it is offered, and here they tell \
                 apart states that its features do not."
                    .to_owned()
            }
            Verdict::Markov if all == 0 => {
                "Given the observation and the action, no history changes the next observation, the reward or the end."
                    .to_owned()
            }
            Verdict::Markov => "Part of the state is hidden, but no history tells more about it than the \
                                observation does, so none changes a prediction."
                .to_owned(),
            _ => "There are too many histories to search, and those searched agree. Try fewer frames or a smaller \
                  world, or check a recorded log."
                .to_owned(),
        }
    }
}

impl Repairs {
    /// How adding the `features` of one repair reads.
    pub fn addition(features: &[usize], description: &Description) -> String {
        let names: Vec<&str> = features.iter().map(|&feature| description.features[feature].name.as_str()).collect();
        match &names[..] {
            [others @ .., last] if !others.is_empty() => format!("Add {} and {last}", others.join(", ")),
            only => format!("Add {}", only.concat()),
        }
    }

    /// What the repairs leave unsaid, if anything.
    pub fn remarks(&self) -> Vec<String> {
        let features = match (self.features.is_empty(), self.exhaustive) {
            (true, true) => Some("No further feature of this world is enough.".to_owned()),
            (_, false) => Some("Some sets of features were too large to try.".to_owned()),
            (false, true) => None,
        };
        let frames = match self.frames {
            Frames::Enough(_) => None,
            Frames::Never => Some(format!("Stacking frames is not enough, even {MAX_FRAMES} of them.")),
            Frames::MoreThan(frames) => Some(format!("Stacks of more than {frames} are too large to check.")),
        };
        features.into_iter().chain(frames).collect()
    }
}

impl History {
    /// Its actions, with repeats counted: `left ×3, right ×4`.
    pub fn actions(&self, description: &Description) -> String {
        let runs = self.steps.chunk_by(|a, b| a.action == b.action).map(|run| {
            let action = &description.actions[run[0].action];
            if run.len() == 1 { action.clone() } else { format!("{action} ×{}", run.len()) }
        });
        if self.steps.is_empty() { "no step yet".to_owned() } else { runs.collect::<Vec<_>>().join(", ") }
    }
}

impl Possibility {
    /// How it reads.
    pub fn label(&self) -> String {
        let paid = if self.is_mean {
            format!("mean reward {}", figure(self.reward))
        } else {
            format!("reward {}", decimal(self.reward, 4))
        };
        let parts = [&*self.observation, &paid, if self.ended { "ends" } else { "" }];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(", ")
    }
}

impl LoggedHistory {
    /// How it reads.
    pub fn label(&self) -> String {
        format!("{} ({})", self.fact, plural!(self.rows, "1 row", "{n} rows"))
    }
}

impl Objective {
    /// How a `value` of it reads.
    pub fn show(self, value: f64) -> String {
        if self == Self::Success { percent(value) } else { figure(value) }
    }
}

impl Best {
    /// What is known about the best policy.
    pub fn explanation(&self) -> String {
        let (value, ceiling) = (self.objective.show(self.value), self.objective.show(self.ceiling));
        let score = match (self.objective == Objective::Success, self.is_stochastic(), self.is_proved()) {
            (true, false, true) => {
                format!("The best deterministic policy on this observation has a success rate of {value}.")
            }
            (true, false, false) => {
                format!("The best deterministic policy found on this observation has a success rate of {value}.")
            }
            (true, true, true) => {
                format!("The best stochastic policy on this observation has a success rate of {value}.")
            }
            (true, true, false) => {
                format!("The best stochastic policy found on this observation has a success rate of {value}.")
            }
            (false, false, true) => {
                format!("The best deterministic policy on this observation has a mean return of {value}.")
            }
            (false, false, false) => {
                format!("The best deterministic policy found on this observation has a mean return of {value}.")
            }
            (false, true, true) => {
                format!("The best stochastic policy on this observation has a mean return of {value}.")
            }
            (false, true, false) => {
                format!("The best stochastic policy found on this observation has a mean return of {value}.")
            }
        };
        let certainty = if self.is_proved() {
            "That is proved.".to_owned()
        } else if self.ceiling.is_finite() {
            format!("A better one may exist, but none above {ceiling}.")
        } else {
            "A better one may exist.".to_owned()
        };
        [score, certainty].join(" ")
    }
}

impl LogReport {
    /// What the verdict means here.
    pub fn explanation(&self) -> String {
        let Some(p_value) = self.p_value else {
            return format!("The test cannot tell: {}.", self.reason.as_deref().unwrap_or_default());
        };
        let (sign, p_value) = (if p_value <= LEAST_P_VALUE { "≤" } else { "=" }, decimal(p_value, 3));
        let tested = count(self.tested as u64);
        let basis = plural!(
            self.rows,
            "p {sign} {p_value}, on {tested} of 1 row",
            "p {sign} {p_value}, on {tested} of {n} rows"
        );
        if self.verdict == Verdict::NotMarkov {
            let past = self.past.as_ref().map(|past| format!("What matters here: {past}."));
            Vec::from_iter([self.affects.finding(&basis)].into_iter().chain(past)).join(" ")
        } else {
            format!(
                "Earlier states, actions and rewards do not improve the prediction at the {} level ({basis}). That is \
                 no proof: a weak dependence, or one in states that the log seldom reaches, can go unseen.",
                percent(LEVEL)
            )
        }
    }

    /// That a memory removes the dependence, and what it holds, if one was found.
    pub fn memory_remedy(&self) -> Option<String> {
        let memory = self.memory.as_ref()?;
        Some(format!("A memory removes this dependence. {}", memory.summary()))
    }

    /// What adding columns or stacking frames does to the dependence, if there is one.
    pub fn remedy(&self) -> Option<String> {
        if !self.repairs.is_empty() {
            let set =
                |columns: &Vec<UnusedColumn>| Vec::from_iter(columns.iter().map(|it| quoted(&it.name))).join(" + ");
            let sets = Vec::from_iter(self.repairs.iter().map(set)).join(", ");
            return Some(match self.repairs.len() {
                1 => format!("Adding {sets} to the state removes this dependence, and the log shows no other."),
                _ => format!("Adding any one of these to the state removes this dependence: {sets}."),
            });
        }
        self.frames.map(|frames| match frames {
            Frames::Enough(frames) => {
                format!("Stacking {frames} frames removes this dependence, and the log shows no other.")
            }
            Frames::Never => format!(
                "No number of frames up to {MAX_FRAMES} is enough in this log. The state itself must record what matters."
            ),
            Frames::MoreThan(1) => "There is too little data to tell whether stacking frames would help.".to_owned(),
            Frames::MoreThan(frames) => {
                format!("{frames} frames are not enough, and there is too little data to tell whether more would be.")
            }
        })
    }
}
