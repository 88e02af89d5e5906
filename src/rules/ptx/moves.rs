use super::arithmetic::finished;
use super::{Translator, is_float, reader, stored, width};
use crate::syntax::ptx::{Instruction, Operand};

impl Translator {
    pub(super) fn r#move(&self, instruction: &Instruction) -> Option<String> {
        let ([r#type], [target, source], None) =
            (&instruction.types()[..], &instruction.operands[..], instruction.modifiers().next())
        else {
            return None;
        };
        let whole = format!("u{}", width(r#type)?);
        let part = |parts: &[Operand]| {
            Some(width(r#type)? as usize / parts.len())
                .filter(|bits| [8, 16, 32].contains(bits) && [2, 4].contains(&parts.len()))
        };
        match (target, source) {
            (Operand::Vector(parts), _) => {
                let (bits, value) = (part(parts)?, self.read(source, &whole)?);
                self.write_all(&Vec::from_iter(
                    parts
                        .iter()
                        .enumerate()
                        .map(|(index, part)| (part, format!("ptx::u{bits}({value} >> {})", index * bits))),
                ))
            }
            (_, Operand::Vector(parts)) => {
                let bits = part(parts)?;
                let shifted = |(index, part)| {
                    Some(format!("{}({}) << {}", reader(&whole), self.read(part, &format!("u{bits}"))?, index * bits))
                };
                self.write(target, &parts.iter().enumerate().map(shifted).collect::<Option<Vec<_>>>()?.join(" | "))
            }
            _ => self.write(target, &self.read(source, &stored(r#type))?),
        }
    }

    pub(super) fn convert(&self, instruction: &Instruction) -> Option<String> {
        let ([to, from], [target, sources @ ..]) = (&instruction.types()[..], &instruction.operands[..]) else {
            return None;
        };
        let rounding = instruction.modifiers().find(|modifier| !matches!(*modifier, "ftz" | "sat")).unwrap_or("rn");
        let (mode, is_whole) = rounding.strip_suffix('i').map_or((rounding, false), |mode| (mode, true));
        let mode = [("rn", "rn"), ("rz", "rz"), ("rm", "rd"), ("rp", "ru")].iter().find(|(known, _)| *known == mode)?.1;
        if from.ends_with("x2")
            || instruction.modifiers().filter(|modifier| !matches!(*modifier, "ftz" | "sat")).count() > 1
        {
            return None;
        }
        let round = format!("gpuport::Round::{mode}");
        let one = |source: &Operand, to: &str| {
            let mut value = self.read_flushed(instruction, source, from)?;
            if !is_float(to) {
                let like = format!("{}(0)", reader(to));
                return Some(match from {
                    _ if from.contains("f16") => format!("ptx::to_whole({like}, float({value}), {round})"),
                    _ if is_float(from) => format!("ptx::to_whole({like}, {value}, {round})"),
                    _ if instruction.has("sat") => format!("ptx::clamp({like}, {value})"),
                    _ => format!("{}({value})", reader(to)),
                });
            }
            if is_whole {
                value = format!("gpuport::whole({value}, {round})");
            }
            let intrinsic = [("s32", "int"), ("u32", "uint"), ("s64", "ll"), ("u64", "ull"), ("f64", "double")]
                .iter()
                .find(|(known, _)| known == from);
            let name = if to == "f32" { "float" } else { "double" };
            let is_exact = to == *from || to == "f64" && width(from)? < 64;
            Some(match intrinsic {
                _ if to.ends_with("f16") => format!(
                    "ptx::to_{to}({}, {round})",
                    if instruction.has("sat") { format!("ptx::sat({value})") } else { value }
                ),
                Some((_, source)) if mode != "rn" && !is_exact => {
                    finished(instruction, format!("__{source}2{name}_{mode}({value})"))
                }
                _ => finished(instruction, format!("{name}({value})")),
            })
        };
        match (to.strip_suffix("x2"), sources) {
            (None, [source]) => self.write(target, &one(source, to)?),
            (Some(half), [high, low]) => {
                self.write(target, &format!("unsigned({}) << 16 | {}", one(high, half)?, one(low, half)?))
            }
            _ => None,
        }
    }
}
