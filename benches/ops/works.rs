//! What is timed. `benches/compare.py` does the works of the same names in NumPy and PyTorch.

use wgtensor::{DType, Device, Result, Rng, Tensor, s};

type Body = fn(&Tensor, &Tensor) -> Result<Tensor>;

/// An expression of two square matrices.
pub struct Work {
    pub name: String,
    pub dtype: DType,
    pub side: usize,
    /// The matrices' worth of bytes that it has to read and write.
    pub traffic: f64,
    /// Its floating-point operations, where those are what it costs.
    pub flops: Option<f64>,
    pub body: Body,
}

impl Work {
    pub fn matrix_bytes(&self) -> usize {
        self.side * self.side * self.dtype.size_in_bytes()
    }

    /// Two stored matrices of scattered values between -2 and 2.
    pub fn inputs(&self, gpu: &Device) -> Result<[Tensor; 2]> {
        let input = |factor: u32| {
            let scattered = (Tensor::arange(gpu, 0..self.side * self.side, DType::U32)? * factor)?;
            let values = ((scattered / f64::from(1 << 30))? - 2.0)?;
            values.cast(self.dtype)?.reshape([self.side; 2])?.eval()
        };
        Ok([input(0x9e37_79b9)?, input(0x85eb_ca6b)?])
    }
}

