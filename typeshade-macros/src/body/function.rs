//! Records a whole function: its parameters, its body, and the link that holds both.

use super::output::{Out, node};
use super::pattern::Pattern;
use super::{Answers, Mention, Question, Recorder, refuse, results, twin_name};
use crate::rules::without_marks;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Block, Error, FnArg, Ident, Receiver, Result, Signature, Type};
use typeshade_syntax::{NodeKind, without_places};

/// A function, as the recorder takes it.
pub struct Function {
    /// What to call it in the shader's text.
    pub name: String,
    pub signature: Signature,
    /// Its own and its owner's.
    pub generics: syn::Generics,
    /// One for each parameter of an entry.
    pub mentions: Vec<Option<Mention>>,
    pub block: Block,
}

/// Why a function has no recording.
pub enum Unrecorded {
    Refused(Error),
    Unanswered(Question),
}

/// What a function means by calling its own name.
#[derive(Default)]
pub enum OwnName {
    /// Whatever rustc finds.
    #[default]
    Unknown,
    /// Itself, which no GPU can run.
    Recursion(Ident),
    /// By a path, the library's method, which this type has besides the trait's. Looking up a
    /// companion would find both.
    Inherent { method: Ident, ty: Ident },
}

impl Recorder {
    /// An expression for the `Link` of a function.
    pub fn function(
        function: &Function,
        own_name: OwnName,
        answers: Answers,
    ) -> std::result::Result<TokenStream, Unrecorded> {
        let Function { signature, generics, block, .. } = function;
        let mut this = Self {
            own_name,
            const_params: generics.const_params().map(|param| param.ident.clone()).collect(),
            type_params: generics.type_params().map(|param| param.ident.clone()).collect(),
            source: block.to_token_stream(),
            answers,
            is_unsafe: signature.unsafety.is_some(),
            ..Self::default()
        };
        this.note_words(quote!(#signature #block));
        match (this.link(function), this.question) {
            (Ok(link), _) if this.expansions.exist() => Ok(without_marks(link)),
            (Ok(link), _) => Ok(link),
            (Err(_), Some(question)) => Err(Unrecorded::Unanswered(question)),
            (Err(error), None) => Err(Unrecorded::Refused(error)),
        }
    }

    fn link(&mut self, function: &Function) -> Result<TokenStream> {
        let Function { name, signature, generics, mentions, block } = function;
        if signature.asyncness.is_some() {
            return refuse(signature.asyncness, "`async`", "write a plain function");
        }
        let (mut params, mut mentions) = (Vec::new(), mentions.iter().cloned());
        for input in &signature.inputs {
            let (pattern, ty) = match input {
                FnArg::Receiver(receiver) => {
                    (Pattern::leaf(self.receiver(receiver)), &*receiver.ty)
                }
                FnArg::Typed(typed) => (self.irrefutable(&typed.pat)?, &*typed.ty),
            };
            let (value, pattern) =
                (pattern.subject(&Out::bare(quote!(__any::<#ty>())), &[]), pattern.out);
            let mention = mentions.next().flatten().or_else(|| Mention::of_type(ty));
            self.mentions.resize_with(self.locals.len(), || None);
            if let Some(last) = self.mentions.last_mut().filter(|_| pattern.node.kind().binds()) {
                *last = mention;
            }
            if passing(ty) != "value" && pattern.node.kind().binds() {
                self.references.push(self.locals.len() - 1);
            }
            // An argument may get there through `DerefMut`.
            let target = match crate::resource::pointee(ty) {
                (target, true) => self.hole(quote!(::typeshade::rust::Hole::of_type::<#target>())),
                _ => None,
            };
            params.push(
                node(NodeKind::Param, pattern.ends().0)
                    .text(passing(ty))
                    .number(target)
                    .of([&pattern], quote!(let #pattern = #value;)),
            );
        }
        self.is_result = true;
        let body = self.block(block, None)?;
        // With no value to return, the caller needs the body.
        let is_inline = results::is_no_value(&signature.output);
        let is_generic = generics.type_params().next().is_some();
        let marks = [(is_generic, "generic "), (self.names_f64, "f64")];
        let root =
            node(if is_inline { NodeKind::Inline } else { NodeKind::Fn }, signature.ident.span())
                .text(String::from_iter(
                    marks.into_iter().filter_map(|(has, mark)| has.then_some(mark)),
                ));
        let syntax =
            root.number(self.locals.len()).of(params.iter().chain([&body]), quote!()).node.write();

        // A stray `;` is for rustc to report in the function itself.
        let last = self.configured::<_, Vec<_>>(block.stmts.last())?.pop();
        let has_no_value =
            block.stmts.is_empty() || matches!(last, Some(syn::Stmt::Expr(_, Some(_))));
        let end = has_no_value.then(|| quote!(; loop {}));
        let Self { slots, holes, constants, items, probes, .. } = &*self;
        let new_slots = slots.iter().map(|_| quote!(__new_slot()));
        let missing = probes.missing_companions();
        let keyword = signature.unsafety;
        let (result, body) = results::typed(&signature.output, generics, quote!(#keyword #body))?;
        let file = block.brace_token.span.open().unwrap().file();
        Ok(quote!({
            use ::typeshade::rust::twin::*;
            #(#items)*
            let (#(#slots,)*) = (#(#new_slots,)*);
            // Code after `loop {}` is type-checked and not borrow-checked.
            let _ = move || #result { #missing loop {} #(#params)* #body #end };
            #probes
            let __holes = [#(#holes),*];
            ::typeshade::rust::Link::Function {
                needs: &::typeshade::rust::Needs::of(#name, &__holes),
                def: &::typeshade::rust::Def { name: #name, file: #file, module: ::core::module_path!(), syntax: #syntax, holes: &{ __holes }, constants: &[#(#constants),*] },
            }
        }))
    }

    /// The syntax and the holes of a method of `library!`.
    pub fn library(
        receiver: Option<&Receiver>,
        names: &[&Ident],
        block: &Block,
    ) -> Result<(String, Vec<TokenStream>)> {
        let mut this = Self { untyped: true, ..Self::default() };
        let receiver = receiver.map(|receiver| (this.receiver(receiver), passing(&receiver.ty)));
        let others: Vec<_> =
            names.iter().map(|name| (this.bind(name, NodeKind::Bind, quote!()), "value")).collect();
        let params: Vec<_> = (receiver.into_iter().chain(others))
            .map(|(pattern, passing)| {
                node(NodeKind::Param, Span::call_site()).text(passing).of([&pattern], quote!())
            })
            .collect();
        let (kind, body) = (
            if block.stmts.len() > 1 { NodeKind::Fn } else { NodeKind::Inline },
            this.block(block, None)?,
        );
        let root = node(kind, Span::call_site())
            .number(this.locals.len())
            .of(params.iter().chain([&body]), quote!());
        Ok((without_places(root.node.write()), this.holes))
    }

    fn receiver(&mut self, receiver: &Receiver) -> Out {
        let is_mut = receiver.mutability.is_some() && receiver.reference.is_none();
        let name = Ident::from(receiver.self_token);
        self.bind(
            &name,
            if is_mut { NodeKind::BindMut } else { NodeKind::Bind },
            twin_name(&name).into_token_stream(),
        )
    }
}

pub fn passing(ty: &Type) -> &'static str {
    match ty {
        Type::Group(group) => passing(&group.elem),
        Type::Reference(reference) if reference.mutability.is_some() => "mut",
        Type::Reference(_) => "ref",
        _ => "value",
    }
}
