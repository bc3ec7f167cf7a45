//! IEEE 754's binary64, made of integers.
//!
//! These are `#[shader]` functions, so the lowering calls them as it calls any other, and the CPU
//! can run them too. That folds constants, and lets the tests hold them to the CPU's own `f64`.

mod arithmetic;
mod bits;
mod conversions;
mod exponentials;
mod real;
mod series;
#[cfg(test)]
mod tests;
mod trigonometry;
mod words;

use crate::slot::Signature;
use crate::{Call, Callee, Hole};
use typeshade_core::Diagnostic;
use typeshade_core::data::{ConstantValue, GpuType};
use typeshade_core::ir::{Type, Types, Words};

/// Gives the words of some arguments, one after another.
type Arguments<'a> = &'a mut dyn FnMut() -> u32;

type Fold = fn(Arguments, &mut Types) -> Result<(Type, Words), Diagnostic>;

/// One operation on `f64`s.
#[derive(Clone, Copy)]
pub(crate) struct Routine {
    pub hole: Hole,
    /// Runs it on the CPU.
    pub fold: Fold,
}

fn hole_of<A, R, C: Callee>(_companion: impl Signature<A, Call<R, C>>) -> Hole {
    Hole::call::<C>()
}

macro_rules! routines {
    ($($module:ident: $($name:ident $parameters:tt)*;)*) => {
        /// The routine with this name. One that is named as a method of `f64` is that method.
        pub(crate) fn routine(name: &str) -> Option<Routine> {
            Some(match name {
                $($(stringify!($name) => routines!(@one $module $name $parameters),)*)*
                _ => return None,
            })
        }
    };
    (@one $module:ident $name:ident ($($parameter:ident)*)) => {
        Routine {
            hole: hole_of($module::$name::in_a_shader),
            fold: |mut next, types| {
                $(let $parameter = GpuType::read_words(&mut next);)*
                $module::$name($($parameter),*).constant(types)
            },
        }
    };
}

routines! {
    arithmetic: add(a b) subtract(a b) multiply(a b) divide(a b) remainder(a b) mul_add(a b c)
        sqrt(x) hypot(x y);
    bits: negate(x) abs(x) signum(x) copysign(x y) sign_bit(x) float_is_nan(x) is_infinite(x)
        finite_lanes(x) normal_lanes(x) is_subnormal(x) nan_where(x condition) equal(a b) less(a b)
        less_or_equal(a b) min(a b) max(a b) clamp(x low high) total_order_key(x) next_up(x)
        trunc(x) floor(x) ceil(x) round(x) round_ties_even(x);
    conversions: from_f32(x) from_u32(x) from_i32(x) from_u64(x) from_i64(x)
        into_f32(x) into_u32(x) into_i32(x) into_u64(x) into_i64(x);
    exponentials: exp(x) exp2(x) exp_m1(x) ln(x) ln_1p(x) log2(x) log10(x) powf(x y) cbrt(x)
        sinh(x) cosh(x) tanh(x) asinh(x) acosh(x) atanh(x);
    trigonometry: sin(x) cos(x) tan(x) asin(x) acos(x) atan(x) atan2(y x);
}

/// Whether a function of this Rust module is one of these, or is called by them.
pub(crate) fn owns(module: &str) -> bool {
    module.starts_with(module_path!())
}
