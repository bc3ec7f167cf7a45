//! Chosen cases. Each takes any device, and compares what it draws with values from the CPU.

// The name of a case says what it shows.
#![allow(missing_docs)]

pub mod colors;
pub mod depth;
pub mod doors;
pub mod draws;
pub mod entries;
pub mod formats;
pub mod kernels;
pub mod memory;
pub mod misuses;
pub mod order;
pub mod sampling;
pub mod textures;
pub mod vertices;

/// Calls a macro with every case, by its module.
#[macro_export]
macro_rules! with_cases {
    ($callback:ident) => {
        $callback! {
            colors: [
                every_blend_factor_and_operation,
                blends_with_the_constant_on_both_sides,
                srgb_blends_as_linear,
                every_write_mask,
                each_target_has_its_own_blend_and_mask,
                targets_of_every_kind_in_one_pass,
                more_targets_than_colors_and_fewer,
                a_second_source_by_the_record,
                samples_resolve_to_their_mean,
                sample_masks_and_alpha_to_coverage,
            ]
            depth: [
                every_depth_test,
                depths_are_written_and_read,
                bias_moves_depths,
                reversed_depth_keeps_far_surfaces_apart,
                every_stencil_operation,
                stencil_faces_failures_and_masks,
                a_clear_ignores_masks_and_scissor,
                culling_and_winding,
                unclipped_depth_by_the_record,
            ]
            doors: [
                a_frame_is_right_in_any_gl_state_and_leaves_it,
                the_apps_objects_are_adopted,
                the_app_writes_through_raw_objects,
                the_app_has_a_pass_of_its_own,
                finish_waits_for_the_device,
            ]
            draws: [
                a_first_vertex_and_a_first_instance,
                indices_of_both_sizes_with_a_base_vertex,
                indices_reach_far_vertices,
                points_cover_one_pixel,
                lines_take_their_first_vertex,
                strips_restart_and_take_their_first_vertex,
                the_viewport_and_the_scissor_start_at_the_top_left,
            ]
            entries: [
                overrides_reach_stages_of_two_modules,
                two_modules_number_their_bindings_alike,
                one_set_of_bindings_serves_two_pipelines,
                built_entries_bind_by_name,
                linear_varyings_draw_or_fail_verify,
            ]
            formats: [
                every_format_is_written_and_read,
                every_format_is_sampled,
                every_renderable_format_is_drawn_to,
                every_renderable_format_is_copied,
                integer_clears_keep_every_bit,
                sixteen_bit_depths_are_written,
                compressed_formats_by_the_record,
            ]
            kernels: [
                a_result_is_vertices_and_indices,
                a_result_is_a_count,
                a_result_is_a_uniform_and_storage,
                a_kernel_samples_what_a_pass_drew,
                a_dispatch_writes_buffers_and_textures,
            ]
            memory: [
                the_pool_is_bounded_in_bytes,
                a_steady_frame_allocates_nothing,
            ]
            misuses: [
                of_textures_and_samplers,
                of_buffers,
                of_pipelines,
                of_passes,
                of_bindings,
                of_draws,
            ]
            order: [
                a_uniform_is_written_between_draws,
                vertices_and_indices_are_written_between_draws,
                passes_writes_and_reads_interleave,
                ranges_of_buffers_are_written_copied_and_read,
                a_read_waits_for_a_launch_that_is_not_the_last,
            ]
            sampling: [
                each_axis_has_its_own_address_mode,
                filters_and_level_clamps,
                arrays_cubes_and_volumes_are_sampled,
                a_drawn_depth_is_compared,
                floats_are_filtered_only_by_the_record,
            ]
            textures: [
                parts_of_layers_and_levels_are_written_and_read,
                a_layer_of_a_level_is_a_target,
                copies_go_between_shapes_levels_and_layers,
                mips_are_means,
                mips_of_one_layer_leave_the_others,
                one_level_is_bound_while_another_is_drawn_to,
            ]
            vertices: [
                every_packed_format,
                vertices_are_packed_or_plain,
                several_buffers_and_a_matrix_for_each_instance,
                a_long_stride_draws_or_is_refused,
            ]
        }
    };
}
