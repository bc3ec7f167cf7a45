//! Hides from a browser's translator each float constant that it would change.
//!
//! Firefox reads a number below 1e-37 as zero, and hands the driver every float that it knows with
//! eight digits, though some need nine. It does so for `uintBitsToFloat` of a constant too, but it
//! does not look into a function. The driver does, so the call costs nothing.

use typeshade_core::analysis::Reach;
use typeshade_core::build::Builder;
use typeshade_core::ir::*;

/// Firefox may read a decimal up to this one as zero.
pub(crate) const TINY: f32 = 1e-37;

static EXACT: Native = Native {
    definition: "
float wgsl_exact(uint bits) {
    return uintBitsToFloat(bits);
}",
    ..Native::built_in("wgsl_exact")
};

static TO_BITS: Native = Native::built_in("floatBitsToUint");

pub(super) fn run(b: &mut Builder) {
    set_privates(b);
    for function in b.program().functions_where(is_at_risk) {
        // At each use, since a constant may be used outside the block that it stands in.
        b.rewrite(function, |b, _, mut inst| {
            for arg in &mut inst.args {
                if is_at_risk(b.program(), &b.body()[*arg]) {
                    *arg = hide(b, *arg);
                }
            }
            b.push(inst)
        });
    }
}

fn is_at_risk(program: &Program, inst: &Inst) -> bool {
    match (&inst.op, &inst.known) {
        // Its value can be changed in the finished text.
        (Op::Override(_), _) => inst.ty == Type::F32,
        // What it names has been hidden.
        (Op::Let(_), _) => false,
        (_, Some(words)) => would_change(&program.types, inst.ty, words),
        (_, None) => false,
    }
}

fn would_change(types: &Types, ty: Type, words: &[u32]) -> bool {
    match ty.scalar() {
        Some(scalar) => scalar == Scalar::F32 && !words.iter().all(|&word| survives(word)),
        None => types.split(ty, words).any(|(ty, words)| would_change(types, ty, words)),
    }
}

fn survives(word: u32) -> bool {
    let float = f32::from_bits(word);
    // Most constants are short enough to tell without printing them.
    let is_short = float.abs() < 1e5 && (float * 8.0).fract() == 0.0;
    is_short
        || !float.is_finite()
        || (float.abs() > TINY && format!("{float:.7e}").parse() == Ok(float))
}

fn hide(b: &mut Builder, value: Id) -> Id {
    match b.body()[value].known.clone() {
        Some(words) => spell(b, b.ty(value), &words),
        None => {
            let bits = b.native(&TO_BITS, &[value], Type::U32);
            b.native(&EXACT, &[bits], Type::F32)
        }
    }
}

/// A constant, with a call for each float that would change.
fn spell(b: &mut Builder, ty: Type, words: &[u32]) -> Id {
    let types = &b.program().types;
    if !would_change(types, ty, words) {
        return b.literal(ty, words.into());
    }
    if ty == Type::F32 {
        let bits = b.literal(Type::U32, words.into());
        return b.native(&EXACT, &[bits], ty);
    }
    let parts = Vec::from_iter(types.split(ty, words).map(|(ty, words)| (ty, Words::from(words))));
    let parts = Vec::from_iter(parts.iter().map(|(ty, words)| spell(b, *ty, words)));
    b.construct(ty, &parts)
}

/// A variable at module scope cannot start from a call, so each entry stores such a first value.
fn set_privates(b: &mut Builder) {
    let is_at_risk = |program: &Program, global: Handle<Global>| {
        let Global { ty, init, .. } = &program.globals[global];
        init.as_ref().is_some_and(|words| would_change(&program.types, *ty, words))
    };
    if !b.program().globals.handles().any(|global| is_at_risk(b.program(), global)) {
        return;
    }
    for entry in b.program().entries.clone() {
        let mut privates = Reach::of(b.program(), [&entry]).globals;
        privates.retain(|&global| is_at_risk(b.program(), global));
        b.rewrite(entry.function, |b, _, inst| {
            for global in std::mem::take(&mut privates) {
                let place = b.global(global);
                let words = b.program().globals[global].init.clone().unwrap_or_default();
                let value = spell(b, b.ty(place), &words);
                b.store(place, value);
            }
            b.push(inst)
        });
    }
}
