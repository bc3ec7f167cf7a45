//! Patterns.

use super::paths::{constant_name, is_capitalized, last, parent, plain_path};
use super::*;
use crate::gpu_type::member_name;
use syn::spanned::Spanned;
use syn::{Expr, Pat, PatIdent, Path, RangeLimits};

pub(super) struct Pattern {
    pub out: Out,
    /// For each path in it, a pattern that binds only `__part` there, and what ties that to a slot.
    pub ties: Vec<(TokenStream, TokenStream)>,
}

impl Pattern {
    /// The twin of the value that this and the `others` are matched against, tying all their slots.
    pub fn subject(&self, value: &Out, others: &[Self]) -> TokenStream {
        let ties = [self].into_iter().chain(others).flat_map(|pattern| &pattern.ties);
        let arms: Vec<_> = ties.map(|(only, tie)| quote!(#only => { #tie; loop {} })).collect();
        let (first, last) = value.ends();
        if arms.is_empty() {
            value.twin.clone()
        } else {
            spanning(first, last, quote!(match #value { #(#arms)* __whole => __whole }))
        }
    }

    pub fn leaf(out: Out) -> Self {
        Self { out, ties: Vec::new() }
    }

    /// A pattern of `parts`. `around` puts the patterns of its parts into its own brackets.
    fn of(head: Node, parts: Vec<Self>, around: impl Fn(&[TokenStream]) -> TokenStream) -> Self {
        let twins: Vec<_> = parts.iter().map(|part| part.out.twin.clone()).collect();
        let blank = |part: &Self| {
            if part.out.node.kind() == NodeKind::Rest { quote!(..) } else { quote!(_) }
        };
        let mut ties = Vec::new();
        for (at, part) in parts.iter().enumerate() {
            for (only, tie) in &part.ties {
                let mut blanks: Vec<_> = parts.iter().map(blank).collect();
                blanks[at] = only.clone();
                ties.push((around(&blanks), tie.clone()));
            }
        }
        Self { out: head.of(parts.iter().map(|part| &part.out), around(&twins)), ties }
    }
}

fn is_option(path: &Path, variant: &str) -> bool {
    last(path) == variant && parent(path).is_none_or(|parent| parent == "Option")
}

impl Recorder {
    pub(super) fn pattern(&mut self, pattern: &Pat) -> Result<Pattern> {
        let first = self.scope.len();
        self.subpattern(pattern, first)
    }

    /// A pattern that always fits, so that even a capitalized name in it, such as `N`, is a variable.
    pub(super) fn irrefutable(&mut self, pattern: &Pat) -> Result<Pattern> {
        self.always_fits = true;
        let pattern = self.pattern(pattern);
        self.always_fits = false;
        pattern
    }

    /// `first` is where the whole pattern's bindings start in the scope: alternatives share them.
    fn subpattern(&mut self, pattern: &Pat, first: usize) -> Result<Pattern> {
        let always_fits = self.always_fits;
        let mut each = |parts: &mut dyn Iterator<Item = &Pat>| {
            parts.map(|part| self.subpattern(part, first)).collect::<Result<Vec<_>>>()
        };
        Ok(match pattern {
            Pat::Wild(wild) => Pattern::leaf(node(NodeKind::Wild, wild.span()).leaf(wild)),
            Pat::Rest(rest) => Pattern::leaf(node(NodeKind::Rest, rest.span()).leaf(rest)),
            Pat::Paren(syn::PatParen { pat, .. }) | Pat::Type(syn::PatType { pat, .. }) => {
                let inner = self.subpattern(pat, first)?;
                let out = &inner.out;
                let twin = if let Pat::Type(syn::PatType { ty, .. }) = pattern {
                    quote!(#out: #ty)
                } else {
                    quote!((#out))
                };
                Pattern { out: Out { twin, ..inner.out }, ties: inner.ties }
            }
            Pat::Ident(ident)
                if is_capitalized(&ident.ident)
                    && !always_fits
                    && ident.subpat.is_none()
                    && ident.mutability.is_none() =>
            {
                self.named_pattern(&unmarked(&ident.ident).into(), pattern)
            }
            Pat::Path(path) => self.named_pattern(&path.path, pattern),
            Pat::Ident(ident) => self.binding_pattern(ident, first)?,
            Pat::Lit(literal) => Pattern::leaf(Out {
                twin: quote!(#literal),
                ..self.bound(Some(&Expr::Lit(literal.clone())))?
            }),
            Pat::Range(range) => {
                let (start, end) =
                    (self.bound(range.start.as_deref())?, self.bound(range.end.as_deref())?);
                let text =
                    if matches!(range.limits, RangeLimits::Closed(_)) { "closed" } else { "" };
                Pattern::leaf(
                    node(NodeKind::Range, range.limits.span())
                        .text(text)
                        .of([&start, &end], quote!(#range)),
                )
            }
            Pat::Reference(syn::PatReference { and_token, mutability, pat, .. }) => {
                let inner = each(&mut [&**pat].into_iter())?;
                Pattern::of(
                    node(NodeKind::Deref, and_token.span),
                    inner,
                    |parts| quote!(#and_token #mutability #(#parts)*),
                )
            }
            Pat::Or(or) => {
                self.always_fits = false;
                let cases = or.cases.iter().map(|case| self.subpattern(case, first));
                let cases = cases.collect::<Result<Vec<_>>>()?;
                self.always_fits = always_fits;
                let (outs, ties) = (
                    cases.iter().map(|case| &case.out),
                    cases.iter().flat_map(|case| case.ties.clone()),
                );
                let twins = outs.clone();
                Pattern {
                    out: node(NodeKind::Or, Span::call_site()).of(outs, quote!(#(#twins)|*)),
                    ties: ties.collect(),
                }
            }
            Pat::Tuple(tuple) => {
                let (parts, span) = (each(&mut tuple.elems.iter())?, tuple.paren_token.span.join());
                Pattern::of(node(NodeKind::Tuple, span), parts, |parts| {
                    delimited(Delimiter::Parenthesis, span, quote!(#(#parts,)*))
                })
            }
            Pat::Slice(slice) => {
                let (parts, span) =
                    (each(&mut slice.elems.iter())?, slice.bracket_token.span.join());
                Pattern::of(node(NodeKind::Tuple, span), parts, |parts| {
                    delimited(Delimiter::Bracket, span, quote!(#(#parts),*))
                })
            }
            Pat::TupleStruct(syn::PatTupleStruct { path, elems, .. }) => {
                let parts = each(&mut elems.iter())?;
                // In the twin it is `Option`'s by its whole path, so that no namesake passes for it.
                if is_option(path, "Some") {
                    let span = last(path).span();
                    let some = quote_spanned!(span=> ::core::option::Option::Some);
                    let around = |parts: &[TokenStream]| quote!(#some(#(#parts),*));
                    return Ok(Pattern::of(node(NodeKind::Some, span), parts, around));
                }
                self.variant_pattern(path, "", parts, |parts| quote!(#path(#(#parts),*)))
            }
            Pat::Struct(syn::PatStruct { path, fields, .. }) => {
                let path = &plain_path(path);
                let fields: Vec<_> = self.configured(fields)?;
                let parts = fields.iter().map(|field| self.subpattern(&field.pat, first));
                let parts = parts.collect::<Result<_>>()?;
                let members = fields.iter().map(|field| &field.member);
                let names: Vec<_> = members.clone().map(member_name).collect();
                self.variant_pattern(path, &format!(":{}", names.join(",")), parts, |parts| {
                    let members = members.clone();
                    quote!(#path { #(#members: #parts,)* .. })
                })
            }
            _ => {
                return refuse(
                    pattern,
                    "this kind of pattern",
                    "match a literal, a constant or a variant",
                );
            }
        })
    }

    /// A literal, or one end of a range. It has the type of what it is matched against.
    fn bound(&mut self, bound: Option<&Expr>) -> Result<Out> {
        let untyped = std::mem::replace(&mut self.untyped, true);
        let slots = self.slots.len();
        let literal =
            bound.filter(|bound| super::expr::is_literal(bound)).map(|literal| self.expr(literal));
        self.untyped = untyped;
        self.slots.truncate(slots);
        match (literal, bound) {
            (Some(literal), _) => literal,
            (_, Some(Expr::Path(path))) => {
                let number = self.computed(|types| quote!(__read(&#path, #types)));
                let hole = self.hole(quote!(::typeshade::rust::Hole::constant(#number)));
                Ok(node(NodeKind::Constant, path.span())
                    .text(constant_name(&path.path))
                    .number(hole)
                    .leaf(quote!()))
            }
            _ => self.optional(bound),
        }
    }

    /// A constant, or a variant with no fields.
    fn named_pattern(&mut self, path: &Path, pattern: &Pat) -> Pattern {
        let span = last(path).span();
        if is_option(path, "None") {
            self.prove_option(path);
            let twin = quote_spanned!(span=> ::core::option::Option::None);
            return Pattern::leaf(node(NodeKind::None, span).leaf(twin));
        }
        let constant = self.constant(pattern, span, constant_name(path));
        let slot = &self.slots[self.slots.len() - 1];
        let tie = (quote!(__part @ #pattern), quote!(__part.is_constant_in_a_shader(#slot)));
        Pattern { out: Out { twin: quote!(#pattern), ..constant }, ties: vec![tie] }
    }

    /// `fields` is empty for a tuple, and otherwise a colon and the name of each part.
    fn variant_pattern(
        &mut self,
        path: &Path,
        fields: &str,
        parts: Vec<Pattern>,
        around: impl Fn(&[TokenStream]) -> TokenStream,
    ) -> Pattern {
        let span = last(path).span();
        let slot = self.slot(span);
        let mut pattern = Pattern::of(
            node(NodeKind::Variant, span)
                .text(format_args!("{}{fields}", last(path)))
                .number(self.declaration(&slot, path)),
            parts,
            around,
        );
        pattern
            .ties
            .push((quote!(__part @ #path { .. }), quote!(__part.is_declared_in_a_shader(#slot))));
        pattern
    }

    fn binding_pattern(
        &mut self,
        PatIdent { by_ref, mutability, ident, subpat, .. }: &PatIdent,
        first: usize,
    ) -> Result<Pattern> {
        let kind = match (by_ref, mutability) {
            (None, None) => NodeKind::Bind,
            (None, Some(_)) => NodeKind::BindMut,
            (Some(_), None) => NodeKind::BindRef,
            (Some(_), Some(_)) => NodeKind::BindRefMut,
        };
        if matches!(subpat, Some((_, inner)) if matches!(**inner, Pat::Rest(_))) {
            return refuse(ident, "a name for the rest of an array", "index the array instead");
        }
        let shared = self.local(ident).filter(|local| self.scope[first..].contains(local));
        let local = shared.unwrap_or(self.locals.len());
        if shared.is_none() {
            self.bind(ident, kind, quote!());
        }
        let head = binding(ident, kind, local);
        let name = twin_name(ident);
        let name = quote!(#by_ref #mutability #name);
        let Some((at, inner)) = subpat else {
            // rustc refuses the `@` if the name is that of a constant or a variant.
            let proof = (!self.always_fits).then(|| quote_spanned!(ident.span()=> @ _));
            return Ok(Pattern::leaf(head.leaf(quote!(#name #proof))));
        };
        let Pattern { out, ties } = self.subpattern(inner, first)?;
        Ok(Pattern { out: head.of([&out], quote!(#name #at #out)), ties })
    }
}
