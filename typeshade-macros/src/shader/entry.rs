//! An entry point: its stage, and where each parameter comes from.

use super::bounds::with_parallels;
use super::definition::Definition;
use crate::body::Mention;
use crate::resource::{self, arguments, pointee};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{
    Attribute, Error, Expr, FnArg, Ident, ItemFn, Pat, PatType, Result, ReturnType, Signature,
};

const OTHER_SOURCES: [&str; 3] = ["group", "workgroup", "overridable"];
const ROLES: [&str; 5] = ["instance", "builtin", "location", "interpolate", "invariant"];

/// Whether an attribute on a parameter is one that `#[shader]` reads.
pub fn is_ours(attribute: &Attribute) -> bool {
    resource::KINDS
        .iter()
        .chain(&OTHER_SOURCES)
        .chain(&ROLES)
        .any(|name| attribute.path().is_ident(name))
}

pub struct Entry {
    stage: Ident,
    workgroup_size: Vec<Expr>,
    portable: bool,
}

/// Whether a parameter has the attribute with this name.
pub fn is_from(parameter: &PatType, source: &str) -> bool {
    parameter.attrs.iter().any(|attribute| attribute.path().is_ident(source))
}

pub fn parameters(signature: &Signature) -> impl Iterator<Item = &PatType> {
    signature
        .inputs
        .iter()
        .filter_map(|input| if let FnArg::Typed(typed) = input { Some(typed) } else { None })
}

pub fn name_of(parameter: &PatType) -> String {
    match &*parameter.pat {
        Pat::Ident(name) => name.ident.unraw().to_string(),
        _ => "input".into(),
    }
}

impl Entry {
    /// `None` for a function that is no entry.
    pub fn parse(tokens: TokenStream, signature: &Signature) -> Result<Option<Self>> {
        let (mut stage, mut size, mut portable) = (None, None::<Expr>, None);
        let parser = syn::meta::parser(|meta| {
            match meta.path.get_ident().map(Ident::to_string).as_deref() {
                Some("vertex") if stage.is_none() => stage = Some("Vertex"),
                Some("fragment") if stage.is_none() => stage = Some("Fragment"),
                Some("compute") if stage.is_none() => stage = Some("Compute"),
                Some("workgroup_size") => size = Some(meta.value()?.parse()?),
                Some("portable") => portable = Some(meta.path.span()),
                _ => return Err(meta.error("expected one of `vertex`, `fragment` and `compute`, or `workgroup_size` or `portable`")),
            }
            Ok(())
        });
        parser.parse2(tokens.clone())?;

        let is_compute = stage == Some("Compute");
        if let Some(span) = portable.filter(|_| !is_compute) {
            return Err(Error::new(
                span,
                "SD0110: `portable` on an entry that is not compute; remove it, as vertex and fragment entries run on both targets",
            ));
        }
        let workgroup_size: Vec<Expr> = match size {
            Some(size) if !is_compute => {
                return Err(Error::new_spanned(size, "only a compute entry has a workgroup"));
            }
            None if is_compute => {
                return Err(Error::new_spanned(
                    tokens,
                    "a compute entry needs a size, as in `workgroup_size = 64`",
                ));
            }
            Some(
                Expr::Array(syn::ExprArray { elems, .. })
                | Expr::Tuple(syn::ExprTuple { elems, .. }),
            ) => elems.into_iter().collect(),
            size => size.into_iter().collect(),
        };
        if let Some(fourth) = workgroup_size.get(3) {
            return Err(Error::new_spanned(fourth, "a workgroup has at most three dimensions"));
        }
        let Some(stage) = stage else {
            return match parameters(signature)
                .flat_map(|parameter| &parameter.attrs)
                .find(|attribute| is_ours(attribute))
            {
                Some(attribute) => Err(Error::new_spanned(
                    attribute,
                    "only an entry's parameters take this; name a stage, as in `#[shader(fragment)]`",
                )),
                None => Ok(None),
            };
        };
        Ok(Some(Self {
            stage: Ident::new(stage, Span::call_site()),
            workgroup_size,
            portable: portable.is_some(),
        }))
    }

