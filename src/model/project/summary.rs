//! What other files need to know about a file.

use crate::base::language::Language;
use crate::lower::options::Options;
use crate::model::{Hit, Unit};
use crate::rules;
use crate::rules::pasted_names::{Paste, find_pastes};
use crate::rules::runtime_include::RuntimeUse;
use crate::syntax::declarations::Declared;
use crate::syntax::{TokenKind, before};
use crate::table::{HeaderSet, Kind};
use bstr::ByteSlice;

pub type Name = Box<[u8]>;

/// A name that has a row, and that the project declares outside any function.
#[derive(Clone, Debug)]
pub struct OwnName {
    pub file: usize,
    pub at: usize,
    pub what: Declared,
    pub owner: Option<Name>,
    pub is_member: bool,
}

pub struct Include {
    pub at: usize,
    pub path: Name,
    pub is_quoted: bool,
    /// The target compiles it.
    pub is_active: bool,
    /// It stands inside a namespace, a class or a function.
    pub is_nested: bool,
}

/// Who wrote a file.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Author {
    #[default]
    Project,
    Gpuport,
    /// `gpuport header`, with neutral names.
    NeutralHeader,
}

impl Author {
    fn of(text: &[u8]) -> Author {
        if !crate::table::support::is_generated(text) {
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
    pub includes: Vec<Include>,
    pub own_names: Vec<(Name, OwnName)>,
    /// Variables, members, functions and aliases of a vendor's struct, each with the struct's name.
    pub typed_names: Vec<(Name, Name)>,
    /// `namespace cg = cooperative_groups;`, the alias first.
    pub namespace_aliases: Vec<(Name, Name)>,
    /// The namespaces of `using namespace` and `using ns::name`.
    pub open_namespaces: Vec<Name>,
    /// The target's headers that the converted names come from.
    pub needs: HeaderSet,
    pub runtime: RuntimeUse,
    pub has_device_code: bool,
    pub author: Author,
    pub names_source: bool,
    pub names_target: bool,
    pub uses_warps: bool,
    pub uses_warp_groups: bool,
    pub pastes: Vec<Paste>,
    /// False if no rule can have anything to say of the file.
    pub has_candidates: bool,
}

impl Summary {
    /// Only the includes, from a quick look at the lines. It is enough to tell which files matter to others.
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
            Some(Include { at: 0, path, is_quoted: *opener == b'"', is_active: true, is_nested: false })
        };
        Summary {
            includes: memchr::memchr_iter(b'#', text).filter_map(include).collect(),
            author: Author::of(text),
            ..Summary::default()
        }
    }

    pub fn new(text: &[u8], file: usize, language: Language, options: &Options) -> Summary {
        if rules::unreadable::check(text).is_some() {
            return Summary { has_candidates: true, ..Summary::default() };
        }
        if crate::table::support::is_generated(text) {
            return Summary { author: Author::of(text), ..Summary::default() };
        }
        let unit = Unit::new(text, language, options, &crate::model::Choices::default());
        let source = &unit.source;
        let includes = source.header_names().filter(|&at| !source.is(before(at), b'(')).map(|at| Include {
            at,
            path: source.header_path(at).into(),
            is_quoted: source.spelling(at)[0] == b'"',
            is_active: unit.is_active(at),
            is_nested: source.is_in_brackets(at),
        });
        let runtime = RuntimeUse::new(&unit, options, |hit| !unit.declarations.contains_key(source.spelling(hit.at)));
        let pastes = find_pastes(source, file, options);
        let has_candidates = !unit.hits.is_empty()
            || !pastes.is_empty()
            || runtime.need != 0
            || !unit.builtins.is_empty()
            || unit.backends.is_dual.contains(&true)
            || !unit.launches.is_empty()
            || !unit.comments.mistakes.is_empty()
            || !rules::encodings::find_ambiguous(text, &options.table).is_empty()
            || options.target == crate::base::Vendor::Cuda && source.text.contains_str("__HIP_PLATFORM_NV");
        let names_source = !pastes.is_empty() || rules::already_ported::names_source(&unit, options);
        let mut summary = Summary {
            names_source,
            names_target: !names_source && rules::already_ported::names_target(&unit, options),
            includes: includes.collect(),
            runtime,
            has_device_code: !unit.launches.is_empty()
                || unit.live_hits().any(|hit| {
                    matches!(source.spelling(hit.at), b"__global__" | b"__device__" | b"hipLaunchKernelGGL" | b"thrust")
                }),
            uses_warps: rules::warps::uses_warps(&unit),
            uses_warp_groups: options.target == crate::base::Vendor::Hip && rules::warps::uses_warp_groups(&unit),
            pastes,
            has_candidates,
            ..Summary::default()
        };
        summary.add_names(&unit, file);
        summary.add_uses(&unit, options);
        summary
    }

