//! `#[shader]`: the item as it is, for the CPU, and beside it the companions that carry each
//! function's definition to its callers.

mod attributes;
mod bounds;
mod definition;
mod derives;
mod entry;
mod function;
mod grouping;
mod impls;
mod kernel;
mod link;
mod macros;
mod module;
mod signature;
mod standard;
mod traits;

pub use bounds::OPERATORS;
pub use definition::OWN_SELF;
pub use derives::{derived_clone, derived_equality, derived_order};
pub use grouping::parenthesized;
pub use impls::type_name;
pub use link::Link;
pub use module::{Items, with_attribute};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Error, Item};

/// Keeps generated code from adding to, or changing, the author's warnings.
fn quiet() -> TokenStream {
    quote! {
        #[allow(unused, unreachable_patterns, irrefutable_let_patterns, non_camel_case_types, non_snake_case, non_local_definitions)]
        #[allow(non_shorthand_field_patterns, unused_qualifications, trivial_casts, trivial_numeric_casts)]
        #[allow(deprecated, unreachable_pub, missing_docs, missing_debug_implementations, private_interfaces, private_bounds)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
    }
}

pub fn expand(arguments: TokenStream, tokens: TokenStream, is_kernel: bool) -> TokenStream {
    let tokens = grouping::parenthesized(tokens);
    // The item is written out whatever goes wrong, so that an editor still understands it.
    syn::parse2(tokens.clone()).map_or(tokens, |item| expand_item(arguments, item, is_kernel))
}

fn expand_item(arguments: TokenStream, mut item: Item, is_kernel: bool) -> TokenStream {
    let tokens = item.to_token_stream();
    let is_seen = match item {
        Item::Mod(_) => Ok(()),
        _ => attributes::no_hidden_cfg(tokens.clone()).and(attributes::no_macro(&item)),
    };
    let checked = is_seen.and_then(|()| {
        match (is_kernel, arguments.is_empty(), matches!(item, Item::Fn(_))) {
            (true, _, false) => {
                Err(Error::new_spanned(&item, "`#[kernel]` goes on a free function"))
            }
            (true, false, _) => {
                Err(Error::new_spanned(&arguments, "`#[kernel]` takes no arguments"))
            }
            (false, false, false) => {
                Err(Error::new_spanned(&arguments, "only a free function can be an entry point"))
            }
            _ => Ok(()),
        }
    });
    let expanded = match &mut item {
        Item::Fn(function) => return function::expand(arguments, function, checked, is_kernel),
        Item::Impl(block) => checked.and_then(|()| impls::expand(block)),
        Item::Trait(definition) => checked.and_then(|()| traits::expand(definition)),
        Item::Struct(_) | Item::Enum(_) => checked.and_then(|()| derives::expand(&mut item)),
        Item::Mod(module) if module.content.is_some() => {
            checked.map(|()| module::expand(module, Vec::new()))
        }
        Item::Macro(definition) if definition.ident.is_some() => {
            checked.map(|()| macros::expand(definition))
        }
        _ => Err(Error::new_spanned(
            &item,
            "`#[shader]` goes on a module with a body, a function, an `impl` block, a trait, a `macro_rules!`, or a type's `derive`",
        )),
    };
    expanded.unwrap_or_else(|error| tokens.into_iter().chain(error.into_compile_error()).collect())
}
