//! Expressions that are neither calls nor control flow.

use super::paths::{constant_name, is_associated, is_capitalized, last, parent};
use super::*;
use crate::gpu_type::member_name;
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::{
    BinOp, Expr, ExprBinary, ExprCast, ExprPath, ExprStruct, ExprUnary, Lit, Member, RangeLimits,
    UnOp,
};

const NO_DOUBLES: (&str, &str) = ("`f64`", "use `f32`");

impl Recorder {
    pub(super) fn expr(&mut self, expr: &Expr) -> Result<Out> {
        let brackets = |span: &proc_macro2::extra::DelimSpan, inner| {
            delimited(Delimiter::Bracket, span.join(), inner)
        };
        let parentheses = |span, inner| delimited(Delimiter::Parenthesis, span, inner);
        Ok(match expr {
            Expr::Lit(literal) => self.literal(&literal.lit, None)?,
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
                node("tuple", span).of(&parts, parentheses(span, quote!(#(#parts,)*)))
            }
            Expr::Array(array) => {
                let (parts, span) =
                    (self.each(&array.elems, Self::expr)?, &array.bracket_token.span);
                node("array", span.join()).of(&parts, brackets(span, quote!(#(#parts),*)))
            }
            Expr::Repeat(repeat) => {
                let (element, length, span) =
                    (self.expr(&repeat.expr)?, &repeat.len, &repeat.bracket_token.span);
                let (slot, whole) =
                    (self.slot(span.join()), Out::bare(brackets(span, quote!(#element; #length))));
                node("repeat", span.join())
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
                node("field", span).text(name).of([&base], quote!(#base #dot #member))
            }
            Expr::Index(index) => self.index(index, "Index")?,
            Expr::Reference(reference) => {
                let (and, mutability) = (reference.and_token, reference.mutability);
                let place = if mutability.is_some() {
                    self.written(&reference.expr)?
                } else {
                    self.argument(&reference.expr)?
                };
                node(if mutability.is_some() { "ref_mut" } else { "ref" }, and.span)
                    .of([&place], quote!(#and #mutability #place))
            }
            Expr::Unary(unary) => self.unary(unary)?,
            Expr::Binary(binary) => self.binary(binary)?,
            Expr::Assign(assign) => {
                let (place, value, equals) =
                    (self.written(&assign.left)?, self.expr(&assign.right)?, assign.eq_token);
                node("assign", equals.span).of([&place, &value], quote!(#place #equals #value))
            }
            Expr::Infer(wild) => node("wild", wild.span()).leaf(wild),
            Expr::Cast(cast) => self.cast(cast)?,
            Expr::Range(range) => {
                let limits = range.limits;
                let (start, end) =
                    (self.optional(range.start.as_deref())?, self.optional(range.end.as_deref())?);
                let text = if matches!(limits, RangeLimits::Closed(_)) { "closed" } else { "" };
                node("range", limits.span())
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
            Expr::Unsafe(_) | Expr::RawAddr(_) => {
                return refuse(expr, "`unsafe` code", "use references");
            }
            _ => self.flow(expr)?,
        })
    }

    /// An expression, or a node that says that there is none.
    pub(super) fn optional(&mut self, expr: Option<&Expr>) -> Result<Out> {
        expr.map_or_else(
            || Ok(node("absent", Span::call_site()).leaf(quote!())),
            |expr| self.expr(expr),
        )
    }

    /// An expression that is written to, where `Index` would not do.
    fn written(&mut self, expr: &Expr) -> Result<Out> {
        match expr {
            Expr::Index(index) => self.index(index, "IndexMut"),
            Expr::Field(field) if !matches!(*field.base, Expr::Path(_)) => {
                let (base, member) = (self.written(&field.base)?, &field.member);
                Ok(node("field", field.dot_token.span)
                    .text(member_name(member))
                    .of([&base], quote!(#base.#member)))
            }
            _ => self.expr(expr),
        }
    }

    fn index(&mut self, index: &syn::ExprIndex, operator: &str) -> Result<Out> {
        let span = index.bracket_token.span.join();
        let base =
            if operator == "Index" { self.expr(&index.expr)? } else { self.written(&index.expr)? };
        let (position, slot, operator) =
            (self.expr(&index.index)?, self.slot(span), Ident::new(operator, span));
        let hole = self.hole(quote_spanned!(span=> #slot.operator::<__op::#operator>()));
        let (first, last) = base.ends();
        let borrowed = Out::bare(quote_spanned!(first=> &#base));
        let place = tie(&slot, "base", &borrowed);
        let place = delimited(Delimiter::Parenthesis, first.located_at(last), quote!(*#place));
        let at = delimited(Delimiter::Bracket, span, tie(&slot, "right", &position));
        Ok(node("index", span).number(hole).of([&base, &position], quote!(#place #at)))
    }

    /// A literal, with the `-` before it if it has one, so that `-2147483648` is in range.
    pub(super) fn literal(&mut self, literal: &Lit, minus: Option<Token![-]>) -> Result<Out> {
        let (span, sign) = (
            minus.map_or(literal.span(), |minus| minus.span),
            if minus.is_some() { "-" } else { "" },
        );
        let number = |kind, digits| node(kind, span).text(format_args!("{sign}{digits}"));
        let twin = quote!(#minus #literal);
        Ok(match literal {
            _ if literal.suffix() == "f64" => return refuse(literal, NO_DOUBLES.0, NO_DOUBLES.1),
            Lit::Bool(value) => node("bool", span).text(value.value).leaf(twin),
            Lit::Float(float) => number("float", float.base10_digits()).leaf(twin),
            Lit::Int(int) if int.suffix() == "f32" => {
                number("float", int.base10_digits()).leaf(twin)
            }
            Lit::Int(int) if self.untyped && int.suffix() == "u32" => {
                number("u32", int.base10_digits()).leaf(twin)
            }
            Lit::Int(int) => {
                let (slot, bare) = (self.slot(span), Out::bare(twin));
                let hole = self.hole(quote_spanned!(span=> #slot.ty()));
                number("int", int.base10_digits()).number(hole).leaf(tie(&slot, "is", &bare))
            }
            _ => return refuse(literal, "text", "use a number, or an enum"),
        })
    }

    /// A local variable or a constant. `field` is the one that is taken from it next.
    pub(super) fn path(&mut self, path: &ExprPath, field: Option<&str>) -> Result<Out> {
        let name = last(&path.path);
        let span = name.span();
        if let Some(local) = path.path.get_ident().and_then(|name| self.local(name)) {
            self.mention(local, field);
            return Ok(node("local", span).number(local).leaf(twin_name(name)));
        }
        if name == "None" && parent(&path.path).is_none_or(|parent| parent == "Option") {
            let (slot, bare) = (self.slot(span), Out::bare(quote!(#path)));
            return Ok(node("zero", span)
                .number(self.hole(quote_spanned!(span=> #slot.ty())))
                .leaf(tie(&slot, "is", &bare)));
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
            true => self.function_item(path),
            // Most likely a misspelt variable, which rustc then reports once.
            false => Ok(node("unknown", span).text(name).leaf(path)),
        }
    }

    /// Something that the CPU computes as the module is built.
    pub(super) fn constant(&mut self, value: impl ToTokens, span: Span, name: String) -> Out {
        let (slot, bare) = (self.slot(span), Out::bare(quote!(#value)));
        let number = self.computed(|types| quote_spanned!(span=> #slot.read(&#value, #types)));
        let hole = self.hole(quote_spanned!(span=> #slot.constant(#number)));
        node("constant", span).text(name).number(hole).leaf(tie(&slot, "is", &bare))
    }

    fn structure(&mut self, literal: &ExprStruct) -> Result<Out> {
        let (path, span) = (&literal.path, last(&literal.path).span());
        let mut parts = Vec::new();
        for field in &literal.fields {
            let (member, value) = (&field.member, self.argument(&field.expr)?);
            parts.push(
                node("named", span)
                    .text(member_name(member))
                    .of([&value], quote!(#member: #value,)),
            );
        }
        if let Some(rest) = &literal.rest {
            let rest = self.expr(rest)?;
            parts.push(node("rest", span).of([&rest], quote!(..#rest)));
        }
        let (slot, fields) = (
            self.slot(span),
            delimited(Delimiter::Brace, literal.brace_token.span.join(), quote!(#(#parts)*)),
        );
        let (hole, bare) = (self.declaration(&slot), Out::bare(quote!(#path #fields)));
        Ok(node("construct", span)
            .text(last(path))
            .number(hole)
            .of(&parts, tie(&slot, "is", &bare)))
    }

    /// A hole for the struct or enum in `slot`.
    pub(super) fn declaration(&mut self, slot: &Ident) -> Option<usize> {
        self.hole(quote_spanned!(slot.span()=> #slot.declaration()))
    }

    fn unary(&mut self, ExprUnary { op, expr, .. }: &ExprUnary) -> Result<Out> {
        if let (UnOp::Neg(minus), Expr::Lit(literal)) = (op, &**expr) {
            return self.literal(&literal.lit, Some(*minus));
        }
        let (operand, span) = (self.expr(expr)?, op.span());
        let name = match op {
            UnOp::Neg(_) => "Neg",
            UnOp::Not(_) => "Not",
            _ => return Ok(node("deref", span).of([&operand], quote!(#op #operand))),
        };
        let (slot, operator) = (self.slot(span), Ident::new(name, span));
        let (hole, tied) = (
            self.hole(quote_spanned!(span=> #slot.unary::<__op::#operator>())),
            tie(&slot, "is", &operand),
        );
        Ok(node("unary", span).text(name).number(hole).of([&operand], quote!(#op #tied)))
    }

    fn binary(&mut self, binary: &ExprBinary) -> Result<Out> {
        let (op, span) = (binary.op, binary.op.span());
        if let BinOp::And(_) | BinOp::Or(_) = op {
            let (is_and, left) = (matches!(op, BinOp::And(_)), self.expr(&binary.left)?);
            let outside = self.live.len();
            self.assume(&binary.left, is_and);
            let right = self.expr(&binary.right)?;
            self.live.truncate(outside);
            return Ok(node(if is_and { "and" } else { "or" }, span)
                .of([&left, &right], quote!(#left #op #right)));
        }
        let symbol = op.to_token_stream().to_string();
        let is_comparison = matches!(&*symbol, "==" | "!=" | "<" | "<=" | ">" | ">=");
        let updated = symbol.strip_suffix('=').filter(|_| !is_comparison);
        let left =
            if updated.is_some() { self.written(&binary.left)? } else { self.expr(&binary.left)? };
        let (right, slot) = (self.expr(&binary.right)?, self.slot(span));

        let name = crate::shader::OPERATORS
            .iter()
            .find(|operator| operator.1 == updated.unwrap_or(&symbol));
        let hole = match name {
            Some((name, _)) => {
                let operator = format_ident!(
                    "{name}{}",
                    if updated.is_some() { "Assign" } else { "" },
                    span = span
                );
                quote_spanned!(span=> #slot.operator::<__op::#operator>())
            }
            None if matches!(op, BinOp::Eq(_) | BinOp::Ne(_)) => {
                quote_spanned!(span=> #slot.equality())
            }
            None => quote_spanned!(span=> #slot.order()),
        };
        let tied_left = match updated {
            Some(_) => {
                let first = left.ends().0;
                let place = tie(&slot, "target", &Out::bare(quote_spanned!(first=> &mut #left)));
                quote_spanned!(first=> *#place)
            }
            None => tie(&slot, "left", &left),
        };
        let (tied_right, kind) =
            (tie(&slot, "right", &right), if updated.is_some() { "update" } else { "binary" });
        let head = node(kind, span).text(updated.unwrap_or(&symbol)).number(self.hole(hole));
        Ok(head.of([&left, &right], quote!(#tied_left #op #tied_right)))
    }

    fn cast(&mut self, cast: &ExprCast) -> Result<Out> {
        let (keyword, ty, span) = (cast.as_token, &cast.ty, cast.as_token.span);
        let target = ty.to_token_stream().to_string();
        if target == "f64" {
            return refuse(ty, NO_DOUBLES.0, NO_DOUBLES.1);
        }
        // A cast tells its literal what type to be, which a slot around the literal would undo.
        if is_literal(&cast.expr) && !self.untyped {
            return Ok(self.constant(quote!((#cast)), span, String::new()));
        }
        let (value, slot) = (self.expr(&cast.expr)?, self.slot(span));
        let (hole, source) =
            (self.hole(quote_spanned!(ty.span()=> #slot.cast())), tie(&slot, "left", &value));
        let whole = Out::bare(quote!(#source #keyword #ty));
        Ok(node("cast", span)
            .text(if self.untyped { &target } else { "" })
            .number(hole)
            .of([&value], tie(&slot, "right", &whole)))
    }
}

pub(super) fn is_literal(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(literal) => matches!(literal.lit, Lit::Int(_) | Lit::Float(_) | Lit::Bool(_)),
        Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Unary(ExprUnary { expr, .. }) => is_literal(expr),
        _ => false,
    }
}
