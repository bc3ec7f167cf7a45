//! Blocks, statements, branches, loops and closures.

use super::pattern::Pattern;
use super::*;

use syn::spanned::Spanned;
use syn::{Expr, ExprClosure, ExprIf, ExprMatch, Label, Local, Stmt};

fn label_text(label: Option<&syn::Lifetime>) -> String {
    label.map(|label| format!("{}{}", label.ident, hygiene(&label.ident))).unwrap_or_default()
}

fn labelled(kind: NodeKind, span: Span, label: Option<&Label>) -> Node {
    node(kind, span).text(label_text(label.map(|label| &label.name)))
}

impl Recorder {
    pub(super) fn flow(&mut self, expr: &Expr) -> Result<Out> {
        Ok(match expr {
            Expr::Block(block) => self.block(&block.block, block.label.as_ref())?,
            Expr::If(branch) => self.branch(branch)?,
            Expr::Match(arms) => self.arms(arms)?,
            Expr::Let(test) => {
                let (value, pattern) = (self.expr(&test.expr)?, self.pattern(&test.pat)?);
                let (keyword, subject, pattern) =
                    (test.let_token, pattern.subject(&value, &[]), pattern.out);
                node(NodeKind::Test, keyword.span)
                    .of([&pattern, &value], quote!(#keyword #pattern = #subject))
            }
            Expr::Loop(syn::ExprLoop { label, loop_token, body, .. }) => {
                let body = self.block(body, None)?;
                labelled(NodeKind::Loop, loop_token.span, label.as_ref())
                    .of([&body], quote!(#label #loop_token #body))
            }
            Expr::While(syn::ExprWhile { label, while_token, cond, body, .. }) => {
                self.scoped(|this| {
                    let condition = this.expr(cond)?;
                    this.assume(cond, true);
                    let body = this.block(body, None)?;
                    Ok(labelled(NodeKind::While, while_token.span, label.as_ref())
                        .of([&condition, &body], quote!(#label #while_token #condition #body)))
                })?
            }
            Expr::ForLoop(syn::ExprForLoop { label, for_token, pat, expr, body, .. }) => self
                .scoped(|this| {
                    let (items, pattern) = (this.expr(expr)?, this.irrefutable(pat)?);
                    let (element, body, out) =
                        (Out::bare(quote!(__item)), this.block(body, None)?, &pattern.out);
                    let element = pattern.subject(&element, &[]);
                    let twin =
                        quote!(#label #for_token __item in #items { let #out = #element; #body });
                    Ok(labelled(NodeKind::For, for_token.span, label.as_ref())
                        .of([out, &items, &body], twin))
                })?,
            Expr::Break(syn::ExprBreak { break_token, label, expr, .. }) => {
                let value = self.optional(expr.as_deref())?;
                node(NodeKind::Break, break_token.span)
                    .text(label_text(label.as_ref()))
                    .of([&value], quote!(#break_token #label #value))
            }
            Expr::Continue(next) => node(NodeKind::Continue, next.continue_token.span)
                .text(label_text(next.label.as_ref()))
                .leaf(next),
            Expr::Return(syn::ExprReturn { return_token, expr, .. }) => {
                let value = self.optional(expr.as_deref())?;
                node(NodeKind::Return, return_token.span).of([&value], quote!(#return_token #value))
            }
            Expr::Try(syn::ExprTry { expr, question_token: mark, .. }) => {
                let (value, slot) = (self.expr(expr)?, self.slot(mark.span));
                // The slot takes the type of the value, and that which the function or closure returns.
                let tried = tie(&slot, "left", &value);
                let twin = spanning(
                    value.ends().0,
                    mark.span,
                    quote!(if false { return #slot.right(__any()) } else { #tried #mark }),
                );
                node(NodeKind::Try, mark.span)
                    .number(self.hole(quote_spanned!(mark.span=> #slot.failure())))
                    .of([&value], twin)
            }
            Expr::Closure(closure) => self.closure(closure)?,
            _ => {
                return refuse(
                    expr,
                    "this kind of expression",
                    "see the manual's page on the language",
                );
            }
        })
    }

    pub(super) fn block(&mut self, block: &Block, label: Option<&Label>) -> Result<Out> {
        let span = block.brace_token.span.join();
        self.open_block(block)?;
        let statements = self.scoped(|this| this.each(&block.stmts, Self::statement))?;
        let staying = self.blocks.pop().map(|block| block.staying);
        let twin = delimited(Delimiter::Brace, span, quote!(#staying #(#statements)*));
        Ok(labelled(NodeKind::Block, span, label).of(&statements, quote!(#label #twin)))
    }

    fn statement(&mut self, statement: &Stmt) -> Result<Out> {
        let (value, semicolon) = match statement {
            Stmt::Local(local) => return self.let_(local),
            Stmt::Item(_) => return Ok(Out::bare(quote!())),
            Stmt::Macro(call) => (self.macro_call(&call.mac)?, call.semi_token),
            Stmt::Expr(expr, semicolon) => {
                let value = self.expr(expr)?;
                self.assume_it_fell_through(expr);
                (value, *semicolon)
            }
        };
        Ok(match semicolon {
            Some(semicolon) => {
                node(NodeKind::Semi, semicolon.span).of([&value], quote!(#value #semicolon))
            }
            None => value,
        })
    }

    fn let_(&mut self, Local { let_token, pat, init, semi_token, .. }: &Local) -> Result<Out> {
        let Some(init) = init else {
            let pattern = self.irrefutable(pat)?.out;
            return Ok(node(NodeKind::Declare, let_token.span)
                .of([&pattern], quote!(#let_token #pattern #semi_token)));
        };
        let value = self.argument(&init.expr)?;
        let otherwise = init.diverge.as_ref().map(|(_, block)| self.expr(block)).transpose()?;
        let pattern = if otherwise.is_some() { self.pattern(pat)? } else { self.irrefutable(pat)? };
        let equals = init.eq_token;
        let (subject, pattern) = (pattern.subject(&value, &[]), pattern.out);
        let twin = match &otherwise {
            Some(otherwise) => {
                quote!(#let_token #pattern #equals (#subject) else #otherwise #semi_token)
            }
            None => quote!(#let_token #pattern #equals #subject #semi_token),
        };
        Ok(node(NodeKind::Let, let_token.span)
            .of([&pattern, &value].into_iter().chain(&otherwise), twin))
    }

    fn branch(
        &mut self,
        ExprIf { if_token, cond, then_branch, else_branch, .. }: &ExprIf,
    ) -> Result<Out> {
        let (condition, then) = self.scoped(|this| {
            let condition = this.expr(cond)?;
            this.assume(cond, true);
            Ok((condition, this.block(then_branch, None)?))
        })?;
        let keyword = else_branch.as_ref().map(|(keyword, _)| keyword);
        let otherwise = self.scoped(|this| {
            this.assume(cond, false);
            this.optional(else_branch.as_ref().map(|(_, otherwise)| &**otherwise))
        })?;
        Ok(node(NodeKind::If, if_token.span).of(
            [&condition, &then, &otherwise],
            quote!(#if_token #condition #then #keyword #otherwise),
        ))
    }

    pub(super) fn arms(&mut self, whole: &ExprMatch) -> Result<Out> {
        let (value, mut patterns, mut arms) =
            (self.expr(&whole.expr)?, Vec::<Pattern>::new(), Vec::new());
        for (at, arm) in whole.arms.iter().enumerate() {
            arms.push(self.scoped(|this| {
                this.assume_arm(whole, at);
                let (pattern, keyword) =
                    (this.pattern(&arm.pat)?, arm.guard.as_ref().map(|(keyword, _)| keyword));
                let guard = this.optional(arm.guard.as_ref().map(|(_, guard)| &**guard))?;
                arm.guard.iter().for_each(|(_, guard)| this.assume(guard, true));
                let (body, out, arrow) = (this.expr(&arm.body)?, &pattern.out, arm.fat_arrow_token);
                let arm = node(NodeKind::Arm, arrow.span())
                    .of([out, &guard, &body], quote!(#out #keyword #guard #arrow #body,));
                patterns.push(pattern);
                Ok(arm)
            })?);
        }
        let subject = patterns
            .split_first()
            .map_or(value.twin.clone(), |(first, rest)| first.subject(&value, rest));
        let (keyword, body) = (
            whole.match_token,
            delimited(Delimiter::Brace, whole.brace_token.span.join(), quote!(#(#arms)*)),
        );
        Ok(node(NodeKind::Match, keyword.span)
            .of([&value].into_iter().chain(&arms), quote!(#keyword #subject #body)))
    }

    fn closure(&mut self, closure: &ExprClosure) -> Result<Out> {
        let ExprClosure { capture, or1_token: open, or2_token: close, output, .. } = closure;
        if closure.asyncness.is_some() {
            return refuse(closure.asyncness, "`async`", "use a plain closure");
        }
        let first_own = self.locals.len();
        self.scoped(|this| {
            let mut params = Vec::new();
            for input in &closure.inputs {
                let pattern = this.irrefutable(input)?;
                if !pattern.ties.is_empty() {
                    return refuse(
                        input,
                        "this pattern as a closure's parameter",
                        "take it apart with a `let`",
                    );
                }
                params.push(
                    node(NodeKind::Param, open.span)
                        .text("value")
                        .of([&pattern.out], pattern.out.twin.clone()),
                );
            }
            let body = this.expr(&closure.body)?;
            // A closure is borrow-checked by itself, so it needs a `loop {}` of its own.
            let (first, last) = body.ends();
            let value = if body.node.kind() == NodeKind::Block {
                body.twin.clone()
            } else {
                delimited(Delimiter::Parenthesis, first, body.twin.clone())
            };
            let unchecked = delimited(Delimiter::Brace, last, quote!(loop {} #value));
            let twin = quote!(#capture #open #(#params),* #close #output #unchecked);
            let head = node(NodeKind::Closure, open.span)
                .text(if capture.is_some() { "move" } else { "" })
                .number(first_own);
            Ok(head.of(params.iter().chain([&body]), twin))
        })
    }
}
