use super::Translator;
use crate::syntax::ptx::{Instruction, Operand};
use crate::table::support::BARRIERS;

/// Within a block, every operation here is as strong as these modifiers ask.
const IMPLIED: [&str; 8] = ["cta", "aligned", "shared", "shared::cta", "release", "acquire", "relaxed", "noComplete"];

fn operations<'a>(instruction: &Instruction<'a>) -> Vec<&'a str> {
    instruction.modifiers().filter(|modifier| !IMPLIED.contains(modifier)).collect()
}

impl Translator {
    fn call(&self, name: &str, arguments: &[String]) -> String {
        self.needs.borrow_mut().headers.insert(BARRIERS);
        format!("gpuport::barriers::{name}({})", arguments.join(", "))
    }

    pub(super) fn barrier(&mut self, instruction: &Instruction) -> Option<String> {
        match (&operations(instruction)[..], &instruction.operands[..]) {
            (["sync"], [_]) => Some("__syncthreads();".into()),
            (&[way @ ("sync" | "arrive")], [name, threads]) => {
                let (name, threads) = (self.read(name, "u32")?, self.read(threads, "u32")?);
                Some(self.call("named", &[name, threads, (way == "sync").to_string()]) + ";")
            }
            (&["red", way @ ("popc" | "and" | "or")], [target, _, vote]) => {
                let way = way.replace("popc", "count");
                self.write(target, &format!("__syncthreads_{way}({})", self.read(vote, "pred")?))
            }
            _ => None,
        }
    }

    fn state(&self, instruction: &Instruction, address: &Operand) -> Option<String> {
        self.pointer(address, "u64", instruction.opcode.contains(".shared"), 0)
    }

    pub(super) fn mbarrier(&mut self, instruction: &Instruction) -> Option<String> {
        let call = |name: &str, arguments: &[String]| self.call(name, arguments);
        match (&operations(instruction)[..], &instruction.operands[..]) {
            (["init"], [at, count]) => {
                Some(format!("*{} = {};", self.state(instruction, at)?, call("expecting", &[self.read(count, "u32")?])))
            }
            (["inval"], [_]) => Some(String::new()),
            (&[way @ ("arrive" | "arrive_drop")], [target, at, count @ ..]) if count.len() < 2 => {
                let count = count.first().map_or(Some("1".into()), |count| self.read(count, "u32"))?;
                let drops = (way == "arrive_drop").to_string();
                self.write(target, &call("arrive", &[self.state(instruction, at)?, count, drops]))
            }
            (["test_wait" | "try_wait", form @ ..], [target, at, phase, ..]) => {
                let parity = match form {
                    [] => call("parity_of", &[self.read(phase, "u64")?]),
                    ["parity"] => self.read(phase, "u32")?,
                    _ => return None,
                };
                self.write(target, &call("has_passed", &[self.state(instruction, at)?, parity]))
            }
            (["pending_count"], [target, state]) => self.write(target, &call("pending", &[self.read(state, "u64")?])),
            _ => None,
        }
    }

    /// The copies are done. Without `noinc` this arrival is one more than expected, so it changes nothing.
    pub(super) fn arrive_after_copies(&self, instruction: &Instruction) -> Option<String> {
        match (&operations(instruction)[..], &instruction.operands[..]) {
            (["async", "mbarrier", "arrive"], [_]) => Some(String::new()),
            (["async", "mbarrier", "arrive", "noinc"], [at]) => {
                Some(self.call("arrive", &[self.state(instruction, at)?, "1".into()]) + ";")
            }
            _ => None,
        }
    }
}
