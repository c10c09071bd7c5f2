//! A table gives the same rows from a database as from a file.
//!
//! The tests of servers are ignored unless asked for. `scripts/with_postgres.sh` starts the one that PostgreSQL's need. Trino's
//! take `trino://HOST:PORT` from `CHARTSIGHT_TRINO`, and write to its `memory` catalog.

use chartsight::{Data, ReadOptions, Value};
use table::{
    Aggregate, Arithmetic, Bins, Condition, Filter, Formula, Key, Measure, Op, Query, Storage, Table, TimeUnit,
};

use crate::{best, gallery, root, summary};

enum Engine {
    Sqlite(tempfile::TempDir),
    Postgres(String),
    Trino(String),
}

fn server(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("{variable} must hold an address"))
}

fn quoted(text: &str, quote: &str) -> String {
    format!("{quote}{}{quote}", text.replace(quote, &quote.repeat(2)))
}

impl Engine {
    fn address(&self) -> String {
        match self {
            Self::Sqlite(folder) => folder.path().join("all.db").display().to_string(),
            Self::Postgres(address) => address.clone(),
            Self::Trino(address) => format!("{address}/memory/default"),
        }
    }

    fn execute(&self, sql: &str) {
        match self {
            Self::Sqlite(_) => rusqlite::Connection::open(self.address()).unwrap().execute_batch(sql).unwrap(),
            Self::Postgres(address) => {
                postgres::Client::connect(address, postgres::NoTls).unwrap().batch_execute(sql).unwrap()
            }
            Self::Trino(address) => {
                let headers = [("X-Trino-User", "test"), ("X-Trino-Catalog", "memory"), ("X-Trino-Schema", "default")];
                let with =
                    |request| headers.iter().fold(request, |own: ureq::Request, (name, value)| own.set(name, value));
                let mut response =
                    with(ureq::post(&format!("{}/v1/statement", address.replace("trino:", "http:")))).send_string(sql);
                loop {
                    let page: serde_json::Value = serde_json::from_reader(response.unwrap().into_reader()).unwrap();
                    assert!(page["error"].is_null(), "{}", page["error"]["message"]);
                    let Some(next) = page["nextUri"].as_str() else { break };
                    response = with(ureq::get(next)).call();
                }
            }
        }
    }

    /// Makes a table of the cells of a CSV, with these types. An empty cell is null.
    fn load(&self, name: &str, text: &str, types: &[&str]) -> ReadOptions {
        let (mut reader, table) = (csv::Reader::from_reader(text.as_bytes()), quoted(name, "\""));
        let columns = Vec::from_iter(
            reader.headers().unwrap().iter().zip(types).map(|(name, kind)| format!("{} {kind}", quoted(name, "\""))),
        );
        let cell = |(cell, kind): (&str, &&str)| match self {
            _ if cell.is_empty() => "NULL".into(),
            Self::Trino(_) => format!("CAST({} AS {kind})", quoted(cell, "'")),
            _ => quoted(cell, "'"),
        };
        let rows = Vec::from_iter(
            reader
                .records()
                .map(|row| format!("({})", Vec::from_iter(row.unwrap().iter().zip(types).map(cell)).join(", "))),
        );
        self.execute(&format!("DROP TABLE IF EXISTS {table}"));
        self.execute(&format!("CREATE TABLE {table} ({})", columns.join(", ")));
        rows.chunks(if let Self::Trino(_) = self { 500 } else { 50_000 })
            .for_each(|rows| self.execute(&format!("INSERT INTO {table} VALUES {}", rows.join(", "))));
        ReadOptions { sheet: Some(name.into()), ..ReadOptions::default() }
    }

    /// The table from the text, and from here.
    fn both(&self, name: &str, text: &str, types: &[&str]) -> [Data; 2] {
        [
            Data::read(name, text.as_bytes(), &Default::default()),
            Data::open(self.address(), &self.load(name, text, types)),
        ]
        .map(Result::unwrap)
    }
}

fn assert_same(mut rows: [Vec<Vec<Value>>; 2], what: &dyn std::fmt::Debug) {
    let rounded = |cell: &Value| {
        if let Value::Number(own) = cell { format!("{:.8e}", own + 1.234e-7) } else { format!("{cell:?}") }
    };
    rows.iter_mut().for_each(|rows| rows.sort_by_cached_key(|row| Vec::from_iter(row.iter().map(rounded))));
    assert_eq!(rows[0].len(), rows[1].len(), "{what:?}");
    for (a, b) in rows[0].iter().zip(&rows[1]) {
        let is_near = |(a, b): (&Value, &Value)| {
            a == b || matches!((a, b), (Value::Number(a), Value::Number(b)) if (a - b).abs() <= 1e-9 * a.abs().max(1.0))
        };
        assert!(a.iter().zip(b).all(is_near), "{a:?} and {b:?} for {what:?}");
    }
}

