use super::{Adjacency, Blocks, Floats, LANES, Rng, WalkGraph, WalkSimd};

/// How much a particle likes each site, from 0 to 1. It is zero on [`Adjacency::padding`].
pub(crate) trait Appeal: Copy {
    fn of(self, site: u32) -> f32;

    /// [`Self::of`] for each site of one block.
    fn of_block(self, lanes: impl WalkSimd, blocks: Blocks<'_>, block: usize) -> Floats;

    /// The same times the weight of each arc.
    #[inline(always)]
    fn weighted(self, lanes: impl WalkSimd, blocks: Blocks<'_>, block: usize) -> Floats {
        blocks.weighted(lanes, block, self.of_block(lanes, blocks, block))
    }
}

/// A table, the entries that it has per site, and what makes an appeal of the first of them.
#[derive(Clone, Copy)]
pub(crate) struct BySite<'a, T, F>(pub &'a [T], pub u32, pub F);

impl<T: Copy, F: Fn(T) -> f32 + Copy> Appeal for BySite<'_, T, F> {
    #[inline(always)]
    fn of(self, site: u32) -> f32 {
        self.2(self.0[site as usize * self.1 as usize])
    }

    #[inline(always)]
    fn of_block(self, _: impl WalkSimd, blocks: Blocks<'_>, block: usize) -> Floats {
        blocks.gather(block, self.0, self.1, |&entry| self.2(entry))
    }
}

/// The product of two appeals.
#[derive(Clone, Copy)]
pub(crate) struct Product<A, B>(pub A, pub B);

impl<A: Appeal, B: Appeal> Appeal for Product<A, B> {
    #[inline(always)]
    fn of(self, site: u32) -> f32 {
        self.0.of(site) * self.1.of(site)
    }

    #[inline(always)]
    fn of_block(self, lanes: impl WalkSimd, blocks: Blocks<'_>, block: usize) -> Floats {
        let first = self.0.of_block(lanes, blocks, block);
        lanes.mul(first, self.1.of_block(lanes, blocks, block))
    }
}

/// Draws a neighbour in proportion to the weight of its arc times its appeal, by weighing them all.
pub(crate) struct Scanner<'a> {
    walk: &'a WalkGraph,
    rows: Adjacency<'a>,
    room: Vec<Floats>,
}

/// A weighed row, from which neighbours can be drawn.
#[derive(Clone, Copy)]
pub(crate) struct WeighedRow<'a> {
    blocks: &'a [[u32; LANES]],
    /// Each lane's running sum after each block.
    sums: &'a [Floats],
}

impl<'a> Scanner<'a> {
    pub fn new(walk: &'a WalkGraph) -> Self {
        Self {
            walk,
            rows: walk.rows(),
            room: vec![[0.0; LANES]; WeighedRow::room(walk)],
        }
    }

    /// A neighbour of `site`; one drawn by weight alone if none has any appeal.
    #[inline(always)]
    pub fn pick(
        &mut self,
        lanes: impl WalkSimd,
        site: u32,
        uniforms: (u32, u32),
        appeal: impl Appeal,
    ) -> u32 {
        if let Some(row) = WeighedRow::weigh(lanes, self.rows, site, &mut self.room, appeal)
            && let Some(target) = row.draw(lanes, uniforms)
        {
            return target;
        }
        pick_precisely(self.walk, site, uniforms, appeal)
    }
}

impl<'a> WeighedRow<'a> {
    /// Longer rows would lose precision in `f32`.
    pub const MOST_BLOCKS: usize = 1024;
    /// Below this total, the arcs that were too light for `f32` may matter.
    pub(super) const SMALLEST_TOTAL: f32 = 1e-10;

    /// The room that the sums of one row may need.
    pub fn room(walk: &WalkGraph) -> usize {
        walk.longest_row().min(Self::MOST_BLOCKS)
    }

    /// Weighs the row of `site` if it fits into `room`.
    #[inline(always)]
    pub fn weigh(
        lanes: impl WalkSimd,
        rows: Adjacency<'a>,
        site: u32,
        room: &'a mut [Floats],
        appeal: impl Appeal,
    ) -> Option<Self> {
        let row = rows.blocks(site);
        let blocks = row.sites();
        let sums = room.get_mut(..blocks.len())?;
        let mut running = [0.0; LANES];
        for (index, sum) in sums.iter_mut().enumerate() {
            running = lanes.add(running, appeal.weighted(lanes, row, index));
            *sum = running;
        }
        Some(Self { blocks, sums })
    }

    /// The row that [`Self::weigh`] left in `room`.
    #[inline(always)]
    pub fn recall(rows: Adjacency<'a>, site: u32, room: &'a [Floats]) -> Option<Self> {
        let blocks = rows.blocks(site).sites();
        let sums = room.get(..blocks.len())?;
        Some(Self { blocks, sums })
    }

    /// Draws a lane, then a block within it, so that no sum runs along the whole row. Gives nothing
    /// if the row weighs too little.
    #[inline(always)]
    pub fn draw(self, lanes: impl WalkSimd, (first, second): (u32, u32)) -> Option<u32> {
        let (totals, earlier) = self.sums.split_last()?;
        let (lane, total) = lanes.locate(*totals, Rng::unit(first));
        let block = if earlier.is_empty() {
            0
        } else {
            lanes.count_up_to(earlier, lanes.mul(*totals, [Rng::unit(second); LANES]))[lane]
                as usize
        };
        (total >= Self::SMALLEST_TOTAL).then(|| self.blocks[block][lane])
    }
}

/// [`Scanner::pick`] in `f64`, for the rows that `f32` cannot resolve.
#[cold]
#[inline(never)]
fn pick_precisely(
    walk: &WalkGraph,
    site: u32,
    (first, second): (u32, u32),
    appeal: impl Appeal,
) -> u32 {
    let mut sums = walk.arcs(site).scan(0.0, move |sum, (target, weight)| {
        *sum += weight * f64::from(appeal.of(target));
        Some((target, *sum))
    });
    let total = sums.clone().last().map_or(0.0, |(_, sum)| sum);
    let point = f64::from(first) / Rng::RANGE * total;
    sums.find(|&(_, sum)| sum > point).map_or_else(
        || walk.rows().random_neighbour(site, second),
        |(target, _)| target,
    )
}
