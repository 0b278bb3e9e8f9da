//! Numbers as people type them: `0,3`, `−2`, `5,000`, `1 000 000`, `1e6`, `2/3`.

use std::{ops::RangeInclusive, str::FromStr};

use bevy_egui::egui::emath::Numeric;

/// Why text was refused.
#[derive(Debug, PartialEq)]
pub enum Fault {
    /// It is no number of the kind and range asked for.
    Unfit,
    /// Its comma could be a decimal mark or a mark of thousands, as in `1,500`.
    Ambiguous,
}

/// The number that was `typed`, if it is in `range`.
pub fn number<T: Numeric + FromStr>(typed: &str, range: &RangeInclusive<T>) -> Result<T, Fault> {
    let text = typed.replace(|symbol: char| symbol.is_whitespace() || "_'’".contains(symbol), "").replace('−', "-");
    let value = match text.split_once('/') {
        Some((above, below)) => exactly(parsed::<f64>(above, false)? / parsed::<f64>(below, false)?)?,
        // A seed may have more digits than an `f64`, so that is only the second choice.
        None => parsed(&text, T::INTEGRAL).or_else(|_| exactly(parsed(&text, T::INTEGRAL)?))?,
    };
    if range.contains(&value) { Ok(value) } else { Err(Fault::Unfit) }
}

/// `value` as a `T`, unless that would round it.
fn exactly<T: Numeric>(value: f64) -> Result<T, Fault> {
    const LARGEST_EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    Some(T::from_f64(value)).filter(|own| own.to_f64() == value && value.abs() < LARGEST_EXACT).ok_or(Fault::Unfit)
}

/// Reads `text`, in which either a point or a comma may be the decimal mark, and the other may mark thousands.
fn parsed<T: FromStr>(text: &str, is_whole: bool) -> Result<T, Fault> {
    let Some(last) = text.rfind(['.', ',']) else { return text.parse().map_err(|_| Fault::Unfit) };
    let (before, mark, after) = (&text[..last], &text[last..=last], &text[last + 1..]);
    let other = if mark == "." { "," } else { "." };
    let plain = match is_grouped(text, mark) {
        true if is_whole || before.contains(mark) => text.replace(mark, ""),
        true if mark == "," => return Err(Fault::Ambiguous),
        _ if is_grouped(before, other) => format!("{}.{after}", before.replace(other, "")),
        _ => format!("{before}.{after}"),
    };
    plain.parse().map_err(|_| Fault::Unfit)
}

/// Whether `mark` divides `text` into thousands.
fn is_grouped(text: &str, mark: &str) -> bool {
    let Some((first, rest)) = text.trim_start_matches(['-', '+']).split_once(mark) else { return false };
    let has_digits = |group: &str, counts: RangeInclusive<usize>| {
        counts.contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    has_digits(first, 1..=3) && !first.starts_with('0') && rest.split(mark).all(|group| has_digits(group, 3..=3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_take_a_point_or_a_comma() {
        let read = |typed| number(typed, &(-1e9..=1e9));
        for (typed, value) in [
            ("0,3", 0.3),
            (",5", 0.5),
            ("0,125", 0.125),
            ("1.500", 1.5),
            ("−2,25", -2.25),
            ("+3", 3.0),
            ("1,5e-3", 0.0015),
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("1 234,5", 1234.5),
            ("1,000,000", 1e6),
            ("2 / 3", 2.0 / 3.0),
        ] {
            assert_eq!(read(typed), Ok(value), "{typed}");
        }
        for typed in ["", "-", "abc", "NaN", "inf", "1e10", "0,3,1", "1,2.3", "1/0", "0/0", "0.3x", "é,é"] {
            assert_eq!(read(typed), Err(Fault::Unfit), "{typed}");
        }
        assert_eq!(read("-1,500"), Err(Fault::Ambiguous));
    }

    #[test]
    fn whole_numbers_are_never_rounded() {
        let read = |typed| number(typed, &(0..=u64::MAX));
        for typed in ["5000", "5,000", "5.000", "5 000", "5_000", "5'000", "5e3", "5000.0", "0,5e4"] {
            assert_eq!(read(typed), Ok(5000), "{typed}");
        }
        assert_eq!(read("18446744073709551615"), Ok(u64::MAX));
        for typed in ["2.5", "2,5", "-1", "18446744073709551616", "1e30", "7/2"] {
            assert_eq!(read(typed), Err(Fault::Unfit), "{typed}");
        }
    }
}
