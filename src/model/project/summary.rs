//! A summary holds what other files need to know about a file.

use super::paste_sites::{Paste, find_pastes};
use crate::base::{Language, Vendor, generated, unreadable};
use crate::model::closure::OwnName;
use crate::model::{Choices, ExecutionSpace, Goal, Name, Prototype, Scan, SourceFile, Use};
use crate::syntax::identifiers::Sketch;
use crate::syntax::{Function, Node, Token, TokenKind, is_vector_type};
use crate::table::names::{CAPABILITY_QUERIES, COMPLEX_VECTORS, DEVICE_POINTER, INTEGER_HANDLES};
use crate::table::support::SupportHeader;
use crate::table::{HeaderSet, Kind};
use bstr::ByteSlice;
use std::any::Any;

pub struct Include {
    pub at: usize,
    pub path: Name,
    pub is_quoted: bool,
    /// The target compiles it.
    pub is_active: bool,
    /// It stands inside a namespace, a class or a function.
    pub is_nested: bool,
    /// It stands in no conditional but the include guard.
    pub is_unconditional: bool,
}

impl Include {
    pub fn file_name(&self) -> &[u8] {
        self.path.rsplit(|&byte| std::path::is_separator(byte.into())).next().unwrap_or_default()
    }

    /// An include may name a file with no source extension, but `<memory>` doesn't mean a program of that name.
    pub fn may_be_odd(&self) -> bool {
        self.is_quoted || self.file_name().contains(&b'.')
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Author {
    #[default]
    Project,
    Gpuport,
    /// `gpuport header` wrote the file, with neutral names.
    NeutralHeader,
}

impl Author {
    fn of(text: &[u8]) -> Author {
        if !generated::is_generated(text) {
            return Author::Project;
        }
        let command = text.lines().next().unwrap_or_default();
        let is_neutral =
            ["prefix", "namespace", "traits"].iter().any(|style| command.contains_str(format!("--style {style}")));
        if is_neutral { Author::NeutralHeader } else { Author::Gpuport }
    }
}

#[derive(Default)]
pub struct Summary {
    /// The file was read whole, and is neither generated nor unreadable.
    pub is_read: bool,
    pub includes: Vec<Include>,
    pub own_names: Vec<(Name, OwnName)>,
    /// Each variable, member, function and alias of a vendor's type comes with the type's name.
    pub typed_names: Vec<(Name, Name)>,
    /// The alias comes first in each pair, as in `namespace cg = cooperative_groups;`.
    pub namespace_aliases: Vec<(Name, Name)>,
    /// `using namespace` and `using ns::name` open these namespaces.
    pub open_namespaces: Vec<Name>,
    pub prototypes: Vec<(Name, Prototype)>,
    pub constructed_classes: Vec<Name>,
    /// At this offset the file starts to define CUDA's names as HIP's, or the reverse.
    pub bridge: Option<usize>,
    pub knows_target: bool,
    /// The converted names come from these headers of the target.
    pub needs: HeaderSet,
    pub has_device_code: bool,
    pub author: Author,
    pub names_source: bool,
    pub names_target: bool,
    pub uses_warps: bool,
    pub has_wavefront_width: bool,
    pub counts_on_cuda_types: bool,
    /// It names a vector type, so those who include it must agree on what that is.
    pub names_vectors: bool,
    pub reads_capability: bool,
    pub compares_arch: bool,
    pub pastes: Vec<Paste>,
    pub called: Sketch,
    /// The flag is false if no rule can have anything to say of the file.
    pub has_candidates: bool,
    /// This is what the file gives to each fact that a rule declares.
    pub evidence: Vec<Box<dyn Any + Send + Sync>>,
}

impl Summary {
    /// A quick look at the lines finds the includes. They are enough to tell which files matter to others.
    pub fn outline(text: &[u8]) -> Summary {
        let include = |hash: usize| {
            let is_first = text[..hash]
                .iter()
                .rev()
                .find(|byte| !b" \t".contains(byte))
                .is_none_or(|byte| b"\r\n\xBF".contains(byte));
            let rest =
                text[hash + 1..].trim_ascii_start().strip_prefix(b"include").filter(|_| is_first)?.trim_ascii_start();
            let (opener, rest) = rest.split_first().filter(|(opener, _)| b"<\"".contains(opener))?;
            let path = rest[..memchr::memchr3(b'>', b'"', b'\n', rest)?].into();
            Some(Include {
                at: 0,
                path,
                is_quoted: *opener == b'"',
                is_active: true,
                is_nested: false,
                is_unconditional: false,
            })
        };
        Summary {
            includes: memchr::memchr_iter(b'#', text).filter_map(include).collect(),
            author: Author::of(text),
            ..Summary::default()
        }
    }

    /// An earlier run may have added such an include.
    pub fn includes_support(&self, header: SupportHeader) -> bool {
        let parts = [".h", header.name(), "/", generated::FOLDER];
        let is_support =
            |path: &[u8]| parts.iter().try_fold(path, |path, part| path.strip_suffix(part.as_bytes())).is_some();
        self.includes.iter().any(|include| is_support(&include.path))
    }

    /// The scan is None if the file is unreadable or generated.
    pub fn new<'a>(
        text: &[u8],
        file_id: usize,
        language: Language,
        goal: &'a Goal,
        complete: &dyn Fn(&SourceFile, &mut Summary),
    ) -> (Summary, Option<Scan<'a>>) {
        if unreadable::check(text).is_some() {
            return (Summary { has_candidates: true, ..Summary::default() }, None);
        }
        if generated::is_generated(text) {
            return (Summary { author: Author::of(text), ..Summary::default() }, None);
        }
        let scan = Scan::new(text, goal);
        let file = SourceFile::new(text, &scan, language, goal, &Choices::default());
        let mut summary = Summary::of(&file, file_id, goal);
        complete(&file, &mut summary);
        drop(file);
        (summary, Some(scan))
    }

    fn of(file: &SourceFile, file_id: usize, goal: &Goal) -> Summary {
        let source = &file.source;
        let includes = source.includes().filter(|include| !include.is_test()).map(|include| Include {
            at: include.name.at,
            path: include.path().into(),
            is_quoted: include.is_quoted(),
            is_active: file.is_active(include.name.at),
            is_nested: source.is_in_brackets(include.name.at),
            is_unconditional: file.conditionals.is_unconditional(include.name.at),
        });
        let pastes = find_pastes(file, file_id, goal);
        let names_source = !pastes.is_empty() || file.names_source(goal);
        let mut summary = Summary {
            is_read: true,
            names_source,
            names_target: !names_source && file.names_target(goal),
            includes: includes.collect(),

            has_device_code: file.has_device_code(),
            uses_warps: file.uses_warps(),
            has_wavefront_width: goal.target == Vendor::Hip && file.own_wavefront_width().is_some(),

            reads_capability: reads_capability(file),
            compares_arch: (0..file.conditionals.chains.len()).any(|chain| file.gate(chain).compares_arch()),

            bridge: file.bridge(goal).map(|name| name.span().start),
            knows_target: file.knows_target(goal),
            pastes,
            called: Sketch::of_calls(source),

            ..Summary::default()
        };
        if goal.target == Vendor::Hip {
            (summary.prototypes, summary.constructed_classes) = (file.prototypes(), file.constructed_classes());
            summary.counts_on_cuda_types = file.counts_on_cuda_types().is_some();
        }

        summary.add_names(file, file_id);
        summary.add_uses(file, goal);
        summary
    }

    fn add_names(&mut self, file: &SourceFile, file_id: usize) {
        let source = &file.source;
        for (&name, declarations) in &file.declarations {
            for declaration in declarations.iter().filter(|declaration| declaration.local_scope.is_none()) {
                let (what, owner) = (declaration.what.clone(), declaration.owner.map(Name::from));
                let own = OwnName { file: file_id, at: declaration.at, what, owner, is_member: declaration.is_member };
                self.own_names.push((name.into(), own));
            }
        }
        for using in source.places_of(b"using") {
            let is_directive = source.spelling(using + 1) == b"namespace";
            let path = (using + 1..source.statement_end(using)).take_while(|&at| !source.is(at, b'='));
            let owners = path
                .filter(|&at| source.is_identifier(at) && (is_directive || source.kind(at + 1) == TokenKind::Scope));
            self.open_namespaces.extend(owners.map(|at| source.spelling(at).into()));
        }
        self.open_namespaces.sort();
        self.open_namespaces.dedup();
    }

    fn add_uses(&mut self, file: &SourceFile, goal: &Goal) {
        for used @ Use { token, row } in file.live_uses() {
            let name = used.name();

            let is_aliased =
                || token.previous().reads("typedef") || token.assigned_to().is_some() || token.in_directive();
            let is_vector = row.kind == Kind::Keyword && is_vector_type(name);
            self.names_vectors |= is_vector || COMPLEX_VECTORS.has(name);
            if row.has_fields
                || is_vector && is_aliased()
                || DEVICE_POINTER.of(goal.source()).has(name)
                || INTEGER_HANDLES.has(name)
            {
                self.typed_names.extend(token.shared_name().map(|typed| (typed.spelling().into(), name.into())));
            }

            if row.kind == Kind::Namespace {
                self.add_namespace(used, file, goal);
            } else if (row.to_header.is_some() || row.define.is_some())
                && !file.declarations.contains_key(name)
                && !token.is_member_access()
                && file.is_active(token.at)
                && !is_builtin_maths(used)
                && is_standard(used)
            {
                let define =
                    row.define.iter().filter(|&name| name != "HIPBLAS_V2" || goal.version.as_deref() != Some("7.2"));
                for header in row.to_header.iter().chain(define) {
                    self.needs |= goal.table.target_header_set(header);
                }
            }
        }
    }

    fn add_namespace(&mut self, used: Use, file: &SourceFile, goal: &Goal) {
        if let Some(alias) = used.token.assigned_to().filter(|_| used.token.next().is_any(b";")) {
            self.namespace_aliases.push((alias.spelling().into(), used.name().into()));
        }
        let member = used.token.scoped_member().filter(|member| file.is_active(member.at));
        self.needs |= member
            .and_then(|member| goal.table.member(used.name(), "::", member.spelling())?.to_header.as_ref())
            .filter(|header| !header.ends_with("cub.cuh"))
            .map_or(0, |header| goal.table.target_header_set(header));
    }
}

/// hipcc declares C's maths for kernels, and `std`'s for the host. No macro is known yet, and an include does no harm.
fn is_builtin_maths(Use { token, row }: Use) -> bool {
    let is_for_device = |function: Function| ExecutionSpace::written_in(function.head).is_device_only();
    row.to_header.as_deref() == Some("math.h") && (token.is_qualified() || token.function().is_some_and(is_for_device))
}

/// The names of C++'s library count only after `std::`.
fn is_standard(Use { token, row }: Use) -> bool {
    row.library != "std" || token.is_qualified() && token.previous().previous().reads("std")
}

/// Only a query of the compute capability that gpuport answers counts.
fn reads_capability(file: &SourceFile) -> bool {
    let is_read = |field: Token| field.is_member_access() && !field.expression().is_some_and(Node::is_printed);
    file.live_uses().any(|used| CAPABILITY_QUERIES.has(used.name()))
        || file.live_uses().any(|used| used.token.reads("major") && is_read(used.token))
            && file.live_uses().any(|used| used.token.reads("cudaDeviceProp"))
}
