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

/// A path that cannot be a variable, without the mark of a macro.
pub(super) fn plain_path(path: &Path) -> Path {
    path.get_ident().map_or_else(|| path.clone(), |name| crate::rules::unmarked(name).into())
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
    let (name, parent) = (
        crate::rules::unmarked(last(path)).unraw().to_string(),
        parent(path).map(Ident::to_string).unwrap_or_default(),
    );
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

/// A method's name as a const parameter. It is the FNV-1a hash.
pub fn name_hash(method: &Ident) -> u64 {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    method.unraw().to_string().bytes().fold(0xcbf2_9ce4_8422_2325, mix)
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

/// The most parameters that `Signature` is implemented for.
const MOST_PARAMETERS: usize = 16;

/// How a function is called, if it is not passed as a value.
#[derive(Clone, Copy)]
pub struct Called {
    pub arguments: usize,
    pub may_be_unsafe: bool,
}

/// The twin of a function's path, which ties the function and its companion to `slot`.
pub fn with_companion(
    function: &ExprPath,
    slot: &TokenStream,
    called: Option<Called>,
) -> TokenStream {
    let name = last(&function.path);
    let span = name.span();
    let tie = |function: TokenStream, companion: TokenStream, owner: TokenStream| {
        let owner = quote_spanned!(span=> __owner::<#owner>());
        match called {
            // Such a function has no `Signature`, and a closure that calls it has.
            Some(Called { arguments, may_be_unsafe })
                if may_be_unsafe || arguments > MOST_PARAMETERS =>
            {
                let names = (0..arguments).map(|at| format_ident!("__{at}", span = span));
                let names = quote_spanned!(span=> (#(#names,)*));
                quote_spanned!(span=> ({
                    let (__function, __companion) = (#function, #companion);
                    #slot.called(__function, __companion, #owner, |#names| __function #names, |#names| __companion #names)
                }))
            }
            _ => quote_spanned!(span=> #slot.item(#function, #companion, #owner)),
        }
    };
    let mut companion = function.clone();
    if is_associated(function) {
        let segments = &mut companion.path.segments;
        segments.last_mut().into_iter().for_each(|segment| segment.ident = companion_name(name));
        let twin = tie(quote!(#function), quote!(#companion), quote!(()));
        return match is_of_float_ext(name) {
            true => quote_spanned!(span=> ({ use __float_ext::by_path::*; #twin })),
            false => twin,
        };
    }
    let generics = take_generics(&mut companion.path);
    let path = &companion.path;
    if path.get_ident().is_some_and(super::source::has_shader_function) {
        return tie(quote!(#function), quote!(<#path>::in_a_shader #generics), quote!(#path));
    }
    // The import hides the alias only if the path names a type too, as a `#[shader]` function's does.
    let alias = quote_spanned!(span=> __Function);
    let companion = quote_spanned!(span=> <#alias>::in_a_shader #generics);
    let twin = tie(quote!(#alias #generics), companion, alias.clone());
    quote_spanned!(span=> ({ type #alias = __PlainFunction; { use #path as #alias; #twin } }))
}

/// Whether `f32` and `f64` have a function of this name from glam's `FloatExt`.
pub fn is_of_float_ext(name: &Ident) -> bool {
    name == "inverse_lerp" || float_ext_arguments(name).is_some()
}

/// How many arguments a method of `FloatExt` takes.
pub(super) fn float_ext_arguments(name: &Ident) -> Option<usize> {
    match name.to_string().as_str() {
        "fract_gl" | "saturate" => Some(0),
        "step" => Some(1),
        "lerp" | "lerp_monotonic" | "smoothstep" | "move_towards" => Some(2),
        "remap" => Some(4),
        _ => None,
    }
}
