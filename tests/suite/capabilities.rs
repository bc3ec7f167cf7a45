//! The gate: each of the 18 capabilities on each target.

use crate::rig::*;
use std::sync::atomic::AtomicU32;
use typeshade::builder::*;
use typeshade::capability::Level::{self, *};
use typeshade::data::{Multisampled, Storage, access, format};
use typeshade::prelude::*;

/// A module whose shape, or else whose declaration, needs a capability.
pub fn needing(capability: Capability) -> Module {
    use Capability::*;
    let mut m = ModuleBuilder::new();
    let sampler = m.sampler("nearest", (0, 1));
    let color: Box<dyn FnOnce() -> Expr<Vec4>> = match capability {
        StorageBuffer => {
            let hits = m.storage_mut::<AtomicU32>("hits", (0, 0));
            Box::new(move || hits.fetch_add(1).cast::<f32>().splat())
        }
        MsaaTextureLoad => {
            let image = m.texture::<Texture2d<Multisampled>>("image", (0, 0));
            Box::new(move || image.load(IVec2::ZERO, 1))
        }
        StorageTexture => {
            let image = m.texture::<Texture2d<Storage<format::Rgba8Unorm>>>("image", (0, 0));
            Box::new(move || image.size().x().cast::<f32>().splat())
        }
        Bgra8UnormStorage => {
            let image = m.texture::<Texture2d<Storage<format::Bgra8Unorm>>>("image", (0, 0));
            Box::new(move || image.size().x().cast::<f32>().splat())
        }
        Capability::Texture1d => {
            let image = m.texture::<typeshade::data::Texture1d>("image", (0, 0));
            Box::new(move || image.sample(sampler, 0.5))
        }
        Capability::TextureCubeArray => {
            let image = m.texture::<typeshade::data::TextureCubeArray>("image", (0, 0));
            Box::new(move || image.sample(sampler, Layer(Vec3::X, 1)))
        }
        TextureGather => {
            let image = m.texture::<Texture2d>("image", (0, 0));
            Box::new(move || image.gather(sampler, Vec2::ZERO, 2))
        }
        F16 => Box::new(|| builtin::position().cast::<f16>().cast::<f32>()),
        Subgroups => Box::new(|| builtin::position().subgroup_add()),
        PrimitiveIndex => Box::new(|| builtin::primitive_index().cast::<f32>().splat()),
        Multiview => Box::new(|| builtin::view_index().cast::<f32>().splat()),
        Packed4x8Dot => {
            Box::new(|| builtin::position().cast::<u32>().x().unpack4x_u8().cast::<f32>())
        }
        _ => Box::new(|| Vec4::ONE.into()),
    };
    match capability {
        Compute => m.compute("cs", 1, || {}),
        FloatRenderTarget => m.enable(Enable::FloatRenderTarget),
        Float32Blend => m.enable(Enable::Float32Blend),
        Float32Filterable => m.enable(Enable::Float32Filterable),
        _ => {}
    }
    if capability == ClipDistances {
        m.vertex("vs", || {
            Outputs::new("Clipped").with("clip", BuiltIn::Position, corner()).with(
                "planes",
                BuiltIn::ClipDistances,
                [1.0],
            )
        });
    } else {
        full_screen(&mut m);
    }
    if capability == DualSourceBlending {
        m.fragment("fs", || {
            Outputs::new("Sources").with("a", Io::BlendSource(0), color()).with(
                "b",
                Io::BlendSource(1),
                Vec4::ONE,
            )
        });
    } else {
        m.fragment("fs", color);
    }
    m.finish().unwrap()
}

