//! Times as people write them: step numbers, dates and times of day.

use chrono::{
    Datelike, NaiveDate, Timelike, Weekday,
    format::{Parsed, StrftimeItems, parse_and_remainder},
};

use super::cells::Numbers;

/// Each way to write a date, as it reads with the day first and with the month first.
const DATES: [[&str; 2]; 29] = {
    const fn same(format: &str) -> [&str; 2] {
        [format, format]
    }
    [
        same("%Y-%m-%d"),
        same("%Y/%m/%d"),
        same("%Y.%m.%d"),
        same("%Y%m%dT%H%M%S"),
        ["%d/%m/%Y", "%m/%d/%Y"],
        ["%d/%m/%y", "%m/%d/%y"],
        ["%d-%m-%Y", "%m-%d-%Y"],
        ["%d-%m-%y", "%m-%d-%y"],
        same("%d.%m.%Y"),
        same("%d.%m.%y"),
        same("%d %B %Y"),
        same("%d-%B-%Y"),
        same("%d-%B-%y"),
        same("%d %B %y"),
        same("%B %d, %Y"),
        same("%B %d %Y"),
        same("%B %d %H:%M:%S %Y"),
        same("%G-W%V"),
        same("%Y-%m"),
        same("%m/%Y"),
        same("%B %Y"),
        same("%B-%y"),
        same("%Y-Q%q"),
        same("%Y Q%q"),
        same("Q%q %Y"),
        same("%d-%B"),
        same("%d %B"),
        same("%B %d"),
        same("%B"),
    ]
};
const TIMES_OF_DAY: [&str; 5] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M", "%I %p"];
const DAY: f64 = 86_400.0;
/// The year of a date that has none. It is a leap year, so every day is in it.
const ANY_YEAR: i32 = 2000;

/// What kind of time a cell holds. Only times of one kind can be compared.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum TimeKind {
    /// A number, with any word before it, as in `week 5`.
    Number(String),
    Date,
    DayOfYear,
    TimeOfDay,
}

impl TimeKind {
    /// Whether going from one time down to another looks like the start of a new day, month or year.
    pub fn wraps(&self, from: f64, to: f64) -> bool {
        match self {
            Self::Number(_) => to <= 1.0 && [12.0, 23.0, 24.0, 28.0, 29.0, 30.0, 31.0, 52.0, 53.0].contains(&from),
            Self::Date => false,
            Self::DayOfYear => from - to > 183.0 * DAY,
            Self::TimeOfDay => from - to > DAY / 2.0,
        }
    }
}

/// Whether `cell` may be meant as a time. One with a digit may, even if it cannot be read.
pub(super) fn could_be_time(cell: &str) -> bool {
    cell.contains(|symbol: char| symbol.is_ascii_digit()) || Times::default().date(cell).is_some()
}

/// Whether `cell` is a date with its year.
pub(super) fn is_date(cell: &str) -> bool {
    Times::default().date(cell).is_some_and(|date| date.0 == TimeKind::Date)
}

/// Reads the cells of one column.
#[derive(Default)]
pub(super) struct Times {
    /// The format that fitted last, which is tried first.
    usual: usize,
}

impl Times {
    /// The kind of time in `cell`, and a number that orders it with the day first and with the month first. A reading
    /// that is no date is NaN.
    pub fn read(&mut self, cell: &str, numbers: Numbers) -> Option<(TimeKind, [f64; 2])> {
        let number = |word: &str, text: &str| {
            let number = numbers.read(text).filter(|number| number.is_finite())?;
            Some((TimeKind::Number(word.trim().to_lowercase()), [number; 2]))
        };
        let is_plain = cell.parse::<f64>().is_ok();
        let dated = if is_plain { None } else { self.date(cell) };
        dated.or_else(|| number("", cell)).or_else(|| {
            let (word, digits) = cell.split_at(cell.find(|symbol: char| symbol.is_ascii_digit())?);
            number(word, digits).or_else(|| Some((TimeKind::TimeOfDay, [time_of_day(cell)?; 2])))
        })
    }

    fn date(&mut self, cell: &str) -> Option<(TimeKind, [f64; 2])> {
        let has_weekday = cell.starts_with(char::is_alphabetic);
        let cell =
            has_weekday.then(|| scan(cell, "%A")).flatten().map_or(cell, |it| it.1.trim_start_matches([',', ' ']));
        [self.usual].into_iter().chain(0..DATES.len()).find_map(|index| {
            let [day_first, month_first] = DATES[index];
            let first = seconds(cell, day_first);
            let second = if month_first == day_first { first } else { seconds(cell, month_first) };
            first.or(second)?;
            self.usual = index;
            let has_year = day_first.contains(['Y', 'y', 'G']);
            Some((
                if has_year { TimeKind::Date } else { TimeKind::DayOfYear },
                [first, second].map(|it| it.unwrap_or(f64::NAN)),
            ))
        })
    }
}

/// The fields that `format` finds at the start of `text`, and the rest of it.
fn scan<'a>(text: &'a str, format: &str) -> Option<(Parsed, &'a str)> {
    let mut fields = Parsed::new();
    let rest = parse_and_remainder(&mut fields, text, StrftimeItems::new(format)).ok()?;
    Some((fields, rest))
}

/// The time in seconds of a date in this `format`, which a time of day may follow.
fn seconds(text: &str, format: &str) -> Option<f64> {
    let (fields, rest) = scan(text, format)?;
    let month = fields.month().or(fields.quarter().map(|quarter| 3 * quarter - 2));
    let year = fields.year().or(fields.isoyear());
    let year =
        year.or(fields.year_mod_100().map(|year| year + if year < 69 { 2000 } else { 1900 })).unwrap_or(ANY_YEAR);
    let date = match fields.isoweek() {
        // `%Y` takes any digits, so it would take the 01 of 01/02/24.
        _ if year < 1000 => None,
        Some(week) => NaiveDate::from_isoywd_opt(year, week, Weekday::Mon),
        None => NaiveDate::from_ymd_opt(year, month?, fields.day().unwrap_or(1)),
    };
    let time = match rest.strip_prefix(['T', ' ', ',', '_']) {
        Some(rest) => time_of_day(rest.trim_start())?,
        None if rest.is_empty() || rest == "Z" => since_midnight(&fields).unwrap_or(0.0),
        None => return None,
    };
    // Counted from near today, a float keeps the microseconds.
    Some(f64::from(date?.num_days_from_ce() - 738_000) * DAY + time)
}

/// The seconds since midnight at Greenwich. A zone that is only a name counts as Greenwich.
fn time_of_day(text: &str) -> Option<f64> {
    TIMES_OF_DAY.iter().find_map(|format| {
        let (mut fields, zone) = scan(text, format)?;
        fields.set_minute(fields.minute().unwrap_or(0).into()).ok()?;
        let offset = match zone.trim_start_matches(|symbol: char| symbol == ' ' || symbol.is_ascii_uppercase()) {
            "" => 0,
            offset => scan(offset, "%#z").filter(|found| found.1.is_empty())?.0.offset()?,
        };
        Some(since_midnight(&fields)? - f64::from(offset))
    })
}

fn since_midnight(fields: &Parsed) -> Option<f64> {
    let time = fields.to_naive_time().ok()?;
    Some(f64::from(time.num_seconds_from_midnight()) + f64::from(time.nanosecond()) / 1e9)
}
