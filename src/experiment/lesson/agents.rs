//! Where a lesson names the agents of its scene: checking those names, completing them, and keeping them up to date.

use super::{Figure, Lesson, Press};
use crate::{
    experiment::scene::WORLD_PREFIX,
    mdp::{Invalid, unknown_name},
};

impl Lesson {
    /// Refuses a `needs` or an `Agent(…)` that names none of the `agents`, and a conclusion that quotes the result of
    /// an agent that its `needs` leaves out.
    pub fn check_agents(&self, agents: &[&str]) -> Result<(), Invalid> {
        let at = |text: &str, cause: String| Err(Invalid::new(cause).within_text(text).within("lesson"));
        if let Some((key, name)) =
            self.settings().find_map(|(key, _)| Some((key, agent_of(key).filter(|it| !agents.contains(it))?)))
        {
            return at(key, unknown_name("unknown agent `{name}`", name, agents.iter().copied()));
        }
        let mut lesson = self.clone();
        if let Some(name) = lesson.agent_ids().into_iter().find(|name| !agents.contains(&name.as_str())) {
            let cause = unknown_name("unknown agent `{name}`", name, agents.iter().copied());
            return at(name, format!("{cause}. If that agent is gone, take it out of the lesson too"));
        }
        for (text, _) in lesson.conclusions() {
            for (_, _, figure) in Figure::all_in(text) {
                if let Figure::AtBest(_, key) | Figure::BestSetting(_, key) = figure
                    && self.axis(key).is_none()
                {
                    return at(text, format!("this quotes the best {key}, so the lesson needs a plot `Across` it"));
                }
            }
        }
        for (text, needs) in lesson.conclusions().into_iter().filter(|(_, needs)| !needs.is_empty()) {
            match quoted(text).find(|name| !needs.iter().any(|need| need == name)) {
                Some(name) if agents.contains(&name) => {
                    return at(text, format!("this quotes a result of `{name}`, so add that agent to its `needs`"));
                }
                Some(name) => return at(text, unknown_name("unknown agent `{name}`", name, agents.iter().copied())),
                None => {}
            }
        }
        Ok(())
    }

    /// Fills in what a file may leave out or write in the older way. A conclusion without `needs` needs the agents
    /// that its text names, and labels become ids.
    pub fn complete(&mut self, agents: &[&str]) {
        for (text, needs) in self.conclusions().into_iter().filter(|(_, needs)| needs.is_empty()) {
            let marked = agents.iter().copied().filter(|name| text.contains(&format!("`{name}`")));
            for name in quoted(text).chain(marked) {
                if !needs.iter().any(|need| need == name) {
                    needs.push(name.to_owned());
                }
            }
        }
        for press in self.steps.iter_mut().filter_map(|step| step.press.as_mut()) {
            press.resolve_labels(agents, &mut None);
        }
    }

    /// Makes a lesson that names agents which were removed pass [`Self::check_agents`], so that its file opens again.
    pub fn drop_missing(&mut self, agents: &[&str]) {
        for (_, needs) in self.conclusions() {
            if needs.iter().any(|name| !agents.contains(&name.as_str())) {
                // Reading the file takes them from the text again.
                needs.clear();
            }
        }
        for press in self.presses() {
            let name = match press {
                Press::Agent(name) => Some(name.as_str()),
                Press::Set(key, _) => agent_of(key),
                _ => None,
            };
            if name.is_some_and(|name| !agents.contains(&name)) {
                *press = Press::All(Vec::new());
            }
        }
    }

    /// Calls the agent `old` by its `new` name throughout.
    pub fn rename_agent(&mut self, old: &str, new: &str) {
        self.agent_ids().into_iter().filter(|name| *name == old).for_each(|name| new.clone_into(name));
        let reword = |text: &mut String| {
            let marked = text.replace(&format!("`{old}`"), &format!("`{new}`"));
            *text = marked.replace(&format!("{{{old}."), &format!("{{{new}."));
        };
        self.conclusions().into_iter().for_each(|(text, _)| reword(text));
        self.steps.iter_mut().map(|step| &mut step.say).chain([&mut self.setup]).for_each(reword);
        let rekey = |key: &mut String| {
            if let Some((_, setting)) = key.rsplit_once('.').filter(|(name, _)| *name == old) {
                *key = format!("{new}.{setting}");
            }
        };
        self.presses()
            .filter_map(|press| if let Press::Set(key, _) = press { Some(key) } else { None })
            .for_each(rekey);
        self.steps.iter_mut().flat_map(|step| &mut step.or).flat_map(|it| &mut it.set).for_each(|(key, _)| rekey(key));
    }

    /// The text of each conclusion, with its `needs`.
    fn conclusions(&mut self) -> Vec<(&mut String, &mut Vec<String>)> {
        let of_steps = self.steps.iter_mut().flat_map(|step| {
            step.or.iter_mut().map(|it| (&mut it.then, &mut it.needs)).chain([(&mut step.then, &mut step.needs)])
        });
        of_steps.chain([(&mut self.notice, &mut self.needs)]).collect()
    }

    fn presses(&mut self) -> impl Iterator<Item = &mut Press> {
        self.steps.iter_mut().flat_map(|step| &mut step.press).flat_map(Press::parts_mut)
    }

    /// Every name in a `needs` or an `Agent(…)`.
    fn agent_ids(&mut self) -> Vec<&mut String> {
        let mut ids = Vec::from_iter(&mut self.needs);
        for step in &mut self.steps {
            ids.extend(step.needs.iter_mut().chain(step.or.iter_mut().flat_map(|it| &mut it.needs)));
            let presses = step.press.iter_mut().flat_map(Press::parts_mut);
            ids.extend(presses.filter_map(|press| if let Press::Agent(name) = press { Some(name) } else { None }));
        }
        ids
    }
}

/// The agents whose results `text` quotes.
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    Figure::all_in(text).map(|(_, agent, _)| agent)
}

/// The one agent that a step sets `key` for, as in `sarsa.alpha`.
fn agent_of(key: &str) -> Option<&str> {
    key.rsplit_once('.').filter(|_| !key.starts_with(WORLD_PREFIX)).map(|(name, _)| name)
}
