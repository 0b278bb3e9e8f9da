//! Which column of a log holds what.

use csv::StringRecord;

use super::Decimal;
use crate::words::counted;

/// What the caller says about a log. Whatever is left out is found from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    /// The names of the columns that make up the state.
    pub state: Vec<String>,
    /// The name of the column of actions.
    pub action: Option<String>,
    /// The name of the column of rewards.
    pub reward: Option<String>,
    /// The names of those that make up the next state, in the same order.
    pub next: Vec<String>,
    /// The name of the column of episodes.
    pub episode: Option<String>,
    /// The name of the column that marks true ends.
    pub ended: Option<String>,
    /// The decimal mark of the rewards.
    pub decimal: Option<Decimal>,
    /// What an episode's last row is. Only if this is said do next states come from the order of the rows.
    pub last_row: Option<LastRow>,
    /// Whether that order runs from the bottom of the file to its top.
    pub newest_first: bool,
}

/// In a log without next states, each row leads to the one after it in its episode. This is what the last leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum LastRow {
    /// The episode is over, as when a patient is discharged
    Ends,
    /// The log merely stops, as a shop's does today, so the row is left out
    Cut,
}

/// Where each column lies, counted from 0.
#[derive(Clone, Debug)]
pub(super) struct Places {
    pub state: Vec<usize>,
    pub action: usize,
    pub reward: usize,
    /// As many as make up the state, or none.
    pub next: Vec<usize>,
    pub episode: Option<usize>,
    pub ended: Option<usize>,
    /// The column that marks time-outs, where that matters.
    pub truncated: Option<usize>,
    /// Whether the column of ends marks time-outs too, as `done` does.
    pub ends_on_time_out: bool,
}

impl Places {
    /// Whether the column at `place` names states or episodes.
    pub fn holds_labels(&self, place: usize) -> bool {
        self.state.iter().chain(&self.next).chain(&self.episode).any(|&own| own == place)
    }
}

/// Why a line is not the header.
pub(super) struct Mismatch {
    /// How many of the columns it does name, by which the likeliest header is picked.
    pub found: usize,
    pub cause: String,
}

/// A kind of column: what it is called in messages and flags, and its usual names as [`plain`] spells them.
struct Role(&'static str, &'static str);

const ROLES: [Role; 6] = [
    Role(
        "state",
        "state states s st obs observation observations currentstate oldstate fromstate estado état etat zustand stato состояние",
    ),
    Role("action", "action actions a at act ação acao acción accion aktion azione действие"),
    Role("reward", "reward rewards r rt rt1 rew recompensa récompense recompense belohnung ricompensa награда"),
    Role(
        "next state",
        "nextstate nextstates newstate statenext statenew stateprime state2 tostate next snew snext nexts sprime sp s2 \
         st1 nextobs newobs obsnext obsprime nextobservation nextobservations newobservation observationprime \
         próximoestado proximoestado estadoseguinte estadosiguiente siguienteestado étatsuivant etatsuivant \
         folgezustand nächsterzustand statosuccessivo следующеесостояние",
    ),
    Role(
        "episode",
        "episode episodeid episodenumber episodeindex episodes ep epsid trajectory trajectoryid game gameid episódio \
         episodio épisode эпизод",
    ),
    Role("ended", "terminated terminal terminals terminations isterminal ended isended done dones isdone gameover"),
];
/// The names of a column that marks time-outs, and of a column of ends that marks them too.
const TRUNCATED: &str = "truncated istruncated truncation truncations trunc timeout timeouts timedout timelimittruncated infotimelimittruncated";
const DONE: &str = "done dones isdone";
/// How many of the roles every log must have.
pub(super) const NEEDED: usize = 3;
/// The places among the roles of the two that may have several columns.
const STATE: usize = 0;
const NEXT: usize = 3;

/// `name` without case, punctuation or a remark in brackets. A final `'` or `_` is how people write a prime.
fn plain(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or(name).trim();
    let letters = name.chars().filter(|symbol| symbol.is_alphanumeric()).flat_map(char::to_lowercase);
    letters.chain(if name.ends_with(['\'', '′', '’', '_']) { "prime" } else { "" }.chars()).collect()
}

impl Role {
    fn flag(&self) -> String {
        format!("--{}-column", self.0.replace(' ', "-"))
    }
}

/// The columns of `header` that are called `name`: exactly, or else but for case, or else plainly.
fn called(header: &StringRecord, name: &str) -> Vec<usize> {
    let those = |spelled: fn(&str) -> String| {
        Vec::from_iter((0..header.len()).filter(|&place| spelled(header[place].trim()) == spelled(name.trim())))
    };
    // Plainly, a list would be one name, `Profit (net)` would be `Profit (gross)`, and a symbol would be no name.
    let loosely = (!name.contains([',', '(', '[']) && !plain(name).is_empty()).then_some(plain as fn(&str) -> String);
    let spellings = [str::to_owned, str::to_lowercase].into_iter().chain(loosely);
    spellings.map(those).find(|found| !found.is_empty()).unwrap_or_default()
}

