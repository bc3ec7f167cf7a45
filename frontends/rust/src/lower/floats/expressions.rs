//! The program as a driver's optimizer sees it: one graph of expressions, with calls inlined,
//! variables looked through, and equal expressions merged.

use super::*;
use crate::library::PRECISE;
use rustc_hash::{FxHashSet, FxHasher};
use std::hash::{Hash, Hasher};

/// How many instructions of callees are inlined in all. Past that, each function is seen alone.
const INLINED: u32 = 1 << 17;

/// An instruction of the program.
pub(super) type Site = (Handle<Function>, Id);

pub(super) type Value = Handle<Expression>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Expression {
    Zero,
    /// What is known only by its identity.
    Opaque(u64),
    /// A float that was made by clearing some bits of another.
    Masked(Value),
    Sum(Value, Value),
    Product(Value, Value),
    Quotient(Value, Value),
    Negated(Value),
    /// A comparison of the first with the second negated, which is a test of the sign of their sum.
    Compared(Value, Value),
    /// A scalar in every lane.
    Splat(Value),
    Either(Value, Value),
    Parts(Vec<Value>),
    Part(Value, Key),
    /// A variable that held `old`, after `new` may have been stored to the part at `path`.
    Stored {
        old: Value,
        path: Vec<Key>,
        new: Value,
    },
}

/// Which member, lane or element.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Fixed(u32),
    Computed(Value),
}

#[derive(Default)]
pub(super) struct Graph {
    pub expressions: Arena<Expression>,
    /// The instructions that compute floats, each with a value that it yields.
    pub sites: Vec<(Site, Value)>,
    /// The arguments of `precise`.
    pub precise: Vec<Value>,
    known: FxHashMap<Expression, Value>,
}

impl Graph {
    /// `functions` has each function after those that it calls.
    pub fn of(program: &Program, functions: &[Handle<Function>]) -> Self {
        let mut walker = Walker {
            program,
            graph: Self::default(),
            contents: FxHashMap::default(),
            seen: FxHashSet::default(),
            budget: INLINED,
            is_in_loop: false,
        };
        for &function in functions.iter().rev() {
            if !walker.seen.contains(&function) {
                walker.function(function, &[], identity(function));
            }
        }
        walker.graph
    }

    fn add(&mut self, expression: Expression) -> Value {
        let expressions = &mut self.expressions;
        *self.known.entry(expression).or_insert_with_key(|new| expressions.add(new.clone()))
    }

    fn opaque(&mut self, what: impl Hash) -> Value {
        self.add(Expression::Opaque(identity(what)))
    }

    fn lanes(&mut self, vector: Value, lanes: impl Iterator<Item = u8>) -> Vec<Value> {
        lanes.map(|lane| self.add(Expression::Part(vector, Key::Fixed(lane.into())))).collect()
    }

    /// A value without its minus sign, and whether it had one.
    fn unsigned(&self, value: Value) -> (Value, bool) {
        match self.expressions[value] {
            Expression::Negated(inner) => (inner, true),
            _ => (value, false),
        }
    }

    fn signed(&mut self, value: Value, is_negative: bool) -> Value {
        match self.unsigned(value) {
            (inner, was_negative) if was_negative == is_negative => inner,
            (inner, _) => self.add(Expression::Negated(inner)),
        }
    }

    /// The signs go outside, so that `-a * b` is seen to cancel `b * a`.
    fn product(&mut self, left: Value, right: Value) -> Value {
        let (left, is_left_negative) = self.unsigned(left);
        let (right, is_right_negative) = self.unsigned(right);
        let product = self.add(Expression::Product(left.min(right), left.max(right)));
        self.signed(product, is_left_negative != is_right_negative)
    }
}

fn identity(what: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    what.hash(&mut hasher);
    hasher.finish()
}

struct Walker<'p> {
    program: &'p Program,
    graph: Graph,
    /// What each variable that was written holds, by its place.
    contents: FxHashMap<Value, Value>,
    seen: FxHashSet<Handle<Function>>,
    budget: u32,
    is_in_loop: bool,
}

/// One call of a function.
struct Call<'a> {
    function: Handle<Function>,
    body: &'a Arena<Inst>,
    args: &'a [Value],
    /// Tells its variables from those of another call.
    context: u64,
    values: Vec<Value>,
    result: Option<Value>,
}

