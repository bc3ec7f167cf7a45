//! Removes what cannot run and what nothing uses. Every function goes through this as it ends, so
//! the gate, reflection and the writers all see the same code.

use crate::ir::{Id, Inst, Labels, Op, Span, Stage, Type};
use std::sync::Arc;

/// An `if`, loop or `switch` that is being walked.
#[derive(Default)]
struct Open {
    at: usize,
    /// Whether control reaches it.
    entered: bool,
    /// Whether its markers stay. If not, the one block that runs joins the code around it.
    kept: bool,
    /// The marker of the only block that can run, where the condition or selector is constant.
    only: Option<usize>,
    has_else: bool,
    /// Whether control gets to what follows it.
    exits: bool,
    continues: bool,
    returns: bool,
}

/// Drops unreachable code and the branches that a constant turns off.
///
/// Returns whether control reaches the function's end, or the place of a loop with no way out.
pub(crate) fn prune_branches(body: &mut Vec<Inst>) -> Result<bool, Span> {
    let (mut open, mut keep) = (Vec::<Open>::new(), Vec::with_capacity(body.len()));
    let mut live = true;
    for at in 0..body.len() {
        let constant = body[at].args.first().and_then(|arg| body[arg.index()].known.as_ref());
        let constant = constant.map(|words| words[0]);
        if body[at].op == Op::While && constant == Some(0) {
            (body[at].op, body[at].args) = (Op::Break, Default::default());
        }
        let innermost = |open: &[Open], is: fn(&Op) -> bool| {
            open.iter().rposition(|construct| is(&body[construct.at].op)).unwrap_or(0)
        };
        let stays = match &body[at].op {
            op if op.opens() => {
                let (only, has_break) = match (op, constant) {
                    (Op::If, Some(condition)) => (Some(if condition == 0 { 0 } else { at }), false),
                    (Op::Switch, Some(selector)) => chosen_arm(body, at, selector),
                    _ => (None, false),
                };
                let kept = live && (only.is_none() || has_break);
                open.push(Open { at, entered: live, kept, only, ..Open::default() });
                live &= *op != Op::Switch && only.is_none_or(|only| only == at);
                kept
            }
            op if op.divides() || *op == Op::End => {
                let Some(mut this) = open.pop() else { continue };
                let opener = &body[this.at];
                let mut stays = this.kept;
                this.exits |= live && opener.op != Op::Loop;
                let otherwise = this.entered && this.only != Some(this.at);
                live = match op {
                    Op::Else => otherwise,
                    Op::Continuing => live || this.continues,
                    Op::Case(_) => this.entered && this.only.is_none_or(|only| only == at),
                    _ if opener.op == Op::If => this.exits || (otherwise && !this.has_else),
                    _ if this.entered && !(this.exits || this.returns) && opener.op == Op::Loop => {
                        return Err(opener.span);
                    }
                    _ => this.exits,
                };
                if *op != Op::End {
                    stays &= live;
                    this.has_else = true;
                    if this.only == Some(at) {
                        body[at].op = Op::Case(Arc::new(Labels { default: true, values: vec![] }));
                    }
                    open.push(this);
                }
                stays
            }
            _ if !live => body[at].floats(),
            Op::While if constant.is_some() => false,
            Op::BreakIf if constant == Some(0) => false,
            op @ (Op::While | Op::BreakIf | Op::Break) => {
                let target = innermost(&open, |op| *op != Op::If);
                (open[target].exits, live) = (true, *op != Op::Break);
                true
            }
            Op::Continue => {
                let target = innermost(&open, |op| *op == Op::Loop);
                (open[target].continues, live) = (true, false);
                true
            }
            Op::Return => {
                open.iter_mut().for_each(|construct| construct.returns = true);
                live = false;
                // The end of a function with no result returns by itself.
                !(body[at].args.is_empty() && at + 1 == body.len())
            }
            _ => true,
        };
        keep.push(stays);
    }
    retain(body, &keep);
    Ok(live)
}

/// The marker of the arm that a constant selects, and whether a `break` may leave that arm.
fn chosen_arm(body: &[Inst], switch: usize, selector: u32) -> (Option<usize>, bool) {
    let (mut arms, mut depth) = (Vec::<(usize, &Labels, bool)>::new(), 0);
    for (at, inst) in body.iter().enumerate().skip(switch + 1) {
        match &inst.op {
            op if op.opens() => depth += 1,
            Op::End if depth == 0 => break,
            Op::End => depth -= 1,
            Op::Case(labels) if depth == 0 => arms.push((at, labels, false)),
            Op::Break => arms.last_mut().into_iter().for_each(|arm| arm.2 = true),
            _ => {}
        }
    }
    let named = arms.iter().find(|arm| arm.1.values.contains(&selector));
    let arm = named.or(arms.iter().find(|arm| arm.1.default));
    (arm.map(|arm| arm.0), arm.is_some_and(|arm| arm.2))
}

/// Drops the values that nothing uses.
///
/// What the author named or called stays even so, with the bindings and capabilities that it
/// needs: WebGPU counts those as used.
pub(crate) fn remove_unused(body: &mut Vec<Inst>) {
    let mut keep = vec![false; body.len()];
    for (at, inst) in body.iter().enumerate().rev() {
        keep[at] |= match inst.op {
            Op::Param(_) | Op::Call(_) => true,
            Op::Let(_) => inst.known.is_none(),
            Op::Var(_) => !inst.args.is_empty(),
            Op::Intrinsic(intrinsic) => {
                let row = intrinsic.row();
                intrinsic.is_texture() || row.capability.is_some() || row.stages != Stage::ALL
            }
            _ => inst.ty == Type::Void,
        };
        if keep[at] {
            inst.args.iter().for_each(|arg| keep[arg.index()] = true);
        }
    }
    retain(body, &keep);
}

/// Keeps the marked instructions, and renumbers their operands.
fn retain(body: &mut Vec<Inst>, keep: &[bool]) {
    if !keep.contains(&false) {
        return;
    }
    let (mut new_ids, mut count) = (Vec::with_capacity(body.len()), 0);
    body.retain_mut(|inst| {
        let stays = keep[new_ids.len()];
        new_ids.push(Id::new(count));
        inst.args.iter_mut().for_each(|arg| *arg = new_ids[arg.index()]);
        count += usize::from(stays);
        stays
    });
}
