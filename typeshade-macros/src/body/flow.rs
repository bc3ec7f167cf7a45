//! Blocks, statements, branches, loops and closures.

use super::pattern::Pattern;
use super::*;

use syn::spanned::Spanned;
use syn::{Expr, ExprClosure, ExprIf, ExprMatch, Label, Local, Stmt};

/// A label as a name among the variables, whose hygiene it shares.
fn label_name(label: &syn::Lifetime) -> Ident {
    format_ident!("__label_{}", label.ident, span = label.ident.span())
}

impl Recorder {
    /// Brings a label into scope. Its text is the number that it gets among the locals.
    fn labelled(&mut self, kind: NodeKind, span: Span, label: Option<&Label>) -> Node {
        let Some(label) = label else { return node(kind, span) };
        self.bind(&label_name(&label.name), NodeKind::Bind, quote!());
        node(kind, span).text(self.locals.len() - 1)
    }

    fn jump(&self, kind: NodeKind, span: Span, label: Option<&syn::Lifetime>) -> Result<Node> {
        let Some(label) = label else { return Ok(node(kind, span)) };
        match self.local(&label_name(label)) {
            Some(number) => Ok(node(kind, span).text(number)),
            None => Err(Error::new_spanned(label, "no loop or block around this has this label")),
        }
    }