/// The support, the directive's line and the host features.
type Expected = (Level, &'static str, &'static [&'static str]);

const NATIVE: Expected = (Native, "", &[]);
const REFUSED: Expected = (Unsupported, "", &[]);

/// The id, whether it is declarable, and its cells for WGSL and GLSL: written out, not derived.
const TABLE: [(&str, bool, Expected, Expected); 18] = [
    ("storageBuffer", false, NATIVE, REFUSED),
    ("compute", false, NATIVE, REFUSED),
    ("msaaTextureLoad", false, NATIVE, REFUSED),
    ("storageTexture", false, NATIVE, REFUSED),
    ("texture1d", false, NATIVE, REFUSED),
    ("textureCubeArray", false, NATIVE, REFUSED),
    ("textureGather", false, NATIVE, REFUSED),
    ("f16", true, (Directive, "enable f16;", &["shader-f16"]), REFUSED),
    ("subgroups", true, (Directive, "enable subgroups;", &["subgroups"]), REFUSED),
    (
        "clipDistances",
        true,
        (Directive, "enable clip_distances;", &["clip-distances"]),
        (
            Directive,
            "#extension GL_ANGLE_clip_cull_distance : require",
            &["WEBGL_clip_cull_distance"],
        ),
    ),
    ("primitiveIndex", true, (Directive, "enable primitive_index;", &["primitive-index"]), REFUSED),
    (
        "dualSourceBlending",
        true,
        (Directive, "enable dual_source_blending;", &["dual-source-blending"]),
        (
            Directive,
            "#extension GL_EXT_blend_func_extended : require",
            &["WEBGL_blend_func_extended"],
        ),
    ),
    ("floatRenderTarget", true, NATIVE, (HostFeature, "", &["EXT_color_buffer_float"])),
    (
        "float32Blend",
        true,
        (HostFeature, "", &["float32-blendable"]),
        (HostFeature, "", &["EXT_color_buffer_float", "EXT_float_blend"]),
    ),
    (
        "float32Filterable",
        true,
        (HostFeature, "", &["float32-filterable"]),
        (HostFeature, "", &["OES_texture_float_linear"]),
    ),
    (
        "multiview",
        true,
        REFUSED,
        (Directive, "#extension GL_OVR_multiview2 : require", &["OVR_multiview2"]),
    ),
    ("bgra8unormStorage", false, (HostFeature, "", &["bgra8unorm-storage"]), REFUSED),
    ("packed4x8Dot", false, NATIVE, REFUSED),
];

fn directives(text: &str) -> String {
    let is_directive = |line: &&str| {
        ["enable ", "requires ", "#extension "].iter().any(|start| line.starts_with(start))
    };
    text.lines().filter(is_directive).collect::<Vec<_>>().join("\n")
}

/// Checks one cell. `texts` emits the module, has real compilers judge it, and gives each stage.
fn check_cell<B: Backend>(
    id: &str,
    backend: B,
    (level, line, hosts): Expected,
    texts: fn(&Module) -> Vec<String>,
) {
    let capability: Capability = id.parse().unwrap();
    let module = needing(capability);
    let needs = module.reflect().required_features;
    assert!(needs.iter().any(|needed| needed == capability));
    let row = capability_matrix(&[&backend])
        .rows
        .into_iter()
        .find(|row| row.capability == capability)
        .unwrap();
    assert_eq!(row.support[backend.profile().id].level, level);

    let (features, report) = (host_features_for(&backend, &needs), module.diagnose(&backend));
    if level == Unsupported {
        let error = backend.emit(&module).err().unwrap();
        assert!(error.codes().all(|code| code.to_string() == "SD0030"));
        assert!(
            error.to_string().contains(&format!("{} cannot spell `{id}`", backend.profile().id)),
            "{error}"
        );
        assert_eq!(
            (features.unwrap_err(), report.diagnostics()),
            (error.clone(), error.diagnostics())
        );
    } else {
        assert_eq!((&features.unwrap()[..], report.is_empty()), (hosts, true));
        texts(&module).iter().for_each(|text| assert_eq!(directives(text), line));
    }
}

macro_rules! cells {
    ($($name:ident $row:literal)*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn on_wgsl() {
                check_cell(TABLE[$row].0, Wgsl::default(), TABLE[$row].2, |module| vec![valid_wgsl(module)]);
            }

            #[test]
            fn on_glsl() {
                check_cell(TABLE[$row].0, GlslEs300::default(), TABLE[$row].3, |module| {
                    let glsl = valid_glsl(module);
                    vec![glsl.vertex, glsl.fragment]
                });
            }
        }
    )*};
}

cells! {
    storage_buffer 0 compute 1 msaa_texture_load 2 storage_texture 3 texture_1d 4 texture_cube_array 5
    texture_gather 6 half_floats 7 subgroups 8 clip_distances 9 primitive_index 10 dual_source_blending 11
    float_render_target 12 float32_blend 13 float32_filterable 14 multiview 15 bgra8unorm_storage 16
    packed_4x8_dot 17
}

#[test]
fn the_matrix_has_a_fixed_order_and_three_forms() {
    let matrix = capability_matrix(&[&Wgsl::default(), &GlslEs300::default()]);
    let rows: Vec<_> =
        matrix.rows.iter().map(|row| (row.capability.to_string(), row.declarable)).collect();
    assert_eq!(rows, TABLE.map(|row| (row.0.to_owned(), row.1)));
    assert_eq!(matrix.to_string().lines().count(), 2 + 18);
    insta::assert_json_snapshot!("matrix", matrix);
}

#[test]
fn an_unknown_id_does_not_parse() {
    let error = "Float32Blend".parse::<Capability>().unwrap_err();
    assert_eq!(error.codes().collect::<Vec<_>>(), [Code::UnknownCapability]);
}

fn declaring(enables: &[Enable]) -> Module {
    let mut m = ModuleBuilder::new();
    enables.iter().for_each(|&enable| m.enable(enable));
    full_screen(&mut m);
    m.fragment("fs", || Expr::from(Vec4::ONE));
    m.finish().unwrap()
}

