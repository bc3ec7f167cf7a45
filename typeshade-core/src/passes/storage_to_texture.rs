//! Turns each read-only storage buffer into an integer texture with the same bytes.
//!
//! The texture is of unsigned integers whatever the buffer holds, because a driver may flush or
//! canonicalize bits that travel as floats. Run [`host_sizes`](super::host_sizes) first.

use super::words::{Address, Rows, divided};
use crate::analysis::Reach;
use crate::build::Builder;
use crate::ir::*;

/// A buffer that became a 2D texture of any width, filled with its bytes row by row.
#[derive(Clone, Copy, Debug)]
pub struct DataTexture {
    /// The variable, which keeps its name and its slot.
    pub global: Handle<Global>,
    /// How many 32-bit channels a texel has: 1, 2 or 4. So every vector lies within one texel.
    pub channels: u32,
}

/// Runs the pass. With `row`, every texture has four channels and so many texels in a row, which
/// lets one pass read what another drew, with no division.
pub fn run(b: &mut Builder, row: Option<u32>) -> Vec<DataTexture> {
    let program = b.program();
    if program.globals.items().iter().all(|global| global.space != Space::Storage) {
        return Vec::new();
    }
    let mut buffers = Reach::of(program, &program.entries).globals;
    buffers.retain(|&global| program.globals[global].space == Space::Storage);
    let readers =
        program.functions_where(|_, inst| matches!(inst.op, Op::Global(g) if buffers.contains(&g)));

    let textures: Vec<_> = buffers.into_iter().map(|global| replace(b, global, row)).collect();
    for function in readers {
        b.rewrite(function, |b, _, inst| {
            let source = (inst.op == Op::Load).then(|| b.body().global(inst.args[0])).flatten();
            let Some(&(texture, fetch)) = textures.iter().find(|t| Some(t.0.global) == source)
            else {
                return b.push(inst);
            };
            let address = Address::of(b, inst.args[0]);
            let fetch = |b: &mut Builder, texel| b.call(fetch, &[texel]);
            Rows::new(texture.channels, fetch).read(b, inst.ty, &address)
        });
    }
    textures.into_iter().map(|(texture, _)| texture).collect()
}

/// Makes a buffer a texture, and adds the function that fetches a texel by its number.
fn replace(
    b: &mut Builder,
    global: Handle<Global>,
    row: Option<u32>,
) -> (DataTexture, Handle<Function>) {
    let program = b.program_mut();
    let fewest = if row.is_some() { 4 } else { 1 };
    let channels = (program.types.facts(program.globals[global].ty).align / 4).clamp(fewest, 4);
    let variable = &mut program.globals[global];
    let class = TextureClass::Sampled(Scalar::U32);
    variable.ty = Type::Texture(Texture { dimension: Dimension::D2, class });
    variable.space = Space::Handle;
    let name = format!("{}_texel", variable.identifier);

    b.begin_function(&name);
    let number = b.param("i", Type::U32, Kind::Value, None);
    let texture = b.global(global);
    let [y, x] = match row {
        Some(row) => divided(b, number, row),
        None => {
            let size = b.intrinsic(Intrinsic::TextureDimensions, &[texture]);
            let width = b.part(size, 0);
            let width = b.let_("width", width);
            [BinaryOp::Divide, BinaryOp::Remainder].map(|op| b.binary(op, number, width))
        }
    };
    let (xy, level) = (b.construct(Type::Vector(Scalar::U32, 2), &[x, y]), b.number(Type::I32, 0));
    let texel = b.intrinsic(Intrinsic::TextureLoad, &[texture, xy, level]);
    let words = b.swizzle(texel, &[0, 1, 2, 3][..channels as usize]);
    b.return_(Some(words));
    (DataTexture { global, channels }, b.end_function())
}
