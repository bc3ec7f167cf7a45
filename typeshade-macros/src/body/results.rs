//! The type of a function's result, as its twin and its companion can have it.

use super::*;
use syn::{Generics, PathArguments, ReturnType, TypeParamBound, parse_quote};

fn has_impl(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_impl(group.stream()),
        TokenTree::Ident(name) => name == "impl",
        _ => false,
    })
}

/// Whether no other signature can repeat it.
pub fn is_opaque(result: &ReturnType) -> bool {
    let ReturnType::Type(_, ty) = result else { return false };
    matches!(**ty, Type::Never(_)) || has_impl(ty.to_token_stream())
}

/// Whether it is `!`, a `&mut` or a slice, or a tuple with one. The lowering finds the others.
pub(super) fn is_no_value(result: &ReturnType) -> bool {
    fn holds_none(ty: &Type) -> bool {
        match ty {
            Type::Never(_) => true,
            Type::Tuple(tuple) => tuple.elems.iter().any(holds_none),
            _ => passing(ty) == "mut" || matches!(crate::resource::pointee(ty).0, Type::Slice(_)),
        }
    }
    matches!(result, ReturnType::Type(_, ty) if holds_none(ty))
}

/// The result of the twin's closure, and its body. A closure cannot return an `impl Trait`, so that
/// body goes through a function with the same bounds, which steer inference alike.
pub(super) fn typed(
    result: &ReturnType,
    generics: &Generics,
    body: TokenStream,
) -> Result<(TokenStream, TokenStream)> {
    let opaque = match result {
        ReturnType::Type(_, ty) if is_opaque(result) => match &**ty {
            Type::Never(_) => return Ok((quote!(), body)),
            Type::ImplTrait(opaque) if !has_impl(opaque.bounds.to_token_stream()) => opaque,
            _ => return refuse(ty, "an `impl Trait` inside a result's type", "name the type"),
        },
        _ => return Ok((quote!(#result), body)),
    };
    let bounds = opaque.bounds.iter().filter_map(|bound| match bound {
        TypeParamBound::Trait(bound) => match bound.path.segments.last()?.arguments {
            PathArguments::Parenthesized(_) => Some(quote!(#bound)),
            _ => Some(with_named_lifetimes(quote!(#bound))),
        },
        _ => None,
    });
    let names = generics.params.iter().filter_map(|param| match param {
        syn::GenericParam::Type(syn::TypeParam { ident, .. })
        | syn::GenericParam::Const(syn::ConstParam { ident, .. }) => Some(ident),
        syn::GenericParam::Lifetime(_) => None,
    });
    let mut own = generics.clone();
    own.params.insert(0, parse_quote!('__elided));
    own.params.push(parse_quote!(__Result: #(#bounds)+*));
    let (parameters, _, where_clause) = own.split_for_impl();
    let body = quote! {
        fn __returned #parameters (result: __Result) -> __Result #where_clause { result }
        __returned::<#(#names,)* _>(#body)
    };
    Ok((quote!(), body))
}

/// A bound can elide no lifetime.
fn with_named_lifetimes(bound: TokenStream) -> TokenStream {
    let tokens = Vec::from_iter(bound);
    let is = |at: usize, symbol: char| matches!(tokens.get(at), Some(TokenTree::Punct(punct)) if punct.as_char() == symbol);
    let each = tokens.iter().enumerate().map(|(at, token)| match token {
        TokenTree::Group(group) => {
            delimited(group.delimiter(), group.span(), with_named_lifetimes(group.stream()))
        }
        TokenTree::Ident(name) if name == "_" && is(at.wrapping_sub(1), '\'') => quote!(__elided),
        _ if is(at, '&') && !is(at + 1, '\'') => quote!(&'__elided),
        _ => quote!(#token),
    });
    each.collect()
}
