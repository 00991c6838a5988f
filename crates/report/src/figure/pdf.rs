//! The PDF back end of a canvas, with its font embedded. `assets/subset_font.py` makes that font.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use itertools::Itertools;
use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::{
    CidFontType, FontFlags, LineJoinStyle, SystemInfo, TextRenderingMode, UnicodeCmap,
};
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str};
use unicode_normalization::UnicodeNormalization;

/// Makes the smallest type, of 12 pixels, 7.4 points.
pub(crate) const POINTS_PER_PIXEL: f64 = 0.62;

const FONT: Name = Name(b"SEMIGR+SemigraphSans");
const FONT_FILE: &[u8] = include_bytes!("../../assets/sans.ttf.zlib");
const IDENTITY: SystemInfo = SystemInfo {
    registry: Str(b"Adobe"),
    ordering: Str(b"Identity"),
    supplement: 0,
};
/// How far a Bézier handle lies from its end of a quarter circle, in radii.
const HANDLE: f64 = 0.5523;

/// Each character's glyph, and its width in thousandths of the size.
static GLYPHS: LazyLock<BTreeMap<char, (u16, u16)>> = LazyLock::new(|| {
    let numbers = include_str!("../../assets/sans-glyphs.txt")
        .split_whitespace()
        .flat_map(str::parse::<u16>);
    let entry =
        |(code, glyph, width): (u16, _, _)| Some((char::from_u32(code.into())?, (glyph, width)));
    numbers.tuples().filter_map(entry).collect()
});

/// A page being drawn, in pixels from its top left.
pub(super) struct Page {
    content: Content,
    used: BTreeMap<char, (u16, u16)>,
}

impl Page {
    pub fn new() -> Self {
        let mut content = Content::new();
        content.set_line_join(LineJoinStyle::RoundJoin);
        Self {
            content,
            used: BTreeMap::new(),
        }
    }

    /// Lines through the points of each part, closed if they have a `fill`.
    pub fn shape<P: IntoIterator<Item = (f64, f64)>>(
        &mut self,
        parts: impl Iterator<Item = P>,
        fill: Option<&str>,
        outline: (&str, f64),
    ) {
        let mut parts = parts.map(P::into_iter).peekable();
        if parts.peek().is_none() {
            return;
        }
        self.choose_colours(fill, outline);
        for part in parts {
            for (index, (x, y)) in part.enumerate() {
                match index {
                    0 => self.content.move_to(rounded(x), rounded(y)),
                    _ => self.content.line_to(rounded(x), rounded(y)),
                };
            }
            if fill.is_some() {
                self.content.close_path();
            }
        }
        self.paint(fill);
    }

