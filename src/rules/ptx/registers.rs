//! This module tracks the registers in scope. PTX's blocks and registers may outlive a statement, and C++'s can't.

use crate::syntax::ptx::width;

/// The statements of one function share these registers.
#[derive(Clone)]
pub struct Registers {
    /// Each open block, outermost first, lists its registers, each with its variable and that variable's type.
    blocks: Vec<Vec<(String, String, &'static str)>>,
    /// Several statements share these variables, so the function declares them. Each is listed with its type.
    pub shared: Vec<(String, &'static str)>,
}

impl Default for Registers {
    fn default() -> Registers {
        Registers { blocks: vec![Vec::new()], shared: Vec::new() }
    }
}

impl Registers {
    pub fn open(&mut self) {
        self.blocks.push(Vec::new());
    }

    /// The result is None if no block is open.
    pub fn close(&mut self) -> Option<()> {
        (self.blocks.len() > 1).then(|| self.blocks.pop())?.map(drop)
    }

    fn find(&self, name: &str) -> Option<&(String, String, &'static str)> {
        self.blocks.iter().flatten().rev().find(|(known, ..)| known == name)
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.find(name).map(|(_, variable, _)| variable.as_str())
    }

    pub fn is_predicate(&self, name: &str) -> bool {
        self.find(name).is_some_and(|&(.., holder)| holder == "bool")
    }

    /// The resulting C++ declares the registers that only this statement uses.
    pub fn declare(
        &mut self,
        r#type: &str,
        names: Vec<String>,
        first_value: &str,
        is_shared: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let holder = match width(r#type)? {
            1 => "bool",
            8 => "unsigned char",
            16 => "unsigned short",
            32 => "unsigned",
            _ => "unsigned long long",
        };
        let mut own = Vec::new();
        for name in names {
            let mut variable = format!("ptx_{name}");
            if is_shared(&name) {
                variable = format!("ptx{}_{name}", self.shared.len() + 1);
                self.shared.push((variable.clone(), holder));
            } else {
                own.push(format!("{variable}{first_value}"));
            }
            self.blocks.last_mut()?.push((name, variable, holder));
        }
        Some(if own.is_empty() { String::new() } else { format!("{holder} {};", own.join(", ")) })
    }
}
