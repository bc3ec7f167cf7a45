//! One walk over a function, which makes its graph.

use super::graph::{Graph, Input, Node, Role, Violation};
use super::{Culprit, Demand, Source, Sources, Summaries, Summary, uniform_argument};
use crate::ir::*;
use rustc_hash::FxHashMap;

/// An `if`, a loop or a `switch` that is being walked.
struct Open {
    opener: Id,
    /// The control flow before it, at the start of each of its blocks, and where those end.
    before: Node,
    inside: Node,
    after: Node,
    /// Whether a jump leaves it for somewhere past its end, so that invocations do not meet again.
    is_escaped: bool,
    /// Whether a `continue` goes to it.
    continues: bool,
    /// Whether control gets to what follows it.
    exits: bool,
    has_divider: bool,
    carried: Vec<Carried>,
}

/// A variable that a construct writes, and what it holds at a block's start, where a `continue`
/// goes, and after the construct.
struct Carried {
    variable: Id,
    start: Node,
    step: Node,
    exit: Node,
}

struct Walk<'a> {
    program: &'a Program,
    function: &'a Function,
    summaries: &'a Summaries,
    graph: Graph,
    /// For a value, itself; for a variable, what it holds now; for part of one, its indices.
    nodes: Vec<Node>,
    control: Node,
    is_live: bool,
    open: Vec<Open>,
    result: Node,
    /// Each reference parameter, its position, and what it holds on return.
    references: Vec<(Id, usize, Node)>,
}

/// `stage` is that of an entry.
pub(super) fn analyse(
    program: &Program,
    handle: Handle<Function>,
    stage: Option<Stage>,
    summaries: &Summaries,
) -> (Summary, Vec<Violation>) {
    let (function, mut graph) = (&program.functions[handle], Graph::default());
    let (control, result) =
        (graph.add(Role::Input(Input::CallSite), []), graph.add(Role::Plain, []));
    let (nodes, open, references) = Default::default();
    let mut walk = Walk {
        program,
        function,
        summaries,
        graph,
        nodes,
        control,
        is_live: true,
        open,
        result,
        references,
    };
    let mut written = written_variables(&function.body);

    for (id, inst) in function.body.iter() {
        let node = match inst.op {
            Op::Param(at) => walk.parameter(id, handle, at as usize, stage),
            _ if inst.op.opens() => walk.begin(id, inst, written.remove(&id).unwrap_or_default()),
            _ if inst.op.divides() || inst.op == Op::End => walk.end_block(inst),
            Op::Break | Op::Continue | Op::Return | Op::While | Op::BreakIf => walk.jump(inst),
            _ => walk.step(inst),
        };
        walk.nodes.push(node);
    }
    if walk.is_live {
        walk.leave(None);
    }

    let (graph, (demands, violations)) = (&walk.graph, walk.graph.solve());
    let references =
        walk.references.iter().map(|&(_, at, node)| (at, graph.sources(node))).collect();
    (Summary { demands, result: graph.sources(result), references }, violations)
}

/// The local variable or the reference parameter that a place is part of.
fn local(body: &Arena<Inst>, place: Id) -> Option<Id> {
    (body[place].kind != Kind::Value && body.global(place).is_none()).then(|| body.root(place))
}

/// For each construct, the variables from outside it that it may write.
fn written_variables(body: &Arena<Inst>) -> FxHashMap<Id, Vec<Id>> {
    let (mut all, mut open) = (FxHashMap::default(), Vec::<(Id, Vec<Id>)>::new());
    for (id, inst) in body.iter() {
        let written: Vec<Id> = match inst.op {
            _ if inst.op.opens() => {
                open.push((id, Vec::new()));
                continue;
            }
            Op::Store | Op::Call(_) | Op::Raw(_) => {
                inst.args.iter().filter_map(|&arg| local(body, arg)).collect()
            }
            Op::End => open.pop().map_or(Vec::new(), |(opener, mut written)| {
                written.retain(|&variable| variable < opener);
                written.sort_unstable();
                written.dedup();
                all.entry(opener).or_insert(written).clone()
            }),
            _ => continue,
        };
        open.last_mut().into_iter().for_each(|outer| outer.1.extend(&written));
    }
    all
}

