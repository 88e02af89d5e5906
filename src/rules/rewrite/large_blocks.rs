//! hipcc gives a kernel so few registers that a block of 1,024 threads fits. nvcc does so only if it is asked to.
//!
//! ```hip
//! __global__ void mix(float *p, int n) { for (int i = 0; i < n; i++) p[i] *= p[n]; }
//! ```
//! ```cuda
//! __global__ __launch_bounds__(1024) void mix(float *p, int n) { for (int i = 0; i < n; i++) p[i] *= p[n]; }
//! ```

use crate::base::Vendor;
use crate::model::{Use, key};
use crate::rules::common::{Intent, MOST_USES, Pass, Phase, Rule, Trigger};
use crate::syntax::{Expr, Form, Node, Scope, Token};
use crate::table::names::{LAUNCHING_FUNCTIONS, Names};
use bstr::ByteSlice;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Name(&Names::new(&["__global__"]), bound)]).to(Vendor::Cuda);

/// So many threads fit even with all the registers that a thread can have.
const SMALL_BLOCK: i64 = 256;
/// A size is followed through at most this many variables.
const DEEPEST: usize = 4;
/// Straight code of this many tokens has fewer values than a large block leaves registers for.
const SHORT_KERNEL: usize = 200;

fn bound<'a>(pass: &mut Pass<'a, '_>, Use { token: attribute, .. }: Use<'a>) {
    let (context, file) = (pass.model.context, pass.file);
    let Some(body) = file.body_at(attribute).filter(|body| !body.is_macro && attribute.at < body.code.start) else {
        return;
    };
    let (Some(name), Some(index)) = (body.name, context.calls.at(context.file, body.code.start)) else { return };
    let (name, vertex) = (file.source.token(name), &context.calls.routines[index]);
    let mentions = Vec::from_iter(file.occurrences(name.spelling()).take(MOST_USES));
    let (declared, used): (Vec<_>, Vec<_>) =
        mentions.into_iter().partition(|it| it.statement_so_far().has_identifier("__global__"));
    let is_attribute = |ident: Token| ident.is_called() || ident.spelling().to_ascii_lowercase().contains_str("bounds");
    let has_bound = declared.iter().any(|name| name.statement_so_far().identifiers().any(is_attribute));
    let is_helper = |&(_, callee): &(_, usize)| {
        let callee = &context.calls.routines[callee];
        callee.file == context.file && !file.is_live(file.source.token(callee.routine.start))
    };
    let is_short = body.code.len() <= SHORT_KERNEL && !vertex.routine.has_loop && vertex.callees.iter().all(is_helper);
    let is_private =
        !context.role.is_included && context.closure.declarations(key(name.spelling())).count() <= declared.len();
    let is_small = |name: &Token<'a>| {
        block_of(*name).and_then(|it| threads(pass, it, DEEPEST)).is_some_and(|it| it <= SMALL_BLOCK)
    };
    // A member kernel becomes a device function, which takes no bound.
    if attribute.scope() != Scope::Class
        && !(has_bound || is_short || is_private && !used.is_empty() && used.iter().all(is_small))
    {
        let mut rewrite = pass.reshape(attribute, "a kernel that may be launched with a large block");
        rewrite.intent = Intent::Flag;
        rewrite.insert_after(attribute, " __launch_bounds__(1024)");
        pass.emit(rewrite);
    }
}

/// The result is the block's size, if a kernel's name stands in a launch.
fn block_of(name: Token<'_>) -> Option<Expr<'_>> {
    match name.launch_of_kernel() {
        Some(launch) => launch.configuration().split().get(1).copied(),
        None => name.enclosing_calls().find(|it| LAUNCHING_FUNCTIONS.has(it.spelling()))?.arguments()?.get(2).copied(),
    }
}

/// A block's size is known if it is a number, a `dim3`, or a variable that starts as one of those and never changes.
fn threads<'a>(pass: &Pass<'a, '_>, size: Expr<'a>, depth: usize) -> Option<i64> {
    let (file, first) = (pass.file, size.first());
    let product = |sizes: Vec<Expr<'a>>| {
        sizes.into_iter().try_fold(1i64, |all, size| all.checked_mul(threads(pass, size, depth.checked_sub(1)?)?))
    };
    let listed_after = |name: Token<'a>| Some(name.next().contents()?.split());
    let of_variable = || {
        let earlier = file.occurrences(first.spelling()).take_while(|it| it.at < first.at);
        let constructed = earlier.filter(|it| it.is_called() && it.statement_so_far().last().reads("dim3")).last();
        let declared = file.resolve(first).map(|it| file.source.token(it.at));
        let name = constructed.into_iter().chain(declared).max_by_key(|it| it.at).filter(|_| size.len() == 1)?;
        let is_constant = name.statement_so_far().identifiers().any(|it| it.spelling().starts_with(b"const"));
        let is_fixed = name.parameter_list().is_none()
            && (is_constant || !file.later_occurrences(name).take(MOST_USES).any(is_changed));
        product(name.initializer().map(|value| vec![value]).or_else(|| listed_after(name)).filter(|_| is_fixed)?)
    };
    match first.spelling() {
        b"dim3" => product(listed_after(first)?),
        b"{" => product(first.contents()?.split()),
        _ => file.constant(size).or_else(of_variable),
    }
}

/// A use that doesn't parse may change the variable too.
fn is_changed(name: Token) -> bool {
    let changes = |value: Node| match value.user().map(Node::form) {
        Some(Form::Assignment { left, .. }) => left.contains(value),
        form => matches!(form, Some(Form::Unary { operator: "++" | "--" | "&", .. })),
    };
    let last = name.member().unwrap_or(name);
    last.touches_operator(name) && (name.statement_node().is_none() || last.expression().is_some_and(changes))
}