    /// `is_result` tells whether the function returns the expression.
    pub(super) fn flow(&mut self, expr: &Expr, is_result: bool) -> Result<Out> {
        Ok(match expr {
            Expr::Block(block) => {
                self.is_result = is_result;
                self.block(&block.block, block.label.as_ref())?
            }
            Expr::Unsafe(syn::ExprUnsafe { unsafe_token, block, .. }) => {
                let outside = std::mem::replace(&mut self.is_unsafe, true);
                let block = self.block(block, None)?;
                self.is_unsafe = outside;
                Out { twin: quote!(#unsafe_token #block), ..block }
            }
            Expr::If(branch) => self.branch(branch, is_result)?,
            Expr::Match(arms) => self.arms(arms, is_result)?,
            Expr::Let(test) => {
                let (value, pattern) = (self.expr(&test.expr)?, self.pattern(&test.pat)?);
                let (keyword, subject, pattern) =
                    (test.let_token, pattern.subject(&value, &[]), pattern.out);
                node(NodeKind::Test, keyword.span)
                    .of([&pattern, &value], quote!(#keyword #pattern = #subject))
            }
            Expr::Loop(syn::ExprLoop { label, loop_token, body, .. }) => self.scoped(|this| {
                let head = this.labelled(NodeKind::Loop, loop_token.span, label.as_ref());
                let body = this.block(body, None)?;
                Ok(head.of([&body], quote!(#label #loop_token #body)))
            })?,
            Expr::While(syn::ExprWhile { label, while_token, cond, body, .. }) => {
                self.scoped(|this| {
                    let head = this.labelled(NodeKind::While, while_token.span, label.as_ref());
                    let condition = this.expr(cond)?;
                    this.assume(cond, true);
                    let body = this.block(body, None)?;
                    Ok(head.of([&condition, &body], quote!(#label #while_token #condition #body)))
                })?
            }
            Expr::ForLoop(each) => self.scoped(|this| this.for_(each))?,
            Expr::Break(syn::ExprBreak { break_token, label, expr, .. }) => {
                let value = self.optional(expr.as_deref())?;
                self.jump(NodeKind::Break, break_token.span, label.as_ref())?
                    .of([&value], quote!(#break_token #label #value))
            }
            Expr::Continue(next) => self
                .jump(NodeKind::Continue, next.continue_token.span, next.label.as_ref())?
                .leaf(next),
            Expr::Return(syn::ExprReturn { return_token, expr, .. }) => {
                self.is_result = expr.is_some() && !self.is_in_closure;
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

    fn for_(&mut self, each: &syn::ExprForLoop) -> Result<Out> {
        let syn::ExprForLoop { label, for_token, pat, expr, body, .. } = each;
        let items = self.expr(expr)?;
        // The type decides which `IntoIterator` runs.
        let slot = (!self.untyped && items.node.kind() != NodeKind::Range)
            .then(|| self.slot(for_token.span));
        let hole = slot.as_ref().and_then(|slot| self.hole(quote!(#slot.name())));
        let source = slot.map_or(items.twin.clone(), |slot| tie(&slot, "is", &items));

        let head = self.labelled(NodeKind::For, for_token.span, label.as_ref()).number(hole);
        let pattern = self.irrefutable(pat)?;
        let body = self.block(body, None)?;
        let item = pattern.subject(&Out::bare(quote!(__item)), &[]);
        let pattern = &pattern.out;
        let twin = quote!(#label #for_token __item in #source { let #pattern = #item; #body });
        Ok(head.of([pattern, &items, &body], twin))
    }

    pub(super) fn block(&mut self, block: &Block, label: Option<&Label>) -> Result<Out> {
        let span = block.brace_token.span.join();
        let is_result = std::mem::take(&mut self.is_result);
        let configured = match self.has_conditions {
            true => Some(Block { stmts: self.configured(&block.stmts)?, ..*block }),
            false => None,
        };
        let block = configured.as_ref().unwrap_or(block);
        self.open_block(block)?;
        let (head, statements) = self.scoped(|this| {
            let head = this.labelled(NodeKind::Block, span, label);
            this.is_result = is_result;
            Ok((head, this.statements(&block.stmts)?))
        })?;
        let staying = self.blocks.pop().map(|block| block.staying);
        let twin = delimited(Delimiter::Brace, span, quote!(#staying #(#statements)*));
        Ok(head.of(&statements, quote!(#label #twin)))
    }

    pub(super) fn statements(&mut self, statements: &[Stmt]) -> Result<Vec<Out>> {
        let is_result = std::mem::take(&mut self.is_result);
        let mut all = Vec::new();
        for (count, statement) in (1..).zip(statements) {
            let (value, semicolon) = match statement {
                Stmt::Local(local) => (self.let_(local)?, None),
                Stmt::Item(syn::Item::Macro(definition)) => {
                    self.define_macro(definition);
                    continue;
                }
                Stmt::Item(_) => continue,
                Stmt::Macro(syn::StmtMacro { mac, semi_token: semicolon, .. })
                | Stmt::Expr(Expr::Macro(syn::ExprMacro { mac, .. }), semicolon)
                    if self.expansions.is_the_authors(mac) =>
                {
                    all.extend(self.expanded_statements(mac, *semicolon)?);
                    continue;
                }
                Stmt::Macro(call) => (self.macro_call(&call.mac)?, call.semi_token),
                Stmt::Expr(expr, semicolon) => {
                    self.is_result = is_result && count == statements.len() && semicolon.is_none();
                    let value = self.expr(expr)?;
                    self.assume_it_fell_through(expr);
                    (value, *semicolon)
                }
            };
            all.push(match semicolon {
                Some(semicolon) => {
                    node(NodeKind::Semi, semicolon.span).of([&value], quote!(#value #semicolon))
                }
                None => value,
            });
        }
        Ok(all)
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
        is_result: bool,
    ) -> Result<Out> {
        let (condition, then) = self.scoped(|this| {
            let condition = this.expr(cond)?;
            this.assume(cond, true);
            this.is_result = is_result;
            Ok((condition, this.block(then_branch, None)?))
        })?;
        let keyword = else_branch.as_ref().map(|(keyword, _)| keyword);
        let otherwise = self.scoped(|this| {
            this.assume(cond, false);
            this.is_result = is_result && else_branch.is_some();
            this.optional(else_branch.as_ref().map(|(_, otherwise)| &**otherwise))
        })?;
        Ok(node(NodeKind::If, if_token.span).of(
            [&condition, &then, &otherwise],
            quote!(#if_token #condition #then #keyword #otherwise),
        ))
    }

    pub(super) fn arms(&mut self, whole: &ExprMatch, is_result: bool) -> Result<Out> {
        let (value, mut patterns, mut arms) =
            (self.expr(&whole.expr)?, Vec::<Pattern>::new(), Vec::new());
        for (at, arm) in whole.arms.iter().enumerate() {
            arms.push(self.scoped(|this| {
                this.assume_arm(whole, at);
                let (pattern, keyword) =
                    (this.pattern(&arm.pat)?, arm.guard.as_ref().map(|(keyword, _)| keyword));
                let guard = this.optional(arm.guard.as_ref().map(|(_, guard)| &**guard))?;
                if arm.guard.is_some() && guards::is_tried_twice(&pattern.out, &guard) {
                    return refuse(
                        &arm.pat,
                        "a guard that is tried again for another alternative of `|`",
                        "write an arm for each alternative",
                    );
                }
                arm.guard.iter().for_each(|(_, guard)| this.assume(guard, true));
                this.is_result = is_result;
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
            let outside = std::mem::replace(&mut this.is_in_closure, true);
            let body = this.expr(&closure.body)?;
            this.is_in_closure = outside;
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
