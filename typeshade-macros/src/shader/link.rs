//! A function's `Link`, which is all that depends on its body. So an error there stays there.
//!
//! To ask rustc something, this writes a call of `link!` that only rustc's answer can complete.

use super::definition::Owner;
use super::macros::ask_for_rules;
use crate::body::{Answers, Function, Mention, OwnName, Question, Recorder, Unrecorded};
use proc_macro2::{Group, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{FnArg, LitStr, Result, ReturnType, Signature, Token};

pub struct Link {
    pub function: Function,
    pub owner: Option<Owner>,
    pub answers: Answers,
}

impl Link {
    pub fn expand(mut self) -> Result<TokenStream> {
        self.spell_self_in_signature()?;
        let method = self.function.signature.ident.clone();
        let own_name = match self.owner.as_ref().map(|owner| owner.library_type.clone()) {
            None => OwnName::Recursion(method),
            Some(Some(ty)) => OwnName::Inherent { method, ty },
            Some(None) => OwnName::Unknown,
        };
        let again = quote!(::typeshade::rust::link);
        match Recorder::function(&self.function, own_name, self.answers.clone()) {
            // A walk through the twin takes as long as writing it.
            Ok(link) if !self.may_name_self() => Ok(link),
            Ok(link) => Ok(Owner::without_self(self.owner.as_ref(), link)),
            Err(Unrecorded::Refused(error)) => Err(error),
            Err(Unrecorded::Unanswered(Question::Condition(predicate))) => Ok(quote!({
                #[cfg(#predicate)] { #again!(#self (cfg #predicate) (true)) }
                #[cfg(not(#predicate))] { #again!(#self (cfg #predicate) (false)) }
            })),
            Err(Unrecorded::Unanswered(Question::Macro(path))) => {
                Ok(ask_for_rules(&path, again, quote!(#self (macro #path))))
            }
        }
    }

    fn spell_self_in_signature(&mut self) -> Result<()> {
        let Some(owner) = &self.owner else { return Ok(()) };
        let Signature { inputs, output, .. } = &mut self.function.signature;
        let types = inputs.iter_mut().map(|input| match input {
            FnArg::Receiver(receiver) => &mut receiver.ty,
            FnArg::Typed(typed) => &mut typed.ty,
        });
        let result = if let ReturnType::Type(_, ty) = output { Some(ty) } else { None };
        for ty in types.chain(result).filter(names_self) {
            *ty = syn::parse2(Owner::without_self(Some(owner), ty.to_token_stream()))?;
        }
        Ok(())
    }

    /// Whether the twin may have a `Self`.
    fn may_name_self(&self) -> bool {
        let Function { signature, generics, block, .. } = &self.function;
        let where_clause = &generics.where_clause;
        !self.answers.is_empty()
            || self.owner.as_ref().is_some_and(|owner| owner.library_type.is_some())
            || names_self(&quote!(#signature #generics #where_clause #block))
    }
}

fn names_self(code: &impl ToTokens) -> bool {
    code.to_token_stream().to_string().contains("Self")
}

impl ToTokens for Link {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Function { name, signature, generics, mentions, block } = &self.function;
        let where_clause = &generics.where_clause;
        let mentions = mentions.iter().map(|mention| match mention {
            Some(Mention::Resource(resource)) => resource.clone(),
            _ => quote!(),
        });
        let owner = &self.owner;
        let answers = self.answers.iter().map(|(asked, answer)| quote!((#asked) (#answer)));
        tokens.extend(quote! {
            #name (#signature) (#generics) (#where_clause) (#((#mentions))*) #block (#owner) #(#answers)*
        });
    }
}

fn group(input: ParseStream) -> Result<TokenStream> {
    Ok(input.parse::<Group>()?.stream())
}

fn groups(input: ParseStream) -> Result<Vec<TokenStream>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| group(input))).collect()
}

/// What a group holds, unless it is empty.
fn optional<T: Parse>(input: ParseStream) -> Result<Option<T>> {
    let tokens = group(input)?;
    (!tokens.is_empty()).then(|| syn::parse2(tokens)).transpose()
}

impl Parse for Link {
    fn parse(input: ParseStream) -> Result<Self> {
        let name = input.parse::<LitStr>()?.value();
        let signature = syn::parse2(group(input)?)?;
        let mut generics: syn::Generics = syn::parse2(group(input)?)?;
        generics.where_clause = optional(input)?;
        let mentions = groups.parse2(group(input)?)?.into_iter();
        let mentions = mentions.map(|own| (!own.is_empty()).then(|| Mention::Resource(own)));
        let mentions = mentions.collect();
        let function = Function { name, signature, generics, mentions, block: input.parse()? };
        let owner = optional(input)?;
        let answers = groups(input)?;
        let answers = answers.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone()));
        Ok(Self { function, owner, answers: answers.collect() })
    }
}

/// Only what a body needs of it.
impl ToTokens for Owner {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { self_type, library_type, .. } = self;
        let (implemented, types) = self.associated.clone().unwrap_or_default();
        tokens.extend(quote!((#self_type) (#library_type) (#implemented) #(#types),*));
    }
}

impl Parse for Owner {
    fn parse(input: ParseStream) -> Result<Self> {
        let self_type = syn::parse2(group(input)?)?;
        let library_type = optional(input)?;
        let implemented = group(input)?;
        let types = input.parse_terminated(syn::Ident::parse, Token![,])?.into_iter().collect();
        let associated = Some((implemented, types));
        Ok(Self {
            self_type,
            library_type,
            associated,
            generics: Default::default(),
            prefix: String::new(),
        })
    }
}
