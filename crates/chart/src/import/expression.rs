//! Vega's expressions, parsed into a tree. Nothing in them is ever run as code.

use super::js::{Js, Row};
use super::{refuse, wrong};
use crate::Result;

const MOST_DEPTH: usize = 200;
/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["===", "!==", "==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

#[derive(Debug, Clone)]
pub(super) enum Expression {
    Constant(Js),
    Field(String),
    Member(Box<Self>, Box<Self>),
    List(Vec<Self>),
    Object(Vec<(String, Self)>),
    /// An operator or a function, by its name.
    Call(String, Vec<Self>),
}

struct Parser<'a> {
    rest: &'a str,
    /// The values of the specification's parameters.
    parameters: &'a Row,
}

impl<'a> Parser<'a> {
    fn eat(&mut self, mark: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn unexpected<T>(&self) -> Result<T> {
        refuse(format!("an expression at \"{}\"", self.rest.chars().take(20).collect::<String>()))
    }

    fn expect(&mut self, mark: &str) -> Result<()> {
        if self.eat(mark) { Ok(()) } else { self.unexpected() }
    }

    fn take(&mut self, mut fits: impl FnMut(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|c| !fits(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn word(&mut self) -> &'a str {
        self.rest = self.rest.trim_start();
        self.take(|c| c.is_alphanumeric() || c == '_' || c == '$')
    }

    fn string(&mut self) -> Result<Option<String>> {
        let Some(quote) = ['\'', '"'].into_iter().find(|quote| self.eat(&quote.to_string())) else { return Ok(None) };
        let (mut text, mut characters) = (String::new(), self.rest.chars());
        loop {
            match characters.next() {
                Some(c) if c == quote => break,
                Some('\\') => match characters.next() {
                    Some('n') => text.push('\n'),
                    Some(c) if !c.is_alphanumeric() => text.push(c),
                    _ => return self.unexpected(),
                },
                Some(c) => text.push(c),
                None => return self.unexpected(),
            }
        }
        self.rest = characters.as_str();
        Ok(Some(text))
    }

    fn items<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self)?);
            if !self.eat(",") {
                return self.expect(end).map(|()| items);
            }
        }
        Ok(items)
    }

    fn key(&mut self, depth: usize) -> Result<Option<Expression>> {
        Ok(match () {
            () if self.eat(".") => Some(Expression::Constant(self.word().into())),
            () if self.eat("[") => Some((self.whole(depth)?, self.expect("]")?).0),
            () => None,
        })
    }

    fn atom(&mut self, depth: usize) -> Result<Expression> {
        if let Some(text) = self.string()? {
            return Ok(Expression::Constant(text.as_str().into()));
        } else if self.eat("(") {
            return Ok((self.whole(depth)?, self.expect(")")?).0);
        } else if self.eat("[") {
            return self.items("]", |parser| parser.whole(depth)).map(Expression::List);
        } else if self.eat("{") {
            let entry = |parser: &mut Self| {
                let key = parser.string()?.unwrap_or_else(|| parser.word().to_owned());
                parser.expect(":").and_then(|()| Ok((key, parser.whole(depth)?)))
            };
            return self.items("}", entry).map(Expression::Object);
        } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            let mut last = ' ';
            let digits =
                self.take(|c| (c.is_ascii_digit() || ".e".contains(c) || "+-".contains(c) && last == 'e', last = c).0);
            return digits
                .parse()
                .map_or_else(|_| self.unexpected(), |number| Ok(Expression::Constant(Js::Number(number))));
        }
        Ok(Expression::Constant(match self.word() {
            "" => return self.unexpected(),
            "datum" => match self.key(depth)? {
                Some(Expression::Constant(name)) => return Ok(Expression::Field(name.text().to_string())),
                _ => return refuse("a computed name of a field in an expression"),
            },
            name if self.eat("(") => {
                let arguments = self.items(")", |parser| parser.whole(depth))?;
                super::evaluate::function(name, &vec![Js::Null; arguments.len()])?;
                return Ok(Expression::Call(name.to_owned(), arguments));
            }
            "true" => Js::Bool(true),
            "false" => Js::Bool(false),
            "null" => Js::Null,
            "NaN" => Js::Number(f64::NAN),
            "PI" => Js::Number(std::f64::consts::PI),
            "E" => Js::Number(std::f64::consts::E),
            name => self
                .parameters
                .get(name)
                .cloned()
                .map_or_else(|| refuse(format!("the name \"{name}\" in an expression")), Ok)?,
        }))
    }

    fn deeper(depth: usize) -> Result<usize> {
        if depth < MOST_DEPTH {
            Ok(depth + 1)
        } else {
            wrong(format!("an expression is more than {MOST_DEPTH} levels deep"))
        }
    }

    fn operand(&mut self, mut depth: usize) -> Result<Expression> {
        if let Some(sign) = ["!", "-", "+"].into_iter().find(|sign| self.eat(sign)) {
            return Ok(Expression::Call(sign.into(), vec![self.operand(Self::deeper(depth)?)?]));
        }
        let mut value = self.atom(depth)?;
        while let Some(key) = self.key(depth)? {
            (value, depth) = (Expression::Member(value.into(), key.into()), Self::deeper(depth)?);
        }
        Ok(value)
    }

    fn binary(&mut self, level: usize, mut depth: usize) -> Result<Expression> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand(depth) };
        let mut left = self.binary(level + 1, depth)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            depth = Self::deeper(depth)?;
            left = Expression::Call((*operator).into(), vec![left, self.binary(level + 1, depth)?]);
        }
        Ok(left)
    }

    fn whole(&mut self, depth: usize) -> Result<Expression> {
        let depth = Self::deeper(depth)?;
        let test = self.binary(0, depth)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let (then, ()) = (self.whole(depth)?, self.expect(":")?);
        Ok(Expression::Call("if".into(), vec![test, then, self.whole(depth)?]))
    }
}

impl Expression {
    pub fn parse(text: &str, parameters: &Row) -> Result<Self> {
        let mut parser = Parser { rest: text, parameters };
        let expression = parser.whole(0)?;
        if parser.rest.trim().is_empty() { Ok(expression) } else { parser.unexpected() }
    }
}
