//! Records a function's body as flat syntax, and writes the twin from which rustc fills its holes.
//!
//! The twin is the body again, in a closure that is type-checked and never run. Wherever the syntax
//! cannot tell something, such as a call's target or a literal's type, the twin passes the value
//! through a zero-sized slot. Inference gives the slot its types, and the slot makes the hole.

mod calls;
mod expansion;
mod expr;
mod flow;
mod function;
mod guards;
mod inquiry;
mod items;
mod liveness;
mod macros;
mod mention;
mod operators;
mod output;
mod paths;
mod pattern;
mod probes;
mod results;
mod source;

pub use function::{Function, OwnName, Unrecorded};
pub use inquiry::{Answers, Question};
pub use mention::Mention;
pub use paths::{
    Called, companion_name, is_constructor, is_library_type, is_of_float_ext, name_hash,
    take_generics, with_companion,
};
pub use results::is_opaque;
pub use source::add_shader_function;

pub use probes::{common_probes, receiver_type};

use crate::rules::{mark_of, unmarked, without_marks};
use function::passing;
use output::{Node, Out, delimited, node, spanning, tie, tie_place};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::collections::{HashMap, HashSet};
use syn::punctuated::Punctuated;
use syn::{Block, Error, Ident, Receiver, Result, Token, Type};
use typeshade_syntax::NodeKind;

/// A local variable. Its position among all of the function's is its number.
struct Local {
    name: String,
    /// Tells apart the namesakes that `macro_rules!` keeps apart.
    hygiene: String,
}

#[derive(Default)]
pub struct Recorder {
    /// Whether this is a body of `library!`, which has no twin.
    untyped: bool,
    /// What a call of the function's own name means.
    own_name: OwnName,
    const_params: Vec<Ident>,
    type_params: Vec<Ident>,

    /// Whether the pattern being recorded is irrefutable.
    always_fits: bool,
    locals: Vec<Local>,
    /// The numbers of the locals in scope, innermost last.
    scope: Vec<usize>,
    mentions: Vec<Option<Mention>>,
    mentioned: HashSet<String>,
    /// The hole that names the type of each local whose fields are taken.
    typed_locals: HashMap<usize, usize>,
    /// The numbers of the parameters that are references.
    references: Vec<usize>,
    probes: probes::Probes,
    slots: Vec<Ident>,
    holes: Vec<TokenStream>,
    constants: Vec<TokenStream>,
    /// Constant conditions that hold wherever the code being recorded runs.
    live: Vec<TokenStream>,
    /// The items of the body, moved to where the holes can see them.
    items: Vec<TokenStream>,
    /// The open blocks, innermost last.
    blocks: Vec<items::BlockItems>,
    /// The text of each proof among the items.
    proofs: HashSet<String>,
    /// The whole body.
    source: TokenStream,
    expansions: expansion::Expansions,
    answers: Answers,
    /// What stopped the recording, if no error did.
    question: Option<Question>,
    /// Whether the code has a `cfg`, and whether it asks for an `f64` by name.
    has_conditions: bool,
    names_f64: bool,
    /// Whether the code being recorded may call `unsafe` functions.
    is_unsafe: bool,
    /// Whether the function returns the expression that is recorded next.
    is_result: bool,
    is_in_closure: bool,
}

impl Recorder {
    /// Brings a new local into scope.
    fn bind(&mut self, name: &Ident, kind: NodeKind, twin: TokenStream) -> Out {
        self.scope.push(self.locals.len());
        self.locals.push(Local { name: name.to_string(), hygiene: hygiene(name) });
        binding(name, kind, self.locals.len() - 1).leaf(twin)
    }

