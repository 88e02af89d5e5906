//! This module tells a loop that waits for another thread from one that makes progress by itself.

use super::accesses::{Access, Way};
use crate::model::{Atomic, Effects, Model, ends_in_jump};
use crate::syntax::{Form, Loop, Node};
use rustc_hash::FxHashSet;

/// The end of a polling loop depends on what it reads from other threads.
pub struct Polling<'a> {
    /// The list has the tests that can end the loop, and the values that go into those.
    pub controls: Vec<Node<'a>>,
    /// The loop repeats this poll unchanged. It is None if anything else can end the loop.
    pub awaited: Option<Access<'a>>,
    /// It writes what it polls.
    pub signals: bool,
    /// It does so only once its poll has succeeded, as when it gives a lock back.
    pub releases: bool,
}

/// A setting holds a variable, the node that sets it, and the value. A change such as `++` has no value.
type Setting<'a> = (&'a [u8], Node<'a>, Option<Node<'a>>);

fn settings_in(code: Node<'_>) -> Vec<Setting<'_>> {
    fn root(path: Node<'_>) -> Option<&[u8]> {
        match path.inner().form() {
            Form::Name(name) => Some(name.spelling()),
            Form::Member { owner, name } if name.previous().is_any(b".") => root(owner),
            _ => None,
        }
    }
    let is_result = |operand: Node| {
        operand
            .parent()
            .and_then(Node::parent)
            .is_some_and(|list| matches!(list.form(), Form::List) && list.children().next() != operand.parent())
    };
    let mut found = Vec::new();
    for node in code.descendants() {
        match node.form() {
            Form::Initialization { name, value } => found.push((name.spelling(), node, Some(value))),
            Form::Assignment { operator, left, right } => {
                found.extend(root(left).map(|name| (name, node, (operator == "=").then_some(right))))
            }
            Form::Unary { operator: "++" | "--", operand } => {
                found.extend(root(operand).map(|name| (name, node, None)))
            }
            // A function may set what it gets the address of, though its first argument is more often what it polls.
            Form::Unary { operator: "&", operand } if is_result(operand) => {
                found.extend(root(operand).map(|name| (name, node, None)))
            }
            Form::Call { name: Some(name), arguments, .. } if name.spelling().starts_with(b"compare_exchange") => {
                let is_reset = |name: &[u8]| {
                    code.descendants().any(|other| match other.form() {
                        Form::Assignment { left, .. } => root(left) == Some(name),
                        Form::Initialization { name: declared, .. } => declared.spelling() == name,
                        _ => false,
                    })
                };
                found.extend(
                    arguments
                        .first()
                        .and_then(|it| root(*it))
                        .filter(|name| !is_reset(name))
                        .map(|name| (name, node, Some(node))),
                );
            }
            Form::Assembly => {
                let outputs =
                    node.tokens().tokens().filter(|ident| ident.previous().previous().spelling().starts_with(b"\"="));
                found.extend(outputs.map(|name| (name.spelling(), node, Some(node))));
            }
            _ => {}
        }
    }
    found
}

fn names_in<'a>(node: Node<'a>) -> impl Iterator<Item = &'a [u8]> {
    node.tokens().identifiers().filter(|ident| !ident.is_member_access()).map(|ident| ident.spelling())
}

/// A `break` targets the loop or the `switch` that it leaves, and a `continue` the loop that it goes on with.
pub fn target_of(jump: Node<'_>) -> Option<Node<'_>> {
    let is_break = matches!(jump.form(), Form::Break);
    jump.ancestors()
        .find(|node| matches!(node.form(), Form::Loop(_)) || is_break && matches!(node.form(), Form::Switch { .. }))
}

fn tests_around<'a>(node: Node<'a>, within: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    node.ancestors().take_while(move |outer| *outer != within).filter_map(move |outer| match outer.form() {
        Form::If { test, .. } | Form::Switch { test, .. } | Form::Loop(Loop { test: Some(test), .. }) => {
            Some(test).filter(|it| !it.contains(node))
        }
        _ => None,
    })
}

