//! nvcc only warns of `register` in C++17, and hipcc stops. It means something only where `asm` names the register.
//!
//! ```cuda
//! int twice(int n) { register int sum = n + n; return sum; }
//! ```
//! ```hip
//! int twice(int n) { int sum = n + n; return sum; }
//! ```

use crate::base::Vendor;
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger};
use crate::syntax::{Token, asm};
use crate::table::names::Names;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Identifier(&Names::new(&["register"]), remove)]).to(Vendor::Hip);

fn remove<'a>(pass: &mut Pass<'a, '_>, keyword: Token<'a>) {
    let is_compiled_for_gpu = pass.model.context.role.is_in_gpu_unit && pass.file.is_active(keyword.at);
    let names_register = || keyword.rest_of_statement().outer().any(|ident| asm::KEYWORDS.has(ident.spelling()));
    if is_compiled_for_gpu && !keyword.is_directive_operand() && !names_register() {
        let mut rewrite = pass.reshape(keyword, "`register`, which C++17 lacks");
        rewrite.intent = Intent::Flag;
        rewrite.replace_spaced(keyword, "");
        pass.emit(rewrite);
    }
}
