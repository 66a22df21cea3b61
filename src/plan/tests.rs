use super::*;
use crate::kernel::Lanes;

pub fn device(tuning: Tuning) -> Capabilities {
    Capabilities {
        hardware_f64: false,
        conversions: &[],
        subgroups: false,
        matrix_size: None,
        widest_subgroup: 64,
        workgroup_bytes: 16_352,
        has_few_registers: false,
        compiles_slowly: false,
        most_threads: GPU_THREADS,
        hoists_params: false,
        pairs_words: false,
        bindings: 8,
        binding_bytes: 128 << 20,
        binding_alignment: 256,
        max_tensor_bytes: 256 << 20,
        submit_work: 1 << 33,
        tuning,
    }
}

/// The launch that copies `view` of an f32 tensor of shape `stored`.
fn copy(device: &Capabilities, stored: &[usize], view: impl Fn(&Layout) -> Layout) -> Launch {
    let mut plan = Plan::new(device);
    let x = Expression::of(plan.add_tensor(DType::F32, stored).unwrap()).viewed(view);
    let target = plan.add_tensor(DType::F32, &x.shape).unwrap();
    plan.map(&x, &target);
    plan.launches.pop().unwrap()
}

/// How the one operand of a copy is read, once its result is stored 16 bytes at a time.
fn read_as(launch: &Launch) -> ([Lanes; 2], bool) {
    assert_eq!(launch.kernel.ports.last().unwrap().writes[0].lanes[1], Lanes::Vector(4));
    let read = launch.kernel.ports[0].reads[0];
    (read.lanes, read.straddles)
}

#[test]
fn each_layout_class_moves_16_bytes_at_a_time() {
    for device in [Tuning::Software, Tuning::Gpu].map(device) {
        let lanes = |launch: Launch| read_as(&launch).0;
        let square = |layout: &Layout| layout.broadcast_to(&[64, 64]).unwrap();
        assert_eq!(lanes(copy(&device, &[1001], Layout::clone)), [Lanes::Same, Lanes::Vector(4)]);
        assert_eq!(lanes(copy(&device, &[], square)), [Lanes::Same, Lanes::Same]);
        assert_eq!(lanes(copy(&device, &[64], square)), [Lanes::Same, Lanes::Vector(4)]);
        assert_eq!(lanes(copy(&device, &[64, 1], square))[1], Lanes::Same);
        assert_eq!(lanes(copy(&device, &[64, 64], |x| x.pick([1, 0]))), [Lanes::Vector(4), Lanes::Apart]);
    }
}

#[test]
fn a_gpu_reads_ragged_shifted_and_flipped_rows_in_vectors() {
    let device = device(Tuning::Gpu);
    let class = |stored: &[usize], view: fn(&Layout) -> Layout| {
        let ([_, cols], straddles) = read_as(&copy(&device, stored, view));
        (cols, straddles)
    };
    assert_eq!(class(&[1001], |x| x.narrow(0, 1, 1000, 1)), (Lanes::Shifted(4), false));
    assert_eq!(class(&[100, 102], |x| x.narrow(1, 1, 100, 1)), (Lanes::Shifted(4), false));
    assert_eq!(class(&[100, 102], |x| x.narrow(1, 1, 101, 1)), (Lanes::Shifted(4), true));
    assert_eq!(class(&[100, 101], |x| x.narrow(1, 100, 101, -1)), (Lanes::Reversed(4), true));
    assert_eq!(class(&[101], |x| x.broadcast_to(&[100, 101]).unwrap()), (Lanes::Shifted(4), true));
    assert_eq!(class(&[100, 1], |x| x.broadcast_to(&[100, 101]).unwrap()), (Lanes::Same, true));
    let turned = copy(&device, &[101, 103], |x| x.pick([1, 0])).kernel;
    assert_eq!((turned.strategy.name, turned.ports[0].reads[0].lanes[0]), ("map/transposed", Lanes::Shifted(4)));
}

#[test]
fn paired_words_move_32_bytes_at_a_time_where_rows_allow() {
    let device = Capabilities { pairs_words: true, ..device(Tuning::Software) };
    let stored = |launch: Launch| launch.kernel.ports.last().unwrap().writes[0].lanes[1];
    let rows_of = |len: usize| copy(&device, &[len], |row| row.broadcast_to(&[64, len]).unwrap());
    assert_eq!(stored(copy(&device, &[1001], Layout::clone)), Lanes::Vector(8));
    assert_eq!(stored(copy(&device, &[64, 64], |x| x.pick([1, 0]))), Lanes::Vector(8));
    assert_eq!([stored(rows_of(24)), stored(rows_of(20))], [Lanes::Vector(8), Lanes::Vector(4)]);
}

#[test]
fn a_software_adapter_gets_a_tensor_larger_than_a_binding_in_pieces() {
    let device = device(Tuning::Software);
    let mut plan = Plan::new(&device);
    let x = Expression::of(plan.add_tensor(DType::F32, &[1 << 13, 1 << 13]).unwrap());
    let target = plan.add_tensor(DType::F32, &x.shape).unwrap();
    plan.map(&x, &target);
    assert_eq!(plan.launches.len(), 3);
    let last_rows = x.viewed(|x| x.narrow(0, 8000, 100, 1));
    let target = plan.add_tensor(DType::F32, &last_rows.shape).unwrap();
    plan.map(&last_rows, &target);
    assert_eq!(plan.launches.len(), 4);
    assert!(plan.launches.iter().all(|launch| launch.kernel == copy(&device, &[64, 64], Layout::clone).kernel));
}

#[test]
fn a_large_transposed_operand_is_cut_along_both_axes() {
    let device = device(Tuning::Software);
    let mut plan = Plan::new(&device);
    let x = Expression::of(plan.add_tensor(DType::F32, &[1 << 13, 1 << 13]).unwrap()).viewed(|x| x.pick([1, 0]));
    let target = plan.add_tensor(DType::F32, &x.shape).unwrap();
    plan.map(&x, &target);
    assert_eq!(plan.launches.len(), 9);
    let small = copy(&device, &[64, 64], |x| x.pick([1, 0])).kernel;
    assert!(plan.launches.iter().all(|launch| launch.kernel == small));
}

#[test]
fn sizes_are_no_part_of_a_kernel() {
    let device = device(Tuning::Gpu);
    let transposed = |shape: &[usize]| copy(&device, shape, |x| x.pick([1, 0])).kernel;
    assert_eq!(transposed(&[16, 20]), transposed(&[4096, 2000]));
}

#[test]
fn a_long_launch_is_cut_into_short_dispatches_that_cover_it() {
    let device = Capabilities { submit_work: 1 << 29, ..device(Tuning::Software) };
    let mut launch = copy(&device, &[1 << 26], Layout::clone);
    (launch.groups, launch.work_per_group) = (1_000_003, 2000);
    let mut next = 0;
    for part in launch.parts(device.submit_work, &[]) {
        assert!(part.work <= device.submit_work && part.grid.iter().all(|&side| side <= 65_535));
        assert!(part.params[1] == next && part.grid[0] * part.grid[1] >= part.params[2] - next);
        next = part.params[2];
    }
    assert_eq!(next, 1_000_003);
}
