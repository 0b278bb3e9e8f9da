//! A policy as lines of text: a table with or without a header, or a map of arrows.

use super::{
    Entry, Fault, Meaning, Written,
    state_space::{action, arrow, folded},
};
use crate::{mdp::Description, words::quoted};

/// The header is among so many first rows. Any before it are a title.
const TITLE_ROWS: usize = 20;
const STATE: [&str; 7] = ["state", "states", "s", "observation", "obs", "position", "cell"];
const ACTION: [&str; 8] = ["action", "actions", "a", "policy", "move", "best", "bestaction", "greedy"];
const PROBABILITY: [&str; 8] = ["probability", "prob", "p", "pi", "π", "share", "chance", "weight"];
const VALUE: [&str; 5] = ["value", "q", "qvalue", "q_value", "q-value"];

/// A line's number, and its cells.
type Row = (usize, Vec<String>);

pub fn read(text: &str, description: &Description) -> Result<Written, Fault> {
    if let Some(entries) = description.feature("position").ok().and_then(|_| map(&lines(text))) {
        return Ok(Written::Named(entries, Meaning::Probabilities));
    }
    let rows = rows(lines(text));
    match (headed(&rows, description, false), rows.first()) {
        (Some(written), _) => written,
        (None, None) => Err(Fault::from("the file holds no policy: it is empty".to_owned())),
        (None, Some(_)) => bare(&rows),
    }
}

/// Reads Q-values: a row for each state and action, or a row of numbers for each state.
pub fn read_values(text: &str, description: &Description) -> Result<Written, Fault> {
    let rows = rows(lines(text));
    if let Some(matrix) = matrix(&rows, description) {
        return Ok(matrix);
    }
    if let Some(Written::Named(entries, meaning)) = headed(&rows, description, true).transpose()?
        && entries.iter().any(|entry| entry.number.is_some())
    {
        return Ok(Written::Named(entries, meaning));
    }
    // In what is nearly all numbers, the cell that is none is the cause.
    let cells = || rows.iter().flat_map(|(line, cells)| trimmed(cells).iter().map(move |cell| (*line, number(cell))));
    match cells().find_map(|(line, number)| Some(Fault(Some(line), number.err()?))) {
        Some(fault) if 4 * cells().filter(|cell| cell.1.is_err()).count() < rows.len() => Err(fault),
        _ => Err(Fault::from(
            "this is neither a saved agent nor a Q-table, which has the columns `state`, `action` and `value`, or an \
             equally long row of numbers for each state"
                .to_owned(),
        )),
    }
}

/// A row's `cells` up to the last that is not empty.
fn trimmed(cells: &[String]) -> &[String] {
    &cells[..cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)]
}

/// Rows that are all numbers, under any title and perhaps a header that names the actions.
fn matrix(rows: &[Row], description: &Description) -> Option<Written> {
    let numbers = |row: &Row| trimmed(&row.1).iter().map(|cell| number(cell).ok()).collect::<Option<Vec<f64>>>();
    let width = trimmed(&rows.last()?.1).len();
    let first = rows.iter().position(|row| trimmed(&row.1).len() == width)?;
    let named = trimmed(&rows[first].1).iter().map(|name| action(description, name)).collect::<Option<Vec<usize>>>();
    let is_count = |order: &Vec<usize>| order.iter().copied().eq(0..width);
    let order = named.filter(|order| width == description.actions.len() && (0..width).all(|it| order.contains(&it)));
    let order = order.filter(|order| is_count(order) || numbers(&rows[first]).is_none());
    let body = &rows[first + usize::from(order.is_some())..];
    let (order, mut all) = (order.unwrap_or_else(|| (0..width).collect()), vec![0.0; body.len() * width]);
    for (row, own) in body.iter().zip(all.chunks_mut(width)) {
        numbers(row).filter(|it| it.len() == width)?.into_iter().zip(&order).for_each(|(number, &at)| own[at] = number);
    }
    Some(Written::Array(vec![body.len() as u64, width as u64], all))
}

/// The lines that are not blank, each with its number.
fn lines(text: &str) -> Vec<(usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).collect()
}

/// What `rows` say, if one of the first is a header. If it `lists_blanks`, a row with a column for each action gives an
/// entry for every action, whether or not it has a number.
fn headed(rows: &[Row], description: &Description, lists_blanks: bool) -> Option<Result<Written, Fault>> {
    rows.iter().take(TITLE_ROWS).enumerate().find_map(|(index, (_, names))| {
        let body = &rows[index + 1..];
        long(names, body).or_else(|| wide(names, body, description, lists_blanks))
    })
}

