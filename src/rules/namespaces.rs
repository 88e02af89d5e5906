//! The vendor's namespaces, and the names in them.

use super::names;
use crate::model::{Hit, Meaning, Pass};
use crate::syntax::{TokenKind, before};
use crate::table::{Kind, Row};

pub fn convert<'a>(pass: &mut Pass<'a>, hit: Hit<'a>) {
    let (source, at) = (pass.source, hit.at);
    let follows_keyword =
        source.spelling(before(at)) == b"namespace" || source.spelling(at.wrapping_sub(2)) == b"namespace";
    let is_alias_target = source.is(before(at), b'=') && source.spelling(at.wrapping_sub(3)) == b"namespace";
    let is_namespace = source.kind(at + 1) == TokenKind::Scope || follows_keyword || is_alias_target;
    if is_namespace && pass.meaning(hit) == Meaning::Vendors && (hit.row.to.is_some() || !is_projects_own(pass, hit)) {
        names::rewrite(pass, at, hit.row);
        if hit.row.to.is_some() {
            convert_path(pass, source.spelling(at), at);
        }
    }
}

fn is_projects_own(pass: &Pass, hit: Hit) -> bool {
    pass.context.namespace_aliases.contains_key(pass.source.spelling(hit.at))
}

/// Converts the names after `namespace::`, where `namespace` is what the token at `at` stands for.
fn convert_path(pass: &mut Pass, namespace: &[u8], mut at: usize) {
    let (source, options) = (pass.source, pass.options);
    let mut path = namespace.to_vec();
    while source.kind(at + 1) == TokenKind::Scope && source.is_word(at + 2) && path.len() < 200 {
        at += 2;
        path.extend([b"::", source.spelling(at)].concat());
        if let Some(row) = options.table.get(&path) {
            names::rewrite(pass, at, row);
            if row.kind != Kind::Namespace || row.to.is_none() {
                break;
            }
        }
    }
}

/// Converts the names that are reached through an alias or a `using` directive.
pub fn convert_members<'a>(pass: &mut Pass<'a>) {
    let (source, context, options) = (pass.source, pass.context, pass.options);
    let is_vendors =
        |name: &[u8]| options.table.get(name).is_some_and(|row| row.kind == Kind::Namespace && row.to.is_some());
    let is_included = |name: &[u8]| options.table.get(name).is_some_and(|row| context.libraries.contains(&row.library));
    let open: Vec<_> = context.open_namespaces.iter().filter(|name| is_vendors(name) && is_included(name)).collect();
    if open.is_empty() && context.namespace_aliases.is_empty() {
        return;
    }
    for (at, word) in source.words().filter(|&(at, _)| !source.is_qualified(at) && !source.is_member_access(at)) {
        if pass.unit.status(at).is_foreign {
            continue;
        }
        if let Some(namespace) = context.namespace_aliases.get(word).filter(|&namespace| **namespace != *word) {
            if is_vendors(namespace) {
                convert_path(pass, namespace, at);
            }
        } else if options.table.get(word).is_none() && (source.is_any(at + 1, b"(<") || word.starts_with(b"BLOCK_"))
            || is_declared_type(pass, at)
        {
            let member = |namespace: &[u8]| options.table.get(&[namespace, b"::", word].concat());
            let found = open.iter().find_map(|namespace| member(namespace));
            if let Some(row) = found
                .filter(|row| needs_no_certainty(row) || super::warps::is_cub_class(row) || is_undeclared(pass, at))
            {
                names::rewrite(pass, at, row);
            }
        }
    }
}

fn is_declared_type(pass: &Pass, at: usize) -> bool {
    pass.source.is_word(at + 1) && pass.options.table.get(pass.source.spelling(at)).is_none()
}

/// A row that only adds a support header does no harm if the name is the project's after all.
fn needs_no_certainty(row: &Row) -> bool {
    row.support.is_some() && row.plain.is_none() && row.same
}

/// A bare `reduce` or `wait` is far more often the project's or the system's than the vendor's.
fn is_undeclared(pass: &Pass, at: usize) -> bool {
    let name = pass.source.spelling(at);
    (name.contains(&b'_') || name.len() > 10) && pass.unit.variables.declarations(pass.source, name).is_empty()
}
