//! This rule converts the vendor's namespaces and the names in them. CUB's warp classes get their width, since
//! hipCUB's default is the wavefront's.
//!
//! ```cuda
//! using Sum = cub::WarpReduce<float>;
//! ```
//! ```hip
//! using Sum = hipcub::WarpReduce<float, 32>;
//! ```

use crate::base::Vendor;
use crate::model::{Meaning, Name, Use, Warp};
use crate::rules::common::lints::OF_ROWS;
use crate::rules::common::rename::{rename, renaming};
use crate::rules::common::{Part, Pass, Phase, Rule, Trigger, code};
use crate::syntax::{Token, TokenKind, TokenRange};
use crate::table::facts::{WARP_CLASS, WarpClass};
use crate::table::names::{BARRIER_CLASSES, THRUST_SYSTEM_MEMBERS};
use crate::table::support::{CUB_SORT, CUB_WARPS, Helper};
use crate::table::{Kind, Row, Table};

pub static RULE: Rule =
    Rule::new(Phase::Names, &[Trigger::Row(&[Kind::Namespace], convert), Trigger::File(convert_unqualified)])
        .reports(OF_ROWS);

const KEY_PARTS: Helper = CUB_SORT.helper("gpuport::key_parts");

/// No row's qualified name is longer.
const LONGEST_PATH: usize = 200;

fn convert<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    let is_alias = || pass.model.context.closure.namespace_of(used.name()).is_some();
    if let Some(name) = decomposers_tuple(pass, used.token) {
        const WHAT: &str = "the tuple that a decomposer returns";
        let mut rewrite = pass.reshape(used.token, WHAT);
        if rewrite.require(CUB_SORT, WHAT) {
            rewrite.replace_bytes(name.span(), KEY_PARTS);
            return pass.emit(rewrite);
        }
        pass.emit(rewrite);
    }
    if used.token.names_namespace()
        && pass.model.meaning(used) == Meaning::Vendors
        && (used.row.to.is_some() || !is_alias())
    {
        rename(pass, used);
        if used.row.to.is_some() {
            convert_path(pass, used.name(), used.token);
        }
    }
}

/// This finds the name in `cuda::std::tuple<int &> operator()`, with which CUB's radix sort learns the parts of a key.
fn decomposers_tuple<'a>(pass: &Pass, first: Token<'a>) -> Option<TokenRange<'a>> {
    let tuple = first.scoped_member()?.scoped_member().filter(|name| first.reads("cuda") && name.reads("tuple"))?;
    let parts = tuple.template_arguments()?;
    let is_result = tuple.specified_function().is_some_and(|it| it.name.reads("operator"))
        && parts.split().iter().all(|it| it.last().is_any(b"&"));
    (is_result && pass.goal.target == Vendor::Hip && pass.model.context.closure.includes_library("cub"))
        .then(|| first.through(tuple))
}

/// This converts the names after `namespace::`, where `namespace` is what the token stands for.
fn convert_path<'a>(pass: &mut Pass<'a, '_>, namespace: &[u8], mut token: Token<'a>) {
    let mut path = namespace.to_vec();
    while let Some(member) = token.scoped_member().filter(|_| path.len() < LONGEST_PATH) {
        token = member;
        path.extend([b"::", token.spelling()].concat());
        if let Some(row) = pass.goal.table.get(&path) {
            convert_member(pass, Use { token, row });
            if row.kind != Kind::Namespace || row.to.is_none() {
                break;
            }
        }
    }
}

