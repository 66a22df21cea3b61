use wgtensor_conformance::Rng;

use super::{FreeLists, Limits, Request, SLACK, Usage};

const MIB: u64 = 1 << 20;

/// A pool whose buffers are just their sizes. It checks the budget at every step.
struct Model {
    free_lists: FreeLists<u64>,
    made: u32,
    peak_live: u64,
}

type Loan = (Request, u64);

impl Model {
    fn new() -> Self {
        Self { free_lists: FreeLists::new(Limits { idle: u64::MAX, total: None }), made: 0, peak_live: 0 }
    }

    fn lease(&mut self, bytes: u64) -> Loan {
        let request = Request::new(Usage::Tensor, bytes, u64::MAX);
        let size = self.free_lists.take(&request).unwrap_or_else(|| {
            self.free_lists.make_room(&request);
            self.free_lists.note_lent(&request, request.size);
            self.made += 1;
            request.size
        });
        self.peak_live = self.peak_live.max(self.free_lists.live_bytes());
        let (held, peak) = (self.free_lists.held_bytes(), self.peak_live);
        assert!(size >= bytes && held <= peak + peak / 2 + SLACK + MIB, "{held} held at a peak of {peak}");
        (request, size)
    }

    fn free(&mut self, (request, size): Loan) {
        self.free_lists.put_back(&request, size, size);
    }

    /// Makes each tensor from the one before it. Returns how many buffers that took.
    fn chain(&mut self, sizes: impl IntoIterator<Item = u64>) -> u32 {
        let (before, mut last) = (self.made, None);
        for bytes in sizes {
            let next = self.lease(bytes);
            last.replace(next).into_iter().for_each(|loan| self.free(loan));
        }
        last.into_iter().for_each(|loan| self.free(loan));
        self.made - before
    }
}

#[test]
fn no_order_of_sizes_passes_the_budget() {
    for seed in 0..50 {
        let (mut rng, mut model, mut loans) = (Rng::with_seed(seed), Model::new(), Vec::new());
        for _ in 0..2000 {
            if rng.usize(..12) < loans.len() {
                model.free(loans.swap_remove(rng.usize(..loans.len())));
            } else {
                let bits = rng.u32(10..32);
                loans.push(model.lease(rng.u64(..1 << bits)));
            }
        }
        loans.into_iter().for_each(|loan| model.free(loan));
        model.free_lists.clear();
        assert_eq!((model.free_lists.held_bytes(), model.free_lists.live_bytes(), model.free_lists.excess), (0, 0, 0));
    }
}

#[test]
fn small_tensors_that_stay_do_not_pin_large_buffers() {
    let mut model = Model::new();
    for _ in 0..100 {
        model.chain([100 * MIB, 100 * MIB, 99 * MIB]);
        model.lease(MIB);
    }
}

#[test]
fn a_loop_makes_no_buffer_from_its_third_turn_on() {
    let shrinking = [100, 100, 50, 50, 25, 25, 12, 12, 6, 6];
    let loops: [&[u64]; 5] =
        [&[3000, 3000, 3000], &shrinking, &[80, 1, 90, 1, 100, 1], &[3, 9, 3, 12, 12, 3, 1], &[10, 20, 40, 80, 40, 20]];
    for sizes in loops {
        let mut model = Model::new();
        let made = [(); 6].map(|()| model.chain(sizes.iter().map(|size| size * MIB)));
        assert_eq!(made[2..], [0; 4], "{sizes:?}");
    }
}

#[test]
fn any_loop_whose_buffers_fit_in_the_budget_together_settles_as_soon() {
    for seed in 0..300 {
        let (mut rng, mut model) = (Rng::with_seed(seed), Model::new());
        model.lease(1000 * MIB);
        let sizes: Vec<_> = (0..20).map(|_| rng.u64(MIB..20 * MIB)).collect();
        let made = [(); 4].map(|()| model.chain(sizes.iter().copied()));
        assert_eq!(made[2..], [0; 2], "{sizes:?}");
    }
}

#[test]
fn a_growing_tensor_holds_little_however_large_the_peak_has_been() {
    let mut model = Model::new();
    model.chain([1000 * MIB]);
    let before = model.free_lists.held_bytes();
    let made = model.chain((1..=1000).map(|rows| rows * 3072));
    // The last two values, and the buffer that they have just outgrown.
    assert!(
        made < 200 && model.free_lists.held_bytes() - before <= 3 * 3 * MIB,
        "{made}, {}",
        model.free_lists.held_bytes()
    );
}
