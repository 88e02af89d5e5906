//! What a file has, taken as a whole: warp code, and the names of one vendor or the other.

use super::backends::sign_of;
use super::{Goal, SourceFile, Use};
use crate::syntax::Token;
use crate::table::Kind;
use crate::table::facts::Sign;
use crate::table::names::{
    CAPABILITY_QUERIES, DEVICE_CODE_MARKS, GROUP_METHODS, GROUP_SUPPORT, HOST_VISIBLE_MEMORY, LANE_SUPPORT,
    MASKED_FUNCTIONS, PINNED_ALLOCATORS, WARP_GROUPS,
};
use bstr::ByteSlice;

impl Use<'_> {
    /// Whether lanes of a warp exchange something through it, or it gives the warp's width.
    pub fn is_lane_operation(self) -> bool {
        (self.row.support.as_ref().is_some_and(|header| LANE_SUPPORT.has(header)) || MASKED_FUNCTIONS.has(self.name()))
            && self.row.kind != Kind::Header
    }
}

impl SourceFile<'_> {
    pub fn has_device_code(&self) -> bool {
        !self.launches.is_empty() || self.live_uses().any(|used| DEVICE_CODE_MARKS.has(used.name()))
    }

    /// Whether it asks for the compute capability in a way that gpuport answers.
    pub fn reads_capability(&self) -> bool {
        let is_read = |field: Token| field.is_member_access() && !field.postfix().is_some_and(|it| it.is_printed());
        self.live_uses().any(|used| CAPABILITY_QUERIES.has(used.name()))
            || self.live_uses().any(|used| used.token.reads("major") && is_read(used.token))
                && self.live_uses().any(|used| used.token.reads("cudaDeviceProp"))
    }

    /// Whether it has memory of the host's that kernels reach. Most pinned memory is only copied from.
    pub fn shares_host_memory(&self) -> bool {
        const MOST_LAUNCHES: usize = 256;
        let is_launched = |allocator: Token| {
            let pointer = allocator.first_argument().and_then(|address| address.identifiers().last());
            let mut launches = self.launch_openers().take(MOST_LAUNCHES).filter_map(|open| open.launch()?.arguments());
            pointer.is_some_and(|pointer| launches.any(|arguments| arguments.has_identifier(&pointer.shown())))
        };
        let mut pinned = self.live_uses().filter(|used| PINNED_ALLOCATORS.has(used.name())).take(MOST_LAUNCHES);
        self.live_uses().any(|used| HOST_VISIBLE_MEMORY.has(used.name())) || pinned.any(|used| is_launched(used.token))
    }

    /// Whether it has cooperative groups that HIP lacks, or that would span a wavefront.
    pub fn uses_warp_groups(&self) -> bool {
        self.live_uses().any(|Use { token, row }| {
            WARP_GROUPS.has(token.spelling())
                || GROUP_METHODS.has(token.spelling()) && token.is_member_access() && token.is_called()
                || row.kind == Kind::Header && row.support.as_ref().is_some_and(|header| GROUP_SUPPORT.has(header))
        })
    }

    /// Whether its kernels can tell how wide a warp is.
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

    /// Where a branch for AMD alone says that a warp has a wavefront's lanes.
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

    /// Whether it has a name, a header or assembly that only the source vendor has.
    pub fn names_source(&self, goal: &Goal) -> bool {
        let is_telling = |used: Use| {
            let (name, row) = (used.name(), used.row);
            let differs = row.to.is_none() || used.is_renamed();
            match row.kind {
                Kind::Guard | Kind::Version | Kind::Field => false,
                Kind::Header => differs,
                _ if name.ends_with(b"_sync") && row.support.is_some() => self.has_short_mask(used.token),
                // A helper also stands in for some of the names that both vendors have.
                _ if row.support.is_some() => name.starts_with(goal.source().key().as_bytes()),
                _ => differs && used.is_distinctive() && goal.target_table.get(name).is_none(),
            }
        };
        self.live_uses().any(is_telling)
            || self.assembly().any(|statement| {
                self.is_unconditional(statement.tokens.first()) && statement.instruction_for(goal.source()).is_some()
            })
    }

    /// HIP rejects a mask of 32 bits, so one is left over from a port that only renamed.
    fn has_short_mask(&self, function: Token) -> bool {
        let is_short = |mask: Token| mask.spelling().to_ascii_lowercase().trim_end_with(|c| c == 'u') == b"0xffffffff";
        let mask = function.next().next();
        if mask.is_identifier() {
            self.initial_value(mask).is_some_and(|value| is_short(value.first()))
        } else {
            is_short(mask)
        }
    }

    /// The first of many macros that give the source vendor's functions the target's.
    pub fn bridge(&self, goal: &Goal) -> Option<Token<'_>> {
        const FEWEST: usize = 5;
        let is_bridged = |used: &Use| {
            let body = used.token.initializer().filter(|_| used.token.previous().reads("define"));
            let is_targets = |ident: Token| ident.spelling().starts_with(goal.target.key().as_bytes());
            used.row.kind == Kind::Function && body.is_some_and(|body| body.identifiers().any(is_targets))
        };
        let mut names = self.uses().filter(|used| used.token.in_directive()).filter(is_bridged).map(|used| used.token);
        names.next().filter(|_| names.count() + 1 >= FEWEST)
    }

    /// Whether a conditional tests for the target's compiler or platform.
    pub fn knows_target(&self, goal: &Goal) -> bool {
        let is_targets = |ident: Token| matches!(sign_of(ident.spelling()), Some((of, Sign::Compiler | Sign::Platform)) if of == goal.target);
        (0..self.conditionals.chains.len())
            .any(|chain| self.backends.is_dual[chain] && self.gate(chain).tested().any(is_targets))
    }

    /// Whether every build of it uses the target's API.
    pub fn names_target(&self, goal: &Goal) -> bool {
        let (source, table) = (&self.source, &goal.target_table);
        let headers = source
            .includes()
            .filter(|include| {
                table.header(include.path()).is_some_and(|row| Use { token: include.name, row }.is_renamed())
            })
            .map(|include| include.name);
        let idents = source.identifiers_starting(goal.target.key()).map(|at| source.token(at)).filter(|ident| {
            ident.spelling().iter().any(u8::is_ascii_uppercase) && table.get(ident.spelling()).is_some()
        });
        headers.chain(idents).any(|token| self.is_unconditional(token) && self.is_active(token.at))
    }
}
