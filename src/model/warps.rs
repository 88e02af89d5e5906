//! These methods tell whether a file's kernels count on the width of a warp.

use super::{SourceFile, Use};
use crate::syntax::Token;
use crate::table::Kind;
use crate::table::names::{GROUP_METHODS, MASKED_FUNCTIONS, WARP_GROUPS};
use crate::table::support::{GROUPS, MASKLESS, PIPELINE, WARP};
use bstr::ByteSlice;

impl Use<'_> {
    /// A lane operation lets the lanes of a warp exchange something, or gives the warp's width.
    pub fn is_lane_operation(self) -> bool {
        (self.row.support.as_ref().is_some_and(|name| [WARP, MASKLESS].iter().any(|it| it.name() == name))
            || MASKED_FUNCTIONS.has(self.name()))
            && self.row.kind != Kind::Header
    }
}

impl SourceFile<'_> {
    /// Warp groups are cooperative groups that HIP lacks, or that would span a wavefront.
    pub fn uses_warp_groups(&self) -> bool {
        self.live_uses().any(|Use { token, row }| {
            WARP_GROUPS.has(token.spelling())
                || GROUP_METHODS.has(token.spelling()) && token.is_member_access() && token.is_called()
                || row.kind == Kind::Header && matches!(row.support_header(), Some(GROUPS | PIPELINE))
        })
    }

    /// A file uses warps if its kernels can tell how wide a warp is.
    pub fn uses_warps(&self) -> bool {
        let is_warp_class = |member: Token| member.spelling().starts_with(b"Warp");
        let is_telling = |used: Use| {
            used.is_lane_operation() && !used.token.is_member_access()
                || used.row.kind == Kind::Namespace
                    && (used.token.reads("nvcuda") || used.token.scoped_member().is_some_and(is_warp_class))
        };
        self.live_triggers().any(|ident| ident.reads("asm"))
            || self.live_uses().any(is_telling)
            || self.uses_warp_groups()
    }

    /// This finds where a branch for AMD alone says that a warp has a wavefront's lanes.
    pub fn own_wavefront_width(&self) -> Option<Token<'_>> {
        let is_of_warps = |ident: Token| {
            let name = ident.spelling().to_ascii_lowercase();
            (name.contains_str("warp") || name.contains_str("wave")) && !name.contains_str("warps")
        };
        let says_width = |token: &Token| {
            let in_function = || token.previous().reads("return").then(|| token.function()).flatten();
            let named = || token.assigned_to().or(token.enclosing_macro()).is_some_and(is_of_warps);
            token.spelling().starts_with(b"__AMDGCN_WAVEFRONT_SIZE")
                || token.integer() == Some(64)
                    && (named()
                        || in_function().is_some_and(|it| it.brace.statement_so_far().identifiers().any(is_of_warps)))
        };
        let branches = self.conditionals.branches.iter().zip(&self.backends.statuses);
        let is_outermost =
            |parent: Option<usize>| !parent.is_some_and(|parent| self.backends.statuses[parent].is_targets);
        let own = branches.filter(|(branch, status)| status.is_targets && is_outermost(branch.parent));
        own.flat_map(|(branch, _)| self.source.slice(branch.body.clone()).tokens())
            .filter(says_width)
            .find(|&it| self.is_live(it) && self.is_active(it.at))
    }
}
