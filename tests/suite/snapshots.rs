//! Each example module as a user reads it. Real compilers take every text here.

use crate::rig::*;
use crate::shaders;
use insta::{assert_json_snapshot, assert_snapshot};
use typeshade::prelude::*;

#[test]
fn examples() {
    for (name, build) in shaders::ALL {
        let module = build().unwrap();
        valid_wgsl(&module);
        module.glsl().is_ok().then(|| valid_glsl(&module));
        let text = typeshade::snapshot(&module);
        assert!(!text.contains(".rs"), "{text}");
        assert_snapshot!(*name, text);
    }
}

#[test]
fn reflection_and_plans_as_json() {
    for (name, build) in shaders::ALL {
        let module = build().unwrap();
        assert_json_snapshot!(format!("{name}.reflection"), module.reflect());
        if let Ok(glsl) = module.glsl() {
            let plans = Vec::from_iter(glsl.programs.iter().map(|program| &program.bindings));
            assert_json_snapshot!(format!("{name}.plan"), plans);
        }
    }
}

#[test]
fn an_override_with_no_default_does_not_hide_the_glsl() {
    #[shader(fragment)]
    fn fs(#[overridable] gain: f32) -> Vec4 {
        Vec4::splat(gain)
    }
    let text = typeshade::snapshot(&module! { entries: [fs] }.unwrap());
    assert!(
        text.contains("`gain`, shown as 1") && text.contains("const float gain = 1.0;"),
        "{text}"
    );
}
