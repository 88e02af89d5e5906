//! hipcc takes a launch with its brackets closed up, or as HIP's macro.

use super::{Draft, LaunchStyle};
use crate::syntax::{Launch, Token, TokenRange};

impl Draft<'_> {
    pub(super) fn launch(&mut self, launch: Launch) {
        if self.layout.launch != LaunchStyle::Ggl || self.write_macro(launch).is_none() {
            self.close_up(launch.open, "<<<");
            self.close_up(launch.close, ">>>");
        }
    }

    /// `text` replaces three brackets. Comments and line breaks between them stay.
    fn close_up(&mut self, brackets: TokenRange, text: &str) {
        if brackets.text().iter().all(|byte| b"<> \t".contains(byte)) {
            return self.replace(brackets.span(), text);
        }
        brackets.tokens().zip([text, "", ""]).for_each(|(bracket, text)| self.replace(bracket.span(), text));
    }

    /// The result is None if the macro can't express the launch, which then keeps its brackets.
    fn write_macro(&mut self, launch: Launch) -> Option<()> {
        let (kernel, configuration, arguments) =
            (launch.kernel()?, launch.configuration().split(), launch.arguments()?);
        let (start, open, close) = (kernel.first(), launch.close.following(), arguments.following());
        // The macro is a statement.
        let in_expression = start.bracket().is_some_and(|open| !open.is_any(b"{")) || close.next().is_any(b",:");
        let hides_parts = launch.configuration().tokens().any(Token::is_variadic)
            || start.until(close).tokens().any(|token| token.in_directive() != start.in_directive());
        if !(2..=4).contains(&configuration.len()) || in_expression || hides_parts {
            return None;
        }
        let text = self.model.source.text;
        let comma =
            |token: Token| if text.get(token.span().end).is_some_and(u8::is_ascii_whitespace) { "," } else { ", " };
        let (lead, end) = if kernel.has_bare_comma() { ("HIP_KERNEL_NAME(", ")") } else { ("", "") };
        self.wrap(start.through(close), format!("hipLaunchKernelGGL({lead}"), "");
        self.close_up(launch.open, &format!("{end}{}", comma(launch.open.last())));
        configuration.iter().filter(|part| part.has_bare_comma()).for_each(|part| self.wrap(**part, "(", ")"));
        self.close_up(launch.close, &", 0".repeat(4 - configuration.len()));
        let separator = match arguments.len() {
            0 => "",
            1 if arguments.first().is_variadic() => ", ##",
            _ => comma(open),
        };
        self.replace(open.span(), separator);
        Some(())
    }
}
