//! In kernels, hipcc takes a table of constants with no `__device__`, and `inline` twice. nvcc takes neither.
//!
//! ```hip
//! static const int primes[] = {2, 3, 5};
//! inline __device__ __forceinline__ int prime(int i) { return primes[i]; }
//! ```
//! ```cuda
//! __device__ static const int primes[] = {2, 3, 5};
//! __device__ __forceinline__ int prime(int i) { return primes[i]; }
//! ```

use crate::base::Vendor;
use crate::rules::common::lints::DIALECT;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Scope, Token};
use crate::table::names::{BASIC_TYPES, Names, SPACE_ATTRIBUTES};

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[Trigger::File(place_tables), Trigger::Identifier(&Names::new(&["__forceinline__"]), drop_inline)],
)
.to(Vendor::Cuda)
.reports(&[&DIALECT]);

fn drop_inline<'a>(pass: &mut Pass<'a, '_>, ident: Token<'a>) {
    let lead = ident
        .statement()
        .outer()
        .take_while(|token| !token.is_any(b"(") || token.previous().spelling().starts_with(b"__"));
    let inline = lead.into_iter().find(|other| matches!(other.spelling(), b"inline" | b"__inline__"));
    if let Some(inline) = inline.filter(|_| !ident.is_directive_operand()) {
        let mut rewrite = pass.reshape(inline, "`inline` beside `__forceinline__`");
        rewrite.replace_spaced(inline, "");
        pass.emit(rewrite);
    }
}

fn place_tables(pass: &mut Pass) {
    let file = pass.file;
    if !file.has_device_code() {
        return;
    }
    let tables = file.source.braced_lists().filter_map(|list| list.target).filter(|name| name.subscript().is_some());
    for name in tables.filter(|name| name.scope() == Scope::Namespace && file.is_active(name.at)) {
        let lead = name.specifiers();
        // An identifier that is neither a keyword nor the type is a macro, which may say where the table is.
        let has_macro = name
            .written_type()
            .identifiers
            .split(|&byte| byte == b' ')
            .rev()
            .skip(1)
            .any(|ident| !BASIC_TYPES.has(ident));
        if !lead.has_identifier("const") && !lead.has_identifier("constexpr")
            || has_macro
            || lead.identifiers().any(|ident| SPACE_ATTRIBUTES.has(ident.spelling()))
        {
            continue;
        }
        let is_read = |later: &Token| {
            later.subscript().is_some_and(|index| file.constant(index).is_none() || !lead.has_identifier("constexpr"))
        };
        let uses = file.later_occurrences(name).filter(|later| file.resolve(*later).is_some_and(|it| it.at == name.at));
        let (in_kernels, elsewhere): (Vec<_>, Vec<_>) =
            uses.partition(|&later| pass.model.space(later).is_device_only());
        let Some(&first) = in_kernels.iter().find(|later| is_read(later)) else { continue };
        if elsewhere.is_empty() && !pass.model.context.role.is_included {
            let mut rewrite = pass.reshape(name, "a table of the host's that a kernel reads");
            rewrite.insert_before(lead.first(), "__device__ ");
            pass.emit(rewrite);
        } else {
            pass.report(&DIALECT, first, format!("nvcc keeps `{}` on the host", name.shown())).help =
                "give the kernels a copy of the table that is declared `__device__`".into();
        }
    }
}
