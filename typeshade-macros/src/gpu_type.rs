//! `#[derive(GpuType)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Data, DeriveInput, Error, Expr, Field, Fields, Ident, Member, Result, Type, Visibility,
    parse_quote,
};

pub fn derive(input: DeriveInput) -> Result<TokenStream> {
    let variants: Vec<(Option<&Ident>, &Fields)> = match &input.data {
        Data::Struct(data) => vec![(None, &data.fields)],
        Data::Enum(data) if !data.variants.is_empty() => {
            data.variants.iter().map(|variant| (Some(&variant.ident), &variant.fields)).collect()
        }
        _ => {
            return Err(Error::new_spanned(
                &input.ident,
                "a shader has no unions and no empty enums",
            ));
        }
    };
    let types: Vec<&Type> =
        variants.iter().flat_map(|(_, fields)| fields.iter().map(|field| &field.ty)).collect();
    let (ident, is_enum) = (&input.ident, variants[0].0.is_some());
    let mut bounded = input.generics.clone();
    bounded.type_params_mut().for_each(|param| param.bounds.push(parse_quote!(__data::GpuType)));
    // A module asks for this on each type, and one that holds a `String` is then no error until a shader
    // needs it. `for` puts off the bound.
    if input.attrs.iter().any(|attribute| attribute.path().is_ident("if_its_fields_are")) {
        let sized = types.iter().filter(|ty| !matches!(ty, Type::Slice(_)));
        let bounds =
            sized.map(|ty| -> syn::WherePredicate { parse_quote!(for<'any> #ty: __data::GpuType) });
        bounded.make_where_clause().predicates.extend(bounds);
    }
    let header = |generics: &syn::Generics, name: TokenStream| {
        let (parameters, arguments, where_clause) = generics.split_for_impl();
        quote!(#[automatically_derived] impl #parameters #name for #ident #arguments #where_clause)
    };

    let declared =
        header(if is_enum { &bounded } else { &input.generics }, quote!(__data::Declared));
    let (name, described) =
        (ident.unraw().to_string(), variants.iter().map(variant).collect::<Result<Vec<_>>>()?);
    let of_enum = is_enum.then(|| {
        quote!(
            const TYPE: Option<__rust::TypeOf> = Some(<Self as __data::Describe>::describe);
        )
    });
    let example = (is_enum && !types.is_empty()).then(|| {
        quote!(
            fn example(variant: u32) -> Option<Self> {
                __data::example_of(variant)
            }
        )
    });
    let mut items = quote! {
        #declared {
            const DECLARATION: &'static __data::Declaration = &__data::Declaration { name: #name, variants: &[#(#described),*], origin: Some(__rust::origin!()) };
            #of_enum
            #example
        }
    };

    items.extend(equality(&input, &variants, is_enum && types.is_empty()));
    let has_lifetime = input.generics.lifetimes().next().is_some();
    if !has_lifetime && !types.iter().any(|ty| matches!(ty, Type::Reference(_))) {
        let (describe, body) =
            (header(&bounded, quote!(__data::Describe)), describe(&variants, &types)?);
        items.extend(quote!(#describe { #body }));
        if !types.iter().any(|ty| matches!(ty, Type::Slice(_))) {
            let gpu_type = header(&bounded, quote!(__data::GpuType));
            let body = match (is_enum, types.is_empty()) {
                (false, _) => struct_words(variants[0].1),
                (true, true) => discriminant_words(&variants),
                (true, false) => enum_words(&variants),
            };
            items.extend(quote!(#gpu_type { #body }));
        }
    }
    Ok(quote! {
        #[allow(irrefutable_let_patterns, private_bounds, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        const _: () = {
            use ::typeshade::rust::derived::*;
            #items
        };
    })
}

/// `==` is what `#[shader]` has seen of it. An enum with no fields has so few values that its own
/// can be tried on them all instead.
fn equality(
    input: &DeriveInput,
    variants: &[(Option<&Ident>, &Fields)],
    is_fieldless: bool,
) -> TokenStream {
    let ident = &input.ident;
    let mut generics = input.generics.clone();
    let arguments = input.generics.split_for_impl().1;
    if is_fieldless {
        // `for` puts off the bound, which would otherwise be an error where it does not hold.
        generics.make_where_clause().predicates.push(parse_quote!(for<'any> Self: PartialEq));
        let (parameters, _, where_clause) = generics.split_for_impl();
        let all = every_value(variants);
        return quote! {
            #[automatically_derived]
            impl #parameters __rust::Equals for #ident #arguments #where_clause {
                const HOLE: __rust::Hole = match __rust::implicit::Probe::<Self, __rust::op::PartialEq>::HOLE {
                    Some(own) => own,
                    None => __rust::Hole::equal_variants(|| __rust::implicit::is_identity(#all)),
                };
            }
        };
    }
    let own = quote!(__rust::Operator<__rust::op::PartialEq, __Other>);
    generics.params.push(parse_quote!(__Other: ?Sized));
    generics.make_where_clause().predicates.push(parse_quote!(Self: #own));
    let (parameters, _, where_clause) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #parameters __rust::Equals<__Other> for #ident #arguments #where_clause {
            const HOLE: __rust::Hole = <Self as #own>::HOLE;
        }
    }
}

/// A slice of the variants of an enum with no fields.
fn every_value(variants: &[(Option<&Ident>, &Fields)]) -> TokenStream {
    let names = variants.iter().map(|(name, _)| name);
    quote!(&[#(Self::#names {}),*])
}

fn variant((name, fields): &(Option<&Ident>, &Fields)) -> Result<TokenStream> {
    let name = name.map(|name| name.unraw().to_string()).unwrap_or_default();
    let fields = fields.iter().zip(fields.members()).map(|(field, name)| declare(field, &name));
    let fields = fields.collect::<Result<Vec<_>>>()?;
    Ok(quote!(__data::Variant { name: #name, fields: &[#(#fields),*] }))
}

/// A field's name in the IR.
pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(ident) => crate::rules::unmarked(ident).unraw().to_string(),
        Member::Unnamed(index) => format!("_{}", index.index),
    }
}

fn declare(field: &Field, name: &Member) -> Result<TokenStream> {
    let (mut align, mut size) = (quote!(None), quote!(None));
    for attribute in field.attrs.iter().filter(|attribute| attribute.path().is_ident("layout")) {
        attribute.parse_nested_meta(|meta| {
            let target = match meta.path.get_ident() {
                Some(key) if key == "align" => &mut align,
                Some(key) if key == "size" => &mut size,
                _ => return Err(meta.error("expected `align` or `size`")),
            };
            let bytes: Expr = meta.value()?.parse()?;
            *target = quote!(Some(#bytes));
            Ok(())
        })?;
    }
    let (name, io) = (member_name(name), crate::io::role(&field.attrs)?);
    let format = crate::io::vertex_format(field)?;
    let is_slice = matches!(&field.ty, Type::Reference(to) if matches!(*to.elem, Type::Slice(_)));
    let visibility = match &field.vis {
        Visibility::Public(_) => quote!(Public),
        Visibility::Restricted(scope) if scope.path.is_ident("crate") => quote!(Crate),
        Visibility::Restricted(_) => quote!(Restricted),
        Visibility::Inherited => quote!(Private),
    };
    Ok(
        quote!(__data::Field { name: #name, visibility: __data::Visibility::#visibility, is_slice: #is_slice, io: #io, align: #align, size: #size, format: #format }),
    )
}

fn describe(variants: &[(Option<&Ident>, &Fields)], types: &[&Type]) -> Result<TokenStream> {
    let each: Vec<_> =
        types.iter().map(|ty| quote_spanned!(ty.span()=> <#ty as __data::Describe>)).collect();
    let roles = variants[0]
        .1
        .iter()
        .map(|field| crate::io::role(&field.attrs))
        .collect::<Result<Vec<_>>>()?;
    let is_fieldless = variants[0].0.is_some() && types.is_empty();
    let names = variants.iter().map(|(name, _)| name);
    let discriminants = quote!([#(Self::#names {} as i128),*]);
    let sign = is_fieldless.then(|| {
        quote!(const HAS_NEGATIVE_DISCRIMINANT: bool = __rust::implicit::has_negative(&#discriminants);)
    });
    let all = every_value(variants);
    let ty = match is_fieldless {
        true => quote! {

            __rust::implicit::fieldless(#all, &#discriminants, __rust::implicit::Probe::<Self>::CLONE, __rust::implicit::Probe::<Self>::HAS_DEREF)
        },
        false => quote! {
            let fields = [#(#each::describe(_types)?),*];
            <Self as __data::Declared>::DECLARATION.ty(_types, &fields)
        },
    };
    Ok(quote! {
        const NEEDS: __rust::Mask = __rust::Mask::NONE #(.or(#each::NEEDS))*;
        const INTERFACE_NEEDS: __rust::Mask = __rust::Mask::NONE #(.or(__rust::Mask::of_role(#roles)))*;

        #sign

        fn describe(_types: &mut __ir::Types) -> __rust::Described {
            __rust::implicit::storable::<Self>(__rust::implicit::Probe::<Self, __rust::op::Drop>::HOLE)?;
            #ty
        }
    })
}

fn words(write: TokenStream, read: TokenStream) -> TokenStream {
    quote! {
        // Only as one function does a value become a plain copy of its bytes.
        #[inline(always)]
        fn write_words(&self, put: &mut impl FnMut(u32)) {
            #write
        }

        fn read_words(next: &mut impl FnMut() -> u32) -> Self {
            #read
        }
    }
}

fn struct_words(fields: &Fields) -> TokenStream {
    let members: Vec<_> = fields.members().collect();
    let each: Vec<_> = fields
        .iter()
        .map(|Field { ty, .. }| quote_spanned!(ty.span()=> <#ty as __data::GpuType>))
        .collect();
    match fields.is_empty() {
        true => words(quote!(put(0);), quote!(next(); Self {})),
        false => words(
            quote!(#(#each::write_words(&self.#members, put);)*),
            quote!(Self { #(#members: #each::read_words(next)),* }),
        ),
    }
}

/// A word that is no discriminant, such as the zero of fresh memory, reads as the first variant.
fn discriminant_words(variants: &[(Option<&Ident>, &Fields)]) -> TokenStream {
    let names: Vec<_> = variants.iter().map(|(name, _)| name).collect();
    let first = names[0];
    words(
        quote!(put(match self { #(Self::#names {} => Self::#names {} as u32,)* });),
        quote!(match next() { #(word if word == Self::#names {} as u32 => Self::#names {},)* _ => Self::#first {} }),
    )
}

fn enum_words(variants: &[(Option<&Ident>, &Fields)]) -> TokenStream {
    let (mut numbers, mut writes, mut reads, mut arms) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (number, (name, fields)) in (0_u32..).zip(variants) {
        numbers.push(quote!(Self::#name { .. } => #number));
        let mut values = Vec::new();
        for member in fields.members() {
            let value = format_ident!("field_{}", reads.len());
            writes.push(quote!(__data::write_payload(if let Self::#name { #member: field, .. } = self { Some(field) } else { None }, put);));
            reads.push(quote!(let #value = __data::GpuType::read_words(next);));
            values.push(quote!(#member: #value));
        }
        let label = if number as usize + 1 == variants.len() { quote!(_) } else { quote!(#number) };
        arms.push(quote!(#label => Self::#name { #(#values),* }));
    }
    words(
        quote!(put(match self { #(#numbers),* }); #(#writes)*),
        quote!(let variant = next(); #(#reads)* match variant { #(#arms),* }),
    )
}
