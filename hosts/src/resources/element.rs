//! What a host knows of a Rust type, worked out once.

use super::vertex_formats::{pack, unpack};
use crate::device::Upload;
use rustc_hash::FxHashMap;
use std::any::{TypeId, type_name};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use typeshade_core::data::{Codec, GpuType, Packing, TypeOf};
use typeshade_core::ir::{Types, VertexLayout};
use typeshade_core::reflect::Layout;
use typeshade_core::{Diagnostic, Error, problem};

/// A type, and how a buffer holds values of it. There is one of each, so its address tells it apart.
pub(crate) struct ElementType {
    pub name: &'static str,
    pub codec: Codec,
    pub layout: Arc<Layout>,
    /// Where its attributes lie, unless it is too large for a vertex.
    pub vertex: Result<VertexLayout, Diagnostic>,
    /// Whether that is not as a storage buffer has them, so that only a vertex stage can read it.
    pub is_packed: bool,
    pub stride: usize,
    /// For the elements of a buffer of 8- or 16-bit integers. The layout is then that of all of them.
    pub narrow: Option<Packing>,
}

/// Where values are held.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Value,
    Buffer,
    Vertices,
}

thread_local! {
    static KNOWN: RefCell<FxHashMap<(TypeId, Holder), Rc<ElementType>>> = RefCell::default();
}

struct RustType {
    id: TypeId,
    name: &'static str,
    size: usize,
    bits: u8,
    describe: TypeOf,
}

impl RustType {
    fn of<T: GpuType>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            name: type_name::<T>(),
            size: size_of::<T>(),
            bits: T::BITS,
            describe: T::describe,
        }
    }
}

impl ElementType {
    /// As a storage or uniform buffer holds one.
    pub fn of<T: GpuType>() -> Result<Rc<Self>, Error> {
        Self::known(&RustType::of::<T>(), Holder::Value)
    }

    /// As a storage buffer holds many.
    pub fn of_elements<T: GpuType>() -> Result<Rc<Self>, Error> {
        Self::known(&RustType::of::<T>(), if T::BITS == 0 { Holder::Value } else { Holder::Buffer })
    }

    /// With each field in its declared format, and no padding.
    pub fn packed<T: GpuType>() -> Result<Rc<Self>, Error> {
        Self::known(&RustType::of::<T>(), Holder::Vertices)
    }

    fn known(rust: &RustType, holder: Holder) -> Result<Rc<Self>, Error> {
        if let Some(known) = KNOWN.with_borrow(|known| known.get(&(rust.id, holder)).cloned()) {
            return Ok(known);
        }
        let mut types = Types::default();
        let ty = (rust.describe)(&mut types)?;
        let stored = VertexLayout::stored(&types, ty);
        let packs = holder == Holder::Vertices;
        let narrow = Packing::of_element(ty, rust.bits).filter(|_| holder == Holder::Buffer);
        let packed = packs.then(|| VertexLayout::packed(&types, ty)).transpose()?;
        let packed = packed.filter(|packed| stored.as_ref().ok() != Some(packed));
        let new = if let Some(packing) = narrow {
            let all = packing.ty(&mut types)?;
            let problem =
                problem!(BadResource, "a vertex takes at least a word, and `{}` less", rust.name);
            Rc::new(Self {
                name: rust.name,
                stride: packing.stride(),
                codec: Codec::new(&types, ty, rust.size),
                is_packed: false,
                vertex: Err(problem.help("make the buffer with `vertices`")),
                layout: Layout::of_described(types, all),
                narrow,
            })
        } else if holder != Holder::Value && packed.is_none() {
            Self::known(rust, Holder::Value)?
        } else {
            let codec = Codec::new(&types, ty, rust.size);
            Rc::new(Self {
                name: rust.name,
                stride: packed.as_ref().map_or(codec.stride(), |packed| packed.stride as usize),
                codec,
                is_packed: packs,
                vertex: packed.map_or(stored, Ok),
                layout: Layout::of_described(types, ty),
                narrow,
            })
        };
        KNOWN.with_borrow_mut(|known| known.insert((rust.id, holder), new.clone()));
        Ok(new)
    }

    fn packing(&self) -> Option<&VertexLayout> {
        self.vertex.as_ref().ok().filter(|_| self.is_packed)
    }

    /// The bytes of a buffer with so many.
    pub fn size(&self, count: usize) -> u64 {
        self.narrow.map_or(count as u64 * self.stride as u64, |packing| packing.size(count) as u64)
    }

    /// Hands over the bytes of some values.
    pub fn upload<T: GpuType + Sync, R>(
        &self,
        values: &[T],
        take: impl FnOnce(&Upload) -> Result<R, Error>,
    ) -> Result<R, Error> {
        if let Some(packing) = self.narrow {
            return take(&Upload::of_bytes(&packing.encode(values)[..values.len() * self.stride]));
        }
        let Some(packing) = self.packing() else {
            let codec = &self.codec;
            let fill = &|first, batch: &mut [u8]| codec.encode(&values[first..], batch);
            return take(&Upload::of_elements(values.len(), self.stride, fill));
        };
        let mut bytes = vec![0; values.len() * self.stride];
        let mut scalars = Vec::new();
        for (value, vertex) in values.iter().zip(bytes.chunks_exact_mut(self.stride.max(1))) {
            scalars.clear();
            value.write_words(&mut |word| scalars.push(word));
            packing
                .attributes
                .iter()
                .try_for_each(|attribute| pack(attribute, &scalars, vertex))?;
        }
        take(&Upload::of_bytes(&bytes))
    }

    /// The first values in some bytes.
    pub fn decode<T: GpuType + Send>(&self, bytes: &[u8], count: usize) -> Vec<T> {
        if let Some(packing) = self.narrow {
            return packing.decode(bytes, count);
        }
        let Some(packing) = self.packing() else {
            return decode_stored(&self.codec, bytes, count);
        };
        let mut scalars = vec![0; self.codec.stride()];
        let decode = |index| {
            let vertex = &bytes[index * self.stride..];
            packing.attributes.iter().for_each(|attribute| unpack(attribute, vertex, &mut scalars));
            let mut words = scalars.iter();
            T::read_words(&mut || words.next().copied().unwrap_or(0))
        };
        (0..count).map(decode).collect()
    }
}

/// Most of the time goes to touching fresh pages, which threads do side by side.
#[cfg(feature = "runner")]
fn decode_stored<T: GpuType + Send>(codec: &Codec, bytes: &[u8], count: usize) -> Vec<T> {
    use rayon::prelude::*;
    /// The fewest bytes that are worth another thread's while.
    const SHARE: usize = 1 << 19;
    let indices = (0..count).into_par_iter().with_min_len(SHARE / codec.stride());
    let mut values = Vec::new();
    indices.map(|index| codec.decode(bytes, index)).collect_into_vec(&mut values);
    values
}

#[cfg(not(feature = "runner"))]
fn decode_stored<T: GpuType>(codec: &Codec, bytes: &[u8], count: usize) -> Vec<T> {
    (0..count).map(|index| codec.decode(bytes, index)).collect()
}
