//! Operators, `From` and `PartialEq` are other crates' traits, which cannot take a hidden method.
//! Each has a parallel trait instead, and a bound on one brings a bound on the other.

use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{
    GenericArgument, Generics, Path, PathArguments, Token, TypeParamBound, WherePredicate,
    parse_quote,
};

/// Each binary operator's trait, and its symbol.
pub const OPERATORS: [(&str, &str); 10] = [
    ("Add", "+"),
    ("Sub", "-"),
    ("Mul", "*"),
    ("Div", "/"),
    ("Rem", "%"),
    ("BitAnd", "&"),
    ("BitOr", "|"),
    ("BitXor", "^"),
    ("Shl", "<<"),
    ("Shr", ">>"),
];

/// The parallel trait of the trait at `path`, if it has one.
pub fn parallel(path: &Path) -> Option<TokenStream> {
    let segment = path.segments.last()?;
    let (ident, name, rust) =
        (&segment.ident, segment.ident.to_string(), quote!(::typeshade::rust));
    let argument = type_argument(path);
    let is_operator =
        OPERATORS.iter().any(|operator| operator.0 == name.strip_suffix("Assign").unwrap_or(&name));
    Some(match &*name {
        _ if is_operator => quote!(#rust::Operator<#rust::op::#ident, #argument>),
        // The hole of `Index` leads to that of `IndexMut`.
        "IndexMut" => quote!(#rust::Operator<#rust::op::Index, #argument>),
        "Neg" | "Not" | "Index" | "From" => {
            quote!(#rust::Operator<#rust::op::#ident, #argument>)
        }
        "Into" => quote!(#rust::ConvertsInto<#argument>),
        "PartialEq" | "Eq" => quote!(#rust::Equals<#argument>),
        "PartialOrd" => quote!(#rust::Orders<#argument>),
        "Ord" => quote!(#rust::Sorts),
        // The CPU computes a default, which is then a constant.
        "Default" => quote!(::typeshade::GpuType),
        _ => return None,
    })
}

/// The `Rhs` of `Add<Rhs>`, and so on.
pub fn type_argument(path: &Path) -> Option<&GenericArgument> {
    let PathArguments::AngleBracketed(list) = &path.segments.last()?.arguments else { return None };
    list.args.iter().find(|argument| matches!(argument, GenericArgument::Type(_)))
}

/// Adds the parallel of each bound in a list.
pub fn add_parallels(bounds: &mut Punctuated<TypeParamBound, Token![+]>) {
    let traits = bounds.iter().filter_map(|bound| {
        if let TypeParamBound::Trait(bound) = bound { parallel(&bound.path) } else { None }
    });
    let added: Vec<TypeParamBound> = traits.map(|parallel| parse_quote!(#parallel)).collect();
    bounds.extend(added);
}

/// The same generics, with the parallel of each bound.
pub fn with_parallels(generics: &Generics) -> Generics {
    let mut generics = generics.clone();
    generics.type_params_mut().for_each(|param| add_parallels(&mut param.bounds));
    for predicate in generics.where_clause.iter_mut().flat_map(|clause| &mut clause.predicates) {
        if let WherePredicate::Type(predicate) = predicate {
            add_parallels(&mut predicate.bounds);
        }
    }
    generics
}

/// The names of the type and const parameters, as a turbofish takes them.
pub fn turbofish(generics: &Generics) -> TokenStream {
    let names = generics.params.iter().filter_map(|param| match param {
        syn::GenericParam::Type(syn::TypeParam { ident, .. })
        | syn::GenericParam::Const(syn::ConstParam { ident, .. }) => Some(ident),
        syn::GenericParam::Lifetime(_) => None,
    });
    quote!(::<#(#names),*>)
}
