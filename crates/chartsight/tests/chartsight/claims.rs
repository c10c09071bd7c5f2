//! Sentences, checked against tables and charts.

use chartsight::Verdict::{self, False, True, Unclear};
use chartsight::{Data, Split};

use crate::{best, data, example};

const STORES: &str =
    "store,company,revenue\nNorth,A,88\nSouth,A,182\nWest,A,108\nNorth,B,159\nSouth,B,191\nWest,B,132\n";
const YEARS: &str =
    "Year,Unemployment rate (%),GDP\n2018,4.0,100\n2019,3.5,110\n2020,8.1,95\n2021,5.4,120\n2022,3.6,150\n";

fn expect(data: &Data, cases: &[(Verdict, &str)]) {
    let wrong = cases
        .iter()
        .map(|(verdict, text)| (verdict, text, data.check(text, None).unwrap()))
        .filter(|(verdict, _, check)| check.verdict != **verdict);
    let wrong: Vec<String> =
        wrong.map(|(_, text, check)| format!("{text} is {:?}: {}", check.verdict, check.evidence)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_count_is_not_taken_for_a_numbered_label() {
    let stores = data(&STORES.replace("North", "1").replace("South", "2").replace("West", "3"));
    let chart = crate::exactly(&stores, "bar", "x=store, y=sum(revenue), color=company");
    let verdict = |place: &str| chart.check(&format!("B has more revenue than A in {place}."), None).unwrap().verdict;
    assert_eq!(["two stores", "store 2"].map(verdict), [Unclear, True]);
}

#[test]
fn comparisons_ranks_and_totals() {
    expect(
        &data(STORES),
        &[
            (True, "B beats A in every store"),
            (False, "A beats B in every store"),
            (True, "Company B has higher revenue than company A in all three stores."),
            (True, "South is the best-selling store for both companies."),
            (True, "In the North store, B earns 71 more than A."),
            (True, "B's total revenue is 482."),
            (True, "A's average revenue is 126."),
            (True, "The gap between A and B is largest in North."),
            (False, "The gap between A and B is largest in South."),
            (True, "A does not beat B in any store."),
            (True, "A never beats B."),
            (True, "B in South has the highest revenue of all."),
            (True, "South accounts for about 43% of total revenue."),
            (True, "B's revenue in North is 81% higher than A's."),
            (True, "A's revenue in South is more than twice that in North."),
            (True, "A's revenue is lowest in North and highest in South."),
            (Unclear, "B has the highest profit."),
            (Unclear, "B beats A in every store in 2019."),
            (True, "West ranks second for A."),
            (Unclear, "A leads in one of the three stores."),
            (Unclear, "B leads in two of the three stores."),
            (True, "North is the worst store for A but the second best for B."),
            (True, "The biggest gap between the two companies is at North."),
            (True, "South has similar revenue for both companies."),
            (False, "A's revenue is highest in West."),
            (True, "For B, South is highest, with 191, followed by North with 159 and West with 132."),
            (Unclear, "B has a revenue of one hundred and fifty nine in North."),
            (Unclear, "South has the highest revenue for B in the year 2014."),
            (Unclear, "The top two stores for A are: 1."),
            (True, "No store has revenue above 200 for A."),
            (Unclear, "Only South has revenue over 150 for A."),
            (True, "Overall, B sells more than A."),
            (True, "B is better than A in North."),
            (Unclear, "A has the most users."),
            (Unclear, "A is higher than B because South is large."),
            (False, "B beats A in North, and West has the highest revenue for A."),
            (Unclear, "C beats A in every store."),
            (True, "B has a revenue of about 160 in North."),
            (Unclear, ""),
            (False, "B has a revenue of 161 in North."),
        ],
    );
}

#[test]
fn trends_points_and_percent() {
    expect(
        &data(YEARS),
        &[
            (True, "Unemployment rose by 4.6 percentage points from 2019 to 2020."),
            (Unclear, "Unemployment rose by 4.6% from 2019 to 2020."),
            (True, "Unemployment more than doubled in 2020."),
            (True, "The unemployment rate peaked at 8.1% in 2020, then fell to 3.6% in 2022."),
            (True, "GDP grew 50% between 2018 and 2022."),
            (True, "GDP grew by half from 2018 to 2022."),
            (Unclear, "GDP rose every year except 2020."),
            (Unclear, "GDP fell in 2020 before rising to 150 in 2022."),
            (True, "Unemployment was not highest in 2021."),
            (True, "GDP reached a high of 150 in 2022."),
            (True, "Unemployment hit a low of 3.5% in 2019."),
            (Unclear, "The largest increase in GDP was in 2022."),
            (True, "GDP was higher in 2022 than in any other year."),
            (True, "Unemployment averaged about 4.9%."),
            (True, "GDP went from 100 in 2018 to 150 in 2022."),
            (Unclear, "GDP is up 25% on 2021."),
            (True, "Unemployment stayed below 10% throughout."),
            (True, "GDP started at 100 and ended at 150."),
            (Unclear, "There was no decline in GDP between 2020 and 2022."),
            (Unclear, "GDP fell, then rose."),
            (Unclear, "GDP had an average growth rate of 10.7% from 2018 to 2022."),
            (False, "The largest fall in GDP was in 2021."),
            (True, "The largest fall in GDP was in 2020."),
            (Unclear, "GDP rose over the 3-year period."),
            (True, "GDP rose over the 5-year period."),
            (Unclear, "The chart shows GDP for a single day."),
        ],
    );
}

#[test]
fn numbers_that_are_labels() {
    expect(
        &data("Store,A,B\n1,88,159\n2,182,61\n3,108,132\n"),
        &[
            (True, "A is higher than B in store 2."),
            (True, "Store 2 has the highest value for A."),
            (False, "B beats A in every store."),
            (True, "B beats A in stores 1 and 3."),
            (Unclear, "A sells more in total than B."),
        ],
    );
}

#[test]
fn rows_that_must_be_summed_up() {
    expect(
        &example("penguins.csv"),
        &[
            (True, "Gentoo penguins are the heaviest on average."),
            (True, "Gentoo has the highest body mass."),
            (True, "The average body mass of Gentoo penguins is about 5.1 kg."),
            (True, "There are 344 penguins."),
            (True, "Adelie is the most common species."),
            (True, "Flipper length and body mass are positively correlated."),
            (True, "Males are heavier than females on average."),
            (True, "There are 3 species."),
            (Unclear, "Adelie has a higher flipper length than Gentoo."),
            (False, "The average body mass of Gentoo penguins is 5.1 g."),
        ],
    );
    expect(
        &example("gapminder.csv"),
        &[
            (True, "China has the largest population in 2005."),
            (True, "Life expectancy in Japan rose from 1955 to 2005."),
        ],
    );
    expect(&example("seattle-weather.csv"), &[(True, "Total precipitation was highest in 2014.")]);
}

#[test]
fn a_true_sentence_with_a_number_name_or_direction_changed_is_not_true() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..25 {
        let mut names = ["Iceland", "Ireland", "Niger", "Nigeria", "Austria", "Australia"];
        random.shuffle(&mut names);
        let [top, next, low, .., stranger] = names;
        let (c, step, growth) = (random.u32(100..400), random.u32(60..200), random.u32(30..90));
        let (a, b) = (c + 3 * step, c + step);
        let rows = [(top, a), (next, b), (low, c)]
            .map(|(name, value)| format!("{name},2020,{}\n{name},2021,{value}\n", value - growth));
        let table = data(&format!("country,year,exports\n{}", rows.concat()));
        let share = f64::from(a) * 100.0 / f64::from(a + b + c);
        let sentences = [
            format!("{top} has the highest exports in 2021, with {a}."),
            format!("In 2021, {low} had the lowest exports ({c})."),
            format!("In 2021, exports of {top} were {} higher than those of {next}.", a - b),
            format!("Exports of {next} rose from {} in 2020 to {b} in 2021.", b - growth),
            format!("Exports of {low} increased by {growth} between 2020 and 2021, reaching {c}."),
            format!("{top} accounts for {share:.1}% of exports in 2021."),
            format!("Total exports in 2021 were {}, and {next} was the second highest at {b}.", a + b + c),
            format!("In 2021, {top} has {:.2} times the exports of {low}.", f64::from(a) / f64::from(c)),
        ];
        let swaps = [
            ("the highest", "the lowest"),
            ("lowest", "highest"),
            ("higher", "lower"),
            ("rose", "fell"),
            ("increased", "decreased"),
            ("second ", ""),
            ("exports", "imports"),
            ("Exports", "Experts"),
            ("2021", "2022"),
            ("2020", "2019"),
            ("were", "were not"),
            (top, next),
            (next, low),
            (low, top),
            (top, stranger),
            (next, stranger),
            (low, stranger),
        ];
        for sentence in sentences {
            expect(&table, &[(True, &sentence)]);
            let words: Vec<&str> =
                sentence.split([' ', '(', ')', ',', '%']).map(|word| word.trim_end_matches('.')).collect();
            let numbers = words
                .iter()
                .filter(|word| !word.starts_with("202") || word.len() < 4)
                .filter_map(|word| Some((*word, word.parse::<f64>().ok()?)));
            let changed = numbers.map(|(word, number)| (word, format!("{:.2}", number * 1.07)));
            let renamed = swaps
                .iter()
                .filter(|(old, _)| !names.contains(old) || words.contains(old))
                .map(|(old, new)| (*old, new.to_string()));
            for (old, new) in changed.chain(renamed).filter(|(old, _)| sentence.contains(old)) {
                let mutant = sentence.replacen(old, &new, 1);
                assert_ne!(table.check(&mutant, None).unwrap().verdict, True, "{mutant}");
            }
        }
    }
}

#[test]
fn rows_that_a_chart_leaves_out_make_it_unclear() {
    let figure = best(&example("gapminder.csv"), "top 3 countries by population in 2005");
    let verdict = |text: &str| figure.check(text, None).unwrap().verdict;
    assert_eq!(verdict("China has the largest population."), True);
    assert_eq!(verdict("The United States has the smallest population."), Unclear);
    assert_eq!(verdict("China accounts for 47% of the population."), Unclear);
}

#[test]
fn any_words_get_a_verdict_and_too_many_are_refused() {
    let words = "A B North 2019 2022 GDP than not every , . ( ) - % 5 1e9 between and to from highest rose second half é 日 ' of store year respectively followed by with gap no as since total 0";
    let (words, mut random) = (Vec::from_iter(words.split(' ')), fastrand::Rng::with_seed(2));
    for table in [data(STORES), data(YEARS), data("a\nx\n"), data("n\n1\n2\n")] {
        for _ in 0..40 {
            let text: String = (0..600)
                .map(|_| {
                    [words[random.usize(..words.len())], [" ", " ", " ", " ", "", ". "][random.usize(..6)]].concat()
                })
                .collect();
            assert_ne!(table.check(&text, None).unwrap().verdict, True);
        }
    }
    assert!(data(STORES).check(&"a ".repeat(20_000), None).unwrap_err().to_string().contains("limit"));
}

#[test]
fn labelled_claims_are_scored() {
    let (folder, cases) = (
        tempfile::tempdir().unwrap(),
        [
            ("B beats A in North.", "true"),
            ("A beats B in North.", "true"),
            ("B is red.", "false"),
            ("B beats A in West.", "true"),
        ],
    );
    let line = |(claim, label)| {
        serde_json::json!({"id": "", "title": "", "table": STORES, "claim": claim, "label": label}).to_string()
    };
    std::fs::write(folder.path().join("set.jsonl"), cases.map(line).join("\n")).unwrap();
    let score = |split| chartsight::evaluate_claims(folder.path(), split, 0, None).unwrap().remove(0);
    let all = score(Split::All);
    assert_eq!((all.coverage.unwrap().value, all.accuracy.unwrap().value, all.wrongly_false), (0.75, 2.0 / 3.0, 1));
    assert_eq!(score(Split::HeldOut).claims + score(Split::Tuning).claims, 4);

    std::fs::write(folder.path().join("set.jsonl"), line(("B beats A in North.", "supported"))).unwrap();
    let error = chartsight::evaluate_claims(folder.path(), Split::All, 0, None).unwrap_err();
    assert!(error.to_string().contains("must be true or false"));
}

#[test]
fn merged_categories_and_values_that_cannot_be_drawn_make_it_unclear() {
    let verdicts = |table: &Data, mark, encoding, texts: [&str; 3]| {
        let figure = crate::exactly(table, mark, encoding);
        texts.map(|text| figure.check(text, None).unwrap().verdict)
    };
    let many = data(&format!("name,sales\n{}", (1..=30).map(|n| format!("item{n},{n}\n")).collect::<String>()));
    let pie = |texts| verdicts(&many, "arc", "x=name, y=sum(sales)", texts);
    assert_eq!(
        pie(["Item22 has the lowest sales.", "There are 10 names.", "The average sales are 46.5."]),
        [Unclear; 3]
    );
    assert_eq!(
        pie(["Every name has sales over 20.", "Total sales are 465.", "Item30 beats item22."]),
        [Unclear, True, True]
    );

    let losses = data("shop,profit\nNorth,50\nSouth,20\nWest,5\nEast,-30\n");
    let texts = ["West has the lowest profit.", "The total profit is 75.", "North has the highest profit."];
    for (mark, encoding) in [("arc", "x=shop, y=sum(profit)"), ("bar", "x=shop, y=sum(profit), log=y")] {
        assert_eq!(verdicts(&losses, mark, encoding, texts), [Unclear, Unclear, True], "{mark}");
    }
}

#[test]
fn very_long_lists_are_not_compared_pair_by_pair() {
    let text = |count: usize| format!("For A, {}beats {}.", "South ".repeat(count), "North ".repeat(count));
    assert_eq!([20, 1500].map(|count| data(STORES).check(&text(count), None).unwrap().verdict), [True, Unclear]);
}
