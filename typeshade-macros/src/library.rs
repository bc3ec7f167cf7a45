//! `library!`: shader versions of the methods that other crates define.
//!
//! rustc types each call by the real method, so these have no types of their own. One body serves
//! every width of vector, and tests hold it to the real method.

use crate::body::{Recorder, companion_name, name_hash, receiver_type};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Block, Generics, Ident, Receiver, Result, ReturnType, Token, Type, braced,
    parenthesized,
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
    /// Marked `priv`: only the library calls it, so it has no companion.
    is_private: bool,
    /// From `#[of_a_trait]` on it or its table: the real method is a trait's, and not inherent.
    is_of_a_trait: bool,
    /// From `#[only(A, B)]`: the types of the table that have the real method, if some do not.
    only: Vec<Ident>,
    /// From `#[except(A, B)]`: those that do not.
    except: Vec<Ident>,
    name: Ident,
    /// Only for a method that takes a turbofish, with `result` to infer it from.
    generics: Generics,
    receiver: Option<Receiver>,
    params: Punctuated<Param, Token![,]>,
    result: ReturnType,
    /// After `as`: the `Context` that the lowering gets, in place of `Self`.
    described: Option<Type>,
    /// With none, the lowering knows the method by its name.
    body: Option<Block>,
}

/// A parameter, with a type only where the real method takes more than a shader can.
struct Param(Ident, Option<Type>);

impl Parse for Param {
    fn parse(input: ParseStream) -> Result<Self> {
        let name = input.parse()?;
        Ok(Self(name, input.parse::<Option<Token![:]>>()?.map(|_| input.parse()).transpose()?))
    }
}

/// Takes out the attributes with a name, and gives the types that they list.
fn take_types(attributes: &mut Vec<Attribute>, name: &str) -> Result<Vec<Ident>> {
    let mut types = Vec::new();
    for attribute in attributes.extract_if(.., |attribute| attribute.path().is_ident(name)) {
        types.extend(attribute.parse_args_with(Punctuated::<Ident, Token![,]>::parse_terminated)?);
    }
    Ok(types)
}

fn take_flag(attributes: &mut Vec<Attribute>, name: &str) -> bool {
    attributes.extract_if(.., |attribute| attribute.path().is_ident(name)).count() > 0
}

impl Parse for Library {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut tables = Vec::new();
        while !input.is_empty() {
            let mut docs = Attribute::parse_outer(input)?;
            let all = take_types(&mut docs, "of")?;
            let is_of_a_trait = take_flag(&mut docs, "of_a_trait");
            input.parse::<Token![trait]>()?;
            let name: Ident = input.parse()?;
            let has_type = input
                .parse::<Option<Token![:]>>()?
                .map(|_| input.parse::<Ident>())
                .transpose()?
                .is_some();
            let content;
            braced!(content in input);
            let width = name.to_string().strip_prefix("Lanes").and_then(|n| n.parse().ok());
            let mut methods = width.map_or(Ok(Vec::new()), swizzles)?;
            while !content.is_empty() {
                let mut method: Method = content.parse()?;
                method.is_of_a_trait |= is_of_a_trait;
                if !method.except.is_empty() {
                    method.only =
                        all.iter().filter(|ty| !method.except.contains(ty)).cloned().collect();
                }
                methods.push(method);
            }
            tables.push(Table { docs, name, has_type, methods });
        }
        Ok(Self(tables))
    }
}

impl Parse for Method {
    fn parse(input: ParseStream) -> Result<Self> {
        let mut attributes = Attribute::parse_outer(input)?;
        let only = take_types(&mut attributes, "only")?;
        let except = take_types(&mut attributes, "except")?;
        let is_private = input.parse::<Option<Token![priv]>>()?.is_some();
        input.parse::<Token![fn]>()?;
        let name = input.parse()?;
        let mut generics: Generics = input.parse()?;
        let inside;
        parenthesized!(inside in input);
        let receiver = (inside.peek(Token![self]) || inside.peek(Token![&]))
            .then(|| inside.parse())
            .transpose()?;
        inside.parse::<Option<Token![,]>>()?;
        let (params, result) = (Punctuated::parse_terminated(&inside)?, input.parse()?);
        let described = input.parse::<Option<Token![as]>>()?.map(|_| input.parse()).transpose()?;
        generics.where_clause = input.parse()?;
        let body =
            input.parse::<Option<Token![;]>>()?.is_none().then(|| input.parse()).transpose()?;
        Ok(Self {
            is_private,
            is_of_a_trait: take_flag(&mut attributes, "of_a_trait"),
            only,
            except,
            name,
            generics,
            receiver,
            params,
            result,
            described,
            body,
        })
    }
}

