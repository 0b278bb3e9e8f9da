//! Logs in `.xlsx` and `.ods` workbooks, which these tests write as the formats' standards describe them.

use std::io::{Cursor, Write};

use markov_lab::files::log::{Decimal, LastRow, Options, Remedy, Role, Workbook};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{chained, commands::Folder, naming, read, read_with, rows};

/// Each sheet's name and its rows, with `|` between cells. `'` starts text, `@` a date in days and `#` an error.
type Sheets<'a> = &'a [(&'a str, &'a str)];

fn archive(parts: &[(String, String)]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        writer.start_file(name, SimpleFileOptions::default().compression_level(Some(6))).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn xlsx_of(sheets: &[(&str, String)]) -> Vec<u8> {
    archive(&xlsx_parts(sheets))
}

fn xlsx_parts(sheets: &[(&str, String)]) -> Vec<(String, String)> {
    let each =
        |write: fn(usize, &str) -> String| String::from_iter(sheets.iter().zip(1..).map(|(it, n)| write(n, it.0)));
    let names = each(|n, name| format!(r#"<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>"#));
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link =
        |id: &str, role: &str, to: &str| format!(r#"<Relationship Id="{id}" Type="{kind}/{role}" Target="{to}"/>"#);
    let links = (1..=sheets.len()).map(|n| link(&format!("r{n}"), "worksheet", &format!("worksheets/sheet{n}.xml")));
    let styles = r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#;
    let mut parts = Vec::from(
        [
            (
                "_rels/.rels",
                format!("<Relationships>{}</Relationships>", link("r", "officeDocument", "xl/workbook.xml")),
            ),
            ("xl/workbook.xml", format!(r#"<workbook xmlns:r="{kind}"><sheets>{names}</sheets></workbook>"#)),
            ("xl/_rels/workbook.xml.rels", format!("<Relationships>{}</Relationships>", String::from_iter(links))),
            ("xl/styles.xml", styles.to_owned()),
        ]
        .map(|(name, text)| (name.to_owned(), text)),
    );
    for ((_, rows), n) in sheets.iter().zip(1..) {
        parts.push((
            format!("xl/worksheets/sheet{n}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    parts
}

fn ods_of(sheets: &[(&str, String)]) -> Vec<u8> {
    let tables = sheets.iter().map(|(name, rows)| format!(r#"<table:table table:name="{name}">{rows}</table:table>"#));
    archive(&[("content.xml".to_owned(), format!("<office:body>{}</office:body>", String::from_iter(tables)))])
}

fn in_xml<'a>(sheets: Sheets<'a>, tag: &str, cell: fn(&str) -> String) -> Vec<(&'a str, String)> {
    let row = |row: &str| format!("<{tag}>{}</{tag}>", String::from_iter(row.split('|').map(cell)));
    sheets.iter().map(|(name, rows)| (*name, rows.lines().map(row).collect())).collect()
}

pub fn xlsx(sheets: Sheets) -> Vec<u8> {
    xlsx_of(&in_xml(sheets, "row", |cell| match cell {
        "" => "<c/>".to_owned(),
        "TRUE" | "FALSE" => format!(r#"<c t="b"><v>{}</v></c>"#, u8::from(cell == "TRUE")),
        _ if cell.starts_with('#') => format!(r#"<c t="e"><v>{cell}</v></c>"#),
        _ if cell.starts_with('@') => format!(r#"<c s="1"><v>{}</v></c>"#, 45291.0 + cell[1..].parse::<f64>().unwrap()),
        _ if cell.parse::<f64>().is_ok() => format!("<c><v>{cell}</v></c>"),
        _ => format!(r#"<c t="inlineStr"><is><t>{}</t></is></c>"#, cell.trim_start_matches('\'').replace('¶', "\n")),
    }))
}

fn ods(sheets: Sheets) -> Vec<u8> {
    ods_of(&in_xml(sheets, "table:table-row", |cell| {
        let value = match cell {
            "TRUE" | "FALSE" => format!(r#"office:boolean-value="{}""#, cell.to_lowercase()),
            _ if cell.starts_with('#') => r#"office:string-value="" calcext:value-type="error""#.to_owned(),
            _ if cell.starts_with('@') => {
                let day: f64 = cell[1..].parse().unwrap();
                format!(r#"office:date-value="2024-01-{:02}T{:02}:00:00""#, day.trunc(), day.fract() * 24.0)
            }
            _ if cell.parse::<f64>().is_ok() => format!(r#"office:value="{cell}""#),
            _ => String::new(),
        };
        let text = cell.trim_start_matches('\'').replace('¶', "</text:p><text:p>");
        let comment = "<office:annotation><text:p>Checked</text:p></office:annotation>";
        format!("<table:table-cell {value}>{comment}<text:p>{text}</text:p></table:table-cell>")
    }))
}

const FORMATS: [fn(Sheets) -> Vec<u8>; 2] = [xlsx, ods];

#[test]
fn a_sheet_is_read_by_the_rules_of_csv() {
    let sheet = "|Plant report\n\n|date|state|action|reward¶(€)|ended|note\n|@10|'007|say \"go\", twice|-1.5|TRUE\n\
                 |@2.5|0.30000000000000004|run |2|FALSE|||stray\n\n|@2|0.3|run|1e-3\n|Total|||0.501";
    for format in FORMATS {
        let log = read_with(format(&[("Data", sheet)]), &chained(LastRow::Cut)).unwrap();
        assert_eq!(
            rows(&log),
            [("0.3", "run", 0.001, "0.3"), ("0.3", "run", 2.0, "007"), ("007", "say \"go\", twice", -1.5, "")]
        );
        assert!(log.rows[2].ended);
    }
}

#[test]
fn a_workbook_from_openpyxl_is_read() {
    let log = read(include_bytes!("samples/plant.xlsx")).unwrap();
    assert_eq!(rows(&log), [("new", "run", 90.5, "worn"), ("worn", "mend", -40.0, "new")]);
}

#[test]
fn shared_strings_are_never_taken_for_one_another() {
    let row = |strings: [u8; 4]| {
        format!("<row>{}</row>", String::from_iter(strings.map(|it| format!(r#"<c t="s"><v>{it}</v></c>"#))))
    };
    let book = |blank: &str| {
        let texts = ["s", "a", "r", "s2", "", "worn", "mend", "1", "2"];
        let items =
            texts.map(|text| if text.is_empty() { blank.to_owned() } else { format!("<si><t>{text}</t></si>") });
        let mut parts = xlsx_parts(&[("A", row([0, 1, 2, 3]) + &row([5, 6, 7, 5]))]);
        parts.push(("xl/sharedStrings.xml".to_owned(), format!("<sst>{}</sst>", items.concat())));
        read(archive(&parts))
    };
    assert_eq!(rows(&book("<si><t/></si>").unwrap()), [("worn", "mend", 1.0, "worn")]);
    assert!(book("<si/>").unwrap_err().to_string().contains("shared strings"));
}

#[test]
fn a_number_keeps_its_size_whatever_the_decimal_mark_of_text() {
    for format in FORMATS {
        for decimal in [None, Some(Decimal::Comma)] {
            let book = format(&[("A", "s|a|r|s2\nx|y|1.234|x\nx|y|'2,5|x\nx|y|'1,234|x")]);
            let log = read_with(book, &Options { decimal, ..Options::default() }).unwrap();
            assert_eq!(Vec::from_iter(log.rows.iter().map(|row| row.reward)), [1.234, 2.5, 1.234]);
        }
        let unclear = read(format(&[("A", "s|a|r|s2\nx|y|2.5|x\nx|y|'1,234|x")])).unwrap_err();
        assert_eq!(unclear.remedies, [Remedy::Decimal]);
    }
}

#[test]
fn a_fault_has_the_row_of_its_sheet_however_far_down() {
    let body =
        "\ns|a|r|s2|note\n".to_owned() + &"x|y|1|x|two¶lines and enough words to pass the opening\n".repeat(6000);
    for format in FORMATS {
        assert_eq!(read(format(&[("A", &body)])).unwrap().rows.len(), 6000);
        for (row, cause) in
            [("x|y|#DIV/0!|x", "`r`: `#DIV/0!` is not a number"), ("#N/A|y|1|x", "`s`: `#N/A` is the error")]
        {
            let error = read(format(&[("A", &format!("{body}\n{row}"))])).unwrap_err().to_string();
            assert!(error.contains(&format!("row 6004, column {cause}")), "{error}");
        }
    }
}

#[test]
fn the_only_sheet_that_is_a_log_is_taken_and_otherwise_one_must_be_named() {
    let (notes, may, june) = (("Notes", "Weekly rows"), ("May", "s|a|r|s2\nx|y|5|x"), ("June", "s|a|r|s2\nx|y|6|x"));
    for format in FORMATS {
        assert_eq!(read(format(&[notes, ("Blank", ""), june])).unwrap().rows[0].reward, 6.0);
        let book = format(&[notes, may, ("Blank", ""), june]);
        assert!(Workbook::read("a", &book[..]).unwrap().sheet_names().eq(["Notes", "May", "June"]));
        let named = |sheet: &str| read_with(&*book, &Options { sheet: Some(sheet.to_owned()), ..Options::default() });
        assert_eq!(named("june").unwrap().rows[0].reward, 6.0);
        let none = read_with(&*book, &naming(&[(Role::State, "wear")]));
        for error in [read(&*book), named("July"), none].map(Result::unwrap_err) {
            assert!(error.remedies[0] == Remedy::Sheet && error.to_string().contains("`May`, `June`"), "{error}");
        }
    }
}

#[test]
fn repeated_rows_and_cells_of_an_ods_sheet_count() {
    let cell = |text: &str, times: u64| {
        format!(
            r#"<table:table-cell table:number-columns-repeated="{times}"><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    let row = |cells: String, times: u64| {
        format!(r#"<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>"#)
    };
    let header = row(cell("", 2) + &String::from_iter(["s", "a", "r", "s2"].map(|name| cell(name, 1))), 1);
    let book = |rest: String| ods_of(&[("A", header.clone() + &rest + &row(cell("", 16_384), 1_048_000))]);
    let log = read(book(row(cell("", 9), 3) + &row(cell("", 2) + &cell("7", 4) + &cell("", 16_378), 2))).unwrap();
    assert_eq!(rows(&log), [("7", "7", 7.0, "7"); 2]);
    for huge in
        [row(cell("7", 6), u64::MAX), row(cell("7", u64::MAX), 1), row(cell("", 1), 1 << 60) + &row(cell("7", 6), 1)]
    {
        let error = read(book(huge)).unwrap_err().to_string();
        assert!(error.contains("the limit"), "{error}");
    }
}

#[test]
fn a_workbook_past_a_limit_or_damaged_is_refused() {
    let sheet = |rows: &str| xlsx_of(&[("A", rows.to_owned())]);
    let swollen = sheet(&"<row/>".repeat(6_000_000));
    // The archive's directory comes last, and gives a part's unpacked size 24 bytes into its entry.
    let mut lying = swollen.clone();
    let entry = lying.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    lying[entry + 24..][..4].copy_from_slice(&1000_u32.to_le_bytes());
    let whole = xlsx(&[("A", "s|a|r|s2\nx|y|1|x")]);
    for (bytes, cause) in [
        (sheet(r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#), "row 1,048,576 and column 16,384"),
        (swollen, "unpacks to more than"),
        (lying, "damaged"),
        (whole[..whole.len() / 2].to_vec(), "damaged"),
        (sheet(r#"<row><c t="s"><v>9</v></c></row>"#), "damaged"),
        (sheet(""), "every sheet is empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".to_vec(), "an .xls workbook"),
    ] {
        let error = read(bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn learn_and_check_take_a_workbook_with_bins() {
    let (folder, sheet) = (Folder::new(), "s|a|r\n1.5|x|1\n2.5|x|2\n3.5|y|3\n4.5|y|4");
    folder.write("log.ods", ods(&[("A", sheet), ("B", sheet)]));
    assert!(folder.call("learn log.ods --last-row cut").1.contains("--sheet NAME"));
    assert_eq!(folder.json("learn log.ods --last-row cut --sheet B --bins s=2")["states"], 2);
    folder.run("check log.ods --last-row cut --sheet B --bins s=2");
}
