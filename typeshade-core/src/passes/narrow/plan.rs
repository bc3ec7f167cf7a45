//! Decides which `u64`s need their upper half.
//!
//! The `u64`s of all functions make one graph, through variables, arguments and results. Bounds flow
//! forwards in it. Then the need for an upper half flows backwards from the places that look at one.

use super::interval::Interval;
use crate::analysis::Ranges;
use crate::ir::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::VecDeque;

/// How often a variable's bounds may grow before they jump ahead.
const PATIENCE: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Inst(Handle<Function>, Id),
    Param(Handle<Function>, u32),
    Result(Handle<Function>),
}

/// How many bits the machine has that the bounds are for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Host {
    #[default]
    Wide,
    /// As `host` describes.
    Narrow(Fitting),
}

/// What is taken to fit in 32 bits. Each has all that those before it have.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Fitting {
    Sums,
    Memory,
    Products,
}

/// How a value follows from its inputs.
#[derive(Clone, Copy, Default)]
enum Rule {
    /// It is one of them.
    #[default]
    Choice,
    Within(Interval),
    /// It is in memory, where any code may write it.
    Stored,
    Binary(BinaryOp),
    /// A shift, by a count within these bounds.
    Shift(BinaryOp, Interval),
    Min,
    Max,
    AtMost,
}

#[derive(Default)]
struct Node {
    rule: Rule,
    inputs: SmallVec<[usize; 2]>,
    users: SmallVec<[usize; 2]>,
    /// `None` until a value is known to get here.
    interval: Option<Interval>,
    growths: u32,
    /// Whether something looks at its upper half.
    is_seen: bool,
}

#[derive(Default)]
pub(super) struct Plan {
    host: Host,
    numbers: FxHashMap<Value, usize>,
    nodes: Vec<Node>,
}

impl Plan {
    pub fn of(program: &Program, functions: &[Handle<Function>], host: Host) -> Self {
        let mut plan = Self { host, ..Self::default() };
        for &function in functions {
            plan.add_function(program, function);
        }
        plan.find_intervals();
        plan.find_what_is_seen();
        plan
    }

    pub fn interval(&self, value: Value) -> Interval {
        self.nodes[self.numbers[&value]].interval.unwrap_or(Interval::exactly(0))
    }

    pub fn is_in_memory(&self, value: Value) -> bool {
        self.numbers.get(&value).is_some_and(|&node| matches!(self.nodes[node].rule, Rule::Stored))
    }

    /// `u32` or `vec2<u32>`.
    pub fn ty(&self, value: Value) -> Type {
        let is_wide = self.numbers.get(&value).is_some_and(|&node| self.nodes[node].is_wide());
        if is_wide { Type::HALVES } else { Type::U32 }
    }

    pub fn retype_signature(&self, handle: Handle<Function>, function: &mut Function) {
        let params = (0..).zip(&mut function.params);
        for (at, param) in params.filter(|(_, param)| param.ty == Type::U64) {
            param.ty = self.ty(Value::Param(handle, at));
        }
        if function.result == Type::U64 {
            function.result = self.ty(Value::Result(handle));
        }
    }

    fn number(&mut self, value: Value) -> usize {
        *self.numbers.entry(value).or_insert_with(|| {
            self.nodes.push(Node::default());
            self.nodes.len() - 1
        })
    }

    fn node(&mut self, value: Value) -> &mut Node {
        let number = self.number(value);
        &mut self.nodes[number]
    }

    fn connect(&mut self, input: Value, user: Value) {
        let [input, user] = [input, user].map(|value| self.number(value));
        self.nodes[user].inputs.push(input);
        self.nodes[input].users.push(user);
    }

    fn keep_in_memory(&mut self, value: Value) {
        let node = self.node(value);
        node.rule = Rule::Stored;
        node.is_seen = true;
    }

    fn add_function(&mut self, program: &Program, function: Handle<Function>) {
        let body = &*program.functions[function].body;
        let ranges = Ranges::of(body);
        let is_entry = program.entries.iter().any(|entry| entry.function == function);
        if is_entry {
            self.keep_in_memory(Value::Result(function));
        }
        for (id, inst) in body.iter() {
            let this = Value::Inst(function, id);
            if inst.ty == Type::U64 {
                self.node(this).rule = rule(inst, &ranges);
            }
            match inst.op {
                _ if inst.ty != Type::U64 => {}
                Op::Param(at) => {
                    if is_entry || inst.kind != Kind::Value {
                        self.keep_in_memory(Value::Param(function, at));
                    }
                    let param = self.number(Value::Param(function, at));
                    self.numbers.insert(this, param);
                }
                Op::Call(callee) => self.connect(Value::Result(callee), this),
                _ if inst.kind != Kind::Value && !matches!(inst.op, Op::Var(_)) => {
                    self.keep_in_memory(this);
                }
                _ => {}
            }
            for (at, &arg) in (0..).zip(&inst.args).filter(|&(_, &arg)| body[arg].ty == Type::U64) {
                let operand = Value::Inst(function, arg);
                match inst.op {
                    Op::Store if at == 0 => {}
                    Op::Store => self.connect(operand, Value::Inst(function, inst.args[0])),
                    Op::Load => self.connect(operand, this),
                    _ if body[arg].kind != Kind::Value => self.keep_in_memory(operand),
                    Op::Call(callee) => self.connect(operand, Value::Param(callee, at)),
                    Op::Return => self.connect(operand, Value::Result(function)),
                    Op::Convert if inst.ty.is_integer() => {}
                    _ if inst.ty == Type::U64 => self.connect(operand, this),
                    _ => self.node(operand).is_seen = true,
                }
            }
        }
    }

