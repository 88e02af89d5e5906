//! Loads, stores, atomics and copies.

use super::{Translator, reader, stored};
use crate::syntax::ptx::{Instruction, Operand};

/// Modifiers that name a space or a scope, or only hint at caching.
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
/// Modifiers under which another thread's write must be seen, or this one's shown.
const COHERENT: [&str; 8] = ["volatile", "relaxed", "acquire", "release", "acq_rel", "cg", "cv", "wt"];

/// The modifiers that say what the instruction does.
fn operations<'a>(instruction: &Instruction<'a>) -> Vec<&'a str> {
    let is_hint = |modifier: &str| {
        (modifier.starts_with("L1::") || modifier.starts_with("L2::")) && !modifier.contains("cache_hint")
    };
    instruction
        .modifiers()
        .filter(|modifier| !HARMLESS.contains(modifier) && !COHERENT.contains(modifier) && !is_hint(modifier))
        .collect()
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
    fn pointer(&self, address: &Operand, r#type: &str, is_shared: bool, index: usize) -> Option<String> {
        let Operand::Address(base, offset) = address else { return None };
        let offset =
            offset.as_ref().map_or(Some(String::new()), |offset| Some(format!(" + {}", self.read(offset, "s64")?)))?;
        let index = if index == 0 { String::new() } else { format!(", {index}") };
        Some(format!(
            "ptx::{}({}(0), {}{offset}{index})",
            if is_shared { "shared" } else { "global" },
            reader(r#type),
            self.read(base, "u64")?
        ))
    }

    pub(super) fn access(&self, instruction: &Instruction) -> Option<String> {
        let ([r#type], [first, second], []) =
            (&instruction.types()[..], &instruction.operands[..], &operations(instruction)[..])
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
        let ([r#type], [operation]) = (&instruction.types()[..], &operations(instruction)[..]) else { return None };
        let name = ["Add", "Min", "Max", "And", "Or", "Xor", "Exch", "CAS", "Inc", "Dec"]
            .into_iter()
            .find(|name| name.eq_ignore_ascii_case(operation))?;
        let (target, operands) = instruction.operands.split_at_checked(usize::from(instruction.name() == "atom"))?;
        let (address, values) = operands
            .split_first()
            .filter(|(_, values)| values.len() == 1 + usize::from(name == "CAS") && !r#type.contains("16"))?;
        let values = values.iter().map(|value| self.read(value, r#type)).collect::<Option<Vec<_>>>()?.join(", ");
        let scope = if instruction.has("sys") { "_system" } else { "" };
        let call = format!(
            "atomic{name}{scope}({}, {values})",
            self.pointer(address, r#type, instruction.opcode.contains(".shared"), 0)?
        );
        Some(fenced(instruction, &target.first().map_or(Some(format!("{call};")), |target| self.write(target, &call))?))
    }

    /// A copy is done at once, so nothing is left to wait for. A prefetch is only a hint.
    pub(super) fn copy(&self, instruction: &Instruction) -> Option<String> {
        match (&operations(instruction)[..], &instruction.operands[..]) {
            _ if instruction.name() != "cp" => Some(String::new()),
            (["commit_group" | "wait_group" | "wait_all"], _) => Some(String::new()),
            ([], [to, from, bytes, present @ ..]) if present.len() < 2 && !matches!(present, [Operand::Name(_)]) => {
                let (to, from) = (self.pointer(to, "u8", true, 0)?, self.pointer(from, "u8", false, 0)?);
                Some(format!(
                    "ptx::copy({to}, {from}, {}, {});",
                    self.read(bytes, "u32")?,
                    self.read(present.first().unwrap_or(bytes), "u32")?
                ))
            }
            _ => None,
        }
    }
}
