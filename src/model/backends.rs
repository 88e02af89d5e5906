//! This module finds which conditional branches the target compiles, and which already belong to the other vendor.

use super::gates::Gate;
use super::hits::Hit;
use super::{Choices, Goal, Use};
use crate::base::Vendor;
use crate::syntax::{Chain, Conditionals, Macro, Source, Tokens};
use crate::table::Kind;
use crate::table::facts::{Sign, VENDOR_MACRO};
use crate::table::names::{SWITCH_FILLERS, SWITCH_NEGATIONS, SWITCH_VENDORS};
use bstr::ByteSlice;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;

pub fn sign_of(name: &[u8]) -> Option<(Vendor, Sign)> {
    let known = VENDOR_MACRO.iter().find(|known| known.names.has(name)).map(|known| (known.vendor, known.sign));
    known.or_else(|| Some((switch_vendor(name)?, Sign::Switch)))
}

impl Goal {
    fn sign_of(&self, name: &[u8]) -> Option<(Vendor, Sign)> {
        let lists = Vendor::BOTH.into_iter().zip([&self.guards.cuda, &self.guards.hip]);
        let mut configured = lists.filter(|(_, names)| names.iter().any(|guard| guard.as_bytes() == name));
        configured.next().map(|(vendor, _)| (vendor, Sign::Platform)).or_else(|| sign_of(name))
    }
}

fn switch_vendor(name: &[u8]) -> Option<Vendor> {
    let idents = || name.rsplit_str("_").filter(|ident| !SWITCH_FILLERS.has(ident));
    let last = idents().next()?;
    let vendor = Vendor::BOTH.into_iter().find(|&vendor| SWITCH_VENDORS.of(vendor).has(last))?;
    (!idents().any(|ident| SWITCH_NEGATIONS.has(ident))).then_some(vendor)
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Status {
    /// The target doesn't compile the branch, so it stays as it is.
    pub is_foreign: bool,
    /// Nothing compiles the branch, as under `#if 0`. It is converted, and never reported.
    pub is_disabled: bool,
    /// Only the source vendor's compiler reached it.
    pub is_guarded: bool,
    /// Only a build with no GPU reached it, so its declarations stand in for the vendor's.
    pub is_fallback: bool,
    /// It was written for the target alone.
    pub is_targets: bool,
}

pub struct Backends {
    /// Each branch has one status.
    pub statuses: Vec<Status>,
    /// A chain is dual if its conditions already tell the vendors apart, or must stay as they are.
    pub is_dual: Vec<bool>,
}

struct Classifier<'a> {
    source: &'a Source<'a>,
    conditionals: &'a Conditionals<'a>,
    hits: &'a [Hit<'a>],
    goal: &'a Goal,
    /// Each chain has a list of the vendor macros that it tests.
    signs: Vec<Vec<(&'a [u8], Vendor, Sign)>>,
    target_names: OnceCell<Vec<usize>>,
}

impl Backends {
    pub fn new(source: &Source, conditionals: &Conditionals, hits: &[Hit], goal: &Goal, choices: &Choices) -> Backends {
        let signs = conditionals.chains.iter().map(|chain| {
            if conditionals.copied(source, chain).is_some() {
                return Vec::new();
            }
            let branches = chain.branches.iter().map(|&branch| &conditionals.branches[branch]);
            let tested = branches
                .filter(|branch| !branch.defines_what_it_tests(source))
                .flat_map(|branch| branch.directive.operands());
            let names = tested.filter(|&at| source.is_identifier(at)).map(|at| source.spelling(at));
            names.filter_map(|name| goal.sign_of(name).map(|(vendor, sign)| (name, vendor, sign))).collect()
        });
        let classifier =
            Classifier { source, conditionals, hits, goal, signs: signs.collect(), target_names: OnceCell::new() };
        let mut backends =
            Backends { statuses: vec![Status::default(); conditionals.branches.len()], is_dual: Vec::new() };
        let rivals = classifier.chains_with_rivals();
        for (index, chain) in conditionals.chains.iter().enumerate() {
            let is_frozen = choices.is_frozen(index);
            let (mut is_dual, mut statuses) = classifier.classify(index, chain, is_frozen || rivals.contains(&index));
            if is_dual && goal.keeps_source_macros && !is_frozen && classifier.is_chosen_by_build(index) {
                (is_dual, statuses) = (false, classifier.as_on_source(chain, statuses));
            }
            // Either the copy or its original counts, and as the source vendor's code.
            if let Some(copied) = conditionals.copied(source, chain) {
                let is_kept = copied.is_current && goal.keeps_source_macros;
                (is_dual, statuses) =
                    (true, [!is_kept, is_kept].map(|is_foreign| Status { is_foreign, ..Status::default() }).into());
            }
            let dead = Gate { source, conditionals, index }
                .dead_branches(goal, (!is_dual).then(|| choices.level(index, goal)));
            statuses.iter_mut().zip(dead).for_each(|(status, is_dead)| status.is_disabled |= is_dead);
            backends.is_dual.push(is_dual);
            for (&branch, own) in chain.branches.iter().zip(statuses) {
                let outer =
                    conditionals.branches[branch].parent.map(|parent| backends.statuses[parent]).unwrap_or_default();
                backends.statuses[branch] = Status {
                    is_foreign: own.is_foreign || outer.is_foreign,
                    is_disabled: own.is_disabled || outer.is_disabled,
                    is_guarded: own.is_guarded || outer.is_guarded,
                    is_fallback: own.is_fallback || outer.is_fallback,
                    is_targets: own.is_targets || outer.is_targets,
                };
            }
        }
        backends
    }
}

