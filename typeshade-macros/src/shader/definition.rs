//! The type that stands for one instance of a function, and holds its definition as a constant.

use super::bounds::{add_parallels, with_parallels};
use super::link::Link;
use crate::body::{Function, Mention, is_opaque, receiver_type};
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use syn::{
    Block, Error, FnArg, GenericParam, Generics, Ident, ReturnType, Signature, Type, parse_quote,
};

/// Stands for the `Self` of an item inside a body, until the body's own is spelled out.
pub const OWN_SELF: &str = "__OwnSelf";

/// The `impl` or trait that a method is in.
#[derive(Clone)]
pub struct Owner {
    /// Its generics, with their parallel bounds.
    pub generics: Generics,
    /// What `Self` is, in terms of those generics.
    pub self_type: Type,
    /// For the `impl` of a trait, that trait and the associated types that the `impl` sets.
    pub associated: Option<(TokenStream, Vec<Ident>)>,
    /// What goes before the method's name in the shader's text.
    pub prefix: String,
    /// For the `impl` of a trait with no arguments on `f32`, `Vec3` and so on, that type.
    pub library_type: Option<Ident>,
}

/// The pieces of one function's companion.
pub struct Definition {
    /// The signature of the companion, from its generics on.
    pub signature: TokenStream,
    /// The names of its parameters, `self` included.
    pub arguments: Vec<TokenStream>,
    /// The type `__Instance`, and the start of an `impl` for it: `impl<..> TRAIT for …`.
    item: TokenStream,
    parameters: TokenStream,
    target: TokenStream,
    /// An expression, in the companion, that yields the `Call`.
    pub call: TokenStream,
    /// `__Instance` with its arguments, where the function has no `impl Trait` parameter.
    pub instance: TokenStream,
    /// Whether the function has type or const parameters, named or not.
    pub has_own_generics: bool,
    /// For a trait's method, an expression for its `MayHide`.
    pub may_hide: Option<TokenStream>,
    /// The function's signature with a name for each `impl Trait`.
    named: Signature,
    /// Its own and its owner's.
    generics: Generics,
}

