//! Leaves no `continue` in a `switch`.

use crate::build::Builder;
use crate::ir::*;

enum Open {
    If,
    Loop,
    Switch { continues: Id, is_set: bool },
}

/// Passes each `continue` out of one `switch` at a time, by a flag.
pub fn pass_continues_out(b: &mut Builder, function: Handle<Function>) {
    if b.program().functions[function].body.items().iter().all(|inst| inst.op != Op::Continue) {
        return;
    }
    let mut open = Vec::new();
    b.rewrite(function, |b, _, inst| {
        match inst.op {
            Op::If => open.push(Open::If),
            Op::Loop => open.push(Open::Loop),
            Op::Switch => {
                let continues = b.var_zeroed("continues", Type::BOOL);
                open.push(Open::Switch { continues, is_set: false });
            }
            Op::Continue => return continue_(b, &mut open),
            Op::End => {
                if let Some(Open::Switch { continues, is_set: true }) = open.pop() {
                    b.push(inst);
                    let is_set = b.load(continues);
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

fn continue_(b: &mut Builder, open: &mut [Open]) -> Id {
    match open.iter_mut().rfind(|construct| !matches!(construct, Open::If)) {
        Some(Open::Switch { continues, is_set }) => {
            let yes = b.number(Type::BOOL, 1);
            b.store(*continues, yes);
            b.break_();
            *is_set = true;
        }
        _ => b.continue_(),
    }
    Id::new(b.body().len() - 1)
}
