//! Records a function's body as flat syntax, and writes the twin from which rustc fills its holes.
//!
//! The twin is the body again, in a closure that is type-checked and never run. Wherever the syntax
//! cannot tell something, such as a call's target or a literal's type, the twin passes the value
//! through a zero-sized slot. Inference gives the slot its types, and the slot makes the hole.

mod calls;
mod expansion;
mod expr;
mod flow;
mod inquiry;
mod items;
mod liveness;
mod macros;
mod mention;
mod operators;
mod paths;
mod pattern;
mod probes;
mod results;
mod source;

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
use pattern::Pattern;
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use std::collections::{HashMap, HashSet};
use syn::punctuated::Punctuated;
use syn::{Block, Error, FnArg, Ident, Receiver, Result, Signature, Token, Type};
use typeshade_syntax::{NodeKind, without_places};

/// A piece of the body: its twin, and its syntax.
pub struct Out {
    twin: TokenStream,
    node: Syntax,
}

struct Syntax {
    head: Node,
    /// The kind of what it borrows, however often, or else its own.
    referent: NodeKind,
    children: String,
}

impl Syntax {
    fn kind(&self) -> NodeKind {
        self.head.kind
    }

    fn write(&self) -> String {
        let Node { kind, text, number, span } = &self.head;
        let span = span.unwrap();
        match kind {
            NodeKind::Unwritten => String::new(),
            _ => typeshade_syntax::write(
                *kind,
                text,
                *number,
                [span.line(), span.column()],
                &self.children,
            ),
        }
    }
}

/// The head of a syntax node, which `typeshade-rust` reads back.
struct Node {
    kind: NodeKind,
    text: String,
    number: Option<usize>,
    span: Span,
}

fn node(kind: NodeKind, span: Span) -> Node {
    Node { kind, text: String::new(), number: None, span }
}

impl Node {
    fn text(self, text: impl ToString) -> Self {
        Self { text: text.to_string(), ..self }
    }

    /// The number of its hole, or of its local variable.
    fn number(self, number: impl Into<Option<usize>>) -> Self {
        Self { number: number.into(), ..self }
    }

    fn of<'a>(self, children: impl IntoIterator<Item = &'a Out>, twin: TokenStream) -> Out {
        let children: Vec<_> = children.into_iter().map(|child| &child.node).collect();
        let referent = children
            .first()
            .filter(|_| matches!(self.kind, NodeKind::Ref | NodeKind::RefMut))
            .map_or(self.kind, |child| child.referent);
        let node = Syntax {
            head: self,
            referent,
            children: children.into_iter().map(Syntax::write).collect(),
        };
        Out { twin, node }
    }

    fn leaf(self, twin: impl ToTokens) -> Out {
        self.of([], twin.into_token_stream())
    }
}

impl Out {
    /// Part of a twin that has no syntax of its own.
    fn bare(twin: TokenStream) -> Self {
        node(NodeKind::Unwritten, Span::call_site()).of([], twin)
    }

    /// The spans of its first and last tokens.
    fn ends(&self) -> (Span, Span) {
        let mut spans = self.twin.clone().into_iter().map(|token| token.span());
        let first = spans.next().unwrap_or_else(Span::call_site);
        (first, spans.last().unwrap_or(first))
    }
}

impl ToTokens for Out {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.twin.to_tokens(tokens);
    }
}

/// `inner` in brackets that have a span, so that rustc sees the twin where the author's code is.
fn delimited(delimiter: Delimiter, span: Span, inner: TokenStream) -> TokenStream {
    let mut group = Group::new(delimiter, inner);
    group.set_span(span);
    TokenTree::from(group).into()
}

/// A local variable. Its position among all of the function's is its number.
struct Local {
    name: String,
    /// Tells apart the namesakes that `macro_rules!` keeps apart.
    hygiene: String,
}

