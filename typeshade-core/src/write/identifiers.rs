//! What may be an identifier.

use crate::ir::{Intrinsic, StorageFormat};
use rustc_hash::FxHashMap;
use std::{borrow::Cow, sync::OnceLock};

/// The longest identifier kept, in bytes. WebGL2 takes 1,024, suffixes included.
const LONGEST: usize = 200;

/// A language's rules for identifiers.
pub struct Dialect {
    /// The words that no identifier may be, with white space between them.
    reserved: &'static [&'static str],
    /// Beginnings that no identifier may have, in any case.
    prefixes: &'static [&'static str],
    /// Whether it takes letters beyond ASCII, and two underscores in a row.
    pub(super) liberal: bool,
    index: OnceLock<FxHashMap<&'static str, Option<Intrinsic>>>,
}

impl Dialect {
    /// A language of ASCII identifiers with no `__`, no `reserved` word, and none of `prefixes`.
    pub const fn strict(
        reserved: &'static [&'static str],
        prefixes: &'static [&'static str],
    ) -> Self {
        Self { reserved, prefixes, liberal: false, index: OnceLock::new() }
    }

    /// `Some` if the language has a use for a word, with the built-in function if that is its use.
    pub(super) fn meaning(&self, word: &str) -> Option<Option<Intrinsic>> {
        let index = self.index.get_or_init(|| {
            let built_ins =
                Intrinsic::ALL.iter().map(|&intrinsic| (intrinsic.name(), Some(intrinsic)));
            let reserved = self.reserved.iter().flat_map(|words| words.split_whitespace());
            let formats = StorageFormat::ALL.iter().map(|format| format.name());
            built_ins.chain(reserved.chain(formats).map(|word| (word, None))).collect()
        });
        index.get(word).copied()
    }

    /// Whether the language has a use for a word.
    pub fn is_reserved(&self, word: &str) -> bool {
        self.meaning(word).is_some()
    }

    /// The nearest text that is shaped like an identifier. It may still be a reserved word.
    pub(super) fn legalize<'a>(&self, name: &'a str) -> Cow<'a, str> {
        let bytes = name.as_bytes();
        let is_joined =
            |pair: &[u8]| pair[1].is_ascii_alphanumeric() || (pair[1] == b'_' && pair[0] != b'_');
        let may_start = |prefix: &&str| {
            prefix.len() <= bytes.len() && prefix.as_bytes()[..2].eq_ignore_ascii_case(&bytes[..2])
        };
        // Nearly every name is plain.
        if bytes.first().is_some_and(u8::is_ascii_alphabetic)
            && bytes.len() <= LONGEST
            && bytes.windows(2).all(is_joined)
            && !self.prefixes.iter().any(may_start)
        {
            return name.into();
        }
        let name = name.strip_prefix("r#").unwrap_or(name);
        let keeps =
            |c: char| c.is_ascii_alphanumeric() || c == '_' || (self.liberal && is_letter(c));
        let is_clean = name.len() <= LONGEST && name.chars().all(keeps);
        let mut text = Cow::Borrowed(name);
        if !is_clean || (!self.liberal && name.contains("__")) {
            let short =
                &name[..name.char_indices().find(|c| c.0 > LONGEST).map_or(name.len(), |c| c.0)];
            let words = short.split(|c| c == '_' || !keeps(c)).filter(|word| !word.is_empty());
            text = words.collect::<Vec<_>>().join("_").into();
        }
        let starts = |prefix: &&str| {
            text.get(..prefix.len()).is_some_and(|s| s.eq_ignore_ascii_case(prefix))
        };
        if text.bytes().all(|byte| byte == b'_') {
            "unnamed".into()
        } else if text.starts_with(|c: char| c.is_ascii_digit()) || self.prefixes.iter().any(starts)
        {
            format!("x_{}", text.trim_start_matches('_')).into()
        } else {
            text
        }
    }
}

/// Letters that every version of Unicode lets an identifier start with, so that compilers agree.
fn is_letter(c: char) -> bool {
    matches!(c, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ɏ' | 'Α'..='Ρ' | 'Σ'..='Ω' | 'α'..='ω' | 'Ѐ'..='ҁ')
        || matches!(c, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='龥' | '가'..='힣')
}

/// WGSL's rules. They are the IR's too, so that reflection can say what a WebGPU host must ask for.
pub static WGSL: Dialect = Dialect {
    reserved: &[
        // Keywords.
        "alias break case const const_assert continue continuing default diagnostic discard else
         enable false fn for if let loop override requires return struct switch true var while",
        // Reserved words.
        "NULL Self abstract active alignas alignof as asm asm_fragment async attribute auto await
         become binding_array cast catch class co_await co_return co_yield coherent column_major
         common compile compile_fragment concept const_cast consteval constexpr constinit crate
         debugger decltype delete demote demote_to_helper do dynamic_cast enum explicit export extends
         extern external fallthrough filter final finally friend from fxgroup get goto groupshared
         highp impl implements import inline instanceof interface layout lowp macro macro_rules match
         mediump meta mod module move mut mutable namespace new nil noexcept noinline nointerpolation
         non_coherent noncoherent noperspective null nullptr of operator package packoffset partition
         pass patch pixelfragment precise precision premerge priv protected pub public readonly ref
         regardless register reinterpret_cast require resource restrict self set shared sizeof smooth
         snorm static static_assert static_cast std subroutine super target template this
         thread_local throw trait try type typedef typeid typename typeof union unless unorm unsafe
         unsized use using varying virtual volatile wgsl where with writeonly yield",
        // Predeclared names that a declaration would hide.
        "array atomic bitcast bool f16 f32 f64 i16 i32 i64 u16 u32 u64 frexp modf ptr sampler
         sampler_comparison function private workgroup uniform storage read write read_write
         vec2 vec3 vec4 vec2f vec3f vec4f vec2h vec3h vec4h vec2i vec3i vec4i vec2u vec3u vec4u
         mat2x2f mat2x3f mat2x4f mat3x2f mat3x3f mat3x4f mat4x2f mat4x3f mat4x4f
         mat2x2h mat2x3h mat2x4h mat3x2h mat3x3h mat3x4h mat4x2h mat4x3h mat4x4h
         texture_1d texture_2d texture_2d_array texture_3d texture_cube texture_cube_array
         texture_multisampled_2d texture_depth_multisampled_2d texture_external texture_depth_2d
         texture_depth_2d_array texture_depth_cube texture_depth_cube_array texture_storage_1d
         texture_storage_2d texture_storage_2d_array texture_storage_3d",
    ],
    prefixes: &["__"],
    liberal: true,
    index: OnceLock::new(),
};
