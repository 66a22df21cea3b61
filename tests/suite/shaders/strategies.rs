//! Which strategy each conformance case takes on a GPU, so that none of them goes untested.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex};

use wgtensor::{DType, Device, Quantized, QuantizedFormat, Result, Tensor, Testing, Tuning};
use wgtensor_conformance::{Level, cases};

use crate::support::borrowed::gpu_within;

/// A case takes the first row of its family whose filter it matches. One of its launches then has all of the words.
const TAKEN: &[(&str, &str)] = &[
    ("layout transposed tall", "map/flat"),
    ("layout both transposed", "map/transposed"),
    ("layout transposed", "map/transposed"),
    ("layout f32 contiguous", "map/flat reads=Same,Vector(4) writes=Apart,Vector(4)"),
    ("layout f16 offset", "map/flat reads=Same,Shifted(8)"),
    ("layout u8 flipped aligned", "map/flat reads=Same,Reversed(16)"),
    ("layout u8 flipped ragged", "map/flat reads=Same,Reversed(16),straddling"),
    ("layout f32 row ragged", "map/flat reads=Same,Shifted(4),straddling"),
    ("layout f16 column ragged", "map/flat reads=Same,Same,straddling"),
    ("layout", "map/flat"),
    ("random reduced", "reduce/rows"),
    ("random", "map/flat"),
    ("sampling gamma", "random/gamma"),
    ("sampling vonmises", "random/von_mises"),
    ("sampling zipf", "random/zipf"),
    ("sampling", "random/counts"),
    ("reduction hamming_distance", "reduce/rows"),
    ("reduction millions", "reduce/columns ToPartials=true"),
    ("reduction empty", "reduce/rows"),
    ("reduction far", "reduce/rows Acc=Moments ToPartials=true"),
    ("reduction long leading axis", "reduce/columns ToPartials=true"),
    ("reduction leading axis", "reduce/columns ToPartials=false"),
    ("reduction std c64 transposed", "reduce/rows Acc=Moments"),
    ("reduction view", "reduce/columns"),
    ("reduction sum f32 long rows", "reduce/rows FromPartials=true"),
    ("reduction", "reduce/rows Subgroups=true Teams=true"),
    ("rows cumsum long leading axis", "scan/serial Levels=2"),
    ("rows cumsum leading axis", "scan/groups"),
    ("rows cumsum view", "scan/serial"),
    ("rows cumsum f32 long rows", "scan/rows Monotone=true Levels=1"),
    ("rows cumsum", "scan/rows Subgroups=true"),
    ("rows cumprod leading axis", "scan/serial Monotone=false"),
    ("rows cumprod view", "scan/serial Monotone=false"),
    ("rows cumprod", "scan/rows Monotone=false"),
    ("rows gradient", "reduce/rows Acc=Covariance Applies=true"),
    ("rows leading axis", "reduce/columns Applies=true"),
    ("rows view", "reduce/columns Applies=true"),
    ("rows many long", "reduce/in_registers Blocks=8"),
    ("rows long", "reduce/rows Applies=true FromPartials=true"),
    ("rows f64", "reduce/rows Applies=true"),
    ("rows 5001", "reduce/in_registers Blocks=4 writes=Apart,Shifted(8)"),
    ("rows tiny", "reduce/in_registers Blocks=1"),
    ("rows", "reduce/in_registers Subgroups=true"),
    ("sequential cumsum columns", "scan/serial Monotone=true"),
    ("sequential cumsum", "scan/rows Monotone=true"),
    ("sequential columns", "reduce/columns"),
    ("sequential norms long", "reduce/rows Acc=Squares"),
    ("sequential norms", "reduce/in_registers"),
    ("sequential", "reduce/rows"),
    ("fft small factors", "fft/mixed_radix"),
    ("fft real", "fft/mixed_radix"),
    ("fft", "fft/in_registers Threads=256 Unrolled=true"),
    ("matmul empty", "map/flat"),
    ("matmul f32 millions", "matmul/tiled Rows=8 Carry=Packed Buffers=2"),
    ("matmul i32 millions", "matmul/tiled Rows=8 Carry=Nothing"),
    ("matmul batches tiles", "matmul/tiled batches=3"),
    ("matmul long thin tiles", "matmul/tiled batches=2 layers=16"),
    ("matmul c128 tiles", "matmul/direct"),
    ("matmul many", "matmul/direct"),
    ("matmul long inner", "matmul/vector"),
    ("matmul rows weights", "matmul/vector AlongInner=true Rows=8"),
    ("matmul rows matrix", "matmul/vector AlongInner=false Rows=4"),
    ("matmul by", "matmul/vector Subgroups=true"),
    ("matmul broadcast", "matmul/vector"),
    ("matmul", "matmul/tiled"),
    ("linalg qr small", "linalg/small_qr"),
    ("linalg qr large", "linalg/block_factor side=11"),
    ("linalg qr tall", "linalg/qr_panel splits=9"),
    ("linalg qr blocks", "linalg/block_factor side=128"),
    ("linalg eigh small", "linalg/jacobi Hermitian=true"),
    ("linalg svd small", "linalg/jacobi Hermitian=false"),
    ("linalg eigh blocks", "matmul/tiled"),
    ("linalg eigh", "linalg/merge Stage=Product"),
    ("linalg svd blocks", "linalg/reduction_step Hermitian=false"),
    ("linalg eig panels", "linalg/reduction_products terms=31"),
    ("linalg svd", "linalg/reflect len=19"),
    ("linalg eigvals graded", "linalg/balance"),
    ("linalg eigvals", "linalg/schur"),
    ("linalg eig graded", "linalg/block_offsets"),
    ("linalg eig", "linalg/eigenvectors"),
    ("linalg small", "linalg/eliminate"),
    ("linalg solve blocks", "linalg/update"),
    ("linalg cholesky", "linalg/substitute Unrolled=true"),
    ("linalg lu tall", "linalg/tall_panel"),
    ("linalg lu", "linalg/row_order"),
    ("linalg", "linalg/panel Width=32"),
    ("conv tiles last", "matmul/tiled Unfolded=b ByChannels=true"),
    ("conv tiles", "matmul/tiled Unfolded=b ByChannels=false"),
    ("conv few windows", "matmul/vector Unfolded=a Axes=3"),
    ("conv many groups", "matmul/direct Unfolded=b"),
    ("conv pointwise", "matmul/vector Axes=0"),
    ("conv depthwise strided", "conv/depthwise Span=3 Step=2"),
    ("conv depthwise dilated", "conv/depthwise Span=1"),
    ("conv depthwise", "conv/depthwise"),
    ("conv gaps", "conv/depthwise inner=0"),
    ("conv", "matmul/vector Unfolded=b"),
    ("indexing take", "gather"),
    ("indexing take_along_axis", "gather"),
    ("gather", "gather"),
    ("sort short", "sort/bitonic Gives=Indices"),
    ("sort u8 long", "sort/count"),
    ("sort f16 long", "sort/scan"),
    ("sort f32 long", "sort/spread Reads=Pairs Refills=false"),
    ("sort long", "sort/spread Refills=true"),
    ("top_k", "reduce/rows"),
    ("searchsorted", "search"),
    ("histogram many bins", "count Edges=true Slots=0"),
    ("histogram", "count Edges=true Slots=2048"),
    ("cummax", "scan/rows Acc=Greatest"),
    ("scatter replace", "scatter Combine=false"),
    ("scatter", "scatter Totals=true span=256"),
    ("attention gradient", "attention/backwards"),
    ("attention long", "attention/merge"),
    ("attention tiles", "attention/tiled Subgroups=true Split=false"),
    ("attention single", "attention/single Split=false"),
    ("quantized tiles", "matmul/tiled Inner=1 Columns=4"),
    ("quantized f32", "quantized Rows=1 Unrolled=8"),
    ("quantized", "quantized Unrolled=1"),
    ("", "map/flat"),
];

