//! Cells: rewards and yes-or-no as people and their programs write them, and any cell as a message shows it.

use crate::mdp::MAX_REWARD;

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
    let mut text = cell.replace('−', "-");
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

/// Reads rewards. Only a number such as `1,234` depends on which decimal mark the file uses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rewards {
    /// The file's mark, if it was named or the file shows it.
    pub decimal: Option<Decimal>,
    /// The mark that is usual with the file's separator. It is believed for decimals, but not for thousands, nor for
    /// money, which seldom has three decimals.
    pub usual: Decimal,
}

impl Rewards {
    /// The reward in `cell`, or what is wrong with it.
    #[inline]
    pub fn read(self, cell: &str) -> Result<f64, String> {
        let reward = self.number(cell)?;
        match reward {
            _ if reward.abs() <= MAX_REWARD => Ok(reward),
            _ if reward.is_finite() => {
                Err(format!("is beyond ±{MAX_REWARD:e}, which is the limit: rescale the rewards"))
            }
            _ => Err("is not a finite number".to_owned()),
        }
    }

    /// The number in `cell`, however large.
    #[inline]
    pub fn number(self, cell: &str) -> Result<f64, String> {
        let is_plain = self.decimal.unwrap_or(self.usual) == Decimal::Point || !cell.contains('.');
        match cell.parse() {
            Ok(number) if is_plain => Ok(number),
            _ => self.read_local(cell),
        }
    }

    fn read_local(self, cell: &str) -> Result<f64, String> {
        match readings(cell) {
            (Some(point), Some(comma)) if point != comma && point.is_finite() => {
                let is_usual = cell.contains(self.usual.marks().0) && currency(cell).is_none();
                match self.decimal.or(is_usual.then_some(self.usual)) {
                    Some(Decimal::Point) => Ok(point),
                    Some(Decimal::Comma) => Ok(comma),
                    None => Err(format!(
                        "could be {point} or {comma}: write it so, or say which with --decimal point or --decimal comma"
                    )),
                }
            }
            (point, comma) => point.or(comma).ok_or_else(|| "is not a number".to_owned()),
        }
    }
}

/// Whether `cell` says yes. An empty one says no, since people often mark only the last row of an episode.
#[inline]
pub(super) fn yes_or_no(cell: &str) -> Result<bool, String> {
    // Spreadsheets write TRUE and FALSE in their user's language.
    const YES: [&str; 18] = [
        "1",
        "true",
        "t",
        "yes",
        "y",
        "1.0",
        "1,0",
        "wahr",
        "vrai",
        "verdadero",
        "verdadeiro",
        "vero",
        "ИСТИНА",
        "ja",
        "oui",
        "sim",
        "sí",
        "x",
    ];
    const NO: [&str; 18] = [
        "0", "false", "f", "no", "n", "0.0", "0,0", "falsch", "faux", "falso", "", "nein", "ЛОЖЬ", "non", "não", "nao",
        "nee", "-",
    ];
    let is = |word: &&str| word.eq_ignore_ascii_case(cell.trim());
    let answer = NO.iter().zip(&YES).find_map(|(no, yes)| if is(no) { Some(false) } else { is(yes).then_some(true) });
    answer.ok_or_else(|| "is neither true nor false: write true, false, 1 or 0".to_owned())
}

/// A user's `text` for a message: in backticks, on one line, and not too long.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown: String =
        text.chars().take(LONGEST).map(|symbol| if symbol.is_control() { ' ' } else { symbol }).collect();
    format!("`{shown}{}`", if text.chars().nth(LONGEST).is_some() { "…" } else { "" })
}
