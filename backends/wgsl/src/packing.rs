//! Spells out two functions that Mesa 22 gets wrong if it knows the operand, natively or in a browser.

use Intrinsic::{Pack4x8Snorm, Unpack2x16Float};
use typeshade_core::build::Builder;
use typeshade_core::ir::{BinaryOp::*, *};

pub(crate) fn run(b: &mut Builder) {
    b.rewrite_where(
        |_, inst| matches!(inst.op, Op::Intrinsic(Pack4x8Snorm | Unpack2x16Float)),
        |b, inst| match inst.op {
            Op::Intrinsic(Pack4x8Snorm) => pack(b, inst.args[0]),
            Op::Intrinsic(Unpack2x16Float) => unpack(b, inst.args[0]),
            _ => b.push(inst),
        },
    );
}

/// Mesa would give zero for the upper half.
fn unpack(b: &mut Builder, word: Id) -> Id {
    let halves = [word, b.binary_with(ShiftRight, word, 16)].map(|half| {
        let both = b.intrinsic(Unpack2x16Float, &[half]);
        b.part(both, 0)
    });
    b.construct(Type::Vector(Scalar::F32, 2), &halves)
}

/// Mesa would let a negative lane set every bit of the lanes above it.
fn pack(b: &mut Builder, lanes: Id) -> Id {
    let [low, high] = [-1.0, 1.0].map(|bound| b.number(b.ty(lanes), bound));
    let clamped = b.intrinsic(Intrinsic::Clamp, &[lanes, low, high]);
    let scaled = b.binary_with(Multiply, clamped, 127.0);
    let raised = b.binary_with(Add, scaled, 0.5);
    let rounded = b.intrinsic(Intrinsic::Floor, &[raised]);
    let signed = b.convert(rounded, Scalar::I32);
    let words = b.convert(signed, Scalar::U32);
    let bytes = b.binary_with(And, words, 255);
    let places = b.literal(b.ty(bytes), [1, 1 << 8, 1 << 16, 1 << 24][..].into());
    b.intrinsic(Intrinsic::Dot, &[bytes, places])
}
