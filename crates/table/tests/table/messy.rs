//! Files as people save them.

use chartsight_table::{DateOrder, Decimal, ReadOptions};

use crate::{dump, everything, failure, lines, read, read_with, sum_by};

const CLEAN: &str =
    "shop,day,sales\nNorth,2024-03-15,1200.5\nSouth,2024-04-02,-30\nEast,2024-12-31,\nNorth,2024-01-20,7\n";

#[test]
fn give_the_same_table_as_a_clean_one() {
    let utf16: Vec<u8> =
        format!("\u{feff}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(dump(&read(utf16)), dump(&read(CLEAN)));
    for text in [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', " | "),
        CLEAN.replace("\nSouth", "\n\n,,\nshop,day,sales\n---,---,---\nSouth"),
        CLEAN.replace("North,2024-01", "north ,2024-01"),
        CLEAN.replace(",South", ", \"South\""),
        format!("\u{feff}{CLEAN}"),
        format!("sep=;\n{}", CLEAN.replace(',', ";")),
        format!("Sales report, spring\nExported by,Ann\n\n{CLEAN}\nSource: the tills\n"),
        format!("Sales report,,\n,,\n{CLEAN}Total,,1177.5\n"),
        "shop;day;sales\nNorth;15.03.2024;1.200,50 €\nSouth;02.04.2024;-30,00 €\nEast;31.12.2024;NA\nNorth;20.01.2024;7 €\n".into(),
        "shop,day,sales\nNorth,3/15/2024,\"$1,200.50\"\nSouth,4/2/2024,($30)\nEast,12/31/2024,n/a\nNorth,1/20/2024,$7\n".into(),
        "shop,day,sales\nNorth,\"Mar 15, 2024\",1 200.5\nSouth,2 April 2024,30-\nEast,20241231,#N/A\nNorth,20-Jan-24,7\n".replace("20241231", "2024/12/31"),
    ] {
        assert_eq!(dump(&read(&text)), dump(&read(CLEAN)), "{text}");
    }
}

#[test]
fn any_quoted_text_survives() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let pieces = ["a", "é", "漢", ",", ";", "\"", "\n", "\r\n", " ", "'", "\t"];
        let mut cell = |row: usize| {
            format!(
                "x{row}{}x",
                (0..random.usize(..6)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>()
            )
        };
        let cells: Vec<String> = (0..8).map(&mut cell).collect();
        let rows: String =
            cells.iter().zip(1..).map(|(cell, n)| format!("\"{}\",{n}\n", cell.replace('"', "\"\""))).collect();
        let table = read(format!("text,n\n{rows}"));
        let expected: Vec<String> = cells.iter().zip(1..).map(|(cell, n)| format!("{cell}|{n}")).collect();
        assert_eq!(lines(&table, &everything(&table)), expected);
    }
}

