//! Between the scalars of a Rust value and the packed attributes of a vertex.

use typeshade_core::Error;
use typeshade_core::half::f16;
use typeshade_core::ir::{Component, Scalar, VertexAttribute};

/// The first bit and the number of bits of one lane.
fn place(component: Component, lane: u32) -> (u32, u32) {
    match component {
        Component::Unorm10_10_10_2 => (lane * 10, if lane == 3 { 2 } else { 10 }),
        _ => (lane * component.size() * 8, component.size() * 8),
    }
}

/// The greatest unsigned number of so many bits.
fn most(bits: u32) -> u32 {
    u32::MAX >> (32 - bits)
}

fn sign_extended(word: u32, bits: u32) -> i32 {
    (word << (32 - bits)) as i32 >> (32 - bits)
}

/// Writes an attribute into its vertex. Fails for an integer that its format cannot hold.
pub(super) fn pack(
    attribute: &VertexAttribute,
    scalars: &[u32],
    vertex: &mut [u8],
) -> Result<(), Error> {
    use Component::*;
    let VertexAttribute { path, format, .. } = attribute;
    let lanes = &scalars[attribute.first_scalar as usize..][..attribute.lanes.into()];
    let mut packed = 0_u128;
    for (lane, &word) in (0..).zip(lanes) {
        let (first, bits) = place(format.component, lane);
        let float = f32::from_bits(word);
        let stored = match format.component {
            Uint8 | Uint16 => {
                ensure!(word <= most(bits), BadResource, "`{path}` is {word}, and has {bits} bits");
                word
            }
            Sint8 | Sint16 => {
                let number = word as i32;
                let fits = sign_extended(word, bits) == number;
                ensure!(fits, BadResource, "`{path}` is {number}, and has {bits} bits");
                word
            }
            Unorm8 | Unorm16 | Unorm10_10_10_2 => {
                (float.clamp(0.0, 1.0) * most(bits) as f32).round() as u32
            }
            Snorm8 | Snorm16 => {
                (float.clamp(-1.0, 1.0) * most(bits - 1) as f32).round() as i32 as u32
            }
            Float16 => f16::from_f32(float).to_bits().into(),
            Uint32 | Sint32 | Float32 => word,
        };
        packed |= u128::from(stored & most(bits)) << first;
    }
    let size = format.size() as usize;
    vertex[attribute.offset as usize..][..size].copy_from_slice(&packed.to_le_bytes()[..size]);
    Ok(())
}

/// Reads an attribute from its vertex, as a shader does.
pub(super) fn unpack(attribute: &VertexAttribute, vertex: &[u8], scalars: &mut [u32]) {
    use Component::*;
    let component = attribute.format.component;
    let size = attribute.format.size() as usize;
    let mut bytes = [0; 16];
    bytes[..size].copy_from_slice(&vertex[attribute.offset as usize..][..size]);
    let lanes = &mut scalars[attribute.first_scalar as usize..][..attribute.lanes.into()];
    for (lane, word) in (0..).zip(lanes) {
        let (first, bits) = place(component, lane);
        let stored = (u128::from_le_bytes(bytes) >> first) as u32 & most(bits);
        let signed = sign_extended(stored, bits);
        *word = match component {
            Uint8 | Uint16 | Uint32 | Sint32 | Float32 => stored,
            Sint8 | Sint16 => signed as u32,
            Unorm8 | Unorm16 | Unorm10_10_10_2 => (stored as f32 / most(bits) as f32).to_bits(),
            Snorm8 | Snorm16 => {
                Scalar::F32.word((f64::from(signed) / f64::from(most(bits - 1))).max(-1.0))
            }
            Float16 => f16::from_bits(stored as u16).to_f32().to_bits(),
        };
    }
}
