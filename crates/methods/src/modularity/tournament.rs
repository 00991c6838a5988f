//! The best merge of one growing community: a kinetic tournament.
//!
//! The loss of each merge is a straight line in the community's degree. Every match in the tree
//! notes the degree at which its result may turn, so growth replays only those matches, where a
//! heap would have to rank the community's whole border again.

use rustc_hash::FxHashMap;

/// A possible merge.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Offer {
    /// The vertex that names the other side.
    pub(super) partner: u32,
    /// The other side's lowest vertex.
    pub(super) number: u32,
    /// The other side's total degree.
    pub(super) degree: f64,
    /// The weight between the two sides.
    pub(super) weight: f64,
    /// That weight times the sum of all degrees.
    pub(super) attraction: f64,
}

/// At most one offer per partner.
#[derive(Default)]
pub(super) struct Tournament {
    degree: f64,
    offers: Vec<Offer>,
    slot_of: FxHashMap<u32, u32>,
    free_slots: Vec<u32>,
    /// A binary tree with its root at 1, whose second half holds a leaf for each slot.
    matches: Vec<Match>,
}

#[derive(Clone, Copy, PartialEq)]
struct Match {
    winner: Option<u32>,
    /// The degree from which this match or one below it must be replayed.
    expires: f64,
}

impl Offer {
    /// −ΔQ, up to a constant factor, for a community of this degree.
    pub(super) fn loss(&self, degree: f64) -> f64 {
        degree * self.degree - self.attraction
    }
}

impl Tournament {
    /// The offer of least loss, and of the lowest number among equals.
    pub(super) fn best(&self) -> Option<Offer> {
        Some(self.offers[self.matches.get(1)?.winner? as usize])
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Offer> {
        let leaves = &self.matches[self.offers.len()..];
        leaves
            .iter()
            .filter_map(|leaf| Some(self.offers[leaf.winner? as usize]))
    }

    pub(super) fn weight_to(&self, partner: u32) -> f64 {
        self.slot_of
            .get(&partner)
            .map_or(0.0, |&slot| self.offers[slot as usize].weight)
    }

    /// Adds an offer, or replaces the one for the same partner.
    pub(super) fn set(&mut self, offer: Offer) {
        if self.free_slots.is_empty() {
            self.double();
        }
        let take_slot = || self.free_slots.pop().expect("doubling frees slots");
        let slot = *self.slot_of.entry(offer.partner).or_insert_with(take_slot);
        self.offers[slot as usize] = offer;
        self.replay_from(slot, Some(slot));
    }

    pub(super) fn remove(&mut self, partner: u32) {
        if let Some(slot) = self.slot_of.remove(&partner) {
            self.free_slots.push(slot);
            self.replay_from(slot, None);
        }
    }

    /// Raises the community's degree.
    pub(super) fn grow_to(&mut self, degree: f64) {
        self.degree = degree;
        self.replay_expired(1);
    }

    fn replay_expired(&mut self, node: usize) {
        let played = self.matches.get(node);
        if played.is_some_and(|played| played.expires <= self.degree) {
            self.replay_expired(2 * node);
            self.replay_expired(2 * node + 1);
            self.matches[node] = self.play(node);
        }
    }

    fn replay_from(&mut self, slot: u32, entrant: Option<u32>) {
        let mut node = self.offers.len() + slot as usize;
        self.matches[node].winner = entrant;
        while node > 1 {
            node /= 2;
            let result = self.play(node);
            if result == self.matches[node] && result.winner != Some(slot) {
                break;
            }
            self.matches[node] = result;
        }
    }

    fn play(&self, node: usize) -> Match {
        let (left, right) = (self.matches[2 * node], self.matches[2 * node + 1]);
        let mut expires = left.expires.min(right.expires);
        let (Some(mut winner), Some(mut loser)) = (left.winner, right.winner) else {
            let winner = left.winner.or(right.winner);
            return Match { winner, expires };
        };
        let standing = |slot: u32| {
            let offer = &self.offers[slot as usize];
            (offer.loss(self.degree), offer.number)
        };
        if standing(loser) < standing(winner) {
            std::mem::swap(&mut winner, &mut loser);
        }
        let (ahead, behind) = (&self.offers[winner as usize], &self.offers[loser as usize]);
        if ahead.degree > behind.degree {
            let crossing = (ahead.attraction - behind.attraction) / (ahead.degree - behind.degree);
            // A little early, so that rounding cannot make it late.
            expires = expires.min(crossing * (1.0 - 1e-12));
        }
        let winner = Some(winner);
        Match { winner, expires }
    }

    fn double(&mut self) {
        let (old, new) = (self.offers.len(), (2 * self.offers.len()).max(4));
        let (winner, expires) = (None, f64::INFINITY);
        let mut matches = vec![Match { winner, expires }; 2 * new];
        matches[new..new + old].copy_from_slice(&self.matches[old..]);
        self.matches = matches;
        self.offers.resize(new, Offer::default());
        self.free_slots.extend((old as u32..new as u32).rev());
        for node in (1..new).rev() {
            self.matches[node] = self.play(node);
        }
    }
}