    /// Looks through the function's code, or through what a macro adds to it.
    fn note_words(&mut self, tokens: TokenStream) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => self.note_words(group.stream()),
                TokenTree::Punct(_) => {}
                word => {
                    let word = word.to_string().to_lowercase();
                    self.has_conditions |= word == "cfg";
                    self.names_f64 |= word.ends_with("f64")
                        || word.starts_with('d') && paths::is_glam_function(&word);
                }
            }
        }
    }

    /// Runs `record`, and then forgets the locals, the macros and the conditions that it brought.
    fn scoped<T>(&mut self, record: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (scope, live) = (self.scope.len(), self.live.len());
        let macros = self.expansions.macros.len();
        let result = record(self);
        self.expansions.macros.truncate(macros);
        self.scope.truncate(scope);
        self.live.truncate(live);
        result
    }

    /// A new slot. It takes the span of its use, or a `macro_rules!` would hide it from that use.
    fn slot(&mut self, span: Span) -> Ident {
        self.slots.push(format_ident!("__s{}", self.slots.len(), span = span));
        self.slots[self.slots.len() - 1].clone()
    }

    /// Adds a hole, which needs nothing where a constant turns its code off. Returns its number.
    fn hole(&mut self, hole: TokenStream) -> Option<usize> {
        let live = &self.live;
        let hole = self.among_items(if live.is_empty() {
            hole
        } else {
            quote!(#hole.when(#((#live))&&*))
        });
        (!self.untyped).then(|| {
            self.holes.push(hole);
            self.holes.len() - 1
        })
    }

    /// The twin of a place, and a hole that names its type. A reference may have been coerced on its
    /// way here, which only that type shows.
    fn typed(&mut self, place: &Out) -> (TokenStream, Option<usize>) {
        let local = place.node.head.number.filter(|_| place.node.kind() == NodeKind::Local);
        let known = local.and_then(|local| self.typed_locals.get(&local).copied());
        if known.is_some() || self.untyped {
            return (place.twin.clone(), known);
        }
        let (first, last) = place.ends();
        let slot = self.slot(first);
        self.holes.push(quote!(#slot.type_name()));
        let hole = self.holes.len() - 1;
        self.typed_locals.extend(local.map(|local| (local, hole)));
        let tied = tie_place(&slot, "place", false, place);
        (delimited(Delimiter::Parenthesis, first.located_at(last), tied), Some(hole))
    }

    /// Adds the code that reads a constant into the given table of types. Returns its number.
    fn computed(&mut self, read: impl FnOnce(&Ident) -> TokenStream) -> usize {
        let types = Ident::new("__types", Span::call_site());
        let read = self.among_items(read(&types));
        self.constants.push(quote!(&move |#types| #read));
        self.constants.len() - 1
    }

    fn each<'a, T: 'a>(
        &mut self,
        items: impl IntoIterator<Item = &'a T>,
        record: fn(&mut Self, &T) -> Result<Out>,
    ) -> Result<Vec<Out>> {
        items.into_iter().map(|item| record(self, item)).collect()
    }
}

fn binding(name: &Ident, kind: NodeKind, local: usize) -> Node {
    node(kind, name.span()).text(syn::ext::IdentExt::unraw(&unmarked(name))).number(local)
}

/// The syntax context of a name. A span shows it only in its debug form, as `#7 bytes(1..2)`.
/// An editor's spans have another form, and then all names share one context.
fn hygiene(name: &Ident) -> String {
    let span = format!("{:?}", name.span());
    span.split(' ').next().filter(|context| context.starts_with('#')).unwrap_or_default().into()
}

/// The twin is a closure, so it has no `self`. And its variables outlast the marks of macros.
fn twin_name(name: &Ident) -> Ident {
    match mark_of(name) {
        Some(mark) => format_ident!("{}__{mark}", unmarked(name), span = name.span()),
        None if name == "self" => Ident::new("__self", name.span()),
        None => name.clone(),
    }
}

/// The error for syntax that no GPU can run.
fn refuse<T>(syntax: impl ToTokens, what: &str, instead: &str) -> Result<T> {
    Err(Error::new_spanned(syntax, format!("a shader cannot have {what}; {instead}")))
}
