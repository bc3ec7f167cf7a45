//! Layers, levels, areas and mips.

use crate::check::{Outcome, all, same, within};
use crate::sheet::*;
use crate::texels::{Layout, Texel, from_srgb, to_srgb};
use fastrand::Rng;
use typeshade::host::TextureFormat::*;
use typeshade::host::*;
use typeshade::prelude::*;

/// One of each shape with layers, whose level 1 is as large as a sheet.
fn layered(format: TextureFormat) -> [TextureDescriptor; 3] {
    let size = UVec2::splat(2 * SIDE);
    let shapes = [
        TextureDescriptor::array(size, 3, format),
        TextureDescriptor::cube(size.x, format),
        TextureDescriptor::d3(size.extend(6), format),
    ];
    shapes.map(|shape| shape.levels(2))
}

pub fn random_texels(layout: Layout, size: UVec3) -> Vec<Texel> {
    let mut rng = Rng::with_seed(size.element_sum().into());
    Vec::from_iter((0..size.element_product()).map(|_| layout.random(&mut rng)))
}

/// Each position in a box, in the order of its texels.
pub fn positions(size: UVec3) -> impl Iterator<Item = UVec3> {
    let position = move |at| uvec3(at % size.x, at / size.x % size.y, at / size.x / size.y);
    (0..size.element_product()).map(position)
}

/// `Rg8Snorm` cannot be drawn to, so it is read through a shader.
pub async fn parts_of_layers_and_levels_are_written_and_read(gpu: &Gpu) -> Outcome {
    let written = async |descriptor: TextureDescriptor| {
        let layout = Layout::of(descriptor.format);
        let texture = gpu.texture(descriptor)?;
        let size = descriptor.level_size(1);
        let mut texels = random_texels(layout, size);
        texture.level(1).write(&layout.encode(&texels))?;
        let part = random_texels(layout, uvec3(3, 2, 1));
        let area = texture.level(1).layer(2).area([4, 5], [3, 2]);
        area.write(&layout.encode(&part))?;
        for (at, &texel) in positions(uvec3(3, 2, 1)).zip(&part) {
            texels[((2 * size.y + 5 + at.y) * size.x + 4 + at.x) as usize] = texel;
        }
        let is_in_column = |(at, _): &(UVec3, &Texel)| at.x == 5;
        let column = positions(size).zip(&texels).filter(is_in_column).map(|(_, &texel)| texel);
        let through = texture.level(1).area([5, 0], [1, SIDE]);
        all([
            within("level 0", expect_pixels(&texture.layer(2), 0.0, |_, _| Vec4::ZERO).await),
            within("level 1", expect_texels(&texture.level(1), 0.0, &texels).await),
            within("an area", expect_texels(&area, 0.0, &part).await),
            within("a column", expect_texels(&through, 0.0, &Vec::from_iter(column)).await),
        ])
    };
    let mut outcomes = Vec::new();
    for descriptor in [R8Unorm, Rg8Snorm, Rgba16Float].into_iter().flat_map(layered) {
        outcomes.push(within((descriptor.dimension, descriptor.format), written(descriptor).await));
    }
    all(outcomes)
}

pub async fn a_layer_of_a_level_is_a_target(gpu: &Gpu) -> Outcome {
    let state = State::new(RGBA8).depth(Depth32Float, CompareFunction::Less, true);
    let pipeline = patches(gpu, &state).await?;
    let [array, cube, volume] = layered(RGBA8);
    let [depth_array, depth_cube, _] = layered(Depth32Float);
    let drawn = async |colors, depths| {
        let [colors, depths] = [gpu.texture(colors)?.level(1), gpu.texture(depths)?.level(1)];
        let patch = Patch::new([1, 2], [3, 1], RED);
        let attachments = [colors.layer(2).clear(BLUE), depths.layer(1).clear(1.0)];
        gpu.pass(attachments)?.draw(&pipeline, 0..6, bind! { patch })?;
        let patched = |inside, outside| {
            move |x, y| if (1..4).contains(&x) && y == 2 { inside } else { outside }
        };
        all([
            expect_pixels(&colors.layer(2), 0.0, patched(RED, BLUE)).await,
            expect_pixels(&colors.layer(1), 0.0, |_, _| Vec4::ZERO).await,
            expect_pixels(&colors.level(0).layer(2), 0.0, |_, _| Vec4::ZERO).await,
            within(
                "depth",
                expect_pixels(&depths.layer(1), 0.0, patched(Vec4::X * 0.5, Vec4::X)).await,
            ),
            within("other depth", expect_pixels(&depths.layer(2), 0.0, |_, _| Vec4::ZERO).await),
        ])
    };
    all([
        within("an array", drawn(array, depth_array).await),
        within("a cube", drawn(cube, depth_cube).await),
        within("a volume", drawn(volume, depth_array).await),
    ])
}