/// The arrows of a grid's map, if the `lines` are one.
fn map(lines: &[(usize, &str)]) -> Option<Vec<Entry>> {
    let mut entries = Vec::new();
    for (row, &(line, text)) in lines.iter().enumerate() {
        let cells = text.chars().filter(|&symbol| !symbol.is_whitespace() && !",;|\u{fe0f}".contains(symbol));
        for (column, symbol) in cells.enumerate() {
            match arrow(symbol) {
                Some(_) => entries.push(Entry {
                    line: Some(line),
                    state: format!("r{row}c{column}"),
                    action: symbol.to_string(),
                    number: None,
                }),
                None if "#.·■*_-SGXHCKT".contains(symbol) => {}
                None => return None,
            }
        }
    }
    (!entries.is_empty()).then_some(entries)
}

/// The cells of `lines`, parted by whatever most of them hold. Comments and rows that are only a rule are left out.
fn rows(mut lines: Vec<(usize, &str)>) -> Vec<Row> {
    lines.retain(|(_, line)| !line.trim_start().starts_with('#') && !line.starts_with("sep="));
    let is_usual = |mark: &&str| 2 * lines.iter().filter(|(_, line)| line.contains(mark)).count() > lines.len();
    let mark = ["\t", ";", "|", "->", ":", ",", " → "].into_iter().find(is_usual);
    let cells = |line: &str| match mark {
        Some(mark) if mark.len() == 1 => {
            let mut format = csv::ReaderBuilder::new();
            format.has_headers(false).buffer_capacity(256).delimiter(mark.as_bytes()[0]);
            let record = format.from_reader(line.as_bytes()).into_records().next().and_then(Result::ok);
            Vec::from_iter(record.iter().flatten().map(str::to_owned))
        }
        Some(mark) => line.split(mark).map(str::to_owned).collect(),
        None => line.split_whitespace().map(str::to_owned).collect(),
    };
    let rows = lines.iter().map(|&(line, text)| {
        let mut joined: Vec<String> = Vec::new();
        for cell in cells(text).iter().map(|cell| cell.trim().trim_matches('"').trim()) {
            // The commas of `(2, 3)` and the spaces of `x=2 y=3` are within one state's name.
            match joined.last_mut() {
                Some(last) if last.starts_with('(') && !last.contains(')') => {
                    *last = format!("{last}, {cell}").replace(",,", ",")
                }
                Some(last) if mark.is_none() && last.contains('=') && cell.contains('=') => {
                    *last = format!("{last} {cell}")
                }
                _ => joined.push(cell.to_owned()),
            }
        }
        (line, joined)
    });
    rows.filter(|(_, cells)| cells.iter().any(|cell| !cell.trim_matches(['-', ':']).is_empty())).collect()
}

fn cell(cells: &[String], column: usize) -> &str {
    cells.get(column).map_or("", String::as_str)
}

fn column(names: &[String], wanted: &[&str]) -> Option<usize> {
    wanted.iter().find_map(|wanted| names.iter().position(|name| folded(name) == *wanted))
}

/// A row for each action, if these column `names` say so.
fn long(names: &[String], body: &[Row]) -> Option<Result<Written, Fault>> {
    let (state, action) = (column(names, &STATE)?, column(names, &ACTION)?);
    // Beside a state's only action, a value is that of the state. Its greedy policy is then that action all the same.
    let (numbers, meaning) = match column(names, &PROBABILITY) {
        None if column(names, &VALUE).is_some() => (column(names, &VALUE), Meaning::Values),
        probability => (probability, Meaning::Probabilities),
    };
    let rows = body.iter().filter(|(_, cells)| cells != names).map(|(line, cells)| {
        entries(*line, cell(cells, state), cell(cells, action), numbers.map_or("", |column| cell(cells, column)))
    });
    Some(rows.collect::<Result<Vec<_>, _>>().map(|rows| Written::Named(rows.into_iter().flatten().collect(), meaning)))
}

