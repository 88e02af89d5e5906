//! An effect is something that a piece of code does and that other threads can notice.

use crate::syntax::{Token, TokenKind, TokenRange};
use crate::table::names::*;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Effects(u16);

impl std::ops::BitOr for Effects {
    type Output = Effects;

    fn bitor(self, other: Effects) -> Effects {
        Effects(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for Effects {
    fn bitor_assign(&mut self, other: Effects) {
        self.0 |= other.0;
    }
}

impl Effects {
    pub const NONE: Effects = Effects(0);
    /// It waits for threads of its block, beyond its own warp.
    pub const BARRIER: Effects = Effects(1);
    /// The lanes of a warp run it together.
    pub const COLLECTIVE: Effects = Effects(1 << 1);
    /// It reads memory in a way that sees what other threads write.
    pub const POLLS: Effects = Effects(1 << 2);
    /// It writes memory in a way that other threads see.
    pub const SIGNALS: Effects = Effects(1 << 3);
    /// It polls and signals at once, as taking a lock does.
    pub const EXCHANGES: Effects = Effects(1 << 4);
    /// It writes through a pointer, a subscript or a member.
    pub const STORES: Effects = Effects(1 << 5);
    /// It has a fence or a sleep.
    pub const PAUSES: Effects = Effects(1 << 6);
    /// It reads `threadIdx` or `blockDim`.
    pub const INDICES: Effects = Effects(1 << 7);
    /// A library reads `threadIdx` or `blockDim` for it.
    pub const BLOCK_ALGORITHM: Effects = Effects(1 << 8);

    // The analysis of waits finds the rest for a function, and its callers don't simply inherit them.
    /// It returns with a lock that it has waited for.
    pub const TAKES_LOCK: Effects = Effects(1 << 9);
    /// It returns after a wait that its caller may be the one to end.
    pub const WAITS: Effects = Effects(1 << 10);
    /// Its warps wait for each other, unless only one of them calls it.
    pub const WARPS_WAIT: Effects = Effects(1 << 11);

    /// Any one of the effects in `some` is enough.
    pub fn has(self, some: Effects) -> bool {
        self.0 & some.0 != 0
    }

    pub fn only_if(self, holds: bool) -> Effects {
        if holds { self } else { Effects::NONE }
    }

    /// A caller has these effects of its callee too.
    pub fn inherited(self) -> Effects {
        Effects(self.0 & (Effects::TAKES_LOCK.0 - 1))
    }

    /// This gives the effects of one token in a function, less those of the project's functions and variables.
    pub fn of(token: Token, function: TokenRange, has_atomic_classes: bool) -> Effects {
        let name = token.spelling();
        let of_lists = |lists: &[(&Names, Effects)]| {
            lists.iter().filter(|(names, _)| names.has(name)).fold(Effects::NONE, |all, (_, own)| all | *own)
        };
        match token.kind() {
            TokenKind::String if token.enclosing_call().is_some_and(is_assembly) => of_lists(&[
                (&PTX_BARRIERS, Effects::BARRIER),
                (&PTX_COLLECTIVES, Effects::COLLECTIVE),
                (&PTX_LOADS, Effects::POLLS),
                (&PTX_STORES, Effects::SIGNALS),
                (&PTX_EXCHANGES, Effects::POLLS | Effects::EXCHANGES),
                (&PTX_INDICES, Effects::INDICES),
            ]),
            TokenKind::Identifier if matches!(name, b"threadIdx" | b"blockDim") => Effects::INDICES,
            TokenKind::Identifier if !token.next().is_any(b"(<") => Effects::NONE,
            TokenKind::Identifier if name == b"sync" => {
                if is_of_block(token, function) {
                    Effects::BARRIER
                } else {
                    Effects::COLLECTIVE
                }
            }
            TokenKind::Identifier => match Atomic::named(token, has_atomic_classes) {
                Some(atomic) => atomic.effects(token),
                None => of_lists(&[
                    (&BARRIERS, Effects::BARRIER),
                    (&COLLECTIVES, Effects::COLLECTIVE),
                    (&PAUSES, Effects::PAUSES),
                    (&BLOCK_ALGORITHMS, Effects::BLOCK_ALGORITHM.only_if(token.next().is_any(b"<"))),
                ]),
            },
            _ => Effects::NONE,
        }
    }
}

fn is_assembly(ident: Token) -> bool {
    [ident, ident.previous()].iter().any(|ident| crate::syntax::asm::KEYWORDS.has(ident.spelling()))
}

/// The result is true if `group.sync()` or `sync(group)` is for a whole block or grid.
fn is_of_block(sync: Token, function: TokenRange) -> bool {
    let group = if sync.is_member_access() { sync.previous().previous().postfix() } else { sync.first_argument() };
    let is_block = |ident: Token| BLOCK_GROUPS.has(ident.spelling());
    let is_declared_so = |name: Token| {
        let first = function.tokens().find(|ident| ident.spelling() == name.spelling());
        first.is_some_and(|first| {
            first.written_type().identifiers.split(|&byte| byte == b' ').any(|ident| BLOCK_GROUPS.has(ident))
                || first.initializer().is_some_and(|value| value.outer().any(is_block))
        })
    };
    group.is_some_and(|group| group.identifiers().any(is_block) || group.len() == 1 && is_declared_so(group.first()))
}

/// A function or a method accesses memory atomically in one of these ways.
#[derive(Clone, Copy, PartialEq)]
pub enum Atomic {
    Load,
    Store,
    /// Each call changes the value, so a loop around it makes progress.
    Count,
    Exchange,
}

impl Atomic {
    pub fn named(name: Token, has_atomic_classes: bool) -> Option<Atomic> {
        let lists = match name.is_member_access() {
            false => [&ATOMIC_LOADS, &ATOMIC_STORES, &ATOMIC_COUNTS, &ATOMIC_EXCHANGES],
            true if has_atomic_classes => [&LOADING_METHODS, &STORING_METHODS, &COUNTING_METHODS, &EXCHANGING_METHODS],
            true => return None,
        };
        let kinds = [Atomic::Load, Atomic::Store, Atomic::Count, Atomic::Exchange];
        let (_, kind) = lists.into_iter().zip(kinds).find(|(names, _)| names.has(name.spelling()))?;
        Some(if kind != Atomic::Store && changes_nothing(name) { Atomic::Load } else { kind })
    }

    fn effects(self, name: Token) -> Effects {
        let is_read = || name.call().is_some_and(|call| !call.discards_result());
        match self {
            Atomic::Load => Effects::POLLS,
            Atomic::Exchange if is_read() => Effects::POLLS | Effects::SIGNALS | Effects::EXCHANGES,
            _ => Effects::SIGNALS,
        }
    }
}

/// `atomicAdd(p, 0)`, `atomicOr(p, 0)` and `atomicCAS(p, a, a)` are how CUDA's code loads atomically.
fn changes_nothing(name: Token) -> bool {
    match name.arguments().as_deref() {
        Some([_, value]) => {
            let keeps_at_zero =
                ["atomicAdd", "atomicOr", "atomicMax"].iter().any(|it| name.spelling().starts_with(it.as_bytes()));
            keeps_at_zero && value.len() == 1 && value.first().integer() == Some(0)
        }
        Some([_, expected, value]) => name.spelling().starts_with(b"atomicCAS") && expected.text() == value.text(),
        _ => false,
    }
}