    /// What mentioning each parameter needs, and the items that make the function an entry.
    pub fn expand(
        &self,
        function: &ItemFn,
        definition: &Definition,
    ) -> Result<(Vec<Option<Mention>>, TokenStream)> {
        let signature = &function.sig;
        let function_name = super::definition::function_name(function);
        let (rust, Self { stage, portable, .. }) = (quote!(::typeshade::rust), self);
        let sources = parameters(signature).map(Self::source);
        let (inputs, mentions): (Vec<_>, Vec<_>) =
            sources.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let sizes = (0..3).map(|at| match self.workgroup_size.get(at) {
            Some(Expr::Path(path))
                if parameters(signature)
                    .any(|parameter| path.path.is_ident(&name_of(parameter))) =>
            {
                quote!(#rust::Size::Override(stringify!(#path)))
            }
            Some(size) => quote!(#rust::Size::Fixed((#size) as u32)),
            None => quote!(#rust::Size::Fixed(1)),
        });
        let outputs = match &signature.output {
            ReturnType::Type(_, ty) => quote_spanned!(ty.span()=> #rust::interface_needs::<#ty>()),
            ReturnType::Default => quote!(#rust::Mask::NONE),
        };
        let constant = definition.implement(
            quote!(EntryPoint),
            quote! {
                const ENTRY: &'static #rust::Entry = &#rust::Entry {
                    function: #rust::Hole::call::<Self>(),
                    name: || #function_name,
                    stage: ::typeshade::ir::Stage::#stage,
                    workgroup_size: [#(#sizes),*],
                    portable: #portable,
                    inputs: &[#(#inputs),*],
                    outputs: #outputs,
                };
            },
        );
        let (name, generics, instance) =
            (&signature.ident, with_parallels(&signature.generics), &definition.instance);
        let (parameters, _, where_clause) = generics.split_for_impl();
        let launch = portable.then(|| super::kernel::of_entry(signature)).flatten();
        let for_hosts = super::signature::expand(signature, stage);
        let items = quote! {
            #constant
            #for_hosts
            #launch
            impl #name {
                #[doc(hidden)]
                pub const fn entry_point #parameters () -> &'static #rust::Entry #where_clause {
                    <#instance as #rust::EntryPoint>::ENTRY
                }
            }
        };
        Ok((mentions, items))
    }

    fn source(parameter: &PatType) -> Result<(TokenStream, Option<Mention>)> {
        let (rust, name) = (quote!(::typeshade::rust), name_of(parameter));
        let (ty, (target, _), span) = (&parameter.ty, pointee(&parameter.ty), parameter.ty.span());
        let find = |names: &[&str]| {
            parameter
                .attrs
                .iter()
                .find(|attribute| names.iter().any(|name| attribute.path().is_ident(name)))
        };

        if let Some(attribute) = resource::kind(&parameter.attrs) {
            let resource = resource::declare(attribute, &name, ty, false)?;
            return Ok((
                quote!(#rust::Input::Resource(#resource)),
                Some(Mention::Resource(resource)),
            ));
        }
        if let Some(attribute) = find(&["group"]) {
            let has_number = !matches!(attribute.meta, syn::Meta::Path(_));
            let group = resource::optional(has_number.then(|| attribute.parse_args()).transpose()?);
            let resources = quote_spanned!(span=> <#target as #rust::BindGroup>::RESOURCES);
            let input = quote!(#rust::Input::Group(#group, #resources, <#target as ::typeshade::data::Declared>::DECLARATION));
            return Ok((input, None));
        }
        if find(&["workgroup"]).is_some() {
            return Ok((quote_spanned!(span=> #rust::Input::workgroup::<#target>(#name)), None));
        }
        if let Some(attribute) = find(&["overridable"]) {
            let (some, none) =
                (quote!(::core::option::Option::Some), quote!(::core::option::Option::None));
            let [default, id] = arguments(attribute, ["default", "id"])?;
            let default = default.map_or(none, |default| quote!(#some(|| ::typeshade::GpuType::to_words(&::core::convert::identity::<#ty>(#default)))));
            let id = resource::optional(id);
            return Ok((
                quote_spanned!(span=> #rust::Input::overridable::<#ty>(#name, #id, #default)),
                None,
            ));
        }
        if matches!(**ty, syn::Type::Reference(_)) {
            let message = "say where this comes from: `#[uniform]`, `#[storage]`, `#[texture]`, `#[sampler]` or `#[group]`";
            return Err(Error::new_spanned(parameter, message));
        }
        let role = crate::io::role(&parameter.attrs)?;
        let per_instance = is_from(parameter, "instance");
        Ok((quote_spanned!(span=> #rust::Input::stage::<#ty>(#name, #role, #per_instance)), None))
    }
}
