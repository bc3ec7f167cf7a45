//! Every overload of every operator and built-in function, found by asking the builder.

use crate::rig::*;
use typeshade::build::Builder;
use typeshade::ir::*;
use typeshade::prelude::{Capability, GlslEs300, Module};

/// The argument types of each overload whose first argument is one of `firsts`.
fn overloads(intrinsic: Intrinsic, firsts: &[Type]) -> Vec<Vec<Type>> {
    let mut found = Vec::new();
    for &first in firsts {
        for variant in 0..3 {
            let optional =
                |operand: &Operand| matches!(operand, Operand::Offset | Operand::OptionalLevel);
            let operands =
                intrinsic.operands(first).filter(|operand| variant > 0 || !optional(operand));
            let types = operands.map(|operand| operand.types(first));
            let types: Vec<Type> =
                types.map(|(ty, other)| other.filter(|_| variant == 2).unwrap_or(ty)).collect();
            let mut b = Builder::new();
            b.begin_function("probe");
            let call =
                call(&mut b, intrinsic, &types, |b, ty, _| b.param("arg", ty, Kind::Value, None));
            if b.ty(call) != Type::Invalid && !found.contains(&types) {
                found.push(types);
            }
        }
    }
    found
}

/// Calls an intrinsic with a constant where it needs one, and elsewhere with what `value` gives.
fn call(
    b: &mut Builder,
    intrinsic: Intrinsic,
    types: &[Type],
    mut value: impl FnMut(&mut Builder, Type, usize) -> Id,
) -> Id {
    let operands = intrinsic.operands(types.first().copied().unwrap_or_default());
    let args = operands.zip(types).enumerate().map(|(at, (operand, &ty))| match operand {
        Operand::Offset | Operand::Component | Operand::Below(_) => b.number(ty, 1),
        _ => value(b, ty, at),
    });
    let args: Vec<Id> = args.collect();
    b.intrinsic(intrinsic, &args)
}

fn value_types(scalars: &[Scalar]) -> Vec<Type> {
    let floats = scalars.iter().filter(|scalar| scalar.is_float());
    let matrices = floats.flat_map(|&scalar| {
        (0..9).map(move |at| Type::Matrix { scalar, columns: 2 + at / 3, rows: 2 + at % 3 })
    });
    lane_types(scalars).into_iter().chain(matrices).collect()
}

fn texture_types() -> Vec<Type> {
    use TextureClass::*;
    let colours = [Scalar::F32, Scalar::I32, Scalar::U32]
        .into_iter()
        .flat_map(|s| [Sampled(s), Multisampled(s)]);
    let storage = Access::ALL.iter().flat_map(|&access| {
        [StorageFormat::R32Uint, StorageFormat::R32Float].map(|f| Storage(f, access))
    });
    let classes = colours.chain(storage).chain([Depth, DepthMultisampled, External]);
    let all = classes.flat_map(|class| {
        Dimension::ALL.iter().map(move |&dimension| Texture { dimension, class })
    });
    all.filter(|texture| texture.exists()).map(Type::Texture).collect()
}

/// A fragment entry that calls each overload, with operands that are constants or variables.
fn caller(intrinsic: Intrinsic, overloads: &[Vec<Type>], constant: Option<f64>) -> Module {
    let mut b = Builder::new();
    b.begin_function("fs");
    for types in overloads {
        let result = call(&mut b, intrinsic, types, |b, ty, at| match (ty.scalar(), constant) {
            (None, _) => {
                let resource = b.add_resource("resource", ty, Space::Handle, (0, at as u32).into());
                b.global(resource)
            }
            (Some(scalar), Some(number)) => {
                let count = b.program().types.facts(ty).words as usize;
                let literal = b.literal(ty, Words::from_elem(scalar.word(number), count));
                // Through a part of a constant, because the builder refuses a literal that is NaN.
                let holder = b.array(ty, Some(Extent::Fixed(1)));
                let words = b.body()[literal].known.clone().unwrap();
                let holder = b.add_constant("HOLDER", holder, words);
                let holder = b.constant(holder);
                b.part(holder, 0)
            }
            _ => {
                let variable = b.var_zeroed("operand", ty);
                b.load(variable)
            }
        });
        if b.ty(result) != Type::Void {
            b.var("result", result);
        }
    }
    b.end_entry(Stage::Fragment, None, [Extent::Fixed(1); 3], false);
    b.finish().unwrap()
}

