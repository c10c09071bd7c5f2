//! Has a language model say a question as people would.

use llm::{Chat, Ending, Message, Reply, Request, Role};
use serde_json::{Value as Json, json};
use table::Table;

use crate::Result;
use crate::consultant::{first_object, object_schema, told};
use crate::language::token::tokens;

const MOST_COLUMNS: usize = 40;
const LONGEST: usize = 200;

/// The questions in a reply, whether or not the server kept to the schema.
fn extract(reply: &str) -> Vec<String> {
    let text = Reply::conclusion(reply);
    let object = first_object(text);
    let lines = match text.contains('{') {
        true => {
            Vec::from_iter(object.iter().flat_map(|own| own["questions"].as_array()).flatten().filter_map(Json::as_str))
        }
        false => text
            .lines()
            .map(|line| line.trim_start_matches(|own: char| own.is_ascii_digit() || "-*.) ".contains(own)))
            .collect(),
    };
    let is_question = |line: &&str| {
        line.contains(char::is_alphabetic) && !line.ends_with(':') && !line.starts_with("```") && line.len() <= LONGEST
    };
    lines.into_iter().map(|line| line.trim().trim_matches('"')).filter(is_question).map(String::from).collect()
}

/// Whether a question spells one of the table's texts, as "the share of Gentoo" does with no filter.
pub(super) fn holds_cell(question: &str, table: &Table) -> bool {
    let texts = |text: &str| Vec::from_iter(tokens(&text.to_lowercase()).into_iter().map(|token| token.text));
    let (said, columns) = (texts(question), &table.profile().columns);
    let mut cells = columns.iter().flat_map(|column| &column.values).filter_map(|(value, _)| value.text()).map(texts);
    cells.any(|cell| said.windows(cell.len().max(1)).any(|own| own == cell))
}

/// At most `count` different rewordings. The model is sent the columns' names and, if `sends_cells`, two rows.
pub(super) fn reword(
    chat: &dyn Chat,
    table: &Table,
    sends_cells: bool,
    question: &str,
    count: usize,
) -> Result<Vec<String>> {
    let names = Vec::from_iter(table.profile().columns.iter().map(|column| column.name.clone()));
    let rows = table
        .head(if sends_cells { 2 } else { 0 })
        .into_iter()
        .map(|row| row.iter().map(|cell| cell.to_string().chars().take(60).collect()).collect());
    let lines = String::from_iter(
        [names]
            .into_iter()
            .chain(rows)
            .map(|row: Vec<String>| format!("{}\n", json!(row[..row.len().min(MOST_COLUMNS)]))),
    );
    let asked =
        format!("The table begins:\n{lines}The question: {question}\nWrite it in {count} different short ways.");
    let reply = chat.chat(&Request {
        messages: vec![Message::new(Role::System, told("reword")), Message::new(Role::User, asked)],
        temperature: 0.7,
        max_tokens: 100 + 50 * count,
        schema: Some(object_schema("questions", json!({"type": "array", "items": {"type": "string"}}))),
    })?;
    let mut seen = std::collections::BTreeSet::from([table::words(question)]);
    Ok(extract(&reply.text)
        .into_iter()
        .filter(|own| reply.ending == Ending::Complete && seen.insert(table::words(own)))
        .take(count)
        .collect())
}

#[test]
fn a_reply_is_read_as_models_write_it() {
    for reply in [
        "```json\n{\"questions\": [\"pay by team\", \"Who earns most?\"]}\n```",
        "Here are two:\n\n1. \"pay by team\"\n- Who earns most?",
    ] {
        assert_eq!(extract(reply), ["pay by team", "Who earns most?"]);
    }
    assert!(extract("{\"questions\": [\"pay by").is_empty());
}
