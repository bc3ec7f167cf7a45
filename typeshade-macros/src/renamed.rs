//! The macros write `::typeshade`, which a crate may have under another name.

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::{Group, Ident, TokenStream, TokenTree};

pub fn follow(output: TokenStream) -> proc_macro::TokenStream {
    // Looking the name up runs cargo, which is a tenth of a rebuild. rustc's `--extern` spares that.
    if std::env::args_os().any(|argument| argument.as_encoded_bytes().starts_with(b"typeshade=")) {
        return output.into();
    }
    match crate_name("typeshade") {
        Ok(FoundCrate::Name(name)) if name != "typeshade" => rename(output, &name).into(),
        _ => output.into(),
    }
}

fn rename(tokens: TokenStream, name: &str) -> TokenStream {
    let mut colons = 0;
    let each = tokens.into_iter().map(|token| {
        let starts_path = colons >= 2;
        colons = if matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ':') {
            colons + 1
        } else {
            0
        };
        match token {
            TokenTree::Ident(ident) if starts_path && ident == "typeshade" => {
                Ident::new(name, ident.span()).into()
            }
            TokenTree::Group(group) => {
                let mut renamed = Group::new(group.delimiter(), rename(group.stream(), name));
                renamed.set_span(group.span());
                renamed.into()
            }
            other => other,
        }
    });
    each.collect()
}
