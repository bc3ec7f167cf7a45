//! Cases that need a page: images as sources, and pictures on a canvas.

use crate::check::{Outcome, all, holds, refused, same, within};
use crate::sheet::*;
use typeshade::host::*;
use typeshade::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A canvas with these pixels.
    fn painted(width: u32, height: u32, rgba: &[u8]) -> Canvas;

    /// The same as a `"bitmap"` or an `"image"`.
    async fn converted(canvas: &Canvas, kind: &str) -> JsValue;

    /// What a canvas shows over a blue page.
    fn shown(canvas: &Canvas) -> Vec<u8>;
}

const TEXELS: [[u8; 4]; 6] = [
    [255, 0, 0, 255],
    [0, 255, 0, 255],
    [0, 0, 255, 255],
    [10, 20, 30, 255],
    [255, 0, 255, 102],
    [0; 4],
];

pub async fn images_are_sources(gpu: &Gpu) -> Outcome {
    let canvas = painted(3, 2, TEXELS.as_flattened());
    let sources = [
        (
            "a bitmap",
            ExternalImageSource::ImageBitmap(converted(&canvas, "bitmap").await.unchecked_into()),
        ),
        (
            "an image",
            ExternalImageSource::HTMLImageElement(
                converted(&canvas, "image").await.unchecked_into(),
            ),
        ),
        ("a canvas", ExternalImageSource::HTMLCanvasElement(canvas)),
    ];
    let shapes = [
        (TextureDescriptor::d2([8, 8], RGBA8), 0, false),
        (TextureDescriptor::array([8, 8], 2, TextureFormat::Rgba8UnormSrgb), 1, false),
        (TextureDescriptor::cube(8, RGBA8), 3, true),
    ];
    let mut outcomes = Vec::new();
    for (name, source) in &sources {
        for (descriptor, layer, premultiplied) in shapes {
            let area =
                gpu.texture(descriptor.levels(2))?.level(1).layer(layer).area([1, 2], [3, 2]);
            area.write_image(source, premultiplied)?;
            let wanted = |x, y| {
                let color = Vec4::from(TEXELS[(y * 3 + x) as usize].map(f32::from)) / 255.0;
                if premultiplied { (color * color.w).with_w(color.w) } else { color }
            };
            outcomes.push(within(
                (name, descriptor.dimension, premultiplied),
                expect_pixels(&area, ONE_STEP, wanted).await,
            ));
        }
        outcomes.push(refused(
            "another size",
            Code::BadResource,
            sheet(gpu, RGBA8)?.write_image(source, false),
        ));
    }
    all(outcomes)
}

/// The canvas takes each picture's size, and the page never shows through it.
async fn pictures_are_presented(gpu: &Gpu, canvas: &Canvas) -> Outcome {
    let opaque = TEXELS.map(|[red, green, blue, _]| [red, green, blue, 255]);
    for (size, format) in [([3, 2], RGBA8), ([2, 3], TextureFormat::Rgba8UnormSrgb)] {
        let picture = gpu.texture_with(TextureDescriptor::d2(size, format), &TEXELS)?;
        gpu.present(&picture)?;
        same("the canvas's size", [canvas.width(), canvas.height()], size)?;
        same("the canvas", shown(canvas), opaque.as_flattened())?;
        gpu.next_frame().await;
    }
    let picture = gpu.texture_with(TextureDescriptor::d2([3, 2], RGBA8), &TEXELS)?;
    gpu.present(&picture.area([1, 0], [1, 2]))?;
    same("an area on the canvas", shown(canvas), [opaque[1], opaque[4]].as_flattened())
}

/// A second loss before the recovery does not end that.
pub async fn a_canvas_outlives_a_loss(mut gpu: Gpu, canvas: &Canvas) -> Outcome {
    pictures_are_presented(&gpu, canvas).await?;
    gpu.simulate_loss();
    gpu.simulate_loss();
    let mut has_recovered = false;
    for _ in 0..300 {
        gpu.next_frame().await;
        has_recovered = matches!(gpu.recover().await, Ok(true));
        if has_recovered {
            break;
        }
    }
    holds(has_recovered, "it has not recovered in 300 frames")?;
    within("after a loss", pictures_are_presented(&gpu, canvas).await)
}
