//! Short names and no spare space, and the way back from a driver's log.

use crate::ir::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// What each short name of a minified text stands for. It is empty for any other text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
pub struct NameMap(Vec<(String, String)>);

impl NameMap {
    /// The name that the text has for this one when it is not minified.
    pub fn get(&self, short: &str) -> Option<&str> {
        self.0.iter().find(|pair| pair.0 == short).map(|pair| &*pair.1)
    }

    /// The short name for one that the text has when it is not minified.
    pub fn short(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|pair| pair.1 == name).map(|pair| &*pair.0)
    }

    /// Whether no name was shortened.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A driver's log with the authored names in it.
    ///
    /// A short name may be a word of English too. So one counts only where it is quoted, or in a line
    /// that repeats the source.
    pub fn restore(&self, log: &str) -> String {
        let mut restored = String::new();
        for line in log.split_inclusive('\n') {
            let (is_source, mut is_quoted, mut after_word) =
                (line.contains(';') && line.contains(['=', '{']), false, false);
            let mut pieces = pieces(line).peekable();
            while let Some(piece) = pieces.next() {
                let is_apostrophe =
                    after_word && pieces.peek().is_some_and(|next| next.starts_with(is_word));
                is_quoted ^= matches!(piece, "'" | "`" | "\"") && !is_apostrophe;
                after_word = piece.starts_with(is_word);
                restored += self.get(piece).filter(|_| is_source || is_quoted).unwrap_or(piece);
            }
        }
        restored
    }
}

/// Hands out short names. One name has the same short one everywhere, so that there is a way back.
#[derive(Default)]
pub(super) struct Shortener {
    /// The words that must go on meaning what they do, such as those of raw statements.
    pub kept: FxHashSet<Name>,
    shorts: FxHashMap<Name, Name>,
    in_order: Vec<Name>,
    tried: usize,
}

impl Shortener {
    pub fn shorten(&mut self, name: Name, is_free: impl Fn(&str) -> bool) -> Name {
        if self.kept.contains(&name) {
            return name;
        }
        let mut candidates = (self.tried..).inspect(|number| self.tried = number + 1).map(letters);
        let new = || {
            candidates
                .find(|short| is_free(short) && !self.kept.contains(&**short))
                .unwrap_or_default()
                .into()
        };
        self.in_order.extend((!self.shorts.contains_key(&name)).then(|| name.clone()));
        self.shorts.entry(name).or_insert_with(new).clone()
    }

    /// Gives a short name to each word of the text that is used enough to pay for its declaration.
    pub fn abbreviate(
        &mut self,
        text: &str,
        is_free: impl Fn(&str) -> bool,
        declare: fn(&str, &str) -> Option<String>,
    ) -> String {
        let is_directive = |part: &&str| {
            ["#version", "#extension", "enable ", "requires "]
                .iter()
                .any(|start| part.starts_with(start))
        };
        let head = text.split_inclusive(['\n', ';']).take_while(is_directive).map(str::len).sum();
        let (mut out, body) = (text[..head].to_string(), &text[head..]);
        // A raw statement may have directives, in which a short name would not be expanded.
        if body.contains('#') {
            return text.into();
        }
        let mut counts = BTreeMap::<&str, usize>::new();
        pieces(body)
            .filter(|word| word.starts_with(char::is_alphabetic))
            .for_each(|word| *counts.entry(word).or_default() += 1);
        let mut shorts = FxHashMap::default();
        for (&word, count) in &counts {
            let next = letters(self.tried);
            if declare(&next, word)
                .is_some_and(|line| line.len() < count * word.len().saturating_sub(next.len()))
            {
                // A lane, or a helper's own variable, may be spelled like a short name.
                let is_unused = |short: &str| is_free(short) && !counts.contains_key(short);
                // The space keeps this apart from an authored name.
                let short = self.shorten([word, " "].concat().into(), is_unused);
                if !is_unused(&short) {
                    continue;
                }
                out += &declare(&short, word).unwrap_or_default();
                shorts.insert(word, short);
            }
        }
        out.extend(pieces(body).map(|piece| shorts.get(piece).map_or(piece, |short| short)));
        out
    }

    pub fn map(&self) -> NameMap {
        NameMap(
            self.in_order
                .iter()
                .map(|name| (self.shorts[name].to_string(), name.trim_end().into()))
                .collect(),
        )
    }
}

/// `a` to `Z`, then `aa` and so on.
fn letters(number: usize) -> String {
    const LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let digits = std::iter::successors(Some(number), |rest| (rest / LETTERS.len()).checked_sub(1));
    digits.map(|digit| char::from(LETTERS[digit % LETTERS.len()])).collect()
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Cuts text into words, and single characters of any other kind.
pub(super) fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let word = text.find(|c| !is_word(c)).unwrap_or(text.len());
        let piece;
        (piece, text) = text.split_at(word.max(text.chars().next()?.len_utf8()));
        Some(piece)
    })
}

/// The same tokens with no comments, and no space that neither language needs.
pub(super) fn squeeze(text: &str) -> String {
    let mut out = String::new();
    // A block comment can come only from a raw statement. It may span lines, so the lines stay.
    let keeps_lines = text.contains("/*");
    for line in text.lines().map(str::trim) {
        if keeps_lines || line.starts_with('#') {
            out += if out.is_empty() || out.ends_with('\n') { "" } else { "\n" };
            out.extend([line, "\n"]);
            continue;
        }
        for word in line.split("//").next().unwrap_or_default().split_whitespace() {
            if word.starts_with('}') && out.ends_with(',') {
                out.pop();
            }
            let meeting = out.chars().next_back().zip(word.chars().next());
            out +=
                if meeting.is_some_and(|(last, next)| would_join(last, next)) { " " } else { "" };
            push_without_zeros(&mut out, word);
        }
    }
    out
}

/// Whether two characters with nothing between them would be read as one token.
fn would_join(last: char, next: char) -> bool {
    let is_operator = |c| "+-*/%&|^<>=!".contains(c);
    (is_word(last) && is_word(next))
        || (is_operator(last) && (next == last || next == '='))
        || matches!((last, next), ('-', '>') | ('/', '*'))
}

/// Writes `0.5` as `.5`, and `2.0` as `2.`.
fn push_without_zeros(out: &mut String, word: &str) {
    let pieces: smallvec::SmallVec<[&str; 16]> = pieces(word).collect();
    let is_digits = |at: Option<usize>| {
        at.and_then(|at| pieces.get(at))
            .is_some_and(|piece| piece.bytes().all(|byte| byte.is_ascii_digit()))
    };
    for (at, &piece) in pieces.iter().enumerate() {
        let is_leading =
            pieces.get(at + 1) == Some(&".") && is_digits(Some(at + 2)) && pieces[at + 2] != "0";
        let is_trailing = is_digits(at.checked_sub(2)) && pieces[at - 1] == ".";
        *out += if piece == "0" && (is_leading || is_trailing) { "" } else { piece };
    }
}
