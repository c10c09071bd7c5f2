//! What questions mean.

use std::sync::Arc;

use ask::{Answer, Answerer, Asker, Context, Draft};
use chartsight::{Data, Inspiration, Model, Request, Step};

use crate::{best, data, example, request, summary, values};

fn films() -> Data {
    let row = |n: usize| {
        let (genre, origin) =
            (["Drama", "Comedy", "Horror"][n % 3], ["Japan", "France", "United States", "India"][n % 4]);
        format!(
            "Film {},{genre},{origin},20{:02}-{:02}-15,{},{},{},{}\n",
            ["Star", "Long", "Blue"][n % 3].to_owned() + &"i".repeat(n / 3),
            10 + n % 12,
            1 + n % 11,
            50 + n * 7,
            20 + n * 3 % 41,
            25 + n * 5 % 43,
            4.0 + (n % 30) as f64 / 4.0
        )
    };
    data(&format!(
        "Title,Genre,Origin,Released,Gross,Budget,Director Age,Ticket Price\n{}",
        (0..150).map(row).collect::<String>()
    ))
}

fn check(data: &Data, cases: &[(&str, &str)]) {
    let found = cases.iter().map(|(question, expected)| (question, expected, summary(&best(data, question))));
    let wrong: Vec<String> = found
        .filter(|(_, expected, actual)| actual != *expected)
        .map(|(question, _, actual)| format!("{question}: {actual}"))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_heaviest_species_is_the_gentoo() {
    let figure = best(&example("penguins.csv"), "which species is heaviest?");
    assert_eq!(summary(&figure), "bar | x=Species, y=mean(Body Mass (g))");
    let top = &figure.plot.rows()[0];
    assert_eq!((top.x.to_string(), top.y.number(), top.count), ("Gentoo".into(), Some(624_350.0 / 123.0), 123));
}

#[test]
fn words_find_columns_and_values_by_meaning() {
    check(
        &films(),
        &[
            ("which genre earns the most", "bar | x=Genre, y=sum(Gross)"),
            ("how old are directors in each genre", "bar | x=Genre, y=mean(Director Age)"),
            ("Japanese films by genre", "bar | x=Genre, y=count() | Origin = 'Japan'"),
            ("avrage bugdet by genre for American films", "bar | x=Genre, y=mean(Budget) | Origin = 'United States'"),
            ("ticket price by origin", "bar | x=Origin, y=mean(Ticket Price)"),
            ("total ticket price by origin", "bar | x=Origin, y=sum(Ticket Price)"),
            ("number of distinct origins per genre", "bar | x=Genre, y=distinct(Origin)"),
            ("gross divided by budget by genre", "bar | x=Genre, y=sum(Gross / Budget)"),
            ("total gross and budget by genre", "bar | x=Genre, y=sum(Gross), y=sum(Budget)"),
            ("histogram of gross in bins of 100", "bar | x=bin(Gross, 100), y=count()"),
            ("histogram of gross with 150 bins", "bar | x=bins(Gross, 150), y=count()"),
            ("where budget is under 30, bin the gross as a histogram", "bar | x=bin(Gross), y=count() | Budget < 30"),
            ("total gross by weekday", "bar | x=weekday(Released), y=sum(Gross)"),
        ],
    );
}

#[test]
fn conditions_become_filters() {
    let films = films();
    for (condition, filter) in [
        ("with budget over 30", "Budget > 30"),
        ("where budget is at most 30", "Budget <= 30"),
        ("with a budget of 30 or more", "Budget >= 30"),
        ("with budget between 25 and 40", "Budget >= 25 and Budget <= 40"),
        ("with budget above 50 or below 25", "Budget > 50 or Budget < 25"),
        ("with budget not over 30", "Budget <= 30"),
        ("for directors younger than 40", "Director Age < 40"),
        ("in Japan, France or India", "Origin = 'Japan' or Origin = 'France' or Origin = 'India'"),
        ("except Japan and France", "Origin != 'Japan' and Origin != 'France'"),
        ("in France with budget under 30", "Origin = 'France' and Budget < 30"),
        ("where origin is Japan or budget is over 50", "Origin = 'Japan' or Budget > 50"),
        ("where the title contains \"star\"", "Title like '%star%'"),
        ("in March 2021", "Released >= 2021-03-01 and Released < 2021-04-01"),
        ("since 2015", "Released >= 2015-01-01"),
        ("after 2015", "Released >= 2016-01-01"),
        ("before 2012-06-15", "Released < 2012-06-15"),
        ("in the 2010s", "Released >= 2010-01-01 and Released < 2020-01-01"),
        ("in the last 2 years", "Released >= 2020-01-01"),
        ("in March", "month(Released) = 3"),
    ] {
        let charts = films.chart(&request(&format!("total gross by genre {condition}"))).unwrap();
        assert!(summary(&charts.charts[0]).starts_with("bar | x=Genre, y=sum(Gross)"), "{condition}");
        assert!(charts.charts.iter().all(|chart| chart.steps[Step::Filter as usize].1 == filter), "{condition}");
        assert!(charts.warnings.is_empty(), "{condition}: {:?}", charts.warnings);
    }
    check(
        &example("penguins.csv"),
        &[("number of penguins heavier than 5 kg by species", "bar | x=Species, y=count() | Body Mass (g) > 5000")],
    );
}

#[test]
fn what_is_said_outright_holds_in_every_chart() {
    let (films, mut random) = (films(), fastrand::Rng::with_seed(5));
    for _ in 0..150 {
        let (aggregate, mark, order) = (
            random
                .choice([
                    ("average", "mean("),
                    ("sum of", "sum("),
                    ("median", "median("),
                    ("maximum", "max("),
                    ("min", "min("),
                ])
                .unwrap(),
            random
                .choice([
                    ("bar chart", "bar"),
                    ("line chart", "line"),
                    ("pie chart", "arc"),
                    ("scatter plot", "point"),
                    ("area chart", "area"),
                ])
                .unwrap(),
            random
                .choice([
                    ("", ""),
                    (", descending", "desc"),
                    (", from low to high", "asc"),
                    (", top 2", "y desc limit 2"),
                    (", alphabetically", "x asc"),
                ])
                .unwrap(),
        );
        let (measure, group) =
            (random.choice(["gross", "budget", "ticket price"]).unwrap(), random.choice(["genre", "origin"]).unwrap());
        let question = format!("{} of {} {measure} by {group}{}", mark.0, aggregate.0, order.0);
        let charts = films.chart(&request(&question)).unwrap().charts;
        assert!(!charts.is_empty(), "{question}");
        for chart in charts {
            let step = |step: Step| &chart.steps[step as usize].1;
            assert!(
                step(Step::Mark) == mark.1
                    && step(Step::Aggregate).contains(aggregate.1)
                    && step(Step::Sort).contains(order.1),
                "{question}: {}",
                summary(&chart)
            );
        }
    }
}

#[test]
fn what_is_not_understood_is_reported() {
    for (question, quoted) in [
        ("body mass by species in Narnia", "Narnia"),
        ("body mass by species with wingspan over 30", "wingspan over 30"),
        ("body mass by plumage", "plumage"),
        ("body mass by species as a treemap", "treemap"),
        ("body mass by species > make it purple", "make it purple"),
    ] {
        let charts = example("penguins.csv").chart(&request(question)).unwrap();
        assert!(charts.warnings.concat().contains(quoted), "{question}: {:?}", charts.warnings);
        assert_eq!(charts.charts[0].steps[Step::Filter as usize].1, "none");
    }
}

#[test]
fn an_unrelated_question_gets_no_chart() {
    for question in [
        "what is the capital of France?",
        "tell me a joke",
        "who won the world cup in 2018",
        "plot the price of bitcoin",
        "asdf qwerty",
        "???",
    ] {
        let charts = example("penguins.csv").chart(&request(question)).unwrap();
        assert!(charts.charts.is_empty() && charts.warnings[0].contains("nothing to do"), "{question}");
    }
}

#[test]
fn follow_ups_change_only_what_they_speak_of() {
    check(
        &films(),
        &[
            ("average gross by genre > only France", "bar | x=Genre, y=mean(Gross) | Origin = 'France'"),
            (
                "average gross by genre > only France > what about Japan",
                "bar | x=Genre, y=mean(Gross) | Origin = 'Japan'",
            ),
            (
                "average gross by genre > only France > and Japan",
                "bar | x=Genre, y=mean(Gross) | Origin = 'France' or Origin = 'Japan'",
            ),
            ("average gross by genre in France > remove the filter", "bar | x=Genre, y=mean(Gross)"),
            ("bar chart of average gross by genre > as a line", "line | x=Genre, y=mean(Gross)"),
            ("average gross by genre > now by month", "line | x=yearmonth(Released), y=mean(Gross)"),
            ("total gross by year > now by month", "line | x=yearmonth(Released), y=sum(Gross)"),
            ("average gross by genre > split by origin", "bar | x=Genre, y=mean(Gross), color=Origin"),
            ("average gross by genre > budget instead > use the median", "bar | x=Genre, y=median(Budget)"),
            ("average gross by genre > top 2", "bar | x=Genre, y=mean(Gross) | y desc limit 2"),
        ],
    );
}

#[test]
fn a_period_that_a_follow_up_excludes_narrows_the_earlier_ones() {
    let weather = example("seattle-weather.csv");
    for (question, years) in [("except 2012 > except 2014", [2013, 2015]), ("since 2013 > except 2015", [2013, 2014])] {
        let figure = best(&weather, &format!("average wind by year {question}"));
        let shown = Vec::from_iter(figure.plot.rows().iter().map(|row| row.x.to_string()[..4].to_owned()));
        assert_eq!(shown, years.map(|year| year.to_string()), "{question}");
    }
}

#[test]
fn a_long_conversation_keeps_its_chart_but_not_all_its_words() {
    struct Bounded(Arc<Model>);
    impl Answerer for Bounded {
        fn answer(&self, context: &Context, draft: &Draft, step: Step) -> ask::Result<Vec<(Answer, f32)>> {
            assert!(context.question().chars().count() <= 4000);
            self.0.answer(context, draft, step)
        }
    }
    let table = table::Table::open(&crate::root().join("examples/penguins.csv"), &Default::default()).unwrap();
    let mut request = request("median body mass by island for Adelie");
    request.turns.extend(vec!["é".repeat(2000); 4]);
    let asker = Asker::new(table, Model::embedded()).with_answerer(Arc::new(Bounded(Model::embedded())));
    let steps = asker.ask(&request).unwrap().proposals.remove(0).steps;
    assert_eq!(
        [Step::Filter, Step::Encoding].map(|step| steps[&step].as_str()),
        ["Species = 'Adelie'", "x=Island, y=median(Body Mass (g))"]
    );
}

#[test]
fn things_that_a_follow_up_lists_get_a_line_each() {
    let expected = "line | x=year, y=mean(fertility), color=country | country = 'Kenya' or country = 'Japan'";
    check(&example("gapminder.csv"), &[("fertility over time > only Kenya and Japan", expected)]);
}

#[test]
fn wide_tables_are_unpivoted_when_the_question_calls_for_it() {
    let wide = data("country,2019,2020,2021,Total\nChile,1,2,3,6\nPeru,10,20,30,60\nCuba,5,5,5,15\n");
    assert_eq!(values(&best(&wide, "Peru over time")), ["2019=10", "2020=20", "2021=30"]);
    assert_eq!(values(&best(&wide, "trend by country since 2021")), ["2021=3", "2021=5", "2021=30"]);
    assert_eq!(values(&best(&wide, "2020 by country")), ["Peru=20", "Cuba=5", "Chile=2"]);
}

#[test]
fn a_column_named_like_its_file_is_still_a_column() {
    let rows: String = (0..90).map(|n| format!("{},{}\n", ["North", "South", "East"][n % 3], n * 7 % 50)).collect();
    let sales = Data::read("sales", format!("region,sales\n{rows}").as_bytes(), &Default::default()).unwrap();
    check(
        &sales,
        &[
            ("sales by region", "bar | x=region, y=sum(sales)"),
            ("which region has the most sales", "bar | x=region, y=sum(sales)"),
        ],
    );
}

#[test]
fn a_number_alone_does_not_name_a_numbered_column() {
    let row = |n: usize| format!("{},{}.5,{n}.1,{n}.2,{n}.3\n", ["Oslo", "Rome", "Lima", "Bonn"][n % 4], n % 5);
    check(
        &data(&format!("office,rating,Q1,Q2,Q3\n{}", (0..60).map(row).collect::<String>())),
        &[
            ("average rating by office where rating is over 2", "bar | x=office, y=mean(rating) | rating > 2"),
            ("top 3 offices by rating", "bar | x=office, y=mean(rating) | y desc limit 3"),
            ("average Q2 by office", "bar | x=office, y=mean(Q2)"),
        ],
    );
}

#[test]
fn an_everyday_word_is_not_taken_for_a_value() {
    let shops = data(
        "name,kind,city,staff\nAcme Stores,Graphics,Indianapolis,4\nLong Mart,Cat,Oslo,9\nBest Buy,Graphics,Oslo,2\nZed,Cat,Oslo,3\n",
    );
    for question in [
        "number of stores by city",
        "staff by city in graphical form",
        "staff by category",
        "which city has the best staff",
    ] {
        assert_eq!(best(&shops, question).steps[Step::Filter as usize].1, "none", "{question}");
    }
}

#[test]
fn a_population_is_not_summed_over_the_years() {
    check(
        &example("gapminder.csv"),
        &[
            ("Nigerian fertility", "line | x=year, y=mean(fertility) | country = 'Nigeria'"),
            ("population by country", "bar | x=country, y=mean(population)"),
            ("population by region in 2005", "bar | x=region, y=sum(population) | year = 2005"),
        ],
    );
}

#[test]
fn with_no_question_the_most_telling_charts_come_first() {
    let mut random = fastrand::Rng::with_seed(6);
    let rows: String = (0..300)
        .map(|n| {
            format!(
                "{},{},{:.2},{:.2}\n",
                ["red", "green"][random.usize(..2)],
                ["oak", "elm", "ash"][n % 3],
                random.f64(),
                (n % 3 * 5) as f64 + random.f64()
            )
        })
        .collect();
    let charts = data(&format!("paint,tree,noise,height\n{rows}")).chart(&Request::default()).unwrap().charts;
    assert_eq!((charts.len(), summary(&charts[0]).as_str()), (3, "bar | x=tree, y=mean(height)"));
}

#[test]
fn inspiration_sets_how_far_charts_stray() {
    let penguins = example("penguins.csv");
    let charts = |inspiration| {
        penguins.chart(&Request { inspiration, ..request("bar chart of average body mass by species") }).unwrap().charts
    };
    assert_eq!(
        [Inspiration::Exact, Inspiration::Close, Inspiration::Related].map(|level| charts(level).len()),
        [1, 3, 3]
    );
    let related = charts(Inspiration::Related);
    assert!(related[1..].iter().all(|chart| chart.steps[0].1 != related[0].steps[0].1));
}

/// Likes every valid answer equally.
struct Indifferent;

impl Answerer for Indifferent {
    fn answer(&self, context: &Context, draft: &Draft, step: Step) -> ask::Result<Vec<(Answer, f32)>> {
        let through_text = |answer: Answer| Ok((context.parse(step, &context.write(&answer))?, 0.0));
        context.valid(draft, step).into_iter().map(through_text).collect()
    }
}

#[test]
fn another_answerer_is_held_to_the_same_demands() {
    let table = table::Table::open(&crate::root().join("examples/penguins.csv"), &Default::default()).unwrap();
    let asker = Asker::new(table, Model::embedded()).with_answerer(Arc::new(Indifferent));
    let steps =
        asker.ask(&request("line chart of median body mass by island, only Adelie")).unwrap().proposals.remove(0).steps;
    assert_eq!(
        [Step::Filter, Step::Aggregate, Step::Mark].map(|step| steps[&step].as_str()),
        ["Species = 'Adelie'", "median(Body Mass (g))", "line"]
    );
}

#[test]
fn any_words_give_distinct_charts_that_draw_or_a_clear_refusal() {
    let words = "gross budget genre origin title released director age ticket price Japan drama by per vs and or not over under between top 5 2015 1e9 0 -3 March last years than older average total count distinct share of in only pie line scatter heatmap box plot histogram area stacked log scale sorted color size facet month weekday bins contains \" ' ( ) / % é 漢 now instead remove >";
    let (words, films, mut random) = (words.split(' ').collect::<Vec<_>>(), films(), fastrand::Rng::with_seed(7));
    let mut failures = Vec::new();
    for _ in 0..1500 {
        let question =
            (0..random.usize(1..10)).map(|_| words[random.usize(..words.len())]).collect::<Vec<_>>().join(" ");
        match films.chart(&request(&question)) {
            Ok(charts) => {
                let summaries: std::collections::HashSet<String> = charts.charts.iter().map(summary).collect();
                assert!(
                    summaries.len() == charts.charts.len() && (!summaries.is_empty() || !charts.warnings.is_empty()),
                    "{question}"
                );
                charts.charts.iter().for_each(|chart| crate::drawing::check(&chart.plot.scene(), &question));
            }
            Err(error) if error.to_string().contains("bins") => {}
            Err(error) => failures.push(format!("{question}: {error}")),
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_area_of_a_stacked_area_is_not_taken_for_a_place() {
    let rows =
        ["Old Town", "Harbour", "Riverside", "Suburb"].map(|at| format!("2021,{at},3\n2022,{at},5\n2023,{at},4\n"));
    let loans = crate::data(&format!("year,branch,fee\n{}", rows.concat()));
    let charts = loans.chart(&request("total fee per year by branch as a stacked area")).unwrap();
    assert_eq!(summary(&charts.charts[0]), "stacked area | x=year, y=sum(fee), color=branch");
    assert!(charts.warnings.is_empty(), "{:?}", charts.warnings);
}
