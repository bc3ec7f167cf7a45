//! Structs, enums, tuples and halves.

use super::probe::PAIRS;
use crate::rig::*;
use typeshade::prelude::*;

#[shader]
#[derive(Clone, Copy, Debug, Default, PartialEq, GpuType)]
struct Metres(f32);

#[shader]
#[derive(Clone, Copy, Debug, Default, PartialEq, GpuType)]
struct Pair<T> {
    low: T,
    high: T,
}

#[derive(Clone, Copy, Debug, PartialEq, GpuType)]
struct Ring<const N: usize> {
    items: [i32; N],
    next: usize,
}

#[derive(Clone, Copy, GpuType)]
struct Nothing;

#[derive(Clone, Copy, Debug, PartialEq, GpuType)]
enum Side {
    Left = 2,
    Middle,
    Right = 7,
}

#[shader]
#[derive(Clone, Copy, Debug, PartialEq, GpuType)]
enum Shape {
    Point,
    Circle(f32),
    Rectangle { size: Vec2, side: Side },
}

#[shader]
#[derive(Clone, Copy, Debug, PartialEq, GpuType)]
enum Either<A, B> {
    First(A),
    Second(B),
}

#[shader]
impl Shape {
    fn area(&self) -> f32 {
        match self {
            Self::Point => 0.0,
            Self::Circle(radius) => 3.0 * radius * radius,
            Self::Rectangle { size, .. } => size.x * size.y,
        }
    }

    fn grow(&mut self) {
        match self {
            Shape::Point => *self = Shape::Circle(1.0),
            Shape::Circle(radius) => *radius += 1.0,
            Shape::Rectangle { size, side } => (*size, *side) = (*size * 2.0, Side::Middle),
        }
    }
}

#[shader]
impl<const N: usize> Ring<N> {
    fn new() -> Self {
        Self { items: [0; N], next: 0 }
    }

    fn push(&mut self, item: i32) {
        self.items[self.next] = item;
        self.next = (self.next + 1) % N;
    }
}

#[test]
fn structs() {
    agree!(
        PAIRS,
        |a: i32, b: i32| Metres(a as f32).0,
        {
            let p = Pair { high: a, low: b };
            (p.low, p.high)
        },
        {
            let mut p = Pair { low: Pair { low: a, high: 1 }, high: Pair::default() };
            p.high.low = b;
            (p.low.low, p.high.low, p.high.high)
        },
        {
            let p = Pair { low: a, ..Pair { low: 0, high: b } };
            p.low - p.high
        },
        {
            let mut n = a;
            let p = Pair {
                high: {
                    n += 1;
                    n
                },
                low: {
                    n *= 2;
                    n
                },
            };
            (p.low, p.high)
        },
        Pair { low: Metres(a as f32), high: Metres(1.0) }
            == Pair { low: Metres(b as f32), high: Metres(1.0) },
        {
            let mut ring = Ring::<3>::new();
            for x in [a, b, 3, 4] {
                ring.push(x);
            }
            (ring.items, ring.next)
        },
        {
            let (Nothing, x) = (Nothing, a);
            x
        },
    );
}

#[test]
fn enums() {
    let rectangle = |side| Shape::Rectangle { size: vec2(2.0, 3.0), side };
    let inputs = [
        (Shape::Point, Side::Left, Either::First(3)),
        (Shape::Circle(2.0), Side::Middle, Either::Second(Vec2::Y)),
        (rectangle(Side::Right), Side::Right, Either::First(0)),
        (rectangle(Side::Left), Side::Middle, Either::Second(Vec2::ZERO)),
    ];
    agree!(
        inputs,
        |shape: Shape, side: Side, either: Either<u32, Vec2>| shape.area(),
        {
            let mut grown = shape;
            grown.grow();
            (grown.area(), grown == shape)
        },
        (side as u32, side as i32 - Side::Middle as i32, side == Side::Right),
        match side {
            Side::Left => 1,
            Side::Middle => 2,
            Side::Right => 3,
        },
        {
            use Side::*;
            match side {
                Left | Right => 1,
                Middle => 2,
            }
        },
        match shape {
            Shape::Rectangle { side: Side::Right, size } => size.y,
            Shape::Circle(r) if r > 1.0 => r,
            _ => -1.0,
        },
        (
            matches!(shape, Shape::Point),
            shape == Shape::Circle(2.0),
            shape != Shape::Rectangle { size: vec2(2.0, 3.0), side }
        ),
        match either {
            Either::First(n) => n as f32,
            Either::Second(v) => v.y,
        },
        {
            let made = if side == Side::Left { Either::First(3) } else { Either::Second(Vec2::Y) };
            made == either
        },
    );
}

#[test]
fn operators_of_vectors_matrices_and_quaternions() {
    let inputs = [(vec3(1.5, -2.0, 0.25), 3.0), (vec3(-7.0, 0.5, 4.0), -1.25)];
    agree!(
        inputs,
        |v: Vec3, s: f32| (v + s, s - v, -v * v.zxy()),
        (v / s, s / v, v % (s + 0.1)),
        (v.as_ivec3() % 3, v.as_ivec3() << 2, !v.as_ivec3() ^ 5),
        (
            v.cmpgt(Vec3::ZERO) & v.cmplt(Vec3::ONE),
            !v.cmpgt(Vec3::ZERO) | BVec3::FALSE,
            v.cmpgt(Vec3::ZERO) ^ BVec3::TRUE
        ),
        (v[(s > 0.0) as usize], v != v.yxz()),
        {
            let m = Mat3::from_cols(v, v.yzx() * s, Vec3::ONE);
            (m * v, m * m - m, -m / s + s * m)
        },
        {
            let q = Quat::from_axis_angle(v.normalize(), s);
            (q * v, q * Quat::from_rotation_x(s), -q * s + q - q / s)
        },
        {
            let mut q = Quat::IDENTITY;
            q *= Quat::from_rotation_y(s);
            (q, q.w, q * Vec3A::from(v))
        },
        (Vec4::from((v, s)), Vec3::from([s, 1.0, 2.0]), <[f32; 3]>::from(v)),
        {
            let (x, y, z): (f32, f32, f32) = v.into();
            (x + y + z, f32::from(s > 0.0), Vec3::from(v.cmpgt(Vec3::ZERO)))
        },
    );
}

#[test]
fn halves() {
    #[shader]
    fn subject(x: f32) -> f32 {
        let half = f16::from_f32(x);
        let pair = HVec2::new(half, f16::ONE) * HVec2::splat(half) + HVec2::new(f16::ZERO, -half);
        let wide = HVec4::new(pair.x, pair.y, half, half.max(f16::ONE));
        (wide.x + wide.y + wide.w).to_f32() + f32::from(half < f16::ONE)
    }

    #[shader(compute, workgroup_size = 1)]
    fn main(
        #[builtin(global_invocation_id)] id: UVec3,
        #[storage(group = 0, binding = 0)] values: &mut [f32],
    ) {
        values[id.x as usize] = subject(values[id.x as usize]);
    }

    let (module, values) =
        (module! { targets: [Wgsl], entries: [main] }.unwrap(), [0.5, 3.0, -2.25]);
    assert!(module.required_features().contains(Capability::F16));
    valid_wgsl(&module);
    let inputs = crate::rig::Inputs::new().slice("values", &values);
    let buffers = on_wgpu().run_compute(&module, "main", uvec3(3, 1, 1), &inputs).unwrap();
    assert_eq!(typeshade::decode_slice::<f32>(&buffers["values"]).unwrap(), values.map(subject));
}
