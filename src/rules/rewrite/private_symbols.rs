//! In relocatable code, hipcc loses a file's private device variable if a kernel names it before the host does. The
//! attribute `used` keeps each that the host reaches by its symbol.
//!
//! ```Makefile
//! all: ; nvcc -rdc=true a.cu
//! ```
//! ```cuda
//! static __device__ int total;
//! void set(int *from) { cudaMemcpyToSymbol(total, from, 4); }
//! ```
//! ```hip
//! __attribute__((used)) static __device__ int total;
//! void set(int *from) { hipMemcpyToSymbol(total, from, 4); }
//! ```

use crate::base::Vendor;
use crate::model::Use;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::Token;
use crate::table::Kind;
use crate::table::names::SYMBOL_FUNCTIONS;
use std::collections::BTreeMap;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Rows(&[Kind::Function], keep)]).to(Vendor::Hip);

fn keep<'a>(pass: &mut Pass<'a, '_>, functions: &[Use<'a>]) {
    let file = pass.file;
    if !pass.model.context.surroundings.is_separable {
        return;
    }
    let calls = functions.iter().filter(|used| SYMBOL_FUNCTIONS.has(used.name()));
    let idents = calls.filter_map(|used| used.token.arguments()).flatten().map(|argument| argument.last());
    let variables = idents.filter(|ident| ident.is_identifier()).filter_map(|ident| file.resolve(ident));
    let names =
        variables.filter(|declared| declared.local_scope.is_none()).map(|declared| file.source.token(declared.at));
    let statements = names.filter(|&name| is_private(name)).map(Token::statement);
    for statement in BTreeMap::from_iter(statements.map(|statement| (statement.first().at, statement))).into_values() {
        if !statement.first().reads("template") && file.is_live(statement.first()) {
            let mut rewrite =
                pass.reshape(statement.first(), "a private device variable, which hipcc drops from relocatable code");
            rewrite.prefix(statement, "__attribute__((used)) ");
            pass.emit(rewrite);
        }
    }
}

fn is_private(name: Token) -> bool {
    let has = |ident| name.statement_so_far().has_identifier(ident);
    (has("static") || name.is_in_anonymous_namespace()) && (has("__constant__") || has("__device__")) && !has("used")
}