impl Walk<'_> {
    fn culprit(&mut self, what: Source, span: Span) -> Node {
        self.graph.add(Role::Culprit(Culprit { what, span }), [])
    }

    fn parameter(
        &mut self,
        id: Id,
        function: Handle<Function>,
        at: usize,
        stage: Option<Stage>,
    ) -> Node {
        let Param { name, ty, kind, io } = &self.function.params[at];
        if *kind != Kind::Value {
            self.references.push((id, at, self.graph.add(Role::Plain, [])));
        }
        let is_shared = |port: &Port| match port.built_in() {
            Some(BuiltIn::WorkgroupId | BuiltIn::NumWorkgroups | BuiltIn::NumSubgroups) => true,
            other => other == Some(BuiltIn::SubgroupSize) && stage == Some(Stage::Compute),
        };
        match stage {
            None => self.graph.add(Role::Input(Input::Param(at)), []),
            // One member that differs makes a whole struct differ.
            Some(_) if self.program.ports(name, *ty, *io).iter().all(is_shared) => Graph::UNIFORM,
            Some(_) => self.culprit(Source::Input(function, at), self.function[id].span),
        }
    }

    /// A value; or what a place holds, with the indices on the way to it.
    fn operand(&mut self, id: Id) -> Node {
        let held = local(&self.function.body, id).map(|variable| self.nodes[variable.index()]);
        self.graph.join([self.indices(id)].into_iter().chain(held))
    }

    fn indices(&self, id: Id) -> Node {
        if local(&self.function.body, id) == Some(id) {
            Graph::UNIFORM
        } else {
            self.nodes[id.index()]
        }
    }

    /// Some operands as they are seen from here.
    fn here(&mut self, operands: &[Id]) -> Node {
        let nodes: smallvec::SmallVec<[Node; 4]> =
            operands.iter().map(|&id| self.operand(id)).collect();
        self.graph.join(nodes.into_iter().chain([self.control]))
    }

    /// An instruction that is no marker and no jump.
    fn step(&mut self, inst: &Inst) -> Node {
        let (body, args) = (&*self.function.body, &inst.args[..]);
        let loaded =
            args.first().filter(|_| inst.op == Op::Load).and_then(|&place| body.global(place));
        if let Some(global) =
            loaded.filter(|&global| self.program.globals[global].space.is_writable())
        {
            return self.culprit(Source::Variable(global), inst.span);
        }
        match inst.op {
            _ if inst.floats() => return Graph::UNIFORM,
            Op::Member(_) | Op::Index if inst.kind != Kind::Value => {
                let indices = [args[0], args[args.len() - 1]].map(|arg| self.indices(arg));
                return self.graph.join(indices);
            }
            Op::Store => {
                if let Some(variable) = local(body, args[0]) {
                    // A write to a part leaves the rest as it was.
                    self.nodes[variable.index()] =
                        self.here(&args[usize::from(variable == args[0])..]);
                }
            }
            Op::Raw(_) => {
                let culprit = self.culprit(Source::Raw, inst.span);
                args.iter()
                    .filter_map(|&arg| local(body, arg))
                    .for_each(|variable| self.nodes[variable.index()] = culprit);
            }
            Op::Call(callee) => return self.call(&self.summaries[&callee], args),
            Op::Intrinsic(intrinsic) => return self.intrinsic(intrinsic, inst),
            _ => return self.here(args),
        }
        Graph::UNIFORM
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, inst: &Inst) -> Node {
        use Intrinsic::*;
        let Effects { collective, writes, .. } = intrinsic.row().effects;
        if collective
            && intrinsic.uniformity().is_none_or(|kind| !self.function.waived.contains(&kind))
        {
            let demand = Demand { intrinsic, span: inst.span, of_argument: false, branch: None };
            self.graph.demand(self.control, demand);
            if let Some(argument) = uniform_argument(intrinsic).map(|at| inst.args[at]) {
                self.graph
                    .demand(self.nodes[argument.index()], Demand { of_argument: true, ..demand });
            }
        }
        let is_written = |&first: &Id| {
            matches!(
                self.function[first].ty,
                Type::Texture(Texture { class: TextureClass::Storage(_, Access::ReadWrite), .. })
            )
        };
        match intrinsic {
            WorkgroupUniformLoad => self.here(&inst.args),
            _ if collective
                || writes
                || (intrinsic == TextureLoad && inst.args.iter().any(is_written)) =>
            {
                self.culprit(Source::Call(intrinsic), inst.span)
            }
            _ => self.here(&inst.args),
        }
    }

    fn call(&mut self, callee: &Summary, args: &[Id]) -> Node {
        let (control, given): (_, Vec<Node>) =
            (self.control, args.iter().map(|&arg| self.operand(arg)).collect());
        for &(input, demand) in &callee.demands {
            self.graph
                .demand(if let Input::Param(at) = input { given[at] } else { control }, demand);
        }
        let mut node = |Sources { culprit, params }: &Sources| {
            self.graph.add(
                culprit.map_or(Role::Plain, Role::Culprit),
                params.iter().map(|&at| given[at]).chain([control]),
            )
        };
        callee
            .references
            .iter()
            .for_each(|(at, sources)| self.nodes[args[*at].index()] = node(sources));
        node(&callee.result)
    }

    fn begin(&mut self, opener: Id, inst: &Inst, written: Vec<Id>) -> Node {
        let condition = self.here(&inst.args);
        let is_loop = inst.op == Op::Loop;
        let inside = self
            .graph
            .add(if is_loop { Role::Plain } else { Role::Branch(inst.span) }, [condition]);
        let carried = written.into_iter().map(|variable| {
            let held = &mut self.nodes[variable.index()];
            *held = self.graph.add(Role::Plain, [*held]);
            Carried {
                variable,
                start: *held,
                step: self.graph.add(Role::Plain, []),
                exit: self.graph.add(Role::Plain, []),
            }
        });
        let (carried, after) = (carried.collect(), self.graph.add(Role::Plain, [inside]));
        self.open.push(Open {
            opener,
            before: self.control,
            inside,
            after,
            is_escaped: false,
            continues: false,
            exits: false,
            has_divider: false,
            carried,
        });
        (self.control, self.is_live) = (inside, inst.op != Op::Switch);
        Graph::UNIFORM
    }

    /// Lets the variables of a construct go on to one of its meeting points.
    fn flow(&mut self, at: usize, point: fn(&Carried) -> Node) {
        for carried in &self.open[at].carried {
            self.graph.link(point(carried), self.nodes[carried.variable.index()]);
        }
    }

    /// Goes on from one of the meeting points of the innermost construct.
    fn resume(&mut self, point: fn(&Carried) -> Node) {
        for carried in self.open.last().into_iter().flat_map(|open| &open.carried) {
            self.nodes[carried.variable.index()] = point(carried);
        }
    }

    fn end_block(&mut self, marker: &Inst) -> Node {
        let at = self.open.len() - 1;
        let (&Open { opener, before, inside, after, has_divider, .. }, is_end) =
            (&self.open[at], marker.op == Op::End);
        let opener = &self.function[opener].op;
        self.graph.link(after, self.control);
        if *opener == Op::Loop {
            if !has_divider {
                self.is_live.then(|| self.flow(at, |carried| carried.step));
                self.resume(|carried| carried.step);
                self.is_live |= self.open[at].continues;
            }
            if is_end && self.is_live {
                self.flow(at, |carried| carried.start);
                self.graph.link(inside, self.control);
            }
        } else {
            self.is_live.then(|| self.flow(at, |carried| carried.exit));
            self.open[at].exits |= self.is_live;
            self.resume(|carried| carried.start);
            (self.control, self.is_live) = (inside, true);
            if is_end && *opener == Op::If && !has_divider {
                self.flow(at, |carried| carried.exit);
                self.open[at].exits = true;
            }
        }
        self.open[at].has_divider = true;
        if is_end {
            self.resume(|carried| carried.exit);
            let Open { is_escaped, exits, .. } = self.open.remove(at);
            (self.control, self.is_live) = (if is_escaped { after } else { before }, exits);
        }
        Graph::UNIFORM
    }

    fn jump(&mut self, inst: &Inst) -> Node {
        let innermost = |is: fn(&Op) -> bool| {
            self.open.iter().rposition(|open| is(&self.function[open.opener].op))
        };
        let target = match inst.op {
            Op::Return => None,
            Op::Break => innermost(|op| *op != Op::If),
            _ => innermost(|op| *op == Op::Loop),
        };
        self.open[target.map_or(0, |at| at + 1)..]
            .iter_mut()
            .for_each(|open| open.is_escaped = true);
        match target {
            None => self.leave(inst.args.first().copied()),
            Some(at) if inst.op == Op::Continue => {
                (self.open[at].continues, _) = (true, self.flow(at, |carried| carried.step))
            }
            Some(at) => (self.open[at].exits, _) = (true, self.flow(at, |carried| carried.exit)),
        }
        self.is_live = matches!(inst.op, Op::While | Op::BreakIf);
        if self.is_live {
            let condition = self.here(&inst.args);
            self.control = self.graph.add(Role::Branch(inst.span), [condition]);
        }
        Graph::UNIFORM
    }

    fn leave(&mut self, value: Option<Id>) {
        let value = self.here(value.as_slice());
        self.graph.link(self.result, value);
        for &(param, _, returned) in &self.references {
            self.graph.link(returned, self.nodes[param.index()]);
        }
    }
}
