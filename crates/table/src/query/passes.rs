//! Exact quantiles of more numbers than should be held. One pass finds their extent, one counts them in fine bins, and one reads only
//! the bins that hold the wanted ranks.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Aggregate, Bins, Condition, Filter, Formula, Key, Measure, Op, Query, Result, Rows, Table, Value};

/// The most counts of a group in a bin.
const MOST_CELLS: usize = 100_000;
const MOST_READ: f64 = 2e6;

fn quantile(measure: &Measure) -> Option<(f64, &Formula)> {
    match measure {
        Measure::Of(Aggregate::Median, formula) => Some((0.5, formula)),
        Measure::Quantile(share, formula) => Some((*share, formula)),
        _ => None,
    }
}

/// By the values of all keys but the last, each value of the last with its count, in order.
type Tallies = BTreeMap<Vec<Value>, Vec<(f64, f64)>>;

/// The value at a rank from 0, the rank among those of that value, and their count.
fn at_rank(tally: &[(f64, f64)], mut rank: f64) -> Option<(f64, f64, f64)> {
    let &(value, count) = tally.iter().find(|(_, count)| {
        rank -= count;
        rank < 0.0
    })?;
    Some((value, rank + count, count))
}

impl Table {
    fn tally(&self, query: &Query, filter: Filter, more: &[Key]) -> Result<Tallies> {
        let query =
            Query { filter, keys: [&query.keys, more].concat(), measures: vec![Measure::Rows], ..query.clone() };
        let (columns, mut all) = (self.run(&query)?.columns, Tallies::new());
        let Some((keys, [values, counts])) = columns.split_last_chunk() else { return Ok(all) };
        for (row, pair) in
            values.iter().zip(counts).map(|(value, count)| value.number().zip(count.number())).enumerate()
        {
            all.entry(keys.iter().map(|own| own[row].clone()).collect()).or_default().extend(pair);
        }
        all.values_mut().for_each(|own| own.sort_by(|a, b| a.0.total_cmp(&b.0)));
        Ok(all)
    }

    /// None if the query has no quantiles of one column, or if its groups are too many or its numbers too crowded for this to help.
    pub(super) fn run_in_passes(&self, query: &Query) -> Result<Option<Rows>> {
        let wanted = Vec::from_iter(
            query.measures.iter().enumerate().filter_map(|(at, own)| Some((query.keys.len() + at, quantile(own)?))),
        );
        let Some(&(_, (_, formula @ Formula::Column(name)))) =
            wanted.first().filter(|first| wanted.iter().all(|own| own.1.1 == first.1.1))
        else {
            return Ok(None);
        };
        let of = |aggregate| Measure::Of(aggregate, formula.clone());
        let others =
            query.measures.iter().map(|own| if quantile(own).is_some() { of(Aggregate::Count) } else { own.clone() });
        let mut rows = self.run(&Query {
            measures: others.chain([Aggregate::Min, Aggregate::Max].map(of)).collect(),
            ..query.clone()
        })?;
        let ends = rows.columns.split_off(rows.columns.len() - 2).concat();
        let (Some(&Value::Number(start)), Some(&Value::Number(end))) =
            (ends.iter().min(), ends.iter().filter(|own| !own.is_null()).max())
        else {
            return Ok(None);
        };
        let (groups, count) = (rows.columns[0].len(), MOST_CELLS / rows.columns[0].len());
        if count < groups || start == end {
            return Ok(None);
        }
        let (step, group) = ((end - start) / count as f64, |row: usize| {
            Vec::from_iter(rows.columns[..query.keys.len()].iter().map(|own| own[row].clone()))
        });
        let bin = Key::Bin(formula.clone(), Bins { start, step, count, log: false });
        let binned = self.tally(query, query.filter.clone(), std::slice::from_ref(&bin))?;
        // The two ranks that a quantile lies between, each in its bin, and how far it lies from the first.
        let places = |row: usize, &(column, (share, _)): &(usize, (f64, _))| {
            let (rank, tally) = ((rows.columns[column][row].number()? - 1.0) * share, binned.get(&group(row))?);
            Some(([at_rank(tally, rank.floor())?, at_rank(tally, rank.ceil())?], rank.fract()))
        };
        let places = Vec::from_iter(wanted.iter().map(|own| Vec::from_iter((0..groups).map(|row| places(row, own)))));
        let needed =
            BTreeSet::from_iter(places.iter().flatten().flatten().flat_map(|(both, _)| both.map(|own| own.0 as usize)));
        if binned.values().flatten().filter(|own| needed.contains(&(own.0 as usize))).map(|own| own.1).sum::<f64>()
            > MOST_READ
        {
            return Ok(None);
        }
        let range = |&at: &usize| {
            [(Op::AtLeast, -0.01), (Op::AtMost, 1.01)]
                .map(|(op, edge)| Condition::new(name, op, start + (at as f64 + edge) * step))
                .into()
        };
        let read = self.tally(
            query,
            query.filter.and(&Filter(needed.iter().map(range).collect())),
            &[bin, Key::Value(formula.clone())],
        )?;
        let value = |row: usize, (bin, rank, count): (f64, f64, f64)| {
            let whole = read
                .get(&[group(row), vec![bin.into()]].concat())
                .filter(|own| own.iter().map(|own| own.1).sum::<f64>() == count);
            Some(at_rank(whole?, rank)?.0)
        };
        let cell = |(row, place): (usize, &Option<([_; 2], f64)>)| {
            let Some(([below, above], share)) = *place else { return Some(Value::Null) };
            Some(Value::from(value(row, below)? + (value(row, above)? - value(row, below)?) * share))
        };
        let Some(columns) =
            places.iter().map(|own| own.iter().enumerate().map(cell).collect()).collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        wanted.iter().zip(columns).for_each(|(&(column, _), values)| rows.columns[column] = values);
        Ok(Some(rows))
    }
}

#[test]
fn passes_give_the_quantiles_that_holding_gives() {
    let mut random = fastrand::Rng::with_seed(1);
    for spread in [1.0, 30.0, 1e4, 1e9] {
        let row = |at: usize| match at % 41 {
            0 => "Lima,\n".into(),
            1 => format!(",{at}\n"),
            _ => format!("{},{:.1}\n", ["Oslo", "Rome"][at % 2], (random.f64().powi(4) - 0.1) * spread),
        };
        let table = Table::read(
            "rain",
            format!("city,rain\n{}", String::from_iter((0..3000).map(row))).as_bytes(),
            &Default::default(),
        )
        .unwrap();
        let measures =
            vec![Measure::Of(Aggregate::Median, "rain".into()), Measure::Rows, Measure::Quantile(0.25, "rain".into())];
        for (keys, filter) in [
            (vec![Key::Value("city".into())], Filter::default()),
            (Vec::new(), Condition::new("city", Op::Equal, "Rome").into()),
        ] {
            let query = Query { keys, filter, measures: measures.clone(), ..Query::default() };
            let [own, held] = [table.run_in_passes(&query).unwrap().unwrap(), table.run(&query).unwrap()]
                .map(|rows| rows.columns.concat());
            let is_near = |(a, b): (&Value, &Value)| {
                a == b || a.number().zip(b.number()).is_some_and(|(a, b)| (a - b).abs() < 1e-9 * spread)
            };
            assert!(own.len() == held.len() && own.iter().zip(&held).all(is_near), "{own:?} and {held:?}");
        }
    }
}