    pub fn circle(
        &mut self,
        (x, y): (f64, f64),
        radius: f64,
        fill: Option<&str>,
        outline: (&str, f64),
    ) {
        self.choose_colours(fill, outline);
        self.content.move_to(rounded(x + radius), rounded(y));
        for (right, down) in [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)] {
            let turned = |(a, b): (f64, f64)| {
                [
                    x + radius * (a * right - b * down),
                    y + radius * (a * down + b * right),
                ]
                .map(rounded)
            };
            let [[x1, y1], [x2, y2], [x3, y3]] =
                [(1.0, HANDLE), (HANDLE, 1.0), (0.0, 1.0)].map(turned);
            self.content.cubic_to(x1, y1, x2, y2, x3, y3);
        }
        self.paint(fill);
    }

    /// Text that starts at this point of its baseline. There is one font, so bold type is outlined.
    pub fn text(&mut self, (x, y): (f64, f64), size: f64, colour: &str, bold: bool, text: &str) {
        let glyphs = glyphs(text);
        let codes = glyphs
            .iter()
            .flat_map(|(_, (glyph, _))| glyph.to_be_bytes())
            .collect_vec();
        self.used.extend(glyphs);
        self.choose_colours(Some(colour), (colour, size / 24.0));
        let mode = if bold {
            TextRenderingMode::FillStroke
        } else {
            TextRenderingMode::Fill
        };
        let text = self.content.begin_text();
        text.set_font(FONT, size as f32)
            .set_text_rendering_mode(mode);
        text.set_text_matrix([1.0, 0.0, 0.0, -1.0, rounded(x), rounded(y)]);
        text.show(Str(&codes)).end_text();
    }

    /// The file, which holds no date, so that equal figures are equal bytes.
    pub fn finish(self, width: f64, height: f64) -> Vec<u8> {
        let [
            catalog,
            pages,
            page,
            contents,
            font,
            glyphs,
            descriptor,
            file,
            characters,
        ] = [1, 2, 3, 4, 5, 6, 7, 8, 9].map(Ref::new);
        let [scale, width, height] =
            [1.0, width, height].map(|pixels| rounded(pixels * POINTS_PER_PIXEL));
        let mut pdf = Pdf::new();
        // Later versions make pdflatex warn.
        pdf.set_version(1, 4);
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        let mut sheet = pdf.page(page);
        sheet
            .parent(pages)
            .media_box(Rect::new(0.0, 0.0, width, height))
            .contents(contents);
        sheet.resources().fonts().pair(FONT, font);
        drop(sheet);
        let mut upright = Content::new();
        upright.transform([scale, 0.0, 0.0, -scale, 0.0, height]);
        let drawing = [&upright.finish(), b"\n".as_slice(), &self.content.finish()].concat();
        pdf.stream(contents, &compress_to_vec_zlib(&drawing, 6))
            .filter(Filter::FlateDecode);

        pdf.type0_font(font)
            .base_font(FONT)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(characters);
        let mut map = UnicodeCmap::new(Name(b"Characters"), IDENTITY);
        let mut face = pdf.cid_font(glyphs);
        face.subtype(CidFontType::Type2)
            .base_font(FONT)
            .system_info(IDENTITY)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"));
        let mut widths = face.widths();
        for (character, (glyph, width)) in self.used.into_iter().unique_by(|(_, (glyph, _))| *glyph)
        {
            widths.consecutive(glyph, [width.into()]);
            map.pair(glyph, character);
        }
        drop(widths);
        drop(face);
        pdf.font_descriptor(descriptor)
            .name(FONT)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(-544.0, -303.0, 1302.0, 980.0))
            .italic_angle(0.0)
            .ascent(905.0)
            .descent(-212.0)
            .cap_height(688.0)
            .stem_v(80.0)
            .font_file2(file);
        pdf.stream(file, FONT_FILE).filter(Filter::FlateDecode);
        pdf.cmap(characters, &map.finish());
        pdf.finish()
    }

    fn choose_colours(&mut self, fill: Option<&str>, (outline, width): (&str, f64)) {
        if let Some([red, green, blue]) = fill.map(channels) {
            self.content.set_fill_rgb(red, green, blue);
        }
        let [red, green, blue] = channels(outline);
        self.content
            .set_stroke_rgb(red, green, blue)
            .set_line_width(rounded(width));
    }

    fn paint(&mut self, fill: Option<&str>) {
        match fill {
            Some(_) => self.content.fill_nonzero_and_stroke(),
            None => self.content.stroke(),
        };
    }
}

/// The width of `text` at a size of 1.
pub(super) fn width(text: &str) -> f64 {
    let widths = glyphs(text)
        .into_iter()
        .map(|(_, (_, width))| f64::from(width));
    widths.sum::<f64>() / 1000.0
}

/// A character that the font lacks prints as its code, as in the LaTeX tables.
fn glyphs(text: &str) -> Vec<(char, (u16, u16))> {
    let spelt = |character: char| match GLYPHS.contains_key(&character) {
        true => character.to_string(),
        false => format!("[U+{:04X}]", u32::from(character)),
    };
    let text: String = text.nfc().map(spelt).collect();
    text.chars().map(|each| (each, GLYPHS[&each])).collect()
}

/// Of `#rgb` or `#rrggbb`.
fn channels(colour: &str) -> [f32; 3] {
    let digits = colour.trim_prefix('#');
    let (value, bits) = (
        u32::from_str_radix(digits, 16).unwrap_or(0),
        4 * digits.len() / 3,
    );
    let full = (1 << bits) - 1;
    [2, 1, 0].map(|place| rounded(f64::from(value >> (place * bits) & full) / f64::from(full)))
}

fn rounded(value: f64) -> f32 {
    ((value * 100.0).round() / 100.0) as f32
}
