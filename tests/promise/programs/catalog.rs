//! What a random program picks from.

use std::sync::LazyLock;
use typeshade::build::Builder;
use typeshade::ir::*;

pub const NAMES: &[&str] = &[
    "a",
    "value",
    "sample",
    "filter",
    "input",
    "main",
    "mix",
    "min",
    "gl_x",
    "webgl_x",
    "a__b",
    "x_",
    "größe",
    "r#loop",
    "_",
    "result",
    "vec3",
    "f32",
    "wgsl_div",
    "texture",
    "i",
    "item",
    "*/",
    "a\n#define b",
    "element",
    "Row",
    "again",
];

pub const FLOATS: &[f32] = &[
    1.0,
    0.0,
    -1.0,
    0.5,
    -0.5,
    2.0,
    2.5,
    -3.7,
    0.25,
    0.49999997,
    3.0,
    -0.125,
    1e-3,
    100.75,
    16_777_216.0,
    2_147_483_648.0,
    -2_147_483_648.0,
    4_294_967_296.0,
    1e20,
    -1e20,
    1e-30,
    65_504.0,
];

pub const WORDS: &[u32] = &[
    1,
    0,
    2,
    3,
    7,
    31,
    32,
    33,
    768,
    u32::MAX,
    u32::MAX - 6,
    1 << 31,
    (1 << 31) - 1,
    0x01ff_ffff,
    4_000_000_001,
    0x1234_5678,
];

/// Every scalar, vector and matrix type of both targets, the simplest first.
pub static SIMPLE: LazyLock<Vec<Type>> = LazyLock::new(|| {
    let lanes = (1..=4).flat_map(|count| {
        [Scalar::I32, Scalar::U32, Scalar::F32, Scalar::Bool]
            .map(|scalar| Type::of_lanes(scalar, count))
    });
    lanes
        .chain((0..9).map(|at| Type::Matrix {
            scalar: Scalar::F32,
            columns: 2 + at / 3,
            rows: 2 + at % 3,
        }))
        .collect()
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Convert(Scalar),
    Bitcast(Scalar),
    Intrinsic(Intrinsic),
}

impl Operation {
    pub fn build(self, b: &mut Builder, args: &[Id]) -> Id {
        match self {
            Self::Unary(op) => b.unary(op, args[0]),
            Self::Binary(op) => b.binary(op, args[0], args[1]),
            Self::Convert(scalar) => b.convert(args[0], scalar),
            Self::Bitcast(scalar) => b.bitcast(args[0], b.ty(args[0]).with_scalar(scalar)),
            Self::Intrinsic(intrinsic) => b.intrinsic(intrinsic, args),
        }
    }

    /// The operand types that it might take.
    fn candidates(self) -> Vec<Vec<Type>> {
        let each = SIMPLE.iter().flat_map(|&first| match self {
            Self::Binary(_) => SIMPLE.iter().map(|&second| vec![first, second]).collect(),
            Self::Intrinsic(intrinsic) => {
                let types = || intrinsic.operands(first).map(|operand| operand.types(first));
                vec![
                    types().map(|both| both.0).collect(),
                    types().map(|both| both.1.unwrap_or(both.0)).collect(),
                ]
            }
            _ => vec![vec![first]],
        });
        let mut all: Vec<_> = each.collect();
        all.dedup();
        all
    }
}

/// Each operator and pure function of both targets, with the operand types that the builder takes.
pub static OPERATIONS: LazyLock<Vec<(Operation, Vec<Vec<Type>>)>> = LazyLock::new(|| {
    let is_portable = |intrinsic: &&Intrinsic| {
        intrinsic.row().effects == Effects::default() && intrinsic.row().capability.is_none()
    };
    let scalars = Scalar::ALL[..4]
        .iter()
        .flat_map(|&scalar| [Operation::Convert(scalar), Operation::Bitcast(scalar)]);
    let operators = BinaryOp::ALL
        .iter()
        .map(|&op| Operation::Binary(op))
        .chain(UnaryOp::ALL.iter().map(|&op| Operation::Unary(op)));
    let all = operators.chain(scalars).chain(
        Intrinsic::ALL.iter().filter(is_portable).map(|&intrinsic| Operation::Intrinsic(intrinsic)),
    );
    let overloads = |operation: Operation| {
        let is_taken = |types: &Vec<Type>| {
            let mut b = Builder::new();
            let args: Vec<_> =
                types.iter().map(|&ty| b.param("arg", ty, Kind::Value, None)).collect();
            let result = operation.build(&mut b, &args);
            b.ty(result) != Type::Invalid
        };
        (operation, operation.candidates().into_iter().filter(is_taken).collect::<Vec<_>>())
    };
    all.map(overloads).filter(|(_, overloads)| !overloads.is_empty()).collect()
});
