//! One layout for each type: the same host bytes read the same, as a uniform or in storage, on
//! every driver.

use crate::rig::*;
use typeshade::build::Builder;
use typeshade::builder::*;
use typeshade::data::Matrix;
use typeshade::ir::{self, Extent, Id, Member, Scalar, Space, Type, Types, Words};
use typeshade::prelude::*;
use typeshade::reflect::{Layout, Resource};

/// The ways to get at a scalar, which lower differently.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    ConstantPath,
    RunTimeIndices,
    WholeValue,
}

/// Appends the bits of each scalar in a place or value.
fn scalars(b: &mut Builder, base: Id, zero: Option<Id>, found: &mut Vec<Id>) {
    let ty = b.ty(base);
    let Some(count) = b.program().types.part_count(ty) else {
        let value = if b.body()[base].kind == ir::Kind::Value { base } else { b.load(base) };
        let value =
            if ty == Type::Scalar(Scalar::F16) { b.convert(value, Scalar::F32) } else { value };
        return found.push(if ty == Type::BOOL {
            b.convert(value, Scalar::U32)
        } else {
            b.bitcast(value, Type::U32)
        });
    };
    for at in 0..count {
        let part = match zero.filter(|_| !matches!(ty, Type::Struct(_))) {
            Some(zero) => {
                let index = b.binary_with(ir::BinaryOp::Add, zero, at);
                b.index(base, index)
            }
            None => b.part(base, at),
        };
        scalars(b, part, zero, found);
    }
}

/// A kernel that yields every scalar of the uniform `single`, and of element 1 of the storage buffer
/// `many`, in each way.
fn reader(describe: impl FnOnce(&mut Builder) -> Type) -> Module {
    let declare = |b: &mut Builder| {
        let ty = describe(b);
        let slice = b.array(ty, None);
        [
            b.add_resource("single", ty, Space::Uniform, (0, 0).into()),
            b.add_resource("many", slice, Space::Storage, (0, 1).into()),
        ]
    };
    untyped_kernel(declare, |b, [single, many], index| {
        let (zero, mut found) = (b.binary_with(ir::BinaryOp::ShiftRight, index, 24), Vec::new());
        let (many, one) = (b.global(many), b.binary_with(ir::BinaryOp::Add, zero, 1));
        for place in [b.global(single), b.index(many, one)] {
            for way in [Way::ConstantPath, Way::RunTimeIndices, Way::WholeValue] {
                let base = if way == Way::WholeValue { b.load(place) } else { place };
                scalars(b, base, Some(zero).filter(|_| way == Way::RunTimeIndices), &mut found);
            }
        }
        let all = b.array(Type::U32, Some(Extent::Fixed(found.len() as u32)));
        let all = b.construct(all, &found);
        b.index(all, index)
    })
}

#[track_caller]
fn reads_back<T: GpuType + Clone>(value: T) -> Module {
    let module = reader(Builder::type_of::<T>);
    let inputs = Inputs::new()
        .value("single", &value)
        .slice("many", &[T::read_words(&mut || 0), value.clone()]);
    assert_everywhere(&module, &inputs, &value.to_words().repeat(6));
    module
}

