//! The `launch` of a `#[kernel]`, and that of a portable entry.

use super::bounds::{turbofish, with_parallels};
use super::definition::Definition;
use super::entry::{is_from, parameters};
use crate::resource::pointee;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Generics, Ident, Pat, PatType, Result, ReturnType, Signature, Type, parse_quote};

/// A parameter that the caller of `launch` gives.
struct Parameter<'a> {
    name: Ident,
    ty: &'a Type,
    kind: Kind<'a>,
}

#[derive(Clone, Copy)]
enum Kind<'a> {
    Slice(&'a Type),
    Value(&'a Type),
    Texture,
    Sampler,
    Override,
}

const TEXTURES: [&str; 7] = [
    "Texture",
    "Texture1d",
    "Texture2d",
    "Texture2dArray",
    "Texture3d",
    "TextureCube",
    "TextureCubeArray",
];

impl<'a> Parameter<'a> {
    /// Its attribute says what it is, or else its type does.
    fn new((at, input): (usize, &'a PatType)) -> Self {
        let name = if let Pat::Ident(name) = &*input.pat {
            name.ident.clone()
        } else {
            format_ident!("argument_{at}")
        };
        let target = pointee(&input.ty).0;
        let last = if let Type::Path(path) = target { path.path.segments.last() } else { None };
        let is_named = |names: &[&str]| {
            input.attrs.is_empty()
                && last.is_some_and(|last| names.iter().any(|name| last.ident == name))
        };
        let kind = match target {
            Type::Slice(slice) => Kind::Slice(&slice.elem),
            _ if is_from(input, "texture") || is_named(&TEXTURES) => Kind::Texture,
            _ if is_from(input, "sampler") || is_named(&["Sampler"]) => Kind::Sampler,
            _ if is_from(input, "overridable") => Kind::Override,
            _ => Kind::Value(target),
        };
        Self { name, ty: &input.ty, kind }
    }

    fn text(&self) -> String {
        self.name.unraw().to_string()
    }

    fn reference(&self) -> TokenStream {
        let name = &self.name;
        if is_reference(self.ty) { quote!(#name) } else { quote!(&#name) }
    }
}

fn is_reference(ty: &Type) -> bool {
    match ty {
        Type::Group(group) => is_reference(&group.elem),
        _ => matches!(ty, Type::Reference(_)),
    }
}

/// The pieces of a `launch` that both forms have.
struct Launch {
    generics: Generics,
    declared: Vec<TokenStream>,
    /// Statements that make a plain slice of each, for the CPU.
    slices: Vec<TokenStream>,
}

impl Launch {
    /// `binder` puts off the bounds until a call, if it is `for<..>`.
    fn new(signature: &Signature, given: &[Parameter], binder: TokenStream) -> Self {
        let (runner, generics) = (quote!(::typeshade::runner), with_parallels(&signature.generics));
        let mut launch = Self { generics, declared: Vec::new(), slices: Vec::new() };
        for parameter @ Parameter { name, ty, kind } in given {
            if let Kind::Slice(element) | Kind::Value(element) = kind {
                launch
                    .generics
                    .make_where_clause()
                    .predicates
                    .push(parse_quote!(#binder #element: #runner::Element));
            }
            launch.declared.push(if let Kind::Slice(element) = kind {
                let text = parameter.text();
                launch.slices.push(
                    quote!(let #name = #runner::Input::<#element>::on_the_cpu(#name, #text)?;),
                );
                quote!(#name: &(impl #runner::Input<#element> + ?Sized))
            } else {
                quote!(#name: #ty)
            });
        }
        launch
    }

    /// `call` has the arguments before the last, which is the closure that makes `native`.
    fn item(
        self,
        name: &Ident,
        [size, result]: [TokenStream; 2],
        method: TokenStream,
        call: TokenStream,
        native: TokenStream,
    ) -> TokenStream {
        let (Self { declared, slices, .. }, (parameters, _, where_clause)) =
            (&self, self.generics.split_for_impl());
        quote! {
            impl #name {
                /// Runs the kernel for each index below `size`. The elements stay on the runner's device.
                pub fn launch #parameters (__runner: &::typeshade::runner::Runner, __size: #size, #(#declared),*)
                    -> ::core::result::Result<::typeshade::runner::Buffer<#result>, ::typeshade::Error> #where_clause
                {
                    __runner.#method(#call, || { #(#slices)* ::core::result::Result::Ok(#native) })
                }
            }
        }
    }
}

pub fn of_function(signature: &Signature, definition: &Definition) -> Result<TokenStream> {
    let (runner, mut inputs) = (quote!(::typeshade::runner), parameters(signature));
    let (Some(PatType { ty: index, .. }), ReturnType::Type(_, result)) =
        (inputs.next(), &signature.output)
    else {
        return Err(Error::new_spanned(
            signature,
            "a kernel takes an index first, and returns the element there",
        ));
    };
    let given: Vec<_> = inputs.enumerate().map(Parameter::new).collect();
    let arguments = given.iter().map(|parameter @ Parameter { name, ty, kind }| {
        let (text, reference, by_reference) =
            (parameter.text(), parameter.reference(), is_reference(ty));
        Ok(match (kind, pointee(ty)) {
            (_, (_, true)) => {
                return Err(Error::new_spanned(ty, "a kernel writes only its result; take `&`"));
            }
            (_, (Type::ImplTrait(_), _)) => {
                return Err(Error::new_spanned(ty, "name this type, as in `<T: Trait>`"));
            }
            (Kind::Slice(element), _) => {
                quote!(#runner::Argument::slice::<#element>(#text, #name, __runner))
            }
            (Kind::Texture, _) => {
                quote_spanned!(ty.span()=> #runner::Argument::texture(#text, #reference, __runner))
            }
            (Kind::Sampler, _) => {
                quote_spanned!(ty.span()=> #runner::Argument::sampler(#text, #reference, __runner))
            }
            _ => quote!(#runner::Argument::uniform(#text, #reference, #by_reference)),
        })
    });
    let arguments = arguments.collect::<Result<Vec<_>>>()?;

    let mut launch = Launch::new(signature, &given, quote!());
    launch.generics.make_where_clause().predicates.push(parse_quote!(#result: #runner::Element));
    let (name, generics, instance) =
        (&signature.ident, turbofish(&signature.generics), &definition.instance);
    let names = given.iter().map(|parameter| &parameter.name);
    Ok(launch.item(
        name,
        [quote!(<#index as #runner::Index>::Size), quote!(#result)],
        quote!(launch::<#index, #result, _>),
        quote!(const { ::typeshade::rust::Hole::call::<#instance>() }, __size, || ::core::result::Result::Ok(::std::vec![#(#arguments?),*])),
        quote!(move |__index| #name #generics (__index, #(#names),*)),
    ))
}

/// It takes the entry's resources and overrides, but for the dispatch uniform and the output.
///
/// `None` where the parameters do not show which those are: the entry takes a bind group, or is
/// outside the tier, which `module!` reports.
pub fn of_entry(signature: &Signature) -> Option<TokenStream> {
    let (mut given, mut passed, mut ours) = (Vec::new(), Vec::new(), [false; 3]);
    let mut take = |role: usize| !std::mem::replace(&mut ours[role], true);
    for (at, input) in parameters(signature).enumerate() {
        let (ty, (target, is_mut)) = (&input.ty, pointee(&input.ty));
        let from_words = |words| {
            quote!({
                let mut words = #words.into_iter();
                <#target as ::typeshade::GpuType>::read_words(&mut || words.next().unwrap_or(0))
            })
        };
        passed.push(match target {
            _ if is_from(input, "group") || is_from(input, "workgroup") => return None,
            Type::Slice(slice) if is_mut && slice.elem.to_token_stream().to_string() == "u32" => {
                take(0).then(|| quote!(__output))?
            }
            _ if is_mut => return None,
            _ if is_from(input, "uniform") && take(1) => {
                let (value, sign) = (
                    from_words(quote!(__dispatch.to_array())),
                    is_reference(ty).then(|| quote!(&)),
                );
                quote!(#sign #value)
            }
            _ if ["uniform", "storage", "texture", "sampler", "overridable"]
                .iter()
                .any(|kind| is_from(input, kind)) =>
            {
                let parameter =
                    matches!(*input.pat, Pat::Ident(_)).then(|| Parameter::new((at, input)))?;
                let name = parameter.name.clone();
                given.push(parameter);
                quote!(#name)
            }
            _ => take(2).then(|| from_words(quote!([__index])))?,
        });
    }
    let give = given.iter().map(|parameter @ Parameter { name, kind, .. }| {
        let (text, reference) = (parameter.text(), parameter.reference());
        match kind {
            Kind::Slice(element) => quote!(.slice::<#element>(#text, #name)),
            Kind::Value(_) => quote!(.value(#text, #reference)),
            Kind::Texture => quote!(.texture(#text, #reference)),
            Kind::Sampler => quote!(.sampler(#text, #reference)),
            Kind::Override => quote!(.override_(#text, #name)),
        }
    });
    let (name, generics) = (&signature.ident, turbofish(&signature.generics));
    // An entry that nothing launches may take types that no launch could.
    let item = Launch::new(signature, &given, quote!(for<'__later>)).item(
        name,
        [quote!(usize), quote!(u32)],
        quote!(launch_entry),
        quote!(Self::entry_point #generics (), __size, |__launch| __launch #(#give)*),
        quote!(move |__index, __dispatch: ::typeshade::glam::UVec4, __output: &mut [u32]| _ = #name #generics (#(#passed),*)),
    );
    (ours == [true; 3]).then(|| quote!(::typeshade::with_runner! { #item }))
}