fn assert_same_chart(both: &[Data; 2], turns: &str) {
    let figures = both.each_ref().map(|data| best(data, turns));
    assert_eq!(summary(&figures[0]).to_lowercase(), summary(&figures[1]).to_lowercase());
    let row = |own: &chartsight::Datum| {
        let numbers = own.range.into_iter().chain(own.quartiles).flatten().chain([own.count as f64]).map(Value::from);
        let cells = [&own.x, &own.y, &own.color, &own.size, &own.facet]
            .map(|cell| cell.text().map_or(cell.clone(), |text| text.to_lowercase().as_str().into()));
        cells.into_iter().chain(numbers).collect()
    };
    assert_same(figures.map(|figure| figure.plot.rows().iter().map(row).collect()), &turns);
}

fn the_gallery(engine: &Engine) {
    for name in ["penguins", "gapminder", "seattle-weather"] {
        let text = std::fs::read_to_string(root().join(format!("examples/{name}.csv"))).unwrap();
        let kind = |column: &table::Column| match column.storage {
            Storage::Number if column.whole => "bigint",
            Storage::Number => "double precision",
            Storage::Time => "date",
            Storage::Text => "varchar",
        };
        let both = engine.both(name, &text, &Vec::from_iter(crate::data(&text).profile().columns.iter().map(kind)));
        gallery::questions()
            .values()
            .filter(|words| words[0].starts_with(name))
            .for_each(|words| assert_same_chart(&both, &words[1..].join(" > ")));
    }
    let wide = "land,2019,2020,2021\nPeru,1,2,3\nChad,4,,6\nIraq,2,5,8\nTotal,7,7,17\n";
    assert_same_chart(
        &engine.both("harvest", wide, &["varchar", "integer", "integer", "integer"]),
        "harvest over time by land",
    );
}

const TEXTS: [&str; 14] = [
    "O'Brien",
    "say \"hi\"",
    "back\\slash",
    "100%",
    "a_b",
    "axb",
    "North",
    "North",
    "north",
    " North ",
    "Élan",
    "n/a",
    "",
    "$0'); --",
];
const NAMES: [&str; 8] = ["Who's \"it\"; --", "select", "Unit Price ($0)", "größe", "when", "zoned", "digits", "days"];

/// Seeded queries of a table with all that engines differ in.
fn awkward_queries(engine: &Engine, count: usize) {
    let (mut random, mut writer) = (fastrand::Rng::with_seed(9), csv::Writer::from_writer(Vec::new()));
    writer.write_record(NAMES).unwrap();
    for row in 0..300 {
        // From a Saturday at the end of a year into the next.
        let time = Value::Time(1_609_000_000_000 + random.i64(0..200) * 6_400_000 + 1000).to_string().replace('T', " ");
        let cells = [
            TEXTS[row % TEXTS.len()].into(),
            random.i32(-2..9).to_string(),
            format!("{:.2}", random.f64() * 90.0 - 10.0),
            format!("{:.1}", random.f64()),
            time.clone(),
            format!("{time}+00:00"),
            random.i32(1..50).to_string(),
            time[..10].into(),
        ];
        writer.write_record(cells.map(|cell| if random.u8(..12) == 0 { String::new() } else { cell })).unwrap();
    }
    let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
    let types =
        ["varchar", "integer", "decimal(9, 2)", "real", "timestamp", "timestamp with time zone", "varchar", "varchar"];
    let options = engine.load("odd \"One\"", &text, &types);
    let tables =
        [Table::read("odd", text.as_bytes(), &Default::default()), Table::open(engine.address().as_ref(), &options)]
            .map(Result::unwrap);
    let units = Vec::from_iter(TimeUnit::all());
    for _ in 0..count {
        let mut random = random.fork();
        let mut pick = |count: usize| random.usize(..count);
        let (amount, other, time) =
            (NAMES[[1, 2, 3, 6][pick(4)]], NAMES[[1, 2, 6][pick(3)]], NAMES[[4, 5, 7][pick(3)]]);
        let formula =
            if pick(2) == 0 { amount.into() } else { Formula::binary(amount, Arithmetic::ALL[pick(4)], other) };
        let conditions = [
            Condition::new(NAMES[0], Op::ALL[pick(6)], TEXTS[pick(11)]),
            Condition {
                negated: pick(2) == 0,
                ..Condition::new(NAMES[0], Op::Like, ["%'%", "%\\%", "a\\_b", "A_B", "éL%", "%\\\\%", "NOR%"][pick(7)])
            },
            Condition::new(amount, Op::ALL[pick(6)], [0.3, 4.0][pick(2)]),
            Condition::new(NAMES[pick(8)], Op::ALL[pick(2)], Value::Null),
            Condition::new(time, Op::ALL[pick(6)], "2021-01-03"),
            Condition { time_unit: Some(TimeUnit::Weekday), ..Condition::new(time, Op::Equal, 7.0) },
        ];
        let keys = [
            Key::Value(NAMES[0].into()),
            Key::Value(NAMES[pick(8)].into()),
            Key::Time(time.into(), units[pick(units.len())]),
            Key::Bin(formula.clone(), Bins { start: -1.0, step: 0.1, count: 30, log: pick(2) == 0 }),
            Key::Bin(time.into(), Bins { start: 1.609e12, step: 1e8, count: 9, log: false }),
        ];
        let aggregates =
            [Aggregate::Count, Aggregate::Distinct, Aggregate::Sum, Aggregate::Mean, Aggregate::Median, Aggregate::Min];
        let measures = [
            Measure::Rows,
            Measure::Of(aggregates[pick(6)], formula.clone()),
            Measure::Quantile(0.25, formula),
            Measure::Of(Aggregate::Max, NAMES[pick(8)].into()),
        ];
        let query = Query {
            unpivot: None,
            ends: None,
            filter: Filter(
                (0..pick(3)).map(|_| (0..=pick(2)).map(|_| conditions[pick(6)].clone()).collect()).collect(),
            ),
            keys: (0..=pick(2)).map(|_| keys[pick(5)].clone()).collect(),
            measures: if pick(6) == 0 { Vec::new() } else { measures.into() },
        };
        let rows = |table: &Table| {
            let columns = table.run(&query).unwrap_or_else(|error| panic!("{error} for {query:?}")).columns;
            (0..columns[0].len()).map(|row| columns.iter().map(|own| own[row].clone()).collect()).collect()
        };
        assert_same(tables.each_ref().map(rows), &query);
    }
}

