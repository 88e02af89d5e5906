//! This module finds the reads and writes of memory in a syntax tree, and whether two may be of one place.

use crate::model::{Atomic, Effects, Model, Scalar, key};
use crate::syntax::{Form, Node, Token};
use crate::table::names::COMPARE_AND_SWAPS;
use std::cell::OnceCell;

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// The memory is ordinary, so only a fence makes others see the access.
    Plain,
    Volatile,
    Atomic(Atomic),
    /// A function of the project, or assembly, makes the access with some of its operands.
    Call(Effects),
}

#[derive(Clone)]
pub struct Access<'a> {
    pub node: Node<'a>,
    pub way: Way,
    pub reads: bool,
    pub writes: bool,
    /// The expressions that give the address come first, and then those that give values.
    pub operands: Vec<Node<'a>>,
    /// The access names these arrays, pointers and members. A call with none reaches global memory by itself.
    places: Vec<Place<'a>>,
}

#[derive(Clone)]
struct Place<'a> {
    /// The name is the last member of a path, or else its root.
    name: &'a [u8],
    root: &'a [u8],
    is_global: bool,
    /// The index of an array's element comes with its value, which is found when it is first compared.
    element: Option<(Node<'a>, OnceCell<Option<i64>>)>,
}

impl<'a> Access<'a> {
    /// An exchange reads and writes in one access, as taking a lock does.
    pub fn is_exchange(&self) -> bool {
        match self.way {
            Way::Call(effects) => effects.has(Effects::EXCHANGES | Effects::TAKES_LOCK),
            _ => self.reads && self.writes,
        }
    }

    pub fn is_compare_and_swap(&self) -> bool {
        matches!(self.node.form(), Form::Call { name: Some(name), .. } if COMPARE_AND_SWAPS.has(name.spelling()))
    }

    /// The result is true if this is a write that the other access may see.
    pub fn may_reach(&self, other: &Access<'a>, model: &Model<'a>) -> bool {
        let is_call = |access: &Access| matches!(access.way, Way::Call(_));
        let element = |place: &Place<'a>| {
            place.element.as_ref().and_then(|(index, value)| *value.get_or_init(|| model.value_of(*index)))
        };
        let is_same = |own: &Place<'a>, theirs: &Place<'a>| {
            own.name == theirs.name && element(own).is_none_or(|own| element(theirs).is_none_or(|it| it == own))
                || is_call(self) && own.name == theirs.root && theirs.root != theirs.name
                || is_call(other) && own.root == theirs.name && own.root != own.name
        };
        let is_global = |access: &Access| access.places.is_empty() || access.places.iter().any(|place| place.is_global);
        let is_seen = match self.way {
            Way::Call(effects) => effects.has(Effects::SIGNALS),
            way => way != Way::Plain,
        };
        let shares_place = || self.places.iter().any(|own| other.places.iter().any(|theirs| is_same(own, theirs)));
        let shares_globals =
            is_seen && (self.places.is_empty() || other.places.is_empty()) && is_global(self) && is_global(other);
        self.writes && self.node != other.node && (shares_globals || shares_place())
    }
}

