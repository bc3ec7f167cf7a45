//! Any bytes give a coded error, or a module that both writers can take.

#![no_main]

use typeshade::import::Source;
use typeshade::prelude::*;

libfuzzer_sys::fuzz_target!(
    // The importer catches naga's panics, which the fuzzer's own hook would abort on.
    init: std::panic::set_hook(Box::new(|panic| eprintln!("{panic}"))),
    |bytes: &[u8]| {
        if let Ok(module) = Source::parse("fuzz.wgsl", bytes).and_then(|source| source.module()) {
            module.reflect();
            agrees(&Wgsl::default(), &module);
            agrees(&GlslEs300 { minify: true, ..GlslEs300::default() }, &module);
        }
    }
);

fn agrees(backend: &impl Backend, module: &Module) {
    assert_eq!(
        backend.emit(module).err().map(Into::into).unwrap_or_else(typeshade::Report::default),
        module.diagnose(backend)
    );
}
