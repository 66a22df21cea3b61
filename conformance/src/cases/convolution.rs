//! Convolutions, through each strategy of the matrix product and the depthwise kernel.

use wgtensor::DType::{self, BF16, C64, F8E4M3, F16, F32, F64};
use wgtensor::{Conv, Result, Tensor};

use super::layout::Layout::{self, Contiguous, Flipped, Offset, Strided};
use crate::case::Case;
use crate::case::Level::{self, Broad, Full, Sample};
use crate::reference::{Array, Complex, Want};
use crate::samples;
use crate::trial::Trial;

/// The settings are the same along each axis.
#[derive(Clone, Copy)]
struct Layer {
    input: &'static [usize],
    weight: &'static [usize],
    /// With `None`, the channels are last.
    layout: Option<Layout>,
    stride: usize,
    padding: usize,
    dilation: usize,
    groups: usize,
    /// The output padding of a transposed one.
    transposed: Option<usize>,
}

const fn layer(input: &'static [usize], weight: &'static [usize]) -> Layer {
    Layer { input, weight, layout: Some(Contiguous), stride: 1, padding: 1, dilation: 1, groups: 1, transposed: None }
}

const TILES: Layer = layer(&[2, 8, 7, 5], &[35, 8, 3, 3]);
const ODD_TILES: Layer = Layer { stride: 2, padding: 3, ..layer(&[1, 3, 13, 11], &[34, 3, 3, 2]) };
const GROUPS: Layer =
    Layer { layout: Some(Strided), padding: 5, dilation: 2, groups: 3, ..layer(&[2, 9, 4, 5], &[15, 3, 2, 3]) };
const DEPTHWISE: Layer = Layer { groups: 3, ..layer(&[2, 3, 6, 9], &[6, 1, 3, 3]) };
const UPWARDS: Layer = Layer { stride: 2, groups: 2, transposed: Some(1), ..layer(&[2, 6, 4, 5], &[6, 5, 3, 3]) };

const LAYERS: [(&str, DType, Level, Layer); 18] = [
    ("tiles", F32, Sample, TILES),
    ("tiles", F16, Full, TILES),
    ("tiles", F64, Full, TILES),
    ("odd tiles", F16, Full, ODD_TILES),
    ("channels last tiles", F32, Full, Layer { layout: None, ..TILES }),
    ("odd groups deep in the padding", F32, Broad, GROUPS),
    ("odd groups deep in the padding", F64, Full, GROUPS),
    ("few windows", F32, Broad, Layer { layout: Some(Offset), ..layer(&[1, 5, 2, 2, 3], &[40, 5, 2, 2, 3]) }),
    ("long inner", F32, Full, Layer { padding: 0, ..layer(&[2, 4, 1102], &[3, 4, 1100]) }),
    ("many groups", F32, Full, Layer { groups: 210, ..layer(&[1, 420, 3], &[1050, 2, 3]) }),
    ("pointwise", BF16, Full, Layer { padding: 0, groups: 2, ..layer(&[2, 6, 12, 11], &[4, 3, 1, 1]) }),
    ("depthwise", F32, Sample, DEPTHWISE),
    ("depthwise", F64, Full, DEPTHWISE),
    ("depthwise strided", F16, Broad, Layer { layout: Some(Flipped), stride: 2, ..DEPTHWISE }),
    ("depthwise dilated", F8E4M3, Full, Layer { layout: None, dilation: 2, ..DEPTHWISE }),
    ("depthwise long", F32, Full, Layer { stride: 3, ..layer(&[1, 1, 700], &[2, 1, 661]) }),
    ("transposed", F32, Broad, UPWARDS),
    ("transposed gaps", F16, Full, Layer { stride: 5, dilation: 2, input: &[2, 6, 7], weight: &[6, 5, 2], ..UPWARDS }),
];

pub fn cases() -> Vec<Case> {
    let case = |(name, dtype, level, layer): (&str, DType, Level, Layer)| {
        Case::new(format!("conv {dtype} {name}"), level, move |trial| convolve(trial, dtype, layer))
    };
    LAYERS.into_iter().map(case).chain([Case::new("conv refusals".into(), Sample, refusals)]).collect()
}

fn convolve(trial: &mut Trial, dtype: DType, layer: Layer) -> Result<()> {
    let shape = layer.result_shape();
    let [x, w, b] = [layer.input, layer.weight, &shape[1..2]].map(|shape| samples::terms(&mut trial.rng, dtype, shape));
    let input = match layer.layout {
        Some(layout) => layout.upload(trial, &x)?,
        None => trial.upload(&x.permute(&[0, 2, 3, 1]))?.moveaxis(-1, 1)?,
    };
    let call = match (shape.len(), layer.transposed) {
        (3, None) => Tensor::conv1d,
        (4, None) => Tensor::conv2d,
        (_, None) => Tensor::conv3d,
        (3, Some(_)) => Tensor::conv_transpose1d,
        (_, Some(_)) => Tensor::conv_transpose2d,
    };
    let options = Conv::default().stride(layer.stride).padding(layer.padding).dilation(layer.dilation);
    let options = options.groups(layer.groups).output_padding(layer.transposed.unwrap_or(0));
    let result = call(&input, &trial.upload(&w)?, Some(&trial.upload(&b)?), options)?;
    trial.expect("conv", result, (dtype, &shape), move || {
        indices(&layer.result_shape()).map(|at| layer.want([&x, &w, &b], &at)).collect()
    });
    Ok(())
}

