//! Pipelines of baked and imported modules, which the wasm build leaves out.

use crate::native::on_both;
use frames::{RGBA8, SIDE, expect_pixels, refused, same, sheet};
use typeshade::host::*;
use typeshade::import::Source;
use typeshade::prelude::*;

#[allow(dead_code)]
#[path = "../../examples/shaders/markers.rs"]
mod markers;

#[test]
fn a_baked_pipeline_draws_with_its_overrides() {
    let color = vec4(0.2, 0.4, 0.6, 1.0);
    let markers = [markers::Marker { position: Vec2::ZERO, radius: 1.0, selected: true, color }];
    let view = markers::View { transform: Mat2::IDENTITY, center: Vec2::ZERO };
    on_both(async |gpu| {
        for (module, rim) in [(&baked::MARKERS, 0.75_f32), (&baked::MARKERS_SHORT, 0.5)] {
            let state = State::new(RGBA8).override_("rim", rim);
            let pipeline =
                gpu.pipeline(Entry::new(module, "vs"), Entry::new(module, "fs"), &state).await?;
            let picture = sheet(gpu, RGBA8)?;
            gpu.pass([picture.load()])?.draw(
                &pipeline,
                0..6,
                bind! { view, markers: &markers[..] },
            )?;
            let wanted =
                |x, y| match ((uvec2(x, y).as_vec2() + 0.5) * 2.0 / SIDE as f32 - 1.0).length() {
                    1.0.. => Vec4::ZERO,
                    distance if distance > rim => Vec4::ONE,
                    _ => color,
                };
            expect_pixels(&picture, 0.0, wanted).await?;
        }
        Ok(())
    });
}

const VERTEX: &str = "
    struct Varyings { @builtin(position) clip: vec4f, @location(3) shade: f32 }
    @group(0) @binding(0) var<uniform> shift: vec2f;
    @vertex fn main(@location(5) corner: vec2f, @location(1) shade: f32) -> Varyings {
        return Varyings(vec4(corner + shift, 0, 1), shade);
    }";

const FRAGMENT: &str = "
    override gain: f32 = 1;
    @group(0) @binding(0) var<storage> colors: array<vec4f>;
    @fragment fn main(@location(3) shade: f32) -> @location(0) vec4f {
        return colors[arrayLength(&colors) - 1] * shade * gain;
    }";

/// Both files have a `main`, and a binding 0.
#[test]
fn two_wgsl_files_pair_and_bind_by_name() {
    on_both(async |gpu| {
        let vertex = Source::parse("vertex.wgsl", VERTEX)?.module()?;
        let fragment = Source::parse("fragment.wgsl", FRAGMENT)?.module()?;
        let state = State::new(RGBA8).override_("gain", 0.5).per_instance("shade");
        let pipeline = gpu
            .pipeline(Entry::new(&vertex, "main"), Entry::new(&fragment, "main"), &state)
            .await?;
        let bindings = bind! {
            corner: vec![vec2(0.0, -9.0), vec2(9.0, 0.0), vec2(0.0, 9.0)],
            shade: vec![0.0_f32, 0.8],
            shift: vec2(0.5, 0.0),
            colors: vec![Vec4::X, Vec4::Y],
        };
        let picture = sheet(gpu, RGBA8)?;
        gpu.pass([picture.load()])?.draw(
            &pipeline,
            Draw::vertices(0..3).instances(1..2),
            bindings,
        )?;
        expect_pixels(&picture, 0.0, |x, _| if x < 6 { Vec4::ZERO } else { Vec4::Y * 0.4 }).await
    });
}

#[test]
fn an_external_texture_draws_or_fails_verify() {
    const VIDEO: &str = "
        @group(0) @binding(0) var frame: texture_external;
        @fragment fn fs() -> @location(0) vec4f { return textureLoad(frame, vec2u(0)); }";
    on_both(async |gpu| {
        let video = Source::parse("video.wgsl", VIDEO)?.module()?;
        let cover = module! { entries: [frames::cover] }?;
        let frame = gpu.texture_with(TextureDescriptor::d2([1, 1], RGBA8), &[9_u8, 8, 7, 255])?;
        let pixel = gpu.picture(
            frames::cover::of(&cover),
            Entry::new(&video, "fs"),
            [1, 1],
            0..3,
            bind! { frame },
        );
        match gpu.verify(&video) {
            Ok(()) => same("the pixel", pixel.await?, [9, 8, 7, 255]),
            Err(lack) => refused("what `verify` refused", lack.diagnostics()[0].code, pixel.await),
        }
    });
}
