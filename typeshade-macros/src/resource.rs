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
    let (group, binding) = match in_group {
        true => (Some(quote!(0)), arguments(attribute, ["binding"])?[0].take()),
        false => {
            let [group, binding] = arguments(attribute, ["group", "binding"])?;
            (group.map(|group| quote!(#group)), binding)
        }
    };
    let (Some(group), Some(binding)) = (group, binding) else {
        let example = if in_group { "(binding = 0)" } else { "(group = 0, binding = 0)" };
        return Err(Error::new_spanned(
            attribute,
            format!("say where it is bound, as in `{example}`"),
        ));
    };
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
