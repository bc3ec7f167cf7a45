//! What only rustc knows as it expands macros: whether a `#[cfg]` holds, and what a macro's rules are.
//!
//! The recorder stops at the first such question. `shader/link.rs` puts it to rustc, and starts again
//! with one more answer.

use super::*;
use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Expr, Path};

pub enum Question {
    /// Whether this predicate of a `#[cfg]` holds.
    Condition(TokenStream),
    /// The rules of this macro.
    Macro(Path),
}

/// What was asked about, and either `true`, `false` or a macro's rules.
pub type Answers = Vec<(TokenStream, TokenStream)>;

impl Recorder {
    pub(super) fn ask(&mut self, question: Question) -> Result<TokenStream> {
        let subject = match &question {
            Question::Condition(predicate) => quote!(cfg #predicate),
            Question::Macro(path) => quote!(macro #path),
        };
        let subject = subject.to_string();
        match self.answers.iter().find(|(asked, _)| asked.to_string() == subject) {
            Some((_, answer)) => Ok(answer.clone()),
            None => {
                self.question = Some(question);
                Err(Error::new(Span::call_site(), "rustc has yet to answer"))
            }
        }
    }

    /// Those of some statements, arms, fields or elements that no `#[cfg]` removes.
    pub(super) fn configured<'a, T: ToTokens + Clone + 'a, All: FromIterator<T>>(
        &mut self,
        items: impl IntoIterator<Item = &'a T>,
    ) -> Result<All> {
        let mut kept = Vec::new();
        for item in items {
            if !self.has_conditions || self.is_configured(item.to_token_stream())? {
                kept.push(item.clone());
            }
        }
        Ok(kept.into_iter().collect())
    }

    fn is_configured(&mut self, item: TokenStream) -> Result<bool> {
        let attributes = |input: ParseStream| {
            let attributes = Attribute::parse_outer(input)?;
            input.parse::<TokenStream>().map(|_| attributes)
        };
        for attribute in attributes.parse2(item)? {
            if attribute.path().is_ident("cfg") {
                let predicate = without_marks(attribute.meta.require_list()?.tokens.clone());
                if self.ask(Question::Condition(predicate))?.to_string() == "false" {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// An expression without those of its own parts that a `#[cfg]` removes.
    pub(super) fn configured_parts(&mut self, expr: &Expr) -> Result<Expr> {
        let mut expr = expr.clone();
        match &mut expr {
            Expr::Array(syn::ExprArray { elems: parts, .. })
            | Expr::Tuple(syn::ExprTuple { elems: parts, .. })
            | Expr::Call(syn::ExprCall { args: parts, .. })
            | Expr::MethodCall(syn::ExprMethodCall { args: parts, .. }) => {
                *parts = self.configured(&*parts)?;
            }
            Expr::Struct(literal) => literal.fields = self.configured(&literal.fields)?,
            Expr::Match(whole) => whole.arms = self.configured(&whole.arms)?,
            Expr::Closure(closure) => closure.inputs = self.configured(&closure.inputs)?,
            _ => {}
        }
        Ok(expr)
    }
}
