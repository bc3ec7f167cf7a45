//! Expressions that are neither calls, operators nor control flow.

use super::paths::{constant_name, is_associated, is_capitalized, last, parent, plain_path};
use super::*;
use crate::gpu_type::member_name;

use syn::spanned::Spanned;
use syn::{Expr, ExprPath, ExprStruct, ExprUnary, Lit, Member, Path, RangeLimits};

impl Recorder {
    pub(super) fn expr(&mut self, expr: &Expr) -> Result<Out> {
        let is_result = std::mem::take(&mut self.is_result);
        let configured = self.has_conditions.then(|| self.configured_parts(expr)).transpose()?;
        let expr = configured.as_ref().unwrap_or(expr);
        let brackets = |span: &proc_macro2::extra::DelimSpan, inner| {
            delimited(Delimiter::Bracket, span.join(), inner)
        };
        let parentheses = |span, inner| delimited(Delimiter::Parenthesis, span, inner);
        Ok(match expr {
            Expr::Lit(literal) => self.literal(&literal.lit, None)?,
            Expr::Path(path)
                if is_result && is_none(&path.path) && !self.type_params.is_empty() =>
            {
                // Its type would need a bound on the parameters. The other results tell it.
                self.prove_option(&path.path);
                node(NodeKind::None, last(&path.path).span()).leaf(path)
            }
            Expr::Path(path) => self.path(path, None)?,
            Expr::Group(syn::ExprGroup {
                expr, group_token: syn::token::Group { span }, ..
            }) => {
                let inner = self.expr(expr)?;
                Out { twin: parentheses(*span, inner.twin), ..inner }
            }
            Expr::Paren(paren) => {
                let inner = self.expr(&paren.expr)?;
                Out { twin: parentheses(paren.paren_token.span.join(), inner.twin), ..inner }
            }
            Expr::Tuple(tuple) => {
                let (parts, span) =
                    (self.each(&tuple.elems, Self::argument)?, tuple.paren_token.span.join());
                node(NodeKind::Tuple, span).of(&parts, parentheses(span, quote!(#(#parts,)*)))
            }
            Expr::Array(array) => {
                let (parts, span) =
                    (self.each(&array.elems, Self::expr)?, &array.bracket_token.span);
                node(NodeKind::Array, span.join()).of(&parts, brackets(span, quote!(#(#parts),*)))
            }
            Expr::Repeat(repeat) => {
                let (element, length, span) =
                    (self.expr(&repeat.expr)?, &repeat.len, &repeat.bracket_token.span);
                let (slot, whole) =
                    (self.slot(span.join()), Out::bare(brackets(span, quote!(#element; #length))));
                node(NodeKind::Repeat, span.join())
                    .number(self.hole(quote!(#slot.length())))
                    .of([&element], tie(&slot, "is", &whole))
            }
            Expr::Struct(literal) => self.structure(literal)?,
            Expr::Field(field) => {
                let (name, dot, member) =
                    (member_name(&field.member), field.dot_token, &field.member);
                let base = match &*field.base {
                    Expr::Path(path) => self.path(path, Some(&name))?,
                    base => self.expr(base)?,
                };
                let span = if let Member::Named(name) = member { name.span() } else { dot.span };
                let (twin, hole) = self.typed(&base);
                node(NodeKind::Field, span)
                    .text(name)
                    .number(hole)
                    .of([&base], quote!(#twin #dot #member))
            }
            Expr::Index(index) => self.index(index)?,
            Expr::Reference(reference) => {
                let (and, mutability) = (reference.and_token, reference.mutability);
                let place = self.argument(&reference.expr)?;
                node(if mutability.is_some() { NodeKind::RefMut } else { NodeKind::Ref }, and.span)
                    .of([&place], quote!(#and #mutability #place))
            }
            Expr::Unary(unary) => self.unary(unary)?,
            Expr::Binary(binary) => self.binary(binary)?,
            Expr::Assign(assign) => {
                let (place, value, equals) =
                    (self.expr(&assign.left)?, self.expr(&assign.right)?, assign.eq_token);
                node(NodeKind::Assign, equals.span)
                    .of([&place, &value], quote!(#place #equals #value))
            }
            Expr::Infer(wild) => node(NodeKind::Wild, wild.span()).leaf(wild),
            Expr::Cast(cast) => self.cast(cast)?,
            Expr::Range(range) => {
                let limits = range.limits;
                let (start, end) =
                    (self.optional(range.start.as_deref())?, self.optional(range.end.as_deref())?);
                let text = if matches!(limits, RangeLimits::Closed(_)) { "closed" } else { "" };
                node(NodeKind::Range, limits.span())
                    .text(text)
                    .of([&start, &end], quote!(#start #limits #end))
            }
            Expr::Const(block) => self.constant(block, block.const_token.span, String::new()),
            Expr::Call(call) => self.call(call)?,
            Expr::MethodCall(call) => self.method_call(call)?,
            Expr::Macro(call) => self.macro_call(&call.mac)?,
            Expr::Async(_) | Expr::Await(_) => {
                return refuse(expr, "`async`", "call a plain function");
            }
            Expr::RawAddr(_) => return refuse(expr, "raw pointers", "use references"),
            _ => self.flow(expr, is_result)?,
        })
    }

    /// An expression, or a node that says that there is none.
    pub(super) fn optional(&mut self, expr: Option<&Expr>) -> Result<Out> {
        expr.map_or_else(
            || Ok(node(NodeKind::Absent, Span::call_site()).leaf(quote!())),
            |expr| self.expr(expr),
        )
    }

    /// A literal, with the `-` before it if it has one, so that `-2147483648` is in range.
    pub(super) fn literal(&mut self, literal: &Lit, minus: Option<Token![-]>) -> Result<Out> {
        let (span, sign) = (
            minus.map_or(literal.span(), |minus| minus.span),
            if minus.is_some() { "-" } else { "" },
        );
        let digits = match literal {
            Lit::Int(int) => int.base10_digits().into(),
            Lit::Float(float) => float.base10_digits().into(),
            Lit::Byte(byte) => byte.value().to_string(),
            _ => String::new(),
        };
        let number = |kind| node(kind, span).text(format_args!("{sign}{digits}"));
        let twin = quote!(#minus #literal);
        Ok(match literal {
            Lit::Bool(value) => node(NodeKind::Bool, span).text(value.value).leaf(twin),
            _ if literal.suffix() == "f32" => number(NodeKind::F32).leaf(twin),
            _ if literal.suffix() == "f64" => number(NodeKind::F64).leaf(twin),
            _ if self.untyped && literal.suffix() == "u32" => number(NodeKind::U32).leaf(twin),
            _ if self.untyped && literal.suffix() == "usize" => number(NodeKind::Usize).leaf(twin),
            Lit::Int(_) | Lit::Byte(_) | Lit::Float(_) => {
                let slot = self.slot(span);
                let hole = self.hole(quote_spanned!(span=> #slot.ty()));
                let kind =
                    if let Lit::Float(_) = literal { NodeKind::Float } else { NodeKind::Int };
                number(kind).number(hole).leaf(tie(&slot, "is", &Out::bare(twin)))
            }
            Lit::ByteStr(_) => self.constant(literal, span, String::new()),
            _ => return refuse(literal, "text", "use a number, or an enum"),
        })
    }

    /// As [`expr`](Self::expr), where the lowering can tell the type of a float literal by itself.
    pub(super) fn operand(&mut self, expr: &Expr) -> Result<Out> {
        match bare_float(expr) {
            Some(digits) => Ok(node(NodeKind::Float, expr.span()).text(digits).leaf(expr)),
            None => self.expr(expr),
        }
    }

    /// A local variable or a constant. `field` is the one that is taken from it next.
    pub(super) fn path(&mut self, path: &ExprPath, field: Option<&str>) -> Result<Out> {
        if let Some(plain) = self.outside_its_macro(&path.path)? {
            return self.path(&ExprPath { path: plain, ..path.clone() }, field);
        }
        let name = last(&path.path);
        let span = name.span();
        if let Some(local) = path.path.get_ident().and_then(|name| self.local(name)) {
            self.prove_local(name, local)?;
            self.mention(local, field);
            return Ok(node(NodeKind::Local, span).number(local).leaf(twin_name(name)));
        }
        if is_none(&path.path) {
            self.prove_option(&path.path);
            let (slot, bare) = (self.slot(span), Out::bare(quote!(#path)));
            return Ok(node(NodeKind::Zero, span)
                .number(self.hole(quote_spanned!(span=> #slot.none())))
                .leaf(tie(&slot, "is", &bare)));
        }
        // It holds nothing, so its parameter needs no bound.
        if name == "PhantomData" {
            return Ok(node(NodeKind::Tuple, span).leaf(quote_spanned!(span=> __phantom(#path))));
        }
        // On a 32-bit host too, it goes with the shader's `leading_zeros`.
        if name == "BITS" && parent(&path.path).is_some_and(|parent| parent == "usize") {
            return Ok(node(NodeKind::UsizeBits, span).leaf(path));
        }
        if is_capitalized(name) {
            let text = if self.const_params.contains(name) {
                String::new()
            } else {
                constant_name(&path.path)
            };
            return Ok(self.constant(path, span, text));
        }
        match is_associated(path) || parent(&path.path).is_some() {
            true => self.function_item(path, None),
            // Most likely a misspelt variable, which rustc then reports once.
            false => Ok(node(NodeKind::Unknown, span).text(name).leaf(path)),
        }
    }

    /// Something that the CPU computes as the module is built.
    pub(super) fn constant(&mut self, value: impl ToTokens, span: Span, name: String) -> Out {
        let (slot, bare) = (self.slot(span), Out::bare(quote!(#value)));
        let number = self.computed(|types| quote_spanned!(span=> #slot.read(&#value, #types)));
        let hole = self.hole(quote_spanned!(span=> #slot.constant(#number)));
        node(NodeKind::Constant, span).text(name).number(hole).leaf(tie(&slot, "is", &bare))
    }

    fn structure(&mut self, literal: &ExprStruct) -> Result<Out> {
        let path = &plain_path(&literal.path);
        let span = last(path).span();
        let mut parts = Vec::new();
        for field in &literal.fields {
            let (member, value) = (&field.member, self.argument(&field.expr)?);
            parts.push(
                node(NodeKind::Named, span)
                    .text(member_name(member))
                    .of([&value], quote!(#member: #value,)),
            );
        }
        if let Some(rest) = &literal.rest {
            let rest = self.expr(rest)?;
            parts.push(node(NodeKind::Rest, span).of([&rest], quote!(..#rest)));
        }
        let (slot, fields) = (
            self.slot(span),
            delimited(Delimiter::Brace, literal.brace_token.span.join(), quote!(#(#parts)*)),
        );
        let hole = self.declaration(&slot, path);
        let bare = Out::bare(quote!(#path #fields));
        Ok(node(NodeKind::Construct, span)
            .text(last(path))
            .number(hole)
            .of(&parts, tie(&slot, "is", &bare)))
    }

    /// A hole for the struct or enum in `slot`, which `path` constructs or matches.
    pub(super) fn declaration(&mut self, slot: &Ident, path: &Path) -> Option<usize> {
        let name = syn::ext::IdentExt::unraw(last(path)).to_string();
        // Only an import can give a variant another name.
        let may_be_imported = name != "Self" && !parent(path).is_some_and(is_capitalized);
        let is_own_name = match may_be_imported && !self.untyped {
            true => {
                let test = quote!(|__value| match __value { #path { .. } => true, _ => false });
                let test = self.among_items(test);
                // It must not hold the slot, whose type may have a parameter that is not `'static`.
                self.constants.push(quote!(&{
                    let __test = #slot.matcher(#test);
                    move |__types: &mut _| __is_named(#name, __test, __types)
                }));
                let number = self.constants.len() - 1;
                quote!(::core::option::Option::Some(#number))
            }
            false => quote!(::core::option::Option::None),
        };
        self.hole(quote_spanned!(slot.span()=> #slot.declaration(#is_own_name)))
    }
}

fn is_none(path: &Path) -> bool {
    last(path) == "None" && parent(path).is_none_or(|parent| parent == "Option")
}

/// The digits of a float literal with no suffix, with its sign.
pub(super) fn bare_float(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Lit(syn::ExprLit { lit: Lit::Float(float), .. }) if float.suffix().is_empty() => {
            Some(float.base10_digits().into())
        }
        Expr::Unary(ExprUnary { op: syn::UnOp::Neg(_), expr, .. })
            if matches!(**expr, Expr::Lit(_)) =>
        {
            Some(format!("-{}", bare_float(expr)?))
        }
        _ => None,
    }
}

pub(super) fn is_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(literal) => {
            matches!(literal.lit, Lit::Int(_) | Lit::Float(_) | Lit::Bool(_) | Lit::Byte(_))
        }
        Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Unary(ExprUnary { expr, .. }) => is_literal(expr),
        _ => false,
    }
}
