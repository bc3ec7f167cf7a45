//! `#[derive(GpuType)]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Expr, Field, Member, Result, Type, parse_quote};

pub fn derive(mut input: DeriveInput) -> Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(&input.ident, "`GpuType` can be derived only for a struct"));
    };
    if data.fields.is_empty() {
        return Err(Error::new_spanned(&input.ident, "a shader's struct needs at least one field"));
    }
    let (ir, data_types) = (quote!(::typeshade::ir), quote!(::typeshade::data));
    for param in input.generics.type_params_mut() {
        param.bounds.push(parse_quote!(#data_types::GpuType));
    }
    let (generics, arguments, where_clause) = input.generics.split_for_impl();
    let (ident, name) = (&input.ident, input.ident.unraw().to_string());

    let fields: Vec<Member> = data.fields.members().collect();
    let members = data.fields.iter().zip(&fields).map(|(field, name)| member(field, name));
    let members = members.collect::<Result<Vec<_>>>()?;
    let describe = quote! {
        #[automatically_derived]
        impl #generics #data_types::Describe for #ident #arguments #where_clause {
            fn describe(
                types: &mut #ir::Types,
            ) -> ::core::result::Result<#ir::Type, ::typeshade::Diagnostic> {
                let members = ::std::vec![#(#members),*];
                types.structure(#name, members)
            }
        }
    };
    if data.fields.iter().any(|field| matches!(field.ty, Type::Slice(_))) {
        return Ok(describe);
    }

    let traits: Vec<_> = (data.fields.iter().map(|field| &field.ty))
        .map(|ty| quote_spanned!(ty.span()=> <#ty as #data_types::GpuType>))
        .collect();
    Ok(quote! {
        #describe

        #[automatically_derived]
        impl #generics #data_types::GpuType for #ident #arguments #where_clause {
            fn write_words(&self, words: &mut #ir::Words) {
                #(#traits::write_words(&self.#fields, words);)*
            }

            fn read_words(next: &mut impl ::core::ops::FnMut() -> u32) -> Self {
                Self { #(#fields: #traits::read_words(next)),* }
            }
        }
    })
}

/// An expression for one field as an `ir::Member`.
fn member(field: &Field, name: &Member) -> Result<TokenStream> {
    let name = match name {
        Member::Named(ident) => ident.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    };
    let none = quote!(::core::option::Option::None);
    let (mut align, mut size) = (none.clone(), none);
    for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("layout")) {
        attribute.parse_nested_meta(|meta| {
            let target = match meta.path.get_ident() {
                Some(key) if key == "align" => &mut align,
                Some(key) if key == "size" => &mut size,
                _ => return Err(meta.error("expected `align` or `size`")),
            };
            let bytes: Expr = meta.value()?.parse()?;
            *target = quote!(::core::option::Option::Some(#bytes));
            Ok(())
        })?;
    }
    let (ty, io) = (&field.ty, crate::io::role(&field.attrs)?);
    let describe = quote_spanned!(ty.span()=> <#ty as ::typeshade::data::Describe>::describe);
    Ok(quote! {
        ::typeshade::ir::Member { name: #name.into(), ty: #describe(types)?, io: #io, align: #align, size: #size }
    })
}