/// `xy`, `zyx` and so on, and `with_xy` and so on, for a vector of so many lanes.
fn swizzles(width: usize) -> Result<Vec<Method>> {
    let patterns =
        (2..=4).flat_map(|length| (0..width.pow(length)).map(move |number| (length, number)));
    let patterns = patterns.map(|(length, number)| {
        (0..length)
            .map(|at| ['x', 'y', 'z', 'w'][number / width.pow(at) % width])
            .collect::<String>()
    });
    let methods = patterns.flat_map(|lanes| {
        let is_settable =
            lanes.len() < width && lanes.chars().all(|lane| lanes.matches(lane).count() == 1);
        is_settable
            .then(|| format!("fn with_{lanes}(self, lanes);"))
            .into_iter()
            .chain([format!("fn {lanes}(self);")])
    });
    methods.map(|method| syn::parse_str(&format!("#[of_a_trait] {method}"))).collect()
}

pub fn expand(Library(tables): Library) -> Result<TokenStream> {
    let items = tables.iter().map(table).collect::<Result<TokenStream>>()?;
    let traits = tables.iter().flat_map(|table| {
        let own = table.public().filter_map(|(_, method)| table.trait_of(method));
        own.chain([table.name.clone()])
    });
    Ok(quote! {
        #items

        #[allow(unused_imports)]
        pub(crate) mod companions {
            #(pub use super::#traits as _;)*
        }
    })
}

impl Table {
    /// The methods that have companions, with their numbers.
    fn public(&self) -> impl Iterator<Item = (usize, &Method)> + Clone {
        let is_of_helpers = self.name.to_string().ends_with("Helpers");
        let methods = self.methods.iter().enumerate();
        methods.filter(move |(_, method)| !method.is_private && !is_of_helpers)
    }

    /// The trait that holds a method alone, as only some of the table's types have it.
    fn trait_of(&self, method: &Method) -> Option<Ident> {
        (!method.only.is_empty()).then(|| format_ident!("{}_{}", self.name, method.name))
    }
}

