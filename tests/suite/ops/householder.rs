//! How QR, `eigh` and `svd` of large matrices are spread over a GPU, by counts from a dry run.

use std::sync::{Arc, Mutex};

use wgtensor::prelude::*;
use wgtensor::{MatrixNorm, Result, Testing};

use crate::support::common::gpu_with;

type Call = fn(&Tensor) -> Result<Tensor>;

const QR: Call = |a| Ok(a.qr()?.0);
const EIGH: Call = |a| Ok(a.eigh()?.1);
const SVD: Call = |a| a.svd_reduced().and_then(|(u, _, vh)| u.sum(..).add(vh.sum(..)));
const LSTSQ: Call = |a| Ok(a.lstsq(&a.narrow(1, 0, 1)?)?.solution);

#[derive(Debug)]
struct Launch(String);

impl Launch {
    fn number(&self, name: &str) -> u64 {
        self.0.split(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('=')?.parse().ok()).unwrap()
    }

    /// Its estimated instructions.
    fn work(&self) -> u64 {
        self.number("groups") * self.number("group_work")
    }

    fn is_product(&self) -> bool {
        self.0.starts_with("matmul/")
    }
}

/// Those of `call` on a stored `f32` matrix, with the kernels for GPUs.
fn launches(shape: [usize; 2], call: Call) -> Vec<Launch> {
    let launches = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&launches);
    let observe = move |event: &str| seen.lock().unwrap().extend((event != "schedule").then(|| Launch(event.into())));
    let testing = Testing { gpu_tuning: Some(true), dry_run: true, ..Testing::default() };
    let gpu = gpu_with(Testing { observe: Some(Arc::new(observe)), ..testing });
    let a = Tensor::ones(&gpu, shape, DType::F32).contiguous().eval().unwrap();
    launches.lock().unwrap().clear();
    _ = call(&a).eval().unwrap();
    std::mem::take(&mut launches.lock().unwrap())
}

fn work<'a>(launches: impl IntoIterator<Item = &'a Launch>) -> u64 {
    launches.into_iter().map(Launch::work).sum()
}

#[test]
fn most_of_the_work_is_in_products() {
    for (name, call, side) in [("qr", QR, 2048), ("eigh", EIGH, 4096), ("svd", SVD, 2048)] {
        let all = launches([side; 2], call);
        let share = work(all.iter().filter(|launch| launch.is_product())) as f64 / work(&all) as f64;
        assert!(share > 0.5, "{name}: {share}");
    }
}

#[test]
fn a_column_takes_few_launches() {
    for (name, call, most) in [("qr", QR, 1300), ("eigh", EIGH, 2300), ("svd", SVD, 5700)] {
        let count = launches([1024; 2], call).len();
        assert!(count <= most, "{name}: {count}");
    }
}

/// The slowest GPUs are given 2^35 instructions in a submit, and no workgroup may take more than a sliver of that.
#[test]
fn a_tall_matrix_fills_the_gpu_in_short_launches() {
    for (name, call) in [("qr", QR), ("svd", SVD), ("lstsq", LSTSQ)] {
        for launch in launches([250_000, 64], call) {
            assert!(launch.work() < 1 << 32 && launch.number("group_work") < 1 << 24, "{name}: {launch:?}");
            assert!(launch.work() < 1 << 25 || launch.number("groups") >= 100, "{name}: {launch:?}");
        }
    }
}

#[test]
fn values_alone_form_no_vectors() {
    let calls: [(Call, Call); 5] = [
        (Tensor::eigvalsh, EIGH),
        (Tensor::svdvals, SVD),
        (Tensor::matrix_rank, SVD),
        (|a| a.matrix_norm(MatrixNorm::Two), SVD),
        (|a| a.matrix_norm(MatrixNorm::Nuclear), SVD),
    ];
    for (values, vectors) in calls {
        for side in [8, 300] {
            let alone = launches([side; 2], values);
            for word in ["Vectors=true", "Stage=Vectors", "linalg/block_factor", "linalg/reflect "] {
                assert!(!alone.iter().any(|launch| launch.0.contains(word)), "{word} at {side}");
            }
            assert!(side == 8 || work(&alone) < work(&launches([side; 2], vectors)));
        }
    }
}
