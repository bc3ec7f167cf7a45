//! How much WebGL2 lets one variable or constant hold.

use crate::ir::{Type, Types};

/// Chromium's limit.
const SCALARS: u32 = 16_383;
/// WebKit's limit, on the size that it would have in a uniform block.
const PADDED_BYTES: u32 = 65_536;
/// What std140 pads each element of an array, each column and each struct to.
const ROW: u32 = 16;

/// Whether some browser refuses a variable of this type.
pub(super) fn is_large(types: &Types, ty: Type) -> bool {
    let scalars = types.facts(ty).words;
    // No scalar takes more than a row, so most types need no walk.
    scalars > SCALARS || (scalars * ROW > PADDED_BYTES && padded_bytes(types, ty) > PADDED_BYTES)
}

fn padded_bytes(types: &Types, ty: Type) -> u32 {
    match ty {
        Type::Struct(_) => {
            let place = |end: u32, member: Type| {
                let align = member.lanes().map_or(ROW, |_| types.facts(member).align);
                end.next_multiple_of(align) + padded_bytes(types, member)
            };
            types.parts(ty).fold(0, place).next_multiple_of(ROW)
        }
        Type::Array(_) | Type::Matrix { .. } => {
            let stride = padded_bytes(types, types.part(ty, 0)).next_multiple_of(ROW);
            types.part_count(ty).unwrap_or(1) * stride
        }
        _ => types.facts(ty).size,
    }
}
