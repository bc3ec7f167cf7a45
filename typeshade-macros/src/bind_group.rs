//! `#[derive(BindGroup)]`.

use crate::gpu_type::member_name;
use crate::resource;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Data, DeriveInput, Error, Result};

pub fn derive(input: DeriveInput) -> Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(&input.ident, "a bind group is a struct"));
    };
    let resources = data.fields.iter().zip(data.fields.members()).map(|(field, member)| {
        let Some(attribute) = resource::kind(&field.attrs) else {
            let message = "add `#[uniform]`, `#[storage]`, `#[texture]` or `#[sampler]`";
            return Err(Error::new_spanned(field, message));
        };
        resource::declare(attribute, &member_name(&member), &field.ty, true)
    });
    let (ident, resources) = (&input.ident, resources.collect::<Result<Vec<_>>>()?);
    let names = data.fields.members().map(|member| member_name(&member));
    let (parameters, arguments, where_clause) = input.generics.split_for_impl();
    let bindings = crate::bindings::of_group(&input, &data.fields);
    Ok(quote! {
        #bindings

        #[automatically_derived]
        impl #parameters ::typeshade::rust::BindGroup for #ident #arguments #where_clause {
            const RESOURCES: &'static [::typeshade::rust::Resource] = &[#(#resources),*];
        }

        #[doc(hidden)]
        impl #parameters #ident #arguments #where_clause {
            pub const RESOURCES_IN_A_SHADER: &'static [::typeshade::rust::Resource] = <Self as ::typeshade::rust::BindGroup>::RESOURCES;
        }

        #[automatically_derived]
        impl #parameters ::typeshade::data::Declared for #ident #arguments #where_clause {
            const DECLARATION: &'static ::typeshade::data::Declaration = &::typeshade::data::Declaration {
                name: stringify!(#ident),
                variants: &[::typeshade::data::Variant { name: "", fields: &[#(::typeshade::data::Field::new(#names)),*] }],
                origin: ::core::option::Option::Some(::typeshade::rust::origin!()),
            };
        }
    })
}
