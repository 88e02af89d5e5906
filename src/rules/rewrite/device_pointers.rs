//! The driver's device pointer is an integer in CUDA, and `void *` in HIP. What this writes compiles for both vendors.
//!
//! ```cuda
//! CUdeviceptr after(CUdeviceptr start) { return start + 4; }
//! ```
//! ```hip
//! hipDeviceptr_t after(hipDeviceptr_t start) { return (hipDeviceptr_t)((char *)start + 4); }
//! ```

use crate::base::Vendor;
use crate::rules::common::{Part, Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Expr, Form, Node, Token};
use crate::table::names::{ADDRESS_INTEGERS, DEVICE_POINTER};
use crate::table::support::{self, Helper};

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::File(convert)]).to(Vendor::Hip);

const ADVANCE: Helper = support::DEVICE_POINTER.helper("gpuportAdvance");

fn convert(pass: &mut Pass) {
    let (model, file) = (pass.model, pass.file);
    if !model.has_device_pointers() {
        return;
    }
    let ends_value = |token: &Token| (token.is_identifier() || token.is_any(b"]")) && file.is_live(*token);
    for token in file.source.all().tokens().filter(ends_value) {
        if model.is_device_pointer(token) {
            token.expression().into_iter().for_each(|pointer| convert_arithmetic(pass, pointer));
        } else if model.declared_type(token).is_some_and(|of| ADDRESS_INTEGERS.has(of.last_identifier()))
            && !model.is_indirect(token)
        {
            convert_assignment(pass, token);
        }
    }
}

fn convert_arithmetic<'a>(pass: &mut Pass<'a, '_>, pointer: Node<'a>) {
    let pointer = pointer.user().filter(|_| matches!(pointer.operation(), Some(("*", None)))).unwrap_or(pointer);
    let Some(mut whole) = pointer.user() else { return };
    let (Form::Binary { operator, left, right } | Form::Assignment { operator, left, right }) = whole.form() else {
        return;
    };
    let (sign, is_assignment) = (operator.trim_end_matches('='), matches!(whole.form(), Form::Assignment { .. }));
    if !left.contains(pointer) || !matches!(sign, "+" | "-" | "%" | "&" | "/" | ">>" | "|") {
        return;
    }
    let (left, right) = (left.tokens(), right.tokens());
    let (signs, data_type) = (left.following().until(right.first()), Part::Api(DEVICE_POINTER.hip.spellings[0].into()));
    let mut rewrite = pass.reshape(left.first(), "arithmetic on a device pointer");
    if !matches!(sign, "+" | "-") {
        rewrite.prefix(left, "(size_t)");
    } else if is_assignment && !is_repeatable(pass, pointer) {
        if rewrite.require(ADVANCE.header, "this step of a device pointer") {
            rewrite.prefix(left, code![ADVANCE, "(&"]);
            rewrite.replace_bytes(left.span().end..signs.span().end, if sign == "-" { ", 0ll -" } else { "," });
            rewrite.wrap(right, "(long long)(", "))");
        }
    } else if is_assignment {
        rewrite.replace_bytes(signs.span(), code!["= (", data_type, ")((char *)", left, " ", sign]);
        rewrite.wrap(right, "(", "))");
    } else if sign == "-" && Expr(right).is_postfix() && pass.model.is_device_pointer(right.last()) {
        [left, right].into_iter().for_each(|operand| rewrite.prefix(operand, "(size_t)"));
    } else {
        while let Some(sum) = whole
            .parent()
            .filter(|it| matches!(it.form(), Form::Binary { operator: "+" | "-", left, .. } if left == whole))
        {
            whole = sum;
        }
        rewrite.wrap(whole.tokens(), code!["(", data_type, ")((char *)"], ")");
    }
    pass.emit(rewrite);
}

/// A copy of such code means the same, and does nothing more.
fn is_repeatable(pass: &Pass, code: Node) -> bool {
    code.is_pure() && pass.file.uses_in(code.tokens()).next().is_none()
}

/// An integer variable that is given to a device pointer needs a cast.
fn convert_assignment<'a>(pass: &mut Pass<'a, '_>, integer: Token<'a>) {
    let Some(value) = integer.expression().filter(|it| it.tokens().len() == 1 && !it.is_argument()) else { return };
    let Some(target) = value.destination() else { return };
    let is_pointee =
        target.first().is_any(b"*") && target.identifiers().any(|name| DEVICE_POINTER.cuda.has(name.spelling()));
    if is_pointee || pass.model.is_device_pointer(target.last()) {
        let mut rewrite = pass.reshape(integer, "an integer that is assigned to a device pointer");
        rewrite.prefix(value.tokens(), code!["(", Part::Api(DEVICE_POINTER.hip.spellings[0].into()), ")"]);
        pass.emit(rewrite);
    }
}
