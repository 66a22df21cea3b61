//! A decoder whose weights are a list of tensors, which is what `grad` takes.

use wgtensor::prelude::*;
use wgtensor::{Attention, CrossEntropy, Result, Rng, Rope};

/// The characters that the model sees at once.
pub const CONTEXT: usize = 64;
const WIDTH: usize = 64;
const HEADS: usize = 4;
const LAYERS: usize = 2;
const TEMPERATURE: f64 = 0.7;

/// The names and shapes of the weights, in their order.
pub fn layout(letters: usize) -> Vec<(String, [usize; 2])> {
    let parts = [("query_key_value", [3, 1]), ("attended", [1, 1]), ("up", [4, 1]), ("down", [1, 4])];
    let layer = |layer| parts.map(|(name, shape)| (format!("layers.{layer}.{name}"), shape.map(|len| len * WIDTH)));
    let ends = ["embeddings", "head"].map(|name| (name.to_owned(), [letters, WIDTH]));
    ends.into_iter().chain((0..LAYERS).flat_map(layer)).collect()
}

/// For `tokens` of shape `[passages, CONTEXT]`, the logits of what follows each.
fn logits(weights: &[Tensor], tokens: &Tensor) -> Result<Tensor> {
    let positions = Tensor::arange(tokens.device(), 0..CONTEXT, DType::U32)?;
    let mut x = weights[0].take(tokens, 0)?;
    for [query_key_value, attended, up, down] in weights[2..].as_chunks().0 {
        let all = x.rms_norm(-1, 1e-5).linear(query_key_value).reshape((-1, CONTEXT, 3, HEADS, WIDTH / HEADS));
        let all = all.permute([2, 0, 3, 1, 4])?;
        let turned = all.slice(s![..2]).rope(&positions, Rope::default()).unstack(0)?;
        let mixed =
            turned[0].scaled_dot_product_attention(&turned[1], &all.slice(s![2])?, Attention::default().causal(true));
        x = mixed.transpose(1, 2).flatten(2, 3).linear(attended).add(x)?;
        x = x.rms_norm(-1, 1e-5).linear(up).relu().linear(down).add(x)?;
    }
    x.rms_norm(-1, 1e-5).linear(&weights[1])
}

/// The mean surprise, in nats, at each character of `passages` after their first.
pub fn loss(weights: &[Tensor], passages: &Tensor) -> Result<Tensor> {
    let (given, next) = (passages.slice(s![.., ..-1])?, passages.slice(s![.., 1..]).reshape(-1)?);
    logits(weights, &given).flatten(0, 1).cross_entropy(&next, CrossEntropy::default())
}

/// `len` tokens that follow `window`.
pub fn sample(weights: &[Tensor], mut window: Tensor, len: usize, rng: &mut Rng) -> Result<Vec<u32>> {
    let next = |_| {
        let odds = logits(weights, &window.unsqueeze(0)?).slice(s![.., -1]).div(TEMPERATURE)?;
        let token = rng.categorical(&odds, 1).cast(DType::U32).eval()?;
        window = Tensor::concat(&[&window.slice(s![1..])?, &token], 0).eval()?;
        token.to_scalar()
    };
    (0..len).map(next).collect()
}
