//! Writes a wasm file and its JavaScript to a folder: `bindgen FILE FOLDER`.

fn main() -> anyhow::Result<()> {
    let [_, file, folder] = &Vec::from_iter(std::env::args())[..] else {
        anyhow::bail!("usage: bindgen FILE FOLDER");
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(file)
        .web(true)?
        .typescript(false)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .generate(folder)
}