/// Those of the plain `names` that are usual for the role at `index`.
fn usual(names: &[String], index: usize) -> Vec<usize> {
    let found = ROLES[index].1.split(' ').map(|name| Vec::from_iter((0..names.len()).filter(|&it| names[it] == name)));
    // The last roles often come in pairs, such as `terminated` and `done`. The more exact is listed first.
    found.filter(|found| !found.is_empty()).take(if index > NEXT { 1 } else { usize::MAX }).flatten().collect()
}

impl Columns {
    /// Those of `headings` that have their usual names.
    pub fn among(headings: &[String]) -> Self {
        let names: Vec<String> = headings.iter().map(|heading| plain(heading)).collect();
        let [state, action, reward, next, episode, ended] =
            std::array::from_fn(|role| usual(&names, role).first().map(|&place| headings[place].clone()));
        let (state, next) = (Vec::from_iter(state), Vec::from_iter(next));
        Self { state, action, reward, next, episode, ended, ..Self::default() }
    }

    /// For each role, each name that was given and the columns that have it. One name may be a list, with commas.
    fn named(&self, header: &StringRecord) -> [Vec<(&str, Vec<usize>)>; 6] {
        let Self { state, action, reward, next, episode, ended, .. } = self;
        [state, action.as_slice(), reward.as_slice(), next, episode.as_slice(), ended.as_slice()].map(|names| {
            let names = names
                .iter()
                .flat_map(|name| name.splitn(if called(header, name).is_empty() { usize::MAX } else { 1 }, ','));
            names.map(|name| (name, called(header, name))).collect()
        })
    }

    /// Finds the columns in `header`.
    pub(super) fn find(&self, header: &StringRecord) -> Result<Places, Mismatch> {
        let (mut parts, names) = (self.named(header), Vec::from_iter(header.iter().map(plain)));
        let mut free = names.clone();
        parts.iter().flatten().flat_map(|part| &part.1).for_each(|&taken| free[taken].clear());
        for (index, own) in parts.iter_mut().enumerate() {
            let places = if index == NEXT && self.last_row.is_some() { Vec::new() } else { usual(&free, index) };
            if own.is_empty() && !places.is_empty() {
                own.push(("", places));
            }
        }
        let found = parts.iter().filter(|parts| parts.iter().any(|part| !part.1.is_empty())).count();
        if let Some(cause) = (0..ROLES.len()).find_map(|index| self.fault(&parts, index)) {
            return Err(Mismatch { found, cause });
        }

        let [state, action, reward, next, episode, ended] =
            parts.map(|parts| Vec::from_iter(parts.iter().map(|part| part.1[0])));
        let [episode, ended] = [episode, ended].map(|places| places.first().copied());
        let is_among = |known: &str, name: &str| known.split(' ').any(|known| known == name);
        let ends_on_time_out = ended.is_some_and(|place| is_among(DONE, &names[place]));
        let truncated = free.iter().position(|name| is_among(TRUNCATED, name));
        let truncated = truncated.filter(|_| ends_on_time_out || next.is_empty());
        Ok(Places { state, action: action[0], reward: reward[0], next, episode, ended, truncated, ends_on_time_out })
    }

    /// What is wrong with the columns of the role at `index`, among the `parts` of all roles.
    fn fault(&self, parts: &[Vec<(&str, Vec<usize>)>; 6], index: usize) -> Option<String> {
        const BY_ORDER: &str = "Or, if the rows are oldest first and each leads to the next, say what the last one does: \
            `--last-row ends` its episode, or `--last-row cut` if the log merely stops. If it follows several patients, \
            machines or games, name their column with --episode-column";
        let (Role(role, _), flag, own) = (&ROLES[index], ROLES[index].flag(), &parts[index]);
        // What never changes, such as a patient's age, is part of the state and of the next one.
        let others = parts[usize::from(index == NEXT && own.len() > 1)..index].iter().flatten();
        let fault = own.iter().find_map(|(name, places)| match places[..] {
            [] => Some(format!("there is no column `{name}`, which {flag} names")),
            [a, b, ..] => Some(format!(
                "both column {} and column {} could hold the {role}: rename one, or choose with {flag}",
                a.min(b) + 1,
                a.max(b) + 1
            )),
            [place] => (others.clone().any(|other| other.1.contains(&place)))
                .then(|| format!("`{name}` already holds something else, so it cannot be the {role} column too")),
        });
        fault.or_else(|| match own.len() {
            0 if index < NEEDED => Some(format!("there is no {role} column: call it `{role}`, or name it with {flag}")),
            0 if index == NEXT && self.last_row.is_none() => {
                Some(format!("there is no {role} column: name it with {flag}. {BY_ORDER}"))
            }
            length @ 1.. if index == NEXT && length != parts[STATE].len() => Some(format!(
                "the state has {} and the next state {length}: name as many with {flag}. {BY_ORDER}",
                counted(parts[STATE].len() as u64, "column")
            )),
            2.. if index != STATE && index != NEXT => Some(format!("{flag} takes one column")),
            _ => None,
        })
    }
}
