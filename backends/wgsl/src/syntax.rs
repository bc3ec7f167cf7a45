//! WGSL's spelling of types, expressions and statements.

use crate::Wgsl;
use typeshade_core::ir::*;
use typeshade_core::write::{Level, Syntax, WGSL};

pub(crate) type Writer<'a> = typeshade_core::write::Writer<'a, Spelling>;

pub(crate) struct Spelling {
    pub naga: bool,
}

/// The letter that ends the short name of a vector or matrix.
fn suffix(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "<bool>",
        Scalar::I32 => "i",
        Scalar::U32 => "u",
        Scalar::F32 => "f",
        Scalar::F16 => "h",
    }
}

fn is_bare_float(inst: &Inst) -> bool {
    inst.op == Op::Literal && inst.ty == Type::F32
}

pub(crate) fn extent(w: &mut Writer, extent: Extent) {
    match extent {
        Extent::Fixed(count) => w.show(count),
        Extent::Override(handle) => w.text(&w.names[handle]),
    };
}

impl Syntax for Spelling {
    const TARGET: &str = Wgsl::ID;
    const CONDITION: [&str; 2] = ["", ""];
    const FOREVER: &str = "loop";
    const POINTERS: bool = true;

    fn abbreviation(short: &str, word: &str) -> Option<String> {
        let is_type = (word.starts_with("vec") || word.starts_with("mat"))
            && word.ends_with(['f', 'i', 'u', 'h'])
            && WGSL.is_reserved(word);
        (is_type || ["f32", "i32", "u32"].contains(&word)).then(|| format!("alias {short}={word};"))
    }

    fn ty(w: &mut Writer, ty: Type) {
        let (types, digit) =
            (&w.program.types, |count: u8| ["2", "3", "4"][usize::from(count) - 2]);
        match ty {
            Type::Scalar(scalar) => w.text(scalar.name()),
            Type::Vector(scalar, count) => w.text("vec").text(digit(count)).text(suffix(scalar)),
            Type::Matrix { scalar, columns, rows } => {
                w.text("mat").text(digit(columns)).text("x").text(digit(rows)).text(suffix(scalar))
            }
            Type::Array(array) => {
                w.text("array<").ty(types.arrays[array].element);
                types.arrays[array]
                    .length
                    .into_iter()
                    .for_each(|length| extent(w.text(", "), length));
                w.text(">")
            }
            Type::Struct(handle) => w.text(&w.names[handle]),
            _ => w.text(&types.name(ty)),
        };
    }

    fn scalar(w: &mut Writer, scalar: Scalar, word: u32) {
        match scalar {
            Scalar::Bool => w.show(word != 0),
            // Its magnitude alone is no `i32`.
            Scalar::I32 if word as i32 == i32::MIN => w.text("i32(-2147483648)"),
            Scalar::I32 => w.signed(word as i32),
            Scalar::U32 => w.unsigned(word),
            Scalar::F32 => w.float(f32::from_bits(word)),
            Scalar::F16 => w.float(f32::from_bits(word)).text("h"),
        };
    }

    fn declare(w: &mut Writer, name: &str, inst: &Inst) {
        let is_var = matches!(inst.op, Op::Var(_));
        w.text(if is_var { "var " } else { "let " }).text(name);
        // Spelled out, because in a loop Chromium on SwiftShader zeroes `var x: T;` only once.
        match inst.ty {
            _ if !(is_var && inst.args.is_empty()) => w,
            ty if ty.lanes().is_some() => w.text(" = ").zero(ty),
            ty => w.text(" = ").ty(ty).text("()"),
        };
    }

    fn expression(w: &mut Writer, inst: &Inst) -> bool {
        let args = &inst.args[..];
        match inst.op {
            Op::Zero => w.ty(inst.ty).text("()"),
            Op::Bitcast => w.text("bitcast<").ty(inst.ty).text(">").arguments(args),
            Op::Intrinsic(Intrinsic::SubgroupElect) if w.syntax.naga => {
                w.text("(subgroupExclusiveAdd(1u) == 0u)")
            }
            // naga, in Firefox too, gives the exponent of an `f16` 16 bits. An `f32` comes apart alike.
            Op::Intrinsic(part @ (Intrinsic::FrexpFract | Intrinsic::FrexpExp))
                if w.body()[args[0]].ty.scalar() == Some(Scalar::F16) =>
            {
                let wide = inst.ty.with_scalar(Scalar::F32);
                w.ty(inst.ty)
                    .text("(frexp(")
                    .ty(wide)
                    .arguments(args)
                    .text(")")
                    .text(&part.name()["frexp".len()..])
                    .text(")")
            }
            Op::Intrinsic(gather @ Intrinsic::TextureGather) => {
                let mut args = inst.args.clone();
                let mut operands = gather.operands(w.body()[args[0]].ty);
                if let Some(at) = operands.position(|operand| operand == Operand::Component) {
                    args[..=at].rotate_right(1);
                }
                w.text(gather.name()).arguments(&args)
            }
            // A call on bare literals is abstract, and all that follows from it is done in `f64`.
            Op::Intrinsic(intrinsic)
                if inst.known.is_some() && is_bare_float(&w.body()[args[0]]) =>
            {
                let start = w.text(intrinsic.name()).text("(").expr(args[0]).text("f");
                args[1..].iter().fold(start, |w, &arg| w.text(", ").expr(arg)).text(")")
            }
            Op::Intrinsic(intrinsic) => match intrinsic.name().split_once('.') {
                Some((function, member)) => w.text(function).arguments(args).text(".").text(member),
                None => return false,
            },
            _ => return false,
        };
        true
    }

    fn level(_: &Writer, _: &Inst) -> Option<Level> {
        None
    }

    fn ignore(inst: &Inst) -> &'static str {
        match inst.op {
            Op::Intrinsic(intrinsic) if inst.ty != Type::Void && !intrinsic.is_atomic() => "_ = ",
            _ => "",
        }
    }

    fn arm(w: &mut Writer, labels: &Labels, scalar: Scalar, body: &[Id]) {
        w.line().text(if labels.values.is_empty() { "" } else { "case " });
        let selectors = labels.values.iter().map(Some).chain(labels.default.then_some(None));
        w.list(selectors, |w, value| match value {
            Some(&value) => Self::scalar(w, scalar, value),
            None => _ = w.text("default"),
        });
        w.text(": ").block(body);
    }

    fn general_loop(w: &mut Writer, body: &[Id], continuing: &[Id]) {
        w.text("loop ").braces(|w| {
            w.statements(body);
            w.line().text("continuing ").braces(|w| match *continuing {
                [ref steps @ .., last] if w.body()[last].op == Op::BreakIf => {
                    w.statements(steps);
                    let condition = w.body()[last].args[0];
                    w.line().text("break if ").expr(condition).text(";");
                }
                _ => w.statements(continuing),
            });
        });
    }
}
