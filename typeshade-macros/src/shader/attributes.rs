//! The attributes of the author's items: those that leave one to the CPU, and those that change the
//! CPU's code after `#[shader]` has read it.

use proc_macro2::{TokenStream, TokenTree};
use syn::{Attribute, Error, ImplItem, Item, Result, TraitItem};

/// rustc's own attributes and its tools', none of which changes what a body computes.
const INERT: &str = "allow cfg cfg_attr clippy cold deny deprecated diagnostic doc expect forbid inline \
    must_use no_mangle rustfmt track_caller unsafe warn automatically_derived coverage macro_export";

pub fn of_item(item: &mut Item) -> Option<&mut Vec<Attribute>> {
    match item {
        Item::Fn(syn::ItemFn { attrs, .. })
        | Item::Impl(syn::ItemImpl { attrs, .. })
        | Item::Trait(syn::ItemTrait { attrs, .. })
        | Item::Struct(syn::ItemStruct { attrs, .. })
        | Item::Enum(syn::ItemEnum { attrs, .. })
        | Item::Macro(syn::ItemMacro { attrs, .. })
        | Item::Mod(syn::ItemMod { attrs, .. }) => Some(attrs),
        _ => None,
    }
}

pub fn is_named(attribute: &Attribute, name: &str) -> bool {
    attribute.path().segments.last().is_some_and(|last| last.ident == name)
}

fn is_inert(attribute: &Attribute) -> bool {
    INERT.split(' ').any(|inert| attribute.path().segments[0].ident == inert)
        || is_named(attribute, "cpu")
}

/// Whether rustc keeps an item with this attribute, and as it is.
pub fn is_plain(attribute: &Attribute) -> bool {
    is_inert(attribute) && !is_named(attribute, "cfg") && !is_named(attribute, "cfg_attr")
}

/// Whether it is `#[cpu]`, or makes a test or code that only tests have.
pub fn is_for_the_cpu(attribute: &Attribute) -> bool {
    let is_for_tests = |list: &syn::MetaList| {
        let predicate = list.tokens.to_string().replace(' ', "");
        predicate == "test" || predicate.starts_with("all(test,")
    };
    ["cpu", "test", "bench"].iter().any(|name| is_named(attribute, name))
        || is_named(attribute, "cfg") && attribute.meta.require_list().is_ok_and(is_for_tests)
}

/// Another macro below `#[shader]` could rewrite a body, and only the CPU would run the result.
pub fn no_macro(item: &Item) -> Result<()> {
    let attributes: Vec<&Attribute> = match item {
        Item::Fn(function) => function.attrs.iter().collect(),
        Item::Impl(block) => {
            let of_methods = block.items.iter().flat_map(|item| match item {
                ImplItem::Fn(method) => &method.attrs[..],
                _ => &[],
            });
            block.attrs.iter().chain(of_methods).collect()
        }
        Item::Trait(definition) => {
            let of_methods = definition.items.iter().flat_map(|item| match item {
                TraitItem::Fn(method) => &method.attrs[..],
                _ => &[],
            });
            definition.attrs.iter().chain(of_methods).collect()
        }
        _ => Vec::new(),
    };
    attributes.into_iter().find(|attribute| !is_inert(attribute)).map_or(Ok(()), |attribute| {
        let message = "a shader cannot see what this attribute does; put it above `#[shader]`";
        Err(Error::new_spanned(attribute, message))
    })
}

/// The recorder sees a `cfg` only where it is written as such.
pub fn no_hidden_cfg(tokens: TokenStream) -> Result<()> {
    for token in tokens {
        let TokenTree::Group(group) = token else { continue };
        let first = group.stream().into_iter().next();
        if matches!(first, Some(TokenTree::Ident(name)) if name == "cfg_attr")
            && has_condition(group.stream())
        {
            let message = "a shader cannot have `cfg` in `#[cfg_attr]`; write one `#[cfg]`";
            return Err(Error::new(group.span(), message));
        }
        no_hidden_cfg(group.stream())?;
    }
    Ok(())
}

/// Whether the tokens of a `cfg_attr` give a `cfg`, at any depth of `cfg_attr`s.
fn has_condition(tokens: TokenStream) -> bool {
    let tokens = Vec::from_iter(tokens);
    tokens.windows(2).any(|pair| match pair {
        [TokenTree::Ident(name), TokenTree::Group(group)] if name == "cfg_attr" => {
            has_condition(group.stream())
        }
        [TokenTree::Ident(name), _] => name == "cfg",
        _ => false,
    })
}
