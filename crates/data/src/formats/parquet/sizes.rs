//! What a Parquet file would unpack to, checked before anything is allocated.

use polars_parquet::read::FileMetadata;
use polars_parquet_format::PageHeader;
use polars_parquet_format::thrift::protocol::TCompactInputProtocol;

use crate::DataError;
use crate::error::Result;
use crate::limits::{self, Allowance};

/// Run-length coding lets a few bytes declare any number of rows.
pub fn check(bytes: &[u8], metadata: &FileMetadata, allowance: &mut Allowance) -> Result<()> {
    limits::check_table(metadata.num_rows, metadata.schema().columns().len())?;
    for group in &metadata.row_groups {
        for chunk in group.parquet_columns() {
            let values = (chunk.num_values() as u64).max(group.num_rows() as u64);
            let range = chunk.byte_range();
            let pages = bytes
                .get(range.start as usize..range.end as usize)
                .and_then(declared_size);
            let pages =
                pages.ok_or_else(|| DataError::damaged("Parquet", "a page cannot be read"))?;
            allowance.spend(values.saturating_mul(8).max(pages))?;
        }
    }
    if metadata
        .row_groups
        .iter()
        .map(|group| group.num_rows())
        .sum::<usize>()
        != metadata.num_rows
    {
        return Err(DataError::damaged("Parquet", "its counts of rows disagree"));
    }
    Ok(())
}

/// The memory that a column's pages ask for, which polars would allocate unchecked.
fn declared_size(mut pages: &[u8]) -> Option<u64> {
    const LARGEST_HEADER: usize = 16 << 20;
    let mut total = 0;
    while !pages.is_empty() {
        let header = PageHeader::read_from_in_protocol(&mut TCompactInputProtocol::new(
            &mut pages,
            LARGEST_HEADER,
        ))
        .ok()?;
        let values = [
            header.data_page_header.map(|page| page.num_values),
            header.data_page_header_v2.map(|page| page.num_values),
            header.dictionary_page_header.map(|page| page.num_values),
        ];
        let values = values
            .into_iter()
            .flatten()
            .map(|count| u64::from(count.cast_unsigned()))
            .max();
        total += u64::try_from(header.uncompressed_page_size)
            .ok()?
            .max(8 * values.unwrap_or(0));
        pages = pages.get(usize::try_from(header.compressed_page_size).ok()?..)?;
    }
    Some(total)
}
