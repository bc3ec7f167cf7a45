//! A vector map of a made-up town, written once for every API. `render/mod.rs` is the place to start.

mod render;
mod still;
mod town;
mod window;

use pollster::block_on;
use std::{error::Error, process::ExitCode};
use town::{Site, Town};
use typeshade::host::{GlDevice, Gpu, boot};

const USAGE: &str = "\
With no options, it saves a picture as target/map.png.
  --seed N    Make another town
  --gl        Draw on OpenGL ES, even if wgpu has an adapter, and save target/map-gl.png
  --compare   Save both pictures, and fail if they differ
  --close-up  Save target/map-close.png at zoom 22, and fail if the town's site shows in it
  --window    Open a window: drag to pan, scroll to zoom, and click a building
  --frames N  Close the window after so many frames";

#[derive(Default)]
struct Options {
    seed: u32,
    forces_gl: bool,
    compares: bool,
    is_close: bool,
    has_window: bool,
    frames: Option<u32>,
}

fn options() -> Option<Options> {
    let mut options = Options::default();
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        match word.as_str() {
            "--seed" => options.seed = words.next()?.parse().ok()?,
            "--gl" => options.forces_gl = true,
            "--compare" => options.compares = true,
            "--close-up" => options.is_close = true,
            "--window" => options.has_window = true,
            "--frames" => options.frames = Some(words.next()?.parse().ok()?),
            _ => return None,
        }
    }
    Some(options)
}

async fn open(forces_gl: bool) -> Result<Gpu, Box<dyn Error>> {
    let request = render::request()?;
    let gpu = if forces_gl { GlDevice::boot(&request).await? } else { boot(&request).await? };
    println!("drawing on {}", gpu.record().adapter);
    Ok(gpu)
}

/// Numbers are most precise near zero. Half a world away, the town must look the same.
async fn close_up(mut town: Town, forces_gl: bool) -> Result<(), Box<dyn Error>> {
    let gpu = open(forces_gl).await?;
    let far_away = still::close_up(&gpu, &town).await?;
    still::save("target/map-close.png", &far_away[0])?;
    town.site = Site([0.0; 2]);
    let at_zero = still::close_up(&gpu, &town).await?;
    far_away.iter().zip(at_zero).try_for_each(|(far, near)| still::compare(far, &near, 0.01))
}

async fn save(town: &Town, forces_gl: bool) -> Result<Vec<u8>, Box<dyn Error>> {
    let gpu = open(forces_gl).await?;
    let picture = still::draw(&gpu, town).await?;
    still::save(if forces_gl { "target/map-gl.png" } else { "target/map.png" }, &picture)?;
    Ok(picture)
}

fn run() -> Result<(), Box<dyn Error>> {
    let options = options().ok_or(USAGE)?;
    let town = Town::new(options.seed);
    println!(
        "the town has {} buildings, {} trees and {} names",
        town.buildings.len(),
        town.trees.len(),
        town.names.len()
    );
    if options.has_window {
        return window::run(&town, &options);
    }
    if options.is_close {
        return block_on(close_up(town, options.forces_gl));
    }
    if !options.compares {
        return block_on(save(&town, options.forces_gl)).map(drop);
    }
    // Drivers may round a colour differently, and put a sample on either side of an edge.
    still::compare(&block_on(save(&town, false))?, &block_on(save(&town, true))?, 1.0)
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::FAILURE
}
