//! Rewrites a kernel so that a software driver computes f32 as the worst driver that WGSL allows would.
//!
//! Operands and results of arithmetic are flushed, `/` and the roots are 3 ULP off, and a product that feeds a sum is
//! contracted. A real driver contracts after inlining, so functions of floats without control flow are inlined first.

use std::collections::{HashMap, HashSet};

use naga::valid::FunctionInfo;
use naga::{
    Arena, BinaryOperator, Block, Expression, Function, Handle, MathFunction, Range, Scalar, Span, Statement,
    TypeInner, UnaryOperator,
};

use super::ir::{Value, operands, parts_of_statement};
use crate::support::kernels::{Kernel, validate};

pub fn make_hostile(source: &str) -> String {
    // Functions have to precede their callers, and naga keeps the order of the source where it can.
    let (directives, declarations): (Vec<_>, Vec<_>) = source.lines().partition(|line| line.starts_with("enable "));
    let kernel = Kernel::parse(&[directives.concat(), arithmetic(), declarations.join("\n")].join("\n"));

    let mut module = kernel.module.clone();
    let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
    let targets = module.functions.iter_mut().map(|(_, function)| function).chain(entries);
    for (target, (function, info)) in targets.zip(kernel.functions()) {
        if !function.name.as_ref().is_some_and(|name| name.starts_with("hostile_")) {
            Rewriter::new(&kernel).rewrite(Frame::new(function, info, None), target);
        }
    }
    naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
    naga::back::wgsl::write_string(&module, &validate(&module, source), naga::back::wgsl::WriterFlags::empty()).unwrap()
}

fn arithmetic() -> String {
    let for_lanes = |lanes: u8| {
        let of = |scalar: &str| if lanes == 1 { scalar.to_owned() } else { format!("vec{lanes}<{scalar}>") };
        let holes = [("FLOAT", of("f32")), ("BITS", of("u32")), ("BOOLS", of("bool")), ("LANES", lanes.to_string())];
        holes.iter().fold(include_str!("arithmetic.wgsl").to_owned(), |text, (hole, value)| text.replace(hole, value))
    };
    (1..=4).map(for_lanes).collect()
}

/// A function being copied: the one that is rewritten, or one inlined into it with these `arguments`.
struct Frame<'a> {
    function: &'a Function,
    info: &'a FunctionInfo,
    arguments: Option<Vec<Value>>,
    copies: HashMap<Value, Value>,
}

impl<'a> Frame<'a> {
    fn new(function: &'a Function, info: &'a FunctionInfo, arguments: Option<Vec<Value>>) -> Self {
        Self { function, info, arguments, copies: HashMap::new() }
    }
}

struct Rewriter<'a> {
    kernel: &'a Kernel,
    expressions: Arena<Expression>,
    /// The block being written.
    block: Block,
    factors: HashMap<Value, [Value; 2]>,
    flushed: HashSet<Value>,
}

impl<'a> Rewriter<'a> {
    fn new(kernel: &'a Kernel) -> Self {
        Self {
            kernel,
            expressions: Arena::new(),
            block: Block::new(),
            factors: HashMap::new(),
            flushed: HashSet::new(),
        }
    }

    fn rewrite(mut self, mut frame: Frame<'a>, target: &mut Function) {
        for init in target.local_variables.iter_mut().filter_map(|(_, local)| local.init.as_mut()) {
            *init = self.value(&mut frame, *init);
        }
        frame.function.body.iter().for_each(|statement| self.statement(&mut frame, statement));
        (target.body, target.expressions) = (self.block, self.expressions);
        target.named_expressions.clear();
    }

    fn nested(&mut self, frame: &mut Frame<'a>, block: &Block) -> Block {
        let outer = std::mem::take(&mut self.block);
        block.iter().for_each(|statement| self.statement(frame, statement));
        std::mem::replace(&mut self.block, outer)
    }

