//! Labels and branches are translated only within one `asm` statement.

use crate::syntax::ptx::{Instruction, Operand, Statement};
use std::collections::BTreeSet;

fn spelled(label: &str) -> String {
    format!("ptx_to_{}", label.replace("%=", "").replace(['$', '%', '='], "_"))
}

fn target<'a>(instruction: &Instruction<'a>) -> Option<&'a str> {
    match instruction.operands[..] {
        [Operand::Name(label)] if instruction.name() == "bra" => Some(label),
        _ => None,
    }
}

/// The set has the C++ names of the labels that are jumped to. It is an error unless the statement has each just once.
pub fn targets(statements: &[Statement]) -> Result<BTreeSet<String>, String> {
    let jumps =
        statements.iter().filter_map(|it| if let Statement::Instruction(run) = it { target(run) } else { None });
    let targets = BTreeSet::from_iter(jumps.map(spelled));
    let marks =
        statements.iter().filter_map(|it| if let Statement::Label(name) = it { Some(spelled(name)) } else { None });
    let mut marks = Vec::from_iter(marks.filter(|name| targets.contains(name)));
    marks.sort();
    if marks.iter().eq(&targets) { Ok(targets) } else { Err("bra".into()) }
}

pub fn mark(label: &str, targets: &BTreeSet<String>) -> String {
    targets.get(&spelled(label)).map_or(String::new(), |name| format!("{name}:;"))
}

pub fn jump(instruction: &Instruction) -> Option<String> {
    Some(format!("goto {};", spelled(target(instruction)?)))
}

/// A block keeps the labels local, so that a function may have the statement twice.
pub fn enclose(lines: Vec<String>, targets: &BTreeSet<String>) -> Vec<String> {
    if targets.is_empty() {
        return lines;
    }
    let opening = format!("{{ __label__ {};", Vec::from_iter(targets.iter().map(String::as_str)).join(", "));
    [vec![opening], lines, vec!["}".into()]].concat()
}
