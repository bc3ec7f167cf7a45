//! Draws the map with no window, and checks it along the way.

use crate::render::{Camera, Map};
use crate::town::{Town, middle};
use std::{error::Error, fs};
use typeshade::host::Gpu;
use typeshade::prelude::*;

const SIZE: UVec2 = uvec2(1280, 800);
const MOST_FRAMES: u32 = 6;

/// The RGBA bytes of a picture in which the tallest building has been clicked.
pub async fn draw(gpu: &Gpu, town: &Town) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut map = Map::new(gpu, town).await?;
    let camera = Camera::new(SIZE);

    let buildings = town.buildings.iter().enumerate();
    let (id, tallest) = buildings
        .max_by(|(_, a), (_, b)| a.height.total_cmp(&b.height))
        .ok_or("the town is empty")?;
    let view = camera.view(town.site);
    let roof = view.near(town.site.locate(middle(&tallest.outline)), Vec3::Z * tallest.height);
    let roof = view.pixel(roof).as_uvec2();
    map.selected = map.pick(&camera, roof).await?;
    if map.selected != Some(id) {
        return Err(
            format!("building {id} is at {roof}, and a click finds {:?}", map.selected).into()
        );
    }
    println!("a click at {roof} picks {tallest}");

    // The first frames fill the device's pool and caches, and the later ones only reuse them.
    for frame in 1..=MOST_FRAMES {
        let before = gpu.memory().allocations;
        let picture = map.draw(&camera)?.read().await?;
        if gpu.memory().allocations == before {
            println!("frame {frame} made no object on the device");
            return Ok(picture);
        }
    }
    Err(format!("each of {MOST_FRAMES} frames made an object on the device").into())
}

/// Pictures at zoom 22, as the camera creeps past the lowest building.
pub async fn close_up(gpu: &Gpu, town: &Town) -> Result<Vec<Vec<u8>>, Box<dyn Error>> {
    let mut map = Map::new(gpu, town).await?;
    let lowest = town.buildings.iter().min_by(|a, b| a.height.total_cmp(&b.height));
    let mut camera = Camera::new(SIZE);
    camera.zoom(SIZE.as_vec2() / 2.0, f32::INFINITY);
    camera.target = lowest.ok_or("the town is empty")?.outline[0];
    let mut pictures = Vec::new();
    for _ in 0..3 {
        camera.target += vec2(0.31, 0.17);
        pictures.push(map.draw(&camera)?.read().await?);
    }
    Ok(pictures)
}

pub fn save(path: &str, picture: &[u8]) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all("target")?;
    let mut encoder = png::Encoder::new(fs::File::create(path)?, SIZE.x, SIZE.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(picture)?;
    println!("saved {path}");
    Ok(())
}

/// Fails if more than some percent of the pixels differ visibly.
pub fn compare(first: &[u8], second: &[u8], allowed: f32) -> Result<(), Box<dyn Error>> {
    let differences = Vec::from_iter(first.iter().zip(second).map(|(a, b)| a.abs_diff(*b)));
    let percent_over = |limit: u8| {
        let pixels = differences.chunks(4).filter(|pixel| pixel.iter().any(|&by| by > limit));
        100.0 * pixels.count() as f32 / SIZE.element_product() as f32
    };
    let [slightly, visibly] = [2, 32].map(percent_over);
    println!("{slightly:.3}% of the pixels differ by over 2/255, and {visibly:.3}% by over 32/255");
    if visibly > allowed { Err("the two pictures differ".into()) } else { Ok(()) }
}
