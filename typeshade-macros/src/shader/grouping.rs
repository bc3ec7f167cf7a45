//! `macro_rules!` hands over each `$expr` in invisible brackets, which rustc ignores in what a
//! procedural macro returns. Left so, `$sum * 2` would mean something else on the CPU than on the GPU.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use syn::Expr;

/// Puts parentheses in place of the invisible brackets that matter.
pub fn parenthesized(tokens: TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let each = tokens.iter().enumerate().map(|(at, token)| {
        let TokenTree::Group(group) = token else { return token.clone() };
        let matters =
            group.delimiter() == Delimiter::None && needs_parentheses(group, tokens.get(at + 1));
        let delimiter = if matters { Delimiter::Parenthesis } else { group.delimiter() };
        let mut changed = Group::new(delimiter, parenthesized(group.stream()));
        // With the macro's own span, `unused_parens` keeps quiet.
        changed.set_span(if matters {
            Span::call_site().located_at(group.span())
        } else {
            group.span()
        });
        changed.into()
    });
    each.collect()
}

fn needs_parentheses(group: &Group, next: Option<&TokenTree>) -> bool {
    let is_continued =
        matches!(next, Some(TokenTree::Punct(punct)) if ".?+-*/%&|^".contains(punct.as_char()));
    let is_subscripted =
        matches!(next, Some(TokenTree::Group(next)) if next.delimiter() != Delimiter::Brace);
    match syn::parse2(group.stream()) {
        Ok(
            Expr::Binary(_)
            | Expr::Cast(_)
            | Expr::Assign(_)
            | Expr::Range(_)
            | Expr::Closure(_)
            | Expr::Struct(_),
        ) => true,
        Ok(Expr::Unary(_) | Expr::Reference(_)) => is_continued || is_subscripted,
        Ok(Expr::Block(_) | Expr::If(_) | Expr::Match(_) | Expr::Loop(_)) => is_continued,
        _ => false,
    }
}
