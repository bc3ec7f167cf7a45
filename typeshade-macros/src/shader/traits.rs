//! A trait: a hidden method beside each of its own.

use super::bounds::{add_parallels, with_parallels};
use super::definition::{Definition, Owner};
use super::quiet;
use crate::body::companion_name;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::hash::{DefaultHasher, Hash, Hasher};
use syn::{Ident, ItemTrait, Result, TraitItem, Visibility, parse_quote};

pub fn expand(definition: &mut ItemTrait) -> Result<TokenStream> {
    add_parallels(&mut definition.supertraits);
    definition.generics = with_parallels(&definition.generics);
    let (name, mut generics, quiet) = (&definition.ident, definition.generics.clone(), quiet());
    let arguments = definition.generics.split_for_impl().1;
    generics.params.push(parse_quote!(__Self: #name #arguments));
    let owner = Owner {
        generics,
        self_type: parse_quote!(__Self),
        associated: None,
        prefix: String::new(),
        library_type: None,
    };

    let (mut companions, mut checks) = (Vec::new(), Vec::new());
    for item in &mut definition.items {
        if let TraitItem::Type(associated) = item {
            add_parallels(&mut associated.bounds);
        }
        let TraitItem::Fn(method) = item else { continue };
        let definition = Definition::new(&method.sig, Some(&owner))?;
        let (Definition { signature, call, .. }, companion) =
            (&definition, companion_name(&method.sig.ident));
        let items = method
            .default
            .as_ref()
            .map(|block| definition.items(block, Some(&owner), Vec::new()))
            .transpose()?;
        let body = items.map_or(quote!(;), |items| quote!({ #items #call }));
        let conditions: Vec<_> =
            method.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg")).collect();
        companions
            .push(quote!(#(#conditions)* #[doc(hidden)] #quiet fn #companion #signature #body));
        if method.default.is_some() && conditions.is_empty() && !definition.has_own_generics {
            checks.push(unshadowed(
                &method.sig.ident,
                &quote!($type),
                &quote!($trait),
                &quote!(),
                None,
                false,
            ));
        }
    }
    if !definition.generics.params.is_empty() {
        checks.clear();
    }
    // Without this, a plain `impl` could override a default method for the CPU alone.
    companions.push(quote!(
        #[doc(hidden)]
        fn this_impl_needs_the_shader_attribute()
        where
            Self: ::core::marker::Sized;
    ));
    definition.items.extend(companions.into_iter().map(TraitItem::Verbatim));

    // An `impl` cannot see the default methods, so a macro of the trait's name checks them for it.
    let (name, mut place) = (&definition.ident, DefaultHasher::new());
    (name.span().unwrap().file(), format!("{:?}", name.span())).hash(&mut place);
    let (unique, vis) = (format_ident!("__typeshade_{name}_{:x}", place.finish()), &definition.vis);
    let export = matches!(vis, Visibility::Public(_)).then(|| quote!(#[macro_export]));
    Ok(quote! {
        #definition
        #[doc(hidden)] #quiet #export
        macro_rules! #unique { ($type:ty, $trait:path) => { #(#checks)* }; }
        #[doc(hidden)] #quiet
        #vis use #unique as #name;
    })
}

/// A statement that fails to compile if a plain inherent method hides a trait's: the CPU would call
/// the one, and the GPU the other. `arguments` let rustc infer what `generics` does not give.
pub fn unshadowed(
    method: &Ident,
    ty: &TokenStream,
    implemented: &TokenStream,
    generics: &TokenStream,
    arguments: Option<&[TokenStream]>,
    may_be_the_librarys: bool,
) -> TokenStream {
    let [own, hidden] = [method.clone(), companion_name(method)].map(|name| {
        let calls = arguments
            .map(|arguments| quote!((pair.0)(#(#arguments),*); (pair.1)(#(#arguments),*);));
        quote!({
            let pair = Pair(<#ty>::#name #generics, <#ty as #implemented>::#name #generics);
            #calls
            (&pair).sameness()
        })
    });
    let text = method.to_string();
    let library = may_be_the_librarys.then(|| {
        quote!(, ::typeshade::rust::shadowing::library::<#ty, { ::typeshade::rust::library::has(#text) }>())
    });
    let mut outcomes = proc_macro2::Group::new(
        proc_macro2::Delimiter::Parenthesis,
        quote!(#own, #hidden #library),
    );
    outcomes.set_span(method.span());
    quote!({ use ::typeshade::rust::shadowing::{Different as _, Pair, Same as _, resolves_alike}; resolves_alike(#outcomes); })
}
