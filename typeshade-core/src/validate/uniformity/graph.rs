//! What each value and each point of control flow depends on.

use super::{Culprit, Demand, Sources};
use crate::ir::{Arena, Handle, Span};
use smallvec::SmallVec;

pub(super) type Node = Handle<Vertex>;

/// What a function's caller decides.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Input {
    CallSite,
    Param(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Role {
    Plain,
    Input(Input),
    /// The control flow inside the construct that is there.
    Branch(Span),
    Culprit(Culprit),
}

pub(super) struct Vertex {
    role: Role,
    edges: SmallVec<[Node; 3]>,
}

pub(super) struct Violation {
    pub demand: Demand,
    pub culprit: Culprit,
}

#[derive(Default)]
pub(super) struct Graph {
    vertices: Arena<Vertex>,
    demands: Vec<(Node, Demand)>,
}

impl Graph {
    /// Stands for a constant, which depends on nothing.
    pub const UNIFORM: Node = Node::INVALID;

    pub fn add(&mut self, role: Role, edges: impl IntoIterator<Item = Node>) -> Node {
        self.vertices.add(Vertex {
            role,
            edges: edges.into_iter().filter(|&edge| edge != Self::UNIFORM).collect(),
        })
    }

    /// What depends on just these. Most values have one source or none, and need no vertex.
    pub fn join(&mut self, nodes: impl IntoIterator<Item = Node>) -> Node {
        let mut nodes: SmallVec<[Node; 3]> =
            nodes.into_iter().filter(|&node| node != Self::UNIFORM).collect();
        nodes.dedup();
        if nodes.len() > 1 {
            self.add(Role::Plain, nodes)
        } else {
            nodes.pop().unwrap_or(Self::UNIFORM)
        }
    }

    pub fn link(&mut self, from: Node, to: Node) {
        self.vertices[from].edges.extend((to != Self::UNIFORM).then_some(to));
    }

    pub fn demand(&mut self, node: Node, demand: Demand) {
        self.demands.push((node, demand));
    }

    /// Visits what a node depends on that no earlier search has, nearest first, each with the first
    /// branch on the way to it.
    fn search(&self, from: Node, seen: &mut [bool], mut visit: impl FnMut(Role, Option<Span>)) {
        let mut pending = std::collections::VecDeque::from([(from, None)]);
        while let Some((node, mut branch)) = pending.pop_front() {
            if node != Self::UNIFORM && !std::mem::replace(&mut seen[node.index()], true) {
                let Vertex { role, edges } = &self.vertices[node];
                if let Role::Branch(span) = *role {
                    branch = branch.or(Some(span));
                }
                visit(*role, branch);
                pending.extend(edges.iter().map(|&edge| (edge, branch)));
            }
        }
    }

    pub fn sources(&self, node: Node) -> Sources {
        let mut sources = Sources::default();
        self.search(node, &mut vec![false; self.vertices.len()], |role, _| match role {
            Role::Culprit(culprit) => _ = sources.culprit.get_or_insert(culprit),
            Role::Input(Input::Param(at)) => sources.params.push(at),
            _ => {}
        });
        sources
    }

    /// Follows each demand to the function's inputs, and to values that break it. One such value is
    /// blamed once, on the first call that it breaks.
    pub fn solve(&self) -> (Vec<(Input, Demand)>, Vec<Violation>) {
        let (mut seen, mut inputs, mut violations) =
            (vec![false; self.vertices.len()], Vec::new(), Vec::new());
        for &(node, demand) in &self.demands {
            let mut first = None;
            self.search(node, &mut seen, |role, branch| {
                let demand = Demand { branch: demand.branch.or(branch), ..demand };
                match role {
                    Role::Input(input) => inputs.push((input, demand)),
                    Role::Culprit(culprit) => {
                        _ = first.get_or_insert(Violation { demand, culprit })
                    }
                    _ => {}
                }
            });
            violations.extend(first);
        }
        (inputs, violations)
    }
}
