//! The words of a `.pomdp` file. Line breaks mean nothing in it, except that they end a comment.

use crate::words::quoted;

/// What is wrong with a `.pomdp` file.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The line and column, each counted from 1, unless the fault is something that the file lacks.
    pub place: Option<(usize, usize)>,
    /// What is wrong.
    pub cause: String,
}

/// A word or a colon.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    line: u32,
    column: u32,
}

impl Fault {
    pub(super) fn unplaced(cause: impl Into<String>) -> Self {
        Self { place: None, cause: cause.into() }
    }
}

impl Token<'_> {
    /// Whether this is the `keyword`, in any letter case.
    pub fn is(&self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { place: Some((self.line as usize, self.column as usize)), cause: cause.into() }
    }

    pub fn number(&self) -> Result<f64, Fault> {
        let number = self.text.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| self.fault(format!("{} is not a number", quoted(self.text))))
    }

    pub fn probability(&self) -> Result<f64, Fault> {
        /// Programs that write these files leave sums such as 1.0000001.
        const ROUNDING: f64 = 1e-5;
        let number = self.number()?;
        if (0.0..=1.0 + ROUNDING).contains(&number) {
            return Ok(number.min(1.0));
        }
        Err(self.fault(format!("{} is not a probability, which is from 0 to 1", quoted(self.text))))
    }
}

pub(super) fn split<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    for (text, line) in lines.zip(1..) {
        let (text, mut word) = (text.split('#').next().unwrap_or_default(), None);
        for ((offset, symbol), column) in text.char_indices().chain([(text.len(), ' ')]).zip(1..) {
            if symbol != ':' && !symbol.is_whitespace() && !symbol.is_control() {
                word.get_or_insert((offset, column));
                continue;
            }
            tokens.extend(word.take().map(|(first, column)| Token { text: &text[first..offset], line, column }));
            tokens.extend((symbol == ':').then_some(Token { text: ":", line, column }));
        }
    }
    tokens
}

/// The lines that hold `tokens`.
pub(super) fn join(tokens: &[Token]) -> Vec<String> {
    let line = |tokens: &[Token]| Vec::from_iter(tokens.iter().map(|token| token.text)).join(" ").replace(" :", ":");
    tokens.chunk_by(|one, next| one.line == next.line).map(line).collect()
}
