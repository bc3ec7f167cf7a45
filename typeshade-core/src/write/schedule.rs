//! Decides which values print inline at their use, and which get a statement of their own.
//!
//! Inlining moves a computation down to the statement that uses it. That is done only where nothing
//! in between could tell, so each statement has at most one side effect that its order matters to.

use crate::ir::*;

/// The deepest expression printed. Compilers limit this, and so does a reader.
const MAX_DEPTH: u8 = 24;

#[derive(Clone, Default)]
pub(super) struct Schedule {
    /// The instructions that are not inlined, in order.
    pub statements: Vec<Id>,
    /// See [`Arena::closers`].
    pub closers: Vec<Id>,
    slots: Vec<Slot>,
}

/// What is known of one instruction.
#[derive(Clone, Copy)]
struct Slot {
    uses: Uses,
    /// The marker of its block.
    block: Id,
    /// Its innermost loop.
    in_loop: Id,
    /// For a local variable or a reference parameter, the nearest later write to it.
    next_write: Id,
}

const NEVER: Id = Id::INVALID;
const UNUSED: Uses = Uses { count: 0, last: Id::new(0), block: NEVER, lazy: false, depth: 0 };

/// Where a value would be evaluated if it were inlined.
#[derive(Clone, Copy)]
struct Uses {
    count: u32,
    /// The last such statement. In a loop that the value is not in, the loop's end.
    last: Id,
    /// The marker of that statement's block.
    block: Id,
    /// Whether it might be skipped there, as on the right of `&&`.
    lazy: bool,
    depth: u8,
}

/// While walking backwards, the nearest later instruction of each kind.
struct Next {
    global_write: Id,
    global_access: Id,
    local_access: Id,
    control: Id,
}

impl Schedule {
    /// Turns to a function, with the memory of the last.
    pub fn plan(&mut self, program: &Program, body: &Arena<Inst>) {
        self.survey(body);
        self.statements.clear();
        let mut next =
            Next { global_write: NEVER, global_access: NEVER, local_access: NEVER, control: NEVER };
        for (id, inst) in body.iter().rev() {
            if inst.args.is_empty() && inst.floats() {
                continue;
            }
            let (Slot { uses: mut here, block, .. }, touch) =
                (self.slots[id.index()], Touch::of(program, body, inst));
            if !can_inline(program, body, inst, &touch, &next, &self.slots, id) {
                self.statements.push(id);
                here = Uses { count: 1, last: id, block, ..UNUSED };
            }
            next.pass(id, inst, &touch, &mut self.slots);
            if let Op::Raw(_) = inst.op {
                // Its text may use an operand twice, and after its own writes.
                (here.count, here.last) = (2, Id::new(id.index() + 1));
            }

            let innermost = self.slots.get(here.last.index()).map_or(NEVER, |slot| slot.in_loop);
            for (position, &arg) in inst.args.iter().enumerate() {
                let (mut last, mut around) = (here.last, innermost);
                while around != NEVER && around > arg {
                    (last, around) =
                        (body.end(&self.closers, around), self.slots[around.index()].in_loop);
                }
                let known = &mut self.slots[arg.index()].uses;
                *known = Uses {
                    count: known.count.saturating_add(here.count),
                    last: known.last.max(last),
                    block: here.block,
                    lazy: known.lazy || here.lazy || may_skip(body, inst, position),
                    depth: known.depth.max(here.depth.saturating_add(1)),
                };
            }
        }
        self.statements.reverse();
    }

    /// Finds the block and the loop of each instruction, and the closer of each marker.
    fn survey(&mut self, body: &Arena<Inst>) {
        let (mut open, mut here) = (smallvec::SmallVec::<[(Id, Id); 8]>::new(), (NEVER, NEVER));
        self.closers.clear();
        self.closers.resize(body.len(), NEVER);
        self.slots.clear();
        self.slots.extend(body.iter().map(|(id, inst)| {
            let mut own = here;
            match inst.op {
                Op::If | Op::Switch => open.push(std::mem::replace(&mut here, (id, own.1))),
                Op::Loop => open.push(std::mem::replace(&mut here, (id, id))),
                Op::Else | Op::Continuing | Op::Case(_) => {
                    self.closers[std::mem::replace(&mut here.0, id).index()] = id
                }
                Op::End => {
                    self.closers[here.0.index()] = id;
                    here = open.pop().unwrap_or((NEVER, NEVER));
                    own = here;
                }
                _ => {}
            }
            Slot { uses: UNUSED, block: own.0, in_loop: own.1, next_write: NEVER }
        }));
    }