type Work<'a> = &'a dyn Fn(&Device) -> Result<()>;

/// The launches that `work` makes on a device with these limits, and runs none of.
fn launches(limits: Option<wgpu::Limits>) -> impl Fn(Work) -> Vec<String> {
    let launches = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&launches);
    let observe =
        Some(Arc::new(move |event: &str| seen.lock().unwrap().extend((event != "schedule").then(|| event.to_owned())))
            as _);
    let testing = Testing { observe, gpu_tuning: Some(true), dry_run: true, ..Testing::default() };
    let gpu = match limits {
        Some(limits) => gpu_within(limits, testing),
        None => Device::builder().baseline(false).testing(testing).build().unwrap(),
    };
    assert_eq!(gpu.info().tuning, Tuning::Gpu);
    move |work| {
        work(&gpu).unwrap();
        std::mem::take(&mut launches.lock().unwrap())
    }
}

fn has_all(launch: &str, words: &str) -> bool {
    words.split(' ').all(|wanted| launch.split(' ').any(|word| word == wanted))
}

#[test]
fn each_case_takes_its_strategy() {
    let (launches, mut unused, mut strays) = (launches(None), BTreeSet::from_iter(TAKEN), Vec::new());
    for case in cases(Level::Full) {
        let is_of_family = |filter: &str| case.name().starts_with(filter.split(' ').next().unwrap());
        let row @ (_, words) = TAKEN.iter().find(|(filter, _)| case.matches(filter) && is_of_family(filter)).unwrap();
        unused.remove(row);
        let made = launches(&|gpu| case.queue_kernels(gpu));
        if !made.is_empty() && !made.iter().any(|launch| has_all(launch, words)) {
            strays.push(format!("`{}` has no launch with `{words}`: {made:?}", case.name()));
        }
    }
    assert!(strays.is_empty() && unused.is_empty(), "{}\nno case matches {unused:?}", strays.join("\n"));
}