impl Definition {
    pub fn new(signature: &Signature, owner: Option<&Owner>) -> Self {
        let (own, mut named) = (with_parallels(&signature.generics), signature.clone());
        let mut all = owner.map(|owner| owner.generics.clone()).unwrap_or_default();
        all.params.extend(own.params.clone());
        all.make_where_clause()
            .predicates
            .extend(own.where_clause.iter().flat_map(|clause| clause.predicates.clone()));
        let key_of = |generics: &Generics, self_name: TokenStream| -> Vec<TokenStream> {
            let name =
                |ident: &Ident| if ident == "__Self" { self_name.clone() } else { quote!(#ident) };
            generics.type_params().map(|param| name(&param.ident)).collect()
        };
        let (declared, at_call) = (key_of(&all, quote!(__Self)), key_of(&all, quote!(Self)));

        // The instance's type holds the type of each parameter that has an `impl Trait` in it.
        let (mut inputs, mut arguments, mut opaque_types, mut opaque_values) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (at, input) in named.inputs.iter_mut().enumerate() {
            let (FnArg::Typed(typed), name) = (&mut *input, format_ident!("__{at}")) else {
                let Some(receiver) = signature.receiver() else { continue };
                let (keyword, ty) = (receiver.self_token, &receiver.ty);
                inputs.push(quote!(#keyword: #ty));
                arguments.push(quote!(#keyword));
                // In an `impl` for a reference, `self` is that reference, and not what it refers to.
                if let (FnArg::Receiver(own), Some(ty @ Type::Reference(_))) =
                    (input, owner.map(|owner| &owner.self_type))
                    && own.reference.is_none()
                {
                    *own.ty = ty.clone();
                }
                continue;
            };
            typed.attrs.clear();
            let (mut ty, before) = ((*typed.ty).clone(), all.params.len());
            each_opaque(&mut ty, &mut |opaque| {
                if let Type::ImplTrait(opaque) = opaque {
                    add_parallels(&mut opaque.bounds)
                }
            });
            *typed.ty = ty.clone();
            each_opaque(&mut typed.ty, &mut |opaque| {
                let (Type::ImplTrait(syn::TypeImplTrait { bounds, .. }), param) =
                    (&*opaque, format_ident!("__Opaque{}", all.params.len()))
                else {
                    return;
                };
                all.params.push(parse_quote!(#param: #bounds));
                *opaque = parse_quote!(#param);
            });
            if all.params.len() > before {
                opaque_types.push(typed.ty.clone());
                opaque_values.push(name.clone());
            }
            inputs.push(quote!(#name: #ty));
            arguments.push(quote!(#name));
        }

        let consts: Vec<_> =
            all.const_params().map(|param| (param.ident.clone(), param.ty.clone())).collect();
        let (const_params, const_types): (Vec<_>, Vec<_>) = consts.into_iter().unzip();
        let marker = quote!(::core::marker::PhantomData);
        let instance = quote!(__Instance::<(#(#marker<#at_call>,)*), _, #(#const_params),*>);
        let (lifetimes, others): (Vec<_>, Vec<_>) =
            all.params.iter().cloned().partition(|p| matches!(p, GenericParam::Lifetime(_)));
        all.params = lifetimes.into_iter().chain(others).collect();
        // The signature implies some of these. The instance's type has no lifetimes, so all can hold.
        let outlived = Vec::from_iter(all.lifetimes().map(|own| own.lifetime.clone()));
        let mut outliving = all.clone();
        for param in outliving.type_params_mut() {
            param.bounds.extend(outlived.iter().cloned().map(syn::TypeParamBound::Lifetime));
        }
        let (parameters, _, where_clause) = outliving.split_for_impl();
        let (own_parameters, _, own_where) = own.split_for_impl();
        let predicates = own_where.map(|clause| &clause.predicates);
        let sized = owner.map(|_| quote!(Self: ::core::marker::Sized,));
        let rust = quote!(::typeshade::rust);
        let receiver = receiver_type(signature.receiver(), quote!(Self), quote!(#rust::resolution));
        let (call, result) = match &signature.output {
            output if is_opaque(output) || signature.asyncness.is_some() => (quote!(AnyCall), None),
            ReturnType::Type(_, ty) => (quote!(Call), Some(quote!(#ty,))),
            ReturnType::Default => (quote!(Call), Some(quote!((),))),
        };
        Self {
            signature: quote! {
                #own_parameters (#(#inputs),*) -> #rust::#call<#result impl #rust::Callee, #receiver> where #sized #predicates
            },
            item: quote!(pub struct __Instance<Named, Opaque, #(const #const_params: #const_types),*>(#marker<Named>, Opaque);),
            parameters: quote!(#parameters),
            target: quote!(__Instance<(#(#marker<#declared>,)*), (#(#opaque_types,)*), #(#const_params),*> #where_clause),
            call: quote!(#rust::#call::new(#instance(#marker, (#(#opaque_values,)*)))),
            instance: quote!(__Instance<(#(#marker<#at_call>,)*), (), #(#const_params),*>),
            has_own_generics: !opaque_types.is_empty()
                || own.params.len() > own.lifetimes().count(),
            may_hide: None,
            arguments,
            named,
            generics: all.clone(),
        }
    }

    /// An `impl` of a trait for `__Instance`.
    pub fn implement(&self, name: TokenStream, items: TokenStream) -> TokenStream {
        let Self { parameters, target, .. } = self;
        quote!(impl #parameters ::typeshade::rust::#name for #target { #items })
    }

    /// `__Instance` and its definition.
    pub fn items(
        &self,
        block: &Block,
        owner: Option<&Owner>,
        mentions: Vec<Option<Mention>>,
    ) -> TokenStream {
        let prefix = owner.map_or("", |owner| &owner.prefix);
        let function = Function {
            name: format!("{prefix}{}", syn::ext::IdentExt::unraw(&self.named.ident)),
            signature: self.named.clone(),
            generics: self.generics.clone(),
            mentions,
            block: block.clone(),
        };
        let link = Link { function, owner: owner.cloned(), answers: Vec::new() };
        let link = link.expand().unwrap_or_else(Error::into_compile_error);
        let [parameters, target] = [&self.parameters, &self.target]
            .map(|tokens| Owner::without_self(owner, tokens.clone()));
        let may_hide = self.may_hide.iter().map(|own| Owner::without_self(owner, own.clone()));
        let item = &self.item;
        quote! {
            #item
            impl #parameters ::typeshade::rust::Callee for #target {
                const LINK: ::typeshade::rust::Link = #link;
                #(const MAY_HIDE: ::core::option::Option<::typeshade::rust::shadowing::MayHide> =
                    ::core::option::Option::Some(#may_hide);)*
            }
        }
    }
}

/// Calls `visit` on each `impl Trait` that a type is, or refers to, or holds.
fn each_opaque(ty: &mut Type, visit: &mut impl FnMut(&mut Type)) {
    match ty {
        Type::ImplTrait(_) => visit(ty),
        Type::Reference(syn::TypeReference { elem, .. })
        | Type::Paren(syn::TypeParen { elem, .. })
        | Type::Group(syn::TypeGroup { elem, .. })
        | Type::Slice(syn::TypeSlice { elem, .. })
        | Type::Array(syn::TypeArray { elem, .. }) => each_opaque(elem, visit),
        Type::Tuple(tuple) => {
            tuple.elems.iter_mut().for_each(|element| each_opaque(element, visit))
        }
        _ => {}
    }
}

impl Owner {
    /// Spells out each `Self`, for code that moves into an `impl` of another type.
    pub fn without_self(owner: Option<&Self>, tokens: TokenStream) -> TokenStream {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let each = tokens.iter().enumerate().map(|(at, token)| match token {
            TokenTree::Ident(name) => match (name.to_string().as_str(), owner) {
                ("Self", Some(owner)) => owner.spell_self(name, &tokens[at + 1..]),
                (OWN_SELF, _) => Ident::new("Self", name.span()).into_token_stream(),
                _ => token.clone().into(),
            },
            TokenTree::Group(group) => {
                let mut changed =
                    Group::new(group.delimiter(), Self::without_self(owner, group.stream()));
                changed.set_span(group.span());
                TokenTree::from(changed).into()
            }
            _ => token.clone().into(),
        });
        each.collect()
    }

    fn spell_self(&self, keyword: &Ident, following: &[TokenTree]) -> TokenStream {
        let item = match following {
            [TokenTree::Punct(a), TokenTree::Punct(b), TokenTree::Ident(item), ..]
                if a.as_char() == ':' && b.as_char() == ':' =>
            {
                Some(item)
            }
            _ => None,
        };
        let mut ty = self.self_type.clone();
        match (&mut ty, item, &self.associated) {
            (_, Some(item), Some((implemented, types))) if types.contains(item) => {
                quote!(<#ty as #implemented>)
            }
            (Type::Path(path), ..) if path.qself.is_none() => {
                // With a turbofish, the same tokens serve as a type, an expression and a pattern.
                for segment in &mut path.path.segments {
                    segment.ident.set_span(segment.ident.span().located_at(keyword.span()));
                    if let syn::PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
                        arguments.colon2_token = Some(Default::default());
                    }
                }
                ty.into_token_stream()
            }
            (_, Some(_), _) => quote!(<#ty>),
            _ => ty.into_token_stream(),
        }
    }
}

/// An expression for the `FunctionName` of a free function, where its generics are in scope.
pub fn function_name(function: &syn::ItemFn) -> TokenStream {
    let name = &function.sig.ident;
    let generics = super::bounds::turbofish(&function.sig.generics);
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(quote!(#function).to_string());
    quote!(::typeshade::rust::FunctionName {
        path: ::core::any::type_name_of_val(&#name #generics),
        fingerprint: #hash ^ ::core::line!() as u64,
    })
}
