//! nvcc starts dynamic shared memory at a multiple of 16 bytes. clang puts it right after the static variables, aligned
//! only for its declared type, and code often casts it to a wider one.
//!
//! ```cuda
//! __global__ void step() { __shared__ bool is_last; extern __shared__ char all[]; sum((double *)all); }
//! ```
//! ```hip
//! __global__ void step() { __shared__ bool is_last; extern __shared__ __align__(16) char all[]; sum((double *)all); }
//! ```

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::Names;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Name(&Names::new(&["__shared__"]), align)]).to(Vendor::Hip);

fn align<'a>(pass: &mut Pass<'a, '_>, Use { token: keyword, .. }: Use<'a>) {
    let (statement, role) = (keyword.statement(), &pass.model.context.role);
    let is_unsized = |name: &Token| name.next().is_any(b"[") && name.next().next().is_any(b"]");
    let Some(name) = statement.outer().find(is_unsized).filter(|_| role.has_static_shared_memory || role.has_waits)
    else {
        return;
    };
    let is_aligned =
        statement.identifiers().any(|ident| matches!(ident.spelling(), b"__align__" | b"alignas" | b"aligned"));
    // An element that is only read and written has its own type.
    let escapes = |other: Token| {
        other.subscript().is_none()
            || other.previous().is_any(b"&")
            || other.previous().is_any(b"(") && other.previous().previous().is_any(b">")
    };
    let is_used_otherwise = name.function().is_none() || pass.file.occurrences(name.spelling()).any(escapes);
    if !is_aligned && is_used_otherwise && pass.file.is_active(keyword.at) {
        let mut rewrite = pass.reshape(keyword, "dynamic shared memory that follows static variables");
        rewrite.insert_after(keyword, " __align__(16)");
        pass.emit(rewrite);
    }
}