/// The names of the templates that have an entry point.
pub fn kernel_files() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders/kernels");
    let entries =
        |folder: &Path| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    let files = entries(&root).into_iter().flat_map(|path| if path.is_dir() { entries(&path) } else { vec![path] });
    let kernels = files.filter(|file| std::fs::read_to_string(file).unwrap().contains("@compute"));
    kernels
        .map(|file| file.strip_prefix(&root).unwrap().with_extension("").to_string_lossy().replace('\\', "/"))
        .collect()
}

#[test]
fn every_kernel_file_is_taken() {
    for name in kernel_files() {
        // Software adapters take theirs in every test, and the others have test files of their own.
        let is_tested_elsewhere = ["/software", "/matrix_units", "/sliced"].iter().any(|end| name.ends_with(end));
        assert!(is_tested_elsewhere || TAKEN.iter().any(|(_, words)| has_all(words, &name)), "{name}");
    }
}

#[test]
fn many_rows_decode_quantised_weights_in_large_tiles() {
    let made = launches(None)(&|gpu| {
        let weights = Quantized::from_bytes(gpu, &vec![0; 2048 * 2 * 18], [2048, 64], QuantizedFormat::Q4_0)?;
        Tensor::zeros(gpu, [2, 512, 64], DType::F32)?.eval()?.linear(&weights)?.silu()?.eval().map(drop)
    });
    assert!(made.len() == 2 && has_all(&made[1], "matmul/tiled Rows=8 Bits=4"), "{made:#?}");
}

#[test]
fn downlevel_limits_are_enough_for_the_kernels_for_gpus() {
    let made = launches(Some(wgpu::Limits::downlevel_defaults()))(&|gpu| {
        let x = Tensor::zeros(gpu, [2048, 2048], DType::F32)?.eval()?;
        x.matmul(&x)?.eval().map(drop)
    });
    assert!(made.iter().any(|launch| has_all(launch, "matmul/tiled Rows=8 Buffers=1")), "{made:#?}");
}