    fn statement(&mut self, frame: &mut Frame<'a>, statement: &Statement) {
        let mut copy = statement.clone();
        let (values, blocks) = match &mut copy {
            Statement::Emit(range) => return range.for_each(|value| _ = self.value(frame, value)),
            Statement::Call { function, arguments, result: Some(result) } if self.is_inlined(*function) => {
                let arguments = arguments.iter().map(|&argument| self.value(frame, argument)).collect();
                frame.copies.insert(*result, self.inline(*function, arguments));
                return;
            }
            other => parts_of_statement(other),
        };
        // A loop's `break if` uses values of its blocks; nothing else does.
        let is_loop = matches!(statement, Statement::Loop { .. });
        let (before, after) = if is_loop { (Vec::new(), values) } else { (values, Vec::new()) };
        before.into_iter().for_each(|value| *value = self.value(frame, *value));
        blocks.into_iter().for_each(|block| *block = self.nested(frame, block));
        after.into_iter().for_each(|value| *value = self.value(frame, *value));
        self.block.push(copy, Span::UNDEFINED);
    }

    fn is_inlined(&self, handle: Handle<Function>) -> bool {
        let (function, info) = (&self.kernel.module.functions[handle], &self.kernel.info[handle]);
        let is_straight =
            |s: &Statement| matches!(s, Statement::Emit(_) | Statement::Call { .. } | Statement::Return { .. });
        let has_floats = || function.expressions.iter().any(|(value, _)| self.f32_lanes(info, value).is_some());
        function.local_variables.is_empty() && function.body.iter().all(is_straight) && has_floats()
    }

    fn inline(&mut self, handle: Handle<Function>, arguments: Vec<Value>) -> Value {
        let mut frame = Frame::new(&self.kernel.module.functions[handle], &self.kernel.info[handle], Some(arguments));
        for statement in frame.function.body.iter() {
            match *statement {
                Statement::Return { value: Some(value) } => return self.value(&mut frame, value),
                _ => self.statement(&mut frame, statement),
            }
        }
        panic!("{:?} returns nothing", frame.function.name)
    }

    /// The copy of `original`, which is made on first use.
    fn value(&mut self, frame: &mut Frame<'a>, original: Value) -> Value {
        if let Some(&copy) = frame.copies.get(&original) {
            return copy;
        }
        let mut expression = frame.function.expressions[original].clone();
        let lanes: Vec<_> =
            operands(&mut expression).iter().map(|operand| self.f32_lanes(frame.info, **operand)).collect();
        operands(&mut expression).into_iter().for_each(|operand| *operand = self.value(frame, *operand));
        let copy = match (&expression, &frame.arguments) {
            (Expression::FunctionArgument(at), Some(arguments)) => arguments[*at as usize],
            (Expression::Unary { .. } | Expression::Binary { .. } | Expression::Math { .. }, _)
                if lanes[0].is_some() =>
            {
                self.arithmetic(expression, &lanes, self.f32_lanes(frame.info, original))
            }
            _ => self
                .seen_through(&expression, self.f32_lanes(frame.info, original))
                .unwrap_or_else(|| self.push(expression)),
        };
        frame.copies.insert(original, copy);
        copy
    }

    /// The product that `expression` only unwraps, as any compiler would notice.
    fn seen_through(&self, expression: &Expression, f32_lanes: Option<u8>) -> Option<Value> {
        let inner = match *expression {
            Expression::AccessIndex { base, index } => match &self.expressions[base] {
                Expression::Compose { ty, components } => match self.kernel.module.types[*ty].inner {
                    TypeInner::Vector { size, .. } if size as usize != components.len() => return None,
                    _ => components[index as usize],
                },
                _ => return None,
            },
            Expression::Bitcast { expr, .. } if f32_lanes.is_some() => match self.expressions[expr] {
                Expression::Bitcast { expr, .. } => expr,
                _ => return None,
            },
            _ => return None,
        };
        self.factors.contains_key(&inner).then_some(inner)
    }

