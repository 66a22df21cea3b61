//! Random graphs of views, broadcasts, casts and ops, in which nodes are shared and nothing runs until the end.

use wgtensor::DType::{self, *};
use wgtensor::{Result, Slice, Tensor};
use wgtensor_conformance::ops::{self, Op};
use wgtensor_conformance::{Array, Level, Rng, samples};

use crate::support::common::{gpu, level_or, rng};

/// Broadcasting stops growing a tensor here.
const MAX_LEN: usize = 4000;

/// A tensor, and its values where the reference fixes them.
#[derive(Clone)]
struct Node {
    tensor: Tensor,
    array: Option<Array>,
}

struct Graph {
    rng: Rng,
    dtypes: &'static [DType],
    ops: Vec<&'static Op>,
    evaluates_each_step: bool,
    nodes: Vec<Node>,
    /// What was done, for the message of a failure.
    steps: Vec<String>,
}

impl Graph {
    /// The same `number` gives the same graph.
    fn grow(number: u64, dtypes: &'static [DType], ops: &[&str], evaluates_each_step: bool) -> Result<Self> {
        let ops = ops.iter().map(|name| ops::named(name)).collect();
        let mut graph =
            Self { rng: rng(number), dtypes, ops, evaluates_each_step, nodes: Vec::new(), steps: Vec::new() };
        let rank = graph.rng.usize(1..=4);
        let sizes: &[usize] = if rank < 3 { &[1, 3, 4, 16, 17, 36, 64] } else { &[1, 2, 3, 4, 5, 8] };
        let shape: Vec<usize> = (0..rank).map(|_| graph.choose(sizes)).collect();
        let mut last = graph.leaf(dtypes[number as usize % dtypes.len()], &shape)?;
        for _ in 0..graph.rng.usize(4..12) {
            let next = match graph.rng.u8(..10) {
                0..5 => graph.apply_op(last)?,
                5..9 => graph.view(last)?,
                _ => graph.cast(last)?,
            };
            last = graph.add(next)?;
        }
        Ok(graph)
    }

    fn choose<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    fn add(&mut self, mut node: Node) -> Result<Node> {
        if self.evaluates_each_step {
            node.tensor = node.tensor.eval()?;
        }
        self.steps.push(format!("-> {} {:?};", node.tensor.dtype(), node.tensor.shape()));
        self.nodes.push(node.clone());
        Ok(node)
    }

    fn leaf(&mut self, dtype: DType, shape: &[usize]) -> Result<Node> {
        let array = samples::everyday(&mut self.rng, dtype, shape);
        self.steps.push("leaf".into());
        self.add(Node { tensor: array.upload(gpu())?, array: Some(array) })
    }

    /// An earlier node that broadcasts with `tensor`, or else a new one.
    fn partner(&mut self, tensor: &Tensor) -> Result<Node> {
        let fits = |other: &Tensor| {
            let sizes = tensor.shape().iter().rev().zip(other.shape().iter().rev());
            let len = Array::broadcast_shape([tensor.shape(), other.shape()]).iter().product::<usize>();
            other.dtype() == tensor.dtype()
                && len <= MAX_LEN
                && sizes.into_iter().all(|(a, b)| a == b || *a == 1 || *b == 1)
        };
        let earlier: Vec<usize> = (0..self.nodes.len()).filter(|&at| fits(&self.nodes[at].tensor)).collect();
        if !earlier.is_empty() && self.rng.bool() {
            let at = self.choose(&earlier);
            self.steps.push(format!("node {at}"));
            return Ok(self.nodes[at].clone());
        }
        let kept = &tensor.shape()[self.rng.usize(..=tensor.rank().min(1))..];
        let widest = if tensor.len() < 100 { 3 } else { 1 };
        let size = |&size: &usize| if size == 1 { self.choose(&[1, widest]) } else { self.choose(&[1, size, size]) };
        let shape: Vec<usize> = kept.iter().map(size).collect();
        self.leaf(tensor.dtype(), &shape)
    }

