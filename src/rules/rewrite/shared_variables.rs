//! Unlike clang, nvcc skips a shared object's constructor, and takes an `extern` one of a fixed size for a definition.
//!
//! ```cuda
//! __global__ void step() { __shared__ dim3 places[8]; extern __shared__ int total; }
//! ```
//! ```hip
//! __global__ void step() { GPUPORT_SHARED(places, dim3[8]); __shared__ int total; }
//! ```

use crate::base::Vendor;
use crate::model::{Message, Use};
use crate::rules::common::lints::DIALECT;
use crate::rules::common::{Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Scope, Token, TokenRange, Variable};
use crate::table::names::{CONSTRUCTED_TYPES, Names};
use crate::table::support::{Helper, SHARED};

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[
        Trigger::Name(&Names::new(&["__shared__"]), convert),
        Trigger::Message(&["initialization is not supported for __shared__"], repair),
    ],
)
.to(Vendor::Hip)
.reports(&[&DIALECT]);

const UNBUILT: Helper = SHARED.helper("GPUPORT_SHARED");

fn convert<'a>(pass: &mut Pass<'a, '_>, Use { token: keyword, .. }: Use<'a>) {
    let statement = keyword.statement();
    if !statement.following().is_any(b";") || !pass.file.is_active(keyword.at) {
        return;
    }
    let ident = |text: &str| statement.outer().find(|ident| ident.reads(text));
    let is_unsized =
        statement.outer().any(|token| token.is_any(b"[") && token.contents().is_some_and(TokenRange::is_empty));
    let surplus = match ident("extern") {
        Some(_) if is_unsized => return,
        Some(_) if pass.model.context.surroundings.is_separable => {
            let message = "clang has no `extern` shared variable of a fixed size".into();
            pass.report(&DIALECT, keyword, message).help =
                "remove `extern`, or pass a pointer from the file that defines it".into();
            return;
        }
        None if is_constructed(pass, keyword) => return leave_unbuilt(pass, keyword, statement),
        found => found.or(ident("__device__").filter(|_| keyword.scope() == Scope::Code && ident("static").is_none())),
    };
    if let Some(ident) = surplus {
        let mut rewrite = pass.reshape(keyword, "a specifier of a shared variable that clang refuses");
        rewrite.replace_spaced(ident, "");
        pass.emit(rewrite);
    }
}

fn is_constructed(pass: &Pass, keyword: Token) -> bool {
    let is_known = |class: &Token| {
        (CONSTRUCTED_TYPES.has(class.spelling()) || pass.model.context.closure.is_constructed(class.spelling()))
            && !class.has_template_parameter(class.spelling())
    };
    keyword
        .statement()
        .identifiers()
        .filter(is_known)
        .any(|class| class.typed_variables().iter().any(|it| !it.is_pointer))
}

fn leave_unbuilt<'a>(pass: &mut Pass<'a, '_>, keyword: Token<'a>, statement: TokenRange<'a>) {
    const WHAT: &str = "a shared object with a constructor";
    let variables = keyword.variables();
    let Some(&Variable { name, .. }) = variables.first() else { return };
    let before_name = statement.first().until(name);
    let alignment = before_name.outer().find(|it| it.reads("__align__") || it.reads("alignas")).and_then(Token::call);
    let alignment = alignment.map(|call| call.name.through(call.close()));
    let is_specifier = |token: &Token| {
        matches!(token.spelling(), b"__shared__" | b"static" | b"__device__")
            || alignment.is_some_and(|it| it.span().contains(&token.span().start))
    };
    let is_plain = |lead: &Token| {
        variables.len() == 1
            && variables[0].value.is_none()
            && !before_name.outer().any(|token| token.at > lead.at && token.is_any(b"("))
    };
    let Some(lead) = statement.tokens().take_while(is_specifier).last().filter(|lead| {
        is_plain(lead) && lead.at >= keyword.at && !(keyword.in_directive() && statement.text().contains(&b'#'))
    }) else {
        pass.report(&DIALECT, keyword, format!("clang refuses {WHAT}")).help =
            "declare each variable alone, as `__shared__ Type name[8];`, and convert again".into();
        return;
    };
    let mut rewrite = pass.reshape(keyword, WHAT);
    if rewrite.require(SHARED, WHAT) {
        let opening = match alignment {
            Some(alignment) => code![alignment, " ", UNBUILT, "(", name, ","],
            None => code![UNBUILT, "(", name, ","],
        };
        rewrite.replace_bytes(statement.first().through(lead).span(), opening);
        rewrite.replace_bytes(name.statement_so_far().span().end..name.span().end, "");
        rewrite.insert_before(statement.following(), ")");
    }
    pass.emit(rewrite);
}

/// Only the compiler knows that an alias or a template's parameter is a class with a constructor.
fn repair<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, _: &Message) {
    if let Some(keyword) =
        name.statement().outer().find(|it| it.reads("__shared__")).filter(|&it| !is_constructed(pass, it))
    {
        leave_unbuilt(pass, keyword, name.statement());
    }
}
