//! XML as a stream of elements. No entity is ever defined, and nothing outside the file is read.

use std::borrow::Cow;

use quick_xml::escape::{resolve_xml_entity, unescape_with};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::{Error, Result};

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("this is not valid XML: {cause}"))
}

/// A text of GML or DOT with its entities resolved. Those formats also allow a bare `&`, which stays.
pub(super) fn unescaped(text: &str) -> Cow<'_, str> {
    fn resolve(part: &str) -> [Cow<'_, str>; 2] {
        let (before, entity) = part.split_at(part.rfind('&').unwrap_or(0));
        let known = |name: &str| if name == "nbsp" { Some(" ") } else { resolve_xml_entity(name) };
        [before.into(), unescape_with(entity, known).unwrap_or(entity.into())]
    }
    if text.contains('&') {
        text.split_inclusive(';').flat_map(resolve).collect::<String>().into()
    } else {
        text.into()
    }
}

/// A start tag.
pub(super) struct Element<'a> {
    pub name: &'a str,
    pub attributes: Vec<(&'a str, Cow<'a, str>)>,
}

impl<'a> Element<'a> {
    fn new(tag: &'a BytesStart) -> Result<Self> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(broken)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(broken)?;
            attributes.push((attribute.key.into_inner(), value));
        }
        Ok(Self { name: tag.local_name().into_inner(), attributes })
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| *own == name).map(|(_, value)| &**value)
    }

    /// Whether an attribute is one of some words, in any case; nothing if it is not there.
    pub fn is(&self, name: &str, words: &[&str]) -> Option<bool> {
        self.get(name).map(|value| words.iter().any(|word| value.eq_ignore_ascii_case(word)))
    }

    pub fn need(&self, name: &str) -> Result<&str> {
        self.get(name).ok_or_else(|| Error::Invalid(format!("<{}> has no \"{name}\"", self.name)))
    }
}

/// The reader of one XML format.
pub(super) trait Handler {
    const ROOT: &'static str;
    fn open(&mut self, element: &Element) -> Result<()>;
    /// The end of an element, with the text that stands directly in it.
    fn close(&mut self, name: &str, text: &str) -> Result<()>;
}

/// The name of the outermost element.
pub(super) fn root(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.local_name().into_inner().to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// The encoding that a file's XML declaration names, if it has one.
pub(super) fn declared_encoding(bytes: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let Ok(Event::Decl(declaration)) = Reader::from_str(&head).read_event() else { return None };
    Some(declaration.encoding()?.ok()?.into_owned())
}

pub(super) fn walk<H: Handler>(text: &str, handler: &mut H) -> Result<()> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    // The text of all open elements, and where that of each begins.
    let (mut content, mut starts, mut has_root) = (String::new(), Vec::new(), false);
    let mut step = |event: Event| -> Result<bool> {
        match event {
            Event::Start(tag) => {
                let element = Element::new(&tag)?;
                if starts.is_empty() && element.name != H::ROOT {
                    return Error::invalid(format!("it begins with <{}>, and not with <{}>", element.name, H::ROOT));
                }
                has_root = true;
                starts.push(content.len());
                super::check_depth(starts.len())?;
                handler.open(&element)?;
            }
            Event::End(tag) => {
                let start = starts.pop().unwrap_or(0);
                handler.close(tag.local_name().into_inner(), &content[start..])?;
                content.truncate(start);
            }
            Event::Text(text) => content.push_str(&text.xml10_content()),
            Event::CData(text) => content.push_str(&text.xml10_content()),
            Event::GeneralRef(name) => {
                content.push_str(&quick_xml::escape::unescape(&format!("&{};", name.into_inner())).map_err(broken)?);
            }
            Event::DocType(definition) if definition.xml10_content().contains("<!ENTITY") => {
                return Error::invalid("it defines entities, which are never expanded; write their text out");
            }
            Event::Eof if !has_root => return Error::invalid(format!("there is no <{}> in it", H::ROOT)),
            Event::Eof if !starts.is_empty() => return Error::invalid(format!("it is cut off before </{}>", H::ROOT)),
            Event::Eof => return Ok(false),
            _ => {}
        }
        Ok(true)
    };
    loop {
        let start = reader.buffer_position() as usize;
        if !reader.read_event().map_err(broken).and_then(&mut step).map_err(|error| error.at(text, start))? {
            return Ok(());
        }
    }
}

/// A node or an edge whose element is open.
#[derive(Clone, Copy)]
pub(super) enum Item {
    Node(u32),
    Edge(u32),
}

impl Item {
    pub fn set(self, network: &mut crate::Network, name: &str, value: &str) -> Result<()> {
        match self {
            Self::Node(node) => network.node_attributes.set(node, name, value),
            Self::Edge(edge) => network.edge_attributes.set(edge, name, value),
        }
    }
}
