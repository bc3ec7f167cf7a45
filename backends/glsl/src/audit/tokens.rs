//! The words and signs of a text, with no comments, and with each short name of `#define` replaced.

use std::collections::HashMap;

pub(super) struct Tokens<'a> {
    all: Vec<&'a str>,
    /// For each opening bracket, where it closes. For any other token, its own position.
    closers: Vec<usize>,
}

pub(super) fn is_word(token: &str) -> bool {
    token.starts_with(is_in_word)
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl<'a> Tokens<'a> {
    pub fn of(mut text: &'a str) -> Self {
        let mut all = Vec::new();
        let mut macros = HashMap::new();
        while let Some(first) = text.chars().next() {
            let until = |end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
            let length = match text.as_bytes() {
                [b'#', ..] | [b'/', b'/', ..] => until("\n"),
                [b'/', b'*', ..] => until("*/"),
                _ if is_in_word(first) => text.find(|c| !is_in_word(c)).unwrap_or(text.len()),
                _ => first.len_utf8(),
            };
            let token;
            (token, text) = text.split_at(length);
            if let Some(definition) = token.strip_prefix("#define ") {
                macros.extend(definition.trim().split_once(' '));
            } else if is_in_word(first) {
                all.push(macros.get(token).copied().unwrap_or(token));
            } else if length == 1 && !first.is_whitespace() {
                all.push(token);
            }
        }

        let mut closers: Vec<usize> = (0..all.len()).collect();
        let mut open = Vec::new();
        for (at, &token) in all.iter().enumerate() {
            match token {
                "(" | "[" | "{" => open.push(at),
                ")" | "]" | "}" => open.pop().into_iter().for_each(|opener| closers[opener] = at),
                _ => {}
            }
        }
        Self { all, closers }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// A token, which is empty outside the text.
    pub fn get(&self, at: usize) -> &'a str {
        self.all.get(at).copied().unwrap_or_default()
    }

    pub fn before(&self, at: usize) -> &'a str {
        self.get(at.wrapping_sub(1))
    }

    /// The position after a token, or after all that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.closers.get(at).unwrap_or(&at) + 1
    }

    /// The tokens of a range that are in none of its brackets.
    pub fn outermost(&self, start: usize, end: usize) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(start), |&at| Some(self.after(at)));
        all.take_while(move |&at| at < end)
    }

    pub fn around(&self, at: usize) -> String {
        self.all[at.saturating_sub(3)..self.len().min(at + 6)].join(" ")
    }
}