    pub fn is_used(&self, id: Id) -> bool {
        self.slots[id.index()].uses.count > 0
    }

    /// The last statement that uses something.
    pub fn last_use(&self, id: Id) -> Id {
        self.slots[id.index()].uses.last
    }
}

/// Whether a target may not evaluate this operand first: `&&`, `||` and `?:` print for these.
fn may_skip(body: &Arena<Inst>, inst: &Inst, position: usize) -> bool {
    match inst.op {
        // GLSL copies a reference in before it evaluates the arguments after it.
        Op::Call(_) => inst.args[..position].iter().any(|&arg| body[arg].kind != Kind::Value),
        Op::Binary(BinaryOp::And | BinaryOp::Or) => position == 1 && inst.ty == Type::BOOL,
        Op::Intrinsic(Intrinsic::Select) => position < 2,
        _ => false,
    }
}

/// The memory that an instruction touches.
struct Touch {
    global: Effects,
    /// The local variables and reference parameters, each with whether it may be written.
    locals: smallvec::SmallVec<[(Id, bool); 2]>,
}

impl Touch {
    fn of(program: &Program, body: &Arena<Inst>, inst: &Inst) -> Self {
        let mut locals = smallvec::SmallVec::new();
        if matches!(inst.op, Op::Load | Op::Store | Op::Call(_) | Op::Raw(_)) {
            for (position, &arg) in inst.args.iter().enumerate() {
                if body[arg].kind != Kind::Value && body.global(arg).is_none() {
                    let written = match inst.op {
                        Op::Call(callee) => {
                            program.functions[callee].params[position].kind == Kind::Mut
                        }
                        ref op => *op != Op::Load,
                    };
                    locals.push((body.root(arg), written));
                }
            }
        }
        Self { global: program.effects(body, inst), locals }
    }
}

impl Next {
    fn pass(&mut self, id: Id, inst: &Inst, touch: &Touch, slots: &mut [Slot]) {
        for &(root, written) in &touch.locals {
            self.local_access = id;
            if written {
                slots[root.index()].next_write = id;
            }
        }
        if touch.global.writes {
            self.global_write = id;
        }
        if touch.global.reads || touch.global.writes {
            self.global_access = id;
        }
        if inst.ty == Type::Void && !matches!(inst.op, Op::Store) {
            self.control = id;
        }
    }
}

fn can_inline(
    program: &Program,
    body: &Arena<Inst>,
    inst: &Inst,
    touch: &Touch,
    next: &Next,
    slots: &[Slot],
    id: Id,
) -> bool {
    let Slot { uses, block, .. } = slots[id.index()];
    match inst.op {
        Op::Let(_) | Op::Var(_) => return false,
        _ if inst.floats() || inst.kind != Kind::Value => return true,
        _ if inst.ty == Type::Void || uses.count == 0 || uses.depth >= MAX_DEPTH => return false,
        Op::Member(_) | Op::Swizzle(_) => return true,
        _ => {}
    }
    let clear_of = |obstacle: Id| obstacle >= uses.last;
    let writes_local = touch.locals.iter().any(|&(_, written)| written);
    let pinned = touch.global.writes || touch.global.collective || writes_local;
    let can_move = touch.locals.iter().all(|&(root, _)| clear_of(slots[root.index()].next_write))
        && (!touch.global.reads || clear_of(next.global_write))
        && (!touch.global.writes || clear_of(next.global_access))
        && (!writes_local || clear_of(next.local_access))
        && (!pinned || (clear_of(next.control) && !uses.lazy));
    can_move && ((uses.count == 1 && uses.block == block) || is_cheap_read(program, body, inst))
}

/// Whether it reads as well at each use as through a name: `i`, `style.gain`, `weights[i]`.
fn is_cheap_read(program: &Program, body: &Arena<Inst>, inst: &Inst) -> bool {
    let (Op::Load, &[mut place]) = (&inst.op, &inst.args[..]) else { return false };
    while matches!(body[place].op, Op::Member(_) | Op::Index) {
        if body[place].args.get(1).is_some_and(|&index| !body[index].floats()) {
            return false;
        }
        place = body[place].args[0];
    }
    // Other invocations write shared memory, so a second read could differ from the first.
    let space = body.global(place).map(|global| program.globals[global].space);
    !matches!(space, Some(Space::StorageMut | Space::Workgroup))
}
