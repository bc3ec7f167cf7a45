//! An `impl` of one of the standard library's traits with one method, which Rust calls unasked.

use super::bounds::type_argument;
use super::definition::{Definition, Owner};
use super::impls::{Subject, methods, no_macro_calls};
use super::quiet;
use super::traits::{Example, Lookup, unshadowed};
use crate::tokens::map_names;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Error, Ident, ImplItemFn, ItemImpl, Path, Result};

/// The method of an `impl` that a shader runs. It would not run the others, which have defaults.
fn required<'a>(block: &'a ItemImpl, name: &str) -> Result<Option<&'a ImplItemFn>> {
    let required = match name {
        "PartialEq" => "eq",
        "PartialOrd" => "partial_cmp",
        "Ord" => "cmp",
        "Clone" => "clone",
        "Iterator" => "next",
        _ => return Ok(methods(block).next()),
    };
    let is = |method: &ImplItemFn, name| method.sig.ident.unraw() == name;
    // A hint changes no result.
    if let Some(other) = methods(block).find(|own| !is(own, required) && !is(own, "size_hint")) {
        let message = "a shader would not call this; leave it to the trait's default";
        return Err(Error::new_spanned(&other.sig.ident, message));
    }
    Ok(methods(block).find(|own| is(own, required)))
}

pub fn expand(block: &ItemImpl, owner: &Owner, path: &Path) -> Result<TokenStream> {
    no_macro_calls(block)?;
    let name = &path.segments[path.segments.len() - 1].ident;
    let text = name.to_string();
    let Some(method) = required(block, &text)? else { return Ok(block.to_token_stream()) };
    if let Some(condition) = method.attrs.iter().find(|attribute| attribute.path().is_ident("cfg"))
    {
        return Err(Error::new_spanned(condition, "put this `#[cfg]` on the whole `impl`"));
    }
    let definition = Definition::new(&method.sig, Some(owner));
    let items = definition.items(&method.block, Some(owner), Vec::new());
    let rust = quote!(::typeshade::rust);
    let instance = &definition.instance;
    let argument = type_argument(path);
    let other = argument.map_or(quote!(Self), |argument| quote!(#argument));
    let call = quote!(#rust::Hole::call::<#instance>().between::<Self, #other>());

    // An inherent method of the name would hide this one from the CPU.
    let lookup = Subject::of(owner).path;
    let own = &method.sig.ident;
    let is_unhidden = quote!(let _ = || #rust::twin::__same(#lookup::#own, <Self as #path>::#own););
    let hole = match &*text {
        "Clone" => quote!({ #is_unhidden #call }),
        "Index" => quote!({
            use #rust::implicit::Lacks as _;
            #call.or_mutably(|| #rust::implicit::Probe::<Self, #rust::op::IndexMut, #argument>::HOLE)
        }),
        "Iterator" | "IntoIterator" => match nameable(owner) {
            Some(ty) => quote!(#call.hidden_by(#rust::iterator_methods_of!(#ty))),
            None if text == "Iterator" => {
                quote!({ #is_unhidden #call.hidden_by(|method, _| method != "next") })
            }
            None => quote!(#call.hidden_by(|_, _| true)),
        },
        "PartialOrd" | "Ord" if argument.is_none() => {
            let proof = order_is_unhidden(&text, &lookup, &quote!(#path));
            quote!({ #proof #call })
        }
        _ => call,
    };
    let parallel = match &*text {
        "PartialOrd" => quote!(Orders<#argument>),
        "Ord" => quote!(Sorts),
        _ => quote!(Operator<#rust::op::#name, #argument>),
    };
    let (parameters, _, where_clause) = owner.generics.split_for_impl();
    let ty = &block.self_ty;
    let quiet = quiet();
    Ok(quote! {
        #block
        #quiet
        const _: () = {
            #items
            impl #parameters #rust::#parallel for #ty #where_clause {
                const HOLE: #rust::Hole = #hole;
            }
        };
    })
}

/// The type of an `impl`, without any `&`, as an item with no generics can name it.
fn nameable(owner: &Owner) -> Option<TokenStream> {
    let generics = &owner.generics;
    let is_lifetime = |name: &Ident| generics.lifetimes().any(|own| own.lifetime.ident == *name);
    let ty = crate::resource::pointee(&owner.self_type).0.to_token_stream();
    (generics.params.len() == generics.lifetimes().count()).then(|| {
        map_names(ty, &|name| match name == "_" || is_lifetime(&name) {
            true => Ident::new("static", name.span()).into(),
            false => name.into(),
        })
    })
}

/// A statement that fails to compile if a plain method of `Self` hides one of `PartialOrd` or `Ord`.
pub(super) fn order_is_unhidden(name: &str, path: &TokenStream, real: &TokenStream) -> TokenStream {
    let (methods, companions): (&[_], _) = match name {
        "Ord" => (&["cmp", "min", "max", "clamp"], quote!(::typeshade::rust::library::TotalOrders)),
        _ => (&["partial_cmp"], quote!(::typeshade::rust::library::PartialOrders)),
    };
    let lookup = Lookup { ty: quote!(Self), path: path.clone(), example: Example::default() };
    let checks = methods.iter().map(|method| {
        unshadowed(&Ident::new(method, Span::call_site()), &lookup, [real, &companions])
    });
    quote!(let _ = || { use #companions as _; #(#checks)* };)
}
