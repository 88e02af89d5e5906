//! Names that a macro pastes together, like `cuda##name`. The macro's uses, in any file, say which names those are.

use super::Rule;
use crate::base::Severity;
use crate::base::Vendor;
use crate::base::diagnostic::Finding;
use crate::lower::options::Options;
use crate::model::Pass;
use crate::model::project::{Name, Project, Reader};
use crate::syntax::{Source, TokenKind, Tokens, before};
use bstr::ByteSlice;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub static PASTED_NAME: Rule = Rule {
    name: "pasted-name",
    severity: Severity::Error,
    help: "write this name out, or give the macro a branch for each vendor",
    explanation: "A macro pastes a vendor's name together, and changing its prefix doesn't give the counterpart. It is a \
        warning where the tree has no use of the macro to check the result against.",
    example: Some((
        Vendor::Hip,
        "#define CALL(name) cuda##name\nvoid f(void *p) { CALL(Free)(p); CALL(CtxResetPersistingL2Cache)(); }",
    )),
};

/// The prefixes that the vendors put before otherwise equal names, longest first.
const PREFIXES: [(&str, &str); 16] = [
    ("cusolver", "hipsolver"),
    ("CUSOLVER", "HIPSOLVER"),
    ("cusparse", "hipsparse"),
    ("CUSPARSE", "HIPSPARSE"),
    ("cublas", "hipblas"),
    ("CUBLAS", "HIPBLAS"),
    ("curand", "hiprand"),
    ("CURAND", "HIPRAND"),
    ("cufft", "hipfft"),
    ("CUFFT", "HIPFFT"),
    ("nvrtc", "hiprtc"),
    ("NVRTC", "HIPRTC"),
    ("cuda", "hip"),
    ("CUDA", "HIP"),
    ("cu", "hip"),
    ("CU", "HIP"),
];

#[derive(Clone)]
enum Piece {
    /// Text, with its file and bytes.
    Text(Name, usize, Range<usize>),
    Parameter(usize),
}

#[derive(Clone)]
pub struct Paste {
    /// The macro whose parameters the pieces name.
    owner: Name,
    pieces: Vec<Piece>,
}

#[derive(Clone)]
pub enum PasteFix {
    Replace(Range<usize>, String),
    /// The paste makes the name of this row.
    Makes(Range<usize>, String),
    Report(Range<usize>, Severity, String),
}

fn swap_prefix(word: &[u8], target: Vendor) -> Option<String> {
    let mut prefixes =
        PREFIXES.iter().map(|&(cuda, hip)| if target == Vendor::Hip { (cuda, hip) } else { (hip, cuda) });
    prefixes.find_map(|(from, to)| Some(format!("{to}{}", word.strip_prefix(from.as_bytes())?.as_bstr())))
}

/// Finds `prefix##a##b`, and `JOIN(prefix, a, b)`.
pub fn find_pastes(source: &Source, file: usize, options: &Options) -> Vec<Paste> {
    let mut found = Vec::new();
    for define in source.directives().filter_map(|directive| source.define(directive)) {
        let piece = |at: usize| match source.parameter_index(&define, at) {
            Some(index) => Piece::Parameter(index),
            None => Piece::Text(source.spelling(at).into(), file, source.span(at)),
        };
        for at in define.body.clone().filter(|&at| source.is_word(at) && source.kind(before(at)) != TokenKind::Paste) {
            let is_pasted = source.kind(at + 1) == TokenKind::Paste;
            let is_joined = source.is(before(at), b'(')
                && source.is(at + 1, b',')
                && !source.spelling(at.wrapping_sub(2)).iter().any(u8::is_ascii_lowercase)
                && source.is_word(at - 2);
            let has_no_row = || {
                options
                    .table
                    .get(source.spelling(at))
                    .is_none_or(|row| row.to.as_ref().is_none_or(|to| to.as_bytes() == source.spelling(at)))
            };
            if (is_pasted || is_joined && has_no_row())
                && swap_prefix(source.spelling(at), options.target).is_some()
                && source.parameter_index(&define, at).is_none()
            {
                let joins = |&last: &usize| {
                    (source.kind(last + 1) == source.kind(at + 1) && last + 2 < define.body.end).then_some(last + 2)
                };
                let pieces = std::iter::successors(Some(at), joins).take(16).map(piece).collect();
                found.push(Paste { owner: source.spelling(define.name).into(), pieces });
            }
        }
    }
    found
}

