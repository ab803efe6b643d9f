//! Reads an algorithm in either syntax: the one with braces, or the one with `begin` and `end`.

mod expressions;
mod statements;

use primed_syntax::Diagnostic;

use crate::ast::{Algorithm, Binding, Block, Liveness, Macro, Name, Place, Process, Routine, Uses};
use crate::expr::Expr;
use crate::lexer::{Lexeme, is_name};
use crate::options::{FAIRNESS_VERSION, Fairness, Options};
use crate::{Result, error};

pub const DEFAULT_VALUE: &str = "defaultInitValue";

/// What can follow the variables of an algorithm.
const SECTIONS: [&str; 7] = ["begin", "{", "procedure", "process", "fair", "define", "macro"];
/// A semicolon may be left out before these, and before [`SECTIONS`].
const CLOSERS: [&str; 6] = ["end", "else", "elsif", "or", "do", "}"];

struct Parser<'p> {
    /// The last is empty.
    lexemes: &'p [Lexeme<'p>],
    at: usize,
    options: &'p Options,
    has_braces: bool,
    is_in_macro: bool,
    depth: usize,
    liveness: Liveness,
    uses: Uses,
}

/// Whether the tokens after `--algorithm` or `--fair` begin as an algorithm does, and are not prose.
pub fn is_plausible(lexemes: &[Lexeme<'_>], is_fair: bool) -> bool {
    let after_name = lexemes.get(1 + usize::from(is_fair));
    after_name.is_some_and(|it| SECTIONS.contains(&it.text) || it.text.starts_with("variable"))
}

pub fn parse(lexemes: &[Lexeme<'_>], is_fair: bool, options: &Options) -> Result<Algorithm> {
    let (liveness, uses) = Default::default();
    Parser { lexemes, at: 0, options, has_braces: false, is_in_macro: false, depth: 0, liveness, uses }
        .algorithm(is_fair)
}

impl<'p> Parser<'p> {
    fn algorithm(mut self, is_fair: bool) -> Result<Algorithm> {
        if is_fair {
            self.expect("algorithm")?;
        }
        let mut algorithm = Algorithm { name: self.word("the algorithm's name")?, is_fair, ..Algorithm::default() };
        self.has_braces = self.eat("{");
        algorithm.globals = self.variables(true)?;
        if self.eat("define") {
            self.punctuation("{")?;
            algorithm.definitions = self.optional_expression()?;
            self.close("define")?;
            self.semicolon()?;
        }
        while self.eat("macro") {
            algorithm.macros.push(self.macro_definition()?);
        }
        while self.eat("procedure") {
            algorithm.procedures.push(self.procedure()?);
        }
        while self.is_at_process() {
            algorithm.processes.push(self.process()?);
        }
        if algorithm.processes.is_empty() {
            algorithm.main = Some(self.main(algorithm.procedures.last_mut())?);
        }
        self.close("algorithm")?;
        Ok(Algorithm { end: self.previous().span.end as usize, uses: self.uses, ..algorithm })
    }

    fn main(&mut self, last_procedure: Option<&mut Routine>) -> Result<Routine> {
        if self.options.version == FAIRNESS_VERSION && self.eat("fair") {
            self.eat("+");
            self.uses.fair_body = true;
        }
        self.open()?;
        let body = self.statements()?;
        self.punctuation("}")?;
        // The checksum counts the body's calls and marked labels as the last procedure's.
        if let Some(procedure) = last_procedure {
            procedure.liveness = self.liveness.clone();
        }
        Ok(Routine { body, ..Routine::default() })
    }

    fn macro_definition(&mut self) -> Result<Macro> {
        let name = self.name("the macro's name")?;
        let parameters = self.list(|parser| parser.name("a parameter"))?;
        self.is_in_macro = true;
        let body = self.body("macro")?;
        self.is_in_macro = false;
        Ok(Macro { name, parameters, body })
    }

    fn procedure(&mut self) -> Result<Routine> {
        let keyword = self.previous();
        let name = self.name("the procedure's name")?;
        let parameters = self.list(|parser| parser.declaration(false))?;
        Ok(Routine { parameters, ..self.routine("procedure", keyword, name)? })
    }

    fn is_at_process(&self) -> bool {
        let next = [0, 1, 2].map(|ahead| self.ahead(ahead).text);
        matches!(next, ["process", ..] | ["fair", "process", _] | ["fair", "+", "process"])
    }

    fn process(&mut self) -> Result<Process> {
        let fairness = match self.eat("fair") {
            true => Some(if self.eat("+") { Fairness::Strong } else { Fairness::Weak }),
            false => self.options.fairness().filter(|it| matches!(it, Fairness::Weak | Fairness::Strong)),
        };
        self.expect("process")?;
        let keyword = self.previous();
        self.punctuation("(")?;
        let Binding { name, is_choice: is_set, value: id } = self.binding("the process's name")?;
        self.punctuation(")")?;
        Ok(Process { routine: self.routine("process", keyword, name)?, is_set, id, fairness })
    }

    fn routine(&mut self, kind: &str, keyword: Place, mut name: Name) -> Result<Routine> {
        name.place = Place { span: name.place.span, ..keyword };
        self.liveness = Liveness::default();
        let locals = self.variables(kind == "process")?;
        let body = self.body(kind)?;
        Ok(Routine { name, parameters: Vec::new(), locals, body, liveness: self.liveness.clone() })
    }

    fn body(&mut self, kind: &str) -> Result<Block> {
        self.open()?;
        let body = self.statements()?;
        self.close(kind)?;
        self.eat(";");
        Ok(body)
    }

    fn variables(&mut self, may_choose: bool) -> Result<Vec<Binding>> {
        let mut variables = Vec::new();
        if self.eat("variables") || self.eat("variable") {
            while !SECTIONS.contains(&self.peek()) {
                variables.push(self.declaration(may_choose)?);
                self.separator()?;
            }
        }
        Ok(variables)
    }

    fn declaration(&mut self, may_choose: bool) -> Result<Binding> {
        match self.ahead(1).text {
            "\\in" | "∈" if !may_choose => Err(error(
                "pluscal-syntax",
                self.ahead(1).place.span,
                "a procedure's variable cannot start with `\\in`",
            )),
            "=" | "\\in" | "∈" => self.binding("a variable"),
            _ => {
                self.uses.default_value = true;
                Ok(Binding { name: self.name("a variable")?, is_choice: false, value: Expr::of([DEFAULT_VALUE]) })
            }
        }
    }

    fn binding(&mut self, what: &str) -> Result<Binding> {
        let name = self.name(what)?;
        let is_choice = self.eat("\\in") || self.eat("∈");
        if !is_choice && !self.eat("=") {
            return Err(self.expected("`=` or `\\in`"));
        }
        Ok(Binding { name, is_choice, value: self.expression()? })
    }

    /// `(item, item)`.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect("(")?;
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected("`,` or `)`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn ahead(&self, count: usize) -> &'p Lexeme<'p> {
        &self.lexemes[(self.at + count).min(self.lexemes.len() - 1)]
    }

    fn peek(&self) -> &'p str {
        self.ahead(0).text
    }

    fn previous(&self) -> Place {
        self.lexemes[self.at.saturating_sub(1)].place
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// A token that only the syntax with braces has.
    fn punctuation(&mut self, text: &str) -> Result<()> {
        if self.has_braces { self.expect(text) } else { Ok(()) }
    }

    fn open(&mut self) -> Result<()> {
        self.expect(if self.has_braces { "{" } else { "begin" })
    }

    fn close(&mut self, kind: &str) -> Result<()> {
        if self.has_braces {
            self.expect("}")
        } else if self.eat("end") && self.eat(kind) {
            Ok(())
        } else {
            Err(self.expected(&format!("`end {kind}`")))
        }
    }

    fn semicolon(&mut self) -> Result<()> {
        if self.eat(";") || CLOSERS.contains(&self.peek()) || SECTIONS.contains(&self.peek()) {
            return Ok(());
        }
        let error = self.expected("`;`").with_related(self.previous().span, "a `;` may be missing after this");
        Err(Box::new(if self.peek() == ":=" { error.with_help("`:=` assigns; to compare, write `=`") } else { error }))
    }

    fn separator(&mut self) -> Result<()> {
        if self.eat(",") { Ok(()) } else { self.semicolon() }
    }

    fn name(&mut self, what: &str) -> Result<Name> {
        if is_name(self.peek()) { self.word(what) } else { Err(self.expected(what)) }
    }

    /// Any token. A string stands for its contents.
    fn word(&mut self, what: &str) -> Result<Name> {
        let lexeme = self.ahead(0);
        if lexeme.text.is_empty() || lexeme.is_stray {
            return Err(self.expected(what));
        }
        self.at += 1;
        Ok(Name { text: lexeme.text.trim_matches('"').into(), place: lexeme.place })
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        let (span, message) = match self.peek() {
            "" => (self.previous().span, format!("the algorithm's comment ends where {what} should follow")),
            found => (self.ahead(0).place.span, format!("expected {what}, but found `{found}`")),
        };
        error("pluscal-syntax", span, message)
    }
}
