//! Rust's own types, and the helpers of the whole library.

use super::Elements;
use super::support::*;
use crate::{Described, Mask};
use std::any::type_name;
use std::marker::PhantomData;
use typeshade_core::ir::Types;
use typeshade_core::problem;

impl<T: Clone> Clones for T {}
impl<T: IntoIterator> Collections for T {}
impl Booleans for bool {}
impl<T> Options for Option<T> {}
impl<T, E> Results for Result<T, E> {}
impl<T> Slices for [T] {}
impl<T, const N: usize> Arrays for [T; N] {}
impl<I: Iterator> Iterators for I {}
impl<T> ExactChunks for std::slice::ChunksExact<'_, T> {}

impl<T> Elements for [T] {
    type Element = T;
}

/// What is multiplied lane by lane.
#[diagnostic::on_unimplemented(
    message = "a shader cannot take the `product` of `{Self}`",
    note = "use `fold`"
)]
pub trait Factor {}

#[diagnostic::do_not_recommend]
impl<T: super::floats::Numbers + Describe> Factor for T {}

macro_rules! factors {
    ($($integer:ident)*) => { $(#[diagnostic::do_not_recommend] impl Factor for $integer {})* };
}

factors!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

/// The sum or the product `S` of items of type `Item`.
pub struct Total<S, Item>(PhantomData<(S, Item)>);

impl<S: Describe, Item> Describe for Total<S, Item> {
    const NEEDS: Mask = S::NEEDS;
    const BITS: u8 = S::BITS;

    /// A type of the author's has the author's `Sum`. A bound that said so would be one more for
    /// each generic caller to have.
    fn describe(types: &mut Types) -> Described {
        let is_ours = |name: &str| {
            let name = name.trim_start_matches('&');
            name.split_once("::").is_none_or(|(library, _)| ["glam", "half"].contains(&library))
        };
        match [type_name::<S>(), type_name::<Item>()].into_iter().find(|name| !is_ours(name)) {
            Some(name) => {
                let problem = problem!(NotAShader, "a shader cannot add up or multiply `{name}`");
                Err(problem.help("use `fold`"))
            }
            None => S::describe(types),
        }
    }
}

library! {
    /// Called by their names alone, and only from the library.
    trait Helpers {
        // Constants, which tell what is known as the module is built.
        fn is_constant(value);
        fn is_float(value);
        fn is_double(value);
        fn at_least(value, bound);
        fn at_most(value, bound);

        fn to_bits(value);
        fn from_bits(bits);
        fn bytes_of(value);
        fn of_bytes(bytes);

        // These have the width of `Self`.
        fn bits(value);
        fn lowest(value);
        fn highest(value);
        fn wrapped(value);
        fn signed(value);
        fn unsigned(value);
        fn shift_count(count);

        fn scalars(value);
        fn part_of(value, position);
        fn like(example, first, second);
        fn each_of(array, change);
        fn tabulate(example, make);
        fn reversed(array);
        fn columns(matrix);
        fn across(value, combine);
        fn across_reversed(value, combine);
        fn unrolled_power(base, exponent);
        fn zeroed(value);
        fn at_most_of(value, bound);
        fn copy_of(value);
        fn reduce(items, combine);
        fn outcome(old, exchanged);

        // WGSL stops at the last float that the integer can hold, and Rust at the last integer.
        fn to_u32(value) {
            if !is_float(value) || at_most(value, 4294967040.0) { value as u32 } else { saturate_to_u32(value) }
        }
        fn to_i32(value) {
            if !is_float(value) || at_most(value, 2147483520.0) { value as i32 } else { saturate_to_i32(value) }
        }
        fn saturate_to_u32(value) {
            let is_past = value > 4294967040.0;
            Select(value as u32, 0xffff_ffff, is_past)
        }
        fn saturate_to_i32(value) {
            let is_past = value > 2147483520.0;
            Select(value as i32, 0x7fff_ffff, is_past)
        }

        fn to_u64(value) {
            if at_most(value, 4294967040.0) { to_u32(value) as usize } else { saturate_to_u64(value) }
        }
        fn saturate_to_u64(value) {
            let high = Trunc(value * 2.3283064e-10);
            let low = to_u32(value - high * 4294967296.0);
            from_halves(Select(low, 0xffff_ffff, high >= 4294967296.0), to_u32(high))
        }
        fn from_halves(low, high) { (high as usize) << 32 | low as usize }

        fn nearly_one(like) { if is_double(like) { 0.9999999999999996 } else { 0.99999976 } }

        // `axes` has two bits for each of the twelve orders of `EulerRot`, the first lowest.
        fn euler_turn(order, axes, angle) { turn_about(axes >> (order % 12 * 2) & 3, angle) }
        fn turn_about(axis, angle) {
            if axis == 0 { Quat::from_rotation_x(angle) } else if axis == 1 { Quat::from_rotation_y(angle) } else { Quat::from_rotation_z(angle) }
        }
        fn euler_product(order, a, b, c) {
            if order < 12 { Quat::mul_quat(Quat::mul_quat(a, b), c) } else { Quat::mul_quat(Quat::mul_quat(c, b), a) }
        }

        fn signed_power(base, exponent) {
            let whole = whole_power(base, Abs(exponent) as u32, 1.0);
            Select(whole, 1.0 / whole, exponent < 0)
        }
        fn whole_power(base, exponent, one) {
            let (mut product, mut square, mut rest) = (one, base, exponent);
            while rest > 0 {
                product = Select(product, product * square, rest & 1 == 1);
                square *= square;
                rest >>= 1;
            }
            product
        }
    }

    /// Whatever has `Clone`.
    #[of_a_trait]
    trait Clones {
        fn clone(&self);
    }

    /// Whatever has `IntoIterator`.
    #[of_a_trait]
    trait Collections {
        fn into_iter(self);
    }

    /// `bool`.
    trait Booleans {
        fn then_some(self, value);
        fn then(self, make) { if self { Some(make()) } }
    }

    /// `Option`.
    trait Options {
        fn is_some(&self) { self.is_some }
        fn is_none(&self) { !self.is_some }
        fn is_some_and(self, test) { self.is_some && test(self.value) }
        fn is_none_or(self, test) { !self.is_some || test(self.value) }
        fn unwrap(self) { self.value }
        fn unwrap_unchecked(self) { self.value }
        fn unwrap_or(self, fallback) { Select(fallback, self.value, self.is_some) }
        fn unwrap_or_else(self, make) { if self.is_some { self.value } else { make() } }
        fn map(self, change) { if self.is_some { Some(change(self.value)) } }
        fn map_or(self, fallback, change) { if self.is_some { change(self.value) } else { fallback } }
        fn map_or_else(self, make, change) { if self.is_some { change(self.value) } else { make() } }
        fn and_then(self, next) { if self.is_some { next(self.value) } }
        fn filter(self, test) { if self.is_some && test(self.value) { self } }
        fn or(self, other) { Select(other, self, self.is_some) }
        fn or_else(self, make) { if self.is_some { self } else { make() } }
        fn zip(self, other) { (self.is_some & other.is_some).then_some((self.value, other.value)) }
        fn take(&mut self) {
            let old = *self;
            *self = zeroed(old);
            old
        }
        fn replace(&mut self, value) {
            let old = *self;
            *self = Some(value);
            old
        }
        fn copied(self) { self }
        fn as_ref(&self) { self }
    }

    /// `Result`.
    trait Results {
        fn is_ok(&self) { self.variant == 0 }
        fn is_err(&self) { self.variant == 1 }
        fn unwrap(self) { self.Ok_0 }
        fn ok(self) { (self.variant == 0).then_some(self.Ok_0) }
        fn err(self) { (self.variant == 1).then_some(self.Err_0) }
        fn unwrap_or(self, fallback) { Select(fallback, self.Ok_0, self.variant == 0) }
    }

    /// Slices, and arrays through them.
    trait Slices {
        fn len(&self);
        fn is_empty(&self) { self.len() == 0 }
        fn iter(&self);
        fn iter_mut(&mut self);
        fn get(&self, index) { (index < self.len()).then_some(self[Min(index as u32, self.len() as u32 - 1)]) }
        fn get_unchecked(&self, index) { &self[index] }
        fn get_unchecked_mut(&mut self, index) { &mut self[index] }
        fn split_at(&self, middle) { (&self[..middle], &self[middle..]) }
        fn split_at_mut(&mut self, middle) { (&mut self[..middle], &mut self[middle..]) }
        fn chunks(&self, size);
        fn chunks_mut(&mut self, size);
        fn chunks_exact(&self, size);
        fn chunks_exact_mut(&mut self, size);
        fn as_chunks<const N: usize>(&self) -> (&[[Of::Element; N]], &[Of::Element]) as [u32; N] where Of: Elements;
        fn windows(&self, size);
        fn first(&self) { self.get(0usize) }
        fn last(&self) { self.get(self.len() - 1) }
        fn swap(&mut self, a, b) { (self[a], self[b]) = (self[b], self[a]) }
        fn reverse(&mut self) { for i in 0usize..self.len() / 2 { self.swap(i, self.len() - 1 - i) } }
        fn copy_from_slice(&mut self, source) { for i in 0usize..self.len() { self[i] = source[i] } }
        fn fill(&mut self, value) { for element in self.iter_mut() { *element = copy_of(value) } }
    }

    /// Arrays.
    trait Arrays {
        fn map(self, change);
        fn as_slice(&self) { self }
        fn as_mut_slice(&mut self) { self }
    }

    /// Iterators.
    #[of_a_trait]
    trait Iterators {
        fn rev(self);
        fn step_by(self, step);
        fn enumerate(self);
        fn zip(self, other);
        fn skip(self, count);
        fn take(self, count);
        fn map(self, change);
        fn copied(self);
        fn cloned(self);
        fn filter(self, test);
        fn take_while(self, test);
        fn by_ref(&mut self);
        fn len(&self);
        fn next(&mut self);
        fn count(self);
        fn reduce(self, combine);
        fn find(&mut self, test);
        fn position(&mut self, test);
        fn sum<S>(self) -> S as Total<S, Of::Item> where Of: Iterator;
        fn product<S: Factor>(self) -> S as Total<S, Of::Item> where Of: Iterator;
        fn fold(self, first, combine);
        fn any(&mut self, test);
        fn all(&mut self, test);
        fn for_each(self, visit);
    }

    /// `ChunksExact`.
    trait ExactChunks {
        fn remainder(&self);
    }
}
