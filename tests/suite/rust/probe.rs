//! Runs one piece of Rust on the CPU and on every driver, and compares each scalar that it shows.

use crate::rig::*;
use std::fmt::Debug;
use typeshade::glam::{Affine2, Affine3A, Mat3A};
use typeshade::prelude::*;

/// How far a float may be off, as a part of itself or of 1: sixteen units in the last place.
const TOLERANCE: f32 = 16.0 * f32::EPSILON;

/// Checks that each expression has the same value everywhere, for each of the inputs.
macro_rules! agree {
    ($inputs:expr, |$($name:ident: $type:ty),*| $($check:expr),+ $(,)?) => {{
        use $crate::rust::probe::{Case, Observe, Probe};
        struct This;

        #[shader]
        impl Case for This {
            type Input = ($($type,)*);

            #[allow(unused_variables)]
            fn run(($($name,)*): Self::Input, probe: &mut Probe) {
                $(
                    $check.observe(probe);
                    probe.checks += 1;
                )*
            }
        }
        $crate::rust::probe::compare::<This>(&$inputs, &[$(stringify!($check)),*]);
    }};
}

/// Sees every scalar go by, and keeps one, since a portable kernel writes one word.
#[derive(Clone, Copy, Default, GpuType)]
pub struct Probe {
    wanted: u32,
    seen: u32,
    /// How many expressions have gone by.
    pub checks: usize,
    word: u32,
    is_float: bool,
    check: usize,
    /// What [`Within`] allows the word, or zero.
    tolerance: f32,
}

#[shader]
impl Probe {
    fn see(&mut self, word: u32, is_float: bool) {
        if self.seen == self.wanted {
            (self.word, self.is_float, self.check) = (word, is_float, self.checks);
        }
        self.seen += 1;
    }
}

#[shader]
pub trait Observe {
    fn observe(self, probe: &mut Probe);
}

macro_rules! observe {
    ($([$($generics:tt)*] $($type:ty),* => |$it:pat_param, $probe:ident| $body:expr;)*) => {
        $(observe!(@each [$($generics)*] [$($type),*] $it, $probe, $body);)*
    };
    (@each $generics:tt [$($type:ty),*] $it:pat_param, $probe:ident, $body:expr) => {
        $(observe!(@one $generics $type, $it, $probe, $body);)*
    };
    (@one [$($generics:tt)*] $type:ty, $it:pat_param, $probe:ident, $body:expr) => {
        #[shader]
        impl<$($generics)*> Observe for $type {
            fn observe(self, $probe: &mut Probe) {
                let $it = self;
                $body
            }
        }
    };
}

observe! {
    [] f32 => |it, probe| probe.see(it.to_bits(), true);
    [] u32 => |it, probe| probe.see(it, false);
    [] bool, i8, u8, i16, u16, i32, usize => |it, probe| probe.see(it as u32, false);
    [] i64, u64 => |it, probe| (it as u32, (it >> 32) as u32).observe(probe);
    [] Vec2, Vec3, Vec3A, Vec4, Quat, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4 => |it, probe| it.to_array().observe(probe);
    [] BVec2, BVec3, BVec3A, BVec4, BVec4A => |it, probe| it.bitmask().observe(probe);
    [] Mat2, Mat3, Mat3A, Mat4, Affine2, Affine3A => |it, probe| it.to_cols_array().observe(probe);
    [T: Observe, const N: usize] [T; N] => |it, probe| for each in it { each.observe(probe) };
    [A: Observe, B: Observe] (A, B) => |(a, b), probe| { a.observe(probe); b.observe(probe) };
    [A: Observe, B: Observe, C: Observe] (A, B, C) => |(a, b, c), probe| (a, (b, c)).observe(probe);
    [T: Observe] Option<T> => |it, probe| match it { Some(value) => (true, value).observe(probe), None => false.observe(probe) };
}

/// A value whose floats may be further off than [`TOLERANCE`]. Say why beside each use.
#[derive(Clone, Copy, GpuType)]
pub struct Within<T>(pub f32, pub T);

#[shader]
impl<T: Observe> Observe for Within<T> {
    fn observe(self, probe: &mut Probe) {
        let first = probe.seen;
        self.1.observe(probe);
        if (first..probe.seen).contains(&probe.wanted) {
            probe.tolerance = self.0;
        }
    }
}

fn is_near(right: f32, found: f32, tolerance: f32) -> bool {
    if right.is_finite() {
        (right - found).abs() <= tolerance.max(TOLERANCE) * right.abs().max(1.0)
    } else {
        right == found || (right.is_nan() && found.is_nan())
    }
}

#[shader]
pub trait Case {
    type Input: GpuType + Copy + Debug;

    fn run(input: Self::Input, probe: &mut Probe);
}

#[shader]
fn probed<C: Case>(input: C::Input, wanted: u32) -> Probe {
    let mut probe = Probe { wanted, ..Probe::default() };
    C::run(input, &mut probe);
    probe
}

#[shader(compute, workgroup_size = 16, portable)]
fn each_word<C: Case>(
    #[builtin(global_invocation_id)] id: UVec3,
    #[uniform(group = 0, binding = 0)] dispatch: &UVec4,
    #[uniform(group = 0, binding = 1)] words: u32,
    #[storage(group = 0, binding = 2)] inputs: &[C::Input],
    #[storage(group = 0, binding = 3)] out: &mut [u32],
) {
    if id.x < dispatch.x {
        out[id.x as usize] = probed::<C>(inputs[(id.x / words) as usize], id.x % words).word;
    }
}

pub fn compare<C: Case>(inputs: &[C::Input], checks: &[&str]) {
    let module = module! { entries: [each_word::<C>] }.unwrap_or_else(|error| panic!("{error}"));
    let words = inputs.iter().map(|&input| probed::<C>(input, 0).seen).max().unwrap();
    let each =
        inputs.iter().flat_map(|&input| (0..words).map(move |at| (input, probed::<C>(input, at))));
    let expected: Vec<_> = each.collect();

    let (given, mut faults) =
        (Inputs::new().value("words", &words).slice("inputs", inputs), Vec::new());
    for (driver, found) in everywhere(&module, expected.len(), &given) {
        for ((input, Probe { word, is_float, check, tolerance, .. }), found) in
            expected.iter().zip(found)
        {
            let (right, wrong) = match (is_float, f32::from_bits(*word), f32::from_bits(found)) {
                (true, right, found) if is_near(right, found, *tolerance) => continue,
                (true, right, found) => (right.to_string(), found.to_string()),
                _ if found == *word => continue,
                _ => (format!("{word:#x}"), format!("{found:#x}")),
            };
            faults
                .push((checks[*check], format!("{wrong}, not {right}, for {input:?} on {driver}")));
        }
    }
    faults.sort_by_key(|fault| fault.0);
    faults.dedup_by_key(|fault| fault.0);
    let faults: Vec<_> =
        faults.iter().map(|(check, what)| format!("`{check}` gives {what}")).collect();
    assert!(faults.is_empty(), "{}\n{}", faults.join("\n"), both_texts(&module));
}

/// Pairs of small integers of either sign, with zero and equal ones among them.
pub const PAIRS: [(i32, i32); 9] =
    [(0, 0), (1, 2), (2, 1), (3, 3), (-4, 5), (5, -2), (7, 4), (-1, -6), (12, 9)];
