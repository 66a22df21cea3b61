use super::*;
use crate::kernel::{Function, Step};
use crate::op::Op;
use crate::ops::elementwise::op;
use crate::plan::{Assemble, Call, Family, Matmul, Plan, Routine, Tuning};

const SHAPE: &[usize] = &[64, 64];

/// Square f32 matrices, each used whole.
#[derive(Default)]
struct TestGraph {
    nodes: Vec<(Option<Primitive>, Vec<Id>)>,
    held: Vec<Id>,
}

impl TestGraph {
    fn push(&mut self, primitive: Option<Primitive>, operands: &[Id]) -> Id {
        self.nodes.push((primitive, operands.to_vec()));
        self.nodes.len() - 1
    }

    fn input(&mut self) -> Id {
        self.push(None, &[])
    }

    fn op(&mut self, op: &'static Op, operands: &[Id]) -> Id {
        let step = Step { function: Function::Op(op), computed_in: DType::F32, dtype: DType::F32 };
        self.push(Some(Primitive::Elementwise(step)), operands)
    }

    fn call(&mut self, routine: impl Routine + 'static, operands: &[Id]) -> Id {
        self.push(Some(Primitive::Routine(std::sync::Arc::new(routine))), operands)
    }

    fn matmul(&mut self, a: Id, b: Id) -> Id {
        self.call(Matmul { promoted: DType::F32 }, &[a, b])
    }

    fn steps(&self, wanted: &[Id]) -> Vec<Stage> {
        let (whole, second) = (Layout::contiguous(SHAPE), [(DType::F32, PerAxis::from_slice(SHAPE))]);
        let edges = self.nodes.iter().map(|(_, operands)| operands.iter().map(|&id| Edge::View(id, &whole)).collect());
        let edges: Vec<Vec<Edge>> = edges.collect();
        let vertices = self.nodes.iter().enumerate().map(|(id, (primitive, _))| Vertex {
            dtype: DType::F32,
            shape: SHAPE,
            siblings: if primitive.as_ref().and_then(Primitive::routine).is_some_and(|own| own.name() == "twins") {
                &second
            } else {
                &[]
            },
            source: primitive.as_ref().map_or(VertexSource::Stored { bytes: 4 * 64 * 64 }, |primitive| {
                VertexSource::Lazy(primitive, &edges[id])
            }),
            wish: if wanted.contains(&id) { StoreRequest::Store } else { StoreRequest::Nothing },
            is_held: self.held.contains(&id) || wanted.contains(&id),
            times_fused: 0,
            is_carried: false,
        });
        let device = crate::plan::tests::device(Tuning::Gpu);
        let weigh = &|step: &Step, dtypes: SmallVec<[DType; 3]>| step.weight(dtypes.into_iter(), device.library());
        schedule(&vertices.collect::<Vec<_>>(), &Context { device: &device, weigh, trusts_matrix_units: &|_| false })
            .unwrap()
    }

    /// The nodes that each step stores.
    fn stored(&self, wanted: &[Id]) -> Vec<Vec<Id>> {
        self.steps(wanted).iter().map(|step| step.stores.iter().map(|store| store.id).collect()).collect()
    }
}

#[test]
fn a_product_with_one_use_takes_it_as_its_epilogue_and_is_kept_only_if_held() {
    let mut program = TestGraph::default();
    let x = program.input();
    let product = program.matmul(x, x);
    let active = program.op(&op::tanh, &[product]);
    assert_eq!(program.stored(&[active]), [[active]]);
    program.held.push(product);
    assert_eq!(program.stored(&[active]), [[active, product]]);
}

#[test]
fn a_product_with_two_uses_runs_once_and_its_users_share_a_kernel() {
    let mut program = TestGraph::default();
    let x = program.input();
    let product = program.matmul(x, x);
    let users = [&op::exp, &op::sin].map(|op| program.op(op, &[product]));
    assert_eq!(program.stored(&users), [vec![product], vec![users[1], users[0]]]);
}

