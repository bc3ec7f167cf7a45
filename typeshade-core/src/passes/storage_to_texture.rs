//! Turns each read-only storage buffer into an integer texture with the same bytes.
//!
//! The texture is of unsigned integers whatever the buffer holds, because a driver may flush or
//! canonicalize bits that travel as floats.

use super::host_sizes::{self, HostSizes};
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

/// What is known of the textures that one pass draws and another reads.
#[derive(Clone, Copy)]
struct Drawn<'a> {
    /// How many texels a row has.
    row: u32,
    /// The length of each that holds a run-time array.
    sizes: Option<&'a HostSizes>,
}

/// Runs the pass, for textures of any width. Run [`host_sizes`] first.
pub fn run(b: &mut Builder) -> Vec<DataTexture> {
    replace_all(b, None)
}

/// Runs [`host_sizes`] and then the pass, for textures with four channels and so many texels in a
/// row. That lets one pass read what another drew, with no division.
///
/// Each fetch stays in its texture, which must have a texel even if its array is empty. The bound
/// comes from the uniform, as asking a texture for its size slows a kernel on NVIDIA's GL.
pub fn run_with_rows(b: &mut Builder, row: u32) -> Option<HostSizes> {
    let program = b.program();
    let mut unsized_buffers = buffers(program);
    unsized_buffers.retain(|&global| program.types.facts(program.globals[global].ty).runtime_sized);
    let sizes = host_sizes::run_with(b, unsized_buffers);
    replace_all(b, Some(Drawn { row, sizes: sizes.as_ref() }));
    sizes
}

/// The read-only storage buffers that the entries reach.
fn buffers(program: &Program) -> Vec<Handle<Global>> {
    if program.globals.items().iter().all(|global| global.space != Space::Storage) {
        return Vec::new();
    }
    let reached = Reach::of(program, &program.entries).globals.into_iter();
    reached.filter(|&global| program.globals[global].space == Space::Storage).collect()
}

fn replace_all(b: &mut Builder, drawn: Option<Drawn>) -> Vec<DataTexture> {
    let buffers = buffers(b.program());
    if buffers.is_empty() {
        return Vec::new();
    }
    let readers = b
        .program()
        .functions_where(|_, inst| matches!(inst.op, Op::Global(g) if buffers.contains(&g)));

    let textures: Vec<_> = buffers.into_iter().map(|global| replace(b, global, drawn)).collect();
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
    drawn: Option<Drawn>,
) -> (DataTexture, Handle<Function>) {
    let program = b.program_mut();
    let fewest = if drawn.is_some() { 4 } else { 1 };
    let held = program.globals[global].ty;
    let channels = (program.types.facts(held).align / 4).clamp(fewest, 4);
    let variable = &mut program.globals[global];
    let class = TextureClass::Sampled(Scalar::U32);
    variable.ty = Type::Texture(Texture { dimension: Dimension::D2, class });
    variable.space = Space::Handle;
    if drawn.is_some() {
        program.bounded_textures.push(global);
    }
    let name = format!("{}_texel", program.globals[global].identifier);

    b.begin_function(&name);
    let number = b.param("i", Type::U32, Kind::Value, None);
    let texture = b.global(global);
    let [y, x] = match drawn {
        Some(Drawn { row, sizes }) => {
            let length = sizes.and_then(|sizes| sizes.load(b, global));
            let last = last_texel(b, held, length);
            let number = b.intrinsic(Intrinsic::Min, &[number, last]);
            divided(b, number, row)
        }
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

/// The number of the last four-channel texel that holds a part of a `ty`, or 0 if none does.
/// `length` is that of the run-time array that it ends in.
fn last_texel(b: &mut Builder, mut ty: Type, length: Option<Id>) -> Id {
    const TEXEL_BYTES: u32 = 16;

    let types = &b.program().types;
    let Some(length) = length else {
        let last_byte = types.facts(ty).size - 1;
        return b.number(Type::U32, last_byte / TEXEL_BYTES);
    };
    let mut start = 0;
    while let Some(members) = types.part_count(ty) {
        start += types.offset(ty, members - 1);
        ty = types.part(ty, members - 1);
    }
    let stride = types.offset(ty, 1);
    // Counted in the largest unit that fits, most ends need no product.
    let unit = 1 << (start | stride | TEXEL_BYTES).trailing_zeros();
    let mut end = length;
    if stride > unit {
        end = b.binary_with(BinaryOp::Multiply, end, stride / unit);
    }
    let end = if start > 0 {
        b.binary_with(BinaryOp::Add, end, start / unit)
    } else {
        let one = b.number(Type::U32, 1);
        b.intrinsic(Intrinsic::Max, &[end, one])
    };
    let last = b.binary_with(BinaryOp::Subtract, end, 1);
    let [texel, _] = divided(b, last, TEXEL_BYTES / unit);
    texel
}
