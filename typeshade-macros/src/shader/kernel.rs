//! `#[kernel]`: a function from an index to an element, and the `launch` that runs it for each.

use super::bounds::{turbofish, with_parallels};
use super::definition::Definition;
use crate::resource::pointee;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, FnArg, ItemFn, Pat, Result, ReturnType, Type, parse_quote};

pub fn launch(function: &ItemFn, definition: &Definition) -> Result<TokenStream> {
    let (signature, runner) = (&function.sig, quote!(::typeshade::runner));
    let mut inputs = signature
        .inputs
        .iter()
        .filter_map(|input| if let FnArg::Typed(typed) = input { Some(typed) } else { None });
    let (Some(index), ReturnType::Type(_, result)) = (inputs.next(), &signature.output) else {
        return Err(Error::new_spanned(
            signature,
            "a kernel takes an index first, and returns the element there",
        ));
    };
    let (mut generics, mut elements) = (with_parallels(&signature.generics), vec![&**result]);
    let (mut params, mut names, mut arguments, mut slices) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (at, input) in inputs.enumerate() {
        let name = if let Pat::Ident(name) = &*input.pat {
            name.ident.clone()
        } else {
            format_ident!("argument_{at}")
        };
        let (text, ty, (target, is_mut)) =
            (name.unraw().to_string(), &input.ty, pointee(&input.ty));
        let by_reference = !std::ptr::eq(target, &**ty) && !matches!(**ty, Type::Group(_));
        let kind = if let Type::Path(path) = target {
            path.path.segments.last().map(|last| last.ident.to_string())
        } else {
            None
        };
        let (kind, reference) =
            (kind.unwrap_or_default(), if by_reference { quote!(#name) } else { quote!(&#name) });
        let (mut param, constructor) = (quote!(#ty), quote!(#runner::Argument));
        arguments.push(match target {
            _ if is_mut => {
                return Err(Error::new_spanned(ty, "a kernel writes only its result; take `&`"));
            }
            Type::ImplTrait(_) => {
                return Err(Error::new_spanned(ty, "name this type, as in `<T: Trait>`"));
            }
            Type::Slice(slice) => {
                let element = &slice.elem;
                elements.push(element);
                param = quote!(&(impl #runner::Input<#element> + ?Sized));
                slices.push(
                    quote!(let #name = #runner::Input::<#element>::on_the_cpu(#name, #text)?;),
                );
                quote!(#constructor::slice::<#element>(#text, #name, __runner))
            }
            _ if is_texture(&kind) => {
                quote_spanned!(ty.span()=> #constructor::texture(#text, #reference))
            }
            _ if kind == "Sampler" => {
                quote_spanned!(ty.span()=> #constructor::sampler(#text, #reference))
            }
            _ => {
                elements.push(target);
                quote!(#constructor::uniform(#text, #reference, #by_reference))
            }
        });
        params.push(quote!(#name: #param));
        names.push(name);
    }
    for element in elements {
        generics.make_where_clause().predicates.push(parse_quote!(#element: #runner::Element));
    }
    let given = turbofish(&signature.generics);
    let ((parameters, _, where_clause), name, index, instance) =
        (generics.split_for_impl(), &signature.ident, &index.ty, &definition.instance);
    Ok(quote! {
        impl #name {
            /// Runs the kernel for each index below `size`. The elements stay on the runner's device.
            pub fn launch #parameters (
                __runner: &#runner::Runner,
                __size: <#index as #runner::Index>::Size,
                #(#params),*
            ) -> ::core::result::Result<#runner::Buffer<#result>, ::typeshade::Error> #where_clause {
                __runner.launch::<#index, #result, _>(
                    const { ::typeshade::rust::Hole::call::<#instance>() },
                    __size,
                    || ::core::result::Result::Ok(::std::vec![#(#arguments?),*]),
                    || {
                        #(#slices)*
                        ::core::result::Result::Ok(move |__index| #name #given (__index, #(#names),*))
                    },
                )
            }
        }
    })
}

fn is_texture(name: &str) -> bool {
    [
        "Texture",
        "Texture1d",
        "Texture2d",
        "Texture2dArray",
        "Texture3d",
        "TextureCube",
        "TextureCubeArray",
    ]
    .contains(&name)
}
