//! Probabilities as homework gives them: fractions, percentages and rounded decimals.

use serde::{Deserialize, Serialize};

use crate::words::decimal;

/// A probability as it was typed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a probability is a number such as 0.25, or a text such as \"1/3\" or \"25%\"")]
pub enum Probability {
    /// Such as `0.25`.
    Number(f64),
    /// Such as `"1/3"` or `"25%"`.
    Text(String),
}

impl Default for Probability {
    fn default() -> Self {
        Self::Number(1.0)
    }
}

impl Probability {
    /// The number meant, which is from 0 to 1.
    pub fn value(&self) -> Result<f64, String> {
        let (value, typed) = match self {
            Self::Number(number) => (Some(*number), number.to_string()),
            Self::Text(text) => (read(text), text.chars().take(40).collect()),
        };
        value.filter(|value| (0.0..=1.0).contains(value)).ok_or_else(|| {
            format!("`{typed}` is not a probability: write a number from 0 to 1, such as 0.25, \"1/3\" or \"25%\"")
        })
    }
}

fn read(text: &str) -> Option<f64> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    match (text.split_once('/'), text.trim().strip_suffix('%')) {
        (Some((above, below)), _) => Some(number(above)? / number(below)?),
        (None, Some(percent)) => Some(number(percent)? / 100.0),
        (None, None) => number(text),
    }
}

/// Below this, a difference comes from binary arithmetic and not from the typist.
const EXACT: f64 = 1e-12;
/// How far a sum may miss 1 because it was computed in 32-bit floats, however many digits were then printed.
const SINGLE_PRECISION: f64 = 1e-6;

/// The distribution that `typed` stands for. A sum that misses 1 is mended only where rounding explains it.
pub(in crate::worlds) fn distribution(typed: &[Probability]) -> Result<Vec<f64>, String> {
    let typed = typed.iter().map(Probability::value).collect::<Result<Vec<f64>, String>>()?;
    let sum: f64 = typed.iter().sum();
    if (sum - 1.0).abs() <= EXACT {
        return Ok(typed);
    }
    if let Some(fractions) = [3.0, 6.0, 7.0, 9.0, 12.0].into_iter().find_map(|parts| fractions(&typed, parts)) {
        return Ok(fractions);
    }
    let finest = typed.iter().map(|&value| last_digit(value)).fold(1.0, f64::min);
    let rounding = if finest < 0.005 { (typed.len() as f64 * finest / 2.0).min(0.005) } else { 0.0 };
    if (sum - 1.0).abs() <= rounding.max(SINGLE_PRECISION) + EXACT {
        return Ok(typed.iter().map(|value| value / sum).collect());
    }
    Err(format!("the probabilities sum to {}, not 1", decimal(sum, 12)))
}

/// `typed` as whole numbers of `parts`, if those sum to 1 and each was merely rounded or cut off: 0.33 for 1/3.
fn fractions(typed: &[f64], parts: f64) -> Option<Vec<f64>> {
    let meant: Vec<f64> = typed.iter().map(|value| (value * parts).round() / parts).collect();
    let explains = |(&typed, &meant): (&f64, &f64)| {
        let digit = last_digit(typed);
        (meant - typed).abs() <= EXACT || digit < 0.05 && (-digit / 2.0..digit - EXACT).contains(&(meant - typed))
    };
    ((meant.iter().sum::<f64>() - 1.0).abs() <= EXACT && typed.iter().zip(&meant).all(explains)).then_some(meant)
}

/// What the last decimal of `value` is worth: 0.01 for 0.33. A value that has no short form, as 1/3, is exact, so 1.
fn last_digit(value: f64) -> f64 {
    let mut scales = (0..12).map(|decimals| 10u64.pow(decimals) as f64);
    scales.find(|scale| ((value * scale).round() / scale - value).abs() < 1e-15).map_or(1.0, f64::recip)
}
