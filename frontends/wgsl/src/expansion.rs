//! A bound on what naga writes out. It copies a constant at each use, and walks a struct at each
//! mention, so a few lines that each double the one before would exhaust it.

use crate::Text;
use crate::scan::Tokens;
use rustc_hash::FxHashMap;
use typeshade_core::{Diagnostic, limits};

/// About how many parts a constant or a type has in full, and how many an element of it has.
type Size = [u32; 2];

#[derive(Default)]
struct Sizes<'a> {
    /// The declarations of module scope that are yet to be measured. They come in any order.
    pending: FxHashMap<&'a str, Tokens<'a>>,
    known: FxHashMap<&'a str, Size>,
}

impl<'a> Sizes<'a> {
    fn of(&mut self, name: &'a str) -> Size {
        if let Some(body) = self.pending.remove(name) {
            self.measure(name, body);
        }
        self.known.get(name).copied().unwrap_or_default()
    }

    /// Of what a token names, unless it is a member.
    fn at(&mut self, tokens: Tokens<'a>, index: usize) -> Size {
        let is_member = matches!(tokens[..index], [.., (_, ".")]);
        if is_member { Size::default() } else { self.of(tokens[index].1) }
    }

    fn measure(&mut self, name: &'a str, body: Tokens<'a>) {
        let (mut sum, mut most, mut elements, mut depth) = (0_u32, 0, 1, 0);
        for (index, &(_, token)) in body.iter().enumerate() {
            let is_indexed = matches!(body[index + 1..], [(_, "["), ..]);
            let size = self.at(body, index)[usize::from(is_indexed)];
            depth += i32::from(token == "(") - i32::from(token == ")");
            elements += u32::from(token == "," && depth == 1);
            (sum, most) =
                (sum.saturating_add(size).saturating_add((token == ",").into()), most.max(size));
        }
        let holds_its_parts = body.iter().any(|token| matches!(token.1, "array" | "{"));
        let size = if holds_its_parts { [sum, sum / elements] } else { [most; 2] };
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

pub(crate) fn check(text: &Text, all: Tokens) -> Result<(), Diagnostic> {
    let depths = all.iter().scan(0, |depth, token| {
        *depth += i32::from(token.1 == "{") - i32::from(token.1 == "}");
        Some(*depth)
    });
    let (mut sizes, mut total) = (Sizes::default(), 0_u32);
    let outermost = depths.clone().enumerate().filter(|&(_, depth)| depth == 0);
    sizes.pending.extend(outermost.filter_map(|(index, _)| declaration(&all[index..])));

    for (index, (depth, &(at, _))) in depths.zip(all).enumerate() {
        if let Some((name, body)) = declaration(&all[index..]).filter(|_| depth > 0) {
            sizes.measure(name, body);
        }
        total = total.saturating_add(sizes.at(all, index)[0]);
        let what = "parts of constants and structs, written out at each use";
        limits::check(what, total, limits::EXPANDED).map_err(|problem| {
            problem.at(Some(text.locate(at))).help("read a large table from a buffer")
        })?;
    }
    Ok(())
}
