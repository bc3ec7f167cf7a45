//! The standard macros, and `raw!`.

use super::paths::{last, parent};
use super::*;
use syn::parse::ParseStream;
use syn::{Expr, ExprMatch, LitStr, Macro, Pat, parse_quote_spanned};

/// The standard macros whose meaning is assumed. The twin imports them.
const STANDARD: &str = "matches unreachable panic todo unimplemented assert assert_eq assert_ne \
    debug_assert debug_assert_eq debug_assert_ne";

/// The other macros that have no rules of the author's.
const OTHERS: &str = "cfg raw print println eprint eprintln dbg vec format format_args write writeln \
    line column file concat stringify env include include_str include_bytes asm";

pub(super) fn is_known(name: &Ident) -> bool {
    STANDARD.split_whitespace().chain(OTHERS.split_whitespace()).any(|known| name == known)
}

/// `matches!(value, pattern if guard)` as the `match` that it stands for.
pub(super) fn matches_as_match(call: &Macro) -> Result<ExprMatch> {
    call.parse_body_with(|input: ParseStream| {
        let (value, _, pattern): (Expr, Token![,], _) = (input.parse()?, input.parse()?, Pat::parse_multi_with_leading_vert(input)?);
        let keyword: Option<Token![if]> = input.parse()?;
        let guard: Option<Expr> = keyword.map(|_| input.parse()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        Ok(parse_quote_spanned!(last(&call.path).span()=> match (#value) { #pattern #keyword #guard => true, _ => false }))
    })
}

impl Recorder {
    pub(super) fn macro_call(&mut self, call: &Macro) -> Result<Out> {
        if self.expansions.is_the_authors(call) {
            return self.expanded_expr(call);
        }
        let name = last(&call.path);
        let span = name.span();
        if STANDARD.split_whitespace().any(|standard| name == standard) {
            self.prove_standard(call)?;
        }
        match name.to_string().as_str() {
            "matches" => {
                let mut whole = self.arms(&matches_as_match(call)?, false)?;
                whole.node.head.kind = NodeKind::Matches;
                Ok(Out { twin: delimited(Delimiter::Parenthesis, span, whole.twin), ..whole })
            }
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => {
                Ok(node(NodeKind::Tuple, span).leaf(quote!({})))
            }
            "unreachable" | "panic" | "todo" | "unimplemented" => {
                Ok(node(NodeKind::Unreachable, span).leaf(quote!(loop {})))
            }
            "cfg" => Ok(self.constant(call, span, String::new())),
            "raw" => self.raw(call, span),
            "assert" | "assert_eq" | "assert_ne" => self.assertion(call),
            "print" | "println" | "eprint" | "eprintln" | "dbg" => {
                refuse(call, "printing", "call the function from a test, and print there")
            }
            "vec" => refuse(call, "a `Vec`", "use an array, or leave the function to the CPU"),
            _ => refuse(
                call,
                "a call of this macro",
                "leave the function to the CPU, with `#[cpu]` in a module",
            ),
        }
    }

    /// The condition runs for what it writes. A GPU goes on whether or not it holds.
    fn assertion(&mut self, call: &Macro) -> Result<Out> {
        let name = last(&call.path);
        let span = name.span();
        let condition = call.parse_body_with(|input: ParseStream| {
            let mut condition: Expr = input.parse()?;
            if name != "assert" {
                input.parse::<Token![,]>()?;
                let other: Expr = input.parse()?;
                condition = parse_quote_spanned!(span=> (#condition) == (#other));
            }
            input.parse::<TokenStream>().map(|_message| condition)
        })?;
        let condition = self.expr(&condition)?;
        Ok(node(NodeKind::Semi, span).of([&condition], quote!({ let _ = !(#condition); })))
    }

    /// Has rustc show that a macro is the standard one. If the author has another of that name, the
    /// name is ambiguous between that and the twin's import.
    fn prove_standard(&mut self, call: &Macro) -> Result<()> {
        let name = last(&call.path);
        match parent(&call.path) {
            None if self.untyped => {}
            None => self.prove(quote!({ use #name as _; })),
            Some(parent) if parent == "std" || parent == "core" => {}
            Some(_) => return refuse(call, "a call of this macro", "use the standard library's"),
        }
        Ok(())
    }

    /// `raw!("wgsl" => "…", "glsl-es300" => "…"; a, &mut b)`.
    fn raw(&mut self, call: &Macro, span: Span) -> Result<Out> {
        let (spellings, operands) = call.parse_body_with(|input: ParseStream| {
            let mut spellings = Vec::new();
            while input.peek(LitStr) {
                let (target, _, text): (LitStr, Token![=>], LitStr) =
                    (input.parse()?, input.parse()?, input.parse()?);
                spellings.push(quote!((#target, #text)));
                input.parse::<Option<Token![,]>>()?;
            }
            input.parse::<Option<Token![;]>>()?;
            Ok((spellings, Punctuated::<Expr, Token![,]>::parse_terminated(input)?))
        })?;
        let operands = self.each(&operands, Self::expr)?;
        let hole = self.hole(quote!(::typeshade::rust::Hole::raw(&[#(#spellings),*])));
        Ok(node(NodeKind::Raw, span)
            .number(hole)
            .of(&operands, quote!({ let _ = (#(#operands,)*); })))
    }
}
