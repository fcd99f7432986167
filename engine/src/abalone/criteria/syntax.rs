//! The grammar. Expressions are JavaScript's, with its precedence; words are read in any letter case.

use super::{Fault, Sides, VERSION};
use std::cell::Cell;
use std::ops::Range;

/// These two bound the depth of every recursion over a criterion's syntax.
const MAX_NESTING: usize = 32;
const MAX_OPERANDS: usize = 1000;

const KEYWORDS: [&str; 4] = ["const", "let", "return", "criterion"];

/// A piece of the text, and where it starts.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub at: usize,
    pub text: &'a str,
}

pub struct Declaration<'a> {
    pub span: Range<usize>,
    pub name: Token<'a>,
    pub sentence: Token<'a>,
    pub options: Vec<(usize, Setting<'a>)>,
    pub constants: Vec<(Token<'a>, Syntax<'a>)>,
    pub count: Syntax<'a>,
}

pub enum Setting<'a> {
    Term(Sides),
    Weight(&'a str),
}

pub struct Syntax<'a> {
    /// Where a mistake in it is shown: at its operator, or else at its start.
    pub at: usize,
    pub form: Form<'a>,
}

pub enum Form<'a> {
    Digits(&'a str),
    Text(Token<'a>),
    Name(&'a str),
    Call(&'a str, Vec<Syntax<'a>>),
    /// `d => body`
    Arrow(&'a str, Box<Syntax<'a>>),
    Table(Vec<Syntax<'a>>),
    /// `{ n: ~own }`
    Legend(Vec<(Token<'a>, Syntax<'a>)>),
    Index(Box<[Syntax<'a>; 2]>),
    Unary(&'a str, Box<Syntax<'a>>),
    Binary(&'a str, Box<[Syntax<'a>; 2]>),
    /// `condition ? one : other`
    Choice(Box<[Syntax<'a>; 3]>),
}

fn binary<'a>(left: Syntax<'a>, operator: Token<'a>, right: Syntax<'a>) -> Syntax<'a> {
    Syntax { at: operator.at, form: Form::Binary(operator.text, Box::new([left, right])) }
}

/// What a criterion has used of its limits.
#[derive(Default)]
struct Usage {
    nesting: Cell<usize>,
    operands: Cell<usize>,
    /// The place at which one was passed.
    passed_at: Cell<Option<usize>>,
}

impl Usage {
    fn take(&self, used: &Cell<usize>, limit: usize, at: usize) -> Result<(), &'static str> {
        used.set(used.get() + 1);
        if used.get() > limit && self.passed_at.get().is_none() {
            self.passed_at.set(Some(at));
        }
        if self.passed_at.get().is_some() { Err("less") } else { Ok(()) }
    }
}

peg::parser! {
    grammar language(usage: &Usage) for str {
        rule _ = quiet!{ ([symbol if symbol.is_whitespace()] / "//" [^'\n']* / "/*" (!"*/" [_])* "*/")* }

        rule token(inner: rule<&'input str>) -> Token<'input> = at:position!() text:inner() _ { Token { at, text } }

        rule identifier() = [first if first.is_alphabetic()] [next if next.is_alphanumeric() || next == '_']*

        rule word(wanted: &'static str) =
            quiet!{ found:$identifier() _ {? found.eq_ignore_ascii_case(wanted).then_some(()).ok_or("") } }
            / expected!(wanted)

        rule name() -> Token<'input> =
            quiet!{ found:token(<$identifier()>) {?
                let is_keyword = KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(found.text));
                if is_keyword { Err("") } else { Ok(found) }
            } }
            / expected!("a name")

        rule minus() = quiet!{ ['-' | '−' | '–'] }

        rule digits() = quiet!{ ['0'..='9']+ ("." ['0'..='9']+)? } / expected!("a number")

        rule content(closers: &str) -> Token<'input> =
            at:position!() text:$(quiet!{ ("\\" [^'\n'] / [symbol if !closers.contains(symbol)])* }) { Token { at, text } }

        rule double_quote() = quiet!{ ['"' | '“' | '”'] } / expected!("a double quote")

        rule text() -> Token<'input> =
            "\"" found:content("\"\n") double_quote() _ { found }
            / quiet!{ ['“' | '”'] } found:content("\"”\n") double_quote() _ { found }
            / quiet!{ "'" } found:content("'\n") "'" _ { found }
            / quiet!{ "`" } found:content("`") "`" _ { found }

        rule end() = quiet!{ (";" _)* }

        rule version() -> Token<'input> =
            _ (quiet!{ word("version") } / expected!("the line \"version 1\"")) found:token(<$digits()>) end() { found }

        pub rule version_alone() -> Token<'input> = found:version() [_]* { found }

        pub rule file() -> Vec<Declaration<'input>> = version() all:declaration()+ { all }

        rule declaration() -> Declaration<'input> =
            start:position!() word("criterion") name:name() sentence:sentence() "{" _
            options:option()* constants:constant()* word("return") count:expression() end() "}" stop:position!() _ end() {
                usage.operands.set(0);
                Declaration { span: start..stop, name, sentence, options, constants, count }
            }

        rule sentence() -> Token<'input> =
            quiet!{ &['"' | '“' | '”' | '\''] } found:text() { found } / expected!("a sentence in double quotes")

        rule option() -> (usize, Setting<'input>) = at:position!() found:setting() quiet!{ ("," _)? } end() { (at, found) }

        rule setting() -> Setting<'input> =
            word("term") ":" _ found:sides() { Setting::Term(found) }
            / word("weight") ":" _ found:token(<$(minus()? digits() quiet!{ ("," digits())? })>) { Setting::Weight(found.text) }

        rule sides() -> Sides =
            quiet!{
                word("own") minus() _ word("enemy") { Sides::Difference }
                / word("enemy") minus() _ word("own") { Sides::NegatedDifference }
                / word("own") { Sides::Own }
                / minus() _ word("own") { Sides::NegatedOwn }
            }
            / expected!("one of own - enemy, enemy - own, own and -own")

        rule constant() -> (Token<'input>, Syntax<'input>) =
            (word("const") / quiet!{ word("let") }) name:name() "=" _ value:expression() end() { (name, value) }

        rule enter() = at:position!() {? usage.take(&usage.nesting, MAX_NESTING, at) }

        rule nested(inner: rule<Syntax<'input>>) -> Syntax<'input> = enter() found:inner()? {?
            usage.nesting.set(usage.nesting.get() - 1);
            found.ok_or("a value")
        }

        rule expression() -> Syntax<'input> = nested(<choice()>)

        rule choice() -> Syntax<'input> =
            condition:operation() branches:(operator(&["?"]) one:expression() ":" _ other:expression() { (one, other) })? {
                match branches {
                    Some((one, other)) => Syntax { at: condition.at, form: Form::Choice(Box::new([condition, one, other])) },
                    None => condition,
                }
            }

        rule any_operator() = "===" / "!==" / "==" / "!=" / "<=" / ">=" / "&&" / "||"
            / ['?' | '|' | '^' | '&' | '<' | '>' | '+' | '*' | '/' | '!' | '~'] / minus()

        rule operator(wanted: &[&str]) -> Token<'input> =
            quiet!{ found:token(<$any_operator()>) {?
                let text = match found.text {
                    "===" => "==",
                    "!==" => "!=",
                    "−" | "–" => "-",
                    plain => plain,
                };
                if wanted.contains(&text) { Ok(Token { text, ..found }) } else { Err("") }
            } }
            / expected!("an operator")

        rule operation() -> Syntax<'input> = precedence! {
            left:(@) sign:operator(&["||"]) right:@ { binary(left, sign, right) }
            --
            left:(@) sign:operator(&["&&"]) right:@ { binary(left, sign, right) }
            --
            left:(@) sign:operator(&["|"]) right:@ { binary(left, sign, right) }
            --
            left:(@) sign:operator(&["^"]) right:@ { binary(left, sign, right) }
            --
            left:(@) sign:operator(&["&"]) right:@ { binary(left, sign, right) }
            --
            left:(@) sign:operator(&["==", "!="]) right:@ { binary(left, sign, right) }
            --
            left:(@) sign:operator(&["<", "<=", ">", ">="]) right:@ { binary(left, sign, right) }
            --
            left:(@) sign:operator(&["+", "-"]) right:@ { binary(left, sign, right) }
            --
            left:(@) sign:operator(&["*", "/"]) right:@ { binary(left, sign, right) }
            --
            found:unary() { found }
        }

        rule unary() -> Syntax<'input> =
            sign:quiet!{ operator(&["-", "!", "~"]) } inner:nested(<unary()>) {
                Syntax { at: sign.at, form: Form::Unary(sign.text, Box::new(inner)) }
            }
            / table:operand() index:(quiet!{ "[" } _ index:expression() "]" _ { index })? {
                match index {
                    Some(index) => Syntax { at: table.at, form: Form::Index(Box::new([table, index])) },
                    None => table,
                }
            }

        rule count_operand() = at:position!() {? usage.take(&usage.operands, MAX_OPERANDS, at) }

        rule operand() -> Syntax<'input> =
            count_operand() found:(
                at:position!() form:form() { Syntax { at, form } }
                / quiet!{ "(" } _ inner:expression() ")" _ { inner }
                / expected!("a value")
            ) { found }

        rule list<T>(item: rule<T>) -> Vec<T> = items:(item() ** ("," _)) quiet!{ ("," _)? } { items }

        rule parameter() -> Token<'input> = quiet!{ found:(name() / "(" _ found:name() ")" _ { found }) "=>" _ { found } }

        rule form() -> Form<'input> =
            found:quiet!{ token(<$digits()>) } { Form::Digits(found.text) }
            / quiet!{ &['"' | '“' | '”' | '\'' | '`'] } found:text() { Form::Text(found) }
            / direction:parameter() body:expression() { Form::Arrow(direction.text, Box::new(body)) }
            / called:quiet!{ "Math."? found:name() { found } }
                arguments:(quiet!{ "(" } _ all:list(<expression()>) ")" _ { all })? {
                arguments.map_or(Form::Name(called.text), |all| Form::Call(called.text, all))
            }
            / quiet!{ "[" } _ entries:list(<expression()>) "]" _ { Form::Table(entries) }
            / quiet!{ "{" } _ entries:list(<key:name() ":" _ value:expression() { (key, value) }>) "}" _ { Form::Legend(entries) }
    }
}

pub fn parse(text: &str) -> Result<Vec<Declaration<'_>>, Fault> {
    let usage = Usage::default();
    let explain = |error: peg::error::ParseError<peg::str::LineCol>| match usage.passed_at.get() {
        Some(at) => Fault::new(
            at,
            format!(
                "this passes the limit of {MAX_NESTING} levels of nesting and {MAX_OPERANDS} values in a criterion"
            ),
        ),
        None => unexpected(text, error.location.offset, error.expected.tokens()),
    };
    // The version goes first, as a later one may have any grammar.
    let version = language::version_alone(text, &usage).map_err(explain)?;
    if version.text != VERSION.to_string() {
        let cause = format!("this pentalab reads version {VERSION} of the language, not {}", version.text);
        return Err(Fault::new(version.at, cause));
    }
    language::file(text, &usage).map_err(explain)
}

fn unexpected<'a>(text: &str, at: usize, expected: impl Iterator<Item = &'a str>) -> Fault {
    let expected: Vec<&str> =
        expected.map(|token| if token == "EOF" { "the end of the file" } else { token }).collect();
    let rest = &text[at..];
    let word: String = rest.chars().take_while(|symbol| symbol.is_alphanumeric()).collect();
    let found = match rest.chars().next() {
        None => "the end of the file".into(),
        Some('\n') => "the end of the line".into(),
        Some(symbol) if word.is_empty() => format!("\"{symbol}\""),
        Some(_) => format!("\"{}\"", crate::text::excerpt(&word)),
    };
    let is_near = |token: &&&str| strsim::damerau_levenshtein(token, &word.to_lowercase()) <= token.len() / 3;
    let hint = expected.iter().find(is_near).map_or(String::new(), |token| format!("; did you mean \"{token}\"?"));
    Fault::new(at, format!("expected {}, found {found}{hint}", expected.join(" or ")))
}
