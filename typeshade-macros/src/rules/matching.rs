//! Matches a call against the left side of a rule.

use super::*;
use proc_macro2::Spacing;
use syn::parse::{Parse, ParseStream, Parser};

/// The operators that are one token to rustc, and several to a procedural macro.
const JOINED: &str =
    "<<= >>= ... ..= :: -> <- => == != <= >= && || += -= *= /= %= ^= &= |= << >> ..";

/// How many of these make up rustc's first token.
pub(super) fn token_length(tokens: &[TokenTree]) -> usize {
    let mut symbols = String::new();
    for token in tokens.iter().take(3) {
        let TokenTree::Punct(punct) = token else { break };
        symbols.push(punct.as_char());
        if punct.spacing() == Spacing::Alone {
            break;
        }
    }
    let joined = JOINED.split(' ').find(|joined| symbols.starts_with(joined));
    let is_lifetime = symbols.starts_with('\'');
    joined.map_or(1 + usize::from(is_lifetime), str::len).min(tokens.len())
}

pub(super) fn matched(pieces: &[Piece], input: &[TokenTree]) -> Option<Captures> {
    let whole = prefixes(pieces, input).into_iter().find(|(_, rest)| rest.is_empty());
    whole.map(|(captures, _)| captures)
}

/// Each way in which the input can start with some pieces, and what it leaves.
fn prefixes<'t>(pieces: &[Piece], input: &'t [TokenTree]) -> Vec<(Captures, &'t [TokenTree])> {
    let mut ways = vec![(Captures::new(), input)];
    for piece in pieces {
        let onward = |(before, rest): (Captures, &'t [TokenTree])| {
            let ways = prefixes_of(piece, rest).into_iter();
            ways.map(move |(captures, rest)| ([before.clone(), captures].concat(), rest))
        };
        ways = ways.into_iter().flat_map(onward).collect();
    }
    ways
}

fn prefixes_of<'t>(piece: &Piece, input: &'t [TokenTree]) -> Vec<(Captures, &'t [TokenTree])> {
    let only = match (piece, input) {
        (Piece::Repetition(inner, separator, operator), _) => {
            return repetitions(inner, separator, *operator, input);
        }
        (Piece::Token(token), _) => {
            after(std::slice::from_ref(token), input).map(|rest| (Captures::new(), rest))
        }
        (Piece::Group(delimiter, inner), [TokenTree::Group(group), rest @ ..])
            if group.delimiter() == *delimiter =>
        {
            matched(inner, &Vec::from_iter(group.stream())).map(|captures| (captures, rest))
        }
        (Piece::Variable(name, Some(kind)), _) => fragment(&kind.to_string(), input)
            .map(|(tokens, rest)| (vec![(name.to_string(), Capture::One(tokens))], rest)),
        _ => None,
    };
    Vec::from_iter(only)
}

/// What follows some tokens, if the input starts with them.
fn after<'t>(tokens: &[TokenTree], input: &'t [TokenTree]) -> Option<&'t [TokenTree]> {
    let is_same = |pair: (&TokenTree, &TokenTree)| match pair {
        (TokenTree::Ident(a), TokenTree::Ident(b)) => unmarked(a) == unmarked(b),
        (_, TokenTree::Group(_)) => false,
        (a, b) => a.to_string() == b.to_string(),
    };
    let (start, rest) = input.split_at_checked(tokens.len())?;
    tokens.iter().zip(start).all(is_same).then_some(rest)
}

fn repetitions<'t>(
    pieces: &[Piece],
    separator: &[TokenTree],
    operator: char,
    input: &'t [TokenTree],
) -> Vec<(Captures, &'t [TokenTree])> {
    let names = variables(pieces);
    let gathered = |rounds: &[Captures]| {
        let column = |at: usize| rounds.iter().map(|round| round[at].1.clone()).collect();
        let each = names.iter().enumerate();
        each.map(|(at, name)| (name.clone(), Capture::Repeated(column(at)))).collect()
    };
    let mut ways = Vec::new();
    let mut open = vec![(Vec::new(), input)];
    while let Some((rounds, rest)) = open.pop() {
        if operator != '+' || !rounds.is_empty() {
            ways.push((gathered(&rounds), rest));
        }
        let start = match operator {
            _ if rounds.is_empty() => Some(rest),
            '?' => None,
            _ => after(separator, rest),
        };
        for (round, left) in start.map(|start| prefixes(pieces, start)).unwrap_or_default() {
            if left.len() < rest.len() {
                open.push(([rounds.clone(), vec![round]].concat(), left));
            }
        }
    }
    ways
}

/// The fragment of a kind that the input starts with, and what it leaves.
fn fragment<'t>(kind: &str, input: &'t [TokenTree]) -> Option<(TokenStream, &'t [TokenTree])> {
    let length = match (kind, input) {
        ("tt", [_, ..]) => token_length(input),
        ("ident", [TokenTree::Ident(name), ..]) if name != "_" => 1,
        ("lifetime", _) if is_punct(input.first(), "'") => 2,
        ("literal", _) => parsed(input, syn::Lit::parse)?,
        ("expr" | "expr_2021", _) => parsed(input, syn::Expr::parse)?,
        ("ty", _) => parsed(input, syn::Type::parse)?,
        ("path", _) => parsed(input, syn::Path::parse)?,
        ("pat", _) => parsed(input, syn::Pat::parse_multi_with_leading_vert)?,
        ("pat_param", _) => parsed(input, syn::Pat::parse_single)?,
        ("block", _) => parsed(input, syn::Block::parse)?,
        ("item", _) => parsed(input, syn::Item::parse)?,
        ("meta", _) => parsed(input, syn::Meta::parse)?,
        ("vis", _) => parsed(input, syn::Visibility::parse)?,
        ("stmt", [_, ..]) => parsed(input, syn::Expr::parse)
            .or_else(|| input.iter().position(|token| is_punct(Some(token), ";")))
            .unwrap_or(input.len()),
        _ => return None,
    };
    // A parser may also stop inside a fragment.
    let (own, rest) = Some(input.split_at(length)).filter(|_| length > 0 || kind == "vis")?;
    let mut tokens = TokenStream::from_iter(own.iter().cloned());
    // As in rustc, these stay whole: an operator beside one, or another macro, cannot see into it.
    let is_whole = matches!(own, [TokenTree::Group(group)] if group.delimiter() == Delimiter::None);
    if matches!(kind, "expr" | "expr_2021" | "literal" | "ty" | "path") && !is_whole {
        let mut group = Group::new(Delimiter::None, tokens);
        group.set_span(own[0].span());
        tokens = TokenTree::from(group).into();
    }
    Some((tokens, rest))
}

/// How many tokens a parser takes, if it accepts them.
fn parsed<T>(input: &[TokenTree], parse: fn(ParseStream) -> Result<T>) -> Option<usize> {
    let left = |stream: ParseStream| {
        parse(stream)?;
        Ok(stream.parse::<TokenStream>()?.into_iter().count())
    };
    let left = left.parse2(input.iter().cloned().collect()).ok()?;
    input.len().checked_sub(left)
}
