//! These tests run the lexer and the views on small texts. A `@` marks the token in question.

use super::conditionals::{Conditionals, Macro, evaluate};
use super::declarations::Declared;
use super::scopes::Scope;
use super::{Operand, Source, Token, TokenKind, TokenRange, Variable};
use crate::base::Vendor;

fn source_of(text: &[u8]) -> Source<'_> {
    Source::new(text, Box::leak(Box::new(super::Lexed::new(text))))
}

fn at_mark<T>(marked: &str, ask: impl FnOnce(Token) -> T) -> T {
    let (offset, text) = (marked.find('@').unwrap(), marked.replacen('@', "", 1));
    let source = source_of(text.as_bytes());
    ask(source.token(source.token_from(offset)))
}

fn text(run: TokenRange) -> String {
    String::from_utf8_lossy(run.text()).into()
}

fn texts<'a>(runs: impl IntoIterator<Item = impl std::ops::Deref<Target = TokenRange<'a>>>) -> String {
    Vec::from_iter(runs.into_iter().map(|run| text(*run))).join("|")
}

fn spellings(text: &str) -> String {
    let source = source_of(text.as_bytes());
    Vec::from_iter(source.all().tokens().map(Token::shown)).join("|")
}

#[test]
fn comments_strings_and_numbers_hide_what_they_hold() {
    assert_eq!(spellings("a /* b */ c // d \\\n e\nf"), "a|c|f");
    assert_eq!(spellings(r#"f("a\"b", 'c', R"x(d)")x")"#), r#"f|(|"a\"b"|,|'c'|,|R"x(d)")x"|)"#);
    assert_eq!(spellings("1'000.5e+3f+0x1p-2"), "1'000.5e+3f|+|0x1p-2");
    assert_eq!(spellings("\u{FEFF}a::b->c"), "a|::|b|->|c");
}

#[test]
fn a_quote_that_is_never_closed_ends_with_its_line() {
    assert_eq!(spellings("#error don't\nint"), "#|error|don|'t||int");
}

#[test]
fn each_branch_of_a_conditional_pairs_its_own_brackets() {
    let code = "#if A\nvoid f() {\n#else\nvoid g() @{\n#endif\nx; }";
    assert_eq!(at_mark(code, |brace| brace.contents().unwrap().last().shown().into_owned()), ";");
    assert!(at_mark("f(a,\n#define B @(\nb)", |open| open.contents().is_none()));
}

#[test]
fn includes_and_tests_for_headers_are_told_apart() {
    let source = source_of(b"#include <a/b.h>\n#if __has_include(\"c.h\")\n#endif\nx = a < b > c;");
    let found =
        Vec::from_iter(source.includes().map(|include| (include.path(), include.is_quoted(), include.is_test())));
    assert_eq!(found, [(&b"a/b.h"[..], false, false), (b"c.h", true, true)]);
}

#[test]
fn arguments_split_as_the_compiler_and_the_preprocessor_do() {
    let arguments = |code| at_mark(code, |name| name.arguments().map(texts));
    assert_eq!(arguments("@f<int>(a<1, 2>(b), g(c, d), {e, f})").unwrap(), "a<1, 2>(b)|g(c, d)|{e, f}");
    assert_eq!(arguments("@f(a < b, c > d)").unwrap(), "a < b|c > d");
    assert_eq!(arguments("@f()").unwrap(), "");
    assert_eq!(arguments("#define F(...) @f(a, __VA_ARGS__)"), None);
    assert_eq!(arguments("@f(a\n#if B\n, b\n#endif\n)"), None);
    assert_eq!(at_mark("@M(a<1, 2>)", |name| texts(name.call().unwrap().macro_arguments())), "a<1|2>");
}

#[test]
fn a_call_knows_whether_its_result_is_read() {
    let discards = |code| at_mark(code, |name| name.call().unwrap().discards_result());
    assert_eq!(["{ ns::@f(); }", "{ if (a) @f(); }", "{ (void)@f(); }"].map(discards), [true; 3]);
    assert_eq!(["{ a = @f(); }", "{ g(@f()); }", "{ return @f(); }"].map(discards), [false; 3]);
}

#[test]
fn a_postfix_expression_stops_at_operators_and_conditions() {
    let postfix = |code| at_mark(code, |last| text(*last.postfix().unwrap()));
    assert_eq!(postfix("x = ns::table[i].get<int>()->@value;"), "ns::table[i].get<int>()->value");
    assert_eq!(postfix("if (a) (*kernel@)"), "(*kernel)");
    assert_eq!(postfix("#define M(x) @x"), "x");
}

#[test]
fn an_expression_knows_what_takes_its_value() {
    let operation = |code: &str| {
        at_mark(&format!("void f() {{ {code} }}"), |last| {
            let (operator, other) = last.expression()?.operation()?;
            Some(format!("{operator}{}", other.map_or(String::new(), |it| text(it.tokens()))))
        })
    };
    assert_eq!(operation("g((a.@b) + n * h(1, 2), c);").unwrap(), "+n * h(1, 2)");
    assert_eq!(operation("if (x) p[i@] -= 4;").unwrap(), "-=4");
    assert_eq!(operation("int all[] = {1, -@a}, other{2};").unwrap(), "-");
    assert_eq!(["(char *)@a + 1;", "MACRO(x) @a + 1;"].map(operation), [None, None]);
    let destination = |code| at_mark(code, |value| value.expression()?.destination().map(text));
    let given = [
        "int a = @1;",
        "struct s { int b, a{@1}; };",
        "s::s() : b(0), a(@1) {}",
        "void f(int a = @1);",
        "void f() { a = (@1); }",
    ];
    given.into_iter().for_each(|code| assert_eq!(destination(code).as_deref(), Some("a"), "{code}"));
    assert_eq!(["int a[] = {@1, 2};", "void f() { a += @1; }", "int a = g(@1);"].map(destination), [None, None, None]);
}

#[test]
fn operands_leave_out_owners_and_subscripts() {
    let source = source_of(b"s.a[i] + 2 * (b) < f(c)");
    let shown = |operand| match operand {
        Operand::Literal(token) | Operand::Name(token) => token.shown().into(),
        Operand::Group(inside) => format!("({})", text(*inside)),
        Operand::Opaque => "?".into(),
    };
    assert_eq!(Vec::from_iter(super::Expr(source.all()).operands().map(shown)), ["a", "2", "(b)", "?", "f"]);
}

#[test]
fn a_launch_is_found_however_it_is_spaced() {
    let parts = |code| {
        at_mark(code, |open| {
            open.launch().map(|launch| {
                [*launch.kernel().unwrap(), launch.configuration(), launch.arguments().unwrap()].map(text)
            })
        })
    };
    assert_eq!(parts("k<T> @<< <1, size<T>>>>(x);").unwrap(), ["k<T>", "1, size<T>", "x"]);
    assert_eq!(parts("k@<<<1, 2; m>>>();"), None);
    assert_eq!(source_of(b"operator<< <T>(a); k<<<1, 1>>>();").launch_openers().count(), 1);
}

#[test]
fn an_asm_statement_has_its_text_and_operands() {
    at_mark(r#"@asm volatile("add.u32 %0,\n" "%1;" : "=r"(a[0]) : "r"(b) : "memory");"#, |keyword| {
        let statement = keyword.asm().unwrap();
        let operands =
            Vec::from_iter(statement.operands.iter().map(|operand| (text(*operand.value), operand.is_written)));
        assert_eq!((&*statement.text, statement.has_own_text()), ("add.u32 %0,\n%1;", true));
        assert_eq!(operands, [("a[0]".into(), true), ("b".into(), false)]);
        assert_eq!(Vendor::BOTH.map(|vendor| statement.instruction_for(vendor)), [Some("add.u32"), None]);
    });
    assert!(!at_mark(r#"@asm("ld." TYPE " %0;");"#, |keyword| keyword.asm().unwrap().has_own_text()));
    assert!(at_mark(r#"@asm("vadd.i32 q0; pause");"#, |keyword| keyword
        .asm()
        .unwrap()
        .instruction_for(Vendor::Cuda)
        .is_none()));
}

#[test]
fn declarations_are_told_from_uses() {
    let declared = |code| {
        at_mark(code, |name| {
            let found = name.source.declaration_at(name.at)?;
            Some((found.what, String::from_utf8(found.type_text).unwrap(), found.local_scope.is_some()))
        })
    };
    assert_eq!(declared("void f() { const unsigned int *@p; }"), Some((Declared::Other, "unsigned int".into(), true)));
    assert_eq!(declared("std::vector<T> @all;"), Some((Declared::Other, "std::vector<T>".into(), false)));
    assert_eq!(
        declared("int @f(int a, int b = 0);"),
        Some((Declared::Function { arities: 1..=2 }, "int".into(), false))
    );
    assert_eq!(declared("typedef struct s *@handle;").unwrap().0, Declared::Typedef);
    assert_eq!(declared("#define @M 1").unwrap().0, Declared::Macro);
    assert_eq!(
        ["void f() { a = b * @c; }", "void f() { MACRO @g(x); }", "void f() { return @x; }"].map(declared),
        [None, None, None]
    );
}

#[test]
fn a_declaration_has_its_variables() {
    let variables = |code| {
        let shown = |it: &Variable| {
            let lengths =
                it.lengths.iter().map(|length| format!("[{}]", length.map_or(String::new(), |it| text(it.tokens()))));
            format!("{}{}{}", if it.is_pointer { "*" } else { "" }, it.name.shown(), String::from_iter(lengths))
        };
        at_mark(code, |specifier| Vec::from_iter(specifier.variables().iter().map(shown)).join(" "))
    };
    assert_eq!(variables("@float2 a = f(b), *c, d[2] = {{1, 2}}, e;"), "a *c d[2] e");
    assert_eq!(variables("void f(@float2 a, int b) {}"), "a");
    assert_eq!(variables("void f() { extern @__shared__ __align__(8) float a[2][N + 1], b[]; }"), "a[2][N + 1] b[]");
    assert_eq!(variables("#define M(T) @__shared__ T a##1[4]"), "a[4]");
    assert_eq!(variables("using a = @float2;"), "a");
    assert_eq!(["int a = sizeof(@float2);", "UNKNOWN(x) OTHER @float2 a b;"].map(variables), ["", ""]);
}

#[test]
fn braces_open_their_kinds_of_scope() {
    let codes =
        ["extern \"C\" { @x", "struct __align__(16) s { @x", "enum class e { @x", "struct s f() { @x", "#define M @x"];
    assert_eq!(
        codes.map(|code| at_mark(code, |token| token.scope())),
        [Scope::Namespace, Scope::Class, Scope::Enum, Scope::Code, Scope::Code]
    );
    let code = "template <class T> __device__ void f() { if (a) { @x; } }";
    assert!(at_mark(code, |token| token.function().is_some_and(|found| found
        .brace
        .next()
        .has_template_parameter(b"T")
        && !found.brace.next().has_template_parameter(b"x"))));
}

#[test]
fn conditions_come_to_what_is_known_of_them() {
    let source = source_of(b"#if A && UNKNOWN\n#elif defined(B) || UNKNOWN\n#else\n#endif\n");
    let conditionals = Conditionals::new(&source);
    let value_of = |name: &[u8]| match name {
        b"A" => Macro::Undefined,
        b"B" => Macro::Is(0),
        _ => Macro::Unknown,
    };
    assert_eq!(
        conditionals.outcomes(&source, &conditionals.chains[0], &value_of),
        [Some(false), Some(true), Some(false)]
    );
    let value = |text: &str| {
        let source = source_of(text.as_bytes());
        evaluate(&source, &source.all().range(), &value_of)
    };
    assert_eq!(
        ["1 + 2 * 3 << 1", "0x10u - 010", "sizeof(float4)", "1 / B", "UNKNOWN"].map(value),
        [Some(14), Some(8), Some(16), None, None]
    );
}

#[test]
fn only_a_guard_around_the_whole_file_is_its_include_guard() {
    let has_guard = |text: &str| Conditionals::new(&source_of(text.as_bytes())).guard.is_some();
    let guarded = "#ifndef A_H\n#define A_H\nint a;\n#endif\n";
    assert_eq!(
        [guarded, &format!("int b;\n{guarded}"), &format!("{guarded}int b;")].map(has_guard),
        [true, false, false]
    );
}

#[test]
fn the_neighbours_of_the_ends_are_nothing() {
    assert_eq!(at_mark("@a", |only| [only.previous().kind(), only.next().kind()]), [TokenKind::Nothing; 2]);
}
