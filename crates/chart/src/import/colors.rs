//! The colours that a specification gives, so that they and not ours are drawn and judged.

use scene::Color;
use scene::palette::ramp;
use serde_json::Value as Json;
use table::Kind;

use super::field::Definition;
use super::items;
use crate::Channel;

fn scheme(name: &str) -> Vec<Color> {
    table::list(include_str!("../../data/schemes.txt"), &name.to_lowercase())
        .flat_map(|hex| format!("#{hex}").parse())
        .collect()
}

/// Vega-Lite's colour for marks that are given none.
pub(super) fn usual() -> Color {
    scheme("tableau10")[0]
}

/// A colour for each category, or the stops of a ramp. Where the scheme is unknown, the usual one stands in.
pub(super) fn of(definition: &Definition, channel: &Channel, config: &Json, warnings: &mut Vec<String>) -> Vec<Color> {
    let (scale, is_ramp) = (&definition.json["scale"], definition.kind != Kind::Nominal);
    let configured = &config["range"][if channel.domain.is_none() {
        "ramp"
    } else if is_ramp {
        "ordinal"
    } else {
        "category"
    }];
    let given = [&scale["range"], &scale["scheme"], configured]
        .into_iter()
        .find(|given| !given.is_null())
        .unwrap_or(&Json::Null);
    let name = given.as_str().or(given["name"].as_str()).or(given["scheme"].as_str());
    let mut colors =
        name.map_or_else(|| items(given).iter().flat_map(|color| color.as_str()?.parse().ok()).collect(), scheme);
    let mut is_spread = name.is_some() && colors.len() < 8;
    if colors.is_empty() {
        warnings.extend(
            (!given.is_null())
                .then(|| format!("The colours {given} are not known here, so Vega-Lite's usual ones are used.")),
        );
        (colors, is_spread) = (scheme(if is_ramp { "blues" } else { "tableau10" }), is_ramp);
    }
    if scale["reverse"] == true {
        colors.reverse();
    }
    let Some(count) = channel.domain.as_ref().map(Vec::len) else { return colors };
    let (listed, unknown) = (
        scale["domain"].as_array().map_or(count, Vec::len),
        scale["unknown"].as_str().and_then(|color| color.parse().ok()),
    );
    let own = |at: usize| {
        if is_spread { ramp(&colors, (at + 1) as f64 / (count + 1) as f64) } else { colors[at % colors.len()] }
    };
    (0..count).map(|at| unknown.filter(|_| at >= listed).unwrap_or_else(|| own(at))).collect()
}
