//! Rust values as constants of a builder's body.
//!
//! The builder has no arithmetic on `f64`, but Rust gives that type to a literal that nothing else
//! constrains. So a float by itself, or an array of them, is an `f32` here.

use crate::build::Builder;
use crate::data::GpuType;
use crate::ir::{Extent, Type, Words};

/// Whether the type with this name is an `f64`, or an array of them.
pub fn is_bare_f64(type_name: &str) -> bool {
    type_name.trim_start_matches('[').split(';').next() == Some("f64")
}

/// The type and the words of a value.
pub(super) fn of<T: GpuType>(b: &mut Builder, value: &T) -> (Type, Words) {
    let ty = b.type_of::<T>();
    let words = value.to_words();
    if !is_bare_f64(std::any::type_name::<T>()) {
        return (ty, words);
    }
    let narrow = |halves: &[u32]| (f64::read_words(&mut words_of(halves)) as f32).to_bits();
    (narrowed(b, ty), words.chunks(2).map(narrow).collect())
}

fn words_of(words: &[u32]) -> impl FnMut() -> u32 {
    let mut words = words.iter().copied();
    move || words.next().unwrap_or(0)
}

fn narrowed(b: &mut Builder, ty: Type) -> Type {
    let Type::Array(_) = ty else { return Type::F32 };
    let types = &b.program().types;
    let length = types.part_count(ty).map(Extent::Fixed);
    let element = narrowed(b, types.part(ty, 0));
    b.array(element, length)
}
