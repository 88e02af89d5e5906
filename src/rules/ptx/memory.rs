//! This module translates loads, stores, atomics and copies.

use super::{Translator, reader, stored};
use crate::syntax::ptx::{Instruction, Operand};
use crate::table::support::PTX_HALVES;

/// These modifiers name a space or a scope, or only hint at caching.
const HARMLESS: [&str; 18] = [
    "global",
    "shared",
    "shared::cta",
    "weak",
    "nc",
    "ca",
    "cs",
    "lu",
    "wb",
    "cta",
    "gpu",
    "sys",
    "v2",
    "v4",
    "L1",
    "L2",
    "async",
    "relaxed",
];
/// Under these modifiers, a thread must see another thread's write, or make its own visible.
const COHERENT: [&str; 8] = ["volatile", "relaxed", "acquire", "release", "acq_rel", "cg", "cv", "wt"];

fn operations<'a>(instruction: &Instruction<'a>) -> Vec<&'a str> {
    let is_hint = |modifier: &str| modifier.starts_with("L1::") || modifier.starts_with("L2::");
    instruction
        .modifiers()
        .filter(|modifier| !HARMLESS.contains(modifier) && !COHERENT.contains(modifier) && !is_hint(modifier))
        .collect()
}

/// The result leaves out the operand that gives a cache policy.
fn operands<'i, 'a>(instruction: &'i Instruction<'a>) -> &'i [Operand<'a>] {
    let all = &instruction.operands[..];
    &all[..all.len().saturating_sub(usize::from(instruction.has("L2::cache_hint")))]
}

fn fenced(instruction: &Instruction, code: &str) -> String {
    let fence = if instruction.has("cta") {
        "__threadfence_block();"
    } else if instruction.has("gpu") {
        "__threadfence();"
    } else {
        "__threadfence_system();"
    };
    let when = |order: &str| (instruction.has(order) || instruction.has("acq_rel")).then_some(fence);
    Vec::from_iter([when("release"), Some(code), when("acquire")].into_iter().flatten()).join(" ")
}

impl Translator {
    pub(super) fn address(&self, address: &Operand) -> Option<String> {
        let Operand::Address(base, offset) = address else { return None };
        let offset =
            offset.as_ref().map_or(Some(String::new()), |offset| Some(format!(" + {}", self.read(offset, "s64")?)))?;
        Some(self.read(base, "u64")? + &offset)
    }

    pub(super) fn pointer(&self, address: &Operand, r#type: &str, is_shared: bool, index: usize) -> Option<String> {
        let index = if index == 0 { String::new() } else { format!(", {index}") };
        let space = if is_shared { "shared" } else { "global" };
        Some(format!("ptx::{space}({}(0), {}{index})", reader(r#type), self.address(address)?))
    }

    pub(super) fn access(&self, instruction: &Instruction) -> Option<String> {
        let ([r#type], [first, second], []) =
            (&instruction.types()[..], operands(instruction), &operations(instruction)[..])
        else {
            return None;
        };
        let (r#type, is_store) = (stored(r#type), instruction.name() == "st");
        let (address, value) = if is_store { (first, second) } else { (second, first) };
        let values = if let Operand::Vector(parts) = value { &parts[..] } else { std::slice::from_ref(value) };
        let is_coherent = instruction.modifiers().any(|modifier| COHERENT.contains(&modifier));
        let pointer = |index| self.pointer(address, &r#type, instruction.opcode.contains(".shared"), index);
        let code = if is_store {
            let store = |(index, value)| {
                let (to, value) = (pointer(index)?, self.read(value, &r#type)?);
                Some(if is_coherent {
                    format!("gpuport::store_coherent({to}, {value});")
                } else {
                    format!("*{to} = {value};")
                })
            };
            values.iter().enumerate().map(store).collect::<Option<Vec<_>>>()?.join(" ")
        } else {
            let load = |(index, value)| {
                Some((
                    value,
                    if is_coherent {
                        format!("gpuport::load_coherent({})", pointer(index)?)
                    } else {
                        format!("*{}", pointer(index)?)
                    },
                ))
            };
            self.write_all(&values.iter().enumerate().map(load).collect::<Option<Vec<_>>>()?)?
        };
        Some(fenced(instruction, &code))
    }

    pub(super) fn atomic(&self, instruction: &Instruction) -> Option<String> {
        let named = Vec::from_iter(operations(instruction).into_iter().filter(|&it| it != "noftz"));
        let ([own_type], [operation]) = (&instruction.types()[..], &named[..]) else { return None };
        let (r#type, is_of_halves) = (&stored(own_type), own_type.contains("f16") && *operation == "add");
        let name = ["Add", "Min", "Max", "And", "Or", "Xor", "Exch", "CAS", "Inc", "Dec"]
            .into_iter()
            .find(|name| name.eq_ignore_ascii_case(operation))?;
        let (target, operands) = operands(instruction).split_at_checked(usize::from(instruction.name() == "atom"))?;
        let (address, values) = operands.split_first().filter(|(_, values)| {
            values.len() == 1 + usize::from(name == "CAS") && (is_of_halves || !own_type.contains("16"))
        })?;
        let values = values.iter().map(|value| self.read(value, r#type)).collect::<Option<Vec<_>>>()?.join(", ");
        let scope = if instruction.has("sys") { "_system" } else { "" };
        let function = if is_of_halves {
            self.needs.borrow_mut().headers.insert(PTX_HALVES);
            scope.is_empty().then(|| format!("ptx::{}x2::atomic_add", own_type.trim_end_matches("x2")))?
        } else {
            format!("atomic{name}{scope}")
        };
        let call = format!(
            "{function}({}, {values})",
            self.pointer(address, r#type, instruction.opcode.contains(".shared"), 0)?
        );
        Some(fenced(instruction, &target.first().map_or(Some(format!("{call};")), |target| self.write(target, &call))?))
    }

    fn is_predicate(&self, operand: &Operand) -> bool {
        matches!(operand, Operand::Not(_))
            || matches!(operand, Operand::Name(name) if self.registers.is_predicate(name))
    }

    /// A copy is done at once, so nothing is left to wait for. A prefetch is only a hint.
    pub(super) fn copy(&self, instruction: &Instruction) -> Option<String> {
        match (&operations(instruction)[..], operands(instruction)) {
            _ if instruction.name() != "cp" => Some(String::new()),
            (["commit_group"], _) => Some(String::new()),
            (["wait_group" | "wait_all"], _) => Some("gpuport::sync_lanes();".into()),
            ([], [to, from, bytes, present @ ..]) if present.len() < 2 => {
                let (to, from) = (self.pointer(to, "u8", true, 0)?, self.pointer(from, "u8", false, 0)?);
                let bytes = self.read(bytes, "u32")?;
                let present = match present {
                    [skips] if self.is_predicate(skips) => format!("{} ? 0 : {bytes}", self.read(skips, "pred")?),
                    [count] => self.read(count, "u32")?,
                    _ => bytes.clone(),
                };
                Some(format!("ptx::copy({to}, {from}, {bytes}, {present});"))
            }
            _ => None,
        }
    }
}
