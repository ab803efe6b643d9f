//! Reads a configuration file. Its tokens are those of TLA+, and nearly any of them can be a name or a model value.

mod values;

use crate::config::{Config, Literal, Name, Override, Replacement};
use crate::token::{Kind, Token};
use crate::{Diagnostic, FileId, Span, lexer};

type Parsed<T> = Result<T, Diagnostic>;

const VALUES: &str = "a value here is a number, a string, TRUE, FALSE, a model value, or a set, interval, tuple, record or \
                      `:>` function of those; define anything else in the module, and write `Constant <- Definition`";

/// Parses a `.cfg` file.
///
/// # Errors
///
/// The first mistake. TLC ends the file without a word at text that is no token; here that is an error whenever a
/// section or a check could be lost by it.
pub fn parse_config(file: FileId, text: &str) -> Result<Config, Diagnostic> {
    crate::check_size(file, text)?;
    parse_from(file, text, text.len() - without_bom(text).len())
}

/// Parses the block that runs from a line `---- CONFIG name ----` to the next line that starts with `====`, if the
/// file has one.
///
/// # Errors
///
/// As for [`parse_config`].
pub fn parse_embedded_config(file: FileId, text: &str, name: &str) -> Result<Option<Config>, Diagnostic> {
    crate::check_size(file, text)?;
    let mut offset = 0;
    let mut lines = text.split_inclusive(['\n', '\r']).map(|line| {
        offset += line.len();
        (line, offset)
    });
    let Some((_, start)) = lines.find(|(line, _)| lexer::config_header(without_bom(line)) == Some(name)) else {
        return Ok(None);
    };
    let end = lines.find(|(line, _)| line.starts_with("====")).map_or(text.len(), |(line, end)| end - line.len());
    parse_from(file, &text[..end], start).map(Some)
}

fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{FEFF}').unwrap_or(text)
}

fn parse_from(file: FileId, text: &str, start: usize) -> Parsed<Config> {
    let mut parser = Parser { file, text, tokens: lexer::tokens_from(text, start), at: 0, numbers: Vec::new() };
    let mut config = Config::default();
    let mut section = None;
    while !parser.is_at_end() {
        section = Section::opened_by(parser.spelling());
        parser.section(section.ok_or_else(|| parser.not_a_section())?, &mut config)?;
    }
    parser.check_unread(section)?;
    Ok(config)
}

/// What follows a keyword, and where it goes.
#[derive(Clone, Copy)]
enum Section {
    Constants,
    CheckDeadlock,
    One(fn(&mut Config) -> &mut Option<Name>),
    Many(fn(&mut Config) -> &mut Vec<Name>),
}

impl Section {
    fn opened_by(word: &str) -> Option<Self> {
        Some(match word {
            "CONSTANT" | "CONSTANTS" => Self::Constants,
            "CHECK_DEADLOCK" => Self::CheckDeadlock,
            "INIT" => Self::One(|config| &mut config.init),
            "NEXT" => Self::One(|config| &mut config.next),
            "SPECIFICATION" => Self::One(|config| &mut config.specification),
            "SYMMETRY" => Self::One(|config| &mut config.symmetry),
            "VIEW" => Self::One(|config| &mut config.view),
            "ALIAS" => Self::One(|config| &mut config.alias),
            "_PERIODIC" => Self::One(|config| &mut config.periodic),
            "_RL_REWARD" => Self::One(|config| &mut config.reward),
            "INVARIANT" | "INVARIANTS" => Self::Many(|config| &mut config.invariants),
            "PROPERTY" | "PROPERTIES" => Self::Many(|config| &mut config.properties),
            "CONSTRAINT" | "CONSTRAINTS" => Self::Many(|config| &mut config.constraints),
            "ACTION_CONSTRAINT" | "ACTION_CONSTRAINTS" => Self::Many(|config| &mut config.action_constraints),
            "POSTCONDITION" | "POSTCONDITIONS" => Self::Many(|config| &mut config.postconditions),
            "_POSSIBLE" => Self::Many(|config| &mut config.possible),
            _ => return None,
        })
    }
}

struct Parser<'a> {
    file: FileId,
    text: &'a str,
    tokens: Vec<Token>,
    at: usize,
    /// The constants that were given numbers so far, which intervals may use.
    numbers: Vec<(String, i32)>,
}

impl<'a> Parser<'a> {
    fn token(&self) -> Token {
        self.tokens[self.at]
    }

    fn ahead(&self, distance: usize) -> Option<Kind> {
        self.tokens.get(self.at + distance).map(|token| token.kind)
    }