#[test]
fn any_bytes_give_a_table_or_an_error() {
    let mut random = fastrand::Rng::with_seed(2);
    let pieces = [
        "a", "é", "1", "2020", ",", ";", "\"", "\n", "\r", " ", "-", "/", ".", ":", "{", "[", "]", "}", "Total", "%",
        "(", "Q", "sep=", "Jan", "\u{feff}",
    ];
    let mut tables = 0;
    for _ in 0..3000 {
        let text: String = (0..random.usize(..40)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        if let Ok(table) = read_with(&text, &ReadOptions::default()) {
            tables += usize::from(table.run(&everything(&table)).is_ok());
            _ = table.profile().periods();
        }
    }
    assert!(tables > 100, "only {tables} were read");
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    assert_eq!(
        dump(&read("part,n\n5\" pipe,1\nbolt,2\n3\" nail,3\n")),
        ["part|n", "5\" pipe|1", "bolt|2", "3\" nail|3"]
    );
}

#[test]
fn headers_are_made_distinct_and_whole() {
    assert_eq!(dump(&read("a,a,,a (2)\nx,1,2,3\ny,4,5,6\n"))[0], "a|a (3)|Column 3|a (2)");
    assert_eq!(
        dump(&read("shop,2023,,2024,\n,in,out,in,out\nA,1,2,3,4\nB,5,6,7,8\nC,1,1,1,1\n"))[0],
        "shop|2023 in|2023 out|2024 in|2024 out"
    );
    assert_eq!(dump(&read("bird,mass,wing\n,g,mm\nowl,1,2\ntit,3,4\njay,5,6\n"))[0], "bird|mass (g)|wing (mm)");
    assert_eq!(dump(&read("owl,1.5\ntit,3\n")), ["Column 1|Column 2", "owl|1.5", "tit|3"]);
}

#[test]
fn what_is_ambiguous_names_its_flag() {
    let dates = "day,n\n03/04/2024,1\n05/06/2024,2\n";
    assert!(failure(dates).contains("--dates dmy"));
    for (order, first) in [(DateOrder::Dmy, "2024-04-03|1"), (DateOrder::Mdy, "2024-03-04|1")] {
        assert_eq!(
            dump(&read_with(dates, &ReadOptions { dates: Some(order), ..Default::default() }).unwrap())[1],
            first
        );
    }
    let numbers = "shop;n\nA;1,234\nB;5,678\n";
    assert!(failure(numbers).contains("--decimal comma"));
    assert_eq!(
        dump(&read_with(numbers, &ReadOptions { decimal: Some(Decimal::Comma), ..Default::default() }).unwrap())[1],
        "A|1.234"
    );
    let latin = b"city,n\nOslo,1\nK\xf6ln,2\n";
    assert!(failure(latin).contains("line 3 is not UTF-8 text; name the encoding, such as --encoding"));
    assert_eq!(
        dump(&read_with(latin, &ReadOptions { encoding: Some("latin1".into()), ..Default::default() }).unwrap())[2],
        "Köln|2"
    );
}

#[test]
fn an_ambiguous_column_does_not_block_the_others() {
    assert_eq!(lines(&read("day,shop,n\n03/04/2024,A,1\n05/06/2024,A,2\n"), &sum_by("shop", "n")), ["A|3"]);
}

#[test]
fn a_broken_file_names_the_line() {
    let rows = "x,1\n".repeat(5);
    assert!(failure(format!("a,b\n{rows}y,2,3\n{rows}")).contains("line 7 has 3 cells"));
    assert!(failure(format!("a,b\n{rows}\"y,2\n{rows}")).contains("line 7 is never closed"));
    assert!(failure("a,b\n").contains("no rows"));
    assert!(failure("a,".repeat(20_000) + "\n1\n").contains("limit of 16384"));
}

#[test]
fn totals_are_not_counted_twice() {
    for (text, expected) in [
        ("shop,n\nA,1\nB,2\nTotal,3\n", &["A|1", "B|2"][..]),
        ("shop,n\nAll shops,3\nA,1\nB,2\n", &["A|1", "B|2"]),
        ("shop,n\nA,1\nA,2\nA total,3\nB,4\nB total,4\nGrand Total,7\n", &["A|3", "B|4"]),
        ("shop,year,n\nA,2020,1\nB,2020,2\nTOTAL,2020,3\nA,2021,4\nB,2021,5\nTOTAL,2021,9\n", &["A|5", "B|7"]),
        ("shop,n\n2020,1\n2021,2\nTotal,3\n", &["2020|1", "2021|2"]),
    ] {
        let table = read(text);
        assert_eq!(lines(&table, &sum_by("shop", "n")), expected, "{text}");
        assert!(table.warnings().concat().contains("Left out"));
    }
}

#[test]
fn a_name_that_looks_like_a_total_is_kept() {
    assert_eq!(read("firm,n\nShell,380\nTotal,260\nBP,240\n").profile().rows, 3);
    assert_eq!(read("film,n\nAlien,100\nHeat,180\nTotal Recall,260\n").profile().rows, 3);
}
