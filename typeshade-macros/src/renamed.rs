//! The macros write `::typeshade`, which a crate may have under another name.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use std::path::Path;
use std::sync::LazyLock;

/// The other name, from rustc's `--extern name=path`. Reading the manifest would take a TOML parser,
/// which is a fifth of a clean build.
static RENAMED: LazyLock<Option<String>> = LazyLock::new(|| {
    let lines = |argument: std::ffi::OsString| {
        let argument = argument.to_string_lossy();
        // Cargo puts a long command line in a file.
        let file = argument.strip_prefix('@').and_then(|path| std::fs::read_to_string(path).ok());
        Vec::from_iter(file.as_deref().unwrap_or(&argument).lines().map(String::from))
    };
    let names =
        Vec::from_iter(std::env::args_os().flat_map(lines).filter_map(|line| name_in(&line)));
    names.first().filter(|_| !names.iter().any(|name| name == "typeshade")).cloned()
});

fn name_in(argument: &str) -> Option<String> {
    // Cargo passes the flag and its value apart, and rustdoc joins them.
    let value = argument.strip_prefix("--extern=").unwrap_or(argument);
    let (name, path) = value.split_once('=')?;
    // Options such as `priv:` come before the name.
    let name = name.rsplit(':').next()?;
    let is_ours = Path::new(path).file_name()?.to_str()?.starts_with("libtypeshade-");
    (is_ours && syn::parse_str::<Ident>(name).is_ok()).then(|| name.to_string())
}

pub fn follow(output: TokenStream) -> proc_macro::TokenStream {
    match &*RENAMED {
        Some(name) => rename(output, name).into(),
        None => output.into(),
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