fn table(table: &Table) -> Result<TokenStream> {
    let Table { docs, name, has_type, methods, .. } = table;
    let marker = format_ident!("{name}Table");
    let check = format_ident!("check_{name}");
    let constant = name.to_string();
    let bound = if *has_type { quote!(Describe + ?Sized) } else { quote!(?Sized) };
    let self_type = if *has_type { quote!(Of) } else { quote!(()) };
    let companion = |(index, method): (usize, &Method)| {
        method.companion(
            |ty| quote!(Method<#marker, #ty, #index>),
            &self_type,
            name == "Slices" || name == "Searches",
        )
    };
    // A trait of companions, and what lets a twin find those ahead of the author's.
    let declare = |name: &Ident, methods: &[(usize, &Method)]| {
        let companions = methods.iter().copied().map(companion);
        let inherent = methods.iter().filter(|(_, method)| !method.is_of_a_trait);
        let hashes = Vec::from_iter(inherent.map(|(_, method)| name_hash(&method.name)));
        let alone = (!hashes.is_empty())
            .then(|| quote!(impl<T: #name + #bound> #name<T> for lookup::Alone<T> {}));
        quote! {
            #[allow(missing_docs, non_camel_case_types)]
            pub trait #name<Of: #bound = Self> { #(#companions)* }
            #alone
            #(impl<T: #name<Of> + ?Sized, Of: #bound> lookup::MethodOf<T, #marker, Of> for lookup::Name<#hashes> {})*
        }
    };

    let shared = table.public().filter(|(_, method)| method.only.is_empty());
    let companions = declare(name, &Vec::from_iter(shared.clone()));
    let real = shared.map(|(_, method)| method.real(&quote!($type)));
    let own_traits = table.public().filter_map(|(index, method)| {
        let own = table.trait_of(method)?;
        let companion = declare(&own, &[(index, method)]);
        let types = &method.only;
        let real = types.iter().map(|ty| method.real(&quote!(#ty)));
        Some(quote! {
            #companion
            #(impl #own for #types {})*
            #[cfg(test)]
            const _: fn() = || { #(#real)* };
        })
    });
    let public = table.public().map(|(_, method)| method.name.to_string());
    let definitions = methods.iter().map(Method::definition).collect::<Result<Vec<_>>>()?;
    Ok(quote! {
        #(#docs)*
        #companions

        #(#own_traits)*

        #[doc(hidden)]
        pub struct #marker;

        impl Table for #marker {
            const NAME: &str = #constant;
            const METHODS: &[Def] = &[#(#definitions),*];
            const PUBLIC: &[&str] = &[#(#public),*];
        }

        #[cfg(test)]
        #[allow(unused_macros)]
        macro_rules! #check {
            ($type:ty) => { #(#real)* };
        }
        #[cfg(test)]
        #[allow(unused_imports)]
        pub(super) use #check as #name;
    })
}

impl Method {
    fn companion(
        &self,
        callee: impl Fn(&TokenStream) -> TokenStream,
        self_type: &TokenStream,
        is_of_slices: bool,
    ) -> TokenStream {
        let Self { generics, receiver, params, result, .. } = self;
        let mut taken = receiver_type(receiver.as_ref(), quote!(Of), quote!(resolution));
        if is_of_slices {
            taken = quote!(resolution::OfSlice<#taken>);
        }
        let result = match result {
            // The lowering gets the type of the result in place of `Self`.
            ReturnType::Type(_, ty) => {
                let described = self.described.as_ref().unwrap_or(ty);
                let callee = callee(&quote!(#described));
                quote!(Call<#ty, #callee, #taken>)
            }
            ReturnType::Default => {
                let described = self.described.as_ref().map(|ty| quote!(#ty));
                let callee = callee(described.as_ref().unwrap_or(self_type));
                quote!(AnyCall<#callee, #taken>)
            }
        };
        let is_borrowed = receiver.as_ref().is_some_and(|receiver| receiver.reference.is_some());
        let sized = (!is_borrowed).then(|| quote!(Self: Sized,));
        let bounds = generics.where_clause.as_ref().map(|clause| &clause.predicates);
        let params = params.iter().map(|Param(_, ty)| match ty {
            Some(ty) => quote!(_: #ty),
            None => quote!(_: impl Sized),
        });
        let inputs = receiver.iter().map(|receiver| quote!(#receiver)).chain(params);
        let name = companion_name(&self.name);
        quote!(fn #name #generics (#(#inputs),*) -> #result where #sized #bounds { never() })
    }

    /// A statement that compiles only if `ty` has the real method, and it takes `self` alike.
    /// A companion with no real method would stand in for any plain method of its name.
    fn real(&self, ty: &TokenStream) -> TokenStream {
        let name = &self.name;
        let receiver = self.receiver.iter().map(|Receiver { reference, mutability, .. }| {
            let reference = reference.as_ref().map(|_| quote!(&'static));
            quote!(#reference #mutability #ty)
        });
        let inputs =
            receiver.chain(self.params.iter().map(|Param(name, _)| match name == "change" {
                true => quote!(fn(_) -> _),
                false => quote!(_),
            }));
        quote!(let _: unsafe fn(#(#inputs),*) -> _ = <#ty>::#name;)
    }

    fn definition(&self) -> Result<TokenStream> {
        let names = Vec::from_iter(self.params.iter().map(|Param(name, _)| name));
        let (syntax, holes) = self.body.as_ref().map_or(Ok(Default::default()), |body| {
            Recorder::library(self.receiver.as_ref(), &names, body)
        })?;
        let name = self.name.to_string();
        Ok(quote!(Def { name: #name, syntax: #syntax, holes: &[#(#holes),*], ..Def::NONE }))
    }
}
