//! `break` and `continue`, with labels.
//!
//! The IR's jumps reach only the innermost construct. One that goes further sets a flag and breaks,
//! and each construct that it passes tests the flag as it ends.

use super::flow::Dest;
use super::*;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Construct {
    Loop,
    /// A block with a label. It is a loop in the IR.
    Block,
    Switch,
}

#[derive(Clone, Copy, PartialEq)]
enum Jump {
    Break,
    Continue,
}

pub(super) struct Target {
    construct: Construct,
    label: &'static str,
    /// Where the value of a `break` goes.
    dest: Dest,
    /// The flag for each [`Jump`]. An unused one is pruned.
    flags: [Id; 2],
    is_broken: bool,
    /// How many guards were in scope at its start.
    guards: usize,
    /// The jumps that pass through it, each with the position of its target.
    passing: Vec<(usize, Jump)>,
}

/// Proof that a construct was entered, to [`leave`](Lowerer::leave) it with.
#[must_use]
pub(super) struct Entered;

impl Lowerer<'_> {
    /// Call this just before the construct is begun.
    pub(super) fn enter(
        &mut self,
        construct: Construct,
        label: &'static str,
        dest: Dest,
    ) -> Entered {
        let flags = [self.b.var_zeroed("done", Type::BOOL), Id::INVALID];
        self.frame.targets.push(Target {
            construct,
            label,
            dest,
            flags,
            is_broken: false,
            guards: self.frame.guards.len(),
            passing: Vec::new(),
        });
        Entered
    }

    /// Call this at the start of a loop's body.
    pub(super) fn begin_pass(&mut self) {
        let flag = self.b.var_zeroed("skip", Type::BOOL);
        self.frame
            .targets
            .last_mut()
            .into_iter()
            .for_each(|target| target.flags[Jump::Continue as usize] = flag);
    }

    /// Ends the construct, and returns whether a `break` went to it.
    pub(super) fn leave(&mut self, _: Entered) -> bool {
        self.b.end();
        let Some(left) = self.frame.targets.pop() else { return false };
        for (target, jump) in left.passing {
            let is_jumping = self.b.load(self.frame.targets[target].flags[jump as usize]);
            self.b.begin_if(is_jumping);
            self.go(target, jump, true);
            self.b.end();
        }
        left.is_broken
    }

    pub(super) fn jump(&mut self, node: Node) -> Flow {
        let is_it = |target: &Target| {
            if node.text.is_empty() {
                target.construct == Construct::Loop
            } else {
                target.label == node.text
            }
        };
        let target = self.frame.targets.iter().rposition(is_it).ok_or(Stop)?;
        let jump = if node.kind == NodeKind::Continue { Jump::Continue } else { Jump::Break };
        if jump == Jump::Break {
            self.flow(node.parts::<1>()[0], self.frame.targets[target].dest)?;
            self.frame.targets[target].is_broken = true;
        }
        self.drop_guards(self.frame.targets[target].guards)?;
        self.go(target, jump, false);
        Err(Stop)
    }

    fn go(&mut self, target: usize, jump: Jump, is_flagged: bool) {
        let between = &mut self.frame.targets[target + 1..];
        // A `continue` passes through a `switch` by itself.
        if between
            .iter()
            .all(|inner| jump == Jump::Continue && inner.construct == Construct::Switch)
        {
            return if jump == Jump::Break { self.b.break_() } else { self.b.continue_() };
        }
        if let Some(innermost) =
            between.last_mut().filter(|inner| !inner.passing.contains(&(target, jump)))
        {
            innermost.passing.push((target, jump));
        }
        if !is_flagged {
            let yes = self.boolean(true);
            self.b.store(self.frame.targets[target].flags[jump as usize], yes);
        }
        self.b.break_();
    }

    /// Where Rust diverges and a GPU goes on: after `discard()`, and at `unreachable!()`.
    ///
    /// It leaves the loops that it is in, and takes zero for the values that it never made. A
    /// `return` would make the derivatives after it an error in a browser.
    pub(super) fn give_up(&mut self) -> Flow {
        if let Some(outermost) =
            self.frame.targets.iter().position(|target| target.construct == Construct::Loop)
        {
            self.go(outermost, Jump::Break, false);
        }
        Err(Stop)
    }
}