fn judge(module: &Module) {
    valid_wgsl(module);
    if module.diagnose(&GlslEs300::default()).is_empty() {
        valid_glsl(module);
    }
}

#[test]
fn every_overload_on_values_compiles() {
    let mut count = 0;
    for &intrinsic in
        Intrinsic::ALL.iter().filter(|intrinsic| intrinsic.row().stages.contains(&Stage::Fragment))
    {
        // Apart, because Tint here has no `f16`.
        for scalars in [&Scalar::ALL[..4], &[Scalar::F16]] {
            let overloads = overloads(intrinsic, &value_types(scalars));
            count += overloads.len();
            for constant in [None, Some(0.0), Some(-2.0), Some(200.0), Some(60_000.0)] {
                judge(&caller(intrinsic, &overloads, constant));
            }
        }
    }
    assert!(count > 900, "only {count} overloads were found");
}

#[test]
fn every_overload_on_textures_compiles() {
    for &intrinsic in Intrinsic::ALL.iter().filter(|intrinsic| intrinsic.is_texture()) {
        let each = texture_types()
            .into_iter()
            .map(|ty| overloads(intrinsic, &[ty]))
            .filter(|found| !found.is_empty());
        let judged = each.map(|overloads| judge(&caller(intrinsic, &overloads, None))).count();
        assert!(judged > 0, "{intrinsic} has no overload");
    }
}

/// The operand `at` of case `index`, from a buffer of floats. Its lanes differ from each other.
fn operand(b: &mut Builder, numbers: Handle<Global>, index: Id, ty: Type, at: usize) -> Id {
    if let Type::Matrix { columns, .. } = ty {
        let column = b.program().types.part(ty, 0);
        let columns: Vec<Id> = (0..columns)
            .map(|c| operand(b, numbers, index, column, at + usize::from(c) * 3))
            .collect();
        return b.construct(ty, &columns);
    }
    let (scalar, count) = ty.lanes().unwrap();
    let (numbers, position) = (b.global(numbers), b.binary_with(BinaryOp::Add, index, at as u32));
    let place = b.index(numbers, position);
    let value = b.load(place);
    let value = b.swizzle(value, &[0, 1, 2, 3][..count.into()]);
    if scalar.is_float() {
        return value;
    }
    let spread =
        b.binary_with(BinaryOp::Multiply, value, if scalar == Scalar::Bool { 2 } else { 40 });
    let whole = b.convert(spread, Scalar::I32);
    let signed =
        b.binary_with(BinaryOp::Subtract, whole, if scalar == Scalar::Bool { 0 } else { 4 });
    b.convert(signed, scalar)
}