fn uniform(module: &Module) -> (u32, Layout) {
    match &module.reflect().binding("single").unwrap().resource {
        Resource::Uniform { min_size, layout } => (*min_size, (**layout).clone()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_uniform_mat2_has_the_same_bytes_on_both_targets() {
    let matrix = Mat2::from_cols_array(&[1.0, 2.0, 3.0, 4.0]);
    assert_eq!(
        typeshade::encode(&matrix).unwrap(),
        typeshade::encode(&vec4(1.0, 2.0, 3.0, 4.0)).unwrap()
    );
    reads_back(matrix);
    reads_back([Matrix([vec2(1.0, 2.0), vec2(3.0, 4.0), vec2(5.0, 6.0)]); 2]);
}

#[derive(Clone, Copy, GpuType)]
struct Small {
    weight: f32,
}

#[derive(Clone, Copy, GpuType)]
struct Mixed {
    direction: Vec3,
    power: f32,
    id: i32,
    small: Small,
    on: bool,
    basis: Mat3,
    mask: BVec2,
}

#[test]
fn members_pack_as_wgsl_packs_them() {
    let basis = Mat3::from_cols_array(&std::array::from_fn(|at| at as f32 + 0.5));
    let (direction, small) = (vec3(1.0, 2.0, 3.0), Small { weight: 9.0 });
    let module = reads_back(Mixed {
        direction,
        power: 4.0,
        id: -5,
        small,
        on: true,
        basis,
        mask: bvec2(false, true),
    });
    let (size, layout) = uniform(&module);
    let offsets = ["direction", "power", "id", "small", "on", "basis", "mask"]
        .map(|name| layout.member(name).unwrap().offset);
    assert_eq!((offsets, size), ([0, 12, 16, 20, 24, 32, 80], 96));
}

#[test]
fn a_uniform_array_of_floats_needs_no_padding() {
    let module = reads_back::<[f32; 8]>(std::array::from_fn(|at| at as f32));
    assert_eq!(uniform(&module).0, 32);
    reads_back::<[u32; 21]>(std::array::from_fn(|at| at as u32));
}

#[test]
fn a_uniform_of_one_float_is_padded_to_16_bytes() {
    let module = reads_back(2.5_f32);
    assert_eq!(uniform(&module).0, 16);
    assert!(module.glsl().unwrap().bindings.blocks.iter().all(|block| block.size == 16));
    assert_eq!(typeshade::encode(&2.5_f32).unwrap().len(), 16);
}

#[derive(Clone, Copy, GpuType)]
struct Counts {
    scale: f32,
    small: [u32; 3],
    negative: IVec2,
    inner: [Small; 3],
}

/// As floats these would be subnormals and NaNs, which a driver may change.
#[test]
fn integers_never_travel_as_float_bits() {
    reads_back(Counts {
        scale: 1.0,
        small: [1, 2, 0x7f80_0001],
        negative: ivec2(-1, -2),
        inner: [Small { weight: 3.0 }; 3],
    });
}

#[derive(Clone, Copy, GpuType)]
struct Spaced {
    #[layout(size = 52)]
    first: f32,
    #[layout(align = 32)]
    second: Vec2,
    third: u32,
}

#[test]
fn explicit_sizes_and_alignments_hold() {
    let (size, layout) =
        uniform(&reads_back([Spaced { first: 1.0, second: vec2(2.0, 3.0), third: 4 }; 2]));
    assert_eq!((size, layout.align), (192, 32));
    assert_eq!(
        uniform(&reads_back(Spaced { first: 1.0, second: vec2(2.0, 3.0), third: 4 }))
            .1
            .member("third")
            .unwrap()
            .offset,
        72
    );
}

#[derive(GpuType)]
#[allow(dead_code, reason = "it is only described")]
struct Track {
    origin: Vec4,
    points: [Vec2],
}

#[test]
fn a_slice_knows_its_length_and_may_end_a_struct() {
    let mut m = kernel_builder();
    let (track, flags) =
        (m.storage::<Track>("track", (0, 0)), m.storage::<[bool]>("flags", (0, 1)));
    let last =
        m.function("last", ["points"], |points: Ref<[Vec2]>| points.at(points.len() - 1).get().y());
    let module = kernel(m, |index| {
        let y = last.call(field!(track.points)) + field!(track.origin).at(3);
        Expr::array([
            field!(track.points).len(),
            y.cast::<u32>(),
            flags.len(),
            flags.at(2).get().cast::<u32>(),
        ])
        .at(index)
    });
    let floats: Vec<f32> = (0..10_u8).map(f32::from).collect();
    assert_everywhere(
        &module,
        &Inputs::new().slice("track", &floats).slice("flags", &[false, false, true]),
        &[3, 12, 3, 1],
    );
}

#[test]
fn a_written_buffer_holds_bools_as_words() {
    let mut m = ModuleBuilder::new();
    let items = m.storage_mut::<[Mixed]>("items", (0, 0));
    m.compute("toggle", 1, || {
        let item = var("item", items.at(0));
        field!(item.on).update(|on| !on);
        field!(item.mask).at(1).set(field!(item.on));
        items.at(1).set(item);
    });
    let module = m.finish().unwrap();
    valid_wgsl(&module);
    let inputs = Inputs::new().slice("items", &[Mixed::read_words(&mut || 0); 2]);
    let items: Vec<Mixed> = typeshade::decode_slice(
        &on_wgpu().run_compute(&module, "toggle", UVec3::ONE, &inputs).unwrap()["items"],
    )
    .unwrap();
    assert_eq!(
        items.iter().map(|item| (item.on, item.mask)).collect::<Vec<_>>(),
        [(false, BVec2::FALSE), (true, bvec2(false, true))]
    );
}

fn random_type(
    b: &mut Builder,
    random: &mut fastrand::Rng,
    scalars: &[Scalar],
    depth: u32,
) -> Type {
    let scalar = *random.choice(scalars).unwrap();
    match random.u32(if depth == 0 {
        0..4
    } else if depth == 3 {
        4..9
    } else {
        0..9
    }) {
        0 | 1 => Type::Scalar(scalar),
        3 if scalar.is_float() => {
            Type::Matrix { scalar, columns: random.u8(2..=3), rows: random.u8(2..=4) }
        }
        2 | 3 => Type::Vector(scalar, random.u8(2..=4)),
        4 | 5 => {
            let element = random_type(b, random, scalars, depth - 1);
            b.array(element, Some(Extent::Fixed(random.u32(1..=3))))
        }
        _ => {
            let members = (0..random.u32(1..=4)).map(|at| {
                let ty = random_type(b, random, scalars, depth - 1);
                let ir::Facts { size, align, .. } = b.program().types.facts(ty);
                let (size, align) =
                    (Some(size + random.u32(1..10) * 4), Some(align << random.u32(0..3)));
                let (size, align) =
                    (size.filter(|_| random.u8(..8) == 0), align.filter(|_| random.u8(..8) == 0));
                Member { size, align, ..Member::new(&format!("m{at}"), ty) }
            });
            let members = members.collect();
            b.structure("S", members)
        }
    }
}

/// A reader of a random type, with inputs in which each scalar differs, and the words it must give.
fn random_case(seed: u64, scalars: &[Scalar]) -> (Module, Inputs, Vec<u32>) {
    let (mut random, mut types, mut ty) =
        (fastrand::Rng::with_seed(seed), Types::default(), Type::Void);
    let module = reader(|b| {
        while !(1..40).contains(&b.program().types.facts(ty).words) {
            ty = random_type(b, &mut random, scalars, 3);
        }
        types = b.program().types.clone();
        ty
    });
    let facts = types.facts(ty);
    let (mut bytes, mut words) =
        (vec![0xcd; facts.size.next_multiple_of(facts.align) as usize], Words::new());
    types.each_scalar(ty, 0, &mut |scalar, offset| {
        let number = if scalar == Scalar::Bool { random.u32(..2) } else { words.len() as u32 + 1 };
        words.push(scalar.word(number.into()));
        let half = u32::from(f16::from_f32(number as f32).to_bits());
        let encoded = if scalar == Scalar::F16 { half } else { scalar.word(number.into()) };
        bytes[offset as usize..][..scalar.size() as usize]
            .copy_from_slice(&encoded.to_le_bytes()[..scalar.size() as usize]);
    });
    let many = [vec![0xcd; bytes.len()], bytes.clone()].concat();
    (module, Inputs::new().bytes("single", bytes).bytes("many", many), words.repeat(6))
}

#[test]
fn random_types_read_back_everywhere() {
    for seed in seeds(24) {
        let (module, inputs, words) =
            random_case(seed, &[Scalar::F32, Scalar::F32, Scalar::I32, Scalar::U32, Scalar::Bool]);
        assert_everywhere(&module, &inputs, &words);
    }
}

#[test]
fn random_types_with_halves_read_back_on_wgpu() {
    for seed in seeds(24) {
        let (module, inputs, words) =
            random_case(seed, &[Scalar::F16, Scalar::F16, Scalar::F32, Scalar::U32]);
        let found = on_wgpu().run_kernel(&module, "kernel", words.len() as u32, &inputs);
        assert_eq!(found, Ok(words), "{}", module.wgsl().unwrap());
    }
}

#[test]
fn the_default_of_an_override_reads_a_bool_of_a_type_that_a_buffer_has() {
    let mut m = kernel_builder();
    let flags = m.constant("FLAGS", [false, true]);
    let on = m.derived_override("on", || flags.at(1));
    check_in(m, &[([true, false], true)], |given: Expr<[bool; 2]>| given.at(0) & on);
}

#[test]
fn a_buffer_that_nothing_uses_changes_no_type() {
    #[derive(Clone, Copy, GpuType)]
    struct Facing {
        #[builtin(front_facing)]
        front: bool,
    }
    let mut m = ModuleBuilder::new();
    _ = m.uniform::<Facing>("unused", (0, 0));
    full_screen(&mut m);
    m.fragment("fs", || {
        let facing = inputs::<Facing>("facing");
        field!(facing.front).cast::<f32>()
    });
    valid(&m.finish().unwrap());
}

/// Checks that the first word of a uniform reads on every driver, with a `[u32; 4]` last in it.
fn assert_repacks(members: impl FnOnce(&mut Builder) -> Vec<Member>) {
    let declare = |b: &mut Builder| {
        let mut members = members(b);
        members.push(Member::new("list", b.type_of::<[u32; 4]>()));
        let ty = b.structure("Outer", members);
        b.add_resource("outer", ty, Space::Uniform, (0, 0).into())
    };
    let module = untyped_kernel(declare, |b, outer, _| {
        let mut place = b.global(outer);
        while b.ty(place) != Type::U32 {
            place = b.part(place, 0);
        }
        b.load(place)
    });
    assert_everywhere(&module, &Inputs::new().slice("outer", &[7_u32; 2048]), &[7]);
}

#[test]
fn the_members_of_a_repacked_uniform_never_clash() {
    assert_repacks(|b| {
        let inner = b.structure("Inner", vec![Member::new("b", Type::U32)]);
        let members = [("a_b_2", Type::U32), ("a_b", Type::U32), ("a", inner), ("c", Type::U32)];
        members.map(|(name, ty)| Member::new(name, ty)).into()
    });
}

#[test]
fn a_repacked_uniform_may_have_more_members_than_one_struct() {
    assert_repacks(|b| {
        let words = (0..600).map(|at| Member::new(&format!("m{at}"), Type::U32));
        let inner = b.structure("Inner", words.collect());
        vec![Member::new("a", inner), Member::new("b", inner)]
    });
}

#[test]
fn a_constant_index_may_lie_far_past_the_end_of_a_buffer() {
    #[derive(Clone, Copy, GpuType)]
    struct Triple {
        rest: [u32; 2],
        last: u32,
    }
    let mut m = kernel_builder();
    let triples = m.storage::<[Triple]>("triples", (0, 0));
    valid(&kernel(m, |_| {
        let triple = triples.at(u32::MAX / 12);
        field!(triple.last).get()
    }));
}