/// Every index of `shape`, in row-major order.
fn indices(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> + use<> {
    let longer = |all: Vec<Vec<usize>>, &size: &usize| {
        all.iter().flat_map(|outer| (0..size).map(move |at| [outer, &[at][..]].concat())).collect()
    };
    shape.iter().fold(vec![Vec::new()], longer).into_iter()
}

impl Layer {
    fn result_shape(&self) -> Vec<usize> {
        let filters = if self.transposed.is_some() { self.weight[1] * self.groups } else { self.weight[0] };
        let sizes = self.input[2..].iter().zip(&self.weight[2..]).map(|(size, taps)| {
            let window = self.dilation * (taps - 1) + 1;
            match self.transposed {
                Some(extra) => (size - 1) * self.stride + window + extra - 2 * self.padding,
                None => (size + 2 * self.padding - window) / self.stride + 1,
            }
        });
        [self.input[0], filters].into_iter().chain(sizes).collect()
    }

    /// The element along `axis` that `tap` brings to `result`.
    fn source(&self, axis: usize, result: usize, tap: usize) -> Option<usize> {
        let element = if self.transposed.is_some() {
            let way = (result + self.padding).checked_sub(tap * self.dilation)?;
            way.is_multiple_of(self.stride).then_some(way / self.stride)
        } else {
            (result * self.stride + tap * self.dilation).checked_sub(self.padding)
        };
        element.filter(|&element| element < self.input[axis])
    }

    fn want(&self, [x, w, b]: [&Array; 3], at: &[usize]) -> Want {
        let (channels, filters) = (self.input[1] / self.groups, b.elements.len() / self.groups);
        let mut terms = vec![b.elements[at[1]].precise()];
        for taps in indices(&self.weight[2..]) {
            let source: Option<Vec<_>> =
                (2..).zip(&taps).map(|(axis, &tap)| self.source(axis, at[axis], tap)).collect();
            let Some(source) = source else { continue };
            for own in 0..channels {
                let channel = at[1] / filters * channels + own;
                let pair = if self.transposed.is_some() { [channel, at[1] % filters] } else { [at[1], own] };
                let element = x.at(&[&[at[0], channel], &source[..]].concat());
                terms.push(element.precise() * w.at(&[&pair, &taps[..]].concat()).precise());
            }
        }
        let (sum, size) =
            terms.iter().fold((Complex::ZERO, 0.0), |(sum, size), &term| (sum + term, size + term.size()));
        Want::within(8.0 + (terms.len() as f64).sqrt(), sum, size)
    }
}

fn refusals(trial: &mut Trial) -> Result<()> {
    let (gpu, plain) = (trial.gpu.clone(), Conv::default);
    let ones = |shape: &[usize]| Tensor::ones(&gpu, shape, F32);
    let (x, w) = (ones(&[1, 4, 5, 5])?, ones(&[4, 4, 3, 3])?);
    for (options, word) in [
        (plain().groups(0), "0 groups"),
        (plain().groups(3), "3 groups"),
        (plain().groups(2), "[4, 4, 3, 3]"),
        (plain().stride(0), "stride [0]"),
        (plain().padding([1, -1]), "padding [1, -1]"),
        (plain().padding(i32::MAX), "limit"),
        (plain().dilation([1, 1, 1]), "dilation [1, 1, 1]"),
        (plain().dilation(3), "window of 7"),
        (plain().stride(2).same_padding(), "same padding"),
        (plain().stride(2).output_padding(1), "output padding"),
    ] {
        trial.expect_refusal(x.conv2d(&w, None, options), &[&"conv2d", &word]);
    }
    trial.expect_refusal(x.conv1d(&w, None, plain()), &[&"conv1d", &"[1, 4, 5, 5]"]);
    trial.expect_refusal(x.conv2d(&w, Some(&ones(&[3])?), plain()), &[&"conv2d", &"[3]"]);
    trial.expect_refusal(x.cast(C64)?.conv2d(&w, None, plain()), &[&"conv2d", &C64]);
    trial.expect_refusal(x.conv_transpose2d(&w, None, plain().output_padding(1)), &[&"conv_transpose2d", &"stride 1"]);
    trial.expect_refusal(x.conv_transpose2d(&w, None, plain().padding(4)), &[&"conv_transpose2d", &"no results"]);
    Ok(())
}
