//! Escape times of z ↦ z² + c, written as tensor ops on complex numbers.

use wasm_bindgen::prelude::*;
use wgtensor::{DType, Device, Result, Tensor};

use crate::Gpu;

/// Steps between tests for escape. Steps past it do no harm, as [`smooth_time`] discounts them.
const STEPS_PER_ROUND: u32 = 4;
/// An orbit has escaped once |z|² is past this. A round that starts below it ends within the range of f32.
const ESCAPE: f32 = 128.0;
/// After this many rounds, escaped points are dropped and the caller may give up.
const ROUNDS_PER_READ: u32 = 8;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "AbortSignal")]
    pub type AbortSignal;

    #[wasm_bindgen(method, getter)]
    fn aborted(this: &AbortSignal) -> bool;
}

#[wasm_bindgen]
impl Gpu {
    /// For each pair `re, im` of `points`, the steps that its orbit takes to escape when computed in `dtype`.
    /// It is NaN for those that are still bounded after `limit` steps, or when `signal` is raised.
    #[wasm_bindgen(js_name = escapeTimes)]
    pub async fn escape_times(
        &self,
        points: Vec<f64>,
        dtype: String,
        limit: u32,
        signal: AbortSignal,
    ) -> Result<Vec<f32>, JsError> {
        let mut times = vec![f32::NAN; points.len() / 2];
        let mut owners: Vec<usize> = (0..times.len()).collect();
        let mut orbits = Orbits::start(&self.0, &points, dtype.parse()?)?;
        for _ in 0..limit.div_ceil(STEPS_PER_ROUND * ROUNDS_PER_READ) {
            if owners.is_empty() || signal.aborted() {
                break;
            }
            for _ in 0..ROUNDS_PER_READ {
                orbits = orbits.after_round()?;
            }
            let (norms, rounds) = (orbits.norm_sqr()?.to_vec_async::<f32>(), orbits.rounds.to_vec_async::<u32>());
            let mut bounded = Vec::new();
            for (at, (norm_sqr, rounds)) in (0_u32..).zip(norms.await?.into_iter().zip(rounds.await?)) {
                if norm_sqr < ESCAPE {
                    bounded.push(at);
                } else {
                    times[owners[at as usize]] = smooth_time(rounds, norm_sqr);
                }
            }
            owners = bounded.iter().map(|&at| owners[at as usize]).collect();
            orbits = orbits.only(&bounded)?;
        }
        Ok(times)
    }
}

struct Orbits {
    c: Tensor,
    z: Tensor,
    /// How many rounds each began without having escaped.
    rounds: Tensor,
}

impl Orbits {
    fn start(gpu: &Device, points: &[f64], dtype: DType) -> Result<Self> {
        let bytes: Vec<u8> = points.iter().flat_map(|part| part.to_le_bytes()).collect();
        let shape = [points.len() / 2];
        let c = Tensor::from_bytes(gpu, &bytes, shape, DType::C128)?.cast(dtype)?.eval()?;
        // Stored zeros let the first round share the kernels of the later ones.
        let zeros = |dtype| Tensor::zeros(gpu, shape, dtype)?.eval();
        Ok(Self { c, z: zeros(dtype)?, rounds: zeros(DType::U32)? })
    }

    /// Single precision is enough to tell how far out an orbit is.
    fn norm_sqr(&self) -> Result<Tensor> {
        self.z.cast(DType::C64)?.norm_sqr()
    }

    fn after_round(&self) -> Result<Self> {
        let is_bounded = self.norm_sqr()?.lt(ESCAPE)?;
        let next = (0..STEPS_PER_ROUND).try_fold(self.z.clone(), |z, _| z.square() + &self.c)?;
        let z = is_bounded.select(next, &self.z)?.eval()?;
        Ok(Self { c: self.c.clone(), z, rounds: (&self.rounds + is_bounded)?.eval()? })
    }

    fn only(&self, positions: &[u32]) -> Result<Self> {
        let positions = Tensor::from_slice(self.z.device(), positions, [positions.len()])?;
        let kept = |tensor: &Tensor| tensor.take(&positions, 0);
        Ok(Self { c: kept(&self.c)?, z: kept(&self.z)?, rounds: kept(&self.rounds)? })
    }
}

/// Far from the set, each step doubles log |z|. That gives the fraction of a step, and colours without bands.
fn smooth_time(rounds: u32, norm_sqr: f32) -> f32 {
    ((rounds * STEPS_PER_ROUND) as f32 + 1.0 - norm_sqr.log2().log2()).max(0.0)
}
