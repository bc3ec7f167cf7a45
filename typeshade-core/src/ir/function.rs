//! Functions, and questions about their instructions.

use super::{Arena, Global, Handle, Id, Inst, Io, Kind, Name, Op, Program, Span, Type};
use std::{ops, sync::Arc};

/// A parameter of a function.
#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// Its name.
    pub name: Name,
    /// Its type, or that of what it refers to.
    pub ty: Type,
    /// Whether it is passed by value or by reference.
    pub kind: Kind,
    /// Its role, in an entry.
    pub io: Option<Io>,
}

/// What running something does besides yielding a value, leaving aside local variables.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// It reads memory that a shader can write.
    pub reads: bool,
    /// It writes memory, waits, or discards.
    pub writes: bool,
    /// It depends on which neighbouring invocations run it.
    pub collective: bool,
}

impl ops::BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            reads: self.reads || other.reads,
            writes: self.writes || other.writes,
            collective: self.collective || other.collective,
        }
    }
}

named! {
    /// A kind of call that needs uniform control flow unless its function waives that. The names are
    /// those of WGSL's diagnostics.
    pub enum Uniformity {
        /// Derivatives, and sampling at an implicit level.
        Derivative "derivative_uniformity",
        /// Subgroup and quad calls.
        Subgroup "subgroup_uniformity",
    }
}

/// A function. Cheap to clone: the body is shared until a pass changes it.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Its name. Different functions may share one.
    pub name: Name,
    /// Its parameters.
    pub params: Vec<Param>,
    /// The type of its result.
    pub result: Type,
    /// The result's role, in an entry.
    pub result_io: Option<Io>,
    /// Its instructions, in the order they run.
    pub body: Arc<Arena<Inst>>,
    /// What a call does, beyond what it does to by-reference arguments.
    pub effects: Effects,
    /// The longest chain of calls that starts in it.
    pub call_depth: u32,
    /// How many instructions it has with every call inlined.
    pub inlined: u32,
    /// The kinds of call that it may make where control flow is not uniform.
    pub waived: Vec<Uniformity>,
    /// Where it was declared.
    pub span: Span,
}

impl Function {
    /// Whether it has the same signature and instructions, written in the same place.
    pub(crate) fn has_code_of(&self, other: &Self) -> bool {
        (self.span, self.result, &self.params, self.body.items())
            == (other.span, other.result, &other.params, other.body.items())
    }
}

impl ops::Index<Id> for Function {
    type Output = Inst;

    fn index(&self, id: Id) -> &Inst {
        &self.body[id]
    }
}

impl Arena<Inst> {
    /// The variable or parameter that a place is part of.
    #[inline]
    pub fn root(&self, mut place: Id) -> Id {
        while matches!(self[place].op, Op::Member(_) | Op::Index) {
            place = self[place].args[0];
        }
        place
    }

    /// The module-scope variable that a place is part of, or the texture or sampler that it is.
    #[inline]
    pub fn global(&self, place: Id) -> Option<Handle<Global>> {
        match self[self.root(place)].op {
            Op::Global(global) => Some(global),
            _ => None,
        }
    }

    /// The `Member` and `Index` instructions that lead from a place's root to it.
    pub fn path(&self, place: Id) -> Vec<Id> {
        let is_step = |id: &Id| matches!(self[*id].op, Op::Member(_) | Op::Index);
        let outward = std::iter::successors(Some(place), |&id| self[id].args.first().copied());
        let mut steps: Vec<Id> = outward.take_while(is_step).collect();
        steps.reverse();
        steps
    }

    /// A value without the names given to it.
    pub fn unnamed(&self, mut value: Id) -> Id {
        while let Op::Let(_) = self[value].op {
            value = self[value].args[0];
        }
        value
    }

    /// The lanes of two values side by side, if both are known now. Otherwise nothing.
    pub fn lane_pairs(&self, a: Id, b: Id) -> impl Iterator<Item = (f64, f64)> + '_ {
        self[a].numbers().zip(self[b].numbers()).into_iter().flat_map(|(a, b)| a.zip(b))
    }

    /// For each marker that opens a block, the marker that closes that block.
    pub fn closers(&self) -> Vec<Id> {
        let (mut closers, mut open) = (vec![Id::INVALID; self.len()], Vec::<Id>::new());
        for (id, inst) in self.iter() {
            if (inst.op.divides() || matches!(inst.op, Op::End))
                && let Some(opener) = open.pop()
            {
                closers[opener.index()] = id;
            }
            if inst.op.opens() || inst.op.divides() {
                open.push(id);
            }
        }
        closers
    }

    /// The `End` of the construct that `marker` is part of, given [`closers`](Self::closers).
    pub fn end(&self, closers: &[Id], mut marker: Id) -> Id {
        while !matches!(self[marker].op, Op::End) {
            marker = closers[marker.index()];
        }
        marker
    }
}

impl Program {
    /// The effects of one instruction of `body`.
    #[inline]
    pub fn effects(&self, body: &Arena<Inst>, inst: &Inst) -> Effects {
        let in_writable_global =
            || body.global(inst.args[0]).is_some_and(|g| self.globals[g].space.is_writable());
        match inst.op {
            Op::Load => Effects { reads: in_writable_global(), ..Effects::default() },
            Op::Store => Effects { writes: in_writable_global(), ..Effects::default() },
            Op::Discard => Effects { writes: true, ..Effects::default() },
            Op::Raw(_) => Effects { reads: true, writes: true, collective: true },
            Op::Native(native) => Effects { collective: native.collective, ..Effects::default() },
            Op::Call(callee) => {
                // A GLSL pass hands module-scope arrays to parameters.
                let is_shared =
                    |&arg: &Id| body[arg].kind == Kind::Mut && body.global(arg).is_some();
                let Function { params, effects, .. } = &self.functions[callee];
                let shared = inst.args.iter().zip(params).filter(|(arg, _)| is_shared(arg));
                shared.fold(*effects, |effects, (_, param)| {
                    effects
                        | Effects {
                            reads: true,
                            writes: param.kind == Kind::Mut,
                            collective: false,
                        }
                })
            }
            Op::Intrinsic(intrinsic) => intrinsic.row().effects,
            _ => Effects::default(),
        }
    }

    /// The functions that have an instruction which `test` picks.
    pub fn functions_where(&self, test: impl Fn(&Self, &Inst) -> bool) -> Vec<Handle<Function>> {
        let has = |function: &Function| function.body.items().iter().any(|inst| test(self, inst));
        self.functions
            .iter()
            .filter(|(_, function)| has(function))
            .map(|(handle, _)| handle)
            .collect()
    }
}
