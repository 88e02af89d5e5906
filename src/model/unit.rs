//! One file, read as far as it can be without the rest of its project.

use super::backends::{Backends, Status};
use super::comments::Comments;
use super::types::Variables;
use super::{Choices, Hit, choices::any_holds, find_hits};
use crate::base::language::Language;
use crate::lower::options::Options;
use crate::rules::assembly::is_builtin;
use crate::syntax::conditionals::Conditionals;
use crate::syntax::declarations::{Declaration, Declared};
use crate::syntax::{Source, TokenKind, before};
use crate::table::Kind;
use rustc_hash::FxHashMap;

pub struct Unit<'a> {
    pub source: Source<'a>,
    pub language: Language,
    /// Every word and header name that has a row, in order.
    pub hits: Vec<Hit<'a>>,
    /// The first `<` of each launch.
    pub launches: Vec<usize>,
    /// The source compiler's own functions, which have no rows.
    pub builtins: Vec<usize>,
    pub comments: Comments,
    fenced: Vec<crate::syntax::Tokens>,
    /// No part of the file is foreign, disabled or guarded, as in most.
    has_one_status: bool,
    pub variables: Variables<'a>,
    pub conditionals: Conditionals<'a>,
    pub backends: Backends,
    /// The file's own declarations of names that have rows, in order.
    pub declarations: FxHashMap<&'a [u8], Vec<Declaration<'a>>>,
}