/// A row for each state and a column for each action, if these column `names` say so.
fn wide(
    names: &[String],
    body: &[Row],
    description: &Description,
    lists_blanks: bool,
) -> Option<Result<Written, Fault>> {
    let inside = |name: &'_ String| name.split_once('(').map(|(_, rest)| rest.trim_end_matches(')').to_owned());
    let headed = column(names, &STATE).or(names[0].is_empty().then_some(0));
    let state = headed.unwrap_or(0);
    let columns = names.iter().enumerate().filter(|&(column, name)| column != state && !name.is_empty());
    let mut columns =
        Vec::from_iter(columns.map(|(column, name)| (column, inside(name).unwrap_or_else(|| name.clone()))));
    let is_blank = |cell: &str| cell.is_empty() || cell == "-";
    if headed.is_some() {
        // Other columns are notes. One such as `Q(lfet)` is kept, to be refused.
        columns.retain(|(column, name)| action(description, name).is_some() || names[*column].starts_with("Q("));
    } else {
        // With no heading over the states, only the numbers beneath tell a header from a row.
        let (_, first) = body.first()?;
        let is_action = |name: &str| action(description, name).is_some() && number(name).is_err();
        let is_figure = |cell: &str| is_blank(cell) || number(cell).is_ok();
        if !columns.iter().all(|(column, name)| is_action(name) && is_figure(cell(first, *column))) {
            return None;
        }
    }
    if columns.is_empty() {
        return None;
    }
    let is_values = columns.iter().all(|it| names[it.0].starts_with(['Q', 'q']) && inside(&names[it.0]).is_some());
    // An action with no column is blank in every row.
    let named = Vec::from_iter(columns.iter().filter_map(|it| action(description, &it.1)));
    let absent = description.actions.iter().enumerate().filter(|it| !named.contains(&it.0));
    columns.extend(absent.map(|(_, name)| (usize::MAX, name.clone())));
    let filled = body.iter().filter(|(_, cells)| cells != names).flat_map(|(line, cells)| {
        let figures =
            columns.iter().map(move |(column, action)| (action, Some(cell(cells, *column)).filter(|it| !is_blank(it))));
        let listed = figures.filter(move |it| lists_blanks || it.1.is_some());
        listed.map(move |(action, figure)| entries(*line, cell(cells, state), action, figure.unwrap_or_default()))
    });
    let meaning = if is_values { Meaning::Values } else { Meaning::Probabilities };
    let filled = filled.collect::<Result<Vec<_>, _>>();
    Some(filled.map(|rows| Written::Named(rows.into_iter().flatten().collect(), meaning)))
}

/// Rows with no header: a state, an action and perhaps a probability, or else only the numbers of an array.
fn bare(rows: &[Row]) -> Result<Written, Fault> {
    let filled = |row: &'_ Row| Vec::from_iter(row.1.iter().filter(|cell| !cell.is_empty()).cloned());
    let numbers = rows.iter().flat_map(filled).map(|cell| number(&cell)).collect::<Result<Vec<_>, _>>();
    let has_states = rows.iter().all(|row| matches!(filled(row).len(), 2 | 3) && filled(row)[0].parse::<i64>().is_ok());
    if let (Ok(numbers), false) = (numbers, has_states) {
        let (width, size) = (filled(&rows[0]).len() as u64, numbers.len() as u64);
        let is_matrix = rows.len() > 1 && rows.iter().all(|row| filled(row).len() as u64 == width);
        return Ok(Written::Array(if is_matrix { vec![rows.len() as u64, width] } else { vec![size] }, numbers));
    }
    let mut all = Vec::new();
    for row in rows {
        match &filled(row)[..] {
            [state, action] => all.extend(entries(row.0, state, action, "")?),
            [state, action, share] => all.extend(entries(row.0, state, action, share)?),
            _ => {
                let cause = "a row must hold a state, an action and perhaps a probability. With other columns, head \
                             these `state`, `action` and `probability`";
                return Err(Fault(Some(row.0), cause.to_owned()));
            }
        }
    }
    Ok(Written::Named(all, Meaning::Probabilities))
}

/// What one row says. With no `figure`, it may list several `actions`, as in `up, left`.
fn entries(line: usize, state: &str, actions: &str, figure: &str) -> Result<Vec<Entry>, Fault> {
    let number = (!figure.is_empty()).then(|| number(figure)).transpose().map_err(|cause| Fault(Some(line), cause))?;
    let actions = actions.split(|symbol| symbol == ',' && number.is_none()).map(str::trim).filter(|it| !it.is_empty());
    Ok(actions.map(|action| Entry { line: Some(line), state: state.into(), action: action.into(), number }).collect())
}

/// The number in `cell`: `0.25`, `0,25`, `1/4` or `25%`.
pub fn number(cell: &str) -> Result<f64, String> {
    let plain = |text: &str| text.trim().replace(',', ".").replace('−', "-").parse::<f64>().ok();
    let number = match (cell.strip_suffix('%'), cell.split_once('/')) {
        (Some(percent), _) => plain(percent).map(|percent| percent / 100.0),
        (_, Some((above, below))) => plain(above).zip(plain(below)).map(|(above, below)| above / below),
        _ => plain(cell),
    };
    number.filter(|number| !number.is_nan()).ok_or_else(|| format!("{} is not a number", quoted(cell)))
}
