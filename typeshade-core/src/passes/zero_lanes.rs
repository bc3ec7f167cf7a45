//! Does an operation on integer or `bool` vectors a lane at a time, if a lane may have been taken
//! out of a zero.
//!
//! Chromium turns a vector, array or struct of zeros into one null constant, whose parts are null
//! too. Where the optimizer in SwiftShader knows every operand of a vector operation, it gives zero
//! for a null lane, as for `x` in `var v = vec2u(); v.y = 3; return v | vec2(19, 7);`. It is right
//! about scalars, and about a vector that is null as a whole.

use crate::build::Builder;
use crate::ir::*;

/// Splits each such operation.
pub fn run(b: &mut Builder) {
    let functions = b.program().functions_where(|_, inst| is_exposed(inst));
    if functions.is_empty() {
        return;
    }
    let flow = Flow::of(b.program());
    for function in functions {
        let body = b.program().functions[function].body.clone();
        let has_null_lane = |&arg: &Id| match flow.nulls[flow.value(function, arg)] {
            Null::Nowhere => false,
            // A scalar is copied to every lane.
            Null::Whole => matches!(body[arg].ty, Type::Scalar(_)),
            Null::Lane => true,
        };
        let must_split = |inst: &Inst| is_exposed(inst) && inst.args.iter().any(has_null_lane);
        if body.items().iter().any(must_split) {
            b.rewrite(function, |b, id, inst| match must_split(&body[id]) {
                true => split(b, &inst),
                false => b.push(inst),
            });
        }
    }
}

/// Whether it works lane by lane, and is or becomes an operation that the optimizer gets wrong.
fn is_exposed(inst: &Inst) -> bool {
    use BinaryOp::{Add, And, Multiply, Subtract};
    let is_exposed_op = || match inst.op {
        // Other code folds arithmetic. For `&`, negation and conversion, zero is the right answer.
        Op::Binary(op) => !matches!(op, Add | Subtract | Multiply | And),
        Op::Unary(op) => op != UnaryOp::Negate,
        Op::Intrinsic(intrinsic) => {
            let IntrinsicRow { effects, capability, .. } = intrinsic.row();
            *effects == Effects::default() && capability.is_none() && !intrinsic.is_texture()
        }
        _ => false,
    };
    matches!(inst.ty, Type::Vector(scalar, _) if !scalar.is_float()) && is_exposed_op()
}

fn split(b: &mut Builder, inst: &Inst) -> Id {
    let count = inst.ty.lanes().map_or(0, |(_, count)| count);
    let mut lanes = Args::new();
    for lane in 0..u32::from(count) {
        let args = Args::from_iter(inst.args.iter().map(|&arg| lane_of(b, arg, lane)));
        lanes.push(match inst.op {
            Op::Unary(op) => b.unary(op, args[0]),
            Op::Binary(op) => b.binary(op, args[0], args[1]),
            Op::Intrinsic(intrinsic) => b.intrinsic(intrinsic, &args),
            _ => unreachable!("nothing else is exposed"),
        });
    }
    b.construct(inst.ty, &lanes)
}

fn lane_of(b: &mut Builder, value: Id, lane: u32) -> Id {
    let inst = &b.body()[value];
    let Type::Vector(scalar, _) = inst.ty else { return value };
    match (&inst.op, &inst.known) {
        (Op::Literal, Some(words)) => {
            let word = Words::from_elem(words[lane as usize], 1);
            b.literal(Type::Scalar(scalar), word)
        }
        _ => b.part(value, lane),
    }
}

/// What of a value may be a null constant, once a driver has inlined calls and followed variables.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Null {
    Nowhere,
    /// The value itself, or an element or a member of it.
    Whole,
    /// A lane of a vector.
    Lane,
}

/// A module-scope variable, an instruction, or a function's result or parameter, by number.
type Node = usize;

#[derive(Clone, Copy)]
struct Edge {
    to: Node,
    /// Whether what goes along it becomes lanes of a new vector.
    makes_lanes: bool,
}

/// Where null constants may get to, in any order of the statements and from any caller.
struct Flow {
    /// The first node of each function. Its result comes first, then parameters and instructions.
    starts: Vec<Node>,
    /// The node of each function's first instruction.
    bodies: Vec<Node>,
    edges: Vec<Vec<Edge>>,
    nulls: Vec<Null>,
}

impl Flow {
    fn of(program: &Program) -> Self {
        let mut starts = Vec::new();
        let mut bodies = Vec::new();
        let mut count = program.globals.len();
        for function in program.functions.items() {
            starts.push(count);
            count += 1 + function.params.len();
            bodies.push(count);
            count += function.body.len();
        }
        let edges = vec![Vec::new(); count];
        let mut flow = Self { starts, bodies, edges, nulls: vec![Null::Nowhere; count] };

        for (handle, global) in program.globals.iter() {
            let starts_null = |words: &Words| has_null(&program.types, global.ty, words);
            if global.space == Space::Private && global.init.as_ref().is_none_or(starts_null) {
                flow.nulls[handle.index()] = Null::Whole;
            }
        }
        let is_null = |constant: &Constant| has_null(&program.types, constant.ty, &constant.words);
        let null_constants = Vec::from_iter(program.constants.items().iter().map(is_null));
        for function in program.functions.handles() {
            flow.find_sources(program, function, &null_constants);
            flow.connect(program, function);
        }
        flow.spread();
        flow
    }

