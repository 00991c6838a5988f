//! [`Scanner::pick`] for many members of a group, with the same results. Short rows are sorted by their
//! length, weighed without a branch, and then drawn from eight at a time.

use super::{
    Appeal, Floats, GROUP, LANES, Numbers, Rng, Scanner, WalkGraph, WalkSimd, Walkers, WeighedRow,
    members, select,
};

pub(crate) struct GroupScanner<'a> {
    scanner: Scanner<'a>,
    short: ShortRows,
}

/// Weighed rows of one or two blocks. Each member who picks has a [`place`] here, whatever its row.
#[repr(C, align(64))]
struct ShortRows {
    /// Each lane's sum after the first block, and after the last.
    firsts: [Floats; GROUP],
    totals: [Floats; GROUP],
    lanes: [u32; GROUP],
    /// What chooses the block within the lane.
    units: [f32; GROUP],
}

impl<'a> GroupScanner<'a> {
    pub fn new(walk: &'a WalkGraph) -> Self {
        Self {
            scanner: Scanner::new(walk),
            short: ShortRows {
                firsts: [[0.0; LANES]; GROUP],
                totals: [[1.0; LANES]; GROUP],
                lanes: [0; GROUP],
                units: [0.0; GROUP],
            },
        }
    }

    /// Moves each of `those` to a neighbour of its origin. They have one of `numbers`
    /// each, in their order.
    #[inline(always)]
    pub fn pick<A: Appeal>(
        &mut self,
        lanes: impl WalkSimd,
        walkers: &mut Walkers<'_>,
        those: u64,
        numbers: &Numbers,
        appeal: impl Fn(usize) -> A + Copy,
    ) {
        let several = those & walkers.left_more_than(lanes, 1);
        let mut alone = several & walkers.left_more_than(lanes, 2);
        let short = &mut self.short;
        short.weigh::<1, A>(lanes, walkers, those, those & !several, appeal);
        short.weigh::<2, A>(lanes, walkers, those, several & !alone, appeal);
        alone |= short.draw(lanes, walkers, those, numbers);
        if alone != 0 {
            let scanner = &mut self.scanner;
            lanes.apart(
                #[inline(always)]
                move || {
                    for member in members(alone) {
                        let (number, appeal) = (numbers[place(those, member)], appeal(member));
                        let site = scanner.pick(
                            lanes,
                            walkers.origin(member),
                            Rng::halves(number),
                            appeal,
                        );
                        walkers.place(member, site);
                    }
                },
            );
        }
    }
}

/// How many of `those` come before `member`.
#[inline(always)]
fn place(those: u64, member: usize) -> usize {
    (those & ((1 << member) - 1)).count_ones() as usize
}

impl ShortRows {
    /// Weighs the rows of `some` of `those`.
    #[inline(always)]
    fn weigh<const BLOCKS: usize, A: Appeal>(
        &mut self,
        lanes: impl WalkSimd,
        walkers: &Walkers<'_>,
        those: u64,
        some: u64,
        appeal: impl Fn(usize) -> A + Copy,
    ) {
        if some == 0 {
            return;
        }
        lanes.apart(
            #[inline(always)]
            move || {
                // Local copies stay in registers.
                let (row_of, appeal, those) = (walkers.left_blocks::<BLOCKS>(), appeal, those);
                for member in members(some) {
                    let (place, row, appeal) =
                        (place(those, member), row_of(member), appeal(member));
                    let first = appeal.weighted(lanes, row, 0);
                    let mut sums = first;
                    if BLOCKS == 2 {
                        sums = lanes.add(sums, appeal.weighted(lanes, row, 1));
                    }
                    (self.firsts[place], self.totals[place]) = (first, sums);
                }
            },
        )
    }

    /// [`WeighedRow::draw`] for each of `those`. Returns the members whose row weighs too little.
    #[inline(always)]
    fn draw(
        &mut self,
        lanes: impl WalkSimd,
        walkers: &mut Walkers<'_>,
        those: u64,
        numbers: &Numbers,
    ) -> u64 {
        let light = select(
            those.count_ones() as usize,
            #[inline(always)]
            |block| {
                let [first, second] = lanes.halves(numbers.as_chunks().0[block]);
                let (found, totals) =
                    lanes.locate_each(&self.totals.as_chunks().0[block], lanes.units(first));
                self.lanes.as_chunks_mut().0[block] = found;
                self.units.as_chunks_mut().0[block] = lanes.units(second);
                lanes.below(totals, [WeighedRow::SMALLEST_TOTAL; LANES])
            },
        );
        lanes.apart(
            #[inline(always)]
            || {
                walkers.follow(those, |place| {
                    let lane = self.lanes[place] as usize % LANES;
                    let is_second =
                        self.firsts[place][lane] <= self.totals[place][lane] * self.units[place];
                    usize::from(is_second) * LANES + lane
                })
            },
        );
        if light == 0 {
            return 0;
        }
        let is_light = |&member: &usize| light >> place(those, member) & 1 == 1;
        members(those)
            .filter(is_light)
            .map(|member| 1 << member)
            .sum()
    }
}
