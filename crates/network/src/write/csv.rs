//! A table of the nodes.

use scene::inert;

use super::Field;
use crate::Drawing;
use crate::attributes::number;

impl Drawing {
    /// One row for each node: its id and position, its attributes, and its degree and community unless it has
    /// attributes of those names.
    pub fn to_csv(&self) -> Vec<u8> {
        let (network, facts) = (&self.network, &self.facts);
        let fields = Field::beside(&network.node_attributes, &["x", "y"], &["id"]);
        let computed = [("degree", &facts.degrees, 0), ("community", &facts.community, 1)];
        let computed: Vec<_> =
            computed.iter().filter(|(name, ..)| network.node_attributes.get(name).is_none()).collect();
        let cell = |text: &str| if number(text).is_some() { text.to_owned() } else { inert(text) };
        let header = ["id", "x", "y"]
            .into_iter()
            .chain(fields.iter().map(|field| &*field.name))
            .chain(computed.iter().map(|one| one.0));
        let row = |node: usize| {
            let own = fields.iter().map(|field| cell(&field.get(node).unwrap_or_default()));
            let place = self.best().positions[node].map(|value| value.to_string());
            let found = computed.iter().map(|(_, values, first)| (values[node] + first).to_string());
            [cell(network.id(node))].into_iter().chain(place).chain(own).chain(found).collect()
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut rows = [header.map(inert).collect::<Vec<_>>()].into_iter().chain((0..network.len()).map(row));
        rows.try_for_each(|row| writer.write_record(row)).expect("rows of equal length go to memory");
        writer.into_inner().expect("memory can be flushed")
    }
}
