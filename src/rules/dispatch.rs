//! The dispatcher runs each rule of the registry where its triggers occur.

use super::common::{Pass, Phase, Report, Rule, Sink, Trigger};
use super::{RULES, all_lints};
use crate::base::{Concern, Finding, Vendor};
use crate::model::project::TriggerSet;
use crate::model::{Choices, Goal, Model, Role, SourceFile};
use crate::syntax::{Token, asm};
use crate::table::Kind;
use crate::table::names::{Names, Prefilter, Union};
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    All,
    /// Only the rules that have something to say about code written for the target run.
    ForTargetCode,
    /// Only the repairs run, since the code is converted.
    Repairs,
}

fn rules_for(target: Vendor) -> impl Iterator<Item = &'static Rule> {
    RULES.iter().copied().filter(move |rule| rule.target.is_none_or(|only| only == target))
}

fn triggers_for(target: Vendor) -> impl Iterator<Item = &'static Trigger> {
    rules_for(target).flat_map(|rule| rule.triggers)
}

/// The lexer picks these identifiers on the way to a target.
pub fn identifiers(target: Vendor) -> &'static Union {
    static SETS: [OnceLock<Union>; 2] = [OnceLock::new(), OnceLock::new()];
    let spellings = |trigger: &Trigger| match trigger {
        Trigger::Identifier(names, _) => names.spellings,
        Trigger::SourceIdentifier(names_of, _) => names_of(target.other()).spellings,
        Trigger::Assembly(_) => asm::KEYWORDS.spellings,
        _ => &[],
    };
    SETS[target.pick(0, 1)].get_or_init(|| Union::new(triggers_for(target).flat_map(spellings).copied().collect()))
}

pub fn trigger_set(target: Vendor) -> TriggerSet {
    TriggerSet { wants_text, wants_role, facts: rules_for(target).flat_map(|rule| rule.facts).copied().collect() }
}

fn wants_text(file: &SourceFile, goal: &Goal) -> bool {
    // Comments that do nothing are reported too.
    !file.comments.is_empty()
        || triggers_for(goal.target).any(|trigger| match trigger {
            Trigger::Name(..) | Trigger::Row(..) | Trigger::Rows(..) => file.uses().next().is_some(),
            Trigger::Identifier(..) | Trigger::SourceIdentifier(..) | Trigger::Assembly(_) => !file.triggers.is_empty(),
            Trigger::Launch(_) => !file.launches.is_empty(),
            Trigger::Text(test, _) => test(file, goal),
            Trigger::Role(..) | Trigger::File(_) | Trigger::Message(..) | Trigger::Afterwards(_) => false,
        })
}

fn wants_role(role: &Role, goal: &Goal) -> bool {
    triggers_for(goal.target).any(|trigger| matches!(trigger, Trigger::Role(test, _) if test(role)))
}

/// A schedule lists one target's triggers in the order in which they run. The prefilter knows each by its index.
struct Schedule {
    triggers: Vec<(&'static Rule, &'static Trigger)>,
    prefilter: Prefilter,
    /// First-phase rules claim these names from those that a kind triggers. The mask has the claiming triggers' bits.
    claims: (Vec<&'static Names>, u128),
}

fn schedule(target: Vendor) -> &'static Schedule {
    static SCHEDULES: [OnceLock<Schedule>; 2] = [OnceLock::new(), OnceLock::new()];
    SCHEDULES[target.pick(0, 1)].get_or_init(|| {
        let rules = Phase::ALL.into_iter().flat_map(|phase| rules_for(target).filter(move |rule| rule.phase == phase));
        let triggers = Vec::from_iter(rules.flat_map(|rule| rule.triggers.iter().map(move |trigger| (rule, trigger))));
        let (mut sets, mut claims) = (Vec::new(), (Vec::new(), 0));
        for (number, (rule, trigger)) in triggers.iter().enumerate() {
            match **trigger {
                Trigger::Name(names, _) if rule.phase == Phase::Names => {
                    sets.push((number, names));
                    claims.0.push(names);
                    claims.1 |= Prefilter::bit(number);
                }
                Trigger::Name(names, _) | Trigger::Identifier(names, _) => sets.push((number, names)),
                Trigger::SourceIdentifier(names, _) => sets.push((number, names(target.other()))),
                _ => {}
            }
        }
        Schedule { triggers, prefilter: Prefilter::new(sets.into_iter()), claims }
    })
}

/// Each item is a token or a use, with its name and the bits of the triggers that may match that name.
struct Prefiltered<'a, T> {
    items: Vec<(u128, &'a [u8], T)>,
    any: u128,
}

