//! This module finds how a value differs between the threads of a block, and which threads reach a statement.

use super::effects::{Atomic, Effects};
use super::name::key;
use super::{Model, Warp};
use crate::syntax::{Form, Node, Token};
use crate::table::names::{BARRIERS, BROADCASTS, WARP_UNIFORM_RESULTS};
use std::cell::{Cell, RefCell};

/// One query may look at this many nodes, which keeps time linear.
const MOST_NODES: usize = 400;
const WARP: i64 = 32;

/// A later variant tells the threads of a wavefront apart more surely.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Varies {
    No,
    /// It comes from a caller or a member that the file doesn't show.
    Unknown,
    ByWavefront,
    ByWarp,
    AsWarpIndex,
    /// It varies with `threadIdx.y` or `z`, or changes at a thread that is known only at run time.
    Somewhere,
    /// It is a thread's index in its block.
    AsIndex,
    AsGridIndex,
    /// It is a thread's index among some whole wavefronts.
    AsGroupIndex,
    ByLane,
    AsLaneIndex,
}

impl Varies {
    /// What is computed from an index is no longer that index.
    pub fn derived(self) -> Varies {
        match self {
            Varies::AsWarpIndex => Varies::ByWarp,
            _ if self >= Varies::AsIndex => Varies::ByLane,
            _ => self,
        }
    }

    /// This gives the variation of something that has one value or the other.
    fn or(self, other: Varies) -> Varies {
        if self == other || self.min(other) <= Varies::Unknown { self.max(other) } else { self.max(other).derived() }
    }
}

/// At most these threads of one block reach a statement.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entrants {
    OneThread,
    OneWarp,
    OneLaneOfEachWarp,
    Any,
}

/// A condition is a test with a flag. The code under it runs where the test's result equals the flag.
pub type Condition<'a> = (Node<'a>, bool);

struct Search<'a, 'm> {
    model: &'m Model<'a>,
    budget: Cell<usize>,
    /// These values are being followed. They are noted because a variable may be assigned its own earlier value.
    open: RefCell<Vec<Node<'a>>>,
}

impl<'a> Model<'a> {
    pub fn variation(&self, expression: Node<'a>) -> Varies {
        Search { model: self, budget: Cell::new(MOST_NODES), open: RefCell::default() }.of(expression)
    }

    /// The effects include those of the project's functions that the code calls.
    pub fn effects_in(&self, node: Node) -> Effects {
        let tokens = node.tokens().tokens().filter(|token| self.file.is_active(token.at));
        let Some(function) = self.file.body_at(node.tokens().first()).map(|body| self.source.slice(body.whole()))
        else {
            return Effects::NONE;
        };
        tokens.fold(Effects::NONE, |all, token| {
            all | Effects::of(token, function, self.file.has_atomic_classes()) | self.effects_of_callee(token)
        })
    }

    /// Only the project's functions and macros count as callees.
    pub fn effects_of_callee(&self, name: Token) -> Effects {
        if !name.is_identifier() {
            return Effects::NONE;
        }
        let (calls, ident) = (self.context.calls, key(name.spelling()));
        let caller = self.file.body_at(name).and_then(|body| calls.at(self.context.file, body.code.start));
        let callees = caller.into_iter().flat_map(|caller| calls.callees_named(caller, ident));
        callees
            .filter(|callee| name.may_run_code() || callee.routine.kind.is_macro())
            .fold(Effects::NONE, |all, callee| all | callee.effects)
    }

    pub fn entrants(&self, conditions: &[Condition<'a>]) -> Entrants {
        let mut terms = Vec::new();
        conditions.iter().for_each(|&(test, holds)| add_terms(test, holds, &mut terms));
        let names_rows = |node: Node| {
            node.tokens()
                .tokens()
                .any(|ident| ident.reads("threadIdx") && ident.member().is_some_and(|it| !it.reads("x")))
        };
        // In a block of several rows, each row has a thread of each `x`.
        let misses_rows = conditions.first().is_some_and(|(test, _)| test.outwards().last().is_some_and(names_rows))
            && !terms.iter().any(|&(term, _)| names_rows(term));
        let of_term = |&(term, holds): &Condition<'a>| {
            let (operator, value, bound) = match term.form() {
                Form::Binary { operator, left, right } if self.variation(right) <= Varies::Unknown => {
                    (operator, left, self.value_of(right))
                }
                Form::Binary { operator: operator @ ("==" | "!="), left, right }
                    if self.variation(left) <= Varies::Unknown =>
                {
                    (operator, right, None)
                }
                _ => ("!=", term, None),
            };
            match (operator, holds, self.variation(value)) {
                ("==", true, varies) | ("!=", false, varies) => match varies {
                    Varies::AsIndex if misses_rows && value.inner().tokens().first().reads("threadIdx") => {
                        Entrants::OneLaneOfEachWarp
                    }
                    Varies::AsIndex | Varies::AsGridIndex => Entrants::OneThread,
                    Varies::AsWarpIndex => Entrants::OneWarp,
                    Varies::AsLaneIndex | Varies::AsGroupIndex => Entrants::OneLaneOfEachWarp,
                    _ => Entrants::Any,
                },
                ("<", true, Varies::AsIndex) | (">=", false, Varies::AsIndex) if bound.is_some_and(|it| it <= WARP) => {
                    Entrants::OneWarp
                }
                _ => Entrants::Any,
            }
        };
        let all = Vec::from_iter(terms.iter().map(of_term));
        let is_one = all.contains(&Entrants::OneWarp) && all.contains(&Entrants::OneLaneOfEachWarp);
        if is_one { Entrants::OneThread } else { all.into_iter().min().unwrap_or(Entrants::Any) }
    }
}

