//! Draws, launches and reduces from what `tests/baked/build.rs` baked, so no compiler is linked in.

use baked::{GRAPH, SLOPE, TOTAL, TUNED, shaders::slope};
use typeshade::host::{Entry, Request, bind, boot};
use typeshade::runner::{Portable, Sum};
use typeshade::{Error, prelude::*};

async fn run() -> Result<(), Error> {
    let gpu = boot(&Request::new().need("graph", &GRAPH)).await?;
    let [vertex, fragment] = ["vs", "fs"].map(|name| Entry::new(&GRAPH, name));
    let picture = gpu.picture(vertex, fragment, uvec2(4, 4), 0..3, bind! {}).await?;
    println!("the first pixel is {:?}", &picture[..4]);

    let runner = gpu.runner()?;
    let slopes = slope::launch_from(&SLOPE, &runner, 3, &[1.0, 2.0, 6.0, 8.0])?;
    println!("the climb is {:?}", slopes.reduce_from::<Sum>(&TOTAL)?.read().await?);

    let ramp = Portable::new(&TUNED, "tuned")?.on(&runner).launch(4)?;
    println!("the ramp is {:?}", ramp.read().await?);
    Ok(())
}

fn main() -> Result<(), Error> {
    pollster::block_on(run())
}