    fn spelling(&self) -> &'a str {
        self.token().text(self.text)
    }

    fn span(&self) -> Span {
        self.token().span(self.file)
    }

    fn is_at_end(&self) -> bool {
        matches!(self.token().kind, Kind::End | Kind::Stray | Kind::UnclosedComment | Kind::UnclosedString)
    }

    fn is_in_section(&self) -> bool {
        !self.is_at_end() && Section::opened_by(self.spelling()).is_none()
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let is_next = self.token().kind == kind;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, kind: Kind, expected: &str) -> Parsed<()> {
        if self.eat(kind) { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    fn unexpected(&self, expected: &str) -> Diagnostic {
        self.token().unexpected(self.file, self.text, expected)
    }

    fn not_a_section(&self) -> Diagnostic {
        let error = self.unexpected("a keyword such as SPECIFICATION, CONSTANTS or INVARIANTS");
        let capitals = self.spelling().to_ascii_uppercase();
        if Section::opened_by(&capitals).is_some() { error.with_help(format!("write `{capitals}`")) } else { error }
    }

    /// Lets the file end at text that is no token only if nothing that matters follows.
    fn check_unread(&self, last_section: Option<Section>) -> Parsed<()> {
        let Some(error) = self.token().lexical_error(self.file, self.text) else { return Ok(()) };
        let rest = &self.text[self.token().start as usize..];
        let mut words = rest.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
        let is_in_list = matches!(last_section, Some(Section::Many(_)));
        let matters = |word: &&str| {
            Section::opened_by(word).is_some() || is_in_list && word.contains(|letter: char| letter.is_alphabetic())
        };
        match words.find(matters) {
            Some(word) => Err(error.with_help(format!("TLC would ignore the rest of the file, including `{word}`"))),
            None => Ok(()),
        }
    }

    fn take(&mut self, expected: &str) -> Parsed<Name> {
        if self.is_at_end() {
            return Err(self.unexpected(expected));
        }
        let name = Name { text: self.spelling().to_owned(), span: self.span() };
        self.at += 1;
        Ok(name)
    }

    fn entry_name(&mut self) -> Parsed<Name> {
        if self.token().kind == Kind::Comma {
            return Err(self.unexpected("a name").with_help("entries are separated by spaces or lines, not commas"));
        }
        self.take("a name")
    }

    fn section(&mut self, section: Section, config: &mut Config) -> Parsed<()> {
        let keyword = self.take("a keyword")?;
        let was_set = match section {
            Section::One(slot) => slot(config).replace(self.take("the name of a definition")?).is_some(),
            Section::CheckDeadlock => {
                let value = self.boolean().ok_or_else(|| self.unexpected("TRUE or FALSE"))?;
                config.check_deadlock.replace(value).is_some()
            }
            Section::Many(list) => return self.entries(list(config), Self::entry_name),
            Section::Constants => return self.entries(&mut config.overrides, Self::constant),
        };
        if was_set {
            return Err(Diagnostic::error(
                "repeated-keyword",
                keyword.span,
                format!("{} is given twice", keyword.text),
            ));
        }
        Ok(())
    }

    fn entries<T>(&mut self, list: &mut Vec<T>, entry: fn(&mut Self) -> Parsed<T>) -> Parsed<()> {
        while self.is_in_section() {
            list.push(entry(self)?);
        }
        Ok(())
    }

    fn constant(&mut self) -> Parsed<Override> {
        let mut name = self.entry_name()?;
        while self.eat(Kind::Bang) {
            let part = self.take("a name")?;
            name.text.extend(["!", &part.text]);
            name.span = name.span.to(part.span);
        }
        let (module, replacement) = if self.eat(Kind::LeftArrow) {
            (self.module()?, Replacement::Definition(self.take("the name of a definition")?))
        } else {
            let arguments =
                if self.eat(Kind::OpenParen) { self.values(0, Kind::CloseParen, "`,` or `)`")? } else { vec![] };
            self.expect(Kind::Equals, &format!("`=` or `<-` after `{}`", name.text)).map_err(|error| {
                let is_name = name.text.starts_with(|first: char| first.is_ascii_alphabetic());
                if is_name { error } else { error.with_help(VALUES) }
            })?;
            (self.module()?, Replacement::Value { arguments, value: self.value(0)? })
        };
        if let Replacement::Value { value: Literal::Int(number), .. } = replacement {
            self.numbers.push((name.text.clone(), number));
        }
        let span = name.span.to(self.tokens[self.at - 1].span(self.file));
        Ok(Override { name, module, replacement, span })
    }

    fn module(&mut self) -> Parsed<Option<Name>> {
        if self.ahead(2) == Some(Kind::MapsTo) || !self.eat(Kind::OpenBracket) {
            return Ok(None);
        }
        let module = self.take("the name of a module")?;
        self.expect(Kind::CloseBracket, "`]` after the name of a module").map_err(|error| error.with_help(VALUES))?;
        Ok(Some(module))
    }
}
