//! Attributes that change the CPU's code after `#[shader]` has read it.

use proc_macro2::{TokenStream, TokenTree};
use syn::{Attribute, Error, ImplItem, Item, Result, TraitItem};

/// rustc's own attributes and its tools', none of which changes what a body computes.
const INERT: &str = "allow cfg cfg_attr clippy cold deny deprecated diagnostic doc expect forbid inline \
    must_use no_mangle rustfmt track_caller unsafe warn automatically_derived coverage";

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
    let is_inert = |attribute: &&Attribute| {
        INERT.split(' ').any(|inert| attribute.path().segments[0].ident == inert)
    };
    attributes.into_iter().find(|attribute| !is_inert(attribute)).map_or(Ok(()), |attribute| {
        let message = "a shader cannot see what this attribute does; put it above `#[shader]`";
        Err(Error::new_spanned(attribute, message))
    })
}

/// A macro sees code before `#[cfg]` removes it, so the GPU would run what the CPU does not.
pub fn no_cfg(tokens: TokenStream, bodies: u32) -> Result<()> {
    let (mut after_pound, mut after_fn) = (false, false);
    for token in tokens {
        if let TokenTree::Group(group) = &token {
            let first = group.stream().into_iter().next().filter(|_| after_pound);
            let is =
                |attribute| matches!(&first, Some(TokenTree::Ident(name)) if name == attribute);
            if is("cfg") && bodies > 0 {
                let message = "a shader cannot have `#[cfg]` in its body; use `if cfg!(..)`";
                return Err(Error::new(group.span(), message));
            }
            if is("cfg_attr") && has_condition(group.stream()) {
                let message = "a shader cannot have `cfg` in `#[cfg_attr]`; write one `#[cfg]`";
                return Err(Error::new(group.span(), message));
            }
            let is_body =
                group.delimiter() == proc_macro2::Delimiter::Brace && std::mem::take(&mut after_fn);
            no_cfg(group.stream(), bodies + u32::from(is_body))?;
        }
        after_fn |= matches!(&token, TokenTree::Ident(name) if name == "fn");
        after_pound = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == '#');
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
