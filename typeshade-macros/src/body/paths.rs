//! What a path names. Syntax cannot tell a module from a type, or a constant from a function, so
//! case decides, and the twin makes rustc prove the guess.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{ExprPath, Ident, Path, PathArguments};

const PRIMITIVES: [&str; 14] = [
    "bool", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64", "usize", "f16", "f32",
    "f64",
];

pub(super) fn is_capitalized(name: &Ident) -> bool {
    name.unraw().to_string().starts_with(char::is_uppercase)
}

/// Whether a call of this name is taken for a constructor's. `D_GGX(x)` is a function's.
pub fn is_constructor(name: &Ident) -> bool {
    is_capitalized(name) && !name.to_string().contains('_')
}

pub(super) fn last(path: &Path) -> &Ident {
    &path.segments[path.segments.len() - 1].ident
}

/// The segment before the last.
pub(super) fn parent(path: &Path) -> Option<&Ident> {
    path.segments.iter().nth_back(1).map(|segment| &segment.ident)
}

/// Whether a path names an item of a type or a trait, rather than of a module.
pub(super) fn is_associated(path: &ExprPath) -> bool {
    let is_type =
        |name: &Ident| is_capitalized(name) || PRIMITIVES.iter().any(|primitive| name == primitive);
    path.qself.is_some() || parent(&path.path).is_some_and(is_type)
}

/// Whether a name is that of one of glam's constructor functions, such as `vec3` or `quat`.
pub(super) fn is_glam_function(name: &str) -> bool {
    let stem = name.trim_end_matches('a').strip_suffix(['2', '3', '4']);
    let lanes = stem.and_then(|stem| stem.strip_suffix("vec"));
    matches!(name, "quat" | "dquat")
        || matches!(stem, Some("mat" | "dmat"))
        || matches!(
            lanes,
            Some("" | "b" | "d" | "i" | "u" | "i8" | "u8" | "i16" | "u16" | "i64" | "u64")
        )
}

/// Whether a name is that of a type whose methods are the library's.
pub fn is_library_type(name: &str) -> bool {
    PRIMITIVES.contains(&name) || is_glam_function(&name.to_lowercase())
}

/// What to call a constant in the shader's text. Nothing for those that read better as numbers.
pub(super) fn constant_name(path: &Path) -> String {
    let (name, parent) =
        (last(path).unraw().to_string(), parent(path).map(Ident::to_string).unwrap_or_default());
    let is_variant = name.contains(char::is_lowercase) || name.len() == 1;
    match () {
        () if is_library_type(&parent) => String::new(),
        () if is_variant && parent != "Self" && parent.starts_with(char::is_uppercase) => {
            format!("{parent}_{name}")
        }
        () => name,
    }
}

/// The hidden method that carries a method's definition to its callers.
pub fn companion_name(method: &Ident) -> Ident {
    format_ident!("{}_in_a_shader", method.unraw(), span = method.span())
}

/// Takes the generic arguments off the end of a path, as a turbofish.
pub fn take_generics(path: &mut Path) -> TokenStream {
    match path.segments.last_mut().map(|segment| std::mem::take(&mut segment.arguments)) {
        Some(PathArguments::AngleBracketed(arguments)) => {
            let arguments = arguments.args;
            quote!(::<#arguments>)
        }
        _ => quote!(),
    }
}

/// The twin of a function's path, which ties the function and its companion to `slot`.
pub fn with_companion(function: &ExprPath, slot: &TokenStream) -> TokenStream {
    let (mut companion, span) = (function.clone(), last(&function.path).span());
    if is_associated(function) {
        let segments = &mut companion.path.segments;
        segments
            .last_mut()
            .into_iter()
            .for_each(|segment| segment.ident = companion_name(&segment.ident));
        return quote_spanned!(span=> #slot.item(#function, #companion, __owner::<()>()));
    }
    let (generics, path) = (take_generics(&mut companion.path), &companion.path);
    // The import hides the alias only if the path names a type too, as a `#[shader]` function's does.
    quote_spanned!(span=> ({
        type __Function = __PlainFunction;
        {
            use #path as __Function;
            #slot.item(__Function #generics, <__Function>::in_a_shader #generics, __owner::<__Function>())
        }
    }))
}
