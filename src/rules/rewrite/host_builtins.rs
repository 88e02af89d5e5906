//! A project may define a function for the host that is a builtin of clang's, and not of GCC's.
//!
//! ```cuda
//! static inline unsigned long __rdtsc() { return 0; }
//! ```
//! ```hip
//! #define __rdtsc own_rdtsc
//! static inline unsigned long __rdtsc() { return 0; }
//! ```

use crate::base::Vendor;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::names::CLANG_HOST_BUILTINS;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Identifier(&CLANG_HOST_BUILTINS, rename)]).to(Vendor::Hip);

fn rename<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>) {
    let is_first = pass.file.occurrences(name.spelling()).next() == Some(name);
    let definition = name.headed_function().filter(|function| name.is_called() && function.head.first().starts_line());
    if let Some(function) = definition.filter(|_| is_first && pass.model.context.role.is_in_gpu_unit) {
        let (shown, newline) = (name.shown(), pass.file.source.newline());
        let mut rewrite = pass.reshape(name, "a function with the name of a builtin of clang's");
        rewrite.insert_before(
            function.head.first(),
            format!("#define {shown} own_{}{newline}", shown.trim_start_matches('_')),
        );
        pass.emit(rewrite);
    }
}
