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
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Form, Token};
use crate::table::names::{Names, STATEMENT_STARTS};

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Identifier(&Names::new(&["unroll"]), disable)]).to(Vendor::Hip);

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