impl<'a, T: Copy> Prefiltered<'a, T> {
    fn new(prefilter: &Prefilter, all: impl Iterator<Item = (Token<'a>, T)>) -> Self {
        let mut items = Vec::with_capacity(all.size_hint().1.unwrap_or(0));
        let named = all.filter(|(token, _)| !token.is_inert()).map(|(token, item)| (token.spelling(), item));
        items.extend(named.map(|(name, item)| (prefilter.candidates(name), name, item)));
        Prefiltered { any: items.iter().fold(0, |any, item| any | item.0), items }
    }

    fn among(&self, names: &Names, bit: u128) -> impl Iterator<Item = T> {
        let items = if self.any & bit == 0 { &[][..] } else { &self.items };
        items.iter().filter(move |(bits, name, _)| bits & bit != 0 && names.has(name)).map(|item| item.2)
    }
}

/// This runs the rules on one file. Each rewrite goes to the sink at once, so memory doesn't grow with their number.
pub fn run<'a>(model: &'a Model<'a>, selection: Selection, sink: &mut dyn Sink<'a>) -> Report {
    let (file, target) = (model.file, model.goal.target);
    let Schedule { triggers, prefilter, claims: (claims, claiming) } = schedule(target);
    let uses = Prefiltered::new(prefilter, file.live_uses().map(|used| (used.token, used)));
    let identifiers = Prefiltered::new(prefilter, file.live_triggers().map(|ident| (ident, ident)));
    let mut pass = Pass::new(model, all_lints(), sink);
    for (number, &(rule, trigger)) in triggers.iter().enumerate() {
        let is_selected = match selection {
            Selection::All => true,
            Selection::ForTargetCode => rule.lints.iter().any(|lint| lint.concern != Concern::Conversion),
            Selection::Repairs => matches!(trigger, Trigger::Message(..)),
        };
        if !is_selected {
            continue;
        }
        let bit = Prefilter::bit(number);
        let is_claimed = |bits: u128, name: &[u8]| {
            rule.phase == Phase::Names && bits & claiming != 0 && claims.iter().any(|names| names.has(name))
        };
        let of_kinds = |kinds: &'static [Kind]| {
            let kinds = kinds.iter().fold(0_u32, |set, &kind| set | 1 << kind as u32);
            let all = uses.items.iter().filter(move |(.., used)| kinds >> used.row.kind as u32 & 1 != 0);
            all.filter(|&&(bits, name, _)| !is_claimed(bits, name)).map(|item| item.2)
        };
        match *trigger {
            Trigger::Name(names, run) => uses.among(names, bit).for_each(|used| run(&mut pass, used)),
            Trigger::Row(kinds, run) => of_kinds(kinds).for_each(|used| run(&mut pass, used)),
            Trigger::Rows(kinds, run) => run(&mut pass, &Vec::from_iter(of_kinds(kinds))),
            Trigger::Identifier(names, run) => identifiers.among(names, bit).for_each(|ident| run(&mut pass, ident)),
            Trigger::SourceIdentifier(names, run) => {
                identifiers.among(names(target.other()), bit).for_each(|ident| run(&mut pass, ident))
            }
            Trigger::Launch(run) => file.launch_openers().for_each(|open| run(&mut pass, open)),
            Trigger::Assembly(run) => run(&mut pass, file.assembly().collect()),
            Trigger::Text(_, run) | Trigger::Role(_, run) | Trigger::File(run) => run(&mut pass),
            Trigger::Message(marks, run) => {
                // A template's error comes again for each of its instances, and one repair serves them all.
                let mut done = Vec::new();
                for message in model.context.surroundings.messages.iter().filter(|it| has_mark(&it.text, marks)) {
                    if let Some(token) = message.spot.token_in(model.source).filter(|it| !done.contains(it)) {
                        done.push(token);
                        run(&mut pass, token, message);
                    }
                }
            }
            Trigger::Afterwards(_) => {}
        }
    }
    pass.report
}

/// This decides what a second pass must do differently, given all that the first one found.
pub fn choose<'a>(model: &'a Model<'a>, findings: &[Finding]) -> Choices {
    let mut choices = Choices::default();
    for trigger in triggers_for(model.goal.target) {
        if let Trigger::Afterwards(choose) = trigger {
            choose(model, findings, &mut choices);
        }
    }
    choices
}

fn has_mark(text: &str, marks: &[&str]) -> bool {
    marks.iter().any(|mark| text.contains(mark))
}

/// A message that no repair has for its trigger isn't worth keeping.
pub fn has_repair(text: &str, target: Vendor) -> bool {
    triggers_for(target).any(|trigger| matches!(trigger, Trigger::Message(marks, _) if has_mark(text, marks)))
}