impl<'a> Model<'a> {
    /// `accesses` are all those of the function.
    pub(super) fn polling(&self, node: Node<'a>, parts: Loop<'a>, accesses: &[Access<'a>]) -> Option<Polling<'a>> {
        let is_repeated = |inner: Node| node.contains(inner) && !parts.start.is_some_and(|start| start.contains(inner));
        let (mut settings, effects) = (settings_in(node), self.effects_in(node));
        settings.retain(|(_, setting, _)| is_repeated(*setting));
        let controls = controls_of(node, parts, &settings);
        let inside = Vec::from_iter(accesses.iter().filter(|access| is_repeated(access.node)));
        // With a fence in it and nothing else to do, a loop waits on plain memory too.
        let is_idle = effects.has(Effects::PAUSES) && inside.iter().all(|access| !access.writes);
        let is_poll = |access: &&&Access| {
            access.reads && (access.way != Way::Plain || is_idle) && controls.iter().any(|it| it.contains(access.node))
        };
        let polls = Vec::from_iter(inside.iter().filter(is_poll).map(|access| (*access).clone()));
        if polls.is_empty() || effects.has(Effects::BARRIER) {
            return None;
        }
        let is_signal = |write: &&&Access<'a>| {
            polls.iter().all(|poll| poll.node != write.node) && polls.iter().any(|poll| write.may_reach(poll, self))
        };
        let signals = Vec::from_iter(inside.iter().filter(is_signal));
        let (progress, polled) = changing_names(&settings, &polls);
        let changes = |part: &Node| names_in(*part).any(|name| progress.contains(name) || polled.contains(name));
        let is_fixed = |poll: &&Access| {
            let makes_progress = match poll.way {
                // A count that the loop takes back is a try for a semaphore.
                Way::Atomic(Atomic::Count) => signals.is_empty(),
                Way::Call(effects) => effects.has(Effects::SIGNALS) && !poll.is_exchange(),
                _ => false,
            };
            !makes_progress && !poll.operands.iter().any(changes)
        };
        // A compare-and-swap that every round tries fails only because another thread has made progress.
        let is_lock_free = polls.iter().any(|poll| {
            poll.is_compare_and_swap()
                && poll.operands.iter().skip(1).any(changes)
                && is_tried_in_every_round(poll.node, node)
        });
        let ends_itself = controls.iter().any(|control| names_in(*control).any(|name| progress.contains(name)));
        let fixed = polls.iter().find(|poll| is_fixed(poll)).filter(|_| !is_lock_free && !ends_itself);
        let awaited = fixed
            .map(|fixed| polls.iter().find(|poll| poll.is_exchange() && poll.may_reach(fixed, self)).unwrap_or(fixed))
            .cloned();
        let is_on_success = |write: &&&Access| {
            let ends_loop = |statement: Node| {
                ends_in_jump(statement) && !matches!(statement.form(), Form::Continue)
                    || controls.iter().any(|it| {
                        statement.inner().contains(*it) && matches!(statement.inner().form(), Form::Assignment { .. })
                    })
            };
            let is_count = polls.iter().any(|poll| poll.way == Way::Atomic(Atomic::Count));
            write.node.ancestors().take_while(|it| *it != node).any(|it| it.later_siblings().any(ends_loop))
                || !is_count && tests_around(write.node, node).next().is_some()
        };
        let releases = signals.iter().any(is_on_success);
        Some(Polling { signals: !signals.is_empty(), releases, controls, awaited })
    }
}

fn controls_of<'a>(node: Node<'a>, parts: Loop<'a>, settings: &[Setting<'a>]) -> Vec<Node<'a>> {
    let is_own = |jump: &Node| match jump.form() {
        Form::Break | Form::Continue => target_of(*jump) == Some(node),
        Form::Return(_) | Form::Goto => {
            !jump.ancestors().take_while(|it| *it != node).any(|it| matches!(it.form(), Form::Lambda))
        }
        _ => false,
    };
    let jumps = Vec::from_iter(parts.body.descendants().filter(is_own));
    let leaves = jumps.iter().any(|jump| !matches!(jump.form(), Form::Continue));
    let mut controls = Vec::from_iter(parts.test);
    let mut pending = Vec::from_iter(jumps.iter().filter(|_| leaves).flat_map(|jump| tests_around(*jump, node)));
    let (mut followed, mut done) = (FxHashSet::default(), 0);
    loop {
        for control in pending.drain(..) {
            controls.extend((!controls.contains(&control)).then_some(control));
        }
        let Some(&control) = controls.get(done).filter(|_| done < 64) else { return controls };
        for name in names_in(control).filter(|name| followed.insert(*name)) {
            for &(_, setting, value) in settings.iter().filter(|(set, ..)| *set == name) {
                pending.extend(tests_around(setting, node).chain([value.unwrap_or(setting)]));
            }
        }
        done += 1;
    }
}

/// The first set's variables change by themselves in each iteration, and the second's hold what the polls found.
fn changing_names<'a>(settings: &[Setting<'a>], polls: &[Access<'a>]) -> (FxHashSet<&'a [u8]>, FxHashSet<&'a [u8]>) {
    let (mut progress, mut polled) = (FxHashSet::default(), FxHashSet::default());
    for _ in 0..settings.len().min(8) {
        for &(name, _, value) in settings {
            let has_poll = value.is_some_and(|value| polls.iter().any(|poll| value.contains(poll.node)));
            let names = Vec::from_iter(value.into_iter().flat_map(names_in));
            if has_poll || names.iter().any(|other| polled.contains(other)) {
                polled.insert(name);
            } else if value.is_none() || names.iter().any(|other| *other == name || progress.contains(other)) {
                progress.insert(name);
            }
        }
    }
    progress
        .retain(|name| settings.iter().any(|(set, _, value)| set == name && value.is_none()) || !polled.contains(name));
    (progress, polled)
}

fn is_tried_in_every_round(access: Node, within: Node) -> bool {
    let is_in_test = matches!(within.form(), Form::Loop(Loop { test: Some(test), .. }) if test.contains(access));
    let is_skipped = |(part, whole): (Node, Node)| match whole.form() {
        Form::If { test, .. } => !test.contains(access),
        // The loop goes on where its own test holds, and where that of a way out doesn't.
        Form::Binary { operator, right, .. } => right == part && operator == if is_in_test { "||" } else { "&&" },
        Form::Block => whole
            .children()
            .take_while(|it| *it != part)
            .flat_map(Node::descendants)
            .any(|it| matches!(it.form(), Form::Continue)),
        _ => false,
    };
    !access.outwards().zip(access.ancestors()).take_while(|(_, whole)| *whole != within).any(is_skipped)
}
