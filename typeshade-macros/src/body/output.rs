//! What recording gives for each piece of a body: its syntax and its twin.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Ident, Token};
use typeshade_syntax::NodeKind;

/// A piece of the body: its twin, and its syntax.
pub struct Out {
    pub twin: TokenStream,
    pub node: Syntax,
}

pub struct Syntax {
    pub head: Node,
    /// The kind of what it borrows, however often, or else its own.
    pub referent: NodeKind,
    children: String,
}

impl Syntax {
    pub fn kind(&self) -> NodeKind {
        self.head.kind
    }

    pub fn write(&self) -> String {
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
pub struct Node {
    pub kind: NodeKind,
    pub text: String,
    pub number: Option<usize>,
    pub span: Span,
}

pub fn node(kind: NodeKind, span: Span) -> Node {
    Node { kind, text: String::new(), number: None, span }
}

impl Node {
    pub fn text(self, text: impl ToString) -> Self {
        Self { text: text.to_string(), ..self }
    }

    /// The number of its hole, or of its local variable.
    pub fn number(self, number: impl Into<Option<usize>>) -> Self {
        Self { number: number.into(), ..self }
    }

    pub fn of<'a>(self, children: impl IntoIterator<Item = &'a Out>, twin: TokenStream) -> Out {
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

    pub fn leaf(self, twin: impl ToTokens) -> Out {
        self.of([], twin.into_token_stream())
    }
}

impl Out {
    /// Part of a twin that has no syntax of its own.
    pub fn bare(twin: TokenStream) -> Self {
        node(NodeKind::Unwritten, Span::call_site()).of([], twin)
    }

    /// The spans of its first and last tokens.
    pub fn ends(&self) -> (Span, Span) {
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
pub fn delimited(delimiter: Delimiter, span: Span, inner: TokenStream) -> TokenStream {
    let mut group = Group::new(delimiter, inner);
    group.set_span(span);
    TokenTree::from(group).into()
}

/// `slot.method(inner)`, with the first and last span of `inner`, so that rustc reports a mistake in
/// it just as it does for the function itself, and prints the two as one.
pub fn tie(slot: &Ident, method: &str, inner: &Out) -> TokenStream {
    let (first, last) = inner.ends();
    let (mut slot, method) = (slot.clone(), Ident::new(method, first));
    slot.set_span(slot.span().located_at(first));
    let argument = delimited(Delimiter::Parenthesis, last, inner.twin.clone());
    quote!(#slot.#method #argument)
}

/// As [`tie`], through a reference, so that the place stays one.
pub fn tie_place(slot: &Ident, method: &str, is_mut: bool, place: &Out) -> TokenStream {
    let first = place.ends().0;
    let mutability = is_mut.then(|| Token![mut](first));
    let tied = tie(slot, method, &Out::bare(quote_spanned!(first=> &#mutability #place)));
    quote_spanned!(first=> *#tied)
}

/// An expression that runs from one span to another, whatever the spans of its own tokens.
pub fn spanning(first: Span, last: Span, inner: TokenStream) -> TokenStream {
    let (identity, argument) =
        (Ident::new("__itself", first), delimited(Delimiter::Parenthesis, last, inner));
    quote!(#identity #argument)
}
