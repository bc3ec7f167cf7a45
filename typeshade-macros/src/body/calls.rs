//! Calls of functions, methods, closures and constructors.

use super::paths::{is_associated, is_capitalized, is_glam_function, last, parent, plain_path};
use super::*;

use syn::{Expr, ExprCall, ExprMethodCall, ExprPath};

impl Recorder {
    /// An expression in a position where a function may be passed as a value.
    pub(super) fn argument(&mut self, expr: &Expr) -> Result<Out> {
        match expr {
            Expr::Path(path) if self.is_function(path) => self.function_item(path, None),
            _ => self.expr(expr),
        }
    }

    fn is_function(&self, path: &ExprPath) -> bool {
        !is_capitalized(last(&path.path))
            && path.path.get_ident().is_none_or(|name| self.local(name).is_none())
    }

    fn borrows_a_reference(&self, argument: &Expr) -> bool {
        let Expr::Reference(borrow) = argument else { return false };
        let Expr::Path(path) = &*borrow.expr else { return false };
        let local = path.path.get_ident().and_then(|name| self.local(name));
        local.is_some_and(|local| self.references.contains(&local))
    }

    /// A function, whether it is called here or passed on.
    pub(super) fn function_item(&mut self, path: &ExprPath, called: Option<Called>) -> Result<Out> {
        if let Some(plain) = self.outside_its_macro(&path.path)? {
            return self.function_item(&ExprPath { path: plain, ..path.clone() }, called);
        }
        let (name, span) = (last(&path.path), last(&path.path).span());
        let (text, owner) =
            (name.to_string(), parent(&path.path).map(Ident::to_string).unwrap_or_default());
        if matches!(&self.own_name, OwnName::Recursion(own) if own == name && path.path.segments.len() == 1)
        {
            return refuse(path, "recursion", "write it as a loop");
        }
        if is_glam_function(&text) && !is_associated(path) {
            return Ok(node(NodeKind::Glam, span)
                .text(text)
                .leaf(quote_spanned!(span=> __same(#path, ::typeshade::glam::#name))));
        }
        if self.untyped {
            return Ok(node(NodeKind::Library, span)
                .text(format_args!("{owner}.{text}"))
                .leaf(quote!()));
        }
        if let OwnName::Inherent { method, ty } = &self.own_name
            && method == name
            && (ty == &owner || owner == "Self" || owner == "FloatExt")
        {
            let hole = self.hole(quote!(::typeshade::rust::Hole::inherent::<Self>(#text)));
            return Ok(node(NodeKind::Item, span).number(hole).leaf(path));
        }
        if is_associated(path) {
            self.probes.note_path(name);
        }
        let slot = self.slot(span);
        let (kind, hole, twin) = match (&*owner, &*text) {
            ("mem", "swap" | "replace") => {
                let kind = if text == "swap" { NodeKind::Swap } else { NodeKind::Replace };
                let twin = quote_spanned!(span=> #slot.writer(__same(#path, ::core::mem::#name)));
                (kind, self.hole(quote!(#slot.type_name())), twin)
            }
            ("cmp", "min" | "max") => {
                let twin = quote_spanned!(span=> #slot.chooser(__same(#path, ::core::cmp::#name)));
                (NodeKind::Item, self.hole(quote_spanned!(span=> #slot.extreme(#text))), twin)
            }
            ("array", "from_fn") => {
                let twin =
                    quote_spanned!(span=> #slot.maker(__same(#path, ::core::array::from_fn)));
                (NodeKind::FromFn, self.hole(quote_spanned!(span=> #slot.length())), twin)
            }
            (_, "try_from") if path.qself.is_some() || is_library_type(&owner) => (
                NodeKind::Item,
                self.hole(quote_spanned!(span=> #slot.tried_from())),
                quote_spanned!(span=> #slot.trier(__same(#path, ::core::convert::TryFrom::try_from))),
            ),
            (_, "from") if is_associated(path) => (
                NodeKind::Item,
                self.hole(quote_spanned!(span=> #slot.converted_from())),
                quote_spanned!(span=> #slot.converter(__same(#path, ::core::convert::From::from))),
            ),
            (_, "into") if is_associated(path) => (
                NodeKind::Item,
                self.hole(quote_spanned!(span=> #slot.converted_into())),
                quote_spanned!(span=> #slot.converter(__same(#path, ::core::convert::Into::into))),
            ),
            _ => (
                NodeKind::Item,
                self.hole(quote_spanned!(span=> #slot.function())),
                with_companion(path, &slot.to_token_stream(), called),
            ),
        };
        Ok(node(kind, span).text(text).number(hole).leaf(twin))
    }

    pub(super) fn call(&mut self, call: &ExprCall) -> Result<Out> {
        let constructor = match &*call.func {
            Expr::Path(path) if !self.untyped && !is_associated(path) => {
                unmarked(last(&path.path)).to_string()
            }
            _ => String::new(),
        };
        let takes_f32s = is_glam_function(&constructor) && constructor.starts_with('v');
        let args = call.args.iter().map(|arg| match arg {
            // With nothing around the literal, rustc reports `vec2(1, 0.5)` once.
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(int), .. })
                if takes_f32s && int.suffix().is_empty() =>
            {
                Ok(node(NodeKind::Int, int.span()).text(int.base10_digits()).leaf(int))
            }
            _ if takes_f32s => self.operand(arg),
            _ => self.argument(arg),
        });
        let args = args.collect::<Result<Vec<_>>>()?;
        let arguments =
            delimited(Delimiter::Parenthesis, call.paren_token.span.join(), quote!(#(#args),*));
        let mut function = &*call.func;
        while let Expr::Group(group) = function {
            function = &group.expr;
        }
        let callee = match function {
            Expr::Path(path)
                if path.path.get_ident().is_none_or(|name| self.local(name).is_none()) =>
            {
                let name = last(&path.path);
                if name == "default" && is_associated(path) && args.is_empty() {
                    return Ok(self.constant(call, name.span(), String::new()));
                }
                if let Some(known) = self.known_call(path, &args) {
                    return Ok(known);
                }
                if is_constructor(&unmarked(name)) {
                    let path = ExprPath { path: plain_path(&path.path), ..path.clone() };
                    return Ok(self.constructor(&path, &args, arguments));
                }
                let called = Called { arguments: args.len(), may_be_unsafe: self.is_unsafe };
                self.function_item(path, Some(called))?
            }
            _ => self.expr(&call.func)?,
        };
        // A closure learns its parameters' types from a function that a call gives, but not a block.
        let span = callee.ends().0;
        let twin = match args.iter().any(|arg| arg.node.referent == NodeKind::Closure) {
            true => quote_spanned!(span=> __itself(#callee) #arguments),
            false => quote!(#callee #arguments),
        };
        Ok(node(NodeKind::Call, span).of([&callee].into_iter().chain(&args), twin))
    }

    /// A call of a standard function that cannot be passed as a value.
    fn known_call(&mut self, path: &ExprPath, args: &[Out]) -> Option<Out> {
        let name = unmarked(last(&path.path));
        let span = name.span();
        let generics = take_generics(&mut path.path.clone());
        match (name.to_string().as_str(), args) {
            _ if is_associated(path) => None,
            ("transmute", [value]) if self.is_unsafe => {
                let slot = self.slot(span);
                let hole = self.hole(quote_spanned!(span=> #slot.transmuted()));
                let callee = node(NodeKind::Item, span).number(hole).leaf(quote!());
                let source = tie(&slot, "left", value);
                let call = quote_spanned!(span=> __same(#path, ::core::mem::transmute)(#source));
                let twin = tie(&slot, "right", &Out::bare(call));
                Some(node(NodeKind::Call, span).of([&callee, value], twin))
            }
            ("size_of" | "align_of", []) if !generics.is_empty() => {
                let call = quote_spanned!(span=> __same(#path, ::core::mem::#name #generics)());
                Some(self.constant(call, span, String::new()))
            }
            ("unreachable_unchecked", []) => {
                let twin = quote_spanned!(span=> __same(#path, ::core::hint::#name)());
                Some(node(NodeKind::Unreachable, span).leaf(twin))
            }
            _ => None,
        }
    }

    fn constructor(&mut self, path: &ExprPath, args: &[Out], arguments: TokenStream) -> Out {
        let (name, bare) = (last(&path.path), Out::bare(quote!(#path #arguments)));
        let span = name.span();
        if name == "Some" && parent(&path.path).is_none_or(|parent| parent == "Option") {
            self.prove_option(&path.path);
            let (first, last) = bare.ends();
            let checked = delimited(Delimiter::Parenthesis, last, bare.twin);
            return node(NodeKind::Some, span).of(args, quote_spanned!(first=> __option #checked));
        }
        if self.untyped && name != "Self" {
            self.holes.push(quote!(Hole::intrinsic(Intrinsic::#name)));
            return node(NodeKind::Intrinsic, span).number(self.holes.len() - 1).of(args, quote!());
        }
        let slot = self.slot(span);
        let hole = self.declaration(&slot, &path.path);
        // Only a constructor is a pattern too, so a function with such a name is not taken for one.
        let (made, (first, last)) = (tie(&slot, "is", &bare), bare.ends());
        let twin = spanning(
            first,
            last,
            quote!(match #made { __made @ #path(..) => __made, _ => loop {} }),
        );
        node(if self.untyped { NodeKind::SelfValue } else { NodeKind::Construct }, span)
            .text(name)
            .number(hole)
            .of(args, twin)
    }

    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> Result<Out> {
        // A GPU has no use for the message.
        if call.method == "expect"
            && matches!(
                call.args.first(),
                Some(Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(_), .. }))
            )
        {
            let (method, args) = (Ident::new("unwrap", call.method.span()), Punctuated::new());
            let unwrap = ExprMethodCall { method, args, ..call.clone() };
            return self.method_call_for(&unwrap, &call.method);
        }
        self.method_call_for(call, &call.method)
    }

    /// A call that stands for one of the method `written`.
    ///
    /// The twin calls the method itself, which gives the types and any error. Then it calls the
    /// companion, on a receiver that is an error if that call was one, so that rustc says no more.
    fn method_call_for(&mut self, call: &ExprMethodCall, written: &Ident) -> Result<Out> {
        let (receiver, args) = (self.expr(&call.receiver)?, self.each(&call.args, Self::argument)?);
        let ExprMethodCall { dot_token: dot, method, turbofish, .. } = call;
        let (span, parentheses) = (method.span(), call.paren_token.span.join());
        let with_arguments = |inner| delimited(Delimiter::Parenthesis, parentheses, inner);
        if args.is_empty() && method == "into" {
            let slot = self.slot(span);
            let hole = self.hole(quote_spanned!(span=> #slot.converted_into()));
            self.probe_into(&slot, method);
            let source = tie(&slot, "left", &receiver);
            let none = with_arguments(quote!());
            let whole = Out::bare(quote!(#source #dot #method #none));
            return Ok(node(NodeKind::Method, span)
                .number(hole)
                .of([&receiver], tie(&slot, "right", &whole)));
        }
        if args.is_empty() && method == "try_into" {
            let slot = self.slot(span);
            let hole = self.hole(quote_spanned!(span=> #slot.tried_from()));
            let source = tie_place(&slot, "base", false, &receiver);
            let none = with_arguments(quote!());
            let whole = Out::bare(quote!((#source) #dot #method #none));
            return Ok(node(NodeKind::Method, span)
                .number(hole)
                .of([&receiver], tie(&slot, "tried", &whole)));
        }

        // What is named again for the companion must be a variable, or else come out of a slot.
        let is_variable = |out: &Out| out.node.kind() == NodeKind::Local;
        let (mut first, mut again) = (Vec::new(), Vec::new());
        for arg in &args {
            // A literal has one already, unless it is in brackets.
            if matches!(arg.node.kind(), NodeKind::Float | NodeKind::Int)
                && let Some(TokenTree::Ident(slot)) = arg.twin.clone().into_iter().next()
            {
                first.push(arg.twin.clone());
                again.push(quote!(#slot.get()));
                continue;
            }
            let slot = (!is_variable(arg)).then(|| self.slot(span));
            first.push(
                slot.as_ref().map_or_else(|| arg.twin.clone(), |slot| tie_argument(slot, arg)),
            );
            again.push(slot.map_or_else(|| arg.twin.clone(), |slot| quote!(#slot.get())));
        }
        let (slot, companion, first) =
            (self.slot(span), companion_name(method), with_arguments(quote!(#(#first),*)));
        let (start, held) = (
            receiver.ends().0,
            delimited(Delimiter::Parenthesis, receiver.ends().0, quote!(*__receiver)),
        );
        let this = if is_variable(&receiver) { &receiver.twin } else { &held };
        let result = quote!(__result);
        let hash = name_hash(method);
        // The call itself may settle the receiver's type, so the lookup goes first.
        let subject =
            quote_spanned!(span=> &mut *__Lookup::<#hash, _>::of(&#this).subject_in_a_shader());
        let held = quote!((&#result, __subject));
        let repeated = quote!((#(#again),*));
        let mut again = quote_spanned!(span=> (*#held.1).#companion #turbofish (#(#again),*));
        if is_of_float_ext(method) {
            again = quote_spanned!(span=> { use __float_ext::OfFloat as _; #again });
        }
        let real = quote!(#this #dot #method #turbofish);
        let checked = quote!({
            (__subject, __result) => { #slot.call(&__result, &#this, #again); __result }
        });
        // The type that is expected of `x.f(&a)` can decide whether a `&&T` is taken for a `&T`,
        // and nothing is expected of the subject of a `match`. So such a call is made alone first.
        let mut twin = match call.args.iter().any(|arg| self.borrows_a_reference(arg)) {
            true => quote!(match #subject {
                _ if true => #real #first,
                __subject => match (__subject, #real #repeated) #checked,
            }),
            false => quote!(match (#subject, #real #first) #checked),
        };
        if !is_variable(&receiver) {
            twin = quote!(match &#receiver { __receiver => #twin });
        }
        self.probe_method(&slot, &receiver, written);
        let head = node(NodeKind::Method, span).text(written).number(self.method_hole(&slot, span));
        Ok(head.of([&receiver].into_iter().chain(&args), spanning(start, parentheses, twin)))
    }
}

/// Ties an argument to a slot. A closure learns its parameters' types from the method that takes it,
/// through a block but not through another call.
fn tie_argument(slot: &Ident, argument: &Out) -> TokenStream {
    match argument.node.referent == NodeKind::Closure {
        true => quote!('tied: { if false { break 'tied #slot.get(); } #argument }),
        false => tie(slot, "is", argument),
    }
}
