//! A free function. Its companion is a type of the same name, so that one `use` brings both.

use super::definition::Definition;
use super::entry::Entry;
use super::quiet;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{FnArg, ItemFn, Result};

pub fn expand(
    arguments: TokenStream,
    function: &mut ItemFn,
    checked: Result<()>,
    is_kernel: bool,
) -> TokenStream {
    // The parameters of an entry or a kernel are its bindings, which its author cannot group.
    if is_kernel || !arguments.is_empty() {
        function.attrs.push(syn::parse_quote!(#[allow(clippy::too_many_arguments)]));
    }
    let companion = checked.and_then(|()| companion(arguments, function, is_kernel));
    for input in &mut function.sig.inputs {
        if let FnArg::Typed(typed) = input {
            typed.attrs.retain(|attribute| !super::entry::is_ours(attribute));
        }
    }
    let (ItemFn { vis, sig, .. }, quiet) = (&*function, quiet());
    let name = &sig.ident;
    let about = format!("Launches [`{name}()`].");
    let docs = if is_kernel { quote!(#[doc = #about]) } else { quote!(#[doc(hidden)]) };
    match companion {
        Ok(companion) => quote! {
            #function
            #docs #quiet #vis enum #name {}
            #quiet const _: () = { #companion };
        },
        // With an alias that is itself an error, callers and `module!` add no errors of their own.
        Err(error) => {
            let error = error.into_compile_error();
            quote!(#function #[doc(hidden)] #quiet #vis type #name = (fn() -> [(); { #error }],);)
        }
    }
}

fn companion(arguments: TokenStream, function: &ItemFn, is_kernel: bool) -> Result<TokenStream> {
    let (name, definition) = (&function.sig.ident, Definition::new(&function.sig, None));
    let (mentions, entry) = match Entry::parse(arguments, &function.sig)? {
        Some(entry) => entry.expand(function, &definition)?,
        None if crate::body::is_constructor(name) => {
            let message =
                "a shader would take a call of this for a constructor; name it in snake case";
            return Err(syn::Error::new(name.span(), message));
        }
        None => Default::default(),
    };
    let (items, Definition { signature, call, .. }) =
        (definition.items(&function.block, None, mentions), &definition);
    let launch =
        is_kernel.then(|| super::kernel::of_function(function, &definition)).transpose()?;
    Ok(quote! {
        #items
        #entry
        #launch
        impl #name {
            #[doc(hidden)]
            pub fn in_a_shader #signature { #call }
        }
    })
}