/// What a function means by calling its own name.
#[derive(Default)]
pub enum OwnName {
    /// Whatever rustc finds.
    #[default]
    Unknown,
    /// Itself, which no GPU can run.
    Recursion(Ident),
    /// By a path, the library's method, which this type has besides the trait's. Looking up a
    /// companion would find both.
    Inherent { method: Ident, ty: Ident },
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

/// A function, as the recorder takes it.
pub struct Function {
    /// What to call it in the shader's text.
    pub name: String,
    pub signature: Signature,
    /// Its own and its owner's.
    pub generics: syn::Generics,
    /// One for each parameter of an entry.
    pub mentions: Vec<Option<Mention>>,
    pub block: Block,
}

/// Why a function has no recording.
pub enum Unrecorded {
    Refused(Error),
    Unanswered(Question),
}

impl Recorder {
    /// An expression for the `Link` of a function.
    pub fn function(
        function: &Function,
        own_name: OwnName,
        answers: Answers,
    ) -> std::result::Result<TokenStream, Unrecorded> {
        let Function { signature, generics, block, .. } = function;
        let mut this = Self {
            own_name,
            const_params: generics.const_params().map(|param| param.ident.clone()).collect(),
            type_params: generics.type_params().map(|param| param.ident.clone()).collect(),
            source: block.to_token_stream(),
            answers,
            is_unsafe: signature.unsafety.is_some(),
            ..Self::default()
        };
        this.note_words(quote!(#signature #block));
        match (this.link(function), this.question) {
            (Ok(link), _) if this.expansions.exist() => Ok(without_marks(link)),
            (Ok(link), _) => Ok(link),
            (Err(_), Some(question)) => Err(Unrecorded::Unanswered(question)),
            (Err(error), None) => Err(Unrecorded::Refused(error)),
        }
    }

    fn link(&mut self, function: &Function) -> Result<TokenStream> {
        let Function { name, signature, generics, mentions, block } = function;
        if signature.asyncness.is_some() {
            return refuse(signature.asyncness, "`async`", "write a plain function");
        }
        let this = self;
        let (mut params, mut mentions) = (Vec::new(), mentions.iter().cloned());
        for input in &signature.inputs {
            let (pattern, ty) = match input {
                FnArg::Receiver(receiver) => {
                    (Pattern::leaf(this.receiver(receiver)), &*receiver.ty)
                }
                FnArg::Typed(typed) => (this.irrefutable(&typed.pat)?, &*typed.ty),
            };
            let (value, pattern) =
                (pattern.subject(&Out::bare(quote!(__any::<#ty>())), &[]), pattern.out);
            let mention = mentions.next().flatten().or_else(|| Mention::of_type(ty));
            this.mentions.resize_with(this.locals.len(), || None);
            if let Some(last) = this.mentions.last_mut().filter(|_| pattern.node.kind().binds()) {
                *last = mention;
            }
            if passing(ty) != "value" && pattern.node.kind().binds() {
                this.references.push(this.locals.len() - 1);
            }
            // An argument may get there through `DerefMut`.
            let target = match crate::resource::pointee(ty) {
                (target, true) => this.hole(quote!(::typeshade::rust::Hole::of_type::<#target>())),
                _ => None,
            };
            params.push(
                node(NodeKind::Param, pattern.ends().0)
                    .text(passing(ty))
                    .number(target)
                    .of([&pattern], quote!(let #pattern = #value;)),
            );
        }
        this.is_result = true;
        let body = this.block(block, None)?;
        // With no value to return, the caller needs the body.
        let is_inline = results::is_no_value(&signature.output);
        let is_generic = generics.type_params().next().is_some();
        let marks = [(is_generic, "generic "), (this.names_f64, "f64")];
        let root =
            node(if is_inline { NodeKind::Inline } else { NodeKind::Fn }, signature.ident.span())
                .text(String::from_iter(
                    marks.into_iter().filter_map(|(has, mark)| has.then_some(mark)),
                ));
        let syntax =
            root.number(this.locals.len()).of(params.iter().chain([&body]), quote!()).node.write();

        // A stray `;` is for rustc to report in the function itself.
        let last = this.configured::<_, Vec<_>>(block.stmts.last())?.pop();
        let has_no_value =
            block.stmts.is_empty() || matches!(last, Some(syn::Stmt::Expr(_, Some(_))));
        let end = has_no_value.then(|| quote!(; loop {}));
        let Self { slots, holes, constants, items, probes, .. } = &*this;
        let new_slots = slots.iter().map(|_| quote!(__new_slot()));
        let missing = probes.missing_companions();
        let keyword = signature.unsafety;
        let (result, body) = results::typed(&signature.output, generics, quote!(#keyword #body))?;
        let file = block.brace_token.span.open().unwrap().file();
        Ok(quote!({
            use ::typeshade::rust::twin::*;
            #(#items)*
            let (#(#slots,)*) = (#(#new_slots,)*);
            // Code after `loop {}` is type-checked and not borrow-checked.
            let _ = move || #result { #missing loop {} #(#params)* #body #end };
            #probes
            let __holes = [#(#holes),*];
            ::typeshade::rust::Link::Function {
                needs: &::typeshade::rust::Needs::of(#name, &__holes),
                def: &::typeshade::rust::Def { name: #name, file: #file, module: ::core::module_path!(), syntax: #syntax, holes: &{ __holes }, constants: &[#(#constants),*] },
            }
        }))
    }

    /// The syntax and the holes of a method of `library!`.
    pub fn library(
        receiver: Option<&Receiver>,
        names: &[&Ident],
        block: &Block,
    ) -> Result<(String, Vec<TokenStream>)> {
        let mut this = Self { untyped: true, ..Self::default() };
        let receiver = receiver.map(|receiver| (this.receiver(receiver), passing(&receiver.ty)));
        let others: Vec<_> =
            names.iter().map(|name| (this.bind(name, NodeKind::Bind, quote!()), "value")).collect();
        let params: Vec<_> = (receiver.into_iter().chain(others))
            .map(|(pattern, passing)| {
                node(NodeKind::Param, Span::call_site()).text(passing).of([&pattern], quote!())
            })
            .collect();
        let (kind, body) = (
            if block.stmts.len() > 1 { NodeKind::Fn } else { NodeKind::Inline },
            this.block(block, None)?,
        );
        let root = node(kind, Span::call_site())
            .number(this.locals.len())
            .of(params.iter().chain([&body]), quote!());
        Ok((without_places(root.node.write()), this.holes))
    }

    fn receiver(&mut self, receiver: &Receiver) -> Out {
        let is_mut = receiver.mutability.is_some() && receiver.reference.is_none();
        let name = Ident::from(receiver.self_token);
        self.bind(
            &name,
            if is_mut { NodeKind::BindMut } else { NodeKind::Bind },
            twin_name(&name).into_token_stream(),
        )
    }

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

fn passing(ty: &Type) -> &'static str {
    match ty {
        Type::Group(group) => passing(&group.elem),
        Type::Reference(reference) if reference.mutability.is_some() => "mut",
        Type::Reference(_) => "ref",
        _ => "value",
    }
}

/// `slot.method(inner)`, with the first and last span of `inner`, so that rustc reports a mistake in
/// it just as it does for the function itself, and prints the two as one.
fn tie(slot: &Ident, method: &str, inner: &Out) -> TokenStream {
    let (first, last) = inner.ends();
    let (mut slot, method) = (slot.clone(), Ident::new(method, first));
    slot.set_span(slot.span().located_at(first));
    let argument = delimited(Delimiter::Parenthesis, last, inner.twin.clone());
    quote!(#slot.#method #argument)
}

/// As [`tie`], through a reference, so that the place stays one.
fn tie_place(slot: &Ident, method: &str, is_mut: bool, place: &Out) -> TokenStream {
    let first = place.ends().0;
    let mutability = is_mut.then(|| Token![mut](first));
    let tied = tie(slot, method, &Out::bare(quote_spanned!(first=> &#mutability #place)));
    quote_spanned!(first=> *#tied)
}

/// An expression that runs from one span to another, whatever the spans of its own tokens.
fn spanning(first: Span, last: Span, inner: TokenStream) -> TokenStream {
    let (identity, argument) =
        (Ident::new("__itself", first), delimited(Delimiter::Parenthesis, last, inner));
    quote!(#identity #argument)
}

/// The error for syntax that no GPU can run.
fn refuse<T>(syntax: impl ToTokens, what: &str, instead: &str) -> Result<T> {
    Err(Error::new_spanned(syntax, format!("a shader cannot have {what}; {instead}")))
}
