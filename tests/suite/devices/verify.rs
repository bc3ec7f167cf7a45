//! Verifying and choosing.

use super::*;

/// Whether the driver itself, with no check of ours, makes a pipeline that uses the capability.
fn driver_takes(gpu: &Gpu, capability: Capability, module: &Module) -> bool {
    let is_float = matches!(capability, Capability::FloatRenderTarget | Capability::Float32Blend);
    let whole = gpu;
    let Some(gpu) = gpu.wgpu() else { return gl_takes(whole, capability, module) };
    let Ok(text) = (Wgsl { naga: true, ..Wgsl::default() }).emit(module) else { return false };
    let scopes = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation]
        .map(|filter| gpu.device.push_error_scope(filter));
    let shader = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(text.into()),
    });
    if capability == Capability::Compute {
        let compilation_options = Default::default();
        _ = gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: shader,
            entry_point: None,
            compilation_options,
            cache: None,
        });
    }
    if capability == Capability::Float32Filterable {
        let texture = whole.texture(TextureDescriptor::d2([1, 1], Format::R32Float)).unwrap();
        let view = gpu.texture(&texture).unwrap().create_view(&Default::default());
        let sample_type = wgpu::TextureSampleType::Float { filterable: true };
        let ty = wgpu::BindingType::Texture {
            sample_type,
            view_dimension: Default::default(),
            multisampled: false,
        };
        let entries = &[wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty,
            count: None,
        }];
        let layout = &gpu
            .device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let entries = &[wgpu::BindGroupEntry {
            binding: 0,
            resource: wgpu::BindingResource::TextureView(&view),
        }];
        _ = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries,
        });
    }
    let source = wgpu::BlendComponent {
        dst_factor: wgpu::BlendFactor::Src1,
        ..wgpu::BlendComponent::REPLACE
    };
    let blend = match capability {
        Capability::Float32Blend => Some(wgpu::BlendState::ALPHA_BLENDING),
        Capability::DualSourceBlending => Some(wgpu::BlendState { color: source, alpha: source }),
        _ => None,
    };
    let format =
        if is_float { wgpu::TextureFormat::Rgba32Float } else { wgpu::TextureFormat::Rgba8Unorm };
    let targets = &[Some(wgpu::ColorTargetState { blend, ..format.into() })];
    _ = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: shader,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: shader,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    scopes.into_iter().rev().filter_map(|scope| block_on(scope.pop())).count() == 0
}

fn gl_takes(gpu: &Gpu, capability: Capability, module: &Module) -> bool {
    let Ok(glsl) = (GlslEs300 { native: true, ..Default::default() }).emit(module) else {
        return false;
    };
    #[allow(unsafe_code)]
    let links = gpu.gl().unwrap().with(|gl| unsafe {
        let program = gl.create_program().unwrap();
        for (stage, text) in
            [(glow::VERTEX_SHADER, &glsl.vertex), (glow::FRAGMENT_SHADER, &glsl.fragment)]
        {
            let shader = gl.create_shader(stage).unwrap();
            gl.shader_source(shader, text);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        gl.get_program_link_status(program)
    });
    let blend = if capability == Capability::Float32Blend { Blend::Add } else { Blend::Replace };
    let draw = Draw { format: Format::Rgba32Float, blend, ..Draw::new(UVec2::ONE, 3) };
    let is_float = matches!(capability, Capability::FloatRenderTarget | Capability::Float32Blend);
    links.unwrap()
        && (!is_float
            || gpu.draw(&needing(Capability::Compute), "fs", &draw, &Inputs::new()).is_ok())
}

#[test]
fn verify_passes_exactly_when_a_pipeline_can_be_made() {
    let (mut wrong, mut passes) = (Vec::new(), 0);
    for gpu in [on_each(&Request::new()), on_each(&Request::new().wish(FEATURES))].concat() {
        for &capability in Capability::ALL {
            let module = needing(capability);
            let verdict = gpu.verify(&module);
            passes += usize::from(verdict.is_ok());
            if verdict.is_ok() != driver_takes(&gpu, capability, &module) {
                wrong.push(format!("{capability} on {}: {verdict:?}", gpu.record().adapter));
            }
        }
    }
    assert!(wrong.is_empty() && (40..120).contains(&passes), "{passes} pass\n{}", wrong.join("\n"));
}

#[test]
fn choose_gives_the_first_that_runs_and_why_the_others_do_not() {
    let (fancy, plain) =
        (needing(Capability::TextureGather), needing(Capability::FloatRenderTarget));
    let gpus = on_each(&Request::new());
    let choices: Vec<_> = gpus.iter().map(|gpu| gpu.choose([&fancy, &plain]).unwrap()).collect();
    let reasons =
        |choice: &Choice| choice.passed_over.iter().flat_map(Error::codes).collect::<Vec<_>>();
    let found: Vec<_> = choices.iter().map(|choice| (choice.index, reasons(choice))).collect();
    assert_eq!(
        found,
        [(0, vec![]), (0, vec![]), (1, vec![Code::DeviceLacks]), (1, vec![Code::Unsupported])]
    );
    assert_eq!(gpus[3].choose([&fancy, &fancy]).unwrap_err().codes().count(), 3);
}
