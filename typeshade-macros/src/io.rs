//! The attributes that give an input or output its role.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Expr, Ident, Result, Token};

/// An expression of type `Option<Io>` for these attributes.
pub fn role(attributes: &[Attribute]) -> Result<TokenStream> {
    let find = |name| {
        let mut found = attributes.iter().filter(|attribute| attribute.path().is_ident(name));
        match (found.next(), found.next()) {
            (_, Some(second)) => {
                Err(Error::new_spanned(second, format!("`{name}` is given twice")))
            }
            (first, None) => Ok(first),
        }
    };
    let ir = quote!(::typeshade::ir);
    let (invariant, interpolate, blend) =
        (find("invariant")?, find("interpolate")?, find("blend_src")?);
    let refuse = |attribute: Option<&Attribute>, why| {
        attribute.map_or(Ok(()), |attribute| Err(Error::new_spanned(attribute, why)))
    };
    let (built_in, location) = (find("builtin")?, find("location")?);
    let name = built_in.map(Attribute::parse_args::<Ident>).transpose()?;
    if name.as_ref().is_none_or(|name| name != "position") {
        refuse(invariant, "only `#[builtin(position)]` can be `invariant`")?;
    }
    if built_in.is_some() {
        refuse(location, "a built-in has no location")?;
        refuse(interpolate, "a built-in is not interpolated")?;
    }
    if location.is_none() {
        refuse(blend, "this needs a `#[location]` beside it")?;
    }

    let any_location = interpolate.map(|_| syn::parse_quote!(#ir::Io::ANY_LOCATION));
    let location = location.map(Attribute::parse_args::<Expr>).transpose()?.or(any_location);
    let io = match (name, location) {
        (Some(_), _) if invariant.is_some() => quote!(InvariantPosition),
        (Some(name), _) => {
            let variant = variant(std::slice::from_ref(&name));
            quote!(BuiltIn(#ir::BuiltIn::#variant))
        }
        (_, Some(location)) => match (blend, interpolate) {
            (Some(blend), _) => {
                refuse(interpolate, "a colour is not interpolated")?;
                if quote!(#location).to_string() != "0" {
                    return Err(Error::new_spanned(location, "blend sources are at location 0"));
                }
                let source: Expr = blend.parse_args()?;
                quote!(BlendSource(#source))
            }
            (_, Some(interpolate)) => {
                let words = interpolate
                    .parse_args_with(Punctuated::<Ident, Token![,]>::parse_separated_nonempty)?;
                // These two are what is meant when no sampling is given.
                let is_default =
                    |at: usize, word: &Ident| at > 0 && (word == "center" || word == "first");
                let words =
                    words.into_iter().enumerate().filter(|(at, word)| !is_default(*at, word));
                let variant = variant(&words.map(|(_, word)| word).collect::<Vec<_>>());
                quote!(Interpolated(#location, #ir::Interpolation::#variant))
            }
            _ => quote!(Location(#location)),
        },
        _ => return Ok(quote!(::core::option::Option::None)),
    };
    Ok(quote!(::core::option::Option::Some(#ir::Io::#io)))
}

/// An expression of type `Option<VertexFormat>` for a field's `#[format(Unorm8x4)]`.
pub fn vertex_format(field: &syn::Field) -> Result<TokenStream> {
    let attribute = field.attrs.iter().find(|attribute| attribute.path().is_ident("format"));
    let written = attribute.map(Attribute::parse_args::<Ident>).transpose()?;
    let Some(name) = written.or_else(|| format_of_narrow(&field.ty)) else {
        return Ok(quote!(::core::option::Option::None));
    };
    let text = name.to_string();
    let (component, lanes): (&str, u8) = match text.split_once('x') {
        None if text == "Unorm10_10_10_2" => (&text, 4),
        None => (&text, 1),
        Some((component, "2")) if !component.contains('_') => (component, 2),
        Some((component, "3")) if component.ends_with("32") => (component, 3),
        Some((component, "4")) if !component.contains('_') => (component, 4),
        Some(_) => return Err(Error::new_spanned(name, "WebGPU has no such vertex format")),
    };
    let component = variant_named(component, &name);
    Ok(quote!(::core::option::Option::Some(::typeshade::ir::VertexFormat {
        component: ::typeshade::ir::Component::#component,
        lanes: #lanes,
    })))
}

/// The format that holds just a type such as `u8`, `[i16; 2]` or `U8Vec4`.
fn format_of_narrow(ty: &syn::Type) -> Option<Ident> {
    let text =
        quote!(#ty).to_string().to_lowercase().replace(['[', ']', ' '], "").replace("vec", ";");
    let (lane, count) = text.split_once(';').unwrap_or((&text, "1"));
    let component = match lane {
        "u8" => "Uint8",
        "i8" => "Sint8",
        "u16" => "Uint16",
        "i16" => "Sint16",
        _ => return None,
    };
    match count {
        "1" => Some(format_ident!("{component}")),
        "2" => Some(format_ident!("{component}x2")),
        "3" | "4" => Some(format_ident!("{component}x4")),
        _ => None,
    }
}

/// `snake_case` words as one `CamelCase` name, so that rustc checks it against the IR's own list.
fn variant(words: &[Ident]) -> Ident {
    let text = words.iter().map(Ident::to_string).collect::<Vec<_>>().join("_");
    let capitalized = text.split('_').flat_map(|word| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters)
    });
    let name: String = capitalized.filter(char::is_ascii_alphabetic).collect();
    variant_named(&name, &words[0])
}

fn variant_named(name: &str, at: &Ident) -> Ident {
    format_ident!("{}", if name.is_empty() { "Unknown" } else { name }, span = at.span())
}