pub async fn copies_go_between_shapes_levels_and_layers(gpu: &Gpu) -> Outcome {
    let layout = Layout::of(RGBA8);
    let [array, cube, volume] = layered(RGBA8).map(|descriptor| gpu.texture(descriptor));
    let [array, cube, volume] = [array?, cube?, volume?];
    let texels = random_texels(layout, uvec3(SIDE, SIDE, 3));
    array.level(1).write(&layout.encode(&texels))?;
    array.level(1).copy_to(&volume.level(1))?;
    volume.level(1).layer(2).copy_to(&cube.layer(4).area([3, 5], [SIDE; 2]))?;
    cube.layer(4).area([3, 5], [SIDE; 2]).copy_to(&cube.level(1).layer(4))?;
    cube.level(1).layer(4).copy_to(&cube.level(1).layer(0))?;
    array.level(1).layer(0).copy_to(&array.level(1).layer(1))?;
    volume.level(1).layer(1).copy_to(&volume.layer(5).area([0, 0], [SIDE; 2]))?;
    let [first, second, third] = [0, 1, 2].map(|layer| &texels[64 * layer..][..64]);
    all([
        within("the volume", expect_texels(&volume.level(1), 0.0, &texels).await),
        within("the cube", expect_texels(&cube.level(1).layer(0), 0.0, third).await),
        within("the array", expect_texels(&array.level(1).layer(1), 0.0, first).await),
        within(
            "a slice",
            expect_texels(&volume.layer(5).area([0, 0], [SIDE; 2]), 0.0, second).await,
        ),
    ])
}

/// Each texel of a smaller box, as the mean of what it covers in a larger one.
fn shrunk(texels: &[Texel], from: UVec3, to: UVec3) -> Vec<Texel> {
    let step = from.as_vec3() / to.as_vec3();
    let mean = |at: UVec3| {
        let [start, end] = [at, at + 1].map(|corner| corner.as_vec3() * step);
        let mut sum = [0.0; 4];
        for (source, texel) in positions(from).map(UVec3::as_vec3).zip(texels) {
            let shared = (end.min(source + 1.0) - start.max(source)).max(Vec3::ZERO);
            let weight = f64::from((shared / step).element_product());
            sum.iter_mut().zip(texel).for_each(|(sum, channel)| *sum += weight * channel);
        }
        sum
    };
    positions(to).map(mean).collect()
}

/// Each level is compared with the mean of the one before as that was read, so errors do not add up.
pub async fn mips_are_means(gpu: &Gpu) -> Outcome {
    let means = async |descriptor: TextureDescriptor| {
        let layout = Layout::of(descriptor.format);
        let texture =
            gpu.texture_with(descriptor, &layout.encode(&random_texels(layout, descriptor.size)))?;
        texture.generate_mips()?;
        let convert = |mut texels: Vec<Texel>, curve: fn(f64) -> f64| {
            if layout.format.has_srgb_suffix() {
                let colors = texels.iter_mut().flat_map(|texel| &mut texel[..3]);
                colors.for_each(|channel| *channel = curve(*channel));
            }
            texels
        };
        for level in 1..descriptor.levels {
            let before = convert(layout.decode(&texture.level(level - 1).read().await?), from_srgb);
            let wanted =
                shrunk(&before, descriptor.level_size(level - 1), descriptor.level_size(level));
            let tolerance = if layout.format == R32Float { 0.05 } else { ONE_STEP };
            within(
                level,
                expect_texels(&texture.level(level), tolerance, &convert(wanted, to_srgb)).await,
            )?;
        }
        Ok(())
    };
    let descriptors = [
        TextureDescriptor::d2([8, 4], R8Unorm),
        TextureDescriptor::d2([13, 7], Rgba8Unorm),
        TextureDescriptor::d2([11, 6], Rgba8UnormSrgb),
        TextureDescriptor::d2([1, 9], R32Float),
        TextureDescriptor::array([5, 6], 3, Rg8Unorm),
        TextureDescriptor::cube(6, Rgba8Unorm),
        TextureDescriptor::d3([4, 3, 7], Rgba8Unorm),
    ];
    let mut outcomes = Vec::new();
    for descriptor in descriptors {
        outcomes.push(within(descriptor, means(descriptor.mipmapped()).await));
    }
    all(outcomes)
}

pub async fn mips_of_one_layer_leave_the_others(gpu: &Gpu) -> Outcome {
    let descriptor = TextureDescriptor::array([2, 2], 2, R8Unorm).mipmapped();
    let texture = gpu.texture_with(descriptor, &[9_u8, 9, 9, 9, 0, 40, 80, 120])?;
    texture.layer(1).generate_mips()?;
    same("level 1", texture.level(1).read().await?, [0, 60])
}

#[shader(fragment)]
fn halve_fs(#[builtin(position)] pixel: Vec4, #[texture] source: &Texture2d) -> Vec4 {
    source.load(pixel.xy().as_uvec2() * 2, 0).with_w(source.levels() as f32 / 255.0)
}

pub async fn one_level_is_bound_while_another_is_drawn_to(gpu: &Gpu) -> Outcome {
    let pipeline = pipeline!(gpu, cover, halve_fs, State::new(RGBA8)).await?;
    let texels = Vec::from_iter((0..16).map(|at: u8| [at, 0, 0, 0]));
    let texture = gpu.texture_with(TextureDescriptor::d2([4, 4], RGBA8).mipmapped(), &texels)?;
    texture.area([0, 0], [1, 1]).write(&[[99_u8; 4]])?;
    for level in 1..3 {
        let source = texture.level(level - 1);
        gpu.pass([texture.level(level).load()])?.draw(&pipeline, 0..3, bind! { source })?;
    }
    let corner = gpu.texture(TextureDescriptor::d2([1, 1], RGBA8))?;
    gpu.pass([corner.load()])?.draw(&pipeline, 0..3, bind! { source: &texture })?;
    let halved = [[99, 99, 99, 1], [2, 0, 0, 1], [8, 0, 0, 1], [10, 0, 0, 1]];
    same("level 1", texture.level(1).read_as::<[u8; 4]>().await?, halved)?;
    same("level 2", texture.level(2).read().await?, halved[0])?;
    same("a draw with all levels", corner.read().await?, [99, 99, 99, 3])
}
