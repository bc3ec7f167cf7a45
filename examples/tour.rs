//! Builds a hillshade kernel, shows what it needs, writes it for both targets, and runs both.

#[path = "data/elevation.rs"]
mod elevation;
#[path = "shaders/reduce.rs"]
mod reduce;
#[path = "shaders/terrain.rs"]
mod terrain;

use std::{error::Error, fs, path::Path};
use typeshade::prelude::*;

const SIZE: UVec2 = uvec2(768, 432);

fn main() -> Result<(), Box<dyn Error>> {
    let out = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tour");
    fs::create_dir_all(&out)?;
    let wgsl = Wgsl::default();
    let glsl = GlslEs300::default();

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
    let heights = elevation::elevation(SIZE);
    let mut pictures = Vec::new();
    for (route, what) in
        [(Route::Compute, "WGSL as a compute pass"), (Route::Gles, "GLSL as a fragment pass")]
    {
        match pollster::block_on(Runner::open(route)) {
            Ok(runner) => {
                let pixels = terrain::hillshade::launch(&runner, heights.len(), &scene, &heights)?;
                pictures.push(typeshade::encode_slice(&pollster::block_on(pixels.read())?)?);
                let adapter = &runner.record().expect("both routes have a device").adapter;
                println!("ran {what} on {adapter}");
            }
            Err(why) => println!("left out {what}, as there is no driver for it:\n{why}"),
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

fn save_png(path: &Path, rgba: &[u8]) -> Result<(), Box<dyn Error>> {
    let mut encoder = png::Encoder::new(fs::File::create(path)?, SIZE.x, SIZE.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(rgba)?;
    println!("saved {}", path.display());
    Ok(())
}