    fn apply_op(&mut self, first: Node) -> Result<Node> {
        let dtype = first.tensor.dtype();
        let accepting: Vec<&Op> = self.ops.iter().copied().filter(|op| op.output(dtype) == Some(dtype)).collect();
        let op = self.choose(&accepting);
        let mut operands = vec![first];
        if op.arity > 1 {
            let partner = self.partner(&operands[0].tensor)?;
            operands.resize(op.arity, partner);
            self.rng.shuffle(&mut operands);
        }
        self.steps.push(op.name.into());
        let tensors: Vec<Tensor> = operands.iter().map(|node| node.tensor.clone()).collect();
        let arrays: Option<Vec<&Array>> = operands.iter().map(|node| node.array.as_ref()).collect();
        Ok(Node { tensor: op.call(&tensors)?, array: arrays.and_then(|arrays| op.apply(&arrays)) })
    }

    fn cast(&mut self, Node { tensor, array }: Node) -> Result<Node> {
        let dtype = if tensor.dtype() == C64 { C64 } else { self.choose(self.dtypes) };
        self.steps.push("cast".into());
        Ok(Node { tensor: tensor.cast(dtype)?, array: array.map(|array| array.cast(dtype)) })
    }

    fn view(&mut self, Node { tensor, array }: Node) -> Result<Node> {
        let (mut shape, axis) = (tensor.shape().to_vec(), self.rng.usize(..tensor.rank()));
        let size = shape[axis];
        let (step, tensor, array) = match self.rng.u8(..6) {
            0 | 1 => {
                let mut order: Vec<usize> = (0..shape.len()).collect();
                self.rng.shuffle(&mut order);
                (format!("permute {order:?}"), tensor.permute(&order[..]), array.map(|array| array.permute(&order)))
            }
            2 => {
                let (skipped, step) = (self.rng.usize(..=size / 3), self.choose(&[1, 2, 3, -1, -1, -2_isize]));
                let ordered = (0..size).map(|at| if step < 0 { size - 1 - at } else { at });
                let positions: Vec<usize> = ordered.skip(skipped).step_by(step.unsigned_abs()).collect();
                let mut slices = vec![Slice::new(None, None, 1); axis];
                slices.push(Slice::new(Some(positions[0] as isize), None, step));
                (format!("slice {slices:?}"), tensor.slice(&slices[..]), array.map(|array| array.pick(axis, positions)))
            }
            3 if tensor.len() < MAX_LEN / 4 => {
                match shape.iter().position(|&size| size == 1) {
                    Some(axis) => shape[axis] = 4,
                    None => shape.insert(0, 3),
                }
                ("broadcast_to".into(), tensor.broadcast_to(&shape[..]), array.map(|array| array.broadcast_to(&shape)))
            }
            _ => {
                let shape = self.factorise(tensor.len());
                ("reshape".into(), tensor.reshape(&shape[..]), array.map(|array| array.reshape(&shape)))
            }
        };
        self.steps.push(step);
        Ok(Node { tensor: tensor?, array })
    }

    fn factorise(&mut self, mut len: usize) -> Vec<usize> {
        let mut shape = Vec::new();
        for _ in 0..self.rng.usize(..3) {
            let size = self.choose(&(1..=len).filter(|size| len.is_multiple_of(*size)).collect::<Vec<_>>());
            shape.push(size);
            len /= size;
        }
        shape.push(len);
        shape
    }

    fn read(&self, node: usize) -> Result<Array> {
        pollster::block_on(Array::read(&self.nodes[node].tensor))
    }

    fn assert_holds(&self, node: usize, want: &Array) -> Result<()> {
        let (got, steps) = (self.read(node)?, self.steps.join(" "));
        assert_eq!(got.shape(), want.shape(), "node {node} of: {steps}");
        let wrong =
            got.elements().iter().zip(want.elements()).enumerate().find(|(_, (got, want))| !got.is_same(**want));
        assert_eq!(wrong, None, "(position, (got, want)) in node {node} of: {steps}");
        Ok(())
    }
}

