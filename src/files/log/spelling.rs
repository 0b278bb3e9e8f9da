//! Different spellings of one label: `4` and `4.0`, `[7 7]` and `(7, 7)`, two Unicode forms of `é`, `Worn` and `worn.`

use std::{borrow::Cow, collections::HashMap};

use foldhash::fast::FixedState;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{Decimal, features::BETWEEN_FRAMES};
use crate::learn::replay::Labels;

/// The one spelling of all that mean what `label` does, in a file with this decimal `mark`.
pub(super) fn standard(label: &str, mark: Decimal) -> Cow<'_, str> {
    if !label.is_ascii() && (!is_nfc(label) || label.contains(|symbol| half_width(symbol).is_some())) {
        let narrowed = |narrow: fn(char) -> Option<char>| label.chars().map(move |it| narrow(it).unwrap_or(it));
        // Full-width punctuation is ordinary in Chinese and Japanese text, so it is narrowed only in a number.
        let as_number = number(&String::from_iter(narrowed(ascii_form)), mark);
        return as_number
            .unwrap_or_else(|| standard(&String::from_iter(narrowed(half_width).nfc()), mark).into())
            .into();
    }
    if !label.contains(|symbol: char| symbol.is_ascii_digit()) {
        return label.into();
    }
    if label.contains(BETWEEN_FRAMES) {
        return Vec::from_iter(label.split(BETWEEN_FRAMES).map(|frame| standard(frame, mark)))
            .join(BETWEEN_FRAMES)
            .into();
    }
    // In `name=value` pairs, a value runs up to the space before the next name.
    if let Some((name, rest)) = label.split_once('=') {
        let mut spelled = name.to_owned();
        let mut parts = rest.split('=').peekable();
        while let Some(part) = parts.next() {
            let end = parts.peek().and_then(|_| part.rfind(' ')).unwrap_or(part.len());
            spelled.extend(["=", &standard(&part[..end], mark), &part[end..]]);
        }
        return spelled.into();
    }
    number(label, mark).or_else(|| tuple(label)).map_or(label.into(), Cow::Owned)
}

/// The ASCII character of which `symbol` is the full-width form.
pub(super) fn ascii_form(symbol: char) -> Option<char> {
    ('！'..='～').contains(&symbol).then(|| char::from((symbol as u32 - '！' as u32) as u8 + b'!'))
}

/// The same, for a letter or a digit alone.
fn half_width(symbol: char) -> Option<char> {
    ascii_form(symbol).filter(char::is_ascii_alphanumeric)
}

/// `text` without a sign or zeros that say nothing, if it is a number. Codes such as `007` and `1E5` are not, and
/// neither are boards such as `.10`.
fn number(text: &str, mark: Decimal) -> Option<String> {
    let unsigned = text.strip_prefix(['+', '-', '−']).unwrap_or(text);
    let (digits, exponent) = unsigned.split_once(['e', 'E']).map_or((unsigned, None), |parts| (parts.0, Some(parts.1)));
    let marks: &[char] = if mark == Decimal::Comma { &['.', ','] } else { &['.'] };
    let (whole, decimals) = digits.split_once(marks).unwrap_or((digits, "0"));
    let are_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if !are_digits(whole) || !are_digits(decimals) || (whole.len() > 1 && whole.starts_with('0')) {
        return None;
    }
    // Without an exponent the digits are kept as text, since a float would round a long id.
    let size = match exponent {
        None => format!("{whole}.{}", decimals.trim_end_matches('0')).trim_end_matches('.').to_owned(),
        Some(exponent) if whole == digits && !exponent.starts_with(['+', '-']) => return None,
        Some(exponent) => {
            let size = format!("{whole}.{decimals}e{exponent}").parse::<f64>().ok();
            size.filter(|&size| size.is_normal() || whole == "0")?.to_string()
        }
    };
    Some(if text.starts_with(['-', '−']) && size != "0" { format!("-{size}") } else { size })
}

