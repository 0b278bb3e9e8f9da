//! Which column of a log holds what.

use std::ops::{Index, IndexMut};

use unicode_normalization::UnicodeNormalization;

use super::{LastRow, Options, Remedy, error::Fault};
use crate::words::{plural, quoted};

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// What was observed. It may take several columns.
    State,
    /// What was done.
    Action,
    /// What it paid.
    Reward,
    /// What was observed next, in as many columns as the state.
    Next,
    /// The game, patient or machine.
    Episode,
    /// When, as a step or a date. It may take several columns, the coarsest first.
    Time,
    /// Whether the episode truly ended.
    Ended,
    /// Whether it was cut short by a limit.
    CutShort,
}

/// One value for each role.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ByRole<T>([T; Role::ALL.len()]);

impl<T> Index<Role> for ByRole<T> {
    type Output = T;

    fn index(&self, role: Role) -> &T {
        &self.0[role as usize]
    }
}

impl<T> IndexMut<Role> for ByRole<T> {
    fn index_mut(&mut self, role: Role) -> &mut T {
        &mut self.0[role as usize]
    }
}

/// The usual names of a column that gives the time by itself, and of those that give it together, coarsest first.
const WHOLE_TIMES: &str = "step timestep t stepid stepnumber stepindex tick period round timestamp datetime ts \
    eventtime createdat recordedat loggedat passo paso schritt étape шаг";
const DATES: &str = "date eventdate orderdate visitdate weekending weekstarting datum fecha data дата";
const CALENDAR: [&str; 5] = [
    "year ano año année jahr anno год",
    "quarter trimestre quartal квартал",
    "month mês mes mois monat mese месяц",
    "week weeknumber weekno semana semaine woche kw settimana неделя",
    "day dia día jour tag giorno день",
];
const CLOCK: [&str; 2] = ["hour hora heure stunde ora час", "time timeofday zeit uhrzeit tempo tiempo temps время"];

impl Role {
    /// Every role, in the order in which they are asked for.
    pub const ALL: [Self; 8] =
        [Self::State, Self::Action, Self::Reward, Self::Next, Self::Episode, Self::Time, Self::Ended, Self::CutShort];

    /// What messages call it.
    pub fn name(self) -> &'static str {
        ["state", "action", "reward", "next state", "episode", "time", "ended", "cut short"][self as usize]
    }

    /// Whether a column called `name` would be taken for it.
    pub(super) fn is_usually_called(self, name: &str) -> bool {
        self.usual_names().split_whitespace().any(|usual| usual == plain(name))
    }

    /// Whether it may take several columns.
    pub fn takes_several(self) -> bool {
        matches!(self, Self::State | Self::Next | Self::Time)
    }

    /// Its usual names as [`plain`] spells them, the more exact first. Times have [their own](time_candidates).
    fn usual_names(self) -> &'static str {
        match self {
            Self::State => {
                "state states s st obs observation observations currentstate oldstate fromstate estado état etat \
                 zustand stato состояние"
            }
            Self::Action => "action actions a at act ação acao acción accion aktion azione действие",
            Self::Reward => "reward rewards r rt rt1 rew recompensa récompense recompense belohnung ricompensa награда",
            Self::Next => {
                "nextstate nextstates newstate statenext statenew stateprime state2 tostate next snew snext nexts \
                 sprime sp s2 st1 nextobs newobs obsnext obsprime nextobservation nextobservations newobservation \
                 observationprime próximoestado proximoestado estadoseguinte estadosiguiente siguienteestado \
                 étatsuivant etatsuivant folgezustand nächsterzustand statosuccessivo следующеесостояние"
            }
            Self::Episode => {
                "episode episodeid episodenumber episodeindex episodes ep epsid trajectory trajectoryid game gameid \
                 episódio episodio épisode эпизод"
            }
            Self::Time => "",
            Self::Ended => {
                "terminated terminal terminals terminations isterminal ended isended done dones isdone gameover"
            }
            Self::CutShort => {
                "truncated istruncated truncation truncations trunc timeout timeouts timedout timelimittruncated \
                 infotimelimittruncated"
            }
        }
    }
}

