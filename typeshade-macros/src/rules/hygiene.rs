//! Keeps the variables of one expansion apart from all others.
//!
//! A procedural macro cannot make a new syntax context. So each name that may be a variable gets
//! the number of its expansion in its text, and loses that again if it is none.

use super::{Piece, is_punct};
use proc_macro2::{Delimiter, Ident, TokenStream};
use quote::format_ident;

/// The number of an expansion.
pub type Mark = usize;

const MARKED: &str = "__of_expansion_";

pub(super) fn marked(name: &Ident, mark: Mark) -> Ident {
    format_ident!("{name}{MARKED}{mark}", span = name.span())
}

pub fn mark_of(name: &Ident) -> Option<Mark> {
    name.to_string().split_once(MARKED)?.1.parse().ok()
}

pub fn unmarked(name: &Ident) -> Ident {
    let text = name.to_string();
    let Some((plain, _)) = text.split_once(MARKED) else { return name.clone() };
    // Only a raw name can have been a keyword.
    match syn::parse_str::<Ident>(plain) {
        Err(_) if plain != "static" => Ident::new_raw(plain, name.span()),
        _ => Ident::new(plain, name.span()),
    }
}

pub fn without_marks(tokens: TokenStream) -> TokenStream {
    crate::tokens::map_names(tokens, &|name| unmarked(&name).into())
}

/// Whether a name between these pieces can be a variable or a label.
pub(super) fn may_be_local(name: &Ident, before: &[Piece], after: &[Piece]) -> bool {
    let is = |piece: Option<&Piece>, symbol| matches!(piece, Some(Piece::Token(token)) if is_punct(Some(token), symbol));
    let mut before = before.iter().rev();
    let [last, second_last] = [before.next(), before.next()];
    let is_member = is(last, ".") && !is(second_last, ".");
    let is_in_path = (is(last, ":") && is(second_last, ":"))
        || (is(after.first(), ":") && is(after.get(1), ":"));
    let is_macro = is(after.first(), "!") && !is(after.get(1), "=");
    let text = name.to_string();
    let is_constructor = text.starts_with(char::is_uppercase)
        && matches!(after.first(), Some(Piece::Group(Delimiter::Parenthesis, _)));
    let is_keyword = syn::parse_str::<Ident>(&text).is_err();
    !(is_member || is_in_path || is_macro || is_constructor || is_keyword)
}
