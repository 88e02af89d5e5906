//! This module finds the least and the greatest value of an expression, where the code around it shows them.

use super::Model;
use super::name::key;
use super::scalars::{Scalar, maths_stem};
use crate::syntax::{Expr, Form, Loop, Node, Token, size_of};
use crate::table::names::ROUNDING_FUNCTIONS;
use std::cell::Cell;

/// One query may look at this many nodes, which keeps time linear.
const MOST_NODES: usize = 200;

/// Both ends are included, and may be infinite. No value in it is a NaN.
#[derive(Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn new(low: impl Into<f64>, high: impl Into<f64>) -> Interval {
        Interval { low: low.into(), high: high.into() }
    }

    fn of_values(values: impl IntoIterator<Item = f64>) -> Option<Interval> {
        let each = values.into_iter().map(|value| (!value.is_nan()).then(|| Interval::new(value, value)));
        each.reduce(|all, next| Some(all?.with(next?)))?
    }

    pub fn of_type(scalar: Scalar) -> Option<Interval> {
        match scalar {
            Scalar::Bool => Some(Interval::new(0, 1)),
            Scalar::Integer { bits, is_signed } => {
                let count = f64::from(bits - u32::from(is_signed)).exp2();
                Some(Interval::new(if is_signed { -count } else { 0.0 }, count - 1.0))
            }
            _ => None,
        }
    }

    fn with(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn is_within(self, other: Interval) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    fn natural(self) -> Option<Interval> {
        (self.low >= 0.0).then_some(self)
    }

    /// The operation must take its extremes at the ends of the intervals.
    fn combine(self, other: Interval, operation: impl Fn(f64, f64) -> f64) -> Option<Interval> {
        let ends = [(self.low, other.low), (self.low, other.high), (self.high, other.low), (self.high, other.high)];
        Interval::of_values(ends.map(|(left, right)| operation(left, right)))
    }
}

struct Search<'a, 'm> {
    model: &'m Model<'a>,
    budget: Cell<usize>,
}

impl<'a> Model<'a> {
    /// The result is None if the expression may be any number, or a NaN.
    pub fn range_of(&self, expression: Node<'a>) -> Option<Interval> {
        Search { model: self, budget: Cell::new(MOST_NODES) }.range(expression)
    }

    /// The result is None unless the integer expression has only one value.
    pub fn value_of(&self, expression: Node<'a>) -> Option<i64> {
        self.range_of(expression).filter(|range| range.low == range.high).map(|range| range.low as i64)
    }
}

