//! Writes the smallest workbook that Excel opens: one sheet, with its text in the cells.

use std::io::{self, BufWriter, Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Cell, Field};

const MOST_ROWS: usize = (1 << 20) - 1;
const MOST_COLUMNS: usize = 1 << 14;
const LONGEST_TEXT: usize = (1 << 15) - 1;
const SCHEMAS: &str = "http://schemas.openxmlformats.org";

pub(super) fn write(fields: &[Field], rows: usize, out: &mut dyn Write) -> io::Result<()> {
    if rows > MOST_ROWS || fields.len() > MOST_COLUMNS {
        return Err(too_large("1,048,575 rows and 16,384 columns"));
    }
    let office = format!("{SCHEMAS}/officeDocument/2006/relationships");
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships"><Relationship Id="r1" Type="{office}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let kind = |part: &str, kind: &str| {
        format!(
            r#"<Override PartName="/xl/{part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>"#
        )
    };
    let types = format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{}{}</Types>"#,
        kind("workbook", "sheet.main"),
        kind("worksheets/sheet1", "worksheet"),
    );
    let book = format!(
        r#"<workbook xmlns="{SCHEMAS}/spreadsheetml/2006/main" xmlns:r="{office}"><sheets><sheet name="Labels" sheetId="1" r:id="r1"/></sheets></workbook>"#
    );
    let start = format!(r#"<worksheet xmlns="{SCHEMAS}/spreadsheetml/2006/main"><sheetData>"#);
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [
        ("[Content_Types].xml", types),
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", book),
        (
            "xl/_rels/workbook.xml.rels",
            link("worksheet", "worksheets/sheet1.xml"),
        ),
        ("xl/worksheets/sheet1.xml", start),
    ] {
        archive.start_file(
            name,
            SimpleFileOptions::DEFAULT.compression_method(zip::CompressionMethod::Deflated),
        )?;
        archive.write_all(text.as_bytes())?;
    }
    let mut sheet = BufWriter::new(&mut archive);
    write_row(
        fields.iter().map(|field| Cell::Text(&field.name)),
        &mut sheet,
    )?;
    for row in 0..rows {
        write_row(fields.iter().map(|field| field.cell(row)), &mut sheet)?;
    }
    sheet.write_all(b"</sheetData></worksheet>")?;
    sheet.flush()?;
    drop(sheet);
    out.write_all(archive.finish()?.get_ref())?;
    out.flush()
}

fn write_row<'a>(cells: impl Iterator<Item = Cell<'a>>, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "<row>")?;
    for cell in cells {
        match cell {
            Cell::Missing => write!(out, "<c/>")?,
            Cell::Number(number) => write!(out, "<c><v>{number:?}</v></c>")?,
            Cell::Text(text) if text.encode_utf16().count() > LONGEST_TEXT => {
                return Err(too_large("32,767 characters in a cell"));
            }
            Cell::Text(text) => write!(
                out,
                r#"<c t="inlineStr"><is><t>{}</t></is></c>"#,
                escaped(text)
            )?,
        }
    }
    write!(out, "</row>")
}

/// XML cannot hold control characters, so Excel spells them as `_x0007_`.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in html_escape::encode_text(&text.replace("_x0", "_x005F_x0")).chars() {
        match letter {
            '\0'..='\x08' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}' => {
                escaped += &format!("_x{:04X}_", u32::from(letter));
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}

fn too_large(limit: &str) -> io::Error {
    io::Error::other(format!(
        "a workbook holds at most {limit}; end the name with .csv or .parquet"
    ))
}
