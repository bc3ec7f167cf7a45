//! The attributes that bind a parameter or a field to a resource.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, Meta, Result, Type};

pub const KINDS: [&str; 4] = ["uniform", "storage", "texture", "sampler"];

/// The values of an attribute's `key = value` arguments, in the order of `keys`.
pub fn arguments<const N: usize>(
    attribute: &Attribute,
    keys: [&str; N],
) -> Result<[Option<Expr>; N]> {
    let mut values = [const { None }; N];
    if !matches!(attribute.meta, Meta::Path(_)) {
        attribute.parse_nested_meta(|meta| {
            let at = keys.iter().position(|key| meta.path.is_ident(key));
            let at = at.ok_or_else(|| meta.error(format!("expected `{}`", keys.join("` or `"))))?;
            values[at] = Some(meta.value()?.parse()?);
            Ok(())
        })?;
    }
    Ok(values)
}

/// An expression of type `Option`.
pub fn optional(value: Option<Expr>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

/// The attribute that says which of [`KINDS`] something is.
pub fn kind(attributes: &[Attribute]) -> Option<&Attribute> {
    attributes.iter().find(|attribute| KINDS.iter().any(|kind| attribute.path().is_ident(kind)))
}

/// What a type refers to, or the type itself, and whether it is a `&mut`.
pub fn pointee(ty: &Type) -> (&Type, bool) {
    match ty {
        Type::Group(group) => pointee(&group.elem),
        Type::Reference(reference) => (&reference.elem, reference.mutability.is_some()),
        _ => (ty, false),
    }
}

/// An expression for the `Resource` that one of [`KINDS`] declares. A field of a bind group has no
/// group of its own.
pub fn declare(
    attribute: &Attribute,
    name: &str,
    ty: &Type,
    in_group: bool,
) -> Result<TokenStream> {
    let [group, binding] = match in_group {
        true => [None, arguments(attribute, ["binding"])?[0].take()],
        false => arguments(attribute, ["group", "binding"])?,
    };
    let group = group.map_or(quote!(0), |group| quote!(#group));
    let binding = optional(binding);
    let (target, is_mut) = pointee(ty);
    let is = |kind| attribute.path().is_ident(kind);
    if is_mut && (is("uniform") || is("sampler")) {
        return Err(Error::new_spanned(
            ty,
            "a shader cannot write this; take `&`, or use `#[storage]`",
        ));
    }
    let constructor = match () {
        () if is("uniform") => quote!(uniform),
        () if is("storage") && is_mut => quote!(storage_mut),
        () if is("storage") => quote!(storage),
        () => quote!(handle),
    };
    Ok(
        quote_spanned!(ty.span()=> ::typeshade::rust::Resource::#constructor::<#target>(#name, #group, #binding)),
    )
}
