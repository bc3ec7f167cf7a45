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
    }
    if location.is_none() {
        refuse(interpolate.or(blend), "this needs a `#[location]` beside it")?;
    }

    let io = match (name, location.map(Attribute::parse_args::<Expr>).transpose()?) {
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

/// `snake_case` words as one `CamelCase` name, so that rustc checks it against the IR's own list.
fn variant(words: &[Ident]) -> Ident {
    let text = words.iter().map(Ident::to_string).collect::<Vec<_>>().join("_");
    let capitalized = text.split('_').flat_map(|word| {
        let mut letters = word.chars();
        letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters)
    });
    let name: String = capitalized.filter(char::is_ascii_alphabetic).collect();
    format_ident!("{}", if name.is_empty() { "Unknown" } else { &name }, span = words[0].span())
}