    fn arithmetic(
        &mut self,
        mut expression: Expression,
        operand_lanes: &[Option<u8>],
        result_lanes: Option<u8>,
    ) -> Value {
        for (operand, lanes) in operands(&mut expression).into_iter().zip(operand_lanes) {
            *operand = self.flush(*operand, *lanes);
        }
        let Some(lanes) = result_lanes else { return self.push(expression) };
        let result = match expression {
            Expression::Binary { op: BinaryOperator::Divide, left, right } => {
                self.call("divide", lanes, &[left, right])
            }
            Expression::Binary { op: op @ (BinaryOperator::Add | BinaryOperator::Subtract), left, right } => {
                self.contracted(op, left, right, lanes).unwrap_or_else(|| self.push(expression.clone()))
            }
            Expression::Math { fun: MathFunction::Sqrt | MathFunction::InverseSqrt, .. } => {
                let root = self.push(expression.clone());
                self.call("blur", lanes, &[root])
            }
            _ => self.push(expression.clone()),
        };
        let result = self.flush(result, result_lanes);
        if let Expression::Binary { op: BinaryOperator::Multiply, left, right } = expression {
            let factors = [(left, operand_lanes[0]), (right, operand_lanes[1])]
                .map(|(factor, own)| self.splat(factor, own, lanes));
            self.factors.insert(result, factors);
        }
        result
    }

    fn contracted(&mut self, op: BinaryOperator, left: Value, right: Value, lanes: u8) -> Option<Value> {
        let (mut arguments, subtracted) = match (self.factors.get(&left), self.factors.get(&right)) {
            (Some(&[a, b]), _) => ([a, b, right], 2),
            (None, Some(&[a, b])) => ([a, b, left], 0),
            (None, None) => return None,
        };
        if op == BinaryOperator::Subtract {
            arguments[subtracted] =
                self.push(Expression::Unary { op: UnaryOperator::Negate, expr: arguments[subtracted] });
        }
        Some(self.call("contract", lanes, &arguments))
    }

    fn splat(&mut self, value: Value, own_lanes: Option<u8>, lanes: u8) -> Value {
        use naga::VectorSize::{Bi, Quad, Tri};
        match [Bi, Tri, Quad].into_iter().find(|&size| size as u8 == lanes && own_lanes == Some(1)) {
            Some(size) => self.push(Expression::Splat { size, value }),
            None => value,
        }
    }

    fn flush(&mut self, value: Value, f32_lanes: Option<u8>) -> Value {
        let Some(lanes) = f32_lanes.filter(|_| !self.flushed.contains(&value)) else { return value };
        let flushed = self.call("flush", lanes, &[value]);
        self.flushed.insert(flushed);
        flushed
    }

    fn call(&mut self, name: &str, lanes: u8, arguments: &[Value]) -> Value {
        let name = Some(format!("hostile_{name}_{lanes}"));
        let (function, _) = self.kernel.module.functions.iter().find(|(_, function)| function.name == name).unwrap();
        let result = self.push(Expression::CallResult(function));
        self.block
            .push(Statement::Call { function, arguments: arguments.to_vec(), result: Some(result) }, Span::UNDEFINED);
        result
    }

    fn push(&mut self, mut expression: Expression) -> Value {
        let is_computed = !operands(&mut expression).is_empty();
        let value = self.expressions.append(expression, Span::UNDEFINED);
        if is_computed {
            self.block.push(Statement::Emit(Range::new_from_bounds(value, value)), Span::UNDEFINED);
        }
        value
    }

    /// How many f32 the original `value` consists of, if it is a scalar or a vector of them.
    fn f32_lanes(&self, info: &FunctionInfo, value: Value) -> Option<u8> {
        match *info[value].ty.inner_with(&self.kernel.module.types) {
            TypeInner::Scalar(Scalar::F32) => Some(1),
            TypeInner::Vector { size, scalar: Scalar::F32 } => Some(size as u8),
            _ => None,
        }
    }
}
