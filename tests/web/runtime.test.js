import { after, test } from "node:test";
import { launch } from "./chromium.js";
import { withRust } from "./rust.js";

const browser = await launch();
after(() => browser.close());

const REFUSED_BUFFER = /^captured: .*(OUT_OF_DEVICE_MEMORY|Invalid Buffer|Invalid BindGroup|Invalid CommandBuffer)/;
const REFUSED_KERNEL = /I32_mul|^captured: .*Invalid (ComputePipeline|CommandBuffer)/;

/** Each test in src/, with what the browser is expected to say about the failure that it provokes. */
const TESTS = /** @type {const} */ ([
  ["a_custom_op_fuses_and_its_mistakes_are_reported_at_once"],
  ["a_device_and_buffers_can_be_shared_with_wgpu"],
  ["a_safetensors_file_may_hold_more_bits_than_a_usize_counts"],
  ["shapes_that_depend_on_values_need_no_blocking"],
  ["printing_needs_no_read"],
  ["a_long_loop_holds_constant_memory"],
  ["memory_is_freed_without_the_garbage_collector"],
  ["a_loop_that_never_yields_gives_its_result"],
  ["a_long_read_takes_few_round_trips_unless_memory_is_limited"],
  ["a_gpu_is_measured_when_it_is_opened"],
  ["a_browser_without_subgroups_gets_kernels_without_them"],
  ["so_does_one_that_cannot_number_them"],
  ["reads_complete_under_spawn_local"],
  ["a_tensor_may_be_larger_than_a_binding"],
  ["sizes_past_32_bits_do_not_wrap"],
  ["each_take_of_a_batch_keeps_its_own_fault"],
  ["a_profile_spans_awaits"],
  ["a_device_opens_after_a_refusal_and_a_browser_that_lacks_a_limit_is_told_to_update"],
  ["a_refused_allocation_fails_each_read_that_depends_on_it", REFUSED_BUFFER],
  ["a_dropped_batch_never_gives_stale_data", REFUSED_BUFFER],
  ["a_refused_upload_fails_the_end_of_a_long_chain", REFUSED_BUFFER],
  ["a_read_whose_own_buffer_is_refused_can_be_repeated", REFUSED_BUFFER],
  ["a_refused_kernel_fails_its_results", REFUSED_KERNEL],
  ["a_lost_device_fails_every_read"],
]);

for (const [name, expected] of TESTS) {
  test(name.replaceAll("_", " "), () =>
    withRust(browser, (rust) => rust.evaluate((rust, name) => rust[name](), name), expected),
  );
}
