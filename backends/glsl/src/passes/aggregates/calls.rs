//! Parameters, results and calls.
//!
//! Each leaf of a parameter is a parameter, and each leaf of a result is an `out` parameter. A
//! function that would then have too many takes its structs and arrays at module scope instead.

use super::Splitter;
use super::leaves::{self, is_aggregate};
use super::nodes::{Home, Node};
use typeshade_core::build::Builder;
use typeshade_core::ir::*;
use typeshade_core::limits;

/// A function's parameters and result as they were, and what stands for each inside it.
pub(super) struct Signature {
    pub params: Vec<(Param, Node)>,
    pub result: Type,
    /// Where the result goes, unless `return` gives it.
    pub result_place: Option<Node>,
    /// The first `out` parameter.
    pub first_result: Option<usize>,
    /// Whether its structs and arrays are at module scope.
    is_outside: bool,
}

impl Splitter {
    /// Gives the function in progress the parameters and the result that stand for those of `old`.
    pub(super) fn sign(&mut self, b: &mut Builder, old: &Function, is_entry: bool) -> Signature {
        let types = &b.program().types;
        let returned = only_leaf(types, old.result);
        let passed = old.params.iter().map(|param| param.ty);
        let passed = passed.chain(returned.is_none().then_some(old.result));
        let count: u32 = passed.map(|ty| self.counts.leaves(types, ty)).sum();
        let is_outside = count > limits::PARAMETERS && !is_entry;

        let mut receive = |b: &mut Builder, name: &str, ty, kind| match is_aggregate(ty) {
            false => Node::Plain(b.param(name, ty, kind, None)),
            true if is_outside => self.declare_outside(b, name, ty),
            true => self.add_params(b, name, ty, kind),
        };
        let each = old.params.iter();
        let params = each.map(|old| (old.clone(), receive(b, &old.name, old.ty, old.kind)));
        let params = params.collect();
        let result_place = returned.is_none().then(|| receive(b, "result", old.result, Kind::Mut));
        b.result(returned.unwrap_or(Type::Void));

        let results = self.counts.leaves(&b.program().types, old.result);
        let first_result = (returned.is_none() && !is_outside).then(|| (count - results) as usize);
        Signature { params, result: old.result, result_place, first_result, is_outside }
    }

    fn add_params(&mut self, b: &mut Builder, name: &str, ty: Type, kind: Kind) -> Node {
        let homes = leaves::of(&b.program().types, ty, name).into_iter().map(|leaf| {
            // An array that was a value would need a local to hold it at the call.
            let kind = if leaf.length.is_some() && kind == Kind::Value { Kind::Ref } else { kind };
            let ty = leaf.held(&mut b.program_mut().types);
            Home::Local(b.param(&leaf.name, ty, kind, None))
        });
        self.store_with(|this| this.homes.extend(homes))
    }

    /// Makes a call, and gives its result. `name` is for the variables that take that.
    pub(super) fn call(
        &mut self,
        b: &mut Builder,
        callee: Handle<Function>,
        call: Inst,
        args: &[Node],
        name: &str,
    ) -> Node {
        let signature = self.signatures[&callee].clone();
        let passed = || signature.params.iter().zip(args.iter().copied());
        let is_outside = |param: &Param| signature.is_outside && is_aggregate(param.ty);

        let mut args = Args::new();
        for ((param, inside), arg) in passed() {
            if is_outside(param) {
                self.assign(b, *inside, arg, param.ty);
            } else {
                self.spread(b, arg, param.ty, param.kind != Kind::Value, &mut args);
            }
        }
        let results = signature.first_result.map(|_| self.declare(b, name, signature.result, None));
        results.into_iter().for_each(|node| self.spread(b, node, call.ty, true, &mut args));

        let returned = b.push(Inst { args, ty: b.program().functions[callee].result, ..call });
        for ((param, inside), arg) in passed() {
            if is_outside(param) && param.kind == Kind::Mut {
                self.assign(b, arg, *inside, param.ty);
            }
        }
        results.unwrap_or_else(|| match signature.result_place {
            // The next call overwrites it.
            Some(outside) => self.declare(b, name, signature.result, Some(outside)),
            None => self.wrap(&b.program().types, Node::Plain(returned), signature.result),
        })
    }

    /// The value of type `ty` whose only leaf is this.
    fn wrap(&mut self, types: &Types, leaf: Node, ty: Type) -> Node {
        if !is_aggregate(ty) {
            return leaf;
        }
        let member = self.wrap(types, leaf, types.part(ty, 0));
        self.list([member])
    }
}

/// The type that `return` can give for a result, which has one leaf and no array.
fn only_leaf(types: &Types, ty: Type) -> Option<Type> {
    match ty {
        Type::Struct(_) if types.part_count(ty) == Some(1) => only_leaf(types, types.part(ty, 0)),
        _ => (!is_aggregate(ty)).then_some(ty),
    }
}