    fn find_intervals(&mut self) {
        let mut waiting = VecDeque::from_iter(0..self.nodes.len());
        while let Some(number) = waiting.pop_front() {
            let Some(derived) = self.derive(&self.nodes[number]) else { continue };
            let node = &mut self.nodes[number];
            let mut grown = node.interval.map_or(derived, |before| before.join(derived));
            if node.interval == Some(grown) {
                continue;
            }
            // Every cycle goes through a choice between several values.
            if matches!(node.rule, Rule::Choice | Rule::Within(_)) && node.growths > PATIENCE {
                let widened = grown.widened();
                let steps = [widened, Interval::STORABLE, Interval::EXTENDED];
                let is_step = |step: &Interval| step.holds(grown) && *step != Interval::ANY;
                grown = match self.host {
                    Host::Wide => widened,
                    Host::Narrow(_) => steps.into_iter().find(is_step).unwrap_or(widened),
                };
            }
            node.interval = Some(grown);
            node.growths += 1;
            waiting.extend(node.users.iter().copied());
        }
    }

    fn derive(&self, node: &Node) -> Option<Interval> {
        let input = |at: usize| self.nodes[node.inputs[at]].interval;
        let inputs = (0..node.inputs.len()).filter_map(input);
        Some(match node.rule {
            Rule::Stored if self.host.fits(Fitting::Memory) => Interval::WORD,
            Rule::Binary(op) if self.host.rules_out_overflow(op) => {
                input(0)?.apply_within_a_word(op, input(1)?)
            }
            // Rust takes a longer shift for an overflow too.
            Rule::Shift(op, count) if self.host != Host::Wide => {
                input(0)?.apply(op, count.min(Interval::exactly(31)))
            }
            Rule::Choice => inputs.reduce(Interval::join)?,
            Rule::Within(own) if node.inputs.is_empty() => own,
            Rule::Within(own) => inputs.fold(own, Interval::join),
            Rule::Stored => Interval::ANY,
            Rule::Binary(op) => input(0)?.apply(op, input(1)?),
            Rule::Shift(op, count) => input(0)?.apply(op, count),
            Rule::Min => input(0)?.min(input(1)?),
            Rule::Max => input(0)?.max(input(1)?),
            Rule::AtMost => input(0)?.min(input(1)?),
        })
    }

    fn find_what_is_seen(&mut self) {
        let mut waiting = Vec::from_iter(0..self.nodes.len());
        while let Some(number) = waiting.pop() {
            let node = &self.nodes[number];
            let seen = match node.rule {
                Rule::Min | Rule::Max | Rule::Shift(BinaryOp::ShiftRight, _) => &node.inputs[..],
                Rule::Binary(op) if op.is_division() => &node.inputs,
                _ if !node.is_wide() => &[],
                Rule::AtMost => &node.inputs[..1],
                _ => &node.inputs,
            };
            for input in SmallVec::<[usize; 2]>::from_slice(seen) {
                if !std::mem::replace(&mut self.nodes[input].is_seen, true) {
                    waiting.push(input);
                }
            }
        }
    }
}

impl Host {
    fn fits(self, wanted: Fitting) -> bool {
        matches!(self, Self::Narrow(fitting) if fitting >= wanted)
    }

    fn rules_out_overflow(self, op: BinaryOp) -> bool {
        match op {
            BinaryOp::Add | BinaryOp::Subtract => self.fits(Fitting::Sums),
            BinaryOp::Multiply => self.fits(Fitting::Products),
            _ => false,
        }
    }
}

impl Node {
    fn is_wide(&self) -> bool {
        self.is_seen && self.interval.is_some_and(|interval| !interval.fits_a_word())
    }
}

fn rule(inst: &Inst, ranges: &Ranges) -> Rule {
    match inst.op {
        Op::Literal | Op::Constant(_) => {
            Rule::Within(inst.known_u64().map_or(Interval::ANY, Interval::exactly))
        }
        Op::Var(_) if inst.args.is_empty() => Rule::Within(Interval::exactly(0)),
        Op::Var(_) | Op::Let(_) | Op::Load | Op::Param(_) | Op::Call(_) => Rule::Choice,
        Op::Intrinsic(Intrinsic::Select) => Rule::Choice,
        Op::Intrinsic(Intrinsic::Min) => Rule::Min,
        Op::Intrinsic(Intrinsic::Max) => Rule::Max,
        Op::AtMost => Rule::AtMost,
        Op::Convert => Rule::Within(ranges[inst.args[0]].into()),
        Op::Binary(op) if op.is_shift() => Rule::Shift(op, ranges[inst.args[1]].into()),
        Op::Binary(op) => Rule::Binary(op),
        _ => Rule::Stored,
    }
}
