//! Passes a `continue` out of nested `switch`es one at a time, by a flag.
//!
//! Mesa's compiler, which is behind WebGL2 on Linux too, would run the outer `switch` again.

use typeshade_core::build::Builder;
use typeshade_core::ir::*;

enum Open {
    If,
    Loop,
    Switch,
    /// A `switch` in a `switch`, with its flag and whether anything sets that.
    Nested(Id, bool),
}

pub(super) fn run(b: &mut Builder) {
    for function in b.program().functions_where(|_, inst| inst.op == Op::Continue) {
        let mut open = Vec::new();
        b.rewrite(function, |b, _, inst| {
            match (&inst.op, innermost(&mut open)) {
                (Op::If, _) => open.push(Open::If),
                (Op::Loop, _) => open.push(Open::Loop),
                (Op::Switch, None | Some(Open::Loop)) => open.push(Open::Switch),
                (Op::Switch, _) => {
                    open.push(Open::Nested(b.var_zeroed("continues", Type::BOOL), false))
                }
                (Op::Continue, _) => return continue_(b, &mut open),
                (Op::End, _) => {
                    if let Some(Open::Nested(flag, true)) = open.pop() {
                        b.push(inst);
                        let is_set = b.load(flag);
                        b.begin_if(is_set);
                        let jump = continue_(b, &mut open);
                        b.end();
                        return jump;
                    }
                }
                _ => {}
            }
            b.push(inst)
        });
    }
}

/// What a `break` would leave.
fn innermost(open: &mut [Open]) -> Option<&mut Open> {
    open.iter_mut().rfind(|construct| !matches!(construct, Open::If))
}

fn continue_(b: &mut Builder, open: &mut [Open]) -> Id {
    match innermost(open) {
        Some(Open::Nested(flag, is_set)) => {
            let yes = b.number(Type::BOOL, 1);
            b.store(*flag, yes);
            b.break_();
            *is_set = true;
        }
        _ => b.continue_(),
    }
    Id::new(b.body().len() - 1)
}