/// What the sample lacks is found all the same.
fn beyond_the_sample(engine: &Engine) {
    let row = |at: usize| {
        format!(
            "{},{}\n",
            if at == 30_002 {
                "Zanzibar"
            } else if at == 30_004 {
                "OSLO"
            } else {
                ["Oslo", "Rome", "Lima"][at / 7 % 3]
            },
            at % 97
        )
    };
    let both = engine.both(
        "rain",
        &format!("city,rain\n{}", String::from_iter((0..31_000).map(row))),
        &["varchar", "integer"],
    );
    assert!(both[1].profile().sampled <= 20_000 && both[1].profile().rows == 31_000);
    ["median rain by city", "total rain in Zanzibar", "distribution of rain"]
        .iter()
        .for_each(|question| assert_same_chart(&both, question));
}

/// Only the ends of a ranking are fetched, and its notes still count all the rest.
fn a_ranking_of_many(engine: &Engine) {
    let row = |at: usize| {
        format!(
            "Z{}x,{}\n",
            at % 2503,
            if at.is_multiple_of(9) { String::new() } else { (at * at % 100_003).to_string() }
        )
    };
    let both = engine.both(
        "orders",
        &format!("customer,revenue\n{}", String::from_iter((0..4000).map(row))),
        &["varchar", "integer"],
    );
    for question in ["top 10 customers by total revenue", "total revenue by customer, ascending"] {
        assert_same_chart(&both, question);
        assert_eq!(best(&both[0], question).plot.notes(), best(&both[1], question).plot.notes());
    }
    let table =
        Table::open(engine.address().as_ref(), &ReadOptions { sheet: Some("orders".into()), ..ReadOptions::default() })
            .unwrap();
    let query = Query {
        keys: vec![Key::Value("customer".into())],
        measures: vec![Measure::Rows],
        ends: Some(5),
        ..Query::default()
    };
    let answer = table.run(&query).unwrap();
    assert_eq!((answer.columns[0].len(), answer.rest.groups, answer.rest.counts[1]), (10, 2493, 3985));
}

fn fault(address: &str, table: Option<&str>) -> String {
    Data::open(address, &ReadOptions { sheet: table.map(String::from), ..ReadOptions::default() })
        .err()
        .unwrap()
        .to_string()
}

