//! GML: lists of keys and values, in which a value may be such a list.

use std::borrow::Cow;

use crate::error::quoted;
use crate::{Attributes, Error, Network, Result};

/// A value, the path of keys to it within a node or an edge, and whether it stood in quotes.
type Field<'a> = (Cow<'a, str>, Cow<'a, str>, bool);

struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    /// A bracket, a word, or a string with its quotes; empty at the end.
    fn next(&mut self) -> Result<&'a str> {
        self.0 = self.0.trim_start();
        while self.0.starts_with('#') {
            self.0 = self.0.trim_start_matches(|c| c != '\n' && c != '\r').trim_start();
        }
        let length = match self.0.as_bytes().first() {
            Some(b'[' | b']') => 1,
            Some(b'"') => 2 + self.0[1..].find('"').ok_or(Error::Invalid("a quote is never closed".into()))?,
            _ => self.0.find(|c: char| c.is_whitespace() || matches!(c, '[' | ']' | '"')).unwrap_or(self.0.len()),
        };
        let token;
        (token, self.0) = self.0.split_at(length);
        Ok(token)
    }

    /// The next key of a list and the first token of its value.
    fn pair(&mut self, depth: usize) -> Result<Option<(&'a str, &'a str)>> {
        super::check_depth(depth)?;
        match self.next()? {
            "" if depth > 0 => Error::invalid("it is cut off before the last ]"),
            "" => Ok(None),
            "]" if depth > 0 => Ok(None),
            key if key.starts_with(|c: char| c.is_alphabetic() || c == '_') => match self.next()? {
                "" | "]" => Error::invalid(format!("{} has no value", quoted(key))),
                value => Ok(Some((key, value))),
            },
            other => Error::invalid(format!("a key should stand here, not {}", quoted(other))),
        }
    }

    /// The rest of a list, flattened.
    fn fields(&mut self, path: &str, depth: usize, fields: &mut Vec<Field<'a>>) -> Result<()> {
        while let Some((key, value)) = self.pair(depth)? {
            let name: Cow<str> = if path.is_empty() { key.into() } else { format!("{path}.{key}").into() };
            super::check_name(&name)?;
            match value.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')) {
                Some(text) => fields.push((name, super::xml::unescaped(text), true)),
                None if value == "[" => self.fields(&name, depth + 1, fields)?,
                None => fields.push((name, value.into(), false)),
            }
        }
        Ok(())
    }
}

pub(super) fn begins(text: &str) -> bool {
    let mut tokens = Tokens(text);
    let mut pairs = std::iter::from_fn(|| tokens.pair(0).ok().flatten()).take(8);
    pairs.any(|pair| pair == ("graph", "["))
}

fn keep(attributes: &mut Attributes, item: u32, fields: &[Field], known: &[&str]) -> Result<()> {
    let has_label = fields.iter().any(|(name, ..)| name == "label");
    for (name, value, is_text) in fields.iter().filter(|(name, ..)| !known.contains(&&**name)) {
        let attribute = attributes.column(match &**name {
            "graphics.x" => "x",
            "graphics.y" => "y",
            "LabelGraphics.text" if !has_label => "label",
            name => name,
        })?;
        attribute.set(item, value);
        attribute.is_text |= is_text;
    }
    Ok(())
}

fn graph<'a>(tokens: &mut Tokens<'a>, text: &'a str) -> Result<Network> {
    let (mut network, mut declared, mut fields) = (Network::default(), 0, Vec::new());
    while let Some((key, value)) = tokens.pair(1)? {
        fields.clear();
        if value == "[" {
            tokens.fields("", 2, &mut fields)?;
        }
        let get = |name: &str| fields.iter().find(|(own, ..)| own == name).map(|(_, value, _)| &**value);
        let need = |name| get(name).ok_or_else(|| Error::Invalid(format!("this {key} has no {name}")).on(text, key));
        match key {
            "directed" => network.directed = value == "1",
            "node" => {
                let node = network.add_node(get("id").or(get("label")).map_or_else(|| need("id"), Ok)?)?;
                declared += 1;
                keep(&mut network.node_attributes, node, &fields, &["id"])?;
            }
            "edge" => {
                let edge = network.join(need("source")?, need("target")?, get("directed") == Some("1"))?;
                keep(&mut network.edge_attributes, edge, &fields, &["source", "target", "directed"])?;
            }
            _ => {}
        }
    }
    if network.directed {
        network.set_directed(true);
    }
    network.note_undeclared(declared);
    Ok(network)
}

pub(super) fn read(text: &str) -> Result<Network> {
    let mut tokens = Tokens(text);
    let mut file = || loop {
        match tokens.pair(0)? {
            Some(("graph", "[")) => return graph(&mut tokens, text),
            Some((_, "[")) => tokens.fields("", 1, &mut Vec::new())?,
            Some(_) => {}
            None => return Error::invalid("there is no \"graph [\" in it"),
        }
    };
    file().map_err(|error| error.on(text, tokens.0))
}