impl<'a> Search<'a, '_> {
    fn range(&self, expression: Node<'a>) -> Option<Interval> {
        self.budget.set(self.budget.get().checked_sub(1)?);
        let (found, scalar) = (self.computed(expression.inner()), self.model.scalar_of(expression));
        let Some(limits) = Interval::of_type(scalar) else { return found };
        let whole = found.map(|range| Interval::new(range.low.trunc(), range.high.trunc()));
        // An index overflows in no program that works, so only its sign is kept.
        let is_sum = matches!(expression.inner().form(), Form::Binary { .. });
        let is_index = |range: &Interval| {
            range.low >= 0.0 && limits.high >= f64::from(i32::MAX) && (is_sum || range.high.is_infinite())
        };
        let cut =
            whole.filter(is_index).map(|range| Interval::new(range.low.min(limits.high), range.high.min(limits.high)));
        Some(whole.filter(|range| range.is_within(limits)).or(cut).unwrap_or(limits))
    }

    fn computed(&self, expression: Node<'a>) -> Option<Interval> {
        match expression.form() {
            Form::Literal(literal) => {
                let floating = || literal.shown().trim_end_matches(['f', 'F']).parse().ok();
                let value = literal.integer().map(|value| value as u64 as f64).or_else(floating)?;
                Interval::of_values([if expression.tokens().first().is_any(b"-") { -value } else { value }])
            }
            Form::Name(name) => self.of_name(name, expression),
            Form::Member { owner, name } => match owner.tokens().text() {
                b"threadIdx" => Some(Interval::new(0, 1023)),
                b"blockDim" => Some(Interval::new(1, 1024)),
                b"blockIdx" => Some(Interval::new(0, f64::INFINITY)),
                b"gridDim" => Some(Interval::new(1, f64::INFINITY)),
                _ => self.of_constant(name),
            },
            Form::Cast { value, .. } | Form::Unary { operator: "+", operand: value } => self.range(value),
            Form::Unary { operator: "-", operand } => self.range(operand).map(|it| Interval::new(-it.high, -it.low)),
            Form::Binary { operator, left, right } => self.of_operation(operator, left, right),
            Form::If { then, otherwise, .. } => Some(self.range(then)?.with(self.range(otherwise?)?)),
            Form::Call { name, arguments, .. } => self.of_call(name?, &arguments),
            Form::List => {
                self.range(expression.children().next().filter(|only| only.later_siblings().next().is_none())?)
            }
            _ => {
                let size = Some(expression.tokens()).filter(|it| it.first().reads("sizeof") && it.len() == 4);
                Interval::of_values([size_of(size?.last().previous().spelling())? as f64])
            }
        }
    }

    fn of_operation(&self, operator: &str, left: Node<'a>, right: Node<'a>) -> Option<Interval> {
        let (left, right) = (self.range(left), self.range(right));
        let from_zero = |high: f64| Interval::new(0, high);
        match operator {
            "+" => left?.combine(right?, |left, right| left + right),
            "-" => left?.combine(right?, |left, right| left - right),
            "*" => left?.combine(right?, |left, right| left * right),
            "/" => left?.combine(right.filter(|it| it.low > 0.0)?, |left, right| left / right),
            "%" => left?
                .natural()
                .zip(right)
                .map(|(left, right)| from_zero(left.high.min(right.high.max(-right.low) - 1.0))),
            "&" => [left, right].into_iter().filter_map(|it| Some(it?.natural()?.high)).reduce(f64::min).map(from_zero),
            "|" | "^" => {
                Some(from_zero((left?.natural()?.high.max(right?.natural()?.high) + 1.0).log2().ceil().exp2() - 1.0))
            }
            "<<" => left?.natural()?.combine(right?.natural()?, |left, right| left * right.exp2()),
            ">>" => {
                left?.natural()?.combine(right.and_then(Interval::natural).unwrap_or(from_zero(64.0)), |left, right| {
                    (left / right.exp2()).floor()
                })
            }
            "," => right,
            _ => None,
        }
    }

    fn of_call(&self, function: Token<'a>, arguments: &[Node<'a>]) -> Option<Interval> {
        let name = maths_stem(function.spelling()).map_or(function.spelling(), |(stem, _)| stem);
        let all = Interval::new(f64::NEG_INFINITY, f64::INFINITY);
        match (name, arguments) {
            // Of a number and a NaN these give the number.
            (b"min" | b"fmin" | b"max" | b"fmax", &[left, right]) => {
                let (left, right) = (self.range(left), self.range(right));
                left.or(right)?;
                left.unwrap_or(all)
                    .combine(right.unwrap_or(all), if name.ends_with(b"min") { f64::min } else { f64::max })
            }
            (b"saturate", _) => Some(Interval::new(0, 1)),
            (b"abs" | b"fabs", &[value]) => self.range(value).map(|it| Interval::new(0, it.high.max(-it.low))),
            (b"sqrt", &[value]) => self.range(value)?.natural().map(|it| Interval::new(it.low.sqrt(), it.high.sqrt())),
            (b"__popc", _) => Some(Interval::new(0, 32)),
            (b"gpuport_count", &[value]) => self.range(value),
            (_, &[value]) if ROUNDING_FUNCTIONS.has(name) => {
                self.range(value).map(|it| Interval::new(it.low.floor(), it.high.ceil()))
            }
            (_, &[value]) if self.model.scalar_named(name, function).is_some() => self.range(value),
            _ => self.of_results(function),
        }
    }

    fn of_results(&self, function: Token<'a>) -> Option<Interval> {
        self.model
            .results_of(function)?
            .into_iter()
            .map(|value| self.range(value))
            .reduce(|all, next| Some(all?.with(next?)))?
    }

    fn of_constant(&self, name: Token) -> Option<Interval> {
        let declarations = self.model.context.closure.declarations(key(name.spelling()));
        Interval::of_values(declarations.map(|declared| declared.value.map_or(f64::NAN, |value| value as f64)))
    }

    fn of_name(&self, name: Token<'a>, used: Node<'a>) -> Option<Interval> {
        let model = self.model;
        if matches!(name.spelling(), b"warpSize" | b"GPUPORT_WARP_SIZE") {
            return Some(Interval::new(32, if model.warp() == super::Warp::Cuda { 32 } else { 64 }));
        }
        if model.file.resolve(name).is_none_or(|declaration| declaration.local_scope.is_none()) {
            let constant = || Interval::of_values([model.file.constant(Expr(name.alone()))? as f64]);
            if let Some(known) = self.of_constant(name).or_else(constant) {
                return Some(known);
            }
        }
        let values = Some(model.values_of(name)).filter(|values| values.is_complete)?;
        let first =
            values.given.iter().map(|value| self.range(*value)).reduce(|all, next| Some(all?.with(next?)))??;
        values
            .changes
            .iter()
            .try_fold(first, |range, &change| self.after(change, range, name, used, values.changes.len() == 1))
    }

    /// This gives what a variable may hold at a use, if the change may happen any number of times.
    fn after(&self, change: Node<'a>, range: Interval, name: Token, used: Node, is_only: bool) -> Option<Interval> {
        let operator = match change.form() {
            Form::Unary { operator, .. } => operator,
            Form::Assignment { operator, right, .. } => self.range(right)?.natural().map(|_| operator)?,
            _ => return None,
        };
        // In the body of a `for`, its test holds for a variable that only its step changes.
        let test = change.ancestors().find_map(|node| match node.form() {
            Form::Loop(Loop { test, step, body, .. }) if is_only && step?.contains(change) && body.contains(used) => {
                test
            }
            _ => None,
        });
        let bound = |operators: [&str; 2]| match test?.form() {
            Form::Binary { operator, left, right } if left.inner().tokens().text() == name.spelling() => {
                Some((self.range(right)?, f64::from(operators.iter().position(|it| *it == operator)? as u8)))
            }
            _ => None,
        };
        match operator {
            ">>=" | "/=" | "&=" | "%=" => range.natural().map(|it| Interval::new(0, it.high)),
            "++" | "+=" | "*=" | "<<=" => {
                let high = bound(["<=", "<"]).map_or(f64::INFINITY, |(bound, gap)| bound.high - gap);
                range.natural().map(|it| Interval::new(it.low, high.max(it.low)))
            }
            "--" | "-=" => {
                bound([">=", ">"]).map(|(bound, gap)| Interval::new(range.high.min(bound.low + gap), range.high))
            }
            _ => None,
        }
    }
}