#[test]
fn sqlite_gives_the_rows_of_a_file_and_is_left_as_it_was() {
    let engine = Engine::Sqlite(tempfile::tempdir().unwrap());
    the_gallery(&engine);
    awkward_queries(&engine, 400);
    beyond_the_sample(&engine);
    a_ranking_of_many(&engine);
    engine.execute("CREATE VIEW wet AS SELECT * FROM rain WHERE rain > 5");
    let before = std::fs::read(engine.address()).unwrap();
    let view =
        Data::open(engine.address(), &ReadOptions { sheet: Some("WET".into()), ..ReadOptions::default() }).unwrap();
    assert_eq!(crate::values(&best(&view, "minimum rain in Rome by city")), ["Rome=6"]);
    assert!(fault(&engine.address(), None).contains("name a table with --table; the choices are gapminder, harvest"));
    assert!(fault(&engine.address(), Some("penguin")).ends_with("did you mean \"penguins\"?"));
    assert!(std::fs::read(engine.address()).unwrap() == before);
}

#[test]
#[ignore = "it needs a server"]
fn postgres_gives_the_rows_of_a_file() {
    let engine = Engine::Postgres(server("CHARTSIGHT_POSTGRES"));
    the_gallery(&engine);
    awkward_queries(&engine, 400);
    beyond_the_sample(&engine);
    a_ranking_of_many(&engine);
}

#[test]
#[ignore = "it needs a server"]
fn postgres_is_only_read_within_the_time_and_in_the_zone_that_is_named() {
    let engine = Engine::Postgres(server("CHARTSIGHT_POSTGRES"));
    engine.execute(
        "DROP SCHEMA IF EXISTS traps CASCADE; CREATE SCHEMA traps; CREATE SEQUENCE traps.counter;
        CREATE VIEW traps.writes AS SELECT nextval('traps.counter') AS n; CREATE VIEW traps.slow AS SELECT pg_sleep(20)::text AS n;
        CREATE TABLE traps.late AS SELECT timestamptz '2024-03-03 23:30+00' AS sold, 'NaN'::float8 AS n, '{1}'::int[] AS list",
    );
    assert!(fault(&engine.address(), Some("traps.writes")).contains("read-only"));
    assert!(fault(&format!("{}?timeout=1", engine.address()), Some("slow")).contains("it took over 1 s"));
    let first = |options: &str| {
        let data = Data::open(
            engine.address() + options,
            &ReadOptions { sheet: Some("late".into()), ..ReadOptions::default() },
        );
        Vec::from_iter(data.unwrap().rows(0, 1).unwrap()[0].iter().map(Value::to_string))
    };
    assert_eq!(
        [first(""), first("?timezone=Europe/Oslo")],
        [["2024-03-03T23:30:00", "", "{1}"], ["2024-03-04T00:30:00", "", "{1}"]]
    );
}

#[test]
#[ignore = "it needs a server"]
fn postgres_is_reached_over_tls_only_with_a_certificate_that_is_trusted() {
    let engine = Engine::Postgres(server("CHARTSIGHT_POSTGRES"));
    let options = engine.load("secured", "shop,sales\nA,1\nB,2\n", &["text", "integer"]);
    let address = engine.address().replace("postgres@", "reader:p%40ss%2Fword@");
    let trusting = format!("{address}?sslrootcert={}", server("CHARTSIGHT_AUTHORITY"));
    let saved =
        best(&Data::open(&trusting, &options).unwrap(), "sales by shop").export(chartsight::Format::Chart).unwrap();
    assert!(!String::from_utf8(saved).unwrap().contains("reader"));
    for (address, cause) in [
        (format!("{address}?sslmode=require"), "sslrootcert"),
        (trusting.replace("localhost", "127.0.0.1"), "not valid for name"),
        (trusting.replace("p%40", "o"), "password"),
    ] {
        let message = fault(&address, Some("secured"));
        assert!(message.contains(cause) && !message.contains("Fword"), "{message}");
    }
}

#[test]
#[ignore = "it needs a server"]
fn trino_gives_the_rows_of_a_file() {
    let engine = Engine::Trino(server("CHARTSIGHT_TRINO"));
    the_gallery(&engine);
    awkward_queries(&engine, 100);
    beyond_the_sample(&engine);
    a_ranking_of_many(&engine);
}

#[test]
fn a_server_that_says_nothing_or_hangs_up_is_an_error_without_the_password() {
    let (silent, rude) =
        (std::net::TcpListener::bind("127.0.0.1:0").unwrap(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let places = [&silent, &rude].map(|own| own.local_addr().unwrap());
    std::thread::spawn(move || rude.incoming().for_each(drop));
    for (place, start) in places.iter().flat_map(|place| {
        ["postgres://me:hunter2", "trino://me", "trino://me:hunter2", "mysql://me:hunter2"].map(|start| (place, start))
    }) {
        let message = fault(&format!("{start}@{place}/a/b?timeout=1"), Some("c"));
        assert!(message.contains(&format!("://{place}/a/b: ")) && !message.contains("hunter2"), "{message}");
    }
}
