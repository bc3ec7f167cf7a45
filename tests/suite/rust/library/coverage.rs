//! Holds the tests to the library, and the library to glam and to the standard library.

use std::collections::BTreeSet;
use std::{fs, path::Path, process::Command};
use typeshade::rust::library::methods;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

#[test]
fn every_method_is_run_by_a_test() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/rust");
    let files = [&root, &root.join("library"), &root.join("numbers")]
        .map(|folder| fs::read_dir(folder).unwrap());
    let paths = files.into_iter().flatten().map(|file| file.unwrap().path());
    let text: String = paths
        .filter(|path| path.is_file() && !path.ends_with("coverage.rs"))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let named: BTreeSet<&str> = words(&text).collect();
    let untested: Vec<_> = methods().filter(|(_, name)| !named.contains(name)).collect();
    assert_eq!(untested, []);
}

/// The snapshot is the list. A new method of glam shows there as a change.
#[test]
fn glam_methods_that_are_left_out() {
    let metadata = Command::new(env!("CARGO"))
        .args(["metadata", "--format-version=1", "--locked"])
        .output()
        .unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let glam = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|package| package["name"] == "glam")
        .unwrap();
    let source = Path::new(glam["manifest_path"].as_str().unwrap()).with_file_name("src");

    let floats =
        "Numbers Floats Blends Vectors NumberVector FloatVector Directed Casts2 Casts3 Casts4";
    let integers = "Numbers Integers IntegerVector Vectors NumberVector Casts2 Casts3 Casts4";
    let signed = format!("{integers} Signed SignedVector Directed");
    let unsigned = format!("{integers} Unsigned");
    let types = [
        ("f32/vec2", format!("{floats} Vector2 Lanes2 Turning Plane")),
        ("f32/vec3", format!("{floats} Vector3 Lanes3 Space")),
        ("f32/scalar/vec3a", format!("{floats} Vector3 Lanes3 Space")),
        ("f32/scalar/vec4", format!("{floats} Vector4 Lanes4 Homogeneous")),
        ("i32/ivec2", format!("{signed} Vector2 Lanes2 Turning")),
        ("i32/ivec3", format!("{signed} Vector3 Lanes3")),
        ("i32/ivec4", format!("{signed} Vector4 Lanes4")),
        ("u32/uvec2", format!("{unsigned} Vector2 Lanes2")),
        ("u32/uvec3", format!("{unsigned} Vector3 Lanes3")),
        ("u32/uvec4", format!("{unsigned} Vector4 Lanes4")),
        ("bool/bvec3", "Vectors Vector3 Masks".into()),
        ("f32/scalar/mat2", "Matrices Matrix2 Casts4".into()),
        ("f32/mat3", "Matrices Matrix3 Casts4".into()),
        ("f32/scalar/mat4", "Matrices Matrix4 Casts4".into()),
        ("f32/scalar/quat", "Quaternion Casts4".into()),
        ("f32/affine2", "Affines PlaneAffine".into()),
        ("f32/affine3a", "Affines SpaceAffine".into()),
    ];
    let lists = types.map(|(file, tables)| {
        let text = fs::read_to_string(source.join(file).with_extension("rs")).unwrap();
        let declared = text.lines().filter_map(|line| {
            line.strip_prefix("    pub fn ").or(line.strip_prefix("    pub const fn "))
        });
        let is_left_out = |name: &&str| {
            !methods()
                .any(|(table, known)| known == *name && words(&tables).any(|own| own == table))
        };
        let names: BTreeSet<&str> =
            declared.filter_map(|rest| words(rest).next()).filter(is_left_out).collect();
        format!("{}: {}\n", file.rsplit('/').next().unwrap(), Vec::from_iter(names).join(" "))
    });
    insta::assert_snapshot!(lists.join("\n"));
}

/// Each exists, and has no shader version. The list is that of Rust 1.88, the oldest supported.
#[test]
fn standard_methods_that_are_left_out() {
    macro_rules! left_out {
        ($($type:ident: $($name:ident)*;)*) => {$($(
            let _ = $type::$name;
            assert!(methods().all(|(_, name)| name != stringify!($name)), "`{}::{}` is in the library", stringify!($type), stringify!($name));
        )*)*};
    }
    left_out! {
        f32: classify;
        i32: from_str_radix overflowing_add_unsigned overflowing_div overflowing_div_euclid
            overflowing_rem overflowing_rem_euclid overflowing_sub_unsigned;
        u32: checked_next_multiple_of from_str_radix overflowing_add_signed overflowing_div
            overflowing_div_euclid overflowing_rem overflowing_rem_euclid;
    }
}
