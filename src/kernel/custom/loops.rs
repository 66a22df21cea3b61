//! Finds how often a user's loop can run.

use naga::{BinaryOperator, Block, Expression, Function, Handle, Literal, Module, Statement};

/// Up to this, a counter cannot wrap around on its way to a bound.
const SMALL: i64 = 1 << 24;

/// A bound on the trips of a loop of the form `for (var i = A; i < B; i += C)`, where the three are constants, `C` is
/// positive and nothing else in the loop writes `i`.
pub fn most_trips(module: &Module, function: &Function, body: &Block, continuing: &Block) -> Option<u32> {
    let expressions = &function.expressions;
    let constant = |handle: Handle<Expression>| small_int(module, &expressions[handle]);

    let first = body.iter().find(|statement| !matches!(statement, Statement::Emit(_)))?;
    let Statement::If { condition, reject, .. } = first else { return None };
    let (
        &Expression::Binary { op: test @ (BinaryOperator::Less | BinaryOperator::LessEqual), left, right },
        [Statement::Break],
    ) = (&expressions[*condition], &reject[..])
    else {
        return None;
    };
    let Expression::Load { pointer: counter } = expressions[left] else { return None };
    let Expression::LocalVariable(variable) = expressions[counter] else { return None };

    let advanced = continuing.iter().find_map(|statement| match *statement {
        Statement::Store { pointer, value } if pointer == counter => Some(value),
        _ => None,
    })?;
    let Expression::Binary { op: BinaryOperator::Add, left: before, right: step } = expressions[advanced] else {
        return None;
    };
    let advances = expressions[before] == Expression::Load { pointer: counter } && constant(step)? > 0;
    if !advances || writes(body, counter).len() + writes(continuing, counter).len() != 1 {
        return None;
    }

    let mut lowest_start = function.local_variables[variable].init.map_or(Some(0), constant)?;
    for start in writes(&function.body, counter).into_iter().filter(|&value| value != Some(advanced)) {
        lowest_start = lowest_start.min(constant(start?)?);
    }
    let span = (constant(right)? + i64::from(test == BinaryOperator::LessEqual) - lowest_start).max(0);
    // The trip on which the test fails counts too.
    u32::try_from(span.unsigned_abs().div_ceil(constant(step)?.unsigned_abs()) + 1).ok()
}

fn small_int(module: &Module, expression: &Expression) -> Option<i64> {
    let value = match *expression {
        Expression::Constant(constant) => {
            small_int(module, &module.global_expressions[module.constants[constant].init])?
        }
        Expression::Literal(Literal::U32(value)) => value.into(),
        Expression::Literal(Literal::I32(value)) => value.into(),
        _ => return None,
    };
    (value.abs() <= SMALL).then_some(value)
}

/// Each value that `block` stores through `target`; `None` for a call that may store anything.
fn writes(block: &Block, target: Handle<Expression>) -> Vec<Option<Handle<Expression>>> {
    let of_statement = |statement: &Statement| match statement {
        Statement::Store { pointer, value } if *pointer == target => vec![Some(*value)],
        Statement::Call { arguments, .. } if arguments.contains(&target) => vec![None],
        Statement::Block(inner) => writes(inner, target),
        Statement::If { accept: a, reject: b, .. } | Statement::Loop { body: a, continuing: b, .. } => {
            [writes(a, target), writes(b, target)].concat()
        }
        Statement::Switch { cases, .. } => cases.iter().flat_map(|case| writes(&case.body, target)).collect(),
        _ => Vec::new(),
    };
    block.iter().flat_map(of_statement).collect()
}