/// `name` without case, punctuation or a remark in brackets. A final `'` or `_` is how people write a prime.
fn plain(name: &str) -> String {
    let name = name.split(['(', '[']).next().unwrap_or(name).trim();
    let letters = name.nfc().filter(|symbol| symbol.is_alphanumeric()).flat_map(char::to_lowercase);
    letters.chain(if name.ends_with(['\'', '′', '’', '_']) { "prime" } else { "" }.chars()).collect()
}

/// Whether a column of ends called `name` marks time-outs too, as Gym's `done` did.
pub(super) fn ends_on_time_out(name: &str) -> bool {
    ["done", "dones", "isdone"].contains(&&*plain(name))
}

/// Whether a column called `name` could be part of a state. Ids, times, ends and parts of the next state could not.
pub(super) fn could_be_feature(name: &str) -> bool {
    let roles = [Role::Next, Role::Episode, Role::Ended, Role::CutShort].map(Role::usual_names);
    let lists = [&roles[..], &[WHOLE_TIMES, DATES], &CALENDAR, &CLOCK].concat();
    let (plain, lower) = (plain(name), name.to_lowercase());
    let has_word = |words: &[&str]| lower.split(|it: char| !it.is_alphanumeric()).any(|word| words.contains(&word));
    !plain.is_empty()
        && !lists.iter().flat_map(|list| list.split_whitespace()).any(|usual| usual == plain)
        && !has_word(&["id", "uuid", "index", "unnamed", "next", "date", "timestamp"])
        && !name.ends_with("Id")
        && !plain.starts_with("next")
        && !plain.ends_with("prime")
}

/// The columns among `names` that are called `name`: exactly, or else but for case, or else plainly.
pub(super) fn called(names: &[String], name: &str) -> Vec<usize> {
    let those = |spelled: fn(&str) -> String| {
        let wanted = spelled(name.trim());
        Vec::from_iter((0..names.len()).filter(|&place| !wanted.is_empty() && spelled(names[place].trim()) == wanted))
    };
    // Plainly, a list would be one name, and `Profit (net)` would be `Profit (gross)`.
    let loosely = (!name.contains([',', '(', '['])).then_some(plain as fn(&str) -> String);
    let spellings = [str::to_owned, str::to_lowercase].into_iter().chain(loosely);
    spellings.map(those).find(|found| !found.is_empty()).unwrap_or_default()
}

/// The columns of each role in one header, as far as they could be found.
#[derive(Clone, Debug)]
pub(super) struct Assignment {
    pub columns: ByRole<Vec<usize>>,
    /// The first thing that is wrong with them.
    pub fault: Option<Fault>,
    /// The plain names of the columns that have no role. The others are empty.
    free: Vec<String>,
}

impl Assignment {
    /// Finds the columns among the `names` of a header. A number stands for a position only if `by_position`.
    pub fn new(names: &[String], options: &Options, by_position: bool) -> Self {
        let free = names.iter().map(|name| plain(name)).collect();
        let mut found = Self { columns: ByRole::default(), fault: None, free };
        for role in Role::ALL {
            for list in options.columns[role].iter().flatten() {
                for name in list.splitn(if called(names, list).is_empty() { usize::MAX } else { 1 }, ',') {
                    let position = name.trim().parse().ok().filter(|it| by_position && (1..=names.len()).contains(it));
                    match (called(names, name), position) {
                        (places, _) if !places.is_empty() => found.take(role, &places, names),
                        (_, Some(position)) => found.take(role, &[position - 1], names),
                        _ if ["", "none"].contains(&&*name.trim().to_lowercase()) => {}
                        _ => found.fail(format!("there is no column {}", quoted(name)), &[Remedy::Column(role)]),
                    }
                }
            }
        }
        for role in Role::ALL.into_iter().filter(|&role| options.columns[role].is_none()) {
            let usual = role.usual_names().split_whitespace().map(|name| found.called(name));
            let usual = usual.filter(|places| !places.is_empty());
            let places = match role {
                Role::Next if options.last_row.is_some() => Vec::new(),
                // These often come in pairs, such as `terminated` and `done`.
                Role::Episode | Role::Ended | Role::CutShort => usual.take(1).flatten().collect(),
                _ => usual.flatten().collect(),
            };
            found.take(role, &places, names);
        }
        found.check(options);
        found
    }

