//! Steps a galaxy of particles and draws it, on whichever route this machine has. The particles
//! never leave the device.

mod galaxy;

use galaxy::{Galaxy, SIZE};
use std::{error::Error, fs::File};
use typeshade::host::{Request, boot};

const PICTURE: &str = "target/particles.png";

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = pollster::block_on(boot(
        &Request::new().need("stars", &galaxy::module()?).wish_everything(),
    ))?;
    let runner = gpu.runner()?;
    println!("stepping by {:?} on {}", runner.route(), gpu.record().adapter);

    let mut galaxy = pollster::block_on(Galaxy::new(&gpu, &runner, 40_000))?;
    for frame in 1..=90 {
        galaxy.frame()?;
        gpu.submit()?;
        if frame % 30 == 0 {
            println!("frame {frame}: the device has made {} objects", gpu.memory().allocations);
        }
    }

    std::fs::create_dir_all("target")?;
    let mut encoder = png::Encoder::new(File::create(PICTURE)?, SIZE.x, SIZE.y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&pollster::block_on(galaxy.picture.read())?)?;
    println!("saved {PICTURE}");
    Ok(())
}
