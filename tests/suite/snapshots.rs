//! Each example module as a user reads it. Real compilers take every text here.

use crate::rig::*;
use crate::shaders;
use insta::{assert_json_snapshot, assert_snapshot};
use typeshade::prelude::*;

#[test]
fn examples() {
    for (name, build) in shaders::ALL {
        let module = build().unwrap();
        assert_snapshot!(format!("{name}.wgsl"), valid_wgsl(&module));
        assert_json_snapshot!(format!("{name}.reflection"), module.reflect());

        let report = module.diagnose(&GlslEs300::default());
        if !report.is_empty() {
            assert_snapshot!(
                format!("{name}.glsl"),
                report.to_string().replace("tests/suite/../../", "")
            );
            continue;
        }
        let programs = valid_glsl(&module).programs;
        let stages = programs.iter().flat_map(|program| [&*program.vertex, &program.fragment]);
        assert_snapshot!(format!("{name}.glsl"), stages.collect::<Vec<_>>().join("\n"));
        assert_json_snapshot!(
            format!("{name}.plan"),
            programs.iter().map(|p| &p.bindings).collect::<Vec<_>>()
        );
    }
}