    fn result(&self, function: Handle<Function>) -> Node {
        self.starts[function.index()]
    }

    fn param(&self, function: Handle<Function>, at: usize) -> Node {
        self.result(function) + 1 + at
    }

    fn value(&self, function: Handle<Function>, id: Id) -> Node {
        self.bodies[function.index()] + id.index()
    }

    fn find_sources(
        &mut self,
        program: &Program,
        function: Handle<Function>,
        null_constants: &[bool],
    ) {
        // Whether each instruction is a constant expression to a compiler, even if not to us.
        let mut is_early = Vec::new();
        for (id, inst) in program.functions[function].body.iter() {
            is_early.push(match inst.op {
                Op::Literal | Op::Zero | Op::Constant(_) | Op::Override(_) => true,
                Op::Global(_) | Op::Param(_) | Op::Call(_) | Op::Load => false,
                // With no first value it starts as a zero.
                Op::Var(_) => inst.args.is_empty(),
                _ if inst.kind != Kind::Value => false,
                _ => inst.args.iter().all(|arg| is_early[arg.index()]),
            });
            let is_null = match (&inst.op, &inst.known) {
                (Op::Constant(constant), _) => null_constants[constant.index()],
                (_, Some(words)) => has_null(&program.types, inst.ty, words),
                (_, None) => is_early[id.index()] && is_composite_of_integers(inst.ty),
            };
            if is_null {
                let node = self.value(function, id);
                self.nulls[node] = Null::Whole;
            }
        }
    }

    fn connect(&mut self, program: &Program, function: Handle<Function>) {
        let body = &*program.functions[function].body;
        // A place stands for its whole variable.
        let mut nodes: Vec<Node> = Vec::with_capacity(body.len());
        for (id, inst) in body.iter() {
            let own = self.value(function, id);
            let arg = |at: usize| nodes[inst.args[at].index()];
            let mut node = own;
            match inst.op {
                Op::Global(global) if program.globals[global].space == Space::Private => {
                    node = global.index();
                }
                Op::Param(at) if inst.kind != Kind::Value => {
                    node = self.param(function, at as usize);
                }
                Op::Member(_) | Op::Index if inst.kind != Kind::Value => node = arg(0),
                Op::Store => {
                    let whole = body[inst.args[0]].args.first().map(|&whole| body[whole].ty);
                    let is_lane = matches!(whole, Some(Type::Vector(..)))
                        && matches!(body[inst.args[0]].ty, Type::Scalar(_));
                    self.link(arg(1), arg(0), is_lane);
                    if is_lane {
                        self.link(arg(0), arg(0), true);
                    }
                }
                Op::Return if !inst.args.is_empty() => {
                    self.link(arg(0), self.result(function), false);
                }
                Op::Call(callee) => {
                    self.link(self.result(callee), own, false);
                    for (at, param) in program.functions[callee].params.iter().enumerate() {
                        self.link(arg(at), self.param(callee, at), false);
                        if param.kind == Kind::Mut {
                            self.link(self.param(callee, at), arg(at), false);
                        }
                    }
                }
                // The optimizer is right about floats, and makes no null of one.
                _ if inst.ty.is_float() => {}
                Op::Param(at) => self.link(self.param(function, at as usize), own, false),
                Op::Index => self.link(arg(0), own, false),
                // Any operand may be what is left when an operation is simplified.
                _ => {
                    for (at, &operand) in inst.args.iter().enumerate() {
                        let is_copied = matches!(inst.op, Op::Construct | Op::Swizzle(_))
                            || matches!(body[operand].ty, Type::Scalar(_));
                        self.link(arg(at), own, is_copied && matches!(inst.ty, Type::Vector(..)));
                    }
                }
            }
            nodes.push(node);
        }
    }

    fn link(&mut self, from: Node, to: Node, makes_lanes: bool) {
        self.edges[from].push(Edge { to, makes_lanes });
    }

    fn spread(&mut self) {
        let is_source = |&node: &Node| self.nulls[node] != Null::Nowhere;
        let mut pending = Vec::from_iter((0..self.nulls.len()).filter(is_source));
        while let Some(from) = pending.pop() {
            for &Edge { to, makes_lanes } in &self.edges[from] {
                let null = if makes_lanes { Null::Lane } else { self.nulls[from] };
                if null > self.nulls[to] {
                    self.nulls[to] = null;
                    pending.push(to);
                }
            }
        }
    }
}

/// Whether it has parts, of which some may be integers or `bool`s.
fn is_composite_of_integers(ty: Type) -> bool {
    matches!(ty, Type::Vector(..) | Type::Array(_) | Type::Struct(_)) && !ty.is_float()
}

/// Whether a constant is a composite of zeros, or has one in it.
fn has_null(types: &Types, ty: Type, words: &[u32]) -> bool {
    is_composite_of_integers(ty)
        && (words.iter().all(|&word| word == 0)
            || types.split(ty, words).any(|(ty, words)| has_null(types, ty, words)))
}
