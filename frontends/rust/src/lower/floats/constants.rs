//! Infinity and NaN, which no target takes as constants, are made from their bits at run time.

use super::*;

/// Leaves no use of a constant that holds an infinity or a NaN, unless that goes to a buffer.
pub(super) fn hide_non_finite(b: &mut Builder, helpers: &mut Helpers) {
    b.rewrite_where(
        |program, inst| non_finite_words(program, inst).is_some(),
        |b, mut inst| {
            // It stays until its last use has gone, and is then dropped as unused.
            if non_finite_words(b.program(), &inst).is_some() {
                return b.push(inst);
            }
            for arg in &mut inst.args {
                let Some(words) = non_finite_words(b.program(), &b.body()[*arg]).cloned() else {
                    continue;
                };
                if let Some(folded) = inst.known {
                    return b.literal(inst.ty, folded);
                }
                if !b.goes_to_a_buffer(*arg) {
                    *arg = assemble(b, helpers, b.ty(*arg), &words);
                }
            }
            b.push(inst)
        },
    );
}

fn non_finite_words<'a>(program: &'a Program, inst: &'a Inst) -> Option<&'a Words> {
    let words = match inst.op {
        Op::Constant(constant) => &program.constants[constant].words,
        _ => inst.known.as_ref()?,
    };
    (!is_finite(&program.types, inst.ty, words)).then_some(words)
}

fn is_finite(types: &Types, ty: Type, words: &[u32]) -> bool {
    match ty.scalar() {
        Some(scalar) => words.iter().all(|&word| scalar.number(word).is_finite()),
        None => types.split(ty, words).all(|(ty, words)| is_finite(types, ty, words)),
    }
}

fn assemble(b: &mut Builder, helpers: &mut Helpers, ty: Type, words: &[u32]) -> Id {
    let types = &b.program().types;
    if is_finite(types, ty, words) {
        return b.literal(ty, words.into());
    }
    if let Some((scalar, _)) = ty.lanes() {
        let bits = b.literal(ty.with_scalar(Scalar::U32), words.into());
        let value = helpers.call(b, "float_from_bits", &[bits]);
        return b.convert(value, scalar);
    }
    let parts: Vec<(Type, Words)> =
        types.split(ty, words).map(|(ty, words)| (ty, words.into())).collect();
    // A table mostly repeats one mark for what is missing.
    let mut made = FxHashMap::default();
    let parts = parts
        .iter()
        .map(|part| *made.entry(part).or_insert_with(|| assemble(b, helpers, part.0, &part.1)));
    let parts: Vec<Id> = parts.collect();
    b.construct(ty, &parts)
}