fn graph_count(full: u64) -> u64 {
    if level_or(Level::Full) == Level::Full { full } else { full / 6 }
}

#[test]
fn exact_graphs_match_the_reference() -> Result<()> {
    let dtypes = &[I8, U16, I32, I64, F8E5M2, F16, BF16, F32, F64];
    for number in 0..graph_count(90) {
        let graph = Graph::grow(number, dtypes, &["add", "sub", "mul", "neg", "bitwise_xor"], false)?;
        // An inner node is read after the last, which may have fused it away.
        for node in [graph.nodes.len() - 1, graph.nodes.len() / 2] {
            graph.assert_holds(node, graph.nodes[node].array.as_ref().expect("these ops leave nothing open"))?;
        }
    }
    Ok(())
}

#[test]
fn fused_graphs_match_stepwise_ones() -> Result<()> {
    let dtypes = &[F32, F16, C64, F32, BF16, F64];
    let ops = ["add", "sub", "mul", "mul", "div", "mul_add", "square", "exp", "tanh", "silu", "scale_add", "maximum"];
    for number in 0..graph_count(24) {
        let [fused, stepwise] = [false, true].map(|each_step| Graph::grow(number, dtypes, &ops, each_step));
        let (fused, stepwise) = (fused?, stepwise?);
        let last = fused.nodes.len() - 1;
        fused.assert_holds(last, &stepwise.read(last)?)?;
    }
    Ok(())
}

#[test]
fn a_reduction_gives_the_same_bits_before_and_after_its_input_is_stored() -> Result<()> {
    type Reduction = fn(&Tensor) -> Result<Tensor>;
    let reductions: [Reduction; 4] = [|x| x.sum(..), |x| x.sum(0), |x| x.softmax(1), |x| x.cumsum(1)];
    let stored = Tensor::arange(gpu(), 0..1200 * 36, DType::F32)?.reshape([1200, 36])?.eval()?;
    for reduce in reductions {
        let x = stored.transpose(0, 1)?.mul(1e-4)?.exp()?;
        let lazy = reduce(&x)?.to_bytes()?;
        assert!(lazy == reduce(&x.eval()?)?.to_bytes()?);
    }
    Ok(())
}

#[test]
fn a_scan_gives_the_same_bits_with_and_without_an_epilogue() -> Result<()> {
    for gpu_tuning in [false, true] {
        let gpu =
            crate::support::common::gpu_with(wgtensor::Testing { gpu_tuning: Some(gpu_tuning), ..Default::default() });
        let x = super::programs::stored(&gpu, &[7, 3001])?.cast(F16)?.eval()?;
        for axis in [0, 1] {
            let epilogue = |sums: &Tensor| sums.cast(F64)?.add(x.flip(1));
            let (held, stepwise) = (x.cumsum(axis)?, x.cumsum(axis)?.eval()?);
            assert!(epilogue(&held)?.to_bytes()? == epilogue(&stepwise)?.to_bytes()?);
            assert_eq!(super::programs::cost(&gpu, || held.eval())?[0], 0);
            assert!(held.to_bytes()? == stepwise.to_bytes()?);
        }
    }
    Ok(())
}

#[test]
fn assigning_ragged_rows_in_reverse_leaves_the_rows_between_alone() -> Result<()> {
    let value = Tensor::arange(gpu(), 1..13, DType::I32)?.reshape([6, 2])?.eval()?.transpose(0, 1)?;
    let assigned = Tensor::zeros(gpu(), [3, 6], DType::I32)?.slice_assign(wgtensor::s![..;-2], value)?;
    assert_eq!(assigned.to_vec::<i32>()?, [[2, 4, 6, 8, 10, 12], [0; 6], [1, 3, 5, 7, 9, 11]].concat());
    Ok(())
}
