//! Parameters in structs, and the closures of gradients.

use std::collections::HashMap;

use wgtensor::prelude::*;
use wgtensor::{ErrorKind, Result};

use crate::support::common::gpu;
use crate::support::literals::{assert_holds, assert_refused, vector};

#[derive(Clone, Debug)]
struct Model {
    layers: Vec<(Tensor, Option<Tensor>)>,
    heads: HashMap<String, Tensor>,
    scale: f64,
}

wgtensor::params!(Model { layers, heads });

fn model() -> Model {
    let heads = (0..9).map(|at| (format!("head{at}"), vector([at as f32]))).collect();
    Model { layers: vec![(vector([2.0_f32]), None), (vector([3.0_f32]), Some(vector([1.0_f32])))], heads, scale: 10.0 }
}

#[test]
fn a_gradient_has_the_structure_of_its_parameters() -> anyhow::Result<()> {
    let loss = |model: &Model| -> anyhow::Result<_> {
        let product = math!(model.scale * model.layers[0].0 * model.layers[1].0 * model.heads["head4"])?;
        Ok((product.sum(..)?, product))
    };
    let ((loss, product), slopes) = grad_with(loss, &model())?;
    assert_close!(loss.unsqueeze(0), product);
    assert_holds(slopes.layers[0].0.eval(), [120.0_f32]);
    assert_holds(slopes.heads["head4"].eval(), [60.0_f32]);
    assert_holds(slopes.heads["head5"].eval(), [0.0_f32]);

    let failing = |_: &Model| -> anyhow::Result<Tensor> { anyhow::bail!("no data") };
    assert_eq!(grad_with(failing, &model()).unwrap_err().to_string(), "no data");
    Ok(())
}

#[test]
fn tensors_are_named_by_their_paths() {
    let mut model = model();
    let mut named = model.named();
    let names = Vec::from_iter(named.iter().map(|(name, _)| name.as_str()));
    assert_eq!(names[..5], ["layers.0.0", "layers.1.0", "layers.1.1", "heads.head0", "heads.head1"]);

    named[0].1 = vector([7.0_f32]);
    assert_refused(model.assign(named[..11].to_vec()), ErrorKind::Value, &["assign: ", "heads.head8"]);
    let misshapen = named.iter().cloned().chain([("layers.1.1".into(), vector([1.0_f32, 2.0]))]);
    assert_refused(model.assign(misshapen), ErrorKind::Shape, &["layers.1.1", "[2]", "[1]"]);
    assert_holds(model.layers[0].0.eval(), [2.0_f32]);
    model.assign(named).unwrap();
    assert_holds(model.layers[0].0.eval(), [7.0_f32]);
}

#[cfg(feature = "safetensors")]
#[test]
fn parameters_come_back_from_a_file() -> Result<()> {
    use wgtensor::safetensors;

    let (saved, mut loaded) = (model(), model());
    loaded.heads.insert("head3".into(), vector([0.0_f32]));
    let bytes = safetensors::to_bytes(saved.named(), &Default::default())?;
    loaded.assign(safetensors::from_bytes(crate::support::common::gpu(), &bytes)?)?;
    assert_holds(loaded.heads["head3"].eval(), [3.0_f32]);
    Ok(())
}

#[test]
fn a_captured_input_is_refused() -> Result<()> {
    let (w, b) = (vector([2.0_f32]), vector([5.0_f32]));
    assert_refused(grad(|_| w.square().eval().sum(..), &[&w]), ErrorKind::Value, &["grad: ", "argument 0"]);
    assert_refused(grad(|p| p[0].mul(&b).sum(..), &[&w, &b]), ErrorKind::Value, &["argument 1"]);
    assert_refused(wgtensor::vjp(|_| w.flip(0).cumsum(0), &[&w]), ErrorKind::Value, &["vjp: "]);
    assert_refused(grad(|_| w.flip(0), &[&w]), ErrorKind::Value, &["argument 0"]);

    let whole = vector([1.0_f32, 2.0]);
    let parts = [whole.narrow(0, 0, 1)?, whole.narrow(0, 1, 1)?];
    assert_holds(grad(|p| p[0].mul(&whole).sum(..), &parts)?[0].eval(), [3.0_f32]);
    // An input may go unused, or be both an argument and a constant.
    assert_holds(grad(|p| p[0].sum(..), &[&w, &b])?[1].eval(), [0.0_f32]);
    assert_holds(grad(|p| p[0].mul(&w).sum(..), &[&w])?[0].eval(), [2.0_f32]);
    Ok(())
}

#[test]
fn a_captured_view_is_refused_and_its_neighbours_are_not() -> Result<()> {
    // The larger one's parts are lazy copies.
    for (side, is_stored) in [(6, true), (6, false), (300, true), (300, false)] {
        let lazy = || Tensor::arange(gpu(), 0..side * side, DType::F32).reshape((side, side));
        let views: [fn(&Tensor) -> Result<Tensor>; 7] = [
            Tensor::t,
            |all| all.slice(s![1..3]),
            |all| all.slice(s![..;-2, 1..5;2]),
            |all| all.slice(s![1..3, 1..4]).t(),
            |all| all.slice(s![2]).broadcast_to((2, all.shape()[1])),
            |all| all.slice(s![2]).sliding_window(3, 0),
            |all| all.diagonal(1, 0, 1).unsqueeze(1),
        ];
        let uses: [fn(&Tensor) -> Result<Tensor>; 4] = [
            |w| w.square().sum(..),
            |w| w.matmul(w.t()).sum(..),
            |w| w.slice(s![1.., ..;-1]).reshape(-1).sum(..),
            |w| w.slice(s![-1, 0]),
        ];
        for (view, used) in views.iter().flat_map(|view| uses.iter().map(move |used| (view, used))) {
            let w = view(&if is_stored { lazy().eval() } else { lazy() }?)?;
            assert_refused(grad(|_| used(&w), &[&w]), ErrorKind::Value, &["grad: ", "argument 0"]);
            assert_eq!(grad(|p| used(&p[0]).mul(used(&w)), &[&w])?[0].shape(), w.shape());
        }
        let all = lazy().eval()?;
        let (even, odd) = (all.slice(s![.., ..;2])?, all.slice(s![.., 1..3;2])?);
        for constant in [&odd, &all, &all.slice(s![0])?] {
            assert_eq!(grad(|_| constant.sum(..), &[&even])?[0].shape(), even.shape());
        }
        // An unused input that lies within a used one.
        assert_eq!(grad(|p| p[0].sum(..), &[even.t(), all.slice(s![.., 0])])?.len(), 2);
        assert_eq!(grad(|p| p[0].sum(..), &[all.slice(s![.., 0]), even.t()])?.len(), 2);
    }
    Ok(())
}
