//! Calls of the author's `macro_rules!`, and the variables that those keep apart.

use super::inquiry::Question;
use super::paths::last;
use super::*;
use crate::rules::Rules;
use crate::shader::parenthesized;
use std::rc::Rc;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, ItemMacro, Macro, Stmt};

/// rustc's own default.
const RECURSION_LIMIT: usize = 128;

/// A macro that the body defines.
pub(super) struct LocalMacro {
    name: Ident,
    rules: Rc<Rules>,
    /// How many locals were in scope at its definition. It can name those.
    outer_locals: usize,
}

#[derive(Default)]
pub(super) struct Expansions {
    /// Those in scope, the innermost last.
    pub macros: Vec<LocalMacro>,
    /// For each expansion, by its mark, the `outer_locals` of its macro.
    outer_locals: Vec<usize>,
    depth: usize,
}

impl Expansions {
    pub fn exist(&self) -> bool {
        !self.outer_locals.is_empty()
    }

    fn local_macro(&self, call: &Macro) -> Option<&LocalMacro> {
        self.macros.iter().rfind(|own| call.path.is_ident(&own.name))
    }

    pub fn is_the_authors(&self, call: &Macro) -> bool {
        self.local_macro(call).is_some() || !macros::is_known(last(&call.path))
    }
}

impl Recorder {
    pub(super) fn define_macro(&mut self, definition: &ItemMacro) {
        let Some(name) = definition.ident.clone() else { return };
        let rules = Rc::new(Rules::new(definition.mac.tokens.clone()));
        self.expansions.macros.push(LocalMacro { name, rules, outer_locals: self.scope.len() });
    }

    /// Runs `record` on what a call stands for.
    fn expanding<T>(
        &mut self,
        call: &Macro,
        record: impl FnOnce(&mut Self, TokenStream) -> Result<T>,
    ) -> Result<T> {
        if self.expansions.depth == RECURSION_LIMIT {
            return refuse(call, "macros that nest this deep", "write a loop");
        }
        let (rules, outer_locals) = match self.expansions.local_macro(call) {
            Some(own) => (own.rules.clone(), own.outer_locals),
            None => (Rc::new(Rules::new(self.ask(Question::Macro(call.path.clone()))?)), 0),
        };
        let mark = self.expansions.outer_locals.len();
        self.expansions.outer_locals.push(outer_locals);
        let tokens = rules.expand(call.tokens.clone(), last(&call.path).span(), mark)?;
        self.note_words(without_marks(tokens.clone()));
        self.expansions.depth += 1;
        let outcome = record(self, parenthesized(tokens));
        self.expansions.depth -= 1;
        outcome
    }

    pub(super) fn expanded_expr(&mut self, call: &Macro) -> Result<Out> {
        let expression = |input: ParseStream| {
            let expr: Expr = input.parse()?;
            input.parse::<Option<Token![;]>>().map(|_| expr)
        };
        let inner = self.expanding(call, |this, tokens| this.expr(&expression.parse2(tokens)?))?;
        let twin = delimited(Delimiter::Parenthesis, last(&call.path).span(), inner.twin);
        Ok(Out { twin, ..inner })
    }

    /// They stand among the statements around the call, so that a `let` in them lasts.
    pub(super) fn expanded_statements(
        &mut self,
        call: &Macro,
        semicolon: Option<Token![;]>,
    ) -> Result<Vec<Out>> {
        self.expanding(call, |this, tokens| {
            let mut statements: Vec<Stmt> =
                this.configured(&Block::parse_within.parse2(tokens)?)?;
            if statements.iter().any(|statement| matches!(statement, Stmt::Item(_))) {
                let what = "a macro that declares an item in the block around it";
                return refuse(call, what, "put braces around what the macro writes");
            }
            if let Some(Stmt::Expr(_, end) | Stmt::Macro(syn::StmtMacro { semi_token: end, .. })) =
                statements.last_mut()
            {
                *end = end.or(semicolon);
            }
            this.statements(&statements)
        })
    }

    /// The number of the local that a name means here.
    pub(super) fn local(&self, name: &Ident) -> Option<usize> {
        let own = self.local_among(name, &self.scope);
        let Some(mark) = mark_of(name).filter(|_| own.is_none()) else { return own };
        self.local_among(&unmarked(name), self.scope.get(..self.expansions.outer_locals[mark])?)
    }

    fn local_among(&self, name: &Ident, scope: &[usize]) -> Option<usize> {
        let text = name.to_string();
        let is_meant = |local: &Local| local.name == text && local.hygiene == hygiene(name);
        scope.iter().rev().copied().find(|&at| is_meant(&self.locals[at]))
    }

    /// A path that names no variable of an expansion's own, as the twin must spell it.
    pub(super) fn outside_its_macro(&self, path: &syn::Path) -> Result<Option<syn::Path>> {
        let is_foreign = |name: &&Ident| {
            mark_of(name).is_some() && self.local_among(name, &self.scope).is_none()
        };
        let Some(name) = path.get_ident().filter(is_foreign) else { return Ok(None) };
        let plain = unmarked(name);
        if self.local(name) != self.local(&plain) {
            let what = format!("a variable that hides the `{plain}` of a macro");
            return refuse(&plain, &what, "rename the variable");
        }
        Ok(Some(plain.into()))
    }
}
