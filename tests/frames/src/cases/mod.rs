//! Chosen cases. Each takes any device, and compares what it draws with values from the CPU.

// The name of a case says what it shows.
#![allow(missing_docs)]

pub mod colors;
pub mod depth;
pub mod formats;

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
            formats: [
                every_format_is_written_and_read,
                every_format_is_sampled,
                every_renderable_format_is_drawn_to,
                every_renderable_format_is_copied,
                integer_clears_keep_every_bit,
                sixteen_bit_depths_are_written,
                compressed_formats_by_the_record,
            ]
        }
    };
}
