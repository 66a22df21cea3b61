//! What each piece of naga's IR refers to, for the pieces that compute kernels use.

use naga::{AtomicFunction, Block, Expression, GatherMode, Handle, Statement};

pub type Value = Handle<Expression>;

pub fn operands(expression: &mut Expression) -> Vec<&mut Value> {
    use Expression::*;
    match expression {
        Literal(_) | Constant(_) | ZeroValue(_) | FunctionArgument(_) | GlobalVariable(_) | LocalVariable(_) => vec![],
        CallResult(_) | AtomicResult { .. } | WorkGroupUniformLoadResult { .. } | SubgroupOperationResult { .. } => {
            vec![]
        }
        AccessIndex { base: a, .. } | Splat { value: a, .. } | Swizzle { vector: a, .. } | Load { pointer: a } => {
            vec![a]
        }
        Unary { expr: a, .. } | As { expr: a, .. } | Bitcast { expr: a, .. } => vec![a],
        Relational { argument: a, .. } | ArrayLength(a) => vec![a],
        Access { base: a, index: b } | Binary { left: a, right: b, .. } => vec![a, b],
        Select { condition, accept, reject } => vec![condition, accept, reject],
        Compose { components, .. } => components.iter_mut().collect(),
        Math { arg, arg1, arg2, arg3, .. } => [arg].into_iter().chain(arg1).chain(arg2).chain(arg3).collect(),
        other => panic!("the hostile mode does not know {other:?}"),
    }
}

pub fn parts_of_statement(statement: &mut Statement) -> (Vec<&mut Value>, Vec<&mut Block>) {
    use GatherMode::{Shuffle, ShuffleDown, ShuffleUp, ShuffleXor};
    use Statement::*;
    let values = match statement {
        Block(block) => return (vec![], vec![block]),
        If { condition, accept, reject } => return (vec![condition], vec![accept, reject]),
        Switch { selector, cases } => return (vec![selector], cases.iter_mut().map(|case| &mut case.body).collect()),
        Loop { body, continuing, break_if } => return (break_if.iter_mut().collect(), vec![body, continuing]),
        Break | Continue | ControlBarrier(_) | MemoryBarrier(_) => vec![],
        Return { value } => value.iter_mut().collect(),
        Store { pointer, value } | WorkGroupUniformLoad { pointer, result: value } => vec![pointer, value],
        Call { arguments, result, .. } => arguments.iter_mut().chain(result).collect(),
        Atomic { pointer, fun, value, result } => {
            let compare = if let AtomicFunction::Exchange { compare } = fun { compare.as_mut() } else { None };
            [pointer, value].into_iter().chain(compare).chain(result).collect()
        }
        SubgroupGather {
            mode: ShuffleXor(lane) | Shuffle(lane) | ShuffleUp(lane) | ShuffleDown(lane),
            argument,
            result,
        } => {
            vec![lane, argument, result]
        }
        other => panic!("the hostile mode does not know {other:?}"),
    };
    (values, vec![])
}