/// Works out the changes that the pastes of a project need, by file.
pub fn resolve(project: &Project, options: &Options, read: Reader) -> FxHashMap<usize, Vec<PasteFix>> {
    let mut fixes: FxHashMap<usize, Vec<PasteFix>> = FxHashMap::default();
    for (file, summary) in project.summaries.iter().enumerate().filter(|(_, summary)| !summary.pastes.is_empty()) {
        let mut users = Vec::from_iter(project.graph.downward(project.graph.upward([file])));
        users.sort_unstable();
        let texts: Vec<_> = users.iter().map(|&user| (user, read(user))).collect();
        let sources: Vec<_> = texts.iter().map(|(user, text)| (*user, Source::new(text))).collect();
        let mut uses: Uses = FxHashMap::default();
        for (index, (_, source)) in sources.iter().enumerate() {
            let calls =
                source.words().filter(|&(at, _)| source.is(at + 1, b'(') && source.spelling(before(at)) != b"define");
            calls.for_each(|(at, word)| uses.entry(word).or_default().push((index, at)));
        }
        let mut budget = MOST_EXPANSIONS;
        for paste in &summary.pastes {
            let mut names = Vec::new();
            let is_complete = expand(paste, &sources, &uses, 0, &mut names, &mut budget).is_some();
            for (file, fix) in decide(paste, is_complete.then_some(&names), options) {
                fixes.entry(file).or_default().push(fix);
            }
        }
    }
    fixes
}

/// By name: each call, as an index into the sources and a token.
type Uses<'a> = FxHashMap<&'a [u8], Vec<(usize, usize)>>;

/// For all the pastes of one file.
const MOST_EXPANSIONS: usize = 200_000;

/// Fails when the budget is spent.
fn expand(
    paste: &Paste,
    sources: &[(usize, Source)],
    uses: &Uses,
    depth: usize,
    names: &mut Vec<Vec<Piece>>,
    budget: &mut usize,
) -> Option<()> {
    if !paste.pieces.iter().any(|piece| matches!(piece, Piece::Parameter(_))) {
        names.push(paste.pieces.clone());
        return Some(());
    }
    for &(index, at) in uses.get(&*paste.owner).into_iter().flatten().filter(|_| depth < 4) {
        *budget = budget.checked_sub(1)?;
        let (file, source) = &sources[index];
        let Some(arguments) = source.call_parentheses(at).map(|inside| source.split_as_macro(inside)) else { continue };
        let define = source.define_at(at);
        let fill =
            |argument: &Tokens| match define.as_ref().and_then(|define| source.parameter_index(define, argument.start))
            {
                Some(index) if argument.len() == 1 => Piece::Parameter(index),
                _ => {
                    let first = argument.start..argument.end.min(argument.start + 1);
                    Piece::Text(source.text[source.span_of(&first)].into(), *file, source.span_of(&first))
                }
            };
        let pieces = paste.pieces.iter().map(|piece| match piece {
            Piece::Parameter(index) => arguments.get(*index).map(fill),
            text => Some(text.clone()),
        });
        if let Some(pieces) = pieces.collect::<Option<_>>() {
            let owner = define.as_ref().map(|define| source.spelling(define.name).into()).unwrap_or_default();
            expand(&Paste { owner, pieces }, sources, uses, depth + 1, names, budget)?;
        }
    }
    Some(())
}

fn spelled(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| if let Piece::Text(text, ..) = piece { text.to_str_lossy() } else { "".into() }).collect()
}

