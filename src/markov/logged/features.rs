//! Observing part of a log's states, where they are written as `name=value` pairs, as `record` writes them.

use crate::{
    learn::replay::{Labels, Log, Row},
    mdp::{Invalid, unknown_name},
};

/// The names and values in `label`. A value runs up to the next name, so it may hold spaces.
fn pairs(label: &str) -> Vec<(&str, &str)> {
    let (mut pairs, mut rest) = (Vec::new(), label.trim());
    while let Some((name, after)) = rest.split_once('=') {
        let next = after.find('=').and_then(|sign| after[..sign].rfind([' ', ',', ';']));
        let (value, later) = next.map_or((after, ""), |gap| (&after[..gap], &after[gap + 1..]));
        pairs.push((name, value.trim_end_matches([' ', ',', ';'])));
        rest = later;
    }
    pairs
}

/// The features of `log`'s states: none, unless every state that it acts in names the same ones, each once.
pub fn log_features(log: &Log) -> Vec<String> {
    let names = |state: u32| pairs(log.states.get(state)).into_iter().map(|pair| pair.0).collect::<Vec<_>>();
    let first = log.rows.first().map(|row| names(row.state)).unwrap_or_default();
    let mut seen = vec![false; log.states.len()];
    let mut states = log.rows.iter().filter(|row| !std::mem::replace(&mut seen[row.state as usize], true));
    let distinct = first.iter().collect::<std::collections::BTreeSet<_>>().len() == first.len();
    if !first.is_empty() && distinct && states.all(|row| names(row.state) == first) {
        first.into_iter().map(str::to_owned).collect()
    } else {
        Vec::new()
    }
}

/// `log`, with only the features called `names` left in its states.
pub fn observe_log(log: &Log, names: &[String]) -> Result<Log, Invalid> {
    let known = log_features(log);
    Invalid::unless(!known.is_empty(), "observe", || {
        "this log's states have no features to choose from: write each state as name=value pairs, such as `x=3 y=1`"
            .to_owned()
    })?;
    if let Some(name) = names.iter().find(|name| !known.iter().any(|known| known.eq_ignore_ascii_case(name))) {
        return Err(Invalid::new(unknown_name("unknown feature `{name}`", name, known.iter().map(String::as_str))));
    }
    let mut states = Labels::default();
    let narrowed = log.states.iter().map(|label| {
        let all = pairs(label);
        let kept = all.iter().filter(|pair| names.iter().any(|name| name.eq_ignore_ascii_case(pair.0)));
        let kept: Vec<String> = kept.map(|(name, value)| format!("{name}={value}")).collect();
        // A last state may be a plain word, such as `done`.
        states.number(&if all.is_empty() { label.to_owned() } else { kept.join(" ") })
    });
    let narrowed: Vec<u32> = narrowed.collect();

    // Episodes are found before narrowing, since the narrower states no longer show where the chain breaks.
    let (mut episode, previous) = (0, log.previous()?);
    let rows = log.rows.iter().enumerate().map(|(index, row)| {
        let follows = |later: usize, earlier: usize| previous[later] == Some(earlier as u32);
        episode += u32::from(index > 0 && !follows(index, index - 1) && !follows(index - 1, index));
        let (state, next) = (narrowed[row.state as usize], narrowed[row.next as usize]);
        Row { state, next, episode: if log.has_episodes { row.episode } else { episode }, ..*row }
    });
    Ok(Log {
        states,
        actions: log.actions.clone(),
        rows: rows.collect(),
        has_episodes: true,
        unused: log.unused.clone(),
        ..Log::default()
    })
}
