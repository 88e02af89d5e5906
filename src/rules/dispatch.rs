//! Wakes the registry's rules.

use super::common::{Pass, Phase, Report, Rule, Sink, Wake};
use super::{RULES, all_lints};
use crate::base::Vendor;
use crate::base::diagnostic::Finding;
use crate::base::lint::Concern;
use crate::model::{Choices, Goal, Lookout, Model, Role, Unit};
use crate::syntax::{Token, asm};
use crate::table::Kind;
use crate::table::names::{Names, Sieve, Union};
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    All,
    /// Only the rules that have something to say of code that is written for the target.
    ForTargetCode,
}

fn rules_for(target: Vendor) -> impl Iterator<Item = &'static Rule> {
    RULES.iter().copied().filter(move |rule| rule.target.is_none_or(|only| only == target))
}

fn wakes_for(target: Vendor) -> impl Iterator<Item = &'static Wake> {
    rules_for(target).flat_map(|rule| rule.wakes)
}

/// All that wakes a rule on the way to a target.
pub fn lookout(target: Vendor) -> &'static Lookout {
    static LOOKOUTS: [OnceLock<Lookout>; 2] = [OnceLock::new(), OnceLock::new()];
    let words_of = |wake: &Wake| match wake {
        Wake::Word(words, _) => words.spellings,
        Wake::SourceWord(words, _) => words.of(target.other()).spellings,
        Wake::Assembly(_) => asm::KEYWORDS.spellings,
        _ => &[],
    };
    LOOKOUTS[target.pick(0, 1)].get_or_init(|| {
        let words = Union::new(wakes_for(target).flat_map(words_of).copied().collect());
        Lookout { words, wants_text, wants_role }
    })
}

fn wants_text(unit: &Unit, goal: &Goal) -> bool {
    // Comments that do nothing are reported too.
    !unit.comments.is_empty()
        || wakes_for(goal.target).any(|wake| match wake {
            Wake::Name(..) | Wake::Row(..) | Wake::Rows(..) => unit.uses().next().is_some(),
            Wake::Word(..) | Wake::SourceWord(..) | Wake::Assembly(_) => !unit.watched.is_empty(),
            Wake::Launch(_) => !unit.launches.is_empty(),
            Wake::Text(test, _) => test(unit, goal),
            Wake::Role(..) | Wake::File(_) | Wake::Afterwards(_) => false,
        })
}

fn wants_role(role: &Role, goal: &Goal) -> bool {
    wakes_for(goal.target).any(|wake| matches!(wake, Wake::Role(test, _) if test(role)))
}

/// The wakes for one target, in the order in which they run. Each has its number in the sieve.
struct Schedule {
    wakes: Vec<(&'static Rule, &'static Wake)>,
    sieve: Sieve,
    /// The names that rules of the first phase take from those that wake on a kind, with their wakes' bits.
    claims: (Vec<&'static Names>, u128),
}

fn schedule(target: Vendor) -> &'static Schedule {
    static SCHEDULES: [OnceLock<Schedule>; 2] = [OnceLock::new(), OnceLock::new()];
    SCHEDULES[target.pick(0, 1)].get_or_init(|| {
        let rules = Phase::ALL.into_iter().flat_map(|phase| rules_for(target).filter(move |rule| rule.phase == phase));
        let wakes = Vec::from_iter(rules.flat_map(|rule| rule.wakes.iter().map(move |wake| (rule, wake))));
        let (mut sets, mut claims) = (Vec::new(), (Vec::new(), 0));
        for (number, (rule, wake)) in wakes.iter().enumerate() {
            match **wake {
                Wake::Name(names, _) if rule.phase == Phase::Names => {
                    sets.push((number, names));
                    claims.0.push(names);
                    claims.1 |= Sieve::bit(number);
                }
                Wake::Name(names, _) | Wake::Word(names, _) => sets.push((number, names)),
                Wake::SourceWord(names, _) => sets.push((number, names.of(target.other()))),
                _ => {}
            }
        }
        Schedule { wakes, sieve: Sieve::new(sets.into_iter()), claims }
    })
}