fn decide(paste: &Paste, names: Option<&[Vec<Piece>]>, options: &Options) -> Vec<(usize, PasteFix)> {
    let Piece::Text(prefix, file, span) = &paste.pieces[0] else { return Vec::new() };
    let row = |pieces: &[Piece]| options.table.get(spelled(pieces).as_bytes());
    let report = |severity, message: &str| {
        (*file, PasteFix::Report(span.clone(), severity, format!("`{}##` {message}", prefix.as_bstr())))
    };
    let Some(names) = names else {
        return vec![report(Severity::Error, &format!("is past the limit of {MOST_EXPANSIONS} pasted names"))];
    };
    let swapped = swap_prefix(prefix, options.target).unwrap_or_default();
    if names.is_empty() && prefix.len() > 2 && options.table.has_prefix(prefix) {
        let warning = report(
            Severity::Warning,
            "got the target's prefix, and no use of the macro was found to check that against",
        );
        return vec![(*file, PasteFix::Replace(span.clone(), swapped)), warning];
    }
    match names.iter().filter(|pieces| row(pieces).is_some()).count() {
        0 => return Vec::new(),
        known if known < names.len() => {
            return vec![report(Severity::Error, "makes both the vendor's names and the project's")];
        }
        _ => {}
    }
    let own_prefix =
        |pieces: &Vec<Piece>| Some(row(pieces)?.to.as_ref()?.strip_suffix(&spelled(&pieces[1..]))?.to_owned());
    let new_prefix = if names.iter().any(|pieces| own_prefix(pieces).as_ref() == Some(&swapped)) {
        swapped
    } else {
        names.iter().find_map(own_prefix).unwrap_or(swapped)
    };
    let mut fixes = vec![(*file, PasteFix::Replace(span.clone(), new_prefix.clone()))];
    fixes.extend(names.iter().map(|pieces| (*file, PasteFix::Makes(span.clone(), spelled(pieces)))));
    // The preprocessor rescans a pasted name, so a header's macros reach it.
    if options.purpose == crate::lower::options::Purpose::Header {
        return fixes;
    }
    if options.purpose != crate::lower::options::Purpose::Convert {
        return vec![report(Severity::Error, "makes the vendor's names, and needs the neutral prefix")];
    }
    for pieces in names {
        let to = row(pieces).filter(|row| row.is_plain_rename()).and_then(|row| row.to.as_deref());
        if to == Some(&format!("{new_prefix}{}", spelled(&pieces[1..]))) {
            continue;
        }
        let is_argument = |(_, written): &(&Piece, &Piece)| matches!(written, Piece::Parameter(_));
        let Some((Piece::Text(_, file, span), _)) =
            pieces.iter().zip(&paste.pieces).find(is_argument).or(pieces.iter().zip(&paste.pieces).next())
        else {
            continue;
        };
        let rest = to.and_then(|to| to.strip_prefix(&new_prefix)).filter(|_| pieces.len() == 2);
        let message = format!("pasting makes `{}`, which needs more than a new prefix", spelled(pieces));
        fixes.push((
            *file,
            rest.map_or(PasteFix::Report(span.clone(), Severity::Error, message), |rest| {
                PasteFix::Replace(span.clone(), rest.into())
            }),
        ));
    }
    fixes
}

pub fn apply(pass: &mut Pass) {
    let mut replaced: FxHashMap<usize, &str> = FxHashMap::default();
    for fix in &pass.context.paste_fixes {
        let (PasteFix::Replace(span, _) | PasteFix::Makes(span, _) | PasteFix::Report(span, ..)) = fix;
        let at = pass.source.token_from(span.start);
        match fix {
            _ if span.end > pass.source.text.len() || pass.unit.status(at).is_foreign => {}
            PasteFix::Replace(_, text) => match replaced.insert(span.start, text) {
                None => pass.edit(span.clone(), text),
                Some(earlier) if earlier == text => {}
                Some(_) => drop(pass.report(
                    &PASTED_NAME,
                    at,
                    "this argument is pasted into names that need different changes".into(),
                )),
            },
            PasteFix::Makes(_, name) => {
                pass.options.table.get(name.as_bytes()).into_iter().for_each(|row| pass.note_name(row))
            }
            PasteFix::Report(_, severity, message) => {
                pass.findings
                    .push(Finding { severity: *severity, ..Finding::new(&PASTED_NAME, span.clone(), message.clone()) });
            }
        }
    }
}
