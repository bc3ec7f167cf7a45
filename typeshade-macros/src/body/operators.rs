//! Operators, indexing and `as`.

use super::expr::is_literal;
use super::*;

use syn::spanned::Spanned;
use syn::{BinOp, Expr, ExprBinary, ExprCast, ExprUnary, UnOp};

impl Recorder {
    pub(super) fn index(&mut self, index: &syn::ExprIndex) -> Result<Out> {
        let span = index.bracket_token.span.join();
        let base = self.expr(&index.expr)?;
        let position = self.expr(&index.index)?;
        let slot = self.slot(span);
        let hole = self.hole(quote_spanned!(span=> #slot.indexing()));
        let (first, last) = base.ends();
        let place = tie_place(&slot, "base", false, &base);
        let place = delimited(Delimiter::Parenthesis, first.located_at(last), place);
        let at = delimited(Delimiter::Bracket, span, tie(&slot, "right", &position));
        Ok(node(NodeKind::Index, span).number(hole).of([&base, &position], quote!(#place #at)))
    }

    pub(super) fn unary(&mut self, ExprUnary { op, expr, .. }: &ExprUnary) -> Result<Out> {
        if let (UnOp::Neg(minus), Expr::Lit(literal)) = (op, &**expr) {
            return self.literal(&literal.lit, Some(*minus));
        }
        let (operand, span) = (self.expr(expr)?, op.span());
        let name = match op {
            UnOp::Neg(_) => "Neg",
            UnOp::Not(_) => "Not",
            _ => {
                let (twin, hole) = self.typed(&operand);
                return Ok(node(NodeKind::Deref, span)
                    .number(hole)
                    .of([&operand], quote!(#op #twin)));
            }
        };
        let (slot, operator) = (self.slot(span), Ident::new(name, span));
        let (hole, tied) = (
            self.hole(quote_spanned!(span=> #slot.unary::<__op::#operator>())),
            tie(&slot, "is", &operand),
        );
        Ok(node(NodeKind::Unary, span).text(name).number(hole).of([&operand], quote!(#op #tied)))
    }

    pub(super) fn binary(&mut self, binary: &ExprBinary) -> Result<Out> {
        let (op, span) = (binary.op, binary.op.span());
        if let BinOp::And(_) | BinOp::Or(_) = op {
            let (is_and, left) = (matches!(op, BinOp::And(_)), self.expr(&binary.left)?);
            let outside = self.live.len();
            self.assume(&binary.left, is_and);
            let right = self.expr(&binary.right)?;
            self.live.truncate(outside);
            return Ok(node(if is_and { NodeKind::And } else { NodeKind::Or }, span)
                .of([&left, &right], quote!(#left #op #right)));
        }
        let symbol = op.to_token_stream().to_string();
        let is_comparison = matches!(&*symbol, "==" | "!=" | "<" | "<=" | ">" | ">=");
        let updated = symbol.strip_suffix('=').filter(|_| !is_comparison);
        let left = self.operand(&binary.left)?;
        let right = self.operand(&binary.right)?;
        let slot = self.slot(span);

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
        // A comparison borrows. Moving a variable would make a closure around it `FnOnce`.
        let operand = |side: &Out, [by_value, by_reference]: [&str; 2]| {
            let is_place =
                side.node.kind() == NodeKind::Local || side.node.kind() == NodeKind::Field;
            match is_comparison && is_place {
                true => tie_place(&slot, by_reference, false, side),
                false => tie(&slot, by_value, side),
            }
        };
        let tied_left = match updated {
            Some(_) => tie_place(&slot, "target", true, &left),
            None => operand(&left, ["left", "base"]),
        };
        let tied_right = operand(&right, ["right", "other"]);
        let kind = if updated.is_some() { NodeKind::Update } else { NodeKind::Binary };
        let head = node(kind, span).text(updated.unwrap_or(&symbol)).number(self.hole(hole));
        Ok(head.of([&left, &right], quote!(#tied_left #op #tied_right)))
    }

    pub(super) fn cast(&mut self, cast: &ExprCast) -> Result<Out> {
        let (keyword, ty, span) = (cast.as_token, &cast.ty, cast.as_token.span);
        let target = ty.to_token_stream().to_string();
        // A cast tells its literal what type to be, which a slot around the literal would undo.
        if is_literal(&cast.expr) && !self.untyped {
            return Ok(self.constant(quote!((#cast)), span, String::new()));
        }
        let (value, slot) = (self.expr(&cast.expr)?, self.slot(span));
        let (hole, source) =
            (self.hole(quote_spanned!(ty.span()=> #slot.cast())), tie(&slot, "left", &value));
        let whole = Out::bare(quote!(#source #keyword #ty));
        Ok(node(NodeKind::Cast, span)
            .text(if self.untyped { &target } else { "" })
            .number(hole)
            .of([&value], tie(&slot, "right", &whole)))
    }
}