#[test]
fn a_product_stores_both_what_an_activation_takes_and_what_it_gives() {
    for has_bias in [false, true] {
        let mut program = TestGraph::default();
        let x = program.input();
        let product = program.matmul(x, x);
        let before = if has_bias { program.op(&op::add, &[product, x]) } else { product };
        let active = program.op(&op::tanh, &[before]);
        let last = program.matmul(active, before);
        assert_eq!(program.stored(&[last]), [vec![active, before], vec![last]]);
    }
}

#[test]
fn an_epilogue_runs_where_its_routine_would_unless_it_needs_a_later_result() {
    let mut program = TestGraph::default();
    let x = program.input();
    let [first, second] = [0; 2].map(|_| program.matmul(x, x));
    let early = program.op(&op::add, &[first, x]);
    assert_eq!(program.stored(&[early, second]), [[early], [second]]);

    let mut program = TestGraph::default();
    let x = program.input();
    let first = program.matmul(x, x);
    let second =
        program.call(Assemble { name: "concat", has_base: false, parts: vec![Layout::contiguous(SHAPE)] }, &[x]);
    let late = program.op(&op::add, &[first, second]);
    assert_eq!(program.stored(&[late]), [[second], [late]]);
}

#[test]
fn what_two_kernels_share_is_stored_if_it_is_heavy() {
    for (op, steps) in [(&op::neg, 2), (&op::tanh, 3)] {
        let mut program = TestGraph::default();
        let x = program.input();
        let shared = program.op(op, &[x]);
        let copy = || Assemble { name: "concat", has_base: false, parts: vec![Layout::contiguous(SHAPE)] };
        let users = [0; 2].map(|_| program.call(copy(), &[shared]));
        assert_eq!(program.steps(&users).len(), steps);
    }
}

#[test]
fn each_node_is_released_at_its_last_use() {
    let mut program = TestGraph::default();
    let x = program.input();
    let first = program.matmul(x, x);
    let second = program.matmul(first, x);
    let third = program.matmul(second, second);
    let releases: Vec<_> = program.steps(&[third]).into_iter().map(|step| step.releases).collect();
    assert_eq!(releases, [vec![], vec![x, first], vec![second, third]]);
}

#[test]
fn a_base_is_donated_only_at_its_last_use_and_if_nothing_holds_it() {
    let donor = |is_held: bool, is_read_later: bool| {
        let mut program = TestGraph::default();
        let (base, value) = (program.input(), program.input());
        let update = Assemble { name: "slice_assign", has_base: true, parts: vec![Layout::contiguous(SHAPE)] };
        let mut last = program.call(update, &[base, value]);
        last = if is_read_later { program.matmul(last, base) } else { last };
        program.held.extend(is_held.then_some(base));
        program.steps(&[last])[0].donation.map(|donation| (donation.donor, donation.launches))
    };
    assert_eq!([donor(false, false), donor(true, false), donor(false, true)], [Some((0, 1)), None, None]);
}

#[test]
fn the_results_of_one_routine_are_siblings() {
    #[derive(Hash)]
    struct TwoResults;

    impl Routine for TwoResults {
        fn name(&self) -> &'static str {
            "twins"
        }

        fn family(&self) -> Family<'_> {
            Family::Matrices
        }

        fn plan(&self, plan: &mut Plan, call: Call) -> Result<()> {
            call.targets.iter().for_each(|target| plan.map(&call.operands[0].values, target));
            Ok(())
        }
    }

    let mut program = TestGraph::default();
    let x = program.input();
    let both = program.call(TwoResults, &[x]);
    let second = program.push(Some(Primitive::Sibling(1)), &[both]);
    let steps = program.steps(&[second]);
    assert_eq!((steps[0].launches.len(), steps[0].stores.len()), (2, 1));
    assert_eq!((steps[0].stores[0].id, &steps[0].stores[0].slots[..]), (both, &[0, 1][..]));
    assert_eq!((steps[1].launches.len(), steps[1].slots[0].0), (0, SlotContent::Input(both, 1)));
}