/// This adds the parts of a test that must each hold, or each not hold.
fn add_terms<'a>(test: Node<'a>, holds: bool, terms: &mut Vec<Condition<'a>>) {
    match test.inner().form() {
        Form::Unary { operator: "!", operand } => add_terms(operand, !holds, terms),
        Form::Binary { operator, left, right } if operator == if holds { "&&" } else { "||" } => {
            [left, right].into_iter().for_each(|part| add_terms(part, holds, terms))
        }
        _ => terms.push((test.inner(), holds)),
    }
}

/// This lists the tests of the branches around a node, and of earlier ones that leave its block, innermost first.
pub fn conditions_of(node: Node<'_>) -> Vec<Condition<'_>> {
    let mut found = Vec::new();
    for (part, whole) in node.outwards().zip(node.ancestors()) {
        match whole.form() {
            Form::If { test, then, .. } if !test.contains(node) => found.push((test, then == part)),
            Form::Switch { test, body } if body == part => found.push((test, true)),
            Form::Block => {
                found.extend(whole.children().take_while(|it| *it != part).filter_map(|earlier| match earlier.form() {
                    Form::If { test, then, otherwise: None } if ends_in_jump(then) => Some((test, false)),
                    _ => None,
                }))
            }
            _ => {}
        }
    }
    found
}

pub fn last_statement(statement: Node) -> Node {
    statement.children().last().filter(|_| matches!(statement.form(), Form::Block)).map_or(statement, last_statement)
}

pub fn ends_in_jump(statement: Node) -> bool {
    matches!(last_statement(statement).form(), Form::Return(_) | Form::Break | Form::Continue | Form::Goto)
}

impl<'a> Search<'a, '_> {
    fn of(&self, expression: Node<'a>) -> Varies {
        let Some(budget) = self.budget.get().checked_sub(1) else { return Varies::Unknown };
        self.budget.set(budget);
        let expression = expression.inner();
        match expression.form() {
            Form::Literal(_) => Varies::No,
            Form::Name(name) => self.of_name(name),
            Form::Member { owner, name } if owner.tokens().text() == b"threadIdx" => {
                if name.reads("x") {
                    Varies::AsIndex
                } else {
                    Varies::Somewhere
                }
            }
            Form::Member { owner, name } if owner.tokens().text() == b"this" => {
                self.of_values(self.model.assigned_anywhere(name).given)
            }
            Form::Member { owner, .. } => Varies::derived(self.of(owner)),
            Form::Subscript { array, index } => Varies::derived(self.of(array).max(self.of(index))),
            Form::Unary { operator: "&" | "+", operand: value }
            | Form::Cast { value, .. }
            | Form::Assignment { right: value, .. } => self.of(value),
            Form::Binary { operator, left, right } => self.of_operation(operator, left, right),
            Form::Call { name: Some(name), receiver, arguments } => self.of_call(name, receiver, &arguments),
            Form::Lambda => Varies::No,
            Form::List => self.most(expression.children()),
            _ => Varies::derived(self.most(expression.children())),
        }
    }

    fn most(&self, nodes: impl IntoIterator<Item = Node<'a>>) -> Varies {
        nodes.into_iter().map(|node| self.of(node)).max().unwrap_or(Varies::No)
    }

    fn of_name(&self, name: Token<'a>) -> Varies {
        let values = self.model.values_of(name);
        let changes = values.changes.into_iter().filter(|change| matches!(change.form(), Form::Assignment { .. }));
        let floor = if values.is_complete || values.is_common { Varies::No } else { Varies::Unknown };
        floor.max(self.of_values(values.given.into_iter().chain(changes).collect()))
    }

    /// A variable also varies with the branches that assign it.
    fn of_values(&self, values: Vec<Node<'a>>) -> Varies {
        let of_value = |value: Node<'a>| {
            if self.open.borrow().contains(&value) {
                return Varies::No;
            }
            self.open.borrow_mut().push(value);
            let is_assigned =
                value.outer().parent().is_some_and(|it| matches!(it.form(), Form::Assignment { .. } | Form::Return(_)));
            let is_around =
                |(test, _): &Condition| is_assigned && test.ancestors().take(2).any(|branch| branch.contains(value));
            let tests =
                conditions_of(value).into_iter().filter(is_around).map(|(test, _)| Varies::derived(self.of(test)));
            let found = tests.fold(self.of(value), Varies::or);
            self.open.borrow_mut().pop();
            found
        };
        values.into_iter().map(of_value).fold(Varies::No, Varies::or)
    }

    fn of_operation(&self, operator: &str, left: Node<'a>, right: Node<'a>) -> Varies {
        let (of_left, of_right) = (self.of(left), self.of(right));
        let is_mirrored = of_right > of_left;
        let (index, other, bound) = if is_mirrored { (of_right, of_left, left) } else { (of_left, of_right, right) };
        if !matches!(index, Varies::AsIndex | Varies::AsGridIndex | Varies::AsGroupIndex) || other >= Varies::AsIndex {
            return if operator == "+" && other <= Varies::Unknown && index == Varies::AsWarpIndex {
                index
            } else {
                index.derived()
            };
        }
        let is_wavefront = bound.inner().tokens().text() == b"warpSize" && self.model.warp() == Warp::Native;
        let number = self.model.value_of(bound).or(is_wavefront.then_some(2 * WARP));
        let at_multiples_of = |step: Option<i64>| match step {
            Some(step) if step % (2 * WARP) == 0 => Varies::ByWavefront,
            Some(step) if step % WARP == 0 => Varies::ByWarp,
            None if index != Varies::AsGridIndex || operator == "/" => Varies::Somewhere,
            _ => Varies::ByLane,
        };
        match (operator, is_mirrored) {
            ("+" | "-", _) if number.is_some_and(|number| number % WARP != 0) => Varies::ByLane,
            ("+" | "-", _) if self.names_block(bound) => Varies::AsGridIndex,
            ("+" | "-", _) => index,
            ("%", false) if number.is_some_and(|number| number % (2 * WARP) == 0) => Varies::AsGroupIndex,
            ("%", false) if number == Some(WARP) => Varies::AsLaneIndex,
            ("&", _) if number == Some(WARP - 1) => Varies::AsLaneIndex,
            ("/", false) if number == Some(WARP) && index != Varies::AsGroupIndex => Varies::AsWarpIndex,
            (">>", false) if number == Some(5) && index != Varies::AsGroupIndex => Varies::AsWarpIndex,
            ("/" | "<" | ">=", false) | (">" | "<=", true) => at_multiples_of(number).max(other),
            ("<=" | ">", false) | (">=" | "<", true) => {
                at_multiples_of(number.map(|number| number.wrapping_add(1))).max(other)
            }
            (">>", false) => at_multiples_of(number.map(|bits| 1 << bits.clamp(0, 32))),
            ("&", _) if number.is_some() => at_multiples_of(number),
            _ => Varies::ByLane,
        }
    }

    fn names_block(&self, offset: Node<'a>) -> bool {
        let names_it = |node: Node| node.tokens().has_identifier("blockIdx");
        names_it(offset)
            || offset.tokens().identifiers().any(|name| self.model.values_of(name).given.into_iter().any(names_it))
    }

    fn of_call(&self, function: Token<'a>, receiver: Option<Node<'a>>, arguments: &[Node<'a>]) -> Varies {
        let (model, name) = (self.model, function.spelling());
        let of_arguments = || self.most(arguments.iter().copied().chain(receiver));
        let effects = model.effects_of_callee(function);
        match name {
            // What comes through a barrier is a block's common result.
            _ if BARRIERS.has(name) || effects.has(Effects::BARRIER) => Varies::No,
            _ if WARP_UNIFORM_RESULTS.has(name) || BROADCASTS.has(name) => match of_arguments() {
                Varies::AsWarpIndex if BROADCASTS.has(name) => Varies::AsWarpIndex,
                other => other.derived().min(Varies::ByWarp),
            },
            b"thread_rank" if receiver.is_some_and(|group| self.is_tile(group)) => Varies::ByLane,
            b"thread_rank" => Varies::AsIndex,
            b"meta_group_rank" => Varies::AsWarpIndex,
            b"GPUPORT_WHOLE_WARPS" => of_arguments(),
            _ if Atomic::named(function, model.file.has_atomic_classes()).is_some_and(|it| it != Atomic::Load) => {
                Varies::ByLane
            }
            _ if model.scalar_named(name, function).is_some() => of_arguments(),
            _ => match model.results_of(function).filter(|results| !results.is_empty()) {
                Some(results) => self.of_values(results),
                None if effects.has(Effects::INDICES) => Varies::derived(of_arguments()).max(Varies::Somewhere),
                None => Varies::derived(of_arguments()),
            },
        }
    }

    fn is_tile(&self, group: Node<'a>) -> bool {
        let is_tile =
            |ident: Token| matches!(ident.spelling(), b"tiled_partition" | b"thread_block_tile" | b"coalesced_threads");
        let declared = self.model.file.resolve(group.tokens().first()).map(|it| self.model.source.token(it.at));
        declared.is_some_and(|name| name.statement().identifiers().any(is_tile))
    }
}
