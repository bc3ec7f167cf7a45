//! The functions that only shaders have. They mean what WGSL's of the same name do.
//!
//! Packing and [`precise()`] run on the CPU too. The others have no meaning in a single call there, and panic.

use crate::definition::Target;
use crate::library::PRECISE;
use crate::{AnyCall, Callee, Hole, Link, Mask};
use typeshade_core::data::{Describe, GpuType, Lanes, gpu_only};
use typeshade_core::glam::{IVec4, UVec4, Vec2, Vec4};
use typeshade_core::half::f16;
use typeshade_core::ir::Intrinsic;
use typeshade_core::ir::Uniformity;
use typeshade_core::typed::{Integer, Number};

/// Declares a function's companion, which is the type of the same name.
macro_rules! companion {
    ($name:ident($($argument:ident)*) $hole:expr) => {
        #[doc(hidden)]
        #[allow(non_camel_case_types)]
        pub enum $name {}

        impl $name {
            #[doc(hidden)]
            pub fn in_a_shader($($argument: impl Sized),*) -> AnyCall<Self> {
                $(let _ = $argument;)*
                crate::slot::any()
            }
        }

        impl Callee for $name {
            const LINK: Link = Link::Known($hole);
        }
    };
}

macro_rules! intrinsics {
    ($($(#[$doc:meta])* $intrinsic:ident $name:ident $([$($generics:tt)*])?
        ($($argument:ident: $type:ty),*) $(-> $result:ty)? $(= $body:expr)?;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $name $(<$($generics)*>)? ($($argument: $type),*) $(-> $result)? {
            intrinsics!(@body $name [$($argument)*] $($body)?)
        }

        companion!($name($($argument)*) Hole::intrinsic(Intrinsic::$intrinsic));
    )*};
    (@body $name:ident [$($argument:ident)*] $body:expr) => { $body };
    (@body $name:ident [$($argument:ident)*]) => {{
        $(let _ = $argument;)*
        gpu_only(stringify!($name))
    }};
}

/// Throws the fragment away.
///
/// # Panics
///
/// On the CPU, which has no fragment.
#[track_caller]
pub fn discard() -> ! {
    gpu_only("discard")
}

companion!(discard() Hole::new(Target::Discard, Mask::NONE));

/// Lets the function that calls this take derivatives, and sample by them, where control flow is not
/// uniform. What they give there differs between devices.
pub fn waive_derivative_uniformity() {}

companion!(waive_derivative_uniformity() Hole::new(Target::Waive(Uniformity::Derivative), Mask::NONE));

/// Lets the function that calls this make subgroup calls where control flow is not uniform. Which
/// invocations take part there differs between devices.
pub fn waive_subgroup_uniformity() {}

companion!(waive_subgroup_uniformity() Hole::new(Target::Waive(Uniformity::Subgroup), Mask::NONE));

/// Has each `+`, `-`, `*`, `/` and `mul_add` that leads to `value` rounded as it is written.
///
/// A GPU's compiler may otherwise reorder or fuse them. Code that subtracts a term which it has
/// added, as Kahan's sum does, is recognised and does not need this.
///
/// ```
/// # use typeshade_rust::intrinsics::precise;
/// // The large parts cancel first, so that the small ones are not lost beside them.
/// let offset = precise((6894563.5_f32 - 6894563.0) + (0.125 - 0.0625));
/// assert_eq!(offset, 0.5625);
/// ```
pub fn precise<T: Lanes<Scalar = f32>>(value: T) -> T {
    value
}

companion!(precise(value) Hole::new(Target::Library(PRECISE, f32::describe), Mask::NONE));

/// Packs the low bits of each lane, the first lane lowest.
fn pack<const N: usize>(lanes: [i32; N]) -> u32 {
    let bits = 32 / N;
    lanes
        .iter()
        .enumerate()
        .fold(0, |word, (at, &lane)| word | (lane as u32 & (!0 >> (32 - bits))) << (at * bits))
}

fn unsigned<const N: usize>(word: u32) -> [u32; N] {
    std::array::from_fn(|at| word << (32 - (at + 1) * 32 / N) >> (32 - 32 / N))
}

fn signed<const N: usize>(word: u32) -> [i32; N] {
    std::array::from_fn(|at| (word << (32 - (at + 1) * 32 / N)) as i32 >> (32 - 32 / N))
}

fn quantize<const N: usize>(lanes: [f32; N], lowest: f32, scale: f32) -> u32 {
    pack(lanes.map(|lane| (0.5 + scale * lane.clamp(lowest, 1.0)).floor() as i32))
}

intrinsics! {
    /// Four floats from 0 to 1 as bytes, the first lowest.
    Pack4x8Unorm pack4x8unorm(v: Vec4) -> u32 = quantize(v.into(), 0.0, 255.0);
    /// Four floats from -1 to 1 as signed bytes.
    Pack4x8Snorm pack4x8snorm(v: Vec4) -> u32 = quantize(v.into(), -1.0, 127.0);
    /// Two floats from 0 to 1 in 16 bits each.
    Pack2x16Unorm pack2x16unorm(v: Vec2) -> u32 = quantize(v.into(), 0.0, 65535.0);
    /// Two floats from -1 to 1 in 16 signed bits each.
    Pack2x16Snorm pack2x16snorm(v: Vec2) -> u32 = quantize(v.into(), -1.0, 32767.0);
    /// Two floats as halves. A GPU may round either way.
    Pack2x16Float pack2x16float(v: Vec2) -> u32 = pack(v.to_array().map(|lane| f16::from_f32(lane).to_bits().into()));
    /// The reverse of [`pack4x8unorm()`].
    Unpack4x8Unorm unpack4x8unorm(word: u32) -> Vec4 = unsigned(word).map(|lane| lane as f32 / 255.0).into();
    /// The reverse of [`pack4x8snorm()`].
    Unpack4x8Snorm unpack4x8snorm(word: u32) -> Vec4 = signed(word).map(|lane| (lane as f32 / 127.0).max(-1.0)).into();
    /// The reverse of [`pack2x16unorm()`].
    Unpack2x16Unorm unpack2x16unorm(word: u32) -> Vec2 = unsigned(word).map(|lane| lane as f32 / 65535.0).into();
    /// The reverse of [`pack2x16snorm()`].
    Unpack2x16Snorm unpack2x16snorm(word: u32) -> Vec2 = signed(word).map(|lane| (lane as f32 / 32767.0).max(-1.0)).into();
    /// The reverse of [`pack2x16float()`].
    Unpack2x16Float unpack2x16float(word: u32) -> Vec2 = unsigned(word).map(|lane| f16::from_bits(lane as u16).to_f32()).into();

    /// The low byte of each lane. Needs `packed4x8Dot`, as do the next seven.
    Pack4xI8 pack4x_i8(v: IVec4) -> u32 = pack(v.to_array());
    /// The low byte of each lane.
    Pack4xU8 pack4x_u8(v: UVec4) -> u32 = pack(v.as_ivec4().to_array());
    /// Each lane, clamped to a signed byte.
    Pack4xI8Clamp pack4x_i8_clamp(v: IVec4) -> u32 = pack(v.to_array().map(|lane| lane.clamp(-128, 127)));
    /// Each lane, clamped to a byte.
    Pack4xU8Clamp pack4x_u8_clamp(v: UVec4) -> u32 = pack(v.to_array().map(|lane| lane.min(255) as i32));
    /// Four signed bytes.
    Unpack4xI8 unpack4x_i8(word: u32) -> IVec4 = signed(word).into();
    /// Four bytes.
    Unpack4xU8 unpack4x_u8(word: u32) -> UVec4 = unsigned(word).into();
    /// The dot product of two words of signed bytes.
    Dot4I8Packed dot4_i8_packed(a: u32, b: u32) -> i32 = unpack4x_i8(a).dot(unpack4x_i8(b));
    /// The dot product of two words of bytes.
    Dot4U8Packed dot4_u8_packed(a: u32, b: u32) -> u32 = unpack4x_u8(a).dot(unpack4x_u8(b));

    /// How a value changes from this pixel to the next on the right. Fragment entries only.
    Dpdx dpdx[T: Lanes<Scalar = f32>](value: T) -> T;
    /// As [`dpdx()`], perhaps once for a block of four pixels.
    DpdxCoarse dpdx_coarse[T: Lanes<Scalar = f32>](value: T) -> T;
    /// As [`dpdx()`], for this row.
    DpdxFine dpdx_fine[T: Lanes<Scalar = f32>](value: T) -> T;
    /// How a value changes from this pixel to the next below. Fragment entries only.
    Dpdy dpdy[T: Lanes<Scalar = f32>](value: T) -> T;
    /// As [`dpdy()`], perhaps once for a block of four pixels.
    DpdyCoarse dpdy_coarse[T: Lanes<Scalar = f32>](value: T) -> T;
    /// As [`dpdy()`], for this column.
    DpdyFine dpdy_fine[T: Lanes<Scalar = f32>](value: T) -> T;
    /// `dpdx(value).abs() + dpdy(value).abs()`.
    Fwidth fwidth[T: Lanes<Scalar = f32>](value: T) -> T;
    /// As [`fwidth()`], from the coarse derivatives.
    FwidthCoarse fwidth_coarse[T: Lanes<Scalar = f32>](value: T) -> T;
    /// As [`fwidth()`], from the fine derivatives.
    FwidthFine fwidth_fine[T: Lanes<Scalar = f32>](value: T) -> T;

    /// Waits for the whole workgroup, and for its writes to workgroup memory.
    WorkgroupBarrier workgroup_barrier();
    /// Waits for the whole workgroup, and for its writes to storage buffers.
    StorageBarrier storage_barrier();
    /// Waits for the whole workgroup, and for its writes to storage textures.
    TextureBarrier texture_barrier();
    /// Waits for the whole workgroup, then reads a value that all of it may branch on.
    WorkgroupUniformLoad workgroup_uniform_load[T: GpuType](shared: &T) -> T;

    /// Whether this is the lowest active invocation of its subgroup.
    SubgroupElect subgroup_elect() -> bool;
    /// Whether it holds in every active invocation.
    SubgroupAll subgroup_all(condition: bool) -> bool;
    /// Whether it holds in any active invocation.
    SubgroupAny subgroup_any(condition: bool) -> bool;
    /// A bit for each invocation in which it holds.
    SubgroupBallot subgroup_ballot(condition: bool) -> UVec4;
    /// The sum over the subgroup.
    SubgroupAdd subgroup_add[T: Lanes<Scalar: Number>](value: T) -> T;
    /// The sum over the lower invocations.
    SubgroupExclusiveAdd subgroup_exclusive_add[T: Lanes<Scalar: Number>](value: T) -> T;
    /// The sum over this and the lower invocations.
    SubgroupInclusiveAdd subgroup_inclusive_add[T: Lanes<Scalar: Number>](value: T) -> T;
    /// The product over the subgroup.
    SubgroupMul subgroup_mul[T: Lanes<Scalar: Number>](value: T) -> T;
    /// The product over the lower invocations.
    SubgroupExclusiveMul subgroup_exclusive_mul[T: Lanes<Scalar: Number>](value: T) -> T;
    /// The product over this and the lower invocations.
    SubgroupInclusiveMul subgroup_inclusive_mul[T: Lanes<Scalar: Number>](value: T) -> T;
    /// The least in the subgroup.
    SubgroupMin subgroup_min[T: Lanes<Scalar: Number>](value: T) -> T;
    /// The greatest in the subgroup.
    SubgroupMax subgroup_max[T: Lanes<Scalar: Number>](value: T) -> T;
    /// `&` over the subgroup.
    SubgroupAnd subgroup_and[T: Lanes<Scalar: Integer>](value: T) -> T;
    /// `|` over the subgroup.
    SubgroupOr subgroup_or[T: Lanes<Scalar: Integer>](value: T) -> T;
    /// `^` over the subgroup.
    SubgroupXor subgroup_xor[T: Lanes<Scalar: Integer>](value: T) -> T;
    /// The value of the invocation with a constant id.
    SubgroupBroadcast subgroup_broadcast[T: Lanes<Scalar: Number>](value: T, id: u32) -> T;
    /// The value of the lowest active invocation.
    SubgroupBroadcastFirst subgroup_broadcast_first[T: Lanes<Scalar: Number>](value: T) -> T;
    /// The value of the invocation with this id.
    SubgroupShuffle subgroup_shuffle[T: Lanes<Scalar: Number>](value: T, id: u32) -> T;
    /// The value of the invocation `delta` below.
    SubgroupShuffleUp subgroup_shuffle_up[T: Lanes<Scalar: Number>](value: T, delta: u32) -> T;
    /// The value of the invocation `delta` above.
    SubgroupShuffleDown subgroup_shuffle_down[T: Lanes<Scalar: Number>](value: T, delta: u32) -> T;
    /// The value of the invocation whose id is this one's `^ mask`.
    SubgroupShuffleXor subgroup_shuffle_xor[T: Lanes<Scalar: Number>](value: T, mask: u32) -> T;
    /// The value of the invocation of this quad with a constant id.
    QuadBroadcast quad_broadcast[T: Lanes<Scalar: Number>](value: T, id: u32) -> T;
    /// The value of the invocation beside this one in its quad.
    QuadSwapX quad_swap_x[T: Lanes<Scalar: Number>](value: T) -> T;
    /// The value of the invocation above or below this one in its quad.
    QuadSwapY quad_swap_y[T: Lanes<Scalar: Number>](value: T) -> T;
    /// The value of the invocation across this one's quad.
    QuadSwapDiagonal quad_swap_diagonal[T: Lanes<Scalar: Number>](value: T) -> T;
}
