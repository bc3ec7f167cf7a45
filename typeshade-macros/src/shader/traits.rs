//! A trait: a hidden method beside each of its own.

use super::attributes::is_named;
use super::bounds::{add_parallels, with_parallels};
use super::definition::{Definition, Owner};
use super::quiet;
use crate::body::companion_name;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use std::hash::{DefaultHasher, Hash, Hasher};
use syn::{
    FnArg, Ident, ItemTrait, Result, Signature, TraitItem, Type, TypeParamBound, Visibility,
    WherePredicate, parse_quote,
};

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

    let may_hide = quote!(<__Self as #name #arguments>::this_impl_needs_the_shader_attribute);
    let mut companions = Vec::new();
    let mut checks = Vec::new();
    // The default methods that take `self`, and those of them that `checks` cannot cover.
    let mut defaults = Vec::new();
    let mut unchecked = Vec::new();
    for item in &mut definition.items {
        if let TraitItem::Type(associated) = item {
            add_parallels(&mut associated.bounds);
        }
        let TraitItem::Fn(method) = item else { continue };
        if let Some(cpu) = method.attrs.iter().find(|own| is_named(own, "cpu")) {
            let message =
                "`#[cpu]` cannot leave out one method of a trait; move it to a trait of its own";
            return Err(syn::Error::new_spanned(cpu, message));
        }
        let mut definition = Definition::new(&method.sig, Some(&owner));
        definition.may_hide = Some(may_hide.clone());
        let (Definition { signature, call, .. }, companion) =
            (&definition, companion_name(&method.sig.ident));
        let items =
            method.default.as_ref().map(|block| definition.items(block, Some(&owner), Vec::new()));
        let body = items.map_or(quote!(;), |items| quote!({ #items #call }));
        let conditions: Vec<_> =
            method.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg")).collect();
        companions
            .push(quote!(#(#conditions)* #[doc(hidden)] #quiet fn #companion #signature #body));
        // A call by a path has a proof of its own.
        if method.default.is_none() || method.sig.receiver().is_none() {
            continue;
        }
        defaults.push(method.sig.ident.clone());
        match example(&method.sig, name).filter(|_| conditions.is_empty()) {
            Some(example) => {
                let lookup = Lookup { ty: quote!($type), path: quote!($($path)*), example };
                checks.push(unshadowed(&method.sig.ident, &lookup, [&quote!($trait); 2]));
            }
            None => unchecked.push(method.sig.ident.clone()),
        }
    }
    // This is the `MayHide` of the default methods. As each `impl` must have it, a plain one cannot
    // override them for the CPU alone.
    companions.push(quote!(
        #[doc(hidden)]
        fn this_impl_needs_the_shader_attribute(_: &str, _: &str) -> bool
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
        macro_rules! #unique {
            (@impl { $($shared:tt)* } $plain:tt) => { $($shared)* };
            (@defaults $proof:ident $($type:ty)?) => { ::typeshade::rust::$proof!($($type)?; #(#defaults)*) };
            (@unchecked $proof:ident $($type:ty)?) => { ::typeshade::rust::$proof!($($type)?; #(#unchecked)*) };
            ($type:ty, $trait:path, $($path:tt)*) => { #(#checks)* };
        }
        #[doc(hidden)] #quiet
        #vis use #unique as #name;
    })
}

/// What lets rustc infer the generic arguments of a method.
#[derive(Default)]
pub struct Example {
    pub turbofish: TokenStream,
    /// Those of a call, if it has generics.
    pub arguments: Option<Vec<TokenStream>>,
}

/// An example for a default method, if the type of an `impl` meets the bounds of each of its generics.
fn example(signature: &Signature, own_trait: &Ident) -> Option<Example> {
    let is_met = |bound: &TypeParamBound| match bound {
        TypeParamBound::Trait(bound) => bound.path.is_ident(own_trait),
        _ => false,
    };
    let has_opaque = |ty: &Type| ty.to_token_stream().to_string().contains("impl ");
    let any = quote!(::typeshade::rust::twin::__any);
    let mut is_generic = false;
    let mut arguments = Vec::new();
    for input in &signature.inputs {
        arguments.push(match input {
            FnArg::Typed(typed) if has_opaque(&typed.ty) => {
                let Type::ImplTrait(opaque) = &*typed.ty else { return None };
                is_generic = true;
                opaque.bounds.iter().all(is_met).then(|| quote!(#any::<$type>()))?
            }
            _ => quote!(#any()),
        });
    }
    let generics = &signature.generics;
    let types =
        generics.type_params().map(|param| param.bounds.iter().all(is_met).then(|| quote!($type)));
    let types = types.collect::<Option<Vec<_>>>()?;
    let is_of_self =
        |predicate: &WherePredicate| predicate.to_token_stream().to_string() == "Self : Sized";
    let mut predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    (generics.const_params().next().is_none() && predicates.all(is_of_self)).then(|| Example {
        turbofish: quote!(::<#(#types),*>),
        arguments: is_generic.then_some(arguments),
    })
}

/// How to look a method up in the type of an `impl`.
pub struct Lookup {
    pub ty: TokenStream,
    /// What goes before `::method`. It leaves out the arguments of a generic type, so as to find an
    /// inherent method that only some of its instances have.
    pub path: TokenStream,
    pub example: Example,
}

/// A statement that fails to compile if a plain inherent method hides a trait's: the CPU would call
/// the one, and the GPU the other. It takes the trait of the method, and that of its companion.
pub fn unshadowed(
    method: &Ident,
    Lookup { ty, path, example: Example { turbofish, arguments } }: &Lookup,
    [real, companions]: [&TokenStream; 2],
) -> TokenStream {
    let pairs = [(method.clone(), real), (companion_name(method), companions)];
    let [own, hidden] = pairs.map(|(name, implemented)| {
        let calls = arguments
            .as_ref()
            .map(|arguments| quote!((pair.0)(#(#arguments),*); (pair.1)(#(#arguments),*);));
        quote!({
            let pair = Pair(#path::#name #turbofish, <#ty as #implemented>::#name #turbofish);
            ::typeshade::rust::infer_receiver!(pair.0, #ty, #path);
            #calls
            (&pair).sameness()
        })
    });
    let hash = crate::body::name_hash(method);
    let library = quote!(, Lookup::<#hash, #ty>::NEW.subject_in_a_shader());
    let mut outcomes = proc_macro2::Group::new(
        proc_macro2::Delimiter::Parenthesis,
        quote!(#own, #hidden #library),
    );
    outcomes.set_span(method.span());
    quote!({
        use ::typeshade::rust::library::lookup::{InLibrary as _, Lookup, NotInLibrary as _};
        use ::typeshade::rust::shadowing::{Different as _, Pair, Same as _, resolves_alike};
        resolves_alike(#outcomes);
    })
}
