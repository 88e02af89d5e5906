//! These methods find which declaration a name refers to.

use super::SourceFile;
use super::name::NEAREST_DECLARATIONS;
use crate::syntax::identifiers::IdentifierIndex;
use crate::syntax::{Declaration, Expr, LOOKAROUND, Token};
use std::borrow::Cow;
use std::rc::Rc;

/// Up to this many tokens, searching for the few identifiers that are asked for is quicker than indexing them all.
const LARGEST_UNINDEXED_FILE: usize = 30_000;

impl<'a> SourceFile<'a> {
    fn places_of(&self, name: &[u8]) -> Cow<'_, [usize]> {
        if self.source.len() <= LARGEST_UNINDEXED_FILE {
            return self.source.places_of(name).collect();
        }
        self.variables.idents.get_or_init(|| IdentifierIndex::new(&self.source)).find(name).into()
    }

    /// Only the first `LOOKAROUND` occurrences are listed.
    pub fn occurrences(&self, name: &[u8]) -> impl Iterator<Item = Token<'_>> + use<'_, 'a> {
        self.occurrences_from(name, 0)
    }

    /// At most `LOOKAROUND` occurrences are listed.
    pub fn later_occurrences(&self, ident: Token) -> impl Iterator<Item = Token<'_>> + use<'_, 'a> {
        self.occurrences_from(ident.spelling(), ident.at + 1)
    }

    fn occurrences_from(&self, name: &[u8], start: usize) -> impl Iterator<Item = Token<'_>> + use<'_, 'a> {
        let all = self.places_of(name);
        (all.partition_point(|&at| at < start)..all.len()).take(LOOKAROUND).map(move |nth| self.source.token(all[nth]))
    }

    pub fn declarations_of(&self, name: &[u8]) -> Rc<[Declaration<'a>]> {
        if let Some(known) = self.variables.declarations.borrow().get(name) {
            return known.clone();
        }
        let (source, places) = (&self.source, self.places_of(name));
        let Some(&first) = places.first() else { return Rc::default() };
        let names = places.iter().filter(|&&at| !source.is_member_access(at));
        let found = Rc::from_iter(names.filter_map(|&at| source.declaration_at(at)));
        self.variables.declarations.borrow_mut().insert(source.spelling(first), found.clone());
        found
    }

    pub fn declares(&self, name: &[u8]) -> bool {
        !self.declarations_of(name).is_empty()
    }

    pub fn resolve(&self, name: Token) -> Option<Declaration<'a>> {
        let (all, at) = (self.declarations_of(name.spelling()), name.at);
        let earlier =
            all[..all.partition_point(|declaration| declaration.at <= at)].iter().rev().take(NEAREST_DECLARATIONS);
        let is_member = name.is_member_access();
        let mut locals = earlier.filter(|declaration| {
            !is_member && declaration.local_scope.as_ref().is_some_and(|local_scope| local_scope.contains(&at))
        });
        let mut shared = all.iter().take(NEAREST_DECLARATIONS).filter(|declaration| declaration.local_scope.is_none());
        locals.next().or_else(|| shared.find(|declaration| declaration.is_member || !is_member)).cloned()
    }

    /// A macro's initial value is its body.
    pub fn initial_value(&self, name: Token) -> Option<Expr<'_>> {
        self.source.token(self.resolve(name)?.at).initializer()
    }
}
