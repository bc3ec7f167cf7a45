//! One pass over the tokens, ahead of naga, for what naga would drop, refuse or overflow on.

use crate::Text;
use std::ops::Range;
use typeshade_core::{Diagnostic, Enable, limits, problem};

/// The extensions that are capabilities.
const ENABLES: [(&str, Enable); 5] = [
    ("f16", Enable::F16),
    ("subgroups", Enable::Subgroups),
    ("clip_distances", Enable::ClipDistances),
    ("primitive_index", Enable::PrimitiveIndex),
    ("dual_source_blending", Enable::DualSourceBlending),
];

/// What a directive may name though naga refuses the name, since it takes the code.
const UNKNOWN_TO_NAGA: [&str; 6] = [
    "subgroups",
    "subgroup_id",
    "subgroup_uniformity",
    "texture_formats_tier1",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
];

/// An `@align` or a `@size`. naga keeps only the offsets, and gets those of an outer struct wrong.
pub(crate) struct LayoutAttribute {
    pub structure: String,
    pub member: usize,
    pub is_align: bool,
    /// Its parentheses, and what is in them.
    pub value: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Scan {
    /// Each declared capability, and where.
    pub enables: Vec<(Enable, usize)>,
    /// What naga must not see.
    pub hidden: Vec<Range<usize>>,
    pub layout: Vec<LayoutAttribute>,
    /// The name of each function, and where that is. naga has no place for an entry.
    pub functions: rustc_hash::FxHashMap<String, usize>,
    pub calls_elect: bool,
}

/// The bytes in the word, the number or the one sign that some text starts with.
pub(crate) fn token_length(text: &str) -> usize {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c));
    match text.find(|c| !is_word(c)).unwrap_or(text.len()) {
        0 => text.chars().next().map_or(0, char::len_utf8),
        length => length,
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200e}' | '\u{200f}')
}

pub(crate) type Tokens<'a> = &'a [(usize, &'a str)];

/// Each token with its offset. Comments are left out.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut comments) = (text, 0_usize);
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start_matches(is_blank);
            let skipped = match rest.as_bytes() {
                [] => return None,
                [b'/', b'*', ..] => (comments += 1, 2).1,
                [b'*', b'/', ..] if comments > 0 => (comments -= 1, 2).1,
                _ if comments > 0 => token_length(rest),
                [b'/', b'/', ..] => rest
                    .find(['\n', '\r', '\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'])
                    .unwrap_or(rest.len()),
                _ => {
                    let (at, token);
                    (at, (token, rest)) =
                        (text.len() - rest.len(), rest.split_at(token_length(rest)));
                    return Some((at, token));
                }
            };
            rest = &rest[skipped..];
        }
    })
}

/// Bounds on how deep naga's tree will be, as it recurses on that: in expressions, and in blocks.
#[derive(Default)]
struct Depth {
    now: [u32; 2],
    /// For each open bracket, what that was before it.
    open: Vec<[u32; 2]>,
}

impl Depth {
    fn pass(&mut self, previous: &str, token: &str) -> Result<(), Diagnostic> {
        let [around, braces] = self.open.last().map_or([0; 2], |open| open.map(|depth| depth + 1));
        if previous == "}" && token != "else" {
            self.now = [around, braces];
        }
        match token {
            "(" | "[" | "{" => {
                self.open.push([self.now[0] + u32::from(token == "["), self.now[1]]);
                self.now = [self.now[0] + 1, self.now[1] + u32::from(token == "{")];
            }
            ")" | "]" | "}" => self.now = self.open.pop().unwrap_or_default(),
            "else" => self.now[1] += 1,
            "," | ";" => self.now[0] = around,
            _ => self.now[0] += u32::from(token.starts_with(|c| "+-*/%&|^!~<>.".contains(c))),
        }
        limits::check("operators in one expression", self.now[0], limits::OPERATORS)
            .map_err(|problem| problem.help("split it with `let`"))?;
        limits::check("levels of blocks and `else`s", self.now[1], limits::BRACES)
    }
}

pub(crate) fn scan(text: &Text, all: Tokens) -> Result<Scan, Diagnostic> {
    let (mut scan, mut depth) = (Scan::default(), Depth::default());
    for (index, &(at, token)) in all.iter().enumerate() {
        let (rest, previous) =
            (&all[index + 1..], index.checked_sub(1).map_or("", |before| all[before].1));
        let here = |problem: Diagnostic| problem.at(Some(text.locate(at)));
        depth.pass(previous, token).map_err(here)?;
        match (token, rest) {
            ("#", _) => {
                let word = rest.first().map_or("", |next| next.1);
                let problem =
                    problem!(NotWgsl, "`#{word}` is for a preprocessor, and WGSL has none");
                return Err(here(problem.help(
                    "run the tool that this file was written for, and import what that writes",
                )));
            }
            ("enable" | "requires", _) if matches!(previous, "" | ";") && depth.open.is_empty() => {
                scan.directive(at, token, rest)
            }
            ("struct", [(_, name), (_, "{"), members @ ..]) => scan.members(name, members),
            ("fn", [(at, name), ..]) => _ = scan.functions.insert((*name).into(), *at),
            ("subgroupElect", [(_, "("), ..]) => scan.calls_elect = true,
            _ => {}
        }
    }
    scan.calls_elect &= !scan.functions.contains_key("subgroupElect");
    Ok(scan)
}

impl Scan {
    fn directive(&mut self, start: usize, keyword: &str, rest: &[(usize, &str)]) {
        let Some(end) = rest.iter().position(|token| token.1 == ";") else { return };
        for &(at, name) in rest[..end].iter().filter(|_| keyword == "enable") {
            self.enables
                .extend(ENABLES.iter().find(|known| known.0 == name).map(|known| (known.1, at)));
        }
        // Each name with the comma after it. A list may end in a comma.
        let (hidden, kept): (Vec<_>, Vec<_>) = rest[..end].chunks(2).partition(|item| {
            UNKNOWN_TO_NAGA.contains(&item[0].1) && item.get(1).is_none_or(|comma| comma.1 == ",")
        });
        if kept.is_empty() && !hidden.is_empty() {
            self.hidden.push(start..rest[end].0 + 1);
        } else {
            self.hidden.extend(hidden.concat().into_iter().map(|(at, token)| at..at + token.len()));
        }
    }

    fn members(&mut self, structure: &str, tokens: &[(usize, &str)]) {
        // Each member has one colon, and its attributes come before that.
        let (mut member, mut depth, mut open) = (0, 0, None);
        for (index, &(at, token)) in
            tokens.iter().enumerate().take_while(|(_, token)| !matches!(token.1, "{" | "}"))
        {
            match (token, &tokens[..index]) {
                (":", _) => member += 1,
                ("(", [.., (_, "@"), (_, name @ ("align" | "size"))]) if depth == 0 => {
                    (depth, open) = (1, Some((at, *name == "align")))
                }
                ("(", _) if depth > 0 => depth += 1,
                (")", _) if depth > 0 => depth -= 1,
                _ => {}
            }
            if let Some((start, is_align)) = open.take_if(|_| depth == 0) {
                self.layout.push(LayoutAttribute {
                    structure: structure.into(),
                    member,
                    is_align,
                    value: start..at + 1,
                });
            }
        }
    }
}