impl Walker<'_> {
    fn function(
        &mut self,
        function: Handle<Function>,
        args: &[Value],
        context: u64,
    ) -> Option<Value> {
        self.seen.insert(function);
        let body = &*self.program.functions[function].body;
        let values = vec![Value::INVALID; body.len()];
        let mut call = Call { function, body, args, context, values, result: None };
        let mut depth = 0;
        // Where the outermost loop starts, and how deep.
        let mut outermost = None;
        for (id, inst) in body.iter() {
            self.step(&mut call, id);
            if inst.op == Op::Loop && !self.is_in_loop {
                self.is_in_loop = true;
                outermost = Some((id.index(), depth));
            }
            depth += i32::from(inst.op.opens()) - i32::from(inst.op == Op::End);
            if let Some((start, _)) = outermost.take_if(|(_, outside)| *outside == depth) {
                // A second pass sees what the first left in the variables.
                (start..id.index()).for_each(|at| self.step(&mut call, Id::new(at)));
                self.is_in_loop = false;
            }
        }
        call.result
    }

    fn step(&mut self, call: &mut Call, id: Id) {
        let inst = &call.body[id];
        let args: Vec<Value> = inst.args.iter().map(|arg| call.values[arg.index()]).collect();
        let value = match inst.op {
            Op::Param(at) if !call.args.is_empty() => call.args[at as usize],
            Op::Param(_) | Op::Var(_) => {
                let own = self.graph.opaque((call.context, id));
                args.iter().for_each(|&first| self.store(own, first));
                own
            }
            Op::Load => self.load(args[0]),
            Op::Store => return self.store(args[0], args[1]),
            Op::Return => {
                let either = |(old, new)| self.graph.add(Expression::Either(new, old));
                let new = args.first().copied();
                call.result = call.result.zip(new).map(either).or(new);
                return;
            }
            Op::Call(callee) => self.call(callee, &args, identity((call.context, id))),
            _ if inst.ty == Type::Void => return,
            _ => self.computation(call.body, inst, &args),
        };
        let is_computed = matches!(inst.op, Op::Binary(_) | Op::Intrinsic(_));
        if is_computed && inst.ty.lanes().is_some_and(|(scalar, _)| scalar == Scalar::F32) {
            self.graph.sites.push(((call.function, id), self.graph.unsigned(value).0));
        }
        call.values[id.index()] = value;
    }

    fn call(&mut self, callee: Handle<Function>, args: &[Value], context: u64) -> Value {
        let Function { name, inlined, body, .. } = &self.program.functions[callee];
        if **name == *PRECISE.name {
            self.graph.precise.extend(args);
        }
        let mut result = None;
        if *inlined <= self.budget {
            self.budget -= body.len() as u32;
            result = self.function(callee, args, context);
        }
        result.unwrap_or_else(|| self.graph.opaque((callee, args)))
    }

    fn load(&mut self, place: Value) -> Value {
        match self.graph.expressions[place] {
            Expression::Part(whole, key) => {
                let whole = self.load(whole);
                self.graph.add(Expression::Part(whole, key))
            }
            _ => self.contents.get(&place).copied().unwrap_or(place),
        }
    }

    fn store(&mut self, mut place: Value, new: Value) {
        let mut path = Vec::new();
        while let Expression::Part(whole, key) = self.graph.expressions[place] {
            path.push(key);
            place = whole;
        }
        let old = self.load(place);
        let stored = self.graph.add(Expression::Stored { old, path, new });
        self.contents.insert(place, stored);
    }

    fn computation(&mut self, body: &Arena<Inst>, inst: &Inst, args: &[Value]) -> Value {
        use Expression::*;
        let graph = &mut self.graph;
        let operand = |at: usize| &body[inst.args[at]];
        let is_arithmetic =
            inst.ty.is_float() && inst.args.iter().all(|&arg| body[arg].ty.lanes().is_some());
        let widened = |graph: &mut Graph, at: usize| {
            if operand(at).ty == inst.ty { args[at] } else { graph.add(Splat(args[at])) }
        };
        let expression = match (&inst.op, &inst.known) {
            (_, Some(words)) if words.iter().all(|&word| word == 0) => Zero,
            (Op::Let(_), _) => return args[0],
            (Op::Literal | Op::Constant(_), Some(words)) if inst.ty == Type::F32 => {
                let number = f32::from_bits(words[0]);
                let size = graph.opaque(number.abs().to_bits());
                return graph.signed(size, number < 0.0);
            }
            (Op::Member(at), _) => Part(args[0], Key::Fixed(*at)),
            (Op::Index, _) => match &operand(1).known {
                Some(words) => Part(args[0], Key::Fixed(words[0])),
                None => Part(args[0], Key::Computed(args[1])),
            },
            (Op::Construct, _)
                if self.program.types.part_count(inst.ty) == Some(args.len() as u32) =>
            {
                Parts(args.to_vec())
            }
            (Op::Construct, _) if args.len() == 1 => Splat(args[0]),
            (Op::Construct, _) => {
                let pieces = (0..args.len()).flat_map(|at| match operand(at).ty {
                    Type::Vector(_, count) => graph.lanes(args[at], 0..count),
                    _ => vec![args[at]],
                });
                Parts(pieces.collect())
            }
            (Op::Swizzle(lanes), _) => {
                let count = inst.ty.lanes().map_or(0, |(_, count)| count);
                Parts(graph.lanes(args[0], lanes.iter().copied().take(count.into())))
            }
            (Op::Binary(op), _) if op.is_comparison() && operand(0).ty.is_float() => {
                Compared(args[0], graph.signed(args[1], true))
            }
            (Op::Intrinsic(Intrinsic::Select), _) => Either(args[0], args[1]),
            (Op::Bitcast, _)
                if is_arithmetic
                    && body[body.unnamed(inst.args[0])].op == Op::Binary(BinaryOp::And) =>
            {
                Masked(args[0])
            }
            (Op::Unary(UnaryOp::Negate), _) if is_arithmetic => return graph.signed(args[0], true),
            (&Op::Binary(op), _) if is_arithmetic && op != BinaryOp::Remainder => {
                let left = widened(graph, 0);
                let right = widened(graph, 1);
                match op {
                    BinaryOp::Multiply => return graph.product(left, right),
                    BinaryOp::Divide => Quotient(left, right),
                    _ => Sum(left, graph.signed(right, op == BinaryOp::Subtract)),
                }
            }
            (Op::Intrinsic(Intrinsic::Fma), _) => Sum(graph.product(args[0], args[1]), args[2]),
            (op, known) => {
                Opaque(identity((std::mem::discriminant(op), detail(op), inst.ty, known, args)))
            }
        };
        graph.add(expression)
    }
}

/// What tells two operations of one kind apart.
fn detail(op: &Op) -> usize {
    match *op {
        Op::Constant(handle) => handle.index(),
        Op::Override(handle) => handle.index(),
        Op::Global(handle) => handle.index(),
        Op::Unary(op) => op as usize,
        Op::Binary(op) => op as usize,
        Op::Intrinsic(intrinsic) => intrinsic as usize,
        _ => 0,
    }
}
