//! nvcc only warns of braces that narrow a value, of `template` before a name with no arguments, and of a macro that
//! touches a string. clang stops at them unless it is told not to.
//!
//! ```cuda
//! dim3 grid(int count) { return dim3{count, 1, 1}; }
//! ```
//! ```hip
//! #include "gpuport/dialect.h"
//! dim3 grid(int count) { return dim3{count, 1, 1}; }
//! ```

use crate::base::Vendor;
use crate::model::{Number, Type};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{BracedList, Expr, Token, TokenKind, is_vector_type, size_of};
use crate::table::support::DIALECT;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::File(allow)]).to(Vendor::Hip);

fn allow(pass: &mut Pass) {
    let (file, source, role) = (pass.file, &pass.file.source, &pass.model.context.role);
    if !role.is_in_gpu_unit && !role.sees_source_sdk || role.is_compiled_as_c {
        return;
    }
    let is_idle = |keyword: &Token| {
        (keyword.is_qualified() || keyword.is_member_access()) && keyword.next().template_arguments().is_none()
    };
    let idle = source.places_of(b"template").map(|at| source.token(at)).filter(is_idle);
    let prefixed =
        source.identifiers_starting("PRI").chain(source.identifiers_starting("SCN")).map(|at| source.token(at));
    let touching = prefixed.filter(|name| source.text[..name.span().start].ends_with(b"\""));
    let narrowing = source.braced_lists().filter(|list| may_narrow(pass, list)).map(|list| list.open());
    let firsts = [first_active(pass, idle), first_active(pass, touching), first_active(pass, narrowing)];
    if let Some(first) = firsts.into_iter().flatten().min_by_key(|token| token.at) {
        pass.require(DIALECT, file.source.token(first.at), "code that clang is stricter with");
    }
}

fn first_active<'a>(pass: &Pass, mut tokens: impl Iterator<Item = Token<'a>>) -> Option<Token<'a>> {
    tokens.find(|token| pass.file.is_active(token.at))
}

fn may_narrow(pass: &Pass, list: &BracedList) -> bool {
    let model = pass.model;
    if list.values.identifiers().next().is_none() {
        return false;
    }
    let destination = list
        .target
        .map(|name| model.declared_type(name).filter(|of| !of.base().is_empty()).unwrap_or(Type::named(name)));
    let narrows = |value: Expr| {
        let is_size = value
            .identifiers()
            .last()
            .is_some_and(|it| it.reads("size") && it.call().is_some_and(|call| call.close() == value.last()));
        let number = if is_size { Number::Named(b"size_t".into()) } else { model.number_type(value) };
        let element = destination.as_ref().and_then(|of| of.element());
        match (number, element.clone()) {
            _ if value.identifiers().all(|ident| pass.file.constant(Expr(ident.alone())).is_some())
                && element != Some(Number::Int) =>
            {
                false
            }
            (Number::Unknown, _) => {
                destination.as_ref().is_some_and(|of| of.base() == b"dim3" || is_vector_type(of.base()))
            }
            (Number::Named(name), _)
                if size_of(name.rsplit(|&byte| byte == b' ').next().unwrap_or_default()).is_none() =>
            {
                false
            }
            (Number::Floating, Some(Number::Floating) | None) => has_double(pass, value),
            (number, Some(element)) => number != element,
            // Shapes and the like take 64 bits.
            (Number::Int, None) => list.target.is_some(),
            (number, None) => number != Number::Named(b"int64_t".into()) || list.target.is_some(),
        }
    };
    list.values.lead().split().into_iter().any(narrows)
}

fn has_double(pass: &Pass, value: Expr) -> bool {
    value.lead().tokens().any(|token| match token.kind() {
        TokenKind::Number => token.spelling().contains(&b'.') && !token.spelling().ends_with(b"f"),
        TokenKind::Identifier => pass.model.declared_type(token).is_some_and(|of| of.base() == b"double"),
        _ => false,
    })
}
