//! Which code a constant turns off, as `const` expressions that `cargo check` can evaluate.

use super::expr::is_literal;
use super::paths::{is_capitalized, last, parent};
use super::*;
use syn::{BinOp, Expr, ExprMatch, Stmt, UnOp};

impl Recorder {
    /// Notes that what is recorded next runs only if `condition` is `outcome`.
    pub(super) fn assume(&mut self, condition: &Expr, outcome: bool) {
        self.live.extend(self.may_be(condition, outcome));
    }

    /// After `if CONSTANT { return }`, the rest of the block runs only if the constant is false.
    pub(super) fn assume_it_fell_through(&mut self, statement: &Expr) {
        let Expr::If(branch) = statement else { return };
        if leaves(&branch.then_branch) {
            self.assume(&branch.cond, false);
        } else if matches!(&branch.else_branch, Some((_, otherwise)) if matches!(&**otherwise, Expr::Block(b) if leaves(&b.block)))
        {
            self.assume(&branch.cond, true);
        }
    }

    /// An arm of a `match` on a constant runs only if it fits, and no earlier one is sure to.
    pub(super) fn assume_arm(&mut self, whole: &ExprMatch, at: usize) {
        let Some(value) = self.constant_operand(&whole.expr) else { return };
        let earlier = whole.arms[..at].iter().filter(|arm| arm.guard.is_none()).map(|arm| &arm.pat);
        let own = &whole.arms[at].pat;
        self.live.push(quote!(match #value { #(#earlier => false,)* #own => true, _ => false }));
    }

    /// Whether `condition` can be `outcome`. `None` if it always can, as far as constants show.
    fn may_be(&self, condition: &Expr, outcome: bool) -> Option<TokenStream> {
        let exactly = |value: TokenStream| Some(if outcome { value } else { quote!(!(#value)) });
        match condition {
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
                self.may_be(expr, outcome)
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
                self.may_be(&unary.expr, !outcome)
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                let sides = [&binary.left, &binary.right].map(|side| self.may_be(side, outcome));
                match (matches!(binary.op, BinOp::And(_)) == outcome, sides) {
                    (true, [Some(left), Some(right)]) => Some(quote!((#left) && (#right))),
                    (true, [left, right]) => left.or(right),
                    (false, [left, right]) => {
                        left.zip(right).map(|(left, right)| quote!((#left) || (#right)))
                    }
                }
            }
            Expr::Binary(syn::ExprBinary { left, op, right, .. }) => {
                let (a, b) = (self.constant_operand(left)?, self.constant_operand(right)?);
                match op {
                    _ if self.is_number(left) || self.is_number(right) => {
                        exactly(quote!((#a) #op (#b)))
                    }
                    // `==` on an enum cannot run at compile time, but matching can.
                    BinOp::Eq(_) | BinOp::Ne(_) => {
                        let (value, pattern) = if is_pattern(right) {
                            (a, b)
                        } else {
                            is_pattern(left).then_some((b, a))?
                        };
                        let not = matches!(op, BinOp::Ne(_)).then(|| quote!(!));
                        exactly(quote!(#not ::core::matches!(#value, #pattern)))
                    }
                    _ => None,
                }
            }
            Expr::Let(test) => {
                let (value, pattern) = (self.constant_operand(&test.expr)?, &test.pat);
                exactly(quote!(::core::matches!(#value, #pattern)))
            }
            Expr::Macro(call) if call.mac.path.is_ident("matches") => {
                let whole = super::macros::matches_as_match(&call.mac)
                    .ok()
                    .filter(|whole| whole.arms[0].guard.is_none())?;
                self.constant_operand(&whole.expr).and_then(|_| exactly(quote!(#call)))
            }
            _ => self.constant_operand(condition).and_then(exactly),
        }
    }

    /// An expression that is sure to have a value at compile time.
    fn constant_operand(&self, expr: &Expr) -> Option<TokenStream> {
        let is_constant = match expr {
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
                return self.constant_operand(expr).map(|value| quote!((#value)));
            }
            Expr::Path(path) => {
                is_capitalized(last(&path.path))
                    && path.path.get_ident().is_none_or(|name| self.local(name).is_none())
            }
            Expr::Const(_) => true,
            Expr::Macro(call) => call.mac.path.is_ident("cfg"),
            // A mask cannot overflow, as other arithmetic could.
            Expr::Binary(binary) if matches!(binary.op, BinOp::BitAnd(_) | BinOp::BitOr(_)) => {
                [&binary.left, &binary.right]
                    .iter()
                    .all(|side| self.constant_operand(side).is_some())
                    && self.is_number(expr)
            }
            _ => is_literal(expr),
        };
        is_constant.then(|| quote!(#expr))
    }

    /// Whether a constant is sure to be a number or a `bool`, whose operators run at compile time.
    fn is_number(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Paren(paren) => self.is_number(&paren.expr),
            Expr::Path(path) => {
                path.path.get_ident().is_some_and(|name| self.const_params.contains(name))
            }
            Expr::Binary(binary) => self.is_number(&binary.left) || self.is_number(&binary.right),
            _ => is_literal(expr),
        }
    }
}

/// Whether a constant can stand as a pattern: it names a variant, or an item of no generic type.
fn is_pattern(expr: &Expr) -> bool {
    let Expr::Path(path) = expr else { return false };
    let is_variant = last(&path.path).to_string().contains(char::is_lowercase);
    path.qself.is_none()
        && (is_variant
            || parent(&path.path)
                .is_none_or(|parent| parent != "Self" && last(&path.path).to_string().len() == 1))
}

fn leaves(block: &Block) -> bool {
    matches!(
        block.stmts.last(),
        Some(Stmt::Expr(Expr::Return(_) | Expr::Break(_) | Expr::Continue(_), _))
    )
}