/// Numbers as Python prints them in a tuple, a list or an array, written as a tuple. One alone is that number.
fn tuple(text: &str) -> Option<String> {
    /// `text` without a type's name around it, as in `np.int64(7)` or `array([7, 7], dtype=int32)`.
    fn unwrapped(text: &str) -> &str {
        let is_type = |name: &str| name.starts_with("np.") || ["array", "tensor"].contains(&name);
        let inside = text.strip_suffix(')').and_then(|text| text.split_once('(')).filter(|parts| is_type(parts.0));
        inside.map_or(text, |parts| parts.1)
    }
    let bare = unwrapped(text);
    let brackets = [('(', ')'), ('[', ']')].iter().find_map(|it| bare.strip_prefix(it.0)?.strip_suffix(it.1));
    let items = brackets.or((bare != text).then_some(bare))?.split([',', ' ']).filter(|item| !item.is_empty());
    let items = items.map(unwrapped).map(|item| number(item.strip_suffix('.').unwrap_or(item), Decimal::Point));
    match &items.collect::<Option<Vec<_>>>()?[..] {
        // An accountant's `(5)` is not 5.
        [item] => (!bare.starts_with('(') || bare.ends_with(",)")).then(|| item.clone()),
        items => Some(format!("({})", items.join(", "))),
    }
}

/// What is left of `label` without letter case, a full stop after a word, or the `,0` of a whole number.
pub(super) fn folded(label: &str) -> Cow<'_, str> {
    if !label.contains(|symbol: char| symbol.is_uppercase() || symbol == '.' || symbol == ',') {
        return label.into();
    }
    let words = label.split(' ').map(|word| {
        // The dots of a board such as `.X.` are cells.
        let stopped =
            word.strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphanumeric) && !rest.contains('.'));
        let whole = word.split_once(',').filter(|parts| parts.1.parse() == Ok(0_u8)).map(|parts| parts.0);
        stopped.or(whole).unwrap_or(word)
    });
    Vec::from_iter(words).join(" ").to_lowercase().into()
}

/// Gives `labels` their standard spelling, except where two of them would then be one.
pub(super) fn standardise(labels: &mut Labels) {
    for number in 0..labels.len() as u32 {
        if let Cow::Owned(label) = standard(labels.get(number), Decimal::Point) {
            labels.rename(number, &label);
        }
    }
}

/// Numbers the cells of a column as labels, however each is spelled.
pub(super) struct Spellings {
    mark: Decimal,
    merges: bool,
    /// The label of each cell that is not spelled as its label is.
    others: HashMap<Box<str>, u32, FixedState>,
    /// The labels that folding changes, by what it makes of them.
    by_folded: HashMap<Box<str>, u32, FixedState>,
    /// Each label that looks like an earlier one, after that one.
    pub lookalikes: Vec<[String; 2]>,
}

impl Spellings {
    /// Begins with the `labels` that a resumed agent has. Lookalikes become one label if it `merges` them.
    pub fn new(labels: &mut Labels, mark: Decimal, merges: bool) -> Self {
        standardise(labels);
        let by_folded = labels.iter().zip(0..).map(|(label, number)| (folded(label).into(), number)).collect();
        Self { mark, merges, others: HashMap::default(), by_folded, lookalikes: Vec::new() }
    }

    /// The number of `cell` among `labels`, to which it is added if it is new.
    #[inline]
    pub fn number(&mut self, labels: &mut Labels, cell: &str) -> u32 {
        labels.find(cell).or_else(|| self.others.get(cell).copied()).unwrap_or_else(|| self.add(labels, cell))
    }

    /// Forgets `labels` and their spellings, but not the lookalikes among them.
    pub fn clear(&mut self, labels: &mut Labels) {
        (*labels, self.others, self.by_folded) = Default::default();
    }

    fn add(&mut self, labels: &mut Labels, cell: &str) -> u32 {
        let label = standard(cell, self.mark);
        let number = (label != cell).then(|| labels.find(&label)).flatten().unwrap_or_else(|| {
            let key = folded(&label);
            let is_folded = key == label;
            let twin = self.by_folded.get(&*key).copied().or_else(|| if is_folded { None } else { labels.find(&key) });
            self.lookalikes.extend(twin.map(|twin| [labels.get(twin).to_owned(), label.to_string()]));
            let number = twin.filter(|_| self.merges).unwrap_or_else(|| labels.number(&label));
            if twin.is_none() && !is_folded {
                self.by_folded.insert(key.into(), number);
            }
            number
        });
        if labels.get(number) != cell {
            self.others.insert(cell.into(), number);
        }
        number
    }
}
