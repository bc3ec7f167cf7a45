//! `call!`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprCall, Result};

pub fn expand(call: ExprCall) -> Result<TokenStream> {
    let Expr::Path(function) = &*call.func else {
        return Err(Error::new_spanned(call.func, "expected the path of a `#[shader]` function"));
    };
    let (mut names, mut values, mut witnesses) = (Vec::new(), Vec::new(), Vec::new());
    for (at, argument) in call.args.iter().enumerate() {
        let (name, span) = (format_ident!("__argument{at}"), argument.span());
        let (value, witness) = match argument {
            Expr::Reference(reference) => {
                let (operand, witness) = (
                    &reference.expr,
                    if reference.mutability.is_some() { "exclusive" } else { "shared" },
                );
                (quote!(#operand), format_ident!("{witness}", span = span))
            }
            _ => (
                quote_spanned!(span=> ::typeshade::builder::IntoExpr::into_argument(#argument)),
                format_ident!("owned", span = span),
            ),
        };
        witnesses.push(quote_spanned!(span=> ::typeshade::rust::witness::#witness(#name)));
        names.push(name);
        values.push(value);
    }
    let called = crate::body::Called { arguments: call.args.len(), may_be_unsafe: false };
    let item = crate::body::with_companion(function, &quote!(__slot), Some(called));
    Ok(quote!(match (#(#values,)* ::typeshade::rust::twin::__new_slot(),) {
        (#(#names,)* __slot,) => {
            use ::typeshade::rust::twin::*;
            ::typeshade::rust::call_from_builder(|| #item(#(#witnesses),*), __slot.function(), &[#(#names.into()),*], &[#(::typeshade::rust::witness::type_name(&#names)),*])
        }
    }))
}