    /// How many roles have a column, by which the likeliest header is picked.
    pub fn found(&self) -> usize {
        self.columns.0.iter().filter(|places| !places.is_empty()).count()
    }

    /// The sets of free columns that could give the time, the likeliest first.
    pub fn time_candidates(&self) -> Vec<Vec<usize>> {
        let each = |names: &'static str| names.split_whitespace().flat_map(|name| self.called(name));
        let clock = || CLOCK.iter().filter_map(|names| each(names).next());
        let calendar = || CALENDAR.iter().filter_map(|names| each(names).next());
        let whole = each(WHOLE_TIMES).map(|place| vec![place]);
        let dated = each(DATES).map(|place| [place].into_iter().chain(clock()).collect());
        whole.chain(dated).chain([calendar().chain(clock()).collect()]).collect()
    }

    fn called(&self, name: &str) -> Vec<usize> {
        (0..self.free.len()).filter(|&place| self.free[place] == name).collect()
    }

    fn fail(&mut self, cause: String, remedies: &[Remedy]) {
        self.fault.get_or_insert_with(|| Fault::new(cause, remedies));
    }

    /// Gives `role` the column that one name stands for. With several `places`, that name is ambiguous.
    fn take(&mut self, role: Role, places: &[usize], names: &[String]) {
        let Some(&place) = places.first() else { return };
        let remedies = [Remedy::Column(role)];
        if let Some(&other) = places.get(1) {
            let (a, b) = (place.min(other) + 1, place.max(other) + 1);
            self.fail(format!("both column {a} and column {b} could be the {} column", role.name()), &remedies);
        }
        // A state may hold the time, and what never changes, such as a patient's age, is part of the next state too.
        let may_share = |other: Role| other == Role::State && role.takes_several();
        if Role::ALL.into_iter().any(|other| self.columns[other].contains(&place) && !may_share(other)) {
            let (name, role) = (quoted(&names[place]), role.name());
            self.fail(format!("{name} already holds something else, so it cannot be the {role} column too"), &remedies);
        }
        self.columns[role].push(place);
        self.free[place].clear();
    }

    /// Notes any role that has too few columns or too many.
    fn check(&mut self, options: &Options) {
        let times = self.time_candidates().concat();
        let is_all_used = (0..self.free.len()).all(|place| self.free[place].is_empty() || times.contains(&place));
        let states = self.columns[Role::State].clone();
        for role in Role::ALL {
            let (name, column, count) = (role.name(), Remedy::Column(role), self.columns[role].len());
            let may_lack = options.columns[role].is_some() || (options.accepts_states_alone && is_all_used);
            match (role, count) {
                (Role::State, 0) => self.fail(format!("there is no {name} column"), &[column]),
                (Role::Action | Role::Reward, 0) if !may_lack => {
                    self.fail(format!("there is no {name} column"), &[column, Remedy::NoColumn(role)]);
                }
                (Role::Next, 0) if options.last_row.is_none() => {
                    self.fail(format!("there is no {name} column"), &[column, Remedy::LastRow, Remedy::EveryRowEnds]);
                }
                (Role::Next, 1..) if options.last_row.is_some() => {
                    self.fail("next states come from a column or from the next row, not from both".to_owned(), &[]);
                }
                (Role::Next, 1..) if count != states.len() => {
                    let cause = plural!(
                        states.len(),
                        "the state has 1 column and the next state {count}",
                        "the state has {n} columns and the next state {count}"
                    );
                    self.fail(cause, &[column, Remedy::LastRow]);
                }
                (Role::Next, 1..) if self.columns[role] == states => {
                    self.fail("the next state needs a column of its own".to_owned(), &[column, Remedy::LastRow]);
                }
                (_, 2..) if !role.takes_several() => {
                    self.fail(format!("there can be only one {name} column"), &[column])
                }
                _ => {}
            }
        }
        if options.last_row == Some(LastRow::Every) {
            self.free.clear();
        }
    }
}
