//! The works whose kernels are counted, and their targets.

use wgtensor::DType::{BF16, C64, C128, F8E4M3, F8E5M2, F16, F32, F64};
use wgtensor::{Conv, DType, Device, Result, Rng, Tensor};

use crate::compiler::Usage;
use crate::loops::per_multiply_add;

/// What each kernel of a work has to reach, besides spilling nothing.
#[derive(Clone, Copy)]
pub enum Target {
    MostInstructions(u64),
    FewestSubgroups(u64),
    /// The most instructions for each multiply-add, of which a thread makes so many in one trip of its largest innermost
    /// loop, and in one of the loop around that.
    MostPerMultiplyAdd(u64, [u64; 2]),
}

impl Target {
    pub fn is_met_by(self, usage: &Usage) -> bool {
        match self {
            Self::MostInstructions(most) => usage.instructions <= most,
            Self::FewestSubgroups(fewest) => usage.subgroups >= fewest,
            Self::MostPerMultiplyAdd(most, trips) => per_multiply_add(&usage.assembly, trips) <= most as f64,
        }
    }

    pub fn describe(self, usage: &Usage) -> String {
        match self {
            Self::MostInstructions(most) => format!("at most {most} instructions"),
            Self::FewestSubgroups(fewest) => format!("at least {fewest} subgroups"),
            Self::MostPerMultiplyAdd(most, trips) => {
                format!(
                    "{:.1} instructions a multiply-add, of at most {most}",
                    per_multiply_add(&usage.assembly, trips)
                )
            }
        }
    }
}

/// The instructions of an f16 op are those for the 8 elements that fill a thread's 16 bytes. A thread of a softmax
/// holds 16 elements, at 450 instructions for each 4. A sliced product in software f64 may take a quarter of what one
/// of small matrices does, which goes term by term.
const TARGETS: [(&str, Target); 9] = [
    ("add f16", Target::MostInstructions(130)),
    ("div f16", Target::MostInstructions(450)),
    ("exp f16", Target::MostInstructions(400)),
    ("softmax f32 rows of 1024", Target::MostInstructions(4 * 450)),
    ("matmul f32 4096", Target::FewestSubgroups(8)),
    ("matmul f64 in software", Target::MostPerMultiplyAdd(64, [16, 64])),
    ("matmul c128 in software", Target::MostPerMultiplyAdd(192, [4, 16])),
    ("matmul f64 in software, 8 x 8", Target::MostPerMultiplyAdd(260, [4, 256])),
    ("matmul c128 in software, 8 x 8", Target::MostPerMultiplyAdd(780, [1, 64])),
];

/// What a work does with two stored tensors of its shape.
type Op = fn(&Tensor, &Tensor) -> Result<Tensor>;

pub struct Work {
    pub name: String,
    pub target: Option<Target>,
    dtype: DType,
    shape: [usize; 2],
    op: Op,
}

impl Work {
    /// Whether it is about GPUs that have no f64.
    pub fn is_in_software(&self) -> bool {
        self.name.contains("in software")
    }

    pub fn queue(&self, gpu: &Device) -> Result<()> {
        let zeros = vec![0; self.shape[0] * self.shape[1] * self.dtype.size_in_bytes()];
        let stored = || Tensor::from_bytes(gpu, &zeros, self.shape, self.dtype);
        (self.op)(&stored()?, &stored()?)?.eval().map(drop)
    }
}

fn attended(queries: &Tensor, keys: &Tensor) -> Result<Tensor> {
    let keys = keys.reshape([128, -1, 64])?;
    queries.scaled_dot_product_attention(&keys, &keys, Default::default())
}

fn convolved(x: &Tensor, w: &Tensor, groups: usize) -> Result<Tensor> {
    let filters = w.reshape(-1)?.narrow(0, 0, 128 * 128 / groups * 9)?.reshape([128, -1, 3, 3])?;
    x.reshape([-1, 128, 64, 64])?.conv2d(&filters, None, Conv::default().padding(1).groups(groups))
}

