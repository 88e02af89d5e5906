//! nvcc ignores a `#pragma unroll` that no loop follows, and clang stops at it.
//!
//! ```cuda
//! __global__ void clear(int *p) {
//! #pragma unroll
//!     if (p) *p = 0;
//! }
//! ```
//! ```hip
//! __global__ void clear(int *p) {
//! // #pragma unroll
//!     if (p) *p = 0;
//! }
//! ```

use crate::base::Vendor;
use crate::model::Message;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Form, Token};
use crate::table::names::{Names, STATEMENT_STARTS};

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[Trigger::Identifier(&Names::new(&["unroll"]), disable), Trigger::Message(&["loop to follow '#pragma"], remove)],
)
.to(Vendor::Hip);

fn disable<'a>(pass: &mut Pass<'a, '_>, ident: Token<'a>) {
    let source = &pass.file.source;
    let Some(line) =
        ident.directive().filter(|line| line.name == b"pragma" && source.operands_of(*line).first() == ident)
    else {
        return;
    };
    let next = source.token(line.end).next();
    let is_idle = match next.directive() {
        Some(other) => other.name == b"pragma" && source.operands_of(other).first().reads("unroll"),
        None if matches!(next.spelling(), b"for" | b"while" | b"do") => false,
        None if next.is_any(b"{}") || STATEMENT_STARTS.has(next.spelling()) => true,
        // A name or a call may be a macro for a loop.
        None => next.statement_node().is_some_and(|it| {
            matches!(it.inner().form(), Form::Declaration | Form::Assignment { .. } | Form::Unary { .. })
        }),
    };
    let whole = source.line_of(line);
    if is_idle && pass.model.context.role.is_in_gpu_unit && pass.file.is_active(ident.at) {
        let mut rewrite = pass.reshape(ident, "a `#pragma unroll` with no loop");
        rewrite.insert_before(whole.first(), "// ");
        pass.emit(rewrite);
    }
}

/// clang points at the statement after the pragma, which a macro or `_Pragma` may spell.
fn remove<'a>(pass: &mut Pass<'a, '_>, next: Token<'a>, _: &Message) {
    let (source, last) = (&pass.file.source, next.previous());
    let mut rewrite = pass.reshape(next, "a `#pragma unroll` with no loop");
    match last.directive().filter(|_| !next.in_directive()) {
        Some(line) if line.name == b"pragma" => rewrite.insert_before(source.line_of(line).first(), "// "),
        Some(_) => return,
        None if last.is_identifier() => rewrite.remove(last),
        None => match last.enclosing_call().filter(|it| it.is_identifier() && last.is_any(b")")) {
            Some(name) => rewrite.replace_bytes(name.through(last).span(), ""),
            None => return,
        },
    }
    pass.emit(rewrite);
}
