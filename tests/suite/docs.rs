//! The tables in `docs/` are generated. `UPDATE_DOCS=1 cargo test docs` writes them.

use std::{fs, path::Path};
use typeshade::prelude::*;

/// Checks what stands between `<!-- NAME -->` and `<!-- end -->` in a page.
fn assert_current(page: &str, name: &str, table: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(page);
    let text = fs::read_to_string(&path).unwrap();
    let (before, rest) = text.split_once(&format!("<!-- {name} -->\n")).unwrap();
    let (found, after) = rest.split_once("<!-- end -->").unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, format!("{before}<!-- {name} -->\n{table}<!-- end -->{after}"))
            .unwrap();
    }
    assert_eq!(found, table, "docs/{page} is stale: run `UPDATE_DOCS=1 cargo test docs`");
}

#[test]
fn the_capability_page_is_current() {
    assert_current(
        "capabilities.md",
        "matrix",
        &capability_matrix(&[&Wgsl::default(), &GlslEs300::default()]).to_string(),
    );
    let derived = Capability::ALL.iter().filter(|capability| !capability.derived_from().is_empty());
    let rows: String = derived
        .map(|capability| format!("| {capability} | {} |\n", capability.derived_from()))
        .collect();
    assert_current(
        "capabilities.md",
        "derived",
        &format!("| Capability | Derived from |\n| --- | --- |\n{rows}"),
    );
}

#[test]
fn the_list_of_codes_is_current() {
    let rows: String =
        Code::ALL.iter().map(|code| format!("| {code} | {} |\n", code.meaning())).collect();
    assert_current("codes.md", "codes", &format!("| Code | Meaning |\n| --- | --- |\n{rows}"));
}