/// Every work, on f32 matrices of `side` rows, or for wider dtypes on matrices of about the same bytes.
pub fn all(side: usize, matmul_side: usize) -> Vec<Work> {
    let work = |name: &str, traffic: f64, body: Body| Work {
        name: name.into(),
        dtype: DType::F32,
        side,
        traffic,
        flops: None,
        body,
    };
    let mut works = vec![
        work("add", 3.0, |a, b| a + b),
        work("add, scalar", 2.0, |a, _| a + 1.5),
        work("add, row broadcast", 2.0, |a, b| a + b.slice(s![0])),
        work("add, column broadcast", 2.0, |a, b| a + b.slice(s![0])?.unsqueeze(1)),
        work("add, transposed", 3.0, |a, b| a + b.transpose(0, 1)),
        work("add, ragged slices", 3.0, |a, b| a.slice(s![1.., 1..])? + b.slice(s![..-1, ..-1])),
        work("8 fused ops", 3.0, |a, b| ((((a * b + a)? * 0.5)? - b)?.abs()? + 1.0) * a - b),
        work("exp", 2.0, |a, _| a.exp()),
        work("tanh", 2.0, |a, _| a.tanh()),
        work("add + silu", 3.0, |a, b| a.add_silu(b)),
        work("cast to bf16", 1.5, |a, _| a.cast(DType::BF16)),
        work("uniform draws", 1.0, |a, _| Rng::new(a.device(), 0).random(a.shape(), DType::F32)),
        work("normal draws", 1.0, |a, _| Rng::new(a.device(), 0).standard_normal(a.shape(), DType::F32)),
        work("dropout", 2.0, |a, _| Rng::new(a.device(), 0).bernoulli(0.9, a.shape())?.select(a * (1.0 / 0.9), 0)),
        work("sum, all", 1.0, |a, _| a.sum(..)),
        work("sum, rows", 1.0, |a, _| a.sum(1)),
        work("sum, columns", 1.0, |a, _| a.sum(0)),
        work("sum, rows of 8", 1.125, |a, _| a.reshape([-1, 8])?.sum(1)),
        work("argmax", 1.0, |a, _| a.argmax(1)),
        work("softmax", 2.0, |a, _| a.softmax(1)),
        work("layer_norm", 2.0, |a, _| a.layer_norm(1, 1e-5)),
        work("cumsum", 2.0, |a, _| a.cumsum(1)),
        Work { side: side.div_ceil(16), ..work("cumsum, one row", 2.0, |a, _| a.reshape([-1])?.cumsum(0)) },
        Work {
            side: side.div_ceil(128),
            ..work("1,000 small adds", 3000.0, |a, b| (0..1000).try_fold(a.clone(), |_, _| (a + b)?.eval()))
        },
        work("matrix times vector", 1.0, |a, b| a.matmul(&b.slice(s![0])?)),
        work("vector times matrix", 1.0, |a, b| b.slice(s![0])?.matmul(a)),
        work("8 rows times matrix", 1.0, |a, b| b.slice(s![..8])?.matmul(&a.t()?)),
        Work { dtype: DType::F64, side: side * 5 / 7 / 8 * 8, ..work("exp, f64", 2.0, |a, _| a.exp()) },
        work("take rows", 2.0, |a, _| a.take(&Tensor::arange(a.device(), 0..a.shape()[0], DType::I32)?.flip(0)?, 0)),
        work("concat", 2.0, |a, b| Tensor::concat(&[a.slice(s![..;2])?, b.slice(s![..;2])?], 1)),
        work("sort, one row", 2.0, |a, _| a.reshape(-1)?.sort(0, false)),
        work("argsort, one row", 3.0, |a, _| a.reshape(-1)?.argsort(0, false)),
        work("sort, rows", 2.0, |a, _| a.sort(1, false)),
        work("sort, 32 long rows", 2.0, |a, _| long_rows(a)?.sort(1, false)),
        work("top 50, 32 long rows", 1.0, |a, _| Ok(long_rows(a)?.top_k(50, 1)?.0)),
        work("index_add, spread out", 1.125, |a, _| add_rows(a, 1 << 16)),
        work("index_add, all on one", 1.125, |a, _| add_rows(a, 1)),
        work("histogram", 1.0, |a, _| Ok(a.histogram((100, -2.0..=2.0), None)?.0)),
    ];
    for (name, dtype, share, body) in [
        ("matmul", DType::F32, 1, (|a, b| a.matmul(b)) as Body),
        ("matmul, f16", DType::F16, 1, |a, b| a.matmul(b)),
        ("matmul, transposed + gelu", DType::F32, 1, |a, b| a.matmul(&b.transpose(0, 1)?)?.gelu()),
        ("matmul, f64", DType::F64, 2, |a, b| a.matmul(b)),
        ("matmul, f64 of any scales", DType::F64, 4, |a, b| a.mul(50)?.exp()?.matmul(&b.mul(50)?.exp()?)),
        ("matmul, c128", DType::C128, 4, |a, b| a.matmul(b)),
    ] {
        let (side, operations) = (matmul_side.div_ceil(share), if dtype == DType::C128 { 8.0 } else { 2.0 });
        works.push(Work { dtype, side, flops: Some(operations * (side as f64).powi(3)), ..work(name, 3.0, body) });
    }
    // Three less than 2^20, or than 2^16, has a large prime factor.
    for (name, share, body) in [
        ("fft, rows", 2, (|a, _| a.fft(1)) as Body),
        ("fft, one row", 2, |a, _| a.reshape(-1)?.fft(0)),
        ("fft, both axes", 2, |a, _| a.fft2(..)),
        ("fft, a power of two", 8, |a, _| a.reshape(-1)?.fft(0)),
        ("fft, a prime", 8, |a, _| a.reshape(-1)?.slice(s![3..])?.fft(0)),
        ("fft, rows of 400", 2, |a, _| a.reshape(-1)?.slice(s![a.len() % 400..])?.reshape([-1, 400])?.fft(1)),
    ] {
        works.push(Work { dtype: DType::C64, side: 1 << (side / share).max(4).ilog2(), ..work(name, 2.0, body) });
    }
    // Their operations are the textbook's counts, in multiples of the side cubed.
    for (name, side, operations, body) in [
        ("cholesky", matmul_side, 1.0 / 3.0, (|a, _| dominant(a)?.cholesky()) as Body),
        ("solve", matmul_side, 2.0 / 3.0, |a, b| dominant(a)?.solve(&b.slice(s![0])?)),
        ("qr", matmul_side.div_ceil(4), 8.0 / 3.0, |a, _| Ok(a.qr()?.0)),
        ("eigh", matmul_side.div_ceil(4), 9.0, |a, _| Ok(a.eigh()?.1)),
        ("svd", matmul_side.div_ceil(4), 21.0, |a, _| {
            let (u, _, vh) = a.svd_reduced()?;
            u + vh
        }),
        ("eigvalsh", matmul_side.div_ceil(4), 4.0 / 3.0, |a, _| a.eigvalsh()),
        ("svdvals", matmul_side.div_ceil(4), 8.0 / 3.0, |a, _| a.svdvals()),
        ("eigvals", matmul_side.div_ceil(16), 10.0, |a, _| a.eigvals()),
    ] {
        for (dtype, suffix, side) in [(DType::F32, "", side), (DType::F64, ", f64", side.div_ceil(2))] {
            let flops = Some(operations * (side as f64).powi(3));
            works.push(Work { dtype, side, flops, ..work(&format!("{name}{suffix}"), 2.0, body) });
        }
    }
    // On a GPU that is a matrix of 262,144 x 64.
    for (name, body) in [
        ("qr, tall", (|a, _| Ok(a.reshape([-1, 64])?.qr()?.0)) as Body),
        ("svd, tall", |a, _| Ok(a.reshape([-1, 64])?.svd_reduced()?.0)),
        ("lstsq, tall", |a, b| Ok(a.reshape([-1, 64])?.lstsq(&b.reshape([-1, 64])?.slice(s![.., 0])?)?.solution)),
    ] {
        works.push(Work { side: matmul_side.next_multiple_of(8), ..work(name, 2.0, body) });
    }
    for (name, body) in [
        ("solve, 8 x 8", (|a, b| a.reshape([-1, 8, 8])?.solve(&b.slice(s![0, ..8])?)) as Body),
        ("eigh, 8 x 8", |a, _| Ok(a.reshape([-1, 8, 8])?.eigh()?.1)),
        ("svd, 8 x 8", |a, _| Ok(a.reshape([-1, 8, 8])?.svd_reduced()?.0)),
    ] {
        // On a GPU that is 102,400 matrices.
        works.push(Work { side: (side * 5 / 16).max(1).next_multiple_of(8), ..work(name, 2.0, body) });
    }
    for &dtype in DType::ALL.iter().filter(|&&dtype| dtype != DType::F32) {
        let side = (side * side * 4 / dtype.size_in_bytes().max(4)).isqrt() / 8 * 8;
        works.push(Work { dtype, side, ..work(&format!("add, {dtype}"), 3.0, |a, b| a + b) });
    }
    works
}

