//! A bound on what naga writes out. It copies a constant at each use, and walks a struct at each
//! mention, so a few lines that each double the one before would exhaust it.

use crate::Text;
use crate::scan::tokens;
use rustc_hash::FxHashMap;
use typeshade_core::{Diagnostic, limits};

type Tokens<'a> = &'a [(usize, &'a str)];

/// About how many parts each constant and each type has in full.
#[derive(Default)]
struct Sizes<'a> {
    /// The declarations of module scope that are yet to be measured. They come in any order.
    pending: FxHashMap<&'a str, Tokens<'a>>,
    known: FxHashMap<&'a str, u32>,
}

impl<'a> Sizes<'a> {
    fn of(&mut self, name: &'a str) -> u32 {
        if let Some(body) = self.pending.remove(name) {
            self.measure(name, body);
        }
        self.known.get(name).copied().unwrap_or(0)
    }

    fn measure(&mut self, name: &'a str, body: Tokens<'a>) {
        let holds_its_parts = body.iter().any(|token| matches!(token.1, "array" | "{"));
        let size = body.iter().fold(0, |size: u32, &(_, token)| match holds_its_parts {
            true => size.saturating_add(self.of(token)).saturating_add((token == ",").into()),
            false => size.max(self.of(token)),
        });
        // A name can be declared in several scopes.
        let size = size.max(self.of(name));
        self.known.insert(name, size);
    }
}

/// The name and the rest of the constant or the type whose declaration starts here.
fn declaration<'a>(tokens: Tokens<'a>) -> Option<(&'a str, Tokens<'a>)> {
    let declares = |token| matches!(token, "const" | "struct" | "alias");
    let [(_, keyword), (_, name), rest @ ..] = tokens else { return None };
    let ends = |token: &(_, &'a str)| matches!(token.1, ";" | "}") || declares(token.1);
    declares(keyword).then(|| (*name, rest.split(ends).next().unwrap_or_default()))
}

pub(crate) fn check(text: &Text) -> Result<(), Diagnostic> {
    let all: Vec<_> = tokens(&text.contents).collect();
    let depths = all.iter().scan(0, |depth, token| {
        *depth += i32::from(token.1 == "{") - i32::from(token.1 == "}");
        Some(*depth)
    });
    let (mut sizes, mut total) = (Sizes::default(), 0_u32);
    let outermost = depths.clone().enumerate().filter(|&(_, depth)| depth == 0);
    sizes.pending.extend(outermost.filter_map(|(index, _)| declaration(&all[index..])));

    for (index, (depth, &(at, token))) in depths.zip(&all).enumerate() {
        if let Some((name, body)) = declaration(&all[index..]).filter(|_| depth > 0) {
            sizes.measure(name, body);
        }
        total = total.saturating_add(sizes.of(token));
        let what = "parts of constants and structs, written out at each use";
        limits::check(what, total, limits::EXPANDED).map_err(|problem| {
            problem.at(Some(text.locate(at))).help("read a large table from a buffer")
        })?;
    }
    Ok(())
}
