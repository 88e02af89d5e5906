//! nvcc merges the execution spaces of a function's declarations, and clang takes those that differ for overloads.

use crate::base::{Vendor, is_identifier_byte};
use crate::model::{ExecutionSpace, Message, key};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::{Head, Scope, Token};

pub static RULE: Rule = Rule::new(
    Phase::Structure,
    &[
        Trigger::Message(
            &["cannot overload __host__", "cannot overload __device__", "previous declaration is here"],
            merge,
        ),
        Trigger::Message(
            &["does not match any declaration in", "no function template matches function template special"],
            repeat,
        ),
        Trigger::Message(&["declared private here", "declared protected here", "candidate function"], mark_friends),
        Trigger::Message(&["candidate constructor not viable: call to __"], open_constructor),
    ],
)
.to(Vendor::Hip);

fn head_at(name: Token) -> Option<Head> {
    name.statement().first().specified_function().or(name.call().map(|call| Head { name, parameters: call.inside }))
}

fn add<'a>(pass: &mut Pass<'a, '_>, head: Head<'a>, wanted: ExecutionSpace) {
    let present = ExecutionSpace::written_in(head.specifiers());
    let all = [(wanted.host && !present.host, "__host__ "), (wanted.device && !present.device, "__device__ ")];
    let missing = String::from_iter(all.iter().filter(|(is_missing, _)| *is_missing).map(|(_, word)| *word));
    if !missing.is_empty() && !present.is_kernel && pass.is_first_repair(head.name, "an execution space") {
        let mut rewrite = pass.reshape(head.name, "a declaration that lacks the attributes of another");
        rewrite.insert_before(head.specifiers().outer().find(|it| !it.reads("friend")).unwrap_or(head.name), missing);
        pass.emit(rewrite);
    }
}

/// Two declarations clash only if one of them is for both spaces.
fn merge<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, message: &Message) {
    let is_clash = message.context.contains("cannot overload __") && !message.context.contains("__global__");
    let is_for_both = |head: &Head| pass.model.context.closure.space(*head) == Some(ExecutionSpace::BOTH);
    if let Some(head) = head_at(name).filter(|head| is_clash && !is_for_both(head)) {
        add(pass, head, ExecutionSpace::BOTH);
    }
}

/// The declarations that come close must agree on their space.
fn repeat<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, message: &Message) {
    let space_of = |text: &String| {
        let spaces = text.as_bytes().split(|&byte| !is_identifier_byte(byte)).map(|name| {
            let written = ExecutionSpace { host: name == b"__host__", device: name == b"__device__", is_kernel: false };
            pass.model.context.closure.macro_space(name).unwrap_or(written)
        });
        spaces.fold(ExecutionSpace::default(), ExecutionSpace::with)
    };
    let spaces = Vec::from_iter(message.declarations.iter().map(space_of).filter(|space| space.device));
    if let Some((head, &wanted)) =
        head_at(name).zip(spaces.first()).filter(|(_, first)| spaces.iter().all(|it| it == *first))
    {
        add(pass, head, wanted);
    }
}

/// A `friend` with no attributes befriends another function than the one that the GPU runs.
fn mark_friends<'a>(pass: &mut Pass<'a, '_>, member: Token<'a>, _: &Message) {
    let Some(class) = member.bracket().filter(|_| member.scope() == Scope::Class).and_then(Token::contents) else {
        return;
    };
    let context = pass.model.context;
    for head in class.outer().filter(|it| it.reads("friend")).filter_map(Token::specified_function) {
        let mut spaces = context.closure.routines(key(head.name.spelling())).map(|it| context.calls.routines[it].space);
        let is_unmarked = !head.has_body() && context.closure.space(head) == Some(ExecutionSpace::default());
        if let Some(space) = spaces.find(|space| space.device && !space.is_kernel).filter(|_| is_unmarked) {
            add(pass, head, space);
        }
    }
}

/// A constructor that calls nothing can run anywhere.
fn open_constructor<'a>(pass: &mut Pass<'a, '_>, name: Token<'a>, _: &Message) {
    let is_plain = name
        .headed_function()
        .is_some_and(|it| !it.body().identifiers().any(|it| it.is_called() || it.spelling().ends_with(b"Idx")));
    if let Some(head) = head_at(name).filter(|_| is_plain) {
        add(pass, head, ExecutionSpace::BOTH);
    }
}
