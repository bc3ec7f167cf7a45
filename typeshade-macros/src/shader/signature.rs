//! An entry as a host sees it: its `of`, and the traits by which rustc checks a pipeline and a draw.

use super::bounds::{turbofish, with_parallels};
use super::entry::{is_from, name_of, parameters};
use crate::bindings::{Wants, is_concrete, signature, wanted};
use crate::resource::{self, pointee};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Generics, Ident, PatType, ReturnType, Signature, Type};

/// The traits are implemented for the companion, which all instances of a function share. So a type
/// that depends on a generic parameter is left for the host to check.
pub fn expand(function: &Signature, stage: &Ident) -> TokenStream {
    let signature = signature();
    let name = &function.ident;
    let is_concrete = |ty: &Type| is_concrete(ty, &function.generics);
    let mut wants = Wants::default();
    let mut varyings = Vec::new();
    for parameter @ PatType { ty, attrs, .. } in parameters(function) {
        let is_from_any =
            |sources: &[&str]| sources.iter().any(|source| is_from(parameter, source));
        let if_concrete = |wanted: TokenStream| is_concrete(ty).then_some(wanted);
        if let Some(attribute) = resource::kind(attrs) {
            wants.add(&name_of(parameter), if_concrete(wanted(attribute, ty)));
        } else if is_from(parameter, "group") {
            if is_concrete(ty) {
                wants.add_group(pointee(ty).0);
            }
        } else if is_from_any(&["builtin", "workgroup", "overridable"]) {
            continue;
        } else if stage == "Vertex" {
            wants.add(&name_of(parameter), if_concrete(quote!(#signature::Vertices<#ty>)));
        } else if !is_from_any(&["location", "interpolate"]) && !is_number(ty) && is_concrete(ty) {
            varyings.push(ty);
        }
    }
    let accepts = wants.implement(quote!(#name), &Generics::default());

    let of_stage = match (stage.to_string().as_str(), &function.output) {
        ("Vertex", ReturnType::Type(_, result)) if is_concrete(result) => quote! {
            impl #signature::VertexEntry for #name {}
            impl #signature::Returns<#result> for #name {}
        },
        ("Vertex", _) => quote! {
            impl #signature::VertexEntry for #name {}
            impl<__Any> #signature::Returns<__Any> for #name {}
        },
        ("Fragment", _) => quote! {
            impl<__Vertex> #signature::Follows<__Vertex> for #name
                where #(__Vertex: #signature::Returns<#varyings>,)* {}
        },
        _ => quote!(impl #signature::ComputeEntry for #name {}),
    };
    let generics = with_parallels(&function.generics);
    let (parameters, _, where_clause) = generics.split_for_impl();
    let arguments = turbofish(&function.generics);
    quote!(::typeshade::with_host! {
        #accepts
        #of_stage
        impl #name {
            /// This entry in a module, to make a pipeline of.
            pub fn of #parameters (module: &dyn ::typeshade::host::Shader) -> ::typeshade::host::Entry<'_, Self> #where_clause {
                ::typeshade::host::Entry::of_function(module, (Self::entry_point #arguments ().name)())
            }
        }
    })
}

/// Whether a type is spelled as a scalar or a vector, and so is one varying and not a struct of them.
fn is_number(ty: &Type) -> bool {
    let Type::Path(path) = pointee(ty).0 else { return false };
    path.path.segments.last().is_some_and(|last| {
        let name = last.ident.to_string();
        let vector = name.trim_start_matches(['I', 'U', 'H']);
        ["f16", "f32", "i32", "u32", "usize", "Quat"].contains(&&*name)
            || ["Vec2", "Vec3", "Vec3A", "Vec4"].contains(&vector)
    })
}
