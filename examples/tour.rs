//! Builds a hillshade kernel, shows what it needs, writes it for both targets, and runs both.

#[path = "shaders/reduce.rs"]
mod reduce;
#[path = "shaders/terrain.rs"]
mod terrain;

use std::{error::Error, fs, path::Path};
use typeshade::host::{Device, GlDevice, Inputs, WgpuDevice};
use typeshade::prelude::*;

const SIZE: UVec2 = uvec2(768, 432);

fn main() -> Result<(), Box<dyn Error>> {
    let out = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tour");
    fs::create_dir_all(&out)?;
    let (wgsl, glsl) = (Wgsl::default(), GlslEs300::default());

    println!("## What the hillshade kernel needs\n");
    let module = terrain::module()?;
    let reflection = module.reflect();
    println!("capabilities: {}", reflection.required_features);
    for backend in [&wgsl as &dyn Backend, &glsl] {
        let features = host_features_for(backend, &reflection.required_features)?;
        println!("{} host features: {features:?}", backend.profile().id);
    }
    for binding in reflection.bindings() {
        println!("{}: {}", binding.slot, binding.name);
    }

    println!("\n## Every capability on both targets\n\n{}", capability_matrix(&[&wgsl, &glsl]));
    println!("## A module that WebGL2 cannot run\n\n{}\n", reduce::module()?.diagnose(&glsl));

    println!("## The kernel for both targets\n");
    let stages = glsl.emit(&module)?;
    for (extension, text) in
        [("wgsl", wgsl.emit(&module)?), ("vert", stages.vertex), ("frag", stages.fragment)]
    {
        let path = out.join("hillshade").with_extension(extension);
        fs::write(&path, &text)?;
        println!("wrote {} ({} lines)", path.display(), text.lines().count());
    }

    println!("\n## Running it on {} x {} cells\n", SIZE.x, SIZE.y);
    let scene = terrain::Scene { sun: vec3(-0.6, -0.5, 0.6).normalize(), cell: 30.0, size: SIZE };
    let inputs = Inputs::new().value("scene", &scene).slice("heights", &elevation());
    let mut pictures = Vec::new();
    for (route, device) in [
        (
            "WGSL as a compute pass",
            WgpuDevice::open().map(|device| Box::new(device) as Box<dyn Device>),
        ),
        ("GLSL as a fragment pass", GlDevice::open().map(|device| Box::new(device) as _)),
    ] {
        match device {
            Ok(device) => {
                let pixels =
                    device.run_kernel(&module, "hillshade", SIZE.element_product(), &inputs)?;
                pictures.push(pixels.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<u8>>());
                println!("ran {route} on {}", device.name());
            }
            Err(why) => println!("left out {route}, as there is no driver for it:\n{why}"),
        }
    }

    if let [compute, fragment] = &pictures[..] {
        // Floats may differ in their last bits, which can move a channel by one step.
        let worst = compute.iter().zip(fragment).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0);
        if worst > 1 {
            return Err(format!("the two pictures differ by up to {worst}/255").into());
        }
        println!("they agree: the largest difference in any channel is {worst}/255");
    } else {
        println!("left out the comparison, which needs both");
    }
    match pictures.first() {
        Some(picture) => save_png(&out.join("hillshade.png"), picture)?,
        None => println!("left out the picture"),
    }
    Ok(())
}

/// Heights in metres: ridged noise, sinking into a sea towards the right.
fn elevation() -> Vec<f32> {
    let corner = |cell: IVec2| {
        let seed = cell.as_uvec2().wrapping_mul(uvec2(0x9e37_79b1, 0x85eb_ca77));
        let mixed = (seed.x ^ seed.y ^ ((seed.x ^ seed.y) >> 15)).wrapping_mul(0x2c1b_3c6d);
        (mixed >> 8) as f32 / (1 << 24) as f32
    };
    let noise = |p: Vec2| {
        let (cell, t) = (p.floor().as_ivec2(), p.fract_gl());
        let t = t * t * (3.0 - 2.0 * t);
        let row = |y| corner(cell + ivec2(0, y)) * (1.0 - t.x) + corner(cell + ivec2(1, y)) * t.x;
        row(0) * (1.0 - t.y) + row(1) * t.y
    };
    let height = |index: u32| {
        let cell = uvec2(index % SIZE.x, index / SIZE.x).as_vec2();
        let octaves = (0..7).map(|octave| {
            let p = Mat2::from_angle(0.7 * octave as f32) * cell / 150.0 * 2_f32.powi(octave);
            (1.0 - (2.0 * noise(p + 17.0) - 1.0).abs()) * 0.47_f32.powi(octave)
        });
        1500.0 * octaves.sum::<f32>() - 650.0 - 1500.0 * cell.x / SIZE.x as f32
    };
    (0..SIZE.element_product()).map(height).collect()
}

fn save_png(path: &Path, rgba: &[u8]) -> Result<(), Box<dyn Error>> {
    let mut encoder = png::Encoder::new(fs::File::create(path)?, SIZE.x, SIZE.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(rgba)?;
    println!("saved {}", path.display());
    Ok(())
}
