//! A `macro_rules!`. It gets rules that only typeshade calls, ahead of its own.

use crate::rules::{DOLLAR, sides};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{ItemMacro, Path};

/// Starts a request. A macro with no `#[shader]` fails on it, and rustc's error then quotes it. It
/// stands twice, as the macro may take the first for an argument.
fn request(span: Span) -> TokenStream {
    let word = Ident::new("this_macro_needs_the_shader_attribute", span);
    quote!(#word #word)
}

/// A call that becomes one of `callback`, with the macro's rules after the `arguments`.
pub fn ask_for_rules(path: &Path, callback: TokenStream, arguments: TokenStream) -> TokenStream {
    let request = request(syn::spanned::Spanned::span(path));
    quote!(#path!(#request rules [#callback] #arguments))
}

/// A call that has the macro write its items inside `shaders!`, after `context`.
pub fn ask_for_items(call: &mut ItemMacro, context: &TokenStream) {
    let request = request(Span::call_site());
    let arguments = &call.mac.tokens;
    call.mac.tokens = quote!(#request items [::typeshade::shaders] [#context] #arguments);
}

pub fn expand(definition: &mut ItemMacro) -> TokenStream {
    let request = request(Span::call_site());
    let rules = &definition.mac.tokens;
    let quoted = quoted(rules.clone());
    let for_items = sides(rules.clone()).into_iter().map(|(left, right)| {
        let [left, right] = [left, right].map(|side| side.stream());
        quote! {
            (#request items [$($__shaders:tt)*] $__context:tt #left) => { $($__shaders)*! { $__context #right } };
        }
    });
    definition.mac.tokens = quote! {
        (#request rules [$($callback:tt)*] $($argument:tt)*) => { $($callback)*!($($argument)* (#quoted)) };
        #(#for_items)*
        #rules
    };
    definition.to_token_stream()
}

/// The rules, with no `$` for rustc to act on but that of `$crate`.
fn quoted(rules: TokenStream) -> TokenStream {
    let tokens = Vec::from_iter(rules);
    let each = tokens.iter().enumerate().map(|(at, token)| match (token, tokens.get(at + 1)) {
        (TokenTree::Group(group), _) => {
            let mut inner = proc_macro2::Group::new(group.delimiter(), quoted(group.stream()));
            inner.set_span(group.span());
            inner.into()
        }
        (_, Some(TokenTree::Ident(next))) if next == "crate" => token.clone(),
        (TokenTree::Punct(dollar), _) if dollar.as_char() == '$' => {
            Ident::new(DOLLAR, dollar.span()).into()
        }
        _ => token.clone(),
    });
    each.collect()
}
