//! A source file is read here as far as it can be without the rest of its project.

use super::backends::{Backends, Status};
use super::choices::any_holds;
use super::comments::Comments;
use super::gates::Gate;
use super::hits::Hit;
use super::{Choices, Goal, Scan, Use};
use crate::base::Language;
use crate::syntax::identifiers::IdentifierIndex;
use crate::syntax::{
    Asm, Body, Conditionals, Declaration, Declared, Node, Source, Token, TokenKind, TokenRange, Tree, asm, before,
    is_vector_type,
};
use crate::table::Kind;
use crate::table::support::BESIDE_PTX;
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

/// The declarations of any name in a file are found when they are first asked for.
#[derive(Default)]
pub struct Variables<'a> {
    pub(super) idents: OnceCell<IdentifierIndex<'a>>,
    pub(super) declarations: RefCell<FxHashMap<&'a [u8], Rc<[Declaration<'a>]>>>,
}

pub struct SourceFile<'a> {
    pub source: Source<'a>,
    pub language: Language,
    hits: &'a [Hit<'a>],
    pub launches: &'a [usize],
    pub triggers: &'a [usize],
    pub comments: Comments,
    fenced: Vec<crate::syntax::Tokens>,
    /// No part of the file is foreign, disabled or guarded, as in most.
    has_one_status: bool,
    pub(super) variables: Variables<'a>,
    pub(super) has_device_pointers: OnceCell<bool>,
    pub(super) has_atomic_classes: OnceCell<bool>,
    pub(super) handles: OnceCell<Vec<usize>>,
    /// A body is parsed when its tree is first asked for.
    trees: OnceCell<Vec<(Body, OnceCell<Tree>)>>,
    pub conditionals: Conditionals<'a>,
    pub backends: Backends,
    /// The device pass has this value of `__CUDA_ARCH__`.
    pub(super) level: i64,
    /// The file itself declares these names that have rows. Each name's declarations are in order.
    pub declarations: FxHashMap<&'a [u8], Vec<Declaration<'a>>>,
}