impl<'a> Model<'a> {
    /// The accesses are in order.
    pub(super) fn accesses_in(&self, code: Node<'a>) -> Vec<Access<'a>> {
        code.descendants().filter_map(|node| self.access(node)).collect()
    }

    fn access(&self, node: Node<'a>) -> Option<Access<'a>> {
        let is_read = !node.is_discarded();
        let of_call = |effects: Effects, operands: Vec<Node<'a>>, places| {
            let reads = effects.has(Effects::POLLS | Effects::TAKES_LOCK | Effects::WAITS);
            let writes = effects.has(Effects::SIGNALS | Effects::STORES);
            (reads || writes).then_some(Access { node, way: Way::Call(effects), reads, writes, operands, places })
        };
        match node.form() {
            Form::Call { name: Some(name), receiver, arguments } => {
                let operands = Vec::from_iter(receiver.into_iter().chain(arguments));
                let Some(atomic) = Atomic::named(name, self.file.has_atomic_classes()) else {
                    let places = operands
                        .iter()
                        .filter(|it| !self.is_number(**it))
                        .filter_map(|it| self.place(*it, 0))
                        .collect();
                    return of_call(self.effects_of_callee(name), operands, places);
                };
                let (reads, writes) = (atomic != Atomic::Store && is_read, atomic != Atomic::Load);
                let places = Vec::from_iter(self.place(*operands.first()?, 0));
                Some(Access { node, way: Way::Atomic(atomic), reads, writes, operands, places })
            }
            // The class of an object may take a lock as it is made.
            Form::Declaration => {
                let class =
                    node.tokens().outer().find(|ident| self.effects_of_callee(*ident).has(Effects::TAKES_LOCK))?;
                class.next().is_identifier().then(|| of_call(self.effects_of_callee(class), Vec::new(), Vec::new()))?
            }
            Form::Assembly => {
                let names = node.tokens().identifiers().filter(|ident| self.is_indirect(*ident));
                of_call(self.effects_in(node), Vec::new(), names.map(|name| self.place_named(name, 0)).collect())
            }
            Form::Name(name) if self.effects_of_callee(name) != Effects::NONE && !name.next().is_any(b"(<") => {
                of_call(self.effects_of_callee(name), Vec::new(), Vec::new())
            }
            Form::Name(_) | Form::Member { .. } | Form::Subscript { .. } | Form::Unary { operator: "*", .. } => {
                self.direct_access(node)
            }
            _ => None,
        }
    }

    fn is_number(&self, value: Node<'a>) -> bool {
        let is_variable = matches!(value.inner().form(), Form::Name(name) if !self.is_memory(name));
        let is_scalar =
            matches!(self.scalar_of(value), Scalar::Bool | Scalar::Integer { .. } | Scalar::Floating { .. });
        is_scalar && (is_variable || matches!(value.inner().form(), Form::Literal(_) | Form::Binary { .. }))
    }

    /// The result is true if a variable itself, and not only what it points to, may be shared with other threads.
    fn is_memory(&self, name: Token) -> bool {
        self.file.resolve(name).is_none_or(|declaration| {
            let declared = self.source.token(declaration.at);
            declaration.local_scope.is_none()
                || declared.written_type().is_reference
                || declared.statement_so_far().has_identifier("__shared__")
        })
    }

    fn direct_access(&self, node: Node<'a>) -> Option<Access<'a>> {
        let (whole, parent) = (node.outer(), node.outer().parent()?);
        let (reads, writes) = match parent.form() {
            Form::Assignment { operator, left, .. } if left == whole => (operator != "=", true),
            Form::Unary { operator: "++" | "--", .. } => (!parent.is_discarded(), true),
            Form::Unary { operator: "&" | "*", .. } | Form::Member { .. } | Form::Call { .. } => return None,
            Form::Subscript { array, .. } if array == whole => return None,
            _ => (true, false),
        };
        if let Form::Name(name) = node.form()
            && (!self.is_memory(name)
                || self.is_indirect(name)
                || self.file.resolve(name).is_some_and(|it| it.at == name.at))
        {
            return None;
        }
        let way = if self.is_volatile(node) { Way::Volatile } else { Way::Plain };
        Some(Access {
            node,
            way,
            reads: reads && !writes,
            writes,
            operands: vec![node],
            places: vec![self.place(node, 0)?],
        })
    }

    fn is_volatile(&self, value: Node<'a>) -> bool {
        let is_declared_so = |name: Token| match self.file.resolve(name).filter(|it| it.local_scope.is_some()) {
            Some(declaration) => {
                let declared = self.source.token(declaration.at);
                declared.written_type().is_volatile
                    || declared.initializer().is_some_and(|value| value.has_identifier("volatile"))
            }
            None => self.context.closure.declarations(key(name.spelling())).any(|it| it.r#type.is_volatile),
        };
        match value.inner().form() {
            Form::Name(name) => is_declared_so(name),
            Form::Member { owner, name } => is_declared_so(name) || self.is_volatile(owner),
            Form::Cast { to, .. } => to.has_identifier("volatile"),
            Form::Subscript { array: base, .. }
            | Form::Unary { operand: base, .. }
            | Form::Binary { left: base, .. } => self.is_volatile(base),
            _ => false,
        }
    }

    fn place(&self, path: Node<'a>, depth: usize) -> Option<Place<'a>> {
        match path.inner().form() {
            Form::Name(name) => Some(self.place_named(name, depth)),
            Form::Member { owner, name } => {
                Some(Place { name: name.spelling(), element: None, ..self.place(owner, depth)? })
            }
            Form::Subscript { array: base, index } | Form::Binary { operator: "+", left: base, right: index } => {
                let place = self.place(base, depth)?;
                let is_whole = matches!(base.inner().form(), Form::Name(name) if name.spelling() == place.name);
                Some(Place { element: is_whole.then(|| (index, OnceCell::new())), ..place })
            }
            Form::Unary { operator: "&" | "*", operand: base } | Form::Cast { value: base, .. } => {
                self.place(base, depth)
            }
            Form::Unary { operand: base, .. } | Form::Binary { left: base, .. } => {
                Some(Place { element: None, ..self.place(base, depth)? })
            }
            Form::Call { receiver, arguments, .. } => {
                Some(Place { element: None, ..self.place(receiver.or(arguments.first().copied())?, depth)? })
            }
            Form::List => self.place(path.children().next()?, depth),
            _ => None,
        }
    }

    /// A local pointer or reference stands for what it starts with.
    fn place_named(&self, name: Token<'a>, depth: usize) -> Place<'a> {
        let declaration = self.file.resolve(name).filter(|it| it.local_scope.is_some());
        let start =
            declaration.as_ref().and_then(|it| self.file.node_at(self.source.token(it.at))).filter(|_| depth < 4);
        let value = start.into_iter().flat_map(|node| node.ancestors().take(3)).find_map(|node| match node.form() {
            Form::Initialization { value, .. } => Some(value),
            _ => None,
        });
        let own =
            Place { name: name.spelling(), root: name.spelling(), is_global: declaration.is_none(), element: None };
        value.and_then(|value| self.place(value, depth + 1)).unwrap_or(own)
    }
}