impl<'a> Unit<'a> {
    pub fn new(text: &'a [u8], language: Language, options: &'a Options, choices: &Choices) -> Unit<'a> {
        let is_candidate = |word: &[u8]| options.table.may_have(word) || word.starts_with(b"__");
        let (source, mut candidates) = Source::picking(text, is_candidate);
        let hits = find_hits(&source, candidates.iter().copied(), &options.table);
        candidates.retain(|&at| {
            is_builtin(source.spelling(at), options.source()) && options.table.get(source.spelling(at)).is_none()
        });
        let conditionals = Conditionals::new(&source);
        let backends = Backends::new(&source, &conditionals, &hits, options, choices);
        let launches = source.launch_openers().collect();
        let (variables, declarations) = Default::default();
        let comments = Comments::new(&source);
        let has_one_status = comments.off.is_empty()
            && choices.fenced.is_empty()
            && backends.statuses.iter().all(|status| *status == Status::default());
        let mut unit = Unit {
            has_one_status,
            source,
            language,
            hits,
            launches,
            builtins: candidates,
            comments,
            fenced: choices.fenced.clone(),
            variables,
            conditionals,
            backends,
            declarations,
        };
        let declarations: Vec<_> = unit.hits.iter().filter_map(|hit| unit.own_declaration(hit)).collect();
        for declaration in declarations {
            unit.declarations.entry(unit.source.spelling(declaration.at)).or_default().push(declaration);
        }
        unit
    }

    #[inline]
    pub fn status(&self, at: usize) -> Status {
        if self.has_one_status { Status::default() } else { self.find_status(at) }
    }

    fn find_status(&self, at: usize) -> Status {
        let status = self.conditionals.branch_at(at).map(|branch| self.backends.statuses[branch]).unwrap_or_default();
        Status {
            is_foreign: status.is_foreign || any_holds(&self.comments.off, at) || any_holds(&self.fenced, at),
            ..status
        }
    }

    /// The hits in code that the target compiles.
    pub fn live_hits(&self) -> impl Iterator<Item = Hit<'a>> {
        self.hits.iter().copied().filter(|hit| !self.status(hit.at).is_foreign)
    }

    /// Whether the target compiles a token, and reaches it in some build.
    pub fn is_active(&self, at: usize) -> bool {
        let status = self.status(at);
        !status.is_foreign && !status.is_disabled
    }

    /// The hits of a run of tokens.
    pub fn hits_in(&self, tokens: crate::syntax::Tokens) -> &[Hit<'a>] {
        let from = |at: usize| self.hits.partition_point(|hit| hit.at < at);
        &self.hits[from(tokens.start)..from(tokens.end.max(tokens.start))]
    }

    /// Whether a token is in a function that only the GPU runs.
    pub fn is_in_device_code(&self, at: usize) -> bool {
        let source = &self.source;
        let Some(head) = source.function_at(at).map(|brace| source.head(brace)) else { return false };
        let has = |word: &[u8]| head.clone().any(|at| source.spelling(at) == word);
        (has(b"__global__") || has(b"__device__")) && !has(b"__host__")
    }

    fn own_declaration(&self, hit: &Hit) -> Option<Declaration<'a>> {
        let (source, at) = (&self.source, hit.at);
        let keeps_its_name =
            hit.row.to.is_some() && !hit.is_renamed(source) && hit.row.rule.is_none() && hit.row.support.is_none();
        let is_never_declared = matches!(hit.row.kind, Kind::Header | Kind::Field | Kind::Guard);
        if is_never_declared
            || keeps_its_name
                && matches!(hit.row.kind, Kind::Function | Kind::Keyword)
                && !crate::syntax::control::is_vector_type(source.spelling(at))
            || source.is_member_access(at)
        {
            return None;
        }
        let status = self.status(at);
        let declaration = source.declaration_at(at).filter(|_| !status.is_foreign)?;
        // In `void __cluster_dims__(2) kernel()` an attribute stands where a name could.
        if hit.row.kind == Kind::Macro && source.spelling(at).ends_with(b"__") && declaration.what != Declared::Macro {
            return None;
        }
        let is_global = declaration.visible.is_none() && !declaration.is_member;
        // A stand-in for the vendor's name takes the new name too, so that the build with no GPU goes on working.
        let follows_vendor = status.is_disabled
            || status.is_stand_in && hit.is_renamed(source)
            || self.restates_vendor(hit, &declaration);
        // The project's overloads of a helper's original become overloads of the helper.
        let is_overload = hit.row.support.is_some()
            && hit.is_renamed(source)
            && source.spelling(at).starts_with(b"__")
            && matches!(declaration.what, Declared::Function { .. });
        // A macro that wraps the name it hides may be off in some builds, where its uses are the vendor's.
        let wraps = |define: crate::syntax::Define| {
            self.hits_in(define.body).iter().any(|inner| source.spelling(inner.at) == source.spelling(at))
        };
        let is_wrapper = declaration.what == Declared::Macro
            && hit.is_renamed(source)
            && hit.row.is_plain_rename() != hit.row.support.is_some()
            && source.define_at(at).is_some_and(wraps);
        let follows_vendor = follows_vendor || is_overload || is_wrapper;
        (!(is_global && follows_vendor)).then_some(declaration)
    }

    /// `typedef struct CUstream_st *cudaStream_t;` and prototypes of the vendor's functions declare nothing new.
    fn restates_vendor(&self, hit: &Hit, declaration: &Declaration) -> bool {
        let source = &self.source;
        let statement = source.statement_start(hit.at)..source.statement_end(hit.at);
        let names_vendor_type =
            |other: &Hit| other.at != hit.at && other.row.kind == Kind::Type && other.is_renamed(source);
        let is_alias = declaration.what == Declared::Typedef || source.spelling(before(hit.at)) == b"using";
        match &declaration.what {
            _ if declaration.owner.is_some() => false,
            _ if is_alias => hit.row.kind == Kind::Type && self.hits_in(statement).iter().any(names_vendor_type),
            Declared::Function { arities } => {
                let is_extern_c = |at: usize| source.kind(at) == TokenKind::String;
                let in_extern_c = source.parent(hit.at).is_some_and(|brace| is_extern_c(before(brace)));
                let is_prototype =
                    source.is(statement.end, b';') && (in_extern_c || statement.clone().any(is_extern_c));
                is_prototype && hit.row.signatures().any(|signature| signature.arities().end() == arities.end())
            }
            _ => false,
        }
    }
}
