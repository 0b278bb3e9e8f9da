//! Which column of a log holds what.

use csv::StringRecord;

use super::Decimal;

/// What the caller says about a log. Whatever is left out is found from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    /// The name of the column of states.
    pub state: Option<String>,
    /// The name of the column of actions.
    pub action: Option<String>,
    /// The name of the column of rewards.
    pub reward: Option<String>,
    /// The name of the column of next states.
    pub next: Option<String>,
    /// The name of the column of episodes.
    pub episode: Option<String>,
    /// The name of the column that marks true ends.
    pub ended: Option<String>,
    /// The decimal mark of the rewards.
    pub decimal: Option<Decimal>,
}

/// Where each column lies, counted from 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Places {
    pub state: usize,
    pub action: usize,
    pub reward: usize,
    pub next: usize,
    pub episode: Option<usize>,
    pub ended: Option<usize>,
    /// The column that tells a time-out from a true end, where `done` stands for both.
    pub truncated: Option<usize>,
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
    Role("state", "state states s st obs observation observations currentstate oldstate fromstate"),
    Role("action", "action actions a at act"),
    Role("reward", "reward rewards r rt rt1 rew"),
    Role(
        "next state",
        "nextstate nextstates newstate statenext statenew stateprime state2 tostate next snew snext nexts sprime sp s2 \
         st1 nextobs newobs obsnext obsprime nextobservation nextobservations newobservation observationprime",
    ),
    Role(
        "episode",
        "episode episodeid episodenumber episodeindex episodes ep epsid trajectory trajectoryid game gameid",
    ),
    Role("ended", "terminated terminal terminals terminations isterminal ended isended done dones isdone gameover"),
];
/// How many of the roles every log must have.
pub(super) const NEEDED: usize = 4;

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

impl Columns {
    /// Finds the columns in `header`.
    pub(super) fn find(&self, header: &StringRecord) -> Result<Places, Mismatch> {
        let given = [&self.state, &self.action, &self.reward, &self.next, &self.episode, &self.ended];
        let names: Vec<String> = header.iter().map(plain).collect();
        let those = |fits: &dyn Fn(usize) -> bool| (0..header.len()).filter(|&place| fits(place)).collect::<Vec<_>>();
        let named = given.map(|name| {
            let name = name.as_deref()?.trim();
            let exact = those(&|place| header[place].trim() == name);
            let alike = || those(&|place| header[place].trim().to_lowercase() == name.to_lowercase());
            Some(if exact.is_empty() { alike() } else { exact })
        });
        let is_free = |place: usize| !named.iter().flatten().flatten().any(|&taken| taken == place);
        let candidates: [Vec<usize>; 6] = std::array::from_fn(|role| {
            let usual = ROLES[role].1.split(' ').map(|name| those(&|place| names[place] == name && is_free(place)));
            // The optional columns often come in pairs, such as `terminated` and `done`. The more exact is listed first.
            let kinds = if role < NEEDED { usize::MAX } else { 1 };
            named[role]
                .clone()
                .unwrap_or_else(|| usual.filter(|found| !found.is_empty()).take(kinds).flatten().collect())
        });

        let found = candidates.iter().filter(|places| !places.is_empty()).count();
        for (index, (role, places)) in ROLES.iter().zip(&candidates).enumerate() {
            let cause = match (&places[..], given[index]) {
                ([], Some(name)) => format!("there is no column `{name}`, which {} names", role.flag()),
                ([], None) if index < NEEDED => {
                    format!(
                        "there is no {} column: call it `{}`, or name it with {}",
                        role.0,
                        role.0.replace(' ', "_"),
                        role.flag()
                    )
                }
                ([a, b, ..], _) => format!(
                    "both column {} and column {} could hold the {}: rename one, or choose with {}",
                    a.min(b) + 1,
                    a.max(b) + 1,
                    role.0,
                    role.flag()
                ),
                ([place], _) if candidates[..index].iter().any(|other| other.contains(place)) => {
                    format!("{} names a column that already holds something else", role.flag())
                }
                _ => continue,
            };
            return Err(Mismatch { found, cause });
        }

        let [state, action, reward, next] = std::array::from_fn(|role| candidates[role][0]);
        let [episode, ended] = [NEEDED, NEEDED + 1].map(|role| candidates[role].first().copied());
        let truncated = names.iter().position(|name| name.contains("truncat") || name.starts_with("timeout"));
        let truncated = truncated.filter(|_| ended.is_some_and(|place| names[place].contains("done")));
        Ok(Places { state, action, reward, next, episode, ended, truncated })
    }
}
