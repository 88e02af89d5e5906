//! These methods tell where a file's code runs, and which of the compiler's two passes reads it.

use super::gates::ARCH;
use super::name::{NEAREST_DECLARATIONS, Name};
use super::space::{ExecutionSpace, Prototype};
use super::{Model, SourceFile};
use crate::syntax::{Head, LOOKAROUND, Macro, Scope, Token};
use crate::table::names::{ARCH_MACROS, CONSTRUCTED_TYPES, DEVICE_CODE_MARKS};

impl Model<'_> {
    /// This gives the execution space of the code at a token. A macro's code runs wherever the macro is used.
    pub fn space(&self, token: Token) -> ExecutionSpace {
        let Some(body) = self.file.body_at(token) else { return ExecutionSpace::default() };
        let (calls, file) = (self.context.calls, self.context.file);
        let space = calls.space(file, body.code.start);
        // A lambda has its own attributes, and so has a function that a macro defines.
        let braces = std::iter::successors(token.bracket(), |open| open.bracket()).take(LOOKAROUND);
        let mut heads = braces.filter(|open| open.is_any(b"{") && open.at > body.code.start).map(|brace| {
            let head = brace.lambda_head().unwrap_or(brace.statement_so_far());
            let macros = head.outer().filter_map(|ident| self.context.closure.macro_space(ident.spelling()));
            macros.fold(ExecutionSpace::written_in(head), ExecutionSpace::with)
        });
        if space.is_device_only() { space } else { heads.find(|own| own.device).unwrap_or(space) }
    }
}

impl SourceFile<'_> {
    pub fn has_device_code(&self) -> bool {
        !self.launches.is_empty() || self.live_uses().any(|used| DEVICE_CODE_MARKS.has(used.name()))
    }

    /// This lists the prototypes that every build has, each with its function's name.
    pub fn prototypes(&self) -> Vec<(Name, Prototype)> {
        let marks = self.live_uses().map(|used| used.token).filter(|ident| ident.reads("__device__"));
        let prototype = |head: Head| {
            let is_first =
                (head.is_template() || !head.has_body()) && !head.is_instance() && self.is_unconditional(head.name);
            Some((
                head.name.spelling().into(),
                Prototype::new(head, ExecutionSpace::of(head, |_| None).filter(|_| is_first)?),
            ))
        };
        marks.filter_map(|ident| prototype(ident.specified_function()?)).collect()
    }

    /// This tells whether only the device pass reaches a token, or only the host pass. The result is None if both may.
    pub fn only_pass(&self, token: Token) -> Option<ExecutionSpace> {
        let branches = &self.conditionals.branches;
        let around = std::iter::successors(self.conditionals.branch_at(token.at), |&branch| branches[branch].parent);
        around.take(LOOKAROUND).find_map(|branch| {
            let gate = Some(self.gate(branches[branch].chain))
                .filter(|gate| gate.tested().any(|ident| ARCH_MACROS.has(ident.spelling())))?;
            let index = gate.chain().branches.iter().position(|&other| other == branch)?;
            let may_take = |value: Macro| {
                gate.outcomes(&|name| if ARCH_MACROS.has(name) { value } else { Macro::Unknown })[index] != Some(false)
            };
            let (host, device) = (may_take(Macro::Undefined), may_take(Macro::Is(self.level)));
            (host != device).then_some(ExecutionSpace { host, device, is_kernel: false })
        })
    }

    pub fn classes_of_one_pass(&self) -> Vec<(Name, ExecutionSpace)> {
        if !self.live_uses().any(|used| used.token.reads(ARCH) && used.token.in_directive()) {
            return Vec::new();
        }
        let names = self
            .source
            .classes()
            .map(|class| class.name)
            .filter(|name| name.scope() == Scope::Namespace && self.is_active(name.at));
        names.filter_map(|name| Some((name.spelling().into(), self.only_pass(name)?))).collect()
    }

    /// This lists the classes whose objects can't be made without running code.
    pub fn constructed_classes(&self) -> Vec<Name> {
        let mut found: Vec<Name> = Vec::new();
        for class in self.source.classes() {
            let is_constructed = |name: &[u8]| {
                CONSTRUCTED_TYPES.has(name) || found.iter().rev().take(NEAREST_DECLARATIONS).any(|it| **it == *name)
            };
            if class.initializes() || class.parts().any(|ident| is_constructed(ident.spelling())) {
                found.push(class.name.spelling().into());
            }
        }
        found
    }
}