pub fn works() -> Vec<Work> {
    const SQUARE: [usize; 2] = [1024, 1024];
    const LARGE: [usize; 2] = [4096, 4096];
    const LONG_ROWS: [usize; 2] = [256, 50257];

    let mut works = Vec::new();
    let mut add = |op_name: &str, detail: &str, dtypes: &[DType], shape: [usize; 2], op: Op| {
        for &dtype in dtypes {
            let name = format!("{op_name} {dtype} {detail}").trim_end().to_owned();
            let target = TARGETS.iter().find(|(of, _)| *of == name).map(|(_, target)| *target);
            works.push(Work { name, target, dtype, shape, op });
        }
    };
    add("add", "", &[F32, F16, BF16, F8E4M3, F8E5M2], SQUARE, |a, b| a.add(b));
    add("div", "", &[F32, F16], SQUARE, |a, b| a.div(b));
    add("sqrt", "", &[F32, F16, C64, C128], SQUARE, |x, _| x.sqrt());
    add("exp", "", &[F32, F16, F64, C64, C128], SQUARE, |x, _| x.exp());
    add("log", "", &[C64, C128], SQUARE, |x, _| x.log());
    add("sin", "", &[C64, C128], SQUARE, |x, _| x.sin());
    add("cosh", "", &[C64, C128], SQUARE, |x, _| x.cosh());
    add("tanh", "", &[C64, C128], SQUARE, |x, _| x.tanh());
    add("random", "", &[F32], SQUARE, |x, _| Rng::new(x.device(), 0).random(x.shape(), F32));
    add("normal", "", &[F32], SQUARE, |x, _| Rng::new(x.device(), 0).standard_normal(x.shape(), F32));
    add("add", "transposed", &[F32], LARGE, |a, b| a.add(b.transpose(0, 1)?));

    add("sum", "rows", &[F32], LARGE, |x, _| x.sum(1));
    add("sum", "columns", &[F32], LARGE, |x, _| x.sum(0));
    add("mean", "rows", &[F32], LARGE, |x, _| x.mean(1));
    add("prod", "rows", &[F32], LARGE, |x, _| x.prod(1));
    add("std", "rows", &[F32], LARGE, |x, _| x.std(1, 0));
    add("logsumexp", "rows", &[F32], LARGE, |x, _| x.logsumexp(1));
    add("argmax", "rows", &[F32], LARGE, |x, _| x.argmax(1));
    for (detail, shape) in [("rows of 1024", [8192, 1024]), ("rows of 50257", LONG_ROWS)] {
        add("softmax", detail, &[F32], shape, |x, _| x.softmax(1));
        add("layer_norm", detail, &[F32], shape, |x, _| x.layer_norm(1, 1e-5));
    }
    add("cumsum", "rows", &[F32], LARGE, |x, _| x.cumsum(1));
    add("cumprod", "rows", &[F32], LARGE, |x, _| x.cumprod(1));
    add("sort", "rows of 4096", &[F32, F64], LARGE, |x, _| x.sort(1, false));
    add("sort", "rows of 50257", &[F32], LONG_ROWS, |x, _| x.sort(1, false));
    add("histogram", "", &[F32], LARGE, |x, _| Ok(x.histogram((100, 0.0..=1.0), None)?.0));
    add("index_add", "", &[F32], LARGE, |x, y| x.index_add(&x.slice(wgtensor::s![0])?.cast(DType::I32)?, y, 0));

    add("fft", "rows of 4096", &[C64, C128], [16, 4096], |x, _| x.fft(1));
    add("fft", "rows of 400", &[C64, C128], [16, 400], |x, _| x.fft(1));

    add("conv2d", "3 x 3", &[F32], LARGE, |x, w| convolved(x, w, 1));
    add("conv2d", "depthwise", &[F32], LARGE, |x, w| convolved(x, w, 128));
    add("attention", "heads of 64", &[F32, F16], LARGE, |x, y| attended(&x.reshape([128, -1, 64])?, y));
    add("attention", "one query", &[F32], LARGE, |x, y| attended(&x.reshape([128, -1, 64])?.narrow(1, 0, 1)?, y));
    add("attention", "gradient, heads of 64", &[F32], LARGE, |x, _| attention_gradient(x, 64));
    add("attention", "gradient, heads of 128", &[F32], LARGE, |x, _| attention_gradient(x, 128));
    add("linear", "q4_0", &[F32], LARGE, |x, w| {
        x.slice(wgtensor::s![0])?.linear(&wgtensor::Quantized::new(w, wgtensor::QuantizedFormat::Q4_0)?)
    });
    add("linear", "q4_0, many rows", &[F32], LARGE, |x, w| {
        x.linear(&wgtensor::Quantized::new(w, wgtensor::QuantizedFormat::Q4_0)?)
    });
    add("matmul", "4096", &[F32], LARGE, |a, b| a.matmul(b));
    add("matmul", "1024", &[F64, C128], SQUARE, |a, b| a.matmul(b));
    add("matmul", "in software", &[F64, C128], SQUARE, |a, b| a.matmul(b));
    add("matmul", "in software, 8 x 8", &[F64, C128], SQUARE, |a, b| {
        a.reshape([-1, 8, 8])?.matmul(&b.reshape([-1, 8, 8])?)
    });
    add("matmul", "matrix by vector", &[F32, F16], LARGE, |a, b| a.matmul(&b.slice(wgtensor::s![0])?));
    add("matmul", "vector by matrix", &[F32, F16], LARGE, |a, b| a.slice(wgtensor::s![0])?.matmul(b));
    works
}

/// Of few heads, since the gradient's own kernels need it to fit one of lavapipe's bindings.
fn attention_gradient(x: &Tensor, head_size: usize) -> Result<Tensor> {
    let x = x.reshape((-1, 2048, head_size))?.narrow(0, 0, 16)?;
    let attended = |x: &[Tensor]| Ok([x[0].scaled_dot_product_attention(&x[0], &x[0], Default::default())?]);
    Ok(wgtensor::vjp(attended, &[&x])?.1.apply([x])?.remove(0))
}