impl<'a> SourceFile<'a> {
    pub fn new(
        text: &'a [u8],
        scan: &'a Scan,
        language: Language,
        goal: &'a Goal,
        choices: &Choices,
    ) -> SourceFile<'a> {
        let Scan { lexed, hits, triggers, launches } = scan;
        let source = Source::new(text, lexed);
        let conditionals = Conditionals::new(&source);
        let backends = Backends::new(&source, &conditionals, hits, goal, choices);
        let (variables, declarations) = Default::default();
        let comments = Comments::of_source(&source);
        let has_one_status = comments.off.is_empty()
            && choices.fenced.is_empty()
            && backends.statuses.iter().all(|status| *status == Status::default());
        let mut file = SourceFile {
            has_one_status,
            source,
            language,
            hits,
            launches,
            triggers,
            comments,
            fenced: choices.fenced.clone(),
            variables,
            has_device_pointers: OnceCell::new(),
            has_atomic_classes: OnceCell::new(),
            handles: OnceCell::new(),
            trees: OnceCell::new(),
            conditionals,
            backends,
            level: goal.level,
            declarations,
        };
        let declarations: Vec<_> = file.uses().filter_map(|used| file.own_declaration(used)).collect();
        for declaration in declarations {
            file.declarations.entry(file.source.spelling(declaration.at)).or_default().push(declaration);
        }
        file
    }

    #[inline]
    pub fn status(&self, at: usize) -> Status {
        if self.has_one_status { Status::default() } else { self.find_status(at) }
    }

    fn find_status(&self, at: usize) -> Status {
        let status = self.conditionals.branch_at(at).map(|branch| self.backends.statuses[branch]).unwrap_or_default();
        Status {
            is_foreign: status.is_foreign
                || self.comments.is_off(self.source.span(at).start)
                || any_holds(&self.fenced, at),
            ..status
        }
    }

    pub fn uses(&self) -> impl Iterator<Item = Use<'_>> {
        self.hits.iter().map(|hit| hit.of(&self.source))
    }

    pub fn live_uses(&self) -> impl Iterator<Item = Use<'_>> {
        self.uses().filter(|used| self.is_live(used.token))
    }

    pub fn live_triggers(&self) -> impl Iterator<Item = Token<'_>> {
        self.triggers.iter().map(|&at| self.source.token(at)).filter(|&ident| self.is_live(ident))
    }

    /// This lists the first `<` of each launch that the target would compile.
    pub fn launch_openers(&self) -> impl Iterator<Item = Token<'_>> {
        self.launches.iter().map(|&at| self.source.token(at)).filter(|&open| self.is_live(open))
    }

    /// This lists the `asm` statements that the target would compile.
    pub fn assembly(&self) -> impl Iterator<Item = Asm<'_>> {
        let is_kept = |keyword: &Token| keyword.enclosing_call().is_some_and(|name| name.reads(BESIDE_PTX.name));
        self.live_triggers()
            .filter(move |ident| asm::KEYWORDS.has(ident.spelling()) && !is_kept(ident))
            .filter_map(Token::asm)
            .map(|statement| self.with_expansions(statement))
    }

    /// A token is live if it is the target's to compile, even if no build reaches it.
    #[inline]
    pub fn is_live(&self, token: Token) -> bool {
        !self.status(token.at).is_foreign
    }

    /// The include guard doesn't count as a condition.
    pub fn is_unconditional(&self, token: Token) -> bool {
        self.conditionals.is_unconditional(token.at)
    }

    pub fn gate(&self, index: usize) -> Gate<'_> {
        Gate { source: &self.source, conditionals: &self.conditionals, index }
    }

    pub fn gate_testing(&self, token: Token) -> Option<Gate<'_>> {
        Some(self.gate(self.conditionals.branches[self.conditionals.branch_of(token.directive()?)?].chain))
    }

    /// A token is active if the target compiles it, and reaches it in some build.
    pub fn is_active(&self, at: usize) -> bool {
        let status = self.status(at);
        !status.is_foreign && !status.is_disabled
    }

    pub fn uses_in(&self, run: TokenRange) -> impl Iterator<Item = Use<'_>> + use<'_, 'a> {
        let (tokens, from) = (run.range(), |at: usize| self.hits.partition_point(|hit| hit.at < at));
        self.hits[from(tokens.start)..from(tokens.end.max(tokens.start))].iter().map(|hit| hit.of(&self.source))
    }

    /// The functions come first, and then the macros.
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.trees().iter().map(|(body, _)| body)
    }

    fn trees(&self) -> &[(Body, OnceCell<Tree>)] {
        self.trees.get_or_init(|| self.source.bodies().into_iter().map(|body| (body, OnceCell::new())).collect())
    }

    fn tree_at(&self, token: Token) -> Option<&(Body, OnceCell<Tree>)> {
        let (functions, macros) = self.trees().split_at(self.trees().partition_point(|(body, _)| !body.is_macro));
        let all = if token.enclosing_macro().is_some() { macros } else { functions };
        all.get(all.partition_point(|(body, _)| body.code.end <= token.at))
            .filter(|(body, _)| body.head.start <= token.at)
    }

    /// This finds the outermost function that holds a token in its head or its code, or the macro that does.
    pub fn body_at(&self, token: Token) -> Option<&Body> {
        self.tree_at(token).map(|(body, _)| body)
    }

    /// This gives the syntax tree of the body that holds a token, as the target compiles it.
    pub fn root_at(&self, token: Token) -> Option<Node<'_>> {
        let (body, tree) = self.tree_at(token)?;
        tree.get_or_init(|| Tree::of_body(&self.source, body, &|at| self.is_active(at))).root(&self.source)
    }

    /// This finds the innermost node that holds a token.
    pub fn node_at(&self, token: Token) -> Option<Node<'_>> {
        self.root_at(token)?.at(token)
    }

    fn own_declaration(&self, hit: Use) -> Option<Declaration<'a>> {
        let (source, at) = (&self.source, hit.token.at);
        let keeps_its_name =
            hit.row.to.is_some() && !hit.is_renamed() && hit.row.rule.is_none() && hit.row.support.is_none();
        let is_never_declared = matches!(hit.row.kind, Kind::Header | Kind::Field | Kind::Guard);
        if is_never_declared
            || keeps_its_name
                && matches!(hit.row.kind, Kind::Function | Kind::Keyword)
                && !is_vector_type(source.spelling(at))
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
        let is_global = declaration.local_scope.is_none() && !declaration.is_member;
        // A fallback for the vendor's name takes the new name too, so that the build with no GPU goes on working.
        let follows_vendor =
            status.is_disabled || status.is_fallback && hit.is_renamed() || self.restates_vendor(hit, &declaration);
        // The project's overloads of a helper's original become overloads of the helper.
        let is_overload = hit.row.support.is_some()
            && hit.is_renamed()
            && source.spelling(at).starts_with(b"__")
            && matches!(declaration.what, Declared::Function { .. });
        // A macro that wraps the name it hides may be off in some builds, where its uses are the vendor's.
        let wraps = |define: crate::syntax::Define| {
            self.uses_in(source.slice(define.body)).any(|inner| inner.name() == hit.name())
        };
        let is_wrapper = declaration.what == Declared::Macro
            && hit.is_renamed()
            && hit.row.is_plain_rename() != hit.row.support.is_some()
            && source.define_at(at).is_some_and(wraps);
        let follows_vendor = follows_vendor || is_overload || is_wrapper;
        (!(is_global && follows_vendor)).then_some(declaration)
    }

    /// `typedef struct CUstream_st *cudaStream_t;` and prototypes of the vendor's functions declare nothing new.
    fn restates_vendor(&self, hit: Use, declaration: &Declaration) -> bool {
        let source = &self.source;
        let statement = source.statement_start(hit.token.at)..source.statement_end(hit.token.at);
        let names_vendor_type =
            |other: Use| other.token != hit.token && other.row.kind == Kind::Type && other.is_renamed();
        let is_alias = declaration.what == Declared::Typedef || source.spelling(before(hit.token.at)) == b"using";
        match &declaration.what {
            _ if declaration.owner.is_some() => false,
            _ if is_alias => hit.row.kind == Kind::Type && self.uses_in(source.slice(statement)).any(names_vendor_type),
            Declared::Function { arities } => {
                let is_extern_c = |at: usize| source.kind(at) == TokenKind::String;
                let in_extern_c = source.parent(hit.token.at).is_some_and(|brace| is_extern_c(before(brace)));
                let is_prototype =
                    source.is(statement.end, b';') && (in_extern_c || statement.clone().any(is_extern_c));
                is_prototype && hit.row.signatures().any(|signature| signature.arities().end() == arities.end())
            }
            _ => false,
        }
    }
}
