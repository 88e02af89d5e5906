//! This module works out the size of the blocks that a kernel is launched with.

use super::{MOST_USES, Pass};
use crate::syntax::{Expr, Form, Node, Scope, Token, TokenRange};
use crate::table::names::LAUNCHING_FUNCTIONS;
use bstr::ByteSlice;

/// A size is followed through at most this many variables.
const DEEPEST: usize = 4;
/// Straight code of this many tokens has fewer values than a large block leaves registers for.
const SHORT_KERNEL: usize = 200;

/// A kernel's definition comes with what its file says of it.
pub struct Kernel<'a> {
    pub name: Token<'a>,
    /// Its name stands here, outside its declarations.
    pub uses: Vec<Token<'a>>,
    pub has_bound: bool,
    pub body: TokenRange<'a>,
    /// Its own text has few tokens.
    pub is_short: bool,
    pub has_loop: bool,
    /// It calls a function of the project's, and one that has a loop or calls another.
    pub has_callees: bool,
    pub has_large_callees: bool,
    /// No file includes this one, and no header of this one declares the kernel.
    pub is_private: bool,
}

impl<'a> Kernel<'a> {
    /// `attribute` is the `__global__` of a definition.
    pub fn at(pass: &Pass<'a, '_>, attribute: Token<'a>) -> Option<Kernel<'a>> {
        let (context, file) = (pass.model.context, pass.file);
        let body = file.body_at(attribute).filter(|body| !body.is_macro && attribute.at < body.code.start)?;
        // A member kernel becomes a device function, which takes no bound.
        if attribute.scope() == Scope::Class {
            return None;
        }
        let (name, index) = (file.source.token(body.name?), context.calls.at(context.file, body.code.start)?);
        let vertex = &context.calls.routines[index];
        let (declared, uses): (Vec<_>, Vec<_>) = (file.occurrences(name.spelling()).take(MOST_USES))
            .partition(|it| it.statement_so_far().has_identifier("__global__"));
        let is_attribute =
            |ident: Token| ident.is_called() || ident.spelling().to_ascii_lowercase().contains_str("bounds");
        let is_helper = |&(_, callee): &(_, usize)| {
            let callee = &context.calls.routines[callee];
            callee.file == context.file && !file.is_live(file.source.token(callee.routine.start))
        };
        Some(Kernel {
            name,
            has_bound: declared.iter().any(|name| name.statement_so_far().identifiers().any(is_attribute)),
            body: file.source.slice(body.code.clone()),
            is_short: body.code.len() <= SHORT_KERNEL,
            has_callees: !vertex.callees.iter().all(is_helper),
            has_large_callees: vertex.callees.iter().filter(|it| !is_helper(it)).any(|&(_, callee)| {
                let callee = &context.calls.routines[callee];
                callee.routine.has_loop || !callee.callees.is_empty()
            }),
            has_loop: vertex.routine.has_loop,
            is_private: !context.role.is_included
                && declared.len() + uses.len() < MOST_USES
                && context.closure.declarations(crate::model::key(name.spelling())).count() <= declared.len(),
            uses,
        })
    }
}

/// The result is the block's size, if a kernel's name stands in a launch.
pub fn block_of(name: Token<'_>) -> Option<Expr<'_>> {
    match name.launch_of_kernel() {
        Some(launch) => launch.configuration().split().get(1).copied(),
        None => name.enclosing_calls().find(|it| LAUNCHING_FUNCTIONS.has(it.spelling()))?.arguments()?.get(2).copied(),
    }
}

/// A block's size is known if it is a number, a `dim3`, or a variable that starts as one of those and never changes.
pub fn threads<'a>(pass: &Pass<'a, '_>, size: Expr<'a>) -> Option<i64> {
    threads_within(pass, size, DEEPEST)
}

fn threads_within<'a>(pass: &Pass<'a, '_>, size: Expr<'a>, depth: usize) -> Option<i64> {
    let (file, first) = (pass.file, size.first());
    let product = |sizes: Vec<Expr<'a>>| {
        let times = |all: i64, size| all.checked_mul(threads_within(pass, size, depth.checked_sub(1)?)?);
        sizes.into_iter().try_fold(1, times)
    };
    let listed_after = |name: Token<'a>| Some(name.bracketed()?.split());
    let of_variable = || {
        let in_scope = |it: &Token| in_scope_of(*it, first);
        let earlier = file.occurrences(first.spelling()).take_while(|it| it.at < first.at);
        let constructed = earlier.filter(|it| it.is_called() && it.statement_so_far().first().reads("dim3"));
        let declared = file.resolve(first).map(|it| file.source.token(it.at));
        let name = constructed.chain(declared).filter(in_scope).max_by_key(|it| it.at).filter(|_| size.len() == 1)?;
        let is_constant = name.statement_so_far().identifiers().any(|it| it.spelling().starts_with(b"const"));
        let is_fixed = name.parameter_list().is_none()
            && name.function().is_some()
            && file.conditionals.branch_at(name.at) == file.conditionals.branch_at(first.at)
            && (is_constant || !file.later_occurrences(name).filter(|it| in_scope_of(name, *it)).any(may_change));
        product(name.initializer().map(|value| vec![value]).or_else(|| listed_after(name)).filter(|_| is_fixed)?)
    };
    match first.spelling() {
        b"dim3" if first.bracketed()?.following() == size.last() => product(listed_after(first)?),
        b"{" => product(first.contents()?.split()),
        _ => file.fixed_constant(size).or_else(of_variable),
    }
}

fn in_scope_of(name: Token, later: Token) -> bool {
    name.bracket().and_then(Token::contents).is_some_and(|it| it.range().contains(&later.at))
}

/// A function may take it by reference, and a use that doesn't parse may change it too.
fn may_change(name: Token) -> bool {
    let changes = |value: Node| match value.user().map(Node::form) {
        Some(Form::Assignment { left, .. }) => left.contains(value),
        form => matches!(form, Some(Form::Unary { operator: "++" | "--" | "&", .. })),
    };
    let last = name.member().unwrap_or(name);
    let only_reads = |function: Token| {
        let is_macro = !function.spelling().iter().any(u8::is_ascii_lowercase);
        is_macro || function.reads("dim3") || function.statement().first().reads("dim3") && function.at < name.at
    };
    name.is_passed()
        && name.enclosing_call().is_some_and(|it| !only_reads(it) && !LAUNCHING_FUNCTIONS.has(it.spelling()))
        || name.may_get_alias()
        || last.touches_operator(name) && (name.statement_node().is_none() || last.expression().is_some_and(changes))
}
