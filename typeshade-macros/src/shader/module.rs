//! A module, or the items in `shaders!`: each is for the GPU too, unless it is left to the CPU.

use super::attributes::{is_for_the_cpu, is_named, is_plain, of_item};
use super::{derives, expand_item, grouping, macros, type_name};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Ident, Item, ItemImpl, ItemMod, Result, Token, parse_quote};

/// The input of `shaders!`.
pub struct Items {
    /// The macros of the modules around, which can write their items inside `shaders!`.
    macros: Vec<Ident>,
    items: Vec<Item>,
}

impl Parse for Items {
    fn parse(input: ParseStream) -> Result<Self> {
        let parse = |input: ParseStream| {
            let mut macros = Vec::new();
            if input.peek(syn::token::Bracket) {
                let names;
                syn::bracketed!(names in input);
                macros.extend(names.parse_terminated(Ident::parse, Token![,])?);
            }
            let items = std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse()));
            Ok(Self { macros, items: items.collect::<Result<_>>()? })
        };
        syn::parse::Parser::parse2(parse, grouping::parenthesized(input.parse()?))
    }
}

impl Items {
    pub fn expand(self) -> Result<TokenStream> {
        Ok(items(self.items, self.macros))
    }
}

pub fn expand(module: &mut ItemMod, macros: Vec<Ident>) -> TokenStream {
    if let Some((_, content)) = &mut module.content {
        *content = vec![Item::Verbatim(items(std::mem::take(content), macros))];
    }
    module.to_token_stream()
}

fn items(mut all: Vec<Item>, mut macros: Vec<Ident>) -> TokenStream {
    let left_out = Vec::from_iter(all.iter_mut().filter_map(name_if_left_out));
    for item in &all {
        if let Item::Fn(function) = item
            && !function.attrs.iter().any(is_for_the_cpu)
        {
            crate::body::add_shader_function(&function.sig.ident);
        }
    }
    let each = all.into_iter().map(|mut item| {
        if !is_wanted(&mut item, &left_out) {
            of_item(&mut item).into_iter().for_each(|own| own.retain(|own| !is_named(own, "cpu")));
            return item.into_token_stream();
        }
        match &mut item {
            Item::Mod(module) => return expand(module, macros.clone()),
            Item::Macro(call) if call.ident.is_none() => {
                if macros.iter().any(|name| call.mac.path.is_ident(name)) {
                    macros::ask_for_items(call, &quote!(#(#macros),*));
                }
                return item.into_token_stream();
            }
            Item::Macro(definition) => macros.extend(definition.ident.clone()),
            _ => {}
        }
        // Expanded here and now, an item is parsed only once.
        match of_item(&mut item).is_some_and(|attributes| attributes.iter().all(is_plain)) {
            true if takes_the_attribute(&item) => expand_item(quote!(), item, false),
            _ => with_attribute(item),
        }
    });
    each.collect()
}

/// The name of a type or a trait that has `#[cpu]`. Its `impl`s go with it.
fn name_if_left_out(item: &mut Item) -> Option<Ident> {
    let is_left_out = of_item(item)?.iter().any(is_for_the_cpu);
    match item {
        Item::Struct(syn::ItemStruct { ident, .. })
        | Item::Enum(syn::ItemEnum { ident, .. })
        | Item::Trait(syn::ItemTrait { ident, .. }) => is_left_out.then(|| ident.clone()),
        _ => None,
    }
}

fn is_wanted(item: &mut Item, left_out: &[Ident]) -> bool {
    let is_left_out = |name: Option<&Ident>| name.is_some_and(|name| left_out.contains(name));
    match &*item {
        Item::Impl(block) if is_left_out(type_name(&block.self_ty)) => false,
        Item::Impl(block) if is_left_out(trait_name(block)) => false,
        Item::Fn(function) if function.sig.ident == "main" => false,
        _ => !of_item(item).is_some_and(|attributes| attributes.iter().any(is_for_the_cpu)),
    }
}

fn trait_name(block: &ItemImpl) -> Option<&Ident> {
    Some(&block.trait_.as_ref()?.1.segments.last()?.ident)
}

fn takes_the_attribute(item: &Item) -> bool {
    match item {
        Item::Macro(definition) => definition.ident.is_some(),
        _ => matches!(item, Item::Fn(_) | Item::Impl(_) | Item::Trait(_)),
    }
}

/// An item with the attributes that it needs for the GPU, unless its author has decided.
pub fn with_attribute(mut item: Item) -> TokenStream {
    let is_type = matches!(&item, Item::Struct(_))
        || matches!(&item, Item::Enum(data) if !data.variants.is_empty());
    let takes_it = takes_the_attribute(&item);
    let Some(attributes) = of_item(&mut item) else { return item.into_token_stream() };
    let is_marked = attributes.iter().any(|own| is_named(own, "shader") || is_named(own, "kernel"));
    let derived = derives::names(attributes);
    let has = |names: &[&str]| derived.iter().any(|own| names.iter().any(|name| own == name));
    if attributes.iter().any(is_for_the_cpu) {
        return item.into_token_stream();
    }
    if is_type && !has(&["GpuType", "BindGroup"]) {
        // Ahead of the attributes of other derives' own, which must follow theirs.
        attributes.insert(0, parse_quote!(#[derive(::typeshade::GpuType)]));
        attributes.push(parse_quote!(#[if_its_fields_are]));
    }
    if is_type && !is_marked && has(&derives::SEEN) {
        attributes.insert(0, parse_quote!(#[::typeshade::shader]));
    }
    if takes_it && !is_marked {
        attributes.push(parse_quote!(#[::typeshade::shader]));
    }
    item.into_token_stream()
}