/// This converts the names that are reached through an alias or a `using` directive.
fn convert_unqualified(pass: &mut Pass) {
    let (file, table, context) = (pass.file, &pass.goal.table, pass.model.context);
    let is_vendors = |name: &[u8]| table.get(name).is_some_and(|row| row.kind == Kind::Namespace && row.to.is_some());
    let is_included = |name: &[u8]| table.get(name).is_some_and(|row| context.closure.includes_library(&row.library));
    let opened = Vec::from_iter(
        context.opened_namespaces.iter().filter(|name| context.closure.is_open(name) && is_vendors(name)),
    );
    let open = Vec::from_iter(opened.iter().filter(|name| is_included(name)));
    if opened.is_empty() && !context.closure.has_namespace_aliases() {
        return;
    }
    let may_be_member = |ident: Token| {
        matches!(ident.next().kind(), TokenKind::Identifier | TokenKind::Punct(b'(' | b'<'))
            || ident.spelling().starts_with(b"BLOCK_")
    };
    let may_count = |ident: &Token| ident.scoped_member().is_some() || !open.is_empty() && may_be_member(*ident);
    let is_bare = |ident: &Token| !ident.is_qualified() && !ident.is_member_access() && file.is_live(*ident);
    for token in file.source.identifiers().map(|(at, _)| file.source.token(at)).filter(may_count).filter(is_bare) {
        let ident = token.spelling();
        if let Some(namespace) = context.closure.namespace_of(ident).filter(|&namespace| namespace != ident) {
            if is_vendors(namespace) {
                convert_path(pass, namespace, token);
            }
        } else if let Some(row) =
            token.scoped_member().and_then(|member| inner_namespace(table, &opened, token, member))
        {
            convert_member(pass, Use { token, row });
        } else if may_be_member(token)
            && let Some(row) = open.iter().find_map(|namespace| table.member(namespace, "::", ident))
            && table.get(ident).is_none()
            && (needs_no_certainty(row) || warp_class(row).is_some() || is_unlikely_own(pass, ident))
        {
            convert_member(pass, Use { token, row });
        }
    }
}

/// This finds the row of `cuda` in `cuda::par`, where that stands for `thrust::cuda::par`.
fn inner_namespace<'t>(table: &'t Table, open: &[&Name], inner: Token, member: Token) -> Option<&'t Row> {
    let mut rows = open.iter().filter_map(|namespace| table.member(namespace, "::", inner.spelling()));
    rows.find(|row| row.kind == Kind::Namespace && THRUST_SYSTEM_MEMBERS.has(member.spelling()))
}

/// A row that only adds a support header does no harm if the name is the project's after all.
fn needs_no_certainty(row: &Row) -> bool {
    row.support.is_some() && row.plain.is_none() && row.same
}

/// A bare `reduce` or `wait` is far more often the project's or the system's than the vendor's.
fn is_unlikely_own(pass: &Pass, name: &[u8]) -> bool {
    (name.contains(&b'_') || name.len() > 10) && !pass.file.declares(name)
}

fn warp_class(row: &Row) -> Option<&'static WarpClass> {
    WARP_CLASS.iter().find(|class| class.name == row.name)
}

/// This holds for one of CUB's classes that have a barrier, if the block may be so small that hipCUB's has none.
fn may_span_one_wavefront<'a>(pass: &Pass<'a, '_>, used: Use<'a>) -> bool {
    let threads = || pass.file.constant(*used.token.template_arguments()?.split().get(1)?);
    BARRIER_CLASSES.has(&used.row.name)
        && threads().is_none_or(|threads| pass.goal.gpus().any(|gpu| threads <= gpu.lanes))
}

fn convert_member<'a>(pass: &mut Pass<'a, '_>, used: Use<'a>) {
    let mut rewrite = renaming(pass, used);
    if pass.model.keeps_warp_width() && may_span_one_wavefront(pass, used) {
        rewrite.support = Some(CUB_WARPS);
    }
    pass.emit(rewrite);
    let Some(class) = warp_class(used.row).filter(|_| pass.model.warp() == Warp::Cuda) else { return };
    let Some(arguments) = used.token.template_arguments() else { return };
    let (given, lanes) = (arguments.count_template_arguments(), Vendor::Cuda.default_family().lanes);
    if given <= class.leading {
        let mut rewrite = pass.reshape(used.token, "the default width of CUB's warp classes");
        if given < class.leading {
            rewrite.insert_after(arguments.last(), code![", ", Part::Api(class.last_default.into())]);
        }
        rewrite.insert_after(arguments.last(), format!(", {lanes}"));
        pass.emit(rewrite);
    }
}
