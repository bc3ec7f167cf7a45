//! `macro_rules!`. A procedural macro gets a body before rustc expands the macros in it, so it
//! expands them itself, for the GPU alone.

mod hygiene;
mod matching;
mod transcription;

pub use hygiene::{Mark, mark_of, unmarked, without_marks};

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::{Error, Result};

/// Stands for `$` in a definition that passes through another macro.
pub const DOLLAR: &str = "__typeshade_dollar";

/// The rules of one macro.
pub struct Rules(Vec<(Vec<Piece>, Vec<Piece>)>);

/// A piece of either side of a rule.
enum Piece {
    Token(TokenTree),
    Group(Delimiter, Vec<Piece>),
    /// `$name`. On the left it has a kind, as in `$name:expr`.
    Variable(Ident, Option<Ident>),
    /// `$(pieces) separator operator`.
    Repetition(Vec<Piece>, Vec<TokenTree>, char),
}

/// What the variables of a rule have matched, by name.
type Captures = Vec<(String, Capture)>;

#[derive(Clone)]
enum Capture {
    One(TokenStream),
    Repeated(Vec<Capture>),
}

/// The two sides of each rule in a definition.
pub fn sides(definition: TokenStream) -> Vec<(Group, Group)> {
    let groups = definition.into_iter().filter_map(|token| match token {
        TokenTree::Group(group) => Some(group),
        _ => None,
    });
    let groups = Vec::from_iter(groups);
    groups.chunks_exact(2).map(|rule| (rule[0].clone(), rule[1].clone())).collect()
}

impl Rules {
    /// rustc reports a definition that is not well formed.
    pub fn new(definition: TokenStream) -> Self {
        let parse = |(left, right): (Group, Group)| {
            (pieces(left.stream(), true), pieces(right.stream(), false))
        };
        Self(sides(definition).into_iter().map(parse).collect())
    }

    /// What a call at `span` stands for. The names that the rule itself brings get the `mark`.
    pub fn expand(&self, input: TokenStream, span: Span, mark: Mark) -> Result<TokenStream> {
        let has_fragment = has_fragment(input.clone());
        let input = Vec::from_iter(input);
        let mut fitting =
            self.0.iter().filter_map(|rule| Some((rule, matching::matched(&rule.0, &input)?)));
        let unsure = || Error::new(span, "a shader cannot tell which rule of this macro applies");
        let ((left, right), captures) = fitting.next().ok_or_else(unsure)?;
        // rustc knows the kind of a fragment that another macro passed on, and may skip a rule for it.
        if has_fragment && fitting.any(|((other, _), _)| minds_kinds(left) || minds_kinds(other)) {
            return Err(unsure());
        }
        transcription::transcribe(right, &captures, span, mark)
    }
}

/// Whether some tokens have a fragment, in invisible brackets or in parentheses that stand for those.
fn has_fragment(tokens: TokenStream) -> bool {
    let is_ours =
        |span: Span| format!("{span:?}") == format!("{:?}", span.resolved_at(Span::call_site()));
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => match group.delimiter() {
            Delimiter::None => true,
            Delimiter::Parenthesis if is_ours(group.span()) => true,
            _ => has_fragment(group.stream()),
        },
        _ => false,
    })
}

/// Whether the left side of a rule may take an expression for something else.
fn minds_kinds(pieces: &[Piece]) -> bool {
    pieces.iter().any(|piece| match piece {
        Piece::Variable(_, Some(kind)) => {
            !["expr", "expr_2021", "literal", "ident", "tt"].iter().any(|plain| kind == plain)
        }
        Piece::Group(Delimiter::Parenthesis, _) => true,
        Piece::Group(_, inner) | Piece::Repetition(inner, ..) => minds_kinds(inner),
        _ => false,
    })
}

fn is_punct(token: Option<&TokenTree>, symbols: &str) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if symbols.contains(punct.as_char()))
}

fn is_dollar(token: &TokenTree) -> bool {
    is_punct(Some(token), "$") || matches!(token, TokenTree::Ident(name) if name == DOLLAR)
}

fn pieces(tokens: TokenStream, is_left: bool) -> Vec<Piece> {
    let tokens = Vec::from_iter(tokens);
    let mut rest = &tokens[..];
    let mut all = Vec::new();
    while !rest.is_empty() {
        let (piece, length) = first_piece(rest, is_left);
        all.push(piece);
        rest = &rest[length..];
    }
    all
}

/// The piece that some tokens start with, and how many it takes.
fn first_piece(tokens: &[TokenTree], is_left: bool) -> (Piece, usize) {
    match tokens {
        [dollar, TokenTree::Ident(name), _, TokenTree::Ident(kind), ..]
            if is_left && is_dollar(dollar) =>
        {
            (Piece::Variable(name.clone(), Some(kind.clone())), 4)
        }
        [dollar, TokenTree::Ident(name), ..] if is_dollar(dollar) => match name == "crate" {
            true => (Piece::Token(name.clone().into()), 2),
            false => (Piece::Variable(name.clone(), None), 2),
        },
        [dollar, TokenTree::Group(group), after @ ..] if is_dollar(dollar) => {
            let is_operator = is_punct(after.first(), "*+?") && matching::token_length(after) == 1;
            let length = if is_operator { 0 } else { matching::token_length(after) };
            let operator = match after.get(length) {
                Some(TokenTree::Punct(operator)) => operator.as_char(),
                _ => return (Piece::Token(dollar.clone()), 1),
            };
            let inner = pieces(group.stream(), is_left);
            (Piece::Repetition(inner, after[..length].to_vec(), operator), length + 3)
        }
        [TokenTree::Group(group), ..] if group.delimiter() != Delimiter::None => {
            (Piece::Group(group.delimiter(), pieces(group.stream(), is_left)), 1)
        }
        _ => (Piece::Token(tokens[0].clone()), 1),
    }
}

/// The names of the variables in some pieces, at any depth.
fn variables(pieces: &[Piece]) -> Vec<String> {
    let within = |piece: &Piece| match piece {
        Piece::Token(_) => Vec::new(),
        Piece::Variable(name, _) => vec![name.to_string()],
        Piece::Group(_, inner) | Piece::Repetition(inner, ..) => variables(inner),
    };
    pieces.iter().flat_map(within).collect()
}