    fn add_names(&mut self, unit: &Unit, file: usize) {
        let source = &unit.source;
        for (&name, declarations) in &unit.declarations {
            for declaration in declarations.iter().filter(|declaration| declaration.visible.is_none()) {
                let (what, owner) = (declaration.what.clone(), declaration.owner.map(Name::from));
                let own = OwnName { file, at: declaration.at, what, owner, is_member: declaration.is_member };
                self.own_names.push((name.into(), own));
            }
        }
        for using in source.words_starting("using").filter(|&at| source.spelling(at) == b"using") {
            let is_directive = source.spelling(using + 1) == b"namespace";
            let path = (using + 1..source.statement_end(using)).take_while(|&at| !source.is(at, b'='));
            let owners =
                path.filter(|&at| source.is_word(at) && (is_directive || source.kind(at + 1) == TokenKind::Scope));
            self.open_namespaces.extend(owners.map(|at| source.spelling(at).into()));
        }
        self.open_namespaces.sort();
        self.open_namespaces.dedup();
    }

    fn add_uses(&mut self, unit: &Unit, options: &Options) {
        let source = &unit.source;
        for hit in unit.live_hits() {
            let name = source.spelling(hit.at);
            if hit.row.kind == Kind::Namespace && source.is(before(hit.at), b'=') && source.is(hit.at + 1, b';') {
                self.namespace_aliases.push((source.spelling(hit.at.wrapping_sub(2)).into(), name.into()));
            }
            if hit.row.kind == Kind::Namespace && source.kind(hit.at + 1) == TokenKind::Scope && unit.is_active(hit.at)
            {
                let member = options.table.get(&[name, b"::", source.spelling(hit.at + 2)].concat());
                self.needs |= member
                    .and_then(|row| row.to_header.as_ref())
                    .filter(|header| !header.ends_with("cub.cuh") && !header.ends_with("cub.hpp"))
                    .map_or(0, |header| options.table.target_header_set(header));
            }
            let is_aliased = || {
                source.spelling(before(hit.at)) == b"typedef"
                    || source.is(before(hit.at), b'=')
                    || source.in_directive(hit.at)
            };
            let is_vector = hit.row.kind == Kind::Keyword && crate::syntax::control::is_vector_type(name);
            if hit.row.has_fields || is_vector && is_aliased() || matches!(name, b"CUdeviceptr" | b"hipDeviceptr_t") {
                self.typed_names
                    .extend(rules::fields::shared_name(source, hit.at).map(|typed| (typed.into(), name.into())));
            }
            if hit.row.kind != Kind::Namespace
                && !unit.declarations.contains_key(name)
                && (hit.row.to_header.is_some() || hit.row.define.is_some())
                && !source.is_member_access(hit.at)
                && unit.is_active(hit.at)
                && !is_builtin_maths(unit, hit)
            {
                let define = hit
                    .row
                    .define
                    .iter()
                    .filter(|&name| name != "HIPBLAS_V2" || options.version.as_deref() != Some("7.2"));
                for header in hit.row.to_header.iter().chain(define) {
                    self.needs |= options.table.target_header_set(header);
                }
            }
        }
    }
}

/// hipcc declares C's maths for kernels, and `std`'s for the host.
fn is_builtin_maths(unit: &Unit, hit: Hit) -> bool {
    hit.row.to_header.as_deref() == Some("math.h")
        && (unit.source.is_qualified(hit.at) || unit.is_in_device_code(hit.at))
}