#[test]
fn needs_are_sorted_and_include_what_is_implied() {
    let needs =
        declaring(&[Enable::Subgroups, Enable::Float32Blend, Enable::F16, Enable::Subgroups])
            .reflect()
            .required_features;
    assert_eq!(needs.to_string(), "f16, float32Blend, floatRenderTarget, subgroups");
    assert!(declaring(&[]).reflect().required_features.is_empty());
}

#[test]
fn a_host_only_capability_moves_no_byte() {
    let (plain, declared) =
        (declaring(&[]), declaring(&[Enable::Float32Blend, Enable::Float32Filterable]));
    assert_eq!((plain.wgsl(), plain.glsl()), (declared.wgsl(), declared.glsl()));
}

#[test]
fn directives_are_sorted_deduplicated_and_first() {
    use Enable::*;
    let glsl =
        declaring(&[Multiview, DualSourceBlending, ClipDistances, Multiview]).glsl().unwrap();
    let start = "#version 300 es\n#extension GL_ANGLE_clip_cull_distance : require\n\
        #extension GL_EXT_blend_func_extended : require\n#extension GL_OVR_multiview2 : require\nprecision";
    assert!(glsl.vertex.starts_with(start) && glsl.fragment.starts_with(start), "{}", glsl.vertex);

    let mut m = ModuleBuilder::new();
    [Subgroups, ClipDistances, Subgroups].into_iter().for_each(|enable| m.enable(enable));
    let image =
        m.texture::<Texture2d<Storage<format::R32Uint, access::ReadWrite>>>("image", (0, 0));
    m.compute("cs", 1, || {
        image.write(UVec2::ZERO, image.read(UVec2::ONE).x().unpack4x_u8().subgroup_add())
    });
    let module = m.finish().unwrap();
    let start = "enable clip_distances;\nenable subgroups;\nrequires readonly_and_readwrite_storage_textures;\n\n@group";
    assert!(valid_wgsl(&module).starts_with(start));
    let language = module.reflect().required_language_features;
    assert_eq!(
        language,
        ["packed_4x8_integer_dot_product", "readonly_and_readwrite_storage_textures"]
    );
}

#[test]
fn native_drivers_get_their_own_spellings() {
    let subgroups =
        Wgsl { naga: true, ..Wgsl::default() }.emit(&needing(Capability::Subgroups)).unwrap();
    assert_eq!(directives(&subgroups), "");
    let (native, module) =
        (GlslEs300 { native: true, ..Default::default() }, needing(Capability::ClipDistances));
    assert_eq!(
        directives(&native.emit(&module).unwrap().vertex),
        "#extension GL_EXT_clip_cull_distance : require"
    );
    assert_eq!(
        host_features_for(&native, module.required_features()).unwrap(),
        ["GL_EXT_clip_cull_distance"]
    );
}

#[test]
fn a_refusal_names_every_capability_with_its_place_and_call_chain() {
    let mut m = ModuleBuilder::new();
    let (map, compare) =
        (m.texture::<Texture2d<Depth>>("map", (0, 0)), m.comparison_sampler("compare", (0, 1)));
    let line = line!() + 1;
    let pcf = m.function("pcf", [], || map.gather_compare(compare, Vec2::ZERO, 0.5));
    let lit = m.function("lit", [], || pcf.call().subgroup_max());
    m.enable(Enable::F16);
    m.fragment("fs", || lit.call());
    let error = m.finish().unwrap().glsl().unwrap_err();

    let [gather, subgroups, half] = error.diagnostics() else { panic!("{error}") };
    let column = gather.location.as_ref().unwrap().column;
    let expected = format!(
        "error[SD0030]: glsl-es300 cannot spell `textureGather`
  --> tests/suite/capabilities.rs:{line}:{column}
   = needed by `pcf`, called from `lit`, called from entry `fs`
   = help: sample the four texels one by one; or add a fallback module for glsl-es300"
    );
    assert_eq!(gather.to_string(), expected);
    assert_eq!(subgroups.notes, ["needed by `lit`, called from entry `fs`"]);
    assert_eq!(half.notes, ["declared by the module"]);
}

