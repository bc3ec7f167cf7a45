//!
#[test]
#[ignore]
fn ask() {
    for text in std::fs::read_to_string("/tmp/q.wgsl").unwrap().split("\n---\n") {
        let ours = typeshade::import::Source::parse("q.wgsl", text).and_then(|source| source.module());
        println!("ASK tint {:?} ours {:?}", crate::rig::ask_tint(text).map_err(|e| e.lines().next().unwrap().to_string()), ours.map(drop).map_err(|e| e.to_string().lines().next().unwrap().to_string()));
        let Ok(module) = naga::front::wgsl::parse_str(text).map_err(|e| println!("ASK naga {e:?}")) else { continue };
        let Ok(info) = naga::valid::Validator::new(Default::default(), naga::valid::Capabilities::all()).validate(&module).map_err(|e| println!("ASK naga {e:?}")) else { continue };
        println!("ASK naga {:?}", naga::back::pipeline_constants::process_overrides(&module, &info, None, &Default::default()).map(drop));
    }
}
