//! Plumbing for token streams.

use proc_macro2::{Group, TokenStream, TokenTree};

/// The same tokens, with each that is no group changed, at any depth.
pub fn map_leaves(tokens: TokenStream, change: &impl Fn(TokenTree) -> TokenTree) -> TokenStream {
    let each = tokens.into_iter().map(|token| {
        let TokenTree::Group(group) = token else { return change(token) };
        let mut changed = Group::new(group.delimiter(), map_leaves(group.stream(), change));
        changed.set_span(group.span());
        changed.into()
    });
    each.collect()
}

/// The same tokens, with each name changed.
pub fn map_names(tokens: TokenStream, change: &impl Fn(syn::Ident) -> TokenTree) -> TokenStream {
    map_leaves(tokens, &|token| match token {
        TokenTree::Ident(name) => change(name),
        other => other,
    })
}
