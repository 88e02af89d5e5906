//! This module translates the instructions that the table lists, as well as comparisons and shuffles.

use super::{CARRY, TABLE, Translator, is_float, reader, stored, width};
use crate::syntax::ptx::{Instruction, Operand};
use crate::table::support::PTX_HALVES;

pub fn direction(modifier: &str) -> Option<&'static str> {
    Some(match modifier {
        "rz" => "gpuport::toward_zero",
        "rm" => "gpuport::down",
        "rp" => "gpuport::up",
        _ => return None,
    })
}

/// This applies `.ftz` and `.sat` to a result.
pub fn finished(instruction: &Instruction, value: String) -> String {
    ["ftz", "sat"]
        .iter()
        .filter(|modifier| instruction.has(modifier))
        .fold(value, |value, modifier| format!("ptx::{modifier}({value})"))
}

impl Translator {
    /// An `f32` operand is flushed to zero if it is subnormal and the instruction has `.ftz`.
    pub(super) fn read_flushed(&self, instruction: &Instruction, operand: &Operand, r#type: &str) -> Option<String> {
        let value = self.read(operand, r#type)?;
        Some(if instruction.has("ftz") && r#type == "f32" { format!("ptx::ftz({value})") } else { value })
    }

    pub(super) fn on_halves(&mut self, instruction: &Instruction) -> Option<String> {
        let (key, r#type) = instruction.opcode.rsplit_once('.').filter(|(_, last)| last.contains("f16"))?;
        let ((function, count), (target, operands)) = (TABLE.halves.get(key)?, instruction.operands.split_first()?);
        let (element, word) = (r#type.trim_end_matches("x2"), stored(r#type));
        let operands = operands.iter().map(|operand| self.read(operand, &word)).collect::<Option<Vec<_>>>()?;
        self.needs.get_mut().headers.insert(PTX_HALVES);
        let value = format!("ptx::{word}(ptx::{element}x2::{function}({}))", operands.join(", "));
        self.write(target, &value).filter(|_| operands.len() == *count)
    }

    /// The instruction runs without `.relu`, which then applies to its result.
    pub(super) fn rectified(&mut self, instruction: &Instruction) -> Option<String> {
        let (opcode, r#type) = (instruction.opcode.replace(".relu", ""), *instruction.types().first()?);
        let plain = Instruction { guard: None, opcode: &opcode, operands: instruction.operands.clone() };
        let (first, target) = (self.run(&plain).ok().filter(|_| r#type.contains("f16"))?, plain.operands.first()?);
        self.needs.get_mut().headers.insert(PTX_HALVES);
        let value = format!("ptx::{}x2::relu({})", r#type.trim_end_matches("x2"), self.read(target, &stored(r#type))?);
        Some(format!("{first} {}", self.write(target, &value)?))
    }

    /// Each half of the result is all ones, or the number one, if the comparison holds for that half of the operands.
    fn compare_pairs(&self, instruction: &Instruction) -> Option<String> {
        let (types, modifiers) = (instruction.types(), Vec::from_iter(instruction.modifiers()));
        let ([.., from], [test], [target, left, right]) = (&types[..], &modifiers[..], &instruction.operands[..])
        else {
            return None;
        };
        let holds = |shift: u32| {
            let half = |operand| {
                Some(format!("{}({} >> {shift})", reader(from.trim_end_matches("x2")), self.read(operand, "u32")?))
            };
            Some(TABLE.comparisons.get(*test)?.replace("$1", &half(left)?).replace("$2", &half(right)?))
        };
        let yes = match (target, &types[..]) {
            (Operand::Both(low, high), [_]) => return self.write_all(&[(low, holds(0)?), (high, holds(16)?)]),
            (_, ["u32" | "s32", _]) => "0xffffu",
            (_, ["f16x2", _]) => "0x3c00u",
            (_, ["bf16x2", _]) => "0x3f80u",
            _ => return None,
        };
        self.write(target, &format!("({}) * {yes} | ({}) * {yes} << 16", holds(0)?, holds(16)?))
    }

    pub(super) fn compute(&mut self, instruction: &Instruction) -> Option<String> {
        let types = instruction.types();
        // A key that keeps its types says all of them itself.
        let first =
            types.first().copied().filter(|_| !TABLE.instructions.contains_key(instruction.opcode)).unwrap_or("u32");
        let is_significant = |modifier: &&str| {
            !(matches!(*modifier, "ftz" | "sat") && is_float(first) || matches!(*modifier, "sc" | "acq_rel"))
        };
        let modifiers = instruction
            .modifiers()
            .filter(is_significant)
            .map(|modifier| if direction(modifier).is_some() { "directed" } else { modifier });
        let key = Vec::from_iter([instruction.name()].into_iter().chain(modifiers)).join(".");
        let [result, inputs, code] = TABLE.instructions.get(instruction.opcode).or(TABLE.instructions.get(&key))?;
        let (target, operands) = if result.is_empty() {
            (None, &instruction.operands[..])
        } else {
            instruction.operands.split_first().map(|(target, rest)| (Some(target), rest))?
        };
        let is_small_float = first.contains("f16");
        if operands.len() != inputs.split_whitespace().count()
            || is_small_float && (instruction.has("ftz") && first.starts_with('f') || key.contains("directed"))
        {
            return None;
        }
        let element = first.trim_end_matches("x2");
        let wide = format!("{}{}", &first[..1], width(first)? * 2);
        let named = |symbol: &str| match symbol {
            "T" => Some(element.to_owned()),
            "U" => types.get(1).map(|&second| second.into()),
            "W" => width(&wide).map(|_| wide.clone()),
            _ => Some(symbol.into()),
        };
        // A pair of 16-bit numbers is worked on twice, the second time shifted down.
        let value = |shift: &str| {
            let mut text = code.replace("$T", &reader(element)).replace("$W", &reader(&wide));
            text = text.replace("$D", instruction.modifiers().find_map(direction).unwrap_or_default());
            text = crate::base::map_identifiers(&text, |word| (word == "carry").then(|| CARRY.into()));
            let all = operands.iter().zip(inputs.split(' ')).enumerate();
            for (index, (operand, symbol)) in all.filter(|(index, _)| code.contains(&format!("${}", index + 1))) {
                let r#type = named(symbol)?;
                let read = if shift.is_empty() {
                    self.read_flushed(instruction, operand, &r#type)?
                } else {
                    format!("{}({}{shift})", reader(&r#type), self.read(operand, "u32")?)
                };
                text = text.replace(&format!("${}", index + 1), &read);
            }
            let text = if is_float(first) { finished(instruction, text) } else { text };
            Some(match named(result)?.as_str() {
                "" => text,
                small @ ("f16" | "bf16") => format!("ptx::to_{small}({text})"),
                _ if is_float(first) && result == "T" || code.starts_with("ptx::") && !code.contains(">>") => text,
                r#type => format!("{}({text})", reader(r#type)),
            })
        };
        let value = if element == first {
            value("")?
        } else {
            format!("{} | unsigned({}) << 16", value("")?, value(" >> 16")?)
        };
        let needs = self.needs.get_mut();
        needs.calls_helpers |= code.contains("ptx::");
        needs.reads_carry |= code.contains("carry");
        needs.sets_carry |= instruction.has("cc");
        target.map_or(Some(format!("{value};")), |target| self.write(target, &value))
    }

    pub(super) fn compare(&self, instruction: &Instruction) -> Option<String> {
        let types = instruction.types();
        let r#type = types.last()?;
        if r#type.ends_with("x2") {
            return self.compare_pairs(instruction);
        }
        let mut modifiers = instruction.modifiers().filter(|&modifier| modifier != "ftz");
        let [target, left, right, rest @ ..] = &instruction.operands[..] else { return None };
        let [left, right] = [left, right].map(|operand| self.read_flushed(instruction, operand, r#type));
        let test = TABLE.comparisons.get(modifiers.next()?)?.replace("$1", &left?).replace("$2", &right?);
        let combined = match (modifiers.next(), rest) {
            (None, []) => String::new(),
            (Some(operator @ ("and" | "or" | "xor")), [other]) => {
                format!(
                    " {} {}",
                    if operator == "and" {
                        "&&"
                    } else if operator == "or" {
                        "||"
                    } else {
                        "!="
                    },
                    self.read(other, "pred")?
                )
            }
            _ => return None,
        };
        match (target, &types[..]) {
            (Operand::Both(yes, no), [_]) => {
                self.write_all(&[(yes, format!("({test}){combined}")), (no, format!("!({test}){combined}"))])
            }
            (_, [_]) => self.write(target, &format!("({test}){combined}")),
            (_, ["f32", _]) => self.write(target, &format!("float(({test}){combined})")),
            (_, ["u32" | "s32", _]) => self.write(target, &format!("-int(({test}){combined})")),
            _ => None,
        }
    }

    pub(super) fn shuffle(&self, instruction: &Instruction) -> Option<String> {
        let mode = instruction.modifiers().find(|mode| ["up", "down", "bfly", "idx"].contains(mode))?;
        let [target, value, lane, bounds, ..] = &instruction.operands[..] else { return None };
        let source =
            format!("ptx::source(ptx::Shuffle::{mode}, {}, {})", self.read(lane, "u32")?, self.read(bounds, "u32")?);
        let shuffled = format!("ptx::shfl({}, {source})", self.read(value, "u32")?);
        match target {
            Operand::Both(target, in_range) => {
                self.write_all(&[(target, shuffled), (in_range, format!("{source} >= 0"))])
            }
            _ => self.write(target, &shuffled),
        }
    }
}
