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
use crate::model::project::Fact;
use crate::model::project::fact::in_any_unit;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Node, Token};
use crate::table::names::{Names, SHARED_MEMORY_USERS};

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Name(&Names::new(&["__shared__"]), align)])
    .to(Vendor::Hip)
    .needs(&[&STATIC_SHARED_MEMORY]);

/// A translation unit of the file has a shared variable of a fixed size.
static STATIC_SHARED_MEMORY: Fact<bool> = Fact::new(|file, _| file.live_uses().any(has_fixed_size), in_any_unit);

fn has_fixed_size(used: Use) -> bool {
    used.token.reads("__shared__") && !used.token.statement().has_identifier("extern")
        || SHARED_MEMORY_USERS.has(used.name())
}

fn align<'a>(pass: &mut Pass<'a, '_>, Use { token: keyword, .. }: Use<'a>) {
    let (statement, role) = (keyword.statement(), &pass.model.context.role);
    let has_empty_brackets =
        statement.outer().any(|it| it.is_any(b"[") && it.contents().is_some_and(|inside| inside.is_empty()));
    if !has_empty_brackets || !STATIC_SHARED_MEMORY.holds(role) && !role.has_waits {
        return;
    }
    let name = keyword.variables().first().map(|it| it.name);
    let is_aligned =
        statement.identifiers().any(|ident| matches!(ident.spelling(), b"__align__" | b"alignas" | b"aligned"));
    // An element that is only read and written has its own type.
    let is_element = |array: Node| {
        let element = array.element();
        element != array && !matches!(element.operation(), Some(("&", None)))
    };
    let escapes = |other: Token| other.variable().is_none() && !other.expression().is_some_and(is_element);
    // The alignment does no harm where the declaration doesn't parse.
    let is_used_otherwise =
        name.is_none_or(|name| name.function().is_none() || pass.file.occurrences(name.spelling()).any(escapes));
    if !is_aligned && is_used_otherwise && pass.file.is_active(keyword.at) {
        let mut rewrite = pass.reshape(keyword, "dynamic shared memory that follows static variables");
        rewrite.insert_after(keyword, " __align__(16)");
        pass.emit(rewrite);
    }
}
