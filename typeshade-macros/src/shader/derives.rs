//! A struct or an enum. No trait shows that a `Clone` or a `PartialEq` was derived, so `#[shader]`
//! must see the `derive`. It adds one of its own beside each, which sees the fields after `#[cfg]`.

use super::quiet;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Data, DeriveInput, Error, Item, Path, Result, Token, Type, parse_quote};

pub fn expand(item: &mut Item) -> Result<TokenStream> {
    let (Item::Struct(syn::ItemStruct { attrs, ident, .. })
    | Item::Enum(syn::ItemEnum { attrs, ident, .. })) = item
    else {
        return Ok(item.to_token_stream());
    };
    let mut lists = Vec::new();
    for attribute in attrs.iter_mut().filter(|attribute| attribute.path().is_ident("derive")) {
        let paths = attribute.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)?;
        lists.push((attribute, paths));
    }
    let is = |path: &Path, name| path.segments.last().is_some_and(|last| last.ident == name);
    let has = |name| lists.iter().flat_map(|(_, paths)| paths).any(|path| is(path, name));
    if !has("Clone") && !has("PartialEq") {
        let message = "on a type, `#[shader]` goes above a `derive` of `Clone` or `PartialEq`";
        return Err(Error::new_spanned(ident, message));
    }
    let clone = if has("Copy") { quote!(DerivedCopy) } else { quote!(DerivedClone) };
    for (attribute, paths) in lists {
        // By their whole paths, since another crate's macro may have the name.
        let paths = paths.iter().map(|path| match () {
            () if is(path, "Clone") => quote!(::core::clone::Clone, ::typeshade::rust::#clone),
            () if is(path, "PartialEq") => {
                quote!(::core::cmp::PartialEq, ::typeshade::rust::DerivedEq)
            }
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
            fn is_not_hidden #cloned_parameters () #where_clause {
                #rust::twin::__same(#ident::clone, <#ident #arguments as ::core::clone::Clone>::clone);
            }
        };
    })
}

pub fn derived_equality(mut input: DeriveInput) -> Result<TokenStream> {
    let fields: Vec<&Type> = match &input.data {
        Data::Struct(data) => data.fields.iter().map(|field| &field.ty).collect(),
        Data::Enum(data) => data
            .variants
            .iter()
            .flat_map(|variant| &variant.fields)
            .map(|field| &field.ty)
            .collect(),
        Data::Union(_) => return Ok(quote!()),
    };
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
