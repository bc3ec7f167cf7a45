//! What a host must bind for an entry, as bounds that rustc checks at each draw and dispatch.

use crate::gpu_type::member_name;
use crate::resource::{self, pointee};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, DeriveInput, Fields, GenericParam, Generics, Ident, Type, parse_quote};

/// The bounds on `__Bindings`, the type of a `bind!`.
#[derive(Default)]
pub struct Wants {
    /// A type for each name, which rustc's messages then show.
    names: Vec<Ident>,
    bounds: Vec<TokenStream>,
}

pub fn signature() -> TokenStream {
    quote!(::typeshade::host::signature)
}

impl Wants {
    /// Something must be bound to `name`. `wanted` is what it must give, where that can be written.
    pub fn add(&mut self, name: &str, wanted: Option<TokenStream>) {
        let signature = signature();
        let marker =
            syn::parse_str(name).unwrap_or_else(|_| Ident::new_raw(name, Span::call_site()));
        let has = quote!(#signature::Has<{ #signature::hash(#name) }, __names::#marker>);
        self.bounds.push(quote!(__Bindings: #has));
        self.bounds.extend(wanted.map(|wanted| {
            quote!(<__Bindings as #has>::Kind: #signature::Gives<#wanted, __names::#marker>)
        }));
        if !self.names.contains(&marker) {
            self.names.push(marker);
        }
    }

    /// All that a `#[derive(BindGroup)]` wants.
    pub fn add_group(&mut self, group: &Type) {
        let signature = signature();
        // As the result of such a function, the type may leave its lifetimes out.
        let named = quote!(<fn(&'static ()) -> #group as #signature::Function>::Result);
        self.bounds.push(quote!(#named: #signature::Accepts<__Bindings>));
    }

    /// Implements `Accepts` for a type with these generics.
    pub fn implement(self, ty: TokenStream, generics: &Generics) -> TokenStream {
        let Self { names, bounds } = self;
        let signature = signature();
        let mut generics = generics.clone();
        generics.params.push(parse_quote!(__Bindings));
        let (parameters, _, where_clause) = generics.split_for_impl();
        let own = where_clause.iter().flat_map(|clause| &clause.predicates);
        quote! {
            #[allow(non_camel_case_types)]
            mod __names { #(pub struct #names;)* }
            impl #parameters #signature::Accepts<__Bindings> for #ty where #(#own,)* #(#bounds,)* {}
        }
    }
}

/// What a resource with this attribute and this type must be given.
pub fn wanted(attribute: &Attribute, ty: &Type) -> TokenStream {
    let signature = signature();
    let (target, is_mut) = pointee(ty);
    let is = |kind| attribute.path().is_ident(kind);
    match () {
        () if is("uniform") => quote!(#signature::Uniform<#target>),
        () if is("storage") && is_mut => quote!(#signature::StorageMut<#target>),
        () if is("storage") => quote!(#signature::Storage<#target>),
        () => quote!(#signature::Handle<#target>),
    }
}

/// Whether a type has the same meaning outside of a function with these generics.
pub fn is_concrete(ty: &Type, generics: &Generics) -> bool {
    fn mentions(tokens: TokenStream, is_open: &impl Fn(&Ident) -> bool) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Ident(ident) => is_open(&ident),
            TokenTree::Group(group) => mentions(group.stream(), is_open),
            _ => false,
        })
    }
    let declares = |param: &GenericParam, ident: &Ident| match param {
        GenericParam::Type(param) => param.ident == *ident,
        GenericParam::Const(param) => param.ident == *ident,
        GenericParam::Lifetime(param) => param.lifetime.ident == *ident,
    };
    let is_open = |ident: &Ident| {
        ident == "impl" || generics.params.iter().any(|param| declares(param, ident))
    };
    !mentions(pointee(ty).0.to_token_stream(), &is_open)
}

/// The `Accepts` of a `#[derive(BindGroup)]`.
pub fn of_group(input: &DeriveInput, fields: &Fields) -> TokenStream {
    let mut wants = Wants::default();
    for (field, member) in fields.iter().zip(fields.members()) {
        let wanted = resource::kind(&field.attrs).map(|attribute| wanted(attribute, &field.ty));
        wants.add(&member_name(&member), wanted);
    }
    let name = &input.ident;
    let arguments = input.generics.split_for_impl().1;
    let accepts = wants.implement(quote!(#name #arguments), &input.generics);
    quote!(::typeshade::with_host! { const _: () = { #accepts }; })
}
