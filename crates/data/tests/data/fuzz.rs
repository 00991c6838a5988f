//! A seeded mutation fuzzer over every reader. For a longer run:
//! `FUZZ_ROUNDS=5000 FUZZ_SEED=2 cargo test -p semigraph-data fuzz`. `FUZZ_ONLY=gml` picks samples.

use std::alloc::{GlobalAlloc, Layout, System};
use std::time::{Duration, Instant};
use std::{env, fs, panic};

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use semigraph_data::{DataSet, Format, ReadOptions, read_scores};

use crate::properties::{Example, unzip, zip};
use crate::support::sample;

/// Just above what the decompression limit lets a small file use.
const LARGEST_ALLOCATION: usize = 600 << 20;
const LONGEST_READ: Duration = Duration::from_secs(20);

/// Fails a runaway allocation, which aborts the tests and leaves the input in `target/tmp`.
struct Capped;

// SAFETY: every call goes to the system allocator unchanged, or reports failure with a null pointer.
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST_ALLOCATION {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller's promises about `layout` are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System.alloc` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Capped = Capped;

const TOKENS: [&[u8]; 24] = [
    b"\"",
    b",",
    b";",
    b"\t",
    b" ",
    b"\n",
    b"\r",
    b"#",
    b"[",
    b"]",
    b":",
    b"-",
    b"0",
    b"NA",
    b"1e308",
    b"nan",
    b"label",
    b"4294967295",
    b"99999999999999999999",
    "é".as_bytes(),
    b"\0\0\0\0",
    b"\xff\xff\xff\xff",
    b"\xff\xff\xff\x7f",
    b"\xfe\xff\xff\xff\x07",
];

fn mutate(bytes: &mut Vec<u8>, random: &mut Xoshiro256PlusPlus) {
    for _ in 0..random.random_range(1..4) {
        let start = random.random_range(0..=bytes.len());
        let span = |length: usize| start..bytes.len().min(start + length);
        let token = TOKENS.choose(random).unwrap().to_vec();
        let (span, replacement) = match random.random_range(0..16) {
            0..4 => (span(1), vec![random.random()]),
            4..6 => (span(1), vec![random.random_range(0..20)]),
            6..10 => (span(token.len()), token),
            10..12 => (span(0), token),
            12..14 => (span(random.random_range(1..20)), Vec::new()),
            14 => (span(0), bytes[span(random.random_range(1..60))].to_vec()),
            _ => (span(bytes.len()), Vec::new()),
        };
        bytes.splice(span, replacement);
    }
}

fn seeds() -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(sample(""))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_file())
        .sorted();
    let mut seeds = paths
        .map(|path| (path.display().to_string(), fs::read(path).unwrap()))
        .collect_vec();
    let example = Example {
        rows: vec![vec![0.5, 1.0], vec![2.0, 0.0], vec![3.0, 4.5]],
        classes: vec![0.0, 1.0, 1.0],
    };
    for name in [
        "tables/ponds-sparse.arff",
        "tables/seeds.dat",
        "tables/orange.tab",
        "tables/rows.jsonl",
        "tables/hf.parquet",
        "networks/twoarcs.net",
        "networks/out.bip",
        "scores/long.csv",
    ] {
        seeds.push((name.into(), fs::read(sample("cases").join(name)).unwrap()));
    }
    seeds.push(("idx".into(), example.idx()));
    seeds.push(("quoted".into(), example.delimited(";", ",", "\"", "\r\n")));
    seeds.push((
        "mixed".into(),
        "Title\nid,x,c,d,label\n1,1.5,a,1/2/24,p\n2,,b,3/2/24,\n3,4,a,,q\n4,1,a,,\nTotal,6,,,\n"
            .into(),
    ));
    seeds.push((
        "adjacency".into(),
        ",a,b,c,d\na,0,1,0,0\nb,1,0,0,2\nc,0,0,0,0\nd,0,2,0,0\n".into(),
    ));
    seeds
}

#[test]
fn damaged_files_never_panic_hang_or_exhaust_memory() {
    let setting = |name, default| env::var(name).map_or(default, |value| value.parse().unwrap());
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz-input");
    let only = env::var("FUZZ_ONLY").unwrap_or_default();
    for (name, seed) in seeds().into_iter().filter(|(name, _)| name.contains(&only)) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(setting("FUZZ_SEED", 1));
        // Checksums would stop nearly every change to an archive, so its members are changed too.
        let members = seed.starts_with(b"PK").then(|| unzip(&seed));
        for round in 0..setting("FUZZ_ROUNDS", 60) {
            let mut bytes = seed.clone();
            match members.clone().filter(|_| round % 4 != 0) {
                Some(mut members) => {
                    let member = random.random_range(0..members.len());
                    mutate(&mut members[member].1, &mut random);
                    bytes = zip(&members);
                }
                None => mutate(&mut bytes, &mut random),
            }
            // Some file systems flush a file that is overwritten, which is slow.
            fs::remove_file(&path).ok();
            fs::write(&path, bytes).unwrap();
            let with = |labels: Option<_>, format| ReadOptions {
                labels: labels.into_iter().collect(),
                format,
                ..ReadOptions::default()
            };
            let choice = random.random_range(0..8);
            let start = Instant::now();
            let outcome = panic::catch_unwind(|| match choice {
                0 => drop(read_scores(&path, &Default::default())),
                1 => drop(DataSet::read(
                    &sample("network.edges"),
                    &with(Some(path.clone()), None),
                )),
                2 => drop(DataSet::read(
                    &sample("table.npy"),
                    &with(Some(path.clone()), None),
                )),
                3 => drop(DataSet::read(
                    &path,
                    &with(Some(sample("labels.csv")), Some(Format::Network)),
                )),
                4 | 5 => drop(DataSet::read_with_optional_labels(&path, &with(None, None))),
                _ => drop(DataSet::read(&path, &with(None, None))),
            });
            assert!(
                outcome.is_ok() && start.elapsed() < LONGEST_READ,
                "{name}, round {round}: see {}",
                path.display()
            );
        }
    }
}