#[test]
fn a_branch_that_a_constant_turns_off_needs_nothing() {
    let build = |quality: u32| {
        let mut m = ModuleBuilder::new();
        let (image, sampler) =
            (m.texture::<Texture2d>("image", (0, 0)), m.sampler("nearest", (0, 1)));
        let quality = m.constant("QUALITY", quality);
        let gather = m.function("gather", [], || image.gather(sampler, Vec2::ZERO, 0));
        full_screen(&mut m);
        m.fragment("fs", || {
            if_((quality * 2).named("doubled").gt(3), || return_(gather.call()));
            switch(quality).case([2], || return_(gather.call())).default(|| {});
            while_(|| quality.eq(2), || return_(gather.call()));
            if_(quality.lt(2), || return_(Expr::from(Vec4::ONE)));
            gather.call()
        });
        m.finish().unwrap()
    };
    let (off, on) = (build(1), build(2));
    assert!(off.reflect().required_features.is_empty() && off.reflect().bind_groups.is_empty());
    assert!(!valid(&off).0.contains("gather"));
    assert_eq!(on.reflect().required_features.to_string(), "textureGather");
    valid_wgsl(&on);
}

#[test]
fn a_lowered_capability_is_listed_and_does_not_fail_the_host() {
    for module in
        [crate::shaders::terrain::module().unwrap(), crate::shaders::markers::module().unwrap()]
    {
        let needs = module.reflect().required_features;
        assert!(needs.contains(Capability::StorageBuffer));
        assert_eq!(host_features_for(&GlslEs300::default(), &needs), Ok(vec![]));
    }
}

#[derive(Clone, Copy, GpuType)]
struct Wrap<T>(T);

fn reading<T: GpuType>() -> Module {
    let mut m = ModuleBuilder::new();
    let deep = m.uniform::<T>("deep", (0, 0));
    full_screen(&mut m);
    m.fragment("fs", || {
        _ = var("copy", deep);
        Expr::from(Vec4::ONE)
    });
    m.finish().unwrap()
}

/// These have no capability of their own, and still the four answers agree.
#[test]
fn whatever_else_a_target_cannot_spell_is_gated_too() {
    let fragment = |body: fn() -> Expr<Vec4>| {
        let mut m = ModuleBuilder::new();
        m.fragment("fs", body);
        m.finish().unwrap()
    };
    let only_wgsl = || {
        raw(&[(Wgsl::ID, "_ = 1;")], &[]);
        Vec4::ONE.into()
    };
    valid(&reading::<Wrap<Wrap<Wrap<Wrap<Wrap<Vec4>>>>>>());
    valid(&reading::<Wrap<Wrap<Wrap<[[[Vec4; 1]; 1]; 1]>>>>());
    for (module, what) in [
        (fragment(only_wgsl), "this raw statement"),
        (fragment(|| builtin::sample_index().cast::<f32>().splat()), "per-sample shading"),
        (
            fragment(|| input("color", Io::Interpolated(0, Interpolation::LinearSample))),
            "per-sample shading",
        ),
    ] {
        valid_wgsl(&module);
        let error = module.glsl().unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with(&format!("error[SD0030]: glsl-es300 cannot spell {what}")),
            "{error}"
        );
        assert_eq!(
            host_features_for(&GlslEs300::default(), module.required_features()),
            Err(error)
        );
    }
}

#[test]
fn a_tiered_storage_format_asks_for_its_device_feature() {
    let mut m = ModuleBuilder::new();
    let image = m.texture::<Texture2d<Storage<format::R8Unorm>>>("image", (0, 0));
    m.compute("cs", 1, || image.write(IVec2::ZERO, Vec4::ONE));
    let module = m.finish().unwrap();
    valid_wgsl(&module);
    assert_eq!(
        host_features_for(&Wgsl::default(), module.required_features()).unwrap(),
        ["texture-formats-tier1"]
    );
}

#[test]
fn the_default_of_an_override_has_needs_too() {
    let mut m = ModuleBuilder::new();
    let gain = m.override_("gain", Some(0.1_f32));
    let coarse = m.derived_override("coarse", || gain.cast::<f16>().cast::<f32>());
    m.fragment("fs", || coarse);
    let module = m.finish().unwrap();
    assert!(module.required_features().contains(Capability::F16));
    valid_wgsl(&module);
}

#[test]
fn webgl2_takes_a_variable_of_at_most_16383_scalars() {
    fn holding<T: GpuType, const N: usize>() -> Module {
        kernel(kernel_builder(), |index| {
            let items = var_zeroed::<[T; N]>("items");
            items.at(index).set(items.at(0));
            index
        })
    }
    valid_glsl(&holding::<f32, 4096>());
    valid_glsl(&holding::<Vec4, 4095>());
    valid_glsl(&holding::<Mat2, 2048>());
    for large in [holding::<f32, 4097>(), holding::<Vec4, 4096>(), holding::<Mat2, 2049>()] {
        assert!(large.glsl().unwrap_err().codes().all(|code| code == Code::Unsupported));
    }
    let large = holding::<f32, 16_384>();
    naga(&Wgsl { naga: true, ..Wgsl::default() }.emit(&large).unwrap()).unwrap();
    assert!(large.glsl().unwrap_err().to_string().contains("more than 16,383 scalars"));
}
