//! A struct or an enum. No trait shows that a `Clone`, a `PartialEq` or an order was derived, so `#[shader]`
//! must see the `derive`. It adds one of its own beside each, which sees the fields after `#[cfg]`.

use super::quiet;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Data, DeriveInput, Error, Ident, Item, Path, Result, Token, Type, parse_quote,
};

/// The derived traits whose code a shader runs.
pub const SEEN: [&str; 4] = ["Clone", "PartialEq", "PartialOrd", "Ord"];

/// The names of the traits that some attributes derive.
pub fn names(attributes: &[Attribute]) -> Vec<Ident> {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let lists = lists
        .flat_map(|list| list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated));
    lists.flatten().filter_map(|path| Some(path.segments.last()?.ident.clone())).collect()
}

pub fn expand(item: &mut Item) -> Result<TokenStream> {
    let (Item::Struct(syn::ItemStruct { attrs, ident, .. })
    | Item::Enum(syn::ItemEnum { attrs, ident, .. })) = item
    else {
        return Ok(item.to_token_stream());
    };
    let derived = names(attrs);
    let has = |name: &str| derived.iter().any(|own| own == name);
    if !SEEN.into_iter().any(has) {
        let message =
            "on a type, `#[shader]` goes above a `derive` of `Clone`, `PartialEq` or `PartialOrd`";
        return Err(Error::new_spanned(ident, message));
    }
    let is = |path: &Path, name| path.segments.last().is_some_and(|last| last.ident == name);
    let clone = if has("Copy") { quote!(DerivedCopy) } else { quote!(DerivedClone) };
    for attribute in attrs.iter_mut().filter(|attribute| attribute.path().is_ident("derive")) {
        let paths = attribute.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)?;
        // By their whole paths, since another crate's macro may have the name.
        let paths = paths.iter().map(|path| match () {
            () if is(path, "Clone") => quote!(::core::clone::Clone, ::typeshade::rust::#clone),
            () if is(path, "PartialEq") => {
                quote!(::core::cmp::PartialEq, ::typeshade::rust::DerivedEq)
            }
            () if is(path, "PartialOrd") => {
                quote!(::core::cmp::PartialOrd, ::typeshade::rust::DerivedPartialOrd)
            }
            () if is(path, "Ord") => quote!(::core::cmp::Ord, ::typeshade::rust::DerivedOrd),
            () => quote!(#path),
        });
        *attribute = parse_quote!(#[derive(#(#paths),*)]);
    }
    Ok(item.to_token_stream())
}

pub fn derived_clone(input: DeriveInput, is_copy: bool) -> Result<TokenStream> {
    let rust = quote!(::typeshade::rust);
    let ident = &input.ident;
    let quiet = quiet();
    let (parameters, arguments, where_clause) = input.generics.split_for_impl();
    let mut cloned = input.generics.clone();
    cloned
        .type_params_mut()
        .for_each(|param| param.bounds.push(parse_quote!(::core::clone::Clone)));
    let (cloned_parameters, _, _) = cloned.split_for_impl();
    Ok(quote! {
        #quiet
        const _: () = {
            impl #parameters #rust::Operator<#rust::op::Clone> for #ident #arguments #where_clause {
                const HOLE: #rust::Hole = #rust::Hole::derived_clone(#is_copy);
            }

            // An inherent `clone`, of any instance of the type, would hide the derived one from the CPU.
            fn is_not_hidden #cloned_parameters (_: &#ident #arguments) #where_clause {
                #rust::twin::__same(#ident::clone, <#ident #arguments as ::core::clone::Clone>::clone);
            }
        };
    })
}

/// The type of each field, of each variant in order.
fn field_types(data: &Data) -> Vec<&Type> {
    let fields: Vec<_> = match data {
        Data::Struct(data) => data.fields.iter().collect(),
        Data::Enum(data) => data.variants.iter().flat_map(|variant| &variant.fields).collect(),
        Data::Union(_) => Vec::new(),
    };
    fields.into_iter().map(|field| &field.ty).collect()
}

pub fn derived_equality(mut input: DeriveInput) -> Result<TokenStream> {
    let fields = field_types(&input.data);
    let rust = quote!(::typeshade::rust);
    // `for` puts off the bound, which would otherwise be an error where nothing compares the type.
    let bounds = fields
        .iter()
        .map(|ty| -> syn::WherePredicate { parse_quote!(for<'any> #ty: #rust::Equals) });
    input.generics.make_where_clause().predicates.extend(bounds);
    let ident = &input.ident;
    let quiet = quiet();
    let (parameters, arguments, where_clause) = input.generics.split_for_impl();
    Ok(quote! {
        #quiet
        impl #parameters #rust::Operator<#rust::op::PartialEq> for #ident #arguments #where_clause {
            const HOLE: #rust::Hole = #rust::Hole::equal_parts::<Self>(&[#(<#fields as #rust::Equals>::HOLE),*]);
        }
    })
}

/// `name` is "PartialOrd" or "Ord".
pub fn derived_order(mut input: DeriveInput, name: &str) -> Result<TokenStream> {
    let rust = quote!(::typeshade::rust);
    let real = Ident::new(name, proc_macro2::Span::call_site());
    let real = quote!(::core::cmp::#real);
    let parallel = if name == "Ord" { quote!(#rust::Sorts) } else { quote!(#rust::Orders) };
    let fields = field_types(&input.data);
    let parts = quote!(#rust::Hole::ordered_parts::<Self>(&[#(<#fields as #parallel>::HOLE),*]));
    let hole = match &input.data {
        Data::Enum(data) if fields.is_empty() => {
            let names = data.variants.iter().map(|variant| &variant.ident);
            quote!(#rust::Hole::ordered_variants(&[#(Self::#names {} as i128),*]))
        }
        // A shader numbers the variants of such an enum in order, and Rust orders them by these.
        Data::Enum(data) => match data.variants.iter().find_map(|own| own.discriminant.as_ref()) {
            Some((_, number)) => {
                let message = "a shader cannot order an enum that has both fields and numbers";
                return Err(Error::new_spanned(number, message));
            }
            None => parts,
        },
        _ => parts,
    };
    let mut bounds = Vec::from_iter(fields.iter().map(|ty| quote!(#ty: #parallel)));
    bounds.push(quote!(Self: #real));
    bounds.extend((name == "Ord").then(|| quote!(Self: #rust::Orders)));
    let bounds =
        bounds.iter().map(|bound| -> syn::WherePredicate { parse_quote!(for<'any> #bound) });
    input.generics.make_where_clause().predicates.extend(bounds);
    let ident = &input.ident;
    let proof = super::standard::order_is_unhidden(name, &quote!(#ident), &real);
    let quiet = quiet();
    let (parameters, arguments, where_clause) = input.generics.split_for_impl();
    Ok(quote! {
        #quiet
        impl #parameters #parallel for #ident #arguments #where_clause {
            const HOLE: #rust::Hole = { #proof #hole };
        }
    })
}
