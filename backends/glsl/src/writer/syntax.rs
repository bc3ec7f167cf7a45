//! GLSL's spelling of types, expressions and statements.

use crate::GlslEs300;
use crate::passes::TINY;
use typeshade_core::ir::*;
use typeshade_core::write::{Level, Syntax};

pub(super) type Writer<'a> = typeshade_core::write::Writer<'a, Spelling>;

pub(super) struct Spelling;

/// The name of a scalar or vector type.
pub(crate) fn lanes_name(scalar: Scalar, count: u8) -> &'static str {
    let names = match scalar {
        Scalar::Bool => ["bool", "bvec2", "bvec3", "bvec4"],
        Scalar::I32 => ["int", "ivec2", "ivec3", "ivec4"],
        Scalar::U32 => ["uint", "uvec2", "uvec3", "uvec4"],
        Scalar::F32 | Scalar::F16 => ["float", "vec2", "vec3", "vec4"],
    };
    names[usize::from(count) - 1]
}

/// Prints `float x` or `float x[4]`.
pub(super) fn variable<'w, 'a>(w: &'w mut Writer<'a>, ty: Type, name: &str) -> &'w mut Writer<'a> {
    let types = &w.program.types;
    match (ty, types.part_count(ty)) {
        (Type::Array(_), Some(count)) => {
            w.ty(types.part(ty, 0)).text(" ").text(name).show(format_args!("[{count}]"))
        }
        _ => w.ty(ty).text(" ").text(name),
    }
}

/// Prints ` = ` and a zero, except for an array, which the code fills.
pub(super) fn zeroed(w: &mut Writer, ty: Type) {
    if !matches!(ty, Type::Array(_)) {
        w.text(" = ").zero(ty);
    }
}

/// GLSL's name for a built-in function that differs only in name.
fn renamed(intrinsic: Intrinsic) -> Option<&'static str> {
    use Intrinsic::*;
    Some(match intrinsic {
        Atan2 => "atan",
        Round => "roundEven",
        InverseSqrt => "inversesqrt",
        FaceForward => "faceforward",
        Dpdx | DpdxCoarse | DpdxFine => "dFdx",
        Dpdy | DpdyCoarse | DpdyFine => "dFdy",
        FwidthCoarse | FwidthFine => "fwidth",
        Pack2x16Snorm => "packSnorm2x16",
        Pack2x16Unorm => "packUnorm2x16",
        Pack2x16Float => "packHalf2x16",
        Unpack2x16Snorm => "unpackSnorm2x16",
        Unpack2x16Unorm => "unpackUnorm2x16",
        _ => return None,
    })
}

impl Syntax for Spelling {
    const TARGET: &str = GlslEs300::ID;
    const CONDITION: [&str; 2] = ["(", ")"];
    const FOREVER: &str = "while (true)";
    const POINTERS: bool = false;

    fn abbreviation(short: &str, word: &str) -> Option<String> {
        // A helper is declared by the text itself, so it can just have the other name.
        Some(if word.starts_with("wgsl_") {
            String::new()
        } else {
            format!("#define {short} {word}\n")
        })
    }

    fn ty(w: &mut Writer, ty: Type) {
        let types = &w.program.types;
        match (ty, ty.lanes()) {
            (_, Some((scalar, count))) => w.text(lanes_name(scalar, count)),
            (Type::Matrix { columns, rows, .. }, _) if columns == rows => {
                w.text("mat").show(columns)
            }
            (Type::Matrix { columns, rows, .. }, _) => w.show(format_args!("mat{columns}x{rows}")),
            (Type::Array(_), _) => {
                w.ty(types.part(ty, 0)).text("[").show(types.part_count(ty).unwrap_or(1)).text("]")
            }
            (Type::Struct(handle), _) => w.text(&w.names[handle]),
            _ => w.text("void"),
        };
    }

    fn scalar(w: &mut Writer, scalar: Scalar, word: u32) {
        let float = f32::from_bits(word);
        match scalar {
            Scalar::Bool => w.show(word != 0),
            // Its magnitude alone is no `int`.
            Scalar::I32 if word as i32 == i32::MIN => w.text("int(0x80000000u)"),
            Scalar::I32 => w.signed(word as i32),
            Scalar::U32 => w.unsigned(word),
            // Firefox reads its decimal as zero, and any compiler may do so for a subnormal's.
            _ if float != 0.0 && float.abs() <= TINY => {
                w.show(format_args!("uintBitsToFloat({word:#x}u)"))
            }
            _ => w.float(float),
        };
    }

    fn declare(w: &mut Writer, name: &str, inst: &Inst) {
        variable(w, inst.ty, name);
        if matches!(inst.op, Op::Var(_)) && inst.args.is_empty() {
            zeroed(w, inst.ty);
        }
    }

    fn expression(w: &mut Writer, inst: &Inst) -> bool {
        match (&inst.op, &inst.args[..]) {
            (Op::Intrinsic(Intrinsic::Select), &[otherwise, then, condition]) => {
                w.operand(condition, Level::Unranked).text(" ? ").operand(then, Level::Unranked);
                w.text(" : ").operand(otherwise, Level::Unranked)
            }
            (&Op::Intrinsic(intrinsic), args) => match renamed(intrinsic) {
                Some(name) => w.text(name).arguments(args),
                None => return false,
            },
            _ => return false,
        };
        true
    }

    fn level(_: &Writer, inst: &Inst) -> Option<Level> {
        (inst.op == Op::Intrinsic(Intrinsic::Select)).then_some(Level::Conditional)
    }

    fn ignore(_: &Inst) -> &'static str {
        ""
    }

    fn arm(w: &mut Writer, labels: &Labels, scalar: Scalar, body: &[Id]) {
        for &value in &labels.values {
            Self::scalar(w.line().text("case "), scalar, value);
            w.text(":");
        }
        if labels.default {
            w.line().text("default:");
        }
        w.text(" ").braces(|w| {
            w.statements(body);
            let last = body.last().map(|&last| &w.body()[last].op);
            if !matches!(last, Some(Op::Break | Op::Continue | Op::Return)) {
                w.line().text("break;");
            }
        });
    }

    fn general_loop(w: &mut Writer, body: &[Id], continuing: &[Id]) {
        // The continuing block goes first and is skipped once, so that `continue` reaches it.
        let again = w.fresh("again");
        w.show(format_args!("for (bool {again} = false;; {again} = true) ")).braces(|w| {
            w.line().show(format_args!("if ({again}) ")).block(continuing).statements(body);
        });
    }
}
