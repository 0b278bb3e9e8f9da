//! Cells: numbers and yes-or-no as people and their programs write them.

use super::{Remedy, error::Fault, spelling::ascii_form};
use crate::{mdp::MAX_REWARD, words::quoted};

/// What sets off the decimals of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(clap::ValueEnum))]
pub enum Decimal {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

impl Decimal {
    /// The mark itself, and the one that groups thousands beside it.
    fn marks(self) -> (char, char) {
        if self == Self::Point { ('.', ',') } else { (',', '.') }
    }

    fn read(self, text: &str) -> Option<f64> {
        let (mark, grouping) = self.marks();
        let groupings = [grouping, ' ', '\u{a0}', '\u{202f}', '\'', '’'];
        let (whole, decimals) = text.split_at(text.find(mark).unwrap_or(text.len()));
        let mut groups = whole.trim_start_matches(['+', '-']).split(groupings);
        let first = groups.next()?;
        let may_lead = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !groups.all(|group| may_lead && group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit())) {
            return None;
        }
        let sign = if whole.starts_with('-') { "-" } else { "" };
        let digits = whole.strip_prefix(['+', '-']).unwrap_or(whole);
        let digits = digits.replace(groupings, "");
        format!("{sign}{digits}{}", decimals.replacen(mark, ".", 1)).parse().ok()
    }

    /// The mark that `cell` can only have been written with, if there is such a one.
    pub(super) fn shown_by(cell: &str) -> Option<Self> {
        match readings(cell) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }
}

/// The sign of money in `text`, if there is one.
fn currency(text: &str) -> Option<&'static str> {
    const CURRENCIES: &str = "US$ R$ $ € £ ¥ ￥ ₹ ₽ ₩ ₺ ₴ CHF EUR USD GBP BRL zł Kč kr. kr руб.";
    CURRENCIES.split(' ').find(|currency| text.contains(currency))
}

/// What `cell` reads as with a decimal point, and with a decimal comma.
fn readings(cell: &str) -> (Option<f64>, Option<f64>) {
    // A spreadsheet saves a cell as it shows it: `-$5.00`, `($5.00)`, `5,00 €`, `$ -` for nothing, or `5%`.
    let mut text = String::from_iter(cell.replace('−', "-").chars().map(|it| ascii_form(it).unwrap_or(it)));
    if let Some(currency) = currency(&text) {
        let (before, after) = text.split_once(currency).unwrap_or_default();
        if [before, after].iter().any(|side| !side.contains(|symbol: char| symbol.is_ascii_digit())) {
            text = Some([before.trim(), after.trim()].concat()).filter(|rest| rest != "-").unwrap_or("0".to_owned());
        }
    }
    let text = text.trim();
    let owed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).filter(|rest| !rest.contains('-'));
    let (text, sign) = owed.map_or((text, 1.0), |text| (text, -1.0));
    let (text, whole) = text.strip_suffix('%').map_or((text, 1.0), |text| (text, 100.0));
    [Decimal::Point, Decimal::Comma].map(|mark| Some(sign * mark.read(text.trim())? / whole)).into()
}

/// Whether `cell` is a number with either mark.
pub(super) fn is_number(cell: &str) -> bool {
    cell.contains(|symbol: char| symbol.is_ascii_digit()) && readings(cell) != (None, None)
}

/// Reads numbers. Only a number such as `1,234` depends on which decimal mark the file uses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Numbers {
    /// The file's mark, if it was named or the file shows it.
    pub decimal: Option<Decimal>,
    /// The mark that is usual with the file's separator. It is believed for decimals, but not for thousands, nor for
    /// money, which seldom has three decimals.
    pub usual: Decimal,
}

impl Numbers {
    /// The reward in `cell`, or what is wrong with it.
    #[inline]
    pub fn reward(self, cell: &str) -> Result<f64, Fault> {
        match self.finite(cell)? {
            reward if reward.abs() <= MAX_REWARD => Ok(reward),
            _ => Err(Fault::new(
                format!("{} is beyond ±{MAX_REWARD:e}, which is the limit: rescale the rewards", quoted(cell)),
                &[],
            )),
        }
    }

    /// The number in `cell`, unless that is infinite or NaN.
    #[inline]
    pub fn finite(self, cell: &str) -> Result<f64, Fault> {
        Some(self.read(cell).ok_or_else(|| why_no_number(cell))?)
            .filter(|it| it.is_finite())
            .ok_or_else(|| Fault::new(format!("{} is not a finite number", quoted(cell)), &[Remedy::SkipIncomplete]))
    }

    /// The number in `cell`, however large, if it holds just one.
    #[inline]
    pub fn read(self, cell: &str) -> Option<f64> {
        let is_plain = self.decimal.unwrap_or(self.usual) == Decimal::Point || !cell.contains('.');
        match cell.parse() {
            Ok(number) if is_plain => Some(number),
            _ => self.read_local(cell),
        }
    }

    fn read_local(self, cell: &str) -> Option<f64> {
        match readings(cell) {
            (Some(point), Some(comma)) if point != comma && point.is_finite() => {
                let is_usual = cell.contains(self.usual.marks().0) && currency(cell).is_none();
                match self.decimal.or(is_usual.then_some(self.usual))? {
                    Decimal::Point => Some(point),
                    Decimal::Comma => Some(comma),
                }
            }
            (point, comma) => point.or(comma),
        }
    }
}

/// What is wrong with a `cell` that [`Numbers::read`] finds no number in.
#[cold]
fn why_no_number(cell: &str) -> Fault {
    match readings(cell) {
        (Some(point), Some(comma)) => {
            Fault::new(format!("{} could be {point} or {comma}", quoted(cell)), &[Remedy::Decimal])
        }
        _ if cell.is_empty() => Fault::new("the empty cell is not a number", &[Remedy::SkipIncomplete]),
        _ => Fault::new(format!("{} is not a number", quoted(cell)), &[Remedy::SkipIncomplete]),
    }
}

/// Whether `cell` says yes. An empty one says no, since people often mark only the last row of an episode.
#[inline]
pub(super) fn yes_or_no(cell: &str) -> Option<bool> {
    // Spreadsheets write TRUE and FALSE in their user's language.
    const YES: &str = "true t yes y 1,0 wahr vrai verdadero verdadeiro vero истина ja oui sim sí x";
    const NO: &str = "false f no n 0,0 falsch faux falso nein ложь non não nao nee -";
    match cell.trim() {
        "" | "0" | "false" | "False" | "FALSE" => Some(false),
        "1" | "true" | "True" | "TRUE" => Some(true),
        cell => match cell.parse::<f64>() {
            Ok(number) => (number == 0.0 || number == 1.0).then_some(number == 1.0),
            Err(_) => {
                let word = cell.to_lowercase();
                [(YES, true), (NO, false)].iter().find(|it| it.0.split(' ').any(|known| known == word)).map(|it| it.1)
            }
        },
    }
}
