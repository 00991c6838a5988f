pub(super) struct Particle {
    /// Its place among all particles.
    pub number: u32,
    pub home: u32,
    pub site: u32,
    pub team: u32,
    pub strength: f32,
    /// The neighbour that it is about to visit, if its team's level there exceeds `bar`.
    pub proposal: u32,
    pub bar: f32,
    /// The uniform number that decided between a greedy and a random pick.
    pub coin: u32,
}

impl Particle {
    pub fn new(number: u32, home: u32, team: u32) -> Self {
        Self {
            number,
            home,
            site: home,
            team,
            strength: 1.0,
            proposal: home,
            bar: 0.0,
            coin: 0,
        }
    }

    /// A greedy coin is uniform below 1 / `scale`, so it also decides the acceptance.
    #[inline(always)]
    pub fn set_bar(&mut self, scale: f32) {
        self.bar = self.coin as f32 * scale;
    }
}

/// The strength that each team has brought to each site in random picks.
pub(super) struct Memberships {
    tallies: Vec<f64>,
    teams: usize,
}

impl Memberships {
    pub fn new(sites: usize, teams: usize) -> Self {
        Self {
            tallies: vec![0.0; sites * teams],
            teams,
        }
    }

    /// Counts the random pick that a particle is about to visit.
    #[inline(always)]
    pub fn add(&mut self, particle: &Particle) {
        let cell = particle.proposal as usize * self.teams + particle.team as usize;
        self.tallies[cell] += f64::from(particle.strength);
    }

    pub fn of(&self, site: u32, team: usize) -> f64 {
        self.tallies[site as usize * self.teams + team]
    }
}
