//! The `definition` and the `launch` of a `#[kernel]`, and the `launch` of a portable entry.

use super::bounds::{turbofish, with_parallels};
use super::definition::Definition;
use super::entry::{is_from, parameters};
use crate::resource::pointee;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{
    Error, Generics, Ident, ItemFn, Pat, PatType, Result, ReturnType, Signature, Type, parse_quote,
};

/// A parameter that the caller of `launch` gives.
struct Parameter<'a> {
    /// Its name in `launch`.
    name: Ident,
    /// Its name as its author wrote it.
    text: String,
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
    fn new(function: &Ident, (at, input): (usize, &'a PatType)) -> Self {
        let name = if let Pat::Ident(name) = &*input.pat {
            name.ident.clone()
        } else {
            format_ident!("argument_{at}")
        };
        let (text, target) = (name.unraw().to_string(), pointee(&input.ty).0);
        // It must not hide the function, which `launch` calls.
        let name = if name == *function { format_ident!("{name}_") } else { name };
        let last = if let Type::Path(path) = target { path.path.segments.last() } else { None };
        let is_named = |names: &[&str]| {
            input.attrs.is_empty()
                && last.is_some_and(|last| names.iter().any(|name| last.ident == name))
                // Ours has arguments, so this is the author's struct.
                && last.is_some_and(|last| last.ident != "Texture" || !last.arguments.is_none())
        };
        let kind = match target {
            Type::Slice(slice) => Kind::Slice(&slice.elem),
            _ if is_from(input, "texture") || is_named(&TEXTURES) => Kind::Texture,
            _ if is_from(input, "sampler") || is_named(&["Sampler"]) => Kind::Sampler,
            _ if is_from(input, "overridable") => Kind::Override,
            _ => Kind::Value(target),
        };
        Self { name, text, ty: &input.ty, kind }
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
    /// Statements that hold each slice and each texture for the launch, wherever it is.
    held: Vec<TokenStream>,
    /// Statements that make a plain reference of each of those, for the CPU.
    plain: Vec<TokenStream>,
}

impl Launch {
    /// `binder` puts off the bounds until a call, if it is `for<..>`.
    fn new(signature: &Signature, given: &[Parameter], binder: TokenStream) -> Self {
        let (runner, generics) = (quote!(::typeshade::runner), with_parallels(&signature.generics));
        let mut launch =
            Self { generics, declared: Vec::new(), held: Vec::new(), plain: Vec::new() };
        for parameter @ Parameter { name, ty, kind, .. } in given {
            if let Kind::Slice(element) | Kind::Value(element) = kind {
                launch
                    .generics
                    .make_where_clause()
                    .predicates
                    .push(parse_quote!(#binder #element: #runner::Element));
            }
            let input = match kind {
                Kind::Slice(element) => quote!(#runner::Input<#element>),
                Kind::Texture => {
                    let texture = pointee(ty).0;
                    quote!(#runner::TextureInput<#texture>)
                }
                _ => {
                    launch.declared.push(quote!(#name: #ty));
                    continue;
                }
            };
            let text = &parameter.text;
            launch.declared.push(quote!(#name: &(impl #input + ?Sized)));
            launch.held.push(quote!(let #name = &<_ as #input>::hold(#name);));
            launch.plain.push(quote!(let #name = #name.on_the_cpu(#text)?;));
        }
        launch
    }

    /// The signature of a `launch` from its generics on, with the parameters `first` before the others.
    fn signature(
        &self,
        first: TokenStream,
        size: impl ToTokens,
        result: impl ToTokens,
    ) -> TokenStream {
        let (declared, (parameters, _, where_clause)) =
            (&self.declared, self.generics.split_for_impl());
        quote! {
            #parameters (#first __runner: &::typeshade::runner::Runner, __size: #size, #(#declared),*)
                -> ::core::result::Result<::typeshade::runner::Buffer<#result>, ::typeshade::Error> #where_clause
        }
    }

    /// The closure that makes the function for the CPU.
    fn on_the_cpu(&self, native: TokenStream) -> TokenStream {
        let plain = &self.plain;
        quote!(|| { #(#plain)* ::core::result::Result::Ok(#native) })
    }
}

/// The closure that binds the arguments for a GPU.
fn give(given: &[Parameter]) -> TokenStream {
    let bound = given.iter().filter(|parameter| !matches!(parameter.kind, Kind::Override));
    let each = bound.map(|parameter @ Parameter { name, text, kind, .. }| {
        let hash = quote!(const { ::typeshade::host::signature::hash(#text) });
        let reference = parameter.reference();
        match kind {
            Kind::Slice(_) | Kind::Texture => quote!(__binder.give(#hash, #name);),
            Kind::Sampler => quote!(__binder.give(#hash, #reference);),
            _ => quote!(__binder.give_value(#hash, #reference);),
        }
    });
    quote!(&|__binder| { #(#each)* })
}

const LAUNCH: &str =
    "Runs the kernel for each index below `size`. The elements stay on the runner's device.";

pub fn of_function(function: &ItemFn, definition: &Definition) -> Result<TokenStream> {
    let signature = &function.sig;
    let (runner, mut inputs) = (quote!(::typeshade::runner), parameters(signature));
    let (Some(PatType { ty: index, .. }), ReturnType::Type(_, result)) =
        (inputs.next(), &signature.output)
    else {
        return Err(Error::new_spanned(
            signature,
            "a kernel takes an index first, and returns the element there",
        ));
    };
    let given: Vec<_> =
        inputs.enumerate().map(|input| Parameter::new(&signature.ident, input)).collect();
    for Parameter { ty, .. } in &given {
        match pointee(ty) {
            (_, true) => {
                return Err(Error::new_spanned(ty, "a kernel writes only its result; take `&`"));
            }
            (Type::ImplTrait(_), _) => {
                return Err(Error::new_spanned(ty, "name this type, as in `<T: Trait>`"));
            }
            _ => {}
        }
    }
    let give = give(&given);
    let types = given.iter().map(|parameter| pointee(parameter.ty).0);

    let mut launch = Launch::new(signature, &given, quote!());
    launch.generics.make_where_clause().predicates.push(parse_quote!(#result: #runner::Element));
    let (name, generics, instance) =
        (&signature.ident, turbofish(&signature.generics), &definition.instance);
    let names = Vec::from_iter(given.iter().map(|parameter| &parameter.name));
    let which = super::definition::function_name(function);
    let [live, baked] = [quote!(), quote!(__baked: &impl #runner::Passes,)]
        .map(|first| launch.signature(first, quote!(<#index as #runner::Index>::Size), result));
    let native = launch.on_the_cpu(quote!(move |__index| #name #generics (__index, #(#names),*)));

    let held = &launch.held;

    let mut bounded = with_parallels(&signature.generics);
    let mut describe = |ty: &Type| {
        bounded.make_where_clause().predicates.push(parse_quote!(#ty: ::typeshade::data::Describe));
        quote!(<#ty as ::typeshade::data::Describe>::describe)
    };
    let [index_type, result_type] = [index, result].map(|ty| describe(ty));
    let described = given.iter().map(|parameter| {
        let (text, ty, by_reference) =
            (&parameter.text, describe(pointee(parameter.ty).0), is_reference(parameter.ty));
        quote!((#text, #ty, #by_reference))
    });
    let (described, (parameters, _, where_clause)) =
        (Vec::from_iter(described), bounded.split_for_impl());
    Ok(quote! {
        impl #name {
            /// The kernel, for a build script to bake.
            pub fn definition #parameters () -> ::typeshade::rust::Kernel #where_clause {
                ::typeshade::rust::Kernel {
                    name: #which,
                    place: (::core::file!(), ::core::line!(), ::core::column!()),
                    identity: const { ::typeshade::rust::Hole::call::<#instance>() }.identity(),
                    lower: |b, arguments| ::typeshade::rust::call(b, &const { ::typeshade::rust::Hole::call::<#instance>() }, arguments),
                    width_check: |kernel| ::typeshade::rust::check_32_bits(kernel, &const { ::typeshade::rust::Hole::call::<#instance>() }),
                    index: #index_type,
                    result: #result_type,
                    elements: <[#result] as ::typeshade::data::Describe>::describe,
                    parameters: const { &[#(#described),*] },
                }
            }
        }
        ::typeshade::with_runner! {
            impl #name {
                #[doc = #LAUNCH]
                #[allow(clippy::too_many_arguments)]
                pub fn launch #live {
                    Self::launch_from #generics (&Self::definition #generics (), __runner, __size, #(#names),*)
                }

                /// As `launch`, from the kernel as a build script baked it.
                #[allow(clippy::too_many_arguments)]
                pub fn launch_from #baked {
                    #(#held)*
                    __runner.launch::<#index, #result, (#(*const #types,)*), _>((__baked, #which), __size, #give, #native)
                }
            }
        }
    })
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
                let parameter = matches!(*input.pat, Pat::Ident(_))
                    .then(|| Parameter::new(&signature.ident, (at, input)))?;
                let name = parameter.name.clone();
                given.push(parameter);
                quote!(#name)
            }
            _ => take(2).then(|| from_words(quote!([__index])))?,
        });
    }
    let give = give(&given);
    let overrides = given.iter().filter(|parameter| matches!(parameter.kind, Kind::Override));
    let overrides =
        overrides.map(|Parameter { name, text, .. }| quote!((#text.into(), #name.into())));
    let (name, generics) = (&signature.ident, turbofish(&signature.generics));
    // An entry that nothing launches may take types that no launch could.
    let launch = Launch::new(signature, &given, quote!(for<'__later>));
    let head = launch.signature(quote!(), quote!(usize), quote!(u32));
    let native = launch.on_the_cpu(
        quote!(move |__index, __dispatch: ::typeshade::glam::UVec4, __output: &mut [u32]| _ = #name #generics (#(#passed),*)),
    );
    let held = &launch.held;
    let item = quote! {
        impl #name {
            #[doc = #LAUNCH]
            #[allow(clippy::too_many_arguments)]
            pub fn launch #head {
                #(#held)*
                let __entry = Self::entry_point #generics ();
                let __function = ::typeshade::runner::EntryFunction {
                    name: (__entry.name)(),
                    module: &|| ::typeshade::rust::module(&[], ::core::option::Option::None, &[__entry]),
                    check_32_bits: &|| __entry.check_32_bits(),
                    identity: ::core::ptr::from_ref(__entry).addr(),
                };
                __runner.launch_entry(__function, __size, &[#(#overrides),*], #give, #native)
            }
        }
    };
    (ours == [true; 3]).then(|| quote!(::typeshade::with_runner! { #item }))
}
