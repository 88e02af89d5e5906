//! Fields of the vendor's structs. A field of any other type keeps its name.

use super::{Rule, names};
use crate::base::Severity;
use crate::base::Vendor;
use crate::model::{Hit, Pass, Type};
use crate::syntax::declarations::is_keyword;
use crate::syntax::{Source, TokenKind, before};
use crate::table::Row;

pub static UNKNOWN_RECEIVER: Rule = Rule {
    name: "unknown-receiver",
    severity: Severity::Warning,
    help: "if this is the vendor's struct, convert the field by hand: `gpuport explain` names its counterpart",
    explanation: "A field is spelled like one of the vendor's that doesn't carry over, and gpuport found no declaration \
        that tells the type before the dot.",
    example: Some((Vendor::Cuda, "const char *arch() { return outside::properties().gcnArchName; }")),
};

/// The variable, member, function or alias that a declaration with the type at `at` names.
pub fn shared_name<'a>(source: &Source<'a>, at: usize) -> Option<&'a [u8]> {
    if source.is(before(at), b'=') && source.spelling(at.wrapping_sub(3)) == b"using" {
        return Some(source.spelling(at - 2));
    }
    if let Some(define) = source.define_at(at).filter(|define| define.body == (at..at + 1)) {
        return Some(source.spelling(define.name));
    }
    let name = (at + 1..at + 6).find(|&next| !source.is_any(next, b"*&>") && !is_keyword(source.spelling(next)))?;
    let is_shared = source.is_word(name) && source.parent(at).is_none_or(|open| source.is(open, b'{'));
    (is_shared && source.scope_at(at) != crate::syntax::scopes::Scope::Code).then(|| source.spelling(name))
}

/// The row of the field at `at`, if the value before it has the vendor's type.
pub fn row_at<'a>(pass: &Pass<'a>, at: usize) -> Result<&'a Row, Type> {
    let source = pass.source;
    let is_designator = source.is_any(at.wrapping_sub(2), b"{,");
    let receiver = if is_designator {
        source.parent(at).map(|brace| brace.wrapping_sub(1 + usize::from(source.is(before(brace), b'='))))
    } else {
        Some(at.wrapping_sub(2))
    };
    match receiver.map_or(Type::Unknown, |last| pass.type_of(last)) {
        Type::Vendors(owner) => {
            pass.options.table.get(&[&owner, &b"."[..], source.spelling(at)].concat()).ok_or(Type::Vendors(owner))
        }
        other => Err(other),
    }
}

pub fn convert<'a>(pass: &mut Pass<'a>, hit: Hit<'a>) {
    let (source, at) = (pass.source, hit.at);
    if !source.is_member_access(at) || source.is(at + 1, b'(') {
        return;
    }
    match row_at(pass, at) {
        Ok(_)
            if matches!(source.spelling(at), b"major" | b"minor" | b"warpSize")
                && !super::hardware::models_device(pass, at) => {}
        Ok(row) => rewrite(pass, at, row),
        Err(Type::Unknown)
            if (is_distinctive(source.spelling(at))
                || source.spelling(at) == b"warpSize" && pass.context.uses_warps)
                && !is_declared_in_file(pass, at) =>
        {
            let message =
                format!("`{}` doesn't carry over if this is {}'s struct", source.shown(at), pass.options.source());
            pass.report(&UNKNOWN_RECEIVER, at, message);
        }
        Err(_) => {}
    }
}

fn is_distinctive(field: &[u8]) -> bool {
    field.iter().filter(|byte| byte.is_ascii_uppercase()).count() > 1
}

fn is_declared_in_file(pass: &Pass, at: usize) -> bool {
    pass.unit.variables.declarations(pass.source, pass.source.spelling(at)).iter().any(|declared| declared.is_member)
}

fn rewrite<'a>(pass: &mut Pass<'a>, at: usize, row: &'a Row) {
    let source = pass.source;
    let is_written = source.is(at + 1, b'=') && !source.is(at + 2, b'=');
    let start = source.postfix_start(at).filter(|&start| !is_written && !source.is_address_of(start));
    if row.support.is_some() && start.is_none() {
        let message = format!("`{}` can only be read in {}", source.shown(at), pass.options.target);
        pass.report(&names::UNSUPPORTED_NAME, at, message).help(row.help.as_ref());
        return;
    }
    let Some(to) = names::counterpart(pass, at, row) else { return };
    pass.note_name(row);
    pass.converted += 1;
    match start.filter(|_| row.support.is_some() && row.to.as_deref() == Some(&to)) {
        // The helper takes a pointer to the struct.
        Some(start) => {
            pass.note_edit(at, "a field that a function replaces");
            let address = if source.kind(before(at)) == TokenKind::Arrow { "" } else { "&" };
            pass.insert_before(start, format!("{to}({address}"));
            pass.replace(before(at), "");
            pass.replace(at, ")");
        }
        None => pass.replace(at, &*to),
    }
    names::remark(pass, at, row);
}