impl Classifier<'_> {
    fn tests(&self, chain: usize, vendor: Vendor, wanted: impl Fn(Sign) -> bool) -> bool {
        self.signs[chain].iter().any(|&(_, of, sign)| of == vendor && wanted(sign))
    }

    /// This finds source-only chains that have a target-only counterpart, as `#ifdef A_CUDA` has in `#ifdef A_HIP`.
    fn chains_with_rivals(&self) -> FxHashSet<usize> {
        let (chains, target) = (&self.conditionals.chains, self.goal.target);
        let only = |chain: usize, vendor: Vendor| {
            self.tests(chain, vendor, |sign| sign != Sign::Partial) && !self.tests(chain, vendor.other(), |_| true)
        };
        let neutral = |&(name, _, sign): &(&[u8], Vendor, Sign)| match sign {
            Sign::Switch => Some(name.replace("CUDA", "").replace("ROCM", "").replace("HIP", "")),
            Sign::Compiler => Some(Vec::from("compiler")),
            _ => None,
        };
        let is_in_use = |chain: usize| !self.goal.keeps_source_macros || !self.is_chosen_by_build(chain);
        let for_target = || (0..chains.len()).filter(|&chain| only(chain, target) && is_in_use(chain));
        let siblings: FxHashSet<_> =
            for_target().flat_map(|chain| self.signs[chain].iter().filter_map(neutral)).collect();
        let edges: FxHashSet<_> =
            for_target().flat_map(|chain| [chains[chain].tokens.start, chains[chain].tokens.end]).collect();
        let macros = |chain: usize| {
            let tokens = chains[chain].tokens.clone();
            let defined = tokens
                .clone()
                .filter(|&at| self.source.spelling(at) == b"define")
                .map(|at| self.source.spelling(at + 1));
            (tokens.len() < 10_000 && tokens.clone().all(|at| self.source.in_directive(at)))
                .then(|| Vec::from_iter(defined))
        };
        let target_macros: FxHashSet<_> = for_target().filter_map(macros).flatten().collect();
        let has_rival = |&chain: &usize| {
            let is_adjacent = edges.contains(&chains[chain].tokens.start) || edges.contains(&chains[chain].tokens.end);
            // Counterparts that only define macros, each under names of its own, serve different sources.
            let is_separate = macros(chain)
                .is_some_and(|names| names.iter().all(|name| !target_macros.contains(name)) && !names.is_empty());
            !is_separate
                && (is_adjacent || self.signs[chain].iter().filter_map(neutral).any(|name| siblings.contains(&name)))
        };
        (0..chains.len()).filter(|&chain| only(chain, target.other())).filter(has_rival).collect()
    }

    fn has_source_names(&self, tokens: &Tokens) -> bool {
        let inside = self.hits[self.hits.partition_point(|hit| hit.at < tokens.start)..]
            .iter()
            .take_while(|hit| hit.at < tokens.end);
        let mut names = inside.filter(|hit| !matches!(hit.row.kind, Kind::Field | Kind::Keyword | Kind::Guard));
        names.any(|hit| hit.of(self.source).is_renamed())
    }

    fn has_target_names(&self, tokens: &Tokens) -> bool {
        let names = self.target_names.get_or_init(|| {
            let uses =
                super::find_uses(self.source, self.source.identifiers().map(|(at, _)| at), &self.goal.target_table);
            let names = uses.filter(|used| !matches!(used.row.kind, Kind::Field | Kind::Keyword | Kind::Guard));
            // Old CUDA has `__ballot` too, so it is no sign of HIP.
            let is_shared = |used: &Use| used.row.support.is_some() && self.goal.table.get(used.name()).is_some();
            names.filter(|used| used.is_renamed() && !is_shared(used)).map(|used| used.token.at).collect()
        });
        names.get(names.partition_point(|&at| at < tokens.start)).is_some_and(|at| tokens.contains(at))
    }

    /// This gives a macro's value when `vendor` compiles. The rival's macros are unknown unless they are to stay.
    fn value_for(&self, vendor: Vendor, name: &[u8], rival_stays: bool, trust_switches: bool) -> Macro {
        let is_version = || {
            self.goal
                .table
                .get(name)
                .filter(|row| row.kind == Kind::Version)
                .map(|_| (self.goal.source(), Sign::Partial))
        };
        match self.goal.sign_of(name).or_else(is_version) {
            Some((_, Sign::Switch)) if !trust_switches => Macro::Unknown,
            Some((of, Sign::Compiler | Sign::Platform | Sign::Switch)) if of == vendor => Macro::Is(1),
            Some((of, sign)) if of != vendor && (rival_stays || matches!(sign, Sign::Platform | Sign::Hardware)) => {
                Macro::Undefined
            }
            _ => Macro::Unknown,
        }
    }

    /// The build chooses a chain's branch if the chain tests none of the macros that compilers and SDKs define.
    fn is_chosen_by_build(&self, chain: usize) -> bool {
        self.signs[chain].iter().all(|&(name, _, sign)| sign != Sign::Partial && !name.starts_with(b"__"))
    }

    /// With a stand-in toolkit the build is still the source vendor's, and so are the branches that it chooses.
    fn as_on_source(&self, chain: &Chain, statuses: Vec<Status>) -> Vec<Status> {
        let taken = self
            .conditionals
            .outcomes(self.source, chain, &|name| self.value_for(self.goal.source(), name, true, true));
        let status = |((&branch, taken), old): ((&usize, Option<bool>), Status)| {
            let body = &self.conditionals.branches[branch].body;
            let is_targets = taken.is_none() && self.has_target_names(body) && !self.has_source_names(body);
            Status { is_foreign: !old.is_disabled && (taken == Some(false) || is_targets), ..old }
        };
        chain.branches.iter().zip(taken).zip(statuses).map(status).collect()
    }

    fn classify(&self, index: usize, chain: &Chain, has_rival: bool) -> (bool, Vec<Status>) {
        let (source, target) = (self.source, self.goal.target);
        let outcomes = |value_of: &dyn Fn(&[u8]) -> Macro| self.conditionals.outcomes(source, chain, value_of);
        let bodies = || chain.branches.iter().map(|&branch| &self.conditionals.branches[branch].body);
        let is_source_only = |body: &Tokens| self.has_source_names(body) && !self.has_target_names(body);
        let always = outcomes(&|_| Macro::Unknown);
        let mut statuses: Vec<_> =
            always.iter().map(|&taken| Status { is_disabled: taken == Some(false), ..Status::default() }).collect();

        // Whatever the conditions are, a branch for each vendor makes a chain dual.
        let enabled = || bodies().zip(&always).filter(|(_, taken)| **taken != Some(false)).map(|(body, _)| body);
        let has_branch_for_each = chain.branches.len() > 1
            && enabled().any(is_source_only)
            && enabled().any(|body| self.has_target_names(body));
        if self.signs[index].is_empty() {
            statuses
                .iter_mut()
                .zip(bodies())
                .for_each(|(status, body)| status.is_foreign = has_branch_for_each && is_source_only(body));
            return (has_branch_for_each, statuses);
        }

        // `#ifdef USE_CUDA` around HIP's names is a switch that an earlier port kept.
        let if_trusted = outcomes(&|name| self.value_for(target, name, true, true));
        let trust_switches =
            !bodies().zip(&if_trusted).any(|(body, &taken)| taken == Some(true) && is_source_only(body))
                || !self.tests(index, target, |sign| sign == Sign::Switch);
        let is_dual = has_rival
            || has_branch_for_each
            || self.tests(index, target, |sign| trust_switches || sign != Sign::Switch);
        let on_target = outcomes(&|name| self.value_for(target, name, is_dual, trust_switches));
        let on_source = outcomes(&|name| self.value_for(target.other(), name, true, true));
        let with_no_gpu =
            outcomes(&|name| if self.goal.sign_of(name).is_some() { Macro::Undefined } else { Macro::Unknown });
        let tests_compiler = self.tests(index, target.other(), |sign| sign == Sign::Compiler);
        for (n, (status, body)) in statuses.iter_mut().zip(bodies()).enumerate() {
            if !status.is_disabled {
                let is_rival_branch = has_branch_for_each && on_target[n].is_none() && is_source_only(body);
                status.is_foreign = on_target[n] == Some(false) || is_rival_branch;
                status.is_guarded = tests_compiler && !is_dual && with_no_gpu[n] == Some(false);
                status.is_fallback = !is_dual && on_source[n] == Some(false) && on_target[n] != Some(true);
                status.is_targets = is_dual && on_source[n] == Some(false);
            }
        }
        (is_dual, statuses)
    }
}
