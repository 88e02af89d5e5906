//! This module decides whether an identifier that is spelled like a vendor's name means the vendor's.

use super::closure::OwnName;
use super::name::NEAREST_DECLARATIONS;
use super::{Model, Use};
use crate::base::{Language, Vendor};
use crate::syntax::{Declared, TokenKind, before};
use crate::table::Kind;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Vendors,
    Projects,
    /// The project overloads the vendor's function, and the call fits both.
    Unclear,
}

impl Model<'_> {
    pub fn meaning(&self, hit: Use) -> Meaning {
        let (source, at) = (self.source, hit.token.at);
        let name = source.spelling(at);
        let in_file = self.file.declarations.get(name).map_or(&[][..], Vec::as_slice);
        let earlier = &in_file[..in_file.partition_point(|declaration| declaration.at <= at)];
        let is_global = source.kind(before(at)) == TokenKind::Scope;
        let is_local = |local_scope: &std::ops::Range<usize>| local_scope.contains(&at) && !is_global;
        if matches!(hit.row.kind, Kind::Constant | Kind::Macro) && self.follows_vendors_type(hit) {
            return Meaning::Vendors;
        }
        let mut nearest = earlier.iter().rev().take(NEAREST_DECLARATIONS);
        if source.is_member_access(at)
            || source.is_qualified(at)
            || nearest.any(|declaration| declaration.at == at || declaration.local_scope.as_ref().is_some_and(is_local))
        {
            if hit.row.is_users
                && earlier.last().is_some_and(|last| last.at == at && last.local_scope.is_none() && !last.is_member)
            {
                return Meaning::Vendors;
            }
            let is_declared_type = earlier.last().is_some_and(|last| last.at == at && last.what == Declared::Namespace);
            return if is_declared_type && self.reopens_vendor_namespace(hit) {
                Meaning::Vendors
            } else {
                Meaning::Projects
            };
        }
        if hit.row.is_users {
            return Meaning::Vendors;
        }
        let mut meaning = Meaning::Vendors;
        for own in self.context.closure.own(name).filter(|own| self.sees(own, hit, is_global)) {
            match self.choose_overload(own, hit) {
                Meaning::Projects => return Meaning::Projects,
                Meaning::Unclear => meaning = Meaning::Unclear,
                Meaning::Vendors => {}
            }
        }
        meaning
    }

    /// The result is true if a name is qualified as in `cudaMemcpyKind::cudaMemcpyDefault`.
    fn follows_vendors_type(&self, hit: Use) -> bool {
        let Some(token) = hit.token.qualifier().and_then(|scope| scope.identifiers().last()) else { return false };
        let row = self.goal.table.get(token.spelling()).filter(|row| row.kind == Kind::Type);
        row.is_some_and(|row| self.meaning(Use { token, row }) == Meaning::Vendors)
    }

    /// `namespace cub { ... }` adds to the vendor's namespace in a file that includes the vendor's headers.
    fn reopens_vendor_namespace(&self, hit: Use) -> bool {
        hit.row.kind == Kind::Namespace && self.context.closure.includes_library(&hit.row.library) && hit.is_renamed()
    }

    fn sees(&self, own: &OwnName, hit: Use, is_global: bool) -> bool {
        let (source, at) = (self.source, hit.token.at);
        if own.what == Declared::Namespace && self.reopens_vendor_namespace(hit) {
            return false;
        }
        if own.what == Declared::Macro {
            let in_own_body =
                source.define_at(at).is_some_and(|define| source.spelling(define.name) == source.spelling(at));
            let in_code_above = own.file == self.context.file && at < own.at && !source.in_directive(at);
            return !in_own_body && !in_code_above;
        }
        // Only a namespace or a type stands before `::`.
        if hit.row.kind == Kind::Namespace && matches!(own.what, Declared::Function { .. }) {
            return false;
        }
        own.owner.as_ref().is_none_or(|owner| {
            !is_global && (source.is_within(at, owner) || !own.is_member && self.context.closure.is_open(owner))
        })
    }

    /// A global function of the project leaves the vendor's overloads callable. The number of arguments picks one.
    fn choose_overload(&self, own: &OwnName, hit: Use) -> Meaning {
        let Declared::Function { arities } = &own.what else { return Meaning::Projects };
        let is_implicit =
            |header: &str| self.file.language == Language::Kernel && header == Vendor::Cuda.runtime_header();
        let has_vendors = hit
            .row
            .header
            .as_ref()
            .is_some_and(|header| is_implicit(header) || self.context.closure.includes_header(header));
        if own.owner.is_some() || !has_vendors || hit.row.signatures.is_empty() {
            return Meaning::Projects;
        }
        let Some(count) = self.source.call_arguments(hit.token.at).map(|arguments| arguments.len()) else {
            return Meaning::Projects;
        };
        match (arities.contains(&count), hit.row.signatures().any(|signature| signature.arities().contains(&count))) {
            (false, true) => Meaning::Vendors,
            (true, true) => Meaning::Unclear,
            (_, false) => Meaning::Projects,
        }
    }
}
