//! `module!`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::{Error, Expr, Ident, Path, Result, Token, bracketed};

#[derive(Default)]
pub struct Module {
    entries: Vec<Path>,
    enables: Vec<Path>,
    targets: Vec<Path>,
    views: Option<Expr>,
}

impl Parse for Module {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut module = Self::default();
        while !input.is_empty() {
            let (key, _): (Ident, Token![:]) = (input.parse()?, input.parse()?);
            let list = match key.to_string().as_str() {
                "entries" => Some(&mut module.entries),
                "enables" => Some(&mut module.enables),
                "targets" => Some(&mut module.targets),
                "views" => None,
                _ => {
                    return Err(Error::new_spanned(
                        key,
                        "expected `entries`, `enables`, `targets` or `views`",
                    ));
                }
            };
            if let Some(list) = list {
                let paths;
                bracketed!(paths in input);
                list.extend(paths.parse_terminated(Path::parse, Token![,])?);
            } else {
                module.views = Some(input.parse()?);
            }
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        if module.entries.is_empty() {
            return Err(input.error("a module needs `entries: [...]`"));
        }
        Ok(module)
    }
}

pub fn expand(Module { entries, enables, targets, views }: Module) -> Result<TokenStream> {
    let rust = quote!(::typeshade::rust);
    // Naming the functions themselves keeps them from being dead code.
    let used = quote!(let _ = (#(#entries,)*););
    let entries: Vec<_> = entries.into_iter().map(entry).collect();
    // Items, not inline blocks, because `cargo check` evaluates only items.
    let declared: Vec<_> = (enables.iter().filter_map(|path| Some(&path.segments.last()?.ident)))
        .map(|id| quote_spanned!(id.span()=> {
            const DECLARED: ::typeshade::Enable = ::typeshade::rust::declarable(::typeshade::Capability::#id);
            DECLARED
        }))
        .chain(views.as_ref().map(|_| quote!(::typeshade::Enable::Multiview)))
        .collect();
    let gates = targets.iter().map(|target| {
        quote_spanned! {target.span()=>
            const _: () = #rust::gate(<#target as ::typeshade::Target>::PROFILE, __ENABLES, &[#(#entries),*]);
        }
    });
    let views = views.map_or(
        quote!(::core::option::Option::None),
        |views| quote!(::core::option::Option::Some(#views)),
    );
    Ok(quote!({
        const __ENABLES: &[::typeshade::Enable] = &[#(#declared),*];
        #(#gates)*
        #used
        #rust::module(__ENABLES, #views, &[#(#entries),*])
    }))
}

fn entry(mut path: Path) -> TokenStream {
    let generics = crate::body::take_generics(&mut path);
    quote_spanned!(path.span()=> <#path>::entry_point #generics ())
}
