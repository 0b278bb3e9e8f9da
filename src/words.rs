//! Numbers as people read them, the same in the window and in the terminal.

/// `1234567` as `1,234,567`.
pub fn count(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<&str> = digits.as_bytes().rchunks(3).rev().filter_map(|group| str::from_utf8(group).ok()).collect();
    groups.join(",")
}

/// The whole sentence that suits a `number`: the first form for 1, or else the second, in which `{n}` is the number.
/// Both may name the caller's variables, as in `format!`. A translation would look its own forms up here.
macro_rules! plural {
    ($number:expr, $one:literal, $other:literal $(,)?) => {
        match u64::try_from($number).unwrap_or(u64::MAX) {
            1 => format!($one),
            number => format!($other, n = $crate::words::count(number)),
        }
    };
}
pub(crate) use plural;

/// `value` with up to so many `decimals`: no trailing zeros, and no sign on a zero.
pub fn decimal(value: f64, decimals: usize) -> String {
    if value.abs() >= 1e9 {
        return format!("{value:.2e}");
    }
    let text = format!("{value:.decimals$}");
    let text = if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0".to_owned() } else { text.to_owned() }
}

/// `value` to about three significant digits, or all of its whole ones.
pub fn figure(value: f64) -> String {
    decimal(value, [0.001, 0.01, 0.1, 1.0, 10.0, 1000.0].iter().filter(|&&bound| value.abs() < bound).count())
}

/// A `share` of 1 as a percentage. It is never rounded up to 100% or down to 0%.
pub fn percent(share: f64) -> String {
    const ROUNDING: f64 = 1e-9;
    match share * 100.0 {
        nearly_all if (99.95..100.0 - ROUNDING).contains(&nearly_all) => ">99.9%".to_owned(),
        nearly_none if (ROUNDING..0.05).contains(&nearly_none) => "<0.1%".to_owned(),
        percent => format!("{}%", decimal(percent, 1)),
    }
}

/// A user's `text` for a message: in backticks, on one line, and not too long.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown: String =
        text.chars().take(LONGEST).map(|symbol| if symbol.is_control() { ' ' } else { symbol }).collect();
    format!("`{shown}{}`", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// A `message` as the window sets it: with quotation marks in place of the terminal's backticks.
pub fn with_quotation_marks(message: &str) -> String {
    let mut marks = ['“', '”'].into_iter().cycle();
    message.chars().map(|symbol| if symbol == '`' { marks.next().unwrap_or(symbol) } else { symbol }).collect()
}
