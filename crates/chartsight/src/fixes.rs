//! Fixes for a chart's problems, each of which has been tried.

use ask::Setting;
use chart::{BarLayout, Mark, Order, Sort};
use serde::Serialize;

use crate::{Axis, Config, Data, Figure, Problem, Repair, Request};

/// A change after which a problem is gone.
#[derive(Debug, Clone, Serialize)]
pub struct Fix {
    /// What it does, as a button says it.
    pub label: &'static str,
    /// The settings of another chart of the table.
    pub config: Option<Config>,
    /// Or else a change to this one.
    pub repair: Option<Repair>,
}

type Change = fn(&mut Config);

fn operate(config: &mut Config, channel: &str, operation: &str) {
    config
        .fields
        .iter_mut()
        .filter(|field| field.channel == channel)
        .for_each(|field| (field.operation, field.argument) = (operation.into(), None));
}

fn redraw(config: &mut Config, mark: Mark) {
    (config.mark, config.layout, config.orientation) = (mark, None, None);
}

/// For each kind of problem, what may mend it with the table.
const CHANGES: [(&str, &str, Change); 7] = [
    ("pie_not_whole", "Show bars", |config| redraw(config, Mark::Bar)),
    ("sum_of_rates", "Use the mean", |config| {
        operate(config, if config.mark == Mark::Rect { "color" } else { "y" }, "mean");
        config.layout = config.layout.and(Some(BarLayout::Grouped));
    }),
    ("few_rows", "Show the rows themselves", |config| {
        redraw(config, Mark::Point);
        operate(config, "y", "");
        config.sort = None;
    }),
    ("overplotting", "Keep the top five", |config| {
        config.sort = (config.mark == Mark::Line).then_some(Sort { by: Axis::Y, order: Order::Desc, limit: Some(5) })
    }),
    ("overplotting", "Make a heat map", |config| {
        redraw(config, Mark::Rect);
        config.fields.truncate(2);
        ["x", "y"].iter().for_each(|channel| operate(config, channel, "bin"));
        config.fields.push(Setting { channel: "color".into(), operation: "count".into(), ..Setting::default() });
    }),
    ("overplotting", "Make a box plot", |config| redraw(config, Mark::Boxplot)),
    ("uneven_intervals", "Draw a line on a true scale", |config| redraw(config, Mark::Line)),
];

/// And what may mend it without.
const REPAIRS: [(&str, &str, Repair); 8] = [
    ("cut_axis", "Show the whole axis", Repair::WholeAxis),
    ("inverted_axis", "Turn the axis round", Repair::Forwards),
    ("uneven_intervals", "Use a true scale", Repair::Continuous),
    ("pie_not_whole", "Show bars", Repair::Bars),
    ("sum_of_rates", "Set them side by side", Repair::SideBySide),
    ("color_blind", "Use safe colours", Repair::Plain),
    ("low_contrast", "Use clear colours", Repair::Plain),
    ("small_text", "Use readable text", Repair::Plain),
];

impl Figure {
    /// The same values after a repair.
    pub fn repaired(&self, repair: Repair) -> Self {
        self.with_plot(self.plot.clone().repaired(repair))
    }

    /// The fixes for one of its problems. Those that plot other rows need its table.
    pub fn fixes(&self, Problem { kind, .. }: &Problem, data: Option<&Data>) -> Vec<Fix> {
        let is_mended = |figure: &Self| {
            takeaway::problems(&figure.plot, &figure.plot.scene()).iter().all(|problem| problem.kind != *kind)
        };
        let changed = CHANGES.iter().filter(|(own, ..)| own == kind).filter_map(|&(_, label, change)| {
            let mut config = self.config()?;
            change(&mut config);
            let charts = data?.chart(&Request { steps: config.steps(), top: 1, ..Request::default() }).ok()?.charts;
            is_mended(charts.first()?).then_some(Fix { label, config: Some(config), repair: None })
        });
        let repaired = REPAIRS.iter().filter(|(own, _, repair)| own == kind && is_mended(&self.repaired(*repair)));
        let mut fixes = Vec::from_iter(changed.chain(repaired.map(|&(_, label, repair)| Fix {
            label,
            config: None,
            repair: Some(repair),
        })));
        fixes.dedup_by_key(|fix| fix.label);
        fixes
    }
}
