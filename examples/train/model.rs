//! A decoder, whose weights `params!` lets us differentiate, evaluate and save as a whole.

use wgtensor::prelude::*;
use wgtensor::{Result, Rng};

/// The characters that the model sees at once.
pub const CONTEXT: usize = 64;
const WIDTH: usize = 64;
const HEADS: usize = 4;
const LAYERS: usize = 2;
const TEMPERATURE: f64 = 0.7;

#[derive(Clone)]
pub struct Model {
    embeddings: Tensor,
    head: Tensor,
    layers: Vec<Layer>,
}
params!(Model { embeddings, head, layers });

#[derive(Clone)]
struct Layer {
    query_key_value: Tensor,
    attended: Tensor,
    up: Tensor,
    down: Tensor,
}
params!(Layer { query_key_value, attended, up, down });

impl Model {
    /// `matrix` makes each weight, of the shape that it is given.
    pub fn new(letters: usize, mut matrix: impl FnMut([usize; 2]) -> Result<Tensor>) -> Result<Self> {
        let (embeddings, head) = (matrix([letters, WIDTH])?, matrix([letters, WIDTH])?);
        let layer = |_| {
            Ok(Layer {
                query_key_value: matrix([3 * WIDTH, WIDTH])?,
                attended: matrix([WIDTH, WIDTH])?,
                up: matrix([4 * WIDTH, WIDTH])?,
                down: matrix([WIDTH, 4 * WIDTH])?,
            })
        };
        Ok(Self { embeddings, head, layers: (0..LAYERS).map(layer).collect::<Result<_>>()? })
    }

    pub fn device(&self) -> &Device {
        self.head.device()
    }

    /// For `tokens` of shape `[passages, CONTEXT]`, the logits of what follows each.
    fn logits(&self, tokens: &Tensor) -> Result<Tensor> {
        let positions = Tensor::arange(self.device(), 0..CONTEXT, DType::U32)?;
        let mut x = self.embeddings.take(tokens, 0)?;
        for Layer { query_key_value, attended, up, down } in &self.layers {
            let all = x.rms_norm(-1, 1e-5).linear(query_key_value).reshape((-1, CONTEXT, 3, HEADS, WIDTH / HEADS));
            let all = all.permute([2, 0, 3, 1, 4])?;
            let turned = all.slice(s![..2]).rope(&positions, Rope::default()).unstack(0)?;
            let mixed =
                turned[0].scaled_dot_product_attention(&turned[1], all.slice(s![2]), Attention::default().causal(true));
            x = math!(mixed.transpose(1, 2).flatten(2, 3).linear(attended) + x)?;
            x = math!(x.rms_norm(-1, 1e-5).linear(up).relu().linear(down) + x)?;
        }
        x.rms_norm(-1, 1e-5).linear(&self.head)
    }

    /// The mean surprise, in nats, at each character of `passages` after their first.
    pub fn loss(&self, passages: &Tensor) -> Result<Tensor> {
        let (given, next) = (passages.slice(s![.., ..-1])?, passages.slice(s![.., 1..]).reshape(-1)?);
        self.logits(&given).flatten(0, 1).cross_entropy(&next, CrossEntropy::default())
    }

    /// `len` tokens that follow `window`.
    pub fn sample(&self, mut window: Tensor, len: usize, rng: &mut Rng) -> Result<Vec<u32>> {
        let next = |_| {
            let odds = math!(self.logits(&window.unsqueeze(0)?).slice(s![.., -1]) / TEMPERATURE);
            let token = rng.categorical(odds, 1).cast(DType::U32).eval()?;
            window = Tensor::concat(&[&window.slice(s![1..])?, &token], 0).eval()?;
            token.to_scalar()
        };
        (0..len).map(next).collect()
    }
}
