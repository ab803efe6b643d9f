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
    parse_whole(file, text).map_err(|mut errors| errors.remove(0))
}

/// The first mistake of each section of a `.cfg` file.
pub fn config_errors(file: FileId, text: &str) -> Vec<Diagnostic> {
    parse_whole(file, text).err().unwrap_or_default()
}

/// Advice that names the keyword which a word misspells or abbreviates.
pub fn keyword_advice(word: &str) -> Option<String> {
    let capitals = word.to_ascii_uppercase();
    let mut keywords = SECTIONS.iter().flat_map(|section| section.0.iter().copied());
    crate::did_you_mean(word, keywords.clone()).or_else(|| {
        let keyword = keywords.find(|keyword| word.len() >= 3 && *keyword != word && keyword.starts_with(&capitals))?;
        Some(format!("did you mean `{keyword}`?"))
    })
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
    parse_from(file, &text[..end], start).map(Some).map_err(|mut errors| errors.remove(0))
}

fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{FEFF}').unwrap_or(text)
}

fn parse_whole(file: FileId, text: &str) -> Result<Config, Vec<Diagnostic>> {
    crate::check_size(file, text).map_err(|error| vec![error])?;
    parse_from(file, text, text.len() - without_bom(text).len())
}

fn parse_from(file: FileId, text: &str, start: usize) -> Result<Config, Vec<Diagnostic>> {
    let mut parser = Parser { file, text, tokens: lexer::tokens_from(text, start), at: 0, numbers: Vec::new() };
    let mut config = Config::default();
    let (mut section, mut errors) = (None, Vec::new());
    while !parser.is_at_end() {
        section = Section::opened_by(parser.spelling());
        let read = section.ok_or_else(|| parser.not_a_section()).and_then(|it| parser.section(it, &mut config));
        if let Err(error) = read {
            parser.skip_section(&error);
            errors.push(error);
        }
    }
    if errors.is_empty() {
        errors.extend(parser.check_unread(section).err());
    }
    if errors.is_empty() { Ok(config) } else { Err(errors) }
}

/// What follows a keyword, and where it goes.
#[derive(Clone, Copy)]
enum Section {
    Constants,
    CheckDeadlock,
    One(fn(&mut Config) -> &mut Option<Name>),
    Many(fn(&mut Config) -> &mut Vec<Name>),
}

const SECTIONS: &[(&[&str], Section)] = &[
    (&["CONSTANT", "CONSTANTS"], Section::Constants),
    (&["CHECK_DEADLOCK"], Section::CheckDeadlock),
    (&["INIT"], Section::One(|config| &mut config.init)),
    (&["NEXT"], Section::One(|config| &mut config.next)),
    (&["SPECIFICATION"], Section::One(|config| &mut config.specification)),
    (&["SYMMETRY"], Section::One(|config| &mut config.symmetry)),
    (&["VIEW"], Section::One(|config| &mut config.view)),
    (&["ALIAS"], Section::One(|config| &mut config.alias)),
    (&["_PERIODIC"], Section::One(|config| &mut config.periodic)),
    (&["_RL_REWARD"], Section::One(|config| &mut config.reward)),
    (&["INVARIANT", "INVARIANTS"], Section::Many(|config| &mut config.invariants)),
    (&["PROPERTY", "PROPERTIES"], Section::Many(|config| &mut config.properties)),
    (&["CONSTRAINT", "CONSTRAINTS"], Section::Many(|config| &mut config.constraints)),
    (&["ACTION_CONSTRAINT", "ACTION_CONSTRAINTS"], Section::Many(|config| &mut config.action_constraints)),
    (&["POSTCONDITION", "POSTCONDITIONS"], Section::Many(|config| &mut config.postconditions)),
    (&["_POSSIBLE"], Section::Many(|config| &mut config.possible)),
];

impl Section {
    fn opened_by(word: &str) -> Option<Self> {
        SECTIONS.iter().find(|section| section.0.contains(&word)).map(|section| section.1)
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
        misspelt_keyword(self.spelling(), self.span())
            .unwrap_or_else(|| self.unexpected("a keyword such as SPECIFICATION, CONSTANTS or INVARIANTS"))
    }

    /// Goes on to the next keyword after the error, or to a word in capitals that is nearly one.
    fn skip_section(&mut self, error: &Diagnostic) {
        let end = error.span.map_or(0, |span| span.end);
        let is_nearly_keyword = |word: &str| !word.contains(char::is_lowercase) && keyword_advice(word).is_some();
        while self.is_in_section() && (self.token().start < end || !is_nearly_keyword(self.spelling())) {
            self.at += 1;
        }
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
                if is_name { misspelt_keyword(&name.text, name.span).unwrap_or(error) } else { error.with_help(VALUES) }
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

fn misspelt_keyword(word: &str, span: Span) -> Option<Diagnostic> {
    let error = Diagnostic::error("unknown-keyword", span, format!("`{word}` is not a keyword"));
    Some(error.with_help(keyword_advice(word)?))
}
