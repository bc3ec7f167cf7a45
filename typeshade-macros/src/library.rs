//! `library!`: shader versions of the methods that other crates define.
//!
//! rustc types each call by the real method, so these have no types of their own. One body serves
//! every width of vector, and tests hold it to the real method.

use crate::body::{Recorder, companion_name};
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Block, Generics, Ident, Receiver, Result, ReturnType, Token, braced, parenthesized,
};

/// `trait Name: Describe { fn method(self, other) { … } … }`, any number of times.
pub struct Library(Vec<Table>);

struct Table {
    docs: Vec<Attribute>,
    name: Ident,
    /// Whether a body can name `Self`.
    has_type: bool,
    methods: Vec<Method>,
}

struct Method {
    name: Ident,
    /// Only for a method that takes a turbofish, with `result` to infer it from.
    generics: Generics,
    receiver: Option<Receiver>,
    params: Punctuated<Ident, Token![,]>,
    result: ReturnType,
    /// With none, the lowering knows the method by its name.
    body: Option<Block>,
}

impl Parse for Library {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut tables = Vec::new();
        while !input.is_empty() {
            let (docs, _, name) =
                (Attribute::parse_outer(input)?, input.parse::<Token![trait]>()?, input.parse()?);
            let has_type = input
                .parse::<Option<Token![:]>>()?
                .map(|_| input.parse::<Ident>())
                .transpose()?
                .is_some();
            let content;
            braced!(content in input);
            let mut methods = if name == "Swizzles" { swizzles()? } else { Vec::new() };
            while !content.is_empty() {
                methods.push(content.parse()?);
            }
            tables.push(Table { docs, name, has_type, methods });
        }
        Ok(Self(tables))
    }
}

impl Parse for Method {
    fn parse(input: ParseStream) -> Result<Self> {
        let (_, name, generics) = (input.parse::<Token![fn]>()?, input.parse()?, input.parse()?);
        let inside;
        parenthesized!(inside in input);
        let receiver = (inside.peek(Token![self]) || inside.peek(Token![&]))
            .then(|| inside.parse())
            .transpose()?;
        inside.parse::<Option<Token![,]>>()?;
        let (params, result) = (Punctuated::parse_terminated(&inside)?, input.parse()?);
        let body =
            input.parse::<Option<Token![;]>>()?.is_none().then(|| input.parse()).transpose()?;
        Ok(Self { name, generics, receiver, params, result, body })
    }
}

/// `xy`, `zyx` and so on, and `with_xy` and so on, which are too many to list.
fn swizzles() -> Result<Vec<Method>> {
    let patterns =
        (2..=4).flat_map(|length| (0..4_usize.pow(length)).map(move |number| (length, number)));
    let patterns = patterns.map(|(length, number)| {
        (0..length).map(|at| ['x', 'y', 'z', 'w'][number >> (2 * at) & 3]).collect::<String>()
    });
    let methods = patterns.flat_map(|lanes| {
        let is_settable =
            lanes.len() < 4 && lanes.chars().all(|lane| lanes.matches(lane).count() == 1);
        is_settable
            .then(|| format!("fn with_{lanes}(self, lanes);"))
            .into_iter()
            .chain([format!("fn {lanes}(self);")])
    });
    methods.map(|method| syn::parse_str(&method)).collect()
}

pub fn expand(Library(tables): Library) -> Result<TokenStream> {
    tables.iter().map(table).collect()
}

fn table(Table { docs, name, has_type, methods }: &Table) -> Result<TokenStream> {
    let (marker, constant) = (quote::format_ident!("{name}Table"), name.to_string());
    let (supertrait, self_type) =
        if *has_type { (quote!(: Describe), quote!(Self)) } else { (quote!(), quote!(())) };
    let (mut companions, mut definitions) = (Vec::new(), Vec::new());
    for (index, Method { name, generics, receiver, params, result, body }) in
        methods.iter().enumerate()
    {
        let companion = companion_name(name);
        let result = match result {
            // The lowering gets the type of the result in place of `Self`.
            ReturnType::Type(_, ty) => quote!(Call<#ty, Method<#marker, #ty, #index>>),
            ReturnType::Default => quote!(AnyCall<Method<#marker, #self_type, #index>>),
        };
        let sized = receiver
            .as_ref()
            .is_none_or(|receiver| receiver.reference.is_none())
            .then(|| quote!(where Self: Sized));
        let inputs = receiver
            .iter()
            .map(|receiver| quote!(#receiver))
            .chain(params.iter().map(|_| quote!(_: impl Sized)));
        companions
            .push(quote!(fn #companion #generics (#(#inputs),*) -> #result #sized { never() }));

        let (syntax, holes) = body.as_ref().map_or(Ok(Default::default()), |body| {
            Recorder::library(receiver.as_ref(), params, body)
        })?;
        let name = name.to_string();
        definitions.push(quote!(Def { name: #name, file: "", syntax: #syntax, holes: &[#(#holes),*], constants: &[] }));
    }
    Ok(quote! {
        #(#docs)*
        #[allow(missing_docs)]
        pub trait #name #supertrait {
            #(#companions)*
        }

        #[doc(hidden)]
        pub struct #marker;

        impl Table for #marker {
            const NAME: &str = #constant;
            const METHODS: &[Def] = &[#(#definitions),*];
        }
    })
}
