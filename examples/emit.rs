//! Prints one of the example modules for both targets: `cargo run --example emit markers`.

mod shaders;

use typeshade::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    let Some((_, build)) = shaders::ALL.iter().find(|(name, _)| *name == wanted) else {
        let names: Vec<_> = shaders::ALL.iter().map(|(name, _)| *name).collect();
        return Err(format!("name one of: {}", names.join(", ")).into());
    };
    let module = build()?;
    println!("// WGSL\n\n{}", module.wgsl()?);
    for program in module.glsl()?.programs {
        let entries = program.entries.join(" and ");
        println!("// GLSL for {entries}\n\n{}\n{}", program.vertex, program.fragment);
    }
    Ok(())
}
