//! Just enough of RON's grammar to find a key in a text, even a broken one.

/// A word, a quoted text or a single other character.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
    /// How many brackets are open after it.
    pub depth: isize,
}

/// The tokens of a text, without its spaces and comments.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    text: &'a str,
    offset: usize,
    depth: isize,
    /// The depth of the first key that was sought. Later searches stay within its value.
    floor: Option<isize>,
}

impl<'a> Tokens<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, offset: 0, depth: 0, floor: None }
    }

    /// Moves past the outermost `wanted` token that is still to come, or the first of several, and gives it.
    ///
    /// The outermost, because an agent's own `training` may stand before the scene's.
    pub fn seek(&mut self, wanted: &str) -> Option<Token<'a>> {
        let (mut ahead, mut best): (_, Option<(Token, Self)>) = (self.clone(), None);
        let leaves = |token: &Token| token.text == "," && self.floor.is_some_and(|floor| token.depth <= floor);
        while let Some(token) = ahead.find(|token| token.text == wanted || leaves(token)).filter(|it| !leaves(it)) {
            if best.as_ref().is_none_or(|best| token.depth < best.0.depth) {
                best = Some((token, ahead.clone()));
            }
            if token.depth <= self.depth.max(1) {
                break;
            }
        }
        let (token, after) = best?;
        *self = Self { floor: self.floor.or(Some(token.depth)), ..after };
        Some(token)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let in_word = |symbol: char| symbol.is_alphanumeric() || symbol == '_';
        loop {
            let (offset, rest) = (self.offset, &self.text[self.offset..]);
            let first = rest.chars().next()?;
            let is_comment = rest.starts_with("//") || rest.starts_with("/*");
            let length = match first {
                _ if rest.starts_with("//") => rest.find('\n'),
                _ if is_comment => rest.find("*/").map(|end| end + 2),
                '"' => closing_quote(&rest[1..]).map(|end| end + 2),
                _ if in_word(first) => rest.find(|symbol: char| !in_word(symbol)),
                _ => Some(first.len_utf8()),
            };
            self.offset += length.unwrap_or(rest.len());
            self.depth += isize::from(matches!(first, '(' | '[' | '{')) - isize::from(matches!(first, ')' | ']' | '}'));
            if !is_comment && !first.is_whitespace() {
                return Some(Token { text: &self.text[offset..self.offset], offset, depth: self.depth });
            }
        }
    }
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut escaped = false;
    text.find(|symbol: char| {
        let closes = symbol == '"' && !escaped;
        escaped = symbol == '\\' && !escaped;
        closes
    })
}

/// The line and column of `offset` in `text`, each counted from 1.
pub(super) fn place(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    (before.matches('\n').count() + 1, before.chars().rev().take_while(|&symbol| symbol != '\n').count() + 1)
}