/// Checks that all four drivers agree on each of `results`, over inputs between 0 and 1.
fn drivers_agree(
    what: &str,
    results: impl FnOnce(&mut Builder, &mut dyn FnMut(&mut Builder, Type, usize) -> Id) -> Vec<Id>,
) {
    const CASES: u32 = 8;
    let mut scalars = Vec::new();
    let declare = |b: &mut Builder| {
        let ty = b.array(Type::Vector(Scalar::F32, 4), None);
        b.add_resource("numbers", ty, Space::Storage, (0, 0).into())
    };
    let module = untyped_kernel(declare, |b, numbers, index| {
        let (case, which) = (
            b.binary_with(BinaryOp::Remainder, index, CASES),
            b.binary_with(BinaryOp::Divide, index, CASES),
        );
        let mut word = b.number(Type::U32, 0);
        for mut result in results(b, &mut |b, ty, at| operand(b, numbers, case, ty, at)) {
            while let Some(count) = b.program().types.part_count(b.ty(result)) {
                result = b.part(result, count - 1);
            }
            let bits = if b.ty(result) == Type::BOOL {
                b.convert(result, Scalar::U32)
            } else {
                b.bitcast(result, Type::U32)
            };
            let is_it = b.binary_with(BinaryOp::Equal, which, scalars.len() as u32);
            word = b.intrinsic(Intrinsic::Select, &[word, bits, is_it]);
            scalars.extend(b.ty(result).scalar());
        }
        word
    });
    let mut random = fastrand::Rng::with_seed(7);
    let numbers: Vec<f32> = (0..32 * 4).map(|_| 0.05 + 0.9 * random.f32()).collect();
    let runs = everywhere(
        &module,
        scalars.len() * CASES as usize,
        &Inputs::new().slice("numbers", &numbers),
    );
    for (driver, words) in &runs[1..] {
        for (at, (&found, &first)) in words.iter().zip(&runs[0].1).enumerate() {
            let scalar = scalars[at / CASES as usize];
            let (found, first) = (scalar.number(found), scalar.number(first));
            let slack = if scalar.is_float() { 2e-3 * first.abs().max(1.0) } else { 0.0 };
            assert!(
                (found - first).abs() <= slack,
                "{what}, result {at}: {found} on {driver}, {first} on {}\n{}",
                runs[0].0,
                both_texts(&module)
            );
        }
    }
}

#[test]
fn the_drivers_agree_on_every_pure_function() {
    use Intrinsic::*;
    for &intrinsic in Intrinsic::ALL {
        let (row, overloads) =
            (intrinsic.row(), overloads(intrinsic, &value_types(&Scalar::ALL[..4])));
        if overloads.is_empty()
            || row.effects != Effects::default()
            || row.capability == Some(Capability::Packed4x8Dot)
        {
            continue;
        }
        drivers_agree(intrinsic.name(), |b, operand| {
            let mut operand = |b: &mut Builder, ty, at| match (intrinsic, operand(b, ty, at), at) {
                // Keep to where WGSL says what the result is.
                (Acosh, x, _) | (Clamp, x, 2) if ty.is_float() => {
                    b.binary_with(BinaryOp::Add, x, 1)
                }
                (Unpack2x16Float, x, _) => b.binary_with(BinaryOp::And, x, 0x3fff_3fff),
                (Ldexp, x, 1) => b.binary_with(BinaryOp::Subtract, x, 30),
                (QuantizeToF16 | Pack2x16Float, x, _) => b.intrinsic(Round, &[x]),
                (_, x, _) => x,
            };
            overloads.iter().map(|types| call(b, intrinsic, types, &mut operand)).collect()
        });
    }
}

#[test]
fn the_drivers_agree_on_every_operator_and_conversion() {
    let types = value_types(&Scalar::ALL[..4]);
    let accepts = |operands: &[Type], apply: &dyn Fn(&mut Builder, &[Id]) -> Id| {
        let mut b = Builder::new();
        let args: Vec<Id> =
            operands.iter().map(|&ty| b.param("arg", ty, Kind::Value, None)).collect();
        let result = apply(&mut b, &args);
        b.ty(result) != Type::Invalid
    };
    let check = |what: &str,
                 candidates: Vec<Vec<Type>>,
                 apply: &dyn Fn(&mut Builder, &[Id]) -> Id| {
        drivers_agree(what, |b, operand| {
            let accepted = candidates.iter().filter(|operands| accepts(operands, apply));
            accepted
                .map(|operands| {
                    let args: Vec<Id> =
                        operands.iter().enumerate().map(|(at, &ty)| operand(b, ty, at)).collect();
                    apply(b, &args)
                })
                .collect()
        });
    };
    let singles = || types.iter().map(|&ty| vec![ty]).collect();
    for &op in BinaryOp::ALL {
        let pairs =
            types.iter().flat_map(|&left| types.iter().map(move |&right| vec![left, right]));
        check(op.name(), pairs.collect(), &|b, args| b.binary(op, args[0], args[1]));
    }
    for &op in UnaryOp::ALL {
        check(op.name(), singles(), &|b, args| b.unary(op, args[0]));
    }
    for &scalar in &Scalar::ALL[..4] {
        check(scalar.name(), singles(), &|b, args| b.convert(args[0], scalar));
    }
}