/// With a diagonal that makes it regular, and either triangle that of a positive definite matrix.
fn dominant(a: &Tensor) -> Result<Tensor> {
    Tensor::eye(a.device(), a.shape()[0], a.dtype())?.mul_add(2 * a.shape()[0] + 2, a)
}

fn long_rows(a: &Tensor) -> Result<Tensor> {
    a.reshape(-1)?.narrow(0, 0, a.len() / 32 * 32)?.reshape([32, -1])
}

/// Adds rows of 8 to so many of a table's 65,536.
fn add_rows(a: &Tensor, reached: u32) -> Result<Tensor> {
    let rows = a.reshape([-1, 8])?;
    let indices =
        Tensor::arange(a.device(), 0..rows.shape()[0], DType::U32)?.mul(0x9e37_79b9_u32)?.remainder(reached)?;
    Tensor::zeros(a.device(), [1 << 16, 8], a.dtype())?.index_add(&indices, rows, 0)
}

/// The first calls that are timed: everyday ops, then those with the most code.
pub const FIRST_CALLS: &[(&str, DType, Body)] = &[
    ("add", DType::F32, |a, b| a + b),
    ("softmax", DType::F32, |a, _| a.softmax(1)),
    ("matmul", DType::F32, |a, b| a.matmul(b)),
    ("pow", DType::C64, |a, b| a.pow(b)),
    ("add", DType::F64, |a, b| a + b),
    ("sin", DType::F64, |a, _| a.sin()),
    ("pow", DType::F64, |a, b| a.pow(b)),
    ("tan", DType::C128, |a, _| a.tan()),
    ("pow", DType::C128, |a, b| a.pow(b)),
    ("fft", DType::C128, |a, _| a.fft(1)),
    ("svd, 8 x 8", DType::C128, |a, _| Ok(a.reshape([-1, 8, 8])?.svd_reduced()?.0)),
    ("six ops at once, for each kernel", DType::F32, |a, b| {
        a.cumsum(0)?.sort(1, false)?.log_softmax(0)?.t()?.matmul(b)?.rms_norm(1, 0.0)?.std(0, 1)
    }),
    ("a chain of 60 ops, for each kernel", DType::F64, |a, b| (0..20).try_fold(a.clone(), |x, _| (&x * b + a)?.exp())),
];