/// Some tokens or uses, each with the wakes that may be for its name.
struct Sifted<'a, T> {
    items: Vec<(u128, &'a [u8], T)>,
    any: u128,
}

impl<'a, T: Copy> Sifted<'a, T> {
    fn new(sieve: &Sieve, all: impl Iterator<Item = (Token<'a>, T)>) -> Self {
        let mut items = Vec::with_capacity(all.size_hint().1.unwrap_or(0));
        let named = all.filter(|(token, _)| !token.is_inert()).map(|(token, item)| (token.spelling(), item));
        items.extend(named.map(|(name, item)| (sieve.candidates(name), name, item)));
        Sifted { any: items.iter().fold(0, |any, item| any | item.0), items }
    }

    fn among(&self, names: &Names, bit: u128) -> impl Iterator<Item = T> {
        let items = if self.any & bit == 0 { &[][..] } else { &self.items };
        items.iter().filter(move |(bits, name, _)| bits & bit != 0 && names.has(name)).map(|item| item.2)
    }
}

/// Runs the rules on one file. Their rewrites go to the sink as they come, so that memory doesn't grow with their number.
pub fn run<'a>(model: &'a Model<'a>, selection: Selection, sink: &mut dyn Sink<'a>) -> Report {
    let (unit, target) = (model.unit, model.goal.target);
    let Schedule { wakes, sieve, claims: (claims, claiming) } = schedule(target);
    let uses = Sifted::new(sieve, unit.live_uses().map(|used| (used.token, used)));
    let words = Sifted::new(sieve, unit.live_watched().map(|word| (word, word)));
    let mut pass = Pass::new(model, all_lints(), sink);
    for (number, &(rule, wake)) in wakes.iter().enumerate() {
        if selection != Selection::All && rule.reports.iter().all(|lint| lint.concern == Concern::Conversion) {
            continue;
        }
        let bit = Sieve::bit(number);
        let is_claimed = |bits: u128, name: &[u8]| {
            rule.phase == Phase::Names && bits & claiming != 0 && claims.iter().any(|names| names.has(name))
        };
        let of_kinds = |kinds: &'static [Kind]| {
            let kinds = kinds.iter().fold(0_u32, |set, &kind| set | 1 << kind as u32);
            let all = uses.items.iter().filter(move |(.., used)| kinds >> used.row.kind as u32 & 1 != 0);
            all.filter(|&&(bits, name, _)| !is_claimed(bits, name)).map(|item| item.2)
        };
        match *wake {
            Wake::Name(names, run) => uses.among(names, bit).for_each(|used| run(&mut pass, used)),
            Wake::Row(kinds, run) => of_kinds(kinds).for_each(|used| run(&mut pass, used)),
            Wake::Rows(kinds, run) => run(&mut pass, &Vec::from_iter(of_kinds(kinds))),
            Wake::Word(names, run) => words.among(names, bit).for_each(|word| run(&mut pass, word)),
            Wake::SourceWord(names, run) => {
                words.among(names.of(target.other()), bit).for_each(|word| run(&mut pass, word))
            }
            Wake::Launch(run) => unit.launch_openers().for_each(|open| run(&mut pass, open)),
            Wake::Assembly(run) => run(&mut pass, unit.assembly().collect()),
            Wake::Text(_, run) | Wake::Role(_, run) | Wake::File(run) => run(&mut pass),
            Wake::Afterwards(_) => {}
        }
    }
    pass.report
}

/// What a second pass must do differently, given all that the first one found.
pub fn choose<'a>(model: &'a Model<'a>, findings: &[Finding]) -> Choices {
    let mut choices = Choices::default();
    for wake in wakes_for(model.goal.target) {
        if let Wake::Afterwards(choose) = wake {
            choose(model, findings, &mut choices);
        }
    }
    choices
}
