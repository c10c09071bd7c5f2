//! Pajek's `.net`, and the first network of a `.paj` project.

use super::{check_name, count, lines, numbered, words};
use crate::attributes::number;
use crate::error::quoted;
use crate::{Error, Network, Result};

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    #[default]
    Start,
    Vertices,
    Pairs {
        directed: bool,
    },
    Lists {
        directed: bool,
    },
    /// With the number of cells read so far.
    Matrix(usize),
    End,
}

#[derive(Default)]
struct Pajek<'a> {
    network: Network,
    section: Section,
    /// The number of nodes of the first kind in a two-mode network.
    first_mode: Option<usize>,
    relation: Option<&'a str>,
}

pub(super) fn begins(line: &str) -> bool {
    words(line).next().is_some_and(|word| ["*vertices", "*network"].contains(&&*word.to_lowercase()))
}

/// Visits the names and values that end a line, up to any times in brackets.
fn parameters<'a>(words: impl Iterator<Item = &'a str>, mut visit: impl FnMut(&str, &str) -> Result<()>) -> Result<()> {
    let mut words = words.take_while(|word| !word.starts_with('[') || !word[1..].starts_with(char::is_numeric)).fuse();
    while let Some(name) = words.next() {
        if name.contains(',') && number(&name.replace(',', ".")).is_some() {
            return Error::invalid(format!("{} is not a number; write it with a decimal point", quoted(name)));
        }
        words.next().map_or(Ok(()), |value| visit(name, value))?;
    }
    Ok(())
}

impl<'a> Pajek<'a> {
    /// The rows of the matrix, and the node of its first column.
    fn matrix(&self) -> (usize, usize) {
        self.first_mode.map_or((self.network.len(), 0), |first| (first, first))
    }

    fn end_section(&self) -> Result<()> {
        let (rows, first) = self.matrix();
        match (self.section, rows * (self.network.len() - first)) {
            (Section::Matrix(cells), all) if cells != all => {
                Error::invalid(format!("the matrix has {cells} of its {all} cells"))
            }
            _ => Ok(()),
        }
    }

    fn heading(&mut self, line: &'a str) -> Result<()> {
        self.end_section()?;
        let mut words = words(line);
        let keyword = words.next().unwrap_or_default().to_lowercase();
        self.section = match (&*keyword, self.section) {
            ("*network", Section::Start) => Section::Start,
            ("*vertices", Section::Start) => {
                let Some(nodes) = words.next().and_then(count) else {
                    return Error::invalid("*Vertices needs their number");
                };
                self.network.add_numbered(1, nodes)?;
                self.first_mode = words.next().and_then(count).filter(|&first| first < nodes);
                Section::Vertices
            }
            (_, Section::Start) => return Error::invalid("*Vertices must come first"),
            ("*arcs" | "*edges", _) => Section::Pairs { directed: keyword == "*arcs" },
            ("*arcslist" | "*edgeslist", _) => Section::Lists { directed: keyword == "*arcslist" },
            ("*matrix", _) => Section::Matrix(0),
            ("*network" | "*partition" | "*vector" | "*permutation" | "*cluster" | "*hierarchy", _) => {
                self.network.warnings.push(format!("The project is read only up to {}.", quoted(line)));
                Section::End
            }
            _ => return Error::invalid(format!("{} is not a section that can be read", quoted(&keyword))),
        };
        self.relation = words.nth(1).map(check_name).transpose()?;
        Ok(())
    }

    fn edge(&mut self, ends: [u32; 2], directed: bool, weight: Option<&str>) -> Result<u32> {
        let edge = self.network.add_edge(ends, directed)?;
        for (name, value) in [("weight", weight), ("relation", self.relation)] {
            value.map_or(Ok(()), |value| self.network.edge_attributes.set(edge, name, value))?;
        }
        Ok(edge)
    }

    fn line(&mut self, line: &'a str) -> Result<()> {
        let (mut words, nodes) = (words(line).peekable(), self.network.len());
        let is_number = |word: &&str| number(word).is_some();
        match self.section {
            Section::End => {}
            _ if line.starts_with('*') => self.heading(line)?,
            Section::Start => return Error::invalid("*Vertices must come first"),
            Section::Vertices => {
                let (node, attributes) = (numbered(words.next(), nodes)?, &mut self.network.node_attributes);
                attributes.set(node, "label", words.next().unwrap_or_default())?;
                for axis in ["x", "y", "z"] {
                    words.next_if(is_number).map_or(Ok(()), |place| attributes.set(node, axis, place))?;
                }
                let shapes = ["ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman"];
                words
                    .next_if(|word| shapes.contains(word))
                    .map_or(Ok(()), |shape| attributes.set(node, "shape", shape))?;
                parameters(words, |name, value| attributes.set(node, name, value))?;
            }
            Section::Pairs { directed } => {
                let relation = words.next_if(|word| word.ends_with(':'));
                self.relation =
                    relation.map(|word| check_name(word.trim_end_matches(':'))).transpose()?.or(self.relation);
                let ends = [numbered(words.next(), nodes)?, numbered(words.next(), nodes)?];
                let edge = self.edge(ends, directed, words.next_if(is_number))?;
                parameters(words, |name, value| {
                    self.network.edge_attributes.set(edge, if name == "l" { "label" } else { name }, value)
                })?;
            }
            Section::Lists { directed } => {
                let mut ends = words.map(|word| numbered(Some(word.trim_start_matches('-')), nodes));
                let Some(source) = ends.next().transpose()? else { return Ok(()) };
                ends.try_for_each(|target| self.edge([source, target?], directed, None).map(drop))?;
            }
            Section::Matrix(mut cell) => {
                let (rows, first) = self.matrix();
                for word in words {
                    let (row, column) = (cell / (nodes - first).max(1), cell % (nodes - first).max(1));
                    if row >= rows {
                        return Error::invalid(format!("the matrix has more than its {rows} rows"));
                    } else if super::matrix::entry(word)? != 0.0 {
                        self.edge([row as u32, (first + column) as u32], first == 0, Some(word))?;
                    }
                    cell += 1;
                }
                self.section = Section::Matrix(cell);
            }
        }
        Ok(())
    }
}

pub(super) fn read(text: &str) -> Result<Network> {
    let mut file = Pajek::default();
    lines(text, &['%']).try_for_each(|line| file.line(line).map_err(|error| error.on(text, line)))?;
    if file.section == Section::Start {
        return Error::invalid("there is no *Vertices line in it");
    }
    file.end_section().map_err(|error| error.at(text, text.trim_end().len()))?;
    Ok(file.network)
}
