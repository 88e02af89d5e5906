//! The driver's device pointer is an integer in CUDA, and `void *` in HIP. What this writes compiles for both vendors.
//!
//! ```cuda
//! CUdeviceptr after(CUdeviceptr start) { return start + 4; }
//! ```
//! ```hip
//! hipDeviceptr_t after(hipDeviceptr_t start) { return (hipDeviceptr_t)((char *)start + 4); }
//! ```

use crate::base::Vendor;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Expr, Operation, Token};
use crate::table::names::{ADDRESS_INTEGERS, DEVICE_POINTER};
use bstr::ByteSlice;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::File(convert)]).to(Vendor::Hip);

fn convert(pass: &mut Pass) {
    let (model, file) = (pass.model, pass.file);
    if !model.has_device_pointers() {
        return;
    }
    for token in file.source.all().tokens().filter(|&token| file.is_live(token)) {
        if let Some(operation) =
            token.arithmetic_after().filter(|found| model.is_device_pointer(token) && !found.left.is_cast())
        {
            convert_arithmetic(pass, operation);
        }
        if let Some(target) = token.assigned_to().filter(|_| token.is_identifier() && token.next().is_any(b";")) {
            convert_assignment(pass, target, token);
        }
    }
}

fn convert_arithmetic<'a>(pass: &mut Pass<'a, '_>, Operation { left, operator, is_assignment, right }: Operation<'a>) {
    let is_pointee = is_assignment && left.first().previous().is_any(b"*");
    let left = if is_pointee { Expr(left.first().previous().through(left.last())) } else { left };
    let mut rewrite = pass.reshape(left.first(), "arithmetic on a device pointer");
    let sign = operator.first();
    if !sign.is_any(b"+-") {
        rewrite.prefix(*left, "(size_t)");
    } else if is_assignment && !is_repeatable(pass, left) {
        if rewrite.require("device_pointer", "this step of a device pointer") {
            rewrite.prefix(*left, "gpuportAdvance(&");
            rewrite
                .replace_bytes(left.span().end..operator.span().end, if sign.is_any(b"-") { ", 0ll -" } else { "," });
            rewrite.wrap(*right, "(long long)(", "))");
        }
    } else if is_assignment {
        let text = format!("= (hipDeviceptr_t)((char *){} {}", left.text().as_bstr(), sign.shown());
        rewrite.replace_bytes(operator.span(), text);
        rewrite.wrap(*right, "(", "))");
    } else if sign.is_any(b"-") && right.is_postfix() && pass.model.is_device_pointer(right.last()) {
        [left, right].into_iter().for_each(|operand| rewrite.prefix(*operand, "(size_t)"));
    } else if !right.is_empty() {
        rewrite.wrap(left.first().through(right.last()), "(hipDeviceptr_t)((char *)", ")");
    }
    pass.emit(rewrite);
}

/// Whether a copy of some code means the same, and does nothing more.
fn is_repeatable(pass: &Pass, code: Expr) -> bool {
    let acts = |token: Token| token.is_any(b"(=") || token.is_any(b"+-") && token.next().kind() == token.kind();
    !code.tokens().any(acts) && pass.file.uses_in(*code).next().is_none()
}

/// Casts an integer variable that is assigned to a device pointer.
fn convert_assignment<'a>(pass: &mut Pass<'a, '_>, target: Token<'a>, value: Token<'a>) {
    let model = pass.model;
    let pointee = Expr(value.statement_so_far()).dereferenced_cast();
    let is_pointer =
        pointee.is_some_and(|name| DEVICE_POINTER.cuda.has(name.spelling())) || model.is_device_pointer(target);
    if is_pointer
        && model.declared_type(value).is_some_and(|of| ADDRESS_INTEGERS.has(of.last_identifier()))
        && !model.is_indirect(value)
    {
        let mut rewrite = pass.reshape(value, "an integer that is assigned to a device pointer");
        rewrite.prefix(value.alone(), "(hipDeviceptr_t)");
        pass.emit(rewrite);
    }
}
